/* What a call through a pointer can reach: a function of its type whose address is taken. */
#pragma once

#include "core/thinlink/thinlink.h"

#include <gio/gio.h>

/* From a signature to the LtsSymbolId of such functions, other than those that only vtables have.
 * It reads their modules, from the cache. */
GHashTable *lts_pointer_targets_read(const LtsThinLink *link, GCancellable *cancellable,
                                     GError **error);

/* Those for one call, whose pointer is loaded from the variable `source` unless that is LTS_NONE.
 */
GArray *lts_pointer_targets_list(GHashTable *targets, const LtsIndex *index, const char *signature,
                                 LtsSymbolId source);
