#include "core/analysis/graph/graph-private.h"

/* Each node that is left waiting when the graph fills up can still need a fold. */
#define SHARE_FOR_NEIGHBOURS 0.6

static void clear_node(gpointer data) {
  LtsNode *node = data;
  g_free(node->label);
  g_free(node->detail);
}

static void clear_arc(gpointer arc) {
  g_array_unref(((LtsArc *)arc)->curve);
}

static void clear_cluster(gpointer cluster) {
  g_free(((LtsCluster *)cluster)->label);
}

static GArray *new_array(guint size, GDestroyNotify clear) {
  GArray *array = g_array_new(FALSE, FALSE, size);
  g_array_set_clear_func(array, clear);
  return array;
}

LtsGraph *lts_graph_new(LtsScene *scene) {
  LtsGraph *graph = g_new0(LtsGraph, 1);
  graph->scene = lts_scene_ref(scene);
  graph->nodes = new_array(sizeof(LtsNode), clear_node);
  graph->arcs = new_array(sizeof(LtsArc), clear_arc);
  graph->clusters = new_array(sizeof(LtsCluster), clear_cluster);
  return graph;
}

void lts_graph_free(LtsGraph *graph) {
  g_array_unref(graph->nodes);
  g_array_unref(graph->arcs);
  g_array_unref(graph->clusters);
  lts_scene_unref(graph->scene);
  g_free(graph);
}

guint32 lts_graph_find_node(const LtsGraph *graph, guint32 id) {
  for (guint i = 0; id != LTS_NONE && i < graph->nodes->len; i++)
    if (lts_node_get_id(lts_graph_get_node(graph, i)) == id)
      return i;
  return LTS_NONE;
}

guint32 lts_graph_find_arc(const LtsGraph *graph, guint32 from, guint32 to) {
  for (guint i = 0; i < graph->arcs->len; i++)
    if (lts_graph_get_arc(graph, i)->from == from && lts_graph_get_arc(graph, i)->to == to)
      return i;
  return LTS_NONE;
}

static guint32 find_cluster(LtsGraph *graph, LtsModuleId module, gboolean is_partition) {
  for (guint i = 0; i < graph->clusters->len; i++)
    if (g_array_index(graph->clusters, LtsCluster, i).module == module &&
        g_array_index(graph->clusters, LtsCluster, i).side == graph->side)
      return i;
  g_array_append_val(graph->clusters, ((LtsCluster){NULL, module, is_partition, graph->side}));
  return graph->clusters->len - 1;
}

static LtsNode *add_node(LtsGraph *graph, LtsNodeKind kind) {
  LtsNode node = {kind, LTS_NONE, LTS_NONE, LTS_NONE, LTS_NONE, LTS_NONE};
  g_array_append_val(graph->nodes, node);
  return lts_graph_get_node(graph, graph->nodes->len - 1);
}

guint32 lts_graph_add_symbol(LtsGraph *graph, LtsSymbolId symbol) {
  guint32 present = lts_graph_find_node(graph, symbol);
  if (present != LTS_NONE)
    return present;
  const LtsScene *scene = graph->scene;
  LtsNode *node = add_node(graph, LTS_NODE_SYMBOL);
  node->symbol = symbol;
  node->def = lts_scene_get_body(scene, symbol);
  if (node->def != LTS_NONE) {
    node->module = scene->index->defs[node->def].module;
    node->count = scene->index->defs[node->def].instructions;
    node->is_dead = scene->run->link->symbols[symbol].liveness == LTS_DEAD;
    node->cluster = find_cluster(graph, node->module, FALSE);
  }
  return graph->nodes->len - 1;
}

guint32 lts_graph_add_module(LtsGraph *graph, LtsModuleId module) {
  guint32 present = lts_graph_find_node(graph, module);
  if (present != LTS_NONE)
    return present;
  const LtsRun *run = graph->scene->run;
  const LtsSummary *summary = &graph->scene->index->modules[module].summary;
  LtsNode *node = add_node(graph, LTS_NODE_MODULE);
  node->module = module;
  for (guint32 i = 0; i < summary->n_defs; i++)
    node->count += summary->defs[i].instructions;
  if (run->info->settings->mode == LTS_MODE_PARTITIONED)
    node->cluster = find_cluster(graph, run->backends[module].leader, TRUE);
  return graph->nodes->len - 1;
}

LtsArc *lts_graph_add_arc(LtsGraph *graph, guint32 from, guint32 to, LtsFate fate) {
  LtsArc arc = {from, to, fate, .curve = g_array_new(FALSE, FALSE, sizeof(LtsXy))};
  g_array_append_val(graph->arcs, arc);
  return lts_graph_get_arc(graph, graph->arcs->len - 1);
}

void lts_graph_add_fold(LtsGraph *graph, guint32 anchor, LtsDirection direction, guint count) {
  if (graph->nodes->len == LTS_GRAPH_MOST_NODES || graph->arcs->len == LTS_GRAPH_MOST_ARCS)
    return;
  guint32 position = graph->nodes->len;
  LtsNode *node = add_node(graph, LTS_NODE_FOLD);
  node->anchor = anchor;
  node->direction = direction;
  node->count = count;
  if (direction == LTS_TOWARDS_CALLERS)
    lts_graph_add_arc(graph, position, anchor, LTS_FATE_FOLDED)->count = count;
  else
    lts_graph_add_arc(graph, anchor, position, LTS_FATE_FOLDED)->count = count;
}

gboolean lts_graph_has_room(const LtsGraph *graph) {
  return graph->nodes->len < SHARE_FOR_NEIGHBOURS * LTS_GRAPH_MOST_NODES &&
         graph->arcs->len < SHARE_FOR_NEIGHBOURS * LTS_GRAPH_MOST_ARCS;
}
