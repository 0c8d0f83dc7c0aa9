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

/* A screen has a thousand cells, and few different counts. */
static PangoLayout *lay_out_count(const LtsGrid *grid, const LtsPainter *painter, guint32 count,
                                  GHashTable *known) {
  PangoLayout *layout = g_hash_table_lookup(known, GUINT_TO_POINTER(count));
  if (layout)
    return layout;
  g_autofree char *text = count >= (grid->pitch < 2.8 * painter->em ? 1000 : 10000)
                              ? g_strdup_printf("%.0fk", count / 1000.0)
                              : g_strdup_printf("%u", count);
  lts_paint_measure(painter, text, LTS_TEXT_SMALL);
  g_hash_table_insert(known, GUINT_TO_POINTER(count), layout = pango_layout_copy(painter->layout));
  return layout;
}

static void paint_cell(const LtsGrid *grid, const LtsPainter *painter, const LtsPair *cell,
                       GHashTable *counts) {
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
  lts_paint_use(painter, strength > 0.62 ? LTS_COLOUR_PAPER : LTS_COLOUR_TEXT, 1);
  PangoLayout *count = lay_out_count(grid, painter, traffic.taken, counts);
  int width, height;
  pango_layout_get_pixel_size(count, &width, &height);
  cairo_move_to(painter->cr, round(box.x + (box.width - width) / 2),
                floor(box.y + (box.height - height) / 2));
  pango_cairo_show_layout(painter->cr, count);
  cairo_new_path(painter->cr);
}

#define N_SHADES 256

typedef struct {
  guint32 *pixels;
  int width, height;
  guint32 shades[N_SHADES]; /* By the functions taken. */
  guint32 changed;
} Image;

static guint32 make_pixel(LtsColour hue, double alpha) {
  GdkRGBA colour = lts_colour_get(hue);
  return (guint32)alpha << 24 | (guint32)(alpha * colour.red) << 16 |
         (guint32)(alpha * colour.green) << 8 | (guint32)(alpha * colour.blue);
}

/* Where cells share a pixel, the strongest has it. */
static void plot_cell(const LtsGrid *grid, const Image *image, const LtsPair *cell) {
  LtsTraffic traffic = cell->traffic;
  guint32 pixel = traffic.foreseen != traffic.taken
                      ? image->changed
                      : image->shades[MIN(traffic.taken, N_SHADES - 1)];
  double x = cell->source * grid->pitch - grid->scrolled.x;
  double y = cell->importer * grid->pitch - grid->scrolled.y;
  double side = MAX(grid->pitch, 1);
  int right = MIN((int)(x + side), image->width), bottom = MIN((int)(y + side), image->height);
  for (int row = MAX((int)y, 0); row < bottom; row++) {
    guint32 *line = image->pixels + (gsize)row * (gsize)image->width;
    for (int column = MAX((int)x, 0); column < right; column++)
      line[column] = MAX(line[column], pixel);
  }
}

static void paint_cells(const LtsGrid *grid, const LtsPainter *painter, Lines rows, Lines columns) {
  g_autoptr(GHashTable) counts = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
  Image image = {NULL, (int)grid->area.width, (int)grid->area.height,
                 .changed = make_pixel(LTS_COLOUR_YELLOW, 255)};
  cairo_surface_t *surface = NULL;
  if (grid->pitch < LEAST_DRAWN_PITCH) {
    surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, image.width, image.height);
    image.pixels = (gpointer)cairo_image_surface_get_data(surface);
    image.shades[0] = make_pixel(LTS_COLOUR_RED, 80);
    for (guint32 taken = 1; taken < N_SHADES; taken++)
      image.shades[taken] = make_pixel(LTS_COLOUR_BLUE, 90 + 164 * fmin(weigh(grid, taken), 1));
  }
  for (int row = rows.first; row < rows.end; row++) {
    const LtsMatrixLine *line = lts_matrix_get_line(grid->matrix, (guint32)row);
    for (guint i = 0; i < line->n_cells; i++) {
      const LtsPair *cell = &g_array_index(grid->matrix->cells, LtsPair, line->first_cell + i);
      if ((int)cell->source < columns.first || (int)cell->source >= columns.end)
        continue;
      if (surface)
        plot_cell(grid, &image, cell);
      else
        paint_cell(grid, painter, cell, counts);
    }
  }
  if (!surface)
    return;
  cairo_surface_mark_dirty(surface);
  cairo_set_source_surface(painter->cr, surface, grid->area.x, grid->area.y);
  cairo_paint(painter->cr);
  cairo_surface_destroy(surface);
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
  pango_layout_set_ellipsize(painter->layout, PANGO_ELLIPSIZE_MIDDLE);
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
