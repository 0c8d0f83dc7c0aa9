/* The text of a table's cells: how wide it is, how columns share their room, and what is marked. */
#pragma once

#include <gtk/gtk.h>

/* Of a cell or a title, on both sides together, in pixels. */
#define LTS_CELL_PADDING 14

/* In pixels. */
typedef struct {
  int least;
  int whole;        /* Nothing is cut at this width. */
  gboolean expands; /* It takes a share of the room that nobody needs. */
} LtsColumnNeed;

/* No column is cut while another has more than it needs. The widths exceed `room` only if the least
 * ones do. */
void lts_columns_share(const LtsColumnNeed *needs, guint n_columns, int room, int *widths);

/* The width of a cell of `table` with that text. */
int lts_cell_measure(GtkWidget *table, const char *text, gboolean is_code);
/* Where the text has `mark`, which is optional, that is highlighted, and the text starts late
 * enough for it to be within `width`. Returns whether it has. */
gboolean lts_cell_show(GtkInscription *cell, const char *text, const char *mark, gboolean is_code,
                       GtkWidget *table, int width);
