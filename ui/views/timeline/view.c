/* The run's phases and backends in time. One backend can be opened: it is compiled again on the
 * side, with every pass timed. */
#include "core/analysis/lab.h"
#include "core/analysis/timeline/spans.h"
#include "core/report/build/rebuilds.h"
#include "ui/views/timeline/rows.h"
#include "ui/views/views.h"
#include "ui/widgets/split.h"

typedef struct {
  LtsView view;
  LtsLanes *lanes;
  LtsTableView *backends;
  LtsTableView *passes;
  LtsModuleId opened; /* LTS_NONE while the run is shown. */
} TimelineView;

typedef struct {
  LtsModuleId module;
  GArray *spans; /* Of a module. */
  GStrv reasons; /* Of the run. */
} Timing;

/* The result is the rows. */
static gpointer gather(LtsJob *job, GError **error) {
  Timing *timing = job->input;
  const LtsRun *run = job->scene->run;
  if (timing->module == LTS_NONE) {
    timing->reasons = lts_job_keep(job, lts_timeline_dup_reasons(job->scene), g_strfreev);
    return lts_timeline_list_backends(job->scene, timing->reasons);
  }
  const LtsConsent *consent = lts_store_check_trust(job->store, FALSE, error);
  g_autoptr(LtsLab) lab = lts_lab_new(run, consent, job->cancellable);
  g_autoptr(GBytes) trace =
      consent ? lts_lab_make(lab, LTS_LAB_TRACE, run->info->settings, timing->module, error) : NULL;
  timing->spans = trace ? lts_job_keep(job, lts_spans_parse(trace, error), g_array_unref) : NULL;
  return timing->spans ? lts_timeline_list_spans(job->scene, timing->module, timing->spans) : NULL;
}

static void show_selection(TimelineView *self) {
  LtsModuleId module = lts_session_get_module(self->view.session);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "timeline.passes",
                                module != LTS_NONE && self->opened == LTS_NONE);
  gtk_widget_set_visible(lts_view_get(self, "reason"),
                         self->opened == LTS_NONE && module != LTS_NONE);
  if (self->opened != LTS_NONE || module == LTS_NONE)
    return;
  const LtsScene *scene = lts_view_get_scene(self);
  g_autofree char *reason = lts_report_dup_reason(scene->run, scene->names, module);
  lts_label_printf(lts_view_get(self, "reason"), "%s: %s",
                   lts_scene_get_module_label(scene, module), reason);
  lts_lanes_select(self->lanes, lts_view_get_scene(self)->run->backends[module].leader);
  lts_table_view_reveal(self->backends, lts_selection_of_module(module));
}

static void show_timing(gpointer view, LtsJob *job) {
  TimelineView *self = view;
  const GArray *spans = ((const Timing *)job->input)->spans;
  self->opened = ((const Timing *)job->input)->module;
  LtsTableView *table = spans ? self->passes : self->backends;
  lts_table_view_set_rows(table, job->result);
  gtk_stack_set_visible_child(lts_view_get(self, "tables"), GTK_WIDGET(table));
  gtk_widget_set_visible(lts_view_get(self, "legend"), !spans);
  gtk_widget_set_visible(lts_view_get(self, "afresh"),
                         !spans && job->scene->run->info->reused_work);
  lts_lanes_clear(self->lanes);
  if (spans) {
    const char *name = lts_scene_get_module_label(job->scene, self->opened);
    lts_label_printf(lts_view_get(self, "title"), _("%s, compiled again with every pass timed"),
                     name);
    lts_timeline_add_spans(self->lanes, job->scene, self->opened, spans);
  } else {
    lts_label_set(lts_view_get(self, "title"), _("The Whole Run"));
    lts_timeline_add_run(self->lanes, job->scene, ((const Timing *)job->input)->reasons);
  }
  show_selection(self);
}

/* LTS_NONE shows the run. */
static void open_module(TimelineView *self, LtsModuleId module) {
  static const LtsJobKind kind = {gather, show_timing, LTS_JOB_READS,
                                  (GDestroyNotify)g_ptr_array_unref};
  Timing timing = {module == LTS_NONE ? LTS_NONE
                                      : lts_view_get_scene(self)->run->backends[module].leader};
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "timeline.run", module != LTS_NONE);
  lts_view_start(lts_view_new_job(self, &kind, g_memdup2(&timing, sizeof timing)));
}

static void refresh(gpointer view, LtsChange changes) {
  TimelineView *self = view;
  if (!(changes & (LTS_CHANGED_RUN | LTS_CHANGED_TRUST))) {
    show_selection(self);
    return;
  }
  lts_lanes_clear(self->lanes);
  lts_table_view_set_model(self->backends, NULL);
  lts_table_view_set_model(self->passes, NULL);
  open_module(self, LTS_NONE);
}

static void on_bar_chosen(TimelineView *self, guint id) {
  lts_session_select(self->view.session, self->opened == LTS_NONE
                                             ? lts_selection_of_module(id)
                                             : (LtsSelection){id, LTS_NONE, self->opened});
}

static void open_selected(gpointer view, GVariant *parameter) {
  open_module(view, lts_session_get_module(LTS_VIEW(view)->session));
}

static void on_activated(GtkWidget *widget) {
  gtk_widget_activate_action(widget, "timeline.passes", NULL);
}

static void show_run(gpointer view, GVariant *parameter) {
  open_module(view, LTS_NONE);
}

static LtsTableView *add_table(TimelineView *self, const char *name, const LtsColumn *columns) {
  gpointer table = lts_table_view_new(name, columns, self, G_CALLBACK(lts_view_select_row),
                                      G_CALLBACK(on_activated));
  gtk_stack_add_child(lts_view_get(self, "tables"), table);
  return table;
}

static void build(gpointer view) {
  TimelineView *self = view;
  self->opened = LTS_NONE;
  self->lanes = lts_drawing_new(LTS_TYPE_LANES, _("Timeline"), self, G_CALLBACK(on_bar_chosen),
                                G_CALLBACK(on_activated));
  gtk_box_prepend(lts_view_get(self, "chart"), GTK_WIDGET(self->lanes));
  lts_drawing_add_zoom(self->lanes, lts_view_get(self, "toolbar"));
  self->backends = add_table(self, _("Backends"), lts_backend_columns);
  self->passes = add_table(self, _("Passes"), lts_pass_columns);
  lts_split_fill(lts_view_get(self, "content"), lts_view_get(self, "chart"),
                 lts_view_get(self, "lower"), 0.44);
}

const LtsViewKind lts_timeline_view = {
    "timeline",
    "timeline/view.ui",
    sizeof(TimelineView),
    build,
    refresh,
    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_TRUST,
    .actions = {{"timeline.passes", NULL, open_selected}, {"timeline.run", NULL, show_run}}};
