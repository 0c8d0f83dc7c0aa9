#include "ui/widgets/text/find.h"

#include "core/base/format.h"
#include "ui/widgets/widgets.h"

struct _LtsFindBar {
  GtkBox parent;
  GtkTextView *view;
  GtkWidget *entry, *count;
  GtkSourceSearchContext *search;
  GCancellable *seeking;
  gboolean is_backward;
};

G_DEFINE_FINAL_TYPE(LtsFindBar, lts_find_bar, GTK_TYPE_BOX)

static void show_count(LtsFindBar *self) {
  GtkTextIter start, end;
  gtk_text_buffer_get_selection_bounds(gtk_text_view_get_buffer(self->view), &start, &end);
  int total = gtk_source_search_context_get_occurrences_count(self->search);
  int position = gtk_source_search_context_get_occurrence_position(self->search, &start, &end);
  if (total < 0 || !*gtk_editable_get_text(GTK_EDITABLE(self->entry)))
    lts_label_set(self->count, NULL);
  else
    lts_label_printf(self->count, _("%s of %s"), lts_format_count(MAX(position, 0)).text,
                     lts_format_count(total).text);
}

static void on_found(GObject *search, GAsyncResult *result, gpointer data) {
  g_autoptr(LtsFindBar) self = data;
  GtkTextIter start, end;
  if (!(self->is_backward ? gtk_source_search_context_backward_finish
                          : gtk_source_search_context_forward_finish)(
          GTK_SOURCE_SEARCH_CONTEXT(search), result, &start, &end, NULL, NULL))
    return;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
  gtk_text_buffer_select_range(buffer, &start, &end);
  gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), 0.2, FALSE, 0, 0);
  show_count(self);
}

static void cancel(LtsFindBar *self) {
  g_cancellable_cancel(self->seeking);
  g_clear_object(&self->seeking);
}

/* A `step` of 0 stays with the match that is selected, if it still is one. */
static void seek(LtsFindBar *self, int step) {
  GtkTextIter start, end;
  gtk_text_buffer_get_selection_bounds(gtk_text_view_get_buffer(self->view), &start, &end);
  cancel(self);
  self->seeking = g_cancellable_new();
  self->is_backward = step < 0;
  (step < 0 ? gtk_source_search_context_backward_async : gtk_source_search_context_forward_async)(
      self->search, step > 0 ? &end : &start, self->seeking, on_found, g_object_ref(self));
}

static void seek_next(LtsFindBar *self) {
  seek(self, 1);
}

static void seek_previous(LtsFindBar *self) {
  seek(self, -1);
}

static void on_text(LtsFindBar *self) {
  const char *text = gtk_editable_get_text(GTK_EDITABLE(self->entry));
  gtk_source_search_settings_set_search_text(gtk_source_search_context_get_settings(self->search),
                                             text);
  if (*text)
    seek(self, 0);
  show_count(self);
}

static void close_bar(LtsFindBar *self) {
  gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

void lts_find_bar_open(LtsFindBar *self) {
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
  gtk_widget_grab_focus(self->entry);
  gtk_editable_select_region(GTK_EDITABLE(self->entry), 0, -1);
}

static void finalize(GObject *object) {
  g_clear_object(&LTS_FIND_BAR(object)->search);
  g_clear_object(&LTS_FIND_BAR(object)->seeking);
  G_OBJECT_CLASS(lts_find_bar_parent_class)->finalize(object);
}

static void lts_find_bar_class_init(LtsFindBarClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void add_button(LtsFindBar *self, const char *icon, const char *tooltip,
                       void (*handler)(LtsFindBar *)) {
  GtkWidget *button = lts_widget_style(lts_icon_button_new(icon, tooltip, NULL), "flat small");
  lts_add(GTK_WIDGET(self), lts_connect(button, "clicked", G_CALLBACK(handler), self));
}

static void lts_find_bar_init(LtsFindBar *self) {
  GtkWidget *bar = lts_widget_style(GTK_WIDGET(self), "pane-title");
  self->entry = lts_add_filling(bar, lts_widget_label(gtk_search_entry_new(), _("Text to find")));
  self->count = lts_add(bar, lts_label_new(NULL, "dim-label caption numeric"));
  add_button(self, "go-up-symbolic", _("Previous match"), seek_previous);
  add_button(self, "go-down-symbolic", _("Next match"), seek_next);
  add_button(self, "window-close-symbolic", _("Close"), close_bar);
  lts_connect(self->entry, "changed", G_CALLBACK(on_text), self);
  lts_connect(self->entry, "activate", G_CALLBACK(seek_next), self);
  lts_connect(self->entry, "next-match", G_CALLBACK(seek_next), self);
  lts_connect(self->entry, "previous-match", G_CALLBACK(seek_previous), self);
  lts_connect(self->entry, "stop-search", G_CALLBACK(close_bar), self);
  g_signal_connect(self, "unmap", G_CALLBACK(cancel), NULL);
}

GtkWidget *lts_find_bar_new(GtkSourceView *view) {
  LtsFindBar *self = g_object_new(LTS_TYPE_FIND_BAR, "visible", FALSE, "spacing", 4, NULL);
  self->view = GTK_TEXT_VIEW(view);
  self->search =
      gtk_source_search_context_new(GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(self->view)), NULL);
  gtk_source_search_settings_set_wrap_around(gtk_source_search_context_get_settings(self->search),
                                             TRUE);
  /* The usual pale yellow would be lost among the lines' colours. */
  g_autoptr(GtkSourceStyle) style =
      g_object_new(GTK_SOURCE_TYPE_STYLE, "background", "#1c71d8", "background-set", TRUE,
                   "foreground", "#ffffff", "foreground-set", TRUE, NULL);
  gtk_source_search_context_set_match_style(self->search, style);
  lts_connect(self->search, "notify::occurrences-count", G_CALLBACK(show_count), self);
  return GTK_WIDGET(self);
}
