/* A table of LtsRow items. It emits "chosen" with a row that the user moves to, "activated" with
 * one that is opened, and "sorted" when a column's title is clicked. */
#pragma once

#include "ui/widgets/table/row.h"

#include <adwaita.h>

#define LTS_TYPE_TABLE_VIEW (lts_table_view_get_type())
G_DECLARE_FINAL_TYPE(LtsTableView, lts_table_view, LTS, TABLE_VIEW, AdwBin)

typedef enum {
  LTS_COLUMN_TEXT,
  LTS_COLUMN_CODE,
  LTS_COLUMN_NUMBER, /* A first click on its title puts the largest first. */
  LTS_COLUMN_TREE,   /* Code, after the arrow that opens a row of a tree. */
  LTS_COLUMN_MODULE, /* Text that is cut in its middle, since labels can differ at either end. */
} LtsColumnKind;

#define LTS_WIDE_COLUMN 8

typedef struct {
  const char *title; /* To pass through _(); NULL ends a list. */
  LtsColumnKind kind;
  double
      width; /* In ems. Columns fit their content; where that is too wide, text keeps about this. */
} LtsColumn;

/* Connects the handlers, which can be NULL, with `owner` as their first argument. */
gpointer lts_table_view_new(const char *accessible_name, const LtsColumn *columns, gpointer owner,
                            GCallback chosen, GCallback activated);
/* The table sorts these itself. */
void lts_table_view_set_rows(LtsTableView *self, GPtrArray *rows);
/* Of those rows; a later call brings back the columns that have been filled. */
void lts_table_view_hide_empty_columns(LtsTableView *self);
/* The owner sorts these: on "sorted" it sets another model. */
void lts_table_view_set_model(LtsTableView *self, GListModel *model);
/* The same for rows that open into their `children`. The first `n_open` levels start open at their
 * first row. */
void lts_table_view_set_tree(LtsTableView *self, GListModel *roots, guint n_open);
GListModel *lts_table_view_get_model(LtsTableView *self);
/* The column that the user sorts by, or -1. */
int lts_table_view_get_order(LtsTableView *self, gboolean *descending);
/* As a click on its title does. */
void lts_table_view_sort(LtsTableView *self, guint column, gboolean descending);
void lts_table_view_show_column(LtsTableView *self, guint column, gboolean is_shown);
/* Only on the screen: it keeps its number. */
void lts_table_view_move_column(LtsTableView *self, guint column, guint place);
/* Gives its title a tooltip. */
void lts_table_view_explain(LtsTableView *self, guint column, const char *text);
/* Marks this text, in any case, in the cells of the next rows, and keeps it in sight where a cell
 * is cut. */
void lts_table_view_mark(LtsTableView *self, const char *text);
/* Highlights a row, or none for GTK_INVALID_LIST_POSITION, without emitting "chosen". */
void lts_table_view_select_row(LtsTableView *self, guint position);
/* The same, and scrolls to it. */
void lts_table_view_reveal_row(LtsTableView *self, guint position);
/* Highlights the first of the rows with this selection, without emitting "chosen". */
void lts_table_view_reveal(LtsTableView *self, LtsSelection selection);
