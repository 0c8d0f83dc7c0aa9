/* Paints a text pane's margin: counts, signs or bands, and line numbers. */
#pragma once

#include "ui/widgets/text/style.h"

/* Widths in pixels. */
typedef struct {
  double count, note, number, change;
  gboolean has_words; /* The notes beside the signs. */
} LtsMarginColumns;

/* `room` is the width of the whole pane. */
LtsMarginColumns lts_margin_measure(LtsMarginPlan plan, double em, double room);

static inline double lts_margin_get_width(LtsMarginColumns columns) {
  return columns.count + columns.note + columns.number + columns.change;
}

/* `above` is the style of the line before, if that is on screen. */
void lts_margin_paint(const LtsPainter *painter, LtsMarginColumns columns, LtsBox line,
                      const LtsLineStyle *style, const LtsLineStyle *above);
