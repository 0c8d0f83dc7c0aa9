/* The four modes side by side, each built afresh, above the partitions. */
#include "core/report/modes.h"
#include "ui/views/views.h"
#include "ui/widgets/bench-form.h"
#include "ui/widgets/words.h"

struct _LtsModesView {
  LtsView parent;
  LtsBenchForm *bench;
  GtkWidget *grid;
  LtsModeTable *scored; /* The latest that was measured here: a workspace keeps no scores. */
};

G_DEFINE_FINAL_TYPE(LtsModesView, lts_modes_view, LTS_TYPE_VIEW)

/* From the least knowledge of the program to the most. */
static const LtsMode order[] = {LTS_MODE_NONE, LTS_MODE_THIN, LTS_MODE_PARTITIONED, LTS_MODE_FULL};

typedef struct {
  char *path;
  LtsBenchSpec bench;
  LtsModeTable *table;
} Measuring;

/* The largest among the modes; 0 if none has it. */
static double find_most(const LtsModeTable *table, LtsMeasure measure) {
  double most = 0;
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++) {
    LtsField field = lts_mode_measure(table, mode, measure);
    most = MAX(most, field.number);
    lts_field_clear(&field);
  }
  return most;
}

static GtkWidget *new_figure(LtsField field, double most) {
  GtkWidget *box = lts_vbox_new(0, NULL);
  lts_add(box, lts_label_new(field.text, "numeric"));
  lts_add(box, g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", field.number / most,
                            "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  lts_field_clear(&field);
  return box;
}

static GtkWidget *new_failure(const LtsModeResult *result) {
  g_autofree char *line = g_strdelimit(g_strdup(result->failure), "\n", ' ');
  GtkWidget *label = lts_paragraph_new(line, "caption error");
  lts_paragraph_limit(label, 4);
  return label;
}

/* Of a mode that has not been built, it says what that is. */
static void add_column(GtkGrid *grid, int column, LtsMode mode, const LtsModeTable *table) {
  const LtsModeResult *result = &table->modes[mode];
  GtkWidget *title = lts_label_new(lts_mode_get_title(mode), "heading");
  gtk_grid_attach(grid, title, column, 0, 1, 1);
  if (!result->run) {
    GtkWidget *text = result->failure
                          ? new_failure(result)
                          : lts_paragraph_new(lts_mode_get_explanation(mode), "dim-label");
    g_object_set(text, "yalign", 0.0, "width-chars", 14, NULL);
    gtk_grid_attach(grid, text, column, 1, 1, LTS_N_MEASURES);
    return;
  }
  gtk_widget_set_tooltip_text(title, lts_mode_get_explanation(mode));
  for (LtsMeasure measure = 0; measure < LTS_N_MEASURES; measure++) {
    double most = find_most(table, measure);
    if (measure == LTS_MEASURE_SCORE && result->failure)
      gtk_grid_attach(grid, new_failure(result), column, 1 + (int)measure, 1, 1);
    else if (most > 0)
      gtk_grid_attach(grid, new_figure(lts_mode_measure(table, mode, measure), most), column,
                      1 + (int)measure, 1, 1);
  }
  g_autofree char *label = g_strdup_printf(_("Show Run %s"), lts_format_count(result->run).text);
  g_autofree char *action = g_strdup_printf("modes.show(int64 %" G_GINT64_FORMAT ")", result->run);
  gtk_grid_attach(grid, lts_widget_style(lts_button_new(label, action), "small"), column,
                  1 + LTS_N_MEASURES, 1, 1);
}

static void show_table(LtsModesView *self, const LtsModeTable *table) {
  lts_remove_all(self->grid);
  for (LtsMeasure measure = 0; measure < LTS_N_MEASURES; measure++) {
    if (find_most(table, measure) == 0)
      continue;
    GtkWidget *title = lts_label_new(_(lts_measures[measure].title), "dim-label");
    gtk_widget_set_tooltip_text(title, _(lts_measures[measure].explanation));
    gtk_grid_attach(GTK_GRID(self->grid), title, -1, 1 + (int)measure, 1, 1);
  }
  for (int i = 0; i < LTS_N_MODES; i++)
    add_column(GTK_GRID(self->grid), i, order[i], table);
}

static void on_mode(LtsMode mode, gpointer data) {
  lts_activity_retitle(data, lts_mode_get_title(mode));
}

static gboolean measure_modes(gpointer state, LtsStore *store, LtsBuild *build,
                              GCancellable *cancellable, GError **error) {
  Measuring *job = state;
  job->table = lts_modes_measure(store, build, &job->bench, on_mode, cancellable, error);
  return job->table != NULL;
}

static void show_measures(gpointer owner, gpointer state, gboolean finished, const GError *error) {
  LtsModesView *self = owner;
  Measuring *job = state;
  if (finished) {
    g_clear_pointer(&self->scored, lts_mode_table_free);
    self->scored = g_steal_pointer(&job->table);
  }
  lts_session_reload(lts_view_get_session(self));
  if (error)
    lts_session_fail(lts_view_get_session(self), error);
}

static void free_measuring(gpointer state) {
  Measuring *job = state;
  g_free(job->path);
  lts_bench_spec_clear(&job->bench);
  g_clear_pointer(&job->table, lts_mode_table_free);
  g_free(job);
}

static void start(GtkWidget *widget, const char *action, GVariant *parameter) {
  static const LtsActivityKind kind = {measure_modes, show_measures, free_measuring};
  LtsSession *session = lts_view_get_session(widget);
  const LtsWorkspace *workspace = lts_session_get_workspace(session);
  if (!lts_view_check_trust(widget))
    return;
  Measuring job = {.bench = lts_bench_form_read(LTS_MODES_VIEW(widget)->bench, workspace->recipe)};
  lts_session_start_build(session, _("Building"), widget, &kind, g_memdup2(&job, sizeof job));
}

static gboolean recall(gpointer state, GCancellable *cancellable, GError **error) {
  Measuring *job = state;
  g_autoptr(LtsStore) store = lts_store_open(job->path, LTS_STORE_EXISTING, error);
  job->table = store ? lts_modes_recall(store, error) : NULL;
  return job->table != NULL;
}

static void show_recalled(gpointer owner, gpointer state, const GError *error) {
  LtsModesView *self = owner;
  const LtsModeTable *table = ((const Measuring *)state)->table;
  if (!lts_view_check(self, error))
    return;
  gboolean is_scored = self->scored != NULL;
  for (LtsMode mode = 0; is_scored && mode < LTS_N_MODES; mode++)
    is_scored = table->modes[mode].run == self->scored->modes[mode].run;
  show_table(self, is_scored ? self->scored : table);
}

static void refresh(LtsView *view, LtsChange changes) {
  static const LtsJobKind kind = {recall, show_recalled, free_measuring};
  Measuring job = {g_strdup(lts_session_get_workspace(lts_view_get_session(view))->path)};
  lts_view_start(view, &kind, g_memdup2(&job, sizeof job));
}

static void show_run(GtkWidget *widget, const char *action, GVariant *run) {
  lts_session_show_run(lts_view_get_session(widget), g_variant_get_int64(run), TRUE);
}

static GtkWidget *build(LtsView *view) {
  LtsModesView *self = LTS_MODES_VIEW(view);
  self->bench = LTS_BENCH_FORM(
      lts_add_filling(lts_view_get_toolbar(view), g_object_new(LTS_TYPE_BENCH_FORM, NULL)));
  lts_view_add_starter(view, _("Build _All Four"), "modes.start");
  self->grid = lts_widget_style(g_object_new(GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 6,
                                             "column-homogeneous", TRUE, NULL),
                                "page modes");
  show_table(self, &(LtsModeTable){0});
  GtkWidget *content = lts_vbox_new(0, NULL);
  g_object_set(lts_add(content, lts_scroller_new(self->grid)), "propagate-natural-height", TRUE,
               NULL);
  lts_add(content, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  lts_add_filling(content,
                  lts_view_new(lts_partitions_view_get_type(), lts_view_get_session(view)));
  return content;
}

static void finalize(GObject *object) {
  g_clear_pointer(&LTS_MODES_VIEW(object)->scored, lts_mode_table_free);
  G_OBJECT_CLASS(lts_modes_view_parent_class)->finalize(object);
}

static void lts_modes_view_class_init(LtsModesViewClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_HISTORY;
  class->parent_class.needs_no_run = TRUE;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "modes.start", NULL, start);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "modes.show", "x", show_run);
}

static void lts_modes_view_init(LtsModesView *self) {}
