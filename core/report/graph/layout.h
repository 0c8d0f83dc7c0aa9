/* Graphviz's part in a graph. It runs in a worker process, under a deadline: it is not
 * thread-safe, changes the locale, can abort and cannot be cancelled. */
#pragma once

#include "core/analysis/graph/graph.h"

/* Gives the nodes, arcs and clusters their labels and coordinates. */
gboolean lts_graph_lay_out(LtsGraph *graph, GCancellable *cancellable, GError **error);

/* SVG, PNG or DOT, as the extension of `path` says. `-` stands for DOT. */
GBytes *lts_graph_render(LtsGraph *graph, const char *path, GCancellable *cancellable,
                         GError **error);
