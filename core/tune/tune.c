/* A session builds the baseline, then the candidates, and ends with a final.
 *
 * A search picks whatever measured best, which favours lucky measurements. So the final drops them
 * and measures afresh, in rounds that give each finalist a turn: a machine that slows down then
 * slows them all alike, and each is held against the baseline of its own round.
 */
#include "core/tune/tune-private.h"

#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/store/targets.h"
#include "core/tune/calls/search.h"
#include "core/tune/saved.h"

/* While noise leaves a limit open, the final takes up to this many times its rounds. */
#define MOST_OVERTIME 3
/* The moves that reuse every backend. */
#define FREE_MOVES 2

static gboolean search_knobs(LtsTuner *tuner, guint n_moves, GError **error) {
  for (guint i = 0; i < n_moves; i++) {
    g_autoptr(LtsTunePoint) point = lts_tuner_propose(tuner);
    tuner->tuning->verdict.out_of_time = FALSE;
    if (!point || tuner->progress.next_move >= n_moves || !lts_tuner_has_time(tuner))
      break;
    if (lts_tuner_try(tuner, point->settings, error) == LTS_NONE)
      return FALSE;
  }
  return TRUE;
}

/* Single calls and knobs take turns, each from the best that the other has found. */
static gboolean search_both(LtsTuner *tuner, GError **error) {
  g_autoptr(LtsCallSearch) calls = lts_call_search_new(tuner, error);
  if (!calls || !search_knobs(tuner, FREE_MOVES, error))
    return FALSE;
  for (guint n_points = 0; n_points < tuner->tuning->points->len;) {
    if (!lts_call_search_run(calls, error))
      return FALSE;
    n_points = tuner->tuning->points->len;
    if (!search_knobs(tuner, G_MAXUINT, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean search(LtsTuner *tuner, const GPtrArray *known, GError **error) {
  for (guint target = 0; target < tuner->trials->targets->len; target++) {
    g_autoptr(LtsRun) baseline =
        lts_trials_load_run(tuner->trials, lts_tuner_get_point(tuner, 0)->run, target, error);
    if (!baseline)
      return FALSE;
    const LtsIndex *index = baseline->link->index;
    tuner->has_profile |= baseline->line->backend.sample_profile != NULL;
    for (guint32 i = 0; i < index->n_edges; i++)
      tuner->has_profile |= index->edges[i].hotness != LTS_HOTNESS_UNKNOWN;
  }
  for (guint i = 0; i < known->len; i++) {
    g_autofree char *text = lts_settings_format(known->pdata[i]);
    if ((g_hash_table_contains(tuner->recalled, text) || lts_tuner_has_time(tuner)) &&
        lts_tuner_try(tuner, known->pdata[i], error) == LTS_NONE)
      return FALSE;
  }
  return tuner->request->calls ? search_both(tuner, error) : search_knobs(tuner, G_MAXUINT, error);
}

static void choose_finalists(LtsTuner *tuner) {
  guint best = lts_tuner_rank(tuner);
  guint base = lts_tuner_choose_base(tuner);
  gboolean is_exact = lts_tuner_is_exact(tuner);
  gboolean remeasures = tuner->tuning->is_search &&
                        (lts_tuner_count_bench_rounds(tuner) || lts_tuner_count_link_rounds(tuner));
  for (guint i = 0; i < tuner->tuning->points->len; i++) {
    LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    point->finalist =
        !point->failure && (!remeasures || i == 0 || i == best || i == base || point->on_front);
    if (point->finalist && !is_exact)
      point->score = (LtsSample){0};
    if (point->finalist && remeasures)
      point->link = (LtsSample){0};
  }
  tuner->progress.in_final = TRUE;
}

/* Ends with the finalists chosen. */
static gboolean explore(LtsTuner *tuner, GPtrArray *candidates, GError **error) {
  for (guint i = 0; i < tuner->tuning->n_resumed; i++)
    if (!(tuner->progress.in_final ? lts_tuner_measure(tuner, i, 0, error)
                                   : lts_tuner_screen(tuner, i, error)))
      return FALSE;
  if (tuner->progress.in_final)
    return TRUE;
  g_autoptr(GPtrArray) known = lts_tuner_recall(tuner, error);
  if (!known)
    return FALSE;
  for (guint i = 0; i < candidates->len; i++)
    if (lts_tuner_try(tuner, candidates->pdata[i], error) == LTS_NONE)
      return FALSE;
  if (tuner->tuning->is_search && !search(tuner, known, error))
    return FALSE;
  choose_finalists(tuner);
  return TRUE;
}

/* A resumed final goes through its earlier rounds again, and measures nothing in them. */
static void add_ratio(LtsSample *ratios, LtsSample own, LtsSample baseline, guint round) {
  if (ratios->n == round && own.n == round + 1 && baseline.n == round + 1)
    lts_sample_add(ratios, log(own.latest / baseline.latest));
}

static gboolean run_round(LtsTuner *tuner, guint round, gboolean is_overtime, GError **error) {
  guint n_points = tuner->tuning->points->len;
  gboolean links = round < lts_tuner_count_link_rounds(tuner);
  guint n_scores = is_overtime ? round + 1 : MIN(round + 1, lts_tuner_count_bench_rounds(tuner));
  for (guint turn = 0; turn < n_points; turn++) {
    /* Every other round goes backwards, so that no point always follows the same one. */
    guint position = round % 2 ? n_points - 1 - turn : turn;
    LtsTunePoint *point = lts_tuner_get_point(tuner, position);
    if (!point->finalist || point->failure)
      continue;
    if ((links && point->link.n <= round && !lts_tuner_build(tuner, point, error)) ||
        !lts_tuner_measure(tuner, position, n_scores, error))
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

static gboolean has_open_finalist(LtsTuner *tuner) {
  for (guint i = 1; i < tuner->tuning->points->len; i++)
    if (lts_tuner_get_point(tuner, i)->finalist && lts_tuner_is_open(tuner, i))
      return TRUE;
  return FALSE;
}

static gboolean run_final(LtsTuner *tuner, GError **error) {
  guint round = 0;
  for (; round < MAX(lts_tuner_count_bench_rounds(tuner), lts_tuner_count_link_rounds(tuner));
       round++)
    if (!run_round(tuner, round, FALSE, error))
      return FALSE;
  for (guint end = tuner->request->bench.rounds ? 0 : round * MOST_OVERTIME;
       round < end && has_open_finalist(tuner); round++)
    if (!run_round(tuner, round, TRUE, error))
      return FALSE;
  return TRUE;
}

/* A point that fails the second benchmark is disqualified, and the next takes its place. */
static gboolean recommend(LtsTuner *tuner, LtsTrials *second, const LtsBenchSpec *spec,
                          GError **error) {
  LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  LtsTunePoint *point;
  do {
    lts_tuner_recommend(tuner);
    point = lts_tuner_get_point(tuner, tuner->tuning->verdict.recommended);
    if (!lts_tuner_confirm(tuner, error))
      return FALSE;
    while (second && point != baseline && !point->failure &&
           point->check.n <
               (lts_tuner_is_exact(tuner) ? 2 : lts_bench_count_rounds(spec, point->check))) {
      g_autofree char *failure = NULL;
      if (!lts_trials_score(second, baseline->program, &baseline->check, &failure, error))
        return FALSE;
      if (failure)
        return lts_fail(error, LTS_ERROR_TOOL,
                        _("the starting point fails the second benchmark: %s"), failure);
      if (!lts_trials_score(second, point->program, &point->check, &point->failure, error))
        return FALSE;
    }
  } while (point->failure);
  tuner->tuning->verdict.check = lts_tuner_judge_check(tuner);
  return TRUE;
}

static gboolean check_request(const LtsTuneRequest *request, GError **error) {
  if (!request->bench.command &&
      (request->goal == LTS_GOAL_SPEED || request->max_slowdown != LTS_NO_LIMIT))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("speed is measured by a benchmark, such as --bench '{} input.txt'"));
  if (request->check_command && !request->bench.command)
    return lts_fail(error, LTS_ERROR_USAGE, _("--check-bench needs a --bench"));
  if (request->calls &&
      (request->sweeps || request->presets || request->goal == LTS_GOAL_LINK_TIME))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("--calls is a search for size or speed, without --sweep and --preset"));
  if (request->pgo.words && (!request->bench.command || request->goal == LTS_GOAL_LINK_TIME))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("--pgo trains on a --bench, and is for size or speed"));
  if (request->profile && !lts_output_check(request->profile, NULL, error))
    return FALSE;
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
  LtsBenchSpec check = request->bench;
  check.command = request->check_command;
  g_autoptr(LtsTrials) second =
      trials && check.command
          ? lts_trials_new(store, request->build.recipe, &check, cancellable, error)
          : NULL;
  if (!trials || (check.command && !second))
    return NULL;
  if (request->calls && lts_store_is_project(store) && !lts_store_get_target(store)) {
    lts_fail(error, LTS_ERROR_USAGE,
             _("a list of single calls is for one link; name it with --target"));
    return NULL;
  }
  if (request->calls && trials->targets->len > 1) {
    lts_fail(error, LTS_ERROR_USAGE,
             _("--calls works on one link of a project; add --target NAME"));
    return NULL;
  }
  g_autoptr(LtsTuning) tuning = g_new(LtsTuning, 1);
  *tuning = (LtsTuning){request->goal, request->bench.score, candidates->len == 1,
                        g_ptr_array_new_with_free_func((GDestroyNotify)lts_tune_point_free),
                        .rivals = lts_rivals_new()};
  g_autoptr(GHashTable) recalled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  LtsTuner tuner = {request,
                    trials,
                    tuning,
                    .start = start,
                    .recalled = recalled,
                    .session = {0, "tune", request->bench.command, .inputs = trials->inputs,
                                .workload = lts_bench_identify(&request->bench)}};
  if (!request->restart)
    lts_tuner_resume(&tuner);

  gboolean done = explore(&tuner, candidates, error) && run_final(&tuner, error) &&
                  recommend(&tuner, second, &check, error);
  if (done || (tuning->points->len > 0 && lts_tuner_get_point(&tuner, 0)->failure))
    lts_tuner_forget(&tuner);
  else
    lts_tuner_save(&tuner);
  done = done && lts_tuner_try_pgo(&tuner, error);
  gboolean is_stored =
      lts_tuner_store(&tuner, done ? error : NULL) &&
      lts_tuning_save(store, tuner.session.id, request, tuning, done ? error : NULL);
  return is_stored && done ? g_steal_pointer(&tuning) : NULL;
}
