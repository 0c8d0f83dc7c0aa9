/* The program with profile-guided optimization, made without a write to the user's folders. */
#pragma once

#include "core/capture/record/intercept.h"
#include "core/tune/trial.h"

typedef struct {
  LtsHash program; /* Both are files in the cache. */
  LtsHash profile;
  guint64 bytes;    /* Text and data. */
  guint n_profiled; /* The modules that were compiled again, */
  guint n_modules;  /* of those in the links. */
} LtsPgo;

/* Instruments, trains on the benchmark, merges, compiles again and links at `build`'s settings. */
gboolean lts_pgo_make(LtsTrials *trials, const LtsBuild *build, const LtsUserCommand *command,
                      LtsPgo *result, GError **error);
