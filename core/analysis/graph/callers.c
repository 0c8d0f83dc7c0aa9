#include "core/analysis/graph/callers.h"

struct LtsCallers {
  LtsUse *uses;   /* Grouped by target. */
  guint32 *first; /* For each symbol where its group starts; then where the last one ends. */
};

static LtsSymbolId find_aliasee(const LtsIndex *index, LtsSymbolId symbol) {
  LtsDefId copy = index->symbols[symbol].first_copy;
  return copy == LTS_NONE ? symbol : index->defs[index->defs[copy].base].symbol;
}

/* Without `uses` it counts each symbol's in `next`; with them it files each before `next`. */
static void visit_edges(const LtsIndex *index, guint32 *next, LtsUse *uses) {
  for (LtsDefId from = index->n_defs; from-- > 0;) {
    const LtsDef *def = &index->defs[from];
    for (guint32 edge = def->first_edge + def->n_calls + def->n_refs; edge-- > def->first_edge;) {
      LtsSymbolId targets[] = {index->edges[edge].target,
                               find_aliasee(index, index->edges[edge].target)};
      for (int i = targets[0] == targets[1]; i < 2; i++)
        if (uses)
          uses[--next[targets[i]]] = (LtsUse){from, edge};
        else
          next[targets[i]]++;
    }
  }
}

LtsCallers *lts_callers_new(const LtsIndex *index) {
  LtsCallers *callers = g_new(LtsCallers, 1);
  callers->first = g_new0(guint32, index->n_symbols + 1);
  visit_edges(index, callers->first, NULL);
  for (guint32 i = 1; i <= index->n_symbols; i++)
    callers->first[i] += callers->first[i - 1];
  callers->uses = g_new(LtsUse, callers->first[index->n_symbols] + 1);
  visit_edges(index, callers->first, callers->uses);
  return callers;
}

void lts_callers_free(LtsCallers *callers) {
  g_free(callers->uses);
  g_free(callers->first);
  g_free(callers);
}

const LtsUse *lts_callers_get(const LtsCallers *callers, LtsSymbolId symbol, guint *n_uses) {
  *n_uses = callers->first[symbol + 1] - callers->first[symbol];
  return callers->uses + callers->first[symbol];
}
