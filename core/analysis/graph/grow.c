/* A neighbourhood grows outwards from its focus, a ring at a time: callers of callers on one side,
 * callees of callees on the other. A node shows its most interesting neighbours and folds the rest.
 */
#include "core/analysis/graph/graph-private.h"
#include "core/base/order.h"

#define SHOWN_AT_FOCUS 8
#define SHOWN_FURTHER_OUT 3
#define SHOWN_BY_UNFOLDING 12

typedef struct {
  guint32 node;
  LtsDirection direction;
  guint depth;
} Visit;

typedef struct {
  LtsGraph *graph;
  const LtsGraphKind *kind;
  const LtsGraphRequest *request;
  GArray *visits; /* Visit. Each node has at most one for each direction. */
} Growth;

static guint count_unfoldings(const LtsGraphRequest *request, guint32 id, LtsDirection direction) {
  guint count = 0;
  for (guint i = 0; request->unfoldings && i < request->unfoldings->len; i++) {
    const LtsUnfolding *unfolding = &g_array_index(request->unfoldings, LtsUnfolding, i);
    count += unfolding->id == id && unfolding->direction == direction;
  }
  return count;
}

static void plan_visit(Growth *growth, Visit visit) {
  for (guint i = 0; i < growth->visits->len; i++) {
    const Visit *planned = &g_array_index(growth->visits, Visit, i);
    if (planned->node == visit.node && planned->direction == visit.direction)
      return;
  }
  g_array_append_val(growth->visits, visit);
}

static int by_interest(gconstpointer a, gconstpointer b) {
  const LtsNeighbour *x = a, *y = b;
  return LTS_COMPARE(y->interest, x->interest);
}

/* The neighbours, each once, the most interesting first. */
static GArray *rank_neighbours(const Growth *growth, guint32 id, LtsDirection direction) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(LtsNeighbour));
  growth->kind->list_neighbours(growth->graph, growth->request, id, direction, all);
  g_array_sort(all, by_interest);
  GArray *ranked = g_array_new(FALSE, FALSE, sizeof(LtsNeighbour));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < all->len; i++)
    if (g_hash_table_add(seen, GUINT_TO_POINTER(g_array_index(all, LtsNeighbour, i).id)))
      g_array_append_val(ranked, g_array_index(all, LtsNeighbour, i));
  return ranked;
}

static void join(Growth *growth, Visit visit, const LtsNeighbour *neighbour) {
  LtsGraph *graph = growth->graph;
  graph->side = visit.direction == LTS_TOWARDS_CALLEES ? 1 : -1;
  guint32 n_before = graph->nodes->len;
  guint32 other = growth->kind->add_node(graph, neighbour->id);
  guint32 from = visit.direction == LTS_TOWARDS_CALLEES ? visit.node : other;
  guint32 to = visit.direction == LTS_TOWARDS_CALLEES ? other : visit.node;
  if (lts_graph_find_arc(graph, from, to) == LTS_NONE) {
    LtsArc *arc = lts_graph_add_arc(graph, from, to, neighbour->fate);
    arc->hotness = neighbour->hotness;
    arc->count = neighbour->count;
    arc->side = other == n_before ? graph->side : 0;
  }
  for (LtsDirection direction = 0; direction <= LTS_TOWARDS_CALLEES; direction++)
    if (direction == visit.direction && visit.depth + 1 < growth->request->depth)
      plan_visit(growth, (Visit){other, direction, visit.depth + 1});
    else if (count_unfoldings(growth->request, neighbour->id, direction))
      plan_visit(growth, (Visit){other, direction, growth->request->depth});
}

static void visit_node(Growth *growth, Visit visit) {
  LtsGraph *graph = growth->graph;
  guint32 id = lts_node_get_id(lts_graph_get_node(graph, visit.node));
  guint allowance = SHOWN_BY_UNFOLDING * count_unfoldings(growth->request, id, visit.direction);
  if (visit.depth < growth->request->depth)
    allowance += visit.depth == 0 ? SHOWN_AT_FOCUS : SHOWN_FURTHER_OUT;
  g_autoptr(GArray) neighbours = rank_neighbours(growth, id, visit.direction);
  /* A fold for one neighbour would take as much room as the neighbour. */
  guint wanted =
      neighbours->len == allowance + 1 ? neighbours->len : MIN(neighbours->len, allowance);
  guint shown = 0;
  for (; shown < wanted && lts_graph_has_room(graph); shown++)
    join(growth, visit, &g_array_index(neighbours, LtsNeighbour, shown));
  if (shown < neighbours->len)
    lts_graph_add_fold(graph, visit.node, visit.direction, neighbours->len - shown);
}

void lts_graph_grow(LtsGraph *graph, const LtsGraphKind *kind, const LtsGraphRequest *request,
                    guint32 focus) {
  g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
  Growth growth = {graph, kind, request, visits};
  guint32 centre = kind->add_node(graph, focus);
  lts_graph_get_node(graph, centre)->is_focus = TRUE;
  plan_visit(&growth, (Visit){centre, LTS_TOWARDS_CALLERS, 0});
  plan_visit(&growth, (Visit){centre, LTS_TOWARDS_CALLEES, 0});
  for (guint i = 0; i < visits->len; i++)
    visit_node(&growth, g_array_index(visits, Visit, i));
}
