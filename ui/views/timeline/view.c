/* The run's phases and backends in time. One backend can be opened: it is compiled again on the
 * side, with every pass timed. */
#include "core/analysis/lab.h"
#include "core/analysis/timeline/spans.h"
#include "ui/views/timeline/rows.h"
#include "ui/views/views.h"
#include "ui/widgets/split.h"

struct _LtsTimelineView {
  LtsView parent;
  GtkWidget *title;
  GtkWidget *legend;
  GtkWidget *afresh;
  LtsLanes *lanes;
  GtkStack *stack;
  LtsTableView *backends;
  LtsTableView *passes;
  LtsModuleId opened; /* LTS_NONE while the run is shown. */
};

G_DEFINE_FINAL_TYPE(LtsTimelineView, lts_timeline_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scene;
  LtsModuleId module;
  GArray *spans;
  GPtrArray *rows;
} Timing;

static gboolean gather(gpointer state, GCancellable *cancellable, GError **error) {
  Timing *job = state;
  const LtsRun *run = job->scene->run;
  if (job->module == LTS_NONE) {
    job->rows = lts_timeline_list_backends(job->scene);
    return TRUE;
  }
  g_autoptr(LtsStore) store = lts_scene_open_store(job->scene, error);
  const LtsConsent *consent = store ? lts_store_check_trust(store, FALSE, error) : NULL;
  g_autoptr(LtsLab) lab = lts_lab_new(run, consent, cancellable);
  g_autoptr(GBytes) trace =
      consent ? lts_lab_make(lab, LTS_LAB_TRACE, run->info->settings, job->module, error) : NULL;
  job->spans = trace ? lts_spans_parse(trace, error) : NULL;
  job->rows = job->spans ? lts_timeline_list_spans(job->scene, job->module, job->spans) : NULL;
  return job->rows != NULL;
}

static void show_selection(LtsTimelineView *self) {
  LtsModuleId module = lts_session_get_module(lts_view_get_session(self));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "timeline.passes",
                                module != LTS_NONE && self->opened == LTS_NONE);
  if (self->opened != LTS_NONE || module == LTS_NONE)
    return;
  lts_lanes_select(self->lanes, lts_view_get_scene(self)->run->backends[module].leader);
  lts_table_view_reveal(self->backends, lts_selection_of_module(module));
}

static void show_timing(gpointer owner, gpointer state, const GError *error) {
  LtsTimelineView *self = owner;
  const Timing *job = state;
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "timeline.run", job->module != LTS_NONE);
  if (!lts_view_check(self, error))
    return;
  self->opened = job->module;
  LtsTableView *table = job->spans ? self->passes : self->backends;
  lts_table_view_set_rows(table, job->rows);
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(table));
  gtk_widget_set_visible(self->legend, !job->spans);
  gtk_widget_set_visible(self->afresh, !job->spans && job->scene->run->info->n_reused > 0);
  lts_lanes_clear(self->lanes);
  if (job->spans) {
    g_autofree char *name =
        lts_module_name_shorten(lts_scene_get_module_name(job->scene, job->module));
    lts_label_printf(self->title, _("%s, compiled again with every pass timed"), name);
    lts_timeline_add_spans(self->lanes, job->scene, job->module, job->spans);
  } else {
    lts_label_set(self->title, _("The Whole Run"));
    lts_timeline_add_run(self->lanes, job->scene);
  }
  show_selection(self);
}

static void free_timing(gpointer state) {
  Timing *job = state;
  lts_scene_unref(job->scene);
  g_clear_pointer(&job->spans, g_array_unref);
  g_clear_pointer(&job->rows, g_ptr_array_unref);
  g_free(job);
}

/* LTS_NONE shows the run. */
static void open_module(LtsTimelineView *self, LtsModuleId module) {
  static const LtsJobKind kind = {gather, show_timing, free_timing};
  LtsScene *scene = lts_view_get_scene(self);
  Timing job = {lts_scene_ref(scene),
                module == LTS_NONE ? LTS_NONE : scene->run->backends[module].leader};
  lts_view_start(self, &kind, g_memdup2(&job, sizeof job));
}

static void refresh(LtsView *view, LtsChange changes) {
  LtsTimelineView *self = LTS_TIMELINE_VIEW(view);
  if (!(changes & (LTS_CHANGED_RUN | LTS_CHANGED_TRUST))) {
    show_selection(self);
    return;
  }
  lts_lanes_clear(self->lanes);
  lts_table_view_set_model(self->backends, NULL);
  lts_table_view_set_model(self->passes, NULL);
  open_module(self, LTS_NONE);
}

static void on_bar_chosen(LtsTimelineView *self, guint id) {
  lts_session_select(lts_view_get_session(self), self->opened == LTS_NONE
                                                     ? lts_selection_of_module(id)
                                                     : (LtsSelection){id, LTS_NONE, self->opened});
}

static void open_selected(GtkWidget *widget, const char *action, GVariant *parameter) {
  open_module(LTS_TIMELINE_VIEW(widget), lts_session_get_module(lts_view_get_session(widget)));
}

static void on_activated(GtkWidget *widget) {
  gtk_widget_activate_action(widget, "timeline.passes", NULL);
}

static void show_run(GtkWidget *widget, const char *action, GVariant *parameter) {
  open_module(LTS_TIMELINE_VIEW(widget), LTS_NONE);
}

static void zoom(GtkWidget *widget, const char *action, GVariant *factor) {
  lts_lanes_zoom(LTS_TIMELINE_VIEW(widget)->lanes, g_variant_get_double(factor));
}

static void build_toolbar(LtsTimelineView *self, GtkWidget *toolbar) {
  lts_view_add_tool(self, "go-up-symbolic", _("The Whole Run"), "timeline.run", "<Alt>Up");
  self->title = lts_add_filling(toolbar, lts_label_new(NULL, "heading"));
  self->afresh = lts_add(toolbar, lts_button_new(_("Build _Afresh"), "session.build-afresh"));
  gtk_widget_set_tooltip_text(self->afresh, _("Reuse nothing, so that every backend is timed"));
  GtkWidget *passes = lts_add(toolbar, lts_button_new(_("_Passes"), "timeline.passes"));
  gtk_widget_set_tooltip_text(passes, _("Time every pass of the selected module"));
  lts_view_add_zoom(self, "timeline.zoom");
}

static GtkWidget *new_legend(void) {
  GtkWidget *legend = lts_hbox_new(14, "legend");
  lts_add(legend, lts_swatch_new("yellow", _("Import")));
  lts_add(legend, lts_swatch_new("blue", _("Optimize")));
  lts_add(legend, lts_swatch_new("green", _("Codegen")));
  lts_add(legend, lts_swatch_new("line", _("Critical path")));
  return legend;
}

static LtsTableView *add_table(LtsTimelineView *self, const char *name, const LtsColumn *columns) {
  GtkWidget *table = lts_table_view_new(name, columns);
  g_signal_connect_swapped(table, "chosen", G_CALLBACK(lts_view_select_row), self);
  g_signal_connect_swapped(table, "activated", G_CALLBACK(on_activated), self);
  gtk_stack_add_child(self->stack, table);
  return LTS_TABLE_VIEW(table);
}

static GtkWidget *build(LtsView *view) {
  LtsTimelineView *self = LTS_TIMELINE_VIEW(view);
  build_toolbar(self, lts_view_get_toolbar(view));
  GtkWidget *chart = lts_vbox_new(0, "view");
  self->lanes = LTS_LANES(lts_add_filling(chart, lts_lanes_new(_("Timeline"))));
  self->legend = lts_add(chart, new_legend());
  g_signal_connect_swapped(self->lanes, "chosen", G_CALLBACK(on_bar_chosen), self);
  g_signal_connect_swapped(self->lanes, "activated", G_CALLBACK(on_activated), self);
  self->stack = GTK_STACK(gtk_stack_new());
  self->backends = add_table(self, _("Backends"), lts_backend_columns);
  self->passes = add_table(self, _("Passes"), lts_pass_columns);
  return lts_split_new(GTK_ORIENTATION_VERTICAL, chart, GTK_WIDGET(self->stack), 0.44);
}

static void lts_timeline_view_class_init(LtsTimelineViewClass *class) {
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SELECTION | LTS_CHANGED_TRUST;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "timeline.passes", NULL, open_selected);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "timeline.run", NULL, show_run);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "timeline.zoom", "d", zoom);
}

static void lts_timeline_view_init(LtsTimelineView *self) {
  self->opened = LTS_NONE;
}
