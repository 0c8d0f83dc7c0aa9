/* Code sizes as nested rectangles, coloured by their change. Its items are tiles. */
#pragma once

#include "core/analysis/sizes/sizes.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/selection.h"

#define LTS_TYPE_TREEMAP (lts_treemap_get_type())
G_DECLARE_FINAL_TYPE(LtsTreemap, lts_treemap, LTS, TREEMAP, LtsDrawing)

/* `sizes` is an LtsCodeSize array of inputs or of one input's symbols; NULL for none. */
void lts_treemap_set_sizes(LtsTreemap *self, GArray *sizes);
const LtsCodeSize *lts_treemap_get_size(LtsTreemap *self, guint32 tile);
const char *lts_treemap_get_name(const LtsCodeSize *size);
void lts_treemap_select(LtsTreemap *self, LtsSelection selection);
