/* Separate compilation: the mode `none`, in place of the thin link's passes.
 *
 * Each module is compiled as if it were alone. So nothing is known to be dead, read-only or
 * dso_local, and every global stays global. Only the linker's choice among copies is kept.
 */
#include "core/thinlink/passes.h"

static LtsScope choose_scope(LtsLinkage linkage) {
  if (lts_linkage_is_local(linkage))
    return LTS_SCOPE_STATIC;
  return linkage == LTS_LINKAGE_APPENDING ? LTS_SCOPE_SPECIAL : LTS_SCOPE_SEPARATE;
}

void lts_keep_modules_separate(LtsThinLink *link) {
  const LtsIndex *index = link->index;
  const guint32 unknown = LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY | LTS_DEF_DSO_LOCAL;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    link->defs[id].flags = (link->defs[id].flags & ~unknown) | LTS_DEF_LIVE;
    link->defs[id].scope = (guint8)choose_scope(index->defs[id].linkage);
  }
  lts_resolve_copies(link, NULL);
  for (LtsSymbolId id = 0; id < index->n_symbols; id++) {
    link->symbols[id] = (LtsSymbolFate){LTS_NONE, LTS_LIVE_NO_ROOTS};
    /* A linkonce copy that no other module names stays free to go. */
    LtsDefId copy = index->symbols[id].prevailing;
    const guint needed = LTS_SYMBOL_CROSS_MODULE | LTS_SYMBOL_OUTSIDE | LTS_SYMBOL_REDEFINED;
    if (copy != LTS_NONE && !(index->symbols[id].flags & needed))
      link->defs[copy].linkage = index->defs[copy].linkage;
  }
}
