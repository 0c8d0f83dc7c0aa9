/* How the files of core/store talk to SQLite.
 *
 * All work happens between lts_sql_begin() and lts_sql_end(). The first failure is remembered and
 * turns every later statement into one that does nothing and has no rows, so the code in between
 * needs no checks. lts_sql_end() then rolls back and reports it.
 */
#pragma once

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/usage.h"

#include <sqlite3.h>

typedef struct LtsStore LtsStore;

struct LtsStore {
  char *path;       /* As the user named it. */
  char *file;       /* Absolute, and without symbolic links. */
  int builder_lock; /* A descriptor, or -1. See builder.c. */
  sqlite3 *database;
  GHashTable *statements; /* Those that are prepared and idle, by their text. */
  guint depth;            /* Of lts_sql_begin() calls. */
  GError *failure;
  GError *write_refusal; /* If set, `database` is only a copy of the file, and this is why. */
};

/* Opens `database`. `flags` are added to SQLITE_OPEN_READWRITE. */
void lts_sql_connect(LtsStore *store, const char *file, int flags);

typedef enum {
  LTS_SQL_READ,
  LTS_SQL_WRITE,
} LtsSqlIntent;

/* Pairs can nest; the outermost one is the transaction. */
void lts_sql_begin(LtsStore *store, LtsSqlIntent intent);
gboolean lts_sql_end(LtsStore *store, GError **error);
/* Fails the transaction for a reason of the caller's. Takes `failure`. */
void lts_sql_abort(LtsStore *store, GError *failure);
void lts_sql_fail(LtsStore *store, LtsError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Fails it because rows contradict each other, or because the run that is being read is gone. */
void lts_sql_abort_damaged(LtsStore *store);
void lts_sql_abort_deleted(LtsStore *store);
/* Fails it with SQLite's latest error, unless `status` is a success. */
gboolean lts_sql_check(LtsStore *store, int status);

/* A statement's parameter. What it points to is not copied. */
typedef struct {
  int type; /* SQLITE_INTEGER and so on; 0 ends a list. */
  gint64 integer;
  double real;
  const void *data;
  gsize size;
} LtsSqlValue;

/* As an integer, stands for NULL. */
#define LTS_SQL_NULL G_MININT64

LtsSqlValue lts_sql_int(gint64 value);
LtsSqlValue lts_sql_real(double value);
LtsSqlValue lts_sql_text(const char *text);
LtsSqlValue lts_sql_bytes(GBytes *bytes);
LtsSqlValue lts_sql_hash(const LtsHash *hash); /* A zero hash is NULL. */

typedef struct {
  LtsStore *store;
  sqlite3_stmt *statement;
  int column; /* The one that is read next. */
} LtsRows;

LtsRows lts_sql_query_values(LtsStore *store, const char *sql, const LtsSqlValue *values);
gint64 lts_sql_run_values(LtsStore *store, const char *sql, const LtsSqlValue *values);

#define LTS_SQL_SPLIT(sql, ...) sql, ((const LtsSqlValue[]){__VA_ARGS__})
/* lts_sql_query(store, sql, parameters...) */
#define lts_sql_query(store, ...) lts_sql_query_values(store, LTS_SQL_SPLIT(__VA_ARGS__, {0}))
/* The same for a statement with at most one result, an integer. Returns that, or 0. */
#define lts_sql_run(store, ...) lts_sql_run_values(store, LTS_SQL_SPLIT(__VA_ARGS__, {0}))

void lts_sql_run_script(LtsStore *store, const char *script);
/* Runs an INSERT and returns the new row's id, or 0 if it made none. */
gint64 lts_sql_insert_values(LtsStore *store, const char *sql, const LtsSqlValue *values);
#define lts_sql_insert(store, ...) lts_sql_insert_values(store, LTS_SQL_SPLIT(__VA_ARGS__, {0}))

gboolean lts_rows_next(LtsRows *rows);
void lts_rows_clear(LtsRows *rows);

/* Each reads the row's next column, so call them in statements of their own. */
gboolean lts_rows_is_null(const LtsRows *rows); /* Does not advance. */
gint64 lts_rows_int(LtsRows *rows);
/* A position or an enumerator. One out of range fails the transaction, and reads as 0. */
guint lts_rows_below(LtsRows *rows, guint limit);
double lts_rows_real(LtsRows *rows);
const char *lts_rows_text(LtsRows *rows); /* Empty for NULL. Valid until the next row. */
char *lts_rows_dup_text(LtsRows *rows);   /* NULL for NULL. */
GBytes *lts_rows_dup_bytes(LtsRows *rows);
LtsHash lts_rows_hash(LtsRows *rows);
/* Reads wall_seconds, cpu_seconds, peak_rss_bytes and instructions. */
LtsUsage lts_rows_usage(LtsRows *rows);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsRows, lts_rows_clear)
