/* Runs the backends that cannot be reused: in parallel, the longest first. */
#pragma once

#include "core/backend/reuse/reuse.h"
#include "core/backend/workers/result.h"

typedef struct {
  const LtsUnit *unit;
  LtsBackendResult *result; /* Filled in. */
  const char *messages;     /* During `finished`: what LLVM warned of. */
} LtsTask;

typedef struct {
  LtsCache *cache;
  LtsWorkers *workers;
  gboolean fresh;    /* Generate code even for optimized IR that has been seen before. */
  LtsModuleId first; /* Its unit goes before the longest; or LTS_NONE. */
  void (*finished)(const LtsTask *task, gpointer data);
  gpointer data;
  GPtrArray *hosts; /* LtsHost, checked. If there are any, they take the place of `workers`. */
} LtsCompilation;

/* `tasks` is of LtsTask, and is sorted in place. What has finished stays in the cache on failure.
 */
gboolean lts_compile_tasks(const LtsCompilation *compilation, GArray *tasks,
                           GCancellable *cancellable, GError **error);
