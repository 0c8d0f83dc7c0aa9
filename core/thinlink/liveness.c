/* Liveness: which definitions can the program reach?
 *
 * The roots are the symbols that the linker must keep. Whatever a live definition calls or refers
 * to is live too. The search goes breadth first, and each symbol remembers who reached it, so
 * `ltoscope why` can show a shortest path from a root.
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

static void mark_copies(LtsThinLink *link, LtsSymbolId symbol) {
  LTS_FOR_EACH_COPY (copy, link->index, symbol)
    link->defs[copy].flags |= LTS_DEF_LIVE;
}

static LtsLiveness get_root_reason(const LtsSymbol *symbol) {
  if (symbol->flags & LTS_SYMBOL_VISIBLE)
    return LTS_LIVE_VISIBLE;
  if (symbol->flags & LTS_SYMBOL_USED)
    return LTS_LIVE_USED;
  return symbol->flags & LTS_SYMBOL_LIBCALL ? LTS_LIVE_LIBCALL : LTS_LIVE_IN_ASSEMBLY;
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

static void reach(Search *search, LtsSymbolId symbol, LtsDefId from) {
  mark_copies(search->link, symbol);
  enqueue(search, symbol, LTS_LIVE_REACHED, from);
}

static void follow(Search *search, LtsDefId id) {
  const LtsIndex *index = search->link->index;
  const LtsSymbolFate *fates = search->link->symbols;
  const LtsDef *def = &index->defs[id];
  /* An alias is its aliasee's body, whichever copy of the aliasee's name prevails. */
  LtsSymbolId aliasee = index->defs[def->base].symbol;
  if (fates[aliasee].liveness == LTS_DEAD)
    reach(search, aliasee, id);
  const LtsEdge *edges = lts_index_get_calls(index, def);
  for (guint32 i = 0; i < def->n_calls + def->n_refs; i++) {
    LtsSymbolId target = edges[i].target;
    if (fates[target].liveness == LTS_DEAD && !is_replaced_by_native(index, target))
      reach(search, target, id);
  }
}

static void keep_everything(LtsThinLink *link) {
  for (LtsSymbolId symbol = 0; symbol < link->index->n_symbols; symbol++) {
    link->symbols[symbol] = (LtsSymbolFate){LTS_NONE, LTS_LIVE_NO_ROOTS};
    mark_copies(link, symbol);
  }
}

void lts_mark_live(LtsThinLink *link) {
  const LtsIndex *index = link->index;
  g_autofree LtsSymbolId *queue = lts_flat_new0(LtsSymbolId, index->n_symbols);
  Search search = {link, queue, 0};
  for (LtsSymbolId id = 0; id < index->n_symbols; id++) {
    link->symbols[id] = (LtsSymbolFate){LTS_NONE, LTS_DEAD};
    if (lts_symbol_is_preserved(&index->symbols[id])) {
      mark_copies(link, id);
      enqueue(&search, id, get_root_reason(&index->symbols[id]), LTS_NONE);
    }
  }
  link->stripped = search.length > 0 && link->settings->mode != LTS_MODE_NONE;
  if (!link->stripped) {
    keep_everything(link);
    return;
  }
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    if ((def->flags & LTS_DEF_LIVE) && link->symbols[def->symbol].liveness == LTS_DEAD)
      enqueue(&search, def->symbol, LTS_LIVE_FLAGGED, LTS_NONE);

  for (guint32 next = 0; next < search.length; next++)
    LTS_FOR_EACH_COPY (copy, index, queue[next])
      follow(&search, copy);
}
