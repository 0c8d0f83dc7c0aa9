/* Which inline decisions other thresholds would flip. It is a prediction: one changed decision
 * changes the costs of those that follow, and only a rebuild shows that. */
#pragma once

#include "core/backend/workers/outcome.h"
#include "core/engine/forecast.h"
#include "core/settings/settings.h"

typedef enum {
  LTS_PREDICT_SAME,
  LTS_PREDICT_FLIPS,
  LTS_PREDICT_UNSURE, /* A partial cost, which is a lower bound, is below the new threshold. */
} LtsPrediction;

/* `decision` was made under `before`. */
LtsPrediction lts_inline_predict(const LtsInline *decision, const LtsSettings *before,
                                 const LtsSettings *after);

/* Whether the two differ in a way that moves inline thresholds. */
gboolean lts_settings_differ_in_inlining(const LtsSettings *a, const LtsSettings *b);

/* Fills in a what-if's inlines, from the lts_store_tally_inlines() of a run under `before`. */
void lts_forecast_predict_inlines(LtsForecast *forecast, const GArray *inlines,
                                  const LtsSettings *before);

typedef enum {
  LTS_CALL_ORDINARY,
  LTS_CALL_HINTED,
  LTS_CALL_HOT,
  LTS_CALL_COLD,
  LTS_CALL_COLD_CALLEE,
  LTS_CALL_FOR_SIZE,
  LTS_N_CALL_CLASSES,
} LtsCallClass;

typedef struct {
  int one_block; /* Percentages of the base. */
  int vector;
} LtsBonuses;

typedef struct {
  LtsCallClass call;
  gint64 base;
  LtsBonuses bonuses;
} LtsThresholdOrigin;

/* Where the decision's threshold came from. FALSE if it has none, or one that no knob sets. */
gboolean lts_inline_find_origin(const LtsInline *decision, const LtsSettings *settings,
                                LtsThresholdOrigin *origin);
LtsKnob lts_call_class_get_knob(LtsCallClass call);

/* Changes `settings`, under which the decision was made, by the least that flips it at its present
 * cost. FALSE if no threshold does. */
gboolean lts_inline_flip(const LtsInline *decision, LtsSettings *settings);
