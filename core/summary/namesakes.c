/* Calls to a namesake.
 *
 * A sample profile names the target of an indirect call without its file, so it cannot tell that
 * the target is a static. LLVM therefore turns a call to a symbol that no bitcode defines into a
 * call to the static function of that name, if there is exactly one. It does so with or without a
 * profile, which can keep such a static alive and have it imported.
 */
#include "core/summary/namesakes.h"

#define AMBIGUOUS (LTS_NONE - 1)

/* For each undefined symbol, the static of its name; 0 for none, else the symbol plus one. */
static LtsSymbolId *find_namesakes(const LtsIndex *index) {
  LtsSymbolId *namesakes = NULL;
  for (LtsModuleId id = 0; id < index->n_modules; id++) {
    const LtsIndexModule *module = &index->modules[id];
    for (guint32 i = 0; i < module->summary.n_defs; i++) {
      guint32 position = module->summary.defs[i].value;
      const LtsValue *value = &module->summary.values[position];
      if (!(value->flags & LTS_VALUE_LOCAL))
        continue;
      LtsSymbolId plain = lts_index_find_symbol(index, value->original_guid);
      if (plain == LTS_NONE || index->symbols[plain].first_copy != LTS_NONE)
        continue;
      if (!namesakes)
        namesakes = g_new0(LtsSymbolId, index->n_symbols);
      LtsSymbolId local = module->symbols[position] + 1;
      namesakes[plain] = !namesakes[plain] || namesakes[plain] == local ? local : AMBIGUOUS;
    }
  }
  return namesakes;
}

static gboolean has_variable_copy(const LtsIndex *index, LtsSymbolId symbol) {
  LTS_FOR_EACH_COPY (copy, index, symbol)
    if (index->defs[copy].kind == LTS_KIND_VARIABLE)
      return TRUE;
  return FALSE;
}

static void redirect_calls(LtsIndex *index, const LtsDef *def, const LtsSymbolId *namesakes) {
  for (LtsEdge *call = index->edges + def->first_edge, *end = call + def->n_calls; call < end;
       call++) {
    LtsSymbolId namesake = namesakes[call->target];
    if (namesake && namesake != AMBIGUOUS && !has_variable_copy(index, namesake - 1))
      call->target = namesake - 1;
  }
}

void lts_index_redirect_to_namesakes(LtsIndex *index) {
  g_autofree LtsSymbolId *namesakes = find_namesakes(index);
  for (LtsSymbolId symbol = 0; namesakes && symbol < index->n_symbols; symbol++) {
    LTS_FOR_EACH_COPY (copy, index, symbol) {
      redirect_calls(index, &index->defs[copy], namesakes);
      /* LLVM does this while it looks for roots, and leaves a symbol at its first live copy. */
      if (lts_symbol_is_preserved(&index->symbols[symbol]) ||
          (index->defs[copy].flags & LTS_DEF_LIVE))
        break;
    }
  }
}
