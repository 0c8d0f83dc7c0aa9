/* Settings that make a program smaller by breaking it. */
#pragma once

#include "core/tune/trial.h"

/* Sets `failure` if the knobs that `build` adds to the recorded link may have broken `program`,
 * which it gave. `known` is the program of the same link without gc-sections at any other settings,
 * or NULL; it saves a build. */
gboolean lts_trials_check_hazards(LtsTrials *trials, const LtsBuild *build, LtsHash program,
                                  const LtsHash *known, char **failure, GError **error);
