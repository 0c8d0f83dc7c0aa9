/* Reuse: which units have been compiled before, from equal definitions? */
#pragma once

#include "core/backend/plan/backend-files.h"
#include "core/backend/reuse/history.h"
#include "core/backend/workers/workers.h"

typedef enum {
  LTS_REUSE_NONE,
  LTS_REUSE_SAME_INPUTS,
  LTS_REUSE_SAME_IMPORTS, /* A source module changed, but nothing that is imported from it. */
  LTS_REUSE_NEW_CHECKSUM, /* The same, and its checksum in the debug info was brought up to date. */
  LTS_REUSE_RENUMBERED,   /* The same, and so were the numbers of its literals. */
} LtsReuseKind;

typedef enum {
  LTS_MISMATCH_UNKNOWN,
  LTS_MISMATCH_IMPORT,
  LTS_MISMATCH_SOURCE,   /* What comes along with any import from a module. */
  LTS_MISMATCH_FILE,     /* One that the backend opens. */
  LTS_MISMATCH_NAMES,    /* Only names differ, but the object cannot be given the new ones. */
  LTS_MISMATCH_CHECKSUM, /* The same for a source's checksum. */
} LtsMismatchKind;

/* What keeps the product that served last from serving again. */
typedef struct {
  LtsMismatchKind kind;
  LtsDefId import;  /* The first that differs. */
  const char *name; /* Of the source module or the file. */
} LtsMismatch;

/* One unit's way through a build. */
typedef struct {
  const LtsUnit *unit;
  LtsBackendResult *result;
  LtsReuseKind reuse;
  LtsMismatch mismatch; /* If there is no reuse. */
  char *messages;       /* What LLVM printed, now or when it made the object. */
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

/* Completes each LtsTask that needs no compiling. Adds the work of other processes to `usage`. */
gboolean lts_reuse_find(const LtsBackendTools *tools, GArray *tasks, LtsUsage *usage,
                        GError **error);
