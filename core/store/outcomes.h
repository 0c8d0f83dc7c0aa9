/* Reading parts of the backends' outcomes: what the inliner decided, and what was emitted. */
#pragma once

#include "core/store/run.h"

/* An LtsOutcome for each of the run's modules. */
GPtrArray *lts_store_load_outcomes(LtsStore *store, const LtsRun *run, GError **error);

typedef enum {
  LTS_COST_WHOLE,
  LTS_COST_PARTIAL,      /* A lower bound. The whole cost has not been taken. */
  LTS_COST_UNREPEATABLE, /* A lower bound. Counting to the end changed the module's decisions. */
} LtsCostState;

typedef struct {
  LtsInline call; /* With its whole cost, and what that revealed, once it has been taken. */
  LtsModuleId module;
  guint32 position; /* In its outcome. */
  LtsCostState cost_state;
  gboolean is_unweighed; /* `position` is then among those. */
} LtsDecision;

typedef struct {
  GArray *items; /* LtsDecision, by module and then by position. */
  GStringChunk *text;
} LtsDecisions;

/* With `callees`, a query is one seek a module. */
typedef struct {
  const LtsSymbol *const *callees; /* Ends with NULL. Optional. */
  LtsModuleId module;              /* LTS_NONE for all. */
} LtsDecisionFilter;

LtsDecisions *lts_store_load_decisions(LtsStore *store, const LtsRun *run, LtsDecisionFilter filter,
                                       GError **error);
void lts_decisions_free(LtsDecisions *decisions);

typedef struct {
  gint64 n_functions_imported;
  gint64 n_variables_imported;
  gint64 n_imports_refused; /* Of symbols that bitcode defines. */
  gint64 n_inlined;
  gint64 n_inlines_refused;
  gint64 n_without_body;
} LtsDecisionTotals;

gboolean lts_store_count_decisions(LtsStore *store, const LtsRun *run, LtsDecisionTotals *totals,
                                   GError **error);

/* How many decisions had this size or cost, this threshold and this result. */
typedef struct {
  gint32 amount;
  gint32 threshold;
  gboolean taken;
  guint64 count;
} LtsTally;

/* An LtsTally array of the inline decisions that were settled by cost. */
GArray *lts_store_tally_inlines(LtsStore *store, gint64 run, GError **error);

/* Keeps whole costs: an array of LtsDecision, none of them LTS_COST_PARTIAL. It does not wait for
 * another writer. */
gboolean lts_store_save_whole_costs(LtsStore *store, const LtsRun *run, const GArray *decisions,
                                    GError **error);

typedef struct {
  LtsSymbolId symbol;
  LtsModuleId module;
  guint64 bytes;
} LtsSize;

/* An array of LtsSize: where the objects hold `symbol` or, for LTS_NONE, any of the index's. */
GArray *lts_store_load_sizes(LtsStore *store, const LtsRun *run, LtsSymbolId symbol,
                             GError **error);

/* The bytes of code in each module's object. */
guint64 *lts_store_load_text_sizes(LtsStore *store, const LtsRun *run, GError **error);
/* The CPU seconds that each module's backend took, in this run or, if it was reused, in the latest
 * that compiled the same object; 0 if there is none. */
double *lts_store_load_compile_times(LtsStore *store, const LtsRun *run, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDecisions, lts_decisions_free)
