/* A remark gives a threshold, but not where it came from. LLVM starts from one of a few knobs and
 * adds bonuses in fixed proportions, so the number itself tells which knob and which bonuses. */
#include "core/analysis/predict.h"

typedef enum {
  CALL_ORDINARY,
  CALL_HINTED,
  CALL_HOT,
  CALL_COLD,
  CALL_COLD_CALLEE,
  CALL_FOR_SIZE,
  N_CALLS,
} Call;

typedef struct {
  int one_block; /* Percentages of the base. */
  int vector;
} Bonuses;

/* The whole vector bonus is granted at the start, and taken back at the end from a callee with
 * little vector code. A refusal that still has it was given up before the end. */
#define WHOLE_VECTOR_BONUS 150
static const Bonuses possible_bonuses[] = {
    {0, 0}, {50, 0}, {0, WHOLE_VECTOR_BONUS}, {50, WHOLE_VECTOR_BONUS}, {0, 75}, {50, 75},
};

int lts_settings_get_inline_threshold(const LtsSettings *settings) {
  if (!settings->is_set[LTS_KNOB_INLINE_THRESHOLD] &&
      lts_settings_get(settings, LTS_KNOB_LTO_O) > 2)
    return 250;
  return (int)lts_settings_get(settings, LTS_KNOB_INLINE_THRESHOLD);
}

static gint64 get_base(Call call, const LtsSettings *settings) {
  double ordinary = lts_settings_get_inline_threshold(settings);
  /* Setting inline-threshold switches off the lower thresholds that are not set as well. */
  gboolean is_explicit = settings->is_set[LTS_KNOB_INLINE_THRESHOLD];
  switch (call) {
  case CALL_HINTED:
    return (gint64)MAX(ordinary, lts_settings_get(settings, LTS_KNOB_INLINEHINT_THRESHOLD));
  case CALL_HOT:
    return (gint64)lts_settings_get(settings, LTS_KNOB_HOT_CALLSITE_THRESHOLD);
  case CALL_COLD:
    return (gint64)MIN(ordinary,
                       lts_settings_get(settings, LTS_KNOB_INLINE_COLD_CALLSITE_THRESHOLD));
  case CALL_COLD_CALLEE:
    if (is_explicit && !settings->is_set[LTS_KNOB_INLINECOLD_THRESHOLD])
      return (gint64)ordinary;
    return (gint64)MIN(ordinary, lts_settings_get(settings, LTS_KNOB_INLINECOLD_THRESHOLD));
  case CALL_FOR_SIZE:
    return is_explicit ? (gint64)ordinary : 50;
  default:
    return (gint64)ordinary;
  }
}

static gint64 add_bonuses(gint64 base, Bonuses bonuses) {
  return base + base * bonuses.one_block / 100 + base * bonuses.vector / 100;
}

static LtsPrediction judge(const LtsInline *decision, gint64 base, Bonuses bonuses) {
  gboolean was_done = lts_inline_is_done(decision);
  gboolean is_partial = !was_done && bonuses.vector == WHOLE_VECTOR_BONUS;
  if (is_partial)
    bonuses.vector = 0;
  gboolean fits = decision->cost < MAX(add_bonuses(base, bonuses), 1);
  if (fits == was_done)
    return LTS_PREDICT_SAME;
  return is_partial ? LTS_PREDICT_UNSURE : LTS_PREDICT_FLIPS;
}

LtsPrediction lts_inline_predict(const LtsInline *decision, const LtsSettings *before,
                                 const LtsSettings *after) {
  if (!decision->has_cost ||
      (decision->verdict != LTS_INLINE_DONE && decision->verdict != LTS_INLINE_TOO_COSTLY))
    return LTS_PREDICT_SAME;
  for (Call call = 0; call < N_CALLS; call++)
    for (gsize i = 0; i < G_N_ELEMENTS(possible_bonuses); i++) {
      gint64 base = get_base(call, before);
      /* LLVM's half of the vector bonus is rounded the other way. */
      if (ABS(add_bonuses(base, possible_bonuses[i]) - decision->threshold) >
          (possible_bonuses[i].vector == 75))
        continue;
      gint64 new_base = get_base(call, after);
      return new_base == base ? LTS_PREDICT_SAME : judge(decision, new_base, possible_bonuses[i]);
    }
  return LTS_PREDICT_SAME;
}
