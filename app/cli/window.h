/* The window is an executable of its own, so that the command line never loads GTK. */
#pragma once

#include "core/base/error.h"

/* Becomes the window, and returns only if that fails. `workspace` is NULL for the start page. */
gboolean lts_cli_become_window(const char *workspace, GError **error);
