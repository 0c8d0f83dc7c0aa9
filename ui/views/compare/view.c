/* What changed from the baseline to the run on show, and which decisions did it. */
#include "core/report/compare/comparison.h"
#include "ui/views/views.h"
#include "ui/widgets/document.h"
#include "ui/widgets/table-view.h"

#define MOST_ROWS 5000
#define TALLEST_TOTALS 260

typedef enum {
  LIST_FUNCTIONS,
  LIST_MODULES,
  LIST_CALLS,
  N_LISTS,
} List;

struct _LtsCompareView {
  LtsView parent;
  GtkWidget *title;
  GtkWidget *totals;
  GtkWidget *list;
  GtkWidget *cause; /* The chosen row's, in full. */
  GtkStack *stack;
  LtsTableView *tables[N_LISTS];
};

G_DEFINE_FINAL_TYPE(LtsCompareView, lts_compare_view, LTS_TYPE_VIEW)

static const LtsColumn columns[N_LISTS][7] = {
    {{N_("Function"), LTS_COLUMN_CODE, 12},
     {N_("Module"), LTS_COLUMN_TEXT, 7.5},
     {N_("Before"), LTS_COLUMN_NUMBER, 4},
     {N_("After"), LTS_COLUMN_NUMBER, 4},
     {N_("Change"), LTS_COLUMN_NUMBER, 4},
     {N_("Because"), LTS_COLUMN_TEXT, 14}},
    {{N_("Module"), LTS_COLUMN_TEXT, 20},
     {N_("Before"), LTS_COLUMN_NUMBER, 6},
     {N_("After"), LTS_COLUMN_NUMBER, 6},
     {N_("Change"), LTS_COLUMN_NUMBER, 6},
     {N_("Growth"), LTS_COLUMN_NUMBER, 6}},
    {{N_("Callee"), LTS_COLUMN_CODE, 10},
     {N_("Caller"), LTS_COLUMN_CODE, 10},
     {N_("Module"), LTS_COLUMN_TEXT, 7.5},
     {N_("Inlined"), LTS_COLUMN_NUMBER, 4},
     {N_("Because"), LTS_COLUMN_TEXT, 12}},
};

typedef struct {
  LtsScene *before;
  LtsScene *after;
  LtsDoc *totals;
  GPtrArray *rows[N_LISTS];
} Comparing;

static gboolean compare(gpointer state, GCancellable *cancellable, GError **error) {
  static LtsDoc *(*const tables[N_LISTS])(const LtsComparisonReport *) = {
      lts_report_changed_functions, lts_report_changed_modules, lts_report_flipped_calls};
  Comparing *job = state;
  g_autoptr(LtsStore) store = lts_scene_open_store(job->after, error);
  g_autoptr(LtsComparison) comparison =
      store ? lts_compare_runs(store, job->before->run, job->after->run, cancellable, error) : NULL;
  if (!comparison)
    return FALSE;
  LtsComparisonReport report = {comparison, job->after->names, MOST_ROWS};
  job->totals = lts_report_comparison_totals(&report);
  for (List list = 0; list < N_LISTS; list++) {
    g_autoptr(LtsDoc) table = tables[list](&report);
    job->rows[list] = lts_document_list_rows(table);
  }
  return TRUE;
}

static void show_comparison(gpointer owner, gpointer state, const GError *error) {
  LtsCompareView *self = owner;
  const Comparing *job = state;
  if (!lts_view_check(self, error))
    return;
  lts_label_printf(self->title, _("From run %d to run %d"), (int)job->before->run->info->id,
                   (int)job->after->run->info->id);
  lts_remove_all(self->totals);
  lts_add(self->totals, lts_document_new(job->totals));
  for (List list = 0; list < N_LISTS; list++)
    lts_table_view_set_rows(self->tables[list], job->rows[list]);
}

static void free_comparing(gpointer state) {
  Comparing *job = state;
  g_clear_pointer(&job->totals, lts_doc_free);
  for (List list = 0; list < N_LISTS; list++)
    g_clear_pointer(&job->rows[list], g_ptr_array_unref);
  lts_scene_unref(job->before);
  lts_scene_unref(job->after);
  g_free(job);
}

static void refresh(LtsView *view, LtsChange changes) {
  static const LtsJobKind kind = {compare, show_comparison, free_comparing};
  LtsCompareView *self = LTS_COMPARE_VIEW(view);
  LtsScene *baseline = lts_session_get_baseline(lts_view_get_session(view));
  gtk_widget_set_visible(lts_view_get_toolbar(view), baseline != NULL);
  gtk_widget_set_visible(self->cause, FALSE);
  for (List list = 0; list < N_LISTS; list++)
    lts_table_view_set_model(self->tables[list], NULL);
  if (!baseline) {
    lts_view_ask_for_baseline(view);
    return;
  }
  Comparing job = {lts_scene_ref(baseline), lts_scene_ref(lts_view_get_scene(view))};
  lts_view_start(view, &kind, g_memdup2(&job, sizeof job));
}

static void on_list(LtsCompareView *self) {
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->tables[lts_choice_get(self->list)]));
}

static void on_chosen(LtsCompareView *self, const LtsRow *row) {
  lts_view_select_row(self, row);
  const char *cause = g_array_index(row->cells, LtsCell, row->cells->len - 1).text;
  lts_label_set(self->cause, cause);
  gtk_widget_set_visible(self->cause, lts_choice_get(self->list) != LIST_MODULES);
}

static void on_activated(GtkWidget *self) {
  gtk_widget_activate_action(self, "session.view", "s", "code");
}

static GtkWidget *build(LtsView *view) {
  static const char *const titles[] = {N_("Functions"), N_("Modules"), N_("Flipped Calls"), NULL};
  LtsCompareView *self = LTS_COMPARE_VIEW(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  self->title = lts_add_filling(toolbar, lts_label_new(NULL, "heading"));
  self->list = lts_add(toolbar, lts_choice_new(_("What to list"), titles));
  g_signal_connect_swapped(self->list, "notify::selected", G_CALLBACK(on_list), self);
  GtkWidget *content = lts_vbox_new(0, NULL);
  self->totals = lts_vbox_new(0, "page");
  g_object_set(lts_add(content, lts_scroller_new(self->totals)), "propagate-natural-height", TRUE,
               "max-content-height", TALLEST_TOTALS, NULL);
  lts_add(content, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  self->stack = GTK_STACK(lts_add_filling(content, gtk_stack_new()));
  for (List list = 0; list < N_LISTS; list++) {
    GtkWidget *table = lts_table_view_new(_(titles[list]), columns[list]);
    g_signal_connect_swapped(table, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(table, "activated", G_CALLBACK(on_activated), self);
    gtk_stack_add_child(self->stack, table);
    self->tables[list] = LTS_TABLE_VIEW(table);
  }
  self->cause = lts_add(content, lts_paragraph_new(NULL, "narration caption"));
  return content;
}

static void lts_compare_view_class_init(LtsCompareViewClass *class) {
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_BASELINE;
}

static void lts_compare_view_init(LtsCompareView *self) {}
