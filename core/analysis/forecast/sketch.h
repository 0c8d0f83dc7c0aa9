/* A sketch of the thin link under other thresholds. Each module chooses its imports by itself, so
 * those of a graph's few modules are known long before the whole program's. */
#pragma once

#include "core/analysis/graph/graph.h"

typedef struct {
  LtsThinLink link; /* Only its settings and those modules' imports are new. It is not counted. */
  const LtsThinLink *base;
} LtsSketch;

/* Whether `settings` differ from the link's in nothing but what a sketch takes into account. */
gboolean lts_sketch_suffices(const LtsThinLink *link, const LtsSettings *settings);

/* Enough to judge the graph's arcs by. The graph's scene has to outlive it. */
LtsSketch lts_sketch_make(const LtsGraph *graph, const LtsSettings *settings);
void lts_sketch_clear(LtsSketch *sketch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsSketch, lts_sketch_clear)
