/* Live mode: a rebuild whenever the knobs come to rest. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

/* Adds the toggle "live" to the session's actions, which are those of `widget`. */
void lts_live_install(GActionMap *actions, GtkWidget *widget, LtsSession *session);
