/* What the knobs as they are would change in the run on show, and what a rebuild has measured so
 * far. */
#include "core/report/compare/preview.h"
#include "core/analysis/whatif/estimate.h"
#include "ui/views/compare/pages.h"
#include "ui/widgets/document.h"
#include "ui/widgets/table/table-view.h"

#define MOST_ROWS 5000
/* The view's data: the job whose result is the LtsCallTable of the run on show. */
#define CALLS "lts-calls"

typedef enum {
  LIST_IMPORTS,
  LIST_CALLS,
  LIST_MODULES,
  N_LISTS,
} List;

const char *const lts_preview_lists[] = {"imports", "flips", "modules", NULL};

static const LtsColumn columns[N_LISTS][8] = {
    {{N_("Symbol"), LTS_COLUMN_CODE, 12},
     {N_("Would be"), LTS_COLUMN_TEXT, 6},
     {N_("Into"), LTS_COLUMN_CODE, 7.5},
     {N_("Instructions"), LTS_COLUMN_NUMBER, 6},
     {N_("Because"), LTS_COLUMN_TEXT, 12}},
    {{N_("Callee"), LTS_COLUMN_CODE, 9},
     {N_("Would be"), LTS_COLUMN_TEXT, 4.5},
     {N_("Caller"), LTS_COLUMN_CODE, 9},
     {N_("Module"), LTS_COLUMN_CODE, 7},
     {N_("Calls"), LTS_COLUMN_NUMBER, 3},
     {N_("≈ Bytes"), LTS_COLUMN_NUMBER, 4},
     {N_("Because"), LTS_COLUMN_TEXT, 7}},
    {{N_("Module"), LTS_COLUMN_MODULE, 20},
     {N_("Bytes of code"), LTS_COLUMN_NUMBER, 6},
     {N_("Estimated change"), LTS_COLUMN_NUMBER, 6},
     {N_("Built change"), LTS_COLUMN_NUMBER, 6}},
};

typedef struct {
  LtsView view;
  LtsTableView *tables[N_LISTS];
  gboolean is_list_chosen; /* By the user. Until then, it follows what there is to see. */
  gboolean is_choosing;
} PreviewPage;

typedef struct {
  List list;
  LtsThinLink *link;
  GPtrArray *reasons;
  const LtsCallTable *calls; /* These two are optional. */
  const LtsRunInfo *built;
  guint64 *sizes[2];
  /* Results. */
  LtsDoc *totals;
  guint n_flips;
} Previewing;

static gpointer preview(LtsJob *job, GError **error) {
  Previewing *input = job->input;
  g_autoptr(LtsPreview) preview = lts_preview_new(job->scene->run, input->link);
  if (input->calls)
    lts_preview_estimate(preview, input->calls);
  LtsPreviewReport report = {job->scene->run, job->scene->names, preview, MOST_ROWS};
  input->totals = lts_job_keep(job, lts_report_preview(&report, input->built), lts_doc_free);
  input->n_flips = input->list == LIST_IMPORTS ? preview->imports->len
                   : input->list == LIST_CALLS ? preview->calls->len
                                               : 0;
  g_autoptr(LtsDoc) table =
      input->list == LIST_IMPORTS ? lts_report_import_flips(&report)
      : input->list == LIST_CALLS
          ? lts_report_call_flips(&report)
          : lts_report_rebuilt_modules(&report, input->reasons, input->sizes[0], input->sizes[1]);
  return lts_document_list_rows(table);
}

static void show_preview(gpointer view, LtsJob *job) {
  static const char *const nothing[] = {N_("No import flips."), N_("No recorded call flips."),
                                        N_("No module has to be compiled again.")};
  PreviewPage *self = view;
  const Previewing *input = job->input;
  GPtrArray *rows = job->result;
  lts_remove_all(lts_view_get(self, "totals"));
  lts_add(lts_view_get(self, "totals"), lts_document_new(input->totals));
  lts_table_view_set_rows(self->tables[input->list], rows);
  gtk_stack_set_visible_child(lts_view_get(self, "tables"), GTK_WIDGET(self->tables[input->list]));
  GtkWidget *note = lts_view_get(self, "note");
  gtk_widget_set_visible(note, rows->len == 0 || rows->len < input->n_flips);
  if (rows->len > 0)
    lts_label_printf(note, _("These are the largest %s of %s."), lts_format_count(rows->len).text,
                     lts_format_count(input->n_flips).text);
  else
    lts_label_set(note, input->list == LIST_CALLS && !input->calls ? _("Reading the run’s calls…")
                                                                   : _(nothing[input->list]));
}

static void choose_list(PreviewPage *self) {
  const LtsSession *session = self->view.session;
  self->is_choosing = TRUE;
  gtk_drop_down_set_selected(lts_view_get(self, "list"),
                             session->compiled->len ? LIST_MODULES
                             : session->what_if->imports_gained + session->what_if->imports_lost
                                 ? LIST_IMPORTS
                                 : LIST_CALLS);
  self->is_choosing = FALSE;
}

static void add_sizes(LtsJob *job, const LtsSession *session) {
  Previewing *input = job->input;
  guint n_modules = job->scene->index->n_modules;
  for (int side = 0; side < 2; side++)
    input->sizes[side] = lts_job_keep(job, g_new0(guint64, n_modules), g_free);
  if (session->text_sizes)
    memcpy(input->sizes[0], session->text_sizes, n_modules * sizeof(guint64));
  for (guint i = 0; i < session->compiled->len; i++) {
    const LtsCompiled *compiled = &g_array_index(session->compiled, LtsCompiled, i);
    input->sizes[1][compiled->module] = compiled->after;
  }
}

static void start_preview(PreviewPage *self) {
  static const LtsJobKind kind = {preview, show_preview, LTS_JOB_QUEUES,
                                  (GDestroyNotify)g_ptr_array_unref};
  LtsSession *session = self->view.session;
  if (!session->what_if)
    return;
  if (!self->is_list_chosen)
    choose_list(self);
  Previewing *input = g_new0(Previewing, 1);
  LtsJob *job = lts_view_new_job(self, &kind, input),
         *calls = g_object_get_data(G_OBJECT(self), CALLS);
  const LtsRunInfo *built =
      lts_workspace_find_built(session->workspace, session->what_if->link->settings);
  input->list = lts_view_get_choice(self, "list");
  input->link = lts_job_keep(job, lts_thin_link_ref(session->what_if->link), lts_thin_link_unref);
  input->reasons = lts_job_keep(job, g_ptr_array_ref(session->what_if->reasons), g_ptr_array_unref);
  if (built)
    input->built = lts_job_keep(
        job, g_memdup2(&(LtsRunInfo){built->id, .text_bytes = built->text_bytes}, sizeof *built),
        g_free);
  if (calls)
    input->calls = ((LtsJob *)lts_job_keep(job, lts_job_ref(calls), lts_job_unref))->result;
  add_sizes(job, session);
  lts_view_start(job);
}

static gpointer read_calls(LtsJob *job, GError **error) {
  return lts_call_table_load(job->store, job->scene->run, job->cancellable, error);
}

static void take_calls(gpointer view, LtsJob *job) {
  if (job->scene != lts_view_get_scene(view))
    return;
  if (job->error) {
    lts_view_show_error(view, job->error);
    return;
  }
  g_object_set_data_full(view, CALLS, lts_job_ref(job), (GDestroyNotify)lts_job_unref);
  start_preview(view);
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {read_calls, take_calls, LTS_JOB_READS | LTS_JOB_FOLLOWS,
                                  (GDestroyNotify)lts_call_table_free};
  PreviewPage *self = view;
  LtsSession *session = self->view.session;
  if (changes & LTS_CHANGED_RUN) {
    lts_jobs_cancel(self, &kind);
    g_object_set_data(view, CALLS, NULL);
    for (List list = 0; list < N_LISTS; list++)
      lts_table_view_set_model(self->tables[list], NULL);
  }
  if (session->what_if && !g_object_get_data(view, CALLS) &&
      (changes & LTS_CHANGED_RUN || !lts_jobs_are_running(self, &kind)))
    lts_job_start(lts_view_new_job(self, &kind, NULL));
  lts_label_printf(lts_view_get(self, "title"), _("What the knobs would change in run %d"),
                   (int)lts_view_get_scene(self)->run->info->id);
  gtk_widget_set_visible(lts_view_get(self, "runs"), session->baseline != NULL);
  const char *so_far = session->activity->so_far;
  lts_label_set(lts_view_get(self, "so_far"), so_far ? so_far : "");
  gtk_widget_set_visible(lts_view_get(self, "so_far"), so_far != NULL);
  if (changes != LTS_CHANGED_COMPILED || !self->is_list_chosen ||
      lts_view_get_choice(self, "list") == LIST_MODULES)
    start_preview(self);
}

static void on_list(PreviewPage *self) {
  if (self->is_choosing)
    return;
  self->is_list_chosen = TRUE;
  start_preview(self);
}

/* The last column is the first to be cut. */
static void on_chosen(PreviewPage *self, const LtsRow *row) {
  const char *cause = g_array_index(row->cells, LtsCell, row->cells->len - 1).text;
  lts_view_select_row(self, row);
  lts_label_set(lts_view_get(self, "note"), cause);
  gtk_widget_set_visible(lts_view_get(self, "note"), *cause != '\0');
}

static void build(gpointer view) {
  static const char *const titles[] = {N_("Imports"), N_("Calls"), N_("Modules")};
  PreviewPage *self = view;
  lts_view_connect(self, "list", "notify::selected", G_CALLBACK(on_list));
  for (List list = 0; list < N_LISTS; list++) {
    self->tables[list] =
        lts_table_view_new(_(titles[list]), columns[list], self, G_CALLBACK(on_chosen), NULL);
    gtk_stack_add_child(lts_view_get(self, "tables"), GTK_WIDGET(self->tables[list]));
  }
}

const LtsViewKind lts_preview_page = {"what-if",
                                      "compare/preview.ui",
                                      sizeof(PreviewPage),
                                      build,
                                      refresh,
                                      .watches = LTS_CHANGED_WHAT_IF | LTS_CHANGED_BASELINE |
                                                 LTS_CHANGED_TURNS | LTS_CHANGED_COMPILED};
