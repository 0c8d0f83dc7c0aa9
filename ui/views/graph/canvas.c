#include "ui/views/graph/canvas.h"

#include "core/analysis/graph/graph.h"
#include "core/report/graph/words.h"
#include "ui/widgets/widgets.h"

#include <math.h>

#define MARGIN 14
/* Relative to the size at which labels are as large as the interface's text. */
#define LEAST_ZOOM 0.05
#define LEAST_READABLE_ZOOM 0.6
#define MOST_ZOOM 4.0

typedef enum {
  FRAME_READABLE, /* All of the graph if that can be read, and otherwise its focus. */
  FRAME_WHOLE,
  FRAME_BY_USER,
} Framing;

struct _LtsGraphCanvas {
  GtkWidget parent;
  LtsGraph *graph;
  LtsArcLook *looks;
  GPtrArray *descriptions; /* Of each arc, as it was last judged. */
  Framing framing;
  double scale;
  LtsXy origin; /* Where the graph's origin is in the widget. */
  LtsXy origin_before_drag;
  LtsXy pointer;
  guint32 cursor; /* The selected node, which the arrow keys move. */
  guint32 selected_arc;
  guint32 hovered_node;
  guint32 hovered_arc;
};

G_DEFINE_FINAL_TYPE(LtsGraphCanvas, lts_graph_canvas, GTK_TYPE_WIDGET)

enum {
  NODE_CHOSEN,
  NODE_ACTIVATED,
  ARC_CHOSEN,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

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
                      1.1 * natural);
  LtsXy focus = lts_box_get_centre(lts_graph_get_node(self->graph, 0)->box);
  pin(self,
      (LtsXy){choose_centre(focus.x, bounds.width, view.width / self->scale),
              choose_centre(focus.y, bounds.height, view.height / self->scale)},
      lts_box_get_centre(view));
}

static void zoom_at(LtsGraphCanvas *self, double factor, LtsXy at) {
  LtsXy point = to_graph(self, at);
  double natural = get_natural_scale(self);
  self->scale = CLAMP(self->scale * factor, LEAST_ZOOM * natural, MOST_ZOOM * natural);
  self->framing = FRAME_BY_USER;
  pin(self, point, at);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  frame(LTS_GRAPH_CANVAS(widget));
}

static void paint_arcs(LtsGraphCanvas *self, const LtsPainter *painter, gboolean *is_reached) {
  for (guint i = 0; i < self->graph->arcs->len; i++) {
    const LtsArc *arc = lts_graph_get_arc(self->graph, i);
    LtsArcLook look = self->looks[i];
    if (!look.faded)
      is_reached[arc->from] = is_reached[arc->to] = TRUE;
    look.emphasised |= i == self->hovered_arc || i == self->selected_arc;
    look.faded |= self->hovered_node != LTS_NONE && arc->from != self->hovered_node &&
                  arc->to != self->hovered_node;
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
  g_autofree gboolean *is_reached = g_new0(gboolean, graph->nodes->len);
  paint_arcs(self, &painter, is_reached);
  for (guint i = 0; i < graph->clusters->len; i++)
    lts_paint_cluster_label(&painter, &g_array_index(graph->clusters, LtsCluster, i));
  for (guint i = 0; i < graph->nodes->len; i++) {
    const LtsNode *node = lts_graph_get_node(graph, i);
    lts_paint_node(&painter, node,
                   (LtsNodeLook){.selected = i == self->cursor,
                                 .hovered = i == self->hovered_node,
                                 .faded = !is_reached[i] && !node->is_focus});
  }
}

static void on_motion(LtsGraphCanvas *self, double x, double y) {
  self->pointer = (LtsXy){x, y};
  if (!self->graph)
    return;
  LtsXy point = to_graph(self, self->pointer);
  guint32 node = lts_graph_find_node_at(self->graph, point);
  guint32 arc =
      node == LTS_NONE ? lts_graph_find_arc_at(self->graph, point, 6 / self->scale) : LTS_NONE;
  if (node == self->hovered_node && arc == self->hovered_arc)
    return;
  self->hovered_node = node;
  self->hovered_arc = arc;
  g_autofree char *text = NULL;
  if (node != LTS_NONE)
    text = lts_graph_describe_node(self->graph, lts_graph_get_node(self->graph, node));
  else if (arc != LTS_NONE)
    text = g_strdup(self->descriptions->pdata[arc]);
  lts_tooltip_set(GTK_WIDGET(self), text);
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), text ? "pointer" : NULL);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(LtsGraphCanvas *self) {
  self->hovered_node = self->hovered_arc = LTS_NONE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_click(LtsGraphCanvas *self, int n_presses, double x, double y) {
  gtk_widget_grab_focus(GTK_WIDGET(self));
  on_motion(self, x, y);
  if (self->hovered_node != LTS_NONE) {
    self->cursor = self->hovered_node;
    g_signal_emit(self, signals[n_presses == 2 ? NODE_ACTIVATED : NODE_CHOSEN], 0, self->cursor);
  } else if (self->hovered_arc != LTS_NONE) {
    g_signal_emit(self, signals[ARC_CHOSEN], 0, self->hovered_arc);
  }
}

static void on_drag_begin(LtsGraphCanvas *self) {
  self->origin_before_drag = self->origin;
}

static void on_drag(LtsGraphCanvas *self, double dx, double dy, GtkGesture *gesture) {
  if (!gtk_drag_check_threshold(GTK_WIDGET(self), 0, 0, (int)dx, (int)dy))
    return;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->framing = FRAME_BY_USER;
  pin(self, (LtsXy){0}, (LtsXy){self->origin_before_drag.x + dx, self->origin_before_drag.y + dy});
}

static gboolean on_scroll(LtsGraphCanvas *self, double dx, double dy,
                          GtkEventControllerScroll *scroll) {
  if (gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL) {
    zoom_at(self, pow(1.15, -dy), self->pointer);
  } else if (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll)) &
             GDK_CONTROL_MASK) {
    zoom_at(self, pow(1.01, -dy), self->pointer);
  } else {
    self->framing = FRAME_BY_USER;
    pin(self, (LtsXy){0}, (LtsXy){self->origin.x - dx, self->origin.y - dy});
  }
  return TRUE;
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
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                 -1);
}

static void move_cursor(LtsGraphCanvas *self, LtsXy towards, gboolean pan) {
  if (pan) {
    self->framing = FRAME_BY_USER;
    pin(self, (LtsXy){0},
        (LtsXy){self->origin.x - 60 * towards.x, self->origin.y - 60 * towards.y});
    return;
  }
  self->cursor = self->cursor == LTS_NONE
                     ? 0
                     : lts_graph_find_node_towards(self->graph, self->cursor, towards);
  reveal_cursor(self);
  if (lts_graph_get_node(self->graph, self->cursor)->kind != LTS_NODE_FOLD)
    g_signal_emit(self, signals[NODE_CHOSEN], 0, self->cursor);
}

static gboolean on_key(LtsGraphCanvas *self, guint key, guint code, GdkModifierType state) {
  if (!self->graph || state & (GDK_ALT_MASK | GDK_CONTROL_MASK))
    return FALSE;
  LtsXy towards = {(key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                   (key == GDK_KEY_Down) - (key == GDK_KEY_Up)};
  if (towards.x != 0 || towards.y != 0)
    move_cursor(self, towards, state & GDK_SHIFT_MASK);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_space) && self->cursor != LTS_NONE)
    g_signal_emit(self, signals[key == GDK_KEY_space ? NODE_CHOSEN : NODE_ACTIVATED], 0,
                  self->cursor);
  else
    return FALSE;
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
  static const char *const names[] = {"node-chosen", "node-activated", "arc-chosen"};
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "drawing");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new(names[i], LTS_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void lts_graph_canvas_init(LtsGraphCanvas *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  self->scale = 1;
  self->descriptions = g_ptr_array_new_with_free_func(g_free);
  self->cursor = self->selected_arc = self->hovered_node = self->hovered_arc = LTS_NONE;
  gtk_widget_set_focusable(widget, TRUE);
  gpointer motion =
      lts_widget_listen(widget, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gpointer drag =
      lts_widget_listen(widget, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag));
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  lts_widget_listen(widget, gtk_gesture_click_new(), "released", G_CALLBACK(on_click));
  lts_widget_listen(widget, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
  lts_widget_listen(widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                    "scroll", G_CALLBACK(on_scroll));
}

GtkWidget *lts_graph_canvas_new(void) {
  return lts_widget_label(g_object_new(LTS_TYPE_GRAPH_CANVAS, NULL), _("Call graph"));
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
  self->cursor = self->selected_arc = self->hovered_node = self->hovered_arc = LTS_NONE;
  lts_tooltip_set(GTK_WIDGET(self), NULL);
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

void lts_graph_canvas_mark_stale(LtsGraphCanvas *self, guint32 node, gboolean is_stale) {
  lts_graph_get_node(self->graph, node)->is_stale = is_stale;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

LtsArcLook *lts_graph_canvas_get_looks(LtsGraphCanvas *self) {
  return self->looks;
}

void lts_graph_canvas_select(LtsGraphCanvas *self, guint32 node, guint32 arc) {
  self->cursor = node;
  self->selected_arc = arc;
  if (node != LTS_NONE && gtk_widget_get_width(GTK_WIDGET(self)) > 0)
    reveal_cursor(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void lts_graph_canvas_zoom(LtsGraphCanvas *self, double factor) {
  if (factor > 0)
    zoom_at(self, factor, lts_box_get_centre(get_view(self)));
  else
    self->framing = FRAME_WHOLE;
  frame(self);
}
