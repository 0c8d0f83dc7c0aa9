/* A run as one HTML page with charts, for a code review or a handout. */
#pragma once

#include "core/store/run.h"

/* With a `baseline`, the page opens with what changed since that run. Needs the workspace alone. */
char *lts_report_format(LtsStore *store, LtsRun *run, LtsRun *baseline, GCancellable *cancellable,
                        GError **error);
