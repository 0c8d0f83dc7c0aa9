#include "core/analysis/whole-costs.h"

#include "core/analysis/forecast/predict.h"

/* The vector bonus is granted at the start, and taken back only at the end. A cold call never has
 * it, so a threshold that could be a cold call's shows nothing. */
void lts_whole_costs_recognize(LtsDecisions *decisions, const LtsSettings *settings) {
  double cold = MAX(lts_settings_get(settings, LTS_KNOB_INLINE_COLD_CALLSITE_THRESHOLD),
                    lts_settings_get(settings, LTS_KNOB_INLINECOLD_THRESHOLD));
  for (guint i = 0; i < decisions->items->len; i++) {
    LtsDecision *decision = &g_array_index(decisions->items, LtsDecision, i);
    LtsThresholdOrigin origin;
    if (decision->cost_state != LTS_COST_WHOLE &&
        lts_inline_find_origin(&decision->call, settings, &origin) && origin.bonuses.vector == 0 &&
        (double)origin.base > MAX(cold, 0))
      decision->cost_state = LTS_COST_WHOLE;
  }
}

/* Adds an LtsDecision to `wholes` for each of `real`'s partial costs. Where the two compiles part
 * ways, the decisions about a site still come in the same order. */
static void match_costs(const LtsOutcome *real, const LtsOutcome *counted, LtsModuleId module,
                        GArray *wholes, GStringChunk *text) {
  g_autoptr(GHashTable) queues = g_hash_table_new_full(
      lts_inline_hash_site, lts_inline_has_same_site, NULL, (GDestroyNotify)g_queue_free);
  for (guint i = 0; i < counted->inlines->len; i++) {
    LtsInline *call = &g_array_index(counted->inlines, LtsInline, i);
    if (!g_hash_table_contains(queues, call))
      g_hash_table_insert(queues, call, g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(queues, call), call);
  }
  for (guint32 i = 0; i < real->inlines->len; i++) {
    const LtsInline *call = &g_array_index(real->inlines, LtsInline, i);
    GQueue *queue = g_hash_table_lookup(queues, call);
    const LtsInline *match = queue ? g_queue_pop_head(queue) : NULL;
    if (call->verdict != LTS_INLINE_TOO_COSTLY)
      continue;
    LtsDecision whole = {.module = module, .position = i, .cost_state = LTS_COST_UNREPEATABLE};
    if (match && (match->verdict == LTS_INLINE_TOO_COSTLY || match->verdict == LTS_INLINE_NEVER)) {
      whole.call = *match;
      whole.call.reason = g_string_chunk_insert_const(text, match->reason);
      whole.cost_state = LTS_COST_WHOLE;
    }
    g_array_append_val(wholes, whole);
  }
}

static void apply_costs(const GArray *wholes, LtsModuleId module, LtsDecisions *decisions) {
  guint next = 0;
  for (guint i = 0; i < decisions->items->len; i++) {
    LtsDecision *decision = &g_array_index(decisions->items, LtsDecision, i);
    if (decision->module != module || decision->cost_state != LTS_COST_PARTIAL)
      continue;
    while (next < wholes->len &&
           g_array_index(wholes, LtsDecision, next).position < decision->position)
      next++;
    const LtsDecision *whole =
        next < wholes->len ? &g_array_index(wholes, LtsDecision, next) : decision;
    decision->cost_state = whole->cost_state;
    if (whole->cost_state != LTS_COST_WHOLE)
      continue;
    decision->call.verdict = whole->call.verdict;
    decision->call.has_cost = whole->call.has_cost;
    decision->call.cost = whole->call.cost;
    decision->call.threshold = whole->call.threshold;
    decision->call.reason = whole->call.reason;
  }
}

gboolean lts_whole_costs_take(LtsStore *store, const LtsRun *run, LtsLab *lab,
                              const GArray *modules, LtsDecisions *decisions, GError **error) {
  g_autoptr(GPtrArray) counted =
      lts_lab_make_outcomes(lab, LTS_LAB_WHOLE_COSTS, run->info->settings, modules, error);
  if (!counted)
    return FALSE;
  for (guint i = 0; i < modules->len; i++) {
    LtsModuleId module = g_array_index(modules, LtsModuleId, i);
    g_autoptr(LtsOutcome) real =
        lts_store_load_outcome(store, run, module, error);
    if (!real)
      return FALSE;
    g_autoptr(GArray) wholes = g_array_new(FALSE, FALSE, sizeof(LtsDecision));
    match_costs(real, counted->pdata[i], module, wholes, decisions->text);
    apply_costs(wholes, module, decisions);
    /* The cache has them too, for a workspace that is read-only or busy. */
    lts_store_save_whole_costs(store, run, wholes, NULL);
  }
  return TRUE;
}
