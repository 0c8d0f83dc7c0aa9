#include "core/base/width.h"

static const char *step(const char *at, int *width) {
  gunichar letter = g_utf8_get_char_validated(at, -1);
  if (letter > 0x10ffff) {
    ++*width;
    return at + 1;
  }
  *width += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
  return g_utf8_next_char(at);
}

int lts_text_measure(const char *text) {
  int width = 0;
  while (*text)
    text = step(text, &width);
  return width;
}

char *lts_text_cut(const char *text, int width) {
  int whole = lts_text_measure(text);
  if (whole <= width)
    return g_strdup(text);
  int head = 0;
  const char *from = text;
  while (head < width / 3)
    from = step(from, &head);
  int passed = head;
  const char *to = from;
  while (head + 1 + whole - passed > width && *to)
    to = step(to, &passed);
  return g_strdup_printf("%.*s…%s", (int)(from - text), text, to);
}
