/* What a graph says: its labels, and a few lines on each node and arc. */
#pragma once

#include "core/analysis/graph/graph.h"

/* Gives the nodes and clusters their labels. */
void lts_graph_label(LtsGraph *graph);
const char *lts_fate_get_label(LtsFate fate);
/* Under `link`, which may be the run's own. */
char *lts_graph_describe_arc(const LtsGraph *graph, const LtsArc *arc, const LtsThinLink *link);
char *lts_graph_describe_node(const LtsGraph *graph, const LtsNode *node);
