/* What a graph says: its labels, and a few lines on each node and arc. */
#pragma once

#include "core/analysis/graph/graph.h"

/* Gives the nodes and clusters their labels. */
void lts_graph_label(LtsGraph *graph);
const char *lts_fate_get_label(LtsFate fate);
/* That of its fate, unless its calls fared differently. */
const char *lts_arc_get_label(const LtsArc *arc);
/* A word; empty if it is not known. */
const char *lts_hotness_get_label(LtsHotness hotness);
/* Of a graph of paths. */
char *lts_graph_describe_paths(const LtsGraph *graph);
/* Under `link`, which may be the run's own. */
char *lts_graph_describe_arc(const LtsGraph *graph, const LtsArc *arc, const LtsThinLink *link);
char *lts_graph_describe_node(const LtsGraph *graph, const LtsNode *node);
