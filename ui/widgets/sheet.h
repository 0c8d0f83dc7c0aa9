/* A table of LtsRow items. It emits "chosen" with a row that the user moves to, "activated" with
 * one that is opened, and "sorted" when a column's title is clicked. */
#pragma once

#include "ui/widgets/row.h"

#include <adwaita.h>

#define LTS_TYPE_SHEET (lts_sheet_get_type())
G_DECLARE_FINAL_TYPE(LtsSheet, lts_sheet, LTS, SHEET, AdwBin)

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

GtkWidget *lts_sheet_new(const char *accessible_name, const LtsColumn *columns);
/* The table sorts these itself. */
void lts_sheet_set_rows(LtsSheet *self, GPtrArray *rows);
/* Of those rows; a later call brings back the columns that have been filled. */
void lts_sheet_hide_empty_columns(LtsSheet *self);
/* The owner sorts these: on "sorted" it sets another model. */
void lts_sheet_set_model(LtsSheet *self, GListModel *model);
GListModel *lts_sheet_get_model(LtsSheet *self);
/* The column that the user sorts by, or -1. */
int lts_sheet_get_order(LtsSheet *self, gboolean *descending);
/* Highlights the first of the rows with this selection, without emitting "chosen". */
void lts_sheet_reveal(LtsSheet *self, LtsSelection selection);
