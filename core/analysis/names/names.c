#include "core/analysis/names/names-private.h"

#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/store/demangled.h"

#include <string.h>

/* The length of a stretch whose brackets and spaces are part of a name; 0 if none starts here. */
static gsize measure_verbatim(const char *name, const char *at) {
  if (g_str_has_prefix(at, LTS_ANONYMOUS))
    return strlen(LTS_ANONYMOUS);
  if (!g_str_has_prefix(at, "operator") ||
      (at > name && (g_ascii_isalnum(at[-1]) || at[-1] == '_')))
    return 0;
  const char *end = at + strlen("operator");
  if (g_str_has_prefix(end, "()"))
    return (gsize)(end + 2 - at);
  if (*end == ' ')
    return (gsize)(strchrnul(end, '(') - at);
  /* In `operator<<<T>` and `operator<<T>`, the last `<` opens the template's arguments. */
  gsize length = strspn(end, "+-*/%^&|~!=<>,[]");
  if (length > 1 && end[length - 1] == '<' && end[length] != '(' && end[length] != '\0')
    length--;
  return length ? (gsize)(end + length - at) : 0;
}

/* Just past the bracket that closes the one at `at`. */
static const char *skip_brackets(const char *name, const char *at) {
  for (int depth = 0; *at;) {
    gsize verbatim = measure_verbatim(name, at);
    if (verbatim || g_str_has_prefix(at, "->")) {
      at += verbatim ? verbatim : 2;
      continue;
    }
    depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
    at++;
    if (depth == 0)
      break;
  }
  return at;
}

/* Legacy Rust names end in `::h` and 16 digits. */
static void drop_rust_hash(char *name) {
  char *hash = g_strrstr(name, "::h");
  if (hash && strlen(hash) == 19 && strspn(hash + 3, "0123456789abcdef") == 16)
    *hash = '\0';
}

void lts_name_strip(char *name, gboolean keep_templates) {
  g_autofree char *source = g_strdup(name);
  drop_rust_hash(source);
  gboolean is_special = strstr(source, "thunk to ") || strstr(source, " for ");
  char *out = name;
  char *after_space = name;
  for (const char *at = source, *end; *at; at = end) {
    gsize verbatim = measure_verbatim(source, at);
    end = verbatim ? at + verbatim : strchr("(<[{", *at) ? skip_brackets(source, at) : at + 1;
    if (!verbatim && *at == '(') {
      /* What came before the last space is the return type. */
      memmove(name, after_space, (gsize)(out - after_space));
      out -= after_space - name;
      after_space = name;
      /* The function may be the scope of a lambda or a static. */
      end += strspn(end, " const&");
      if (*end != ':')
        break;
      continue;
    }
    /* Rust's `<T as Trait>::f` begins with brackets that are no template's. */
    gboolean is_template = !verbatim && *at == '<' && at > source && !keep_templates;
    if (is_template && out - name >= 2 && out[-1] == ':')
      out -= 2;
    if (!is_template && *at != '[' && *at != '(')
      out = mempcpy(out, at, (gsize)(end - at));
    if (*at == ' ' && !is_special)
      after_space = out;
  }
  *out = '\0';
}

LtsNames *lts_names_load(LtsStore *store, LtsIndex *index, GError **error) {
  g_autoptr(LtsNames) names = g_new0(LtsNames, 1);
  names->index = lts_index_ref(index);
  names->text = g_string_chunk_new(1 << 16);
  names->demangled = lts_store_load_demangled(store, names->text, error);
  if (!names->demangled)
    return NULL;
  names->full = g_new(const char *, index->n_symbols);
  names->brief = g_new(const char *, index->n_symbols);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    const char *name = index->symbols[symbol].name;
    names->full[symbol] = names->brief[symbol] = lts_names_demangle(names, name);
    if (names->full[symbol] == name)
      continue;
    char *brief = g_string_chunk_insert(names->text, names->full[symbol]);
    lts_name_strip(brief, FALSE);
    if (*brief)
      names->brief[symbol] = brief;
  }
  return g_steal_pointer(&names);
}

void lts_names_free(LtsNames *names) {
  lts_index_unref(names->index);
  g_clear_pointer(&names->demangled, g_hash_table_unref);
  g_free((void *)names->full);
  g_free((void *)names->brief);
  g_string_chunk_free(names->text);
  g_free(names);
}

const char *lts_names_get_full(const LtsNames *names, LtsSymbolId symbol) {
  return names->full[symbol];
}

const char *lts_names_get_short(const LtsNames *names, LtsSymbolId symbol) {
  return names->brief[symbol];
}

const char *lts_names_get_distinct(const LtsNames *names, LtsSymbolId symbol) {
  const char *brief = names->brief[symbol];
  const char *full = names->full[symbol];
  for (LtsSymbolId other = 0; brief != full && other < names->index->n_symbols; other++)
    if (g_str_equal(names->brief[other], brief) && !g_str_equal(names->full[other], full))
      return full;
  return brief;
}

const char *lts_names_demangle(const LtsNames *names, const char *name) {
  const char *readable = *name == '_' ? g_hash_table_lookup(names->demangled, name) : NULL;
  return readable ? readable : name;
}

char *lts_names_dup_short(const LtsNames *names, const char *name) {
  const char *full = lts_names_demangle(names, name);
  g_autofree char *brief = g_strdup(full);
  if (full != name)
    lts_name_strip(brief, FALSE);
  return *brief ? g_steal_pointer(&brief) : g_strdup(full);
}

char *lts_run_dup_backend_name(const LtsRun *run, LtsModuleId module) {
  const char *name = run->link->index->modules[run->backends[module].leader].module->name;
  if (run->info->settings->mode == LTS_MODE_FULL)
    return g_strdup(_("the merged module"));
  if (run->info->settings->mode == LTS_MODE_PARTITIONED)
    return g_strdup_printf(_("the partition of %s"), name);
  return g_strdup(name);
}

char *lts_names_dup_unique(const LtsNames *names, LtsSymbolId symbol) {
  const LtsIndex *index = names->index;
  const LtsSymbol *found = &index->symbols[symbol];
  if (!(found->flags & LTS_SYMBOL_LOCAL) || found->first_copy == LTS_NONE)
    return g_strdup(found->name);
  const LtsIndexModule *module = &index->modules[index->defs[found->first_copy].module];
  return g_strconcat(module->summary.source_file, ":", found->name, NULL);
}

typedef struct {
  LtsMatch match;
  guint64 rank; /* Lower is better. */
} Hit;

static int compare_hits(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const Hit *)a)->rank, ((const Hit *)b)->rank);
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
      Hit hit = {{symbol, lts_symbol_get_module(index, symbol)},
                 rank_hit(forms[i], found, length, is_minor) + ((guint64)(i > 0) << 40)};
      g_array_append_val(hits, hit);
      break;
    }
  }
}

GArray *lts_names_search(const LtsNames *names, const char *typed, guint limit) {
  g_autofree char *wanted = g_strstrip(g_strdup(typed));
  g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(Hit));
  search_symbols(names, wanted, hits);
  for (LtsModuleId module = 0; module < names->index->n_modules; module++) {
    const LtsIndexModule *source = &names->index->modules[module];
    const char *name = source->module->name;
    if (!strcasestr(name, wanted))
      name = source->summary.source_file;
    const char *found = strcasestr(name, wanted);
    if (found)
      g_array_append_val(hits,
                         ((Hit){{LTS_NONE, module}, rank_hit(name, found, strlen(wanted), FALSE)}));
  }
  g_array_sort(hits, compare_hits);
  GArray *matches = g_array_new(FALSE, FALSE, sizeof(LtsMatch));
  for (guint i = 0; i < MIN(limit, hits->len); i++)
    g_array_append_val(matches, g_array_index(hits, Hit, i).match);
  return matches;
}
