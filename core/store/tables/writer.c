#include "core/store/tables/writer.h"

#include "core/backend/workers/workers.h"
#include "core/base/order.h"

#include <stdlib.h>

/* One statement for many rows costs a third of one for each. */
#define ROWS_PER_STATEMENT 32

LtsWriter lts_writer_start(LtsStore *store) {
  return (LtsWriter){.store = store,
                     .names = g_hash_table_new(g_str_hash, g_str_equal),
                     .texts = g_hash_table_new(g_str_hash, g_str_equal),
                     .keys = g_string_chunk_new(1 << 16),
                     .mangled = g_ptr_array_new(),
                     .cells = g_array_new(FALSE, FALSE, sizeof(gint64))};
}

void lts_writer_clear(LtsWriter *writer) {
  g_ptr_array_unref(writer->mangled);
  g_hash_table_unref(writer->names);
  g_hash_table_unref(writer->texts);
  g_string_chunk_free(writer->keys);
  g_array_unref(writer->cells);
}

static gint64 intern(LtsWriter *writer, GHashTable *ids, const char *insert, const char *select,
                     const char *text) {
  gint64 id = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(ids, text));
  if (id)
    return id;
  char *key = g_string_chunk_insert(writer->keys, text);
  lts_sql_run(writer->store, insert, text);
  if (writer->store->failure || sqlite3_changes(writer->store->database) == 0) {
    id = lts_sql_run(writer->store, select, text);
  } else {
    id = sqlite3_last_insert_rowid(writer->store->database);
    if (ids == writer->names && lts_name_is_mangled(text))
      g_ptr_array_add(writer->mangled, key);
  }
  g_hash_table_insert(ids, key, GSIZE_TO_POINTER(id));
  return id;
}

gint64 lts_intern_name(LtsWriter *writer, const char *name) {
  return intern(writer, writer->names, "INSERT OR IGNORE INTO names (name) VALUES (?)",
                "SELECT id FROM names WHERE name = ?", name);
}

gint64 lts_intern_text(LtsWriter *writer, const char *text) {
  if (!text || !*text)
    return LTS_SQL_NULL;
  return intern(writer, writer->texts, "INSERT OR IGNORE INTO texts (text) VALUES (?)",
                "SELECT id FROM texts WHERE text = ?", text);
}

void lts_writer_demangle(LtsWriter *writer) {
  g_ptr_array_add(writer->mangled, NULL);
  const char **names = (const char **)writer->mangled->pdata;
  GError **failure = &writer->store->failure;
  g_auto(GStrv) readable = *failure ? NULL : lts_demangle_all(names, NULL, failure);
  for (guint i = 0; readable && names[i] && readable[i]; i++)
    lts_sql_run(writer->store, "UPDATE names SET demangled = nullif(?, name) WHERE id = ?",
                readable[i], lts_intern_name(writer, names[i]));
}

void lts_writer_add_cells(LtsWriter *writer, const gint64 *cells, guint n_cells) {
  writer->n_columns = n_cells;
  g_array_append_vals(writer->cells, cells, n_cells);
}

static int compare_keys(gconstpointer first, gconstpointer second) {
  const gint64 *a = first;
  const gint64 *b = second;
  int column = a[1] != b[1] ? 1 : 2;
  return LTS_COMPARE(a[column], b[column]);
}

static char *format_insert(const char *table, guint n_columns, guint n_rows) {
  /* With OR FAIL, SQLite keeps no journal for undoing a single statement. */
  GString *sql = g_string_new(NULL);
  g_string_printf(sql, "INSERT OR FAIL INTO %s VALUES (?", table);
  for (guint cell = 1; cell < n_rows * n_columns; cell++)
    g_string_append(sql, cell % n_columns ? ",?" : "),(?");
  return g_string_free(g_string_append_c(sql, ')'), FALSE);
}

/* Inserts from cell `next` on, as long as there are `n_rows` rows left. */
static void insert_in_steps(LtsWriter *writer, const char *table, guint n_rows, guint *next) {
  guint step = n_rows * writer->n_columns;
  if (*next + step > writer->cells->len)
    return;
  g_autofree char *sql = format_insert(table, writer->n_columns, n_rows);
  LtsRows rows = lts_sql_query(writer->store, sql);
  for (; !writer->store->failure && *next + step <= writer->cells->len; *next += step) {
    for (guint i = 0; i < step; i++) {
      gint64 cell = g_array_index(writer->cells, gint64, *next + i);
      if (cell == LTS_SQL_NULL)
        sqlite3_bind_null(rows.statement, (int)i + 1);
      else
        sqlite3_bind_int64(rows.statement, (int)i + 1, cell);
    }
    lts_sql_check(writer->store, sqlite3_step(rows.statement));
    sqlite3_reset(rows.statement);
  }
}

void lts_writer_flush(LtsWriter *writer, const char *table) {
  if (writer->cells->len == 0)
    return;
  /* In the key's order, every row goes to the end of the table. */
  qsort(writer->cells->data, writer->cells->len / writer->n_columns,
        writer->n_columns * sizeof(gint64), compare_keys);
  guint next = 0;
  insert_in_steps(writer, table, ROWS_PER_STATEMENT, &next);
  insert_in_steps(writer, table, 1, &next);
  g_array_set_size(writer->cells, 0);
}
