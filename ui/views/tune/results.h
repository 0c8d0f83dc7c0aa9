/* The points of a tuning at one moment, as marks for a plot and rows for a table. A mark's `id` and
 * a row's first cell are the point's run. */
#pragma once

#include "core/tune/tune.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/table-view.h"

typedef struct LtsTuneResults LtsTuneResults;

extern const LtsColumn lts_tune_columns[];

/* It can run on any thread. */
LtsTuneResults *lts_tune_results_new(const LtsTuning *tuning);
void lts_tune_results_show(const LtsTuneResults *results, LtsPlot *plot, LtsTableView *table);
void lts_tune_results_free(LtsTuneResults *results);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTuneResults, lts_tune_results_free)
