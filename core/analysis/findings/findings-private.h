/* Shared by the files that implement findings.h. */
#pragma once

#include "core/analysis/findings/findings.h"
#include "core/analysis/lab.h"
#include "core/store/outcomes.h"

/* One look at a run. */
typedef struct {
  LtsStore *store;
  const LtsRun *run;
  const LtsIndex *index;
  const LtsNames *names;
  const LtsFindingsRequest *request;
  LtsLab *lab;
  const GArray *decisions; /* All of the run's LtsDecision. */
  LtsFindings *findings;
  gboolean has_profile; /* Some call has a hotness. */
} LtsReview;

LtsFinding *lts_review_add(LtsReview *review, LtsFindingKind kind, double weight,
                           LtsSymbolId symbol);

/* Something to rank: a symbol, a module or a position in an array. */
typedef struct {
  guint32 id;
  double weight;
} LtsRanked;

/* The heaviest `limit` of those with any weight, as an array of LtsRanked, heaviest first. */
GArray *lts_rank_weights(const double *weights, guint32 count, guint limit);

void lts_review_flags(LtsReview *review);
gboolean lts_review_busy_calls(LtsReview *review, GError **error);
void lts_review_near_misses(LtsReview *review);
void lts_review_wasted_imports(LtsReview *review);
gboolean lts_review_costs(LtsReview *review, GError **error);
