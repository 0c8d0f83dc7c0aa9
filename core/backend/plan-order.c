/* The one way in which a source reaches an importer without being imported. */
#include "core/backend/plan.h"

#include "core/backend/literals.h"

static GHashTable *list_named(const LtsPlan *plan) {
  const LtsIndex *index = plan->link->index;
  const LtsIndexModule *own = &index->modules[plan->module];
  GHashTable *named = g_hash_table_new(NULL, NULL);
  for (guint32 i = 0; i < own->summary.n_values; i++)
    g_hash_table_add(named, GUINT_TO_POINTER(own->symbols[i]));
  for (guint32 i = 0; i < plan->n_imports; i++) {
    const LtsDef *import = &index->defs[plan->imports[i]];
    const LtsDef *body = &index->defs[import->base];
    g_hash_table_add(named, GUINT_TO_POINTER(import->symbol));
    for (guint32 edge = 0; edge < body->n_calls + body->n_refs; edge++)
      g_hash_table_add(named, GUINT_TO_POINTER(lts_index_get_calls(index, body)[edge].target));
  }
  return named;
}

LtsHash lts_plan_digest_variable_order(const LtsPlan *plan) {
  const LtsIndex *index = plan->link->index;
  g_autoptr(GHashTable) named = list_named(plan);
  LtsHasher *hasher = lts_hasher_new("order of variables");
  for (guint32 i = 0; i < plan->n_sources; i++) {
    const LtsIndexModule *source = &index->modules[plan->sources[i].module];
    const LtsValue *values = source->summary.values;
    lts_hasher_add_number(hasher, source->identity);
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
