/* The inliner's decisions in the modules that lld optimizes itself. They are the remarks of that
 * very run, so a refusal has only as much of its cost as LLVM counted. */
#pragma once

#include "core/backend/link/final-link.h"
#include "core/backend/workers/workers.h"
#include "core/summary/index.h"

#define LTS_FULL_LTO_REMARKS LTS_STAGE_PRIVATE "/remarks"

/* Once lld has asked for its objects, or ended. The answer is an LtsRemarksAnswer. */
LtsReply *lts_full_lto_read_remarks(const LtsFinalLink *link, GCancellable *cancellable,
                                    GError **error);

/* After the link has finished: an array with an LtsHash for each module. For one that has no
 * backend it names a packed LtsOutcome in the cache, with the decisions about its functions' calls.
 */
GBytes *lts_full_lto_save_outcomes(const LtsFinalLink *link, const LtsIndex *index,
                                   GCancellable *cancellable, GError **error);
