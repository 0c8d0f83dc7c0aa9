/* A program's bytes by input and symbol, against a baseline, and as a treemap. */
#pragma once

#include "core/analysis/graph/box.h"
#include "core/analysis/graph/scene.h"
#include "core/backend/sizes/program-sizes.h"

typedef struct {
  char *name; /* NULL for the linker, and for an input's bytes of one `kind` that have no symbol. */
  guint64 bytes;
  guint64 before;     /* In the baseline; 0 if it was not there. Without a baseline, `bytes`. */
  LtsSymbolId symbol; /* These two are LTS_NONE for what is not in the index. */
  LtsModuleId module;
  GArray *parts; /* An input's symbols. NULL for a symbol. */
  LtsByteKind kind;
} LtsCodeSize;

/* An LtsCodeSize array of the inputs, which add up to the program's loaded sections. It and each
 * `parts` have the largest first. A symbol has all the bytes that are charged to it. `baseline` is
 * optional. */
GArray *lts_sizes_load(LtsStore *store, const LtsScene *scene, const LtsScene *baseline,
                       GError **error);

/* Cuts a rectangle into `pieces` whose areas are in proportion to their weights. Those are positive
 * and come largest first. */
void lts_treemap_divide(LtsBox whole, const double *weights, guint n_weights, LtsBox *pieces);
