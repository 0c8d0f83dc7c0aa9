/* Reuse: which units have been compiled before, from equal definitions? */
#pragma once

#include "core/backend/history.h"
#include "core/backend/workers.h"
#include "core/base/usage.h"

typedef enum {
  LTS_REUSE_NONE,
  LTS_REUSE_SAME_INPUTS,
  LTS_REUSE_SAME_IMPORTS, /* A source module changed, but nothing that is imported from it. */
  LTS_REUSE_NEW_CHECKSUM, /* The same, and its checksum in the debug info was brought up to date. */
  LTS_REUSE_RENUMBERED,   /* The same, and so were the numbers of its literals. */
} LtsReuseKind;

typedef struct {
  LtsReuseKind kind;
  LtsProduct product;
  LtsDefId changed_import; /* If there is no reuse: an import that differs, or LTS_NONE. */
  gboolean renamed;        /* Or else: only names differ, but the code may depend on them. */
} LtsReuse;

/* Returns an LtsReuse for each of `units`, and adds the work of other processes to `usage`. */
LtsReuse *lts_reuse_find(GPtrArray *units, LtsCache *cache, LtsWorkers *workers, LtsUsage *usage,
                         GCancellable *cancellable, GError **error);
