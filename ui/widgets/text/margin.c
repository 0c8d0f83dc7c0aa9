#include "ui/widgets/text/margin.h"

#include <math.h>

#define MOST_BARS 3

LtsMarginColumns lts_margin_measure(LtsMarginPlan plan, double em, double room) {
  gboolean has_words = room > (plan.has_counts ? 36 : 30) * em;
  double signs = has_words ? 6.6 * em : 1.2 * em;
  double bands = CLAMP(0.17 * room, 4.5 * em, 14 * em);
  double n_digits = floor(log10(MAX(plan.largest_number, 10))) + 1;
  /* In a narrow listing, the numbers make way for the code. */
  if (plan.has_bands && plan.has_counts && room < 40 * em)
    plan.largest_number = 0;
  return (LtsMarginColumns){plan.has_counts ? 3.6 * em : 0,
                            plan.has_bands   ? bands
                            : plan.has_signs ? signs
                                             : 0,
                            plan.largest_number ? (0.5 * n_digits + 0.6) * em : 0,
                            plan.has_changes ? em : 0, has_words};
}

static LtsBox inset(LtsBox box, double left, double right) {
  return (LtsBox){box.x + left, box.y, box.width - left - right, box.height};
}

static void paint_count(const LtsPainter *painter, LtsBox box, const LtsLineStyle *style) {
  lts_paint_use(painter, LTS_COLOUR_RED, 0.06 + 0.44 * style->heat);
  lts_paint_fill(painter, inset(box, 0, 1), 0);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, inset(box, 0, 4), style->count.text, LTS_TEXT_END | LTS_TEXT_SMALL);
}

/* A bar for each level of inlining. The name stands where the band begins, with the scopes that
 * fit. */
static void paint_band(const LtsPainter *painter, LtsBox box, const LtsLineStyle *style,
                       gboolean begins) {
  box.y += begins;
  box.height -= begins;
  lts_paint_use(painter, LTS_COLOUR_GREY, 0.16);
  lts_paint_fill(painter, box, 0);
  lts_paint_use(painter, LTS_COLOUR_GREY, 0.7);
  guint n_bars = MIN(style->depth, MOST_BARS);
  for (guint i = 0; i < n_bars; i++)
    lts_paint_fill(painter, (LtsBox){box.x + 3 * i, box.y, 2, box.height}, 0);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.9);
  LtsBox room = inset(box, 3 * MOST_BARS + 1, 1);
  const char *name = style->band;
  while (begins && strstr(name, "::") &&
         lts_paint_measure(painter, name, LTS_TEXT_SMALL) > room.width)
    name = strstr(name, "::") + 2;
  if (begins)
    lts_paint_text(painter, room, name, LTS_TEXT_SMALL);
}

void lts_margin_paint(const LtsPainter *painter, LtsMarginColumns columns, LtsBox line,
                      const LtsLineStyle *style, const LtsLineStyle *above) {
  LtsBox box = {0, line.y, columns.count, line.height};
  if (*style->count.text)
    paint_count(painter, box, style);
  box = (LtsBox){box.x + box.width, line.y, columns.note, line.height};
  if (style->band)
    paint_band(painter, box, style,
               !above || above->origin != style->origin ||
                   g_strcmp0(above->band, style->band) != 0);
  if (style->sign) {
    g_autofree char *words =
        g_strjoin(" ", style->sign, columns.has_words ? style->note.text : NULL, NULL);
    lts_paint_use(painter, style->ink, 1);
    lts_paint_text(painter, inset(box, 4, -4), words, LTS_TEXT_SMALL);
  }
  box = (LtsBox){box.x + box.width, line.y, columns.number, line.height};
  lts_paint_use(painter, LTS_COLOUR_GREY, 1);
  if (style->number && box.width > 0) {
    g_autofree char *number = g_strdup_printf("%u", style->number);
    lts_paint_text(painter, inset(box, -4, 4), number, LTS_TEXT_END | LTS_TEXT_SMALL);
  }
  box = (LtsBox){box.x + box.width, line.y, columns.change, line.height};
  lts_paint_use(painter, style->colour, 1);
  if (style->change)
    lts_paint_text(painter, box, (char[]){style->change, '\0'}, LTS_TEXT_CODE | LTS_TEXT_BOLD);
}
