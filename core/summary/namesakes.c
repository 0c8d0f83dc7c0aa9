/* Calls to a namesake.
 *
 * A sample profile names the target of an indirect call without its file, so it cannot tell that
 * the target is a static. LLVM therefore turns a call to a symbol that no bitcode defines into a
 * call to the static function of that name, if there is exactly one. It does so with or without a
 * profile, which can keep such a static alive and have it imported.
 */
#include "core/formats/guid.h"
#include "core/summary/index.h"

#define AMBIGUOUS (LTS_NONE - 1)

/* LLVM files such a static under its name with the \1, which no call has. */
static gboolean is_escaped(const LtsIndex *index, const LtsDef *def) {
  const LtsIndexModule *module = &index->modules[def->module];
  guint32 value = module->summary.defs[def - index->defs - module->first_def].value;
  return (module->summary.values[value].flags & LTS_VALUE_ESCAPED) != 0;
}

/* Looks at the statics that are variables, or at those that are not. `namesakes` has, for each
 * undefined symbol, 0 or the static of its name plus one; it is made when the first is found. */
static void find_namesakes(const LtsIndex *index, gboolean variables, LtsSymbolId **namesakes) {
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++) {
    if (!lts_linkage_is_local(def->linkage) || (def->kind == LTS_KIND_VARIABLE) != variables)
      continue;
    guint64 guid = lts_guid_compute(index->symbols[def->symbol].name, NULL);
    LtsSymbolId plain = lts_index_find_symbol(index, guid);
    if (plain == LTS_NONE || index->symbols[plain].first_copy != LTS_NONE || is_escaped(index, def))
      continue;
    if (!*namesakes)
      *namesakes = g_new0(LtsSymbolId, index->n_symbols);
    LtsSymbolId *found = &(*namesakes)[plain];
    *found = !*found || *found == def->symbol + 1 ? def->symbol + 1 : AMBIGUOUS;
  }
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
  g_autofree LtsSymbolId *namesakes = NULL;
  find_namesakes(index, FALSE, &namesakes);
  /* Variables are many, and can only spoil a match. */
  if (namesakes)
    find_namesakes(index, TRUE, &namesakes);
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
