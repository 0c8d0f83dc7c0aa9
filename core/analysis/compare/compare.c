/* Pairs the modules of two runs by name, and compares their imports and the sizes of their code. */
#include "core/analysis/compare/compare-private.h"

#include "core/base/order.h"

static guint64 get_distance(const LtsSizeChange *change) {
  return MAX(change->bytes[0], change->bytes[1]) - MIN(change->bytes[0], change->bytes[1]);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(get_distance(*(LtsSizeChange *const *)b),
                     get_distance(*(LtsSizeChange *const *)a));
}

static void free_change(gpointer change) {
  g_ptr_array_unref(((LtsSizeChange *)change)->flips);
  g_ptr_array_unref(((LtsSizeChange *)change)->influences);
  g_free(change);
}

/* The sum for `key`. A new one starts as `blank`, and goes to the end of `all`. */
static LtsSizeChange *get_sum(GHashTable *sums, gconstpointer key, GPtrArray *all,
                              LtsSizeChange blank) {
  LtsSizeChange *sum = g_hash_table_lookup(sums, key);
  if (!sum) {
    blank.flips = g_ptr_array_new();
    blank.influences = g_ptr_array_new();
    g_ptr_array_add(all, sum = g_memdup2(&blank, sizeof blank));
    g_hash_table_insert(sums, (gpointer)key, sum);
  }
  return sum;
}

/* Moves the sums that differ to `changes`, and frees the rest. */
static void keep_changes(const GPtrArray *all, GPtrArray *changes, GStringChunk *text) {
  for (guint i = 0; i < all->len; i++) {
    LtsSizeChange *change = all->pdata[i];
    if (get_distance(change) == 0) {
      free_change(change);
      continue;
    }
    change->name = change->name ? g_string_chunk_insert(text, change->name) : NULL;
    g_ptr_array_add(changes, change);
  }
}

/* Where modules are compiled in groups, a function counts towards the module that defines it. */
static const char *find_module(const LtsCompareScope *scope, int side, guint64 guid) {
  if (scope->module)
    return scope->module;
  const LtsIndex *index = scope->runs[side]->link->index;
  LtsModuleId module = lts_symbol_get_module(index, lts_index_find_symbol(index, guid));
  return module == LTS_NONE ? "" : index->modules[module].module->name;
}

static void compare_sizes(const LtsCompareScope *scope) {
  g_autoptr(GHashTable) by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_autoptr(GPtrArray) modules = g_ptr_array_new();
  for (int side = 0; side < 2; side++)
    for (guint i = 0; i < scope->outcomes[side]->len; i++) {
      const GArray *all = ((const LtsOutcome *)scope->outcomes[side]->pdata[i])->emitted;
      for (guint j = 0; j < all->len; j++) {
        const LtsEmitted *code = &g_array_index(all, LtsEmitted, j);
        if (!code->is_function)
          continue;
        LtsSizeChange blank = {find_module(scope, side, code->guid), code->name, code->guid};
        LtsSizeChange *sum = get_sum(by_guid, &code->guid, functions, blank);
        sum->bytes[side] += code->bytes;
        get_sum(by_name, sum->module, modules, (LtsSizeChange){sum->module})->bytes[side] +=
            code->bytes;
      }
    }
  keep_changes(modules, scope->comparison->modules, scope->comparison->text);
  keep_changes(functions, scope->comparison->functions, scope->comparison->text);
}

static void compare_scope(LtsCompareScope *scope) {
  scope->first_function = scope->comparison->functions->len;
  scope->first_flip = scope->comparison->flips->len;
  compare_sizes(scope);
  lts_compare_flips(scope);
  lts_compare_influences(scope);
  g_ptr_array_set_size(scope->outcomes[0], 0);
  g_ptr_array_set_size(scope->outcomes[1], 0);
}

static void compare_imports(const LtsCompareScope *scope) {
  g_autoptr(GHashTable) lost = g_hash_table_new(NULL, NULL);
  for (int side = 0; side < 2; side++) {
    const LtsThinLink *link = scope->runs[side]->link;
    LtsModuleId id = scope->ids[side];
    for (guint i = 0; id != LTS_NONE && i < link->imports[id].n_imported; i++) {
      gpointer guid =
          GSIZE_TO_POINTER(lts_index_get_guid(link->index, link->imports[id].copies[i]));
      if (side == 0)
        g_hash_table_add(lost, guid);
      else if (!g_hash_table_remove(lost, guid))
        scope->comparison->n_imports_gained++;
    }
  }
  scope->comparison->n_imports_lost += g_hash_table_size(lost);
}

/* The cache's packed copy, while it lasts, is several times quicker to read than the rows. */
static LtsOutcome *load_outcome(LtsStore *store, LtsCache *cache, const LtsRun *run,
                                LtsModuleId module, GError **error) {
  g_autoptr(GBytes) packed =
      cache ? lts_cache_load_file(cache, run->backends[module].outcome) : NULL;
  LtsThresholds thresholds = lts_thresholds_from_settings(run->info->settings);
  LtsOutcome *outcome = packed ? lts_outcome_unpack(packed, &thresholds, NULL) : NULL;
  return outcome ? outcome : lts_store_load_outcome(store, run, module, error);
}

/* The modules `scope->ids`. Their code is compared at once, unless `as_a_whole`. */
static gboolean compare_module(LtsCompareScope *scope, gboolean as_a_whole, LtsStore *store,
                               LtsCache *cache, GError **error) {
  const LtsHash *contents[2] = {NULL}, *outcomes[2] = {NULL};
  const char *name = NULL;
  for (int side = 0; side < 2; side++)
    if (scope->ids[side] != LTS_NONE) {
      const LtsModule *module = scope->runs[side]->link->index->modules[scope->ids[side]].module;
      name = module->name;
      contents[side] = &module->bitcode.content;
      outcomes[side] = &scope->runs[side]->backends[scope->ids[side]].outcome;
    }
  lts_compare_add_file(scope->comparison, LTS_DIFFERENCE_MODULE, name, contents[0], contents[1]);
  compare_imports(scope);
  if (!as_a_whole && outcomes[0] && outcomes[1] && lts_hash_equal(*outcomes[0], *outcomes[1]))
    return TRUE;

  for (int side = 0; side < 2; side++) {
    LtsOutcome *outcome =
        outcomes[side] ? load_outcome(store, cache, scope->runs[side], scope->ids[side], error)
                       : lts_outcome_new();
    if (!outcome)
      return FALSE;
    g_ptr_array_add(scope->outcomes[side], outcome);
  }
  scope->module = as_a_whole ? NULL : name;
  if (!as_a_whole)
    compare_scope(scope);
  return TRUE;
}

static gboolean compiles_groups(const LtsRun *run) {
  for (guint i = 0; i < run->info->n_modules; i++)
    if (run->backends[i].leader != i)
      return TRUE;
  return FALSE;
}

/* First the modules of the run before, and then those that only the run after has. */
static gboolean compare_modules(LtsComparison *comparison, LtsStore *store,
                                GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
  g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
  LtsCompareScope scope = {
      comparison, {comparison->before, comparison->after}, .outcomes = {before, after}};
  gboolean as_a_whole = compiles_groups(scope.runs[0]) || compiles_groups(scope.runs[1]);
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (int side = 0; side < 2; side++)
    for (LtsModuleId id = 0; id < scope.runs[side]->link->index->n_modules; id++) {
      char *name = scope.runs[side]->link->index->modules[id].module->name;
      scope.ids[0] = side == 0 ? id : LTS_NONE;
      scope.ids[1] = lts_comparison_find_module(comparison, name);
      if (g_hash_table_add(names, name) &&
          (g_cancellable_set_error_if_cancelled(cancellable, error) ||
           !compare_module(&scope, as_a_whole, store, cache, error)))
        return FALSE;
    }
  if (as_a_whole)
    compare_scope(&scope);
  return TRUE;
}

LtsModuleId lts_comparison_find_module(const LtsComparison *comparison, const char *name) {
  const LtsIndexModule *module = name ? g_hash_table_lookup(comparison->by_name, name) : NULL;
  return module ? (LtsModuleId)(module - comparison->after->link->index->modules) : LTS_NONE;
}

LtsComparison *lts_compare_runs(LtsStore *store, LtsRun *before, LtsRun *after,
                                GCancellable *cancellable, GError **error) {
  g_autoptr(LtsComparison) comparison = g_new(LtsComparison, 1);
  *comparison = (LtsComparison){.before = lts_run_ref(before),
                                .after = lts_run_ref(after),
                                .differences = g_array_new(FALSE, FALSE, sizeof(LtsDifference)),
                                .modules = g_ptr_array_new_with_free_func(free_change),
                                .functions = g_ptr_array_new_with_free_func(free_change),
                                .flips = g_ptr_array_new_with_free_func(g_free),
                                .influences = g_ptr_array_new_with_free_func(g_free),
                                .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                                .text = g_string_chunk_new(1 << 16)};
  LtsIndexModule *modules = after->link->index->modules;
  for (LtsModuleId id = 0; id < after->link->index->n_modules; id++)
    g_hash_table_insert(comparison->by_name, modules[id].module->name, &modules[id]);
  lts_compare_differences(comparison);
  if (!lts_compare_metrics(comparison, store, error) ||
      !compare_modules(comparison, store, cancellable, error))
    return NULL;
  g_ptr_array_sort(comparison->modules, largest_first);
  g_ptr_array_sort(comparison->functions, largest_first);
  return g_steal_pointer(&comparison);
}

void lts_comparison_free(LtsComparison *comparison) {
  lts_run_unref(comparison->before);
  lts_run_unref(comparison->after);
  g_array_unref(comparison->differences);
  g_ptr_array_unref(comparison->modules);
  g_ptr_array_unref(comparison->functions);
  g_ptr_array_unref(comparison->flips);
  g_ptr_array_unref(comparison->influences);
  g_hash_table_unref(comparison->by_name);
  g_string_chunk_free(comparison->text);
  g_free(comparison);
}
