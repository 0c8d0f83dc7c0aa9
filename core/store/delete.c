/* Deleting runs. */
#include "core/base/i18n.h"
#include "core/store/save-run.h"
#include "core/store/tables/schema.h"

/* Leaves `ids` with the numbers of the runs that went. */
static void delete_rows(LtsStore *store, GArray *ids) {
  /* All are looked up first: deleting one changes which is the latest. */
  g_autoptr(GArray) asked = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (guint i = 0; i < ids->len; i++) {
    g_autoptr(LtsRunInfo) info =
        lts_store_load_run_info(store, g_array_index(ids, gint64, i), NULL);
    if (info && info->status == LTS_RUN_RUNNING && !info->is_built_elsewhere)
      lts_sql_fail(store, LTS_ERROR_WORKSPACE,
                   _("run %d is still being built; stop its build first"), (int)info->id);
    else if (info)
      g_array_append_val(asked, info->id);
  }
  g_array_set_size(ids, 0);
  for (guint i = 0; i < asked->len; i++)
    if (lts_sql_run(store, "DELETE FROM run_rows WHERE id = ? RETURNING id",
                    g_array_index(asked, gint64, i)))
      g_array_append_val(ids, g_array_index(asked, gint64, i));
}

static gint64 count_bytes(LtsStore *store) {
  return lts_sql_run(store, "PRAGMA page_count") * lts_sql_run(store, "PRAGMA page_size");
}

gboolean lts_store_delete_runs(LtsStore *store, GArray *ids, guint64 *freed_bytes, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  gint64 before = count_bytes(store);
  delete_rows(store, ids);
  lts_schema_run_script(store, "/sweep.sql");
  if (!lts_sql_end(store, error))
    return FALSE;
  /* The commit gave the empty pages back. This packs the half-empty ones too, if there is room. */
  sqlite3_exec(store->database, "VACUUM", NULL, NULL, NULL);
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 after = count_bytes(store);
  *freed_bytes = (guint64)MAX(before - after, 0);
  return lts_sql_end(store, error);
}
