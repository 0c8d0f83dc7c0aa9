/* A neighbourhood grows outwards from its focus, a ring at a time: callers of callers on one side,
 * callees of callees on the other. A node shows its first neighbours by rank, and folds the rest.
 * Between modules, an arc leads to one whose functions the other imports, or wanted to. */
#include "core/analysis/graph/calls.h"
#include "core/analysis/graph/neighbours.h"
#include "core/analysis/graph/paths.h"

#define SHOWN_AT_FOCUS 8
#define MOST_SHOWN_AT_FOCUS 44
#define SHOWN_FURTHER_OUT 3
#define SHOWN_BY_UNFOLDING 12
/* Without a focus: as many as can be read on one screen. */
#define BUSIEST_PAIRS 36
#define BUSIEST_MODULES 18
/* About what these take of a layout. Clusters are worth showing a little smaller. */
#define CLUSTER_HEIGHT (3 * LTS_GRAPH_EM)
#define CLUSTERS_SHRINK 1.2
#define FOCUS_WIDTH (16 * LTS_GRAPH_EM)
#define ONE_LINE_WIDTH (39 * LTS_GRAPH_EM)

typedef struct {
  guint32 node;
  LtsDirection direction;
  guint depth;
} Visit;

typedef struct {
  LtsGraph *graph;
  LtsStore *store;
  const LtsGraphRequest *request;
  LtsNodeKind kind;
  guint shown_at_focus;
  Visit visits[2 * LTS_GRAPH_MOST_NODES]; /* Each node has at most one for each direction. */
  guint n_visits;
  gboolean is_planned[LTS_GRAPH_MOST_NODES][2];
} Growth;

static GArray *rank_neighbours(const Growth *growth, guint32 id, LtsDirection direction,
                               GError **error) {
  LtsScene *scene = growth->graph->scene;
  return growth->kind == LTS_NODE_MODULE
             ? lts_neighbours_find_modules(scene->run->link, id, direction)
             : lts_neighbours_rank(scene, growth->store, growth->request, id, direction, error);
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

/* Joins the node that is visited and `other`, which may be the newest. */
static void add_arc(LtsGraph *graph, Visit visit, guint32 other, gboolean is_new, LtsArc arc) {
  gboolean outwards = visit.direction == LTS_TOWARDS_CALLEES;
  arc.from = outwards ? visit.node : other;
  arc.to = outwards ? other : visit.node;
  arc.side = is_new ? graph->side : 0;
  if (is_new && arc.fate != LTS_FATE_FOLDED)
    lts_graph_get_node(graph, other)->column =
        lts_graph_get_node(graph, visit.node)->column + graph->side;
  lts_graph_add_arc(graph, arc);
}

static void join(Growth *growth, Visit visit, const LtsNeighbour *neighbour) {
  LtsGraph *graph = growth->graph;
  guint32 n_before = graph->nodes->len;
  guint32 other = lts_graph_add_node(graph, growth->kind, neighbour->id);
  add_arc(graph, visit, other, other == n_before, neighbour->arc);
  for (LtsDirection direction = 0; direction <= LTS_TOWARDS_CALLEES; direction++)
    if (direction == visit.direction && visit.depth + 1 < growth->request->depth)
      plan_visit(growth, (Visit){other, direction, visit.depth + 1});
    else if (count_unfoldings(growth->request, neighbour->id, direction))
      plan_visit(growth, (Visit){other, direction, growth->request->depth});
}

static gboolean visit_node(Growth *growth, Visit visit, GError **error) {
  LtsGraph *graph = growth->graph;
  guint32 id = lts_node_get_id(lts_graph_get_node(graph, visit.node));
  guint allowance = SHOWN_BY_UNFOLDING * count_unfoldings(growth->request, id, visit.direction);
  if (visit.depth < growth->request->depth)
    allowance += visit.depth == 0 ? growth->shown_at_focus : SHOWN_FURTHER_OUT;
  g_autoptr(GArray) neighbours = rank_neighbours(growth, id, visit.direction, error);
  if (!neighbours)
    return FALSE;
  /* A fold for one neighbour would take as much room as the neighbour. */
  guint wanted =
      neighbours->len == allowance + 1 ? neighbours->len : MIN(neighbours->len, allowance);
  guint shown = 0;
  graph->side = visit.direction == LTS_TOWARDS_CALLEES ? 1 : -1;
  for (; shown < wanted && lts_graph_has_room(graph); shown++)
    join(growth, visit, &g_array_index(neighbours, LtsNeighbour, shown));
  guint n_folded = neighbours->len - shown;
  if (n_folded == 0 || graph->nodes->len == LTS_GRAPH_MOST_NODES ||
      graph->arcs->len == LTS_GRAPH_MOST_ARCS)
    return TRUE;
  guint32 position = lts_graph_add_node(graph, LTS_NODE_FOLD, LTS_NONE);
  LtsNode *fold = lts_graph_get_node(graph, position);
  fold->anchor = visit.node;
  fold->direction = visit.direction;
  fold->count = n_folded;
  add_arc(graph, visit, position, TRUE, (LtsArc){.fate = LTS_FATE_FOLDED, .count = n_folded});
  return TRUE;
}

static gboolean is_wanted(const LtsGraphRequest *request, LtsDirection direction) {
  return request->sides !=
         (direction == LTS_TOWARDS_CALLERS ? LTS_CALLEES_ALONE : LTS_CALLERS_ALONE);
}

/* Of a column with all the focus's neighbours on one side, in their clusters. */
static double measure_clusters(const Growth *growth, LtsDirection direction) {
  LtsScene *scene = growth->graph->scene;
  g_autoptr(GArray) neighbours =
      lts_neighbours_find(scene, growth->request->focus, direction,
                          lts_graph_follows_references(scene, growth->request));
  g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < neighbours->len; i++) {
    LtsModuleId module = lts_scene_get_module(scene, g_array_index(neighbours, LtsNeighbour, i).id);
    if (module != LTS_NONE)
      g_hash_table_add(modules, GUINT_TO_POINTER(module));
  }
  return neighbours->len * lts_graph_get_pitch(LTS_GRAPH_CLUSTERS) +
         g_hash_table_size(modules) * CLUSTER_HEIGHT;
}

/* Clusters, if all the focus's neighbours fit in them. Otherwise as many as fit without. */
static void fit_to_room(Growth *growth) {
  const LtsGraphRequest *request = growth->request;
  LtsGraph *graph = growth->graph;
  double height = 0, width = FOCUS_WIDTH;
  for (LtsDirection direction = 0; direction <= LTS_TOWARDS_CALLEES; direction++) {
    double column = growth->kind == LTS_NODE_SYMBOL && is_wanted(request, direction)
                        ? measure_clusters(growth, direction)
                        : 0;
    height = MAX(height, column);
    width += column > 0 ? request->depth * ONE_LINE_WIDTH : 0;
  }
  gboolean is_crowded = height * request->depth > CLUSTERS_SHRINK * request->room.y;
  if (is_crowded)
    graph->style = width <= request->room.x ? LTS_GRAPH_ONE_LINE : LTS_GRAPH_TWO_LINES;
  guint n_rows = (guint)(request->room.y / lts_graph_get_pitch(graph->style));
  if (request->depth > 1)
    n_rows /= SHOWN_FURTHER_OUT;
  growth->shown_at_focus = is_crowded || growth->kind == LTS_NODE_MODULE
                               ? CLAMP(n_rows, SHOWN_FURTHER_OUT + 2, MOST_SHOWN_AT_FOCUS) - 1
                               : MOST_SHOWN_AT_FOCUS;
}

static void add_busiest_pairs(LtsGraph *graph) {
  g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(LtsNeighbour));
  guint32 n_modules = graph->scene->index->n_modules;
  guint n_pairs = 0;
  for (LtsModuleId module = 0; module < n_modules; module++) {
    g_autoptr(GArray) sources =
        lts_neighbours_find_modules(graph->scene->run->link, module, LTS_TOWARDS_CALLEES);
    g_array_append_vals(pairs, sources->data, MIN(sources->len, BUSIEST_PAIRS));
    n_pairs += sources->len;
  }
  g_array_sort(pairs, lts_neighbours_compare);
  for (guint i = 0; i < MIN(pairs->len, BUSIEST_PAIRS) && graph->nodes->len < BUSIEST_MODULES;
       i++) {
    LtsNeighbour *pair = &g_array_index(pairs, LtsNeighbour, i);
    pair->arc.from = lts_graph_add_node(graph, LTS_NODE_MODULE, pair->of);
    pair->arc.to = lts_graph_add_node(graph, LTS_NODE_MODULE, pair->id);
    lts_graph_add_arc(graph, pair->arc);
  }
  graph->n_left_out = n_pairs - graph->arcs->len;
  /* Where every pair is shown, so are the modules that are in none. */
  for (LtsModuleId id = 0; !graph->n_left_out && id < MIN(n_modules, BUSIEST_PAIRS); id++)
    lts_graph_add_node(graph, LTS_NODE_MODULE, id);
}

LtsGraph *lts_graph_new_neighbourhood(LtsScene *scene, LtsStore *store,
                                      const LtsGraphRequest *request, GError **error) {
  g_autoptr(LtsGraph) graph = lts_graph_new(scene);
  gboolean of_symbols = request->focus != LTS_NONE;
  if (!of_symbols && request->module == LTS_NONE) {
    add_busiest_pairs(graph);
    return g_steal_pointer(&graph);
  }
  graph->ranking = request->ranking;
  Growth growth = {graph, store, request, of_symbols ? LTS_NODE_SYMBOL : LTS_NODE_MODULE,
                   SHOWN_AT_FOCUS};
  if (request->room.y > 0)
    fit_to_room(&growth);
  guint32 id = of_symbols ? request->focus : request->module;
  guint32 centre = lts_graph_add_node(graph, growth.kind, id);
  lts_graph_get_node(graph, centre)->is_focus = TRUE;
  for (LtsDirection direction = 0; direction <= LTS_TOWARDS_CALLEES; direction++)
    if (is_wanted(request, direction) || count_unfoldings(request, id, direction))
      plan_visit(&growth,
                 (Visit){centre, direction, is_wanted(request, direction) ? 0 : request->depth});
  for (guint i = 0; i < growth.n_visits; i++)
    if (!visit_node(&growth, growth.visits[i], error))
      return NULL;
  for (guint i = 0; of_symbols && request->marks && i < request->marks->len; i++)
    if (lts_graph_find_node(graph, g_array_index(request->marks, LtsSymbolId, i)) == LTS_NONE)
      lts_graph_add_path(graph, request, g_array_index(request->marks, LtsSymbolId, i));
  return lts_graph_settle(graph, store, error) ? g_steal_pointer(&graph) : NULL;
}
