/* What changed from the baseline to the run on show, and which decisions did it. */
#include "core/analysis/compare/compare.h"
#include "core/base/format.h"
#include "ui/views/views.h"
#include "ui/widgets/sheet.h"

#define MOST_ROWS 5000
#define MOST_CAUSES 4

typedef enum {
  LIST_FUNCTIONS,
  LIST_MODULES,
  LIST_CALLS,
  N_LISTS,
} List;

struct _LtsCompareView {
  LtsView parent;
  GtkWidget *settings;
  GtkWidget *summary;
  GtkWidget *metrics;
  GtkWidget *list;
  GtkWidget *cause; /* The chosen row's, in full. */
  GtkStack *stack;
  LtsSheet *sheets[N_LISTS];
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
  LtsComparison *result;
  GPtrArray *rows[N_LISTS];
} Comparing;

static const char *get_name(const Comparing *job, guint64 guid, const char *name) {
  for (const LtsScene *const *scene = (const LtsScene *[]){job->after, job->before, NULL}; *scene;
       scene++) {
    LtsSymbolId symbol = lts_index_find_symbol((*scene)->index, guid);
    if (symbol != LTS_NONE)
      return lts_names_get_short((*scene)->names, symbol);
  }
  return lts_names_demangle(job->before->names, name);
}

static void add_module(LtsRow *row, const char *module) {
  g_autofree char *name = lts_module_name_shorten(module);
  lts_row_add_text(row, name);
}

/* "inlined less into a; now inlines b, c" */
static char *summarize_flips(const Comparing *job, const LtsSizeChange *function) {
  const char *formats[] = {_("now inlined into %s"), _("inlined less into %s"), _("now inlines %s"),
                           _("inlines less of %s")};
  GString *text = g_string_new(NULL);
  for (gsize kind = 0; kind < G_N_ELEMENTS(formats); kind++) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(function->flips->len, MOST_CAUSES); i++) {
      const LtsFlippedCall *call = &g_array_index(job->result->flips, LtsFlippedCall,
                                                  g_array_index(function->flips, guint, i));
      gboolean is_callee = call->callee_guid == function->guid;
      if (kind == 2U * !is_callee + (call->n_after < call->n_before))
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               is_callee ? get_name(job, call->caller_guid, call->caller)
                                         : get_name(job, call->callee_guid, call->callee));
    }
    if (names->len)
      g_string_append_printf(g_string_append(text, text->len ? "; " : ""), formats[kind],
                             names->str);
  }
  return g_string_free(g_string_append(text, function->flips->len > MOST_CAUSES ? ", …" : ""),
                       FALSE);
}

/* Two cells: the flipped calls in brief, and then all in full, for which there is no column. */
static void add_cause(LtsRow *row, const Comparing *job, const LtsSizeChange *function) {
  g_auto(GStrv) causes =
      lts_size_change_explain(function, job->result, job->after->names, MOST_CAUSES);
  g_autofree char *full = g_strjoinv(" ", causes);
  g_autofree char *brief = summarize_flips(job, function);
  lts_row_add_text(row, *brief ? brief : full)->style =
      function->flips->len || function->influences->len ? NULL : "dim-label";
  lts_row_add_text(row, full);
}

static LtsRow *new_size_row(const Comparing *job, const LtsSizeChange *change) {
  const LtsIndex *index = job->after->index;
  LtsRow *row = lts_row_new(
      (LtsSelection){change->name ? lts_index_find_symbol(index, change->guid) : LTS_NONE, LTS_NONE,
                     lts_index_find_module(index, change->module)});
  gint64 growth = (gint64)(change->after - change->before);
  if (change->name) {
    lts_row_add_text(row, get_name(job, change->guid, change->name));
    add_module(row, change->module);
  } else {
    lts_row_add_text(row, change->module);
  }
  lts_row_add_number(row, (double)change->before, lts_format_count((gint64)change->before).text);
  lts_row_add_number(row, (double)change->after, lts_format_count((gint64)change->after).text);
  lts_row_add_number(row, (double)growth, lts_format_change(growth).text)->style =
      growth > 0 ? "grew" : "shrank";
  if (change->name)
    add_cause(row, job, change);
  else
    lts_row_add_number(row, (double)growth / (double)MAX(change->before, 1),
                       lts_format_growth((double)change->before, (double)change->after).text);
  return row;
}

static LtsRow *new_call_row(const Comparing *job, const LtsFlippedCall *call) {
  static const char *const causes[] = {
      [LTS_FLIP_IMPORT] = N_("only one run imports it"),
      [LTS_FLIP_THRESHOLD] = N_("the threshold moved"),
      [LTS_FLIP_COST] = N_("the cost moved"),
      [LTS_FLIP_RULE] = N_("a rule decided"),
      [LTS_FLIP_CALLS] = N_("the number of calls changed"),
  };
  const LtsIndex *index = job->after->index;
  LtsSymbolId callee = lts_index_find_symbol(index, call->callee_guid);
  LtsRow *row = lts_row_new((LtsSelection){
      callee, callee == LTS_NONE ? LTS_NONE : lts_index_find_symbol(index, call->caller_guid),
      lts_index_find_module(index, call->module)});
  g_autofree char *counts = g_strdup_printf("%u → %u", call->n_before, call->n_after);
  g_autofree char *sentence = lts_flipped_call_describe(call, job->after->names);
  lts_row_add_text(row, get_name(job, call->callee_guid, call->callee));
  lts_row_add_text(row, get_name(job, call->caller_guid, call->caller));
  add_module(row, call->module);
  lts_row_add_number(row, (double)call->n_after - call->n_before, counts);
  lts_row_add_text(row, _(causes[call->cause]));
  lts_row_add_text(row, sentence);
  return row;
}

static gboolean compare(gpointer state, GCancellable *cancellable, GError **error) {
  Comparing *job = state;
  g_autoptr(LtsStore) store = lts_scene_open_store(job->after, error);
  job->result =
      store ? lts_compare_runs(store, job->before->run, job->after->run, cancellable, error) : NULL;
  if (!job->result)
    return FALSE;
  const GArray *lists[] = {job->result->functions, job->result->modules, job->result->flips};
  for (List list = 0; list < N_LISTS; list++) {
    job->rows[list] = lts_row_array_new();
    for (guint i = 0; i < MIN(lists[list]->len, MOST_ROWS); i++)
      g_ptr_array_add(job->rows[list],
                      list == LIST_CALLS
                          ? new_call_row(job, &g_array_index(lists[list], LtsFlippedCall, i))
                          : new_size_row(job, &g_array_index(lists[list], LtsSizeChange, i)));
  }
  return TRUE;
}

static void show_settings(LtsCompareView *self, const LtsComparison *result) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < result->settings->len; i++) {
    const LtsSettingChange *change = &g_array_index(result->settings, LtsSettingChange, i);
    g_string_append_printf(text, "%s%s: %s → %s", i ? ",  " : "", change->name,
                           change->before ? change->before : _("unset"),
                           change->after ? change->after : _("unset"));
  }
  lts_label_set(self->settings, text->len ? text->str : _("The same settings"));
  g_string_printf(
      text,
      _("Modules edited: %s. Imports gained: %s, lost: %s. Functions that changed size: %s. Calls "
        "that flipped: %s."),
      lts_format_count(result->n_edited).text, lts_format_count(result->n_imports_gained).text,
      lts_format_count(result->n_imports_lost).text, lts_format_count(result->functions->len).text,
      lts_format_count(result->flips->len).text);
  if (MAX(result->functions->len, result->flips->len) > MOST_ROWS)
    g_string_append_printf(g_string_append_c(text, ' '), _("Each list stops after %s rows."),
                           lts_format_count(MOST_ROWS).text);
  lts_label_set(self->summary, text->str);
}

static void show_metrics(LtsCompareView *self, const LtsComparison *result) {
  lts_remove_all(self->metrics);
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++) {
    const LtsMetricChange *change = &result->metrics[metric];
    /* Of the build's costs that have no figures, one row says why. */
    if (!change->before.n && !change->after.n && metric != LTS_METRIC_WALL)
      continue;
    g_autofree char *before = lts_metric_format_sample(metric, change->before);
    g_autofree char *after = lts_metric_format_sample(metric, change->after);
    g_autofree char *verdict = lts_metric_change_describe(change);
    gboolean is_marked = change->verdict != LTS_CHANGE_NONE && change->verdict < LTS_CHANGE_NOISE;
    GtkWidget *cells[] = {
        lts_label_new(lts_metric_get_title(metric), NULL), lts_label_new(before, "numeric"),
        lts_label_new("→", "dim-label"), lts_label_new(after, "numeric"),
        lts_label_new(verdict, !is_marked                                 ? "dim-label"
                               : change->after.mean > change->before.mean ? "grew heading"
                                                                          : "shrank heading")};
    g_object_set(cells[1], "xalign", 1.0, NULL);
    g_object_set(cells[3], "xalign", 1.0, NULL);
    for (int i = 0; i < (int)G_N_ELEMENTS(cells); i++)
      gtk_grid_attach(GTK_GRID(self->metrics), cells[i], i, (int)metric, 1, 1);
  }
}

static void show_comparison(gpointer owner, gpointer state, const GError *error) {
  LtsCompareView *self = owner;
  const Comparing *job = state;
  if (!lts_view_check(self, error))
    return;
  show_settings(self, job->result);
  show_metrics(self, job->result);
  for (List list = 0; list < N_LISTS; list++)
    lts_sheet_set_rows(self->sheets[list], job->rows[list]);
}

static void free_comparing(gpointer state) {
  Comparing *job = state;
  g_clear_pointer(&job->result, lts_comparison_free);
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
    lts_sheet_set_model(self->sheets[list], NULL);
  if (!baseline) {
    lts_view_ask_for_baseline(view);
    return;
  }
  Comparing job = {lts_scene_ref(baseline), lts_scene_ref(lts_view_get_scene(view))};
  lts_view_start(view, &kind, g_memdup2(&job, sizeof job));
}

static void on_list(LtsCompareView *self) {
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->sheets[lts_choice_get(self->list)]));
}

static void on_chosen(LtsCompareView *self, const LtsRow *row) {
  lts_view_select_row(self, row);
  const char *cause = g_array_index(row->cells, LtsCell, row->cells->len - 1).text;
  lts_label_set(self->cause, cause);
  gtk_widget_set_visible(self->cause, lts_choice_get(self->list) != LIST_MODULES);
}

static void on_activated(GtkWidget *self) {
  gtk_widget_activate_action(self, "bench.view", "s", "code");
}

static GtkWidget *build(LtsView *view) {
  static const char *const titles[] = {N_("Functions"), N_("Modules"), N_("Flipped Calls"), NULL};
  LtsCompareView *self = LTS_COMPARE_VIEW(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  self->settings = lts_add_filling(toolbar, lts_label_new(NULL, "heading"));
  self->list = lts_add(toolbar, lts_choice_new(_("What to list"), titles));
  g_signal_connect_swapped(self->list, "notify::selected", G_CALLBACK(on_list), self);
  GtkWidget *content = lts_vbox_new(0, NULL);
  GtkWidget *head = lts_add(content, lts_vbox_new(8, "page"));
  self->metrics =
      lts_add(head, g_object_new(GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 2, NULL));
  self->summary = lts_add(head, lts_paragraph_new(NULL, "caption dim-label"));
  lts_add(content, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  self->stack = GTK_STACK(lts_add_filling(content, gtk_stack_new()));
  for (List list = 0; list < N_LISTS; list++) {
    GtkWidget *sheet = lts_sheet_new(_(titles[list]), columns[list]);
    g_signal_connect_swapped(sheet, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(sheet, "activated", G_CALLBACK(on_activated), self);
    gtk_stack_add_child(self->stack, sheet);
    self->sheets[list] = LTS_SHEET(sheet);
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
