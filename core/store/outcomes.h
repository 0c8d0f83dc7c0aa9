/* Reading parts of the backends' outcomes: what the inliner decided, and what was emitted. */
#pragma once

#include "core/store/run.h"

/* Which rows to read. A zeroed filter takes them all. */
typedef struct {
  const char *callee; /* By name, which is one seek. Statics that share it need `callee_guid`. */
  guint64 callee_guid;
  guint64 caller_guid;
  guint verdicts;      /* A bit for each LtsInlineVerdict to take; 0 for all. */
  const char *emitted; /* Only the functions and variables of this name. */
  gboolean no_inlines;
  gboolean no_emitted;
} LtsOutcomeFilter;

/* An LtsOutcome for each of the run's modules, all empty but for the rows that pass the filter.
 * `modules`, if given, says for each module whether to look at it. */
GPtrArray *lts_store_load_outcomes(LtsStore *store, const LtsRun *run, const gboolean *modules,
                                   const LtsOutcomeFilter *filter, GError **error);
