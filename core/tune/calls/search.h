/* The search over single calls. It walks from a point by two kinds of steps, each of which changes
 * a batch of calls and is kept if the build bears it out: hot.c inlines where a benchmark is busy,
 * and lean.c flips whatever makes the code smaller. */
#pragma once

#include "core/analysis/call-list.h"
#include "core/tune/tune-private.h"

/* Two functions that icf has made one. */
typedef struct {
  LtsSymbolId folded, kept;
} LtsTwins;

/* A point, with what is known of its calls. */
typedef struct {
  const LtsTunePoint *point;
  LtsRun *run;
  LtsCallList *list;
  gint64 *sizes;         /* In the program, by symbol, with the padding after a function. */
  GArray *twins;         /* LtsTwins */
  LtsCallCounts *counts; /* NULL unless speed matters. */
  double instructions;
} LtsStand;

typedef struct {
  LtsTuner *tuner;
  gboolean is_for_speed; /* Speed is the goal, or has a limit. */
  LtsNames *names;
  LtsStand *stand;    /* Where the search is. */
  GHashTable *tried;  /* Rules that did not pay for speed. */
  GHashTable *probed; /* The flips that this pass over all of them has tried for size. */
  guint n_passes;     /* Before this one. */
  double pass_gain;   /* Its share of the bytes. */
  GHashTable *prices; /* From a rule to its LtsCallPrice. */
  guint batch;        /* The most hot calls for one step. */
  double bytes_per_cost;
  gboolean lacks_room; /* The limit of size has held the latest hot step back. */
} LtsCallSearch;

/* Fails if the baseline has no line tables. */
LtsCallSearch *lts_call_search_new(LtsTuner *tuner, GError **error);
/* From the tuner's best, until no step is left or the budget ends. */
gboolean lts_call_search_run(LtsCallSearch *search, GError **error);
void lts_call_search_free(LtsCallSearch *search);

typedef enum {
  LTS_CALL_STEP_ERROR,
  LTS_CALL_STEP_NONE_LEFT,
  LTS_CALL_STEP_TRIED,
} LtsCallStep;

LtsCallStep lts_call_search_step_hot(LtsCallSearch *search, GError **error);
LtsCallStep lts_call_search_step_lean(LtsCallSearch *search, GError **error);

/* stand.c. `stand` is set to NULL if the point is disqualified. */
gboolean lts_stand_try(LtsCallSearch *search, const LtsSettings *settings, LtsStand **stand,
                       GError **error);
/* Its settings, without the rules that have decided nothing. */
LtsSettings *lts_stand_dup_settings(const LtsStand *stand);
/* As a stand has them. `twins` is optional. */
gint64 *lts_run_load_symbol_sizes(LtsStore *store, const LtsRun *run, GArray *twins,
                                  GError **error);
void lts_stand_free(LtsStand *stand);

/* `end` is "" or "*". */
static inline char *lts_call_dup_rule(const LtsInline *call, const char *action, const char *end) {
  return g_strconcat(action, call->callee, "@", call->site, end, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsStand, lts_stand_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCallSearch, lts_call_search_free)
