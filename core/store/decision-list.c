#include "core/store/decision-list.h"

#include "core/store/tables/sql.h"

#define STEPS_BETWEEN_CHECKS 20000

struct LtsDecisionList {
  LtsStore *store;
  gint64 run;
  guint length;
};

#define NAME(id) "(SELECT coalesce(demangled, name) FROM names WHERE id = " id ")"
#define MODULE_NAME "(SELECT text FROM texts WHERE id = module_name)"
#define NAMES NAME("d.callee") ", " NAME("caller") ", " MODULE_NAME

/* The two kinds of row, in common terms. `d` is the decision's. */
#define DECISIONS_VIEW                                                                         \
  "CREATE TEMP VIEW decisions (run, module, module_name, position, caller, threshold, callee," \
  " taken, external, by_reference, amount, reason, place, within_place, line, partial,"        \
  " callee_guid, caller_guid) AS SELECT "

static const char *const views[] = {
    [LTS_DECISIONS_IMPORTS] = DECISIONS_VIEW
    "run, m.position, name, d.position, caller, threshold,"
    " d.symbol, d.imported, d.source_module ISNULL, NOT d.is_call, iif(d.is_call, d.size, NULL),"
    " (SELECT text FROM texts WHERE id = d.reason),"
    " (SELECT text FROM texts WHERE id = d.source_module), d.position, 0, 0, 0, 0"
    " FROM module_rows m CROSS JOIN import_rows d ON d.share = m.imports",
    [LTS_DECISIONS_INLINES] = DECISIONS_VIEW
    "run, module_position, module_name, d.position, caller, run_threshold,"
    " d.callee, d.inlined, d.verdict IN (SELECT verdict FROM verdicts WHERE undefined)"
    "  AND NOT EXISTS (SELECT 1 FROM import_rows WHERE share = d.imports AND symbol = d.callee"
    "   AND source_module NOTNULL), 0, d.cost,"
    " coalesce((SELECT 'not imported: ' || t.text FROM verdicts v, import_rows r, texts t"
    "  WHERE v.verdict = d.verdict AND v.undefined AND r.share = d.imports AND r.symbol = d.callee"
    "  AND NOT r.imported AND t.id = r.reason AND coalesce(r.guid = d.callee_guid, 1)),"
    "  (SELECT text FROM texts WHERE id = d.reason),"
    "  (SELECT word FROM verdicts WHERE verdict = d.verdict)),"
    " (SELECT text FROM texts WHERE id = d.file), d.line, d.line,"
    " is_partial, d.callee_guid, d.caller_guid FROM run_inline_rows d",
};

static const char *const filters[] = {
    [LTS_RESULT_ANY] = "1",
    [LTS_RESULT_TAKEN] = "taken",
    [LTS_RESULT_REFUSED] = "NOT taken AND NOT external",
    [LTS_RESULT_EXTERNAL] = "NOT taken AND external",
};

static const char *const orders[] = {
    [LTS_BY_CALLEE] = NAME("callee") " COLLATE NOCASE ASC",
    [LTS_BY_CALLER] = NAME("caller") " COLLATE NOCASE ASC",
    [LTS_BY_MODULE] = MODULE_NAME " ASC",
    [LTS_BY_REASON] = "NOT taken ASC, reason ASC",
    [LTS_BY_AMOUNT] = "amount ASC NULLS LAST",
    [LTS_BY_THRESHOLD] = "iif(amount ISNULL, NULL, threshold) ASC NULLS LAST",
    [LTS_BY_PLACE] = "place ASC NULLS LAST, within_place ASC",
    [LTS_BY_SEQUENCE] = "module, by_reference, position",
};

static int check_cancelled(void *cancellable) {
  return g_cancellable_is_cancelled(cancellable);
}

static void choose_rows(LtsDecisionList *list, const LtsDecisionQuery *query) {
  g_autoptr(GString) insert = g_string_new(NULL);
  g_string_printf(
      insert,
      "WITH matches AS MATERIALIZED (SELECT id FROM names"
      "  WHERE ?2 != '' AND (instr(lower(name), lower(?2)) OR instr(lower(demangled), lower(?2))))"
      " INSERT INTO temp.chosen SELECT module, callee, position, amount, taken FROM temp.decisions"
      " WHERE run = ?1 AND (?4 ISNULL OR module = ?4) AND %s"
      " AND (?3 ISNULL OR (SELECT id FROM names WHERE name = ?3) IN (callee, caller))"
      " AND (?2 = '' OR +callee IN matches OR +caller IN matches"
      "  OR +module_name IN (SELECT id FROM texts WHERE instr(lower(text), lower(?2)))"
      "  OR instr(lower(reason), lower(?2))) ORDER BY %s",
      filters[query->result], orders[query->order]);
  if (query->descending)
    g_string_replace(insert, " ASC", " DESC", 0);
  lts_sql_run_script(list->store, views[query->kind]);
  lts_sql_run(list->store, "CREATE TEMP TABLE chosen (module, callee, position, amount, taken)");
  lts_sql_run(list->store, insert->str, query->run, query->text, query->symbol,
              query->module == LTS_NONE ? LTS_SQL_NULL : query->module);
  list->length = (guint)lts_sql_run(list->store, "SELECT max(rowid) FROM temp.chosen");
}

LtsDecisionList *lts_decision_list_open(const char *path, const LtsDecisionQuery *query,
                                        GCancellable *cancellable, GError **error) {
  g_autoptr(LtsDecisionList) list = g_new(LtsDecisionList, 1);
  *list = (LtsDecisionList){lts_store_open(path, LTS_STORE_EXISTING, error), query->run};
  if (!list->store)
    return NULL;
  /* The rows are read once in order, so a large cache would only grow with them. */
  lts_sql_run_script(list->store, "PRAGMA cache_size = -2048");
  lts_sql_begin(list->store, LTS_SQL_READ);
  sqlite3_progress_handler(list->store->database, STEPS_BETWEEN_CHECKS, check_cancelled,
                           cancellable);
  choose_rows(list, query);
  sqlite3_progress_handler(list->store->database, 0, NULL, NULL);
  return lts_sql_end(list->store, error) ? g_steal_pointer(&list) : NULL;
}

void lts_decision_list_close(LtsDecisionList *list) {
  g_clear_pointer(&list->store, lts_store_close);
  g_free(list);
}

guint lts_decision_list_get_length(const LtsDecisionList *list) {
  return list->length;
}

gboolean lts_decision_list_read(LtsDecisionList *list, guint first, guint count,
                                LtsDecisionFunc func, gpointer data, GError **error) {
  static const char select[] =
      "SELECT " NAMES ","
      " reason, place, line, d.taken, d.amount NOTNULL, partial, d.amount, threshold, module,"
      " position, callee_guid, caller_guid"
      " FROM temp.chosen c CROSS JOIN temp.decisions d USING (module, callee, position)"
      " WHERE run = ?1 AND c.rowid > ?2 AND c.rowid <= ?2 + ?3 ORDER BY c.rowid";
  lts_sql_begin(list->store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(list->store, select, list->run, first, count);
  LtsListedDecision row;
  for (guint i = 0; i < count && !list->store->failure; i++)
    if (lts_rows_next(&rows, &row.callee, &row.caller, &row.module, &row.reason, &row.place,
                      &row.line, &row.taken, &row.has_amount, &row.is_partial, &row.amount,
                      &row.threshold, &row.backend, &row.position, &row.callee_guid,
                      &row.caller_guid))
      func(&row, data);
    else
      lts_sql_abort_deleted(list->store);
  return lts_sql_end(list->store, error);
}

GArray *lts_decision_list_tally(LtsDecisionList *list, GError **error) {
  g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(LtsTally));
  lts_sql_begin(list->store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(list->store, "SELECT amount, taken, count(*) FROM temp.chosen"
                                            " WHERE amount NOTNULL GROUP BY 1, 2 ORDER BY 1");
  for (LtsTally tally = {0}; lts_rows_next(&rows, &tally.amount, &tally.taken, &tally.count);)
    g_array_append_val(tallies, tally);
  return lts_sql_end(list->store, error) ? g_steal_pointer(&tallies) : NULL;
}
