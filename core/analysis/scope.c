#include "core/analysis/scope.h"

LtsDefId lts_run_find_user(const LtsRun *run, LtsSymbolId symbol, guint kinds, LtsModuleId except) {
  const LtsIndex *index = run->link->index;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    if (!(run->link->defs[id].flags & LTS_DEF_LIVE) || run->backends[def->module].leader == except)
      continue;
    const LtsEdge *edges = lts_index_get_calls(index, def);
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
      if (edges[i].target == symbol && (kinds >> edges[i].kind & 1))
        return id;
  }
  return LTS_NONE;
}

LtsDefId lts_run_find_own_copy(const LtsRun *run, LtsSymbolId symbol, LtsModuleId backend) {
  const LtsIndex *index = run->link->index;
  LtsDefId found = LTS_NONE;
  LTS_FOR_EACH_COPY (copy, index, symbol)
    if (run->backends[index->defs[copy].module].leader == backend &&
        (found == LTS_NONE || copy == index->symbols[symbol].prevailing))
      found = copy;
  return found;
}
