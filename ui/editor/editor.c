#include "ui/editor/editor.h"

#include "core/base/format.h"
#include "core/playground/compile.h"
#include "ui/editor/builder.h"
#include "ui/editor/documents.h"
#include "ui/editor/file-commands.h"
#include "ui/editor/page.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

#define MOST_LISTED 30

struct _LtsEditor {
  GtkBox parent;
  LtsSession *session;
  GSettings *preferences;
  LtsDocuments *documents;
  LtsBuilder *builder;
  GtkBuilder *layout;
  GtkNotebook *files;
};

G_DEFINE_FINAL_TYPE(LtsEditor, lts_editor, GTK_TYPE_BOX)

static gpointer get_part(LtsEditor *self, const char *id) {
  return lts_layout_get(self->layout, id);
}

static LtsEditorPage *get_page(LtsEditor *self, int position) {
  return LTS_EDITOR_PAGE(gtk_notebook_get_nth_page(self->files, position));
}

/* -1 if there is none. */
static int find_page(LtsEditor *self, const char *name) {
  int position = gtk_notebook_get_n_pages(self->files) - 1;
  while (position >= 0 && g_strcmp0(lts_editor_page_get_name(get_page(self, position)), name) != 0)
    position--;
  return position;
}

void lts_editor_show_file(LtsEditor *self, const char *name) {
  int position = find_page(self, name);
  if (position >= 0)
    gtk_notebook_set_current_page(self->files, position);
}

static char *dup_status(LtsEditor *self) {
  const LtsScene *scene = lts_session_get_scene(self->session);
  LtsFit fit = self->builder->fit;
  if (self->documents->trouble)
    return g_strdup(self->documents->trouble->message);
  if (!self->session->workspace->trusted)
    return g_strdup(_("Editing needs your consent too."));
  if (!scene || fit == LTS_FIT_UNKNOWN)
    return g_strdup("");
  return g_strdup_printf(fit == LTS_FIT_CURRENT ? _("Run %s was built from this code.")
                         : fit == LTS_FIT_OTHER ? _("Run %s was built from other code.")
                                                : _("It does not build. Run %s stays on show."),
                         lts_format_count(scene->run->info->id).text);
}

static void show_status(LtsEditor *self) {
  g_autofree char *status = dup_status(self);
  gboolean is_calm = !self->documents->trouble && self->builder->fit <= LTS_FIT_CURRENT;
  lts_label_set(get_part(self, "status"), status);
  gtk_widget_set_css_classes(get_part(self, "footer"),
                             (const char *[]){"editor-footer", is_calm ? NULL : "stale", NULL});
  gtk_widget_set_visible(get_part(self, "build"), self->builder->fit == LTS_FIT_OTHER);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "editor.messages",
                                self->builder->printed->len > 0);
}

/* A page for each buffer, in the order of their names. */
static void show_files(LtsEditor *self) {
  const LtsDocuments *documents = self->documents;
  for (int i = gtk_notebook_get_n_pages(self->files); i-- > 0;)
    if (!g_hash_table_contains(documents->buffers, lts_editor_page_get_name(get_page(self, i))))
      gtk_notebook_remove_page(self->files, i);
  g_auto(GStrv) names = lts_source_set_list(documents->saved);
  int position = 0;
  for (GStrv name = names; *name; name++) {
    GtkSourceBuffer *buffer = g_hash_table_lookup(documents->buffers, *name);
    if (!buffer)
      continue;
    if (find_page(self, *name) < 0)
      gtk_notebook_insert_page(self->files, GTK_WIDGET(lts_editor_page_new(*name, buffer)),
                               lts_named(*name, gtk_label_new(NULL)), position);
    LtsEditorPage *page = get_page(self, position++);
    g_autofree char *title = g_filename_display_name(*name);
    GtkWidget *tab = gtk_notebook_get_tab_label(self->files, GTK_WIDGET(page));
    gboolean is_edited = !lts_source_sets_agree(documents->saved, documents->original, *name);
    lts_label_printf(tab, "%s%s", title, is_edited ? " •" : "");
    lts_tooltip_set(tab, is_edited ? _("It differs from the original") : NULL);
    gtk_notebook_set_menu_label_text(self->files, GTK_WIDGET(page), title);
    lts_editor_page_set_editable(page, lts_documents_can_edit(documents, *name),
                                 documents->is_locked);
  }
  gtk_widget_set_sensitive(get_part(self, "flags"), !documents->is_locked);
  show_status(self);
}

static GtkWidget *new_problem(const LtsDiagnostic *diagnostic) {
  GtkWidget *row = lts_hbox_new(6, NULL);
  GtkWidget *icon =
      lts_add(row, gtk_image_new_from_icon_name(diagnostic->is_error ? "dialog-error-symbolic"
                                                                     : "dialog-warning-symbolic"));
  lts_widget_style(lts_widget_label(icon, diagnostic->is_error ? _("Error") : _("Warning")),
                   diagnostic->is_error ? "error" : "warning");
  gtk_widget_set_valign(icon, GTK_ALIGN_START);
  GtkWidget *text = lts_add_filling(row, lts_paragraph_new(diagnostic->message, NULL));
  if (diagnostic->file)
    lts_label_printf(text, "%s:%u: %s", diagnostic->file, diagnostic->line, diagnostic->message);
  return row;
}

static void show_diagnostics(LtsEditor *self, gboolean has_failed) {
  const GPtrArray *diagnostics = self->builder->diagnostics;
  for (int i = 0; i < gtk_notebook_get_n_pages(self->files); i++) {
    LtsEditorPage *page = get_page(self, i);
    gtk_widget_set_css_classes(
        gtk_notebook_get_tab_label(self->files, GTK_WIDGET(page)),
        (const char *[]){lts_editor_page_mark(page, diagnostics) ? "error" : NULL, NULL});
  }
  lts_remove_all(get_part(self, "problems"));
  for (guint i = 0; i < MIN(diagnostics->len, MOST_LISTED); i++)
    gtk_list_box_append(get_part(self, "problems"), new_problem(diagnostics->pdata[i]));
  gtk_widget_set_visible(get_part(self, "problems_scroller"), diagnostics->len > 0);
  show_status(self);
  if (!has_failed)
    return;
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
  for (guint i = diagnostics->len; i-- > 0;)
    if (((const LtsDiagnostic *)diagnostics->pdata[i])->is_error)
      lts_editor_show_file(self, ((const LtsDiagnostic *)diagnostics->pdata[i])->file);
}

static void show_messages(GtkWidget *widget, const char *action, GVariant *parameter) {
  g_autofree char *text = g_strjoin("\n", _("clang and lld said this of the sources:"),
                                    LTS_EDITOR(widget)->builder->printed->str, NULL);
  lts_dialog_tell(widget, _("Messages"), text);
}

static void on_problem(LtsEditor *self, GtkListBoxRow *row) {
  const LtsDiagnostic *diagnostic =
      self->builder->diagnostics->pdata[gtk_list_box_row_get_index(row)];
  int position = find_page(self, diagnostic->file);
  lts_editor_show_file(self, diagnostic->file);
  if (position >= 0)
    lts_editor_page_go_to(get_page(self, position), diagnostic);
  else
    show_messages(GTK_WIDGET(self), NULL, NULL);
}

static void on_session_changed(LtsEditor *self, LtsChange changes) {
  if (changes & LTS_CHANGED_TRUST)
    lts_documents_lock(self->documents, !self->session->workspace->trusted);
  else if (changes & LTS_CHANGED_HISTORY)
    show_status(self);
}

static void on_rested(LtsEditor *self) {
  gboolean builds = g_settings_get_boolean(self->preferences, "build-while-typing");
  lts_builder_note_edit(self->builder);
  lts_builder_ask(self->builder, builds ? LTS_ERRAND_DRAFT : LTS_ERRAND_CHECK);
}

static void on_clashed(LtsEditor *self, const char *place) {
  g_autofree char *text = g_strdup_printf(
      _("Another program changed a file while you were editing it here. Yours is saved, and the "
        "other version is in %s/%s."),
      self->documents->folder, place);
  lts_dialog_tell(self, _("Two Versions"), text);
}

static void place_in_flags(LtsEditor *self, const char *id, int column, int row) {
  GtkLayoutManager *grid = gtk_widget_get_layout_manager(get_part(self, "flags"));
  g_object_set(gtk_layout_manager_get_layout_child(grid, get_part(self, id)), "column", column,
               "row", row, NULL);
}

void lts_editor_set_wide(LtsEditor *self, gboolean is_wide) {
  g_object_set(get_part(self, "content"), "orientation",
               is_wide ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, NULL);
  GtkWidget *problems = get_part(self, "problems_scroller");
  gtk_box_reorder_child_after(get_part(self, "side"), problems,
                              is_wide ? get_part(self, "footer") : NULL);
  gtk_widget_set_vexpand(problems, is_wide);
  place_in_flags(self, "link_label", is_wide ? 0 : 2, is_wide);
  place_in_flags(self, "link_flags", is_wide ? 1 : 3, is_wide);
}

void lts_editor_rebuild(LtsEditor *self, gboolean afresh) {
  if (lts_documents_sync(self->documents))
    lts_builder_ask(self->builder, afresh ? LTS_ERRAND_BUILD_AFRESH : LTS_ERRAND_BUILD);
  else
    lts_session_fail(self->session, self->documents->trouble);
}

void lts_editor_move_to(LtsEditor *self, const LtsSourceSet *original) {
  g_autoptr(LtsSourceSet) former = lts_source_set_copy(self->documents->original);
  g_autoptr(GError) error = NULL;
  lts_builder_stop(self->builder);
  if (!lts_documents_move_to(self->documents, original, &error))
    lts_session_fail(self->session, error);
  lts_builder_ask(self->builder, LTS_ERRAND_CHECK);
  g_auto(GStrv) names = lts_source_set_list(original);
  for (guint i = g_strv_length(names); i-- > 0;)
    if (!lts_source_sets_agree(former, original, names[i]))
      lts_editor_show_file(self, names[i]);
}

const LtsSourceSet *lts_editor_get_sources(LtsEditor *self) {
  lts_documents_sync(self->documents);
  return self->documents->saved;
}

gboolean lts_editor_is_edited(LtsEditor *self) {
  return lts_documents_are_edited(self->documents);
}

static void save(GtkWidget *widget, const char *action, GVariant *parameter) {
  if (lts_documents_sync(LTS_EDITOR(widget)->documents))
    lts_builder_ask(LTS_EDITOR(widget)->builder, LTS_ERRAND_DRAFT);
}

static void open_file(GtkWidget *widget, const char *action, GVariant *name) {
  lts_editor_show_file(LTS_EDITOR(widget), g_variant_get_bytestring(name));
  gtk_widget_grab_focus(widget);
}

static void turn_page(GtkWidget *widget, const char *action, GVariant *step) {
  GtkNotebook *files = LTS_EDITOR(widget)->files;
  int count = MAX(gtk_notebook_get_n_pages(files), 1);
  gtk_notebook_set_current_page(
      files, (gtk_notebook_get_current_page(files) + count + g_variant_get_int32(step)) % count);
  gtk_widget_grab_focus(widget);
}

static gboolean grab_focus(GtkWidget *widget) {
  LtsEditor *self = LTS_EDITOR(widget);
  LtsEditorPage *page = get_page(self, gtk_notebook_get_current_page(self->files));
  return page && gtk_widget_grab_focus(GTK_WIDGET(page));
}

/* A notebook cannot turn to a page before it is in a window. */
static void root(GtkWidget *widget) {
  GTK_WIDGET_CLASS(lts_editor_parent_class)->root(widget);
  lts_editor_show_file(LTS_EDITOR(widget), "main.cpp");
  lts_editor_show_file(LTS_EDITOR(widget), "main.c");
}

static void unroot(GtkWidget *widget) {
  LtsEditor *self = LTS_EDITOR(widget);
  g_signal_handlers_disconnect_by_data(self->session, self);
  g_signal_handlers_disconnect_by_data(self->builder, self);
  g_signal_handlers_disconnect_by_data(self->documents, self);
  lts_documents_close(self->documents);
  lts_builder_close(self->builder);
  GTK_WIDGET_CLASS(lts_editor_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  LtsEditor *self = LTS_EDITOR(object);
  g_object_unref(self->preferences);
  g_object_unref(self->documents);
  g_object_unref(self->builder);
  g_object_unref(self->layout);
  G_OBJECT_CLASS(lts_editor_parent_class)->finalize(object);
}

static void lts_editor_class_init(LtsEditorClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->root = root;
  widget_class->unroot = unroot;
  widget_class->grab_focus = grab_focus;
  gtk_widget_class_install_action(widget_class, "editor.messages", NULL, show_messages);
  gtk_widget_class_install_action(widget_class, "editor.save", NULL, save);
  gtk_widget_class_install_action(widget_class, "editor.turn", "i", turn_page);
  gtk_widget_class_install_action(widget_class, "editor.open", "ay", open_file);
}

static void lts_editor_init(LtsEditor *self) {
  self->layout = lts_layout_load("editor/editor.ui");
  self->files = get_part(self, "files");
  lts_add_filling(lts_named("editor", GTK_WIDGET(self)), get_part(self, "content"));
  lts_connect(get_part(self, "problems"), "row-activated", G_CALLBACK(on_problem), self);
}

LtsEditor *lts_editor_new(LtsSession *session, GSettings *preferences) {
  const char *folder = lts_playground_find(session->workspace->recipe);
  if (!folder)
    return NULL;
  LtsEditor *self = g_object_new(LTS_TYPE_EDITOR, "orientation", GTK_ORIENTATION_VERTICAL,
                                 "visible", FALSE, "hexpand", FALSE, NULL);
  self->session = session;
  self->preferences = g_object_ref(preferences);
  LtsDocuments *documents = self->documents = lts_documents_new(folder);
  self->builder = lts_builder_new(session);
  gtk_entry_set_buffer(get_part(self, "compile_flags"), documents->compile_flags);
  gtk_entry_set_buffer(get_part(self, "link_flags"), documents->link_flags);
  g_autoptr(GAction) typing = g_settings_create_action(preferences, "build-while-typing");
  g_action_map_add_action(lts_file_commands_install(GTK_WIDGET(self), self->files, documents),
                          typing);
  lts_connect(documents, "changed", G_CALLBACK(show_files), self);
  lts_connect(documents, "rested", G_CALLBACK(on_rested), self);
  lts_connect(documents, "clashed", G_CALLBACK(on_clashed), self);
  lts_connect(self->builder, "changed", G_CALLBACK(show_diagnostics), self);
  lts_connect(session, "changed", G_CALLBACK(on_session_changed), self);
  on_session_changed(self, LTS_CHANGED_ALL);
  lts_builder_ask(self->builder, LTS_ERRAND_CHECK);
  return self;
}
