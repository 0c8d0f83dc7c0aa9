/* Copies what a run made from the cache to where the user wants it. */
#pragma once

#include "core/cache/cache.h"

/* Replaces `path` in one step, so a program that is running, or a failure, harms nothing. `mode`
 * is subject to the umask. LTS_ERROR_NOT_FOUND if the file is no longer in the cache. */
gboolean lts_deliver_file(LtsCache *cache, LtsHash content, const char *path, int mode,
                          GError **error);
