#include "ui/editor/page.h"

#include "ui/widgets/paint.h"
#include "ui/widgets/scheme.h"
#include "ui/widgets/text/source-view.h"
#include "ui/widgets/widgets.h"

#define MESSAGE_KEY "lts-message"

struct _LtsEditorPage {
  GtkBox parent;
  char *name;
  GtkWidget *notice;
  GtkTextView *view;
  GtkTextBuffer *buffer;
};

G_DEFINE_FINAL_TYPE(LtsEditorPage, lts_editor_page, GTK_TYPE_BOX)

/* By whether it is an error. Each name is that of a category of marks, and of a tag. */
static const struct {
  const char *name;
  LtsColour colour;
} severities[] = {
    {"warning", LTS_COLOUR_YELLOW},
    {"error", LTS_COLOUR_RED},
};

/* The text may have changed since, so the place may be past an end, or within a character. */
static GtkTextIter find_place(LtsEditorPage *self, const LtsDiagnostic *diagnostic) {
  GtkTextIter place;
  gtk_text_buffer_get_iter_at_line(self->buffer, &place,
                                   (int)CLAMP(diagnostic->line, 1, G_MAXINT) - 1);
  while ((guint)gtk_text_iter_get_line_index(&place) + 1 < diagnostic->column &&
         !gtk_text_iter_ends_line(&place))
    gtk_text_iter_forward_char(&place);
  return place;
}

static gboolean ends_token(gunichar character, gpointer data) {
  return character != '_' && !g_unichar_isalnum(character);
}

static void add_mark(LtsEditorPage *self, const LtsDiagnostic *diagnostic) {
  const char *severity = severities[diagnostic->is_error].name;
  GtkTextIter start = find_place(self, diagnostic), end = start;
  GtkSourceMark *mark =
      gtk_source_buffer_create_source_mark(GTK_SOURCE_BUFFER(self->buffer), NULL, severity, &start);
  g_object_set_data_full(G_OBJECT(mark), MESSAGE_KEY, g_strdup(diagnostic->message), g_free);
  if (!gtk_text_iter_ends_line(&start))
    gtk_text_iter_forward_find_char(&end, ends_token, NULL, NULL);
  else if (!gtk_text_iter_starts_line(&start))
    gtk_text_iter_backward_char(&start);
  if (diagnostic->column)
    gtk_text_buffer_apply_tag_by_name(self->buffer, severity, &start, &end);
}

gboolean lts_editor_page_mark(LtsEditorPage *self, const GPtrArray *diagnostics) {
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  gtk_source_buffer_remove_source_marks(GTK_SOURCE_BUFFER(self->buffer), &start, &end, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(severities); i++)
    gtk_text_buffer_remove_tag_by_name(self->buffer, severities[i].name, &start, &end);
  gboolean has_error = FALSE;
  for (guint i = 0; i < diagnostics->len; i++) {
    const LtsDiagnostic *diagnostic = diagnostics->pdata[i];
    if (g_strcmp0(diagnostic->file, self->name) != 0)
      continue;
    add_mark(self, diagnostic);
    has_error |= diagnostic->is_error;
  }
  return has_error;
}

void lts_editor_page_go_to(LtsEditorPage *self, const LtsDiagnostic *diagnostic) {
  GtkTextIter place = find_place(self, diagnostic);
  gtk_text_buffer_place_cursor(self->buffer, &place);
  gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(self->buffer), 0.2, FALSE, 0,
                               0);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

/* Anywhere on a marked line. */
static gboolean on_tooltip(LtsEditorPage *self, int x, int y, gboolean by_key,
                           GtkTooltip *tooltip) {
  GtkTextIter place;
  gtk_text_view_window_to_buffer_coords(self->view, GTK_TEXT_WINDOW_WIDGET, x, y, NULL, &y);
  if (by_key)
    gtk_text_buffer_get_iter_at_mark(self->buffer, &place,
                                     gtk_text_buffer_get_insert(self->buffer));
  else
    gtk_text_view_get_line_at_y(self->view, &place, y, NULL);
  g_autoptr(GSList) marks = gtk_source_buffer_get_source_marks_at_line(
      GTK_SOURCE_BUFFER(self->buffer), gtk_text_iter_get_line(&place), NULL);
  g_autoptr(GString) text = g_string_new(NULL);
  for (const GSList *mark = marks; mark; mark = mark->next)
    g_string_append_printf(text, "%s%s", text->len ? "\n" : "",
                           (char *)g_object_get_data(mark->data, MESSAGE_KEY));
  gtk_tooltip_set_text(tooltip, text->str);
  return marks != NULL;
}

const char *lts_editor_page_get_name(LtsEditorPage *self) {
  return self->name;
}

void lts_editor_page_set_editable(LtsEditorPage *self, gboolean is_text, gboolean is_locked) {
  gtk_text_view_set_editable(self->view, is_text && !is_locked);
  gtk_widget_set_visible(self->notice, !is_text);
}

static gboolean grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(LTS_EDITOR_PAGE(widget)->view));
}

static void finalize(GObject *object) {
  g_free(LTS_EDITOR_PAGE(object)->name);
  G_OBJECT_CLASS(lts_editor_page_parent_class)->finalize(object);
}

static void lts_editor_page_class_init(LtsEditorPageClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
}

static void lts_editor_page_init(LtsEditorPage *self) {}

static void add_severity(LtsEditorPage *self, int severity) {
  GdkRGBA ink = lts_colour_get(severities[severity].colour), tint = ink;
  tint.alpha = 0.16F;
  g_autoptr(GtkSourceMarkAttributes) look =
      g_object_new(GTK_SOURCE_TYPE_MARK_ATTRIBUTES, "background", &tint, NULL);
  gtk_source_view_set_mark_attributes(GTK_SOURCE_VIEW(self->view), severities[severity].name, look,
                                      severity);
  gtk_text_buffer_create_tag(self->buffer, severities[severity].name, "underline",
                             PANGO_UNDERLINE_ERROR, "underline-rgba", &ink, NULL);
}

LtsEditorPage *lts_editor_page_new(const char *name, GtkSourceBuffer *buffer) {
  LtsEditorPage *self =
      g_object_new(LTS_TYPE_EDITOR_PAGE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->name = g_strdup(name);
  self->buffer = GTK_TEXT_BUFFER(buffer);
  self->view =
      g_object_new(LTS_TYPE_SOURCE_VIEW, "buffer", buffer, "monospace", TRUE, "show-line-numbers",
                   TRUE, "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", 6, "auto-indent", TRUE,
                   "indent-width", 2, "insert-spaces-instead-of-tabs", TRUE, "smart-backspace",
                   TRUE, "smart-home-end", GTK_SOURCE_SMART_HOME_END_BEFORE, "top-margin", 4,
                   "bottom-margin", 24, "has-tooltip", TRUE, NULL);
  g_autofree char *title = g_filename_display_name(name);
  lts_connect(lts_widget_label(GTK_WIDGET(self->view), title), "query-tooltip",
              G_CALLBACK(on_tooltip), self);
  self->notice = lts_add(GTK_WIDGET(self),
                         lts_paragraph_new(_("This file is not UTF-8 text of at most 1 MiB. Change "
                                             "it with another editor."),
                                           "notice"));
  lts_add(GTK_WIDGET(self),
          g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "vexpand", TRUE, NULL));
  for (int severity = 0; severity < (int)G_N_ELEMENTS(severities); severity++)
    add_severity(self, severity);
  lts_buffer_follow_style(buffer);
  return self;
}
