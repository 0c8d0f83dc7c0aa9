#include "ui/widgets/drawing.h"

#include "ui/widgets/widgets.h"

#include <math.h>

G_DEFINE_ABSTRACT_TYPE(LtsDrawing, lts_drawing, GTK_TYPE_WIDGET)

static const LtsDrawingMethods *get_class(gpointer self) {
  return &((const LtsDrawingClass *)G_OBJECT_GET_CLASS(self))->methods;
}

void lts_drawing_hover(gpointer self, guint32 item) {
  if (item == ((LtsDrawing *)self)->hovered)
    return;
  ((LtsDrawing *)self)->hovered = item;
  g_autofree char *text = item == LTS_NONE ? NULL : get_class(self)->describe(self, item);
  lts_tooltip_set(self, text);
  lts_widget_describe(self, text);
  gtk_widget_set_cursor_from_name(self, text ? "pointer" : NULL);
  gtk_widget_queue_draw(self);
}

void lts_drawing_choose(gpointer self, guint32 item, gboolean activates) {
  guint32 id =
      item != LTS_NONE && get_class(self)->get_id ? get_class(self)->get_id(self, item) : item;
  if (id != LTS_NONE)
    g_signal_emit_by_name(self, activates ? "activated" : "chosen", id);
}

static void on_motion(LtsDrawing *self, double x, double y) {
  self->pointer = (LtsXy){x, y};
  lts_drawing_hover(self, get_class(self)->find(self, self->pointer));
}

static void on_leave(LtsDrawing *self) {
  lts_drawing_hover(self, LTS_NONE);
}

static void on_click(LtsDrawing *self, int n_presses, double x, double y) {
  gtk_widget_grab_focus(GTK_WIDGET(self));
  on_motion(self, x, y);
  lts_drawing_choose(self, self->hovered, n_presses == 2);
}

static gboolean on_key(LtsDrawing *self, guint key, guint code, GdkModifierType state) {
  const LtsDrawingMethods *class = get_class(self);
  if (state & (GDK_ALT_MASK | GDK_CONTROL_MASK))
    return FALSE;
  LtsXy towards = {(key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                   (key == GDK_KEY_Down) - (key == GDK_KEY_Up)};
  if (towards.x != 0 || (towards.y != 0 && class->pans_vertically))
    return class->move(self, towards, state & GDK_SHIFT_MASK);
  if (key != GDK_KEY_Return && key != GDK_KEY_space)
    return FALSE;
  lts_drawing_choose(self, class->get_cursor ? class->get_cursor(self) : self->hovered,
                     key == GDK_KEY_Return);
  return TRUE;
}

static void on_drag_begin(LtsDrawing *self) {
  self->dragged = (LtsXy){0};
}

static void on_drag(LtsDrawing *self, double dx, double dy, GtkGesture *gesture) {
  gboolean has_begun = self->dragged.x != 0 || self->dragged.y != 0;
  if (!has_begun && !gtk_drag_check_threshold(GTK_WIDGET(self), 0, 0, (int)dx, (int)dy))
    return;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  get_class(self)->pan(self, (LtsXy){dx - self->dragged.x, dy - self->dragged.y});
  self->dragged = (LtsXy){dx, dy};
}

static gboolean on_scroll(LtsDrawing *self, double dx, double dy,
                          GtkEventControllerScroll *scroll) {
  const LtsDrawingMethods *class = get_class(self);
  GdkModifierType state =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
  gboolean zooms = is_wheel || state & GDK_CONTROL_MASK || !class->pans_vertically;
  if (zooms)
    class->zoom(self, pow(is_wheel ? 1.2 : 1.01, -dy), self->pointer);
  class->pan(self, (LtsXy){is_wheel ? -60 * dx : -dx, zooms ? 0 : -dy});
  return TRUE;
}

static void zoom(GSimpleAction *action, GVariant *factor, gpointer self) {
  get_class(self)->zoom(
      self, g_variant_get_double(factor),
      (LtsXy){gtk_widget_get_width(self) / 2.0, gtk_widget_get_height(self) / 2.0});
}

void lts_drawing_add_zoom(gpointer self, GtkWidget *toolbar) {
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(group), &(GActionEntry){"zoom", zoom, "d"}, 1, self);
  gtk_widget_insert_action_group(toolbar, "drawing", G_ACTION_GROUP(group));
  lts_add_tool(toolbar, "zoom-out-symbolic", _("Zoom Out"), "drawing.zoom(0.8)", "<Control>minus");
  lts_add_tool(toolbar, "zoom-in-symbolic", _("Zoom In"), "drawing.zoom(1.25)",
               "<Control>plus|<Control>equal");
  lts_add_tool(toolbar, "zoom-fit-best-symbolic", _("Fit"), "drawing.zoom(0.0)", "<Control>0");
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
  *minimum = (int)(get_class(widget)->least_ems * lts_widget_get_em(widget));
  *natural = (int)(get_class(widget)->natural_ems * lts_widget_get_em(widget));
}

static void lts_drawing_class_init(LtsDrawingClass *class) {
  GTK_WIDGET_CLASS(class)->measure = measure;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "drawing");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
  lts_signal_new(class, "chosen", G_TYPE_UINT);
  lts_signal_new(class, "activated", G_TYPE_UINT);
}

static void lts_drawing_init(LtsDrawing *self) {
  self->hovered = LTS_NONE;
}

gpointer lts_drawing_new(GType type, const char *accessible_name, gpointer owner, GCallback chosen,
                         GCallback activated) {
  GtkWidget *self = g_object_new(type, "focusable", TRUE, NULL);
  lts_connect(
      lts_widget_listen(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion)),
      "leave", G_CALLBACK(on_leave), self);
  lts_widget_listen(self, gtk_gesture_click_new(), "released", G_CALLBACK(on_click));
  lts_widget_listen(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
  if (get_class(self)->zoom) {
    lts_connect(lts_widget_listen(self, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag)),
                "drag-begin", G_CALLBACK(on_drag_begin), self);
    lts_widget_listen(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                      "scroll", G_CALLBACK(on_scroll));
  }
  lts_connect(self, "chosen", chosen, owner);
  lts_connect(self, "activated", activated, owner);
  return lts_widget_label(lts_widget_style(self, "view"), accessible_name);
}
