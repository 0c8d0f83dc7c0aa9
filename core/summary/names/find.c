/* From a name as someone typed it to the symbol or module that they mean. */
#include "core/base/i18n.h"
#include "core/base/nearest.h"
#include "core/base/paths.h"
#include "core/summary/names/names.h"

#include <string.h>

#define MOST_LISTED 12
#define MOST_SUGGESTED 5

/* How well a name fits, from the best. Only the best fit that occurs counts. */
typedef enum {
  FIT_EXACT,
  FIT_NO_ARGUMENTS,
  FIT_INNER, /* Without its outer scopes. */
  FIT_NONE,
} Fit;

/* Whether `tail` is all of `text`, or its end after one of `separators`. Spaces do not count. */
static Fit fit_tail(const char *text, const char *tail, const char *separators, Fit whole) {
  gsize i = strlen(text);
  for (gsize j = strlen(tail); j > 0; j--) {
    if (tail[j - 1] == ' ')
      continue;
    while (i > 0 && text[i - 1] == ' ')
      i--;
    if (i == 0 || text[i - 1] != tail[j - 1])
      return FIT_NONE;
    i--;
  }
  if (i == 0)
    return whole;
  return strchr(separators, text[i - 1]) ? FIT_INNER : FIT_NONE;
}

static Fit fit_path(const char *path, const char *typed) {
  if (!lts_path_is_named(path, typed))
    return FIT_NONE;
  return g_str_has_suffix(typed, path) ? FIT_EXACT : FIT_INNER;
}

static Fit fit_module(const LtsIndexModule *module, const char *typed) {
  g_autofree char *member = g_strconcat(typed, ")", NULL);
  Fit by_name = fit_path(module->module->name, typed);
  Fit by_member = fit_path(module->module->name, member);
  Fit by_source = fit_path(module->summary.source_file, typed);
  return MIN(by_name, MIN(by_member, by_source));
}

static Fit fit_name(const LtsNames *names, LtsSymbolId symbol, const char *typed) {
  const char *name = names->index->symbols[symbol].name;
  if (g_str_equal(name + (*name == '\1'), typed))
    return FIT_EXACT;
  const char *full = names->full[symbol];
  if (full == name)
    return FIT_NONE;
  Fit with_arguments = fit_tail(full, typed, ": *&", FIT_EXACT);
  Fit without = fit_tail(names->brief[symbol], typed, ":", FIT_NO_ARGUMENTS);
  if (without == FIT_NONE && strchr(typed, '<')) {
    g_autofree char *instance = g_strdup(full);
    lts_name_strip(instance, TRUE);
    without = fit_tail(instance, typed, ":", FIT_NO_ARGUMENTS);
  }
  if (with_arguments == FIT_NONE && g_str_has_suffix(full, ") const")) {
    g_autofree char *plain = g_strndup(full, strlen(full) - strlen(" const"));
    with_arguments = fit_tail(plain, typed, ": *&", FIT_NO_ARGUMENTS);
  }
  /* The end of a name's arguments is not a name. */
  if (with_arguments == FIT_INNER && strchr(full, '(') && !strchr(typed, '('))
    with_arguments = FIT_NONE;
  return MIN(with_arguments, without);
}

/* As people write Rust, and C++ templates: with no paths in brackets, and a trait's method under
 * its type or its trait. `typed` has lost its inner scopes too. */
static Fit fit_loosely(const LtsNames *names, LtsSymbolId symbol, const char *typed) {
  Fit best = FIT_NONE;
  for (int keep_templates = 0; keep_templates < 2 && strchr(names->full[symbol], '<');
       keep_templates++) {
    char *stripped = g_strdup(names->full[symbol]);
    lts_name_strip(stripped, keep_templates);
    char *forms[] = {stripped, lts_name_dup_unqualified(stripped, FALSE),
                     lts_name_dup_unqualified(stripped, TRUE)};
    for (gsize i = 0; i < G_N_ELEMENTS(forms) && forms[i]; i++) {
      lts_name_drop_inner_scopes(forms[i]);
      best = MIN(best, fit_tail(forms[i], typed, ":& ", FIT_NO_ARGUMENTS));
      g_free(forms[i]);
    }
  }
  return best;
}

static gboolean is_defined_in(const LtsIndex *index, LtsSymbolId symbol, const char *file) {
  LTS_FOR_EACH_COPY (copy, index, symbol)
    if (fit_module(&index->modules[index->defs[copy].module], file) != FIT_NONE)
      return TRUE;
  return FALSE;
}

static void keep_best(GArray *best, Fit *best_fit, guint32 id, Fit fit) {
  if (fit < *best_fit)
    g_array_set_size(best, 0);
  if (fit != FIT_NONE && fit <= *best_fit) {
    *best_fit = fit;
    g_array_append_val(best, id);
  }
}

/* A constructor's two names are one function, if one is an alias of the other. */
static void drop_aliases(const LtsIndex *index, GArray *symbols) {
  for (guint i = symbols->len; i-- > 0;) {
    LtsDefId home = lts_symbol_get_home(index, g_array_index(symbols, LtsSymbolId, i));
    if (home != LTS_NONE && index->defs[home].base != home &&
        lts_ids_contain(symbols, index->defs[index->defs[home].base].symbol))
      g_array_remove_index(symbols, i);
  }
}

/* A name as it was typed, in its parts. */
typedef struct {
  const char *file; /* Optional. */
  const char *name;
  const char *hash; /* Of a legacy Rust name: `h` and its digits. Optional. */
} Query;

typedef Fit (*FitFunc)(const LtsNames *names, LtsSymbolId symbol, const char *typed);

/* Returns whether it found any. */
static gboolean match_symbols(const LtsNames *names, Query query, FitFunc judge, GArray *best) {
  Fit best_fit = FIT_NONE;
  for (LtsSymbolId symbol = 0; *query.name && symbol < names->index->n_symbols; symbol++) {
    Fit fit = judge(names, symbol, query.name);
    if (fit != FIT_NONE && (!query.file || is_defined_in(names->index, symbol, query.file)) &&
        (!query.hash || strstr(names->index->symbols[symbol].name, query.hash)))
      keep_best(best, &best_fit, symbol, fit);
  }
  drop_aliases(names->index, best);
  return best->len > 0;
}

static void list_symbols(const LtsNames *names, const GArray *symbols, GString *text) {
  const LtsIndex *index = names->index;
  for (guint i = 0; i < MIN(symbols->len, MOST_LISTED); i++) {
    LtsSymbolId symbol = g_array_index(symbols, LtsSymbolId, i);
    LtsDefId home = lts_symbol_get_home(index, symbol);
    g_string_append(text, "\n  ");
    if (home != LTS_NONE)
      g_string_append_printf(text,
                             "%s:", index->modules[index->defs[home].module].summary.source_file);
    g_string_append(text, names->full[symbol]);
    if (names->full[symbol] != index->symbols[symbol].name)
      g_string_append_printf(text, "  [%s]", index->symbols[symbol].name);
  }
  if (symbols->len > MOST_LISTED)
    g_string_append_printf(g_string_append(text, "\n  "),
                           lts_plural("and %u more", "and %u more", symbols->len - MOST_LISTED),
                           symbols->len - MOST_LISTED);
}

static GArray *suggest_symbols(const LtsNames *names, const char *name) {
  GArray *symbols = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  g_autofree char *stem = g_strndup(name, strcspn(name, "("));
  if (!*stem)
    return symbols;
  g_autoptr(GArray) matches = lts_names_search(names, stem, MOST_SUGGESTED);
  for (guint i = 0; i < matches->len; i++)
    if (g_array_index(matches, LtsMatch, i).symbol != LTS_NONE)
      g_array_append_val(symbols, g_array_index(matches, LtsMatch, i).symbol);
  if (symbols->len > 0)
    return symbols;
  guint least = (guint)strlen(stem) / 3 + 1;
  for (LtsSymbolId symbol = 0; symbol < names->index->n_symbols; symbol++) {
    const char *candidate = names->brief[symbol];
    if (!strchr(stem, ':') && strrchr(candidate, ':'))
      candidate = strrchr(candidate, ':') + 1;
    if (ABS((gssize)strlen(candidate) - (gssize)strlen(stem)) > (gssize)least)
      continue;
    guint distance = lts_edit_distance(stem, candidate);
    if (distance < least)
      g_array_set_size(symbols, 0);
    least = MIN(least, distance);
    if (distance == least && symbols->len < MOST_SUGGESTED)
      g_array_append_val(symbols, symbol);
  }
  return symbols;
}

/* Tries the name as it stands, and then with less and less of it. */
static gboolean match_typed(const LtsNames *names, const char *file, char *name, GArray *found) {
  if (match_symbols(names, (Query){file, name}, fit_name, found))
    return TRUE;
  g_autofree char *decorated = g_strdup(name);
  lts_name_drop_decorations(name);
  const char *dropped = decorated + strlen(name);
  g_autofree char *hash =
      g_str_has_prefix(dropped, "::h") ? g_strndup(dropped + 2, strcspn(dropped, ". @")) : NULL;
  const char *start = name + (g_str_has_prefix(name, "crate::") ? strlen("crate") : 0);
  g_autoptr(GString) plain = g_string_new(start + (g_str_has_prefix(start, "::") ? 2 : 0));
  if (g_str_has_suffix(name, "()") && !g_str_has_suffix(name, "operator()"))
    g_string_truncate(plain, plain->len - 2);
  if (!g_str_has_suffix(plain->str, ")"))
    g_string_replace(plain, LTS_ANONYMOUS, "", 0);
  Query query = {file, plain->str, hash};
  if (match_symbols(names, query, fit_name, found))
    return TRUE;
  lts_name_drop_inner_scopes(plain->str);
  return match_symbols(names, query, fit_loosely, found);
}

LtsSymbolId lts_names_find_symbol(const LtsNames *names, const char *typed, GError **error) {
  g_autofree char *whole = g_strstrip(g_strdup(typed));
  const char *start = lts_name_skip_file(whole);
  g_autofree char *file = start > whole ? g_strndup(whole, (gsize)(start - whole - 1)) : NULL;
  g_autofree char *name = g_strstrip(lts_name_tidy(start));
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  /* The colon may be part of the name. */
  if (!match_typed(names, file, name, found) && file)
    match_symbols(names, (Query){NULL, whole}, fit_name, found);
  if (found->len == 1)
    return g_array_index(found, LtsSymbolId, 0);

  g_autoptr(GArray) shown = found->len ? g_array_ref(found) : suggest_symbols(names, name);
  g_autoptr(GString) list = g_string_new(NULL);
  list_symbols(names, shown, list);
  if (found->len > 0)
    lts_fail(error, LTS_ERROR_INPUT, _("“%s” could be any of these; name one:%s"), whole,
             list->str);
  else if (shown->len > 0)
    lts_fail(error, LTS_ERROR_NOT_FOUND, _("the link has no symbol “%s”; the nearest are:%s"),
             whole, list->str);
  else
    lts_fail(error, LTS_ERROR_NOT_FOUND, _("the link has no symbol “%s”"), whole);
  return LTS_NONE;
}

LtsModuleId lts_names_find_module(const LtsNames *names, const char *typed, GError **error) {
  const LtsIndex *index = names->index;
  LtsModuleId exact = lts_index_find_module(index, typed);
  if (exact != LTS_NONE)
    return exact;
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  g_autofree const char **all = g_new0(const char *, index->n_modules + 1);
  Fit best_fit = FIT_NONE;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    all[module] = index->modules[module].module->name;
    keep_best(found, &best_fit, module, fit_module(&index->modules[module], typed));
  }
  if (found->len == 1)
    return g_array_index(found, LtsModuleId, 0);
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint i = 0; i < MIN(found->len, MOST_LISTED); i++)
    g_string_append_printf(list, "\n  %s", all[g_array_index(found, LtsModuleId, i)]);
  if (found->len > 0)
    lts_fail(error, LTS_ERROR_INPUT, _("“%s” could be any of these; name one:%s"), typed,
             list->str);
  else
    lts_fail(error, LTS_ERROR_NOT_FOUND, _("the link has no module “%s”; did you mean “%s”?"),
             typed, index->n_modules ? lts_nearest_word(typed, all) : "");
  return LTS_NONE;
}
