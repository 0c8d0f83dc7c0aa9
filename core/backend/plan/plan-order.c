/* How the variables of a source reach an importer without being imported. */
#include "core/backend/plan/plan.h"

#include "core/backend/plan/literals.h"

LtsHash lts_plan_digest_variable_order(const LtsPlan *plan) {
  const LtsIndex *index = plan->link->index;
  g_autoptr(GArray) symbols = lts_plan_list_named(plan);
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < symbols->len; i++)
    g_hash_table_add(named, GUINT_TO_POINTER(g_array_index(symbols, LtsSymbolId, i)));
  LtsHasher *hasher = lts_hasher_new("order of variables");
  for (guint32 i = 0; i < plan->n_sources; i++) {
    const LtsIndexModule *source = &index->modules[plan->sources[i].module];
    const LtsValue *values = source->summary.values;
    lts_hasher_add_number(hasher, i);
    for (guint32 at = 0; at < source->summary.n_values && values[at].kind == LTS_KIND_VARIABLE;
         at++) {
      LtsDefId copy = index->symbols[source->symbols[at]].first_copy;
      if (g_hash_table_contains(named, GUINT_TO_POINTER(source->symbols[at])))
        lts_hasher_add_number(
            hasher, copy != LTS_NONE && lts_def_is_literal(index, copy) ? 0 : values[at].guid);
    }
  }
  return lts_hasher_finish(hasher);
}
