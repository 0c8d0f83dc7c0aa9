#include "core/store/tables/schema.h"

#include "core/base/i18n.h"
#include "core/formats/name-forms.h"
#include "core/store/resources.h"

#define APPLICATION_ID 0x4c544f53 /* "LTOS" */

/* Script N leads from format N to N + 1, and format 0 is an empty file. The script of a
 * format that has been released never changes. */
static const char *const migrations[] = {
    "/format-1.sql",
    "/format-2.sql",
};

#define LATEST_FORMAT ((gint64)G_N_ELEMENTS(migrations))

/* A resource that is not compressed lies in the program itself, and so outlasts its GBytes. */
const char *lts_schema_get_script(const char *name) {
  g_autoptr(GBytes) script = g_resource_lookup_data(lts_schema_get_resource(), name, 0, NULL);
  return g_bytes_get_data(script, NULL);
}

static gint64 read_format(LtsStore *store, gboolean may_create) {
  gint64 format = lts_sql_run(store, "PRAGMA user_version");
  gint64 application = lts_sql_run(store, "PRAGMA application_id");
  if (application == 0 && format == 0 &&
      !lts_sql_run(store, "SELECT count(*) FROM sqlite_schema")) {
    if (!may_create)
      lts_sql_fail(store, LTS_ERROR_WORKSPACE,
                   _("%s: this file is empty, not a workspace; record a link "
                     "with “ltoscope record -- COMMAND”"),
                   store->path);
  } else if (application != APPLICATION_ID || format < 1) {
    lts_sql_check(store, SQLITE_NOTADB);
  } else if (format > LATEST_FORMAT) {
    lts_sql_fail(store, LTS_ERROR_WORKSPACE,
                 _("%s: this workspace is from a newer release (format %d, and "
                   "this one reads up to %d); update ltoscope"),
                 store->path, (int)format, (int)LATEST_FORMAT);
  }
  return store->failure ? LATEST_FORMAT : format;
}

/* Drops the views that views.sql makes, and none that a user has added. */
static void drop_views(LtsStore *store) {
  static const char select[] = "SELECT group_concat('DROP VIEW ' || name, ';') FROM sqlite_schema"
                               " WHERE type = 'view' AND instr(?, 'CREATE VIEW ' || name || ' AS')";
  LtsRows rows = lts_sql_query(store, select, lts_schema_get_script("/views.sql"));
  g_autofree char *drops = NULL;
  lts_rows_next(&rows, &drops);
  sqlite3_reset(rows.statement);
  lts_sql_run_script(store, drops ? drops : "");
}

/* demangle_again(name, demangled), in SQL. It needs no worker, since reading runs nothing. */
static void demangle_again(sqlite3_context *context, int n_arguments, sqlite3_value **arguments) {
  const char *name = (const char *)sqlite3_value_text(arguments[0]);
  g_autofree char *rust = name ? lts_name_demangle_rust(name) : NULL;
  g_autoptr(GString) text =
      g_string_new(rust ? rust : (const char *)sqlite3_value_text(arguments[1]));
  lts_demangled_bound(text);
  sqlite3_result_text(context, text->str, -1, SQLITE_TRANSIENT);
}

/* One transaction, so the file is of the old format or of the new, whatever happens. */
static gboolean migrate(LtsStore *store, gboolean may_create, GError **error) {
  sqlite3_create_function(store->database, "demangle_again", 2, SQLITE_UTF8, NULL, demangle_again,
                          NULL, NULL);
  lts_sql_begin(store, LTS_SQL_WRITE);
  drop_views(store);
  /* Another process may have done the work while this one waited for the lock. */
  for (gint64 format = read_format(store, may_create); format < LATEST_FORMAT; format++)
    lts_sql_run_script(store, lts_schema_get_script(migrations[format]));
  lts_sql_run_script(store, lts_schema_get_script("/views.sql"));
  g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                           APPLICATION_ID, (int)LATEST_FORMAT);
  lts_sql_run_script(store, stamp);
  return lts_sql_end(store, error);
}

/* Goes on with a temporary copy of the file, which SQLite deletes when it is closed. */
static void switch_to_copy(LtsStore *store) {
  g_hash_table_remove_all(store->statements);
  sqlite3 *original = g_steal_pointer(&store->database);
  lts_sql_connect(store, "", SQLITE_OPEN_CREATE);
  sqlite3_backup *backup = sqlite3_backup_init(store->database, "main", original, "main");
  lts_sql_check(store, backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR);
  sqlite3_backup_finish(backup);
  sqlite3_close(original);
}

gboolean lts_schema_prepare(LtsStore *store, gboolean may_create, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 format = read_format(store, may_create);
  if (!lts_sql_end(store, error))
    return FALSE;
  if (format == 0) {
    /* Deleted runs give their pages back. This counts only before the first table is made. */
    lts_sql_run_script(store, "PRAGMA auto_vacuum = FULL");
    return migrate(store, may_create, error);
  }
  g_autoptr(GError) refusal = NULL;
  if (format == LATEST_FORMAT || migrate(store, may_create, &refusal))
    return TRUE;
  /* An old file that cannot be written is still read, and by the code that reads all others. */
  switch_to_copy(store);
  if (!migrate(store, may_create, error))
    return FALSE;
  store->write_refusal = g_steal_pointer(&refusal);
  return TRUE;
}
