/* Asking the worker one thing about many modules. Answers are kept in the cache. */
#pragma once

#include "core/backend/workers/workers.h"
#include "core/summary/index.h"

/* `kind` takes an LtsBlob of bitcode. Returns its answer for each module, and NULL for one that is
 * not `wanted`. With that NULL, all are. */
GPtrArray *lts_modules_inspect(const LtsRequestKind *kind, const LtsIndex *index,
                               const guint8 *wanted, GCancellable *cancellable, GError **error);

/* The symbol that the module has under a name in such an answer, be it a static; or LTS_NONE. */
LtsSymbolId lts_index_find_named(const LtsIndex *index, LtsModuleId module, const char *name);
