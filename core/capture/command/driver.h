/* Commands that run one link and nothing else, such as `clang a.o b.o -o app`. */
#pragma once

#include <glib.h>

/* Whether the program is a compiler driver or a linker, perhaps behind `env` or `ccache`. */
gboolean lts_driver_is_command(const char *const *words);

/* The same, also for a shell that is given one such command, as text or in a file. */
gboolean lts_driver_is_lone_link(const char *const *words, const char *directory);
