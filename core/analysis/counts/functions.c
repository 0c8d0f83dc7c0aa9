/* Finding the function that a profiler means. */
#include "core/analysis/counts/counts.h"

#include "core/base/paths.h"

/* Demanglers disagree on Rust's generic arguments and on the hashes of its crates and symbols. */
static char *dup_bare(const char *name) {
  GString *bare = g_string_new(NULL);
  for (const char *at = name; *at; at++) {
    gsize n_digits = strspn(at + 1, "0123456789abcdef");
    if (*at == '[' && n_digits > 0 && at[n_digits + 1] == ']')
      at += n_digits + 1;
    else if (*at == 'h' && n_digits == 16 && g_str_has_suffix(bare->str, "::") && !at[17])
      return g_string_free(g_string_truncate(bare, bare->len - 2), FALSE);
    else
      g_string_append_c(bare, *at);
  }
  g_string_replace(bare, "::<", "<", 0);
  return g_string_free(bare, FALSE);
}

static void index_name(GHashTable *functions, const char *name, LtsSymbolId symbol) {
  g_autofree char *bare = dup_bare(name);
  GArray *symbols = g_hash_table_lookup(functions, bare);
  if (!symbols)
    g_hash_table_insert(functions, g_steal_pointer(&bare),
                        symbols = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId)));
  g_array_append_val(symbols, symbol);
}

GHashTable *lts_functions_index(const LtsNames *names) {
  const LtsIndex *index = names->index;
  GHashTable *functions =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId home = lts_symbol_get_home(index, symbol);
    if (home == LTS_NONE || index->defs[index->defs[home].base].kind != LTS_KIND_FUNCTION)
      continue;
    const char *readable = lts_names_get_full(names, symbol);
    if (index->defs[home].base == home)
      index_name(functions, readable, symbol);
    if (readable != index->symbols[symbol].name || index->defs[home].base != home)
      index_name(functions, index->symbols[symbol].name,
                 index->defs[index->defs[home].base].symbol);
  }
  return functions;
}

LtsSymbolId lts_functions_find(GHashTable *functions, const LtsIndex *index, const char *written,
                               const char *file, LtsSymbolId neighbour) {
  g_autofree char *name = lts_name_tidy(written);
  /* A recursive function's levels are written `name'2`. */
  char *level = strrchr(name, '\'');
  if (level && g_ascii_isdigit(level[1]))
    *level = '\0';
  lts_name_drop_decorations(name);
  g_autofree char *bare = dup_bare(name);
  GArray *symbols = g_hash_table_lookup(functions, bare);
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
