/* A tuning session, as its parts share it. */
#pragma once

#include "core/store/measurements.h"
#include "core/tune/trial.h"
#include "core/tune/tune.h"

/* With the points, this is what an interrupted session leaves behind. */
typedef struct {
  guint next_move;      /* Of the search. */
  gboolean in_final;    /* The finalists are chosen, and their earlier measurements dropped. */
  double build_seconds; /* Of the latest builds. */
  double bench_seconds; /* Of the benchmark's latest run. */
} LtsTuneProgress;

typedef struct {
  const LtsTuneRequest *request;
  LtsTrials *trials;
  LtsTuning *tuning;
  gint64 start; /* Moved back by the time that earlier sessions took. */
  LtsTuneProgress progress;
  LtsTrialSession session;
  GHashTable *recalled; /* From settings as text to the LtsTrialRow of an earlier session. */
  gboolean has_profile;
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
/* Applies assignments of our own, parted by spaces. */
void lts_tune_assign_all(LtsSettings *settings, const char *text);
/* A point that is not built yet; NULL if the session has one with these settings. */
LtsTunePoint *lts_tuner_new_point(const LtsTuner *tuner, const LtsSettings *settings);
/* The position of the point with these settings, or LTS_NONE. */
guint lts_tuner_find_point(const LtsTuner *tuner, const LtsSettings *settings);
/* The next that a search should try; NULL if no move from the best point is left. */
LtsTunePoint *lts_tuner_propose(LtsTuner *tuner);
void lts_tune_point_free(LtsTunePoint *point);

/* points.c. Builds it, or builds it again for its link time. */
gboolean lts_tuner_build(LtsTuner *tuner, LtsTunePoint *point, GError **error);
/* Runs the benchmark until the point has `n_runs` scores, and tells the caller of it. */
gboolean lts_tuner_measure(LtsTuner *tuner, guint position, guint n_runs, GError **error);
/* Measures as often as it takes to know whether to go on from it. */
gboolean lts_tuner_screen(LtsTuner *tuner, guint position, GError **error);
/* The position of the point with these settings, built and screened if it is new; or LTS_NONE. */
guint lts_tuner_try(LtsTuner *tuner, const LtsSettings *settings, GError **error);
guint lts_tuner_count_bench_rounds(const LtsTuner *tuner);
guint lts_tuner_count_link_rounds(const LtsTuner *tuner);
/* Whether one more candidate, and the final with it, fit in the budget. */
gboolean lts_tuner_has_time(LtsTuner *tuner);

/* memory.c. The LtsSettings that the workspace knows, and that a search should start from. */
GPtrArray *lts_tuner_recall(LtsTuner *tuner, GError **error);
/* Gives a new point the run and the scores of an earlier session, if there are any. */
gboolean lts_tuner_adopt(LtsTuner *tuner, LtsTunePoint *point);
gboolean lts_tuner_store(LtsTuner *tuner, GError **error);

/* verdict.c. Sets `within_limits` and `on_front` by what has been measured so far, and returns the
 * position of the best point within the limits. In the final, only finalists count. */
guint lts_tuner_rank(LtsTuner *tuner);
/* The point to go on from: the smallest of those that noise cannot tell from the best. */
guint lts_tuner_choose_base(LtsTuner *tuner);
/* Whether a point that may be within the limits would, if it is, beat the best. */
gboolean lts_tuner_is_open(LtsTuner *tuner, guint position);
/* Whether scores are counts of instructions that vary too little to need a final. */
gboolean lts_tuner_is_exact(const LtsTuner *tuner);
LtsTuneDifference lts_tuner_judge_check(const LtsTuner *tuner);
void lts_tuner_recommend(LtsTuner *tuner);

/* rivals.c. Measures finalists through the build's own linker, if that is not ours. The recommended
 * point gets a `failure` unless it wins there too. */
gboolean lts_tuner_confirm(LtsTuner *tuner, GError **error);
/* Adds PGO to the front, if it is asked for. It has no run, so it is never the recommended point.
 */
gboolean lts_tuner_try_pgo(LtsTuner *tuner, GError **error);

/* journal.c */
void lts_tuner_save(LtsTuner *tuner);
void lts_tuner_resume(LtsTuner *tuner);
void lts_tuner_forget(LtsTuner *tuner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTunePoint, lts_tune_point_free)
