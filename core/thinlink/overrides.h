/* Per-function what-ifs, with their names looked up in an index. */
#pragma once

#include "core/settings/settings.h"
#include "core/summary/index.h"

typedef struct {
  LtsOverrideKind kind;
  LtsSymbolId symbol;
  LtsModuleId module; /* LTS_NONE for all. */
} LtsBoundOverride;

/* Returns LtsBoundOverride. With `error`, a name that matches nothing, or several statics, is an
 * LTS_ERROR_NOT_FOUND and the result is NULL; without, such an override is left out. */
GArray *lts_overrides_bind(const LtsIndex *index, const LtsSettings *settings, GError **error);

gboolean lts_overrides_contain(const GArray *overrides, LtsOverrideKind kind, LtsSymbolId symbol,
                               LtsModuleId module);
