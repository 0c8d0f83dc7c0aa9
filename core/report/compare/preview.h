/* A what-if in words. Each table of flips has at most `limit` rows. */
#pragma once

#include "core/analysis/whatif/preview.h"
#include "core/report/document.h"

typedef struct {
  const LtsRun *run;
  const LtsNames *names;
  const LtsPreview *preview;
  guint limit;
} LtsPreviewReport;

/* What is turned, the size, and how much flips. `built` is a run with those settings, or NULL. */
LtsDoc *lts_report_preview(const LtsPreviewReport *report, const LtsRunInfo *built);
LtsDoc *lts_report_import_flips(const LtsPreviewReport *report);
LtsDoc *lts_report_call_flips(const LtsPreviewReport *report);
/* The modules that have one of `reasons` to be compiled, as in LtsForecast. `before` has the bytes
 * of code in each, and `after` those that a rebuild has measured so far, or 0. */
LtsDoc *lts_report_rebuilt_modules(const LtsPreviewReport *report, const GPtrArray *reasons,
                                   const guint64 *before, const guint64 *after);
