#include "ui/views/size/treemap.h"

#include "core/analysis/sizes/treemap.h"
#include "core/base/format.h"
#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"

#include <math.h>

/* In square pixels. What is smaller is left to its module's colour. */
#define LEAST_AREA 24

struct _LtsTreemap {
  GtkWidget parent;
  GArray *sizes;
  GArray *boxes;          /* LtsBox. A module comes before its functions. */
  GPtrArray *tiles;       /* The LtsCodeSize of each box. */
  GskRenderNode *picture; /* Of thousands of tiles, so it is kept while the pointer moves. */
  LtsSelection selection;
  guint32 hovered;
};

G_DEFINE_FINAL_TYPE(LtsTreemap, lts_treemap, GTK_TYPE_WIDGET)

enum {
  CHOSEN,
  ACTIVATED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static void discard_picture(LtsTreemap *self) {
  g_clear_pointer(&self->picture, gsk_render_node_unref);
  g_array_set_size(self->boxes, 0);
  g_ptr_array_set_size(self->tiles, 0);
  self->hovered = LTS_NONE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void use_change(const LtsPainter *painter, const LtsCodeSize *size, double strength) {
  double change = size->before ? fabs((double)size->bytes / (double)size->before - 1) : 1;
  if (size->bytes == size->before)
    lts_paint_use(painter, LTS_COLOUR_GREY, 0.28 * strength);
  else
    lts_paint_use(painter, size->bytes > size->before ? LTS_COLOUR_RED : LTS_COLOUR_BLUE,
                  (0.2 + 0.45 * sqrt(MIN(change * 2, 1))) * strength);
}

/* Where a name does not fit, its scope goes first. */
static const char *fit_name(const LtsPainter *painter, const char *name, double width) {
  const char *scope_end = g_strrstr(name, "::");
  return scope_end && lts_paint_measure(painter, name, LTS_TEXT_SMALL) > width ? scope_end + 2
                                                                               : name;
}

static void paint_function(const LtsPainter *painter, const LtsCodeSize *size, LtsBox box) {
  double em = painter->em;
  use_change(painter, size, 1);
  lts_paint_fill(painter, (LtsBox){box.x, box.y, box.width - 1, box.height - 1}, 0);
  if (box.width < 3.5 * em || box.height < 1.2 * em)
    return;
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.95);
  LtsBox line = {box.x + 2, box.y, box.width - 5, 1.2 * em};
  lts_paint_text(painter, line, fit_name(painter, size->name, line.width), LTS_TEXT_SMALL);
  line.y += em;
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.65);
  if (box.height > 2.4 * em)
    lts_paint_text(painter, line, lts_format_bytes(size->bytes).text, LTS_TEXT_SMALL);
}

/* Returns the room for its functions. */
static LtsBox paint_module(const LtsPainter *painter, const LtsCodeSize *size, LtsBox box) {
  double heading = 1.25 * painter->em;
  box = lts_box_inset(box, 1);
  box.width -= 1;
  box.height -= 1;
  lts_paint_use(painter, LTS_COLOUR_GREY, 0.08);
  lts_paint_fill(painter, box, 0);
  if (box.width < 3 * heading || box.height < 2 * heading)
    return box;
  use_change(painter, size, 0.5);
  lts_paint_fill(painter, (LtsBox){box.x, box.y, box.width - 1, heading - 1}, 0);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, (LtsBox){box.x + 2, box.y, box.width - 3, heading}, size->name,
                 LTS_TEXT_SMALL | LTS_TEXT_BOLD);
  return (LtsBox){box.x, box.y + heading, box.width, box.height - heading};
}

static LtsBox snap(LtsBox box) {
  return (LtsBox){round(box.x), round(box.y), round(box.x + box.width) - round(box.x),
                  round(box.y + box.height) - round(box.y)};
}

static void paint_sizes(LtsTreemap *self, const LtsPainter *painter, GArray *sizes, LtsBox whole) {
  if (whole.width < 1 || whole.height < 1)
    return;
  g_autofree double *weights = g_new(double, sizes->len);
  g_autofree LtsBox *pieces = g_new(LtsBox, sizes->len);
  for (guint i = 0; i < sizes->len; i++)
    weights[i] = (double)g_array_index(sizes, LtsCodeSize, i).bytes;
  lts_treemap_divide(whole, weights, sizes->len, pieces);
  for (guint i = 0; i < sizes->len && pieces[i].width * pieces[i].height >= LEAST_AREA; i++) {
    LtsCodeSize *size = &g_array_index(sizes, LtsCodeSize, i);
    LtsBox box = snap(pieces[i]);
    g_array_append_val(self->boxes, box);
    g_ptr_array_add(self->tiles, size);
    if (size->parts)
      paint_sizes(self, painter, size->parts, paint_module(painter, size, box));
    else
      paint_function(painter, size, box);
  }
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
    if (size->parts && size->module == self->selection.module)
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
  outline(self, to, self->hovered, 1);
  outline(self, to, find_selected(self), 2);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  discard_picture(LTS_TREEMAP(widget));
}

static char *describe(const LtsCodeSize *size) {
  LtsFigure bytes = lts_format_count((gint64)size->bytes);
  if (size->bytes == size->before)
    return g_strdup_printf(_("%s\n%s bytes"), size->name, bytes.text);
  return g_strdup_printf(_("%s\n%s bytes (%s, %s)"), size->name, bytes.text,
                         lts_format_change((gint64)(size->bytes - size->before)).text,
                         lts_format_growth((double)size->before, (double)size->bytes).text);
}

static void hover(LtsTreemap *self, guint32 tile) {
  if (tile == self->hovered)
    return;
  self->hovered = tile;
  g_autofree char *text = tile == LTS_NONE ? NULL : describe(self->tiles->pdata[tile]);
  lts_widget_describe(GTK_WIDGET(self), text);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(LtsTreemap *self, double x, double y) {
  guint32 found = LTS_NONE;
  for (guint i = 0; i < self->boxes->len; i++)
    if (lts_box_contains(g_array_index(self->boxes, LtsBox, i), (LtsXy){x, y}))
      found = i;
  hover(self, found);
}

static void on_click(LtsTreemap *self, int n_presses, double x, double y) {
  gtk_widget_grab_focus(GTK_WIDGET(self));
  on_motion(self, x, y);
  if (self->hovered != LTS_NONE)
    g_signal_emit(self, signals[n_presses == 2 ? ACTIVATED : CHOSEN], 0,
                  self->tiles->pdata[self->hovered]);
}

/* Left and Right go through the tiles of one level by size. */
static gboolean on_key(LtsTreemap *self, guint key, guint code, GdkModifierType state) {
  int step = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  if (self->tiles->len == 0 || state & GDK_ALT_MASK || (step == 0 && key != GDK_KEY_Return))
    return FALSE;
  guint32 current = self->hovered != LTS_NONE ? self->hovered : find_selected(self);
  guint32 next = current == LTS_NONE ? 0 : current + step;
  gboolean of_modules = ((const LtsCodeSize *)self->tiles->pdata[0])->parts != NULL;
  while (step && next < self->tiles->len && of_modules &&
         !((const LtsCodeSize *)self->tiles->pdata[next])->parts)
    next += step;
  if (next < self->tiles->len) {
    hover(self, next);
    g_signal_emit(self, signals[step ? CHOSEN : ACTIVATED], 0, self->tiles->pdata[next]);
  }
  return TRUE;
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
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "drawing");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] =
        g_signal_new(i == CHOSEN ? "chosen" : "activated", LTS_TYPE_TREEMAP, G_SIGNAL_RUN_LAST, 0,
                     NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void lts_treemap_init(LtsTreemap *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  self->boxes = g_array_new(FALSE, FALSE, sizeof(LtsBox));
  self->tiles = g_ptr_array_new();
  self->hovered = LTS_NONE;
  gtk_widget_set_focusable(widget, TRUE);
  lts_widget_listen(widget, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  lts_widget_listen(widget, gtk_gesture_click_new(), "released", G_CALLBACK(on_click));
  lts_widget_listen(widget, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(discard_picture), self, G_CONNECT_SWAPPED);
}

GtkWidget *lts_treemap_new(void) {
  return lts_widget_label(g_object_new(LTS_TYPE_TREEMAP, NULL), _("Map of code sizes"));
}

void lts_treemap_set_sizes(LtsTreemap *self, GArray *sizes) {
  g_autoptr(GArray) old = self->sizes;
  self->sizes = sizes ? g_array_ref(sizes) : NULL;
  discard_picture(self);
}

void lts_treemap_select(LtsTreemap *self, LtsSelection selection) {
  self->selection = selection;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
