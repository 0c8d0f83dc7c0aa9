#include "core/store/backends.h"

#include "core/store/tables/sql.h"

LtsRebuilt *lts_store_list_rebuilt(LtsStore *store, gint64 run, GError **error) {
  g_autoptr(LtsRebuilt) rebuilt = g_new(LtsRebuilt, 1);
  *rebuilt =
      (LtsRebuilt){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(
      store, "SELECT module, reason, codegen_skipped FROM backends WHERE run = ? AND NOT reused",
      lts_sql_int(run));
  while (lts_rows_next(&rows)) {
    g_ptr_array_add(rebuilt->names, g_strdup(lts_rows_text(&rows)));
    g_ptr_array_add(rebuilt->reasons, g_strdup(lts_rows_text(&rows)));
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
