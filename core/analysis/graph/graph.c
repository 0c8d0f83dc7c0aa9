#include "core/analysis/graph/graph.h"

#include "core/engine/turns.h"

#include <math.h>

/* Each node that is left waiting when the graph fills up can still need a fold. */
#define SHARE_FOR_NEIGHBOURS 0.6

LtsGraph *lts_graph_new(LtsScene *scene) {
  LtsGraph *graph = g_new(LtsGraph, 1);
  *graph = (LtsGraph){lts_scene_ref(scene), g_array_new(FALSE, FALSE, sizeof(LtsNode)),
                      g_array_new(FALSE, FALSE, sizeof(LtsArc)),
                      g_array_new(FALSE, FALSE, sizeof(LtsCluster)), g_string_chunk_new(1024)};
  return graph;
}

void lts_graph_free(LtsGraph *graph) {
  for (guint i = 0; i < graph->arcs->len; i++)
    g_array_unref(lts_graph_get_arc(graph, i)->curve);
  g_string_chunk_free(graph->texts);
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

guint32 lts_graph_add_node(LtsGraph *graph, LtsNodeKind kind, guint32 id) {
  guint32 present = lts_graph_find_node(graph, id);
  if (present != LTS_NONE)
    return present;
  const LtsScene *scene = graph->scene;
  LtsNode node = {kind, LTS_NONE, LTS_NONE, LTS_NONE, LTS_NONE, LTS_NONE};
  if (kind == LTS_NODE_SYMBOL) {
    node.symbol = id;
    node.def = lts_scene_get_body(scene, id);
  } else if (kind == LTS_NODE_MODULE) {
    node.module = id;
    for (guint32 i = 0; i < scene->index->modules[id].summary.n_defs; i++)
      node.count += scene->index->modules[id].summary.defs[i].instructions;
    if (scene->run->info->settings->mode == LTS_MODE_PARTITIONED)
      node.cluster = find_cluster(graph, scene->run->backends[id].leader, TRUE);
  }
  if (node.def != LTS_NONE) {
    node.module = scene->index->defs[node.def].module;
    node.count = scene->index->defs[node.def].instructions;
    node.is_dead = scene->run->link->symbols[id].liveness == LTS_DEAD;
    if (graph->style == LTS_GRAPH_CLUSTERS)
      node.cluster = find_cluster(graph, node.module, FALSE);
  }
  return g_array_append_val(graph->nodes, node)->len - 1;
}

guint32 lts_graph_add_arc(LtsGraph *graph, LtsArc arc) {
  guint32 present = lts_graph_find_arc(graph, arc.from, arc.to);
  if (present != LTS_NONE)
    return present;
  arc.curve = g_array_new(FALSE, FALSE, sizeof(LtsXy));
  return g_array_append_val(graph->arcs, arc)->len - 1;
}

gboolean lts_graph_has_room(const LtsGraph *graph) {
  return graph->nodes->len < SHARE_FOR_NEIGHBOURS * LTS_GRAPH_MOST_NODES &&
         graph->arcs->len < SHARE_FOR_NEIGHBOURS * LTS_GRAPH_MOST_ARCS;
}

LtsModuleId lts_import_get_source(const LtsImport *import, const LtsIndex *index) {
  return import->by_reference || import->copy == LTS_NONE ? LTS_NONE
                                                          : index->defs[import->copy].module;
}

guint lts_thin_link_count_imports_from(const LtsThinLink *link, LtsModuleId importer,
                                       LtsModuleId source) {
  const LtsImportList *list = &link->imports[importer];
  guint count = 0;
  for (guint i = 0; i < list->n_entries; i++)
    count += lts_import_is_taken(&list->entries[i]) &&
             lts_import_get_source(&list->entries[i], link->index) == source;
  return count;
}

/* A module may know the callee only by an alias. */
static const LtsImport *find_import(const LtsScene *scene, LtsModuleId module, LtsSymbolId callee,
                                    const LtsThinLink *link) {
  const LtsImport *import = lts_thin_link_find_import(link, module, callee);
  const LtsImportList *list = &link->imports[module];
  for (guint i = 0; !import && i < list->n_entries; i++)
    if (lts_scene_get_body(scene, list->entries[i].symbol) == lts_scene_get_body(scene, callee))
      import = &list->entries[i];
  return import;
}

LtsFate lts_scene_judge_import(const LtsScene *scene, LtsModuleId module, LtsSymbolId callee,
                               const LtsThinLink *link) {
  const LtsBackendResult *backends = scene->run->backends;
  if (!lts_symbol_is_bitcode(link->index, callee))
    return LTS_FATE_EXTERNAL;
  LTS_FOR_EACH_COPY (copy, link->index, callee)
    if (backends[link->index->defs[copy].module].leader == backends[module].leader)
      return LTS_FATE_KEPT;
  const LtsImport *import = find_import(scene, module, callee, link);
  return !import                       ? LTS_FATE_SEPARATE
         : lts_import_is_taken(import) ? LTS_FATE_IMPORTED
                                       : LTS_FATE_REFUSED;
}

LtsFate lts_graph_judge(const LtsGraph *graph, const LtsArc *arc, const LtsThinLink *link) {
  const LtsRun *run = graph->scene->run;
  const LtsNode *from = lts_graph_get_node(graph, arc->from);
  const LtsNode *to = lts_graph_get_node(graph, arc->to);
  if (link == run->link || arc->fate >= LTS_FATE_EXTERNAL)
    return arc->fate;
  if (from->kind == LTS_NODE_MODULE)
    return lts_thin_link_count_imports_from(link, from->module, to->module) ? LTS_FATE_IMPORTED
                                                                            : LTS_FATE_REFUSED;
  LtsFate fate = lts_scene_judge_import(graph->scene, from->module, to->symbol, link);
  if (fate == LTS_FATE_REFUSED || fate == LTS_FATE_SEPARATE)
    return fate;
  LtsThresholds thresholds = lts_thresholds_from_settings(link->settings);
  gboolean flips = arc->count && lts_inline_flips_under(&arc->closest, &thresholds);
  return (arc->fate == LTS_FATE_INLINED) != flips ? LTS_FATE_INLINED : fate;
}

GArray *lts_graph_list_importers(const LtsGraph *graph) {
  GArray *modules = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  for (guint i = 0; i < graph->arcs->len; i++)
    g_array_append_val(modules,
                       lts_graph_get_node(graph, lts_graph_get_arc(graph, i)->from)->module);
  return modules;
}

guint64 lts_graph_count_calls(const LtsGraph *graph, const LtsArc *arc) {
  const LtsCountedCall *call =
      lts_call_counts_find(graph->scene->counts, lts_graph_get_node(graph, arc->from)->symbol,
                           lts_graph_get_node(graph, arc->to)->symbol);
  return call && arc->fate != LTS_FATE_FOLDED ? call->count : 0;
}

double lts_graph_weigh_arc(const LtsGraph *graph, const LtsArc *arc) {
  static const double weights[] = {[LTS_HOTNESS_UNKNOWN] = 1.5,
                                   [LTS_HOTNESS_COLD] = 0.7,
                                   [LTS_HOTNESS_NONE] = 1.5,
                                   [LTS_HOTNESS_HOT] = 3.2,
                                   [LTS_HOTNESS_CRITICAL] = 4.4};
  if (arc->fate != LTS_FATE_FOLDED && lts_graph_get_node(graph, arc->from)->kind == LTS_NODE_MODULE)
    return 1 + 0.45 * log2(1 + arc->count);
  guint64 calls = lts_graph_count_calls(graph, arc);
  return calls ? MIN(1.5 + 0.5 * log10((double)calls), 5) : weights[arc->hotness];
}

guint32 lts_graph_find_node_at(const LtsGraph *graph, LtsXy point) {
  for (guint i = 0; i < graph->nodes->len; i++)
    if (lts_box_contains(lts_graph_get_node(graph, i)->box, point))
      return i;
  return LTS_NONE;
}

static LtsXy follow_cubic(const LtsXy *p, double t) {
  double s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
  return (LtsXy){a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x,
                 a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y};
}

static double distance_to_segment(LtsXy point, LtsXy from, LtsXy to) {
  double dx = to.x - from.x, dy = to.y - from.y, square = dx * dx + dy * dy;
  double t = square > 0 ? ((point.x - from.x) * dx + (point.y - from.y) * dy) / square : 0;
  t = CLAMP(t, 0, 1);
  return hypot(from.x + t * dx - point.x, from.y + t * dy - point.y);
}

static double distance_to_curve(LtsXy point, const GArray *curve) {
  const int n_segments = 8;
  double least = G_MAXDOUBLE;
  for (guint i = 0; i + 3 < curve->len; i += 3) {
    const LtsXy *piece = &g_array_index(curve, LtsXy, i);
    LtsXy from = piece[0];
    for (int step = 1; step <= n_segments; step++) {
      LtsXy to = follow_cubic(piece, (double)step / n_segments);
      least = fmin(least, distance_to_segment(point, from, to));
      from = to;
    }
  }
  return least;
}

guint32 lts_graph_find_arc_at(const LtsGraph *graph, LtsXy point, double reach) {
  guint32 nearest = LTS_NONE;
  for (guint i = 0; i < graph->arcs->len; i++) {
    double distance = distance_to_curve(point, lts_graph_get_arc(graph, i)->curve);
    if (distance < reach) {
      reach = distance;
      nearest = i;
    }
  }
  return nearest;
}

guint32 lts_graph_find_node_towards(const LtsGraph *graph, guint32 from, LtsXy towards) {
  LtsXy start = lts_box_get_centre(lts_graph_get_node(graph, from)->box);
  guint32 best = from;
  double least = G_MAXDOUBLE;
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsXy centre = lts_box_get_centre(lts_graph_get_node(graph, i)->box);
    double dx = centre.x - start.x, dy = centre.y - start.y;
    double ahead = dx * towards.x + dy * towards.y;
    double aside = fabs(dx * towards.y + dy * towards.x);
    /* Nodes stand in columns. Up and down stay in theirs, and left and right skip none, so that
     * every node can be reached. */
    double cost = towards.x != 0 ? 1000 * round(ahead) + aside : ahead + 1000 * round(aside);
    if (ahead > 2 && cost < least) {
      least = cost;
      best = i;
    }
  }
  return best;
}
