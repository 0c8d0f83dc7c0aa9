/* Whole costs. The inliner stops counting at the threshold, so a refusal's cost is a lower bound.
 * Making it count to the end can change the code, so that is done in a compile on the side. */
#pragma once

#include "core/analysis/lab.h"
#include "core/store/outcomes.h"

/* Marks the costs that LLVM did count to the end, as their thresholds show. */
void lts_whole_costs_recognize(LtsDecisions *decisions, const LtsSettings *settings);

/* Takes the whole costs of those modules of `decisions` that are listed in `modules`, puts them
 * into `decisions`, and keeps them in the workspace if it can be written. */
gboolean lts_whole_costs_take(LtsStore *store, const LtsRun *run, LtsLab *lab,
                              const GArray *modules, LtsDecisions *decisions, GError **error);

/* What LLVM takes off the cost of the last call of a local function, whose own code can then go. */
#define LTS_LAST_CALL_BONUS 15000

/* No other bonus takes a cost this far below zero. */
static inline gboolean lts_cost_shows_last_call(gint64 cost) {
  return cost < -1000;
}
