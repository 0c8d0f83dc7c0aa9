/* What benchmarks have measured: trials, counts of calls, and the prices of single calls. */
#pragma once

#include "core/store/run.h"

typedef struct {
  gint64 run; /* 0 if it has none. */
  const char *settings;
  guint64 bytes;
  guint rounds; /* These three are those of an LtsSample. */
  double score;
  double squares;
  double margin; /* These three are NaN where they are not known. */
  double check_score;
  double link_seconds;
  const char *verdict; /* Both are optional. */
  const char *failure;
} LtsTrialRow;

typedef struct {
  gint64 id; /* 0 until it is saved. */
  const char *command;
  const char *benchmark; /* Both are NULL without one. */
  const char *score_kind;
  LtsHash inputs;   /* Of the link. */
  LtsHash workload; /* Equal where scores can be held against each other. */
} LtsTrialSession;

/* `rows` are LtsTrialRow, and replace the session's earlier ones. */
gboolean lts_store_save_trials(LtsStore *store, LtsTrialSession *session, const GArray *rows,
                               GError **error);
/* The LtsTrialRow of each run that `tune` has built from the session's inputs and not disqualified,
 * the latest first. It has no texts, and a score only if that is of the same workload. */
GArray *lts_store_recall_trials(LtsStore *store, const LtsTrialSession *session, GError **error);
/* How the latest session that scored the run did so. `kind` is to be freed. */
gboolean lts_store_recall_score(LtsStore *store, gint64 run, LtsTrialRow *row, char **kind);

typedef struct {
  LtsSymbolId caller;
  LtsSymbolId callee;
  guint64 count;
  guint64 address; /* Of the call in the program, or 0. It is not stored. */
} LtsCountedCall;

typedef struct {
  GArray *calls;       /* LtsCountedCall, between functions of the link. */
  gboolean is_sampled; /* They are samples of time in the callee, not calls. */
} LtsCallCounts;

LtsCallCounts *lts_call_counts_new(void);
void lts_call_counts_free(LtsCallCounts *counts);
gboolean lts_store_save_counts(LtsStore *store, const LtsRun *run, const LtsCallCounts *counts,
                               GError **error);
/* One for each caller and callee, from the latest counting of the run's program; or none at all. */
LtsCallCounts *lts_store_load_counts(LtsStore *store, const LtsRun *run, GError **error);
/* NULL if the program was not counted, or never made that call. */
const LtsCountedCall *lts_call_counts_find(const LtsCallCounts *stored, LtsSymbolId caller,
                                           LtsSymbolId callee);

/* The last two are a share of what a step of the search measured, and so estimates. */
typedef struct {
  gint64 calls;        /* Both are LTS_UNMEASURED without a benchmark. */
  gint64 instructions; /* Saved. */
  gint64 bytes;        /* Added. */
} LtsCallPrice;

/* `prices` leads from rules to LtsCallPrice. */
gboolean lts_store_save_prices(LtsStore *store, GHashTable *prices, GError **error);
gboolean lts_store_find_price(LtsStore *store, const char *rule, LtsCallPrice *price);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCallCounts, lts_call_counts_free)
