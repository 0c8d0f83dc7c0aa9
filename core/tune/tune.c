/* A session builds the baseline, then the candidates, and ends with a final.
 *
 * A search picks whatever measured best, which favours lucky measurements. So the final drops them
 * and measures afresh, in rounds that give each finalist a turn: a machine that slows down then
 * slows them all alike, and each is held against the baseline of its own round.
 */
#include "core/tune/tune-private.h"

#include "core/base/i18n.h"

#define SCREENING_RUNS 3
#define LINK_ROUNDS 5

static const LtsHash *find_uncollected_program(const LtsTuner *tuner) {
  for (guint i = 0; i < tuner->tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    if (point->run && lts_settings_get(point->settings, LTS_KNOB_GC_SECTIONS) == 0)
      return &point->program;
  }
  return NULL;
}

static gboolean build_point(LtsTuner *tuner, LtsTunePoint *point, GError **error) {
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

/* Runs the benchmark until the point has `n_runs` scores, and tells the caller of it. */
static gboolean measure(LtsTuner *tuner, guint position, guint n_runs, GError **error) {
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
    return lts_fail(error, LTS_ERROR_TOOL, _("the baseline itself fails: %s"), failure);
  if (tuner->trials->bench)
    tuner->tuning->score = lts_bench_get_kind(tuner->trials->bench);
  lts_tuner_rank(tuner);
  if (tuner->request->on_point)
    tuner->request->on_point(tuner->tuning, position, tuner->request->build.data);
  return TRUE;
}

static gboolean screen(LtsTuner *tuner, guint position, GError **error) {
  /* A sweep only has to learn early that the benchmark works at all. */
  if (!tuner->tuning->is_search)
    return measure(tuner, position, position == 0, error);
  gboolean is_steady = position > 0 && lts_bench_is_steady(lts_tuner_get_point(tuner, 0)->score);
  return measure(tuner, position, is_steady ? 1 : SCREENING_RUNS, error);
}

/* Takes `untried` over. */
static gboolean try_point(LtsTuner *tuner, LtsTunePoint *untried, GError **error) {
  g_autoptr(LtsTunePoint) point = untried;
  if (!build_point(tuner, point, error))
    return FALSE;
  GPtrArray *points = tuner->tuning->points;
  for (guint i = 0; i < points->len; i++)
    copy_score(points->pdata[i], point);
  g_ptr_array_add(points, g_steal_pointer(&point));
  lts_tuner_save(tuner);
  return screen(tuner, points->len - 1, error);
}

static guint count_bench_rounds(const LtsTuner *tuner) {
  if (!tuner->trials->bench)
    return 0;
  return lts_bench_count_rounds(&tuner->request->bench, lts_tuner_get_point(tuner, 0)->score);
}

static guint count_link_rounds(const LtsTuner *tuner) {
  if (tuner->request->goal != LTS_GOAL_LINK_TIME)
    return 0;
  return tuner->request->bench.rounds ? tuner->request->bench.rounds : LINK_ROUNDS;
}

/* Whether one more candidate, and the final with it, fit in the budget. */
static gboolean has_time(LtsTuner *tuner) {
  GPtrArray *points = tuner->tuning->points;
  guint n_finalists = 2;
  for (guint i = 1; i < points->len; i++)
    n_finalists += lts_tuner_get_point(tuner, i)->on_front;
  double each = count_bench_rounds(tuner) * tuner->progress.bench_seconds +
                count_link_rounds(tuner) * lts_tuner_get_point(tuner, 0)->link.mean;
  double spent = lts_tuner_get_seconds(tuner);
  return spent + spent / points->len + n_finalists * each <= tuner->request->budget_seconds;
}

static gboolean search(LtsTuner *tuner, GError **error) {
  while (tuner->tuning->points->len < LTS_TUNE_MAX_CANDIDATES) {
    g_autoptr(LtsTunePoint) point = lts_tuner_propose(tuner);
    tuner->tuning->verdict.out_of_time = point && !has_time(tuner);
    if (!point || tuner->tuning->verdict.out_of_time)
      break;
    if (!try_point(tuner, g_steal_pointer(&point), error))
      return FALSE;
  }
  return TRUE;
}

static void choose_finalists(LtsTuner *tuner) {
  guint best = lts_tuner_rank(tuner);
  gboolean remeasures =
      tuner->tuning->is_search && (count_bench_rounds(tuner) || count_link_rounds(tuner));
  for (guint i = 0; i < tuner->tuning->points->len; i++) {
    LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    point->finalist = !point->failure && (!remeasures || i == 0 || i == best || point->on_front);
    if (point->finalist)
      point->score = (LtsSample){0};
    if (point->finalist && remeasures)
      point->link = (LtsSample){0};
  }
  tuner->progress.in_final = TRUE;
}

/* Ends with the finalists chosen. */
static gboolean explore(LtsTuner *tuner, GPtrArray *candidates, GError **error) {
  for (guint i = 0; i < tuner->tuning->n_resumed; i++)
    if (!(tuner->progress.in_final ? measure(tuner, i, 0, error) : screen(tuner, i, error)))
      return FALSE;
  if (tuner->progress.in_final)
    return TRUE;
  for (guint i = 0; i < candidates->len; i++) {
    LtsTunePoint *point = lts_tuner_new_point(tuner, candidates->pdata[i]);
    if (point && !try_point(tuner, point, error))
      return FALSE;
  }
  if (tuner->tuning->is_search && !search(tuner, error))
    return FALSE;
  choose_finalists(tuner);
  return TRUE;
}

/* A resumed final goes through its earlier rounds again, and measures nothing in them. */
static void add_ratio(LtsSample *ratios, LtsSample own, LtsSample baseline, guint round) {
  if (ratios->n == round && own.n == round + 1 && baseline.n == round + 1)
    lts_sample_add(ratios, log(own.latest / baseline.latest));
}

static gboolean run_round(LtsTuner *tuner, guint round, GError **error) {
  guint n_points = tuner->tuning->points->len;
  gboolean links = round < count_link_rounds(tuner);
  guint n_scores = MIN(round + 1, count_bench_rounds(tuner));
  for (guint turn = 0; turn < n_points; turn++) {
    /* Every other round goes backwards, so that no point always follows the same one. */
    guint position = round % 2 ? n_points - 1 - turn : turn;
    LtsTunePoint *point = lts_tuner_get_point(tuner, position);
    if (!point->finalist || point->failure)
      continue;
    if ((links && point->link.n <= round && !build_point(tuner, point, error)) ||
        !measure(tuner, position, n_scores, error))
      return FALSE;
  }
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  for (guint i = 1; i < n_points; i++) {
    LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    add_ratio(&point->link_ratios, point->link, baseline->link, round);
    add_ratio(&point->score_ratios, point->score, baseline->score, round);
  }
  lts_tuner_save(tuner);
  return TRUE;
}

static gboolean check_request(const LtsTuneRequest *request, GError **error) {
  if (!request->bench.command &&
      (request->goal == LTS_GOAL_SPEED || request->max_slowdown != LTS_NO_LIMIT))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("speed is measured by a benchmark, such as --bench '{} input.txt'"));
  if (request->bench.rounds == 1)
    return lts_fail(error, LTS_ERROR_USAGE, _("it takes at least 2 rounds to know the noise"));
  return TRUE;
}

LtsTuning *lts_tune(LtsStore *store, const LtsTuneRequest *request, GCancellable *cancellable,
                    GError **error) {
  gint64 start = g_get_monotonic_time();
  g_autoptr(GPtrArray) candidates =
      check_request(request, error) ? lts_tune_list_candidates(request, error) : NULL;
  g_autoptr(LtsTrials) trials =
      candidates ? lts_trials_new(store, request->build.recipe, &request->bench, cancellable, error)
                 : NULL;
  if (!trials)
    return NULL;
  g_autoptr(LtsTuning) tuning = g_new(LtsTuning, 1);
  *tuning = (LtsTuning){request->goal, request->bench.score, candidates->len == 1,
                        g_ptr_array_new_with_free_func((GDestroyNotify)lts_tune_point_free)};
  LtsTuner tuner = {request, trials, tuning, .start = start};
  if (!request->restart)
    lts_tuner_resume(&tuner);

  gboolean done = explore(&tuner, candidates, error);
  for (guint round = 0; done && round < MAX(count_bench_rounds(&tuner), count_link_rounds(&tuner));
       round++)
    done = run_round(&tuner, round, error);
  if (done || (tuning->points->len > 0 && lts_tuner_get_point(&tuner, 0)->failure))
    lts_tuner_forget(&tuner);
  else
    lts_tuner_save(&tuner);
  if (!done)
    return NULL;
  lts_tuner_recommend(&tuner);
  return g_steal_pointer(&tuning);
}

void lts_tuning_free(LtsTuning *tuning) {
  g_ptr_array_unref(tuning->points);
  g_free(tuning);
}
