/* Why a definition was internalized, promoted, or left as it was. */
#pragma once

#include "core/analysis/names/names.h"

typedef struct {
  char *sentence;       /* NULL for a definition that is dead. */
  const char *boundary; /* If it stays global, a word for what needs it so. */
  LtsSymbolId other;    /* The symbol that needs it, or LTS_NONE. */
} LtsScopeReason;

LtsScopeReason lts_scope_explain(const LtsRun *run, const LtsNames *names, LtsDefId id);

/* A live definition with an edge to `symbol` of one of `kinds`, a bit for each LtsEdgeKind, that is
 * not compiled in the backend `except`. LTS_NONE if there is none. */
LtsDefId lts_run_find_user(const LtsRun *run, LtsSymbolId symbol, guint kinds, LtsModuleId except);
/* The copy of the symbol that is compiled in that backend without an import, or LTS_NONE. */
LtsDefId lts_run_find_own_copy(const LtsRun *run, LtsSymbolId symbol, LtsModuleId backend);
