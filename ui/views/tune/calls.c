/* The single calls of the run on show, by source position. */
#include "core/report/tune/calls.h"
#include "ui/views/tune/pages.h"
#include "ui/widgets/document.h"
#include "ui/widgets/table/table-view.h"

static const LtsColumn columns[] = {
    {N_("At"), LTS_COLUMN_TEXT, 9},      {N_("Action"), LTS_COLUMN_TEXT, 4},
    {N_("Callee"), LTS_COLUMN_CODE, 11}, {N_("Caller"), LTS_COLUMN_CODE, 11},
    {N_("Calls"), LTS_COLUMN_NUMBER, 5}, {N_("Saves"), LTS_COLUMN_NUMBER, 5},
    {N_("Bytes"), LTS_COLUMN_NUMBER, 4}, {NULL},
};

static gpointer get_table(gpointer view) {
  return adw_bin_get_child(lts_view_get(view, "table"));
}

/* The input is a place for the note under the table. */
static gpointer list_calls(LtsJob *job, GError **error) {
  g_autoptr(LtsCallList) list = lts_call_list_new(job->store, job->scene->run, error);
  if (!list)
    return NULL;
  g_autoptr(LtsDoc) section = lts_report_calls(NULL, job->store, list, job->scene->names);
  GPtrArray *parts = section->children, *rows = lts_document_list_rows(parts->pdata[0]);
  if (parts->len > 1)
    *(char **)job->input = lts_job_keep(job, lts_doc_dup_words(parts->pdata[1], FALSE), g_free);
  return rows;
}

static void show_calls(gpointer view, LtsJob *job) {
  GPtrArray *rows = job->result;
  const char *note = *(char **)job->input;
  lts_label_printf(lts_view_get(view, "title"),
                   lts_plural("%u single call in run %d", "%u single calls in run %d", rows->len),
                   rows->len, (int)job->scene->run->info->id);
  lts_label_set(lts_view_get(view, "note"), note ? note : "");
  gtk_widget_set_visible(lts_view_get(view, "note"), note != NULL);
  lts_table_view_set_rows(get_table(view), rows);
  lts_table_view_hide_empty_columns(get_table(view));
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {list_calls, show_calls, LTS_JOB_READS,
                                  (GDestroyNotify)g_ptr_array_unref};
  gboolean has_calls = lts_settings_count_calls(lts_view_get_scene(view)->run->info->settings) > 0;
  gtk_widget_set_visible(lts_view_get(view, "toolbar"), has_calls);
  lts_table_view_set_model(get_table(view), NULL);
  if (has_calls)
    lts_view_start(lts_view_new_job(view, &kind, g_new0(char *, 1)));
  else
    lts_view_show_message(view, _("This Run Has No Single Calls"),
                          _("On the Tune page, tick “Search single calls too” under Options, "
                            "start, and use the run that it recommends."));
}

static void on_activated(GtkWidget *view) {
  gtk_widget_activate_action(view, "session.view", "s", "code");
}

static void build(gpointer view) {
  adw_bin_set_child(lts_view_get(view, "table"),
                    lts_table_view_new(_("Single Calls"), columns, view,
                                       G_CALLBACK(lts_view_select_row), G_CALLBACK(on_activated)));
}

const LtsViewKind lts_calls_page = {"single-calls", "tune/calls.ui", sizeof(LtsView),
                                    build,          refresh,         .needs_program = TRUE};
