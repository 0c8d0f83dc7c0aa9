/* Call counts from the output of `valgrind --tool=callgrind`. It names functions demangled, unless
 * it was told otherwise, and their files "???" without debug info. */
#include "core/analysis/findings/review.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"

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
} Reader;

static void index_name(GHashTable *by_name, const char *name, LtsSymbolId symbol) {
  if (!g_hash_table_contains(by_name, name))
    g_hash_table_insert(by_name, (gpointer)name, g_array_new(FALSE, FALSE, sizeof(LtsSymbolId)));
  g_array_append_val(g_hash_table_lookup(by_name, name), symbol);
}

/* Of namesakes, the one in `file`, or else one that shares a module with `neighbour`. */
static LtsSymbolId find_function(const Reader *reader, const char *written, const char *file,
                                 LtsSymbolId neighbour) {
  const LtsIndex *index = reader->index;
  /* A recursive function's levels are written `name'2`. */
  g_autofree char *name = g_strdelimit(lts_name_tidy(written), "'", '\0');
  lts_name_drop_decorations(name);
  GArray *symbols = g_hash_table_lookup(reader->symbols, name);
  LtsSymbolId found =
      symbols && symbols->len == 1 ? g_array_index(symbols, LtsSymbolId, 0) : LTS_NONE;
  for (guint i = 0; symbols && symbols->len > 1 && i < symbols->len; i++) {
    LtsSymbolId symbol = g_array_index(symbols, LtsSymbolId, i);
    LtsModuleId module = lts_symbol_get_module(index, symbol);
    if (lts_path_is_named(index->modules[module].summary.source_file, file))
      return symbol;
    if (neighbour != LTS_NONE && lts_symbol_get_module(index, neighbour) == module)
      found = symbol;
  }
  return found;
}

static void add_call(Reader *reader, guint64 count) {
  const char *callee_file = reader->callee_file ? reader->callee_file : reader->current_file;
  LtsCountedCall call = {LTS_NONE, find_function(reader, reader->callee, callee_file, LTS_NONE),
                         count};
  call.caller = find_function(reader, reader->caller, reader->caller_file, call.callee);
  if (call.callee == LTS_NONE)
    call.callee = find_function(reader, reader->callee, callee_file, call.caller);
  if (call.caller != LTS_NONE && call.callee != LTS_NONE)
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
  if (!read || (reader->has_events && reader->calls->len > 0))
    return read;
  return lts_fail(error, LTS_ERROR_INPUT,
                  reader->has_events
                      ? _("%s: it counts no call between this link's functions; is it of another "
                          "program, or of a stripped one?")
                      : _("%s: this is not callgrind's output; make that with “valgrind "
                          "--tool=callgrind PROGRAM”"),
                  path);
}

GArray *lts_review_read_callgrind(const LtsReview *review, GError **error) {
  const LtsIndex *index = review->index;
  g_autoptr(GHashTable) symbols =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId home = lts_symbol_get_home(index, symbol);
    if (home == LTS_NONE || index->defs[home].kind != LTS_KIND_FUNCTION)
      continue;
    const char *readable = lts_names_get_full(review->names, symbol);
    index_name(symbols, readable, symbol);
    if (readable != index->symbols[symbol].name)
      index_name(symbols, index->symbols[symbol].name, symbol);
  }
  g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(LtsCountedCall));
  Reader reader = {index, symbols, functions, files, text, calls, "", "", "", NULL, ""};
  return read_file(&reader, review->request->callgrind, error) ? g_steal_pointer(&calls) : NULL;
}
