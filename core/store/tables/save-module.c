#include "core/store/tables/save-module.h"

#include "core/backend/workers/outcome.h"
#include "core/base/i18n.h"
#include "core/store/tables/inline-rows.h"
#include "core/store/tables/shares.h"
#include "core/store/tables/size-rows.h"

#include <string.h>

typedef struct {
  guint8 liveness;
  guint8 linkage;
  guint8 scope;
} FateKey;

static LtsHash hash_fates(const LtsThinLink *link, LtsModuleId module) {
  const LtsIndexModule *source = &link->index->modules[module];
  g_autofree FateKey *keys = g_new(FateKey, source->summary.n_defs);
  for (guint32 i = 0; i < source->summary.n_defs; i++) {
    LtsDefId def = source->first_def + i;
    keys[i] = (FateKey){link->symbols[link->index->defs[def].symbol].liveness,
                        link->defs[def].linkage, link->defs[def].scope};
  }
  return lts_hash_data(keys, source->summary.n_defs * sizeof *keys);
}

/* All that a row of import_rows says, in terms that are the same in every run. */
typedef struct {
  guint64 symbol;
  guint64 caller;
  guint64 source_module;
  guint32 size;
  guint32 threshold;
  guint64 words;
} ImportKey;

static LtsHash hash_imports(const LtsThinLink *link, LtsModuleId module,
                            const guint64 *module_keys) {
  const LtsIndex *index = link->index;
  const LtsImportList *list = &link->imports[module];
  g_autofree ImportKey *keys = g_new0(ImportKey, list->n_entries);
  for (guint32 i = 0; i < list->n_entries; i++) {
    const LtsImport *import = &list->entries[i];
    keys[i].symbol = index->symbols[import->symbol].guid;
    keys[i].threshold = import->threshold;
    keys[i].words = import->reason | import->hotness << 8 | import->by_reference << 16;
    keys[i].caller = lts_index_get_guid(index, import->caller);
    if (import->copy != LTS_NONE) {
      const LtsDef *copy = &index->defs[import->copy];
      keys[i].source_module = module_keys[copy->module];
      keys[i].size = index->defs[copy->base].instructions;
    }
  }
  return lts_hash_data(keys, list->n_entries * sizeof *keys);
}

LtsLinkHashes *lts_hash_link(const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  g_autofree guint64 *module_keys = g_new(guint64, index->n_modules);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const char *name = index->modules[module].module->name;
    module_keys[module] = lts_hash_data(name, strlen(name)).low;
  }
  LtsLinkHashes *hashes = g_new(LtsLinkHashes, index->n_modules);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    hashes[module] =
        (LtsLinkHashes){hash_fates(link, module), hash_imports(link, module, module_keys)};
  return hashes;
}

static gint64 null_unless(gboolean condition, gint64 value) {
  return condition ? value : LTS_SQL_NULL;
}

static void write_summary(LtsWriter *writer, gint64 share, const LtsSummary *summary) {
  g_autofree gint64 *names = g_new(gint64, summary->n_values);
  for (guint32 i = 0; i < summary->n_values; i++)
    names[i] = lts_intern_name(writer, summary->text + summary->values[i].name);

  for (guint32 i = 0; i < summary->n_defs; i++) {
    const LtsSummaryDef *def = &summary->defs[i];
    lts_writer_add_row(writer, share, names[def->value], i,
                       lts_intern_text(writer, lts_kind_get_name(def->kind)),
                       lts_intern_text(writer, lts_linkage_get_name(def->linkage)),
                       null_unless(def->kind == LTS_KIND_FUNCTION, def->instructions));
  }
  lts_writer_flush(writer, "definition_rows");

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

static void write_fates(LtsWriter *writer, gint64 share, const LtsThinLink *link,
                        const LtsIndexModule *source) {
  for (guint32 i = 0; i < source->summary.n_defs; i++) {
    const LtsDefFate *fate = &link->defs[source->first_def + i];
    LtsLiveness liveness = link->symbols[link->index->defs[source->first_def + i].symbol].liveness;
    lts_writer_add_row(writer, share, i, liveness != LTS_DEAD,
                       lts_intern_text(writer, lts_liveness_get_name(liveness)),
                       lts_intern_text(writer, lts_linkage_get_name(fate->linkage)),
                       lts_intern_text(writer, lts_scope_get_name(fate->scope)));
  }
  lts_writer_flush(writer, "fate_rows");
}

static void write_imports(LtsWriter *writer, gint64 share, const LtsIndex *index,
                          const LtsImportList *list) {
  for (guint32 i = 0; i < list->n_entries; i++) {
    const LtsImport *import = &list->entries[i];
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
}

static void write_outcome(LtsWriter *writer, gint64 share, const LtsRunRecord *record,
                          LtsModuleId id) {
  g_autoptr(GBytes) packed = lts_cache_load_file(record->cache, record->backends[id].outcome);
  LtsThresholds thresholds = lts_thresholds_from_settings(record->link->settings);
  g_autoptr(LtsOutcome) outcome = packed ? lts_outcome_unpack(packed, &thresholds, NULL) : NULL;
  if (!outcome) {
    lts_sql_fail(writer->store, LTS_ERROR_NOT_FOUND,
                 _("%s: its decisions left the cache during the build; build again"),
                 record->link->index->modules[id].module->name);
    return;
  }
  guint n_inlined = 0, n_without_body = 0;
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    n_inlined += lts_inline_is_done(call);
    n_without_body += call->verdict == LTS_INLINE_NO_DEFINITION;
  }
  lts_sql_run(writer->store, "INSERT INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", share,
              outcome->text_bytes, outcome->data_bytes, outcome->bss_bytes,
              outcome->standing.is_rigid, outcome->standing.may_defer, outcome->inlines->len,
              n_inlined, n_without_body);
  lts_inline_rows_write(writer, share, outcome);
  lts_code_rows_write(writer, share, outcome->code);
  for (guint i = 0; i < outcome->emitted->len; i++) {
    const LtsEmitted *emitted = &g_array_index(outcome->emitted, LtsEmitted, i);
    lts_writer_add_row(writer, share, lts_intern_name(writer, emitted->name), i,
                       (gint64)emitted->guid, (gint64)emitted->bytes, emitted->is_function);
  }
  lts_writer_flush(writer, "emitted_rows");
}

void lts_save_module(LtsWriter *writer, const LtsRunRecord *record, LtsModuleId id,
                     LtsLinkHashes hashes) {
  const LtsIndexModule *indexed = &record->link->index->modules[id];
  const LtsModule *module = indexed->module;
  const LtsBackendResult *backend = &record->backends[id];
  g_autofree char *reason = lts_reason_dup_words(backend->reason, NULL, NULL);
  g_autoptr(GBytes) causes = g_variant_get_data_as_bytes(backend->reason);
  LtsStore *store = writer->store;
  gint64 binding = lts_share_add_blob(store, LTS_SHARE_BINDING, module->binding);
  gint64 summary, fates, imports, outcome = LTS_SQL_NULL;
  if (lts_share_claim(store, LTS_SHARE_SUMMARY, module->bitcode.content, module->summary, &summary))
    write_summary(writer, summary, &indexed->summary);
  if (lts_share_claim(store, LTS_SHARE_FATES, hashes.fates, NULL, &fates))
    write_fates(writer, fates, record->link, indexed);
  if (lts_share_claim(store, LTS_SHARE_IMPORTS, hashes.imports, NULL, &imports))
    write_imports(writer, imports, record->link->index, &record->link->imports[id]);
  if (!lts_hash_equal(backend->outcome, (LtsHash){0}) &&
      lts_share_claim(store, LTS_SHARE_OUTCOME, backend->outcome, NULL, &outcome))
    write_outcome(writer, outcome, record, id);
  lts_sql_run(store,
              "INSERT INTO module_rows VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
              record->info->id, id, lts_intern_text(writer, module->name), module->rank,
              &module->bitcode.file, module->bitcode.offset, module->bitcode.size, summary, binding,
              fates, imports, outcome, backend->leader, backend->reused, backend->codegen_skipped,
              lts_intern_text(writer, reason), backend->worker, &backend->object, &backend->dwarf,
              causes, backend->counts.optimized.all, backend->counts.optimized.reused,
              backend->counts.generated.all, backend->counts.generated.reused);
}
