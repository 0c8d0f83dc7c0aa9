/* The actions that work on a session: "session.rebuild", "session.copy-flags" and their like. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

/* Dialogs and the clipboard are `widget`'s. It owns the result, as its group "session", and has to
 * keep the session alive. */
GActionMap *lts_commands_install(GtkWidget *widget, LtsSession *session);
