#include "core/analysis/whatif/call-table.h"

/* LLVM takes about this much off a cost for the call that goes away. */
#define COST_OF_A_CALL 40
/* A copy has no prologue, and is optimized with its caller. */
#define SHARE_WHEN_INLINED 0.8
/* For a program that shows too little. */
#define USUAL_BYTES_PER_COST 0.6

/* `homes` has, for each symbol with a body in the module, one more than that module. */
static void add_call(LtsCallTable *table, const LtsIndex *index, LtsModuleId module,
                     const LtsInline *call, const guint32 *homes) {
  LtsSymbolId callee = lts_index_find_symbol(index, call->callee_guid);
  if (call->verdict == LTS_INLINE_NO_DEFINITION &&
      (callee == LTS_NONE || !lts_symbol_is_bitcode(index, callee)))
    return;
  LtsTabledCall tabled = {g_string_chunk_insert_const(table->text, call->caller),
                          g_string_chunk_insert_const(table->text, call->callee),
                          g_string_chunk_insert_const(table->text, call->file),
                          call->line,
                          lts_index_find_symbol(index, call->caller_guid),
                          callee,
                          call->has_cost
                              ? (gint32)CLAMP((gint64)call->cost + call->origin.last_call,
                                              G_MININT32 / 2, G_MAXINT32 / 2)
                              : 0,
                          call->origin,
                          call->verdict};
  g_array_append_val(table->modules[module].calls, tabled);
  if (callee == LTS_NONE)
    return;
  LtsTabledFunction *function = &table->functions[callee];
  function->n_refusals += !lts_inline_is_done(call) &&
                          (call->verdict == LTS_INLINE_NO_DEFINITION || tabled.caller == LTS_NONE ||
                           homes[tabled.caller] == module + 1);
  if (call->origin.call && (!function->is_weighed || tabled.cost > function->cost)) {
    function->cost = tabled.cost;
    function->one_block = call->origin.bonuses.one_block > 0;
    function->is_weighed = TRUE;
  }
}

static double find_bytes_per_cost(const LtsTabledFunction *functions, guint n_symbols) {
  double bytes = 100 * USUAL_BYTES_PER_COST, cost = 100;
  for (guint i = 0; i < n_symbols; i++)
    if (functions[i].is_weighed && functions[i].bytes && functions[i].cost > 0 &&
        functions[i].cost < 2000) {
      bytes += functions[i].bytes;
      cost += functions[i].cost + COST_OF_A_CALL;
    }
  return SHARE_WHEN_INLINED * bytes / cost;
}

LtsCallTable *lts_call_table_load(LtsStore *store, const LtsRun *run, GCancellable *cancellable,
                                  GError **error) {
  const LtsIndex *index = run->link->index;
  g_autoptr(GArray) sizes = lts_store_load_sizes(store, run, LTS_NONE, error);
  if (!sizes)
    return NULL;
  g_autoptr(LtsCallTable) table = g_new(LtsCallTable, 1);
  *table =
      (LtsCallTable){index->n_modules, g_new(LtsTabledModule, index->n_modules),
                     g_new0(LtsTabledFunction, index->n_symbols), .text = g_string_chunk_new(4096)};
  for (guint i = 0; i < index->n_modules; i++)
    table->modules[i] = (LtsTabledModule){g_array_new(FALSE, FALSE, sizeof(LtsTabledCall)),
                                          g_array_new(FALSE, FALSE, sizeof(LtsSymbolId))};
  for (guint i = 0; i < sizes->len; i++) {
    const LtsSize *size = &g_array_index(sizes, LtsSize, i);
    table->functions[size->symbol].bytes = (guint32)size->bytes;
    g_array_append_val(table->modules[size->module].bodies, size->symbol);
  }
  for (guint32 i = 0; i < index->n_edges; i++)
    table->functions[index->edges[i].target].is_referred_to |=
        index->edges[i].kind != LTS_EDGE_CALL;
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autofree guint32 *homes = g_new0(guint32, index->n_symbols);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const GArray *bodies = table->modules[module].bodies;
    for (guint i = 0; i < bodies->len; i++)
      homes[g_array_index(bodies, LtsSymbolId, i)] = module + 1;
    g_autoptr(LtsOutcome) outcome = g_cancellable_set_error_if_cancelled(cancellable, error)
                                        ? NULL
                                        : lts_outcome_load(store, cache, run, module, error);
    if (!outcome)
      return NULL;
    for (guint i = 0; i < outcome->inlines->len; i++)
      add_call(table, index, module, &g_array_index(outcome->inlines, LtsInline, i), homes);
  }
  table->bytes_per_cost = find_bytes_per_cost(table->functions, index->n_symbols);
  return g_steal_pointer(&table);
}

void lts_call_table_free(LtsCallTable *table) {
  for (guint i = 0; i < table->n_modules; i++) {
    g_array_unref(table->modules[i].calls);
    g_array_unref(table->modules[i].bodies);
  }
  g_free(table->modules);
  g_free(table->functions);
  g_string_chunk_free(table->text);
  g_free(table);
}

LtsInline lts_tabled_call_expand(const LtsTabledCall *call) {
  return (LtsInline){.cost = call->cost - call->origin.last_call,
                     .has_cost = TRUE,
                     .verdict = call->verdict,
                     .origin = call->origin};
}
