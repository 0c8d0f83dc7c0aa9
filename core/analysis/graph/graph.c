#include "core/analysis/graph/graph-private.h"
#include "core/base/format.h"
#include "core/base/i18n.h"

#include <string.h>

#define MOST_LETTERS 34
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

/* Keeps both ends of a long name, and more of its end, where a C++ name says most. */
static char *make_label(const char *name) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  glong length = g_utf8_strlen(valid, -1);
  if (length <= MOST_LETTERS)
    return g_steal_pointer(&valid);
  const glong head = MOST_LETTERS / 3;
  g_autofree char *start = g_utf8_substring(valid, 0, head);
  return g_strconcat(start, "…", g_utf8_offset_to_pointer(valid, length - MOST_LETTERS + head + 1),
                     NULL);
}

/* Modules of one file name keep their folders and archives. */
static char *make_module_label(const LtsGraph *graph, LtsModuleId module) {
  const char *full = lts_scene_get_module_name(graph->scene, module);
  g_autofree char *name = lts_module_name_shorten(full);
  for (LtsModuleId other = 0; other < graph->scene->index->n_modules; other++) {
    const char *others = lts_scene_get_module_name(graph->scene, other);
    g_autofree char *shortened =
        other != module && strstr(others, name) ? lts_module_name_shorten(others) : NULL;
    if (g_strcmp0(shortened, name) == 0)
      return make_label(full);
  }
  return make_label(name);
}

/* The position of the cluster for `module`. `*added` is set if it is new, and needs a label. */
static guint32 find_cluster(LtsGraph *graph, LtsModuleId module, LtsCluster **added) {
  for (guint i = 0; i < graph->clusters->len; i++)
    if (g_array_index(graph->clusters, LtsCluster, i).module == module &&
        g_array_index(graph->clusters, LtsCluster, i).side == graph->side)
      return i;
  g_array_append_val(graph->clusters, ((LtsCluster){.module = module, .side = graph->side}));
  *added = &g_array_index(graph->clusters, LtsCluster, graph->clusters->len - 1);
  return graph->clusters->len - 1;
}

static LtsNode *add_node(LtsGraph *graph, LtsNodeKind kind) {
  LtsNode node = {kind, LTS_NONE, LTS_NONE, LTS_NONE, LTS_NONE, LTS_NONE};
  g_array_append_val(graph->nodes, node);
  return lts_graph_get_node(graph, graph->nodes->len - 1);
}

static char *format_instructions(guint64 count) {
  /* Translators: short, for a node of the graph. */
  return g_strdup_printf(_("%s instr."), lts_format_count((gint64)count).text);
}

guint32 lts_graph_add_symbol(LtsGraph *graph, LtsSymbolId symbol) {
  guint32 present = lts_graph_find_node(graph, symbol);
  if (present != LTS_NONE)
    return present;
  const LtsScene *scene = graph->scene;
  LtsNode *node = add_node(graph, LTS_NODE_SYMBOL);
  node->symbol = symbol;
  node->def = lts_scene_get_body(scene, symbol);
  node->label = make_label(lts_names_get_short(scene->names, symbol));
  if (node->def == LTS_NONE) {
    node->detail = g_strdup("");
    return graph->nodes->len - 1;
  }
  const LtsDef *def = &scene->index->defs[node->def];
  node->module = def->module;
  node->is_dead = scene->run->link->symbols[symbol].liveness == LTS_DEAD;
  node->detail = node->is_dead                    ? g_strdup(_("dead"))
                 : def->kind == LTS_KIND_VARIABLE ? g_strdup(_("variable"))
                                                  : format_instructions(def->instructions);
  LtsCluster *added = NULL;
  node->cluster = find_cluster(graph, def->module, &added);
  if (added)
    added->label = make_module_label(graph, def->module);
  return graph->nodes->len - 1;
}

guint32 lts_graph_add_module(LtsGraph *graph, LtsModuleId module) {
  guint32 present = lts_graph_find_node(graph, module);
  if (present != LTS_NONE)
    return present;
  const LtsRun *run = graph->scene->run;
  const LtsSummary *summary = &graph->scene->index->modules[module].summary;
  guint64 instructions = 0;
  for (guint32 i = 0; i < summary->n_defs; i++)
    instructions += summary->defs[i].instructions;
  LtsNode *node = add_node(graph, LTS_NODE_MODULE);
  node->module = module;
  node->label = make_module_label(graph, module);
  node->detail = format_instructions(instructions);
  if (run->info->settings->mode != LTS_MODE_PARTITIONED)
    return graph->nodes->len - 1;
  LtsModuleId leader = run->backends[module].leader;
  LtsCluster *added = NULL;
  node->cluster = find_cluster(graph, leader, &added);
  guint number = 0;
  for (LtsModuleId i = 0; added && i <= leader; i++)
    number += run->backends[i].leader == i;
  if (added)
    added->label = g_strdup_printf(_("Partition %u"), number);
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
  node->label =
      g_strdup_printf(lts_plural("%s more", "%s more", count), lts_format_count(count).text);
  node->detail = g_strdup("");
  if (direction == LTS_TOWARDS_CALLERS)
    lts_graph_add_arc(graph, position, anchor, LTS_FATE_FOLDED)->count = count;
  else
    lts_graph_add_arc(graph, anchor, position, LTS_FATE_FOLDED)->count = count;
}

gboolean lts_graph_has_room(const LtsGraph *graph) {
  return graph->nodes->len < SHARE_FOR_NEIGHBOURS * LTS_GRAPH_MOST_NODES &&
         graph->arcs->len < SHARE_FOR_NEIGHBOURS * LTS_GRAPH_MOST_ARCS;
}
