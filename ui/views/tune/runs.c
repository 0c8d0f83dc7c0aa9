/* Every run of the workspace, with its size and label. */
#include "core/report/tune/tuning.h"
#include "core/settings/call-rules.h"
#include "core/store/save-run.h"
#include "ui/views/tune/pages.h"
#include "ui/widgets/table/table-view.h"
#include "ui/widgets/words.h"

static const LtsColumn columns[] = {
    {N_("Run"), LTS_COLUMN_NUMBER, 3},
    {N_("Label"), LTS_COLUMN_TEXT, 9},
    {N_("Text"), LTS_COLUMN_NUMBER, 6},
    {N_("Change"), LTS_COLUMN_NUMBER, 4},
    {N_("Data"), LTS_COLUMN_NUMBER, 5},
    {N_("Score"), LTS_COLUMN_NUMBER, 7},
    {N_("Mode"), LTS_COLUMN_TEXT, 4},
    {N_("Settings"), LTS_COLUMN_TEXT, 18},
    {NULL},
};

static gpointer get_table(gpointer view) {
  return adw_bin_get_child(lts_view_get(view, "content"));
}

static void add_field(LtsRow *row, LtsField field) {
  lts_row_add_number(row, field.number, field.text);
  lts_field_clear(&field);
}

static LtsField recall_score(LtsStore *store, gint64 run) {
  LtsTrialRow trial;
  g_autofree char *kind = NULL;
  if (!lts_store_recall_score(store, run, &trial, &kind))
    return lts_missing(NULL);
  gboolean is_time = g_strcmp0(kind, lts_score_kind_names[LTS_SCORE_TIME]) == 0;
  return lts_score(NULL, is_time ? LTS_SCORE_TIME : LTS_SCORE_PRINTED,
                   (LtsSample){trial.rounds, trial.score, trial.squares});
}

static LtsRow *new_row(LtsJob *job, const LtsRunInfo *info) {
  LtsRow *row = lts_row_new(lts_selection_of_symbol(LTS_NONE));
  gboolean is_done = info->status == LTS_RUN_DONE;
  const LtsRunInfo *on_show = job->scene->run->info;
  row->id = info->id;
  add_field(row, lts_id(NULL, info->id));
  lts_row_add_text(row, info->label ? info->label : "");
  add_field(row, lts_measured(NULL, is_done ? (gint64)info->text_bytes : -1));
  add_field(row, is_done && info->id != on_show->id && on_show->status == LTS_RUN_DONE
                     ? lts_growth(NULL, (double)on_show->text_bytes, (double)info->text_bytes)
                     : lts_missing(NULL));
  add_field(row, lts_measured(NULL, is_done ? (gint64)info->data_bytes : -1));
  add_field(row, recall_score(job->store, info->id));
  lts_row_add_text(
      row, info->settings->mode == LTS_MODE_THIN ? "" : lts_mode_get_title(info->settings->mode));
  g_autofree char *settings = lts_settings_describe(info->settings);
  g_autofree char *cause = info->status == LTS_RUN_FAILED ? lts_run_info_dup_cause(info) : NULL;
  g_autofree char *failure = cause ? g_strdup_printf(_("failed: %s"), cause) : NULL;
  lts_row_add_text(row, failure     ? failure
                        : *settings ? settings
                                    : _("usual settings"))
      ->style = is_done ? NULL : "dim-label";
  return row;
}

static gpointer list_runs(LtsJob *job, GError **error) {
  g_autoptr(GPtrArray) history = lts_store_list_runs(job->store, error);
  GPtrArray *rows = history ? lts_row_array_new() : NULL;
  for (guint i = history ? history->len : 0; i-- > 0;)
    g_ptr_array_add(rows, new_row(job, history->pdata[i]));
  return rows;
}

static void show_runs(gpointer view, LtsJob *job) {
  GPtrArray *rows = job->result;
  gint64 on_show = job->scene->run->info->id;
  lts_label_printf(
      lts_view_get(view, "title"),
      lts_plural("%u run; changes are from run %d", "%u runs; changes are from run %d", rows->len),
      rows->len, (int)on_show);
  lts_table_view_set_rows(get_table(view), rows);
  lts_table_view_hide_empty_columns(get_table(view));
  GListModel *sorted = lts_table_view_get_model(get_table(view));
  for (guint i = 0; i < g_list_model_get_n_items(sorted); i++) {
    g_autoptr(LtsRow) row = g_list_model_get_item(sorted, i);
    if (row->id == on_show) {
      lts_table_view_reveal_row(get_table(view), i);
      gtk_editable_set_text(lts_view_get(view, "label"),
                            g_array_index(row->cells, LtsCell, 1).text);
    }
  }
  g_autofree char *label = g_strdup_printf(_("Label Run %d"), (int)on_show);
  gtk_button_set_label(lts_view_get(view, "set_label"), label);
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {list_runs, show_runs, LTS_JOB_READS,
                                  (GDestroyNotify)g_ptr_array_unref};
  lts_view_start(lts_view_new_job(view, &kind, NULL));
}

static gpointer save_label(LtsJob *job, GError **error) {
  const char *label = job->input;
  return lts_store_label_run(job->store, job->scene->run->info->id, *label ? label : NULL, error)
             ? job
             : NULL;
}

static void show_label(gpointer view, LtsJob *job) {
  if (job->error)
    lts_session_fail(LTS_VIEW(view)->session, job->error);
  lts_session_reload(LTS_VIEW(view)->session);
}

static void set_label(gpointer view, GVariant *parameter) {
  static const LtsJobKind kind = {save_label, show_label, LTS_JOB_READS | LTS_JOB_PERSISTS};
  lts_job_start(lts_view_new_job(view, &kind, lts_entry_dup_text(lts_view_get(view, "label"))));
}

static void on_entered(gpointer view) {
  set_label(view, NULL);
}

static void on_row(gpointer view, const LtsRow *row) {
  LtsSession *session = LTS_VIEW(view)->session;
  if (lts_workspace_has_run(session->workspace, row->id))
    lts_session_show_run(session, row->id, TRUE);
  else
    lts_session_tell(session, _("Run %d has nothing to show"), (int)row->id);
}

static void build(gpointer view) {
  adw_bin_set_child(lts_view_get(view, "content"),
                    lts_table_view_new(_("Runs"), columns, view, NULL, G_CALLBACK(on_row)));
  lts_view_connect(view, "label", "activate", G_CALLBACK(on_entered));
}

const LtsViewKind lts_runs_page = {"runs",
                                   "tune/runs.ui",
                                   sizeof(LtsView),
                                   build,
                                   refresh,
                                   .watches = LTS_CHANGED_HISTORY,
                                   .actions = {{"runs.label", NULL, set_label}}};
