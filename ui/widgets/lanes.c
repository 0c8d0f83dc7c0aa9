#include "ui/widgets/lanes.h"

#include "ui/widgets/widgets.h"

#include <math.h>

#define SHORTEST_VIEW_SECONDS 1e-4

struct _LtsLanes {
  GtkWidget parent;
  GPtrArray *titles;
  GArray *bars; /* LtsBar */
  double total; /* These are seconds. */
  double from;
  double span;
  double from_before_drag;
  LtsBox area; /* Of all lanes, as last drawn. */
  double pointer;
  guint32 selected;
};

G_DEFINE_FINAL_TYPE(LtsLanes, lts_lanes, GTK_TYPE_WIDGET)

enum {
  CHOSEN,
  ACTIVATED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static double to_x(const LtsLanes *self, double seconds) {
  return self->area.x + (seconds - self->from) / self->span * self->area.width;
}

/* Cut to the area, and so of no width for a bar that is out of sight. */
static LtsBox locate(const LtsLanes *self, const LtsBar *bar) {
  double height = self->area.height / self->titles->len;
  double left = MAX(to_x(self, bar->start), self->area.x);
  double right = MIN(to_x(self, bar->end), self->area.x + self->area.width);
  double gap = height > 30 ? 6 : 1;
  return (LtsBox){left, round(self->area.y + bar->lane * height), MAX(right - left, 0),
                  round(height - gap)};
}

static void paint_axis(const LtsLanes *self, const LtsPainter *painter) {
  double em = painter->em, step = lts_paint_choose_step(self->span, self->area.width / (7 * em));
  int digits = (int)MAX(ceil(-log10(step) - 1e-9), 0);
  for (gint64 i = (gint64)ceil(self->from / step); (double)i * step < self->from + self->span;
       i++) {
    double x = floor(to_x(self, (double)i * step)) + 0.5;
    lts_paint_use(painter, LTS_COLOUR_TEXT, 0.12);
    lts_paint_line(painter, (LtsXy){x, 0.4 * em}, (LtsXy){x, self->area.y + self->area.height}, 1);
    g_autofree char *text = g_strdup_printf(_("%'.*f s"), digits, (double)i * step);
    lts_paint_use(painter, LTS_COLOUR_TEXT, 0.7);
    if (x + 4 + lts_paint_measure(painter, text, LTS_TEXT_SMALL) < self->area.x + self->area.width)
      lts_paint_text(painter, (LtsBox){x + 4, 0.2 * em, 6 * em, 1.3 * em}, text, LTS_TEXT_SMALL);
  }
}

static void paint_bar(const LtsLanes *self, const LtsPainter *painter, const LtsBar *bar) {
  LtsBox box = locate(self, bar), shape = box;
  if (box.width < 0.05)
    return;
  if (bar->shape == LTS_BAR_LEVEL)
    shape = (LtsBox){round(box.x), box.y + box.height * (1 - bar->share),
                     round(box.x + box.width) - round(box.x), box.height * bar->share};
  else if (bar->shape == LTS_BAR_UNDERLINE)
    shape = (LtsBox){box.x, box.y + box.height + 1, box.width, 2.5};
  lts_paint_use(painter, bar->colour, bar->shape == LTS_BAR_UNDERLINE ? 1 : 0.5);
  if (bar->shape != LTS_BAR_FRAME)
    lts_paint_fill(painter, shape, 0);
  lts_paint_use(painter, LTS_COLOUR_PAPER, 1);
  if (bar->label && box.width > 4)
    lts_paint_fill(painter, (LtsBox){round(box.x + box.width) - 1, box.y, 1, box.height}, 0);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  if (bar->shape == LTS_BAR_FRAME && bar->id == self->selected)
    lts_paint_outline(painter, box, 0, 2);
  if (bar->label && box.width > 2.5 * painter->em && box.height > 0.8 * painter->em)
    lts_paint_text(painter, (LtsBox){box.x + 3, box.y, box.width - 5, box.height}, bar->label,
                   LTS_TEXT_SMALL);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to) {
  LtsLanes *self = LTS_LANES(widget);
  if (self->total <= 0)
    return;
  g_auto(LtsPainter) painter = lts_painter_begin(widget, to);
  double em = painter.em, margin = 0;
  for (guint i = 0; i < self->titles->len; i++)
    margin =
        MAX(margin, lts_paint_measure(&painter, self->titles->pdata[i], LTS_TEXT_SMALL) + 0.5 * em);
  double height = MIN((gtk_widget_get_height(widget) - 2 * em) / self->titles->len, 3 * em);
  self->area =
      (LtsBox){margin + 0.6 * em, 1.7 * em, gtk_widget_get_width(widget) - margin - 1.2 * em,
               height * self->titles->len};
  paint_axis(self, &painter);
  lts_paint_use(&painter, LTS_COLOUR_TEXT, 0.8);
  for (guint i = 0; i < self->titles->len; i += (guint)ceil(em / height))
    lts_paint_text(&painter, (LtsBox){0.6 * em, self->area.y + i * height, margin, height - 4},
                   self->titles->pdata[i], LTS_TEXT_SMALL);
  for (guint i = 0; i < self->bars->len; i++)
    paint_bar(self, &painter, &g_array_index(self->bars, LtsBar, i));
}

static const LtsBar *find_bar(const LtsLanes *self, LtsXy point) {
  for (guint i = self->bars->len; i-- > 0;) {
    const LtsBar *bar = &g_array_index(self->bars, LtsBar, i);
    if (bar->description && lts_box_contains(locate(self, bar), point))
      return bar;
  }
  return NULL;
}

static void show_from(LtsLanes *self, double from) {
  self->from = CLAMP(from, 0, self->total - self->span);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* `anchor` is the share of the width that stays where it is. */
static void zoom_at(LtsLanes *self, double factor, double anchor) {
  double fixed = self->from + anchor * self->span;
  self->span =
      factor > 0 ? MIN(MAX(self->span / factor, SHORTEST_VIEW_SECONDS), self->total) : self->total;
  show_from(self, fixed - anchor * self->span);
}

static void on_motion(LtsLanes *self, double x, double y) {
  const LtsBar *bar = find_bar(self, (LtsXy){x, y});
  self->pointer = x;
  lts_widget_describe(GTK_WIDGET(self), bar ? bar->description : NULL);
}

static gboolean on_scroll(LtsLanes *self, double dx, double dy, GtkEventControllerScroll *scroll) {
  double notch = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? 1 : 0.05;
  zoom_at(self, pow(1.25, -dy * notch), (self->pointer - self->area.x) / MAX(self->area.width, 1));
  show_from(self, self->from + dx * notch * self->span / 10);
  return TRUE;
}

static void on_drag_begin(LtsLanes *self) {
  self->from_before_drag = self->from;
}

static void on_drag(LtsLanes *self, double dx) {
  show_from(self, self->from_before_drag - dx / MAX(self->area.width, 1) * self->span);
}

static void on_click(LtsLanes *self, int n_presses, double x, double y) {
  gtk_widget_grab_focus(GTK_WIDGET(self));
  const LtsBar *bar = find_bar(self, (LtsXy){x, y});
  if (bar && bar->id != LTS_NONE)
    g_signal_emit(self, signals[n_presses == 2 ? ACTIVATED : CHOSEN], 0, bar->id);
}

static gboolean on_key(LtsLanes *self, guint key, guint code, GdkModifierType state) {
  if (state & GDK_ALT_MASK || (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return FALSE;
  show_from(self, self->from + self->span / (key == GDK_KEY_Left ? -5 : 5));
  return TRUE;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
  *minimum = *natural = (int)(8 * lts_widget_get_em(widget));
}

static void clear_bar(gpointer data) {
  g_free(((LtsBar *)data)->label);
  g_free(((LtsBar *)data)->description);
}

static void finalize(GObject *object) {
  g_ptr_array_unref(LTS_LANES(object)->titles);
  g_array_unref(LTS_LANES(object)->bars);
  G_OBJECT_CLASS(lts_lanes_parent_class)->finalize(object);
}

static void lts_lanes_class_init(LtsLanesClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  GTK_WIDGET_CLASS(class)->measure = measure;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "drawing");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new(i == CHOSEN ? "chosen" : "activated", LTS_TYPE_LANES,
                              G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void lts_lanes_init(LtsLanes *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  self->titles = g_ptr_array_new_with_free_func(g_free);
  self->bars = g_array_new(FALSE, FALSE, sizeof(LtsBar));
  g_array_set_clear_func(self->bars, clear_bar);
  self->selected = LTS_NONE;
  gtk_widget_set_focusable(widget, TRUE);
  lts_widget_listen(widget, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  lts_widget_listen(widget, gtk_gesture_click_new(), "released", G_CALLBACK(on_click));
  lts_widget_listen(widget, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
  lts_widget_listen(widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                    "scroll", G_CALLBACK(on_scroll));
  g_signal_connect_swapped(
      lts_widget_listen(widget, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag)),
      "drag-begin", G_CALLBACK(on_drag_begin), self);
}

GtkWidget *lts_lanes_new(const char *accessible_name) {
  return lts_widget_label(lts_widget_style(g_object_new(LTS_TYPE_LANES, NULL), "view"),
                          accessible_name);
}

void lts_lanes_clear(LtsLanes *self) {
  g_ptr_array_set_size(self->titles, 0);
  g_array_set_size(self->bars, 0);
  self->total = self->span = 0;
  show_from(self, 0);
}

guint lts_lanes_add_lane(LtsLanes *self, const char *title) {
  g_ptr_array_add(self->titles, g_strdup(title));
  return self->titles->len - 1;
}

void lts_lanes_add(LtsLanes *self, LtsBar bar) {
  g_array_append_val(self->bars, bar);
  self->span = self->total = MAX(self->total, bar.end);
}

void lts_lanes_select(LtsLanes *self, guint32 id) {
  self->selected = id;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void lts_lanes_zoom(LtsLanes *self, double factor) {
  zoom_at(self, factor, 0.5);
}
