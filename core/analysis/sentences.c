#include "core/analysis/sentences.h"

void lts_text_continue(char **text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *before = *text;
  *text = before ? g_strconcat(before, " ", sentence, NULL) : g_steal_pointer(&sentence);
}
