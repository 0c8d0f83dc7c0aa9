/* Every function with its totals, above the inlined code of the one that is chosen. */
#include "core/report/sizes/functions.h"
#include "ui/session/totals.h"
#include "ui/views/functions/breakdown.h"
#include "ui/views/views.h"
#include "ui/widgets/split.h"
#include "ui/widgets/table/row-list.h"

/* One for each LtsFunctionKey. */
static const LtsColumn columns[] = {
    {N_("Function"), LTS_COLUMN_CODE, 15},  {N_("Bytes"), LTS_COLUMN_NUMBER},
    {N_("Change"), LTS_COLUMN_NUMBER},      {N_("Own"), LTS_COLUMN_NUMBER},
    {N_("Inlined"), LTS_COLUMN_NUMBER},     {N_("Importers"), LTS_COLUMN_NUMBER},
    {N_("Copies"), LTS_COLUMN_NUMBER},      {N_("Copy Bytes"), LTS_COLUMN_NUMBER},
    {N_("Duplicated"), LTS_COLUMN_NUMBER},  {N_("Callers"), LTS_COLUMN_NUMBER},
    {N_("Stack"), LTS_COLUMN_NUMBER},       {N_("Hotness"), LTS_COLUMN_NUMBER},
    {N_("Module"), LTS_COLUMN_MODULE, 7.5}, {NULL}};

static const char *const explanations[LTS_N_FUNCTION_KEYS] = {
    [LTS_KEY_BYTES] = N_("The bytes of its code in the program"),
    [LTS_KEY_OWN_BYTES] = N_("Of those bytes, the ones from its own source"),
    [LTS_KEY_INLINED_BYTES] = N_("Of those bytes, the ones that were inlined into it"),
    [LTS_KEY_CHANGE] = N_("Its bytes, less those in the baseline"),
    [LTS_KEY_CALLERS] = N_("The live functions that called it before the link"),
    [LTS_KEY_IMPORTERS] = N_("The modules that import it"),
    [LTS_KEY_COPIES] = N_("Its inlined copies in the program"),
    [LTS_KEY_COPY_BYTES] = N_("The bytes of those copies, with what was inlined into them"),
    [LTS_KEY_NET_BYTES] =
        N_("What the copies cost: their bytes, less one copy if its own body is gone"),
    [LTS_KEY_STACK] = N_("The bytes of its stack frame")};

typedef struct {
  LtsView view;
  LtsTableView *table;
  LtsBreakdownPane *pane;
  guint64 chosen;   /* The GUID of the function in the pane, which need not be in the index. */
  gboolean follows; /* The table scrolls to it. After sorting or filtering it starts at the top. */
  gboolean is_quiet;
} FunctionsView;

typedef struct {
  LtsTotals *totals;
  LtsRanking ranking;
} Query;

/* What a list of rows keeps. */
typedef struct {
  LtsRanking ranking;
  GArray *positions;
} Listing;

static gpointer list(LtsJob *job, GError **error) {
  Query *query = job->input;
  LtsRanking *ranking = &query->ranking;
  if (!(ranking->table = lts_totals_load(query->totals, job, FALSE, error)) ||
      (job->baseline && !(ranking->changes = lts_totals_compare(query->totals, job, error))))
    return NULL;
  return lts_ranking_list(ranking);
}

static LtsRow *make_row(gpointer data, guint number) {
  const Listing *listing = data;
  const LtsRanking *ranking = &listing->ranking;
  guint position = g_array_index(listing->positions, guint, number);
  const LtsFunction *function = lts_function_table_get(ranking->table, position);
  LtsRow *row = lts_row_new(lts_selection_of_symbol(function->symbol));
  g_autofree char *label = lts_ranking_dup_label(ranking, position);
  row->id = (gint64)function->guid;
  lts_row_add_text(row, label);
  for (LtsFunctionKey key = LTS_KEY_BYTES; key < LTS_KEY_MODULE; key++) {
    gint64 figure = lts_ranking_get_figure(ranking, position, key);
    const char *trend = figure > 0 ? "grew" : "taken";
    lts_row_add_number(row, (double)figure, lts_report_function_figure(ranking, position, key).text)
        ->style = key == LTS_KEY_CHANGE ? trend : NULL;
  }
  lts_row_add_text(row, function->input)->style = "dim-label";
  return row;
}

static void free_listing(gpointer data) {
  Listing *listing = data;
  lts_function_table_unref((LtsFunctionTable *)listing->ranking.table);
  if (listing->ranking.changes)
    g_array_unref((GArray *)listing->ranking.changes);
  g_free((char *)listing->ranking.filter);
  g_array_unref(listing->positions);
  g_free(listing);
}

static GListModel *new_rows(LtsRanking ranking, GArray *positions) {
  lts_function_table_ref((LtsFunctionTable *)ranking.table);
  if (ranking.changes)
    g_array_ref((GArray *)ranking.changes);
  ranking.filter = g_strdup(ranking.filter);
  Listing listing = {ranking, g_array_ref(positions)};
  return lts_row_list_new(0, positions->len, make_row, g_memdup2(&listing, sizeof listing),
                          free_listing);
}

static LtsFunctionTable *get_table(const FunctionsView *self) {
  const LtsJob *shown = self->view.shown;
  return shown ? (LtsFunctionTable *)((const Query *)shown->input)->ranking.table : NULL;
}

static void show_chosen(FunctionsView *self) {
  LtsFunctionTable *table = get_table(self);
  const LtsFunction *function = table ? lts_function_table_find(table, self->chosen) : NULL;
  lts_breakdown_pane_show(self->pane, table, function);
  const GArray *positions = function ? self->view.shown->result : NULL;
  guint row = GTK_INVALID_LIST_POSITION;
  for (guint i = 0; positions && i < positions->len; i++)
    if (lts_function_table_get(table, g_array_index(positions, guint, i)) == function)
      row = i;
  (self->follows ? lts_table_view_reveal_row : lts_table_view_select_row)(self->table, row);
}

static void start_listing(FunctionsView *self);

static gpointer read_trees(LtsJob *job, GError **error) {
  return lts_totals_load(((Query *)job->input)->totals, job, TRUE, error);
}

static gpointer measure_trees(LtsJob *job, GError **error) {
  return lts_totals_measure(((Query *)job->input)->totals, job, error);
}

static void take_trees(gpointer view, LtsJob *job) {
  FunctionsView *self = view;
  if (job->scene != lts_view_get_scene(view))
    return;
  if (job->error)
    lts_session_fail(self->view.session, job->error);
  if (!job->error || job->kind->work == measure_trees)
    start_listing(self);
}

static void take_measures(gpointer view, LtsJob *job) {
  const LtsFunctionTable *table = job->result;
  if (table && table->code->methods & 1U << LTS_TREES_FROM_SUMMARY)
    lts_session_tell(LTS_VIEW(view)->session,
                     _("Its modules could not be compiled again. Rebuild, and measure then."));
  if (table)
    lts_totals_announce(LTS_VIEW(view)->session);
  take_trees(view, job);
}

static const LtsJobKind reading = {read_trees, take_trees, LTS_JOB_READS};
static const LtsJobKind measuring = {measure_trees, take_measures, LTS_JOB_READS};

static LtsJob *new_job(FunctionsView *self, const LtsJobKind *kind) {
  LtsJob *job = lts_view_new_job(self, kind, g_new0(Query, 1));
  ((Query *)job->input)->totals = lts_totals_lend(self->view.session, job);
  return job;
}

static void show_rows(gpointer view, LtsJob *job) {
  FunctionsView *self = view;
  const Query *query = job->input;
  const LtsFunctionTable *table = query->ranking.table;
  GArray *positions = job->result;
  g_autoptr(GListModel) rows = new_rows(query->ranking, positions);
  lts_table_view_show_column(self->table, LTS_KEY_CHANGE, job->baseline != NULL);
  lts_table_view_show_column(self->table, LTS_KEY_HOTNESS, table->hot_by != LTS_HOT_BY_NOTHING);
  lts_table_view_mark(self->table, query->ranking.filter);
  lts_table_view_set_model(self->table, rows);
  lts_label_printf(lts_view_get(self, "count"),
                   lts_plural("%s function", "%s functions", positions->len),
                   lts_format_count(positions->len).text);
  g_autofree char *gaps = lts_report_dup_function_gaps(table);
  lts_label_set(lts_view_get(self, "gaps"), gaps);
  gtk_widget_set_sensitive(lts_view_get(self, "early"), table->has_early_copies);
  gtk_widget_set_visible(lts_view_get(self, "measure"),
                         table->code && table->code->has_rows &&
                             table->code->methods & 1U << LTS_TREES_FROM_SUMMARY);
  show_chosen(self);
  if (!table->code && !lts_jobs_are_running(self, &reading))
    lts_job_start(new_job(self, &reading));
}

static void start_listing(FunctionsView *self) {
  static const LtsJobKind listing = {list, show_rows, LTS_JOB_READS, (GDestroyNotify)g_array_unref};
  LtsJob *job = new_job(self, &listing);
  Query *query = job->input;
  const char *filter = lts_job_keep(job, lts_entry_dup_text(lts_view_get(self, "filter")), g_free);
  query->ranking.filter = *filter ? filter : NULL;
  query->ranking.key = lts_table_view_get_order(self->table, &query->ranking.descending);
  query->ranking.counts_early = gtk_check_button_get_active(lts_view_get(self, "early"));
  lts_view_start(job);
}

static void on_query(FunctionsView *self) {
  self->follows = FALSE;
  if (!self->is_quiet && lts_view_get_scene(self))
    start_listing(self);
}

static gboolean is_of_copies(int key) {
  return key >= LTS_KEY_IMPORTERS && key <= LTS_KEY_NET_BYTES;
}

static void on_sorted(FunctionsView *self) {
  gboolean descending;
  int key = lts_table_view_get_order(self->table, &descending);
  if (is_of_copies(key))
    lts_breakdown_pane_prefer(self->pane, LTS_COPIES);
  else if (key >= LTS_KEY_BYTES && key <= LTS_KEY_INLINED_BYTES)
    lts_breakdown_pane_prefer(self->pane, LTS_TOP_DOWN);
  on_query(self);
}

static void on_part_chosen(FunctionsView *self, const LtsRow *row) {
  if (!lts_selection_is_empty(row->selection))
    lts_view_select(self, row->selection);
}

static void on_function_chosen(FunctionsView *self, const LtsRow *row) {
  self->chosen = (guint64)row->id;
  self->follows = TRUE;
  show_chosen(self);
  on_part_chosen(self, row);
}

static void on_function_activated(FunctionsView *self) {
  gtk_widget_child_focus(GTK_WIDGET(self->pane), GTK_DIR_TAB_FORWARD);
}

static void on_part_activated(FunctionsView *self, const LtsRow *row) {
  self->chosen = (guint64)row->id;
  if (row->selection.symbol != LTS_NONE)
    lts_view_select(self, lts_selection_of_symbol(row->selection.symbol));
  self->follows = TRUE;
  show_chosen(self);
}

static void refresh(gpointer view, LtsChange changes) {
  FunctionsView *self = view;
  const LtsIndex *index = lts_view_get_scene(view)->index;
  LtsSymbolId symbol = lts_session_get_selection(self->view.session).symbol;
  if (changes & LTS_CHANGED_RUN) {
    lts_jobs_cancel(self, NULL);
    lts_table_view_set_model(self->table, NULL);
    lts_breakdown_pane_show(self->pane, NULL, NULL);
  }
  if (changes & LTS_CHANGED_SELECTION && symbol != LTS_NONE)
    self->chosen = index->symbols[lts_symbol_get_base(index, symbol)].guid;
  /* The first selection is the window's own suggestion, which leaves the table at its top. */
  gboolean is_users = !(changes & LTS_CHANGED_RUN) || self->view.session->trail.position > 0;
  if (changes & LTS_CHANGED_SELECTION && is_users && !(changes & LTS_CHANGED_LOOK))
    self->follows = TRUE;
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE))
    start_listing(self);
  else if (self->view.shown)
    show_chosen(self);
}

/* A small window does not reach the last columns. Large functions are seldom copied, and copied
 * ones are small, so those are the ones that the first rows leave empty. */
static void arrange_columns(FunctionsView *self, LtsFunctionKey sorted_by) {
  static const LtsFunctionKey order[] = {
      LTS_KEY_NAME,      LTS_KEY_MODULE,        LTS_KEY_BYTES,   LTS_KEY_CHANGE,
      LTS_KEY_OWN_BYTES, LTS_KEY_INLINED_BYTES, LTS_KEY_HOTNESS, LTS_KEY_STACK,
      LTS_KEY_CALLERS,   LTS_KEY_IMPORTERS,     LTS_KEY_COPIES,  LTS_KEY_COPY_BYTES,
      LTS_KEY_NET_BYTES};
  for (guint i = 0; i < G_N_ELEMENTS(order); i++)
    lts_table_view_move_column(self->table, order[i], i);
  /* It differs little from the bytes of the copies. */
  lts_table_view_show_column(self->table, LTS_KEY_NET_BYTES, sorted_by == LTS_KEY_NET_BYTES);
  for (LtsFunctionKey key = LTS_KEY_NET_BYTES; is_of_copies(sorted_by) && is_of_copies(key); key--)
    lts_table_view_move_column(self->table, key, 2);
}

/* Its `table` is a column to sort by, or a side of the pane. */
static void take_look(gpointer view, const LtsLook *look) {
  FunctionsView *self = view;
  LtsFunctionKey key = LTS_KEY_BYTES;
  for (LtsFunctionKey other = 0; other < LTS_N_FUNCTION_KEYS; other++)
    if (g_strcmp0(look->table, lts_function_key_names[other]) == 0)
      key = other;
  arrange_columns(self, key);
  self->is_quiet = TRUE;
  gtk_editable_set_text(lts_view_get(self, "filter"), look->filter ? look->filter : "");
  gtk_check_button_set_active(lts_view_get(self, "early"), FALSE);
  lts_table_view_sort(self->table, key, columns[key].kind == LTS_COLUMN_NUMBER);
  self->is_quiet = FALSE;
  self->follows = lts_breakdown_pane_prefer_named(self->pane, look->table);
}

static void give_look(gpointer view, LtsLook *look) {
  int key = lts_table_view_get_order(((FunctionsView *)view)->table, &(gboolean){0});
  look->table = key < 0 ? NULL : lts_function_key_names[key];
  look->filter = gtk_editable_get_text(lts_view_get(view, "filter"));
}

static void measure(gpointer view, GVariant *parameter) {
  if (!lts_view_check_trust(view))
    return;
  gtk_widget_set_visible(lts_view_get(view, "measure"), FALSE);
  lts_label_set(lts_view_get(view, "gaps"), _("Compiling again, with line tables…"));
  lts_job_start(new_job(view, &measuring));
}

static void focus_filter(gpointer view, GVariant *parameter) {
  gtk_widget_grab_focus(lts_view_get(view, "filter"));
}

static void build(gpointer view) {
  FunctionsView *self = view;
  self->table = lts_table_view_new(_("Functions"), columns, self, G_CALLBACK(on_function_chosen),
                                   G_CALLBACK(on_function_activated));
  self->pane =
      lts_breakdown_pane_new(self, G_CALLBACK(on_part_chosen), G_CALLBACK(on_part_activated));
  for (LtsFunctionKey key = 0; key < LTS_N_FUNCTION_KEYS; key++)
    if (explanations[key])
      lts_table_view_explain(self->table, key, _(explanations[key]));
  arrange_columns(self, LTS_KEY_BYTES);
  lts_table_view_sort(self->table, LTS_KEY_BYTES, TRUE);
  lts_connect(self->table, "sorted", G_CALLBACK(on_sorted), self);
  lts_view_connect(self, "filter", "changed", G_CALLBACK(on_query));
  lts_view_connect(self, "early", "toggled", G_CALLBACK(on_query));
  lts_split_fill(lts_view_get(self, "panes"), lts_named("function-table", GTK_WIDGET(self->table)),
                 self->pane, 0.52);
  lts_widget_add_shortcut(self, "<Control><Shift>f", "functions.filter");
}

const LtsViewKind lts_functions_view = {
    "functions",
    "functions/view.ui",
    sizeof(FunctionsView),
    build,
    refresh,
    take_look,
    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_BASELINE,
    .actions = {{"functions.filter", NULL, focus_filter}, {"functions.measure", NULL, measure}},
    .needs_program = TRUE,
    .give_look = give_look};
