/* Who uses a symbol, and which backend has a copy of it. */
#pragma once

#include "core/store/run.h"

/* A live definition with an edge to `symbol` of one of `kinds`, a bit for each LtsEdgeKind, that is
 * not compiled in the backend `except`. LTS_NONE if there is none. */
LtsDefId lts_run_find_user(const LtsRun *run, LtsSymbolId symbol, guint kinds, LtsModuleId except);
/* The copy of the symbol that is compiled in that backend without an import, or LTS_NONE. */
LtsDefId lts_run_find_own_copy(const LtsRun *run, LtsSymbolId symbol, LtsModuleId backend);
