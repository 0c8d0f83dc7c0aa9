#include "core/base/shell.h"

#include <string.h>

#define PLAIN G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_"

char *lts_shell_join(const char *const *words) {
  GString *line = g_string_new(NULL);
  for (const char *const *word = words; *word; word++) {
    gboolean plain = **word != '\0' && (*word)[strspn(*word, PLAIN)] == '\0';
    g_autofree char *quoted = plain ? NULL : g_shell_quote(*word);
    g_string_append_printf(line, "%s%s", word == words ? "" : " ", plain ? *word : quoted);
  }
  return g_string_free(line, FALSE);
}
