#include "ui/views/graph/canvas.h"

#include "core/analysis/graph/graph.h"
#include "core/report/graph/words.h"
#include "ui/widgets/widgets.h"

#include <math.h>

#define MARGIN 14
/* Relative to the size at which labels are as large as the interface's text. */
#define LEAST_ZOOM 0.05
#define LEAST_READABLE_ZOOM 0.6
#define COMFORTABLE_ZOOM 0.85
#define MOST_FITTED_ZOOM 1.25
#define MOST_ZOOM 4.0

typedef enum {
  FRAME_READABLE, /* All of the graph if that can be read, and otherwise its focus. */
  FRAME_WHOLE,
  FRAME_BY_USER,
} Framing;

struct _LtsGraphCanvas {
  LtsDrawing parent;
  LtsGraph *graph;
  LtsArcLook *looks;
  GPtrArray *descriptions; /* Of each arc, as it was last judged. */
  Framing framing;
  double scale;
  LtsXy origin;   /* Where the graph's origin is in the widget. */
  guint32 cursor; /* The selected node, which the arrow keys move. */
  guint32 selected_arc;
};

G_DEFINE_FINAL_TYPE(LtsGraphCanvas, lts_graph_canvas, LTS_TYPE_DRAWING)

LtsXy lts_graph_canvas_locate(LtsGraphCanvas *self, LtsXy point) {
  return (LtsXy){self->origin.x + point.x * self->scale, self->origin.y + point.y * self->scale};
}

static LtsXy to_graph(const LtsGraphCanvas *self, LtsXy point) {
  return (LtsXy){(point.x - self->origin.x) / self->scale,
                 (point.y - self->origin.y) / self->scale};
}

static LtsBox get_view(LtsGraphCanvas *self) {
  return (LtsBox){0, 0, gtk_widget_get_width(GTK_WIDGET(self)),
                  gtk_widget_get_height(GTK_WIDGET(self))};
}

static double get_natural_scale(LtsGraphCanvas *self) {
  return lts_widget_get_em(GTK_WIDGET(self)) / LTS_GRAPH_EM;
}

/* Moves the view so that a point of the graph is at a point of the widget. */
static void pin(LtsGraphCanvas *self, LtsXy point, LtsXy at) {
  self->origin = (LtsXy){at.x - point.x * self->scale, at.y - point.y * self->scale};
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The point to centre on, along one axis: the focus, as far as that shows no empty space. */
static double choose_centre(double focus, double extent, double visible) {
  return extent <= visible ? extent / 2 : CLAMP(focus, visible / 2, extent - visible / 2);
}

static void frame(LtsGraphCanvas *self) {
  LtsBox view = lts_box_inset(get_view(self), MARGIN);
  if (!self->graph || self->framing == FRAME_BY_USER || view.width == 0 || view.height == 0)
    return;
  LtsBox bounds = self->graph->bounds;
  double natural = get_natural_scale(self);
  double least = self->framing == FRAME_WHOLE ? LEAST_ZOOM : LEAST_READABLE_ZOOM;
  self->scale = CLAMP(MIN(view.width / bounds.width, view.height / bounds.height), least * natural,
                      MOST_FITTED_ZOOM * natural);
  LtsXy focus = lts_box_get_centre(lts_graph_get_node(self->graph, 0)->box);
  pin(self,
      (LtsXy){choose_centre(focus.x, bounds.width, view.width / self->scale),
              choose_centre(focus.y, bounds.height, view.height / self->scale)},
      lts_box_get_centre(view));
}

static void zoom(gpointer drawing, double factor, LtsXy at) {
  LtsGraphCanvas *self = drawing;
  LtsXy point = to_graph(self, at);
  double natural = get_natural_scale(self);
  self->scale = CLAMP(self->scale * factor, LEAST_ZOOM * natural, MOST_ZOOM * natural);
  self->framing = factor > 0 ? FRAME_BY_USER : FRAME_WHOLE;
  pin(self, point, at);
  frame(self);
}

LtsXy lts_graph_canvas_get_room(LtsGraphCanvas *self) {
  LtsBox view = lts_box_inset(get_view(self), MARGIN);
  double scale = COMFORTABLE_ZOOM * get_natural_scale(self);
  return (LtsXy){view.width / scale, view.height / scale};
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  frame(LTS_GRAPH_CANVAS(widget));
  g_signal_emit_by_name(widget, "resized");
}

static void paint_arcs(LtsGraphCanvas *self, const LtsPainter *painter) {
  guint32 hovered = self->parent.hovered, n_nodes = self->graph->nodes->len;
  for (guint i = 0; i < self->graph->arcs->len; i++) {
    const LtsArc *arc = lts_graph_get_arc(self->graph, i);
    LtsArcLook look = self->looks[i];
    look.emphasised = n_nodes + i == hovered || i == self->selected_arc;
    look.faded = hovered < n_nodes && arc->from != hovered && arc->to != hovered;
    lts_paint_arc(painter, arc, lts_graph_weigh_arc(self->graph, arc), look);
  }
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to) {
  LtsGraphCanvas *self = LTS_GRAPH_CANVAS(widget);
  const LtsGraph *graph = self->graph;
  if (!graph)
    return;
  g_auto(LtsPainter) painter = lts_painter_begin(widget, to);
  cairo_translate(painter.cr, self->origin.x, self->origin.y);
  cairo_scale(painter.cr, self->scale, self->scale);
  painter.em = LTS_GRAPH_EM;
  for (guint i = 0; i < graph->clusters->len; i++)
    lts_paint_cluster(&painter, &g_array_index(graph->clusters, LtsCluster, i));
  paint_arcs(self, &painter);
  for (guint i = 0; i < graph->nodes->len; i++) {
    const LtsNode *node = lts_graph_get_node(graph, i);
    lts_paint_node(
        &painter, node,
        (LtsNodeLook){.selected = i == self->cursor, .hovered = i == self->parent.hovered});
  }
}

static guint32 find(gpointer drawing, LtsXy at) {
  const LtsGraphCanvas *self = drawing;
  if (!self->graph)
    return LTS_NONE;
  guint32 node = lts_graph_find_node_at(self->graph, to_graph(self, at));
  guint32 arc = node == LTS_NONE
                    ? lts_graph_find_arc_at(self->graph, to_graph(self, at), 6 / self->scale)
                    : LTS_NONE;
  return arc == LTS_NONE ? node : self->graph->nodes->len + arc;
}

static char *describe(gpointer drawing, guint32 item) {
  const LtsGraphCanvas *self = drawing;
  guint32 n_nodes = self->graph->nodes->len;
  return item < n_nodes
             ? lts_graph_describe_node(self->graph, lts_graph_get_node(self->graph, item))
             : g_strdup(self->descriptions->pdata[item - n_nodes]);
}

/* The node that is chosen gets the cursor. */
static guint32 get_id(gpointer drawing, guint32 item) {
  LtsGraphCanvas *self = drawing;
  if (item < self->graph->nodes->len)
    self->cursor = item;
  return item;
}

static guint32 get_cursor(gpointer self) {
  return LTS_GRAPH_CANVAS(self)->cursor;
}

static void pan(gpointer drawing, LtsXy by) {
  LtsGraphCanvas *self = drawing;
  self->framing = FRAME_BY_USER;
  pin(self, (LtsXy){0}, (LtsXy){self->origin.x + by.x, self->origin.y + by.y});
}

/* Scrolls as little as it takes to show the cursor's node, and tells screen readers of it. */
static void reveal_cursor(LtsGraphCanvas *self) {
  const LtsNode *node = lts_graph_get_node(self->graph, self->cursor);
  LtsXy centre = lts_box_get_centre(node->box), at = lts_graph_canvas_locate(self, centre);
  LtsBox view = get_view(self);
  double side = MIN(node->box.width * self->scale / 2 + MARGIN, view.width / 2);
  double top = MIN(node->box.height * self->scale / 2 + MARGIN, view.height / 2);
  pin(self, centre,
      (LtsXy){CLAMP(at.x, side, view.width - side), CLAMP(at.y, top, view.height - top)});
  g_autofree char *text = lts_graph_describe_node(self->graph, node);
  lts_widget_describe(GTK_WIDGET(self), text);
}

static gboolean move(gpointer drawing, LtsXy towards, gboolean with_shift) {
  LtsGraphCanvas *self = drawing;
  if (!self->graph)
    return FALSE;
  if (with_shift) {
    pan(self, (LtsXy){-60 * towards.x, -60 * towards.y});
    return TRUE;
  }
  self->cursor = self->cursor == LTS_NONE
                     ? 0
                     : lts_graph_find_node_towards(self->graph, self->cursor, towards);
  reveal_cursor(self);
  if (lts_graph_get_node(self->graph, self->cursor)->kind != LTS_NODE_FOLD)
    lts_drawing_choose(self, self->cursor, FALSE);
  return TRUE;
}

static void finalize(GObject *object) {
  LtsGraphCanvas *self = LTS_GRAPH_CANVAS(object);
  g_clear_pointer(&self->graph, lts_graph_free);
  g_ptr_array_unref(self->descriptions);
  g_free(self->looks);
  G_OBJECT_CLASS(lts_graph_canvas_parent_class)->finalize(object);
}

static void lts_graph_canvas_class_init(LtsGraphCanvasClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  lts_signal_new(class, "resized", G_TYPE_NONE);
  class->parent_class.methods = (LtsDrawingMethods){
      find,           describe, move, get_id, get_cursor, zoom, pan, .pans_vertically = TRUE,
      .least_ems = 6, 6};
}

static void lts_graph_canvas_init(LtsGraphCanvas *self) {
  gtk_widget_set_vexpand(GTK_WIDGET(self), TRUE);
  self->scale = 1;
  self->descriptions = g_ptr_array_new_with_free_func(g_free);
  self->cursor = self->selected_arc = LTS_NONE;
}

/* Keeps the cursor's node, or a fold's anchor, where it is on the screen. */
static void hold_steady(LtsGraphCanvas *self, const LtsGraph *graph) {
  const LtsNode *old = lts_graph_get_node(self->graph, self->cursor == LTS_NONE ? 0 : self->cursor);
  if (old->kind == LTS_NODE_FOLD)
    old = lts_graph_get_node(self->graph, old->anchor);
  guint32 same = lts_graph_find_node(graph, lts_node_get_id(old));
  if (same == LTS_NONE)
    self->framing = FRAME_READABLE;
  else
    pin(self, lts_box_get_centre(lts_graph_get_node(graph, same)->box),
        lts_graph_canvas_locate(self, lts_box_get_centre(old->box)));
}

void lts_graph_canvas_set_graph(LtsGraphCanvas *self, LtsGraph *graph, gboolean steady) {
  if (steady && self->graph)
    hold_steady(self, graph);
  else
    self->framing = FRAME_READABLE;
  g_clear_pointer(&self->graph, lts_graph_free);
  self->graph = graph;
  g_free(self->looks);
  self->looks = g_new0(LtsArcLook, graph->arcs->len);
  self->cursor = self->selected_arc = LTS_NONE;
  lts_drawing_hover(self, LTS_NONE);
  lts_graph_canvas_judge(self, graph->scene->run->link);
  frame(self);
}

const LtsGraph *lts_graph_canvas_get_graph(LtsGraphCanvas *self) {
  return self->graph;
}

void lts_graph_canvas_judge(LtsGraphCanvas *self, const LtsThinLink *link) {
  g_ptr_array_set_size(self->descriptions, 0);
  for (guint i = 0; i < self->graph->arcs->len; i++) {
    const LtsArc *arc = lts_graph_get_arc(self->graph, i);
    LtsFate fate = lts_graph_judge(self->graph, arc, link);
    self->looks[i] = (LtsArcLook){fate, .changed = fate != arc->fate};
    g_ptr_array_add(self->descriptions, lts_graph_describe_arc(self->graph, arc, link));
  }
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const LtsArcLook *lts_graph_canvas_get_looks(LtsGraphCanvas *self) {
  return self->looks;
}

void lts_graph_canvas_select(LtsGraphCanvas *self, guint32 node, guint32 arc) {
  self->cursor = node;
  self->selected_arc = arc;
  if (node != LTS_NONE && gtk_widget_get_width(GTK_WIDGET(self)) > 0)
    reveal_cursor(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
