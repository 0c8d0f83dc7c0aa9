/* The ways from one function to another, through direct calls and the virtual ones that are known.
 */
#pragma once

#include "core/analysis/graph/graph.h"

/* So much longer than the shortest can a path be, and still be drawn. */
#define LTS_PATH_SLACK 2

/* The paths from the request's focus to `other` or, if there are none, those back: the shortest
 * first, and then as many others as there is room for. Without any, it has just those two. */
LtsGraph *lts_graph_new_paths(LtsScene *scene, LtsStore *store, const LtsGraphRequest *request,
                              LtsSymbolId other, GError **error);
/* Adds `other` to a graph, with one shortest path between it and the focus. */
void lts_graph_add_path(LtsGraph *graph, const LtsGraphRequest *request, LtsSymbolId other);

typedef struct {
  LtsSymbolId symbol;
  guint32 n_calls; /* On the shortest path; LTS_NONE if there is none. */
  LtsDirection direction;
} LtsPathEnd;

/* An array of LtsPathEnd: the symbols whose short names best match `typed` or, if that is empty,
 * the roots that reach the focus and then the largest functions that it has a path with. */
GArray *lts_paths_list_ends(LtsScene *scene, const LtsGraphRequest *request, const char *typed,
                            guint limit);
