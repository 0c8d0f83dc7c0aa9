/* One look at a run. Its steps add findings in any number and order; findings.c ranks them. */
#pragma once

#include "core/analysis/findings/findings.h"
#include "core/analysis/lab.h"
#include "core/analysis/pair-key.h"
#include "core/store/outcomes.h"

typedef struct {
  LtsStore *store;
  const LtsRun *run;
  const LtsIndex *index;
  const LtsNames *names;
  const LtsFindingsRequest *request;
  LtsLab *lab;
  const GArray *decisions; /* All of the run's LtsDecision. */
  LtsFindings *findings;
  GHashTable *tallies;  /* For lts_review_tally(). */
  gboolean has_profile; /* Some call has a hotness. */
} LtsReview;

/* `name` is optional. Any finding but a flag is left out unless it is given weight. */
static inline LtsFinding *lts_review_add(LtsReview *review, LtsFindingKind kind, const char *name) {
  LtsFinding blank = {kind, 0, LTS_NONE, LTS_NONE, LTS_NONE, g_strdup(name)};
  LtsFinding *finding = g_memdup2(&blank, sizeof blank);
  g_ptr_array_add(review->findings->all, finding);
  return finding;
}

/* Adds weight to the symbol's one finding of that kind. */
static inline LtsFinding *lts_review_tally(LtsReview *review, LtsFindingKind kind,
                                           LtsSymbolId symbol, double weight) {
  LtsFinding *finding = g_hash_table_lookup(review->tallies, lts_pair_key(kind, symbol));
  if (!finding) {
    finding = lts_review_add(review, kind, NULL);
    finding->symbol = symbol;
    g_hash_table_insert(review->tallies, lts_pair_key(kind, symbol), finding);
  }
  finding->weight += weight;
  return finding;
}

void lts_review_flags(LtsReview *review);
gboolean lts_review_busy_calls(LtsReview *review, GError **error);
void lts_review_thresholds(LtsReview *review);
gboolean lts_review_costs(LtsReview *review, GError **error);
