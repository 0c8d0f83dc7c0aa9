/* Sweeps or searches the knobs, starting from their present values. */
#include "core/report/tuning.h"
#include "ui/views/tune/results.h"
#include "ui/views/views.h"
#include "ui/widgets/split.h"

typedef struct {
  LtsView view;
  LtsPlot *plot;
  LtsTableView *table;
} TuneView;

static void show_results(LtsJob *job, gpointer news) {
  TuneView *self = job->owner;
  const LtsTuneResults *results = news;
  lts_table_view_set_rows(self->table, results->rows);
  lts_table_view_hide_empty_columns(self->table);
  lts_plot_show(self->plot, results->marks, results->x, results->y);
}

static void on_point(const LtsTuning *tuning, guint position, gpointer job) {
  lts_job_post(job, show_results, lts_tune_results_new(tuning),
               (GDestroyNotify)lts_tune_results_free);
}

static gpointer tune(LtsJob *job, GError **error) {
  LtsTuneRequest *request = job->input;
  request->build = job->build;
  return lts_tune(job->store, request, job->cancellable, error);
}

static void say(TuneView *self, const char *text, const char *style) {
  lts_label_set(lts_view_get(self, "verdict"), text);
  gtk_widget_set_css_classes(lts_view_get(self, "verdict"), (const char *[]){style, NULL});
  gtk_widget_set_visible(lts_view_get(self, "verdict"), TRUE);
}

static void show_verdict(gpointer view, LtsJob *job) {
  lts_session_reload(LTS_VIEW(view)->session);
  if (job->error) {
    say(view, job->error->message, "error");
  } else if (!job->result) {
    say(view, _("Stopped. Starting again with the same fields resumes it."), NULL);
  } else {
    g_autoptr(LtsDoc) verdict = lts_report_verdict(NULL, job->result);
    g_autofree char *words = lts_doc_dup_words(verdict, FALSE);
    say(view, words, NULL);
    show_results(job, lts_job_keep(job, lts_tune_results_new(job->result), lts_tune_results_free));
  }
}

/* Spaces part the sweeps, except those beside a comma or an equals sign. NULL for none. */
static GStrv read_sweeps(TuneView *self) {
  g_autofree char *text = lts_entry_dup_text(lts_view_get(self, "sweep"));
  return *text ? g_regex_split_simple("(?<![,=\\s])\\s+(?![,=\\s])", text, 0, 0) : NULL;
}

/* The names of those that are pressed. NULL for none. */
static GStrv read_presets(TuneView *self) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  const LtsPreset *preset = lts_presets;
  for (GtkWidget *button = gtk_widget_get_first_child(lts_view_get(self, "presets")); button;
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

static LtsJob *read_fields(TuneView *self) {
  static const LtsJobKind kind = {tune, show_verdict, LTS_JOB_BUILDS,
                                  (GDestroyNotify)lts_tuning_free};
  LtsTuneRequest *request = g_new(LtsTuneRequest, 1);
  LtsJob *job = lts_view_new_job(self, &kind, request);
  GtkSpinButton *minutes =
      GTK_SPIN_BUTTON(gtk_widget_get_first_child(lts_view_get(self, "budget")));
  gtk_spin_button_update(minutes);
  *request = (LtsTuneRequest){.sweeps = lts_job_keep(job, read_sweeps(self), g_strfreev),
                              .presets = lts_job_keep(job, read_presets(self), g_strfreev),
                              .budget_seconds = 60 * gtk_spin_button_get_value(minutes),
                              .goal = lts_view_get_choice(self, "goal"),
                              .bench = lts_view_read_benchmark(job),
                              .max_slowdown = read_limit(lts_view_get(self, "max_slowdown")),
                              .max_growth = read_limit(lts_view_get(self, "max_growth")),
                              .on_point = on_point};
  return job;
}

static void start(gpointer view, GVariant *parameter) {
  TuneView *self = view;
  if (!lts_view_check_trust(self))
    return;
  g_autofree char *command = lts_entry_dup_text(lts_view_get(self, "benchmark"));
  if (!*command && (lts_view_get_choice(self, "goal") == LTS_GOAL_SPEED ||
                    read_limit(lts_view_get(self, "max_slowdown")) != LTS_NO_LIMIT)) {
    say(self, _("Speed is measured by a benchmark. Enter a command such as “{} input.txt”."),
        "error");
    gtk_widget_grab_focus(lts_view_get(self, "benchmark"));
    return;
  }
  lts_table_view_set_model(self->table, NULL);
  lts_plot_clear(self->plot);
  say(self, _("Yellow is where it started, and blue is the front. A click on a point adopts it."),
      "dim-label");
  gtk_widget_set_visible(lts_view_get(self, "introduction"), FALSE);
  lts_activity_start(self->view.session->activity, _("Tuning"), read_fields(self));
}

static void adopt(TuneView *self, guint run) {
  lts_session_show_run(self->view.session, run, TRUE);
  lts_session_tell(self->view.session, _("Adopted the settings of run %u"), run);
}

static void on_row(TuneView *self, const LtsRow *row) {
  const LtsCell *run = &g_array_index(row->cells, LtsCell, 0);
  if (*run->text)
    adopt(self, (guint)run->number);
}

/* Only a search needs a budget. */
static void on_sweep_changed(TuneView *self) {
  g_auto(GStrv) sweeps = read_sweeps(self);
  g_auto(GStrv) presets = read_presets(self);
  gtk_widget_set_visible(lts_view_get(self, "budget"), !sweeps && !presets);
}

static void add_presets(TuneView *self) {
  for (const LtsPreset *preset = lts_presets; preset->name; preset++) {
    g_autofree char *title = g_strdup(preset->name);
    *title = g_ascii_toupper(*title);
    g_autofree char *tooltip =
        g_strdup_printf(_("Also try what %s has used: %s"), title, preset->assignments);
    GtkWidget *button =
        lts_add(lts_view_get(self, "presets"),
                lts_named(preset->name,
                          lts_widget_style(gtk_toggle_button_new_with_label(title), "small")));
    gtk_widget_set_tooltip_text(button, tooltip);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_sweep_changed), self);
  }
}

static void build(gpointer view) {
  TuneView *self = view;
  add_presets(self);
  lts_view_connect(self, "sweep", "changed", G_CALLBACK(on_sweep_changed));
  self->plot = lts_plot_new(_("Pareto plot"), self, G_CALLBACK(adopt));
  self->table =
      lts_table_view_new(_("Candidates"), lts_tune_columns, self, NULL, G_CALLBACK(on_row));
  lts_split_fill(lts_view_get(self, "results"), self->plot, self->table, 0.58);
}

const LtsViewKind lts_tune_view = {"tune",
                                   "tune/view.ui",
                                   sizeof(TuneView),
                                   build,
                                   .actions = {{"tune.start", NULL, start}},
                                   .needs_no_run = TRUE,
                                   .starter = "tune.start"};
