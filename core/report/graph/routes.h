/* What follows Graphviz in a layout: arcs and the captions of clusters are kept apart. */
#pragma once

#include "core/analysis/graph/graph.h"

/* Each caption has to have its size. */
void lts_graph_route(LtsGraph *graph);
