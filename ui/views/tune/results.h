/* The points of a tuning at one moment, as marks for a plot and rows for a table. A mark's `id` and
 * a row's first cell are the point's run. */
#pragma once

#include "core/tune/tune.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/table/table-view.h"

typedef struct {
  GPtrArray *rows;
  GArray *marks; /* LtsMark, from left to right. */
  LtsAxis x;
  LtsAxis y;
  const char *step; /* What the session does next. It is interned. */
  double fraction;
} LtsTuneResults;

extern const LtsColumn lts_tune_columns[];

/* It can run on any thread. */
LtsTuneResults *lts_tune_results_new(const LtsTuning *tuning);
/* For a session under way. `n_candidates` is that of a sweep, and `spent` a search's share of its
 * budget. */
void lts_tune_results_add_step(LtsTuneResults *results, const LtsTuning *tuning, guint n_candidates,
                               double spent);
void lts_tune_results_free(LtsTuneResults *results);
