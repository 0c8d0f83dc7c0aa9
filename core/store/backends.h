/* Which modules a run compiled, without loading the run. */
#pragma once

#include "core/store/store.h"

typedef struct {
  GPtrArray *names;   /* Of the modules that were compiled, in link order. */
  GPtrArray *reasons; /* Why each was. */
  guint n_skipped;    /* Those whose code generation was skipped. */
} LtsRebuilt;

LtsRebuilt *lts_store_list_rebuilt(LtsStore *store, gint64 run, GError **error);
void lts_rebuilt_free(LtsRebuilt *rebuilt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRebuilt, lts_rebuilt_free)
