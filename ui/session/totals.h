/* The table of a run's functions, which several views need and the first of them reads. */
#pragma once

#include "core/analysis/sizes/functions.h"
#include "ui/session/session.h"

/* For the run on show. The job keeps it, and its `work` can ask it. */
typedef struct LtsTotals LtsTotals;
LtsTotals *lts_totals_lend(LtsSession *session, LtsJob *job);

/* For a job that reads. The job keeps the result. The table has its trees if those were asked for,
 * or are at hand. */
LtsFunctionTable *lts_totals_load(LtsTotals *self, LtsJob *job, gboolean with_trees,
                                  GError **error);
/* The same, after compiling on the side whatever has no line tables. */
LtsFunctionTable *lts_totals_measure(LtsTotals *self, LtsJob *job, GError **error);
/* Afterwards, on the main loop. */
void lts_totals_announce(LtsSession *session);
/* Against the job's baseline: see lts_function_table_compare(). */
GArray *lts_totals_compare(LtsTotals *self, LtsJob *job, GError **error);
