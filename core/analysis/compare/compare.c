/* Pairs the inputs of two runs by name, and compares their imports, decisions and bytes. */
#include "core/analysis/compare/compare-private.h"

#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/store/outcomes.h"
#include "core/store/sizes.h"

#define MODULES_READ_AHEAD 32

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

static gboolean find_causes(LtsCompareScope *scope, GError **error) {
  lts_compare_flips(scope);
  lts_compare_influences(scope);
  g_autoptr(GHashTable) shares = lts_compare_weigh_flips(scope);
  lts_compare_blame(scope, shares);
  return lts_compare_frames_and_loops(scope, shares, error);
}

static gboolean compare_scope(LtsCompareScope *scope, GError **error) {
  scope->first_function = scope->comparison->functions->len;
  scope->first_flip = scope->comparison->flips->len;
  if (scope->rows[0]->len + scope->rows[1]->len + scope->outcomes[0]->len +
          scope->outcomes[1]->len ==
      0)
    return TRUE;
  lts_compare_rows(scope);
  gboolean is_done = !scope->comparison->has_causes || find_causes(scope, error);
  g_array_set_size(scope->kept_calls, 0);
  for (int side = 0; side < 2; side++) {
    g_ptr_array_set_size(scope->outcomes[side], 0);
    g_array_set_size(scope->modules[side], 0);
    g_array_set_size(scope->rows[side], 0);
  }
  return is_done;
}

/* The walk over both runs' inputs. */
typedef struct {
  LtsCompareScope scope;
  gboolean as_a_whole;    /* What is still to come is compared as one. */
  GHashTable *traders;    /* The names of the modules between which a definition has moved. */
  gboolean takes_traders; /* Their turn has come. */
  LtsCache *cache;        /* Optional. */
  LtsProgramSizes *sizes[2];
  GHashTable *inputs[2];  /* LtsSizedInput, by name. */
  GHashTable *imports;    /* From a GUID to how many more modules import it after than before. */
  GHashTable *seen;       /* The names that have been compared. */
  LtsModuleId first_read; /* Of the run before. */
  LtsOutcome
      *read[MODULES_READ_AHEAD][2]; /* From that module on, those that are yet to be taken. */
} Walk;

/* A file was renamed or split, or the linker chose another copy of an inline function. */
static GHashTable *list_traders(const LtsIndex *before, const LtsIndex *after) {
  GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
  for (LtsSymbolId symbol = 0; before != after && symbol < after->n_symbols; symbol++) {
    LtsModuleId to = lts_symbol_get_module(after, symbol);
    LtsModuleId from =
        lts_symbol_get_module(before, lts_index_find_symbol(before, after->symbols[symbol].guid));
    if (from == LTS_NONE || to == LTS_NONE ||
        g_str_equal(before->modules[from].module->name, after->modules[to].module->name))
      continue;
    g_hash_table_add(names, before->modules[from].module->name);
    g_hash_table_add(names, after->modules[to].module->name);
  }
  return names;
}

static gboolean has_turn(const Walk *walk, const char *module) {
  return g_hash_table_contains(walk->traders, module) == walk->takes_traders;
}

static void count_imports(Walk *walk) {
  const LtsCompareScope *scope = &walk->scope;
  if (!scope->comparison->has_causes ||
      scope->runs[0]->link->imports == scope->runs[1]->link->imports)
    return;
  for (int side = 0; side < 2; side++) {
    const LtsThinLink *link = scope->runs[side]->link;
    LtsModuleId id = scope->ids[side];
    for (guint i = 0; id != LTS_NONE && i < link->imports[id].n_imported; i++) {
      const LtsSymbol *symbol =
          &link->index->symbols[link->index->defs[link->imports[id].copies[i]].symbol];
      gpointer guid = GSIZE_TO_POINTER(
          lts_twins_identify(scope->comparison->twins, symbol->guid, symbol->name));
      int count = GPOINTER_TO_INT(g_hash_table_lookup(walk->imports, guid));
      g_hash_table_insert(walk->imports, guid, GINT_TO_POINTER(count + (side ? 1 : -1)));
    }
  }
}

static gboolean settle_import(gpointer guid, gpointer more, gpointer data) {
  LtsComparison *comparison = data;
  int count = GPOINTER_TO_INT(more);
  *(count > 0 ? &comparison->n_imports_gained : &comparison->n_imports_lost) += (guint)ABS(count);
  return TRUE;
}

static gboolean needs_outcomes(const Walk *walk, const LtsModuleId ids[2]) {
  const LtsRun *const *runs = walk->scope.runs;
  return walk->as_a_whole || ids[0] == LTS_NONE || ids[1] == LTS_NONE ||
         !lts_hash_equal(runs[0]->backends[ids[0]].outcome, runs[1]->backends[ids[1]].outcome);
}

static void read_ahead(guint item, guint thread, gpointer data) {
  Walk *walk = data;
  const LtsCompareScope *scope = &walk->scope;
  LtsModuleId ids[2] = {walk->first_read + item};
  const char *name = scope->runs[0]->link->index->modules[ids[0]].module->name;
  ids[1] = lts_comparison_find_module(scope->comparison, name);
  for (int side = 0; side < 2; side++) {
    g_clear_pointer(&walk->read[item][side], lts_outcome_free);
    if (ids[side] != LTS_NONE && has_turn(walk, name) && needs_outcomes(walk, ids))
      walk->read[item][side] =
          lts_outcome_load(NULL, walk->cache, scope->runs[side], ids[side], NULL);
  }
}

/* Unpacking them is most of a comparison, so that is done side by side. */
static gboolean load_outcomes(Walk *walk, GError **error) {
  LtsCompareScope *scope = &walk->scope;
  const LtsModuleId *ids = scope->ids;
  if (ids[0] != LTS_NONE &&
      (walk->first_read == LTS_NONE || ids[0] >= walk->first_read + MODULES_READ_AHEAD)) {
    walk->first_read = ids[0];
    lts_parallel_for(MIN(MODULES_READ_AHEAD, scope->runs[0]->info->n_modules - ids[0]),
                     g_get_num_processors(), read_ahead, walk);
  }
  for (int side = 0; side < 2 && needs_outcomes(walk, ids); side++) {
    if (ids[side] == LTS_NONE)
      continue;
    LtsOutcome *outcome =
        ids[0] == LTS_NONE ? NULL : g_steal_pointer(&walk->read[ids[0] - walk->first_read][side]);
    if (!outcome)
      outcome = lts_outcome_load(scope->store, walk->cache, scope->runs[side], ids[side], error);
    if (!outcome)
      return FALSE;
    g_ptr_array_add(scope->outcomes[side], outcome);
    g_array_append_val(scope->modules[side], ids[side]);
  }
  return TRUE;
}

/* The modules `scope.ids`, or a native input. It is compared at once, unless `as_a_whole`. */
static gboolean compare_input(Walk *walk, const char *name, GError **error) {
  LtsCompareScope *scope = &walk->scope;
  LtsComparison *comparison = scope->comparison;
  const LtsHash *contents[2] = {NULL};
  const LtsSizedInput *inputs[2];
  for (int side = 0; side < 2; side++) {
    const LtsIndex *index = scope->runs[side]->link->index;
    inputs[side] = g_hash_table_lookup(walk->inputs[side], name);
    if (scope->ids[side] == LTS_NONE)
      continue;
    contents[side] = &index->modules[scope->ids[side]].module->bitcode.content;
    if (lts_index_has_backend(index, scope->ids[side]))
      g_hash_table_add(scope->backends, (gpointer)name);
  }
  lts_compare_add_file(comparison, LTS_DIFFERENCE_MODULE, name, contents[0], contents[1]);
  count_imports(walk);
  if (!lts_twins_have_moved(comparison->twins) && !walk->takes_traders)
    g_hash_table_foreach_remove(walk->imports, settle_import, comparison);
  if (!inputs[0] || !inputs[1] || !lts_hash_equal(inputs[0]->hash, inputs[1]->hash)) {
    lts_compare_add_rows(scope, 0, inputs[0]);
    lts_compare_add_rows(scope, 1, inputs[1]);
  }
  scope->module = walk->as_a_whole ? NULL : name;
  return (!comparison->has_causes || load_outcomes(walk, error)) &&
         (walk->as_a_whole || compare_scope(scope, error));
}

static gboolean compiles_groups(const LtsRun *run) {
  for (guint i = 0; i < run->info->n_modules; i++)
    if (run->backends[i].leader != i)
      return TRUE;
  return FALSE;
}

/* A folder of libraries matters only by the inputs that it gives, and rustc names a new one each
 * time. */
static gboolean has_only_edits(const LtsComparison *comparison) {
  for (guint i = 0; i < comparison->differences->len; i++) {
    const LtsDifference *difference = &g_array_index(comparison->differences, LtsDifference, i);
    if (difference->kind == LTS_DIFFERENCE_SETTING || difference->kind == LTS_DIFFERENCE_ORDER ||
        (difference->kind == LTS_DIFFERENCE_OPTION && !g_str_has_prefix(difference->name, "-L")))
      return FALSE;
  }
  return TRUE;
}

static Walk start_walk(LtsComparison *comparison, LtsStore *store) {
  Walk walk = {{comparison,
                store,
                {comparison->before, comparison->after},
                TRUE,
                has_only_edits(comparison),
                g_hash_table_new(g_str_hash, g_str_equal),
                .kept_calls = g_array_new(FALSE, FALSE, sizeof(LtsKeptCalls))},
               lts_twins_have_moved(comparison->twins),
               list_traders(comparison->before->link->index, comparison->after->link->index),
               .cache = lts_cache_open(NULL),
               .imports = g_hash_table_new(NULL, NULL),
               g_hash_table_new(g_str_hash, g_str_equal)};
  LtsCompareScope *scope = &walk.scope;
  for (int side = 0; side < 2; side++) {
    walk.as_a_whole |= compiles_groups(scope->runs[side]);
    walk.inputs[side] = g_hash_table_new(g_str_hash, g_str_equal);
    scope->both_collect &=
        lts_settings_get(scope->runs[side]->info->settings, LTS_KNOB_GC_SECTIONS) != 0;
    scope->vectorized[side] = g_hash_table_new(NULL, NULL);
    scope->outcomes[side] = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
    scope->modules[side] = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
    scope->rows[side] = g_array_new(FALSE, FALSE, sizeof(LtsInputRow));
  }
  return walk;
}

static void clear_walk(Walk *walk) {
  for (int side = 0; side < 2; side++) {
    for (guint i = 0; i < MODULES_READ_AHEAD; i++)
      g_clear_pointer(&walk->read[i][side], lts_outcome_free);
    g_hash_table_unref(walk->inputs[side]);
    lts_program_sizes_free(walk->sizes[side]);
    g_hash_table_unref(walk->scope.vectorized[side]);
    lts_code_facts_free(walk->scope.notable[side]);
    g_ptr_array_unref(walk->scope.outcomes[side]);
    g_array_unref(walk->scope.modules[side]);
    g_array_unref(walk->scope.rows[side]);
  }
  g_array_unref(walk->scope.kept_calls);
  g_hash_table_unref(walk->scope.backends);
  g_hash_table_unref(walk->imports);
  g_hash_table_unref(walk->seen);
  g_hash_table_unref(walk->traders);
  g_clear_pointer(&walk->cache, lts_cache_close);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, clear_walk)

static gboolean load_sizes(Walk *walk, int side, GError **error) {
  const LtsCompareScope *scope = &walk->scope;
  LtsProgramSizes *sizes = walk->sizes[side] = lts_store_load_program_sizes(
      scope->store, scope->runs[side], !scope->comparison->has_rows, error);
  for (guint i = 0; sizes && i < sizes->inputs->len; i++) {
    LtsSizedInput *input = &g_array_index(sizes->inputs, LtsSizedInput, i);
    g_hash_table_insert(walk->inputs[side], (gpointer)input->name, input);
  }
  return sizes != NULL;
}

/* First those of the run before, then those that only the run after has. */
static gboolean compare_modules(Walk *walk, GCancellable *cancellable, GError **error) {
  LtsCompareScope *scope = &walk->scope;
  walk->first_read = LTS_NONE;
  for (int side = 0; side < 2; side++)
    for (LtsModuleId id = 0; id < scope->runs[side]->link->index->n_modules; id++) {
      char *name = scope->runs[side]->link->index->modules[id].module->name;
      scope->ids[0] = side == 0 ? id : LTS_NONE;
      scope->ids[1] = lts_comparison_find_module(scope->comparison, name);
      if (has_turn(walk, name) && g_hash_table_add(walk->seen, name) &&
          (g_cancellable_set_error_if_cancelled(cancellable, error) ||
           !compare_input(walk, name, error)))
        return FALSE;
    }
  return TRUE;
}

/* A function that has only moved has not changed. So the modules that traded definitions come last,
 * and are compared as one with the native inputs, of which no index tells. */
static gboolean compare_inputs(LtsComparison *comparison, LtsStore *store,
                               GCancellable *cancellable, GError **error) {
  g_auto(Walk) walk = start_walk(comparison, store);
  LtsCompareScope *scope = &walk.scope;
  if (!load_sizes(&walk, 0, error) || !load_sizes(&walk, 1, error) ||
      (comparison->has_causes && !lts_compare_list_vectorized(scope, error)) ||
      !compare_modules(&walk, cancellable, error))
    return FALSE;
  walk.as_a_whole = walk.takes_traders = TRUE;
  if (!compare_modules(&walk, cancellable, error))
    return FALSE;
  scope->ids[0] = scope->ids[1] = LTS_NONE;
  for (int side = 0; side < 2; side++)
    for (guint i = 0; i < walk.sizes[side]->inputs->len; i++) {
      const char *name = g_array_index(walk.sizes[side]->inputs, LtsSizedInput, i).name;
      if (g_hash_table_add(walk.seen, (gpointer)name) && !compare_input(&walk, name, error))
        return FALSE;
    }
  g_hash_table_foreach_remove(walk.imports, settle_import, comparison);
  if (!compare_scope(scope, error))
    return FALSE;
  if (comparison->has_causes)
    lts_compare_finish_causes(scope);
  return TRUE;
}

LtsModuleId lts_comparison_find_module(const LtsComparison *comparison, const char *name) {
  const LtsIndexModule *module = name ? g_hash_table_lookup(comparison->by_name, name) : NULL;
  return module ? (LtsModuleId)(module - comparison->after->link->index->modules) : LTS_NONE;
}

static LtsComparison *compare(LtsStore *store, LtsRun *before, LtsRun *after, gboolean with_causes,
                              GCancellable *cancellable, GError **error) {
  g_autoptr(LtsComparison) comparison = g_new(LtsComparison, 1);
  *comparison = (LtsComparison){
      .before = lts_run_ref(before),
      .after = lts_run_ref(after),
      .differences = g_array_new(FALSE, FALSE, sizeof(LtsDifference)),
      .has_rows = lts_run_info_has_sizes(before->info) && lts_run_info_has_sizes(after->info),
      .has_causes = with_causes,
      .causes = g_ptr_array_new_with_free_func(g_free),
      .changes = g_array_new(FALSE, FALSE, sizeof(LtsByteChange)),
      .effects = g_array_new(FALSE, FALSE, sizeof(LtsEffect)),
      .modules = g_ptr_array_new_with_free_func(free_change),
      .functions = g_ptr_array_new_with_free_func(free_change),
      .flips = g_ptr_array_new_with_free_func(g_free),
      .influences = g_ptr_array_new_with_free_func(g_free),
      .by_name = g_hash_table_new(g_str_hash, g_str_equal),
      .by_cause = g_hash_table_new(NULL, NULL),
      .twins = lts_twins_new(before->link->index, after->link->index),
      .rows = g_ptr_array_new_with_free_func((GDestroyNotify)lts_size_rows_free),
      .text = g_string_chunk_new(1 << 16)};
  LtsIndexModule *modules = after->link->index->modules;
  for (LtsModuleId id = 0; id < after->link->index->n_modules; id++)
    g_hash_table_insert(comparison->by_name, modules[id].module->name, &modules[id]);
  lts_compare_differences(comparison);
  if (!lts_compare_metrics(comparison, store, error) ||
      !compare_inputs(comparison, store, cancellable, error))
    return NULL;
  g_ptr_array_sort(comparison->modules, largest_first);
  g_ptr_array_sort(comparison->functions, largest_first);
  lts_effects_sort(comparison->effects);
  return g_steal_pointer(&comparison);
}

LtsComparison *lts_compare_runs(LtsStore *store, LtsRun *before, LtsRun *after,
                                GCancellable *cancellable, GError **error) {
  return compare(store, before, after, TRUE, cancellable, error);
}

LtsComparison *lts_compare_sizes(LtsStore *store, LtsRun *before, LtsRun *after,
                                 GCancellable *cancellable, GError **error) {
  return compare(store, before, after, FALSE, cancellable, error);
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
  g_ptr_array_unref(comparison->causes);
  g_array_unref(comparison->changes);
  g_array_unref(comparison->effects);
  g_hash_table_unref(comparison->by_cause);
  lts_twins_free(comparison->twins);
  g_ptr_array_unref(comparison->rows);
  g_string_chunk_free(comparison->text);
  g_free(comparison);
}
