/* The metrics of two runs in words, and a gate's verdict on them. */
#pragma once

#include "core/analysis/compare/compare.h"
#include "core/report/document.h"

/* The words of JSON and the command line, which are not translated. It ends with NULL. */
extern const char *const lts_metric_names[LTS_N_METRICS + 1];
/* Those that an overview shows. */
extern const LtsMetric lts_main_metrics[3];

const char *lts_metric_get_title(LtsMetric metric);
/* Rounded, with its unit. */
LtsFigure lts_metric_format(LtsMetric metric, double value);
/* "1.25 s ± 2.0%", given the mean as text. JSON has `n`, `mean`, `deviation` and `margin`. */
LtsField lts_sampled(const char *key, LtsSample sample, LtsFigure mean);

/* A table of the metrics that are judged, and one line for the rest. */
void lts_report_metrics(LtsDoc *parent, const LtsComparison *comparison);

/* Adds "gate", and fails unless it is passed: LTS_ERROR_CHECK for a metric over its limit, else
 * LTS_ERROR_USAGE. A limit is a share, or infinity for none. */
gboolean lts_report_gate(LtsDoc *parent, const LtsComparison *comparison,
                         const double limits[LTS_N_METRICS], GError **error);
/* The same for two runs that make no gate. Passes, and adds nothing, if they do make one. */
gboolean lts_report_gate_obstacle(LtsDoc *parent, const LtsRunInfo *before, const LtsRunInfo *after,
                                  GError **error);
