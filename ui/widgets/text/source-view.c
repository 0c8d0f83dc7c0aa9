/* GtkSourceView highlights as it draws, and GTK then does any scrolling that it had put off. A
 * scroll bar that heard of that at once would be drawn without an allocation. */
#include "ui/widgets/text/source-view.h"

typedef struct {
  guint announcer;
  gboolean is_drawing;
} LtsSourceViewPrivate;

G_DEFINE_TYPE_WITH_PRIVATE(LtsSourceView, lts_source_view, GTK_SOURCE_TYPE_VIEW)

static LtsSourceViewPrivate *get_private(gpointer self) {
  return lts_source_view_get_instance_private(self);
}

gboolean lts_source_view_is_drawing(LtsSourceView *self) {
  return get_private(self)->is_drawing;
}

static void announce_place(gpointer self) {
  get_private(self)->announcer = 0;
  g_signal_emit_by_name(gtk_scrollable_get_hadjustment(self), "value-changed");
  g_signal_emit_by_name(gtk_scrollable_get_vadjustment(self), "value-changed");
}

static void mute_scroll_bars(GtkScrolledWindow *scroller, gboolean mutes) {
  GtkWidget *bars[] = {gtk_scrolled_window_get_hscrollbar(scroller),
                       gtk_scrolled_window_get_vscrollbar(scroller)};
  for (gsize i = 0; i < G_N_ELEMENTS(bars); i++)
    (mutes ? g_signal_handlers_block_matched : g_signal_handlers_unblock_matched)(
        gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(bars[i])), G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL,
        gtk_widget_get_first_child(bars[i]));
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to) {
  LtsSourceViewPrivate *state = get_private(widget);
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(gtk_widget_get_parent(widget));
  GdkRectangle before, after;
  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(widget), &before);
  mute_scroll_bars(scroller, state->is_drawing = TRUE);
  GTK_WIDGET_CLASS(lts_source_view_parent_class)->snapshot(widget, to);
  mute_scroll_bars(scroller, state->is_drawing = FALSE);
  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(widget), &after);
  if ((after.x != before.x || after.y != before.y) && !state->announcer)
    state->announcer = g_idle_add_once(announce_place, widget);
}

static void dispose(GObject *object) {
  g_clear_handle_id(&get_private(object)->announcer, g_source_remove);
  G_OBJECT_CLASS(lts_source_view_parent_class)->dispose(object);
}

static void lts_source_view_class_init(LtsSourceViewClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
}

static void lts_source_view_init(LtsSourceView *self) {}
