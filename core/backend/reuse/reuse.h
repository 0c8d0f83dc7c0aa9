/* Reuse: which units have been compiled before, from equal definitions? */
#pragma once

#include "core/backend/reuse/history.h"
#include "core/backend/workers/workers.h"
#include "core/base/usage.h"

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
  LTS_MISMATCH_NAMES,    /* Only names differ, but the object cannot be given the new ones. */
  LTS_MISMATCH_CHECKSUM, /* The same for a source's checksum. */
} LtsMismatchKind;

/* What keeps the product that served last from serving again. */
typedef struct {
  LtsMismatchKind kind;
  LtsDefId import; /* For LTS_MISMATCH_IMPORT: the first that differs. */
} LtsMismatch;

typedef struct {
  LtsReuseKind kind;
  LtsProduct product;
  LtsMismatch mismatch; /* If there is no reuse. */
} LtsReuse;

/* Returns an LtsReuse for each of `units`, and adds the work of other processes to `usage`. */
LtsReuse *lts_reuse_find(GPtrArray *units, LtsCache *cache, LtsWorkers *workers, LtsUsage *usage,
                         GCancellable *cancellable, GError **error);
