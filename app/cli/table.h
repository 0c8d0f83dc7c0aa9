/* Text in aligned columns. */
#pragma once

#include <glib.h>

typedef struct LtsTable LtsTable;

/* `alignment` has a letter for each column: `l` for text, `r` for figures. The last can be `w`,
 * for sentences, which are wrapped on a terminal. */
LtsTable *lts_table_new(const char *alignment);
void lts_table_free(LtsTable *table);

/* Takes one text for each column, and copies them. A heading is a row like any other. */
void lts_table_add_cells(LtsTable *table, const char *const *cells, guint n_cells);
#define lts_table_add_row(table, ...)                       \
  lts_table_add_cells(table, (const char *[]){__VA_ARGS__}, \
                      sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

/* Prints to standard output, every line after `indent`. */
void lts_table_print(const LtsTable *table, const char *indent);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTable, lts_table_free)
