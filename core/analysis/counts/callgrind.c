/* Call counts from the output of `valgrind --tool=callgrind`. It names functions demangled, unless
 * it was told otherwise, and their files "???" without debug info. */
#include "core/analysis/counts/counts.h"

#include "core/base/i18n.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const LtsIndex *index;
  GHashTable *symbols;   /* From a name to a GArray of the link's functions. */
  GHashTable *functions; /* By the numbers that abbreviate them. */
  GHashTable *files;
  GStringChunk *text;
  GArray *calls;
  const char *caller, *callee;
  const char *caller_file, *callee_file;
  const char *current_file; /* That of the lines, which may be an inlined function's. */
  gboolean has_events;
  gboolean has_addresses;
  gboolean is_in_call; /* The next line has the place of the latest call. */
} Reader;

static void add_call(Reader *reader, guint64 count) {
  const char *callee_file = reader->callee_file ? reader->callee_file : reader->current_file;
  LtsCountedCall call = {
      LTS_NONE,
      lts_functions_find(reader->symbols, reader->index, reader->callee, callee_file, LTS_NONE),
      count};
  call.caller = lts_functions_find(reader->symbols, reader->index, reader->caller,
                                   reader->caller_file, call.callee);
  if (call.callee == LTS_NONE)
    call.callee = lts_functions_find(reader->symbols, reader->index, reader->callee, callee_file,
                                     call.caller);
  reader->is_in_call = call.caller != LTS_NONE && call.callee != LTS_NONE;
  if (reader->is_in_call)
    g_array_append_val(reader->calls, call);
  reader->callee_file = NULL;
}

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

static void read_line(Reader *reader, char *line) {
  reader->has_events = reader->has_events || g_str_has_prefix(line, "events:");
  reader->has_addresses = reader->has_addresses || g_str_has_prefix(line, "positions: instr");
  if (reader->is_in_call && reader->has_addresses && g_str_has_prefix(line, "0x"))
    g_array_index(reader->calls, LtsCountedCall, reader->calls->len - 1).address =
        g_ascii_strtoull(line, NULL, 16);
  reader->is_in_call = FALSE;
  char *value = g_ascii_islower(*line) ? strchr(line, '=') : NULL;
  if (!value)
    return;
  *value++ = '\0';
  if (g_str_equal(line, "fn")) {
    reader->caller = read_name(reader, reader->functions, value);
    reader->caller_file = reader->current_file;
  } else if (g_str_equal(line, "cfn") || g_str_equal(line, "jfn")) {
    /* The target of a jump is read for its number. A call names its callee anew. */
    reader->callee = read_name(reader, reader->functions, value);
  } else if (g_strv_contains((const char *[]){"fl", "fi", "fe", "cfi", "cfl", "jfi", NULL}, line)) {
    const char *file = read_name(reader, reader->files, value);
    if (*line == 'c')
      reader->callee_file = file;
    else if (*line == 'f')
      reader->current_file = file;
  } else if (g_str_equal(line, "calls")) {
    add_call(reader, g_ascii_strtoull(value, NULL, 10));
  }
}

static gboolean read_file(Reader *reader, const char *path, GError **error) {
  FILE *file = fopen(path, "re");
  if (!file)
    return lts_fail_errno(error, path);
  char *line = NULL;
  for (size_t size = 0; getline(&line, &size, file) >= 0;)
    read_line(reader, g_strchomp(line));
  gboolean read = !ferror(file) || lts_fail_errno(error, path);
  free(line);
  (void)fclose(file);
  return read && (reader->has_events ||
                  lts_fail(error, LTS_ERROR_INPUT,
                           _("%s: this is not callgrind's output; make that with “valgrind "
                             "--tool=callgrind PROGRAM”"),
                           path));
}

gboolean lts_counts_read_callgrind(LtsCallCounts *counts, const char *path, const LtsNames *names,
                                   GError **error) {
  g_autoptr(GHashTable) symbols = lts_functions_index(names);
  g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
  Reader reader = {names->index, symbols, functions, files, text, counts->calls,
                   "",           "",      "",        NULL,  ""};
  return read_file(&reader, path, error);
}
