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
  GArray *trace;
} Search;

static void enqueue(Search *search, LtsSymbolId symbol, LtsLiveness liveness, LtsDefId from) {
  search->link->symbols[symbol] = (LtsSymbolFate){from, (guint8)liveness};
  search->queue[search->length++] = symbol;
}

static void add_root(Search *search, LtsSymbolId symbol, LtsLiveness reason) {
  enqueue(search, symbol, reason, LTS_NONE);
  lts_trace_add(search->trace, LTS_TRACE_ROOT, reason, symbol, LTS_NONE);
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

static void reach(Search *search, LtsDefId user, LtsUse use, LtsSymbolId target) {
  LtsTraceAction action = LTS_TRACE_REACHED;
  if (search->link->symbols[target].liveness != LTS_DEAD)
    action = LTS_TRACE_LIVE_ALREADY;
  else if (use != LTS_USE_ALIAS && is_replaced_by_native(search->link->index, target))
    action = LTS_TRACE_NATIVE;
  else
    enqueue(search, target, LTS_LIVE_REACHED, user);
  lts_trace_add(search->trace, action, use, target, user);
}

static void follow(Search *search, LtsDefId id) {
  const LtsIndex *index = search->link->index;
  const LtsDef *def = &index->defs[id];
  /* An alias is its aliasee's body, whichever copy of the aliasee's name prevails. */
  if (def->base != id)
    reach(search, id, LTS_USE_ALIAS, index->defs[def->base].symbol);
  const LtsEdge *edges = lts_index_get_calls(index, def);
  for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
    if (!edges[i].is_devirtualized)
      reach(search, id, i < def->n_calls ? LTS_USE_CALL : LTS_USE_REFERENCE, edges[i].target);
}

static void search_from_roots(Search *search) {
  const LtsIndex *index = search->link->index;
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    if ((def->flags & LTS_DEF_LIVE) && search->link->symbols[def->symbol].liveness == LTS_DEAD)
      add_root(search, def->symbol, LTS_LIVE_FLAGGED);
  for (guint32 next = 0; next < search->length; next++) {
    lts_trace_add(search->trace, LTS_TRACE_VISITED, 0, search->queue[next], LTS_NONE);
    LTS_FOR_EACH_COPY (copy, index, search->queue[next])
      follow(search, copy);
  }
}

/* A summary's flag speaks for its own copy, and for no other. */
static void mark_copies(LtsThinLink *link, GArray *trace) {
  for (LtsDefId id = 0; id < link->index->n_defs; id++) {
    LtsSymbolId symbol = link->index->defs[id].symbol;
    LtsLiveness liveness = link->symbols[symbol].liveness;
    if (liveness != LTS_DEAD && liveness != LTS_LIVE_FLAGGED)
      link->defs[id].flags |= LTS_DEF_LIVE;
    if (trace && liveness == LTS_DEAD && link->index->symbols[symbol].first_copy == id)
      lts_trace_add(trace, LTS_TRACE_DEAD, 0, symbol, LTS_NONE);
  }
}

void lts_mark_live(LtsThinLink *link, GArray *trace) {
  const LtsIndex *index = link->index;
  g_autofree LtsSymbolId *queue = lts_flat_new0(LtsSymbolId, index->n_symbols);
  Search search = {link, queue, 0, trace};
  for (LtsSymbolId id = 0; id < index->n_symbols; id++) {
    link->symbols[id] = (LtsSymbolFate){LTS_NONE, LTS_DEAD};
    if (lts_symbol_is_preserved(&index->symbols[id]))
      add_root(&search, id, get_root_reason(&index->symbols[id]));
  }
  link->stripped = search.length > 0;
  if (link->stripped)
    search_from_roots(&search);
  else
    for (LtsSymbolId id = 0; id < index->n_symbols; id++)
      link->symbols[id].liveness = LTS_LIVE_NO_ROOTS;
  mark_copies(link, trace);
}
