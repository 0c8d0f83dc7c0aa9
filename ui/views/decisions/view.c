/* Every import and inline decision in a table, under a histogram of their sizes or costs. SQLite
 * sorts and filters; the table reads the pages that it shows. */
#include "core/analysis/forecast/predict.h"
#include "core/base/format.h"
#include "core/export/decision-csv.h"
#include "core/export/inputs.h"
#include "ui/views/decisions/histogram.h"
#include "ui/views/decisions/rows.h"
#include "ui/views/views.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/split.h"

struct _LtsDecisionsView {
  LtsView parent;
  GtkWidget *kind;
  GtkWidget *result;
  GtkWidget *filter;
  GtkWidget *narrow;
  GtkWidget *count;
  GtkWidget *tables[2]; /* By LtsDecisionKind. */
  GtkStack *stack;
  LtsPlot *histogram;
  GArray *tallies;
  LtsJob saving;
};

G_DEFINE_FINAL_TYPE(LtsDecisionsView, lts_decisions_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scene;
  LtsDecisionQuery query;
  char *text;
  char *path; /* To save the rows under, instead of showing them. */
  LtsDecisionList *list;
  GArray *tallies;
} Listing;

static void free_listing(gpointer state) {
  Listing *job = state;
  lts_scene_unref(job->scene);
  g_free(job->text);
  g_free(job->path);
  g_clear_pointer(&job->list, lts_decision_list_close);
  g_clear_pointer(&job->tallies, g_array_unref);
  g_free(job);
}

static gboolean is_narrowed(LtsDecisionsView *self) {
  return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->narrow));
}

static Listing *new_listing(LtsDecisionsView *self) {
  LtsScene *scene = lts_view_get_scene(self);
  Listing job = {lts_scene_ref(scene)};
  job.text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->filter))));
  job.query = (LtsDecisionQuery){scene->run->info->id,
                                 lts_choice_get(self->kind),
                                 lts_choice_get(self->result),
                                 job.text,
                                 NULL,
                                 LTS_NONE};
  int order =
      lts_table_view_get_order(LTS_TABLE_VIEW(self->tables[job.query.kind]), &job.query.descending);
  job.query.order = order < 0 ? LTS_FIELD_NONE : (LtsDecisionField)order;
  LtsSelection selection = lts_session_get_selection(lts_view_get_session(self));
  if (is_narrowed(self) && selection.symbol != LTS_NONE)
    job.query.symbol = scene->index->symbols[selection.symbol].name;
  else if (is_narrowed(self))
    job.query.module = selection.module;
  return g_memdup2(&job, sizeof job);
}

static gboolean list(gpointer state, GCancellable *cancellable, GError **error) {
  Listing *job = state;
  if (job->path) {
    g_autoptr(LtsStore) store = lts_scene_open_store(job->scene, error);
    g_auto(GStrv) inputs = store ? lts_export_dup_input_paths(store, job->scene->run) : NULL;
    return store && lts_decisions_save_csv(job->scene->path, &job->query, job->path, inputs,
                                           cancellable, error);
  }
  job->list = lts_decision_list_open(job->scene->path, &job->query, cancellable, error);
  job->tallies = job->list ? lts_decision_list_tally(job->list, error) : NULL;
  return job->tallies != NULL;
}

static void show_histogram(LtsDecisionsView *self) {
  if (!self->tallies)
    return;
  const LtsSettings *settings = lts_session_get_settings(lts_view_get_session(self));
  const LtsSettings *run = lts_session_get_run_settings(lts_view_get_session(self));
  if (gtk_stack_get_visible_child(self->stack) == self->tables[LTS_DECISIONS_IMPORTS])
    lts_histogram_show(self->histogram, self->tallies, LTS_KNOB_IMPORT_INSTR_LIMIT,
                       lts_settings_get(run, LTS_KNOB_IMPORT_INSTR_LIMIT),
                       lts_settings_get(settings, LTS_KNOB_IMPORT_INSTR_LIMIT));
  else
    lts_histogram_show(self->histogram, self->tallies, LTS_KNOB_INLINE_THRESHOLD,
                       lts_settings_get_inline_threshold(run),
                       lts_settings_get_inline_threshold(settings));
}

static void show_listing(gpointer owner, gpointer state, const GError *error) {
  LtsDecisionsView *self = owner;
  Listing *job = state;
  if (!lts_view_check(self, error))
    return;
  guint length = lts_decision_list_get_length(job->list);
  lts_label_printf(self->count, lts_plural("%s decision", "%s decisions", length),
                   lts_format_count(length).text);
  g_autoptr(LtsPagedModel) rows =
      lts_decision_rows_new(job->scene, job->query.kind, g_steal_pointer(&job->list));
  g_signal_connect_object(rows, "failed", G_CALLBACK(lts_view_check), self, G_CONNECT_SWAPPED);
  lts_table_view_set_model(LTS_TABLE_VIEW(self->tables[!job->query.kind]), NULL);
  lts_table_view_set_model(LTS_TABLE_VIEW(self->tables[job->query.kind]), G_LIST_MODEL(rows));
  gtk_stack_set_visible_child(self->stack, self->tables[job->query.kind]);
  g_clear_pointer(&self->tallies, g_array_unref);
  self->tallies = g_steal_pointer(&job->tallies);
  show_histogram(self);
}

static void query(LtsDecisionsView *self) {
  static const LtsJobKind kind = {list, show_listing, free_listing};
  lts_view_start(self, &kind, new_listing(self));
}

static void refresh(LtsView *view, LtsChange changes) {
  LtsDecisionsView *self = LTS_DECISIONS_VIEW(view);
  for (int i = 0; changes & LTS_CHANGED_RUN && i < 2; i++)
    lts_table_view_set_model(LTS_TABLE_VIEW(self->tables[i]), NULL);
  if (changes & LTS_CHANGED_RUN || (changes & LTS_CHANGED_SELECTION && is_narrowed(self)))
    query(self);
  if (changes & LTS_CHANGED_SETTINGS)
    show_histogram(self);
}

static void on_chosen(LtsDecisionsView *self, LtsRow *row) {
  lts_view_select(self, row->selection);
}

static void on_activated(GtkWidget *self, LtsRow *row) {
  on_chosen(LTS_DECISIONS_VIEW(self), row);
  gtk_widget_activate_action(self, "session.view", "s", "graph");
}

static void report_saving(gpointer self, gpointer state, const GError *error) {
  lts_session_report_saving(lts_view_get_session(self), ((Listing *)state)->path, error);
}

static void save_as(gpointer self, const char *const *paths) {
  static const LtsJobKind kind = {list, report_saving, free_listing};
  Listing *job = new_listing(self);
  job->path = g_strdup(paths[0]);
  lts_job_queue(&LTS_DECISIONS_VIEW(self)->saving, self, &kind, job);
}

static void save(GtkWidget *widget, const char *action, GVariant *parameter) {
  gboolean of_imports = lts_choice_get(LTS_DECISIONS_VIEW(widget)->kind) == LTS_DECISIONS_IMPORTS;
  lts_choose_files(widget, LTS_CHOOSE_NEW_FILE, _("Save as CSV"),
                   of_imports ? "imports.csv" : "inlines.csv", save_as);
}

static void focus_filter(GtkWidget *widget, const char *action, GVariant *parameter) {
  gtk_widget_grab_focus(LTS_DECISIONS_VIEW(widget)->filter);
}

static void build_toolbar(LtsDecisionsView *self, GtkWidget *toolbar) {
  static const char *const kinds[] = {N_("Imports"), N_("Inlines"), NULL};
  static const char *const results[] = {N_("All"), N_("Done"), N_("Refused"), N_("External"), NULL};
  self->kind = lts_add(toolbar, lts_named("kind", lts_choice_new(_("Kind of decision"), kinds)));
  self->result = lts_add(toolbar, lts_choice_new(_("Result"), results));
  self->filter = lts_add_filling(toolbar, g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
                                                       _("Name, module or reason"), NULL));
  lts_widget_label(self->filter, _("Filter"));
  lts_widget_add_shortcut(self->filter, "<Control><Shift>f", "decisions.filter");
  self->narrow = lts_add(toolbar, gtk_toggle_button_new_with_mnemonic(_("_Selection")));
  gtk_widget_set_tooltip_text(self->narrow,
                              _("Only the decisions about the selected symbol or module"));
  self->count = lts_add(toolbar, lts_label_new(NULL, "caption dim-label numeric"));
  lts_view_add_tool(self, "document-save-symbolic", _("Save as CSV…"), "decisions.save",
                    "<Control>s");
  g_signal_connect_swapped(self->kind, "notify::selected", G_CALLBACK(query), self);
  g_signal_connect_swapped(self->result, "notify::selected", G_CALLBACK(query), self);
  g_signal_connect_swapped(self->filter, "search-changed", G_CALLBACK(query), self);
  g_signal_connect_swapped(self->narrow, "toggled", G_CALLBACK(query), self);
}

static GtkWidget *build(LtsView *view) {
  LtsDecisionsView *self = LTS_DECISIONS_VIEW(view);
  build_toolbar(self, lts_view_get_toolbar(view));
  self->stack = GTK_STACK(gtk_stack_new());
  for (LtsDecisionKind kind = 0; kind <= LTS_DECISIONS_INLINES; kind++) {
    GtkWidget *table = self->tables[kind] =
        lts_table_view_new(_("Decisions"), lts_decision_columns_get(kind));
    g_signal_connect_swapped(table, "sorted", G_CALLBACK(query), self);
    g_signal_connect_swapped(table, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(table, "activated", G_CALLBACK(on_activated), self);
    gtk_stack_add_child(self->stack, table);
  }
  self->histogram = LTS_PLOT(lts_widget_style(lts_plot_new(_("Histogram")), "view"));
  return lts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->stack),
                       GTK_WIDGET(self->histogram), 0.68);
}

static void finalize(GObject *object) {
  g_clear_pointer(&LTS_DECISIONS_VIEW(object)->tallies, g_array_unref);
  G_OBJECT_CLASS(lts_decisions_view_parent_class)->finalize(object);
}

static void lts_decisions_view_class_init(LtsDecisionsViewClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SELECTION | LTS_CHANGED_SETTINGS;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "decisions.save", NULL, save);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "decisions.filter", NULL, focus_filter);
}

static void lts_decisions_view_init(LtsDecisionsView *self) {}
