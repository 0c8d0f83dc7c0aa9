/* What the steps of a comparison share: its sums by cause, and a symbol as each run has it. */
#include "core/analysis/compare/compare-private.h"

LtsCause *lts_compare_get_cause(LtsComparison *comparison, LtsCauseKind kind, guint64 guid,
                                const char *subject) {
  gboolean has_subject = kind < LTS_CAUSE_CONSTANTS && guid;
  gpointer key = GSIZE_TO_POINTER((has_subject ? guid : 0) + kind);
  LtsCause *cause = g_hash_table_lookup(comparison->by_cause, key);
  if (!cause) {
    cause = g_new(LtsCause, 1);
    *cause = (LtsCause){kind, has_subject ? g_string_chunk_insert(comparison->text, subject) : NULL,
                        has_subject ? guid : 0};
    g_hash_table_insert(comparison->by_cause, key, cause);
    g_ptr_array_add(comparison->causes, cause);
  }
  return cause;
}

LtsSymbolId lts_compare_find_symbol(const LtsCompareScope *scope, int side, guint64 guid) {
  return side == 0 ? lts_twins_find_before(scope->comparison->twins, guid)
                   : lts_index_find_symbol(scope->runs[1]->link->index, guid);
}

const LtsDef *lts_compare_find_body(const LtsCompareScope *scope, int side, guint64 guid) {
  const LtsIndex *index = scope->runs[side]->link->index;
  LtsSymbolId symbol = lts_compare_find_symbol(scope, side, guid);
  LtsDefId home = symbol == LTS_NONE ? LTS_NONE : lts_symbol_get_home(index, symbol);
  return home == LTS_NONE ? NULL : &index->defs[index->defs[home].base];
}

gboolean lts_compare_is_dead_in_one(const LtsCompareScope *scope, guint64 guid) {
  gboolean is_dead[2];
  for (int side = 0; side < 2; side++) {
    LtsSymbolId symbol = lts_compare_find_symbol(scope, side, guid);
    if (symbol == LTS_NONE)
      return FALSE;
    is_dead[side] = scope->runs[side]->link->symbols[symbol].liveness == LTS_DEAD;
  }
  return is_dead[0] != is_dead[1];
}
