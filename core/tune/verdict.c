/* The Pareto front, and the one point to recommend. */
#include "core/tune/tune-private.h"

#include "core/base/i18n.h"

/* A difference above this share that is not significant is called unproven, not noise. */
#define MOST_NOISE 0.05
/* Counts of instructions that are within this share of each other are as good as equal. */
#define EXACT 0.0005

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

gboolean lts_tuner_is_exact(const LtsTuner *tuner) {
  LtsSample scores = lts_tuner_get_point(tuner, 0)->score;
  return tuner->request->bench.score == LTS_SCORE_INSTRUCTIONS && tuner->tuning->is_search &&
         !tuner->request->bench.rounds &&
         lts_sample_get_deviation(scores) < EXACT / 4 * scores.mean;
}

/* Of the difference of two points' scores, as a share. One score has the baseline's spread. */
static double get_margin(const LtsTuner *tuner, const LtsTunePoint *one,
                         const LtsTunePoint *other) {
  if (lts_tuner_is_exact(tuner))
    return EXACT;
  LtsSample usual = lts_tuner_get_point(tuner, 0)->score;
  LtsSample a = one->score.n > 1 ? one->score : usual;
  LtsSample b = other->score.n > 1 ? other->score : usual;
  double margin = hypot(lts_sample_get_margin(a) / a.mean, lts_sample_get_margin(b) / b.mean);
  if (other == lts_tuner_get_point(tuner, 0))
    margin = fmin(margin, lts_sample_get_margin(one->score_ratios));
  return isnan(margin) ? 0 : margin;
}

/* The share by which it is past the limit of size; negative within it. */
static double get_overgrowth(const LtsTuner *tuner, const LtsTunePoint *point) {
  return (double)point->bytes / (double)lts_tuner_get_point(tuner, 0)->bytes - 1 -
         tuner->request->max_growth;
}

static void hold_against_limits(const LtsTuner *tuner, LtsTunePoint *point) {
  const double rounding = 1e-12;
  gboolean fits = !point->failure && get_overgrowth(tuner, point) <= rounding;
  double excess = get_slowdown(tuner, point) - tuner->request->max_slowdown;
  point->within_limits = fits && excess <= rounding;
  point->is_undecided = fits && !point->within_limits && !lts_tuner_is_exact(tuner) &&
                        excess < get_margin(tuner, point, lts_tuner_get_point(tuner, 0));
}

static gboolean beats(const LtsTuner *tuner, guint one, guint other) {
  LtsGoal goal = tuner->request->goal;
  double lead = get_cost(tuner, lts_tuner_get_point(tuner, other), goal) -
                get_cost(tuner, lts_tuner_get_point(tuner, one), goal);
  return lead > 0 || (lead == 0 && dominates(tuner, one, other));
}

/* A limit below the baseline's size leaves the baseline outside. */
static gboolean replaces(const LtsTuner *tuner, guint one, guint other) {
  const LtsTunePoint *point = lts_tuner_get_point(tuner, one);
  return competes(tuner, point) && point->within_limits &&
         (!lts_tuner_get_point(tuner, other)->within_limits || beats(tuner, one, other));
}

guint lts_tuner_rank(LtsTuner *tuner) {
  guint n_points = tuner->tuning->points->len;
  guint best = 0;
  for (guint i = 0; i < n_points; i++) {
    LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    hold_against_limits(tuner, point);
    point->on_front = competes(tuner, point);
    for (guint other = 0; other < n_points && point->on_front; other++)
      if (competes(tuner, lts_tuner_get_point(tuner, other)) && dominates(tuner, other, i))
        point->on_front = FALSE;
    if (replaces(tuner, i, best))
      best = i;
  }
  return best;
}

static gboolean is_as_fast(const LtsTuner *tuner, const LtsTunePoint *point,
                           const LtsTunePoint *best) {
  return fabs(point->score.mean / best->score.mean - 1) <=
         fmin(get_margin(tuner, point, best), MOST_NOISE);
}

guint lts_tuner_choose_base(LtsTuner *tuner) {
  guint base = lts_tuner_rank(tuner);
  const LtsTunePoint *best = lts_tuner_get_point(tuner, base);
  for (guint i = 0; i < tuner->tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    if (!competes(tuner, point) || point->bytes >= lts_tuner_get_point(tuner, base)->bytes)
      continue;
    if (!best->within_limits ||
        (tuner->request->goal == LTS_GOAL_SPEED && point->within_limits &&
         is_as_fast(tuner, point, best)) ||
        (tuner->request->goal == LTS_GOAL_SIZE && point->is_undecided &&
         get_slowdown(tuner, point) < tuner->request->max_slowdown + MOST_NOISE))
      base = i;
  }
  return base;
}

gboolean lts_tuner_is_open(LtsTuner *tuner, guint position) {
  guint best = lts_tuner_rank(tuner);
  return lts_tuner_get_point(tuner, position)->is_undecided &&
         (beats(tuner, position, best) || !lts_tuner_get_point(tuner, best)->within_limits);
}

static gboolean differs_beyond_noise(const LtsTuner *tuner, const LtsTunePoint *point,
                                     LtsGoal goal) {
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  gboolean by_score = goal == LTS_GOAL_SPEED;
  if (by_score && lts_tuner_is_exact(tuner))
    return !is_as_fast(tuner, point, baseline);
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
  double worst = get_slowdown(tuner, point) +
                 (lts_tuner_is_exact(tuner) ? 0 : get_margin(tuner, point, baseline));
  return point != baseline && worst > tuner->request->max_slowdown + 1e-9 ? worst : NAN;
}

void lts_tuner_recommend(LtsTuner *tuner) {
  LtsTuneVerdict *verdict = &tuner->tuning->verdict;
  LtsGoal goal = tuner->request->goal;
  verdict->best = lts_tuner_rank(tuner);
  verdict->recommended = 0;
  gboolean may_stay = lts_tuner_get_point(tuner, 0)->within_limits;
  for (guint i = 1; i < tuner->tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    LtsTuneDifference difference = judge(tuner, point, goal);
    if (replaces(tuner, i, verdict->recommended) &&
        (!may_stay || difference == LTS_DIFFERENCE_BETTER || difference == LTS_DIFFERENCE_NONE))
      verdict->recommended = i;
  }
  /* Noise is no reason to give bytes away. */
  guint lean = lts_tuner_choose_base(tuner);
  if (goal == LTS_GOAL_SPEED && verdict->recommended > 0 && verdict->recommended == verdict->best &&
      (!may_stay || judge(tuner, lts_tuner_get_point(tuner, lean), goal) == LTS_DIFFERENCE_BETTER))
    verdict->recommended = verdict->best = lean;
  const LtsTunePoint *recommended = lts_tuner_get_point(tuner, verdict->recommended);
  const LtsTunePoint *best = lts_tuner_get_point(tuner, verdict->best);
  verdict->speed = judge(tuner, recommended, LTS_GOAL_SPEED);
  verdict->worst_slowdown = find_worst_slowdown(tuner, recommended);
  verdict->lead = judge(tuner, best, goal);
  verdict->lead_share = fabs(get_excess(tuner, best, goal));
  tuner->tuning->is_done = TRUE;
}

LtsTuneDifference lts_tuner_judge_check(const LtsTuner *tuner) {
  LtsSample usual = lts_tuner_get_point(tuner, 0)->check;
  LtsSample own = lts_tuner_get_point(tuner, tuner->tuning->verdict.recommended)->check;
  if (own.n == 0 || tuner->tuning->verdict.recommended == 0)
    return LTS_DIFFERENCE_UNMEASURED;
  if (own.mean == usual.mean)
    return LTS_DIFFERENCE_NONE;
  if (lts_sample_count_sigmas(usual, own, 0) >= LTS_SIGMAS_LIKELY)
    return (own.mean > usual.mean) == (tuner->request->bench.score == LTS_SCORE_RATE)
               ? LTS_DIFFERENCE_BETTER
               : LTS_DIFFERENCE_WORSE;
  return fabs(own.mean / usual.mean - 1) <= MOST_NOISE ? LTS_DIFFERENCE_NOISE
                                                       : LTS_DIFFERENCE_UNPROVEN;
}

const char *lts_tuning_rate(const LtsTuning *tuning, const LtsTunePoint *point) {
  if (point->failure)
    return N_("disqualified");
  if (point->is_undecided)
    return N_("too noisy to tell");
  if (!point->within_limits)
    return N_("past a limit");
  if (tuning->is_done && point == tuning->points->pdata[tuning->verdict.recommended])
    return N_("recommended");
  return point->on_front ? N_("on the front") : NULL;
}
