/* Two runs in words: their metrics, what they were given differently, the code that changed, and a
 * gate's verdict. */
#pragma once

#include "core/analysis/compare/compare.h"
#include "core/report/document.h"

typedef struct {
  const LtsComparison *comparison;
  const LtsNames *names; /* Of the run after, to which all links lead. */
  guint limit;           /* Of rows in a table. */
  guint groupings;       /* A bit for each LtsGrouping to sum the change by; 0 for causes alone. */
} LtsComparisonReport;

/* All of it, as a section of `parent`, which is optional. */
LtsDoc *lts_report_comparison(LtsDoc *parent, const LtsComparisonReport *report);

/* Its parts, for a window that lays them out itself. */
LtsDoc *lts_report_comparison_sizes(const LtsComparisonReport *report);
LtsDoc *lts_report_comparison_counts(const LtsComparisonReport *report);
LtsDoc *lts_report_comparison_notes(const LtsComparisonReport *report);
LtsDoc *lts_report_changed_effects(LtsDoc *parent, const LtsComparisonReport *report);
LtsDoc *lts_report_changed_functions(LtsDoc *parent, const LtsComparisonReport *report);
LtsDoc *lts_report_changed_modules(LtsDoc *parent, const LtsComparisonReport *report);
LtsDoc *lts_report_flipped_calls(LtsDoc *parent, const LtsComparisonReport *report);

/* The rows of each of these add up to the whole change. */
LtsDoc *lts_report_causes(LtsDoc *parent, const LtsComparisonReport *report);
LtsDoc *lts_report_groups(LtsDoc *parent, const LtsComparisonReport *report, LtsGrouping grouping);
/* That change, with the report's groupings. */
void lts_report_size_change(LtsDoc *parent, const LtsComparisonReport *report);
/* Says so if one of the runs has only some of its sizes. */
void lts_report_missing_sizes(LtsDoc *parent, const LtsComparison *comparison);

/* The words of JSON and the command line, which are not translated. Each list ends with NULL. */
extern const char *const lts_grouping_names[LTS_N_GROUPINGS + 1];
extern const char *const lts_metric_names[LTS_N_METRICS + 1];
/* Those that an overview shows. */
extern const LtsMetric lts_main_metrics[3];

const char *lts_metric_get_title(LtsMetric metric);
/* Rounded, with its unit. */
LtsFigure lts_metric_format(LtsMetric metric, double value);
/* Why a figure shows no change from the run before, which is optional; NULL if it may show one. */
char *lts_metric_dup_obstacle(LtsMetric metric, const LtsRunInfo *before, const LtsRunInfo *after,
                              const GPtrArray *history);
/* "1.25 s ± 2.0%", given the mean as text. JSON has `n`, `mean`, `deviation` and `margin`. */
LtsField lts_sampled(const char *key, LtsSample sample, LtsFigure mean);

/* Returns the table of the metrics that are judged. */
LtsDoc *lts_report_metrics(LtsDoc *parent, const LtsComparison *comparison);
/* One line for the others, if there are any. `remedy` is a command, or NULL. */
void lts_report_unjudged(LtsDoc *parent, const LtsComparison *comparison, const char *remedy);

/* Adds "gate", and fails unless it is passed: LTS_ERROR_CHECK for a metric over its limit, else
 * LTS_ERROR_USAGE. A limit is a share, or infinity for none. */
gboolean lts_report_gate(LtsDoc *parent, const LtsComparison *comparison,
                         const double limits[LTS_N_METRICS], GError **error);
/* The same for two runs that make no gate. Passes, and adds nothing, if they do make one. */
gboolean lts_report_gate_obstacle(LtsDoc *parent, const LtsRunInfo *before, const LtsRunInfo *after,
                                  GError **error);
