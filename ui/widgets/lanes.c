#include "ui/widgets/lanes.h"

#include "ui/widgets/widgets.h"

#include <math.h>

#define SHORTEST_VIEW_SECONDS 1e-4

struct _LtsLanes {
  LtsDrawing parent;
  GPtrArray *titles;
  GArray *bars; /* LtsBar */
  double total; /* These are seconds. */
  double from;
  double span;
  LtsBox area; /* Of all lanes, as last drawn. */
  guint32 selected;
};

G_DEFINE_FINAL_TYPE(LtsLanes, lts_lanes, LTS_TYPE_DRAWING)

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

static guint32 find(gpointer drawing, LtsXy point) {
  const LtsLanes *self = drawing;
  for (guint i = self->bars->len; i-- > 0;) {
    const LtsBar *bar = &g_array_index(self->bars, LtsBar, i);
    if (bar->description && lts_box_contains(locate(self, bar), point))
      return i;
  }
  return LTS_NONE;
}

static char *describe(gpointer self, guint32 item) {
  return g_strdup(g_array_index(LTS_LANES(self)->bars, LtsBar, item).description);
}

static guint32 get_id(gpointer self, guint32 item) {
  return g_array_index(LTS_LANES(self)->bars, LtsBar, item).id;
}

static void show_from(LtsLanes *self, double from) {
  self->from = CLAMP(from, 0, self->total - self->span);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void zoom(gpointer drawing, double factor, LtsXy at) {
  LtsLanes *self = drawing;
  double anchor = (at.x - self->area.x) / MAX(self->area.width, 1);
  double fixed = self->from + anchor * self->span;
  self->span =
      factor > 0 ? MIN(MAX(self->span / factor, SHORTEST_VIEW_SECONDS), self->total) : self->total;
  show_from(self, fixed - anchor * self->span);
}

static void pan(gpointer drawing, LtsXy by) {
  LtsLanes *self = drawing;
  show_from(self, self->from - by.x / MAX(self->area.width, 1) * self->span);
}

static gboolean move(gpointer self, LtsXy towards, gboolean with_shift) {
  pan(self, (LtsXy){-towards.x * LTS_LANES(self)->area.width / 5});
  return TRUE;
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
  class->parent_class.methods =
      (LtsDrawingMethods){find, describe, move, get_id, .zoom = zoom, pan, .least_ems = 8, 8};
}

static void lts_lanes_init(LtsLanes *self) {
  self->titles = g_ptr_array_new_with_free_func(g_free);
  self->bars = g_array_new(FALSE, FALSE, sizeof(LtsBar));
  g_array_set_clear_func(self->bars, clear_bar);
  self->selected = LTS_NONE;
  gtk_widget_set_vexpand(GTK_WIDGET(self), TRUE);
}

void lts_lanes_clear(LtsLanes *self) {
  lts_drawing_hover(self, LTS_NONE);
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
