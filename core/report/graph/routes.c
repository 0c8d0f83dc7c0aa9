/* Nodes stand in columns, and a caption lies within its column. So an arc between two columns that
 * bends only in the gutter meets no caption. Other arcs stay as Graphviz has them, and a caption
 * moves aside for those. */
#include "core/report/graph/routes.h"

#include <math.h>

#define CLUSTER_MARGIN 8.0
#define HEAD_LENGTH 8.0
#define CAPTION_STEP 6.0

typedef struct {
  double left;
  double right;
} Extent;

static Extent measure_column(const LtsGraph *graph, LtsBox of) {
  Extent column = {of.x, of.x + of.width};
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsBox box = lts_graph_get_node(graph, i)->box;
    if (fabs(lts_box_get_centre(box).x - lts_box_get_centre(of).x) < 1)
      column = (Extent){MIN(column.left, box.x), MAX(column.right, box.x + box.width)};
  }
  return column;
}

static gboolean is_empty(const LtsGraph *graph, Extent gutter) {
  for (guint i = 0; i < graph->nodes->len; i++) {
    double x = lts_box_get_centre(lts_graph_get_node(graph, i)->box).x;
    if (x > gutter.left && x < gutter.right)
      return FALSE;
  }
  return gutter.right - gutter.left > 4 * CLUSTER_MARGIN;
}

/* The arcs of one side fan out a little, so that their heads can be told apart. */
static double choose_port(LtsBox box, LtsBox other) {
  double y = lts_box_get_centre(box).y, reach = box.height / 2 - 5;
  return y + reach * tanh((lts_box_get_centre(other).y - y) / (20 * LTS_GRAPH_EM));
}

static void route_arc(const LtsGraph *graph, LtsArc *arc) {
  LtsBox from = lts_graph_get_node(graph, arc->from)->box;
  LtsBox to = lts_graph_get_node(graph, arc->to)->box;
  Extent gutter = {measure_column(graph, from).right, measure_column(graph, to).left};
  if (!is_empty(graph, gutter))
    return;
  LtsXy start = {from.x + from.width,
                 arc->side < 0 ? lts_box_get_centre(from).y : choose_port(from, to)};
  arc->tip = (LtsXy){to.x, arc->side > 0 ? lts_box_get_centre(to).y : choose_port(to, from)};
  LtsXy end = {to.x - HEAD_LENGTH, arc->tip.y};
  LtsXy out = {gutter.left + CLUSTER_MARGIN / 2, start.y}, in = {gutter.right - HEAD_LENGTH, end.y};
  double middle = (out.x + in.x) / 2;
  const LtsXy points[] = {start,          start, out, out, {middle, out.y},
                          {middle, in.y}, in,    in,  end, end};
  g_array_append_vals(g_array_set_size(arc->curve, 0), points, G_N_ELEMENTS(points));
}

static gboolean is_crossed(const LtsGraph *graph, LtsBox caption) {
  double reach = caption.height / 2;
  for (int i = 0; i * reach < caption.width; i++) {
    LtsXy point = {caption.x + MIN((i + 1) * reach, caption.width - reach), caption.y + reach};
    if (lts_graph_find_arc_at(graph, point, reach) != LTS_NONE)
      return TRUE;
  }
  return FALSE;
}

static void place_caption(const LtsGraph *graph, LtsCluster *cluster) {
  LtsBox first = {cluster->box.x + CLUSTER_MARGIN + 1, cluster->box.y + 5, cluster->caption.width,
                  cluster->caption.height};
  double spare = cluster->box.width - 2 * CLUSTER_MARGIN - first.width;
  cluster->caption = first;
  for (int i = 0; i * CAPTION_STEP <= spare; i++) {
    LtsBox moved = {first.x + i * CAPTION_STEP, first.y, first.width, first.height};
    if (!is_crossed(graph, moved)) {
      cluster->caption = moved;
      return;
    }
  }
}

void lts_graph_route(LtsGraph *graph) {
  for (guint i = 0; i < graph->arcs->len; i++)
    route_arc(graph, lts_graph_get_arc(graph, i));
  for (guint i = 0; i < graph->clusters->len; i++)
    place_caption(graph, &g_array_index(graph->clusters, LtsCluster, i));
}
