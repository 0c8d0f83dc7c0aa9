/* Draws a graph that has been laid out, and lets the pointer and the keyboard move about in it.
 * Its items are the nodes, and then the arcs. */
#pragma once

#include "ui/views/graph/paint.h"
#include "ui/widgets/drawing.h"

#define LTS_TYPE_GRAPH_CANVAS (lts_graph_canvas_get_type())
G_DECLARE_FINAL_TYPE(LtsGraphCanvas, lts_graph_canvas, LTS, GRAPH_CANVAS, LtsDrawing)

/* Takes the graph. The view stays as it is, around the node that the user was at, if `steady`. */
void lts_graph_canvas_set_graph(LtsGraphCanvas *self, LtsGraph *graph, gboolean steady);
const LtsGraph *lts_graph_canvas_get_graph(LtsGraphCanvas *self);

/* Recolours the arcs for another thin link. Nothing moves. */
void lts_graph_canvas_judge(LtsGraphCanvas *self, const LtsThinLink *link);
/* One for each arc. */
const LtsArcLook *lts_graph_canvas_get_looks(LtsGraphCanvas *self);
/* Either can be LTS_NONE. */
void lts_graph_canvas_select(LtsGraphCanvas *self, guint32 node, guint32 arc);

/* The size of a graph that fills it and is easily read. It emits "resized" when that changes. */
LtsXy lts_graph_canvas_get_room(LtsGraphCanvas *self);
/* Where a point of the graph is in the widget. */
LtsXy lts_graph_canvas_locate(LtsGraphCanvas *self, LtsXy point);
