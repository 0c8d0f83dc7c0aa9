#include "ui/views/graph/map/grid.h"

#include <math.h>

/* Below this many pixels, cells can be hundreds of thousands, and are written into an image. */
#define LEAST_DRAWN_PITCH 9
#define LEAST_COUNTED_EMS 1.45
#define LABEL_EMS 1.05
#define INDENT_EMS 0.7

typedef struct {
  int first;
  int end;
} Lines;

LtsBox lts_grid_get_box(const LtsGrid *grid, LtsGridPlace place) {
  LtsBox area = grid->area;
  return (LtsBox){place.column < 0 ? 0 : area.x + place.column * grid->pitch - grid->scrolled.x,
                  place.row < 0 ? 0 : area.y + place.row * grid->pitch - grid->scrolled.y,
                  place.column < 0 ? area.x : grid->pitch, place.row < 0 ? area.y : grid->pitch};
}

static Lines find_visible(const LtsGrid *grid, double scrolled, double room) {
  return (Lines){(int)(scrolled / grid->pitch),
                 (int)fmin(grid->matrix->lines->len, ceil((scrolled + room) / grid->pitch))};
}

static double weigh(const LtsGrid *grid, guint32 count) {
  return log1p(count) / log1p(MAX(grid->matrix->most, 4));
}

static void paint_cell(const LtsGrid *grid, const LtsPainter *painter, const LtsPair *cell) {
  LtsTraffic traffic = cell->traffic;
  LtsBox box = lts_box_inset(
      lts_grid_get_box(grid, (LtsGridPlace){(int)cell->importer, (int)cell->source}), 1);
  double strength = traffic.taken ? 0.06 + 0.9 * weigh(grid, traffic.taken) : 0;
  lts_paint_use(painter, LTS_COLOUR_BLUE, strength);
  lts_paint_fill(painter, box, 0);
  double bar = MAX(2, round(box.height / 9));
  lts_paint_use(painter, LTS_COLOUR_RED, 0.9);
  if (traffic.refused)
    lts_paint_fill(painter,
                   (LtsBox){box.x, box.y + box.height - bar,
                            MAX(2, box.width * weigh(grid, traffic.refused)), bar},
                   0);
  lts_paint_use(painter, LTS_COLOUR_YELLOW, 1);
  if (traffic.foreseen != traffic.taken)
    lts_paint_outline(painter, lts_box_inset(box, 1), 0, 2);
  if (!traffic.taken || grid->pitch < LEAST_COUNTED_EMS * painter->em)
    return;
  gboolean is_long = traffic.taken >= (grid->pitch < 2.8 * painter->em ? 1000 : 10000);
  g_autofree char *count = is_long ? g_strdup_printf("%.0fk", traffic.taken / 1000.0)
                                   : g_strdup_printf("%u", traffic.taken);
  lts_paint_use(painter, strength > 0.62 ? LTS_COLOUR_PAPER : LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter,
                 (LtsBox){box.x - painter->em, box.y, box.width + 2 * painter->em, box.height - 1},
                 count, LTS_TEXT_CENTRED | LTS_TEXT_SMALL);
}

/* Where cells share a pixel, the strongest has it. */
static void plot_cell(const LtsGrid *grid, cairo_surface_t *image, const LtsPair *cell,
                      const GdkRGBA *colours) {
  LtsTraffic traffic = cell->traffic;
  GdkRGBA colour = colours[traffic.foreseen != traffic.taken ? 2 : !traffic.taken];
  double alpha = traffic.foreseen != traffic.taken ? 255
                 : traffic.taken                   ? 90 + 165 * weigh(grid, traffic.taken)
                                                   : 80;
  guint32 pixel = (guint32)alpha << 24 | (guint32)(alpha * colour.red) << 16 |
                  (guint32)(alpha * colour.green) << 8 | (guint32)(alpha * colour.blue);
  double x = cell->source * grid->pitch - grid->scrolled.x;
  double y = cell->importer * grid->pitch - grid->scrolled.y;
  int right = (int)fmin(x + fmax(grid->pitch, 1), (int)grid->area.width);
  int bottom = (int)fmin(y + fmax(grid->pitch, 1), (int)grid->area.height);
  guint32 *pixels = (gpointer)cairo_image_surface_get_data(image);
  gsize stride = (gsize)cairo_image_surface_get_stride(image) / sizeof *pixels;
  for (int row = MAX((int)y, 0); row < bottom; row++)
    for (int column = MAX((int)x, 0); column < right; column++)
      pixels[row * stride + column] = MAX(pixels[row * stride + column], pixel);
}

static void paint_cells(const LtsGrid *grid, const LtsPainter *painter, Lines rows, Lines columns) {
  const GdkRGBA colours[] = {lts_colour_get(LTS_COLOUR_BLUE), lts_colour_get(LTS_COLOUR_RED),
                             lts_colour_get(LTS_COLOUR_YELLOW)};
  cairo_surface_t *image =
      grid->pitch < LEAST_DRAWN_PITCH
          ? cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)grid->area.width,
                                       (int)grid->area.height)
          : NULL;
  for (int row = rows.first; row < rows.end; row++) {
    const LtsMatrixLine *line = lts_matrix_get_line(grid->matrix, (guint32)row);
    for (guint i = 0; i < line->n_cells; i++) {
      const LtsPair *cell = &g_array_index(grid->matrix->cells, LtsPair, line->first_cell + i);
      if ((int)cell->source < columns.first || (int)cell->source >= columns.end)
        continue;
      if (image)
        plot_cell(grid, image, cell, colours);
      else
        paint_cell(grid, painter, cell);
    }
  }
  if (!image)
    return;
  cairo_surface_mark_dirty(image);
  cairo_set_source_surface(painter->cr, image, grid->area.x, grid->area.y);
  cairo_paint(painter->cr);
  cairo_surface_destroy(image);
}

/* What follows is drawn for rows. Columns are the same, turned by a quarter. */
typedef struct {
  const LtsGrid *grid;
  const LtsPainter *painter;
  gboolean of_columns;
  double header; /* Its width. */
  double length; /* Of a line's cells that are in sight. */
  double top;    /* Of line 0. */
  Lines lines;
} Side;

/* Across the header and the cells. */
static void tint_line(const Side *side, int line, LtsColour colour, double alpha) {
  LtsBox box = {side->of_columns ? -side->length : 0, side->top + line * side->grid->pitch,
                side->header + side->length, MAX(side->grid->pitch, 1)};
  lts_paint_use(side->painter, colour, alpha);
  lts_paint_fill(side->painter, box, 0);
}

static void paint_label(const Side *side, int line, double y, gboolean is_marked) {
  const LtsPainter *painter = side->painter;
  const LtsMapGroup *group = lts_matrix_get_group(side->grid->matrix, (guint32)line);
  gboolean is_folder = group->module == LTS_NONE;
  double em = painter->em;
  double indent =
      side->of_columns ? 4 : 6 + MIN((group->depth - 1) * INDENT_EMS * em, side->header / 3);
  const char *arrow = lts_matrix_get_line(side->grid->matrix, (guint32)line)->is_open ? "▾ " : "▸ ";
  g_autofree char *text =
      g_strconcat(is_folder && !side->of_columns ? arrow : "", group->label, NULL);
  lts_paint_use(painter, is_marked ? LTS_COLOUR_BLUE : LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, (LtsBox){indent, y - em / 2, side->header - indent - 3, em}, text,
                 LTS_TEXT_SMALL | (is_folder ? LTS_TEXT_BOLD : 0));
}

static gboolean is_folder(const Side *side, int line) {
  return lts_matrix_get_group(side->grid->matrix, (guint32)line)->module == LTS_NONE;
}

/* Where lines are closer than labels can be, folders have theirs first. */
static void paint_side(const Side *side, int chosen, int hovered) {
  double pitch = side->grid->pitch;
  int step = (int)ceil(LABEL_EMS * side->painter->em / pitch);
  for (int line = side->lines.first; line < side->lines.end; line++)
    if (lts_matrix_get_line(side->grid->matrix, (guint32)line)->is_open)
      tint_line(side, line, LTS_COLOUR_TEXT, 0.07);
    else if (line % 2 && pitch >= LEAST_DRAWN_PITCH)
      tint_line(side, line, LTS_COLOUR_TEXT, 0.022);
  if (hovered >= 0)
    tint_line(side, hovered, LTS_COLOUR_TEXT, 0.08);
  for (int line = side->lines.first; line < side->lines.end; line += step) {
    for (int ahead = 1; !is_folder(side, line) && ahead < step && line + ahead < side->lines.end;
         ahead++)
      line += is_folder(side, line + ahead) ? ahead : 0;
    double middle = (line + 0.5) * pitch;
    paint_label(side, line, side->top + (step > 1 ? middle + side->painter->em / 2 : middle),
                line == chosen);
  }
}

static void clip(cairo_t *cr, LtsBox box) {
  cairo_save(cr);
  cairo_rectangle(cr, box.x, box.y, box.width, box.height);
  cairo_clip(cr);
}

void lts_grid_paint(const LtsGrid *grid, const LtsPainter *painter, LtsGridPlace chosen,
                    LtsGridPlace hovered) {
  cairo_t *cr = painter->cr;
  LtsBox area = grid->area;
  double extent = grid->matrix->lines->len * grid->pitch;
  Lines rows = find_visible(grid, grid->scrolled.y, area.height);
  Lines columns = find_visible(grid, grid->scrolled.x, area.width);
  clip(cr, (LtsBox){0, area.y, area.x + area.width, area.height});
  paint_side(&(Side){grid, painter, FALSE, area.x, MIN(area.width, extent),
                     area.y - grid->scrolled.y, rows},
             chosen.row, hovered.row);
  cairo_restore(cr);
  clip(cr, (LtsBox){area.x, 0, area.width, area.y + area.height});
  cairo_translate(cr, 0, area.y);
  cairo_rotate(cr, -G_PI_2);
  paint_side(&(Side){grid, painter, TRUE, area.y, MIN(area.height, extent),
                     area.x - grid->scrolled.x, columns},
             chosen.column, hovered.column);
  cairo_restore(cr);
  clip(cr, area);
  paint_cells(grid, painter, rows, columns);
  cairo_restore(cr);
  LtsBox box = lts_grid_get_box(grid, chosen);
  if (chosen.row < 0 && chosen.column < 0)
    return;
  LtsXy corner = {chosen.column < 0 ? 0 : area.x - 1, chosen.row < 0 ? 0 : area.y - 1};
  clip(cr, (LtsBox){corner.x, corner.y, area.x + area.width, area.y + area.height});
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_outline(painter, lts_box_inset(box, grid->pitch < LEAST_DRAWN_PITCH ? -3 : 0.5), 2, 2);
  cairo_restore(cr);
}
