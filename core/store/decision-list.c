#include "core/store/decision-list.h"

#include "core/store/tables/sql.h"

#include <string.h>

#define STEPS_BETWEEN_CHECKS 20000

struct LtsDecisionList {
  LtsStore *store;
  gint64 run;
  guint length;
  /* While the rows are chosen: */
  const LtsDecisionQuery *query;
  GHashTable *known[LTS_PART_PLACE + 1]; /* What shows() has answered. */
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
    [LTS_BY_INTEREST] =
        "iif(amount ISNULL OR external, 1 << 40, (partial << 32) + abs(amount - threshold))",
    [LTS_BY_N_TAKEN] = "n_taken ASC",
    [LTS_BY_N_REFUSED] = "n_refused ASC",
    [LTS_BY_N_EXTERNAL] = "n_external ASC",
};

static int check_cancelled(void *cancellable) {
  return g_cancellable_is_cancelled(cancellable);
}

/* shows(part, text): whether it shows the query's text. Each name is asked about only once. */
static void match(sqlite3_context *context, int n_arguments, sqlite3_value **arguments) {
  const LtsDecisionList *list = sqlite3_user_data(context);
  const LtsDecisionQuery *query = list->query;
  LtsDecisionPart part = (LtsDecisionPart)sqlite3_value_int(arguments[0]);
  const char *text = (const char *)sqlite3_value_text(arguments[1]);
  gpointer matches = NULL;
  if (text && !g_hash_table_lookup_extended(list->known[part], text, NULL, &matches)) {
    g_autofree char *shown =
        query->wording ? query->wording(part, text, query->wording_data) : NULL;
    matches = GINT_TO_POINTER(strcasestr(shown ? shown : text, query->text) != NULL);
    if (part != LTS_PART_CALLEE)
      g_hash_table_insert(list->known[part], g_strdup(text), matches);
  }
  sqlite3_result_int(context, matches != NULL);
}

/* number(text): equal for equal texts, while this process lasts. */
static void number(sqlite3_context *context, int n_arguments, sqlite3_value **arguments) {
  sqlite3_result_int64(context, g_quark_from_string((const char *)sqlite3_value_text(*arguments)));
}

/* caller_of(module, position, key): the row of an import has only its caller's name. */
static void find_caller(sqlite3_context *context, int n_arguments, sqlite3_value **arguments) {
  const LtsDecisionQuery *query = ((const LtsDecisionList *)sqlite3_user_data(context))->query;
  const LtsThinLink *link = query->kind == LTS_DECISIONS_IMPORTS ? query->link : NULL;
  guint64 module = (guint64)sqlite3_value_int64(arguments[0]);
  guint64 position = (guint64)sqlite3_value_int64(arguments[1]);
  if (link && module < link->index->n_modules && position < link->imports[module].n_entries)
    sqlite3_result_int64(context,
                         link->index->defs[link->imports[module].entries[position].caller].symbol);
  else
    sqlite3_result_value(context, arguments[2]);
}

static const struct {
  const char *key;
  const char *matches;
} parts[] = {
    [LTS_PART_CALLEE] = {"callee_key", "+callee IN named"},
    [LTS_PART_CALLER] = {"caller_of(module, position, caller_key)", "+caller IN named"},
    [LTS_PART_MODULE] = {"module", "+module_name IN (SELECT id FROM texts WHERE shows(2, text))"},
    [LTS_PART_REASON] = {"number(reason)", "shows(3, reason)"},
    [LTS_PART_PLACE] = {"place", "shows(4, place)"},
};
G_STATIC_ASSERT(LTS_PART_CALLEE == 0 && LTS_PART_MODULE == 2 && LTS_PART_PLACE == 4);

/* Prepares a statement about the query's decisions: `head` comes before FROM, and `tail` last. */
static LtsRows select_decisions(LtsDecisionList *list, const char *head, const char *tail) {
  const LtsDecisionQuery *query = list->query;
  g_autoptr(GString) sql = g_string_new(NULL);
  g_string_printf(sql,
                  "WITH named AS MATERIALIZED (SELECT id FROM names"
                  "  WHERE ?2 != '' AND (?2 IN (name, demangled) OR shows(0, name)))"
                  " %s FROM temp.decisions WHERE run = ?1 AND (?4 ISNULL OR module = ?4) AND %s"
                  " AND (?3 ISNULL OR (SELECT id FROM names WHERE name = ?3) IN (callee, caller))"
                  " AND (?5 ISNULL OR %s = CAST(?5 AS INTEGER)) AND (?2 = ''",
                  head, filters[query->result], parts[query->grouping].key);
  for (LtsDecisionPart part = 0; part <= LTS_PART_PLACE; part++)
    if (!query->is_grouped || part == query->grouping)
      g_string_append_printf(sql, " OR %s", parts[part].matches);
  g_string_append_printf(sql, ") %s", tail);
  return lts_sql_query(list->store, sql->str, query->run, query->text, query->symbol,
                       query->module == LTS_NONE ? LTS_SQL_NULL : query->module, query->member_of);
}

static char *dup_order(const LtsDecisionQuery *query, const char *order) {
  GString *text = g_string_new("ORDER BY ");
  g_string_replace(g_string_append(text, order), " ASC", query->descending ? " DESC" : "", 0);
  return g_string_free(text, FALSE);
}

static void choose_decisions(LtsDecisionList *list) {
  g_autofree char *order = dup_order(list->query, orders[list->query->order]);
  LtsRows insert = select_decisions(
      list, "INSERT INTO temp.chosen (module, callee, position) SELECT module, callee, position",
      order);
  lts_rows_next(&insert);
}

typedef struct {
  gint64 key;
  gint64 module, callee, position; /* Of its first decision. */
  gint64 counts[3];                /* Taken, refused and external. */
  gboolean has_calls;
} Group;

/* A table of Group by key. GROUP BY would sort all decisions, which takes several times as long. */
static GHashTable *count_groups(LtsDecisionList *list) {
  GHashTable *groups = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  g_autofree char *head = g_strdup_printf(
      "SELECT %s, module, callee, position, iif(taken, 0, iif(external, 2, 1)), NOT by_reference",
      parts[list->query->grouping].key);
  LtsRows rows = select_decisions(list, head, "");
  guint result;
  for (Group row = {0}; lts_rows_next(&rows, &row.key, &row.module, &row.callee, &row.position,
                                      &result, &row.has_calls);) {
    Group *group = g_hash_table_lookup(groups, &row);
    if (!group)
      g_hash_table_add(groups, group = g_memdup2(&row, sizeof row));
    group->counts[result]++;
    group->has_calls |= row.has_calls;
  }
  return groups;
}

static void choose_groups(LtsDecisionList *list) {
  const LtsDecisionQuery *query = list->query;
  g_autoptr(GHashTable) groups = count_groups(list);
  lts_sql_run(list->store,
              "CREATE TEMP TABLE counted AS SELECT *, 0 AS has_calls FROM temp.chosen");
  GHashTableIter each;
  g_hash_table_iter_init(&each, groups);
  for (Group *group; g_hash_table_iter_next(&each, (gpointer *)&group, NULL);)
    lts_sql_run(list->store, "INSERT INTO temp.counted VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                group->module, group->callee, group->position, group->key, group->counts[0],
                group->counts[1], group->counts[2], group->has_calls);
  g_autofree char *order = dup_order(
      query, query->order == LTS_BY_INTEREST ? "n_taken + n_refused = 0, NOT has_calls, -n_taken, "
                                               "-n_refused, -n_external, module, position"
                                             : orders[query->order]);
  g_autofree char *insert = g_strdup_printf(
      "INSERT INTO temp.chosen SELECT module, callee, position, key, n_taken, n_refused, n_external"
      " FROM temp.counted %s WHERE ?1 %s %s",
      query->order < LTS_BY_INTEREST ? "CROSS JOIN temp.decisions USING (module, callee, position)"
                                     : "",
      query->order < LTS_BY_INTEREST ? "= run" : "", order);
  lts_sql_run(list->store, insert, query->run);
}

static LtsDecisionList *begin(const char *path, const LtsDecisionQuery *query,
                              GCancellable *cancellable, GError **error) {
  LtsStore *store = lts_store_open(path, LTS_STORE_EXISTING, error);
  if (!store)
    return NULL;
  LtsDecisionList *list = g_new(LtsDecisionList, 1);
  *list = (LtsDecisionList){store, query->run, .query = query};
  for (gsize i = 0; i < G_N_ELEMENTS(list->known); i++)
    list->known[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  /* The rows are read once in order, so a large cache would only grow with them. */
  lts_sql_run_script(store, "PRAGMA cache_size = -2048");
  lts_sql_begin(store, LTS_SQL_READ);
  sqlite3_progress_handler(store->database, STEPS_BETWEEN_CHECKS, check_cancelled, cancellable);
  const int flags = SQLITE_UTF8 | SQLITE_DIRECTONLY;
  lts_sql_check(
      store, sqlite3_create_function(store->database, "shows", 2, flags, list, match, NULL, NULL));
  lts_sql_check(store, sqlite3_create_function(store->database, "number", 1, flags, NULL, number,
                                               NULL, NULL));
  lts_sql_check(store, sqlite3_create_function(store->database, "caller_of", 3, flags, list,
                                               find_caller, NULL, NULL));
  lts_sql_run_script(store, views[query->kind]);
  return list;
}

static gboolean end(LtsDecisionList *list, GError **error) {
  sqlite3_progress_handler(list->store->database, 0, NULL, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(list->known); i++)
    g_clear_pointer(&list->known[i], g_hash_table_unref);
  list->query = NULL;
  return lts_sql_end(list->store, error);
}

LtsDecisionList *lts_decision_list_open(const char *path, const LtsDecisionQuery *query,
                                        GCancellable *cancellable, GError **error) {
  g_autoptr(LtsDecisionList) list = begin(path, query, cancellable, error);
  if (!list)
    return NULL;
  lts_sql_run(
      list->store,
      "CREATE TEMP TABLE chosen (module, callee, position, key, n_taken, n_refused, n_external)");
  if (lts_decision_query_lists_groups(query))
    choose_groups(list);
  else
    choose_decisions(list);
  list->length = (guint)lts_sql_run(list->store, "SELECT max(rowid) FROM temp.chosen");
  return end(list, error) ? g_steal_pointer(&list) : NULL;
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
  g_autoptr(LtsDecisionList) list = begin(path, query, cancellable, error);
  if (!list)
    return NULL;
  g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(LtsTally));
  LtsRows rows = select_decisions(list, "SELECT amount, taken, count(*)",
                                  "AND amount NOTNULL GROUP BY 1, 2 ORDER BY 1");
  for (LtsTally tally = {0}; lts_rows_next(&rows, &tally.amount, &tally.taken, &tally.count);)
    g_array_append_val(tallies, tally);
  return end(list, error) ? g_steal_pointer(&tallies) : NULL;
}
