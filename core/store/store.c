#include "core/store/store.h"

#include "core/base/i18n.h"
#include "core/store/save-run.h"
#include "core/store/tables/builder.h"
#include "core/store/tables/schema.h"

static void finalize_statement(gpointer statement) {
  sqlite3_finalize(statement);
}

static gboolean check_path(const char *path, LtsStoreAccess access, GError **error) {
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return TRUE;
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return lts_fail(error, LTS_ERROR_WORKSPACE,
                    _("%s: this is not a file, so it is no workspace; name one with -w"), path);
  return access == LTS_STORE_CREATE ||
         lts_fail(error, LTS_ERROR_WORKSPACE,
                  _("%s: there is no such workspace; make it with “ltoscope record -- COMMAND”, or "
                    "name another with -w"),
                  path);
}

static void connect_database(LtsStore *store, LtsStoreAccess access) {
  /* An absolute path is never taken for ":memory:" or a URI. */
  g_autofree char *folder = g_get_current_dir();
  g_autofree char *file =
      g_build_filename(g_path_is_absolute(store->path) ? "" : folder, store->path, NULL);
  lts_sql_connect(store, file, access == LTS_STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
  store->file = g_strdup(store->failure ? file : sqlite3_db_filename(store->database, "main"));
}

/* Where this fails, readers still see through such a run, and the next open tries again. */
static void fail_abandoned_runs(LtsStore *store) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, "SELECT id, process FROM run_rows WHERE status = 'running'");
  const char *process;
  for (gint64 id; lts_rows_next(&rows, &id, &process);)
    if (lts_builder_get_state(store, process) == LTS_BUILDER_DEAD)
      lts_store_fail_run(store, id, lts_builder_describe_death(), NULL);
  lts_sql_end(store, NULL);
}

LtsStore *lts_store_open(const char *path, LtsStoreAccess access, GError **error) {
  if (!check_path(path, access, error))
    return NULL;
  g_autoptr(LtsStore) store = g_new0(LtsStore, 1);
  store->path = g_strdup(path);
  store->builder_lock = -1;
  store->statements = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, finalize_statement);
  connect_database(store, access);
  if (!lts_schema_prepare(store, access == LTS_STORE_CREATE, error))
    return NULL;
  fail_abandoned_runs(store);
  return g_steal_pointer(&store);
}

void lts_store_close(LtsStore *store) {
  g_hash_table_unref(store->statements);
  sqlite3_close(store->database);
  g_clear_error(&store->failure);
  g_clear_error(&store->write_refusal);
  if (store->builder_lock >= 0)
    close(store->builder_lock);
  g_free(store->target);
  g_free(store->file);
  g_free(store->path);
  g_free(store);
}

const char *lts_store_get_path(const LtsStore *store) {
  return store->path;
}

GHashTable *lts_store_load_demangled(LtsStore *store, GStringChunk *text, GError **error) {
  g_autoptr(GHashTable) table = g_hash_table_new(g_str_hash, g_str_equal);
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, "SELECT name, demangled FROM names WHERE demangled NOT NULL");
  for (const char *name, *readable; lts_rows_next(&rows, &name, &readable);)
    g_hash_table_insert(table, g_string_chunk_insert(text, name),
                        g_string_chunk_insert(text, readable));
  return lts_sql_end(store, error) ? g_steal_pointer(&table) : NULL;
}

const LtsConsent *lts_store_check_trust(LtsStore *store, gboolean grant, GError **error) {
  g_autofree char *owner = lts_consent_dup_own_name();
  lts_sql_begin(store, grant ? LTS_SQL_WRITE : LTS_SQL_READ);
  if (grant)
    lts_sql_run(store, "UPDATE recipes SET owner = ?1 WHERE owner IS NOT ?1", owner);
  else if (lts_sql_run(store, "SELECT count(*) FROM recipes WHERE owner IS NOT ?", owner))
    lts_sql_fail(store, LTS_ERROR_UNTRUSTED,
                 _("%s was recorded by another user or on another machine, and "
                   "its link can run any code; pass --trust if you trust it"),
                 store->path);
  return lts_sql_end(store, error) ? lts_consent_get(owner) : NULL;
}
