/* Writes a row of module_rows, and those of its shares that no earlier run has. */
#pragma once

#include "core/store/save-run.h"
#include "core/store/tables/link-hashes.h"
#include "core/store/tables/writer.h"

void lts_save_module(LtsWriter *writer, const LtsRunRecord *record, LtsModuleId id,
                     LtsLinkHashes hashes);
