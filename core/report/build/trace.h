/* A run's timeline in Chrome's trace format, which Perfetto and chrome://tracing open. */
#pragma once

#include "core/store/run.h"

/* One track for the link's phases, and one for each worker. */
char *lts_trace_format(const LtsRun *run);
