/* Versions of source files, so that a run can show the source that it was compiled from. The cache
 * keeps them under the checksum that debug info has of them, in hexadecimal.
 *
 * A playground could embed its sources with -gembed-source instead. But an importer's object would
 * then hold all of the file that it imports from, and any edit to that would compile it again.
 */
#pragma once

#include "core/cache/cache.h"

/* Nothing depends on it, so it does not fail. */
void lts_version_keep(LtsCache *cache, const char *checksum, GBytes *content);
/* NULL if it is not kept. */
GBytes *lts_version_recall(LtsCache *cache, const char *checksum);
