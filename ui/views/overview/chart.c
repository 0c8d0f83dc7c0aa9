#include "ui/views/overview/chart.h"

#include "ui/session/look-button.h"
#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/words.h"

#include <math.h>

typedef struct {
  GtkWidget *button, *label, *value, *area;
  double length, part; /* As shares of the longest. */
  LtsColour colour;
} Bar;

struct _LtsChartCard {
  GtkBox parent;
  LtsChart chart;
  Bar bars[LTS_BARS_OF_A_CHART];
  GtkWidget *excuse;
};

G_DEFINE_FINAL_TYPE(LtsChartCard, lts_chart_card, GTK_TYPE_BOX)

static void paint_bar(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data) {
  const Bar *bar = data;
  const LtsPainter painter = {cr};
  double own = round((bar->length - bar->part) * width), end = MAX(round(bar->length * width), 2);
  lts_paint_use(&painter, bar->colour, 0.25);
  lts_paint_fill(&painter, (LtsBox){0, 1, bar->part > 0 ? own : end, height - 2}, 0);
  lts_paint_use(&painter, LTS_COLOUR_GREEN, 0.3);
  if (bar->part > 0)
    lts_paint_fill(&painter, (LtsBox){own, 1, end - own, height - 2}, 0);
}

static void lts_chart_card_class_init(LtsChartCardClass *class) {}

static void lts_chart_card_init(LtsChartCard *self) {}

/* An inscription asks for the same room whatever its text. */
static GtkWidget *new_bar(Bar *bar, LtsSession *session, const LtsLook *look) {
  GtkWidget *texts = lts_hbox_new(6, "bar-text");
  bar->label = lts_add_filling(
      texts, g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", 8, "nat-chars", 8, NULL));
  bar->value = lts_add(texts, lts_widget_style(gtk_label_new(NULL), "numeric"));
  bar->area = gtk_drawing_area_new();
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(bar->area), paint_bar, bar, NULL);
  GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", bar->area, NULL);
  gtk_overlay_add_overlay(overlay, texts);
  gtk_overlay_set_measure_overlay(overlay, texts, TRUE);
  return bar->button = lts_look_button_new(session, GTK_WIDGET(overlay), look,
                                           lts_selection_of_symbol(LTS_NONE));
}

LtsChartCard *lts_chart_card_new(LtsSession *session, LtsChart chart) {
  const LtsChartInfo *info = &lts_charts[chart];
  LtsChartCard *self = g_object_new(LTS_TYPE_CHART_CARD, "name", info->name, "orientation",
                                    GTK_ORIENTATION_VERTICAL, NULL);
  GtkWidget *card = lts_widget_style(GTK_WIDGET(self), "card chart");
  GtkWidget *heading = lts_hbox_new(6, NULL), *bars = lts_vbox_new(0, NULL);
  self->chart = chart;
  lts_add_filling(heading, lts_label_new(_(info->title), NULL));
  lts_add(heading, lts_widget_style(gtk_image_new_from_icon_name("go-next-symbolic"), "dim-label"));
  GtkWidget *title =
      lts_look_button_new(session, heading, &info->look, lts_selection_of_symbol(LTS_NONE));
  lts_tooltip_set(lts_add(card, lts_widget_style(title, "chart-title")), _(info->explanation));
  gtk_box_set_homogeneous(GTK_BOX(bars), TRUE);
  for (guint i = 0; i < LTS_BARS_OF_A_CHART; i++) {
    g_autofree char *name = g_strdup_printf("%s-%u", info->name, i);
    lts_add(bars, lts_named(name, new_bar(&self->bars[i], session, &info->look)));
  }
  self->excuse =
      lts_widget_style(g_object_new(GTK_TYPE_INSCRIPTION, "can-target", FALSE, "yalign", 0.0, NULL),
                       "dim-label bar-text");
  GtkWidget *overlay = lts_add_filling(card, g_object_new(GTK_TYPE_OVERLAY, "child", bars, NULL));
  gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->excuse);
  lts_chart_card_show(self, &(LtsBars){0});
  return self;
}

void lts_chart_card_show(LtsChartCard *self, const LtsBars *bars) {
  double longest = 0;
  for (guint i = 0; i < bars->n_bars; i++)
    longest = MAX(longest, fabs(bars->bars[i].amount));
  g_autofree char *excuse =
      g_utf8_make_valid(bars->n_bars || !bars->excuse ? "" : bars->excuse, -1);
  gtk_inscription_set_text(GTK_INSCRIPTION(self->excuse), excuse);
  for (guint i = 0; i < LTS_BARS_OF_A_CHART; i++) {
    const LtsBar *shown = &bars->bars[i];
    Bar *bar = &self->bars[i];
    gtk_widget_set_child_visible(gtk_button_get_child(GTK_BUTTON(bar->button)), i < bars->n_bars);
    gtk_widget_set_sensitive(bar->button, i < bars->n_bars);
    g_autofree char *label = g_utf8_make_valid(i < bars->n_bars ? shown->label : "", -1);
    g_autofree char *whole = g_strdup_printf("%s: %s", label, shown->value.text);
    lts_tooltip_set(lts_widget_label(bar->button, whole), *label ? whole : NULL);
    if (i >= bars->n_bars)
      continue;
    gtk_inscription_set_text(GTK_INSCRIPTION(bar->label), label);
    gtk_inscription_set_text_overflow(GTK_INSCRIPTION(bar->label), lts_name_choose_overflow(label));
    lts_label_set(bar->value, shown->value.text);
    lts_look_button_set_selection(bar->button,
                                  (LtsSelection){shown->symbol, LTS_NONE, shown->module});
    bar->length = fabs(shown->amount) / longest;
    bar->part = shown->part / longest;
    bar->colour = self->chart == LTS_CHART_COPIES                         ? LTS_COLOUR_GREEN
                  : self->chart == LTS_CHART_CHANGES && shown->amount > 0 ? LTS_COLOUR_RED
                                                                          : LTS_COLOUR_BLUE;
    gtk_widget_queue_draw(bar->area);
  }
}
