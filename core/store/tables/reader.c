#include "core/store/tables/reader.h"

LtsReader lts_reader_start(GStringChunk *text) {
  return (LtsReader){text, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
}

void lts_reader_clear(LtsReader *reader) {
  g_hash_table_unref(reader->names);
  g_hash_table_unref(reader->texts);
}

static const char *look_up(LtsReader *reader, GHashTable *known, const char *select,
                           LtsRows *rows) {
  gint64 id = lts_rows_int(rows);
  const char *text = id ? g_hash_table_lookup(known, GSIZE_TO_POINTER(id)) : "";
  if (text)
    return text;
  g_auto(LtsRows) found = lts_sql_query(rows->store, select, lts_sql_int(id));
  text = lts_rows_next(&found) ? g_string_chunk_insert(reader->text, lts_rows_text(&found)) : "";
  g_hash_table_insert(known, GSIZE_TO_POINTER(id), (gpointer)text);
  return text;
}

const char *lts_reader_name(LtsReader *reader, LtsRows *rows) {
  return look_up(reader, reader->names, "SELECT name FROM names WHERE id = ?", rows);
}

const char *lts_reader_text(LtsReader *reader, LtsRows *rows) {
  return look_up(reader, reader->texts, "SELECT text FROM texts WHERE id = ?", rows);
}
