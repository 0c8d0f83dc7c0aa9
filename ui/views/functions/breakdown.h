/* The pane under the table of functions: one function's inlined code, from one side at a time. */
#pragma once

#include "core/analysis/sizes/breakdown.h"
#include "ui/views/view.h"
#include "ui/widgets/table/table-view.h"

#define LTS_TYPE_BREAKDOWN_PANE (lts_breakdown_pane_get_type())
G_DECLARE_FINAL_TYPE(LtsBreakdownPane, lts_breakdown_pane, LTS, BREAKDOWN_PANE, GtkBox)

/* The handlers get the owner and a row, whose `id` is its function's GUID. */
LtsBreakdownPane *lts_breakdown_pane_new(gpointer owner, GCallback chosen, GCallback activated);
/* Both are optional. */
void lts_breakdown_pane_show(LtsBreakdownPane *self, LtsFunctionTable *table,
                             const LtsFunction *function);
/* A function that has nothing on that side is shown from another. */
void lts_breakdown_pane_prefer(LtsBreakdownPane *self, LtsBreakdownKind kind);
/* The same by the word of a look, which can be NULL. Returns whether that names a side. */
gboolean lts_breakdown_pane_prefer_named(LtsBreakdownPane *self, const char *name);
