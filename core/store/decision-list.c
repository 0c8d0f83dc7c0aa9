#include "core/store/decision-list.h"

#include "core/store/tables/sql.h"

#define STEPS_BETWEEN_CHECKS 20000

struct LtsDecisionList {
  LtsStore *store;
  gint64 run;
  LtsDecisionKind kind;
  guint length;
};

#define NAME(id) "(SELECT coalesce(demangled, name) FROM names WHERE id = " id ")"
#define TEXT(id) "(SELECT text FROM texts WHERE id = " id ")"

/* The two kinds of row, in common terms. `m` is the module's row, and `d` the decision's. */
static const struct {
  const char *join;
  const char *callee;
  const char *taken;
  const char *external;
  const char *amount;
  const char *reason;
  const char *place;
  const char *rest; /* Line, whether the cost is partial, and the two GUIDs. */
} kinds[] = {
    [LTS_DECISIONS_IMPORTS] = {"import_rows d ON d.share = m.imports", "d.symbol", "d.imported",
                               "d.source_module ISNULL", "iif(d.is_call, d.size, NULL)",
                               TEXT("d.reason"), TEXT("d.source_module"), "0, 0, 0, 0"},
    [LTS_DECISIONS_INLINES] =
        {"inline_rows d ON d.share = m.outcome", "d.callee", "d.inlined",
         "(d.verdict IN (SELECT verdict FROM verdicts WHERE undefined) AND NOT EXISTS (SELECT 1"
         " FROM import_rows WHERE share = m.imports AND symbol = d.callee"
         " AND source_module NOTNULL))",
         "d.cost",
         "coalesce((SELECT 'not imported: ' || t.text FROM verdicts v, import_rows r, texts t"
         " WHERE v.verdict = d.verdict AND v.undefined AND r.share = m.imports"
         " AND r.symbol = d.callee AND NOT r.imported AND t.id = r.reason"
         " AND coalesce(r.guid = d.callee_guid, 1)),"
         " " TEXT("d.reason") ", (SELECT word FROM verdicts WHERE verdict = d.verdict))",
         TEXT("d.file"),
         "d.line, (SELECT partial FROM verdicts WHERE verdict = d.verdict), d.callee_guid,"
         " d.caller_guid"},
};

static char *dup_order(const LtsDecisionQuery *query) {
  const char *way = query->descending ? "DESC" : "ASC";
  switch (query->order) {
  case LTS_FIELD_CALLEE:
    return g_strdup_printf(NAME("%s") " COLLATE NOCASE %s", kinds[query->kind].callee, way);
  case LTS_FIELD_CALLER:
    return g_strdup_printf(NAME("d.caller") " COLLATE NOCASE %s", way);
  case LTS_FIELD_MODULE:
    return g_strdup_printf(TEXT("m.name") " %s", way);
  case LTS_FIELD_REASON:
    return g_strdup_printf("NOT %s %s, %s %s", kinds[query->kind].taken, way,
                           kinds[query->kind].reason, way);
  case LTS_FIELD_AMOUNT:
    return g_strdup_printf("%s %s NULLS LAST", kinds[query->kind].amount, way);
  case LTS_FIELD_THRESHOLD:
    return g_strdup_printf("iif(%s ISNULL, NULL, d.threshold) %s NULLS LAST",
                           kinds[query->kind].amount, way);
  case LTS_FIELD_PLACE:
    return g_strdup_printf("%s %s NULLS LAST, %s %s", kinds[query->kind].place, way,
                           query->kind == LTS_DECISIONS_INLINES ? "d.line" : "d.position", way);
  default:
    return g_strdup(query->kind == LTS_DECISIONS_IMPORTS ? "m.position, NOT d.is_call, d.position"
                                                         : "m.position, d.position");
  }
}

/* The user's text is the parameter ?2, the symbol ?3 and the module ?4. */
static char *dup_filter(const LtsDecisionQuery *query) {
  const char *callee = kinds[query->kind].callee, *taken = kinds[query->kind].taken;
  GString *filter = g_string_new("m.run = ?1 AND (?4 ISNULL OR m.position = ?4)");
  if (query->result == LTS_RESULT_TAKEN)
    g_string_append_printf(filter, " AND %s", taken);
  else if (query->result != LTS_RESULT_ANY)
    g_string_append_printf(filter, " AND NOT %s AND %s %s", taken,
                           query->result == LTS_RESULT_REFUSED ? "NOT" : "",
                           kinds[query->kind].external);
  if (query->symbol)
    g_string_append_printf(filter, " AND (SELECT id FROM names WHERE name = ?3) IN (%s, d.caller)",
                           callee);
  if (*query->text)
    g_string_append_printf(
        filter,
        " AND (+%s IN matches OR +d.caller IN matches"
        " OR +m.name IN (SELECT id FROM texts WHERE instr(lower(text), lower(?2)))"
        " OR instr(lower(%s), lower(?2)))",
        callee, kinds[query->kind].reason);
  return g_string_free(filter, FALSE);
}

static int check_cancelled(void *cancellable) {
  return g_cancellable_is_cancelled(cancellable);
}

static void choose_rows(LtsDecisionList *list, const LtsDecisionQuery *query) {
  g_autofree char *filter = dup_filter(query);
  g_autofree char *order = dup_order(query);
  g_autofree char *insert =
      g_strdup_printf("WITH matches AS MATERIALIZED (SELECT id FROM names"
                      " WHERE instr(lower(name), lower(?2)) OR instr(lower(demangled), lower(?2)))"
                      " INSERT INTO temp.chosen SELECT m.position, %s, d.position, %s, %s"
                      " FROM module_rows m CROSS JOIN %s WHERE %s ORDER BY %s",
                      kinds[query->kind].callee, kinds[query->kind].amount,
                      kinds[query->kind].taken, kinds[query->kind].join, filter, order);
  lts_sql_run_script(list->store,
                     "CREATE TEMP TABLE chosen (module, callee, position, amount, taken)");
  lts_sql_run(list->store, insert, lts_sql_int(query->run), lts_sql_text(query->text),
              lts_sql_text(query->symbol),
              lts_sql_int(query->module == LTS_NONE ? LTS_SQL_NULL : query->module));
  list->length = (guint)lts_sql_run(list->store, "SELECT max(rowid) FROM temp.chosen");
}

LtsDecisionList *lts_decision_list_open(const char *path, const LtsDecisionQuery *query,
                                        GCancellable *cancellable, GError **error) {
  g_autoptr(LtsDecisionList) list = g_new(LtsDecisionList, 1);
  *list =
      (LtsDecisionList){lts_store_open(path, LTS_STORE_EXISTING, error), query->run, query->kind};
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

static LtsListedDecision read_decision(LtsRows *rows) {
  LtsListedDecision decision = {0};
  decision.callee = lts_rows_text(rows);
  decision.caller = lts_rows_text(rows);
  decision.module = lts_rows_text(rows);
  decision.reason = lts_rows_text(rows);
  decision.place = lts_rows_text(rows);
  decision.taken = lts_rows_int(rows) != 0;
  decision.has_amount = !lts_rows_is_null(rows);
  decision.amount = lts_rows_int(rows);
  decision.threshold = lts_rows_int(rows);
  decision.backend = (LtsModuleId)lts_rows_int(rows);
  decision.position = (guint32)lts_rows_int(rows);
  decision.line = (guint)lts_rows_int(rows);
  decision.is_partial = lts_rows_int(rows) != 0;
  decision.callee_guid = (guint64)lts_rows_int(rows);
  decision.caller_guid = (guint64)lts_rows_int(rows);
  return decision;
}

static guint read_rows(LtsDecisionList *list, guint first, guint count, LtsDecisionFunc func,
                       gpointer data) {
  g_autofree char *select = g_strdup_printf(
      "SELECT %s, %s, %s, %s, %s, c.taken, c.amount, d.threshold, c.module, c.position, %s"
      " FROM temp.chosen c CROSS JOIN module_rows m ON m.run = ?1 AND m.position = c.module"
      " CROSS JOIN %s AND %s = c.callee AND d.position = c.position"
      " WHERE c.rowid > ?2 AND c.rowid <= ?2 + ?3 ORDER BY c.rowid",
      NAME("c.callee"), NAME("d.caller"), TEXT("m.name"), kinds[list->kind].reason,
      kinds[list->kind].place, kinds[list->kind].rest, kinds[list->kind].join,
      kinds[list->kind].callee);
  g_auto(LtsRows) rows = lts_sql_query(list->store, select, lts_sql_int(list->run),
                                       lts_sql_int(first), lts_sql_int(count));
  guint n_read = 0;
  for (; lts_rows_next(&rows); n_read++) {
    LtsListedDecision decision = read_decision(&rows);
    func(&decision, data);
  }
  return n_read;
}

gboolean lts_decision_list_read(LtsDecisionList *list, guint first, guint count,
                                LtsDecisionFunc func, gpointer data, GError **error) {
  lts_sql_begin(list->store, LTS_SQL_READ);
  if (read_rows(list, first, count, func, data) != count)
    lts_sql_abort_deleted(list->store);
  return lts_sql_end(list->store, error);
}

static void read_tallies(LtsStore *store, GArray *tallies) {
  g_auto(LtsRows) rows = lts_sql_query(store, "SELECT amount, taken, count(*) FROM temp.chosen"
                                              " WHERE amount NOTNULL GROUP BY 1, 2 ORDER BY 1");
  while (lts_rows_next(&rows)) {
    LtsTally tally = {0};
    tally.amount = (gint32)lts_rows_int(&rows);
    tally.taken = lts_rows_int(&rows) != 0;
    tally.count = (guint64)lts_rows_int(&rows);
    g_array_append_val(tallies, tally);
  }
}

GArray *lts_decision_list_tally(LtsDecisionList *list, GError **error) {
  g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(LtsTally));
  lts_sql_begin(list->store, LTS_SQL_READ);
  read_tallies(list->store, tallies);
  return lts_sql_end(list->store, error) ? g_steal_pointer(&tallies) : NULL;
}
