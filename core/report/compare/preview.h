/* A what-if in words. Each table has at most `limit` rows. */
#pragma once

#include "core/analysis/whatif/preview.h"
#include "core/engine/forecast.h"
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
