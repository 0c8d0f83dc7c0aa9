/* The run against its baseline, what deserves a look in it, and the history of runs. */
#include "core/analysis/findings/findings.h"
#include "core/base/format.h"
#include "core/store/outcomes.h"
#include "ui/views/views.h"
#include "ui/widgets/links.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/words.h"

#define FINDINGS_OF_A_KIND 4

typedef enum {
  CARD_TEXT,
  CARD_TIME,
  CARD_MEMORY,
  CARD_IMPORTS,
  CARD_INLINES,
  N_CARDS,
} Card;

struct _LtsOverviewView {
  LtsView parent;
  GtkWidget *values[N_CARDS];
  GtkWidget *changes[N_CARDS];
  GtkWidget *settings;
  GtkWidget *measure;
  LtsPlot *history;
  GtkWidget *findings;
  LtsJob finding;
};

G_DEFINE_FINAL_TYPE(LtsOverviewView, lts_overview_view, LTS_TYPE_VIEW)

static const char *const titles[] = {N_("Text size"), N_("Build time"), N_("Peak memory"),
                                     N_("Imported functions"), N_("Inlined calls")};

typedef struct {
  LtsScene *scenes[2]; /* The run, and the baseline or NULL. */
  LtsDecisionTotals counts[2];
  gboolean may_read;
  GPtrArray *findings;
} Survey;

static void free_survey(gpointer state) {
  Survey *survey = state;
  g_clear_pointer(&survey->scenes[0], lts_scene_unref);
  g_clear_pointer(&survey->scenes[1], lts_scene_unref);
  g_clear_pointer(&survey->findings, g_ptr_array_unref);
  g_free(survey);
}

/* Negative for a figure that was not taken. */
static double measure_run(Card card, const LtsRunInfo *info, LtsDecisionTotals counts) {
  const double values[] = {(double)info->text_bytes, info->usage.wall_seconds,
                           (double)info->usage.peak_rss_bytes, (double)counts.n_functions_imported,
                           (double)counts.n_inlined};
  return values[card];
}

static double measure(Card card, const Survey *survey, int side) {
  return measure_run(card, survey->scenes[side]->run->info, survey->counts[side]);
}

static LtsFigure format_card(Card card, double value) {
  return card == CARD_TIME      ? lts_format_seconds(value)
         : card >= CARD_IMPORTS ? lts_format_count((gint64)value)
                                : lts_format_bytes((guint64)value);
}

/* A build that reused backends did less work, so its cost is not compared. */
static gboolean is_measured(Card card, const LtsRunInfo *info) {
  return info->n_reused == 0 || (card != CARD_TIME && card != CARD_MEMORY);
}

static gboolean count(gpointer state, GCancellable *cancellable, GError **error) {
  Survey *survey = state;
  g_autoptr(LtsStore) store = lts_scene_open_store(survey->scenes[0], error);
  for (int i = 0; store && i < 2 && survey->scenes[i]; i++)
    if (!lts_store_count_decisions(store, survey->scenes[i]->run, &survey->counts[i], error))
      return FALSE;
  return store != NULL;
}

static void show_card(LtsOverviewView *self, Card card, const Survey *survey) {
  const LtsRunInfo *info = survey->scenes[0]->run->info;
  const LtsRunInfo *before = survey->scenes[1] ? survey->scenes[1]->run->info : NULL;
  double value = measure(card, survey, 0);
  GtkWidget *change = self->changes[card];
  lts_label_set(self->values[card], value < 0 ? "–" : format_card(card, value).text);
  if (!is_measured(card, info))
    lts_label_printf(change, _("%u of %u reused"), info->n_reused, info->n_modules);
  else if (value < 0)
    lts_label_set(change, _("unavailable"));
  else if (!before || measure(card, survey, 1) < 0)
    lts_label_set(change, _("no baseline"));
  else if (!is_measured(card, before))
    lts_label_set(change, _("baseline reused work"));
  else
    lts_label_printf(change, _("%s, was %s"),
                     lts_format_growth(measure(card, survey, 1), value).text,
                     format_card(card, measure(card, survey, 1)).text);
}

static void show_cards(gpointer self, gpointer survey, const GError *error) {
  if (lts_view_check(self, error))
    for (Card card = 0; card < N_CARDS; card++)
      show_card(self, card, survey);
}

static void show_history(LtsOverviewView *self) {
  const GPtrArray *history = lts_session_get_workspace(lts_view_get_session(self))->history;
  Card card = lts_choice_get(self->measure);
  lts_plot_reset(self->history, (LtsAxis){_("Run")},
                 (LtsAxis){_(titles[card]), card == CARD_TIME ? LTS_UNIT_SECONDS : LTS_UNIT_BYTES});
  for (guint i = 0; i < history->len; i++) {
    const LtsRunInfo *info = history->pdata[i];
    double value = measure_run(card, info, (LtsDecisionTotals){0});
    if (info->status != LTS_RUN_DONE || value < 0)
      continue;
    g_autofree char *settings = lts_run_info_describe(info);
    char *description = g_strdup_printf(
        is_measured(card, info) ? _("Run %s: %s\n%s") : _("Run %s: %s, with reused work\n%s"),
        lts_format_count(info->id).text, format_card(card, value).text, settings);
    lts_plot_add(self->history,
                 (LtsMark){.x = (double)info->id,
                           .y = value,
                           .colour = is_measured(card, info) ? LTS_COLOUR_BLUE : LTS_COLOUR_GREY,
                           .joined = is_measured(card, info),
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
  survey->findings =
      store ? lts_findings_list(store, scene->run, scene->names, &request, cancellable, error)
            : NULL;
  return survey->findings != NULL;
}

static void add_finding(GtkWidget *list, const LtsFinding *finding) {
  GtkWidget *line = lts_hbox_new(12, "finding");
  /* The full name of a template's instance can fill a screen. */
  lts_paragraph_limit(lts_add_filling(line, lts_paragraph_new(finding->sentence, NULL)), 3);
  if (finding->assignment)
    lts_add(line, lts_assign_button_new(_("Try It"), finding->assignment, NULL));
  LtsSelection selection = {finding->symbol, finding->caller, finding->module};
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", line, "activatable",
                                !lts_selection_is_empty(selection), NULL);
  gtk_list_box_append(GTK_LIST_BOX(list), lts_link_to(row, selection));
}

static void look_for_findings(LtsOverviewView *self, gboolean may_read);

static void show_findings(gpointer owner, gpointer state, const GError *error) {
  LtsOverviewView *self = owner;
  const Survey *survey = state;
  if (survey->scenes[0] != lts_view_get_scene(self) || (error && survey->may_read))
    return;
  lts_remove_all(self->findings);
  if (error || survey->findings->len == 0)
    lts_add(self->findings,
            lts_paragraph_new(error ? error->message : _("Nothing stands out."), "dim-label"));
  const LtsFinding *previous = NULL;
  GtkWidget *list = NULL;
  for (guint i = 0; !error && i < survey->findings->len; i++) {
    const LtsFinding *finding = survey->findings->pdata[i];
    if (!previous || finding->kind != previous->kind)
      lts_add(self->findings, lts_label_new(lts_finding_kind_get_label(finding->kind), "section"));
    if (!previous || finding->kind != previous->kind ||
        g_strcmp0(finding->group, previous->group) != 0) {
      if (finding->group)
        lts_add(self->findings, lts_paragraph_new(finding->group, "dim-label"));
      list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
      lts_add(self->findings, lts_widget_style(list, "boxed-list"));
    }
    add_finding(list, finding);
    previous = finding;
  }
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
  const char *measures[] = {titles[CARD_TEXT], titles[CARD_TIME], titles[CARD_MEMORY], NULL};
  self->measure = lts_add(toolbar, lts_choice_new(_("What the history shows"), measures));
  g_signal_connect_swapped(self->measure, "notify::selected", G_CALLBACK(show_history), self);

  GtkWidget *page = lts_vbox_new(12, "page");
  GtkWidget *cards = lts_add(page, lts_hbox_new(8, NULL));
  g_object_set(cards, "homogeneous", TRUE, "vexpand", FALSE, NULL);
  for (Card card = 0; card < N_CARDS; card++) {
    GtkWidget *box = lts_add(cards, lts_vbox_new(0, "card figure"));
    g_object_set(
        lts_add_filling(box, lts_paragraph_new(_(titles[card]), "caption-heading dim-label")),
        "yalign", 0.0, NULL);
    self->values[card] = lts_add(box, lts_label_new(NULL, "title-3 numeric"));
    self->changes[card] = lts_add(box, lts_paragraph_new(NULL, "caption numeric"));
  }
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
