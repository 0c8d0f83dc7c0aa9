/* How the files of core/store talk to SQLite.
 *
 * All work happens between lts_sql_begin() and lts_sql_end(). The first failure is remembered and
 * turns every later statement into one that does nothing and has no rows, so the code in between
 * needs no checks. lts_sql_end() then rolls back and reports it.
 *
 * Parameters are bound, and columns are read, by their C types:
 *
 *   LtsRows rows = lts_sql_query(store, "SELECT id, label FROM run_rows WHERE mode = ?", mode);
 *   while (lts_rows_next(&rows, &id, &label))
 */
#pragma once

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/store/store.h"

#include <sqlite3.h>

struct LtsStore {
  char *path;       /* As the user named it. */
  char *file;       /* Absolute, and without symbolic links. */
  char *target;     /* See targets.h. */
  int builder_lock; /* A descriptor, or -1. See builder.c. */
  sqlite3 *database;
  GHashTable *statements; /* Those that are prepared, by their text. */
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
/* It fails if the run with that `row` is gone, which would else seem to have decided nothing. */
void lts_sql_begin_reading(LtsStore *store, gint64 run);
gboolean lts_sql_end(LtsStore *store, GError **error);
/* Fails the transaction for a reason of the caller's. */
void lts_sql_fail(LtsStore *store, LtsError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Fails it because the run that is being read is gone. */
void lts_sql_abort_deleted(LtsStore *store);
/* Fails it with SQLite's latest error, unless `status` is a success. */
gboolean lts_sql_check(LtsStore *store, int status);
/* Returns `holds`. Otherwise the rows are damaged, and it fails. */
gboolean lts_sql_expect(LtsStore *store, gboolean holds);

/* `apply(argument),` for each of up to 27 arguments. */
#define LTS_EACH(apply, ...) __VA_OPT__(LTS_RESCAN(LTS_EACH_STEP(apply, __VA_ARGS__)))
#define LTS_EACH_STEP(apply, first, ...) \
  apply(first), __VA_OPT__(LTS_EACH_AGAIN LTS_PARENTHESES(apply, __VA_ARGS__))
#define LTS_EACH_AGAIN() LTS_EACH_STEP
#define LTS_PARENTHESES ()
#define LTS_RESCAN(...) LTS_RESCAN_9(LTS_RESCAN_9(LTS_RESCAN_9(__VA_ARGS__)))
#define LTS_RESCAN_9(...) LTS_RESCAN_3(LTS_RESCAN_3(LTS_RESCAN_3(__VA_ARGS__)))
#define LTS_RESCAN_3(...) LTS_RESCAN_1(LTS_RESCAN_1(LTS_RESCAN_1(__VA_ARGS__)))
#define LTS_RESCAN_1(...) __VA_ARGS__

/* A statement's parameter. What it points to is not copied. */
typedef struct {
  int type; /* SQLITE_INTEGER and so on; 0 ends a list. */
  gint64 integer;
  double real;
  const void *data;
  gsize size;
} LtsSqlValue;

/* As an integer, stands for NULL. So do a NULL text and a zero hash. */
#define LTS_SQL_NULL G_MININT64

static inline LtsSqlValue lts_sql_int(gint64 value) {
  return (LtsSqlValue){value == LTS_SQL_NULL ? SQLITE_NULL : SQLITE_INTEGER, .integer = value};
}

static inline LtsSqlValue lts_sql_real(double value) {
  return (LtsSqlValue){.type = SQLITE_FLOAT, .real = value};
}

static inline LtsSqlValue lts_sql_text(const char *text) {
  return (LtsSqlValue){SQLITE_TEXT, .data = text, .size = text ? strlen(text) : 0};
}

static inline LtsSqlValue lts_sql_bytes(GBytes *bytes) {
  gsize size = g_bytes_get_size(bytes);
  return (LtsSqlValue){SQLITE_BLOB, .data = size ? g_bytes_get_data(bytes, NULL) : "", size};
}

static inline LtsSqlValue lts_sql_hash(const LtsHash *hash) {
  gboolean is_zero = lts_hash_equal(*hash, (LtsHash){0});
  return (LtsSqlValue){is_zero ? SQLITE_NULL : SQLITE_BLOB, .data = hash, sizeof *hash};
}

#define LTS_SQL_VALUE(value)         \
  _Generic(value,                    \
      double: lts_sql_real,          \
      char *: lts_sql_text,          \
      const char *: lts_sql_text,    \
      GBytes *: lts_sql_bytes,       \
      LtsHash *: lts_sql_hash,       \
      const LtsHash *: lts_sql_hash, \
      default: lts_sql_int)(value)
#define LTS_SQL_VALUES(...) ((const LtsSqlValue[]){LTS_EACH(LTS_SQL_VALUE, __VA_ARGS__){0}})

/* They last until the transaction ends, or until the same query is made again. */
typedef struct {
  LtsStore *store;
  sqlite3_stmt *statement;
} LtsRows;

LtsRows lts_sql_query_values(LtsStore *store, const char *sql, const LtsSqlValue *values);
#define lts_sql_query(store, sql, ...) lts_sql_query_values(store, sql, LTS_SQL_VALUES(__VA_ARGS__))
/* The same for a statement with at most one result, an integer. Returns that, or 0. */
gint64 lts_sql_run_values(LtsStore *store, const char *sql, const LtsSqlValue *values);
#define lts_sql_run(store, sql, ...) lts_sql_run_values(store, sql, LTS_SQL_VALUES(__VA_ARGS__))
void lts_sql_run_script(LtsStore *store, const char *script);

/* Where a column is read to. */
typedef struct {
  enum {
    LTS_COLUMN_INT32,
    LTS_COLUMN_INT64,
    LTS_COLUMN_REAL,
    LTS_COLUMN_TEXT,     /* Empty for NULL. Valid until the next row. */
    LTS_COLUMN_NEW_TEXT, /* A copy, or NULL. */
    LTS_COLUMN_NEW_BYTES,
    LTS_COLUMN_HASH,
  } kind;
  void *place; /* NULL ends a list. */
} LtsSqlColumn;

#define LTS_SQL_COLUMN(place)           \
  {_Generic(place,                      \
       gint32 *: LTS_COLUMN_INT32,      \
       guint32 *: LTS_COLUMN_INT32,     \
       gint64 *: LTS_COLUMN_INT64,      \
       guint64 *: LTS_COLUMN_INT64,     \
       double *: LTS_COLUMN_REAL,       \
       const char **: LTS_COLUMN_TEXT,  \
       char **: LTS_COLUMN_NEW_TEXT,    \
       GBytes **: LTS_COLUMN_NEW_BYTES, \
       LtsHash *: LTS_COLUMN_HASH),     \
   (void *)(place)}

/* Reads the next row, if there is one, through a pointer for each of its columns. */
gboolean lts_rows_next_columns(LtsRows *rows, const LtsSqlColumn *columns);
#define lts_rows_next(rows, ...) \
  lts_rows_next_columns(rows, (const LtsSqlColumn[]){LTS_EACH(LTS_SQL_COLUMN, __VA_ARGS__){0}})
