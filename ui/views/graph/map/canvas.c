#include "ui/views/graph/map/canvas.h"

#include "core/base/format.h"
#include "core/report/graph/map-words.h"
#include "ui/widgets/widgets.h"

#include <math.h>

#define USUAL_EMS 1.6
#define MOST_EMS 3.6
#define LETTER_EMS 0.47
#define NOWHERE ((LtsGridPlace){-1, -1})

struct _LtsMapCanvas {
  LtsDrawing parent;
  LtsMatrix *matrix;
  GtkAdjustment *scrolls[2]; /* By GtkOrientation. */
  double ems;                /* A cell's side, as the user has zoomed; or 0 to show all. */
  gboolean is_zoomed;
  int longest; /* Of the labels, in letters. */
  LtsGridPlace cursor;
};

G_DEFINE_FINAL_TYPE(LtsMapCanvas, lts_map_canvas, LTS_TYPE_DRAWING)

static LtsGrid get_grid(LtsMapCanvas *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  double em = lts_widget_get_em(widget);
  double width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
  double label = (1 + LETTER_EMS * self->longest) * em;
  LtsBox area = {round(CLAMP(label, 6 * em, MAX(0.3 * width, 6 * em))),
                 round(MIN(label, MAX(0.19 * height, 3 * em)))};
  area.width = MAX(width - area.x - 4, 1);
  area.height = MAX(height - area.y - 4, 1);
  double whole = MIN(MIN(area.width, area.height) / self->matrix->lines->len, MOST_EMS * em);
  double pitch = MAX(whole, (self->is_zoomed ? self->ems : USUAL_EMS) * em);
  return (LtsGrid){self->matrix,
                   area,
                   pitch > 4 ? floor(pitch) : pitch,
                   {round(gtk_adjustment_get_value(self->scrolls[0])),
                    round(gtk_adjustment_get_value(self->scrolls[1]))}};
}

static void scroll_to(LtsMapCanvas *self, LtsXy to) {
  LtsGrid grid = get_grid(self);
  for (int i = 0; i < 2; i++) {
    double page = i ? grid.area.height : grid.area.width;
    gtk_adjustment_configure(self->scrolls[i], i ? to.y : to.x, 0,
                             MAX(page, self->matrix->lines->len * grid.pitch), grid.pitch, page,
                             page);
  }
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void pan(gpointer drawing, LtsXy by) {
  LtsMapCanvas *self = drawing;
  if (!self->matrix)
    return;
  LtsXy from = get_grid(self).scrolled;
  scroll_to(self, (LtsXy){from.x - by.x, from.y - by.y});
}

static void zoom(gpointer drawing, double factor, LtsXy at) {
  LtsMapCanvas *self = drawing;
  if (!self->matrix)
    return;
  LtsGrid old = get_grid(self);
  /* A step that is too small would be lost where cells are fitted to pixels. */
  double pitch =
      old.pitch >= 4 && factor > 1 ? ceil(old.pitch * factor) + 0.01 : old.pitch * factor;
  self->is_zoomed = TRUE;
  self->ems = MIN(pitch / lts_widget_get_em(drawing), MOST_EMS);
  double growth = get_grid(self).pitch / old.pitch;
  at = (LtsXy){at.x - old.area.x, at.y - old.area.y};
  scroll_to(self, (LtsXy){(old.scrolled.x + at.x) * growth - at.x,
                          (old.scrolled.y + at.y) * growth - at.y});
}

static gboolean on_scroll(LtsMapCanvas *self, double dx, double dy,
                          GtkEventControllerScroll *scroll) {
  GdkModifierType state =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
  if (state & GDK_CONTROL_MASK ||
      gtk_event_controller_scroll_get_unit(scroll) != GDK_SCROLL_UNIT_WHEEL)
    return FALSE;
  pan(self, state & GDK_SHIFT_MASK ? (LtsXy){-70 * dy, -70 * dx} : (LtsXy){-70 * dx, -70 * dy});
  return TRUE;
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  pan(widget, (LtsXy){0});
}

/* A matrix of more than 65,000 lines has cells without a number. */
static guint32 to_item(const LtsMapCanvas *self, LtsGridPlace place) {
  guint64 item =
      (guint64)(place.row + 1) * (self->matrix->lines->len + 1) + (guint64)(place.column + 1);
  return item == 0 ? LTS_NONE : (guint32)MIN(item, LTS_NONE);
}

static LtsGridPlace to_place(const LtsMapCanvas *self, guint32 item) {
  guint32 side = self->matrix->lines->len + 1;
  return item == LTS_NONE ? NOWHERE
                          : (LtsGridPlace){(int)(item / side) - 1, (int)(item % side) - 1};
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to) {
  LtsMapCanvas *self = LTS_MAP_CANVAS(widget);
  if (!self->matrix)
    return;
  g_auto(LtsPainter) painter = lts_painter_begin(widget, to);
  LtsGrid grid = get_grid(self);
  lts_grid_paint(&grid, &painter, self->cursor, to_place(self, self->parent.hovered));
  LtsBox corner = {6, grid.area.y - 2.6 * painter.em, grid.area.x - 12, 1.2 * painter.em};
  lts_paint_use(&painter, LTS_COLOUR_TEXT, 0.6);
  lts_paint_text(&painter, corner, _("From →"), LTS_TEXT_SMALL | LTS_TEXT_END);
  corner.y += corner.height;
  lts_paint_text(&painter, corner, _("Into ↓"), LTS_TEXT_SMALL);
}

static guint32 find(gpointer drawing, LtsXy at) {
  LtsMapCanvas *self = drawing;
  if (!self->matrix)
    return LTS_NONE;
  LtsGrid grid = get_grid(self);
  LtsGridPlace place = {
      at.y < grid.area.y ? -1 : (int)((at.y - grid.area.y + grid.scrolled.y) / grid.pitch),
      at.x < grid.area.x ? -1 : (int)((at.x - grid.area.x + grid.scrolled.x) / grid.pitch)};
  return MAX(place.row, place.column) < (int)self->matrix->lines->len ? to_item(self, place)
                                                                      : LTS_NONE;
}

static guint32 get_group(const LtsMapCanvas *self, int line) {
  return line < 0 ? 0 : lts_matrix_get_line(self->matrix, (guint32)line)->group;
}

LtsMapCell lts_map_canvas_get_cell(LtsMapCanvas *self, guint32 item) {
  LtsGridPlace place = to_place(self, item);
  return (LtsMapCell){get_group(self, place.row), get_group(self, place.column)};
}

static char *describe(gpointer drawing, guint32 item) {
  LtsMapCanvas *self = drawing;
  LtsMapCell cell = lts_map_canvas_get_cell(self, item);
  g_autofree char *title = lts_map_cell_dup_title(self->matrix->map, cell);
  g_autofree char *traffic = lts_traffic_describe(lts_matrix_sum(self->matrix, cell));
  const LtsMapGroup *group =
      lts_module_map_get(self->matrix->map, MAX(cell.importers, cell.sources));
  g_autofree char *count = g_strdup_printf(lts_plural("%s module", "%s modules", group->n_modules),
                                           lts_format_count(group->n_modules).text);
  const char *whole = group->module == LTS_NONE ? count : group->path;
  return g_strjoin("\n", title, traffic, cell.importers && cell.sources ? NULL : whole, NULL);
}

/* Scrolls as little as it takes. */
static void reveal_cursor(LtsMapCanvas *self) {
  LtsGrid grid = get_grid(self);
  const int lines[] = {self->cursor.column, self->cursor.row};
  for (int i = 0; i < 2; i++)
    if (lines[i] >= 0)
      gtk_adjustment_clamp_page(self->scrolls[i], (lines[i] - 1) * grid.pitch,
                                (lines[i] + 2) * grid.pitch);
}

static gboolean move(gpointer drawing, LtsXy towards, gboolean with_shift) {
  LtsMapCanvas *self = drawing;
  if (!self->matrix)
    return FALSE;
  int last = (int)self->matrix->lines->len - 1, step = with_shift ? 10 : 1;
  LtsGridPlace to = {CLAMP(self->cursor.row + step * (int)towards.y, -1, last),
                     CLAMP(self->cursor.column + step * (int)towards.x, -1, last)};
  guint32 item = to_item(self, to);
  if (item == LTS_NONE)
    return TRUE;
  self->cursor = to;
  reveal_cursor(self);
  g_autofree char *text = describe(self, item);
  lts_widget_describe(drawing, text);
  g_signal_emit_by_name(self, "moved", item);
  return TRUE;
}

static guint32 get_cursor(gpointer drawing) {
  const LtsMapCanvas *self = drawing;
  return self->matrix ? to_item(self, self->cursor) : LTS_NONE;
}

static void finalize(GObject *object) {
  LtsMapCanvas *self = LTS_MAP_CANVAS(object);
  g_clear_pointer(&self->matrix, lts_matrix_free);
  for (int i = 0; i < 2; i++) {
    g_signal_handlers_disconnect_by_data(self->scrolls[i], self);
    g_object_unref(self->scrolls[i]);
  }
  G_OBJECT_CLASS(lts_map_canvas_parent_class)->finalize(object);
}

static void lts_map_canvas_class_init(LtsMapCanvasClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  lts_signal_new(class, "moved", G_TYPE_UINT);
  class->parent_class.methods = (LtsDrawingMethods){
      find, describe, move, NULL, get_cursor, zoom, pan, .pans_vertically = TRUE, .least_ems = 10,
      10};
}

static void lts_map_canvas_init(LtsMapCanvas *self) {
  self->cursor = NOWHERE;
  for (int i = 0; i < 2; i++)
    self->scrolls[i] = lts_connect(g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0)),
                                   "value-changed", G_CALLBACK(gtk_widget_queue_draw), self);
  gtk_event_controller_set_propagation_phase(
      lts_widget_listen(GTK_WIDGET(self),
                        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                        "scroll", G_CALLBACK(on_scroll)),
      GTK_PHASE_CAPTURE);
}

/* It is not hidden, which would ask for a new layout in the midst of one. */
static void fade_bar(GtkWidget *bar, GtkAdjustment *scroll) {
  gboolean is_needed = gtk_adjustment_get_upper(scroll) > gtk_adjustment_get_page_size(scroll);
  g_object_set(bar, "opacity", is_needed ? 1.0 : 0.0, "can-target", is_needed, NULL);
}

GtkWidget *lts_map_canvas_frame(LtsMapCanvas *self) {
  GtkWidget *frame = g_object_new(GTK_TYPE_OVERLAY, "child", self, "vexpand", TRUE, NULL);
  for (GtkOrientation way = 0; way <= GTK_ORIENTATION_VERTICAL; way++) {
    GtkWidget *bar =
        lts_widget_style(gtk_scrollbar_new(way, self->scrolls[way]), "overlay-indicator");
    g_object_set(bar, way == GTK_ORIENTATION_VERTICAL ? "halign" : "valign", GTK_ALIGN_END, NULL);
    lts_connect(self->scrolls[way], "changed", G_CALLBACK(fade_bar), bar);
    gtk_overlay_add_overlay(GTK_OVERLAY(frame), bar);
  }
  return frame;
}

void lts_map_canvas_set_matrix(LtsMapCanvas *self, LtsMatrix *matrix) {
  lts_drawing_hover(self, LTS_NONE);
  g_clear_pointer(&self->matrix, lts_matrix_free);
  self->matrix = matrix;
  self->cursor = NOWHERE;
  self->longest = 0;
  for (guint32 i = 0; i < matrix->lines->len; i++) {
    const LtsMapGroup *group = lts_matrix_get_group(matrix, i);
    int letters =
        lts_text_measure(group->label) + 2 * (int)group->depth + 2 * (group->module == LTS_NONE);
    self->longest = MAX(self->longest, letters);
  }
  pan(self, (LtsXy){0});
}

const LtsMatrix *lts_map_canvas_get_matrix(LtsMapCanvas *self) {
  return self->matrix;
}

static LtsGridPlace find_place(const LtsMapCanvas *self, LtsMapCell cell) {
  return (LtsGridPlace){cell.importers ? (int)self->matrix->line_of[cell.importers] : -1,
                        cell.sources ? (int)self->matrix->line_of[cell.sources] : -1};
}

void lts_map_canvas_select(LtsMapCanvas *self, LtsMapCell cell, gboolean scrolls) {
  self->cursor = find_place(self, cell);
  if (scrolls && gtk_widget_get_width(GTK_WIDGET(self)) > 0)
    reveal_cursor(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

LtsBox lts_map_canvas_locate(LtsMapCanvas *self, LtsMapCell cell) {
  LtsGrid grid = get_grid(self);
  return lts_grid_get_box(&grid, find_place(self, cell));
}
