#include "core/store/tables/sql.h"

#include "core/base/i18n.h"

#include <string.h>

#define LOCK_WAIT_MILLISECONDS (120 * 1000)

/* The journal is SQLite's plain one, not a write-ahead log: the workspace stays one file, can be
 * read where nothing can be written, and a run's new pages go to the disk once. */
void lts_sql_connect(LtsStore *store, const char *file, int flags) {
  flags |= SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  if (!lts_sql_check(store, sqlite3_open_v2(file, &store->database, flags, NULL)))
    return;
  sqlite3_busy_timeout(store->database, LOCK_WAIT_MILLISECONDS);
  /* The file may come from anyone. */
  sqlite3_db_config(store->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(store->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config(store->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  lts_sql_run_script(store, "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16384");
}

void lts_sql_fail(LtsStore *store, LtsError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!store->failure)
    store->failure = g_error_new_valist(LTS_ERROR, (int)code, format, arguments);
  va_end(arguments);
}

static const char *describe_status(LtsStore *store, int status) {
  switch (status & 0xff) {
  case SQLITE_NOTADB:
    return _("this file is not an ltoscope workspace; name another with -w");
  case SQLITE_CORRUPT:
    return _("the workspace is damaged; restore a copy, or delete it and record the link again");
  case SQLITE_FULL:
    return _("the disk is full, so nothing was changed; free some space and try again");
  case SQLITE_READONLY:
    return _("the workspace or its folder is read-only; copy it to a place that you can write to");
  case SQLITE_BUSY:
    return _("another program keeps the workspace locked; close it and try again");
  case SQLITE_CANTOPEN:
  case SQLITE_IOERR:
    if (sqlite3_system_errno(store->database) != 0)
      return g_strerror(sqlite3_system_errno(store->database));
    return sqlite3_errstr(status);
  default:
    return sqlite3_errmsg(store->database);
  }
}

gboolean lts_sql_check(LtsStore *store, int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
    return TRUE;
  lts_sql_fail(store, LTS_ERROR_WORKSPACE, "%s: %s", store->path, describe_status(store, status));
  return FALSE;
}

gboolean lts_sql_expect(LtsStore *store, gboolean holds) {
  return lts_sql_check(store, holds ? SQLITE_OK : SQLITE_CORRUPT);
}

void lts_sql_abort_deleted(LtsStore *store) {
  lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("%s: the run has been deleted"), store->path);
}

void lts_sql_begin(LtsStore *store, LtsSqlIntent intent) {
  if (intent == LTS_SQL_WRITE && store->write_refusal)
    lts_sql_fail(store, LTS_ERROR_WORKSPACE, "%s", store->write_refusal->message);
  /* A writer takes its lock at once, since SQLite cannot wait for it in mid-transaction. */
  if (store->depth++ == 0)
    lts_sql_run(store, intent == LTS_SQL_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
}

void lts_sql_begin_reading(LtsStore *store, gint64 run) {
  lts_sql_begin(store, LTS_SQL_READ);
  if (!lts_sql_run(store, "SELECT id FROM run_rows WHERE id = ?", run))
    lts_sql_abort_deleted(store);
}

gboolean lts_sql_end(LtsStore *store, GError **error) {
  gboolean outermost = --store->depth == 0;
  if (outermost) {
    /* A query that was not read to its end would keep the file locked. */
    for (sqlite3_stmt *next = NULL;
         store->database && (next = sqlite3_next_stmt(store->database, next));)
      sqlite3_reset(next);
    lts_sql_run(store, "COMMIT");
  }
  if (!store->failure)
    return TRUE;
  g_propagate_error(error, g_error_copy(store->failure));
  if (outermost) {
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    g_clear_error(&store->failure);
  }
  return FALSE;
}

static int bind_value(sqlite3_stmt *statement, int position, const LtsSqlValue *value) {
  switch (value->type) {
  case SQLITE_INTEGER:
    return sqlite3_bind_int64(statement, position, value->integer);
  case SQLITE_FLOAT:
    return sqlite3_bind_double(statement, position, value->real);
  case SQLITE_TEXT:
    return sqlite3_bind_text64(statement, position, value->data, value->size, SQLITE_STATIC,
                               SQLITE_UTF8);
  case SQLITE_BLOB:
    return sqlite3_bind_blob64(statement, position, value->data, value->size, SQLITE_STATIC);
  default:
    return sqlite3_bind_null(statement, position);
  }
}

LtsRows lts_sql_query_values(LtsStore *store, const char *sql, const LtsSqlValue *values) {
  sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
  if (!statement && !store->failure &&
      lts_sql_check(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)))
    g_hash_table_insert(store->statements, (gpointer)sqlite3_sql(statement), statement);
  sqlite3_reset(statement);
  for (int i = 0; !store->failure && values[i].type; i++)
    lts_sql_check(store, bind_value(statement, i + 1, &values[i]));
  return (LtsRows){store, statement};
}

gint64 lts_sql_run_values(LtsStore *store, const char *sql, const LtsSqlValue *values) {
  LtsRows rows = lts_sql_query_values(store, sql, values);
  gint64 result = 0;
  lts_rows_next(&rows, &result);
  sqlite3_reset(rows.statement);
  return result;
}

void lts_sql_run_script(LtsStore *store, const char *script) {
  if (!store->failure)
    lts_sql_check(store, sqlite3_exec(store->database, script, NULL, NULL, NULL));
}

static void read_column(sqlite3_stmt *row, int position, LtsSqlColumn column) {
  if (column.kind == LTS_COLUMN_INT32) {
    *(gint32 *)column.place = sqlite3_column_int(row, position);
  } else if (column.kind == LTS_COLUMN_INT64) {
    *(gint64 *)column.place = sqlite3_column_int64(row, position);
  } else if (column.kind == LTS_COLUMN_REAL) {
    *(double *)column.place = sqlite3_column_double(row, position);
  } else if (column.kind == LTS_COLUMN_TEXT || column.kind == LTS_COLUMN_NEW_TEXT) {
    const char *text = (const char *)sqlite3_column_text(row, position);
    const char *borrowed = text ? text : "";
    *(const char **)column.place = column.kind == LTS_COLUMN_TEXT ? borrowed : g_strdup(text);
  } else {
    const void *data = sqlite3_column_blob(row, position);
    gsize size = (gsize)sqlite3_column_bytes(row, position);
    if (column.kind == LTS_COLUMN_NEW_BYTES)
      *(GBytes **)column.place = g_bytes_new(data, size);
    else
      memcpy(column.place, size == sizeof(LtsHash) ? data : &(const LtsHash){0}, sizeof(LtsHash));
  }
}

gboolean lts_rows_next_columns(LtsRows *rows, const LtsSqlColumn *columns) {
  int status = rows->store->failure ? SQLITE_DONE : sqlite3_step(rows->statement);
  if (!lts_sql_check(rows->store, status) || status != SQLITE_ROW)
    return FALSE;
  for (int i = 0; columns[i].place; i++)
    read_column(rows->statement, i, columns[i]);
  return TRUE;
}
