/* Code sizes as nested rectangles, coloured by their change. It emits "chosen" and, for a double
 * click or Enter, "activated", each with a pointer to an LtsCodeSize. */
#pragma once

#include "core/analysis/sizes/sizes.h"
#include "ui/widgets/selection.h"

#include <gtk/gtk.h>

#define LTS_TYPE_TREEMAP (lts_treemap_get_type())
G_DECLARE_FINAL_TYPE(LtsTreemap, lts_treemap, LTS, TREEMAP, GtkWidget)

GtkWidget *lts_treemap_new(void);
/* `sizes` is an LtsCodeSize array of modules or of one module's functions; NULL for none. */
void lts_treemap_set_sizes(LtsTreemap *self, GArray *sizes);
void lts_treemap_select(LtsTreemap *self, LtsSelection selection);
