#include "ui/views/knobs/strip.h"

#include "core/base/format.h"
#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"

#include <math.h>

#define HEIGHT 16
/* The bars stand this far above the trough, clear of the handle. */
#define GAP 7

struct _LtsStrip {
  GtkWidget parent;
  GtkRange *slider;
  LtsSpread spread;
  gboolean is_known;
  double run_value;
};

G_DEFINE_FINAL_TYPE(LtsStrip, lts_strip, GTK_TYPE_WIDGET)

static double get_step(const LtsStrip *self) {
  return gtk_adjustment_get_upper(gtk_range_get_adjustment(self->slider)) / LTS_SPREAD_BINS;
}

static LtsBox locate_trough(LtsStrip *self) {
  GdkRectangle trough;
  double x = 0, y = 0;
  gtk_range_get_range_rect(self->slider, &trough);
  gtk_widget_translate_coordinates(GTK_WIDGET(self->slider), GTK_WIDGET(self), trough.x, trough.y,
                                   &x, &y);
  return (LtsBox){x, y, trough.width, trough.height};
}

/* Heights go by the square root, so that a few decisions show beside thousands. */
static void snapshot(GtkWidget *widget, GtkSnapshot *to) {
  LtsStrip *self = LTS_STRIP(widget);
  LtsBox trough = locate_trough(self);
  double value = gtk_range_get_value(self->slider), width = trough.width / LTS_SPREAD_BINS,
         most = 1;
  gboolean is_mirrored = gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL;
  for (guint i = 0; i < LTS_SPREAD_BINS; i++)
    most = MAX(most, (double)self->spread.bins[i]);
  for (guint i = 0; i < LTS_SPREAD_BINS; i++) {
    double low = i * get_step(self), high = low + get_step(self);
    gboolean flips = value != self->run_value && high > MIN(value, self->run_value) &&
                     low < MAX(value, self->run_value);
    GdkRGBA colour = lts_colour_get(!flips                    ? LTS_COLOUR_GREY
                                    : value > self->run_value ? LTS_COLOUR_GREEN
                                                              : LTS_COLOUR_RED);
    colour.alpha = flips ? 1 : 0.6F;
    double height =
        self->spread.bins[i]
            ? MAX(round((trough.y - GAP) * sqrt((double)self->spread.bins[i] / most)), 1)
            : 0;
    double left = trough.x + width * (is_mirrored ? LTS_SPREAD_BINS - 1 - i : i);
    gtk_snapshot_append_color(
        to, &colour,
        &GRAPHENE_RECT_INIT((float)round(left), (float)(trough.y - GAP - height),
                            (float)MAX(round(left + width) - round(left) - (width > 3), 1),
                            (float)height));
  }
  gtk_widget_snapshot_child(widget, GTK_WIDGET(self->slider), to);
}

static char *describe(const LtsStrip *self) {
  if (self->spread.n_within + self->spread.n_beyond == 0)
    return g_strdup(_("No recorded decision of this run turns on this knob."));
  return g_strdup_printf(_("Decisions that turn along this slider: %s. Beyond its end: %s."),
                         lts_format_count((gint64)self->spread.n_within).text,
                         lts_format_count((gint64)self->spread.n_beyond).text);
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip) {
  LtsStrip *self = LTS_STRIP(widget);
  LtsBox trough = locate_trough(self);
  double share = (x - trough.x) / MAX(trough.width, 1);
  guint bin = (guint)CLAMP(
      (gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL ? 1 - share : share) * LTS_SPREAD_BINS,
      0, LTS_SPREAD_BINS - 1);
  g_autofree char *all = describe(self);
  g_autofree char *here =
      g_strdup_printf(_("From %g to %g: %s"), bin * get_step(self), (bin + 1) * get_step(self),
                      lts_format_count((gint64)self->spread.bins[bin]).text);
  g_autofree char *text =
      g_strjoin("\n", all, by_keyboard || !self->spread.n_within ? NULL : here, NULL);
  gtk_tooltip_set_text(tooltip, text);
  return self->is_known;
}

static void dispose(GObject *object) {
  LtsStrip *self = LTS_STRIP(object);
  if (self->slider)
    gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->slider)));
  G_OBJECT_CLASS(lts_strip_parent_class)->dispose(object);
}

static void lts_strip_class_init(LtsStripClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
  gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void lts_strip_init(LtsStrip *self) {}

GtkWidget *lts_strip_new(GtkWidget *slider) {
  LtsStrip *self = g_object_new(LTS_TYPE_STRIP, "has-tooltip", TRUE, NULL);
  self->slider = GTK_RANGE(slider);
  g_object_set(slider, "margin-top", HEIGHT, "valign", GTK_ALIGN_END, NULL);
  gtk_widget_set_parent(slider, GTK_WIDGET(self));
  lts_connect(slider, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self);
  return GTK_WIDGET(self);
}

void lts_strip_show(LtsStrip *self, const LtsSpread *spread, double run_value) {
  self->is_known = spread != NULL;
  self->spread = spread ? *spread : (LtsSpread){0};
  self->run_value = run_value;
  g_autofree char *description = spread ? describe(self) : NULL;
  lts_widget_describe(GTK_WIDGET(self->slider), description);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
