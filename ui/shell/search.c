#include "ui/shell/search.h"

#include "ui/session/job.h"
#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"

#include <string.h>

#define MOST_MATCHES 12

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
  LtsScene *scene; /* The one that `matches` are of. */
  GArray *matches;
  gboolean enter_is_pending; /* The user was quicker than the search. */
  LtsJob job;
};

G_DEFINE_FINAL_TYPE(LtsSearch, lts_search, GTK_TYPE_WIDGET)

static guint finished_signal;

typedef struct {
  LtsScene *scene;
  char *text;
  GArray *matches;
} Searching;

guint lts_search_count_matches(LtsSearch *self) {
  return gtk_widget_get_visible(self->popover) ? self->matches->len : 0;
}

static void close_matches(LtsSearch *self) {
  lts_job_cancel(&self->job);
  self->enter_is_pending = FALSE;
  gtk_widget_set_visible(self->popover, FALSE);
}

static void finish(LtsSearch *self) {
  gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
  g_signal_emit(self, finished_signal, 0);
}

static void choose_row(LtsSearch *self, GtkListBoxRow *row) {
  LtsMatch match = g_array_index(self->matches, LtsMatch, gtk_list_box_row_get_index(row));
  LtsSelection selection = match.symbol == LTS_NONE ? lts_selection_of_module(match.module)
                                                    : lts_selection_of_symbol(match.symbol);
  const LtsScene *scene = lts_session_get_scene(self->session);
  if (scene)
    lts_session_select(self->session,
                       lts_selection_translate(selection, self->scene->index, scene->index));
  finish(self);
}

static void on_enter(LtsSearch *self) {
  self->enter_is_pending = self->job.running || self->job.waiting;
  if (!self->enter_is_pending && lts_search_count_matches(self))
    choose_row(self, gtk_list_box_get_selected_row(self->list));
}

static gboolean search(gpointer state, GCancellable *cancellable, GError **error) {
  Searching *job = state;
  job->matches = lts_names_search(job->scene->names, job->text, MOST_MATCHES);
  return TRUE;
}

static void show_match(LtsSearch *self, guint i) {
  LtsMatch match = g_array_index(self->matches, LtsMatch, i);
  const char *module =
      match.module == LTS_NONE ? NULL : lts_scene_get_module_name(self->scene, match.module);
  g_autofree char *place = module ? lts_module_name_shorten(module) : g_strdup(_("external"));
  gboolean is_module = match.symbol == LTS_NONE;
  const char *name = is_module ? module : lts_names_get_short(self->scene->names, match.symbol);
  const char *full = is_module ? module : lts_names_get_full(self->scene->names, match.symbol);
  lts_label_set(self->names[i], name);
  /* What tells overloads and instances of a template apart. */
  lts_label_set(self->signatures[i], g_str_has_prefix(full, name) ? full + strlen(name) : full);
  lts_label_set(self->places[i], is_module ? _("module") : place);
}

static void show_matches(gpointer owner, gpointer state, const GError *error) {
  LtsSearch *self = owner;
  Searching *job = state;
  g_clear_pointer(&self->scene, lts_scene_unref);
  g_clear_pointer(&self->matches, g_array_unref);
  self->scene = lts_scene_ref(job->scene);
  self->matches = g_steal_pointer(&job->matches);
  for (guint i = 0; i < MOST_MATCHES; i++) {
    gtk_widget_set_visible(GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, (int)i)),
                           i < self->matches->len);
    if (i < self->matches->len)
      show_match(self, i);
  }
  gtk_widget_set_visible(self->nothing, self->matches->len == 0);
  gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, 0));
  gtk_widget_set_visible(self->popover, TRUE);
  if (self->enter_is_pending)
    on_enter(self);
}

static void free_searching(gpointer state) {
  Searching *job = state;
  lts_scene_unref(job->scene);
  g_free(job->text);
  g_clear_pointer(&job->matches, g_array_unref);
  g_free(job);
}

static void on_typed(LtsSearch *self) {
  static const LtsJobKind kind = {search, show_matches, free_searching};
  LtsScene *scene = lts_session_get_scene(self->session);
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry))));
  if (!scene || !*text) {
    close_matches(self);
    return;
  }
  Searching job = {lts_scene_ref(scene), g_steal_pointer(&text)};
  lts_job_queue(&self->job, self, &kind, g_memdup2(&job, sizeof job));
}

static gboolean on_key(LtsSearch *self, guint key) {
  int count = (int)lts_search_count_matches(self);
  if (count == 0 || (key != GDK_KEY_Down && key != GDK_KEY_Up))
    return FALSE;
  int position = gtk_list_box_row_get_index(gtk_list_box_get_selected_row(self->list));
  position = (position + (key == GDK_KEY_Down ? 1 : count - 1)) % count;
  gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, position));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 gtk_label_get_text(GTK_LABEL(self->names[position])), -1);
  return TRUE;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
  gtk_widget_measure(LTS_SEARCH(widget)->entry, orientation, for_size, minimum, natural, NULL,
                     NULL);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  LtsSearch *self = LTS_SEARCH(widget);
  gtk_widget_allocate(self->entry, width, height, baseline, NULL);
  gtk_popover_present(GTK_POPOVER(self->popover));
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
  g_clear_pointer(&self->scene, lts_scene_unref);
  g_clear_pointer(&self->matches, g_array_unref);
  g_clear_object(&self->session);
  G_OBJECT_CLASS(lts_search_parent_class)->dispose(object);
}

static void lts_search_class_init(LtsSearchClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->measure = measure;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
  GTK_WIDGET_CLASS(class)->unmap = unmap;
  finished_signal = g_signal_new("finished", LTS_TYPE_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

/* The focus stays in the entry, so the list takes none and grabs nothing. */
static void add_popover(LtsSearch *self) {
  self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
  for (guint i = 0; i < MOST_MATCHES; i++) {
    GtkWidget *line = lts_hbox_new(12, NULL);
    self->names[i] = lts_add(line, lts_label_new(NULL, "code"));
    self->signatures[i] = lts_add_filling(line, lts_label_new(NULL, "caption dim-label"));
    self->places[i] = lts_add(line, lts_label_new(NULL, "caption dim-label"));
    g_object_set(line, "width-request", (int)(46 * lts_widget_get_em(GTK_WIDGET(self))), NULL);
    g_object_set(self->names[i], "max-width-chars", 44, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    g_object_set(self->signatures[i], "max-width-chars", 1, NULL);
    g_object_set(self->places[i], "width-chars", 18, "max-width-chars", 18, "xalign", 1.0, NULL);
    gtk_list_box_append(self->list, line);
    gtk_widget_set_focusable(gtk_widget_get_parent(line), FALSE);
  }
  g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(choose_row), self);
  GtkWidget *box = lts_vbox_new(0, NULL);
  lts_add(box, lts_widget_style(GTK_WIDGET(self->list), "matches"));
  self->nothing =
      lts_add(box, lts_widget_style(gtk_label_new(_("No symbol or module has that in its name.")),
                                    "dim-label panel"));
  self->popover = g_object_new(GTK_TYPE_POPOVER, "autohide", FALSE, "has-arrow", FALSE, "can-focus",
                               FALSE, "child", box, NULL);
  gtk_widget_set_parent(self->popover, GTK_WIDGET(self));
}

static void lts_search_init(LtsSearch *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  self->entry = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
                             _("Search symbols and modules"), "max-width-chars", 40, NULL);
  gtk_widget_set_parent(lts_widget_label(self->entry, _("Search")), widget);
  add_popover(self);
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
