/* Reading parts of the backends' outcomes: what the inliner decided, and what was emitted. */
#pragma once

#include "core/cache/cache.h"
#include "core/store/run.h"

/* The cache's packed copy, while it lasts, is several times quicker to read than the rows. `cache`
 * is optional. Without a `store` it can be used from any thread, and gives NULL for what is not
 * cached. */
LtsOutcome *lts_outcome_load(LtsStore *store, LtsCache *cache, const LtsRun *run,
                             LtsModuleId module, GError **error);
/* An LtsOutcome for each of the run's modules. */
GPtrArray *lts_store_load_outcomes(LtsStore *store, const LtsRun *run, GError **error);

typedef struct {
  LtsInline call;
  LtsModuleId module;
  guint32 position;      /* In its outcome. */
  gboolean is_unweighed; /* `position` is then among those. */
} LtsDecision;

typedef struct {
  GArray *items;       /* LtsDecision, by module and then by position. */
  GArray *frames;      /* LtsFrame, with `in_full`. Each `through` is then a number among these. */
  gboolean knows_ends; /* A run of format 1 did not record which calls are left. */
  GStringChunk *text;  /* These two hold the text. */
  GPtrArray *outcomes;
} LtsDecisions;

/* With `callees`, a query is one seek a module. */
typedef struct {
  const LtsSymbol *const *callees; /* Ends with NULL. Optional. */
  LtsModuleId module;              /* LTS_NONE for all. */
  gboolean in_full; /* The unweighed calls too, and the chains. It needs `callees`. */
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

/* How many decisions had this size or cost, and this result. */
typedef struct {
  gint32 amount;
  gboolean taken;
  guint64 count;
} LtsTally;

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
