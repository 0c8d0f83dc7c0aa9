/* Reading what is known of a run as a whole. */
#include "core/base/i18n.h"
#include "core/store/run.h"
#include "core/store/tables/builder.h"

#define SELECT_RUNS                                                                             \
  "SELECT id, status, process, mode, settings, message, label, git_commit, started, repeat_of," \
  " planned_by_lld, jobs, modules, reused, text_bytes, data_bytes, bss_bytes, program,"         \
  " " LTS_USAGE_COLUMNS " FROM run_rows "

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

static void settle_status(LtsStore *store, const char *word, const char *process,
                          LtsRunInfo *info) {
  while (info->status < LTS_RUN_FAILED && !g_str_equal(word, lts_run_status_get_name(info->status)))
    info->status++;
  if (info->status == LTS_RUN_RUNNING) {
    LtsBuilderState builder = lts_builder_get_state(store, process);
    info->status = builder == LTS_BUILDER_DEAD ? LTS_RUN_FAILED : LTS_RUN_RUNNING;
    info->is_built_elsewhere = builder == LTS_BUILDER_ELSEWHERE;
  }
  if (info->status == LTS_RUN_FAILED && !info->message)
    info->message = g_strdup(lts_builder_describe_death());
}

/* NULL after the last row. */
static LtsRunInfo *read_run(LtsRows *rows) {
  LtsRunInfo run = {0};
  const char *status, *process, *mode_name, *settings;
  if (!lts_rows_next(rows, &run.id, &status, &process, &mode_name, &settings, &run.message,
                     &run.label, &run.commit, &run.started, &run.repeat_of, &run.planned_by_lld,
                     &run.jobs, &run.n_modules, &run.n_reused, &run.text_bytes, &run.data_bytes,
                     &run.bss_bytes, &run.program, &run.usage.wall_seconds, &run.usage.cpu_seconds,
                     &run.usage.peak_rss_bytes, &run.usage.instructions))
    return NULL;
  settle_status(rows->store, status, process, &run);
  LtsMode mode;
  if (lts_mode_parse(mode_name, &mode, NULL))
    run.settings = lts_settings_parse(settings, mode, NULL);
  lts_sql_expect(rows->store, run.settings != NULL);
  return g_memdup2(&run, sizeof run);
}

LtsRunInfo *lts_store_load_run_info(LtsStore *store, gint64 id, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows =
      id == LTS_LATEST_RUN
          ? lts_sql_query(store, SELECT_RUNS "WHERE status = 'done' ORDER BY id DESC LIMIT 1")
          : lts_sql_query(store, SELECT_RUNS "WHERE id = ?", id);
  g_autoptr(LtsRunInfo) info = read_run(&rows);
  if (!info && id == LTS_LATEST_RUN)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: no run has finished yet; make one with “ltoscope build”"), store->path);
  else if (!info)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: there is no run %d; “ltoscope runs” lists them"), store->path, (int)id);
  return lts_sql_end(store, error) ? g_steal_pointer(&info) : NULL;
}

gboolean lts_store_find_run(LtsStore *store, const char *name, gint64 *id, GError **error) {
  gboolean is_number = g_ascii_string_to_signed(name + (*name == '#'), 10, 1, G_MAXINT, id, NULL);
  lts_sql_begin(store, LTS_SQL_READ);
  /* A label of digits, such as a short commit hash, counts unless a run ever had that number. */
  if (!is_number ||
      *id > lts_sql_run(store, "SELECT seq FROM sqlite_sequence WHERE name = 'run_rows'")) {
    gint64 labelled = lts_sql_run(store, "SELECT max(id) FROM run_rows WHERE label = ?", name);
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
  for (LtsRunInfo *run; (run = read_run(&rows));)
    g_ptr_array_add(runs, run);
  return lts_sql_end(store, error) ? g_steal_pointer(&runs) : NULL;
}
