/* Commands as a person would type them. */
#pragma once

#include <glib.h>

/* One line that a shell splits into `words` again. Only the words that need it are quoted. */
char *lts_shell_join(const char *const *words);
