/* Reading what is known of a run as a whole. */
#include "core/base/i18n.h"
#include "core/store/run.h"
#include "core/store/tables/builder.h"

#define SELECT_RUNS                                                                             \
  "SELECT id, status, message, process, mode, settings, label, git_commit, started, repeat_of," \
  " planned_by_lld, jobs, modules, reused, text_bytes, data_bytes, bss_bytes, program,"         \
  " wall_seconds, cpu_seconds, peak_rss_bytes, instructions FROM run_rows "

void lts_run_info_free(LtsRunInfo *info) {
  g_free(info->message);
  g_clear_pointer(&info->settings, lts_settings_free);
  g_free(info->label);
  g_free(info->commit);
  g_free(info);
}

const char *lts_run_status_get_name(LtsRunStatus status) {
  static const char *const names[] = {
      [LTS_RUN_RUNNING] = "running", [LTS_RUN_DONE] = "done", [LTS_RUN_FAILED] = "failed"};
  return names[status];
}

static void read_status(LtsRows *rows, LtsRunInfo *info) {
  const char *word = lts_rows_text(rows);
  info->status = LTS_RUN_RUNNING;
  while (info->status < LTS_RUN_FAILED && !g_str_equal(word, lts_run_status_get_name(info->status)))
    info->status++;
  info->message = lts_rows_dup_text(rows);
  const char *process = lts_rows_text(rows);
  if (info->status == LTS_RUN_RUNNING) {
    LtsBuilderState builder = lts_builder_get_state(rows->store, process);
    info->status = builder == LTS_BUILDER_DEAD ? LTS_RUN_FAILED : LTS_RUN_RUNNING;
    info->is_built_elsewhere = builder == LTS_BUILDER_ELSEWHERE;
  }
  if (info->status == LTS_RUN_FAILED && !info->message)
    info->message = g_strdup(lts_builder_describe_death());
}

static void read_settings(LtsRows *rows, LtsRunInfo *info) {
  LtsMode mode;
  if (lts_mode_parse(lts_rows_text(rows), &mode, NULL))
    info->settings = lts_settings_parse(lts_rows_text(rows), mode, NULL);
  if (!info->settings)
    lts_sql_abort_damaged(rows->store);
}

static LtsRunInfo *read_run(LtsRows *rows) {
  LtsRunInfo *info = g_new0(LtsRunInfo, 1);
  info->id = lts_rows_int(rows);
  read_status(rows, info);
  read_settings(rows, info);
  info->label = lts_rows_dup_text(rows);
  info->commit = lts_rows_dup_text(rows);
  info->started = lts_rows_int(rows);
  info->repeat_of = lts_rows_int(rows);
  info->planned_by_lld = lts_rows_int(rows) != 0;
  info->jobs = (guint)lts_rows_int(rows);
  info->n_modules = (guint)lts_rows_int(rows);
  info->n_reused = (guint)lts_rows_int(rows);
  info->text_bytes = (guint64)lts_rows_int(rows);
  info->data_bytes = (guint64)lts_rows_int(rows);
  info->bss_bytes = (guint64)lts_rows_int(rows);
  info->program = lts_rows_hash(rows);
  info->usage = lts_rows_usage(rows);
  return info;
}

static void report_absence(LtsStore *store, gint64 id) {
  if (id == LTS_LATEST_RUN)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: no run has finished yet; make one with “ltoscope build”"), store->path);
  else
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: there is no run %d; “ltoscope runs” lists them"), store->path, (int)id);
}

LtsRunInfo *lts_store_load_run_info(LtsStore *store, gint64 id, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows =
      id == LTS_LATEST_RUN
          ? lts_sql_query(store, SELECT_RUNS "WHERE status = 'done' ORDER BY id DESC LIMIT 1")
          : lts_sql_query(store, SELECT_RUNS "WHERE id = ?", lts_sql_int(id));
  g_autoptr(LtsRunInfo) info = lts_rows_next(&rows) ? read_run(&rows) : NULL;
  lts_rows_clear(&rows);
  if (!info)
    report_absence(store, id);
  return lts_sql_end(store, error) ? g_steal_pointer(&info) : NULL;
}

gboolean lts_store_find_run(LtsStore *store, const char *name, gint64 *id, GError **error) {
  gboolean is_number = g_ascii_string_to_signed(name + (*name == '#'), 10, 1, G_MAXINT, id, NULL);
  lts_sql_begin(store, LTS_SQL_READ);
  /* A label of digits, such as a short commit hash, counts while no run has ever had that number.
   */
  if (!is_number ||
      *id > lts_sql_run(store, "SELECT seq FROM sqlite_sequence WHERE name = 'run_rows'")) {
    gint64 labelled =
        lts_sql_run(store, "SELECT max(id) FROM run_rows WHERE label = ?", lts_sql_text(name));
    if (labelled)
      *id = labelled;
    else if (!is_number)
      lts_sql_fail(store, LTS_ERROR_USAGE,
                   _("“%s” is not a run; give its number or its label, which “ltoscope runs” "
                     "lists, or “latest”"),
                   name);
  }
  return lts_sql_end(store, error);
}

GPtrArray *lts_store_list_runs(LtsStore *store, GError **error) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)lts_run_info_free);
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, SELECT_RUNS "ORDER BY id");
  while (lts_rows_next(&rows))
    g_ptr_array_add(runs, read_run(&rows));
  lts_rows_clear(&rows);
  return lts_sql_end(store, error) ? g_steal_pointer(&runs) : NULL;
}
