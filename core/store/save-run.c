#include "core/store/save-run.h"

#include "core/base/i18n.h"
#include "core/store/tables/builder.h"
#include "core/store/tables/inline-rows.h"
#include "core/store/tables/save-module.h"
#include "core/store/tables/schema.h"
#include "core/store/tables/shares.h"
#include "core/store/tables/size-rows.h"
#include "core/summary/resolutions.h"

#define THE_LINK (-1) /* In place of a module's position. */

gboolean lts_store_begin_run(LtsStore *store, const LtsRecipe *recipe, const LtsSettings *settings,
                             const char *label, gint64 *id, GError **error) {
  g_autofree char *process = lts_builder_announce(store);
  g_autofree char *assignments = lts_settings_format(settings);
  lts_sql_begin(store, LTS_SQL_WRITE);
  *id = lts_sql_run(store,
                    "INSERT INTO run_rows (status, process, mode, settings, label, started,"
                    " recipe) VALUES ('running', ?, ?, ?, ?, unixepoch(), ?) RETURNING id",
                    process, lts_mode_get_name(settings->mode), assignments, label,
                    lts_share_add_recipe(store, recipe));
  return lts_sql_end(store, error);
}

gboolean lts_store_fail_run(LtsStore *store, gint64 id, const char *message, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(store,
              "UPDATE run_rows SET status = 'failed', process = NULL, message = ?"
              " WHERE id = ? AND status != 'done'",
              message, id);
  return lts_sql_end(store, error);
}

gboolean lts_store_withdraw_run(LtsStore *store, gint64 id, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(store, "DELETE FROM run_rows WHERE id = ? OR whole = ?", id, id);
  return lts_sql_end(store, error);
}

gboolean lts_store_label_run(LtsStore *store, gint64 id, const char *label, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(store, "UPDATE run_rows SET label = ? WHERE number = ?", label, id);
  return lts_sql_end(store, error);
}

static gint64 save_inputs(LtsWriter *writer, GPtrArray *inputs) {
  LtsHasher *hasher = lts_hasher_new("inputs");
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_hasher_add_text(hasher, input->path);
    lts_hasher_add_number(hasher, input->kind);
    lts_hasher_add_hash(hasher, input->content);
  }
  gint64 share;
  if (!lts_share_claim(writer->store, LTS_SHARE_INPUTS, lts_hasher_finish(hasher), NULL, &share))
    return share;
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_sql_run(writer->store, "INSERT INTO input_rows VALUES (?, ?, ?, ?, ?, ?)", share, i,
                lts_intern_text(writer, input->path), input->kind, &input->content, input->size);
  }
  return share;
}

static void save_verdict_words(LtsStore *store) {
  for (LtsInlineVerdict verdict = 0; verdict < LTS_N_VERDICTS; verdict++)
    lts_sql_run(store, "INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?, ?)", verdict,
                lts_inline_verdict_get_name(verdict), verdict == LTS_INLINE_TOO_COSTLY,
                verdict == LTS_INLINE_NO_DEFINITION);
}

static void save_phase(LtsWriter *writer, const LtsRunInfo *run, gint64 module, guint position,
                       LtsPhase phase) {
  lts_sql_run(writer->store,
              "INSERT INTO phase_rows VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, -1), nullif(?, -1))",
              run->id, module, position, lts_intern_text(writer, phase.name),
              phase.usage.start - run->usage.start, phase.usage.wall_seconds,
              phase.usage.cpu_seconds, phase.usage.peak_rss_bytes, phase.usage.instructions);
}

static void save_modules(LtsWriter *writer, const LtsRunRecord *record) {
  g_autofree LtsLinkHashes *hashes = lts_hash_link(record->link);
  for (LtsModuleId module = 0; module < record->link->index->n_modules; module++) {
    lts_save_module(writer, record, module, hashes[module]);
    const LtsUsage *steps = record->backends[module].steps;
    for (LtsStep step = 0; step < LTS_N_STEPS; step++)
      if (steps[step].start != 0)
        save_phase(writer, record->info, module, step,
                   (LtsPhase){lts_step_get_name(step), steps[step]});
  }
}

static void save_resolutions(LtsStore *store, const LtsRunRecord *record) {
  const LtsResolutions *resolutions = record->link->index->resolutions;
  g_autoptr(GBytes) written = resolutions ? lts_resolutions_write(resolutions) : NULL;
  if (written)
    lts_sql_run(store, "UPDATE run_rows SET resolutions = ? WHERE id = ?",
                lts_share_add_blob(store, LTS_SHARE_RESOLUTIONS, written), record->info->id);
}

static void mark_done(LtsStore *store, const LtsRunRecord *record, gint64 inputs,
                      const LtsUsage *saving) {
  const LtsRunInfo *run = record->info;
  LtsUsage usage = run->usage;
  lts_usage_include(&usage, saving);
  /* The run began before the names in its what-ifs could be looked up. */
  g_autofree char *assignments = lts_settings_format(record->link->settings);
  lts_sql_run(store,
              "UPDATE run_rows SET status = 'done', process = NULL, message = NULL, settings = ?,"
              " git_commit = ?, repeat_of = nullif(?, 0), planned_by_lld = 0, jobs = ?, inputs = ?,"
              " text_bytes = ?, data_bytes = ?, bss_bytes = ?, program = ?, wall_seconds = ?,"
              " cpu_seconds = ?, peak_rss_bytes = nullif(?, -1), instructions = nullif(?, -1),"
              " (modules, reused) = (SELECT count(*), sum(reused) FROM module_rows WHERE run = id)"
              " WHERE id = ?",
              assignments, run->commit, run->repeat_of, run->jobs, inputs, run->text_bytes,
              run->data_bytes, run->bss_bytes, &run->program,
              usage.wall_seconds + saving->wall_seconds, usage.cpu_seconds, usage.peak_rss_bytes,
              usage.instructions, run->id);
}

static void mark_failed(LtsStore *store, const LtsRunRecord *record, gint64 inputs) {
  g_autofree char *assignments = lts_settings_format(record->link->settings);
  lts_sql_run(
      store,
      "UPDATE run_rows SET status = 'failed', process = NULL, message = ?, settings = ?,"
      " inputs = ?, modules = (SELECT count(*) FROM module_rows WHERE run = id) WHERE id = ?",
      record->info->message, assignments, inputs, record->info->id);
}

gboolean lts_store_finish_run(LtsStore *store, const LtsRunRecord *record, GError **error) {
  const LtsRunInfo *run = record->info;
  LtsMeter meter;
  lts_meter_start(&meter);
  lts_sql_begin(store, LTS_SQL_WRITE);
  if (!lts_sql_run(store, "SELECT id FROM run_rows WHERE id = ?", run->id))
    lts_sql_fail(store, LTS_ERROR_WORKSPACE, _("%s: run %d was deleted while it was being built"),
                 store->path, (int)run->id);
  g_auto(LtsWriter) writer = lts_writer_start(store);
  save_verdict_words(store);
  lts_base_rows_write(store, run->id, record->link->settings);
  gint64 inputs = save_inputs(&writer, record->inputs);
  save_modules(&writer, record);
  save_resolutions(store, record);
  lts_sql_run(store, "UPDATE run_rows SET sizes = ?, bss_padding = ? WHERE id = ?",
              lts_size_rows_write(&writer, record->cache, run->sizes), run->bss_padding, run->id);
  lts_writer_demangle(&writer);
  for (guint i = 0; i < record->phases->len; i++)
    save_phase(&writer, run, THE_LINK, i, g_array_index(record->phases, LtsPhase, i));

  /* Only the commit itself goes unmeasured. */
  LtsPhase saving = {N_("store"), lts_meter_lap(&meter)};
  lts_meter_stop(&meter);
  save_phase(&writer, run, THE_LINK, record->phases->len, saving);
  if (run->status == LTS_RUN_FAILED)
    mark_failed(store, record, inputs);
  else
    mark_done(store, record, inputs, &saving.usage);
  return lts_sql_end(store, error);
}

GBytes *lts_store_lookup_summary(LtsHash content, gpointer store) {
  GBytes *summary = NULL;
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, "SELECT data FROM blobs WHERE share = ?",
                               lts_share_find(store, LTS_SHARE_SUMMARY, content));
  lts_rows_next(&rows, &summary);
  /* On a failure the caller reads the bitcode instead. */
  lts_sql_end(store, NULL);
  return summary;
}

/* Leaves `ids` with the numbers of the runs that went. */
static void delete_rows(LtsStore *store, GArray *ids) {
  /* All are looked up first: deleting one changes which is the latest. */
  for (gint64 *id = (gint64 *)ids->data; id < (gint64 *)ids->data + ids->len; id++) {
    g_autoptr(LtsRunInfo) info = lts_store_load_run_info(store, *id, NULL);
    if (info && info->status == LTS_RUN_RUNNING && !info->is_built_elsewhere)
      lts_sql_fail(store, LTS_ERROR_WORKSPACE,
                   _("run %d is still being built; stop its build first"), (int)info->id);
    *id = info ? info->id : *id;
  }
  guint n_deleted = 0;
  for (gint64 *id = (gint64 *)ids->data; id < (gint64 *)ids->data + ids->len; id++)
    if (lts_sql_run(store, "DELETE FROM run_rows WHERE id = ? RETURNING id", *id))
      g_array_index(ids, gint64, n_deleted++) = *id;
  g_array_set_size(ids, n_deleted);
}

static gint64 count_bytes(LtsStore *store) {
  return lts_sql_run(store, "PRAGMA page_count") * lts_sql_run(store, "PRAGMA page_size");
}

gboolean lts_store_delete_runs(LtsStore *store, GArray *ids, guint64 *freed_bytes, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  gint64 before = count_bytes(store);
  delete_rows(store, ids);
  lts_sql_run_script(store, lts_schema_get_script("/sweep.sql"));
  if (!lts_sql_end(store, error))
    return FALSE;
  /* The commit gave the empty pages back. This packs the half-empty ones too, if there is room. */
  sqlite3_exec(store->database, "VACUUM", NULL, NULL, NULL);
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 after = count_bytes(store);
  *freed_bytes = (guint64)MAX(before - after, 0);
  return lts_sql_end(store, error);
}
