#include "ui/views/size/treemap.h"

#include "core/analysis/sizes/sizes.h"
#include "core/base/format.h"
#include "ui/widgets/widgets.h"

#include <math.h>

/* In square ems. */
#define LEAST_AREA 0.5 /* All that is smaller shares one tile. */
#define NAMED_AREA 9   /* Has room for a name. */
#define DIVIDED_AREA                                                           \
  60 /* Of an input that shows its symbols, though none has room for its name. \
      */

struct _LtsTreemap {
  LtsDrawing parent;
  GArray *sizes;
  LtsTint tint;
  gboolean is_estimate;
  GArray *boxes;          /* LtsBox. Each comes before its parts. */
  GPtrArray *tiles;       /* The LtsCodeSize of each box. */
  GskRenderNode *picture; /* Of thousands of tiles, so it is kept while the pointer moves. */
  LtsSelection selection;
};

G_DEFINE_FINAL_TYPE(LtsTreemap, lts_treemap, LTS_TYPE_DRAWING)

static void discard_picture(LtsTreemap *self) {
  g_clear_pointer(&self->picture, gsk_render_node_unref);
  g_array_set_size(self->boxes, 0);
  g_ptr_array_set_size(self->tiles, 0);
  lts_drawing_hover(self, LTS_NONE);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const char *lts_treemap_get_name(const LtsCodeSize *size) {
  if (size->name)
    return size->name;
  if (size->parts && size->kind == LTS_BYTES_OTHER)
    return _("Not recorded by symbol in a run of an earlier release");
  return size->parts ? _("The linker") : _(lts_byte_kind_get_name(size->kind));
}

static double get_inlined_share(const LtsCodeSize *size) {
  return (double)size->inlined / (double)size->code;
}

static void use_tint(const LtsTreemap *self, const LtsPainter *painter, const LtsCodeSize *size,
                     double strength) {
  double change = size->before ? fabs((double)size->bytes / (double)size->before - 1) : 1;
  /* A function can be mostly its tables. */
  if (self->tint == LTS_TINT_INLINED ? size->code <= size->bytes / 10 : size->bytes == size->before)
    lts_paint_use(painter, LTS_COLOUR_GREY, 0.28 * strength);
  else if (self->tint == LTS_TINT_INLINED)
    lts_paint_use(painter, LTS_COLOUR_GREEN, (0.1 + 0.6 * get_inlined_share(size)) * strength);
  else
    lts_paint_use(painter, size->bytes > size->before ? LTS_COLOUR_RED : LTS_COLOUR_BLUE,
                  (0.2 + 0.45 * sqrt(MIN(change * 2, 1))) * strength);
}

/* Where a name does not fit, its scopes or its folders go first. */
static const char *fit_name(const LtsPainter *painter, const char *name, const char *separator,
                            double width) {
  const char *end = g_strrstr(name, separator);
  return end && lts_paint_measure(painter, name, LTS_TEXT_SMALL | LTS_TEXT_BOLD) > width
             ? end + strlen(separator)
             : name;
}

static void paint_tile(const LtsTreemap *self, const LtsPainter *painter, const LtsCodeSize *size,
                       LtsBox box) {
  double em = painter->em;
  use_tint(self, painter, size, 1);
  lts_paint_fill(painter, (LtsBox){box.x, box.y, box.width - 1, box.height - 1}, 0);
  if (box.width < (size->parts ? 2.4 : 3.5) * em || box.height < 1.2 * em)
    return;
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.95);
  LtsBox line = {box.x + 2, box.y, box.width - 5, 1.2 * em};
  g_autofree char *name =
      g_strdup(fit_name(painter, lts_treemap_get_name(size), size->parts ? "/" : "::", line.width));
  if (size->parts && g_str_has_suffix(name, ".o") &&
      lts_paint_measure(painter, name, LTS_TEXT_SMALL) > line.width)
    name[strlen(name) - 2] = '\0';
  lts_paint_text(painter, line, name, LTS_TEXT_SMALL);
  line.y += em;
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.65);
  if (box.height > 2.4 * em && box.width > 3.5 * em)
    lts_paint_text(painter, line, lts_format_bytes(size->bytes).text, LTS_TEXT_SMALL);
}

/* Returns the room for its parts. */
static LtsBox paint_frame(const LtsTreemap *self, const LtsPainter *painter,
                          const LtsCodeSize *size, LtsBox box) {
  double heading = 1.25 * painter->em;
  gboolean is_folder = lts_code_size_is_folder(size);
  box = (LtsBox){box.x, box.y, box.width - 2, box.height - 2};
  if (is_folder) {
    lts_paint_use(painter, LTS_COLOUR_TEXT, 0.45);
    lts_paint_outline(painter, lts_box_inset(box, 0.5), 0, 1);
    lts_paint_use(painter, LTS_COLOUR_TEXT, 0.18);
  } else {
    use_tint(self, painter, size, 0.5);
  }
  lts_paint_fill(painter, (LtsBox){box.x, box.y, box.width - !is_folder, heading - 1}, 0);
  LtsBox line = {box.x + 3, box.y, box.width - 6, heading};
  const char *name = fit_name(painter, lts_treemap_get_name(size), "/", line.width);
  LtsFigure bytes = lts_format_bytes(size->bytes);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, line, name, LTS_TEXT_SMALL | LTS_TEXT_BOLD);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.65);
  if (line.width > 8 * painter->em &&
      line.width >
          lts_paint_measure(painter, name, LTS_TEXT_SMALL | LTS_TEXT_BOLD) + 4 * painter->em)
    lts_paint_text(painter, line, bytes.text, LTS_TEXT_SMALL | LTS_TEXT_END);
  double margin = is_folder ? 2 : 0;
  return (LtsBox){box.x + margin, box.y + heading, box.width - margin, box.height - heading};
}

static LtsBox snap(LtsBox box) {
  return (LtsBox){round(box.x), round(box.y), round(box.x + box.width) - round(box.x),
                  round(box.y + box.height) - round(box.y)};
}

/* Sums up the parts from `first` on. */
static LtsCodeSize sum_rest(const GArray *sizes, guint first) {
  LtsCodeSize rest = {0};
  for (guint i = first; i < sizes->len; i++) {
    const LtsCodeSize *size = &g_array_index(sizes, LtsCodeSize, i);
    rest.bytes += size->bytes;
    rest.before += size->before;
    rest.code += size->code;
    rest.inlined += size->inlined;
  }
  return rest;
}

/* A name tells more than many tiles without one. */
static gboolean shows_parts(const LtsCodeSize *size, LtsBox box, double em) {
  if (!size->parts || size->parts->len == 0 || box.width < 3.75 * em || box.height < 2.5 * em)
    return FALSE;
  double area = box.width * box.height / (em * em);
  double largest = (double)g_array_index(size->parts, LtsCodeSize, 0).bytes / (double)size->bytes;
  return lts_code_size_is_folder(size) || area > DIVIDED_AREA || area * largest > NAMED_AREA;
}

static void paint_sizes(LtsTreemap *self, const LtsPainter *painter, GArray *sizes, LtsBox whole) {
  if (whole.width < 1 || whole.height < 1)
    return;
  double least = LEAST_AREA * painter->em * painter->em * (double)sum_rest(sizes, 0).bytes /
                 (whole.width * whole.height);
  g_autofree double *weights = g_new(double, sizes->len + 1);
  g_autofree LtsBox *pieces = g_new(LtsBox, sizes->len + 1);
  guint count = 0;
  for (; count < sizes->len && (double)g_array_index(sizes, LtsCodeSize, count).bytes >= least;
       count++)
    weights[count] = (double)g_array_index(sizes, LtsCodeSize, count).bytes;
  LtsCodeSize rest = sum_rest(sizes, count);
  weights[count] = (double)rest.bytes;
  lts_treemap_divide(whole, weights, count + (rest.bytes > 0), pieces);
  for (guint i = 0; i < count; i++) {
    LtsCodeSize *size = &g_array_index(sizes, LtsCodeSize, i);
    LtsBox box = snap(pieces[i]);
    g_array_append_val(self->boxes, box);
    g_ptr_array_add(self->tiles, size);
    if (shows_parts(size, box, painter->em))
      paint_sizes(self, painter, size->parts, paint_frame(self, painter, size, box));
    else
      paint_tile(self, painter, size, box);
  }
  if (rest.bytes == 0)
    return;
  guint n_rest = sizes->len - count;
  g_autofree char *name = g_strdup_printf(lts_plural("%s smaller one", "%s smaller ones", n_rest),
                                          lts_format_count(n_rest).text);
  rest.name = name;
  paint_tile(self, painter, &rest, snap(pieces[count]));
}

static void paint_picture(LtsTreemap *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  LtsPainter painter = lts_painter_begin(widget, snapshot);
  paint_sizes(self, &painter, self->sizes,
              lts_box_inset(
                  (LtsBox){0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)}, 4));
  lts_painter_clear(&painter);
  self->picture = gtk_snapshot_free_to_node(snapshot);
}

/* The selected symbol's tile or, failing that, its module's. */
static guint32 find_selected(const LtsTreemap *self) {
  guint32 found = LTS_NONE;
  for (guint i = 0; i < self->tiles->len; i++) {
    const LtsCodeSize *size = self->tiles->pdata[i];
    if (size->symbol != LTS_NONE && size->symbol == self->selection.symbol)
      return i;
    if (size->parts && size->module != LTS_NONE && size->module == self->selection.module)
      found = i;
  }
  return found;
}

static void outline(LtsTreemap *self, GtkSnapshot *to, guint32 tile, float width) {
  if (tile == LTS_NONE)
    return;
  LtsBox box = g_array_index(self->boxes, LtsBox, tile);
  GdkRGBA ink = lts_colour_get(LTS_COLOUR_TEXT);
  GskRoundedRect rect = GSK_ROUNDED_RECT_INIT(box.x - 1, box.y - 1, box.width + 1, box.height + 1);
  gtk_snapshot_append_border(to, &rect, (float[]){width, width, width, width},
                             (GdkRGBA[]){ink, ink, ink, ink});
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to) {
  LtsTreemap *self = LTS_TREEMAP(widget);
  if (!self->sizes)
    return;
  if (!self->picture)
    paint_picture(self);
  if (self->picture)
    gtk_snapshot_append_node(to, self->picture);
  outline(self, to, self->parent.hovered, 1);
  outline(self, to, find_selected(self), 2);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  discard_picture(LTS_TREEMAP(widget));
}

static char *describe(gpointer drawing, guint32 tile) {
  const LtsTreemap *self = drawing;
  const LtsCodeSize *size = self->tiles->pdata[tile];
  GString *text = g_string_append_c(g_string_new(lts_treemap_get_name(size)), '\n');
  g_string_append_printf(text, lts_plural("%s byte", "%s bytes", size->bytes),
                         lts_format_count((gint64)size->bytes).text);
  if (size->bytes != size->before)
    g_string_append_printf(text, " (%s, %s)",
                           lts_format_change((gint64)(size->bytes - size->before)).text,
                           lts_format_growth((double)size->before, (double)size->bytes).text);
  if (size->inlined > 0)
    g_string_append_printf(g_string_append_c(text, '\n'),
                           self->is_estimate ? _("An estimated %s of its code was inlined into it")
                                             : _("%s of its code was inlined into it"),
                           lts_format_percent(get_inlined_share(size)).text);
  return g_string_free(text, FALSE);
}

static guint32 find(gpointer self, LtsXy point) {
  const GArray *boxes = LTS_TREEMAP(self)->boxes;
  for (guint i = boxes->len; i-- > 0;)
    if (lts_box_contains(g_array_index(boxes, LtsBox, i), point))
      return i;
  return LTS_NONE;
}

static guint32 get_cursor(gpointer drawing) {
  LtsTreemap *self = drawing;
  return self->parent.hovered != LTS_NONE ? self->parent.hovered : find_selected(self);
}

static gboolean is_outermost(const LtsTreemap *self, guint32 tile) {
  guintptr offset = (guintptr)self->tiles->pdata[tile] - (guintptr)self->sizes->data;
  return offset < self->sizes->len * sizeof(LtsCodeSize);
}

/* Left and Right go through the outermost tiles by size. */
static gboolean move(gpointer self, LtsXy towards, gboolean with_shift) {
  guint32 n_tiles = LTS_TREEMAP(self)->tiles->len, current = get_cursor(self);
  guint32 next = current == LTS_NONE ? 0 : current + (int)towards.x;
  while (next < n_tiles && !is_outermost(self, next))
    next += (int)towards.x;
  if (next < n_tiles) {
    lts_drawing_hover(self, next);
    lts_drawing_choose(self, next, FALSE);
  }
  return n_tiles > 0;
}

static void finalize(GObject *object) {
  LtsTreemap *self = LTS_TREEMAP(object);
  g_clear_pointer(&self->picture, gsk_render_node_unref);
  g_clear_pointer(&self->sizes, g_array_unref);
  g_array_unref(self->boxes);
  g_ptr_array_unref(self->tiles);
  G_OBJECT_CLASS(lts_treemap_parent_class)->finalize(object);
}

static void lts_treemap_class_init(LtsTreemapClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  class->parent_class.methods = (LtsDrawingMethods){find, describe, move, .get_cursor = get_cursor};
}

static void lts_treemap_init(LtsTreemap *self) {
  self->boxes = g_array_new(FALSE, FALSE, sizeof(LtsBox));
  self->tiles = g_ptr_array_new();
  lts_connect(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(discard_picture), self);
}

const LtsCodeSize *lts_treemap_get_size(LtsTreemap *self, guint32 tile) {
  return self->tiles->pdata[tile];
}

void lts_treemap_show(LtsTreemap *self, const LtsCodeSize *whole, LtsTint tint,
                      gboolean inlined_is_estimate) {
  g_autoptr(GArray) old = self->sizes;
  self->sizes = whole ? g_array_ref(whole->parts) : NULL;
  self->tint = tint;
  self->is_estimate = inlined_is_estimate;
  discard_picture(self);
}

void lts_treemap_select(LtsTreemap *self, LtsSelection selection) {
  self->selection = selection;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
