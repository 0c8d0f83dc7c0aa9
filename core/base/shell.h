/* Commands as a person would type them. */
#pragma once

#include <glib.h>

/* One line that a shell splits into `words` again. Only the words that need it are quoted. */
char *lts_shell_join(const char *const *words);

/* The simple commands of a line for the shell, each as it is written. It splits at the operators,
 * so the file of a redirection counts as a command too. */
GStrv lts_shell_split(const char *line);

/* Words that are each ended by a NUL, as in /proc/PID/cmdline. */
GStrv lts_words_unpack(const char *data, gsize size);
