#include "core/analysis/sizes/uses.h"

LtsSymbolId lts_symbol_get_base(const LtsIndex *index, LtsSymbolId symbol) {
  LtsDefId home = lts_symbol_get_home(index, symbol);
  return home == LTS_NONE ? symbol : index->defs[index->defs[home].base].symbol;
}

static void count_callers(const LtsThinLink *link, LtsUses *uses) {
  const LtsIndex *index = link->index;
  g_autofree guint32 *last = g_new0(guint32, index->n_symbols);
  for (LtsSymbolId caller = 0; caller < index->n_symbols; caller++) {
    if (!lts_symbol_is_bitcode(index, caller) || link->symbols[caller].liveness == LTS_DEAD)
      continue;
    const LtsDef *def = &index->defs[lts_symbol_get_home(index, caller)];
    const LtsEdge *calls = lts_index_get_calls(index, def);
    for (guint32 i = 0; i < def->n_calls; i++) {
      LtsSymbolId callee = lts_symbol_get_base(index, calls[i].target);
      uses[callee].n_callers += last[callee] != caller + 1;
      uses[callee].hotness = MAX(uses[callee].hotness, calls[i].hotness);
      uses[caller].hotness = MAX(uses[caller].hotness, calls[i].hotness);
      last[callee] = caller + 1;
    }
  }
}

static void count_importers(const LtsThinLink *link, LtsUses *uses) {
  const LtsIndex *index = link->index;
  g_autofree guint32 *last = g_new0(guint32, index->n_symbols);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    for (guint32 i = 0; i < link->imports[module].n_imported; i++) {
      LtsSymbolId symbol = index->defs[index->defs[link->imports[module].copies[i]].base].symbol;
      uses[symbol].n_importers += last[symbol] != module + 1;
      last[symbol] = module + 1;
    }
  }
}

LtsUses *lts_uses_count(const LtsThinLink *link) {
  LtsUses *uses = g_new0(LtsUses, link->index->n_symbols);
  count_callers(link, uses);
  count_importers(link, uses);
  return uses;
}

GArray *lts_uses_list_callees(const LtsIndex *index, LtsSymbolId symbol) {
  GArray *callees = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  if (symbol == LTS_NONE || !lts_symbol_is_bitcode(index, symbol))
    return callees;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  const LtsDef *def = &index->defs[index->defs[lts_symbol_get_home(index, symbol)].base];
  for (guint32 i = 0; i < def->n_calls; i++) {
    LtsSymbolId callee = lts_symbol_get_base(index, lts_index_get_calls(index, def)[i].target);
    if (g_hash_table_add(seen, GUINT_TO_POINTER(callee)))
      g_array_append_val(callees, callee);
  }
  return callees;
}
