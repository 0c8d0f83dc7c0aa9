/* Weighs one call as LLVM's advisor is about to, but to the end, and finds out what the answer
 * rests on. */
#pragma once

#include "app/worker/llvm/advisor.h"
#include "core/backend/workers/outcome.h"

/* What the weighings of one backend share. */
typedef struct {
  const LtsSettings *settings; /* Only its inline knobs and lto-O count. */
  LtsThresholds thresholds;
  LtsStanding *standing; /* Each weighing narrows it. */
  gint64 allowance;      /* How much cost may still be counted past thresholds. */
} LtsScales;

typedef struct {
  LtsLlvmCost cost;
  gboolean is_partial;
  gboolean inlines; /* What the advisor will say. */
  LtsThresholdOrigin origin;
} LtsWeighing;

LtsScales lts_scales_make(const LtsSettings *settings, LtsStanding *standing);
LtsWeighing lts_scales_weigh(LtsScales *scales, LtsLlvmCall *call);
