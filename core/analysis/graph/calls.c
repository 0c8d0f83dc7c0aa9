/* The neighbourhood of a symbol. A call is judged in the backend that compiles its caller's own
 * copy; `why` tells how it fared in the backends that import the caller. */
#include "core/analysis/graph/graph-private.h"
#include "core/store/outcomes.h"

/* Hot calls come first, then those that cross modules, since they are what a thin link decides. */
static guint rate(const LtsGraph *graph, const LtsDef *caller, const LtsEdge *edge) {
  static const guint heat[] = {[LTS_HOTNESS_COLD] = 0,
                               [LTS_HOTNESS_UNKNOWN] = 1,
                               [LTS_HOTNESS_NONE] = 1,
                               [LTS_HOTNESS_HOT] = 2,
                               [LTS_HOTNESS_CRITICAL] = 3};
  const LtsScene *scene = graph->scene;
  LtsModuleId module = lts_scene_get_module(scene, edge->target);
  guint reach = module == LTS_NONE ? 0 : module == caller->module ? 1 : 2;
  guint is_live = scene->run->link->symbols[caller->symbol].liveness != LTS_DEAD;
  return is_live << 5 | heat[edge->hotness] << 3 | reach << 1 | (edge->kind == LTS_EDGE_CALL);
}

static void consider(const LtsGraph *graph, const LtsGraphRequest *request, const LtsDef *caller,
                     const LtsEdge *edge, LtsNeighbour neighbour, GArray *neighbours) {
  gboolean is_call = edge->kind == LTS_EDGE_CALL;
  if (!is_call && !request->with_references)
    return;
  neighbour.interest += rate(graph, caller, edge);
  neighbour.fate = is_call ? LTS_FATE_KEPT : LTS_FATE_REFERENCE;
  neighbour.hotness = edge->hotness;
  g_array_append_val(neighbours, neighbour);
}

static void list_neighbours(const LtsGraph *graph, const LtsGraphRequest *request, guint32 symbol,
                            LtsDirection direction, GArray *neighbours) {
  const LtsScene *scene = graph->scene;
  const LtsIndex *index = scene->index;
  LtsDefId body = lts_scene_get_body(scene, symbol);
  if (direction == LTS_TOWARDS_CALLEES) {
    const LtsDef *def = body == LTS_NONE ? NULL : &index->defs[body];
    for (guint32 i = 0; def && i < def->n_calls + def->n_refs; i++) {
      const LtsEdge *edge = &index->edges[def->first_edge + i];
      consider(graph, request, def, edge, (LtsNeighbour){edge->target}, neighbours);
    }
    return;
  }
  guint n_uses;
  const LtsUse *uses = lts_callers_get(scene->callers, symbol, &n_uses);
  for (guint i = 0; i < n_uses; i++) {
    const LtsDef *def = &index->defs[uses[i].from];
    gboolean is_partner = symbol == request->focus && def->symbol == request->partner;
    if (lts_scene_get_body(scene, def->symbol) == uses[i].from)
      consider(graph, request, def, &index->edges[uses[i].edge],
               (LtsNeighbour){def->symbol, is_partner ? 1U << 16 : 0}, neighbours);
  }
}

/* Inlinings outrank refusals; then the decision nearer to its threshold wins. */
static gint64 rank_decision(const LtsInline *decision) {
  gint64 margin =
      decision->has_cost ? ABS((gint64)decision->cost - decision->threshold) : G_MAXUINT;
  return ((gint64)lts_inline_is_done(decision) << 40) - margin;
}

static gboolean settle_call(const LtsGraph *graph, LtsStore *store, LtsArc *arc, GError **error) {
  const LtsScene *scene = graph->scene;
  const LtsIndex *index = scene->index;
  const LtsNode *caller = lts_graph_get_node(graph, arc->from);
  const LtsNode *callee = lts_graph_get_node(graph, arc->to);
  arc->fate =
      lts_thin_link_judge_call(scene->run->link, scene->run, caller->module, callee->symbol);
  if (callee->def == LTS_NONE)
    return TRUE;
  /* The inliner can know a call of an alias under either name. */
  const LtsSymbol *named = &index->symbols[callee->symbol];
  const LtsSymbol *aliasee = &index->symbols[index->defs[callee->def].symbol];
  LtsDecisionFilter filter = {(const LtsSymbol *[]){named, aliasee == named ? NULL : aliasee, NULL},
                              scene->run->backends[caller->module].leader};
  g_autoptr(LtsDecisions) decisions = lts_store_load_decisions(store, scene->run, filter, error);
  if (!decisions)
    return FALSE;
  for (guint i = 0; i < decisions->items->len; i++) {
    const LtsInline *call = &g_array_index(decisions->items, LtsDecision, i).call;
    if (call->caller_guid == lts_index_get_guid(index, caller->def) &&
        (arc->count++ == 0 || rank_decision(call) > rank_decision(&arc->closest)))
      arc->closest = (LtsInline){.cost = call->cost,
                                 .threshold = call->threshold,
                                 .has_cost = call->has_cost,
                                 .verdict = call->verdict};
  }
  if (arc->count && lts_inline_is_done(&arc->closest))
    arc->fate = LTS_FATE_INLINED;
  return TRUE;
}

LtsGraph *lts_graph_new_neighbourhood(LtsScene *scene, LtsStore *store,
                                      const LtsGraphRequest *request, GError **error) {
  static const LtsGraphKind calls = {lts_graph_add_symbol, list_neighbours};
  if (request->focus == LTS_NONE)
    return lts_graph_new_modules(scene, request);
  /* A variable has no calls to show. */
  LtsGraphRequest effective = *request;
  effective.with_references |= scene->index->symbols[request->focus].kind == LTS_KIND_VARIABLE;
  g_autoptr(LtsGraph) graph = lts_graph_new(scene);
  lts_graph_grow(graph, &calls, &effective, request->focus);
  for (guint i = 0; i < graph->arcs->len; i++) {
    LtsArc *arc = lts_graph_get_arc(graph, i);
    if (arc->fate == LTS_FATE_KEPT && !settle_call(graph, store, arc, error))
      return NULL;
  }
  return g_steal_pointer(&graph);
}
