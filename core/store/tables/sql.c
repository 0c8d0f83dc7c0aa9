#include "core/store/tables/sql.h"

#include "core/base/i18n.h"

#include <string.h>

enum {
  LOCK_WAIT_MILLISECONDS = 120 * 1000,
};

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

void lts_sql_abort(LtsStore *store, GError *failure) {
  if (store->failure)
    g_error_free(failure);
  else
    store->failure = failure;
}

void lts_sql_fail(LtsStore *store, LtsError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lts_sql_abort(store, g_error_new_valist(LTS_ERROR, (int)code, format, arguments));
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

void lts_sql_abort_damaged(LtsStore *store) {
  lts_sql_check(store, SQLITE_CORRUPT);
}

void lts_sql_abort_deleted(LtsStore *store) {
  lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("%s: the run has been deleted"), store->path);
}

void lts_sql_begin(LtsStore *store, LtsSqlIntent intent) {
  if (intent == LTS_SQL_WRITE && store->write_refusal)
    lts_sql_abort(store, g_error_copy(store->write_refusal));
  /* A writer takes its lock at once, since SQLite cannot wait for it in mid-transaction. */
  if (store->depth++ == 0)
    lts_sql_run(store, intent == LTS_SQL_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
}

gboolean lts_sql_end(LtsStore *store, GError **error) {
  gboolean outermost = --store->depth == 0;
  if (outermost)
    lts_sql_run(store, "COMMIT");
  if (!store->failure)
    return TRUE;
  g_propagate_error(error, g_error_copy(store->failure));
  if (outermost) {
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    g_clear_error(&store->failure);
  }
  return FALSE;
}

LtsSqlValue lts_sql_int(gint64 value) {
  return (LtsSqlValue){.type = value == LTS_SQL_NULL ? SQLITE_NULL : SQLITE_INTEGER,
                       .integer = value};
}

LtsSqlValue lts_sql_real(double value) {
  return (LtsSqlValue){.type = SQLITE_FLOAT, .real = value};
}

LtsSqlValue lts_sql_text(const char *text) {
  if (!text)
    return (LtsSqlValue){.type = SQLITE_NULL};
  return (LtsSqlValue){.type = SQLITE_TEXT, .data = text, .size = strlen(text)};
}

LtsSqlValue lts_sql_bytes(GBytes *bytes) {
  gsize size = g_bytes_get_size(bytes);
  return (LtsSqlValue){
      .type = SQLITE_BLOB, .data = size ? g_bytes_get_data(bytes, NULL) : "", .size = size};
}

LtsSqlValue lts_sql_hash(const LtsHash *hash) {
  if (lts_hash_equal(*hash, (LtsHash){0}))
    return (LtsSqlValue){.type = SQLITE_NULL};
  return (LtsSqlValue){.type = SQLITE_BLOB, .data = hash, .size = sizeof *hash};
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
  LtsRows rows = {.store = store};
  if (store->failure)
    return rows;
  if (!g_hash_table_steal_extended(store->statements, sql, NULL, (gpointer *)&rows.statement))
    lts_sql_check(store, sqlite3_prepare_v2(store->database, sql, -1, &rows.statement, NULL));
  for (int i = 0; rows.statement && values[i].type; i++)
    lts_sql_check(store, bind_value(rows.statement, i + 1, &values[i]));
  return rows;
}

gboolean lts_rows_next(LtsRows *rows) {
  if (rows->store->failure)
    return FALSE;
  rows->column = 0;
  int status = sqlite3_step(rows->statement);
  return lts_sql_check(rows->store, status) && status == SQLITE_ROW;
}

void lts_rows_clear(LtsRows *rows) {
  sqlite3_stmt *statement = g_steal_pointer(&rows->statement);
  if (!statement)
    return;
  sqlite3_reset(statement);
  g_hash_table_replace(rows->store->statements, (gpointer)sqlite3_sql(statement), statement);
}

gint64 lts_sql_run_values(LtsStore *store, const char *sql, const LtsSqlValue *values) {
  g_auto(LtsRows) rows = lts_sql_query_values(store, sql, values);
  return lts_rows_next(&rows) ? lts_rows_int(&rows) : 0;
}

gint64 lts_sql_insert_values(LtsStore *store, const char *sql, const LtsSqlValue *values) {
  lts_sql_run_values(store, sql, values);
  if (store->failure || sqlite3_changes(store->database) == 0)
    return 0;
  return sqlite3_last_insert_rowid(store->database);
}

void lts_sql_run_script(LtsStore *store, const char *script) {
  if (!store->failure)
    lts_sql_check(store, sqlite3_exec(store->database, script, NULL, NULL, NULL));
}

gboolean lts_rows_is_null(const LtsRows *rows) {
  return sqlite3_column_type(rows->statement, rows->column) == SQLITE_NULL;
}

gint64 lts_rows_int(LtsRows *rows) {
  return sqlite3_column_int64(rows->statement, rows->column++);
}

guint lts_rows_below(LtsRows *rows, guint limit) {
  gint64 value = lts_rows_int(rows);
  if (value >= 0 && value < limit)
    return (guint)value;
  lts_sql_abort_damaged(rows->store);
  return 0;
}

double lts_rows_real(LtsRows *rows) {
  return sqlite3_column_double(rows->statement, rows->column++);
}

const char *lts_rows_text(LtsRows *rows) {
  const char *text = (const char *)sqlite3_column_text(rows->statement, rows->column++);
  return text ? text : "";
}

char *lts_rows_dup_text(LtsRows *rows) {
  return g_strdup((const char *)sqlite3_column_text(rows->statement, rows->column++));
}

GBytes *lts_rows_dup_bytes(LtsRows *rows) {
  const void *data = sqlite3_column_blob(rows->statement, rows->column);
  return g_bytes_new(data, (gsize)sqlite3_column_bytes(rows->statement, rows->column++));
}

LtsHash lts_rows_hash(LtsRows *rows) {
  LtsHash hash = {0};
  const void *data = sqlite3_column_blob(rows->statement, rows->column);
  if (sqlite3_column_bytes(rows->statement, rows->column++) == sizeof hash)
    memcpy(&hash, data, sizeof hash);
  return hash;
}

static gint64 read_measure(LtsRows *rows) {
  gboolean missing = lts_rows_is_null(rows);
  gint64 value = lts_rows_int(rows);
  return missing ? LTS_UNMEASURED : value;
}

LtsUsage lts_rows_usage(LtsRows *rows) {
  LtsUsage usage = {0};
  usage.wall_seconds = lts_rows_real(rows);
  usage.cpu_seconds = lts_rows_real(rows);
  usage.peak_rss_bytes = read_measure(rows);
  usage.instructions = read_measure(rows);
  return usage;
}
