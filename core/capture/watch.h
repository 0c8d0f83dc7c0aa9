/* Runs a command once, and collects the links that it makes. */
#pragma once

#include "core/capture/record.h"

/* Adds a recipe to `links` for each LTO link. If it adds none, `why_not` may tell why, from a link
 * without LTO. */
gboolean lts_watch_command(const LtsRecordRequest *request, LtsCache *cache, GPtrArray *links,
                           GError **why_not, GCancellable *cancellable, GError **error);
