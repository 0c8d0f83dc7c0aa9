/* Writing and deleting runs. A run is whole or marked failed, never half there. */
#pragma once

#include "core/backend/reuse/result.h"
#include "core/store/run.h"

/* Takes the next run number. If this process dies, the run counts as failed. */
gboolean lts_store_begin_run(LtsStore *store, const LtsRecipe *recipe, const LtsSettings *settings,
                             const char *label, gint64 *id, GError **error);

typedef struct {
  const LtsRunInfo *info; /* Its id and what was measured. */
  GPtrArray *inputs;      /* LtsInput */
  const LtsThinLink *link;
  const LtsBackendResult *backends; /* One for each module. */
  GArray *phases;                   /* LtsPhase, of the link as a whole. */
  LtsCache *cache;                  /* Has the outcomes. Only new ones are read. */
} LtsRunRecord;

/* Writes all of the run in one transaction. The time that this takes is added as the phase
 * "store", and to the run's total. If its info says that it has failed, it has no program, and some
 * backends may have no outcome. */
gboolean lts_store_finish_run(LtsStore *store, const LtsRunRecord *record, GError **error);
gboolean lts_store_fail_run(LtsStore *store, gint64 id, const char *message, GError **error);
/* Takes back a run that was begun and not finished, with its parts. */
gboolean lts_store_withdraw_run(LtsStore *store, gint64 id, GError **error);

/* `label` is NULL for none. */
gboolean lts_store_label_run(LtsStore *store, gint64 id, const char *label, GError **error);

/* Deletes all of the runs or none, with every row that only they used, and shrinks the file. Their
 * numbers are not used again. `ids` holds gint64, and is left with each run's number once. */
gboolean lts_store_delete_runs(LtsStore *store, GArray *ids, guint64 *freed_bytes, GError **error);

/* An LtsSummaryLookup; `store` is an LtsStore. */
GBytes *lts_store_lookup_summary(LtsHash content, gpointer store);
