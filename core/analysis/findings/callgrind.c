#include "core/analysis/findings/callgrind.h"

#include "core/base/i18n.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  GHashTable *functions; /* By the numbers that abbreviate them. */
  GHashTable *files;
  GStringChunk *text;
  const char *current_file; /* That of the lines, which may be an inlined function's. */
  LtsCountedCall call;
  gboolean has_events;
} Reader;

/* A name is written `(7) name` the first time, and `(7)` from then on. */
static const char *read_name(Reader *reader, GHashTable *known, const char *text) {
  text += strspn(text, " ");
  if (text[0] != '(' || !g_ascii_isdigit(text[1]))
    return g_string_chunk_insert_const(reader->text, text);
  char *end;
  gpointer number = GSIZE_TO_POINTER(g_ascii_strtoull(text + 1, &end, 10));
  end += *end == ')';
  end += strspn(end, " ");
  if (*end)
    g_hash_table_insert(known, number, g_string_chunk_insert_const(reader->text, end));
  return g_hash_table_contains(known, number) ? g_hash_table_lookup(known, number) : "";
}

static void read_line(Reader *reader, char *line, LtsCountedCallFunc func, gpointer data) {
  reader->has_events = reader->has_events || g_str_has_prefix(line, "events:");
  char *value = g_ascii_islower(*line) ? strchr(line, '=') : NULL;
  if (!value)
    return;
  *value++ = '\0';
  LtsCountedCall *call = &reader->call;
  if (g_strv_contains((const char *[]){"fl", "fi", "fe", "cfi", "cfl", "jfi", NULL}, line)) {
    const char *file = read_name(reader, reader->files, value);
    if (*line == 'c')
      call->callee_file = file;
    else if (*line == 'f')
      reader->current_file = file;
  } else if (g_strv_contains((const char *[]){"fn", "cfn", "jfn", NULL}, line)) {
    const char *function = read_name(reader, reader->functions, value);
    if (*line == 'c')
      call->callee = function;
    else if (*line == 'f')
      *call = (LtsCountedCall){function, "", reader->current_file};
  } else if (g_str_equal(line, "calls")) {
    call->count = g_ascii_strtoull(value, NULL, 10);
    if (!call->callee_file)
      call->callee_file = reader->current_file;
    func(call, data);
    call->callee_file = NULL;
  }
}

gboolean lts_callgrind_read(const char *path, LtsCountedCallFunc func, gpointer data,
                            GError **error) {
  FILE *file = fopen(path, "re");
  if (!file)
    return lts_fail_errno(error, path);
  g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
  Reader reader = {functions, files, text, "", {"", "", ""}};
  char *line = NULL;
  for (size_t size = 0; getline(&line, &size, file) >= 0;)
    read_line(&reader, g_strchomp(line), func, data);
  gboolean read = !ferror(file) || lts_fail_errno(error, path);
  free(line);
  (void)fclose(file);
  return read && (reader.has_events ||
                  lts_fail(error, LTS_ERROR_INPUT,
                           _("%s: this is not callgrind's output; make that with “valgrind "
                             "--tool=callgrind PROGRAM”"),
                           path));
}
