/* A list of any number of rows, which are made only when a table asks for them. */
#pragma once

#include "ui/widgets/table/row.h"

#define LTS_TYPE_ROW_LIST (lts_row_list_get_type())
G_DECLARE_FINAL_TYPE(LtsRowList, lts_row_list, LTS, ROW_LIST, GObject)

typedef LtsRow *(*LtsMakeRowFunc)(gpointer data, guint position);

/* Its rows are those from `first` on. It takes `data`. */
GListModel *lts_row_list_new(guint first, guint n_rows, LtsMakeRowFunc make, gpointer data,
                             GDestroyNotify free_data);
