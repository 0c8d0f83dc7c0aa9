/* The sizes of functions, and of modules as the sums of their functions. */
#include "core/analysis/compare/compare-private.h"

/* Where modules are compiled in groups, a function counts towards the module that defines it. */
static const char *find_module(const LtsCompareScope *scope, int side, guint64 guid) {
  if (scope->module)
    return scope->module;
  const LtsIndex *index = scope->runs[side]->link->index;
  LtsModuleId module = lts_symbol_get_module(index, lts_index_find_symbol(index, guid));
  return module == LTS_NONE ? "" : index->modules[module].module->name;
}

/* Adds up sizes by key, in the order in which the keys first come. */
typedef struct {
  GHashTable *positions;
  GArray *sums; /* LtsSizeChange */
} Sums;

static Sums sums_new(GHashFunc hash, GEqualFunc equal) {
  return (Sums){g_hash_table_new(hash, equal), g_array_new(FALSE, FALSE, sizeof(LtsSizeChange))};
}

static void sums_add(Sums *sums, gconstpointer key, const LtsSizeChange *change) {
  guint next = GPOINTER_TO_UINT(g_hash_table_lookup(sums->positions, key));
  if (next == 0) {
    g_array_append_val(sums->sums, *change);
    g_hash_table_insert(sums->positions, (gpointer)key, GUINT_TO_POINTER(sums->sums->len));
    return;
  }
  LtsSizeChange *sum = &g_array_index(sums->sums, LtsSizeChange, next - 1);
  sum->before += change->before;
  sum->after += change->after;
}

/* Moves the sums that differ to `changes`. */
static void sums_finish(Sums *sums, GArray *changes, GStringChunk *text) {
  for (guint i = 0; i < sums->sums->len; i++) {
    LtsSizeChange change = g_array_index(sums->sums, LtsSizeChange, i);
    if (change.before == change.after)
      continue;
    if (change.name) {
      change.name = g_string_chunk_insert(text, change.name);
      change.flips = g_array_new(FALSE, FALSE, sizeof(guint));
      change.influences = g_array_new(FALSE, FALSE, sizeof(LtsInfluence));
    }
    g_array_append_val(changes, change);
  }
  g_hash_table_unref(sums->positions);
  g_array_unref(sums->sums);
}

static void add_functions(Sums *functions, const LtsCompareScope *scope, int side) {
  for (guint i = 0; i < scope->outcomes[side]->len; i++) {
    GArray *all = ((const LtsOutcome *)scope->outcomes[side]->pdata[i])->emitted;
    for (guint j = 0; j < all->len; j++) {
      const LtsEmitted *emitted = &g_array_index(all, LtsEmitted, j);
      if (emitted->is_function)
        sums_add(functions, &emitted->guid,
                 &(LtsSizeChange){.module = find_module(scope, side, emitted->guid),
                                  .name = emitted->name,
                                  .guid = emitted->guid,
                                  .before = side ? 0 : emitted->bytes,
                                  .after = side ? emitted->bytes : 0});
    }
  }
}

void lts_compare_sizes(LtsComparison *comparison, const LtsCompareScope *scope) {
  Sums functions = sums_new(g_int64_hash, g_int64_equal);
  add_functions(&functions, scope, 0);
  add_functions(&functions, scope, 1);
  Sums modules = sums_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < functions.sums->len; i++) {
    const LtsSizeChange *function = &g_array_index(functions.sums, LtsSizeChange, i);
    sums_add(&modules, function->module,
             &(LtsSizeChange){
                 .module = function->module, .before = function->before, .after = function->after});
  }
  sums_finish(&modules, comparison->modules, comparison->text);
  sums_finish(&functions, comparison->functions, comparison->text);
}
