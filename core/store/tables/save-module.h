/* The shares of one module of a run. Each function returns its share's id, and writes rows only if
 * no earlier run has the same. */
#pragma once

#include "core/store/tables/writer.h"
#include "core/thinlink/thinlink.h"

gint64 lts_save_summary(LtsWriter *writer, const LtsIndexModule *module);
gint64 lts_save_fates(LtsWriter *writer, const LtsThinLink *link, LtsModuleId module);
gint64 lts_save_imports(LtsWriter *writer, const LtsThinLink *link, LtsModuleId module);
gint64 lts_save_outcome(LtsWriter *writer, LtsCache *cache, LtsHash hash, const char *module);
