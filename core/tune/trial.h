/* Builds whose results are held against each other, and so need the same inputs. */
#pragma once

#include "core/engine/engine.h"
#include "core/tune/bench/ensemble.h"

typedef struct {
  LtsStore *store;
  const LtsRecipe *recipe;
  GCancellable *cancellable;
  LtsCache *cache; /* Open throughout, so that no program is pruned before it is measured. */
  LtsBench *bench; /* NULL without a benchmark. */
  LtsLinkLine *line;
  LtsHash inputs;
  GPtrArray *targets;    /* LtsTarget: the links that a build makes. */
  LtsEnsemble *ensemble; /* For the benchmark of several. */
} LtsTrials;

LtsTrials *lts_trials_new(LtsStore *store, const LtsRecipe *recipe, const LtsBenchSpec *bench,
                          GCancellable *cancellable, GError **error);
void lts_trials_free(LtsTrials *trials);

/* Both tell two kinds of trouble apart. What is wrong with this one candidate sets `failure`, and
 * they return TRUE. What would stop any other too, such as a full disk, is an error. */
gboolean lts_trials_build(LtsTrials *trials, const LtsBuild *build, LtsRunInfo **run,
                          char **failure, GError **error);
gboolean lts_trials_score(LtsTrials *trials, LtsHash program, LtsSample *scores, char **failure,
                          GError **error);

LtsTrialRow lts_trial_row_make(gint64 run, const char *settings, guint64 bytes, LtsSample score,
                               const char *failure);

/* What to give `bench` for the program of a run. For a project, it puts the others in place. */
gboolean lts_trials_install(LtsTrials *trials, LtsHash *program, GError **error);
/* The run, or its part for one of `targets`. */
LtsRun *lts_trials_load_run(LtsTrials *trials, gint64 id, guint target, GError **error);

/* hazards.c. Sets `failure` if the knobs that `build` adds to the recorded link may have broken
 * `program`, which it gave. `known` is optional and saves a build: the program of the same link
 * without gc-sections, at any other settings. */
gboolean lts_trials_check_hazards(LtsTrials *trials, const LtsBuild *build, LtsHash program,
                                  const LtsHash *known, char **failure, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTrials, lts_trials_free)
