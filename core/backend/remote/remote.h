/* Backends on other machines. GNU parallel schedules them, copies their files, and gives the work
 * of a lost host to another. */
#pragma once

#include "core/backend/workers/workers.h"
#include "core/cache/cache.h"

/* As lts_workers_run(), for a batch of compile jobs. `hosts` has been through lts_hosts_check(). */
gboolean lts_remote_run(GPtrArray *hosts, const LtsBatch *batch, LtsCache *cache,
                        GCancellable *cancellable, GError **error);
