/* One search goes forwards from the start and one backwards from the end. The shortest path through
 * a call then follows from the distances at its two ends. */
#include "core/analysis/graph/paths.h"

#include "core/analysis/graph/calls.h"
#include "core/analysis/graph/neighbours.h"
#include "core/base/i18n.h"
#include "core/base/order.h"

#include <string.h>

#define FEWEST_NODES 14
#define MOST_NODES 48
#define LONGEST_PATH 100

/* Each symbol's neighbours are `next[first[symbol]]` and so on, by LtsDirection. */
typedef struct {
  LtsScene *scene;
  gboolean with_references;
  guint32 *first[2];
  LtsSymbolId *next[2];
} Calls;

typedef struct {
  guint32 distance;   /* LTS_NONE if it was not reached. */
  LtsSymbolId parent; /* One step nearer. */
} Step;

typedef struct {
  LtsCallEnds ends;
  guint32 length; /* Of the shortest path through it. */
} Candidate;

static void add_callees(const Calls *calls, LtsDefId body, GArray *callees) {
  const LtsDef *def = &calls->scene->index->defs[body];
  const LtsEdge *edges = lts_index_get_calls(calls->scene->index, def);
  for (guint32 i = 0; i < def->n_calls + (calls->with_references ? def->n_refs : 0); i++)
    g_array_append_vals(callees, &(LtsSymbolId){edges[i].target}, 1);
  const LtsHierarchy *hierarchy = lts_scene_get_hierarchy(calls->scene);
  g_autoptr(GArray) reached = hierarchy ? lts_hierarchy_list_callees(hierarchy, body) : NULL;
  if (reached)
    g_array_append_vals(callees, reached->data, reached->len);
}

static Calls read_calls(LtsScene *scene, gboolean with_references) {
  guint32 n_symbols = scene->index->n_symbols;
  guint32 *in = g_new0(guint32, n_symbols + 1), *out = g_new0(guint32, n_symbols + 1);
  Calls calls = {scene, with_references, {in, out}};
  GArray *callees = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (LtsSymbolId symbol = 0; symbol < n_symbols; symbol++) {
    LtsDefId body = lts_scene_get_body(scene, symbol);
    if (body != LTS_NONE)
      add_callees(&calls, body, callees);
    out[symbol + 1] = callees->len;
  }
  LtsSymbolId *callers = calls.next[LTS_TOWARDS_CALLERS] = g_new(LtsSymbolId, callees->len);
  LtsSymbolId *targets = calls.next[LTS_TOWARDS_CALLEES] = (gpointer)g_array_free(callees, FALSE);
  for (guint32 i = 0; i < out[n_symbols]; i++)
    in[targets[i]]++;
  for (LtsSymbolId symbol = 0; symbol < n_symbols; symbol++)
    in[symbol + 1] += in[symbol];
  for (LtsSymbolId symbol = n_symbols; symbol-- > 0;)
    for (guint32 i = out[symbol]; i < out[symbol + 1]; i++)
      callers[--in[targets[i]]] = symbol;
  return calls;
}

static void clear_calls(Calls *calls) {
  for (int i = 0; i < 2; i++) {
    g_free(calls->first[i]);
    g_free(calls->next[i]);
  }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calls, clear_calls)

/* A Step for each symbol. A call of an alias of `start` is a call of it. */
static Step *spread(const Calls *calls, LtsSymbolId start, LtsDirection direction) {
  guint32 n_symbols = calls->scene->index->n_symbols, n_queued = 0;
  LtsDefId body =
      direction == LTS_TOWARDS_CALLERS ? lts_scene_get_body(calls->scene, start) : LTS_NONE;
  Step *steps = g_new0(Step, n_symbols);
  g_autofree LtsSymbolId *queue = g_new(LtsSymbolId, n_symbols);
  for (LtsSymbolId symbol = 0; symbol < n_symbols; symbol++) {
    gboolean starts =
        symbol == start || (body != LTS_NONE && lts_scene_get_body(calls->scene, symbol) == body);
    steps[symbol] = (Step){starts ? 0 : LTS_NONE, LTS_NONE};
    if (starts)
      queue[n_queued++] = symbol;
  }
  for (guint32 done = 0; done < n_queued; done++) {
    LtsSymbolId from = queue[done];
    for (guint32 i = calls->first[direction][from]; i < calls->first[direction][from + 1]; i++) {
      LtsSymbolId to = calls->next[direction][i];
      if (steps[to].distance == LTS_NONE) {
        steps[to] = (Step){steps[from].distance + 1, from};
        queue[n_queued++] = to;
      }
    }
  }
  return steps;
}

static void add_call(LtsGraph *graph, const Calls *calls, LtsCallEnds ends) {
  guint32 from = lts_graph_add_node(graph, LTS_NODE_SYMBOL, ends.caller);
  guint32 to = lts_graph_add_node(graph, LTS_NODE_SYMBOL, ends.callee);
  if (lts_graph_find_arc(graph, from, to) != LTS_NONE)
    return;
  g_autoptr(GArray) callees =
      lts_neighbours_find(calls->scene, ends.caller, LTS_TOWARDS_CALLEES, calls->with_references);
  for (guint i = 0; i < callees->len; i++) {
    LtsNeighbour *callee = &g_array_index(callees, LtsNeighbour, i);
    callee->arc.from = from;
    callee->arc.to = to;
    if (callee->id == ends.callee)
      lts_graph_add_arc(graph, callee->arc);
  }
}

static void add_path(LtsGraph *graph, const Calls *calls, const GArray *path) {
  const LtsSymbolId *symbols = (const LtsSymbolId *)path->data;
  for (guint i = 1; i < path->len; i++)
    add_call(graph, calls, (LtsCallEnds){symbols[i - 1], symbols[i]});
}

/* Appends the steps from `symbol` on. Returns whether they were all new to the path. */
static gboolean follow(const Step *steps, LtsSymbolId symbol, GArray *path) {
  for (; symbol != LTS_NONE && !lts_ids_contain(path, symbol); symbol = steps[symbol].parent)
    g_array_append_val(path, symbol);
  return symbol == LTS_NONE;
}

/* The distances to the end of the paths between the two. It turns them round if need be. */
static Step *orient(const Calls *calls, LtsCallEnds *ends) {
  Step *back = spread(calls, ends->callee, LTS_TOWARDS_CALLERS);
  if (back[ends->caller].distance != LTS_NONE)
    return back;
  g_free(back);
  *ends = (LtsCallEnds){ends->callee, ends->caller};
  return spread(calls, ends->callee, LTS_TOWARDS_CALLERS);
}

static Calls read_calls_to(LtsScene *scene, const LtsGraphRequest *request, LtsSymbolId other) {
  return read_calls(scene, lts_graph_follows_references(scene, request) ||
                               scene->index->symbols[other].kind == LTS_KIND_VARIABLE);
}

void lts_graph_add_path(LtsGraph *graph, const LtsGraphRequest *request, LtsSymbolId other) {
  g_auto(Calls) calls = read_calls_to(graph->scene, request, other);
  LtsCallEnds ends = {request->focus, other};
  g_autofree Step *back = orient(&calls, &ends);
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  if (back[ends.caller].distance <= LONGEST_PATH)
    follow(back, ends.caller, path);
  graph->side = ends.callee == other ? 1 : -1;
  if (graph->nodes->len + path->len < LTS_GRAPH_MOST_NODES)
    add_path(graph, &calls, path);
  lts_graph_add_node(graph, LTS_NODE_SYMBOL, other);
}

static int by_length(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const Candidate *)a)->length, ((const Candidate *)b)->length);
}

static GArray *list_candidates(const Calls *calls, const Step *forth, const Step *back,
                               guint32 longest) {
  GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  const guint32 *first = calls->first[LTS_TOWARDS_CALLEES];
  for (LtsSymbolId from = 0; from < calls->scene->index->n_symbols; from++)
    for (guint32 i = first[from]; back[from].distance > 0 && i < first[from + 1]; i++) {
      LtsSymbolId to = calls->next[LTS_TOWARDS_CALLEES][i];
      guint64 length = (guint64)forth[from].distance + 1 + back[to].distance;
      if (length <= longest)
        g_array_append_vals(candidates, &(Candidate){{from, to}, (guint32)length}, 1);
    }
  g_array_sort(candidates, by_length);
  return candidates;
}

static void add_paths(LtsGraph *graph, const Calls *calls, LtsSymbolId start, const Step *back,
                      guint most_nodes) {
  g_autofree Step *forth = spread(calls, start, LTS_TOWARDS_CALLEES);
  g_autoptr(GArray) candidates =
      list_candidates(calls, forth, back, back[start].distance + LTS_PATH_SLACK);
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (guint i = 0; i < candidates->len; i++) {
    LtsCallEnds call = g_array_index(candidates, Candidate, i).ends;
    g_array_set_size(path, 0);
    for (LtsSymbolId symbol = call.caller; symbol != LTS_NONE; symbol = forth[symbol].parent)
      g_array_prepend_val(path, symbol);
    if (!follow(back, call.callee, path))
      continue;
    guint n_nodes = graph->nodes->len;
    for (guint j = 0; j < path->len; j++)
      n_nodes += lts_graph_find_node(graph, g_array_index(path, LtsSymbolId, j)) == LTS_NONE;
    if (graph->arcs->len == 0 || (n_nodes <= most_nodes && graph->arcs->len < 2 * most_nodes))
      add_path(graph, calls, path);
    else if (lts_graph_find_arc(graph, lts_graph_find_node(graph, call.caller),
                                lts_graph_find_node(graph, call.callee)) == LTS_NONE)
      graph->n_left_out++;
  }
}

LtsGraph *lts_graph_new_paths(LtsScene *scene, LtsStore *store, const LtsGraphRequest *request,
                              LtsSymbolId other, GError **error) {
  g_autoptr(LtsGraph) graph = lts_graph_new(scene);
  g_auto(Calls) calls = read_calls_to(scene, request, other);
  LtsCallEnds ends = {request->focus, other};
  g_autofree Step *back = orient(&calls, &ends);
  graph->shortest_path = back[ends.caller].distance;
  if (graph->shortest_path != LTS_NONE && graph->shortest_path > LONGEST_PATH) {
    lts_fail(error, LTS_ERROR_INPUT, _("the shortest path has %u calls, and at most %d are drawn"),
             graph->shortest_path, LONGEST_PATH);
    return NULL;
  }
  graph->style = LTS_GRAPH_TWO_LINES;
  lts_graph_add_node(graph, LTS_NODE_SYMBOL, ends.caller);
  guint n_rows = (guint)(request->room.y / lts_graph_get_pitch(graph->style));
  if (graph->shortest_path != LTS_NONE)
    add_paths(graph, &calls, ends.caller, back, CLAMP(3 * n_rows / 2, FEWEST_NODES, MOST_NODES));
  if (graph->arcs->len == 0)
    lts_graph_add_node(graph, LTS_NODE_SYMBOL, ends.callee);
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsNode *node = lts_graph_get_node(graph, i);
    node->is_focus = i == 0 || back[node->symbol].distance == 0;
  }
  return lts_graph_settle(graph, store, error) ? g_steal_pointer(&graph) : NULL;
}

static guint64 weigh_end(const LtsScene *scene, const LtsPathEnd *end) {
  guint64 is_root = end->direction == LTS_TOWARDS_CALLERS &&
                    scene->run->link->symbols[end->symbol].liveness == LTS_LIVE_VISIBLE;
  return is_root << 32 | scene->index->defs[lts_scene_get_body(scene, end->symbol)].instructions;
}

static int by_weight(gconstpointer a, gconstpointer b, gpointer scene) {
  return LTS_COMPARE(weigh_end(scene, b), weigh_end(scene, a));
}

GArray *lts_paths_list_ends(LtsScene *scene, const LtsGraphRequest *request, const char *typed,
                            guint limit) {
  g_auto(Calls) calls = read_calls(scene, lts_graph_follows_references(scene, request));
  g_autofree Step *forth = spread(&calls, request->focus, LTS_TOWARDS_CALLEES);
  g_autofree Step *back = spread(&calls, request->focus, LTS_TOWARDS_CALLERS);
  g_autoptr(GArray) matches = *typed ? lts_names_search(scene->names, typed, limit) : NULL;
  GArray *ends = g_array_new(FALSE, FALSE, sizeof(LtsPathEnd));
  for (guint i = 0; i < (matches ? matches->len : scene->index->n_symbols); i++) {
    LtsSymbolId symbol = matches ? g_array_index(matches, LtsMatch, i).symbol : i;
    if (symbol == LTS_NONE || back[symbol].distance == 0)
      continue;
    LtsPathEnd end = forth[symbol].distance != LTS_NONE
                         ? (LtsPathEnd){symbol, forth[symbol].distance, LTS_TOWARDS_CALLEES}
                         : (LtsPathEnd){symbol, back[symbol].distance, LTS_TOWARDS_CALLERS};
    if (matches
            ? strcasestr(lts_names_get_short(scene->names, symbol), typed) &&
                  (calls.with_references || scene->index->symbols[symbol].kind != LTS_KIND_VARIABLE)
            : end.n_calls != LTS_NONE && lts_scene_get_body(scene, symbol) != LTS_NONE)
      g_array_append_val(ends, end);
  }
  if (!matches)
    g_array_sort_with_data(ends, by_weight, scene);
  return g_array_set_size(ends, MIN(limit, ends->len));
}
