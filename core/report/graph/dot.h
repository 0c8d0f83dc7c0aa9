/* A graph in Graphviz's language. */
#pragma once

#include "core/analysis/graph/graph.h"

typedef enum {
  LTS_DOT_CLUSTERS = 1 << 0,
  LTS_DOT_PICTURE = 1 << 1, /* With text, colours and a legend; otherwise bare boxes to place. */
} LtsDotFlags;

/* Nodes are named nN, edges have the id eN and clusters are named clusterN, by position. */
char *lts_graph_write_dot(const LtsGraph *graph, LtsDotFlags flags);

/* The size that a node's text needs. */
LtsBox lts_node_measure(const LtsNode *node);
