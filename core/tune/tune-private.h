/* A tuning session, as its parts share it. */
#pragma once

#include "core/tune/trial.h"
#include "core/tune/tune.h"

/* With the points, this is what an interrupted session leaves behind. */
typedef struct {
  guint next_move;      /* Of the search. */
  gboolean in_final;    /* The finalists are chosen, and their earlier measurements dropped. */
  double bench_seconds; /* Of the benchmark's latest run. */
} LtsTuneProgress;

typedef struct {
  const LtsTuneRequest *request;
  LtsTrials *trials;
  LtsTuning *tuning;
  gint64 start; /* Moved back by the time that earlier sessions took. */
  LtsTuneProgress progress;
} LtsTuner;

static inline LtsTunePoint *lts_tuner_get_point(const LtsTuner *tuner, guint position) {
  return tuner->tuning->points->pdata[position];
}

static inline double lts_tuner_get_seconds(const LtsTuner *tuner) {
  return (double)(g_get_monotonic_time() - tuner->start) / G_USEC_PER_SEC;
}

/* candidates.c. The LtsSettings to build: the baseline, and then those that the sweeps and presets
 * name. */
GPtrArray *lts_tune_list_candidates(const LtsTuneRequest *request, GError **error);
/* A point that is not built yet; NULL if the session has one with these settings. */
LtsTunePoint *lts_tuner_new_point(const LtsTuner *tuner, const LtsSettings *settings);
/* The next that a search should try; NULL if no move from the best point is left. */
LtsTunePoint *lts_tuner_propose(LtsTuner *tuner);
void lts_tune_point_free(LtsTunePoint *point);

/* verdict.c. Sets `within_limits` and `on_front` by what has been measured so far, and returns the
 * position of the best point within the limits. In the final, only finalists count. */
guint lts_tuner_rank(LtsTuner *tuner);
void lts_tuner_recommend(LtsTuner *tuner);

/* journal.c */
void lts_tuner_save(LtsTuner *tuner);
void lts_tuner_resume(LtsTuner *tuner);
void lts_tuner_forget(LtsTuner *tuner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTunePoint, lts_tune_point_free)
