/* dso_local: can code reach the symbol directly, without the GOT or the PLT?
 *
 * It can if the linker found the final definition in this program, for every copy. Afterwards all
 * copies of a symbol have the same answer, which also holds for modules that only declare it.
 *
 * In LLVM: ModuleSummaryIndex::propagateAttributes() and ValueInfo::isDSOLocal().
 */
#include "core/thinlink/passes.h"

static gboolean is_dso_local(const LtsThinLink *link, LtsSymbolId symbol) {
  LTS_FOR_EACH_COPY (copy, link->index, symbol) {
    guint32 flags = link->defs[copy].flags;
    /* When it optimizes, LLVM does not look past a dead copy. */
    gboolean first = copy == link->index->symbols[symbol].first_copy;
    if (link->optimized && !(flags & LTS_DEF_LIVE))
      return !first || (flags & LTS_DEF_DSO_LOCAL);
    if (!(flags & LTS_DEF_DSO_LOCAL))
      return FALSE;
  }
  return TRUE;
}

void lts_settle_dso_local(LtsThinLink *link) {
  for (LtsSymbolId symbol = 0; symbol < link->index->n_symbols; symbol++) {
    guint32 flag = is_dso_local(link, symbol) ? LTS_DEF_DSO_LOCAL : 0;
    LTS_FOR_EACH_COPY (copy, link->index, symbol)
      link->defs[copy].flags = (link->defs[copy].flags & ~(guint32)LTS_DEF_DSO_LOCAL) | flag;
  }
}

gboolean lts_thin_link_is_dso_local(const LtsThinLink *link, LtsSymbolId symbol) {
  LtsDefId copy = link->index->symbols[symbol].first_copy;
  return copy != LTS_NONE && !(link->index->symbols[symbol].flags & LTS_SYMBOL_LOCAL) &&
         (link->defs[copy].flags & LTS_DEF_DSO_LOCAL);
}
