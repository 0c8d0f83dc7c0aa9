#include "core/summary/names/names.h"

#include "core/base/order.h"

#include <string.h>

#define UNIT_HASH_DIGITS 32

static void find_shared_briefs(LtsNames *names) {
  g_autoptr(GHashTable) full_of = g_hash_table_new(g_str_hash, g_str_equal);
  for (LtsSymbolId symbol = 0; symbol < names->index->n_symbols; symbol++) {
    const char *other = g_hash_table_lookup(full_of, names->brief[symbol]);
    if (!other)
      g_hash_table_insert(full_of, (gpointer)names->brief[symbol], (gpointer)names->full[symbol]);
    else if (!g_str_equal(other, names->full[symbol]))
      g_hash_table_add(names->shared_briefs, (gpointer)names->brief[symbol]);
  }
}

/* clang makes a static that a split unit's two parts share into the global `NAME.HASH`. */
static const char *find_unit_hash(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && dot > name && strlen(dot + 1) == UNIT_HASH_DIGITS &&
                 strspn(dot + 1, "0123456789abcdef") == UNIT_HASH_DIGITS
             ? dot
             : NULL;
}

/* Demanglers keep that ending, as ` (.HASH)`. */
static void hide_unit_hash(LtsNames *names, const char *name) {
  const char *hash = find_unit_hash(name);
  const char *full = hash ? lts_names_demangle(names, name) : NULL;
  const char *end = hash ? strstr(full, hash) : NULL;
  if (!end)
    return;
  end -= end - full > 2 && g_str_has_prefix(end - 2, " (") ? 2 : 0;
  g_hash_table_insert(names->demangled, (gpointer)name,
                      g_string_chunk_insert_len(names->text, full, end - full));
}

LtsNames *lts_names_new(LtsIndex *index, GHashTable *demangled, GStringChunk *text) {
  LtsNames *names = g_new(LtsNames, 1);
  *names = (LtsNames){lts_index_ref(index),
                      demangled,
                      g_new(const char *, index->n_symbols),
                      g_new(const char *, index->n_symbols),
                      g_hash_table_new(g_str_hash, g_str_equal),
                      text};
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    const char *name = index->symbols[symbol].name;
    hide_unit_hash(names, name);
    names->full[symbol] = names->brief[symbol] = lts_names_demangle(names, name);
    if (names->full[symbol] == name)
      continue;
    char *brief = g_string_chunk_insert(names->text, names->full[symbol]);
    lts_name_strip(brief, FALSE);
    if (*brief)
      names->brief[symbol] = brief;
  }
  if (g_hash_table_size(demangled) > 0)
    find_shared_briefs(names);
  return names;
}

void lts_names_free(LtsNames *names) {
  lts_index_unref(names->index);
  g_hash_table_unref(names->demangled);
  g_hash_table_unref(names->shared_briefs);
  g_free((void *)names->full);
  g_free((void *)names->brief);
  g_string_chunk_free(names->text);
  g_free(names);
}

const char *lts_names_get_distinct(const LtsNames *names, LtsSymbolId symbol) {
  const char *brief = names->brief[symbol];
  return g_hash_table_contains(names->shared_briefs, brief) ? names->full[symbol] : brief;
}

const char *lts_names_demangle(const LtsNames *names, const char *name) {
  const char *readable =
      *name == '_' || find_unit_hash(name) ? g_hash_table_lookup(names->demangled, name) : NULL;
  return readable ? readable : name;
}

char *lts_names_dup_short(const LtsNames *names, const char *name) {
  const char *full = lts_names_demangle(names, name);
  g_autofree char *brief = g_strdup(full);
  if (full != name)
    lts_name_strip(brief, FALSE);
  return *brief ? g_steal_pointer(&brief) : g_strdup(full);
}

char *lts_names_dup_unique(const LtsNames *names, LtsSymbolId symbol) {
  const LtsIndex *index = names->index;
  const LtsSymbol *found = &index->symbols[symbol];
  if (!(found->flags & LTS_SYMBOL_LOCAL) || found->first_copy == LTS_NONE)
    return g_strdup(found->name);
  const LtsIndexModule *module = &index->modules[index->defs[found->first_copy].module];
  return g_strconcat(module->summary.source_file, ":", found->name, NULL);
}

static int compare_matches(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsMatch *)a)->rank, ((const LtsMatch *)b)->rank);
}

/* The whole name, then its start, then the start of a word, then anywhere; short before long. */
static guint64 rank_hit(const char *name, const char *found, gsize length, gboolean is_minor) {
  gboolean starts = found == name || found[-1] == ':' || found[-1] == '/' || found[-1] == '(';
  guint64 place = starts ? found[length] != '\0' : 2 + (found[-1] != '_');
  return (place * 2 + is_minor) << 32 | strlen(name);
}

static void search_symbols(const LtsNames *names, const char *typed, GArray *hits) {
  const LtsIndex *index = names->index;
  gsize length = strlen(typed);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    const char *forms[] = {names->brief[symbol], names->full[symbol], index->symbols[symbol].name};
    for (guint i = 0; i < (forms[0] == forms[2] ? 1 : G_N_ELEMENTS(forms)); i++) {
      const char *found = *forms[i] ? strcasestr(forms[i], typed) : NULL;
      if (!found)
        continue;
      LtsDefId home = lts_symbol_get_home(index, symbol);
      gboolean is_minor = home == LTS_NONE || index->defs[home].linkage == LTS_LINKAGE_PRIVATE;
      LtsMatch hit = {symbol, lts_symbol_get_module(index, symbol),
                      rank_hit(forms[i], found, length, is_minor) + ((guint64)(i > 0) << 40)};
      g_array_append_val(hits, hit);
      break;
    }
  }
}

GArray *lts_names_search(const LtsNames *names, const char *typed, guint limit) {
  g_autofree char *wanted = g_strstrip(g_strdup(typed));
  GArray *hits = g_array_new(FALSE, FALSE, sizeof(LtsMatch));
  search_symbols(names, wanted, hits);
  for (LtsModuleId module = 0; module < names->index->n_modules; module++) {
    const LtsIndexModule *source = &names->index->modules[module];
    const char *name = source->module->name;
    if (!strcasestr(name, wanted))
      name = source->summary.source_file;
    const char *found = strcasestr(name, wanted);
    if (found)
      g_array_append_val(
          hits, ((LtsMatch){LTS_NONE, module, rank_hit(name, found, strlen(wanted), FALSE)}));
  }
  g_array_sort(hits, compare_matches);
  return g_array_set_size(hits, MIN(limit, hits->len));
}
