#include "core/analysis/graph/calls.h"

#include "core/analysis/pair-key.h"
#include "core/store/function-bytes.h"
#include "core/store/outcomes.h"

LtsCallReader lts_call_reader_begin(const LtsScene *scene, LtsStore *store) {
  return (LtsCallReader){
      scene, store, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)lts_decisions_free)};
}

void lts_call_reader_clear(LtsCallReader *reader) {
  g_hash_table_unref(reader->decisions);
}

/* The inliner can know a call of an alias under either name. */
static const LtsDecisions *read_decisions(LtsCallReader *reader, LtsSymbolId callee,
                                          LtsModuleId backend, GError **error) {
  const LtsScene *scene = reader->scene;
  const LtsIndex *index = scene->index;
  LtsDecisions *decisions = g_hash_table_lookup(reader->decisions, lts_pair_key(callee, backend));
  if (decisions)
    return decisions;
  const LtsSymbol *named = &index->symbols[callee];
  const LtsSymbol *aliasee = &index->symbols[index->defs[lts_scene_get_body(scene, callee)].symbol];
  LtsDecisionFilter filter = {(const LtsSymbol *[]){named, aliasee == named ? NULL : aliasee, NULL},
                              backend};
  decisions = lts_store_load_decisions(reader->store, scene->run, filter, error);
  if (decisions)
    g_hash_table_insert(reader->decisions, lts_pair_key(callee, backend), decisions);
  return decisions;
}

/* Inlinings outrank refusals; then the decision nearer to its threshold wins. */
static gint64 rank_decision(const LtsInline *decision) {
  gint64 margin =
      decision->has_cost ? ABS((gint64)decision->cost - decision->threshold) : G_MAXUINT;
  return ((gint64)lts_inline_is_done(decision) << 40) - margin;
}

/* The inliner can come back to a call that it has refused. So a refusal shows that a call stayed
 * only if one is left in the object or, where that is not known, if none was inlined there later.
 */
static void add_decisions(LtsArc *arc, const LtsDecisions *decisions, guint64 caller) {
  g_autoptr(GHashTable) refused = g_hash_table_new(lts_inline_hash_site, lts_inline_has_same_site);
  gboolean is_left = FALSE;
  for (guint i = 0; i < decisions->items->len; i++) {
    LtsInline *call = &g_array_index(decisions->items, LtsDecision, i).call;
    if (call->caller_guid != caller)
      continue;
    if (arc->count++ == 0 || rank_decision(call) > rank_decision(&arc->closest))
      arc->closest = (LtsInline){.cost = call->cost,
                                 .threshold = call->threshold,
                                 .has_cost = call->has_cost,
                                 .verdict = call->verdict,
                                 .is_partial = call->is_partial,
                                 .origin = call->origin};
    arc->n_inlined += lts_inline_is_done(call);
    is_left |= !lts_inline_is_done(call) && call->end == LTS_END_CALL_LEFT;
    if (lts_inline_is_done(call))
      g_hash_table_remove(refused, call);
    else if (call->end != LTS_END_NO_CALL)
      g_hash_table_add(refused, call);
  }
  arc->is_mixed = arc->n_inlined > 0 && (is_left || g_hash_table_size(refused) > 0);
}

gboolean lts_call_reader_settle(LtsCallReader *reader, LtsCallEnds ends, LtsArc *arc,
                                GError **error) {
  const LtsScene *scene = reader->scene;
  if (arc->fate != LTS_FATE_KEPT)
    return TRUE;
  LtsDefId caller = lts_scene_get_body(scene, ends.caller);
  LtsModuleId module = scene->index->defs[caller].module;
  arc->fate = lts_scene_judge_import(scene, module, ends.callee, scene->run->link);
  if (arc->fate == LTS_FATE_EXTERNAL)
    return TRUE;
  const LtsDecisions *decisions =
      read_decisions(reader, ends.callee, scene->run->backends[module].leader, error);
  if (!decisions)
    return FALSE;
  add_decisions(arc, decisions, lts_index_get_guid(scene->index, caller));
  if (arc->n_inlined > 0)
    arc->fate = LTS_FATE_INLINED;
  return TRUE;
}

gboolean lts_call_reader_measure_call(LtsCallReader *reader, LtsCallEnds ends, LtsArc *arc,
                                      GError **error) {
  LtsDefId callee = lts_scene_get_body(reader->scene, ends.callee);
  return callee == LTS_NONE || arc->fate >= LTS_FATE_EXTERNAL ||
         lts_store_load_inlined_bytes(reader->store, reader->scene->run,
                                      lts_scene_get_body(reader->scene, ends.caller), callee,
                                      &arc->inlined_bytes, &arc->is_estimate, error);
}

gboolean lts_call_reader_measure_symbol(LtsCallReader *reader, LtsSymbolId symbol, guint64 *bytes,
                                        GError **error) {
  LtsDefId body = symbol == LTS_NONE ? LTS_NONE : lts_scene_get_body(reader->scene, symbol);
  return body == LTS_NONE ||
         lts_store_load_own_bytes(reader->store, reader->scene->run, body, bytes, error);
}

gboolean lts_graph_settle(LtsGraph *graph, LtsStore *store, GError **error) {
  g_auto(LtsCallReader) reader = lts_call_reader_begin(graph->scene, store);
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsNode *node = lts_graph_get_node(graph, i);
    if (!lts_call_reader_measure_symbol(&reader, node->symbol, &node->bytes, error))
      return FALSE;
  }
  for (guint i = 0; i < graph->arcs->len; i++) {
    LtsArc *arc = lts_graph_get_arc(graph, i);
    LtsCallEnds ends = {lts_graph_get_node(graph, arc->from)->symbol,
                        lts_graph_get_node(graph, arc->to)->symbol};
    if (arc->fate == LTS_FATE_KEPT && (!lts_call_reader_measure_call(&reader, ends, arc, error) ||
                                       !lts_call_reader_settle(&reader, ends, arc, error)))
      return FALSE;
  }
  return TRUE;
}
