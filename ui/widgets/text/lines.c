#include "ui/widgets/text/lines.h"

#include "ui/widgets/scheme.h"
#include "ui/widgets/text/margin.h"
#include "ui/widgets/widgets.h"

#define PIECE_BYTES (64 << 10)
/* A line that has not been laid out has no height, so any number of those can be on screen. */
#define MOST_LINES_SHOWN 400
#define FRAME_MS 16
#define STEADY_FRAMES 4
#define SHARE_ABOVE 0.2 /* Of the view, above a line that it has scrolled to. */

struct _LtsTextLines {
  LtsSourceView parent;
  LtsLineStyler styler;
  gpointer data;
  GtkWidget *margin;
  LtsMarginPlan plan;
  LtsMarginColumns columns;
  GString *text; /* NULL once the buffer has all of it. */
  gsize n_inserted;
  guint filler, scroller;
  guint wanted;     /* The line to scroll to. */
  guint wanted_end; /* The character of it that has to be in sight. */
  GtkTextTag *wrapping;
  guint n_steady;
  int leaders_x;
  gboolean is_moving; /* The cursor, and not by the user. */
};

G_DEFINE_FINAL_TYPE(LtsTextLines, lts_text_lines, LTS_TYPE_SOURCE_VIEW)

static GtkTextBuffer *get_buffer(LtsTextLines *self) {
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

static GdkRectangle get_visible(LtsTextLines *self) {
  GdkRectangle visible;
  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  return visible;
}

LtsBox lts_text_lines_locate(LtsTextLines *self, guint line) {
  GdkRectangle visible = get_visible(self);
  GtkTextIter place;
  int y, height;
  gtk_text_buffer_get_iter_at_line(get_buffer(self), &place, (int)line);
  gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(self), &place, &y, &height);
  return (LtsBox){0, y - visible.y, visible.width, height};
}

guint lts_text_lines_find_at(LtsTextLines *self, double y) {
  GtkTextIter place;
  gtk_text_view_get_line_at_y(GTK_TEXT_VIEW(self), &place, get_visible(self).y + (int)y, NULL);
  return (guint)gtk_text_iter_get_line(&place);
}

guint lts_text_lines_get_cursor(LtsTextLines *self) {
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(get_buffer(self), &cursor,
                                   gtk_text_buffer_get_insert(get_buffer(self)));
  return (guint)gtk_text_iter_get_line(&cursor);
}

static guint find_last_shown(LtsTextLines *self, guint first) {
  return MIN(lts_text_lines_find_at(self, get_visible(self).height), first + MOST_LINES_SHOWN);
}

static void fill_box(GtkSnapshot *snapshot, LtsBox box, LtsColour colour, float alpha) {
  GdkRGBA ink = lts_colour_get(colour);
  ink.alpha = alpha;
  gtk_snapshot_append_color(
      snapshot, &ink,
      &GRAPHENE_RECT_INIT((float)box.x, (float)box.y, (float)box.width, (float)box.height));
}

static void shade_line(GtkSnapshot *snapshot, LtsBox box, const LtsLineStyle *style) {
  static const float alphas[] = {
      [LTS_SHADE_FAINT] = 0.06F, [LTS_SHADE_PLAIN] = 0.13F, [LTS_SHADE_CHOSEN] = 0.34F};
  if (style->is_marked) {
    fill_box(snapshot, box, LTS_COLOUR_YELLOW, 0.38F);
    fill_box(snapshot, (LtsBox){box.x, box.y, box.width, 1}, LTS_COLOUR_YELLOW, 1);
    fill_box(snapshot, (LtsBox){box.x, box.y + box.height - 1, box.width, 1}, LTS_COLOUR_YELLOW, 1);
  } else if (style->shade != LTS_SHADE_NONE) {
    fill_box(snapshot, box, style->colour, alphas[style->shade]);
  }
  if (style->shade == LTS_SHADE_CHOSEN)
    fill_box(snapshot, (LtsBox){box.x, box.y, 3, box.height}, LTS_COLOUR_TEXT, 0.85F);
}

static void snapshot_layer(GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot) {
  LtsTextLines *self = LTS_TEXT_LINES(view);
  GTK_TEXT_VIEW_CLASS(lts_text_lines_parent_class)->snapshot_layer(view, layer, snapshot);
  if (layer != GTK_TEXT_VIEW_LAYER_BELOW_TEXT)
    return;
  GdkRectangle visible = get_visible(self);
  guint first = lts_text_lines_find_at(self, 0), last = find_last_shown(self, first);
  for (guint line = first; line <= last; line++) {
    LtsLineStyle style = {0};
    self->styler(line, &style, self->data);
    LtsBox box = lts_text_lines_locate(self, line);
    shade_line(snapshot, (LtsBox){visible.x, visible.y + box.y, box.width, box.height}, &style);
  }
}

/* The margin is a widget that does nothing but have this view paint it. */
static void snapshot_margin(GtkWidget *margin, GtkSnapshot *snapshot) {
  LtsTextLines *self = LTS_TEXT_LINES(gtk_widget_get_ancestor(margin, LTS_TYPE_TEXT_LINES));
  g_auto(LtsPainter) painter = lts_painter_begin(margin, snapshot);
  /* GTK 4.8 draws a text view's children twice, which would darken what is translucent. */
  lts_paint_use(&painter, LTS_COLOUR_PAPER, 1);
  cairo_paint(painter.cr);
  guint first = lts_text_lines_find_at(self, 0), last = find_last_shown(self, first);
  LtsLineStyle above = {0};
  for (guint line = first; line <= last; line++) {
    LtsLineStyle style = {0};
    self->styler(line, &style, self->data);
    LtsBox box = lts_text_lines_locate(self, line);
    lts_margin_paint(&painter, self->columns, box, &style, line > first ? &above : NULL);
    /* A band whose name is half out of sight gets it again. */
    above = box.y < -box.height / 3 ? (LtsLineStyle){0} : style;
  }
}

static void init_margin_class(gpointer class, gpointer data) {
  GTK_WIDGET_CLASS(class)->snapshot = snapshot_margin;
}

static void fit_margin(LtsTextLines *self) {
  self->columns = lts_margin_measure(self->plan, lts_widget_get_em(self->margin),
                                     gtk_widget_get_width(GTK_WIDGET(self)));
  gtk_widget_set_size_request(self->margin, (int)lts_margin_get_width(self->columns), -1);
}

static gboolean refit_margin(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  fit_margin(LTS_TEXT_LINES(widget));
  return G_SOURCE_REMOVE;
}

/* A widget may not change its size while it is being laid out. */
static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  LtsTextLines *self = LTS_TEXT_LINES(widget);
  GTK_WIDGET_CLASS(lts_text_lines_parent_class)->size_allocate(widget, width, height, baseline);
  if (lts_margin_get_width(lts_margin_measure(self->plan, lts_widget_get_em(self->margin),
                                              width)) != lts_margin_get_width(self->columns))
    gtk_widget_add_tick_callback(widget, refit_margin, NULL, NULL);
}

void lts_text_lines_redraw(LtsTextLines *self) {
  gtk_widget_queue_draw(GTK_WIDGET(self));
  gtk_widget_queue_draw(self->margin);
}

static void drop_text(LtsTextLines *self) {
  if (self->text)
    g_string_free(g_steal_pointer(&self->text), TRUE);
}

static void stop_scrolling(LtsTextLines *self) {
  g_clear_handle_id(&self->scroller, g_source_remove);
  self->n_steady = STEADY_FRAMES;
}

static void place_cursor(LtsTextLines *self, guint line) {
  GtkTextIter place;
  gtk_text_buffer_get_iter_at_line(get_buffer(self), &place, (int)line);
  self->is_moving = TRUE;
  gtk_text_buffer_place_cursor(get_buffer(self), &place);
  self->is_moving = FALSE;
}

static gboolean insert_piece(gpointer data) {
  LtsTextLines *self = data;
  const char *start = self->text->str + self->n_inserted;
  const char *end = start + MIN(PIECE_BYTES, self->text->len - self->n_inserted);
  end += strcspn(end, "\n");
  GtkTextIter place;
  gtk_text_buffer_get_end_iter(get_buffer(self), &place);
  gtk_text_buffer_insert(get_buffer(self), &place, start, (int)(end - start));
  if (self->n_inserted == 0)
    place_cursor(self, 0);
  self->n_inserted += (gsize)(end - start);
  if (*end)
    return G_SOURCE_CONTINUE;
  drop_text(self);
  self->filler = 0;
  return G_SOURCE_REMOVE;
}

void lts_text_lines_fill(LtsTextLines *self, GString *text, LtsMarginPlan plan) {
  g_clear_handle_id(&self->filler, g_source_remove);
  drop_text(self);
  stop_scrolling(self);
  self->is_moving = TRUE;
  gtk_text_buffer_set_text(get_buffer(self), "", 0);
  self->text = text;
  self->n_inserted = self->wanted = self->wanted_end = 0;
  self->plan = plan;
  if (insert_piece(self))
    self->filler = g_idle_add_full(GDK_PRIORITY_REDRAW + 1, insert_piece, self, NULL);
  gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self)), 0);
  fit_margin(self);
  lts_text_lines_redraw(self);
}

static void scroll_by(LtsTextLines *self, double distance) {
  GtkAdjustment *place = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));
  gtk_adjustment_set_value(place, gtk_adjustment_get_value(place) + distance);
}

static gboolean is_in_view(LtsTextLines *self, guint line) {
  LtsBox box = lts_text_lines_locate(self, line);
  return box.height > 0 && box.y >= 0 && box.y + box.height <= get_visible(self).height;
}

static void reveal_end(LtsTextLines *self) {
  GtkTextIter end;
  GdkRectangle place;
  gtk_text_buffer_get_iter_at_line_offset(get_buffer(self), &end, (int)self->wanted,
                                          (int)self->wanted_end);
  gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self), &end, &place);
  gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self)),
                           place.x + 2 * place.height - get_visible(self).width);
}

/* A text view learns its lines' heights over several frames, so a line's place keeps moving. This
 * runs between frames: within one, the view would move its scroll bar while that is being drawn. */
static gboolean approach(gpointer data) {
  LtsTextLines *self = data;
  if (!gtk_widget_get_mapped(data)) {
    self->scroller = 0;
    return G_SOURCE_REMOVE;
  }
  if (self->text || get_visible(self).height <= 1)
    return G_SOURCE_CONTINUE;
  if (lts_text_lines_get_cursor(self) != self->wanted)
    place_cursor(self, self->wanted);
  int before = get_visible(self).y;
  LtsBox box = lts_text_lines_locate(self, self->wanted);
  /* This has the lines around it laid out first. */
  if (box.height == 0)
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self), gtk_text_buffer_get_insert(get_buffer(self)),
                                 0, TRUE, 1, SHARE_ABOVE);
  else
    scroll_by(self, (int)(box.y - SHARE_ABOVE * get_visible(self).height));
  if (self->wanted_end)
    reveal_end(self);
  self->n_steady = get_visible(self).y == before && box.height > 0 ? self->n_steady + 1 : 0;
  if (self->n_steady < STEADY_FRAMES)
    return G_SOURCE_CONTINUE;
  self->scroller = 0;
  return G_SOURCE_REMOVE;
}

static void resume_scrolling(LtsTextLines *self) {
  if (!self->scroller && self->n_steady < STEADY_FRAMES)
    self->scroller = g_timeout_add(FRAME_MS, approach, self);
}

void lts_text_lines_go_to(LtsTextLines *self, guint line, guint end) {
  stop_scrolling(self);
  place_cursor(self, line);
  self->wanted = line;
  self->wanted_end = end;
  if (self->text || end || !is_in_view(self, line) || !is_in_view(self, line + 2))
    self->n_steady = 0;
  resume_scrolling(self);
}

void lts_text_lines_wrap(LtsTextLines *self, guint line) {
  GtkTextIter start, end;
  if (!gtk_text_buffer_get_iter_at_line(get_buffer(self), &start, (int)line))
    return;
  end = start;
  gtk_text_iter_forward_to_line_end(&end);
  gtk_text_buffer_apply_tag(get_buffer(self), self->wrapping, &start, &end);
}

void lts_text_lines_follow(LtsTextLines *self, LtsTextLines *leader) {
  if (self->scroller || self->text || lts_source_view_is_drawing(&leader->parent))
    return;
  guint top = lts_text_lines_find_at(leader, 0);
  scroll_by(self, lts_text_lines_locate(self, top).y - lts_text_lines_locate(leader, top).y);
  if (get_visible(leader).x != self->leaders_x)
    gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self)),
                             self->leaders_x = get_visible(leader).x);
}

static void on_mark_set(LtsTextLines *self, const GtkTextIter *place, GtkTextMark *mark) {
  if (self->is_moving || mark != gtk_text_buffer_get_insert(get_buffer(self)))
    return;
  stop_scrolling(self);
  g_signal_emit_by_name(self, "line-chosen", gtk_text_iter_get_line(place));
}

static void on_adjustment(LtsTextLines *self) {
  GtkAdjustment *place = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));
  if (!place)
    return;
  lts_connect(place, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self->margin);
  lts_connect(place, "changed", G_CALLBACK(gtk_widget_queue_draw), self->margin);
}

static void dispose(GObject *object) {
  LtsTextLines *self = LTS_TEXT_LINES(object);
  g_clear_handle_id(&self->filler, g_source_remove);
  drop_text(self);
  stop_scrolling(self);
  g_signal_handlers_disconnect_by_func(self, on_adjustment, NULL);
  G_OBJECT_CLASS(lts_text_lines_parent_class)->dispose(object);
}

static void lts_text_lines_class_init(LtsTextLinesClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  GTK_TEXT_VIEW_CLASS(class)->snapshot_layer = snapshot_layer;
  lts_signal_new(class, "line-chosen", G_TYPE_UINT);
  g_type_register_static_simple(GTK_TYPE_WIDGET, "LtsTextMargin", sizeof(GtkWidgetClass),
                                init_margin_class, sizeof(GtkWidget), NULL, 0);
}

static void lts_text_lines_init(LtsTextLines *self) {
  self->margin = g_object_new(g_type_from_name("LtsTextMargin"), "has-tooltip", TRUE, NULL);
  lts_widget_style(self->margin, "margin");
  gtk_text_view_set_gutter(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_LEFT, self->margin);
  g_signal_connect(self, "notify::vadjustment", G_CALLBACK(on_adjustment), NULL);
  g_signal_connect(self, "map", G_CALLBACK(resume_scrolling), NULL);
}

GtkWidget *lts_text_lines_new(LtsLineStyler styler, gpointer data) {
  g_autoptr(GtkSourceBuffer) buffer = g_object_new(GTK_SOURCE_TYPE_BUFFER, "enable-undo", FALSE,
                                                   "highlight-matching-brackets", FALSE, NULL);
  LtsTextLines *self =
      g_object_new(LTS_TYPE_TEXT_LINES, "buffer", buffer, "editable", FALSE, "monospace", TRUE,
                   "left-margin", 6, "accepts-tab", FALSE, "tab-width", 4, NULL);
  self->styler = styler;
  self->data = data;
  self->wrapping =
      gtk_text_buffer_create_tag(GTK_TEXT_BUFFER(buffer), NULL, "wrap-mode", GTK_WRAP_WORD_CHAR,
                                 "indent", -32, "insert-hyphens", FALSE, NULL);
  lts_connect(buffer, "mark-set", G_CALLBACK(on_mark_set), self);
  lts_buffer_follow_style(buffer);
  return GTK_WIDGET(self);
}

GtkWidget *lts_text_lines_get_margin(LtsTextLines *self) {
  return self->margin;
}
