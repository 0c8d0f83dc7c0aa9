/* The Pareto front, and the one point to recommend. */
#include "core/tune/tune-private.h"

/* A difference above this share that is not significant is called unproven, not noise. */
#define MOST_NOISE 0.05

const char *const lts_goal_names[] = {"size", "speed", "link-time", NULL};

/* By the measure of `goal`; lower is better. It is 0 for all points if that is not measured. */
static double get_cost(const LtsTuner *tuner, const LtsTunePoint *point, LtsGoal goal) {
  if (goal == LTS_GOAL_SIZE)
    return (double)point->bytes;
  if (goal == LTS_GOAL_LINK_TIME)
    return point->link.mean;
  return tuner->request->bench.score == LTS_SCORE_RATE ? -point->score.mean : point->score.mean;
}

static gboolean competes(const LtsTuner *tuner, const LtsTunePoint *point) {
  return !point->failure && (point->finalist || !tuner->progress.in_final);
}

/* Of two that are equal in everything, the earlier one wins: it has no more changes. */
static gboolean dominates(const LtsTuner *tuner, guint winner, guint loser) {
  /* Until its final, a sweep has points that are not scored yet. */
  if (!lts_tuner_get_point(tuner, winner)->score.n != !lts_tuner_get_point(tuner, loser)->score.n)
    return FALSE;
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
  double own = point->score.mean, usual = baseline->score.mean;
  return (tuner->request->bench.score == LTS_SCORE_RATE ? usual / own : own / usual) - 1;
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
  gboolean by_score = goal == LTS_GOAL_SPEED;
  /* A load that changes from round to round spreads the measurements, but not their ratios. With
   * few rounds on a steady machine, the measurements themselves prove more. */
  double paired =
      lts_sample_count_sigmas_from_zero(by_score ? point->score_ratios : point->link_ratios);
  double apart = by_score ? lts_sample_count_sigmas(baseline->score, point->score, 0)
                          : lts_sample_count_sigmas(baseline->link, point->link, 0);
  return fmax(paired, apart) >= LTS_SIGMAS_LIKELY;
}

/* The share by which it costs more than the baseline. */
static double get_excess(const LtsTuner *tuner, const LtsTunePoint *point, LtsGoal goal) {
  double usual = get_cost(tuner, lts_tuner_get_point(tuner, 0), goal);
  double own = get_cost(tuner, point, goal);
  return own == usual ? 0 : (own - usual) / fabs(usual);
}

static LtsTuneDifference judge(const LtsTuner *tuner, const LtsTunePoint *point, LtsGoal goal) {
  double excess = get_excess(tuner, point, goal);
  if (goal == LTS_GOAL_SPEED && !tuner->trials->bench)
    return LTS_DIFFERENCE_UNMEASURED;
  if (excess == 0)
    return LTS_DIFFERENCE_NONE;
  if (goal == LTS_GOAL_SIZE || differs_beyond_noise(tuner, point, goal))
    return excess > 0 ? LTS_DIFFERENCE_WORSE : LTS_DIFFERENCE_BETTER;
  return fabs(excess) <= MOST_NOISE ? LTS_DIFFERENCE_NOISE : LTS_DIFFERENCE_UNPROVEN;
}

static double find_worst_slowdown(const LtsTuner *tuner, const LtsTunePoint *point) {
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  double margin = hypot(lts_sample_get_margin(point->score) / point->score.mean,
                        lts_sample_get_margin(baseline->score) / baseline->score.mean);
  double worst =
      get_slowdown(tuner, point) + fmin(margin, lts_sample_get_margin(point->score_ratios));
  return point != baseline && worst > tuner->request->max_slowdown + 1e-9 ? worst : NAN;
}

void lts_tuner_recommend(LtsTuner *tuner) {
  LtsTuneVerdict *verdict = &tuner->tuning->verdict;
  LtsGoal goal = tuner->request->goal;
  verdict->best = lts_tuner_rank(tuner);
  for (guint i = 1; i < tuner->tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    LtsTuneDifference difference = judge(tuner, point, goal);
    if (competes(tuner, point) && point->within_limits && beats(tuner, i, verdict->recommended) &&
        (difference == LTS_DIFFERENCE_BETTER || difference == LTS_DIFFERENCE_NONE))
      verdict->recommended = i;
  }
  const LtsTunePoint *recommended = lts_tuner_get_point(tuner, verdict->recommended);
  const LtsTunePoint *best = lts_tuner_get_point(tuner, verdict->best);
  verdict->speed = judge(tuner, recommended, LTS_GOAL_SPEED);
  verdict->worst_slowdown = find_worst_slowdown(tuner, recommended);
  verdict->lead = judge(tuner, best, goal);
  verdict->lead_share = fabs(get_excess(tuner, best, goal));
  tuner->tuning->is_done = TRUE;
}
