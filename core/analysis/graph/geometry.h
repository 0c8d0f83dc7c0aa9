/* Finding things in a graph that has been laid out. Each returns a position, or LTS_NONE. */
#pragma once

#include "core/analysis/graph/graph.h"

guint32 lts_graph_find_node_at(const LtsGraph *graph, LtsXy point);
/* The nearest arc that passes within `reach`. */
guint32 lts_graph_find_arc_at(const LtsGraph *graph, LtsXy point, double reach);
/* The next node from `from` in the direction of a unit vector; `from` itself at the rim. */
guint32 lts_graph_find_node_towards(const LtsGraph *graph, guint32 from, LtsXy towards);
