/* What changed from the baseline to the run on show, and which decisions did it. The sizes come
 * first, as the causes take reading every decision of both runs. */
#include "core/report/compare/comparison.h"
#include "ui/views/compare/pages.h"
#include "ui/widgets/document.h"
#include "ui/widgets/table/table-view.h"

#define MOST_ROWS 5000
/* A table's data: the rows that it gets when it is next shown. */
#define WAITING_ROWS "lts-waiting-rows"

typedef enum {
  LIST_CAUSES,
  LIST_FUNCTIONS,
  LIST_MODULES,
  LIST_CALLS,
  LIST_EFFECTS,
  LIST_TEMPLATES, /* These three are groupings. */
  LIST_FOLDERS,
  LIST_SECTIONS,
  N_LISTS,
} List;

const char *const lts_comparison_lists[] = {
    "causes", "functions", "modules", "flips", "effects", "templates", "folders", "sections", NULL};

typedef struct {
  LtsView view;
  LtsTableView *tables[N_LISTS];
  gboolean is_filled[N_LISTS];
} ComparisonPage;

static const LtsColumn columns[N_LISTS][7] = {
    {{N_("Change"), LTS_COLUMN_NUMBER, 5},
     {"", LTS_COLUMN_TEXT, 1.5},
     {N_("Cause"), LTS_COLUMN_TEXT, 30}},
    {{N_("Function"), LTS_COLUMN_CODE, 12},
     {N_("Module"), LTS_COLUMN_MODULE, 7.5},
     {N_("Before"), LTS_COLUMN_NUMBER, 4},
     {N_("After"), LTS_COLUMN_NUMBER, 4},
     {N_("Change"), LTS_COLUMN_NUMBER, 4},
     {N_("Because"), LTS_COLUMN_TEXT, 14}},
    {{N_("Module"), LTS_COLUMN_MODULE, 20},
     {N_("Before"), LTS_COLUMN_NUMBER, 6},
     {N_("After"), LTS_COLUMN_NUMBER, 6},
     {N_("Change"), LTS_COLUMN_NUMBER, 6},
     {N_("Growth"), LTS_COLUMN_NUMBER, 6}},
    {{N_("Callee"), LTS_COLUMN_CODE, 10},
     {N_("Caller"), LTS_COLUMN_CODE, 10},
     {N_("Module"), LTS_COLUMN_MODULE, 7.5},
     {N_("Inlined"), LTS_COLUMN_NUMBER, 4},
     {N_("Because"), LTS_COLUMN_TEXT, 12}},
    {{N_("Kind"), LTS_COLUMN_TEXT, 3}, {N_("Change"), LTS_COLUMN_TEXT, 30}},
    {{N_("Change"), LTS_COLUMN_NUMBER, 5}, {N_("Template or generic"), LTS_COLUMN_TEXT, 30}},
    {{N_("Change"), LTS_COLUMN_NUMBER, 5}, {N_("Source folder"), LTS_COLUMN_TEXT, 30}},
    {{N_("Change"), LTS_COLUMN_NUMBER, 5}, {N_("Section"), LTS_COLUMN_TEXT, 30}},
};

typedef struct {
  LtsDoc *sizes, *counts, *notes;
  GPtrArray *rows[N_LISTS]; /* NULL for those of the other job. */
} Comparing;

static gboolean needs_causes(List list) {
  return list != LIST_MODULES && list < LIST_TEMPLATES;
}

static gpointer compare(LtsJob *job, GError **error) {
  static LtsDoc *(*const tables[])(LtsDoc *, const LtsComparisonReport *) = {
      lts_report_causes, lts_report_changed_functions, lts_report_changed_modules,
      lts_report_flipped_calls, lts_report_changed_effects};
  static const LtsGrouping groupings[] = {LTS_BY_TEMPLATE, LTS_BY_FOLDER, LTS_BY_SECTION};
  g_autoptr(LtsComparison) comparison =
      (job->kind->flags & LTS_JOB_FOLLOWS ? lts_compare_runs : lts_compare_sizes)(
          job->store, job->baseline->run, job->scene->run, job->cancellable, error);
  if (!comparison)
    return NULL;
  LtsComparisonReport report = {comparison, job->scene->names, MOST_ROWS};
  Comparing result = {lts_job_keep(job, lts_report_comparison_sizes(&report), lts_doc_free),
                      lts_job_keep(job, lts_report_comparison_counts(&report), lts_doc_free),
                      lts_job_keep(job, lts_report_comparison_notes(&report), lts_doc_free)};
  for (List list = 0; list < N_LISTS; list++) {
    if (needs_causes(list) != comparison->has_causes)
      continue;
    g_autoptr(LtsDoc) table =
        list < LIST_TEMPLATES ? tables[list](NULL, &report)
                              : lts_report_groups(NULL, &report, groupings[list - LIST_TEMPLATES]);
    result.rows[list] = lts_job_keep(job, lts_document_list_rows(table), g_ptr_array_unref);
  }
  return g_memdup2(&result, sizeof result);
}

static void on_list(ComparisonPage *self) {
  List list = lts_view_get_choice(self, "list");
  g_autoptr(GPtrArray) waiting = g_object_steal_data(G_OBJECT(self->tables[list]), WAITING_ROWS);
  if (waiting)
    lts_table_view_set_rows(self->tables[list], waiting);
  self->is_filled[list] |= waiting != NULL;
  GListModel *rows = lts_table_view_get_model(self->tables[list]);
  gtk_stack_set_visible_child(lts_view_get(self, "tables"), GTK_WIDGET(self->tables[list]));
  lts_label_set(lts_view_get(self, "cause"), self->is_filled[list]
                                                 ? _("The runs do not differ in this.")
                                                 : _("Tracing the change to its causes…"));
  gtk_widget_set_visible(lts_view_get(self, "cause"), !g_list_model_get_n_items(rows));
}

static void show_comparison(gpointer view, LtsJob *job) {
  ComparisonPage *self = view;
  const Comparing *result = job->result;
  lts_label_printf(lts_view_get(self, "title"), _("From run %d to run %d"),
                   (int)job->baseline->run->info->id, (int)job->scene->run->info->id);
  lts_remove_all(lts_view_get(self, "totals"));
  GtkWidget *figures = lts_add(lts_view_get(self, "totals"), lts_hbox_new(32, NULL));
  lts_add(figures, lts_document_new(result->sizes));
  lts_add(figures, lts_document_new(result->counts));
  lts_add(lts_view_get(self, "totals"), lts_document_new(result->notes));
  for (List list = 0; list < N_LISTS; list++)
    if (result->rows[list])
      g_object_set_data_full(G_OBJECT(self->tables[list]), WAITING_ROWS,
                             g_ptr_array_ref(result->rows[list]),
                             (GDestroyNotify)g_ptr_array_unref);
  if (!self->is_filled[lts_view_get_choice(self, "list")])
    on_list(self);
}

/* A hidden page hears of another run only when it is shown again. */
static void show_causes(gpointer view, LtsJob *job) {
  if (job->scene != lts_view_get_scene(view) || job->baseline != LTS_VIEW(view)->session->baseline)
    return;
  if (job->error)
    lts_view_show_error(view, job->error);
  else
    show_comparison(view, job);
}

static const LtsJobKind tracing = {compare, show_causes, LTS_JOB_READS | LTS_JOB_FOLLOWS, g_free};

static void show_sizes(gpointer view, LtsJob *job) {
  show_comparison(view, job);
  if (job->baseline == LTS_VIEW(view)->session->baseline)
    lts_job_start(lts_view_new_job(view, &tracing, NULL));
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {compare, show_sizes, LTS_JOB_READS, g_free};
  ComparisonPage *self = view;
  LtsScene *baseline = self->view.session->baseline;
  gtk_widget_set_visible(lts_view_get(self, "what_if"), self->view.session->what_if != NULL);
  if (!(changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE)))
    return;
  gtk_widget_set_visible(lts_view_get(self, "toolbar"), baseline != NULL);
  gtk_widget_set_visible(lts_view_get(self, "cause"), FALSE);
  lts_jobs_cancel(self, &tracing);
  for (List list = 0; list < N_LISTS; list++) {
    self->is_filled[list] = FALSE;
    g_object_set_data(G_OBJECT(self->tables[list]), WAITING_ROWS, NULL);
    lts_table_view_set_model(self->tables[list], NULL);
  }
  if (baseline)
    lts_view_start(lts_view_new_job(view, &kind, NULL));
  else
    lts_view_ask_for_baseline(view);
}

static void on_chosen(ComparisonPage *self, const LtsRow *row) {
  lts_view_select_row(self, row);
  const char *cause = g_array_index(row->cells, LtsCell, row->cells->len - 1).text;
  lts_label_set(lts_view_get(self, "cause"), cause);
  gtk_widget_set_visible(lts_view_get(self, "cause"),
                         lts_view_get_choice(self, "list") != LIST_MODULES);
}

static void on_activated(GtkWidget *self) {
  gtk_widget_activate_action(self, "session.view", "s", "code");
}

static void build(gpointer view) {
  static const char *const titles[] = {N_("Causes"),        N_("Functions"),       N_("Modules"),
                                       N_("Flipped Calls"), N_("Stack and Loops"), N_("Templates"),
                                       N_("Folders"),       N_("Sections")};
  ComparisonPage *self = view;
  lts_view_connect(self, "list", "notify::selected", G_CALLBACK(on_list));
  for (List list = 0; list < N_LISTS; list++) {
    self->tables[list] = lts_table_view_new(_(titles[list]), columns[list], self,
                                            G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
    gtk_stack_add_child(lts_view_get(self, "tables"), GTK_WIDGET(self->tables[list]));
  }
  lts_table_view_explain(self->tables[LIST_CAUSES], 0,
                         _("In bytes. Where several callees changed one function, each one’s share "
                           "is an estimate (≈). Their sum is exact."));
}

const LtsViewKind lts_comparison_page = {"comparison",
                                         "compare/runs.ui",
                                         sizeof(ComparisonPage),
                                         build,
                                         refresh,
                                         .watches = LTS_CHANGED_BASELINE | LTS_CHANGED_WHAT_IF,
                                         .needs_program = TRUE};
