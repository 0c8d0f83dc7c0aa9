/* A session of tuning as the workspace keeps it: what was asked, measured and recommended. */
#pragma once

#include "core/store/tunings.h"
#include "core/tune/tune.h"

typedef struct {
  LtsTuning *tuning;      /* Its points lack programs and settings, which their runs have. */
  LtsTuneRequest request; /* Without `build`, `restart` and the callback. */
  gboolean is_own;        /* Otherwise its commands are a stranger's. */
  GPtrArray *texts;       /* Holds the request's. */
} LtsSavedTuning;

gboolean lts_tuning_save(LtsStore *store, gint64 session, const LtsTuneRequest *request,
                         const LtsTuning *tuning, GError **error);
LtsSavedTuning *lts_saved_tuning_load(LtsStore *store, gint64 session, GError **error);
void lts_saved_tuning_free(LtsSavedTuning *saved);

/* How many settings a sweep builds, the starting point too; 1 for a search, 0 for a bad request. */
guint lts_tune_count_candidates(const LtsTuneRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSavedTuning, lts_saved_tuning_free)
