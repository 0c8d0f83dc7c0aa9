/* The run against its baseline, what deserves a look in it, and the history of runs. */
#include "core/report/compare/metrics.h"
#include "core/report/show/findings.h"
#include "core/report/show/summary.h"
#include "ui/views/views.h"
#include "ui/widgets/document.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/words.h"

#define FINDINGS_OF_A_KIND 4

struct _LtsOverviewView {
  LtsView parent;
  GtkWidget *cards;
  GtkWidget *settings;
  GtkWidget *measure;
  LtsPlot *history;
  GtkWidget *findings;
  LtsJob finding;
};

G_DEFINE_FINAL_TYPE(LtsOverviewView, lts_overview_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scenes[2]; /* The run, and the baseline or NULL. */
  gboolean may_read;
  LtsDoc *document;
} Survey;

static void free_survey(gpointer state) {
  Survey *survey = state;
  g_clear_pointer(&survey->scenes[0], lts_scene_unref);
  g_clear_pointer(&survey->scenes[1], lts_scene_unref);
  g_clear_pointer(&survey->document, lts_doc_free);
  g_free(survey);
}

static gboolean count(gpointer state, GCancellable *cancellable, GError **error) {
  Survey *survey = state;
  const LtsRun *baseline = survey->scenes[1] ? survey->scenes[1]->run : NULL;
  g_autoptr(LtsStore) store = lts_scene_open_store(survey->scenes[0], error);
  survey->document =
      store ? lts_report_headline(store, survey->scenes[0]->run, baseline, error) : NULL;
  return survey->document != NULL;
}

static void show_cards(gpointer owner, gpointer state, const GError *error) {
  LtsOverviewView *self = owner;
  if (!lts_view_check(self, error))
    return;
  const GPtrArray *rows = ((const Survey *)state)->document->children;
  lts_remove_all(self->cards);
  for (guint i = 0; i < rows->len; i++) {
    const LtsField *cells = lts_doc_get_span((const LtsDoc *)rows->pdata[i], 0);
    GtkWidget *card = lts_add(self->cards, lts_vbox_new(0, "card figure"));
    g_object_set(
        lts_add_filling(card, lts_paragraph_new(cells[0].text, "caption-heading dim-label")),
        "yalign", 0.0, NULL);
    lts_add(card, lts_label_new(*cells[1].text ? cells[1].text : "–", "title-3 numeric"));
    lts_add(card, lts_paragraph_new(cells[2].text, "caption numeric"));
  }
}

static void show_history(LtsOverviewView *self) {
  const GPtrArray *history = lts_session_get_workspace(lts_view_get_session(self))->history;
  LtsMetric metric = lts_main_metrics[lts_choice_get(self->measure)];
  lts_plot_reset(self->history, (LtsAxis){_("Run")},
                 (LtsAxis){lts_metric_get_title(metric),
                           metric == LTS_METRIC_WALL ? LTS_UNIT_SECONDS : LTS_UNIT_BYTES});
  for (guint i = 0; i < history->len; i++) {
    const LtsRunInfo *info = history->pdata[i];
    double value = lts_metric_measure(metric, info);
    if (info->status != LTS_RUN_DONE || value < 0)
      continue;
    /* A build that reused backends did less work, so its cost stands apart. */
    gboolean is_whole = metric == LTS_METRIC_TEXT || info->n_reused == 0;
    g_autofree char *settings = lts_run_info_describe(info);
    char *description = g_strdup_printf(
        is_whole ? _("Run %s: %s\n%s") : _("Run %s: %s, with reused work\n%s"),
        lts_format_count(info->id).text, lts_metric_format(metric, value).text, settings);
    lts_plot_add(self->history,
                 (LtsMark){.x = (double)info->id,
                           .y = value,
                           .colour = is_whole ? LTS_COLOUR_BLUE : LTS_COLOUR_GREY,
                           .joined = is_whole,
                           .ringed = info->id == lts_view_get_scene(self)->run->info->id,
                           .id = (guint)info->id,
                           .description = description});
  }
}

static void on_run_chosen(LtsOverviewView *self, guint run) {
  lts_session_show_run(lts_view_get_session(self), run, TRUE);
}

static gboolean find(gpointer state, GCancellable *cancellable, GError **error) {
  Survey *survey = state;
  const LtsScene *scene = survey->scenes[0];
  g_autoptr(LtsStore) store = lts_scene_open_store(scene, error);
  LtsFindingsRequest request = {.limit = FINDINGS_OF_A_KIND, .may_read = survey->may_read};
  g_autoptr(LtsFindings) findings =
      store ? lts_findings_list(store, scene->run, scene->names, &request, cancellable, error)
            : NULL;
  survey->document =
      findings ? lts_report_findings(NULL, scene->run, scene->names, findings) : NULL;
  return findings != NULL;
}

static void look_for_findings(LtsOverviewView *self, gboolean may_read);

static void show_findings(gpointer owner, gpointer state, const GError *error) {
  LtsOverviewView *self = owner;
  const Survey *survey = state;
  if (survey->scenes[0] != lts_view_get_scene(self) || (error && survey->may_read))
    return;
  lts_remove_all(self->findings);
  if (!error && lts_doc_is_shown(survey->document, LTS_IN_WINDOW))
    lts_add(self->findings, lts_document_new(survey->document));
  else
    lts_add(self->findings,
            lts_paragraph_new(error ? error->message : _("Nothing stands out."), "dim-label"));
  if (!error && !survey->may_read)
    look_for_findings(self, TRUE);
}

/* First from the workspace alone, which is quick; then with the loops that the bitcode shows. */
static void look_for_findings(LtsOverviewView *self, gboolean may_read) {
  static const LtsJobKind kind = {find, show_findings, free_survey};
  Survey survey = {{lts_scene_ref(lts_view_get_scene(self))}, .may_read = may_read};
  lts_job_start(&self->finding, self, &kind, g_memdup2(&survey, sizeof survey));
}

static void refresh(LtsView *view, LtsChange changes) {
  static const LtsJobKind kind = {count, show_cards, free_survey};
  LtsOverviewView *self = LTS_OVERVIEW_VIEW(view);
  LtsScene *scene = lts_view_get_scene(view);
  LtsScene *baseline = lts_session_get_baseline(lts_view_get_session(view));
  show_history(self);
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE)) {
    Survey survey = {{lts_scene_ref(scene), baseline ? lts_scene_ref(baseline) : NULL}};
    lts_view_start(view, &kind, g_memdup2(&survey, sizeof survey));
  }
  if (changes & LTS_CHANGED_RUN) {
    g_autofree char *settings = lts_run_info_describe(scene->run->info);
    g_autofree char *program = g_path_get_basename(scene->run->line->output);
    lts_label_printf(self->settings, "%s · %s", program, settings);
    lts_remove_all(self->findings);
    lts_add(self->findings, lts_label_new(_("Looking for findings…"), "dim-label"));
    look_for_findings(self, FALSE);
  }
}

static GtkWidget *build(LtsView *view) {
  LtsOverviewView *self = LTS_OVERVIEW_VIEW(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  self->settings = lts_add_filling(toolbar, lts_label_new(NULL, "heading"));
  const char *measures[G_N_ELEMENTS(lts_main_metrics) + 1] = {NULL};
  for (gsize i = 0; i < G_N_ELEMENTS(lts_main_metrics); i++)
    measures[i] = lts_metric_get_title(lts_main_metrics[i]);
  self->measure = lts_add(toolbar, lts_choice_new(_("What the history shows"), measures));
  g_signal_connect_swapped(self->measure, "notify::selected", G_CALLBACK(show_history), self);

  GtkWidget *page = lts_vbox_new(12, "page");
  self->cards = lts_add(page, lts_hbox_new(8, NULL));
  g_object_set(self->cards, "homogeneous", TRUE, "vexpand", FALSE, NULL);
  self->history =
      LTS_PLOT(lts_add(page, lts_widget_style(lts_plot_new(_("History of runs")), "card")));
  g_signal_connect_swapped(self->history, "activated", G_CALLBACK(on_run_chosen), self);
  self->findings = lts_add(page, lts_vbox_new(6, NULL));
  return lts_scroller_new(page);
}

static void unroot(GtkWidget *widget) {
  lts_job_cancel(&LTS_OVERVIEW_VIEW(widget)->finding);
  GTK_WIDGET_CLASS(lts_overview_view_parent_class)->unroot(widget);
}

static void lts_overview_view_class_init(LtsOverviewViewClass *class) {
  GTK_WIDGET_CLASS(class)->unroot = unroot;
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_BASELINE | LTS_CHANGED_HISTORY;
}

static void lts_overview_view_init(LtsOverviewView *self) {}
