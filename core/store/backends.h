/* Which modules a run compiled, without loading the run. */
#pragma once

#include "core/backend/reuse/reason.h"
#include "core/store/store.h"
#include "core/store/tables/sql.h"

typedef struct {
  GPtrArray *names;   /* Of the modules that were compiled, in link order. */
  GPtrArray *reasons; /* An LtsReason for each. */
  guint n_skipped;    /* Those whose code generation was skipped. */
} LtsRebuilt;

LtsRebuilt *lts_store_list_rebuilt(LtsStore *store, gint64 run, GError **error);
void lts_rebuilt_free(LtsRebuilt *rebuilt);

/* For the store's own queries of `module_rows`. */
#define LTS_REASON_COLUMNS \
  "causes, iif(causes IS NULL, (SELECT text FROM texts WHERE id = reason), '')"
LtsReason *lts_rows_dup_reason(LtsRows *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRebuilt, lts_rebuilt_free)
