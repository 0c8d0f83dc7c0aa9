/* Read-only and write-only variables.
 *
 * The compiler marks a variable that its own module may only read, or only write. That holds for
 * the program if every live reference agrees, and if no code that we cannot see can touch it. Each
 * module then gets a private copy: a read-only value folds into the code, and stores to a
 * write-only one disappear.
 *
 * In LLVM: ModuleSummaryIndex::propagateAttributes().
 */
#include "core/thinlink/passes.h"

#include "core/base/flat.h"

#define ACCESS_FLAGS (LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY)

/* What a reference of each kind rules out. */
static const guint16 disproved_by[] = {
    [LTS_EDGE_REF] = ACCESS_FLAGS,
    [LTS_EDGE_REF_READ] = LTS_DEF_WRITE_ONLY,
    [LTS_EDGE_REF_WRITE] = LTS_DEF_READ_ONLY,
};

/* A private copy needs an import, so a variable that cannot be imported has to stay shared. */
static gboolean must_stay_shared(const LtsIndex *index, const LtsDef *def) {
  return lts_linkage_is_interposable(def->linkage) || (def->flags & LTS_DEF_NOT_ELIGIBLE) ||
         lts_symbol_is_preserved(&index->symbols[def->symbol]);
}

static void note_accesses(LtsThinLink *link, const LtsDef *def, guint16 *disproved) {
  if (must_stay_shared(link->index, def))
    link->defs[def->base].flags &= ~(guint32)ACCESS_FLAGS;
  const LtsEdge *refs = lts_index_get_refs(link->index, def);
  for (guint32 i = 0; i < def->n_refs; i++)
    disproved[refs[i].target] |= disproved_by[refs[i].kind];
}

void lts_analyse_variables(LtsThinLink *link) {
  const LtsIndex *index = link->index;
  if (!link->optimized) {
    for (LtsDefId id = 0; id < index->n_defs; id++)
      link->defs[id].flags &= ~(guint32)ACCESS_FLAGS;
    return;
  }
  g_autofree guint16 *disproved = lts_flat_new0(guint16, index->n_symbols);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LTS_FOR_EACH_COPY (copy, index, symbol) {
      /* LLVM does not look past a dead copy. */
      if (!(link->defs[copy].flags & LTS_DEF_LIVE))
        break;
      note_accesses(link, &index->defs[copy], disproved);
    }
  }
  /* An access through an alias is an access to its aliasee. */
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    link->defs[def->base].flags &= ~(guint32)disproved[def->symbol];
}
