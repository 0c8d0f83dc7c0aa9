/* Code sizes as nested rectangles, coloured by their change or by their inlined share. Its items
 * are tiles. */
#pragma once

#include "core/analysis/sizes/sizes.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/selection.h"

#define LTS_TYPE_TREEMAP (lts_treemap_get_type())
G_DECLARE_FINAL_TYPE(LtsTreemap, lts_treemap, LTS, TREEMAP, LtsDrawing)

typedef enum {
  LTS_TINT_INLINED,
  LTS_TINT_CHANGE,
} LtsTint;

/* Shows the parts of a folder or an input; NULL for none. */
void lts_treemap_show(LtsTreemap *self, const LtsCodeSize *whole, LtsTint tint,
                      gboolean inlined_is_estimate);
const LtsCodeSize *lts_treemap_get_size(LtsTreemap *self, guint32 tile);
const char *lts_treemap_get_name(const LtsCodeSize *size);
void lts_treemap_select(LtsTreemap *self, LtsSelection selection);
