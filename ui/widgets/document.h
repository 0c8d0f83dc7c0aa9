/* A document as widgets. Symbols and modules in it are links that select, so it must be of the
 * run on show. */
#pragma once

#include "core/report/document.h"
#include "ui/widgets/table/row.h"

#include <gtk/gtk.h>

/* A column of widgets, which needs the document no longer. One for a node with a key has that key
 * as its name. */
GtkWidget *lts_document_new(const LtsDoc *document);

/* A table's rows for a table view, which suits thousands of them. After its columns, each row has
 * one more cell with the sentences under it. It can run on any thread. */
GPtrArray *lts_document_list_rows(const LtsDoc *table);
