/* The names in per-function what-ifs, as people type them. */
#pragma once

#include "core/settings/settings.h"
#include "core/summary/index.h"

/* A copy of the settings with the linker's names for all functions and modules, which is what a
 * run stores. A name is read as `why` reads it, and fails as it does there. */
LtsSettings *lts_settings_dup_resolved(const LtsSettings *settings, LtsIndex *index,
                                       GCancellable *cancellable, GError **error);
