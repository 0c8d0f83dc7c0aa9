/* Reuse: which units have been compiled before, from equal definitions? */
#pragma once

#include "core/backend/plan/backend-files.h"
#include "core/backend/reuse/history.h"
#include "core/backend/reuse/result.h"
#include "core/backend/workers/workers.h"

/* One unit's way through a build. */
typedef struct {
  const LtsUnit *unit;
  LtsBackendResult *result;
  gboolean reuse;
  /* How it is reused; or else what keeps the product that served last from serving, if that is
   * known. It borrows its name. */
  LtsRebuildCause cause;
  char *messages; /* What LLVM printed, now or when it made the object. */
  guint n_warnings;
} LtsTask;

/* What reusing and compiling work with. */
typedef struct {
  LtsCache *cache;
  LtsWorkers *workers;
  LtsBackendFiles *files;
  GCancellable *cancellable;
} LtsBackendTools;

/* Makes the product the task's result, and the files that it has read inputs of the run. */
void lts_task_complete(LtsTask *task, const LtsProduct *product, LtsBackendFiles *files);

/* The cause that an import has changed. */
LtsRebuildCause lts_import_get_cause(const LtsIndex *index, LtsDefId import);

/* Completes each LtsTask that needs no compiling. Adds the work of other processes to `usage`. */
gboolean lts_reuse_find(const LtsBackendTools *tools, GArray *tasks, LtsUsage *usage,
                        GError **error);
