/* What the drawn views share: one palette that suits colour-blind eyes in light and dark, and
 * text and shapes on a cairo context. */
#pragma once

#include "core/analysis/graph/box.h"

#include <adwaita.h>

typedef enum {
  LTS_COLOUR_TEXT,
  LTS_COLOUR_PAPER,
  LTS_COLOUR_CARD,
  LTS_COLOUR_GREY,
  LTS_COLOUR_BLUE,
  LTS_COLOUR_SKY,
  LTS_COLOUR_GREEN,
  LTS_COLOUR_YELLOW,
  LTS_COLOUR_RED,
  LTS_COLOUR_PURPLE,
} LtsColour;

/* For the theme in force. */
GdkRGBA lts_colour_get(LtsColour colour);

typedef enum {
  LTS_TEXT_START = 0,
  LTS_TEXT_CENTRED = 1 << 0,
  LTS_TEXT_END = 1 << 1,
  LTS_TEXT_SMALL = 1 << 2,
  LTS_TEXT_BOLD = 1 << 3,
  LTS_TEXT_CODE = 1 << 4,
} LtsTextStyle;

typedef struct {
  cairo_t *cr;
  PangoLayout *layout;
  double em; /* The size of ordinary text, in the context's units. */
} LtsPainter;

/* The size of the widget's text in pixels. It grows with the user's text scale. */
double lts_widget_get_em(GtkWidget *widget);
/* Paints over the whole widget, which is drawn again when the theme changes. */
LtsPainter lts_painter_begin(GtkWidget *widget, GtkSnapshot *snapshot);
void lts_painter_clear(LtsPainter *painter);

void lts_paint_use(const LtsPainter *painter, LtsColour colour, double alpha);
void lts_paint_fill(const LtsPainter *painter, LtsBox box, double radius);
void lts_paint_outline(const LtsPainter *painter, LtsBox box, double radius, double width);
void lts_paint_line(const LtsPainter *painter, LtsXy from, LtsXy to, double width);
void lts_paint_dot(const LtsPainter *painter, LtsXy centre, double radius);
/* One line, centred in the box's height and shortened to its width. */
void lts_paint_text(const LtsPainter *painter, LtsBox box, const char *text, LtsTextStyle style);
double lts_paint_measure(const LtsPainter *painter, const char *text, LtsTextStyle style);

/* The distance between about `count` round ticks over `span`. */
double lts_paint_choose_step(double span, double count);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsPainter, lts_painter_clear)
