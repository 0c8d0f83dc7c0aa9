#include "core/store/demangled.h"

#include "core/backend/workers/workers.h"
#include "core/store/tables/sql.h"

GHashTable *lts_store_load_demangled(LtsStore *store, GStringChunk *text, GError **error) {
  g_autoptr(GHashTable) table = g_hash_table_new(g_str_hash, g_str_equal);
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, "SELECT name, demangled FROM names WHERE demangled NOT NULL");
  while (lts_rows_next(&rows)) {
    char *name = g_string_chunk_insert(text, lts_rows_text(&rows));
    g_hash_table_insert(table, name, g_string_chunk_insert(text, lts_rows_text(&rows)));
  }
  lts_rows_clear(&rows);
  return lts_sql_end(store, error) ? g_steal_pointer(&table) : NULL;
}

static GStrv list_mangled(LtsStore *store, gint64 known, GArray *ids) {
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  g_auto(LtsRows) rows =
      lts_sql_query(store, "SELECT id, name FROM names WHERE id > ?", lts_sql_int(known));
  while (lts_rows_next(&rows)) {
    gint64 id = lts_rows_int(&rows);
    const char *name = lts_rows_text(&rows);
    if (!lts_name_is_mangled(name))
      continue;
    g_array_append_val(ids, id);
    g_strv_builder_add(names, name);
  }
  return g_strv_builder_end(names);
}

void lts_store_add_demangled(LtsStore *store, gint64 known) {
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_auto(GStrv) names = list_mangled(store, known, ids);
  GError *failure = NULL;
  g_auto(GStrv) readable = lts_demangle_all((const char *const *)names, NULL, &failure);
  if (!readable) {
    lts_sql_abort(store, failure);
    return;
  }
  for (guint i = 0; i < ids->len && readable[i]; i++)
    lts_sql_run(store, "UPDATE names SET demangled = nullif(?, name) WHERE id = ?",
                lts_sql_text(readable[i]), lts_sql_int(g_array_index(ids, gint64, i)));
}
