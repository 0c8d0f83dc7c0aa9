/* Two runs in words: totals, what they were given differently, and the code that changed. */
#pragma once

#include "core/analysis/compare/compare.h"
#include "core/report/document.h"

typedef struct {
  const LtsComparison *comparison;
  const LtsNames *names; /* Of the run after, to which all links lead. */
  guint limit;           /* Of rows in a table. */
} LtsComparisonReport;

/* All of it, as a section of `parent`, which is optional. */
LtsDoc *lts_report_comparison(LtsDoc *parent, const LtsComparisonReport *report);

/* Its parts, for a window that lays them out itself. Each is a new document. */
LtsDoc *lts_report_comparison_totals(const LtsComparisonReport *report);
LtsDoc *lts_report_changed_functions(const LtsComparisonReport *report);
LtsDoc *lts_report_changed_modules(const LtsComparisonReport *report);
LtsDoc *lts_report_flipped_calls(const LtsComparisonReport *report);
