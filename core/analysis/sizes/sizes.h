/* A run's code by module and function, against a baseline, and as a treemap. */
#pragma once

#include "core/analysis/graph/box.h"
#include "core/analysis/graph/scene.h"

typedef struct {
  char *name;
  guint64 bytes;
  guint64 before;     /* In the baseline; 0 if it was not there. Without a baseline, `bytes`. */
  LtsSymbolId symbol; /* LTS_NONE for a module. */
  LtsModuleId module;
  GArray *parts; /* A module's functions. NULL for a function. */
} LtsCodeSize;

/* An LtsCodeSize array of the modules that have code. It and each `parts` have the largest first. A
 * function counts under the module that defines it if its backend had that module merged in, and
 * otherwise under its backend. `baseline` is optional. */
GArray *lts_sizes_load(LtsStore *store, const LtsScene *scene, const LtsScene *baseline,
                       GError **error);

/* Cuts a rectangle into `pieces` whose areas are in proportion to their weights. Those are positive
 * and come largest first. */
void lts_treemap_divide(LtsBox whole, const double *weights, guint n_weights, LtsBox *pieces);
