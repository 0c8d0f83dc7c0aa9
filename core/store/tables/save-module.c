#include "core/store/tables/save-module.h"

#include "core/backend/workers/outcome.h"
#include "core/base/i18n.h"
#include "core/store/tables/shares.h"

static gint64 null_unless(gboolean condition, gint64 value) {
  return condition ? value : LTS_SQL_NULL;
}

static void write_definitions(LtsWriter *writer, gint64 share, const LtsSummary *summary,
                              const gint64 *names) {
  for (guint32 i = 0; i < summary->n_defs; i++) {
    const LtsSummaryDef *def = &summary->defs[i];
    lts_writer_add_row(writer, share, names[def->value], i,
                       lts_intern_text(writer, lts_kind_get_name(def->kind)),
                       lts_intern_text(writer, lts_linkage_get_name(def->linkage)),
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
                         lts_intern_text(writer, lts_hotness_get_name(edge->hotness)));
    }
  }
  lts_writer_flush(writer, "edge_rows");
}

static gint64 save_summary(LtsWriter *writer, const LtsIndexModule *module) {
  gint64 share;
  if (!lts_share_claim(writer->store, LTS_SHARE_SUMMARY, module->module->bitcode.content,
                       module->module->summary, &share))
    return share;
  const LtsSummary *summary = &module->summary;
  g_autofree gint64 *names = g_new(gint64, summary->n_values);
  for (guint32 i = 0; i < summary->n_values; i++)
    names[i] = lts_intern_name(writer, summary->text + summary->values[i].name);
  write_definitions(writer, share, summary, names);
  write_edges(writer, share, summary, names);
  return share;
}

static gint64 save_fates(LtsWriter *writer, const LtsThinLink *link, LtsModuleId module,
                         LtsHash hash) {
  const LtsIndexModule *source = &link->index->modules[module];
  gint64 share;
  if (!lts_share_claim(writer->store, LTS_SHARE_FATES, hash, NULL, &share))
    return share;
  for (guint32 i = 0; i < source->summary.n_defs; i++) {
    const LtsDefFate *fate = &link->defs[source->first_def + i];
    LtsLiveness liveness = link->symbols[link->index->defs[source->first_def + i].symbol].liveness;
    lts_writer_add_row(writer, share, i, liveness != LTS_DEAD,
                       lts_intern_text(writer, lts_liveness_get_name(liveness)),
                       lts_intern_text(writer, lts_linkage_get_name(fate->linkage)),
                       lts_intern_text(writer, lts_scope_get_name(fate->scope)));
  }
  lts_writer_flush(writer, "fate_rows");
  return share;
}

static gint64 save_imports(LtsWriter *writer, const LtsThinLink *link, LtsModuleId module,
                           LtsHash hash) {
  const LtsIndex *index = link->index;
  gint64 share;
  if (!lts_share_claim(writer->store, LTS_SHARE_IMPORTS, hash, NULL, &share))
    return share;
  for (guint32 i = 0; i < link->imports[module].n_entries; i++) {
    const LtsImport *import = &link->imports[module].entries[i];
    const LtsSymbol *symbol = &index->symbols[import->symbol];
    const LtsDef *copy = import->copy == LTS_NONE ? NULL : &index->defs[import->copy];
    gboolean is_call = !import->by_reference;
    lts_writer_add_row(
        writer, share, lts_intern_name(writer, symbol->name), i,
        null_unless(symbol->flags & LTS_SYMBOL_LOCAL, (gint64)symbol->guid),
        lts_intern_text(writer, copy ? index->modules[copy->module].module->name : NULL),
        lts_import_is_taken(import),
        lts_intern_text(writer, lts_import_reason_get_name(import->reason)),
        copy && is_call ? index->defs[copy->base].instructions : LTS_SQL_NULL,
        null_unless(is_call, import->threshold),
        lts_intern_name(writer, index->symbols[index->defs[import->caller].symbol].name),
        lts_intern_text(writer, lts_hotness_get_name(import->hotness)), is_call);
  }
  lts_writer_flush(writer, "import_rows");
  return share;
}

static void write_outcome(LtsWriter *writer, gint64 share, const LtsOutcome *outcome) {
  lts_sql_run(writer->store, "INSERT INTO outcomes VALUES (?, ?, ?, ?)", share, outcome->text_bytes,
              outcome->data_bytes, outcome->bss_bytes);
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    lts_writer_add_row(
        writer, share, lts_intern_name(writer, call->callee), i,
        lts_intern_name(writer, call->caller), (gint64)call->callee_guid, (gint64)call->caller_guid,
        lts_inline_is_done(call), call->verdict, null_unless(call->has_cost, call->cost),
        null_unless(call->has_cost, call->threshold), lts_intern_text(writer, call->reason),
        lts_intern_text(writer, call->file), null_unless(call->line > 0, call->line),
        null_unless(call->line > 0, call->column));
  }
  lts_writer_flush(writer, "inline_rows");
  for (guint i = 0; i < outcome->emitted->len; i++) {
    const LtsEmitted *emitted = &g_array_index(outcome->emitted, LtsEmitted, i);
    lts_writer_add_row(writer, share, lts_intern_name(writer, emitted->name), i,
                       (gint64)emitted->guid, (gint64)emitted->bytes, emitted->is_function);
  }
  lts_writer_flush(writer, "emitted_rows");
}

static gint64 save_outcome(LtsWriter *writer, LtsCache *cache, LtsHash hash, const char *module) {
  gint64 share = LTS_SQL_NULL;
  if (lts_hash_equal(hash, (LtsHash){0}) ||
      !lts_share_claim(writer->store, LTS_SHARE_OUTCOME, hash, NULL, &share))
    return share;
  g_autoptr(GBytes) packed = lts_cache_load_file(cache, hash);
  g_autoptr(LtsOutcome) outcome = packed ? lts_outcome_unpack(packed, NULL) : NULL;
  if (outcome)
    write_outcome(writer, share, outcome);
  else
    lts_sql_fail(writer->store, LTS_ERROR_NOT_FOUND,
                 _("%s: its decisions left the cache during the build; build again"), module);
  return share;
}

void lts_save_module(LtsWriter *writer, const LtsRunRecord *record, LtsModuleId id,
                     LtsLinkHashes hashes) {
  const LtsIndexModule *indexed = &record->link->index->modules[id];
  const LtsModule *module = indexed->module;
  const LtsBackendResult *backend = &record->backends[id];
  g_autofree char *reason = lts_reason_dup_words(backend->reason, NULL, NULL);
  g_autoptr(GBytes) causes = g_variant_get_data_as_bytes(backend->reason);
  gint64 summary = save_summary(writer, indexed);
  gint64 binding = lts_share_add_blob(writer->store, LTS_SHARE_BINDING, module->binding);
  gint64 fates = save_fates(writer, record->link, id, hashes.fates);
  gint64 imports = save_imports(writer, record->link, id, hashes.imports);
  gint64 outcome = save_outcome(writer, record->cache, backend->outcome, module->name);
  lts_sql_run(
      writer->store, "INSERT INTO module_rows VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
      record->info->id, id, lts_intern_text(writer, module->name), module->rank,
      &module->bitcode.file, module->bitcode.offset, module->bitcode.size, summary, binding, fates,
      imports, outcome, backend->leader, backend->reused, backend->codegen_skipped,
      lts_intern_text(writer, reason), backend->worker, &backend->object, &backend->dwarf, causes);
}
