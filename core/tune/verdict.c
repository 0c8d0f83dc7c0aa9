/* The Pareto front, and the one point to recommend. */
#include "core/tune/tune-private.h"

#include "core/analysis/sentences.h"
#include "core/base/i18n.h"

/* A difference above this share that is not significant is called unproven, not noise. */
#define MOST_NOISE 0.05

/* By the measure of `goal`; lower is better. It is 0 for all points if that is not measured. */
static double get_cost(const LtsTuner *tuner, const LtsTunePoint *point, LtsGoal goal) {
  if (goal == LTS_GOAL_SIZE)
    return (double)point->bytes;
  if (goal == LTS_GOAL_LINK_TIME)
    return point->link.mean;
  return tuner->request->bench.score == LTS_SCORE_RATE ? -point->score.mean : point->score.mean;
}

static gboolean competes(const LtsTuner *tuner, const LtsTunePoint *point) {
  return !point->failure && (point->finalist || !tuner->in_final);
}

/* Of two that are equal in everything, the earlier one wins: it has no more changes. */
static gboolean dominates(const LtsTuner *tuner, guint winner, guint loser) {
  gboolean better = winner < loser;
  for (LtsGoal goal = 0; lts_goal_names[goal]; goal++) {
    double lead = get_cost(tuner, lts_tuner_get_point(tuner, loser), goal) -
                  get_cost(tuner, lts_tuner_get_point(tuner, winner), goal);
    if (lead < 0)
      return FALSE;
    better |= lead > 0;
  }
  return better;
}

static double get_slowdown(const LtsTuner *tuner, const LtsTunePoint *point) {
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  if (point->score.n == 0 || baseline->score.n == 0)
    return 0;
  return lts_score_get_slowdown(tuner->request->bench.score, baseline->score.mean,
                                point->score.mean);
}

static gboolean is_within_limits(const LtsTuner *tuner, const LtsTunePoint *point) {
  const double rounding = 1e-12;
  double growth = (double)point->bytes / (double)lts_tuner_get_point(tuner, 0)->bytes - 1;
  return growth <= tuner->request->max_growth + rounding &&
         get_slowdown(tuner, point) <= tuner->request->max_slowdown + rounding;
}

static gboolean beats(const LtsTuner *tuner, guint one, guint other) {
  LtsGoal goal = tuner->request->goal;
  double lead = get_cost(tuner, lts_tuner_get_point(tuner, other), goal) -
                get_cost(tuner, lts_tuner_get_point(tuner, one), goal);
  return lead > 0 || (lead == 0 && dominates(tuner, one, other));
}

guint lts_tuner_rank(LtsTuner *tuner) {
  guint n_points = tuner->tuning->points->len;
  guint best = 0;
  for (guint i = 0; i < n_points; i++) {
    LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    point->within_limits = !point->failure && is_within_limits(tuner, point);
    point->on_front = competes(tuner, point);
    for (guint other = 0; other < n_points && point->on_front; other++)
      if (competes(tuner, lts_tuner_get_point(tuner, other)) && dominates(tuner, other, i))
        point->on_front = FALSE;
    if (competes(tuner, point) && point->within_limits && beats(tuner, i, best))
      best = i;
  }
  return best;
}

static gboolean differs_beyond_noise(const LtsTuner *tuner, const LtsTunePoint *point,
                                     LtsGoal goal) {
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  if (goal == LTS_GOAL_SIZE)
    return TRUE;
  gboolean by_score = goal == LTS_GOAL_SPEED;
  /* A load that changes from round to round spreads the measurements, but not their ratios. With
   * few rounds on a steady machine, the measurements themselves prove more. */
  double paired =
      lts_sample_count_sigmas_from_zero(by_score ? point->score_ratios : point->link_ratios);
  double apart = by_score ? lts_sample_count_sigmas(baseline->score, point->score, 0)
                          : lts_sample_count_sigmas(baseline->link, point->link, 0);
  return fmax(paired, apart) >= LTS_SIGMAS_LIKELY;
}

static gboolean is_slight(double before, double after) {
  return fabs(after / before - 1) <= MOST_NOISE;
}

static void describe_speed(const LtsTuner *tuner, const LtsTunePoint *point, char **text) {
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  LtsFigure change = lts_format_growth(baseline->score.mean, point->score.mean);
  double slowdown = get_slowdown(tuner, point);
  if (!tuner->trials->bench)
    lts_text_continue(text, _("No benchmark ran it, so test the program before you commit this."));
  else if (point->score.mean == baseline->score.mean)
    lts_text_continue(text, _("Its score is the same."));
  else if (!differs_beyond_noise(tuner, point, LTS_GOAL_SPEED))
    lts_text_continue(
        text,
        is_slight(baseline->score.mean, point->score.mean)
            ? _("Its score differs by %s, which is noise.")
            : _("Its score differs by %s, but the scores vary too much to tell whether "
                "that is real."),
        change.text);
  else
    lts_text_continue(text,
                      slowdown > 0 ? _("It is slower: the score changes by %s.")
                                   : _("It is faster: the score changes by %s."),
                      change.text);
  double margin = hypot(lts_sample_get_margin(point->score) / point->score.mean,
                        lts_sample_get_margin(baseline->score) / baseline->score.mean);
  margin = fmin(margin, lts_sample_get_margin(point->score_ratios));
  if (slowdown + margin > tuner->request->max_slowdown + 1e-9)
    lts_text_continue(
        text,
        _("The noise leaves room for it to be %s slower, which is past the limit; more "
          "rounds or a steadier score would settle that."),
        lts_format_percent(slowdown + margin).text);
}

static void describe_winner(const LtsTuner *tuner, const LtsTunePoint *point, char **text) {
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  lts_text_continue(text, _("Use %s (run %d)."), point->changes, (int)point->run);
  lts_text_continue(text, _("Against the baseline its size changes by %s."),
                    lts_format_growth((double)baseline->bytes, (double)point->bytes).text);
  if (tuner->request->goal == LTS_GOAL_LINK_TIME)
    lts_text_continue(text, _("Its link time changes by %s."),
                      lts_format_growth(baseline->link.mean, point->link.mean).text);
  describe_speed(tuner, point, text);
}

static void describe_unproven(const LtsTuner *tuner, const LtsTunePoint *point, char **text) {
  double before = fabs(get_cost(tuner, lts_tuner_get_point(tuner, 0), tuner->request->goal));
  double after = fabs(get_cost(tuner, point, tuner->request->goal));
  if (is_slight(before, after))
    lts_text_continue(text, _("%s measured best, but its difference from the baseline is noise."),
                      point->changes);
  else
    lts_text_continue(
        text,
        _("%s measured best, by %s, but the measurements vary too much to tell whether "
          "that is real; more rounds or an idle machine would settle it."),
        point->changes, lts_format_percent(fabs(after / before - 1)).text);
}

void lts_tuner_recommend(LtsTuner *tuner) {
  LtsTuning *tuning = tuner->tuning;
  LtsGoal goal = tuner->request->goal;
  guint best = lts_tuner_rank(tuner);
  for (guint i = 1; i < tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    if (competes(tuner, point) && point->within_limits && beats(tuner, i, tuning->recommended) &&
        (differs_beyond_noise(tuner, point, goal) ||
         get_cost(tuner, point, goal) == get_cost(tuner, lts_tuner_get_point(tuner, 0), goal)))
      tuning->recommended = i;
  }
  tuning->is_noise = best != tuning->recommended;

  char **text = &tuning->verdict;
  if (tuning->recommended > 0)
    describe_winner(tuner, lts_tuner_get_point(tuner, tuning->recommended), text);
  else if (!tuning->is_noise)
    lts_text_continue(text, _("Keep the baseline: nothing that was tried and allowed beats it."));
  else
    lts_text_continue(text, _("Keep the baseline."));
  if (tuning->is_noise)
    describe_unproven(tuner, lts_tuner_get_point(tuner, best), text);
  if (tuner->out_of_time)
    lts_text_continue(text, _("The budget ended the search; a larger one may find more."));
}
