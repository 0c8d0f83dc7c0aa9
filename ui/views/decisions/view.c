/* Every import and inline decision, in groups or singly, above a histogram of their sizes or costs.
 * The decisions of a chosen group take the histogram's place. The tables read the pages that
 * they show. */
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
  LtsTableView *groups;
  LtsTableView *tables[2]; /* By LtsDecisionKind. */
  LtsPlot *histogram;
  const char *member_of; /* The chosen group's key and name, or NULL. */
  const char *group_name;
  const char *filter; /* Of the latest query. */
  gboolean is_quiet;  /* The controls are being set. */
} DecisionsView;

typedef struct {
  LtsDecisionQuery query;
  char *path; /* To save the rows under. */
} Listing;

static gboolean is_narrowed(DecisionsView *self) {
  return gtk_toggle_button_get_active(lts_view_get(self, "narrow"));
}

static gboolean is_grouped(DecisionsView *self) {
  return lts_view_get_choice(self, "grouping") < LTS_N_GROUPINGS;
}

static void read_order(DecisionsView *self, LtsDecisionQuery *query) {
  gboolean of_groups = lts_decision_query_lists_groups(query);
  int column = lts_table_view_get_order(of_groups ? self->groups : self->tables[query->kind],
                                        &query->descending);
  query->order = column < 0   ? LTS_BY_INTEREST
                 : !of_groups ? (LtsDecisionOrder)column
                 : column >= LTS_N_GROUPINGS
                     ? (LtsDecisionOrder)(LTS_BY_N_TAKEN + column - LTS_N_GROUPINGS)
                     : (LtsDecisionOrder)query->grouping;
}

/* `member_of` is optional. */
static LtsJob *new_job(DecisionsView *self, const LtsJobKind *kind, const char *member_of) {
  Listing *listing = g_new0(Listing, 1);
  LtsJob *job = lts_view_new_job(self, kind, listing);
  LtsDecisionQuery *query = &listing->query;
  *query = (LtsDecisionQuery){
      job->scene->run->info->row,
      lts_view_get_choice(self, "kind"),
      lts_view_get_choice(self, "result"),
      lts_job_keep(job, lts_entry_dup_text(lts_view_get(self, "filter")), g_free),
      .module = LTS_NONE,
      .is_grouped = is_grouped(self),
      lts_view_get_choice(self, "grouping") % LTS_N_GROUPINGS,
      lts_job_keep(job, g_strdup(member_of), g_free),
      lts_decision_part_word,
      job->scene,
      job->scene->run->link,
      lts_job_keep(job, lts_decision_table_ref(self->view.session->decisions),
                   lts_decision_table_unref)};
  read_order(self, query);
  if (is_narrowed(self) && job->selection.symbol != LTS_NONE)
    query->symbol = job->scene->index->symbols[job->selection.symbol].name;
  else if (is_narrowed(self))
    query->module = job->selection.module;
  return job;
}

static const LtsDecisionQuery *get_query(const LtsJob *job) {
  return &((const Listing *)job->input)->query;
}

static gpointer list(LtsJob *job, GError **error) {
  return lts_decision_list_open(job->path, get_query(job), job->cancellable, error);
}

static void show_histogram(DecisionsView *self) {
  const LtsJob *job = self->view.shown;
  if (!job)
    return;
  gboolean of_imports = get_query(job)->kind == LTS_DECISIONS_IMPORTS;
  LtsKnob knob = of_imports ? LTS_KNOB_IMPORT_INSTR_LIMIT : LTS_KNOB_INLINE_THRESHOLD;
  lts_histogram_show(self->histogram, lts_decision_list_get_tallies(job->result), knob,
                     lts_knob_get_shown(job->scene->run->info->settings, knob),
                     lts_knob_get_shown(self->view.session->settings, knob));
}

static void show_panes(DecisionsView *self) {
  gtk_widget_set_visible(lts_view_get(self, "groups"), is_grouped(self));
  gtk_widget_set_visible(lts_view_get(self, "rows"), !is_grouped(self) || self->member_of);
  gtk_widget_set_visible(lts_view_get(self, "leave"), self->member_of != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->histogram), !self->member_of);
}

static void fill(DecisionsView *self, LtsTableView *table, LtsJob *job) {
  g_autoptr(LtsPagedModel) rows = lts_paged_model_new(job, get_query(job), job->result);
  lts_connect(rows, "failed", G_CALLBACK(lts_view_show_error), self);
  lts_table_view_mark(table, get_query(job)->text);
  lts_table_view_set_model(table, G_LIST_MODEL(rows));
  show_panes(self);
}

static void show_groups(DecisionsView *self, LtsJob *job) {
  guint length = lts_decision_list_get_length(job->result);
  const char *const counts[] = {
      lts_plural("%s callee", "%s callees", length), lts_plural("%s caller", "%s callers", length),
      lts_plural("%s module", "%s modules", length), lts_plural("%s reason", "%s reasons", length)};
  lts_label_printf(lts_view_get(self, "n_groups"), counts[get_query(job)->grouping],
                   lts_format_count(length).text);
  for (guint i = 0; i < LTS_N_GROUPINGS; i++)
    lts_table_view_show_column(self->groups, i, i == get_query(job)->grouping);
  fill(self, self->groups, job);
}

static void show_rows(gpointer view, LtsJob *job) {
  DecisionsView *self = view;
  LtsDecisionKind kind = get_query(job)->kind;
  if (job->error) {
    lts_view_show_error(self, job->error);
    return;
  }
  guint length = lts_decision_list_get_length(job->result);
  g_autofree char *count = g_strdup_printf(lts_plural("%s decision", "%s decisions", length),
                                           lts_format_count(length).text);
  const char *remark = self->group_name                           ? self->group_name
                       : get_query(job)->order == LTS_BY_INTEREST ? _("the closest first")
                                                                  : NULL;
  lts_label_printf(lts_view_get(self, "n_rows"), remark ? "%s · %s" : "%s", count, remark);
  lts_table_view_set_model(self->tables[!kind], NULL);
  for (guint i = 0; i < LTS_N_GROUPINGS; i++)
    lts_table_view_show_column(self->tables[kind], i,
                               !get_query(job)->is_grouped || i != get_query(job)->grouping);
  gtk_stack_set_visible_child(lts_view_get(self, "tables"), GTK_WIDGET(self->tables[kind]));
  fill(self, self->tables[kind], job);
}

static const LtsJobKind listing_members = {list, show_rows, LTS_JOB_PLAIN,
                                           (GDestroyNotify)lts_decision_list_close};

static void show_listing(gpointer view, LtsJob *job) {
  show_histogram(view);
  if (get_query(job)->is_grouped)
    show_groups(view, job);
  else
    show_rows(view, job);
}

static const LtsJobKind listing = {list, show_listing, LTS_JOB_PLAIN,
                                   (GDestroyNotify)lts_decision_list_close};

static const char *keep_text(DecisionsView *self, const char *key, const char *text) {
  char *copy = g_strdup(text);
  g_object_set_data_full(G_OBJECT(self), key, copy, g_free);
  return copy;
}

static void forget_group(DecisionsView *self) {
  lts_jobs_cancel(self, &listing_members);
  self->member_of = self->group_name = NULL;
}

static void query(DecisionsView *self) {
  static const char *const hints[] = {N_("Callee"), N_("Caller"), N_("Module"), N_("Reason"),
                                      N_("Name, module or reason")};
  if (self->is_quiet)
    return;
  g_object_set(lts_view_get(self, "filter"), "placeholder-text",
               _(hints[lts_view_get_choice(self, "grouping")]), NULL);
  forget_group(self);
  LtsJob *job = new_job(self, &listing, NULL);
  self->filter = keep_text(self, "filter", get_query(job)->text);
  lts_view_start(job);
}

/* The entry reports a change some time after it, when a look's has long been followed. */
static void on_filter(DecisionsView *self) {
  g_autofree char *text = lts_entry_dup_text(lts_view_get(self, "filter"));
  if (g_strcmp0(text, self->filter) != 0)
    query(self);
}

static void on_sorted(DecisionsView *self) {
  if (self->member_of)
    lts_job_start(new_job(self, &listing_members, self->member_of));
  else
    query(self);
}

static void refresh(gpointer view, LtsChange changes) {
  DecisionsView *self = view;
  LtsTableView *tables[] = {self->groups, self->tables[0], self->tables[1]};
  for (gsize i = 0; changes & LTS_CHANGED_RUN && i < G_N_ELEMENTS(tables); i++)
    lts_table_view_set_model(tables[i], NULL);
  /* These modes import nothing. */
  LtsMode mode = lts_view_get_scene(view)->run->info->settings->mode;
  if (changes & LTS_CHANGED_RUN && (mode == LTS_MODE_NONE || mode == LTS_MODE_FULL)) {
    self->is_quiet = TRUE;
    gtk_drop_down_set_selected(lts_view_get(self, "kind"), LTS_DECISIONS_INLINES);
    self->is_quiet = FALSE;
  }
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_LOOK) ||
      (changes & LTS_CHANGED_SELECTION && is_narrowed(self)))
    query(self);
  if (changes & LTS_CHANGED_SETTINGS)
    show_histogram(self);
}

/* As a look has them, in the order of the drop-down. */
static const char *const endings[] = {"-by-callee", "-by-caller", "-by-module", "-by-reason"};

static void take_look(gpointer view, const LtsLook *look) {
  DecisionsView *self = view;
  const char *table = look->table ? look->table : "imports-by-callee";
  guint grouping = 0;
  while (grouping < LTS_N_GROUPINGS && !g_str_has_suffix(table, endings[grouping]))
    grouping++;
  self->is_quiet = TRUE;
  gtk_drop_down_set_selected(lts_view_get(self, "kind"), g_str_has_prefix(table, "inlines"));
  gtk_drop_down_set_selected(lts_view_get(self, "grouping"), grouping);
  gtk_drop_down_set_selected(lts_view_get(self, "result"), LTS_RESULT_ANY);
  gtk_toggle_button_set_active(lts_view_get(self, "narrow"),
                               g_str_has_suffix(table, "-of-selection"));
  gtk_editable_set_text(lts_view_get(self, "filter"), look->filter ? look->filter : "");
  self->is_quiet = FALSE;
}

static void give_look(gpointer view, LtsLook *look) {
  guint grouping = lts_view_get_choice(view, "grouping");
  g_autofree char *table = g_strconcat(lts_view_get_choice(view, "kind") ? "inlines" : "imports",
                                       grouping < LTS_N_GROUPINGS ? endings[grouping] : NULL, NULL);
  look->table = g_intern_string(table);
  look->filter = gtk_editable_get_text(lts_view_get(view, "filter"));
}

/* Where the selection narrows the table, a group's members are within that. */
static void on_group(DecisionsView *self, LtsRow *row) {
  if (!lts_group_row_get_key(row) || lts_jobs_are_running(self, &listing))
    return;
  if (!is_narrowed(self) && !lts_selection_is_empty(row->selection))
    lts_view_select(self, row->selection);
  self->member_of = keep_text(self, "key", lts_group_row_get_key(row));
  self->group_name = keep_text(
      self, "name", g_array_index(row->cells, LtsCell, lts_view_get_choice(self, "grouping")).text);
  on_sorted(self);
}

static void leave_group(DecisionsView *self) {
  forget_group(self);
  lts_table_view_reveal_row(self->groups, GTK_INVALID_LIST_POSITION);
  show_panes(self);
}

static void on_chosen(DecisionsView *self, LtsRow *row) {
  lts_view_select(self, row->selection);
}

static void on_activated(gpointer view, LtsRow *row) {
  if (lts_selection_is_empty(row->selection))
    return;
  on_chosen(view, row);
  gtk_widget_activate_action(view, "session.view", "s", "graph");
}

static gpointer write_csv(LtsJob *job, GError **error) {
  const Listing *saving = job->input;
  g_auto(GStrv) inputs = lts_export_dup_input_paths(job->store, job->scene->run);
  return lts_decisions_save_csv(job->path, &saving->query, saving->path, inputs, job->cancellable,
                                error)
             ? saving->path
             : NULL;
}

static void save_as(gpointer view, const char *const *paths) {
  static const LtsJobKind kind = {write_csv, lts_view_report_saving,
                                  LTS_JOB_READS | LTS_JOB_PERSISTS};
  LtsJob *job = new_job(view, &kind, NULL);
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
  lts_view_connect(self, "grouping", "notify::selected", G_CALLBACK(query));
  lts_view_connect(self, "leave", "clicked", G_CALLBACK(leave_group));
  lts_view_connect(self, "result", "notify::selected", G_CALLBACK(query));
  lts_view_connect(self, "filter", "search-changed", G_CALLBACK(on_filter));
  lts_view_connect(self, "narrow", "toggled", G_CALLBACK(query));
  for (LtsDecisionKind kind = 0; kind <= LTS_DECISIONS_INLINES; kind++) {
    self->tables[kind] = lts_table_view_new(_("Decisions"), lts_decision_columns_get(kind), self,
                                            G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
    lts_connect(self->tables[kind], "sorted", G_CALLBACK(on_sorted), self);
    gtk_stack_add_child(lts_view_get(self, "tables"), GTK_WIDGET(self->tables[kind]));
  }
  self->histogram = lts_plot_new(_("Histogram"), self, NULL);
  self->groups = lts_table_view_new(_("Groups of decisions"), lts_group_columns, self,
                                    G_CALLBACK(on_group), G_CALLBACK(on_activated));
  lts_connect(self->groups, "sorted", G_CALLBACK(query), self);
  lts_add_filling(lts_view_get(self, "groups"), GTK_WIDGET(self->groups));
  lts_split_fill(lts_view_get(self, "below"), lts_view_get(self, "rows"), self->histogram, 0.68);
  lts_split_fill(lts_view_get(self, "content"), lts_view_get(self, "groups"),
                 lts_view_get(self, "below"), 0.6);
  show_panes(self);
}

const LtsViewKind lts_decisions_view = {
    "decisions",
    "decisions/view.ui",
    sizeof(DecisionsView),
    build,
    refresh,
    take_look,
    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_SETTINGS,
    .actions = {{"decisions.save", NULL, save}, {"decisions.filter", NULL, focus_filter}},
    .give_look = give_look};
