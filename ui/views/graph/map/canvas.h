/* Shows a matrix, and lets the pointer and the keyboard move about in it. The wheel scrolls, and
 * zooms with Ctrl. It emits "moved" where the arrow keys lead, and as any LtsDrawing does. */
#pragma once

#include "ui/views/graph/map/grid.h"
#include "ui/widgets/drawing.h"

#define LTS_TYPE_MAP_CANVAS (lts_map_canvas_get_type())
G_DECLARE_FINAL_TYPE(LtsMapCanvas, lts_map_canvas, LTS, MAP_CANVAS, LtsDrawing)

/* A widget that has the canvas and its scroll bars. */
GtkWidget *lts_map_canvas_frame(LtsMapCanvas *self);

/* Takes the matrix, which has a line at least. */
void lts_map_canvas_set_matrix(LtsMapCanvas *self, LtsMatrix *matrix);
const LtsMatrix *lts_map_canvas_get_matrix(LtsMapCanvas *self);
/* The groups of an item. A header has the group 0 on its other side. */
LtsMapCell lts_map_canvas_get_cell(LtsMapCanvas *self, guint32 item);
/* Marks the cell that is these groups', or that holds them. */
void lts_map_canvas_select(LtsMapCanvas *self, LtsMapCell cell, gboolean scrolls);
/* Where that cell is in the widget. */
LtsBox lts_map_canvas_locate(LtsMapCanvas *self, LtsMapCell cell);
