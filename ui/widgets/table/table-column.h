/* One column of a table view: its cells, what is marked in them, and how much room it gets. */
#pragma once

#include "ui/widgets/table/table-view.h"

/* Its list keeps it. */
typedef struct {
  GtkWidget *table;
  GtkWidget *list;
  int position;
  LtsColumnKind kind;
  double ems;
  GtkColumnViewColumn *view;
  GtkWidget *title;
  char *longest;      /* Of the texts that it has shown. */
  GHashTable *marked; /* The row of each label that has the mark. */
  char *mark;
  guint n_measured; /* Set it to 0 for other rows. */
  int width;        /* As last given. If the view's differs, the user has dragged it. */
} LtsTableColumn;

/* In pixels. */
typedef struct {
  int least;
  int whole;        /* Nothing is cut at this width. */
  gboolean expands; /* It takes a share of the room that nobody needs. */
} LtsColumnNeed;

/* No column is cut while another has more than it needs. The widths exceed `room` only if the least
 * ones do. */
void lts_columns_share(const LtsColumnNeed *needs, guint n_columns, int room, int *widths);

LtsTableColumn *lts_table_column_append(GtkWidget *table, GtkColumnView *list, int position,
                                        const LtsColumn *spec);
LtsColumnNeed lts_table_column_measure(const LtsTableColumn *column);
void lts_table_column_set_width(LtsTableColumn *column, int width);
void lts_table_column_mark(LtsTableColumn *column, const char *text);

/* `item` is a row, an item of a tree, or NULL. */
LtsRow *lts_table_item_dup_row(gpointer item);
