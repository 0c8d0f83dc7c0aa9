#include "ui/widgets/plot.h"

#include "ui/widgets/widgets.h"

#include <math.h>

typedef struct {
  const char *title;
  LtsUnit unit;
  double low;
  double high;
} Scale;

struct _LtsPlot {
  LtsDrawing parent;
  GArray *marks; /* LtsMark */
  Scale x;
  Scale y;
  LtsBox area; /* Inside the axes, as last drawn. */
};

G_DEFINE_FINAL_TYPE(LtsPlot, lts_plot, LTS_TYPE_DRAWING)

static const LtsMark *get_mark(const GArray *marks, guint i) {
  return &g_array_index(marks, LtsMark, i);
}

/* No measurement is below zero. */
static double get_lowest(const LtsMark *mark) {
  return MAX(mark->y - mark->margin, MIN(mark->y, 0));
}

static void include(Scale *scale, double value) {
  scale->low = MIN(scale->low, value);
  scale->high = MAX(scale->high, value);
}

static void pad(Scale *scale, double below, double above) {
  double span = scale->high - scale->low;
  if (span <= 0)
    span = scale->unit != LTS_UNIT_COUNT && scale->high != 0 ? fabs(scale->high) : 10;
  scale->low -= span * below;
  scale->high += span * above;
}

static void choose_ranges(LtsPlot *self) {
  self->x.low = self->y.low = G_MAXDOUBLE;
  self->x.high = self->y.high = -G_MAXDOUBLE;
  gboolean has_bars = FALSE;
  for (guint i = 0; i < self->marks->len; i++) {
    const LtsMark *mark = get_mark(self->marks, i);
    include(&self->x, mark->x - mark->width / 2);
    include(&self->x, mark->x + mark->width / 2);
    if (!mark->is_rule) {
      include(&self->y, get_lowest(mark));
      include(&self->y, mark->y + mark->margin);
    }
    if (mark->width > 0) {
      include(&self->y, mark->base);
      has_bars = TRUE;
    }
  }
  pad(&self->x, has_bars ? 0.01 : 0.05, has_bars ? 0.01 : 0.05);
  pad(&self->y, has_bars ? 0 : 0.15, 0.15);
}

static LtsXy locate(const LtsPlot *self, double x, double y) {
  return (LtsXy){self->area.x + self->area.width * (x - self->x.low) / (self->x.high - self->x.low),
                 self->area.y +
                     self->area.height * (self->y.high - y) / (self->y.high - self->y.low)};
}

static LtsBox locate_bar(const LtsPlot *self, const LtsMark *mark) {
  LtsXy from = locate(self, mark->x - mark->width / 2, mark->y);
  LtsXy to = locate(self, mark->x + mark->width / 2, mark->base);
  double gap = to.x - from.x > 4 ? 1 : 0;
  return (LtsBox){round(from.x), from.y, round(to.x) - round(from.x) - gap, to.y - from.y};
}

/* With as many decimals as it takes to tell one tick from the next. */
static char *format_tick(const Scale *scale, double value, double step) {
  const char *format = "%'.*f";
  double unit = 1;
  if (scale->unit == LTS_UNIT_SECONDS) {
    format = _("%'.*f s");
  } else if (scale->unit == LTS_UNIT_BYTES) {
    unit = scale->high >= 1e6 ? 1e6 : 1e3;
    format = scale->high >= 1e6 ? _("%'.*f MB") : _("%'.*f kB");
  }
  return g_strdup_printf(format, (int)MAX(ceil(-log10(step / unit) - 1e-9), 0), value / unit);
}

/* Calls for ticks about `room` pixels apart along `length`. */
static double choose_step(const Scale *scale, double length, double room) {
  double step = lts_paint_choose_step(scale->high - scale->low, length / room);
  return scale->unit <= LTS_UNIT_BYTES ? MAX(step, 1) : step;
}

static void draw_y_axis(LtsPlot *self, const LtsPainter *painter, int width) {
  double em = painter->em;
  double step = choose_step(&self->y, self->area.height, MAX(1.4 * em, self->area.height / 10));
  gint64 first = (gint64)ceil(self->y.low / step), last = (gint64)floor(self->y.high / step);
  double margin = 2 * em;
  for (gint64 i = first; i <= last; i++) {
    g_autofree char *text = format_tick(&self->y, (double)i * step, step);
    margin = MAX(margin, lts_paint_measure(painter, text, LTS_TEXT_SMALL));
  }
  self->area.x = margin + em;
  self->area.width = MAX(width - self->area.x - em, 1);
  for (gint64 i = first; i <= last; i++) {
    double y = floor(locate(self, 0, (double)i * step).y) + 0.5;
    lts_paint_use(painter, LTS_COLOUR_TEXT, 0.1);
    lts_paint_line(painter, (LtsXy){self->area.x, y}, (LtsXy){width - em, y}, 1);
    g_autofree char *text = format_tick(&self->y, (double)i * step, step);
    lts_paint_use(painter, LTS_COLOUR_TEXT, 0.7);
    lts_paint_text(painter, (LtsBox){em / 2, y - em, margin, 2 * em}, text,
                   LTS_TEXT_SMALL | LTS_TEXT_END);
  }
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.7);
  lts_paint_text(painter, (LtsBox){em / 2, 0.2 * em, width - em, 1.4 * em}, self->y.title,
                 LTS_TEXT_SMALL | LTS_TEXT_BOLD);
}

static void draw_x_axis(const LtsPlot *self, const LtsPainter *painter) {
  double em = painter->em, bottom = self->area.y + self->area.height;
  g_autofree char *widest = format_tick(&self->x, self->x.high, 1);
  double room = self->x.unit == LTS_UNIT_COUNT
                    ? lts_paint_measure(painter, widest, LTS_TEXT_SMALL) + 1.5 * em
                    : 6 * em;
  double step = choose_step(&self->x, self->area.width, MAX(room, self->area.width / 12));
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.7);
  for (gint64 i = (gint64)ceil(self->x.low / step); (double)i * step <= self->x.high; i++) {
    g_autofree char *text = format_tick(&self->x, (double)i * step, step);
    double x = locate(self, (double)i * step, 0).x;
    double half = lts_paint_measure(painter, text, LTS_TEXT_SMALL) / 2;
    if (x + half <= self->area.x + self->area.width + em)
      lts_paint_text(painter, (LtsBox){x - 3 * em, bottom + 0.2 * em, 6 * em, 1.2 * em}, text,
                     LTS_TEXT_SMALL | LTS_TEXT_CENTRED);
  }
  lts_paint_text(painter, (LtsBox){self->area.x, bottom + 1.3 * em, self->area.width, 1.3 * em},
                 self->x.title, LTS_TEXT_SMALL | LTS_TEXT_BOLD | LTS_TEXT_CENTRED);
}

static void draw_joins(const LtsPlot *self, const LtsPainter *painter) {
  const LtsMark *previous = NULL;
  for (guint i = 0; i < self->marks->len; i++) {
    const LtsMark *mark = get_mark(self->marks, i);
    if (!mark->joined)
      continue;
    lts_paint_use(painter, LTS_COLOUR_BLUE, 0.5);
    if (previous)
      lts_paint_line(painter, locate(self, previous->x, previous->y),
                     locate(self, mark->x, mark->y), 2);
    previous = mark;
  }
}

static void draw_error_bar(const LtsPlot *self, const LtsPainter *painter, const LtsMark *mark) {
  LtsXy ends[] = {locate(self, mark->x, get_lowest(mark)),
                  locate(self, mark->x, mark->y + mark->margin)};
  double cap = painter->em / 4;
  lts_paint_use(painter, mark->colour, 0.7);
  lts_paint_line(painter, ends[0], ends[1], 1.5);
  for (int i = 0; i < 2; i++)
    lts_paint_line(painter, (LtsXy){ends[i].x - cap, ends[i].y},
                   (LtsXy){ends[i].x + cap, ends[i].y}, 1.5);
}

static void draw_mark(const LtsPlot *self, const LtsPainter *painter, const LtsMark *mark,
                      gboolean current) {
  double radius = painter->em * (current ? 0.45 : 0.32);
  LtsXy centre = locate(self, mark->x, mark->y);
  if (mark->margin > 0)
    draw_error_bar(self, painter, mark);
  lts_paint_use(painter, mark->colour, current || mark->width == 0 ? 1 : 0.8);
  if (mark->width > 0)
    lts_paint_fill(painter, locate_bar(self, mark), 0);
  else
    lts_paint_dot(painter, centre, radius);
  if (mark->ringed) {
    lts_paint_use(painter, LTS_COLOUR_TEXT, 0.9);
    lts_paint_outline(painter, lts_box_inset((LtsBox){centre.x, centre.y}, -radius - 3), 99, 1.5);
  }
}

static void draw_rule(const LtsPlot *self, const LtsPainter *painter, const LtsMark *rule,
                      guint i) {
  double x = round(locate(self, rule->x, 0).x), em = painter->em;
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.9);
  lts_paint_line(painter, (LtsXy){x, self->area.y + (1.3 * i - 0.5) * em},
                 (LtsXy){x, self->area.y + self->area.height}, 2);
  double width = lts_paint_measure(painter, rule->description, LTS_TEXT_SMALL | LTS_TEXT_BOLD) + 8;
  gboolean fits = x + width + 2 < self->area.x + self->area.width;
  LtsBox label = {fits ? x + 2 : x - 2 - width, self->area.y + (1.3 * i - 0.5) * em, width,
                  1.3 * em};
  lts_paint_use(painter, LTS_COLOUR_PAPER, 0.8);
  lts_paint_fill(painter, label, 3);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, label, rule->description,
                 LTS_TEXT_SMALL | LTS_TEXT_BOLD | LTS_TEXT_CENTRED);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to) {
  LtsPlot *self = LTS_PLOT(widget);
  if (self->marks->len == 0)
    return;
  g_auto(LtsPainter) painter = lts_painter_begin(widget, to);
  self->area.y = 2.2 * painter.em;
  self->area.height = MAX(gtk_widget_get_height(widget) - 5.1 * painter.em, 1);
  choose_ranges(self);
  draw_y_axis(self, &painter, gtk_widget_get_width(widget));
  draw_x_axis(self, &painter);
  draw_joins(self, &painter);
  guint n_rules = 0;
  for (guint i = 0; i < self->marks->len; i++) {
    const LtsMark *mark = get_mark(self->marks, i);
    if (mark->is_rule)
      draw_rule(self, &painter, mark, n_rules++);
    else
      draw_mark(self, &painter, mark, i == self->parent.hovered);
  }
}

static guint32 find(gpointer drawing, LtsXy point) {
  const LtsPlot *self = drawing;
  guint32 nearest = LTS_NONE;
  double best = 14;
  for (guint i = 0; i < self->marks->len; i++) {
    const LtsMark *mark = get_mark(self->marks, i);
    LtsXy centre = locate(self, mark->x, mark->y);
    double distance = hypot(centre.x - point.x, centre.y - point.y);
    if (mark->width > 0 && lts_box_contains(locate_bar(self, mark), point))
      distance = 0;
    if (distance < best && !mark->is_rule) {
      best = distance;
      nearest = i;
    }
  }
  return nearest;
}

static char *describe(gpointer self, guint32 item) {
  return g_strdup(get_mark(LTS_PLOT(self)->marks, item)->description);
}

static guint32 get_id(gpointer self, guint32 item) {
  return get_mark(LTS_PLOT(self)->marks, item)->id;
}

static gboolean move(gpointer drawing, LtsXy towards, gboolean with_shift) {
  LtsPlot *self = drawing;
  guint32 n_marks = self->marks->len, current = self->parent.hovered;
  guint32 next = towards.x > 0 ? current + 1 : MIN(current, n_marks) - 1;
  if (next < n_marks)
    lts_drawing_hover(self, next);
  return n_marks > 0;
}

static void clear_mark(gpointer mark) {
  g_free(((LtsMark *)mark)->description);
}

static void finalize(GObject *object) {
  g_array_unref(LTS_PLOT(object)->marks);
  G_OBJECT_CLASS(lts_plot_parent_class)->finalize(object);
}

static void lts_plot_class_init(LtsPlotClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  class->parent_class.methods =
      (LtsDrawingMethods){find, describe, move, get_id, .least_ems = 9, 12};
}

static void lts_plot_init(LtsPlot *self) {
  self->marks = lts_marks_new();
}

GArray *lts_marks_new(void) {
  GArray *marks = g_array_new(FALSE, FALSE, sizeof(LtsMark));
  g_array_set_clear_func(marks, clear_mark);
  return marks;
}

LtsPlot *lts_plot_new(const char *accessible_name, gpointer owner, GCallback picked) {
  return lts_drawing_new(LTS_TYPE_PLOT, accessible_name, owner, picked, picked);
}

void lts_plot_show(LtsPlot *self, GArray *marks, LtsAxis x, LtsAxis y) {
  lts_drawing_hover(self, LTS_NONE);
  g_autoptr(GArray) old = self->marks;
  self->marks = g_array_ref(marks);
  self->x = (Scale){x.title, x.unit, 0, 1};
  self->y = (Scale){y.title, y.unit, 0, 1};
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void lts_plot_clear(LtsPlot *self) {
  g_autoptr(GArray) none = lts_marks_new();
  lts_plot_show(self, none, (LtsAxis){0}, (LtsAxis){0});
}
