/* A run's link through the linker that the user's build has, with the flags that `flags` prints. */
#pragma once

#include "core/formats/elf.h"
#include "core/store/run.h"

/* Whether that is another lld, or a linker with LLVM's plugin. */
gboolean lts_own_linker_differs(const LtsRecipe *recipe);

typedef struct {
  LtsHash program; /* A file in the cache. */
  LtsSizes sizes;
  guint n_functions; /* In either program; 0 if they have no symbols. */
  guint n_alike;     /* Those that are in both, and of one size. */
} LtsOwnLink;

/* It links the run's own inputs, and writes only into the cache. `jobs` may be 0. */
gboolean lts_own_link_run(const LtsRun *run, const LtsConsent *consent, guint jobs, LtsCache *cache,
                          LtsOwnLink *result, GCancellable *cancellable, GError **error);
