/* Which files a link's arguments lead to, short of running the linker. */
#pragma once

#include "core/capture/command/arguments.h"
#include "core/capture/snapshot/stat-cache.h"

/* The files that the arguments name, directly or with -l, and that exist. What scripts and
 * objects pull in is known only to lld. Returns an array of paths. */
GPtrArray *lts_search_named_files(GArray *arguments, const LtsStatCache *stats);
