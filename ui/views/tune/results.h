/* The points of a tuning at one moment, as marks for a plot and rows for a table. A mark's `id` and
 * a row's first cell are the point's run. */
#pragma once

#include "core/tune/tune.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/table-view.h"

typedef struct {
  GPtrArray *rows;
  GArray *marks; /* LtsMark, from left to right. */
  LtsAxis x;
  LtsAxis y;
} LtsTuneResults;

extern const LtsColumn lts_tune_columns[];

/* It can run on any thread. */
LtsTuneResults *lts_tune_results_new(const LtsTuning *tuning);
void lts_tune_results_free(LtsTuneResults *results);
