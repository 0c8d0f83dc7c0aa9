#include "core/store/decision-list.h"

#include "core/store/tables/sql.h"

#include <string.h>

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
  " callee_guid, caller_guid, callee_key, caller_key) AS SELECT "

static const char *const views[] = {
    [LTS_DECISIONS_IMPORTS] = DECISIONS_VIEW
    "run, m.position, name, d.position, caller, threshold,"
    " d.symbol, d.imported, d.source_module ISNULL, NOT d.is_call, iif(d.is_call, d.size, NULL),"
    " (SELECT text FROM texts WHERE id = d.reason),"
    " (SELECT text FROM texts WHERE id = d.source_module), d.position, 0, 0, 0, 0,"
    " coalesce(d.guid, d.symbol), caller"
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
    " is_partial, d.callee_guid, d.caller_guid, d.callee_guid, d.caller_guid FROM run_inline_rows "
    "d",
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
    [LTS_BY_INTEREST] = "external, amount ISNULL, partial, abs(amount - threshold)",
    [LTS_BY_N_TAKEN] = "sum(taken) ASC",
    [LTS_BY_N_REFUSED] = "sum(NOT taken AND NOT external) ASC",
    [LTS_BY_N_EXTERNAL] = "sum(NOT taken AND external) ASC",
};

static int check_cancelled(void *cancellable) {
  return g_cancellable_is_cancelled(cancellable);
}

/* What decides whether a part shows the query's text. Only names are asked about once each. */
typedef struct {
  const LtsDecisionQuery *query;
  GHashTable *known[LTS_PART_PLACE + 1];
} Matcher;

static void match(sqlite3_context *context, int n_arguments, sqlite3_value **arguments) {
  const Matcher *matcher = sqlite3_user_data(context);
  const LtsDecisionQuery *query = matcher->query;
  LtsDecisionPart part = (LtsDecisionPart)sqlite3_value_int(arguments[0]);
  const char *text = (const char *)sqlite3_value_text(arguments[1]);
  gpointer matches = NULL;
  if (text && !g_hash_table_lookup_extended(matcher->known[part], text, NULL, &matches)) {
    g_autofree char *shown =
        query->wording ? query->wording(part, text, query->wording_data) : NULL;
    matches = GINT_TO_POINTER(strcasestr(shown ? shown : text, query->text) != NULL);
    if (part != LTS_PART_CALLEE)
      g_hash_table_insert(matcher->known[part], g_strdup(text), matches);
  }
  sqlite3_result_int(context, matches != NULL);
}

static const struct {
  const char *key;
  const char *matches;
} parts[] = {
    [LTS_PART_CALLEE] = {"callee_key", "+callee IN named"},
    [LTS_PART_CALLER] = {"caller_key", "+caller IN named"},
    [LTS_PART_MODULE] = {"module", "+module_name IN (SELECT id FROM texts WHERE shows(2, text))"},
    [LTS_PART_REASON] = {"reason", "shows(3, reason)"},
    [LTS_PART_PLACE] = {"place", "shows(4, place)"},
};
G_STATIC_ASSERT(LTS_PART_CALLEE == 0 && LTS_PART_MODULE == 2 && LTS_PART_PLACE == 4);

/* Fills the table temp.chosen with `columns` of the query's decisions. `tail` follows WHERE. */
static void choose(LtsDecisionList *list, const LtsDecisionQuery *query, const char *columns,
                   const char *tail) {
  g_autoptr(GString) insert = g_string_new(NULL);
  g_string_printf(insert,
                  "WITH named AS MATERIALIZED (SELECT id FROM names"
                  "  WHERE ?2 != '' AND (?2 IN (name, demangled) OR shows(0, name)))"
                  " INSERT INTO temp.chosen SELECT %s FROM temp.decisions"
                  " WHERE run = ?1 AND (?4 ISNULL OR module = ?4) AND %s"
                  " AND (?3 ISNULL OR (SELECT id FROM names WHERE name = ?3) IN (callee, caller))"
                  " AND (?5 ISNULL OR CAST(%s AS TEXT) = ?5) AND (?2 = ''",
                  columns, filters[query->result], parts[query->grouping].key);
  for (LtsDecisionPart part = 0; part <= LTS_PART_PLACE; part++)
    if (!query->is_grouped || part == query->grouping)
      g_string_append_printf(insert, " OR %s", parts[part].matches);
  g_string_append_printf(insert, ") %s", tail);
  if (query->descending)
    g_string_replace(insert, " ASC", " DESC", 0);
  Matcher matcher = {query};
  for (gsize i = 0; i < G_N_ELEMENTS(matcher.known); i++)
    matcher.known[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  lts_sql_check(list->store, sqlite3_create_function(list->store->database, "shows", 2,
                                                     SQLITE_UTF8 | SQLITE_DIRECTONLY, &matcher,
                                                     match, NULL, NULL));
  lts_sql_run_script(list->store, views[query->kind]);
  lts_sql_run(
      list->store,
      "CREATE TEMP TABLE chosen (module, callee, position, key, n_taken, n_refused, n_external)");
  lts_sql_run(list->store, insert->str, query->run, query->text, query->symbol,
              query->module == LTS_NONE ? LTS_SQL_NULL : query->module, query->member_of);
  for (gsize i = 0; i < G_N_ELEMENTS(matcher.known); i++)
    g_hash_table_unref(matcher.known[i]);
  list->length = (guint)lts_sql_run(list->store, "SELECT max(rowid) FROM temp.chosen");
}

static LtsDecisionList *open_list(const char *path, const LtsDecisionQuery *query,
                                  const char *columns, const char *tail, GCancellable *cancellable,
                                  GError **error) {
  g_autoptr(LtsDecisionList) list = g_new(LtsDecisionList, 1);
  *list = (LtsDecisionList){lts_store_open(path, LTS_STORE_EXISTING, error), query->run};
  if (!list->store)
    return NULL;
  /* The rows are read once in order, so a large cache would only grow with them. */
  lts_sql_run_script(list->store, "PRAGMA cache_size = -2048");
  lts_sql_begin(list->store, LTS_SQL_READ);
  sqlite3_progress_handler(list->store->database, STEPS_BETWEEN_CHECKS, check_cancelled,
                           cancellable);
  choose(list, query, columns, tail);
  sqlite3_progress_handler(list->store->database, 0, NULL, NULL);
  return lts_sql_end(list->store, error) ? g_steal_pointer(&list) : NULL;
}

LtsDecisionList *lts_decision_list_open(const char *path, const LtsDecisionQuery *query,
                                        GCancellable *cancellable, GError **error) {
  if (!lts_decision_query_lists_groups(query)) {
    g_autofree char *order = g_strconcat("ORDER BY ", orders[query->order], NULL);
    return open_list(path, query, "module, callee, position, NULL, 0, 0, 0", order, cancellable,
                     error);
  }
  const char *key = parts[query->grouping].key;
  g_autofree char *columns = g_strdup_printf("module, callee, position, %s, sum(taken), sum(NOT "
                                             "taken AND NOT external), sum(NOT taken AND external)",
                                             key);
  g_autofree char *tail = g_strdup_printf(
      "GROUP BY %s ORDER BY %s", key,
      query->order == LTS_BY_INTEREST
          ? "sum(NOT external) = 0, -sum(taken AND NOT by_reference), -sum(taken), -count(*)"
          : orders[query->order]);
  return open_list(path, query, columns, tail, cancellable, error);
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
      " position, callee_guid, caller_guid, key, n_taken, n_refused, n_external"
      " FROM temp.chosen c CROSS JOIN temp.decisions d USING (module, callee, position)"
      " WHERE run = ?1 AND c.rowid > ?2 AND c.rowid <= ?2 + ?3 ORDER BY c.rowid";
  lts_sql_begin(list->store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(list->store, select, list->run, first, count);
  LtsListedDecision row;
  for (guint i = 0; i < count && !list->store->failure; i++)
    if (lts_rows_next(&rows, &row.callee, &row.caller, &row.module, &row.reason, &row.place,
                      &row.line, &row.taken, &row.has_amount, &row.is_partial, &row.amount,
                      &row.threshold, &row.backend, &row.position, &row.callee_guid,
                      &row.caller_guid, &row.key, &row.n_taken, &row.n_refused, &row.n_external))
      func(&row, data);
    else
      lts_sql_abort_deleted(list->store);
  return lts_sql_end(list->store, error);
}

GArray *lts_decisions_tally(const char *path, const LtsDecisionQuery *query,
                            GCancellable *cancellable, GError **error) {
  g_autoptr(LtsDecisionList) list =
      open_list(path, query, "0, 0, 0, amount, sum(taken), sum(NOT taken), 0",
                "AND amount NOTNULL GROUP BY amount ORDER BY amount", cancellable, error);
  if (!list)
    return NULL;
  g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(LtsTally));
  lts_sql_begin(list->store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(list->store, "SELECT key, n_refused, n_taken FROM temp.chosen");
  for (LtsTally both[] = {{0}, {.taken = TRUE}};
       lts_rows_next(&rows, &both[0].amount, &both[0].count, &both[1].count);) {
    both[1].amount = both[0].amount;
    g_array_append_vals(tallies, both, G_N_ELEMENTS(both));
  }
  return lts_sql_end(list->store, error) ? g_steal_pointer(&tallies) : NULL;
}
