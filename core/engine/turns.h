/* Which inline decisions do other thresholds turn?
 *
 * Up to the first decision that flips, a backend does exactly what it did before, so that flip is a
 * fact. It changes the costs of the calls after it, so whatever is said of those is an estimate.
 */
#pragma once

#include "core/store/outcomes.h"

/* Whether the decision, at its recorded cost, goes the other way under `thresholds`. */
gboolean lts_inline_flips_under(const LtsInline *decision, const LtsThresholds *thresholds);

/* Changes `settings` by the least that flips the decision at its recorded cost, and then by
 * `margin` of that. FALSE if no knob does. */
gboolean lts_inline_flip(const LtsInline *decision, double margin, LtsSettings *settings);

/* Whether nothing but a flip can make that backend of the run differ under `thresholds`. */
gboolean lts_run_differs_by_flips_alone(const LtsRun *run, LtsModuleId module,
                                        const LtsThresholds *thresholds);

/* A run's decisions by cost, cut down to what it takes to answer for any thresholds. It never
 * changes, so threads can share it. */
typedef struct LtsTurns LtsTurns;

/* With `only`, it answers for those thresholds alone, and is read sooner. */
LtsTurns *lts_turns_load(LtsStore *store, const LtsRun *run, const LtsThresholds *only,
                         GError **error);
LtsTurns *lts_turns_ref(LtsTurns *turns);
void lts_turns_unref(LtsTurns *turns);

/* Calls `func` for each kind of decision by cost, with one of that kind, and how many there are. */
typedef void (*LtsTurnFunc)(const LtsInline *decision, guint64 count, gpointer data);
void lts_turns_for_each(const LtsTurns *turns, LtsTurnFunc func, gpointer data);

typedef struct {
  const char *module;
  LtsInline call; /* With its threshold in the run. */
  gint32 new_threshold;
  gboolean is_certain;
} LtsFirstFlip;

/* What other thresholds do to a run. */
typedef struct {
  LtsTurns *turns; /* It holds the texts. */
  gint64 run;
  GArray *first;    /* LtsFirstFlip, one a backend. Those that the least change flips come first. */
  guint n_certain;  /* Of those. */
  guint n_unknown;  /* Backends without a known flip, which have to be compiled to tell. */
  guint64 n_gained; /* These two are estimates. */
  guint64 n_lost;
} LtsFlips;

/* Nothing is certain unless the thresholds are all that changes: `alone`. */
LtsFlips *lts_flips_new(LtsTurns *turns, const LtsRun *run, const LtsThresholds *thresholds,
                        gboolean alone);
void lts_flips_free(LtsFlips *flips);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTurns, lts_turns_unref)
