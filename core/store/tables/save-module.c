#include "core/store/tables/save-module.h"

#include "core/backend/workers/outcome.h"
#include "core/base/i18n.h"
#include "core/store/tables/link-hashes.h"
#include "core/store/tables/shares.h"

static gint64 null_unless(gboolean condition, gint64 value) {
  return condition ? value : LTS_SQL_NULL;
}

static void write_definitions(LtsWriter *writer, gint64 share, const LtsSummary *summary,
                              const gint64 *names) {
  for (guint32 i = 0; i < summary->n_defs; i++) {
    const LtsSummaryDef *def = &summary->defs[i];
    lts_writer_add_row(writer, share, names[def->value], i,
                       lts_writer_intern_text(writer, lts_kind_get_name(def->kind)),
                       lts_writer_intern_text(writer, lts_linkage_get_name(def->linkage)),
                       null_unless(def->kind == LTS_KIND_FUNCTION, def->instructions));
  }
  lts_writer_flush(writer, "definition_rows");
}

static void write_edges(LtsWriter *writer, gint64 share, const LtsSummary *summary,
                        const gint64 *names) {
  gint64 position = 0;
  for (const LtsSummaryDef *def = summary->defs; def < summary->defs + summary->n_defs; def++) {
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++, position++) {
      const LtsEdge *edge = &summary->edges[def->first_edge + i];
      lts_writer_add_row(writer, share, names[edge->target], position, names[def->value],
                         edge->kind == LTS_EDGE_CALL,
                         lts_writer_intern_text(writer, lts_hotness_get_name(edge->hotness)));
    }
  }
  lts_writer_flush(writer, "edge_rows");
}

gint64 lts_save_summary(LtsWriter *writer, const LtsIndexModule *module) {
  LtsStore *store = lts_writer_get_store(writer);
  gint64 share;
  if (!lts_share_claim(store, LTS_SHARE_SUMMARY, module->module->bitcode.content, &share))
    return share;
  lts_share_write_blob(store, share, module->module->summary);
  const LtsSummary *summary = &module->summary;
  g_autofree gint64 *names = g_new(gint64, summary->n_values);
  for (guint32 i = 0; i < summary->n_values; i++)
    names[i] = lts_writer_intern_name(writer, summary->text + summary->values[i].name);
  write_definitions(writer, share, summary, names);
  write_edges(writer, share, summary, names);
  return share;
}

gint64 lts_save_fates(LtsWriter *writer, const LtsThinLink *link, LtsModuleId module) {
  const LtsIndexModule *source = &link->index->modules[module];
  gint64 share;
  if (!lts_share_claim(lts_writer_get_store(writer), LTS_SHARE_FATES, lts_hash_fates(link, module),
                       &share))
    return share;
  for (guint32 i = 0; i < source->summary.n_defs; i++) {
    const LtsDefFate *fate = &link->defs[source->first_def + i];
    LtsLiveness liveness = link->symbols[link->index->defs[source->first_def + i].symbol].liveness;
    lts_writer_add_row(writer, share, i, liveness != LTS_DEAD,
                       lts_writer_intern_text(writer, lts_liveness_get_name(liveness)),
                       lts_writer_intern_text(writer, lts_linkage_get_name(fate->linkage)),
                       lts_writer_intern_text(writer, lts_scope_get_name(fate->scope)));
  }
  lts_writer_flush(writer, "fate_rows");
  return share;
}

static void add_import_row(LtsWriter *writer, gint64 share, guint32 position, const LtsIndex *index,
                           const LtsImport *import) {
  const LtsSymbol *symbol = &index->symbols[import->symbol];
  gboolean is_call = !import->by_reference;
  gint64 source = LTS_SQL_NULL;
  gint64 size = LTS_SQL_NULL;
  if (import->copy != LTS_NONE) {
    const LtsDef *copy = &index->defs[import->copy];
    source = lts_writer_intern_text(writer, index->modules[copy->module].module->name);
    size = null_unless(is_call, index->defs[copy->base].instructions);
  }
  gint64 caller =
      lts_writer_intern_name(writer, index->symbols[index->defs[import->caller].symbol].name);
  lts_writer_add_row(writer, share, lts_writer_intern_name(writer, symbol->name), position,
                     null_unless(symbol->flags & LTS_SYMBOL_LOCAL, (gint64)symbol->guid), source,
                     lts_import_is_taken(import),
                     lts_writer_intern_text(writer, lts_import_reason_get_name(import->reason)),
                     size, null_unless(is_call, import->threshold), caller,
                     lts_writer_intern_text(writer, lts_hotness_get_name(import->hotness)),
                     is_call);
}

gint64 lts_save_imports(LtsWriter *writer, const LtsThinLink *link, LtsModuleId module) {
  const LtsImportList *list = &link->imports[module];
  gint64 share;
  if (!lts_share_claim(lts_writer_get_store(writer), LTS_SHARE_IMPORTS,
                       lts_hash_imports(link, module), &share))
    return share;
  for (guint32 i = 0; i < list->n_entries; i++)
    add_import_row(writer, share, i, link->index, &list->entries[i]);
  lts_writer_flush(writer, "import_rows");
  return share;
}

static void write_outcome(LtsWriter *writer, gint64 share, const LtsOutcome *outcome) {
  lts_sql_run(lts_writer_get_store(writer), "INSERT INTO outcomes VALUES (?, ?, ?, ?)",
              lts_sql_int(share), lts_sql_int((gint64)outcome->text_bytes),
              lts_sql_int((gint64)outcome->data_bytes), lts_sql_int((gint64)outcome->bss_bytes));
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    lts_writer_add_row(
        writer, share, lts_writer_intern_name(writer, call->callee), i,
        lts_writer_intern_name(writer, call->caller), (gint64)call->callee_guid,
        (gint64)call->caller_guid, lts_inline_is_done(call), call->verdict,
        null_unless(call->has_cost, call->cost), null_unless(call->has_cost, call->threshold),
        lts_writer_intern_text(writer, call->reason), lts_writer_intern_text(writer, call->file),
        null_unless(call->line > 0, call->line), null_unless(call->line > 0, call->column));
  }
  lts_writer_flush(writer, "inline_rows");
  for (guint i = 0; i < outcome->emitted->len; i++) {
    const LtsEmitted *emitted = &g_array_index(outcome->emitted, LtsEmitted, i);
    lts_writer_add_row(writer, share, lts_writer_intern_name(writer, emitted->name), i,
                       (gint64)emitted->guid, (gint64)emitted->bytes, emitted->is_function);
  }
  lts_writer_flush(writer, "emitted_rows");
}

gint64 lts_save_outcome(LtsWriter *writer, LtsCache *cache, LtsHash hash, const char *module) {
  LtsStore *store = lts_writer_get_store(writer);
  gint64 share;
  if (lts_hash_equal(hash, (LtsHash){0}))
    return LTS_SQL_NULL;
  if (!lts_share_claim(store, LTS_SHARE_OUTCOME, hash, &share))
    return share;
  g_autoptr(GBytes) packed = lts_cache_load_file(cache, hash);
  g_autoptr(LtsOutcome) outcome = packed ? lts_outcome_unpack(packed, NULL) : NULL;
  if (outcome)
    write_outcome(writer, share, outcome);
  else
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: its decisions left the cache during the build; build "
                   "again"),
                 module);
  return share;
}
