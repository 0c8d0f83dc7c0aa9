/* Hashes of the rows in which a workspace keeps one module's part of a thin link. They name those
 * rows' shares, and show whether a replay has decided as the stored run did. So what goes into them
 * is part of the workspace format. */
#pragma once

#include "core/thinlink/thinlink.h"

LtsHash lts_hash_fates(const LtsThinLink *link, LtsModuleId module);
LtsHash lts_hash_imports(const LtsThinLink *link, LtsModuleId module);
