/* The actions that work on a session: "session.rebuild", "session.copy-flags" and their like. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_COMMANDS (lts_commands_get_type())
G_DECLARE_FINAL_TYPE(LtsCommands, lts_commands, LTS, COMMANDS, GSimpleActionGroup)

/* Dialogs and the clipboard are `widget`'s. It owns the result, as its group "session". */
LtsCommands *lts_commands_install(GtkWidget *widget, LtsSession *session);
