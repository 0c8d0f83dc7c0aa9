/* Where a run's decisions lie along each slider: the value of that knob, with the others as they
 * are in the run, at which each decision turns. */
#pragma once

#include "core/engine/turns.h"

#define LTS_SPREAD_BINS 50

/* The bins divide the range from 0 to the slider's maximum evenly. */
typedef struct {
  guint64 bins[LTS_SPREAD_BINS];
  guint64 n_within; /* Their sum. */
  guint64 n_beyond;
} LtsSpread;

/* One for each knob. Free them with g_free(). */
LtsSpread *lts_spreads_new(const LtsRun *run, const LtsTurns *turns);
