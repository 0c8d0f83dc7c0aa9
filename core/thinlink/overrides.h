/* Per-function what-ifs, with their names looked up in an index. */
#pragma once

#include "core/settings/settings.h"
#include "core/summary/index.h"

typedef struct {
  LtsOverrideKind kind;
  LtsSymbolId symbol;
  LtsModuleId module; /* LTS_NONE for all. */
} LtsBoundOverride;

/* By its linker's name, perhaps after `file.c:`. LTS_NONE unless exactly one symbol fits. */
LtsSymbolId lts_override_find_function(const LtsIndex *index, const char *written);

/* Returns LtsBoundOverride. An override whose function or module is not found is left out. */
GArray *lts_overrides_bind(const LtsIndex *index, const LtsSettings *settings);
