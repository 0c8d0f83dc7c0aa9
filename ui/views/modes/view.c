/* The four modes side by side, each built afresh, above the partitions. */
#include "core/report/tune/modes.h"
#include "ui/views/views.h"
#include "ui/widgets/words.h"

/* The view's data: the latest LtsModeTable that was measured here. A workspace keeps no scores. */
#define SCORED "lts-scored"

/* From the least knowledge of the program to the most. */
static const LtsMode order[] = {LTS_MODE_NONE, LTS_MODE_THIN, LTS_MODE_PARTITIONED, LTS_MODE_FULL};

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
  lts_tooltip_set(title, lts_mode_get_explanation(mode));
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

static void show_table(gpointer view, const LtsModeTable *table) {
  GtkWidget *grid = lts_view_get(view, "grid");
  lts_remove_all(grid);
  for (LtsMeasure measure = 0; measure < LTS_N_MEASURES; measure++) {
    if (find_most(table, measure) == 0)
      continue;
    GtkWidget *title = lts_label_new(_(lts_measures[measure].title), "dim-label");
    lts_tooltip_set(title, _(lts_measures[measure].explanation));
    gtk_grid_attach(GTK_GRID(grid), title, -1, 1 + (int)measure, 1, 1);
  }
  for (int i = 0; i < LTS_N_MODES; i++)
    add_column(GTK_GRID(grid), i, order[i], table);
}

static void on_mode(LtsMode mode, gpointer data) {
  lts_activity_retitle(data, lts_mode_get_title(mode));
}

static gpointer measure_modes(LtsJob *job, GError **error) {
  return lts_modes_measure(job->store, &job->build, job->input, on_mode, job->cancellable, error);
}

static void show_measures(gpointer view, LtsJob *job) {
  if (job->result)
    g_object_set_data_full(view, SCORED, g_steal_pointer(&job->result), job->kind->free_result);
  lts_session_reload(LTS_VIEW(view)->session);
  if (job->error)
    lts_session_fail(LTS_VIEW(view)->session, job->error);
}

static void start(gpointer view, GVariant *parameter) {
  static const LtsJobKind kind = {measure_modes, show_measures, LTS_JOB_BUILDS,
                                  (GDestroyNotify)lts_mode_table_free};
  LtsView *self = view;
  if (!lts_view_check_trust(self))
    return;
  LtsJob *job = lts_view_new_job(self, &kind, g_new(LtsBenchSpec, 1));
  *(LtsBenchSpec *)job->input = lts_view_read_benchmark(job);
  lts_activity_start(self->session->activity, _("Building"), job);
}

static gpointer recall(LtsJob *job, GError **error) {
  return lts_modes_recall(job->store, error);
}

static void show_recalled(gpointer view, LtsJob *job) {
  const LtsModeTable *table = job->result, *scored = g_object_get_data(view, SCORED);
  for (LtsMode mode = 0; scored && mode < LTS_N_MODES; mode++)
    if (table->modes[mode].run != scored->modes[mode].run)
      scored = NULL;
  show_table(view, scored ? scored : table);
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {recall, show_recalled, LTS_JOB_READS,
                                  (GDestroyNotify)lts_mode_table_free};
  lts_view_start(lts_view_new_job(view, &kind, NULL));
}

static void show_run(gpointer view, GVariant *run) {
  lts_session_show_run(LTS_VIEW(view)->session, g_variant_get_int64(run), TRUE);
}

static void build(gpointer view) {
  show_table(view, &(LtsModeTable){0});
  lts_add_filling(lts_view_get(view, "content"),
                  lts_view_new(&lts_partitions_view, LTS_VIEW(view)->session));
}

const LtsViewKind lts_modes_view = {
    "modes",
    "modes/view.ui",
    sizeof(LtsView),
    build,
    refresh,
    .watches = LTS_CHANGED_HISTORY,
    .actions = {{"modes.start", NULL, start}, {"modes.show", "x", show_run}},
    .needs_no_run = TRUE,
    .starter = "modes.start"};
