/* One module of a run: its row of module_rows, and its shares. */
#pragma once

#include "core/store/save-run.h"
#include "core/store/tables/writer.h"

/* They name the shares with a module's part of the thin link, and show whether a replay has decided
 * as the stored run did. So what goes into them is part of the workspace format. */
typedef struct {
  LtsHash fates;
  LtsHash imports;
} LtsLinkHashes;

/* One for each module. */
LtsLinkHashes *lts_hash_link(const LtsThinLink *link);

/* Writes only those shares that no earlier run has. */
void lts_save_module(LtsWriter *writer, const LtsRunRecord *record, LtsModuleId id,
                     LtsLinkHashes hashes);
