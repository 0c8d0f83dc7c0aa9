/* Who uses each function, by the summaries and the thin link. An alias counts as its aliasee. */
#pragma once

#include "core/thinlink/thinlink.h"

typedef struct {
  guint n_callers;    /* Live functions that had a call of it before the link. */
  guint n_importers;  /* Modules. */
  LtsHotness hotness; /* Of the hottest call to it or in it: a main loop is entered once. */
} LtsUses;

/* One for each symbol. */
LtsUses *lts_uses_count(const LtsThinLink *link);
/* The LtsSymbolId of each function that the symbol called before the link. */
GArray *lts_uses_list_callees(const LtsIndex *index, LtsSymbolId symbol);
/* The symbol that has its code: itself, or its aliasee. */
LtsSymbolId lts_symbol_get_base(const LtsIndex *index, LtsSymbolId symbol);
