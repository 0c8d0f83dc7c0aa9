#include "ui/views/code/pane.h"

#include "core/analysis/code/lines.h"
#include "core/base/order.h"
#include "ui/widgets/paint.h"
#include "ui/widgets/split.h"
#include "ui/widgets/widgets.h"

#include <gtksourceview/gtksource.h>

struct _LtsCodePane {
  GtkBox parent;
  GtkWidget *title;
  GtkWidget *remark;
  GtkWidget *scroller;
  GtkTextView *view;
  GtkSourceBuffer *buffer;
  GtkTextTag *marking;
  GtkSourceGutterRenderer *margin;
  GArray *lines; /* LtsSourceLine; NULL for a listing. */
};

G_DEFINE_FINAL_TYPE(LtsCodePane, lts_code_pane, GTK_TYPE_BOX)

static int by_line(gconstpointer a, gconstpointer b) {
  guint x = ((const LtsSourceLine *)a)->line, y = ((const LtsSourceLine *)b)->line;
  return LTS_COMPARE(x, y);
}

/* `line` counts from 0. */
static const LtsSourceLine *find_line(const LtsCodePane *self, guint line) {
  guint position;
  if (!self->lines ||
      !g_array_binary_search(self->lines, &(LtsSourceLine){line + 1}, by_line, &position))
    return NULL;
  return &g_array_index(self->lines, LtsSourceLine, position);
}

static char *dup_markup(const LtsSourceLine *line) {
  GdkRGBA ink = lts_colour_get(line->n_refused   ? LTS_COLOUR_RED
                               : line->n_inlined ? LTS_COLOUR_GREEN
                                                 : LTS_COLOUR_GREY);
  return g_markup_printf_escaped(
      "<span color='#%02x%02x%02x' font_family='Sans' size='85%%'>%s%s</span>",
      (guint)(ink.red * 255), (guint)(ink.green * 255), (guint)(ink.blue * 255),
      line->n_refused   ? "✗ "
      : line->n_inlined ? "✓ "
                        : "",
      line->verdict->str);
}

static void on_query_margin(LtsCodePane *self, GtkSourceGutterLines *lines, guint number) {
  const LtsSourceLine *line = find_line(self, number);
  g_autofree char *markup = line ? dup_markup(line) : NULL;
  gtk_source_gutter_renderer_text_set_markup(GTK_SOURCE_GUTTER_RENDERER_TEXT(self->margin),
                                             markup ? markup : "", -1);
}

static const LtsSourceLine *find_line_at(LtsCodePane *self, double y) {
  int in_buffer;
  GtkTextIter place;
  gtk_text_view_window_to_buffer_coords(self->view, GTK_TEXT_WINDOW_LEFT, 0, (int)y, NULL,
                                        &in_buffer);
  gtk_text_view_get_line_at_y(self->view, &place, in_buffer, NULL);
  return find_line(self, (guint)gtk_text_iter_get_line(&place));
}

static gboolean on_margin_tooltip(LtsCodePane *self, int x, int y, gboolean by_key,
                                  GtkTooltip *tooltip) {
  const LtsSourceLine *line = find_line_at(self, y);
  g_autofree char *details = line ? g_utf8_make_valid(line->details->str, -1) : NULL;
  gtk_tooltip_set_text(tooltip, details);
  return line != NULL;
}

static void choose_line(LtsCodePane *self, const LtsSourceLine *line) {
  if (line)
    g_signal_emit_by_name(self, "call-chosen", line);
}

static void on_margin_click(LtsCodePane *self, int n_presses, double x, double y) {
  choose_line(self, find_line_at(self, y));
}

static gboolean on_key(LtsCodePane *self, guint key) {
  if (key != GDK_KEY_Return)
    return FALSE;
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER(self->buffer);
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
  choose_line(self, find_line(self, (guint)gtk_text_iter_get_line(&cursor)));
  return TRUE;
}

static void follow_theme(LtsCodePane *self) {
  gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  gtk_source_buffer_set_style_scheme(
      self->buffer,
      gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                 is_dark ? "Adwaita-dark" : "Adwaita"));
  GdkRGBA tint = lts_colour_get(LTS_COLOUR_YELLOW);
  tint.alpha = 0.18F;
  g_object_set(self->marking, "paragraph-background-rgba", &tint, NULL);
}

/* `text` is NULL where the remark is all that there is. */
static void show_text(LtsCodePane *self, const char *title, const char *remark,
                      GtkSourceLanguage *language, const char *text) {
  g_clear_pointer(&self->lines, g_array_unref);
  lts_label_set(self->title, title);
  lts_widget_label(GTK_WIDGET(self->view), title);
  lts_label_set(self->remark, remark);
  g_object_set(self->remark, "visible", remark != NULL, "vexpand", text == NULL, "xalign",
               text ? 0.0 : 0.5, NULL);
  gtk_widget_set_visible(self->scroller, text != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->margin), FALSE);
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  gtk_source_buffer_set_language(self->buffer, language);
  gtk_text_buffer_set_text(GTK_TEXT_BUFFER(self->buffer), valid, -1);
}

typedef struct {
  double height; /* Of all lines, in the frame before. */
  guint n_steady;
} Scrolling;

/* A text view learns its lines' heights over several frames, so the cursor's place keeps moving. */
static gboolean follow_cursor(GtkWidget *view, GdkFrameClock *clock, gpointer data) {
  Scrolling *scrolling = data;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
  GtkAdjustment *place = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));
  GtkTextIter cursor;
  int y;
  gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
  gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(view), &cursor, &y, NULL);
  gtk_adjustment_set_value(place, y - 0.15 * gtk_adjustment_get_page_size(place));
  double height = gtk_adjustment_get_upper(place);
  *scrolling = (Scrolling){height, height == scrolling->height ? scrolling->n_steady + 1 : 0};
  return scrolling->n_steady < 5;
}

static void go_to_line(LtsCodePane *self, guint line) {
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER(self->buffer);
  GtkTextIter place;
  gtk_text_buffer_get_iter_at_line(buffer, &place, (int)line);
  gtk_text_buffer_place_cursor(buffer, &place);
  gtk_widget_add_tick_callback(GTK_WIDGET(self->view), follow_cursor, g_new0(Scrolling, 1), g_free);
}

void lts_code_pane_show_remark(LtsCodePane *self, const char *title, const char *remark) {
  show_text(self, title, remark, NULL, NULL);
}

void lts_code_pane_show_listing(LtsCodePane *self, const char *title, const char *language,
                                const char *text, const GArray *marked) {
  show_text(
      self, title, NULL,
      gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), language),
      text);
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER(self->buffer);
  for (guint i = 0; marked && i < marked->len; i++) {
    GtkTextIter start, end;
    gtk_text_buffer_get_iter_at_line(buffer, &start, (int)g_array_index(marked, guint, i));
    end = start;
    gtk_text_iter_forward_to_line_end(&end);
    gtk_text_buffer_apply_tag(buffer, self->marking, &start, &end);
  }
  go_to_line(self, 0);
}

void lts_code_pane_show_source(LtsCodePane *self, const char *title, const LtsSource *source,
                               LtsSymbolId callee) {
  g_autofree char *name = g_filename_display_basename(source->path);
  show_text(
      self, title,
      source->newer
          ? _("The file has changed since this run, so verdicts may stand beside the wrong lines.")
          : NULL,
      gtk_source_language_manager_guess_language(gtk_source_language_manager_get_default(), name,
                                                 NULL),
      source->text);
  self->lines = g_array_ref(source->lines);
  guint wanted = source->line;
  for (guint i = source->lines->len; callee != LTS_NONE && i-- > 0;) {
    const LtsSourceLine *line = &g_array_index(source->lines, LtsSourceLine, i);
    if (line->callee == callee && line->line >= source->line)
      wanted = line->line;
  }
  g_object_set(self->margin, "visible", TRUE, "width-request",
               (int)(7.5 * lts_widget_get_em(GTK_WIDGET(self))), NULL);
  go_to_line(self, MAX(wanted, 1) - 1);
}

static void finalize(GObject *object) {
  g_clear_pointer(&LTS_CODE_PANE(object)->lines, g_array_unref);
  G_OBJECT_CLASS(lts_code_pane_parent_class)->finalize(object);
}

static void lts_code_pane_class_init(LtsCodePaneClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  lts_signal_new(class, "call-chosen", G_TYPE_POINTER);
  gtk_source_language_manager_prepend_search_path(gtk_source_language_manager_get_default(),
                                                  "resource:///org/ltoscope/Ltoscope/languages/");
}

static void lts_code_pane_init(LtsCodePane *self) {
  GtkWidget *pane = lts_widget_style(GTK_WIDGET(self), "view");
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
  self->title = lts_add(pane, lts_label_new(NULL, "pane-title caption-heading"));
  self->remark = lts_add(pane, lts_paragraph_new(NULL, "remark dim-label"));
  g_autoptr(GtkBuilder) layout = lts_layout_load("views/code/pane.ui");
  self->scroller = lts_add(pane, lts_layout_get(layout, "scroller"));
  self->view = lts_layout_get(layout, "view");
  self->buffer = lts_layout_get(layout, "buffer");
  self->margin = lts_layout_get(layout, "margin");
  self->marking = gtk_text_buffer_create_tag(GTK_TEXT_BUFFER(self->buffer), NULL, NULL);
  lts_connect(self->margin, "query-data", G_CALLBACK(on_query_margin), self);
  lts_connect(self->margin, "query-tooltip", G_CALLBACK(on_margin_tooltip), self);
  lts_connect(lts_layout_get(layout, "click"), "pressed", G_CALLBACK(on_margin_click), self);
  gtk_source_gutter_insert(
      gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self->view), GTK_TEXT_WINDOW_LEFT), self->margin,
      -100);
  gtk_event_controller_set_propagation_phase(
      lts_widget_listen(pane, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key)),
      GTK_PHASE_CAPTURE);
  lts_connect(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_theme), self);
  follow_theme(self);
}

void lts_code_panes_present(gpointer widget, const char *subject, const char *const titles[2],
                            const char *const texts[2]) {
  GtkWidget *panes[] = {g_object_new(LTS_TYPE_CODE_PANE, NULL),
                        g_object_new(LTS_TYPE_CODE_PANE, NULL)};
  for (int i = 0; i < 2; i++) {
    g_autoptr(GArray) marked = lts_lines_find_own(texts[i], texts[!i]);
    if (*texts[i])
      lts_code_pane_show_listing(LTS_CODE_PANE(panes[i]), titles[i], LTS_LANGUAGE_ASSEMBLY,
                                 texts[i], marked);
    else
      lts_code_pane_show_remark(LTS_CODE_PANE(panes[i]), titles[i], _("No code is left."));
  }
  GtkWidget *content = lts_vbox_new(0, NULL);
  lts_add(content, adw_header_bar_new());
  lts_add_filling(
      content, lts_split_fill(gtk_paned_new(GTK_ORIENTATION_HORIZONTAL), panes[0], panes[1], 0.5));
  g_autofree char *title = g_utf8_make_valid(subject, -1);
  GtkWidget *window = g_object_new(ADW_TYPE_WINDOW, "transient-for", gtk_widget_get_root(widget),
                                   "destroy-with-parent", TRUE, "title", title, "default-width",
                                   1000, "default-height", 600, "content", content, NULL);
  lts_widget_add_shortcut(content, "Escape", "window.close");
  gtk_window_present(GTK_WINDOW(window));
}
