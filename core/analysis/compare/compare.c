#include "core/analysis/compare/compare-private.h"

#include "core/base/order.h"

/* A module of either run, by its position in each; LTS_NONE in a run that lacks it. */
typedef struct {
  const char *name;
  LtsModuleId ids[2];
} Pair;

static GArray *pair_modules(const LtsRun *const runs[2]) {
  GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  for (int side = 0; side < 2; side++) {
    const LtsIndex *index = runs[side]->link->index;
    for (LtsModuleId id = 0; id < index->n_modules; id++) {
      char *name = index->modules[id].module->name;
      gpointer position = GUINT_TO_POINTER(pairs->len);
      if (!g_hash_table_lookup_extended(positions, name, NULL, &position)) {
        position = GUINT_TO_POINTER(pairs->len);
        g_hash_table_insert(positions, name, position);
        g_array_append_val(pairs, ((Pair){name, {LTS_NONE, LTS_NONE}}));
      }
      g_array_index(pairs, Pair, GPOINTER_TO_UINT(position)).ids[side] = id;
    }
  }
  return pairs;
}

static gboolean is_in_both(const Pair *pair) {
  return pair->ids[0] != LTS_NONE && pair->ids[1] != LTS_NONE;
}

static const LtsHash *get_content(const LtsRun *run, LtsModuleId module) {
  return module == LTS_NONE ? NULL : &run->link->index->modules[module].module->bitcode.content;
}

static gboolean has_same_outcome(const LtsRun *const runs[2], const Pair *pair) {
  return is_in_both(pair) && lts_hash_equal(runs[0]->backends[pair->ids[0]].outcome,
                                            runs[1]->backends[pair->ids[1]].outcome);
}

static gboolean compiles_groups(const LtsRun *run) {
  for (guint i = 0; i < run->info->n_modules; i++)
    if (run->backends[i].leader != i)
      return TRUE;
  return FALSE;
}

static LtsImportList get_imports(const LtsCompareScope *scope, const Pair *pair, int side) {
  LtsModuleId id = pair->ids[side];
  return id == LTS_NONE ? (LtsImportList){0} : scope->runs[side]->link->imports[id];
}

static void mark_imports(LtsCompareScope *scope, const Pair *pair, gboolean present) {
  for (int side = 0; side < 2; side++) {
    LtsImportList list = get_imports(scope, pair, side);
    for (guint i = 0; i < list.n_entries; i++)
      scope->imports[side][list.entries[i].symbol] = present ? &list.entries[i] : NULL;
  }
}

const LtsImport *lts_compare_find_import(const LtsCompareScope *scope, int side, guint64 guid) {
  LtsSymbolId symbol = lts_index_find_symbol(scope->runs[side]->link->index, guid);
  return symbol == LTS_NONE ? NULL : scope->imports[side][symbol];
}

static guint count_imports_only_on(const LtsCompareScope *scope, const Pair *pair, int side) {
  const LtsSymbol *symbols = scope->runs[side]->link->index->symbols;
  LtsImportList list = get_imports(scope, pair, side);
  guint count = 0;
  for (guint i = 0; i < list.n_entries; i++)
    if (lts_import_is_taken(&list.entries[i])) {
      const LtsImport *other =
          lts_compare_find_import(scope, !side, symbols[list.entries[i].symbol].guid);
      count += !other || !lts_import_is_taken(other);
    }
  return count;
}

/* The cache's packed copy, while it lasts, is several times quicker to read than the rows. */
static gboolean load_outcome(LtsStore *store, LtsCache *cache, LtsCompareScope *scope,
                             const Pair *pair, int side, GError **error) {
  if (pair->ids[side] == LTS_NONE)
    return TRUE;
  LtsHash hash = scope->runs[side]->backends[pair->ids[side]].outcome;
  g_autoptr(GBytes) packed = cache ? lts_cache_load_file(cache, hash) : NULL;
  LtsOutcome *outcome = packed ? lts_outcome_unpack(packed, NULL) : NULL;
  if (!outcome)
    outcome = lts_store_load_outcome(store, hash, error);
  if (outcome)
    g_ptr_array_add(scope->outcomes[side], outcome);
  return outcome != NULL;
}

static void compare_scope(LtsComparison *comparison, LtsCompareScope *scope) {
  guint first_function = comparison->functions->len;
  lts_compare_sizes(comparison, scope);
  lts_compare_flips(comparison, scope, first_function);
  lts_compare_influences(comparison, scope, first_function);
  for (int side = 0; side < 2; side++)
    g_ptr_array_set_size(scope->outcomes[side], 0);
}

static gboolean compare_modules(LtsComparison *comparison, LtsStore *store, LtsCompareScope *scope,
                                GCancellable *cancellable, GError **error) {
  gboolean as_a_whole = compiles_groups(scope->runs[0]) || compiles_groups(scope->runs[1]);
  g_autoptr(GArray) pairs = pair_modules(scope->runs);
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  for (guint i = 0; i < pairs->len; i++) {
    const Pair *pair = &g_array_index(pairs, Pair, i);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    lts_compare_add_file(comparison, LTS_DIFFERENCE_MODULE, pair->name,
                         get_content(scope->runs[0], pair->ids[0]),
                         get_content(scope->runs[1], pair->ids[1]));
    mark_imports(scope, pair, TRUE);
    comparison->n_imports_lost += count_imports_only_on(scope, pair, 0);
    comparison->n_imports_gained += count_imports_only_on(scope, pair, 1);
    if (as_a_whole || !has_same_outcome(scope->runs, pair)) {
      if (!load_outcome(store, cache, scope, pair, 0, error) ||
          !load_outcome(store, cache, scope, pair, 1, error))
        return FALSE;
      scope->module = as_a_whole ? NULL : pair->name;
      scope->ids[0] = pair->ids[0];
      scope->ids[1] = pair->ids[1];
      if (!as_a_whole)
        compare_scope(comparison, scope);
    }
    mark_imports(scope, pair, FALSE);
  }
  if (as_a_whole)
    compare_scope(comparison, scope);
  return TRUE;
}

static guint64 get_distance(const LtsSizeChange *change) {
  return MAX(change->before, change->after) - MIN(change->before, change->after);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(get_distance(b), get_distance(a));
}

static void clear_function(gpointer change) {
  g_array_unref(((LtsSizeChange *)change)->flips);
  g_array_unref(((LtsSizeChange *)change)->influences);
}

static LtsComparison *comparison_new(LtsRun *before, LtsRun *after) {
  LtsComparison *comparison = g_new(LtsComparison, 1);
  *comparison = (LtsComparison){.before = lts_run_ref(before),
                                .after = lts_run_ref(after),
                                .differences = g_array_new(FALSE, FALSE, sizeof(LtsDifference)),
                                .modules = g_array_new(FALSE, FALSE, sizeof(LtsSizeChange)),
                                .functions = g_array_new(FALSE, FALSE, sizeof(LtsSizeChange)),
                                .flips = g_array_new(FALSE, FALSE, sizeof(LtsFlippedCall)),
                                .text = g_string_chunk_new(1 << 16)};
  g_array_set_clear_func(comparison->functions, clear_function);
  return comparison;
}

LtsComparison *lts_compare_runs(LtsStore *store, LtsRun *before, LtsRun *after,
                                GCancellable *cancellable, GError **error) {
  g_autoptr(LtsComparison) comparison = comparison_new(before, after);
  lts_compare_differences(comparison);
  LtsCompareScope scope = {.runs = {before, after}};
  for (int side = 0; side < 2; side++) {
    scope.outcomes[side] = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
    scope.imports[side] = g_new0(const LtsImport *, scope.runs[side]->link->index->n_symbols);
  }
  gboolean done = lts_compare_metrics(comparison, store, error) &&
                  compare_modules(comparison, store, &scope, cancellable, error);
  for (int side = 0; side < 2; side++) {
    g_ptr_array_unref(scope.outcomes[side]);
    g_free(scope.imports[side]);
  }
  g_array_sort(comparison->modules, largest_first);
  g_array_sort(comparison->functions, largest_first);
  return done ? g_steal_pointer(&comparison) : NULL;
}

void lts_comparison_free(LtsComparison *comparison) {
  lts_run_unref(comparison->before);
  lts_run_unref(comparison->after);
  g_array_unref(comparison->differences);
  g_array_unref(comparison->modules);
  g_array_unref(comparison->functions);
  g_array_unref(comparison->flips);
  g_string_chunk_free(comparison->text);
  g_free(comparison);
}
