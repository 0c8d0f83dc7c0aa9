/* A benchmark of a project: its programs are put in place together, so that each tool loads the
 * candidate's libraries and not those of the build folder. */
#pragma once

#include "core/store/targets.h"
#include "core/tune/bench/bench.h"

typedef struct LtsEnsemble LtsEnsemble;

/* In `spec`, `{NAME}` stands for a link's output, and `{}` for the only executable. `targets` and
 * `cache` have to outlive the result. */
LtsEnsemble *lts_ensemble_new(const LtsBenchSpec *spec, GPtrArray *targets, LtsCache *cache,
                              GError **error);
void lts_ensemble_free(LtsEnsemble *ensemble);

/* A benchmark whose `{}` is the first program that the command names. */
LtsBench *lts_ensemble_new_bench(const LtsEnsemble *ensemble, GError **error);

/* Puts the programs that `program` lists in place, and turns it into the one for that LtsBench. */
gboolean lts_ensemble_install(LtsEnsemble *ensemble, LtsHash *program, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsEnsemble, lts_ensemble_free)
