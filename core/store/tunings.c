#include "core/store/tunings.h"

#include "core/store/tables/sql.h"

gboolean lts_store_save_tuning(LtsStore *store, LtsTuningRow row, const char *record,
                               GError **error) {
  g_autofree char *owner = lts_consent_dup_own_name();
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(
      store,
      "REPLACE INTO tuning_rows VALUES (?, ?, ?, ?, (SELECT max(number) FROM run_rows), ?, ?)",
      row.session, store->target, row.start, row.chosen, owner, record);
  return lts_sql_end(store, error);
}

LtsTuningRow lts_store_find_tuning(LtsStore *store) {
  LtsTuningRow row = {0};
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store,
                               "SELECT session, start_run, chosen_run, last_run FROM tuning_rows"
                               " WHERE target ISNULL OR target = ? ORDER BY session DESC LIMIT 1",
                               store->target);
  lts_rows_next(&rows, &row.session, &row.start, &row.chosen, &row.last);
  lts_sql_end(store, NULL);
  return row;
}

char *lts_store_load_tuning(LtsStore *store, gint64 session, gboolean *is_own, GError **error) {
  g_autofree char *owner = lts_consent_dup_own_name();
  g_autofree char *record = NULL;
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(
      store, "SELECT owner IS ?, record FROM tuning_rows WHERE session = ?", owner, session);
  lts_sql_expect(store, lts_rows_next(&rows, is_own, &record) && record);
  return lts_sql_end(store, error) ? g_steal_pointer(&record) : NULL;
}
