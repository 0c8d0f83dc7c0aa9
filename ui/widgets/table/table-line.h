/* The widget that shows one row of a table view.
 *
 * A list makes widgets for some 200 rows whatever its height. With one for each cell, as
 * GtkColumnView has, filling a table would stall the window. So a line draws its cells. */
#pragma once

#include "ui/widgets/table/table-column.h"

#define LTS_TYPE_TABLE_LINE (lts_table_line_get_type())
G_DECLARE_FINAL_TYPE(LtsTableLine, lts_table_line, LTS, TABLE_LINE, GtkWidget)

/* Makes the lines of a list, for an array of LtsTableColumn. */
GtkListItemFactory *lts_table_line_new_factory(GPtrArray *columns);
/* The cells with their titles, as a screen reader gets them. */
char *lts_table_line_dup_text(LtsTableLine *self);

/* `item` is a row, an item of a tree, or NULL. */
LtsRow *lts_table_item_dup_row(gpointer item);
