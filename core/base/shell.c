#include "core/base/shell.h"

#include <string.h>

#define PLAIN G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_"
#define MAX_DEPTH 32 /* Of substitutions inside each other. */

char *lts_shell_join(const char *const *words) {
  GString *line = g_string_new(NULL);
  for (const char *const *word = words; *word; word++) {
    gboolean plain = **word != '\0' && (*word)[strspn(*word, PLAIN)] == '\0';
    g_autofree char *quoted = plain ? NULL : g_shell_quote(*word);
    g_string_append_printf(line, "%s%s", word == words ? "" : " ", plain ? *word : quoted);
  }
  return g_string_free(line, FALSE);
}

/* The place after the character, escape, quotation or substitution that `text` begins with. */
static const char *skip_unit(const char *text, guint depth) {
  if (*text == '\\' && text[1])
    return text + 2;
  if (*text == '\'' || *text == '"' || *text == '`') {
    const char *end = text + 1;
    for (; *end && *end != *text; end++)
      end += *end == '\\' && *text != '\'' && end[1];
    return end + (*end != '\0');
  }
  if (!g_str_has_prefix(text, "$(") || depth == MAX_DEPTH)
    return text + 1;
  for (text += 2; *text && *text != ')';)
    text = skip_unit(text, depth + 1);
  return text + (*text != '\0');
}

GStrv lts_shell_split(const char *line) {
  g_autoptr(GStrvBuilder) commands = g_strv_builder_new();
  for (const char *start = line; *start;) {
    const char *end = start;
    while (*end && !strchr(";&|()<>\n", *end) && !g_str_has_prefix(end, " 2>"))
      end = skip_unit(end, 0);
    g_autofree char *command = g_strndup(start, (gsize)(end - start));
    if (command[strspn(command, " \t")])
      g_strv_builder_add(commands, command);
    start = end + (*end != '\0');
  }
  return g_strv_builder_end(commands);
}

GStrv lts_words_unpack(const char *data, gsize size) {
  GPtrArray *words = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (gsize at = 0, length; at < size; at += length + 1) {
    length = strnlen(data + at, size - at);
    g_ptr_array_add(words, g_strndup(data + at, length));
  }
  return (GStrv)g_ptr_array_free(words, FALSE);
}
