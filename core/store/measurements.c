#include "core/store/measurements.h"

#include "core/base/order.h"
#include "core/store/tables/sql.h"

#include <math.h>

/* SQLite stores a NaN as NULL. */
gboolean lts_store_save_trials(LtsStore *store, LtsTrialSession *session, const GArray *rows,
                               GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  if (!session->id)
    session->id = lts_sql_run(store, "SELECT max(session) FROM trial_rows") + 1;
  lts_sql_run(store, "DELETE FROM trial_rows WHERE session = ?", session->id);
  for (guint i = 0; i < rows->len; i++) {
    const LtsTrialRow *row = &g_array_index(rows, LtsTrialRow, i);
    lts_sql_run(store,
                "INSERT INTO trial_rows VALUES (?, ?, ?, nullif(?, 0), ?, nullif(?, 0), ?, ?, ?,"
                " ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                session->id, i, session->command, row->run, row->settings, row->bytes,
                session->benchmark, session->score_kind, row->rounds,
                row->rounds ? row->score : (double)NAN, row->squares, row->margin, row->check_score,
                row->link_seconds, row->verdict, row->failure, &session->inputs,
                &session->workload);
  }
  return lts_sql_end(store, error);
}

GArray *lts_store_recall_trials(LtsStore *store, const LtsTrialSession *session, GError **error) {
  static const char select[] =
      "SELECT run, iif(workload = ?2, rounds, 0), score, squares FROM trial_rows"
      " WHERE inputs = ?1 AND command = 'tune' AND run NOT NULL AND failure ISNULL"
      " ORDER BY workload IS ?2 DESC, session DESC, position";
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(LtsTrialRow));
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, select, &session->inputs, &session->workload);
  for (LtsTrialRow row = {0};
       lts_rows_next(&rows, &row.run, &row.rounds, &row.score, &row.squares);)
    g_array_append_val(found, row);
  return lts_sql_end(store, error) ? g_steal_pointer(&found) : NULL;
}

gboolean lts_store_recall_score(LtsStore *store, gint64 run, LtsTrialRow *row, char **kind) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store,
                               "SELECT rounds, score, squares, score_kind FROM trial_rows"
                               " WHERE run = ? AND rounds ORDER BY session DESC",
                               run);
  gboolean found = lts_rows_next(&rows, &row->rounds, &row->score, &row->squares, kind);
  return lts_sql_end(store, NULL) && found;
}

LtsCallCounts *lts_call_counts_new(void) {
  LtsCallCounts *counts = g_new0(LtsCallCounts, 1);
  counts->calls = g_array_new(FALSE, FALSE, sizeof(LtsCountedCall));
  return counts;
}

void lts_call_counts_free(LtsCallCounts *counts) {
  g_array_unref(counts->calls);
  g_free(counts);
}

gboolean lts_store_save_counts(LtsStore *store, const LtsRun *run, const LtsCallCounts *counts,
                               GError **error) {
  const LtsSymbol *symbols = run->link->index->symbols;
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(store,
              "DELETE FROM count_rows WHERE run IN (SELECT id FROM run_rows WHERE program = ?)",
              &run->info->program);
  for (guint i = 0; i < counts->calls->len; i++) {
    const LtsCountedCall *call = &g_array_index(counts->calls, LtsCountedCall, i);
    lts_sql_run(store,
                "INSERT INTO count_rows VALUES (?, ?, ?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET count = count + excluded.count",
                run->info->row, symbols[call->caller].guid, symbols[call->callee].guid,
                symbols[call->caller].name, symbols[call->callee].name, call->count,
                counts->is_sampled);
  }
  return lts_sql_end(store, error);
}

static int compare_calls(gconstpointer first, gconstpointer second) {
  const LtsCountedCall *a = first, *b = second;
  return a->caller != b->caller ? LTS_COMPARE(a->caller, b->caller)
                                : LTS_COMPARE(a->callee, b->callee);
}

LtsCallCounts *lts_store_load_counts(LtsStore *store, const LtsRun *run, GError **error) {
  g_autoptr(LtsCallCounts) counts = lts_call_counts_new();
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store,
                               "SELECT caller_guid, callee_guid, count, sampled FROM count_rows"
                               " WHERE run IN (SELECT id FROM run_rows WHERE program = ?)",
                               &run->info->program);
  for (guint64 caller, callee, count;
       lts_rows_next(&rows, &caller, &callee, &count, &counts->is_sampled);) {
    LtsCountedCall call = {lts_index_find_symbol(run->link->index, caller),
                           lts_index_find_symbol(run->link->index, callee), count};
    if (call.caller != LTS_NONE && call.callee != LTS_NONE)
      g_array_append_val(counts->calls, call);
  }
  g_array_sort(counts->calls, compare_calls);
  return lts_sql_end(store, error) ? g_steal_pointer(&counts) : NULL;
}

const LtsCountedCall *lts_call_counts_find(const LtsCallCounts *stored, LtsSymbolId caller,
                                           LtsSymbolId callee) {
  guint at;
  return g_array_binary_search(stored->calls, &(LtsCountedCall){caller, callee}, compare_calls, &at)
             ? &g_array_index(stored->calls, LtsCountedCall, at)
             : NULL;
}

gboolean lts_store_save_prices(LtsStore *store, GHashTable *prices, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  GHashTableIter each;
  g_hash_table_iter_init(&each, prices);
  for (gpointer rule, data; g_hash_table_iter_next(&each, &rule, &data);) {
    const LtsCallPrice *price = data;
    lts_sql_run(store, "REPLACE INTO call_price_rows VALUES (?, ?, ?, ?)", (const char *)rule,
                price->calls, price->instructions, price->bytes);
  }
  return lts_sql_end(store, error);
}

gboolean lts_store_find_price(LtsStore *store, const char *rule, LtsCallPrice *price) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(
      store, "SELECT calls, instructions, bytes FROM call_price_rows WHERE rule = ?", rule);
  gboolean found = lts_rows_next(&rows, &price->calls, &price->instructions, &price->bytes);
  return lts_sql_end(store, NULL) && found;
}
