/* Linker scripts name files too: the C library's `libc.so` is one. */
#pragma once

#include <glib.h>

typedef gboolean (*LtsPathTest)(const char *path, gpointer data);

/* The script with `prefix` before each absolute path that passes the test. */
GString *lts_script_move_paths(GBytes *script, const char *prefix, LtsPathTest test, gpointer data);
