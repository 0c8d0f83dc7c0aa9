/* Deleting runs. */
#pragma once

#include "core/store/run.h"

/* Deletes all of the runs or none, with every row that only they used, and shrinks the file. Their
 * numbers are not used again. `ids` holds gint64, and is left with each run's number once. */
gboolean lts_store_delete_runs(LtsStore *store, GArray *ids, guint64 *freed_bytes, GError **error);
