/* What leaves the window: link flags, the list of single calls, and the HTML report. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

/* Adds "copy-flags", "save-calls" and "report" to the session's actions, which are those of
 * `widget`. */
void lts_exports_install(GActionMap *actions, GtkWidget *widget, LtsSession *session);
