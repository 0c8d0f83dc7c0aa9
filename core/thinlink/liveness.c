/* Liveness: which definitions can the program reach?
 *
 * The roots are the symbols that the linker must keep. Whatever a live definition calls or refers
 * to is live too. The search goes breadth first, and each symbol remembers who reached it, so
 * `ltoscope why` can show a shortest path from a root.
 *
 * In LLVM: computeDeadSymbolsAndUpdateIndirectCalls().
 */
#include "core/thinlink/passes.h"

#include "core/base/flat.h"

typedef struct {
  LtsThinLink *link;
  LtsSymbolId *queue;
  guint32 length;
} Search;

static void enqueue(Search *search, LtsSymbolId symbol, LtsLiveness liveness, LtsDefId from) {
  search->link->symbols[symbol] = (LtsSymbolFate){from, (guint8)liveness};
  search->queue[search->length++] = symbol;
}

static LtsLiveness get_root_reason(const LtsSymbol *symbol) {
  if (symbol->flags & LTS_SYMBOL_VISIBLE)
    return LTS_LIVE_VISIBLE;
  if (symbol->flags & LTS_SYMBOL_USED)
    return LTS_LIVE_USED;
  if (symbol->flags & LTS_SYMBOL_LIBCALL)
    return LTS_LIVE_LIBCALL;
  if (symbol->flags & LTS_SYMBOL_IN_ASSEMBLY)
    return LTS_LIVE_IN_ASSEMBLY;
  return symbol->flags & LTS_SYMBOL_ESCAPED ? LTS_LIVE_ESCAPED : LTS_LIVE_UNSUMMARIZED;
}

/* When the linker chose native code, the bitcode copies matter only if they are known to be the
 * same code: then they can still be inlined. */
static gboolean is_replaced_by_native(const LtsIndex *index, LtsSymbolId id) {
  const LtsSymbol *symbol = &index->symbols[id];
  if ((symbol->flags & (LTS_SYMBOL_RESOLVED | LTS_SYMBOL_PREVAILS)) != LTS_SYMBOL_RESOLVED)
    return FALSE;
  LTS_FOR_EACH_COPY (copy, index, id) {
    LtsLinkage linkage = index->defs[copy].linkage;
    if (linkage == LTS_LINKAGE_AVAILABLE_EXTERNALLY || linkage == LTS_LINKAGE_WEAK_ODR ||
        linkage == LTS_LINKAGE_LINKONCE_ODR)
      return FALSE;
  }
  return symbol->first_copy != LTS_NONE;
}

static void follow(Search *search, LtsDefId id) {
  const LtsIndex *index = search->link->index;
  const LtsSymbolFate *fates = search->link->symbols;
  const LtsDef *def = &index->defs[id];
  /* An alias is its aliasee's body, whichever copy of the aliasee's name prevails. */
  LtsSymbolId aliasee = index->defs[def->base].symbol;
  if (fates[aliasee].liveness == LTS_DEAD)
    enqueue(search, aliasee, LTS_LIVE_REACHED, id);
  const LtsEdge *edges = lts_index_get_calls(index, def);
  for (guint32 i = 0; i < def->n_calls + def->n_refs; i++) {
    LtsSymbolId target = edges[i].target;
    if (fates[target].liveness == LTS_DEAD && !edges[i].is_devirtualized &&
        !is_replaced_by_native(index, target))
      enqueue(search, target, LTS_LIVE_REACHED, id);
  }
}

static void search_from_roots(Search *search) {
  const LtsIndex *index = search->link->index;
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    if ((def->flags & LTS_DEF_LIVE) && search->link->symbols[def->symbol].liveness == LTS_DEAD)
      enqueue(search, def->symbol, LTS_LIVE_FLAGGED, LTS_NONE);
  for (guint32 next = 0; next < search->length; next++)
    LTS_FOR_EACH_COPY (copy, index, search->queue[next])
      follow(search, copy);
}

/* A summary's flag speaks for its own copy, and for no other. */
static void mark_copies(LtsThinLink *link) {
  for (LtsDefId id = 0; id < link->index->n_defs; id++) {
    LtsLiveness liveness = link->symbols[link->index->defs[id].symbol].liveness;
    if (liveness != LTS_DEAD && liveness != LTS_LIVE_FLAGGED)
      link->defs[id].flags |= LTS_DEF_LIVE;
  }
}

void lts_mark_live(LtsThinLink *link) {
  const LtsIndex *index = link->index;
  g_autofree LtsSymbolId *queue = lts_flat_new0(LtsSymbolId, index->n_symbols);
  Search search = {link, queue, 0};
  for (LtsSymbolId id = 0; id < index->n_symbols; id++) {
    link->symbols[id] = (LtsSymbolFate){LTS_NONE, LTS_DEAD};
    if (lts_symbol_is_preserved(&index->symbols[id]))
      enqueue(&search, id, get_root_reason(&index->symbols[id]), LTS_NONE);
  }
  link->stripped = search.length > 0;
  if (link->stripped)
    search_from_roots(&search);
  else
    for (LtsSymbolId id = 0; id < index->n_symbols; id++)
      link->symbols[id].liveness = LTS_LIVE_NO_ROOTS;
  mark_copies(link);
}
