/* Writes the large tables, whose cells are all integers: text is interned first. */
#pragma once

#include "core/store/tables/sql.h"

typedef struct LtsWriter LtsWriter;

/* It lives within one transaction. */
LtsWriter *lts_writer_new(LtsStore *store);
void lts_writer_free(LtsWriter *writer);
LtsStore *lts_writer_get_store(const LtsWriter *writer);

/* The ids of a symbol's name, and of other text. Text that is NULL or empty is LTS_SQL_NULL. */
gint64 lts_writer_intern_name(LtsWriter *writer, const char *name);
gint64 lts_writer_intern_text(LtsWriter *writer, const char *text);

/* Collects a row. Its first three cells are the table's key, or begin with it. */
void lts_writer_add_cells(LtsWriter *writer, const gint64 *cells, guint n_cells);
#define lts_writer_add_row(writer, ...)                       \
  lts_writer_add_cells(writer, (const gint64[]){__VA_ARGS__}, \
                       sizeof((const gint64[]){__VA_ARGS__}) / sizeof(gint64))
/* Inserts the rows that were collected, all of one share. */
void lts_writer_flush(LtsWriter *writer, const char *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWriter, lts_writer_free)
