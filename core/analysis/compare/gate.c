#include "core/analysis/compare/gate.h"

LtsGateVerdict lts_gate_judge(const LtsMetricChange *change, double limit) {
  if (!lts_metric_change_is_judged(change))
    return LTS_GATE_UNJUDGED;
  gboolean is_over = change->after.mean - change->before.mean > change->before.mean * limit;
  return is_over && change->verdict != LTS_CHANGE_NOISE ? LTS_GATE_FAILED : LTS_GATE_PASSED;
}

LtsGateObstacle lts_gate_find_obstacle(const LtsRunInfo *before, const LtsRunInfo *after) {
  if (before->status != LTS_RUN_DONE || after->status != LTS_RUN_DONE)
    return LTS_GATE_UNFINISHED;
  if (before->id == after->id)
    return LTS_GATE_SAME_RUN;
  return before->repeat_of && before->repeat_of == after->repeat_of ? LTS_GATE_SAME_SERIES
                                                                    : LTS_GATE_OPEN;
}
