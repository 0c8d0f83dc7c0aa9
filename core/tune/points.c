/* Building and measuring one point, and what that does to the budget. */
#include "core/tune/tune-private.h"

#include "core/analysis/call-list.h"
#include "core/base/i18n.h"

#define SCREENING_RUNS 3
#define MOST_SCREENING_RUNS 9
#define LINK_ROUNDS 5

static const LtsHash *find_uncollected_program(const LtsTuner *tuner) {
  for (guint i = 0; i < tuner->tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    if (point->run && lts_settings_get(point->settings, LTS_KNOB_GC_SECTIONS) == 0)
      return &point->program;
  }
  return NULL;
}

/* Any knob can bring a call that may not be inlined under the name and site of one that is. */
static gboolean check_calls(LtsStore *store, gint64 id, char **failure, GError **error) {
  g_autoptr(LtsRun) run = lts_store_load_run(store, id, error);
  g_autoptr(LtsCallList) list = run ? lts_call_list_new(store, run, error) : NULL;
  for (guint i = 0; list && !*failure && i < list->calls->len; i++) {
    const LtsListedCall *listed = list->calls->pdata[i];
    if (lts_listed_call_is_unsafe(listed))
      *failure = g_strdup_printf(_("lld would also inline a call of %s that LLVM refuses (%s)"),
                                 listed->symbol, listed->hazard);
  }
  return list != NULL;
}

gboolean lts_tuner_build(LtsTuner *tuner, LtsTunePoint *point, GError **error) {
  LtsBuild build = tuner->request->build;
  build.settings = point->settings;
  build.label = build.label ? build.label : "tune";
  build.fresh = tuner->request->goal == LTS_GOAL_LINK_TIME;
  if (build.fresh)
    build.repeat_of = point->run ? point->run : LTS_REPEAT_FIRST;
  g_autoptr(LtsRunInfo) run = NULL;
  if (!lts_trials_build(tuner->trials, &build, &run, &point->failure, error))
    return FALSE;
  if (run && build.fresh)
    lts_sample_add(&point->link, run->usage.wall_seconds);
  if (!run || point->run)
    return TRUE;
  if (!lts_trials_check_hazards(tuner->trials, &build, run->program,
                                find_uncollected_program(tuner), &point->failure, error))
    return FALSE;
  if (point->settings->calls && !check_calls(tuner->trials->store, run->id, &point->failure, error))
    return FALSE;
  /* Other settings that give the same program share its score, but not its hazard. */
  if (point->failure)
    return TRUE;
  point->run = run->id;
  point->program = run->program;
  point->bytes = run->text_bytes + run->data_bytes;
  return TRUE;
}

/* Settings that give one program have one score, or noise alone would rank them. */
static void copy_score(const LtsTunePoint *from, LtsTunePoint *to) {
  if (to != from && !to->failure && lts_hash_equal(to->program, from->program)) {
    to->score = from->score;
    to->failure = g_strdup(from->failure);
  }
}

gboolean lts_tuner_measure(LtsTuner *tuner, guint position, guint n_runs, GError **error) {
  LtsTunePoint *point = lts_tuner_get_point(tuner, position);
  while (tuner->trials->bench && !point->failure && point->score.n < n_runs) {
    double before = lts_tuner_get_seconds(tuner);
    if (!lts_trials_score(tuner->trials, point->program, &point->score, &point->failure, error))
      return FALSE;
    tuner->progress.bench_seconds = lts_tuner_get_seconds(tuner) - before;
    for (guint i = 0; i < tuner->tuning->points->len; i++)
      copy_score(point, lts_tuner_get_point(tuner, i));
  }
  const char *failure = lts_tuner_get_point(tuner, 0)->failure;
  if (failure)
    return lts_fail(error, LTS_ERROR_TOOL, _("the starting point itself fails: %s"), failure);
  if (tuner->trials->bench)
    tuner->tuning->score = lts_bench_get_kind(tuner->trials->bench);
  lts_tuner_rank(tuner);
  if (tuner->request->on_point)
    tuner->request->on_point(tuner->tuning, position, tuner->request->build.data);
  return TRUE;
}

gboolean lts_tuner_screen(LtsTuner *tuner, guint position, GError **error) {
  /* A sweep only has to learn early that the benchmark works at all. */
  if (!tuner->tuning->is_search)
    return lts_tuner_measure(tuner, position, position == 0, error);
  const LtsTunePoint *point = lts_tuner_get_point(tuner, position);
  gboolean counts = tuner->request->bench.score == LTS_SCORE_INSTRUCTIONS;
  gboolean is_steady = position > 0 && (lts_tuner_is_exact(tuner) ||
                                        lts_bench_is_steady(lts_tuner_get_point(tuner, 0)->score));
  if (!lts_tuner_measure(tuner, position, is_steady ? 1 : SCREENING_RUNS - counts, error))
    return FALSE;
  while (point->score.n < MOST_SCREENING_RUNS && lts_tuner_is_open(tuner, position) &&
         lts_tuner_has_time(tuner))
    if (!lts_tuner_measure(tuner, 0, point->score.n + 1, error) ||
        !lts_tuner_measure(tuner, position, point->score.n + 1, error))
      return FALSE;
  return TRUE;
}

guint lts_tuner_try(LtsTuner *tuner, const LtsSettings *settings, GError **error) {
  g_autoptr(LtsTunePoint) point = lts_tuner_new_point(tuner, settings);
  if (!point)
    return lts_tuner_find_point(tuner, settings);
  double before = lts_tuner_get_seconds(tuner);
  if (!lts_tuner_adopt(tuner, point) && !lts_tuner_build(tuner, point, error))
    return LTS_NONE;
  double *usual = &tuner->progress.build_seconds;
  *usual = MAX(lts_tuner_get_seconds(tuner) - before, *usual * 0.7);
  GPtrArray *points = tuner->tuning->points;
  for (guint i = 0; i < points->len; i++)
    copy_score(points->pdata[i], point);
  g_ptr_array_add(points, g_steal_pointer(&point));
  lts_tuner_save(tuner);
  return lts_tuner_screen(tuner, points->len - 1, error) ? points->len - 1 : LTS_NONE;
}

guint lts_tuner_count_bench_rounds(const LtsTuner *tuner) {
  if (!tuner->trials->bench || lts_tuner_is_exact(tuner))
    return 0;
  return lts_bench_count_rounds(&tuner->request->bench, lts_tuner_get_point(tuner, 0)->score);
}

guint lts_tuner_count_link_rounds(const LtsTuner *tuner) {
  if (tuner->request->goal != LTS_GOAL_LINK_TIME)
    return 0;
  return tuner->request->bench.rounds ? tuner->request->bench.rounds : LINK_ROUNDS;
}

gboolean lts_tuner_has_time(LtsTuner *tuner) {
  GPtrArray *points = tuner->tuning->points;
  guint n_finalists = 2;
  for (guint i = 1; i < points->len; i++)
    n_finalists += lts_tuner_get_point(tuner, i)->on_front;
  const LtsTuneProgress *progress = &tuner->progress;
  double each = lts_tuner_count_bench_rounds(tuner) * progress->bench_seconds +
                lts_tuner_count_link_rounds(tuner) * lts_tuner_get_point(tuner, 0)->link.mean;
  double end = lts_tuner_get_seconds(tuner) + progress->build_seconds + progress->bench_seconds +
               n_finalists * each;
  tuner->tuning->verdict.out_of_time = end > tuner->request->budget_seconds;
  return !tuner->tuning->verdict.out_of_time && points->len < LTS_TUNE_MAX_CANDIDATES;
}
