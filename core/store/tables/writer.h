/* Writes the large tables, whose cells are all integers: text is interned first. */
#pragma once

#include "core/store/tables/sql.h"

/* It lives within one transaction. */
typedef struct {
  LtsStore *store;
  GHashTable *names; /* From each that was met to its id. */
  GHashTable *texts;
  GStringChunk *keys;
  GPtrArray *mangled; /* The new names that still lack their readable forms. */
  GArray *cells;      /* gint64 */
  guint n_columns;
} LtsWriter;

LtsWriter lts_writer_start(LtsStore *store);
void lts_writer_clear(LtsWriter *writer);

/* The ids of a symbol's name, and of other text. Text that is NULL or empty is LTS_SQL_NULL. */
gint64 lts_intern_name(LtsWriter *writer, const char *name);
gint64 lts_intern_text(LtsWriter *writer, const char *text);
/* Stores the new names' readable forms, so that a workspace needs no LLVM to be searched. */
void lts_writer_demangle(LtsWriter *writer);

/* Collects a row. Its first three cells are the table's key, or begin with it. */
void lts_writer_add_cells(LtsWriter *writer, const gint64 *cells, guint n_cells);
#define lts_writer_add_row(writer, ...)                       \
  lts_writer_add_cells(writer, (const gint64[]){__VA_ARGS__}, \
                       sizeof((const gint64[]){__VA_ARGS__}) / sizeof(gint64))
/* Inserts the rows that were collected, all of one share. */
void lts_writer_flush(LtsWriter *writer, const char *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsWriter, lts_writer_clear)
