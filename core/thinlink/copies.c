/* Prevailing copies: of the definitions of one symbol, only the linker's choice is emitted.
 *
 * That copy must survive even if its own module has no more use for it, so linkonce becomes weak.
 * The others become available_externally: there to be inlined, and then dropped. All take the most
 * restrictive visibility that any of them has.
 *
 * In LLVM: thinLTOResolvePrevailingInIndex().
 */
#include "core/thinlink/passes.h"

static LtsVisibility merge_visibility(const LtsThinLink *link, LtsSymbolId symbol) {
  LtsVisibility merged = LTS_VISIBILITY_DEFAULT;
  LTS_FOR_EACH_COPY (copy, link->index, symbol)
    if (link->defs[copy].visibility != LTS_VISIBILITY_DEFAULT && merged != LTS_VISIBILITY_HIDDEN)
      merged = link->defs[copy].visibility;
  return merged;
}

/* It need not be exported if nothing compares its address, and we see all who could. */
static gboolean can_auto_hide(const LtsThinLink *link, LtsSymbolId symbol) {
  LTS_FOR_EACH_COPY (copy, link->index, symbol)
    if (!(link->defs[copy].flags & LTS_DEF_CAN_AUTO_HIDE))
      return FALSE;
  return !lts_symbol_is_preserved(&link->index->symbols[symbol]);
}

static void keep_copy(LtsThinLink *link, LtsDefId copy) {
  LtsSymbolId symbol = link->index->defs[copy].symbol;
  LtsDefFate *fate = &link->defs[copy];
  if (fate->linkage != LTS_LINKAGE_LINKONCE && fate->linkage != LTS_LINKAGE_LINKONCE_ODR)
    return;
  fate->linkage = fate->linkage == LTS_LINKAGE_LINKONCE ? LTS_LINKAGE_WEAK : LTS_LINKAGE_WEAK_ODR;
  if (!can_auto_hide(link, symbol))
    fate->flags &= ~(guint32)LTS_DEF_CAN_AUTO_HIDE;
}

void lts_resolve_copies(LtsThinLink *link, GArray *trace) {
  const LtsIndex *index = link->index;
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    /* The linker does not resolve statics, promoted or not. */
    if (index->symbols[symbol].flags & LTS_SYMBOL_LOCAL)
      continue;
    LtsVisibility visibility = merge_visibility(link, symbol);
    LTS_FOR_EACH_COPY (copy, index, symbol) {
      LtsDefFate *fate = &link->defs[copy];
      if (lts_linkage_is_local(fate->linkage) || fate->linkage == LTS_LINKAGE_APPENDING)
        continue;
      fate->visibility = (guint8)visibility;
      if (copy == index->symbols[symbol].prevailing) {
        keep_copy(link, copy);
        continue;
      }
      /* An alias needs a real definition to point at. */
      if (!(fate->flags & LTS_DEF_ALIASED))
        fate->linkage = LTS_LINKAGE_AVAILABLE_EXTERNALLY;
      if (fate->scope == LTS_SCOPE_DEAD)
        continue;
      fate->scope = LTS_SCOPE_NOT_PREVAILING;
      lts_trace_add(trace, LTS_TRACE_OUTVOTED, fate->scope, copy, LTS_NONE);
    }
  }
}
