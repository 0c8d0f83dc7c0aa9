/* The trees of inlined code in a run's backends. Those of objects with line tables were made by the
 * build. Others are measured here, on the side, and kept; or else they are estimated. */
#pragma once

#include "core/store/sizes.h"

/* How much may be compiled on the side. */
typedef struct {
  const LtsConsent *consent; /* Nothing is without it. */
  guint64 instructions;      /* About this many, or else nothing. */
} LtsEffort;

/* What a command compiles unasked: a few seconds' worth. */
#define LTS_USUAL_EFFORT 120000
#define LTS_ANY_EFFORT G_MAXUINT64

/* An LtsCodeFacts, with its trees alone, for each LtsModuleId. */
GPtrArray *lts_trees_load(LtsStore *store, const LtsRun *run, const GArray *modules,
                          LtsEffort effort, GCancellable *cancellable, GError **error);

static inline gboolean lts_tree_method_estimates(LtsTreeMethod method) {
  return method >= LTS_TREES_SCALED;
}
