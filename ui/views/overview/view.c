/* A run at a glance: figures and charts that lead to the other views, and its findings. All has its
 * place from the start, and is filled in as it is read. */
#include "core/report/compare/comparison.h"
#include "core/report/show/summary.h"
#include "ui/session/look-button.h"
#include "ui/session/totals.h"
#include "ui/views/overview/chart.h"
#include "ui/views/views.h"
#include "ui/widgets/document.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/words.h"

#define FINDINGS_OF_A_KIND 6
#define CHARTS_IN_A_ROW 3

/* Where each row of lts_report_headline() leads. */
static const LtsLook figure_looks[] = {
    {"size"}, {"timeline"}, {"timeline"}, {"decisions", "imports"}, {"decisions", "inlines"}};

enum {
  TITLE,
  VALUE,
  CHANGE,
  N_LINES
};

/* The searches for findings, in their order. Reading all bitcode takes seconds. */
typedef enum {
  SEARCH_WORKSPACE,
  SEARCH_FAULTS, /* In the bitcode. The page of figures names them too. */
  SEARCH_LOOPS,  /* Only once the findings are on show. */
} Search;

typedef struct {
  LtsView view;
  GtkWidget *figures[G_N_ELEMENTS(figure_looks)];
  GtkInscription *lines[G_N_ELEMENTS(figure_looks)][N_LINES];
  LtsChartCard *charts[LTS_N_CHARTS];
  LtsPlot *history;
  Search searched; /* The last that has been started. */
} OverviewView;

static gpointer count(LtsJob *job, GError **error) {
  return lts_report_headline(job->store, job->scene->run, job->baseline ? job->baseline->run : NULL,
                             error);
}

static void show_figures(gpointer view, LtsJob *job) {
  OverviewView *self = view;
  const GPtrArray *rows = ((const LtsDoc *)job->result)->children;
  for (guint i = 0; i < G_N_ELEMENTS(figure_looks); i++) {
    const LtsField *cells = lts_doc_get_span((const LtsDoc *)rows->pdata[i], 0);
    for (guint line = 0; line < N_LINES; line++)
      gtk_inscription_set_text(self->lines[i][line], *cells[line].text ? cells[line].text : "–");
    g_autofree char *whole =
        g_strjoin("\n", cells[TITLE].text, cells[VALUE].text, cells[CHANGE].text, NULL);
    lts_tooltip_set(lts_widget_label(self->figures[i], whole), whole);
  }
}

typedef struct {
  LtsTotals *totals;
  gboolean with_trees;
  LtsBars bars[LTS_N_CHARTS];
} Charting;

/* The result is the table of functions. */
static gpointer chart(LtsJob *job, GError **error) {
  Charting *charting = job->input;
  LtsFunctionTable *table = lts_totals_load(charting->totals, job, charting->with_trees, error);
  const GArray *changes =
      table && job->baseline ? lts_totals_compare(charting->totals, job, error) : NULL;
  if (!table || (job->baseline && !changes))
    return NULL;
  for (LtsChart i = 0; i < LTS_N_CHARTS; i++)
    charting->bars[i] = lts_report_chart(i, table, changes);
  return table;
}

static void start_charting(OverviewView *self, gboolean with_trees);

static void show_charts(gpointer view, LtsJob *job) {
  OverviewView *self = view;
  const LtsFunctionTable *table = job->result;
  if (job->scene != lts_view_get_scene(self))
    return;
  for (LtsChart i = 0; i < LTS_N_CHARTS; i++)
    lts_chart_card_show(self->charts[i], table ? &((const Charting *)job->input)->bars[i]
                                               : &(LtsBars){.excuse = job->error->message});
  if (table && !table->code)
    start_charting(self, TRUE);
}

static void start_charting(OverviewView *self, gboolean with_trees) {
  static const LtsJobKind first = {chart, show_charts, LTS_JOB_READS};
  static const LtsJobKind second = {chart, show_charts, LTS_JOB_READS | LTS_JOB_FOLLOWS};
  lts_jobs_cancel(self, &second);
  LtsJob *job = lts_view_new_job(self, with_trees ? &second : &first, g_new(Charting, 1));
  *(Charting *)job->input = (Charting){lts_totals_lend(self->view.session, job), with_trees};
  lts_job_start(job);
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

static void look_for_findings(OverviewView *self, Search search);

static gboolean shows_findings(OverviewView *self) {
  return gtk_toggle_button_get_active(lts_view_get(self, "show-findings"));
}

/* Adds the section, unless one with its heading is there. */
static void add_findings(OverviewView *self, const LtsDoc *section) {
  GtkWidget *list = lts_view_get(self, "findings");
  g_autofree char *heading = lts_doc_dup_words(section, FALSE);
  for (GtkWidget *old = gtk_widget_get_first_child(list); old;
       old = gtk_widget_get_next_sibling(old))
    if (g_str_equal(gtk_widget_get_name(old), heading))
      return;
  GtkWidget *card = lts_named(heading, lts_widget_style(lts_document_new(section), "card finding"));
  /* What is wrong goes first, as long as nobody is reading. */
  if (section->tone == LTS_TONE_BAD && !gtk_widget_get_mapped(list))
    gtk_box_prepend(GTK_BOX(list), card);
  else
    lts_add(list, card);
  if (section->tone == LTS_TONE_BAD)
    lts_label_printf(lts_view_get(self, "alarm"), _("See the findings: %s"), heading);
}

static void show_findings(gpointer view, LtsJob *job) {
  OverviewView *self = view;
  const LtsDoc *list = job->result;
  if (job->scene != lts_view_get_scene(self))
    return;
  for (guint i = 0; list && i < list->children->len; i++)
    if (lts_doc_is_shown(list->children->pdata[i], LTS_IN_WINDOW))
      add_findings(self, list->children->pdata[i]);
  const char *end =
      gtk_widget_get_first_child(lts_view_get(self, "findings")) ? "" : _("Nothing stands out.");
  if (!list || self->searched == SEARCH_LOOPS)
    lts_label_set(lts_view_get(self, "progress"), list ? end : job->error->message);
  else if (shows_findings(self) || self->searched == SEARCH_WORKSPACE)
    look_for_findings(self, shows_findings(self) ? SEARCH_LOOPS : SEARCH_FAULTS);
}

static void look_for_findings(OverviewView *self, Search search) {
  static const LtsJobKind kind = {find, show_findings, LTS_JOB_READS | LTS_JOB_FOLLOWS,
                                  (GDestroyNotify)lts_doc_free};
  LtsFindingsRequest request = {.limit = FINDINGS_OF_A_KIND,
                                .may_read = search != SEARCH_WORKSPACE,
                                .only_faults = search == SEARCH_FAULTS};
  self->searched = search;
  lts_job_start(lts_view_new_job(self, &kind, g_memdup2(&request, sizeof request)));
}

static void turn_page(OverviewView *self) {
  gtk_stack_set_visible_child(
      lts_view_get(self, "content"),
      lts_view_get(self, shows_findings(self) ? "findings-page" : "figures-page"));
  if (shows_findings(self) && self->searched == SEARCH_FAULTS)
    look_for_findings(self, SEARCH_LOOPS);
}

static void take_look(gpointer view, const LtsLook *look) {
  const char *button = g_strcmp0(look->table, "findings") == 0 ? "show-findings" : "show-figures";
  gtk_toggle_button_set_active(lts_view_get(view, button), TRUE);
}

/* Bars hold numbers that mean other symbols in another run. */
static void begin_run(OverviewView *self, const LtsRun *run) {
  gboolean has_failed = run->info->status == LTS_RUN_FAILED;
  g_autofree char *settings = lts_run_info_describe(run->info);
  g_autofree char *program = g_path_get_basename(run->line->output);
  lts_label_printf(lts_view_get(self, "title"), "%s · %s", program, settings);
  for (LtsChart i = 0; i < LTS_N_CHARTS; i++)
    lts_chart_card_show(self->charts[i],
                        &(LtsBars){.excuse = has_failed ? _("This run has no program.") : NULL});
  if (has_failed)
    gtk_toggle_button_set_active(lts_view_get(self, "show-findings"), TRUE);
  lts_remove_all(lts_view_get(self, "findings"));
  lts_label_set(lts_view_get(self, "alarm"), NULL);
  lts_label_set(lts_view_get(self, "progress"), _("Looking for findings…"));
  look_for_findings(self, SEARCH_WORKSPACE);
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {count, show_figures, LTS_JOB_READS, (GDestroyNotify)lts_doc_free};
  OverviewView *self = view;
  const LtsRun *run = lts_view_get_scene(view)->run;
  show_history(self);
  if (changes & LTS_CHANGED_RUN)
    begin_run(self, run);
  if (!(changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE | LTS_CHANGED_TREES)))
    return;
  const LtsJob *shown = self->view.shown;
  if (!shown || shown->baseline != self->view.session->baseline ||
      lts_jobs_are_running(self, &kind))
    lts_view_start(lts_view_new_job(view, &kind, NULL));
  if (run->info->status != LTS_RUN_FAILED)
    start_charting(self, FALSE);
}

static void add_figure(OverviewView *self, guint i) {
  static const char *const styles[N_LINES] = {"caption-heading dim-label", "title-3 numeric",
                                              "caption numeric"};
  GtkWidget *lines = lts_vbox_new(0, NULL);
  for (guint line = 0; line < N_LINES; line++) {
    self->lines[i][line] =
        g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                     "min-lines", line == CHANGE ? 2 : 1, "yalign", 0.0, NULL);
    lts_add(lines, lts_widget_style(GTK_WIDGET(self->lines[i][line]), styles[line]));
  }
  self->figures[i] = lts_look_button_new(self->view.session, lines, &figure_looks[i],
                                         lts_selection_of_symbol(LTS_NONE));
  gtk_button_set_has_frame(GTK_BUTTON(self->figures[i]), TRUE);
  lts_add(lts_view_get(self, "cards"), lts_widget_style(self->figures[i], "card figure"));
}

static void build(gpointer view) {
  OverviewView *self = view;
  for (guint i = 0; i < G_N_ELEMENTS(figure_looks); i++)
    add_figure(self, i);
  for (int i = 0; i < LTS_N_CHARTS; i++) {
    self->charts[i] = lts_chart_card_new(self->view.session, i);
    gtk_grid_attach(lts_view_get(self, "grid"), GTK_WIDGET(self->charts[i]), i % CHARTS_IN_A_ROW,
                    1 + i / CHARTS_IN_A_ROW, 1, 1);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(lts_main_metrics); i++)
    gtk_string_list_append(lts_view_get(self, "measure_items"),
                           lts_metric_get_title(lts_main_metrics[i]));
  lts_view_connect(self, "measure", "notify::selected", G_CALLBACK(show_history));
  lts_view_connect(self, "show-findings", "toggled", G_CALLBACK(turn_page));
  self->history = lts_plot_new(_("History of runs"), self, G_CALLBACK(on_run_chosen));
  lts_add_filling(lts_view_get(self, "history"), GTK_WIDGET(self->history));
}

const LtsViewKind lts_overview_view = {"overview",
                                       "overview/view.ui",
                                       sizeof(OverviewView),
                                       build,
                                       refresh,
                                       take_look,
                                       .watches = LTS_CHANGED_TREES | LTS_CHANGED_BASELINE |
                                                  LTS_CHANGED_HISTORY};
