/* The run against its baseline, what deserves a look in it, and the history of runs. */
#include "core/report/compare/comparison.h"
#include "core/report/show/summary.h"
#include "ui/views/views.h"
#include "ui/widgets/document.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/words.h"

#define FINDINGS_OF_A_KIND 4

typedef struct {
  LtsView view;
  LtsPlot *history;
} OverviewView;

static gpointer count(LtsJob *job, GError **error) {
  return lts_report_headline(job->store, job->scene->run, job->baseline ? job->baseline->run : NULL,
                             error);
}

static void show_cards(gpointer view, LtsJob *job) {
  OverviewView *self = view;
  const GPtrArray *rows = ((const LtsDoc *)job->result)->children;
  lts_remove_all(lts_view_get(self, "cards"));
  for (guint i = 0; i < rows->len; i++) {
    const LtsField *cells = lts_doc_get_span((const LtsDoc *)rows->pdata[i], 0);
    GtkWidget *card = lts_add(lts_view_get(self, "cards"), lts_vbox_new(0, "card figure"));
    g_object_set(
        lts_add_filling(card, lts_paragraph_new(cells[0].text, "caption-heading dim-label")),
        "yalign", 0.0, NULL);
    lts_add(card, lts_label_new(*cells[1].text ? cells[1].text : "–", "title-3 numeric"));
    lts_add(card, lts_paragraph_new(cells[2].text, "caption numeric"));
  }
}

static void show_history(OverviewView *self) {
  const GPtrArray *history = self->view.session->workspace->history;
  LtsMetric metric = lts_main_metrics[lts_view_get_choice(self, "measure")];
  g_autoptr(GArray) marks = lts_marks_new();
  lts_plot_show(self->history, marks, (LtsAxis){_("Run")},
                (LtsAxis){lts_metric_get_title(metric),
                          metric == LTS_METRIC_WALL ? LTS_UNIT_SECONDS : LTS_UNIT_BYTES});
  for (guint i = 0; i < history->len; i++) {
    const LtsRunInfo *info = history->pdata[i];
    double value = lts_metric_measure(metric, info);
    if (info->status != LTS_RUN_DONE || value < 0)
      continue;
    /* A build that reused work did less, so its cost stands apart. */
    gboolean is_whole = metric == LTS_METRIC_TEXT || !info->reused_work;
    g_autofree char *settings = lts_run_info_describe(info);
    char *description = g_strdup_printf(
        is_whole ? _("Run %s: %s\n%s") : _("Run %s: %s, with reused work\n%s"),
        lts_format_count(info->id).text, lts_metric_format(metric, value).text, settings);
    LtsMark mark = {(double)info->id,
                    value,
                    .colour = is_whole ? LTS_COLOUR_BLUE : LTS_COLOUR_GREY,
                    .joined = is_whole,
                    .ringed = info->id == lts_view_get_scene(self)->run->info->id,
                    .id = (guint)info->id,
                    .description = description};
    g_array_append_val(marks, mark);
  }
}

static void on_run_chosen(OverviewView *self, guint run) {
  lts_session_show_run(self->view.session, run, TRUE);
}

static gpointer find(LtsJob *job, GError **error) {
  const LtsScene *scene = job->scene;
  g_autoptr(LtsFindings) findings =
      lts_findings_list(job->store, scene->run, scene->names, job->input, job->cancellable, error);
  return findings ? lts_report_findings(NULL, scene->run, scene->names, findings) : NULL;
}

static void look_for_findings(OverviewView *self, gboolean may_read);

static void show_findings(gpointer view, LtsJob *job) {
  OverviewView *self = view;
  gboolean has_read = ((const LtsFindingsRequest *)job->input)->may_read;
  if (job->scene != lts_view_get_scene(self) || (job->error && has_read))
    return;
  lts_remove_all(lts_view_get(self, "findings"));
  if (job->result && lts_doc_is_shown(job->result, LTS_IN_WINDOW))
    lts_add(lts_view_get(self, "findings"), lts_document_new(job->result));
  else
    lts_add(lts_view_get(self, "findings"),
            lts_paragraph_new(job->error ? job->error->message : _("Nothing stands out."),
                              "dim-label"));
  if (job->result && !has_read)
    look_for_findings(self, TRUE);
}

/* First from the workspace alone, which is quick; then with the loops that the bitcode shows. */
static void look_for_findings(OverviewView *self, gboolean may_read) {
  static const LtsJobKind kind = {find, show_findings, LTS_JOB_READS, (GDestroyNotify)lts_doc_free};
  LtsFindingsRequest request = {.limit = FINDINGS_OF_A_KIND, .may_read = may_read};
  lts_job_start(lts_view_new_job(self, &kind, g_memdup2(&request, sizeof request)));
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {count, show_cards, LTS_JOB_READS, (GDestroyNotify)lts_doc_free};
  OverviewView *self = view;
  LtsScene *scene = lts_view_get_scene(view);
  show_history(self);
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE))
    lts_view_start(lts_view_new_job(view, &kind, NULL));
  if (changes & LTS_CHANGED_RUN) {
    g_autofree char *settings = lts_run_info_describe(scene->run->info);
    g_autofree char *program = g_path_get_basename(scene->run->line->output);
    lts_label_printf(lts_view_get(self, "title"), "%s · %s", program, settings);
    lts_remove_all(lts_view_get(self, "findings"));
    lts_add(lts_view_get(self, "findings"), lts_label_new(_("Looking for findings…"), "dim-label"));
    look_for_findings(self, FALSE);
  }
}

static void build(gpointer view) {
  OverviewView *self = view;
  for (gsize i = 0; i < G_N_ELEMENTS(lts_main_metrics); i++)
    gtk_string_list_append(lts_view_get(self, "measure_items"),
                           lts_metric_get_title(lts_main_metrics[i]));
  lts_view_connect(self, "measure", "notify::selected", G_CALLBACK(show_history));
  self->history = lts_plot_new(_("History of runs"), self, G_CALLBACK(on_run_chosen));
  adw_bin_set_child(lts_view_get(self, "history"), GTK_WIDGET(self->history));
}

const LtsViewKind lts_overview_view = {"overview",
                                       "overview/view.ui",
                                       sizeof(OverviewView),
                                       build,
                                       refresh,
                                       .watches = LTS_CHANGED_BASELINE | LTS_CHANGED_HISTORY};
