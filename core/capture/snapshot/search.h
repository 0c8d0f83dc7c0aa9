/* Which files a link's arguments lead to, short of running the linker. */
#pragma once

#include "core/capture/command/arguments.h"
#include "core/capture/snapshot/stat-cache.h"

/* The files that the arguments name, directly or with -l, and that exist. What scripts and
 * objects pull in is known only to lld. Returns an array of paths. */
GPtrArray *lts_search_named_files(GArray *arguments, const LtsStatCache *stats);

/* Adds which of the files exist that lld might have found in place of `inputs`. A new library in
 * an earlier folder changes a link as surely as an edit does. */
void lts_search_hash_rivals(GArray *arguments, GPtrArray *inputs, const LtsStatCache *stats,
                            LtsHasher *hasher);
