#include "core/store/save-run.h"

#include "core/base/i18n.h"
#include "core/store/demangled.h"
#include "core/store/recipe.h"
#include "core/store/tables/builder.h"
#include "core/store/tables/save-module.h"
#include "core/store/tables/shares.h"

enum {
  THE_LINK = -1, /* In place of a module's position. */
};

gboolean lts_store_begin_run(LtsStore *store, const LtsRecipe *recipe, const LtsSettings *settings,
                             const char *label, gint64 *id, GError **error) {
  g_autofree char *process = lts_builder_announce(store);
  g_autofree char *assignments = lts_settings_format(settings);
  lts_sql_begin(store, LTS_SQL_WRITE);
  gint64 share = lts_share_add_recipe(store, recipe);
  *id = lts_sql_insert(store,
                       "INSERT INTO run_rows (status, process, mode, settings, label, started,"
                       " recipe) VALUES ('running', ?, ?, ?, ?, unixepoch(), ?)",
                       lts_sql_text(process), lts_sql_text(lts_mode_get_name(settings->mode)),
                       lts_sql_text(assignments), lts_sql_text(label), lts_sql_int(share));
  return lts_sql_end(store, error);
}

gboolean lts_store_fail_run(LtsStore *store, gint64 id, const char *message, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(store,
              "UPDATE run_rows SET status = 'failed', process = NULL, message = ?"
              " WHERE id = ? AND status != 'done'",
              lts_sql_text(message), lts_sql_int(id));
  return lts_sql_end(store, error);
}

static LtsSqlValue measured(gint64 value) {
  return lts_sql_int(value == LTS_UNMEASURED ? LTS_SQL_NULL : value);
}

static gint64 save_inputs(LtsWriter *writer, GPtrArray *inputs) {
  LtsStore *store = lts_writer_get_store(writer);
  LtsHasher *hasher = lts_hasher_new("inputs");
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_hasher_add_text(hasher, input->path);
    lts_hasher_add_number(hasher, input->kind);
    lts_hasher_add_hash(hasher, input->content);
  }
  gint64 share;
  if (!lts_share_claim(store, LTS_SHARE_INPUTS, lts_hasher_finish(hasher), &share))
    return share;
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_sql_run(store, "INSERT INTO input_rows VALUES (?, ?, ?, ?, ?, ?)", lts_sql_int(share),
                lts_sql_int(i), lts_sql_int(lts_writer_intern_text(writer, input->path)),
                lts_sql_int(input->kind), lts_sql_hash(&input->content),
                lts_sql_int((gint64)input->size));
  }
  return share;
}

static void save_verdict_words(LtsStore *store) {
  for (LtsInlineVerdict verdict = 0; verdict <= LTS_INLINE_FAILED; verdict++)
    lts_sql_run(store, "INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?, ?)", lts_sql_int(verdict),
                lts_sql_text(lts_inline_verdict_get_name(verdict)),
                lts_sql_int(verdict == LTS_INLINE_TOO_COSTLY),
                lts_sql_int(verdict == LTS_INLINE_NO_DEFINITION));
}

static void save_phase(LtsWriter *writer, const LtsRunInfo *run, gint64 module, guint position,
                       const LtsPhase *phase) {
  const LtsUsage *usage = &phase->usage;
  lts_sql_run(lts_writer_get_store(writer),
              "INSERT INTO phase_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", lts_sql_int(run->id),
              lts_sql_int(module), lts_sql_int(position),
              lts_sql_int(lts_writer_intern_text(writer, phase->name)),
              lts_sql_int(usage->start - run->usage.start), lts_sql_real(usage->wall_seconds),
              lts_sql_real(usage->cpu_seconds), measured(usage->peak_rss_bytes),
              measured(usage->instructions));
}

static void save_module(LtsWriter *writer, const LtsRunRecord *record, LtsModuleId id) {
  LtsStore *store = lts_writer_get_store(writer);
  const LtsIndexModule *indexed = &record->link->index->modules[id];
  const LtsModule *module = indexed->module;
  const LtsBackendResult *backend = &record->backends[id];
  g_autofree char *reason = lts_reason_dup_words(backend->reason, NULL, NULL);
  g_autoptr(GBytes) causes = g_variant_get_data_as_bytes(backend->reason);
  gint64 name = lts_writer_intern_text(writer, module->name);
  gint64 summary = lts_save_summary(writer, indexed);
  gint64 binding = lts_share_add_blob(store, LTS_SHARE_BINDING, module->binding);
  gint64 fates = lts_save_fates(writer, record->link, id);
  gint64 imports = lts_save_imports(writer, record->link, id);
  gint64 outcome = lts_save_outcome(writer, record->cache, backend->outcome, module->name);
  lts_sql_run(
      store, "INSERT INTO module_rows VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
      lts_sql_int(record->info->id), lts_sql_int(id), lts_sql_int(name), lts_sql_int(module->rank),
      lts_sql_hash(&module->bitcode.file), lts_sql_int((gint64)module->bitcode.offset),
      lts_sql_int((gint64)module->bitcode.size), lts_sql_int(summary), lts_sql_int(binding),
      lts_sql_int(fates), lts_sql_int(imports), lts_sql_int(outcome), lts_sql_int(backend->leader),
      lts_sql_int(backend->reused), lts_sql_int(backend->codegen_skipped),
      lts_sql_int(lts_writer_intern_text(writer, reason)), lts_sql_int(backend->worker),
      lts_sql_hash(&backend->object), lts_sql_hash(&backend->dwarf), lts_sql_bytes(causes));
  for (LtsStep step = 0; step < LTS_N_STEPS; step++)
    if (backend->steps[step].start != 0)
      save_phase(writer, record->info, id, step,
                 &(LtsPhase){lts_step_get_name(step), backend->steps[step]});
}

static void mark_done(LtsStore *store, const LtsRunInfo *run, gint64 inputs,
                      const LtsUsage *saving) {
  LtsUsage usage = run->usage;
  lts_usage_include(&usage, saving);
  usage.wall_seconds += saving->wall_seconds;
  lts_sql_run(store,
              "UPDATE run_rows SET status = 'done', process = NULL, message = NULL,"
              " git_commit = ?2, repeat_of = nullif(?3, 0), planned_by_lld = ?4, jobs = ?5,"
              " text_bytes = ?6, data_bytes = ?7, bss_bytes = ?8, program = ?9, wall_seconds = ?10,"
              " cpu_seconds = ?11, peak_rss_bytes = ?12, instructions = ?13, inputs = ?14,"
              " (modules, reused) = (SELECT count(*), sum(reused) FROM module_rows WHERE run = ?1)"
              " WHERE id = ?1",
              lts_sql_int(run->id), lts_sql_text(run->commit), lts_sql_int(run->repeat_of),
              lts_sql_int(run->planned_by_lld), lts_sql_int(run->jobs),
              lts_sql_int((gint64)run->text_bytes), lts_sql_int((gint64)run->data_bytes),
              lts_sql_int((gint64)run->bss_bytes), lts_sql_hash(&run->program),
              lts_sql_real(usage.wall_seconds), lts_sql_real(usage.cpu_seconds),
              measured(usage.peak_rss_bytes), measured(usage.instructions), lts_sql_int(inputs));
}

gboolean lts_store_finish_run(LtsStore *store, const LtsRunRecord *record, GError **error) {
  const LtsRunInfo *run = record->info;
  LtsMeter meter;
  lts_meter_start(&meter);
  lts_sql_begin(store, LTS_SQL_WRITE);
  if (!lts_sql_run(store, "SELECT id FROM run_rows WHERE id = ?", lts_sql_int(run->id)))
    lts_sql_fail(store, LTS_ERROR_WORKSPACE, _("%s: run %d was deleted while it was being built"),
                 store->path, (int)run->id);
  g_autoptr(LtsWriter) writer = lts_writer_new(store);
  gint64 known_names = lts_sql_run(store, "SELECT max(id) FROM names");
  save_verdict_words(store);
  gint64 inputs = save_inputs(writer, record->inputs);
  for (LtsModuleId module = 0; module < record->link->index->n_modules; module++)
    save_module(writer, record, module);
  lts_store_add_demangled(store, known_names);
  for (guint i = 0; i < record->phases->len; i++)
    save_phase(writer, run, THE_LINK, i, &g_array_index(record->phases, LtsPhase, i));

  /* Only the commit itself goes unmeasured. */
  LtsPhase saving = {N_("store"), lts_meter_lap(&meter)};
  lts_meter_stop(&meter);
  save_phase(writer, run, THE_LINK, record->phases->len, &saving);
  /* The run began before the names in its what-ifs could be looked up. */
  g_autofree char *assignments = lts_settings_format(record->link->settings);
  lts_sql_run(store, "UPDATE run_rows SET settings = ? WHERE id = ?", lts_sql_text(assignments),
              lts_sql_int(run->id));
  mark_done(store, run, inputs, &saving.usage);
  return lts_sql_end(store, error);
}

GBytes *lts_store_lookup_summary(LtsHash content, gpointer store) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, "SELECT data FROM blobs WHERE share = ?",
                               lts_sql_int(lts_share_find(store, LTS_SHARE_SUMMARY, content)));
  GBytes *summary = lts_rows_next(&rows) ? lts_rows_dup_bytes(&rows) : NULL;
  lts_rows_clear(&rows);
  /* On a failure the caller reads the bitcode instead. */
  lts_sql_end(store, NULL);
  return summary;
}
