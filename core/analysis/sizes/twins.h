/* The same Rust symbol in two runs.
 *
 * Its name has a hash of its crate's version and flags, and a local one's GUID also has the name of
 * its codegen unit. So symbols that only one run has are matched by their names without hashes. The
 * instances of a generic function can share such a name, and then count as one. */
#pragma once

#include "core/summary/index.h"

typedef struct LtsTwins LtsTwins;

LtsTwins *lts_twins_new(const LtsIndex *before, const LtsIndex *after);
void lts_twins_free(LtsTwins *twins);

/* Whether any Rust symbol has another name or module, so that modules cannot be paired. */
gboolean lts_twins_have_moved(const LtsTwins *twins);

/* One GUID for a symbol of either run and all its twins; that of one in the run after, if any is.
 */
guint64 lts_twins_identify(LtsTwins *twins, guint64 guid, const char *name);

/* A symbol of the run after, in the run before; LTS_NONE if it has no twin there. */
LtsSymbolId lts_twins_find_before(const LtsTwins *twins, guint64 guid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTwins, lts_twins_free)
