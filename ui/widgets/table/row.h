/* One row of a table. A row of a paged table is empty until its page has been read, and then emits
 * "filled". */
#pragma once

#include "ui/widgets/selection.h"

#include <gio/gio.h>

#define LTS_TYPE_ROW (lts_row_get_type())
G_DECLARE_FINAL_TYPE(LtsRow, lts_row, LTS, ROW, GObject)

typedef struct {
  char *text;
  double number;     /* What a column of numbers is sorted by. */
  const char *style; /* A CSS class, or NULL. */
} LtsCell;

struct _LtsRow {
  GObject parent;
  GArray *cells; /* LtsCell */
  LtsSelection selection;
  gint64 id;            /* For the table's owner. */
  GListModel *children; /* In a tree, the rows that it opens into, or NULL. It owns them. */
};

/* Rows can be made on any thread. */
LtsRow *lts_row_new(LtsSelection selection);
/* Each adds a cell, and returns it for its `style`. */
LtsCell *lts_row_add_text(LtsRow *self, const char *text);
LtsCell *lts_row_add_number(LtsRow *self, double number, const char *text);
/* Takes the other's content. */
void lts_row_fill(LtsRow *self, LtsRow *other);

/* An empty array that owns its rows. */
GPtrArray *lts_row_array_new(void);
/* Puts the rows with the largest number in a column first. */
void lts_row_array_rank(GPtrArray *rows, guint column);
