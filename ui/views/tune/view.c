/* Sweeps or searches the knobs, starting from their present values. */
#include "core/report/tuning.h"
#include "ui/views/tune/results.h"
#include "ui/views/views.h"
#include "ui/widgets/bench-form.h"
#include "ui/widgets/split.h"

#define USUAL_SWEEP "import-instr-limit=5,30,100,300 inline-threshold=100,225,500"

struct _LtsTuneView {
  LtsView parent;
  GtkWidget *goal;
  GtkWidget *sweep;
  GtkWidget *budget;
  GtkWidget *presets;
  GtkWidget *max_slowdown;
  GtkWidget *max_growth;
  LtsBenchForm *bench;
  GtkWidget *verdict;
  GtkWidget *introduction;
  LtsPlot *plot;
  LtsTableView *table;
};

G_DEFINE_FINAL_TYPE(LtsTuneView, lts_tune_view, LTS_TYPE_VIEW)

typedef struct {
  GStrv sweeps;
  GStrv presets;
  LtsTuneRequest request;
  LtsTuning *result;
} Tuning;

static void show_results(gpointer self, gpointer results) {
  lts_tune_results_show(results, LTS_TUNE_VIEW(self)->plot, LTS_TUNE_VIEW(self)->table);
}

static void on_point(const LtsTuning *tuning, guint position, gpointer data) {
  lts_activity_post(data, show_results, lts_tune_results_new(tuning),
                    (GDestroyNotify)lts_tune_results_free);
}

static gboolean tune(gpointer state, LtsStore *store, LtsBuild *build, GCancellable *cancellable,
                     GError **error) {
  Tuning *job = state;
  job->request.build = *build;
  job->result = lts_tune(store, &job->request, cancellable, error);
  return job->result != NULL;
}

static void say(LtsTuneView *self, const char *text, const char *style) {
  lts_label_set(self->verdict, text);
  gtk_widget_set_css_classes(self->verdict, (const char *[]){style, NULL});
  gtk_widget_set_visible(self->verdict, TRUE);
}

static void show_verdict(gpointer owner, gpointer state, gboolean finished, const GError *error) {
  LtsTuneView *self = owner;
  const LtsTuning *result = ((const Tuning *)state)->result;
  lts_session_reload(lts_view_get_session(self));
  if (!finished) {
    say(self,
        error ? error->message : _("Stopped. Starting again with the same fields resumes it."),
        error ? "error" : NULL);
    return;
  }
  g_autoptr(LtsDoc) verdict = lts_report_verdict(NULL, result);
  g_autofree char *words = lts_doc_dup_words(verdict, FALSE);
  say(self, words, NULL);
  g_autoptr(LtsTuneResults) results = lts_tune_results_new(result);
  show_results(self, results);
}

static void free_tuning(gpointer state) {
  Tuning *job = state;
  g_strfreev(job->sweeps);
  g_strfreev(job->presets);
  lts_bench_spec_clear(&job->request.bench);
  g_clear_pointer(&job->result, lts_tuning_free);
  g_free(job);
}

/* Spaces part the sweeps, except those beside a comma or an equals sign. NULL for none. */
static GStrv read_sweeps(LtsTuneView *self) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->sweep))));
  return *text ? g_regex_split_simple("(?<![,=\\s])\\s+(?![,=\\s])", text, 0, 0) : NULL;
}

/* The names of those that are pressed. NULL for none. */
static GStrv read_presets(LtsTuneView *self) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  const LtsPreset *preset = lts_presets;
  for (GtkWidget *button = gtk_widget_get_first_child(self->presets); button;
       button = gtk_widget_get_next_sibling(button), preset++)
    if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button)))
      g_strv_builder_add(builder, preset->name);
  g_auto(GStrv) names = g_strv_builder_end(builder);
  return names[0] ? g_steal_pointer(&names) : NULL;
}

/* A limit is a check button, with its percentage beside it. */
static double read_limit(GtkWidget *check) {
  GtkSpinButton *percent = GTK_SPIN_BUTTON(gtk_widget_get_next_sibling(check));
  gtk_spin_button_update(percent);
  return gtk_check_button_get_active(GTK_CHECK_BUTTON(check))
             ? gtk_spin_button_get_value(percent) / 100
             : LTS_NO_LIMIT;
}

static Tuning *read_fields(LtsTuneView *self) {
  const LtsWorkspace *workspace = lts_session_get_workspace(lts_view_get_session(self));
  Tuning job = {read_sweeps(self), read_presets(self)};
  GtkSpinButton *minutes = GTK_SPIN_BUTTON(gtk_widget_get_first_child(self->budget));
  gtk_spin_button_update(minutes);
  job.request = (LtsTuneRequest){.sweeps = (const char *const *)job.sweeps,
                                 .presets = (const char *const *)job.presets,
                                 .budget_seconds = 60 * gtk_spin_button_get_value(minutes),
                                 .goal = lts_choice_get(self->goal),
                                 .bench = lts_bench_form_read(self->bench, workspace->recipe),
                                 .max_slowdown = read_limit(self->max_slowdown),
                                 .max_growth = read_limit(self->max_growth),
                                 .on_point = on_point};
  return g_memdup2(&job, sizeof job);
}

static void start(GtkWidget *widget, const char *action, GVariant *parameter) {
  static const LtsActivityKind kind = {tune, show_verdict, free_tuning};
  LtsTuneView *self = LTS_TUNE_VIEW(widget);
  if (!lts_view_check_trust(self))
    return;
  Tuning *job = read_fields(self);
  const LtsTuneRequest *request = &job->request;
  if (!request->bench.command &&
      (request->goal == LTS_GOAL_SPEED || request->max_slowdown != LTS_NO_LIMIT)) {
    say(self, _("Speed is measured by a benchmark. Enter a command such as “{} input.txt”."),
        "error");
    gtk_widget_child_focus(GTK_WIDGET(self->bench), GTK_DIR_TAB_FORWARD);
    free_tuning(job);
    return;
  }
  lts_table_view_set_model(self->table, NULL);
  lts_plot_reset(self->plot, (LtsAxis){""}, (LtsAxis){""});
  say(self, _("Yellow is where it started, and blue is the front. A click on a point adopts it."),
      "dim-label");
  gtk_widget_set_visible(self->introduction, FALSE);
  lts_session_start_build(lts_view_get_session(self), _("Tuning"), self, &kind, job);
}

static void adopt(LtsTuneView *self, guint run) {
  lts_session_show_run(lts_view_get_session(self), run, TRUE);
  lts_session_tell(lts_view_get_session(self), _("Adopted the settings of run %u"), run);
}

static void on_row(LtsTuneView *self, const LtsRow *row) {
  const LtsCell *run = &g_array_index(row->cells, LtsCell, 0);
  if (*run->text)
    adopt(self, (guint)run->number);
}

/* Only a search needs a budget. */
static void on_sweep_changed(LtsTuneView *self) {
  g_auto(GStrv) sweeps = read_sweeps(self);
  g_auto(GStrv) presets = read_presets(self);
  gtk_widget_set_visible(self->budget, !sweeps && !presets);
}

static void add_presets(LtsTuneView *self, GtkWidget *flow) {
  GtkWidget *line = lts_flow_add(flow, lts_hbox_new(6, "option"));
  lts_add(line, gtk_label_new(_("Presets")));
  self->presets = lts_add(line, lts_hbox_new(0, "linked"));
  for (const LtsPreset *preset = lts_presets; preset->name; preset++) {
    g_autofree char *title = g_strdup(preset->name);
    *title = g_ascii_toupper(*title);
    g_autofree char *tooltip =
        g_strdup_printf(_("Also try what %s has used: %s"), title, preset->assignments);
    GtkWidget *button =
        lts_add(self->presets,
                lts_named(preset->name,
                          lts_widget_style(gtk_toggle_button_new_with_label(title), "small")));
    gtk_widget_set_tooltip_text(button, tooltip);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_sweep_changed), self);
  }
}

static GtkWidget *add_limit(GtkWidget *flow, const char *name, const char *label) {
  GtkWidget *line = lts_flow_add(flow, lts_hbox_new(4, "option"));
  gtk_widget_set_name(line, name);
  GtkWidget *check = lts_add(line, gtk_check_button_new_with_label(label));
  gtk_widget_set_tooltip_text(check, _("Recommend nothing that is worse than the start by more"));
  GtkWidget *percent =
      lts_add(line, lts_widget_label(gtk_spin_button_new_with_range(0, 1000, 0.5), label));
  g_object_set(percent, "value", 1.0, "width-chars", 4, "max-width-chars", 4, "xalign", 1.0, NULL);
  g_object_bind_property(check, "active", percent, "sensitive", G_BINDING_SYNC_CREATE);
  lts_add(line, gtk_label_new("%"));
  return check;
}

static GtkWidget *build(LtsView *view) {
  static const char *const goals[] = {N_("For Size"), N_("For Speed"), N_("For Link Time"), NULL};
  LtsTuneView *self = LTS_TUNE_VIEW(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  self->goal = lts_add(toolbar, lts_choice_new(_("The goal"), goals));
  self->sweep = lts_add_filling(
      toolbar, g_object_new(GTK_TYPE_ENTRY, "name", "sweep", "text", USUAL_SWEEP,
                            "placeholder-text", _("KNOB=VALUE,VALUE… or empty to search"), NULL));
  lts_widget_label(self->sweep, _("The values to sweep"));
  g_signal_connect_swapped(self->sweep, "changed", G_CALLBACK(on_sweep_changed), self);
  self->budget = lts_add(toolbar, lts_hbox_new(6, NULL));
  GtkWidget *minutes =
      lts_add(self->budget, lts_widget_label(gtk_spin_button_new_with_range(1, 1440, 1),
                                             _("Minutes to search for")));
  gtk_spin_button_set_value(GTK_SPIN_BUTTON(minutes), 5);
  lts_add(self->budget, gtk_label_new(_("min")));
  lts_view_add_starter(self, _("_Start"), "tune.start");

  GtkWidget *content = lts_vbox_new(0, NULL);
  GtkWidget *head = lts_add(content, lts_vbox_new(8, "form"));
  self->bench = LTS_BENCH_FORM(lts_add(head, g_object_new(LTS_TYPE_BENCH_FORM, NULL)));
  GtkWidget *options = lts_add(head, lts_flow_new(3, 8));
  add_presets(self, options);
  self->max_slowdown = add_limit(options, "max-slowdown", _("Slower by at most"));
  self->max_growth = add_limit(options, "max-growth", _("Larger by at most"));
  on_sweep_changed(self);
  self->verdict = lts_add(head, lts_paragraph_new(NULL, NULL));
  gtk_widget_set_visible(self->verdict, FALSE);
  self->introduction = lts_add_filling(
      content,
      lts_widget_style(
          g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", "lts-tune-symbolic", "title",
                       _("Sweep the Knobs"), "description",
                       _("Every combination of the values above is built and measured. With a "
                         "benchmark, or with link time as the goal, the plot shows what is traded "
                         "for size. With no values, it searches by itself."),
                       NULL),
          "compact"));
  self->plot = LTS_PLOT(lts_widget_style(lts_plot_new(_("Pareto plot")), "view"));
  self->table = LTS_TABLE_VIEW(lts_table_view_new(_("Candidates"), lts_tune_columns));
  g_signal_connect_swapped(self->plot, "activated", G_CALLBACK(adopt), self);
  g_signal_connect_swapped(self->table, "activated", G_CALLBACK(on_row), self);
  GtkWidget *results =
      lts_add_filling(content, lts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->plot),
                                             GTK_WIDGET(self->table), 0.58));
  g_object_bind_property(self->introduction, "visible", results, "visible",
                         G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
  return content;
}

static void lts_tune_view_class_init(LtsTuneViewClass *class) {
  class->parent_class.build = build;
  class->parent_class.needs_no_run = TRUE;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "tune.start", NULL, start);
}

static void lts_tune_view_init(LtsTuneView *self) {}
