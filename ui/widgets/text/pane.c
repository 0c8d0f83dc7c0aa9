#include "ui/widgets/text/pane.h"

#include "ui/widgets/split.h"
#include "ui/widgets/text/find.h"
#include "ui/widgets/text/lines.h"
#include "ui/widgets/widgets.h"

struct _LtsTextPane {
  GtkBox parent;
  GtkWidget *title, *spinner, *finder, *find_bar, *notice, *remark, *remedy, *scroller, *menu;
  LtsTextLines *view;
  LtsPaneText text; /* Without its lines and language. */
  guint n_lines;
  LtsXy menu_place;
  LtsTextPane *twin;
  gboolean is_following;
};

G_DEFINE_FINAL_TYPE(LtsTextPane, lts_text_pane, GTK_TYPE_BOX)

static const LtsDiffRow *get_row(const LtsTextPane *self, guint row) {
  const GArray *rows = self->text.rows;
  return rows && row < rows->len ? &g_array_index(rows, LtsDiffRow, row) : NULL;
}

static guint get_line(const LtsTextPane *self, guint row) {
  guint line = get_row(self, row) ? get_row(self, row)->lines[self->text.side] : row;
  return line < self->n_lines ? line : LTS_NO_LINE;
}

static guint find_row(const LtsTextPane *self, guint line) {
  guint row = line;
  while (get_row(self, row) && get_line(self, row) != line)
    row++;
  return row;
}

static void style_row(guint number, LtsLineStyle *style, gpointer data) {
  const LtsTextPane *self = data;
  const LtsDiffRow *row = get_row(self, number);
  guint line = get_line(self, number);
  if (line != LTS_NO_LINE && self->text.styler)
    self->text.styler(line, style, self->text.data);
  else if (line != LTS_NO_LINE)
    style->number = line + 1;
  if (!row)
    return;
  gboolean is_changed = row->kind == LTS_DIFF_CHANGED && line != LTS_NO_LINE;
  style->colour = !is_changed       ? LTS_COLOUR_GREY
                  : self->text.side ? LTS_COLOUR_GREEN
                                    : LTS_COLOUR_RED;
  style->change = (char)(is_changed                        ? "-+"[self->text.side]
                         : row->kind == LTS_DIFF_REGISTERS ? '~'
                                                           : 0);
  if (style->shade == LTS_SHADE_CHOSEN && !is_changed)
    style->colour = LTS_COLOUR_SKY;
  if (style->shade != LTS_SHADE_CHOSEN)
    style->shade = row->kind == LTS_DIFF_CHANGED ? LTS_SHADE_PLAIN : LTS_SHADE_NONE;
}

static GtkSourceLanguage *find_language(const char *name) {
  static GtkSourceLanguageManager *languages;
  if (!languages) {
    languages = gtk_source_language_manager_new();
    gtk_source_language_manager_prepend_search_path(languages,
                                                    "resource://" LTS_RESOURCES "languages/");
  }
  GtkSourceLanguage *language = gtk_source_language_manager_get_language(languages, name);
  g_autofree char *file = g_filename_display_basename(name);
  return language ? language : gtk_source_language_manager_guess_language(languages, file, NULL);
}

void lts_text_pane_set_title(LtsTextPane *self, const char *title) {
  lts_label_set(self->title, title);
  lts_widget_label(GTK_WIDGET(self->view), title);
}

void lts_text_pane_show(LtsTextPane *self, const LtsPaneText *text) {
  g_autoptr(GArray) former G_GNUC_UNUSED = self->text.rows;
  self->text = text ? *text : (LtsPaneText){0};
  self->n_lines = text ? g_strv_length((GStrv)text->lines) : 0;
  GArray *rows = self->text.rows ? g_array_ref(self->text.rows) : NULL;
  GString *joined = g_string_new(NULL);
  for (guint row = 0; text && row < (rows ? rows->len : self->n_lines); row++) {
    guint line = get_line(self, row);
    g_string_append(joined, row ? "\n" : "");
    g_string_append(joined, line == LTS_NO_LINE ? "" : text->lines[line]);
  }
  LtsMarginPlan margin = self->text.styler ? self->text.margin : (LtsMarginPlan){self->n_lines};
  margin.has_changes = rows != NULL;
  lts_text_lines_fill(self->view, joined, margin);
  if (text)
    g_object_set(gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view)), "language",
                 find_language(text->language), NULL);
  else
    gtk_widget_set_visible(self->find_bar, FALSE);
  gtk_widget_remove_css_class(self->scroller, "waiting");
  gtk_widget_set_visible(self->spinner, FALSE);
  gtk_widget_set_visible(self->scroller, text != NULL);
  gtk_widget_set_sensitive(self->finder, text != NULL);
  lts_text_pane_remark(self, NULL, FALSE);
}

void lts_text_pane_remark(LtsTextPane *self, const char *remark, gboolean is_warning) {
  gboolean is_alone = !gtk_widget_get_visible(self->scroller);
  lts_label_set(self->remark, remark);
  g_object_set(self->remark, "xalign", is_alone ? 0.5 : 0.0, "justify",
               is_alone ? GTK_JUSTIFY_CENTER : GTK_JUSTIFY_LEFT, NULL);
  g_object_set(self->notice, "visible", remark != NULL, "vexpand", is_alone, "valign",
               is_alone ? GTK_ALIGN_CENTER : GTK_ALIGN_FILL, NULL);
  gtk_widget_set_css_classes(self->notice,
                             is_alone     ? (const char *[]){"remark", NULL}
                             : is_warning ? (const char *[]){"notice", "caption", NULL}
                                          : (const char *[]){"notice", "calm", "caption", NULL});
  gtk_widget_set_visible(self->remedy, FALSE);
}

void lts_text_pane_offer(LtsTextPane *self, const char *label, const char *action,
                         GVariant *target) {
  lts_label_set(gtk_button_get_child(GTK_BUTTON(self->remedy)), label);
  /* At no moment may the button have an action that its target does not suit. */
  g_object_set(self->remedy, "action-name", NULL, "action-target", target, "action-name", action,
               NULL);
  gtk_widget_set_visible(self->remedy, TRUE);
}

void lts_text_pane_wait(LtsTextPane *self) {
  gtk_widget_add_css_class(self->scroller, "waiting");
  gtk_widget_set_visible(self->spinner, TRUE);
}

void lts_text_pane_redraw(LtsTextPane *self) {
  lts_text_lines_redraw(self->view);
}

void lts_text_pane_go_to(LtsTextPane *self, guint line) {
  lts_text_lines_go_to(self->view, find_row(self, line), 0);
}

void lts_text_pane_reveal(LtsTextPane *self, guint line, guint end) {
  lts_text_lines_go_to(self->view, find_row(self, line), end);
}

void lts_text_pane_wrap(LtsTextPane *self, guint line) {
  if (!self->text.rows)
    lts_text_lines_wrap(self->view, line);
}

guint lts_text_pane_get_cursor(LtsTextPane *self) {
  return get_line(self, lts_text_lines_get_cursor(self->view));
}

gboolean lts_text_pane_go_to_change(LtsTextPane *self, gboolean from_start) {
  guint n_rows = self->text.rows ? self->text.rows->len : 0;
  guint start = from_start ? 0 : lts_text_lines_get_cursor(self->view) + 1;
  for (guint i = 0; i < n_rows; i++) {
    guint row = (start + i) % n_rows;
    if (get_row(self, row)->kind == LTS_DIFF_CHANGED &&
        (row == 0 || get_row(self, row - 1)->kind != LTS_DIFF_CHANGED)) {
      lts_text_lines_go_to(self->view, row, 0);
      return TRUE;
    }
  }
  return FALSE;
}

static LtsXy locate_row(LtsTextPane *self, guint row) {
  LtsBox box = lts_text_lines_locate(self->view, row);
  LtsXy point = {0};
  gtk_widget_translate_coordinates(GTK_WIDGET(self->view), GTK_WIDGET(self),
                                   gtk_widget_get_width(lts_text_lines_get_margin(self->view)) + 24,
                                   box.y + box.height / 2, &point.x, &point.y);
  return point;
}

LtsXy lts_text_pane_locate(LtsTextPane *self, guint line) {
  return locate_row(self, find_row(self, line));
}

void lts_text_pane_find(LtsTextPane *self) {
  if (gtk_widget_get_visible(self->scroller))
    lts_find_bar_open(LTS_FIND_BAR(self->find_bar));
}

static void announce(LtsTextPane *self, const char *signal, guint row) {
  if (get_line(self, row) != LTS_NO_LINE)
    g_signal_emit_by_name(self, signal, get_line(self, row));
}

static void on_cursor(LtsTextPane *self, guint row) {
  announce(self, "line-chosen", row);
}

void lts_text_pane_show_menu(LtsTextPane *self, GMenu *menu) {
  g_autoptr(GMenu) own = g_menu_new();
  g_menu_append(own, _("_Copy"), "pane.copy");
  g_menu_append_section(menu, NULL, G_MENU_MODEL(own));
  g_clear_pointer(&self->menu, gtk_widget_unparent);
  self->menu = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu));
  g_object_set(self->menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, "pointing-to",
               &(GdkRectangle){(int)self->menu_place.x, (int)self->menu_place.y, 1, 1}, NULL);
  gtk_widget_set_parent(self->menu, GTK_WIDGET(self));
  gtk_popover_popup(GTK_POPOVER(self->menu));
}

/* The selection, or else the cursor's line. */
static void copy(GtkWidget *widget, const char *action, GVariant *parameter) {
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(LTS_TEXT_PANE(widget)->view));
  GtkTextIter start, end;
  if (!gtk_text_buffer_get_selection_bounds(buffer, &start, &end)) {
    gtk_text_iter_set_line_offset(&start, 0);
    gtk_text_iter_forward_line(&end);
  }
  g_autofree char *text = gtk_text_iter_get_text(&start, &end);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
}

static gboolean has_menu(LtsTextPane *self) {
  return g_signal_has_handler_pending(self, g_signal_lookup("menu-wanted", LTS_TYPE_TEXT_PANE), 0,
                                      FALSE);
}

static void on_press(LtsTextPane *self, int n_presses, double x, double y, GtkGesture *click) {
  guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(click));
  gboolean wants_menu = button == GDK_BUTTON_SECONDARY && has_menu(self);
  if (!wants_menu && (button != GDK_BUTTON_PRIMARY ||
                      x >= gtk_widget_get_width(lts_text_lines_get_margin(self->view))))
    return;
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
  guint row = lts_text_lines_find_at(self->view, y);
  gtk_widget_translate_coordinates(GTK_WIDGET(self->view), GTK_WIDGET(self), x, y,
                                   &self->menu_place.x, &self->menu_place.y);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
  GtkTextIter place;
  gtk_text_buffer_get_iter_at_line(buffer, &place, (int)row);
  if (!wants_menu || !gtk_text_buffer_get_has_selection(buffer))
    gtk_text_buffer_place_cursor(buffer, &place);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  announce(self, wants_menu ? "menu-wanted" : "line-activated", row);
}

static gboolean on_key(LtsTextPane *self, guint key, guint code, GdkModifierType held) {
  gboolean wants_menu =
      (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && held & GDK_SHIFT_MASK)) && has_menu(self);
  if (!wants_menu && (key != GDK_KEY_Return || held & GDK_CONTROL_MASK))
    return FALSE;
  guint row = lts_text_lines_get_cursor(self->view);
  self->menu_place = locate_row(self, row);
  announce(self, wants_menu ? "menu-wanted" : "line-activated", row);
  return TRUE;
}

static gboolean on_tooltip(LtsTextPane *self, int x, int y, gboolean by_key, GtkTooltip *tooltip) {
  guint line = get_line(self, lts_text_lines_find_at(self->view, y));
  g_autofree char *text = self->text.describe && line != LTS_NO_LINE
                              ? self->text.describe(line, self->text.data)
                              : NULL;
  g_autofree char *valid = text && *text ? g_utf8_make_valid(text, -1) : NULL;
  gtk_tooltip_set_text(tooltip, valid);
  return valid != NULL;
}

static void lead_twin(LtsTextPane *self) {
  LtsTextPane *twin = self->twin;
  if (!twin || self->is_following || !self->text.rows || self->text.rows != twin->text.rows)
    return;
  twin->is_following = TRUE;
  lts_text_lines_follow(twin->view, self->view);
  twin->is_following = FALSE;
}

void lts_text_panes_tie(LtsTextPane *one, LtsTextPane *other) {
  g_set_weak_pointer(&one->twin, other);
  g_set_weak_pointer(&other->twin, one);
}

static void dispose(GObject *object) {
  LtsTextPane *self = LTS_TEXT_PANE(object);
  g_clear_weak_pointer(&self->twin);
  g_clear_pointer(&self->text.rows, g_array_unref);
  G_OBJECT_CLASS(lts_text_pane_parent_class)->dispose(object);
}

static void lts_text_pane_class_init(LtsTextPaneClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  lts_signal_new(class, "line-chosen", G_TYPE_UINT);
  lts_signal_new(class, "line-activated", G_TYPE_UINT);
  lts_signal_new(class, "menu-wanted", G_TYPE_UINT);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "pane.copy", NULL, copy);
}

static void listen_first(LtsTextPane *self, gpointer controller, const char *signal,
                         GCallback handler) {
  gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller(GTK_WIDGET(self->view), lts_connect(controller, signal, handler, self));
}

static void lts_text_pane_init(LtsTextPane *self) {
  GtkWidget *pane = lts_widget_style(GTK_WIDGET(self), "view text-pane");
  self->view = LTS_TEXT_LINES(lts_text_lines_new(style_row, self));
  GtkWidget *head = lts_add(pane, lts_hbox_new(4, "pane-title"));
  self->title = lts_add_filling(head, lts_label_new(NULL, "caption-heading"));
  self->spinner = lts_add(head, g_object_new(GTK_TYPE_SPINNER, "visible", FALSE, NULL));
  g_object_bind_property(self->spinner, "visible", self->spinner, "spinning", G_BINDING_DEFAULT);
  self->finder = lts_named("find", lts_icon_button_new("edit-find-symbolic", _("Find"), NULL));
  lts_add(head, lts_widget_style(self->finder, "flat small"));
  lts_connect(self->finder, "clicked", G_CALLBACK(lts_text_pane_find), self);
  self->find_bar = lts_add(pane, lts_find_bar_new(GTK_SOURCE_VIEW(self->view)));
  self->notice = lts_add(pane, lts_vbox_new(12, NULL));
  self->remark = lts_add(self->notice, lts_paragraph_new(NULL, NULL));
  lts_paragraph_limit(self->remark, 6);
  self->remedy = lts_add(self->notice, g_object_new(GTK_TYPE_BUTTON, "halign", GTK_ALIGN_CENTER,
                                                    "child", lts_label_new(NULL, NULL), NULL));
  self->scroller = lts_add(
      pane, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vexpand", TRUE, "child", self->view, NULL));
  lts_connect(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view)), "value-changed",
              G_CALLBACK(lead_twin), self);
  lts_connect(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->view)), "value-changed",
              G_CALLBACK(lead_twin), self);
  lts_connect(self->view, "line-chosen", G_CALLBACK(on_cursor), self);
  lts_connect(lts_text_lines_get_margin(self->view), "query-tooltip", G_CALLBACK(on_tooltip), self);
  listen_first(self, g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL), "pressed",
               G_CALLBACK(on_press));
  listen_first(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
  lts_text_pane_show(self, NULL);
}

GtkWidget *lts_text_pane_new(void) {
  return g_object_new(LTS_TYPE_TEXT_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
}

GtkWidget *lts_diff_view_new(const char *const titles[2], const char *language,
                             const char *const *const lines[2], GArray *rows) {
  LtsTextPane *panes[2];
  for (guint side = 0; side < 2; side++) {
    panes[side] = LTS_TEXT_PANE(lts_text_pane_new());
    lts_text_pane_set_title(panes[side], titles[side]);
    lts_text_pane_show(panes[side], &(LtsPaneText){lines[side], language, rows, side});
  }
  lts_text_pane_go_to_change(panes[1], TRUE);
  lts_text_panes_tie(panes[0], panes[1]);
  return lts_split_fill(gtk_paned_new(GTK_ORIENTATION_HORIZONTAL), panes[0], panes[1], 0.5);
}
