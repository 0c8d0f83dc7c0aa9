/* Finding things in a graph that has been laid out. */
#include "core/analysis/graph/graph.h"

#include <math.h>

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
