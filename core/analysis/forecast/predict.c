/* A remark gives a threshold, but not where it came from. LLVM starts from one of a few knobs and
 * adds bonuses in fixed proportions, so the number itself tells which knob and which bonuses. */
#include "core/analysis/forecast/predict.h"
#include "core/store/outcomes.h"

/* The whole vector bonus is granted at the start, and taken back at the end from a callee with
 * little vector code. A refusal that still has it was given up before the end. */
#define WHOLE_VECTOR_BONUS 150
static const LtsBonuses possible_bonuses[] = {
    {0, 0}, {50, 0}, {0, WHOLE_VECTOR_BONUS}, {50, WHOLE_VECTOR_BONUS}, {0, 75}, {50, 75},
};

static gint64 get_base(LtsCallClass call, const LtsSettings *settings) {
  double ordinary = lts_settings_get_inline_threshold(settings);
  /* Setting inline-threshold switches off the lower thresholds that are not set as well. */
  gboolean is_explicit = settings->is_set[LTS_KNOB_INLINE_THRESHOLD];
  switch (call) {
  case LTS_CALL_HINTED:
    return (gint64)MAX(ordinary, lts_settings_get(settings, LTS_KNOB_INLINEHINT_THRESHOLD));
  case LTS_CALL_HOT:
    return (gint64)lts_settings_get(settings, LTS_KNOB_HOT_CALLSITE_THRESHOLD);
  case LTS_CALL_COLD:
    return (gint64)MIN(ordinary,
                       lts_settings_get(settings, LTS_KNOB_INLINE_COLD_CALLSITE_THRESHOLD));
  case LTS_CALL_COLD_CALLEE:
    if (is_explicit && !settings->is_set[LTS_KNOB_INLINECOLD_THRESHOLD])
      return (gint64)ordinary;
    return (gint64)MIN(ordinary, lts_settings_get(settings, LTS_KNOB_INLINECOLD_THRESHOLD));
  case LTS_CALL_FOR_SIZE:
    return is_explicit ? (gint64)ordinary : 50;
  default:
    return (gint64)ordinary;
  }
}

static gint64 add_bonuses(gint64 base, LtsBonuses bonuses) {
  return base + base * bonuses.one_block / 100 + base * bonuses.vector / 100;
}

static LtsPrediction judge(const LtsInline *decision, gint64 base, LtsBonuses bonuses) {
  gboolean was_done = lts_inline_is_done(decision);
  gboolean is_partial = !was_done && bonuses.vector == WHOLE_VECTOR_BONUS;
  if (is_partial)
    bonuses.vector = 0;
  gboolean fits = decision->cost < MAX(add_bonuses(base, bonuses), 1);
  if (fits == was_done)
    return LTS_PREDICT_SAME;
  return is_partial ? LTS_PREDICT_UNSURE : LTS_PREDICT_FLIPS;
}

gboolean lts_inline_find_origin(const LtsInline *decision, const LtsSettings *settings,
                                LtsThresholdOrigin *origin) {
  if (!decision->has_cost ||
      (decision->verdict != LTS_INLINE_DONE && decision->verdict != LTS_INLINE_TOO_COSTLY))
    return FALSE;
  for (LtsCallClass call = 0; call < LTS_N_CALL_CLASSES; call++)
    for (gsize i = 0; i < G_N_ELEMENTS(possible_bonuses); i++) {
      *origin = (LtsThresholdOrigin){call, get_base(call, settings), possible_bonuses[i]};
      /* LLVM's half of the vector bonus is rounded the other way. */
      if (ABS(add_bonuses(origin->base, origin->bonuses) - decision->threshold) <=
          (origin->bonuses.vector == 75))
        return TRUE;
    }
  return FALSE;
}

LtsPrediction lts_inline_predict(const LtsInline *decision, const LtsSettings *before,
                                 const LtsSettings *after) {
  LtsThresholdOrigin origin;
  if (!lts_inline_find_origin(decision, before, &origin))
    return LTS_PREDICT_SAME;
  gint64 base = get_base(origin.call, after);
  return base == origin.base ? LTS_PREDICT_SAME : judge(decision, base, origin.bonuses);
}

LtsKnob lts_call_class_get_knob(LtsCallClass call) {
  static const LtsKnob knobs[] = {
      [LTS_CALL_ORDINARY] = LTS_KNOB_INLINE_THRESHOLD,
      [LTS_CALL_HINTED] = LTS_KNOB_INLINEHINT_THRESHOLD,
      [LTS_CALL_HOT] = LTS_KNOB_HOT_CALLSITE_THRESHOLD,
      [LTS_CALL_COLD] = LTS_KNOB_INLINE_COLD_CALLSITE_THRESHOLD,
      [LTS_CALL_COLD_CALLEE] = LTS_KNOB_INLINECOLD_THRESHOLD,
      [LTS_CALL_FOR_SIZE] = LTS_KNOB_INLINE_THRESHOLD,
  };
  return knobs[call];
}

gboolean lts_inline_flip(const LtsInline *decision, LtsSettings *settings) {
  LtsThresholdOrigin origin;
  gboolean was_done = lts_inline_is_done(decision);
  /* A cost below 1 passes any threshold. */
  if (!lts_inline_find_origin(decision, settings, &origin) || (was_done && decision->cost < 1))
    return FALSE;
  LtsBonuses bonuses = origin.bonuses;
  if (!was_done && bonuses.vector == WHOLE_VECTOR_BONUS)
    bonuses.vector = 0;
  gint64 base = (gint64)decision->cost * 100 / (100 + bonuses.one_block + bonuses.vector);
  while (add_bonuses(base, bonuses) <= decision->cost)
    base++;
  if (base > G_MAXINT32 / 4)
    return FALSE;
  base -= was_done;
  lts_settings_set(settings, lts_call_class_get_knob(origin.call), (double)base);
  /* The ordinary threshold is a floor for hinted calls, and a ceiling for cold ones. */
  if (get_base(origin.call, settings) != base)
    lts_settings_set(settings, LTS_KNOB_INLINE_THRESHOLD, (double)base);
  return TRUE;
}

gboolean lts_settings_differ_in_inlining(const LtsSettings *a, const LtsSettings *b) {
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if ((lts_knob_get_info(knob)->group == LTS_KNOB_GROUP_INLINE || knob == LTS_KNOB_LTO_O) &&
        (a->is_set[knob] != b->is_set[knob] ||
         lts_settings_get(a, knob) != lts_settings_get(b, knob)))
      return TRUE;
  return FALSE;
}

void lts_forecast_predict_inlines(LtsForecast *forecast, const GArray *inlines,
                                  const LtsSettings *before) {
  for (guint i = 0; i < inlines->len; i++) {
    const LtsTally *tally = &g_array_index(inlines, LtsTally, i);
    LtsInline decision = {.cost = tally->amount,
                          .threshold = tally->threshold,
                          .has_cost = TRUE,
                          .verdict = tally->taken ? LTS_INLINE_DONE : LTS_INLINE_TOO_COSTLY};
    LtsPrediction prediction = lts_inline_predict(&decision, before, forecast->link->settings);
    if (prediction == LTS_PREDICT_UNSURE)
      forecast->inlines_unsure += tally->count;
    else if (prediction == LTS_PREDICT_FLIPS)
      *(tally->taken ? &forecast->inlines_lost : &forecast->inlines_gained) += tally->count;
  }
}
