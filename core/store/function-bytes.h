/* The bytes of single symbols, at the cost of a seek each. Both are 0 where none were recorded. */
#pragma once

#include "core/store/run.h"

/* In the object of the definition's own backend. */
gboolean lts_store_load_own_bytes(LtsStore *store, const LtsRun *run, LtsDefId def, guint64 *bytes,
                                  GError **error);
/* Of `callee` and all that it brought along, where the link inlined it into that code. */
gboolean lts_store_load_inlined_bytes(LtsStore *store, const LtsRun *run, LtsDefId caller,
                                      LtsDefId callee, guint64 *bytes, gboolean *is_estimate,
                                      GError **error);
