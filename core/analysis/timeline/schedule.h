/* When a run's backends worked, what they held in memory, and which of them it waited for. Times
 * are seconds from the start of the run. */
#pragma once

#include "core/store/run.h"

typedef struct {
  double start;
  double end;
} LtsInterval;

LtsInterval lts_usage_get_interval(const LtsUsage *usage);
/* Empty for a backend that compiled nothing. */
LtsInterval lts_backend_get_interval(const LtsBackendResult *backend);

/* The worker that finished last, whose backends are the critical path between the serial phases.
 * LTS_NONE if nothing was compiled. */
guint32 lts_run_find_critical_worker(const LtsRun *run);

/* From `time` until the next level. */
typedef struct {
  double time;
  double bytes;
} LtsLevel;

/* An LtsLevel array: the sum of the peaks of the backends' steps that were under way, which is an
 * upper bound of what they held. */
GArray *lts_run_trace_memory(const LtsRun *run);
