/* Hashes of the rows in which a workspace keeps each module's part of a thin link. They name those
 * rows' shares, and show whether a replay has decided as the stored run did. So what goes into them
 * is part of the workspace format. */
#pragma once

#include "core/thinlink/thinlink.h"

typedef struct {
  LtsHash fates;
  LtsHash imports;
} LtsLinkHashes;

/* One for each module. */
LtsLinkHashes *lts_hash_link(const LtsThinLink *link);
