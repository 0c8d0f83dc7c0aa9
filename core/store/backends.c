#include "core/store/backends.h"

#include "core/store/tables/sql.h"

LtsReason *lts_rows_dup_reason(LtsRows *rows) {
  g_autoptr(GBytes) causes = lts_rows_dup_bytes(rows);
  LtsRebuildCause words = {LTS_REBUILD_TEXT, lts_rows_text(rows)};
  return causes && g_bytes_get_size(causes) ? lts_reason_load(causes) : lts_reason_new(&words, 1);
}

LtsRebuilt *lts_store_list_rebuilt(LtsStore *store, gint64 run, GError **error) {
  g_autoptr(LtsRebuilt) rebuilt = g_new(LtsRebuilt, 1);
  *rebuilt = (LtsRebuilt){g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref)};
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(
      store,
      "SELECT (SELECT text FROM texts WHERE id = name), " LTS_REASON_COLUMNS
      ", codegen_skipped FROM module_rows WHERE run = ? AND NOT reused ORDER BY position",
      lts_sql_int(run));
  while (lts_rows_next(&rows)) {
    g_ptr_array_add(rebuilt->names, g_strdup(lts_rows_text(&rows)));
    g_ptr_array_add(rebuilt->reasons, lts_rows_dup_reason(&rows));
    rebuilt->n_skipped += lts_rows_int(&rows) != 0;
  }
  lts_rows_clear(&rows);
  return lts_sql_end(store, error) ? g_steal_pointer(&rebuilt) : NULL;
}

void lts_rebuilt_free(LtsRebuilt *rebuilt) {
  g_ptr_array_unref(rebuilt->names);
  g_ptr_array_unref(rebuilt->reasons);
  g_free(rebuilt);
}
