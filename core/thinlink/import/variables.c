/* Variable imports: a module copies a variable that its code refers to, so that the optimizer can
 * see the value. No threshold applies. A read-only or write-only variable has to be imported
 * everywhere, because its own module is about to make it private.
 *
 * In LLVM: GlobalsImporter.
 */
#include "core/thinlink/import/importer.h"

static LtsImportReason judge_copy(const LtsThinLink *link, LtsDefId copy, LtsDefId user) {
  const LtsDef *def = &link->index->defs[copy];
  guint32 flags = link->defs[copy].flags;
  if (lts_is_other_static(link->index, copy, user))
    return LTS_IMPORT_OTHER_STATIC;
  if (lts_linkage_is_interposable(def->linkage))
    return LTS_IMPORT_INTERPOSABLE;
  if (flags & LTS_DEF_NOT_ELIGIBLE)
    return LTS_IMPORT_NOT_ELIGIBLE;
  if (flags & LTS_DEF_CONSTANT)
    return LTS_IMPORT_CONSTANT;
  if (flags & LTS_DEF_READ_ONLY)
    return LTS_IMPORT_READ_ONLY;
  if (flags & LTS_DEF_WRITE_ONLY)
    return LTS_IMPORT_WRITE_ONLY;
  /* Its value is of no use, and importing it would promote all that it refers to. */
  return def->n_refs > 0 ? LTS_IMPORT_MUTABLE_REFS : LTS_IMPORT_PLAIN_VARIABLE;
}

/* A weak copy that lost to another is about to be dropped, so it does not count. */
static gboolean has_own_copy(const LtsIndex *index, const LtsSymbolMark *mark) {
  if (mark->own_copy == LTS_NONE)
    return FALSE;
  const LtsDef *own = &index->defs[mark->own_copy];
  const LtsSymbol *symbol = &index->symbols[own->symbol];
  gboolean alone = symbol->first_copy == mark->own_copy && own->next_copy == LTS_NONE;
  return alone || !lts_linkage_is_interposable(own->linkage) ||
         symbol->prevailing == mark->own_copy;
}

static gboolean is_decided(LtsImporter *importer, const LtsSymbolMark *mark,
                           const LtsImport *decision) {
  /* The latest decision is nearly always the one. */
  for (guint32 i = mark->as_variable; i != LTS_NONE; i--) {
    const LtsImport *entry = lts_importer_get_entry(importer, i);
    if (entry->by_reference && entry->copy == decision->copy && entry->reason == decision->reason)
      return TRUE;
  }
  return FALSE;
}

static void consider_reference(LtsImporter *importer, LtsPending user, LtsSymbolId symbol) {
  const LtsThinLink *link = importer->link;
  LtsSymbolMark *mark = lts_marks_get(&importer->marks, symbol);
  if (has_own_copy(link->index, mark))
    return;
  LtsImport decision = {.symbol = symbol,
                        .copy = LTS_NONE,
                        .caller = user.def,
                        .by_import = user.imported,
                        .by_reference = TRUE};
  LTS_FOR_EACH_COPY (copy, link->index, symbol) {
    if (link->index->defs[copy].kind != LTS_KIND_VARIABLE)
      continue;
    decision.copy = copy;
    decision.reason = (guint8)judge_copy(link, copy, user.def);
    if (lts_import_is_taken(&decision))
      break;
  }
  if (decision.copy == LTS_NONE || is_decided(importer, mark, &decision))
    return;
  mark->as_variable = importer->entries->len;
  g_array_append_val(importer->entries, decision);
  lts_importer_trace(importer, LTS_TRACE_DECIDED, &decision);
  /* Nothing reads a write-only variable, so its initializer is dropped. */
  if (lts_import_is_taken(&decision) && !(link->defs[decision.copy].flags & LTS_DEF_WRITE_ONLY)) {
    LtsPending variable = {decision.copy, TRUE};
    g_array_append_val(importer->variables, variable);
  }
}

void lts_importer_take_variables(LtsImporter *importer, LtsPending user) {
  const LtsIndex *index = importer->link->index;
  do {
    const LtsDef *def = &index->defs[user.def];
    const LtsEdge *refs = lts_index_get_refs(index, def);
    for (guint32 i = 0; i < def->n_refs; i++)
      consider_reference(importer, user, refs[i].target);
  } while (lts_importer_pop(importer->variables, &user));
}
