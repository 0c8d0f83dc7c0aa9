#include "ui/widgets/paint.h"

#include <math.h>

/* The hues are Okabe and Ito's, lightened for the dark theme. */
static const guint32 colours[][2] = {
    [LTS_COLOUR_TEXT] = {0x2e2e32, 0xf4f4f4},  [LTS_COLOUR_PAPER] = {0xffffff, 0x1e1e1e},
    [LTS_COLOUR_CARD] = {0xffffff, 0x383838},  [LTS_COLOUR_GREY] = {0x77767b, 0xa5a4a9},
    [LTS_COLOUR_BLUE] = {0x0072b2, 0x5aaef0},  [LTS_COLOUR_SKY] = {0x56b4e9, 0x3d86b8},
    [LTS_COLOUR_GREEN] = {0x009e73, 0x34c99c}, [LTS_COLOUR_YELLOW] = {0xe69f00, 0xf0b830},
    [LTS_COLOUR_RED] = {0xd55e00, 0xff8a45},   [LTS_COLOUR_PURPLE] = {0xb8639a, 0xe096c4},
};

GdkRGBA lts_colour_get(LtsColour colour) {
  guint32 rgb = colours[colour][adw_style_manager_get_dark(adw_style_manager_get_default())];
  return (GdkRGBA){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 0xff) / 255,
                   (float)(rgb & 0xff) / 255, 1};
}

double lts_widget_get_em(GtkWidget *widget) {
  const PangoFontDescription *font =
      pango_context_get_font_description(gtk_widget_get_pango_context(widget));
  double size = (double)pango_font_description_get_size(font) / PANGO_SCALE;
  return pango_font_description_get_size_is_absolute(font) ? size : size * 96 / 72;
}

/* Its letters are not fitted to pixels, so that text keeps its spacing at any zoom. */
static PangoLayout *new_layout(GtkWidget *widget) {
  PangoContext *context = gtk_widget_create_pango_context(widget);
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  pango_context_set_round_glyph_positions(context, FALSE);
  PangoLayout *layout = pango_layout_new(context);
  g_object_unref(context);
  return layout;
}

LtsPainter lts_painter_begin(GtkWidget *widget, GtkSnapshot *snapshot) {
  graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                              (float)gtk_widget_get_height(widget));
  LtsPainter painter = {gtk_snapshot_append_cairo(snapshot, &bounds), new_layout(widget),
                        lts_widget_get_em(widget)};
  pango_layout_set_ellipsize(painter.layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(painter.layout, TRUE);
  return painter;
}

void lts_painter_clear(LtsPainter *painter) {
  g_clear_pointer(&painter->cr, cairo_destroy);
  g_clear_object(&painter->layout);
}

void lts_paint_use(const LtsPainter *painter, LtsColour colour, double alpha) {
  GdkRGBA rgb = lts_colour_get(colour);
  cairo_set_source_rgba(painter->cr, rgb.red, rgb.green, rgb.blue, alpha);
}

static void trace_box(cairo_t *cr, LtsBox box, double radius) {
  radius = MIN(radius, MIN(box.width, box.height) / 2);
  if (radius < 1) {
    cairo_rectangle(cr, box.x, box.y, box.width, box.height);
    return;
  }
  LtsBox inner = lts_box_inset(box, radius);
  cairo_new_sub_path(cr);
  cairo_arc(cr, inner.x + inner.width, inner.y, radius, -G_PI_2, 0);
  cairo_arc(cr, inner.x + inner.width, inner.y + inner.height, radius, 0, G_PI_2);
  cairo_arc(cr, inner.x, inner.y + inner.height, radius, G_PI_2, G_PI);
  cairo_arc(cr, inner.x, inner.y, radius, G_PI, 3 * G_PI_2);
  cairo_close_path(cr);
}

void lts_paint_fill(const LtsPainter *painter, LtsBox box, double radius) {
  trace_box(painter->cr, box, radius);
  cairo_fill(painter->cr);
}

void lts_paint_outline(const LtsPainter *painter, LtsBox box, double radius, double width) {
  trace_box(painter->cr, box, radius);
  cairo_set_line_width(painter->cr, width);
  cairo_stroke(painter->cr);
}

void lts_paint_line(const LtsPainter *painter, LtsXy from, LtsXy to, double width) {
  cairo_move_to(painter->cr, from.x, from.y);
  cairo_line_to(painter->cr, to.x, to.y);
  cairo_set_line_width(painter->cr, width);
  cairo_stroke(painter->cr);
}

void lts_paint_dot(const LtsPainter *painter, LtsXy centre, double radius) {
  cairo_new_sub_path(painter->cr);
  cairo_arc(painter->cr, centre.x, centre.y, radius, 0, 2 * G_PI);
  cairo_fill(painter->cr);
}

static void set_text(const LtsPainter *painter, const char *text, LtsTextStyle style, int width) {
  PangoFontDescription *font = pango_font_description_new();
  pango_font_description_set_absolute_size(font, painter->em * PANGO_SCALE *
                                                     (style & LTS_TEXT_SMALL ? 0.82 : 1));
  if (style & LTS_TEXT_CODE)
    pango_font_description_set_family_static(font, "Monospace");
  if (style & LTS_TEXT_BOLD)
    pango_font_description_set_weight(font, PANGO_WEIGHT_BOLD);
  pango_layout_set_font_description(painter->layout, font);
  pango_font_description_free(font);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  pango_layout_set_text(painter->layout, valid, -1);
  pango_layout_set_width(painter->layout, width);
}

void lts_paint_text(const LtsPainter *painter, LtsBox box, const char *text, LtsTextStyle style) {
  if (box.width < painter->em)
    return;
  set_text(painter, text, style, (int)(MIN(box.width, 1e5) * PANGO_SCALE));
  int width, height;
  pango_layout_get_pixel_size(painter->layout, &width, &height);
  double spare = box.width - width;
  double indent = style & LTS_TEXT_CENTRED ? spare / 2 : style & LTS_TEXT_END ? spare : 0;
  cairo_move_to(painter->cr, round(box.x + indent), round(box.y + (box.height - height) / 2));
  pango_cairo_show_layout(painter->cr, painter->layout);
  cairo_new_path(painter->cr);
}

double lts_paint_measure(const LtsPainter *painter, const char *text, LtsTextStyle style) {
  set_text(painter, text, style, -1);
  int width;
  pango_layout_get_pixel_size(painter->layout, &width, NULL);
  return width + 1;
}

double lts_paint_choose_step(double span, double count) {
  double rough = span / MAX(count, 1);
  double power = pow(10, floor(log10(rough)));
  double digit = rough / power;
  return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}
