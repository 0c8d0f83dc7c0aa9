#include "core/capture/command/script.h"

#include <string.h>

static gboolean is_word_byte(char c) {
  return !g_ascii_isspace(c) && !strchr("(),;\"", c);
}

/* The length of the comment, quotation or word that `text` begins with; else 1. */
static gsize measure_token(const char *text, gsize size) {
  if (size >= 2 && memcmp(text, "/*", 2) == 0) {
    const char *end = memmem(text + 2, size - 2, "*/", 2);
    return end ? (gsize)(end + 2 - text) : size;
  }
  if (*text == '"') {
    const char *end = memchr(text + 1, '"', size - 1);
    return end ? (gsize)(end + 1 - text) : 1;
  }
  gsize length = 0;
  while (length < size && is_word_byte(text[length]))
    length++;
  return MAX(length, 1);
}

GString *lts_script_move_paths(GBytes *script, const char *prefix, LtsPathTest test,
                               gpointer data) {
  gsize size;
  const char *text = g_bytes_get_data(script, &size);
  GString *moved = g_string_sized_new(size);
  for (gsize at = 0, length; at < size; at += length) {
    length = measure_token(text + at, size - at);
    gsize quotes = length > 1 && text[at] == '"';
    g_autofree char *word = g_strndup(text + at + quotes, length - 2 * quotes);
    /* A lone slash is a division. */
    if (word[0] == '/' && word[1] && test(word, data))
      g_string_append_printf(moved, "\"%s%s\"", prefix, word);
    else
      g_string_append_len(moved, text + at, (gssize)length);
  }
  return moved;
}
