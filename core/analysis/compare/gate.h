/* A gate: limits on how much a run may have grown. One that cannot be checked never passes, and is
 * no regression either. */
#pragma once

#include "core/analysis/compare/compare.h"

/* The worst last. */
typedef enum {
  LTS_GATE_PASSED,
  LTS_GATE_UNJUDGED,
  LTS_GATE_FAILED,
} LtsGateVerdict;

/* Why two runs make no gate. */
typedef enum {
  LTS_GATE_OPEN,
  LTS_GATE_SAME_RUN,
  LTS_GATE_SAME_SERIES, /* Both are of one `build --repeat`. */
  LTS_GATE_UNFINISHED,  /* A run failed, or is still running. */
} LtsGateObstacle;

/* `limit` is a share of the first run's value. */
LtsGateVerdict lts_gate_judge(const LtsMetricChange *change, double limit);
LtsGateObstacle lts_gate_find_obstacle(const LtsRunInfo *before, const LtsRunInfo *after);
