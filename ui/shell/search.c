#include "ui/shell/search.h"

#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"

#include <string.h>

#define MOST_MATCHES 12
#define NAME_LETTERS 44
#define LETTERS_BEFORE_MATCH 6

struct _LtsSearch {
  GtkWidget parent;
  LtsSession *session;
  GtkWidget *entry;
  GtkWidget *popover;
  GtkListBox *list;
  GtkWidget *names[MOST_MATCHES];
  GtkWidget *signatures[MOST_MATCHES];
  GtkWidget *places[MOST_MATCHES];
  GtkWidget *nothing;
  LtsJob *shown;             /* Its result is the matches. */
  gboolean enter_is_pending; /* The user was quicker than the search. */
};

G_DEFINE_FINAL_TYPE(LtsSearch, lts_search, GTK_TYPE_WIDGET)

guint lts_search_count_matches(LtsSearch *self) {
  return gtk_widget_get_visible(self->popover) ? ((const GArray *)self->shown->result)->len : 0;
}

static void close_matches(LtsSearch *self) {
  lts_jobs_cancel(self, NULL);
  self->enter_is_pending = FALSE;
  gtk_widget_set_visible(self->popover, FALSE);
}

static void finish(LtsSearch *self) {
  gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
  gtk_widget_activate_action(GTK_WIDGET(self), "workbench.focus-view", NULL);
}

static void choose_row(LtsSearch *self, GtkListBoxRow *row) {
  LtsMatch match =
      g_array_index((GArray *)self->shown->result, LtsMatch, gtk_list_box_row_get_index(row));
  LtsSelection selection = match.symbol == LTS_NONE ? lts_selection_of_module(match.module)
                                                    : lts_selection_of_symbol(match.symbol);
  const LtsScene *scene = lts_session_get_scene(self->session);
  if (scene)
    lts_session_select(self->session,
                       lts_selection_translate(selection, self->shown->scene->index, scene->index));
  finish(self);
}

static void on_enter(LtsSearch *self) {
  self->enter_is_pending = lts_jobs_are_running(self, NULL);
  if (!self->enter_is_pending && lts_search_count_matches(self))
    choose_row(self, gtk_list_box_get_selected_row(self->list));
}

static gpointer search(LtsJob *job, GError **error) {
  return lts_names_search(job->scene->names, job->input, MOST_MATCHES);
}

/* Shows the text with its match in bold, and starts late enough for that to be in sight. Returns
 * whether it has one. */
static gboolean show_marked(GtkWidget *label, const char *text, const char *typed,
                            int most_before) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  const char *found = g_utf8_validate(typed, -1, NULL) ? strcasestr(valid, typed) : NULL;
  gboolean is_far = found && g_utf8_pointer_to_offset(valid, found) > most_before;
  const char *start = is_far ? g_utf8_offset_to_pointer(found, -LETTERS_BEFORE_MATCH) : valid;
  g_autofree char *shown = g_strconcat(is_far ? "…" : "", start, NULL);
  g_autoptr(PangoAttrList) marks = pango_attr_list_new();
  if (found) {
    PangoAttribute *bold = pango_attr_weight_new(PANGO_WEIGHT_BOLD);
    bold->start_index = (guint)(strlen(shown) - strlen(found));
    bold->end_index = bold->start_index + (guint)strlen(typed);
    pango_attr_list_insert(marks, bold);
  }
  lts_label_set(label, shown);
  gtk_label_set_attributes(GTK_LABEL(label), marks);
  gtk_label_set_ellipsize(GTK_LABEL(label), found ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
  return found != NULL;
}

/* Beside the name stands what tells it from its like or, if the match is in another form of the
 * name, that form. */
static void show_match(LtsSearch *self, guint i) {
  const LtsScene *scene = self->shown->scene;
  const char *typed = self->shown->input;
  LtsMatch match = g_array_index((GArray *)self->shown->result, LtsMatch, i);
  const LtsIndexModule *module =
      match.module == LTS_NONE ? NULL : &scene->index->modules[match.module];
  gboolean is_module = module && match.symbol == LTS_NONE;
  const char *name = is_module ? module->label : lts_names_get_short(scene->names, match.symbol);
  const char *full =
      is_module ? module->module->name : lts_names_get_full(scene->names, match.symbol);
  const char *other =
      is_module ? module->summary.source_file : scene->index->symbols[match.symbol].name;
  if (show_marked(self->names[i], name, typed,
                  MAX(NAME_LETTERS - 2 - (int)strlen(typed), LETTERS_BEFORE_MATCH))) {
    gtk_label_set_attributes(GTK_LABEL(self->signatures[i]), NULL);
    gtk_label_set_ellipsize(GTK_LABEL(self->signatures[i]), PANGO_ELLIPSIZE_END);
    lts_label_set(self->signatures[i], g_str_has_prefix(full, name) ? full + strlen(name) : full);
  } else {
    show_marked(self->signatures[i], strcasestr(full, typed) ? full : other, typed,
                LETTERS_BEFORE_MATCH);
  }
  lts_label_set(self->places[i], is_module ? _("module") : module ? module->label : _("external"));
}

static void show_matches(gpointer owner, LtsJob *job) {
  LtsSearch *self = owner;
  const GArray *matches = job->result;
  g_clear_pointer(&self->shown, lts_job_unref);
  self->shown = lts_job_ref(job);
  for (guint i = 0; i < MOST_MATCHES; i++) {
    gtk_widget_set_visible(GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, (int)i)),
                           i < matches->len);
    if (i < matches->len)
      show_match(self, i);
  }
  gtk_widget_set_visible(self->nothing, matches->len == 0);
  gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, 0));
  gtk_widget_set_visible(self->popover, TRUE);
  if (self->enter_is_pending)
    on_enter(self);
}

static void on_typed(LtsSearch *self) {
  static const LtsJobKind kind = {search, show_matches, LTS_JOB_QUEUES,
                                  (GDestroyNotify)g_array_unref};
  g_autofree char *text = lts_entry_dup_text(self->entry);
  if (lts_session_get_scene(self->session) && *text)
    lts_job_start(lts_session_new_job(self->session, self, &kind, g_steal_pointer(&text)));
  else
    close_matches(self);
}

static gboolean on_key(LtsSearch *self, guint key) {
  int count = (int)lts_search_count_matches(self);
  if (count == 0 || (key != GDK_KEY_Down && key != GDK_KEY_Up))
    return FALSE;
  int position = gtk_list_box_row_get_index(gtk_list_box_get_selected_row(self->list));
  position = (position + (key == GDK_KEY_Down ? 1 : count - 1)) % count;
  gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, position));
  lts_widget_describe(self->entry, gtk_label_get_text(GTK_LABEL(self->names[position])));
  return TRUE;
}

static gboolean grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(LTS_SEARCH(widget)->entry);
}

static void unmap(GtkWidget *widget) {
  close_matches(LTS_SEARCH(widget));
  GTK_WIDGET_CLASS(lts_search_parent_class)->unmap(widget);
}

static void dispose(GObject *object) {
  LtsSearch *self = LTS_SEARCH(object);
  g_clear_pointer(&self->entry, gtk_widget_unparent);
  g_clear_pointer(&self->popover, gtk_widget_unparent);
  g_clear_pointer(&self->shown, lts_job_unref);
  g_clear_object(&self->session);
  G_OBJECT_CLASS(lts_search_parent_class)->dispose(object);
}

static void lts_search_class_init(LtsSearchClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
  GTK_WIDGET_CLASS(class)->unmap = unmap;
}

/* The focus stays in the entry, so the list takes none and grabs nothing. */
static void add_lines(LtsSearch *self) {
  for (guint i = 0; i < MOST_MATCHES; i++) {
    GtkWidget *line = lts_hbox_new(12, NULL);
    self->names[i] = lts_add(line, lts_label_new(NULL, "code"));
    self->signatures[i] = lts_add_filling(line, lts_label_new(NULL, "caption dim-label"));
    self->places[i] = lts_add(line, lts_label_new(NULL, "caption dim-label"));
    g_object_set(line, "width-request", (int)(50 * lts_widget_get_em(GTK_WIDGET(self))), NULL);
    g_object_set(self->names[i], "max-width-chars", NAME_LETTERS, NULL);
    g_object_set(self->signatures[i], "max-width-chars", 1, NULL);
    g_object_set(self->places[i], "width-chars", 18, "max-width-chars", 18, "xalign", 1.0,
                 "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    gtk_list_box_append(self->list, line);
    gtk_widget_set_focusable(gtk_widget_get_parent(line), FALSE);
  }
}

static void lts_search_init(LtsSearch *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  g_autoptr(GtkBuilder) layout = lts_layout_load("shell/search.ui");
  self->entry = lts_layout_get(layout, "entry");
  self->popover = lts_layout_get(layout, "popover");
  self->list = lts_layout_get(layout, "list");
  self->nothing = lts_layout_get(layout, "nothing");
  gtk_widget_set_parent(self->entry, widget);
  gtk_widget_set_parent(self->popover, widget);
  add_lines(self);
  lts_connect(self->list, "row-activated", G_CALLBACK(choose_row), self);
  g_signal_connect_swapped(self->entry, "changed", G_CALLBACK(on_typed), self);
  g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(on_enter), self);
  g_signal_connect_swapped(self->entry, "stop-search", G_CALLBACK(finish), self);
  gtk_event_controller_set_propagation_phase(
      lts_widget_listen(widget, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key)),
      GTK_PHASE_CAPTURE);
  lts_widget_listen(widget, gtk_event_controller_focus_new(), "leave", G_CALLBACK(close_matches));
}

GtkWidget *lts_search_new(LtsSession *session) {
  LtsSearch *self = g_object_new(LTS_TYPE_SEARCH, NULL);
  self->session = g_object_ref(session);
  return GTK_WIDGET(self);
}
