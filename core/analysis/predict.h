/* Which inline decisions other thresholds would flip. It is a prediction: one changed decision
 * changes the costs of those that follow, and only a rebuild shows that. */
#pragma once

#include "core/backend/outcome.h"
#include "core/settings/settings.h"

typedef enum {
  LTS_PREDICT_SAME,
  LTS_PREDICT_FLIPS,
  LTS_PREDICT_UNSURE, /* A partial cost, which is a lower bound, is below the new threshold. */
} LtsPrediction;

/* `decision` was made under `before`. */
LtsPrediction lts_inline_predict(const LtsInline *decision, const LtsSettings *before,
                                 const LtsSettings *after);

/* The threshold of an ordinary call, before bonuses. */
int lts_settings_get_inline_threshold(const LtsSettings *settings);
