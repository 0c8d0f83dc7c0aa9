#include "core/store/tallies.h"

#include "core/store/tables/sql.h"

/* SQLite would sort all rows to group them; a hash table does with one pass. */
static void count_inline(GArray *tallies, GHashTable *positions, LtsTally tally) {
  gpointer key = GSIZE_TO_POINTER((guint64)(guint32)tally.amount << 32 | (guint32)tally.threshold);
  gpointer position;
  if (!g_hash_table_lookup_extended(positions, key, NULL, &position)) {
    position = GUINT_TO_POINTER(tallies->len);
    g_hash_table_insert(positions, key, position);
    g_array_append_val(tallies, tally);
  }
  g_array_index(tallies, LtsTally, GPOINTER_TO_UINT(position)).count++;
}

static void tally_inlines(LtsStore *store, gint64 run, GArray *tallies) {
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) refused = g_hash_table_new(NULL, NULL);
  g_auto(LtsRows) rows = lts_sql_query(
      store,
      "SELECT cost, threshold, inlined FROM module_rows m JOIN inline_rows i ON i.share = m.outcome"
      " WHERE run = ? AND verdict IN (?, ?) AND cost NOTNULL",
      lts_sql_int(run), lts_sql_int(LTS_INLINE_DONE), lts_sql_int(LTS_INLINE_TOO_COSTLY));
  while (lts_rows_next(&rows)) {
    LtsTally tally = {0};
    tally.amount = (gint32)lts_rows_int(&rows);
    tally.threshold = (gint32)lts_rows_int(&rows);
    tally.taken = lts_rows_int(&rows) != 0;
    count_inline(tallies, tally.taken ? taken : refused, tally);
  }
}

GArray *lts_store_tally_inlines(LtsStore *store, gint64 run, GError **error) {
  g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(LtsTally));
  lts_sql_begin(store, LTS_SQL_READ);
  tally_inlines(store, run, tallies);
  return lts_sql_end(store, error) ? g_steal_pointer(&tallies) : NULL;
}
