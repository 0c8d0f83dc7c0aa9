/* Promotion and internalization: who can see each definition?
 *
 * A static that an import needs becomes global, under a name that is its module's alone. A global
 * that nothing outside its module needs becomes a static, which frees the optimizer to change its
 * calling convention, or to drop it once it is inlined.
 *
 * In LLVM: thinLTOInternalizeAndPromoteInIndex().
 */
#include "core/thinlink/passes.h"

/* Why the linker's resolution keeps the symbol global; LTS_SCOPE_DEAD if it does not. */
static LtsScope get_linker_scope(const LtsThinLink *link, LtsSymbolId id) {
  guint flags = link->index->symbols[id].flags;
  if (!(flags & LTS_SYMBOL_PREVAILS) || link->symbols[id].liveness == LTS_DEAD)
    return LTS_SCOPE_DEAD;
  if (flags & LTS_SYMBOL_OUTSIDE)
    return LTS_SCOPE_OUTSIDE;
  if (flags & LTS_SYMBOL_REDEFINED)
    return LTS_SCOPE_REDEFINED;
  if (!(flags & LTS_SYMBOL_IN_THIN_LTO))
    return LTS_SCOPE_MERGED;
  return flags & LTS_SYMBOL_CROSS_MODULE ? LTS_SCOPE_CROSS_MODULE : LTS_SCOPE_DEAD;
}

static gboolean is_weak_for_linker(LtsLinkage linkage) {
  return linkage == LTS_LINKAGE_WEAK || linkage == LTS_LINKAGE_WEAK_ODR ||
         linkage == LTS_LINKAGE_LINKONCE || linkage == LTS_LINKAGE_LINKONCE_ODR ||
         linkage == LTS_LINKAGE_COMMON;
}

static LtsScope choose_scope(const LtsThinLink *link, LtsDefId id) {
  const LtsDef *def = &link->index->defs[id];
  const LtsSymbol *symbol = &link->index->symbols[def->symbol];
  gboolean exported = link->defs[id].exported_for != LTS_NONE;
  if (lts_linkage_is_local(def->linkage))
    return exported || (symbol->flags & LTS_SYMBOL_DEVIRTUALIZED) ? LTS_SCOPE_PROMOTED
                                                                  : LTS_SCOPE_STATIC;
  if (def->linkage == LTS_LINKAGE_APPENDING)
    return LTS_SCOPE_SPECIAL;
  LtsScope by_linker = get_linker_scope(link, def->symbol);
  if (by_linker == LTS_SCOPE_MERGED && symbol->prevailing != id)
    return LTS_SCOPE_NOT_PREVAILING;
  if (by_linker != LTS_SCOPE_DEAD)
    return by_linker;
  if (exported)
    return LTS_SCOPE_EXPORTED;
  if (symbol->flags & LTS_SYMBOL_DEVIRTUALIZED)
    return LTS_SCOPE_DEVIRTUALIZED;
  if (symbol->flags & LTS_SYMBOL_IN_JUMP_TABLE)
    return LTS_SCOPE_JUMP_TABLE;
  /* Making several weak copies static would give the program one of each. */
  gboolean only_copy =
      symbol->prevailing == id && symbol->first_copy == id && def->next_copy == LTS_NONE;
  if (def->linkage == LTS_LINKAGE_EXTERNAL || (is_weak_for_linker(def->linkage) && only_copy))
    return LTS_SCOPE_INTERNALIZED;
  return LTS_SCOPE_NOT_PREVAILING;
}

void lts_promote_and_internalize(LtsThinLink *link, GArray *trace) {
  for (LtsDefId id = 0; id < link->index->n_defs; id++) {
    LtsDefFate *fate = &link->defs[id];
    LtsScope scope = choose_scope(link, id);
    if (scope == LTS_SCOPE_PROMOTED)
      fate->linkage = LTS_LINKAGE_EXTERNAL;
    else if (scope == LTS_SCOPE_INTERNALIZED || scope == LTS_SCOPE_MERGED)
      fate->linkage = LTS_LINKAGE_INTERNAL;
    fate->scope = (guint8)(fate->flags & LTS_DEF_LIVE ? scope : LTS_SCOPE_DEAD);
    lts_trace_add(trace, LTS_TRACE_SCOPED, fate->scope, id, fate->exported_for);
  }
}
