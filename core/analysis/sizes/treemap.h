/* Treemaps: a rectangle cut into pieces whose areas are in proportion to their weights. */
#pragma once

#include "core/analysis/graph/box.h"

/* Fills `pieces`, one for each weight. Weights are positive and come largest first. */
void lts_treemap_divide(LtsBox whole, const double *weights, guint n_weights, LtsBox *pieces);
