/* A neighbourhood grows outwards from its focus, a ring at a time: callers of callers on one side,
 * callees of callees on the other. A node shows its most interesting neighbours and folds the rest.
 *
 * A call is judged in the backend that compiles its caller's own copy; `why` tells how it fared in
 * the backends that import the caller. Between modules, an arc leads to one whose functions the
 * other imports, or wanted to. */
#include "core/analysis/graph/graph.h"
#include "core/base/order.h"
#include "core/store/outcomes.h"

#define SHOWN_AT_FOCUS 8
#define SHOWN_FURTHER_OUT 3
#define SHOWN_BY_UNFOLDING 12
/* Without a focus: as many as can be read on one screen. */
#define BUSIEST_PAIRS 36
#define BUSIEST_MODULES 18

typedef struct {
  guint32 id; /* A symbol or a module, */
  guint32 of; /* and the one that it is next to. */
  guint interest;
  LtsFate fate;
  LtsHotness hotness;
  guint count;
  gboolean is_devirtualized;
} Neighbour;

typedef struct {
  guint32 node;
  LtsDirection direction;
  guint depth;
} Visit;

typedef struct {
  LtsGraph *graph;
  const LtsGraphRequest *request;
  LtsNodeKind kind;
  gboolean with_references;
  Visit visits[2 * LTS_GRAPH_MOST_NODES]; /* Each node has at most one for each direction. */
  guint n_visits;
  gboolean is_planned[LTS_GRAPH_MOST_NODES][2];
} Growth;

/* Hot calls come first, then those that cross modules, since they are what a thin link decides. */
static void add_edge(const Growth *growth, const LtsDef *caller, const LtsEdge *edge,
                     Neighbour neighbour, GArray *neighbours) {
  static const guint heat[] = {[LTS_HOTNESS_UNKNOWN] = 1,
                               [LTS_HOTNESS_NONE] = 1,
                               [LTS_HOTNESS_HOT] = 2,
                               [LTS_HOTNESS_CRITICAL] = 3};
  const LtsScene *scene = growth->graph->scene;
  guint is_call = edge->kind == LTS_EDGE_CALL;
  LtsModuleId module = lts_scene_get_module(scene, edge->target);
  guint reach = module == LTS_NONE ? 0 : module == caller->module ? 1 : 2;
  guint is_live = scene->run->link->symbols[caller->symbol].liveness != LTS_DEAD;
  neighbour.interest += is_live << 5 | heat[edge->hotness] << 3 | reach << 1 | is_call;
  neighbour.fate = is_call ? LTS_FATE_KEPT : LTS_FATE_REFERENCE;
  neighbour.hotness = edge->is_devirtualized ? LTS_HOTNESS_UNKNOWN : edge->hotness;
  neighbour.is_devirtualized = edge->is_devirtualized;
  if (is_call || growth->with_references)
    g_array_append_val(neighbours, neighbour);
}

/* One pass over the link's edges, which takes far less time than the layout. The callers of an
 * alias are its aliasee's too. */
static void list_callers(const Growth *growth, LtsSymbolId symbol, GArray *neighbours) {
  const LtsIndex *index = growth->graph->scene->index;
  g_autofree guint8 *is_target = g_new0(guint8, index->n_symbols);
  is_target[symbol] = TRUE;
  for (LtsDefId id = 0; id < index->n_defs; id++)
    if (index->defs[index->defs[id].base].symbol == symbol &&
        index->symbols[index->defs[id].symbol].first_copy == id)
      is_target[index->defs[id].symbol] = TRUE;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    const LtsEdge *edges = lts_index_get_calls(index, def);
    gboolean is_partner =
        symbol == growth->request->focus && def->symbol == growth->request->partner;
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
      if (is_target[edges[i].target] && lts_scene_get_body(growth->graph->scene, def->symbol) == id)
        add_edge(growth, def, &edges[i], (Neighbour){def->symbol, .interest = is_partner << 16},
                 neighbours);
  }
}

/* The virtual calls that stay. They yield to any direct call between the same two. */
static void list_virtual(const Growth *growth, const LtsNode *node, LtsDirection direction,
                         GArray *neighbours) {
  LtsScene *scene = growth->graph->scene;
  const LtsHierarchy *hierarchy = lts_scene_get_hierarchy(scene);
  gboolean outwards = direction == LTS_TOWARDS_CALLEES;
  if (!hierarchy || (outwards && node->def == LTS_NONE))
    return;
  g_autoptr(GArray) found = outwards ? lts_hierarchy_list_callees(hierarchy, node->def)
                                     : lts_hierarchy_list_callers(hierarchy, node->symbol);
  for (guint i = 0; i < found->len; i++) {
    guint32 id = g_array_index(found, guint32, i);
    LtsSymbolId symbol = outwards ? id : scene->index->defs[id].symbol;
    gboolean is_partner = node->is_focus && !outwards && symbol == growth->request->partner;
    if (outwards || lts_scene_get_body(scene, symbol) == id)
      g_array_append_vals(
          neighbours, &(Neighbour){symbol, .interest = is_partner << 16, .fate = LTS_FATE_VIRTUAL},
          1);
  }
}

static void list_modules(const LtsThinLink *link, LtsModuleId module, LtsDirection direction,
                         GArray *neighbours) {
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL); /* Each plus one. */
  gboolean outwards = direction == LTS_TOWARDS_CALLEES;
  LtsModuleId end = outwards ? module + 1 : link->index->n_modules;
  for (LtsModuleId importer = outwards ? module : 0; importer < end; importer++)
    for (guint i = 0; i < link->imports[importer].n_entries; i++) {
      const LtsImport *import = &link->imports[importer].entries[i];
      LtsModuleId source = lts_import_get_source(import, link->index);
      LtsModuleId other = outwards ? source : importer;
      if (other == module || (outwards ? source == LTS_NONE : source != module))
        continue;
      guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, GUINT_TO_POINTER(other)));
      if (position == 0) {
        position = g_array_append_vals(neighbours, &(Neighbour){other, module}, 1)->len;
        g_hash_table_insert(positions, GUINT_TO_POINTER(other), GUINT_TO_POINTER(position));
      }
      Neighbour *neighbour = &g_array_index(neighbours, Neighbour, position - 1);
      neighbour->count += lts_import_is_taken(import);
      /* An import weighs more than any number of refusals. */
      neighbour->interest += lts_import_is_taken(import) ? 1000 : 1;
      neighbour->fate = neighbour->count ? LTS_FATE_IMPORTED : LTS_FATE_REFUSED;
    }
}

static int by_interest(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const Neighbour *)b)->interest, ((const Neighbour *)a)->interest);
}

/* The neighbours, each once, the most interesting first. */
static GArray *rank_neighbours(const Growth *growth, const LtsNode *node, LtsDirection direction) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Neighbour));
  const LtsIndex *index = growth->graph->scene->index;
  const LtsDef *def = node->def == LTS_NONE ? NULL : &index->defs[node->def];
  const LtsEdge *edges = def ? lts_index_get_calls(index, def) : NULL;
  if (node->kind == LTS_NODE_MODULE)
    list_modules(growth->graph->scene->run->link, node->module, direction, all);
  else if (direction == LTS_TOWARDS_CALLERS)
    list_callers(growth, node->symbol, all);
  else
    for (guint32 i = 0; def && i < def->n_calls + def->n_refs; i++)
      add_edge(growth, def, &edges[i], (Neighbour){edges[i].target}, all);
  if (node->kind == LTS_NODE_SYMBOL)
    list_virtual(growth, node, direction, all);
  g_array_sort(all, by_interest);
  GArray *ranked = g_array_new(FALSE, FALSE, sizeof(Neighbour));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < all->len; i++)
    if (g_hash_table_add(seen, GUINT_TO_POINTER(g_array_index(all, Neighbour, i).id)))
      g_array_append_val(ranked, g_array_index(all, Neighbour, i));
  return ranked;
}

static guint count_unfoldings(const LtsGraphRequest *request, guint32 id, LtsDirection direction) {
  guint count = 0;
  for (guint i = 0; request->unfoldings && i < request->unfoldings->len; i++) {
    const LtsUnfolding *unfolding = &g_array_index(request->unfoldings, LtsUnfolding, i);
    count += unfolding->id == id && unfolding->direction == direction;
  }
  return count;
}

static void plan_visit(Growth *growth, Visit visit) {
  if (!growth->is_planned[visit.node][visit.direction])
    growth->visits[growth->n_visits++] = visit;
  growth->is_planned[visit.node][visit.direction] = TRUE;
}

/* `arc` leads from the node that is visited to its neighbour, and is turned round for a caller. */
static void add_arc(LtsGraph *graph, Visit visit, LtsArc arc) {
  if (visit.direction == LTS_TOWARDS_CALLERS) {
    arc.from = arc.to;
    arc.to = visit.node;
  }
  lts_graph_add_arc(graph, arc);
}

static void join(Growth *growth, Visit visit, const Neighbour *neighbour) {
  LtsGraph *graph = growth->graph;
  graph->side = visit.direction == LTS_TOWARDS_CALLEES ? 1 : -1;
  guint32 n_before = graph->nodes->len;
  guint32 other = lts_graph_add_node(graph, growth->kind, neighbour->id);
  add_arc(graph, visit,
          (LtsArc){visit.node, other, neighbour->fate, neighbour->hotness,
                   other == n_before ? graph->side : 0, neighbour->count,
                   .is_devirtualized = neighbour->is_devirtualized});
  for (LtsDirection direction = 0; direction <= LTS_TOWARDS_CALLEES; direction++)
    if (direction == visit.direction && visit.depth + 1 < growth->request->depth)
      plan_visit(growth, (Visit){other, direction, visit.depth + 1});
    else if (count_unfoldings(growth->request, neighbour->id, direction))
      plan_visit(growth, (Visit){other, direction, growth->request->depth});
}

static void visit_node(Growth *growth, Visit visit) {
  LtsGraph *graph = growth->graph;
  const LtsNode *node = lts_graph_get_node(graph, visit.node);
  guint allowance = SHOWN_BY_UNFOLDING *
                    count_unfoldings(growth->request, lts_node_get_id(node), visit.direction);
  if (visit.depth < growth->request->depth)
    allowance += visit.depth == 0 ? SHOWN_AT_FOCUS : SHOWN_FURTHER_OUT;
  g_autoptr(GArray) neighbours = rank_neighbours(growth, node, visit.direction);
  /* A fold for one neighbour would take as much room as the neighbour. */
  guint wanted =
      neighbours->len == allowance + 1 ? neighbours->len : MIN(neighbours->len, allowance);
  guint shown = 0;
  for (; shown < wanted && lts_graph_has_room(graph); shown++)
    join(growth, visit, &g_array_index(neighbours, Neighbour, shown));
  guint n_folded = neighbours->len - shown;
  if (n_folded == 0 || graph->nodes->len == LTS_GRAPH_MOST_NODES ||
      graph->arcs->len == LTS_GRAPH_MOST_ARCS)
    return;
  guint32 position = lts_graph_add_node(graph, LTS_NODE_FOLD, LTS_NONE);
  LtsNode *fold = lts_graph_get_node(graph, position);
  fold->anchor = visit.node;
  fold->direction = visit.direction;
  fold->count = n_folded;
  add_arc(graph, visit, (LtsArc){visit.node, position, LTS_FATE_FOLDED, .count = n_folded});
}

static void add_busiest_pairs(LtsGraph *graph) {
  g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Neighbour));
  guint32 n_modules = graph->scene->index->n_modules;
  for (LtsModuleId module = 0; module < n_modules; module++)
    list_modules(graph->scene->run->link, module, LTS_TOWARDS_CALLEES, pairs);
  g_array_sort(pairs, by_interest);
  for (guint i = 0; i < MIN(pairs->len, BUSIEST_PAIRS) && graph->nodes->len < BUSIEST_MODULES;
       i++) {
    const Neighbour *pair = &g_array_index(pairs, Neighbour, i);
    guint32 from = lts_graph_add_node(graph, LTS_NODE_MODULE, pair->of);
    guint32 to = lts_graph_add_node(graph, LTS_NODE_MODULE, pair->id);
    lts_graph_add_arc(graph, (LtsArc){from, to, pair->fate, .count = pair->count});
  }
  graph->n_left_out = pairs->len - graph->arcs->len;
  /* Where every pair is shown, so are the modules that are in none. */
  for (LtsModuleId id = 0; !graph->n_left_out && id < MIN(n_modules, BUSIEST_PAIRS); id++)
    lts_graph_add_node(graph, LTS_NODE_MODULE, id);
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
  arc->fate = lts_graph_judge_import(graph, arc, scene->run->link);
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
                                 .verdict = call->verdict,
                                 .is_partial = call->is_partial,
                                 .origin = call->origin};
  }
  if (arc->count && lts_inline_is_done(&arc->closest))
    arc->fate = LTS_FATE_INLINED;
  return TRUE;
}

LtsGraph *lts_graph_new_neighbourhood(LtsScene *scene, LtsStore *store,
                                      const LtsGraphRequest *request, GError **error) {
  g_autoptr(LtsGraph) graph = lts_graph_new(scene);
  gboolean of_symbols = request->focus != LTS_NONE;
  if (!of_symbols && request->module == LTS_NONE) {
    add_busiest_pairs(graph);
    return g_steal_pointer(&graph);
  }
  /* A variable has no calls to show. */
  gboolean is_variable =
      of_symbols && scene->index->symbols[request->focus].kind == LTS_KIND_VARIABLE;
  Growth growth = {graph, request, of_symbols ? LTS_NODE_SYMBOL : LTS_NODE_MODULE,
                   request->with_references || is_variable};
  guint32 centre =
      lts_graph_add_node(graph, growth.kind, of_symbols ? request->focus : request->module);
  lts_graph_get_node(graph, centre)->is_focus = TRUE;
  plan_visit(&growth, (Visit){centre, LTS_TOWARDS_CALLERS, 0});
  plan_visit(&growth, (Visit){centre, LTS_TOWARDS_CALLEES, 0});
  for (guint i = 0; i < growth.n_visits; i++)
    visit_node(&growth, growth.visits[i]);
  for (guint i = 0; i < graph->arcs->len; i++) {
    LtsArc *arc = lts_graph_get_arc(graph, i);
    if (arc->fate == LTS_FATE_KEPT && !settle_call(graph, store, arc, error))
      return NULL;
  }
  return g_steal_pointer(&graph);
}
