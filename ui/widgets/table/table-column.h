/* One column of a table view: its text, what is marked in that, and how much room it gets. */
#pragma once

#include "ui/widgets/table/table-view.h"

/* On each side of a cell's text, in pixels. */
#define LTS_CELL_MARGIN 6

typedef struct {
  GtkWidget *table; /* It has the cells' font. */
  int position;
  LtsColumnKind kind;
  double ems;
  GtkColumnViewColumn *view; /* Of the header. */
  GtkWidget *title;
  char *longest; /* Of the texts that it has shown. */
  char *mark;
  guint n_measured; /* Set it to 0 for other rows. */
  int width;        /* As last given. If the view's differs, the user has dragged it. */
  int x, room;      /* Its place on the screen. A hidden one has no room. */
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

LtsTableColumn *lts_table_column_append(GtkWidget *table, GtkColumnView *header, int position,
                                        const LtsColumn *spec);
void lts_table_column_free(LtsTableColumn *column);
/* It is to show this text, at that depth of a tree. */
void lts_table_column_note(LtsTableColumn *column, const char *text, guint depth);
/* Cut to `width`. Where the text has the mark, that is highlighted and kept in sight. */
PangoLayout *lts_table_column_lay_out(const LtsTableColumn *column, const char *text, int width);
int lts_table_column_measure_height(const LtsTableColumn *column);
LtsColumnNeed lts_table_column_measure(const LtsTableColumn *column);
void lts_table_column_set_width(LtsTableColumn *column, int width);
void lts_table_column_mark(LtsTableColumn *column, const char *text);
