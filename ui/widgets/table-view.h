/* A table of LtsRow items. It emits "chosen" with a row that the user moves to, "activated" with
 * one that is opened, and "sorted" when a column's title is clicked. */
#pragma once

#include "ui/widgets/row.h"

#include <adwaita.h>

#define LTS_TYPE_TABLE_VIEW (lts_table_view_get_type())
G_DECLARE_FINAL_TYPE(LtsTableView, lts_table_view, LTS, TABLE_VIEW, AdwBin)

typedef enum {
  LTS_COLUMN_TEXT,
  LTS_COLUMN_CODE,
  LTS_COLUMN_NUMBER,
} LtsColumnKind;

#define LTS_WIDE_COLUMN 8

typedef struct {
  const char *title; /* To pass through _(); NULL ends a list. */
  LtsColumnKind kind;
  double width; /* In ems. Wide columns of text and code share what is left over. */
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
GListModel *lts_table_view_get_model(LtsTableView *self);
/* The column that the user sorts by, or -1. */
int lts_table_view_get_order(LtsTableView *self, gboolean *descending);
/* Highlights the first of the rows with this selection, without emitting "chosen". */
void lts_table_view_reveal(LtsTableView *self, LtsSelection selection);
