#include "core/store/decision-table.h"

#include "core/backend/workers/outcome.h"
#include "core/base/parallel.h"
#include "core/store/tables/sql.h"

/* Each opens the workspace, which is not worth it for few modules. */
#define MOST_THREADS 8
#define MODULES_OF_A_THREAD 128

struct LtsDecisionTable {
  GMutex locks[LTS_DECISIONS_INLINES + 1]; /* Each is held while its kind is read. */
  GArray *modules;
};

static void clear_module(gpointer data) {
  LtsDecisionModule *module = data;
  for (gsize i = 0; i < G_N_ELEMENTS(module->rows); i++)
    g_clear_pointer(&module->rows[i], g_array_unref);
}

LtsDecisionTable *lts_decision_table_new(void) {
  LtsDecisionTable *table = g_atomic_rc_box_new0(LtsDecisionTable);
  for (gsize i = 0; i < G_N_ELEMENTS(table->locks); i++)
    g_mutex_init(&table->locks[i]);
  table->modules = g_array_new(FALSE, FALSE, sizeof(LtsDecisionModule));
  g_array_set_clear_func(table->modules, clear_module);
  return table;
}

LtsDecisionTable *lts_decision_table_ref(LtsDecisionTable *table) {
  return g_atomic_rc_box_acquire(table);
}

static void clear_table(gpointer data) {
  LtsDecisionTable *table = data;
  g_array_unref(table->modules);
  for (gsize i = 0; i < G_N_ELEMENTS(table->locks); i++)
    g_mutex_clear(&table->locks[i]);
}

void lts_decision_table_unref(LtsDecisionTable *table) {
  g_atomic_rc_box_release_full(table, clear_table);
}

static void read_imports(LtsStore *store, gint64 run, guint32 module, GArray *imports) {
  static const char select[] =
      "SELECT symbol, i.position, guid, source_module, imported, i.reason, i.size, threshold, "
      "caller,"
      " is_call FROM module_rows m CROSS JOIN import_rows i ON share = imports"
      " WHERE run = ? AND m.position = ? ORDER BY symbol, i.position";
  LtsRows rows = lts_sql_query(store, select, run, module);
  gboolean is_taken, is_call;
  for (LtsDecisionRow row = {.module = module};
       lts_rows_next(&rows, &row.callee, &row.position, &row.callee_guid, &row.place, &is_taken,
                     &row.reason, &row.amount, &row.threshold, &row.caller, &is_call);) {
    row.result = is_taken ? LTS_RESULT_TAKEN : row.place ? LTS_RESULT_REFUSED : LTS_RESULT_EXTERNAL;
    row.reason *= LTS_N_REASON_FORMS;
    row.has_amount = is_call && row.place;
    row.is_by_reference = !is_call;
    g_array_append_val(imports, row);
  }
}

/* A call without a body is explained by the imports of its name, which start at `first`. */
static void explain_by_imports(LtsDecisionRow *row, const GArray *imports, guint first) {
  row->result = LTS_RESULT_EXTERNAL;
  for (guint i = first; i < imports->len; i++) {
    const LtsDecisionRow *import = &g_array_index(imports, LtsDecisionRow, i);
    if (import->callee != row->callee)
      return;
    if (import->place)
      row->result = LTS_RESULT_REFUSED;
    if (import->result != LTS_RESULT_TAKEN &&
        (!import->callee_guid || import->callee_guid == row->callee_guid))
      row->reason = import->reason + LTS_REASON_NOT_IMPORTED;
  }
}

static void read_inlines(LtsStore *store, gint64 run, guint32 module, const GArray *imports,
                         GArray *inlines) {
  static const char select[] =
      "SELECT callee, position, caller, callee_guid, caller_guid, inlined, verdict,"
      " cost NOTNULL, cost,"
      " iif(cost ISNULL, 0, run_threshold), reason, file, line, iif(cost ISNULL, 0, is_partial)"
      " FROM run_inline_rows WHERE run = ? AND module_position = ? ORDER BY callee, position";
  LtsRows rows = lts_sql_query(store, select, run, module);
  guint verdict, import = 0;
  gboolean is_taken, has_cost, is_partial;
  for (LtsDecisionRow row = {.module = module};
       lts_rows_next(&rows, &row.callee, &row.position, &row.caller, &row.callee_guid,
                     &row.caller_guid, &is_taken, &verdict, &has_cost, &row.amount, &row.threshold,
                     &row.reason, &row.place, &row.line, &is_partial);) {
    row.result = is_taken ? LTS_RESULT_TAKEN : LTS_RESULT_REFUSED;
    row.reason = row.reason ? row.reason * LTS_N_REASON_FORMS
                            : verdict * LTS_N_REASON_FORMS + LTS_REASON_VERDICT;
    row.has_amount = has_cost;
    row.is_partial = is_partial;
    while (import < imports->len &&
           g_array_index(imports, LtsDecisionRow, import).callee < row.callee)
      import++;
    if (verdict == LTS_INLINE_NO_DEFINITION)
      explain_by_imports(&row, imports, import);
    g_array_append_val(inlines, row);
  }
}

typedef struct {
  LtsDecisionTable *table;
  gint64 run;
  LtsDecisionKind kind;
  GCancellable *cancellable;
  const LtsStore *first;
  LtsStore *stores[MOST_THREADS];
  GError *errors[MOST_THREADS];
} Reading;

/* What has been read stays, so a cancelled reading is not lost. */
static void read_module(guint item, guint thread, gpointer data) {
  Reading *reading = data;
  GArray **kept = g_array_index(reading->table->modules, LtsDecisionModule, item).rows;
  GError **error = &reading->errors[thread];
  if (kept[reading->kind] || *error ||
      g_cancellable_set_error_if_cancelled(reading->cancellable, error))
    return;
  if (!reading->stores[thread])
    reading->stores[thread] = lts_store_open(reading->first->path, LTS_STORE_EXISTING, error);
  LtsStore *store = reading->stores[thread];
  if (!store)
    return;
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LtsDecisionRow));
  lts_sql_begin_reading(store, reading->run);
  if (reading->kind == LTS_DECISIONS_IMPORTS)
    read_imports(store, reading->run, item, rows);
  else
    read_inlines(store, reading->run, item, kept[LTS_DECISIONS_IMPORTS], rows);
  if (lts_sql_end(store, error))
    kept[reading->kind] = g_steal_pointer(&rows);
}

static gboolean list_modules(GArray *modules, LtsStore *store, gint64 run, GError **error) {
  lts_sql_begin_reading(store, run);
  LtsRows rows =
      lts_sql_query(store, "SELECT name FROM module_rows WHERE run = ? ORDER BY position", run);
  for (LtsDecisionModule module = {0}; lts_rows_next(&rows, &module.name);)
    g_array_append_val(modules, module);
  if (lts_sql_end(store, error))
    return TRUE;
  g_array_set_size(modules, 0);
  return FALSE;
}

static gboolean read_kind(LtsDecisionTable *table, LtsStore *store, gint64 run,
                          LtsDecisionKind kind, GCancellable *cancellable, GError **error) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&table->locks[kind]);
  if (kind == LTS_DECISIONS_IMPORTS && table->modules->len == 0 &&
      !list_modules(table->modules, store, run, error))
    return FALSE;
  Reading reading = {table, run, kind, cancellable, store, {store}};
  guint n_threads = MIN(table->modules->len / MODULES_OF_A_THREAD + 1, g_get_num_processors());
  lts_parallel_for(table->modules->len, MIN(n_threads, MOST_THREADS), read_module, &reading);
  gboolean is_read = TRUE;
  for (guint i = 0; i < MOST_THREADS; i++) {
    if (reading.errors[i])
      g_propagate_error(is_read ? error : NULL, reading.errors[i]);
    is_read = is_read && !reading.errors[i];
    if (i > 0)
      g_clear_pointer(&reading.stores[i], lts_store_close);
  }
  return is_read;
}

const GArray *lts_decision_table_read(LtsDecisionTable *table, LtsStore *store, gint64 run,
                                      LtsDecisionKind kind, GCancellable *cancellable,
                                      GError **error) {
  for (LtsDecisionKind next = LTS_DECISIONS_IMPORTS; next <= kind; next++)
    if (!read_kind(table, store, run, next, cancellable, error))
      return NULL;
  return table->modules;
}
