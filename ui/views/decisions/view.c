/* Every import and inline decision in a table, under a histogram of their sizes or costs. SQLite
 * sorts and filters; the table reads the pages that it shows. */
#include "core/base/format.h"
#include "core/export/decision-csv.h"
#include "core/export/export.h"
#include "ui/views/decisions/histogram.h"
#include "ui/views/decisions/paged-model.h"
#include "ui/views/knobs/row.h"
#include "ui/views/views.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/split.h"

typedef struct {
  LtsView view;
  gpointer tables[2]; /* By LtsDecisionKind. */
  LtsPlot *histogram;
} DecisionsView;

typedef struct {
  LtsDecisionQuery query;
  LtsDecisionList *list;
  char *path; /* To save the rows under. */
} Listing;

static gboolean is_narrowed(DecisionsView *self) {
  return gtk_toggle_button_get_active(lts_view_get(self, "narrow"));
}

static LtsJob *new_job(DecisionsView *self, const LtsJobKind *kind) {
  Listing *listing = g_new0(Listing, 1);
  LtsJob *job = lts_view_new_job(self, kind, listing);
  LtsDecisionQuery *query = &listing->query;
  *query = (LtsDecisionQuery){
      job->scene->run->info->row, lts_view_get_choice(self, "kind"),
      lts_view_get_choice(self, "result"),
      lts_job_keep(job, lts_entry_dup_text(lts_view_get(self, "filter")), g_free),
      .module = LTS_NONE};
  int order = lts_table_view_get_order(self->tables[query->kind], &query->descending);
  query->order = order < 0 ? LTS_BY_SEQUENCE : (LtsDecisionOrder)order;
  if (is_narrowed(self) && job->selection.symbol != LTS_NONE)
    query->symbol = job->scene->index->symbols[job->selection.symbol].name;
  else if (is_narrowed(self))
    query->module = job->selection.module;
  return job;
}

/* The result is the tallies. */
static gpointer list(LtsJob *job, GError **error) {
  Listing *listing = job->input;
  listing->list = lts_decision_list_open(job->path, &listing->query, job->cancellable, error);
  lts_job_keep(job, listing->list, lts_decision_list_close);
  return listing->list ? lts_decision_list_tally(listing->list, error) : NULL;
}

static void show_histogram(DecisionsView *self) {
  const LtsJob *job = self->view.shown;
  if (!job)
    return;
  gboolean of_imports = ((const Listing *)job->input)->query.kind == LTS_DECISIONS_IMPORTS;
  LtsKnob knob = of_imports ? LTS_KNOB_IMPORT_INSTR_LIMIT : LTS_KNOB_INLINE_THRESHOLD;
  lts_histogram_show(self->histogram, job->result, knob,
                     lts_knob_get_shown(job->scene->run->info->settings, knob),
                     lts_knob_get_shown(self->view.session->settings, knob));
}

static void show_listing(gpointer view, LtsJob *job) {
  DecisionsView *self = view;
  const Listing *listing = job->input;
  LtsDecisionKind kind = listing->query.kind;
  guint length = lts_decision_list_get_length(listing->list);
  lts_label_printf(lts_view_get(self, "count"), lts_plural("%s decision", "%s decisions", length),
                   lts_format_count(length).text);
  g_autoptr(LtsPagedModel) rows = lts_paged_model_new(job, kind, listing->list);
  lts_connect(rows, "failed", G_CALLBACK(lts_view_show_error), self);
  lts_table_view_set_model(LTS_TABLE_VIEW(self->tables[!kind]), NULL);
  lts_table_view_set_model(LTS_TABLE_VIEW(self->tables[kind]), G_LIST_MODEL(rows));
  gtk_stack_set_visible_child(lts_view_get(self, "tables"), self->tables[kind]);
  show_histogram(self);
}

static void query(DecisionsView *self) {
  static const LtsJobKind kind = {list, show_listing, LTS_JOB_PLAIN, (GDestroyNotify)g_array_unref};
  lts_view_start(new_job(self, &kind));
}

static void refresh(gpointer view, LtsChange changes) {
  DecisionsView *self = view;
  for (int i = 0; changes & LTS_CHANGED_RUN && i < 2; i++)
    lts_table_view_set_model(LTS_TABLE_VIEW(self->tables[i]), NULL);
  if (changes & LTS_CHANGED_RUN || (changes & LTS_CHANGED_SELECTION && is_narrowed(self)))
    query(self);
  if (changes & LTS_CHANGED_SETTINGS)
    show_histogram(self);
}

static void take_look(gpointer view, const LtsLook *look) {
  gtk_drop_down_set_selected(lts_view_get(view, "kind"),
                             look->table && g_str_has_prefix(look->table, "inlines"));
  gtk_editable_set_text(lts_view_get(view, "filter"), look->filter ? look->filter : "");
}

static void on_chosen(DecisionsView *self, LtsRow *row) {
  lts_view_select(self, row->selection);
}

static void on_activated(gpointer view, LtsRow *row) {
  on_chosen(view, row);
  gtk_widget_activate_action(view, "session.view", "s", "graph");
}

static gpointer write_csv(LtsJob *job, GError **error) {
  const Listing *listing = job->input;
  g_auto(GStrv) inputs = lts_export_dup_input_paths(job->store, job->scene->run);
  return lts_decisions_save_csv(job->path, &listing->query, listing->path, inputs, job->cancellable,
                                error)
             ? listing->path
             : NULL;
}

static void save_as(gpointer view, const char *const *paths) {
  static const LtsJobKind kind = {write_csv, lts_view_report_saving,
                                  LTS_JOB_READS | LTS_JOB_PERSISTS};
  LtsJob *job = new_job(view, &kind);
  ((Listing *)job->input)->path = lts_job_keep(job, g_strdup(paths[0]), g_free);
  lts_job_start(job);
}

static void save(gpointer view, GVariant *parameter) {
  gboolean of_imports = lts_view_get_choice(view, "kind") == LTS_DECISIONS_IMPORTS;
  lts_choose_files(view, LTS_CHOOSE_NEW_FILE, _("Save as CSV"),
                   of_imports ? "imports.csv" : "inlines.csv", save_as);
}

static void focus_filter(gpointer view, GVariant *parameter) {
  gtk_widget_grab_focus(lts_view_get(view, "filter"));
}

static void build(gpointer view) {
  DecisionsView *self = view;
  lts_view_connect(self, "kind", "notify::selected", G_CALLBACK(query));
  lts_view_connect(self, "result", "notify::selected", G_CALLBACK(query));
  lts_view_connect(self, "filter", "search-changed", G_CALLBACK(query));
  lts_view_connect(self, "narrow", "toggled", G_CALLBACK(query));
  for (LtsDecisionKind kind = 0; kind <= LTS_DECISIONS_INLINES; kind++) {
    self->tables[kind] = lts_table_view_new(_("Decisions"), lts_decision_columns_get(kind), self,
                                            G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
    lts_connect(self->tables[kind], "sorted", G_CALLBACK(query), self);
    gtk_stack_add_child(lts_view_get(self, "tables"), self->tables[kind]);
  }
  self->histogram = lts_plot_new(_("Histogram"), self, NULL);
  lts_split_fill(lts_view_get(self, "content"), lts_view_get(self, "tables"), self->histogram,
                 0.68);
}

const LtsViewKind lts_decisions_view = {
    "decisions",
    "decisions/view.ui",
    sizeof(DecisionsView),
    build,
    refresh,
    take_look,
    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_SETTINGS,
    .actions = {{"decisions.save", NULL, save}, {"decisions.filter", NULL, focus_filter}}};
