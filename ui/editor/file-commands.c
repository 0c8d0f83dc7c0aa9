#include "ui/editor/file-commands.h"

#include "ui/editor/page.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

#define COMMANDS_KEY "lts-file-commands"

typedef struct {
  GtkWidget *editor;
  GtkNotebook *pages;
  LtsDocuments *documents;
} Commands;

/* NULL if there is no file. */
static char *dup_name(const Commands *self) {
  GtkWidget *page =
      gtk_notebook_get_nth_page(self->pages, gtk_notebook_get_current_page(self->pages));
  return page ? g_strdup(lts_editor_page_get_name(LTS_EDITOR_PAGE(page))) : NULL;
}

/* A dialog that asks for a file's name. */
typedef struct {
  const Commands *commands;
  char *former; /* NULL for a new file. */
  GtkWidget *entry;
  GtkWidget *objection;
} Naming;

static void free_naming(gpointer data) {
  g_free(((Naming *)data)->former);
  g_free(data);
}

static void check_name(AdwMessageDialog *dialog) {
  const Naming *naming = g_object_get_data(G_OBJECT(dialog), COMMANDS_KEY);
  g_autofree char *name = lts_entry_dup_text(naming->entry);
  g_autoptr(LtsSourceSet) others = lts_source_set_copy(naming->commands->documents->saved);
  g_autoptr(GError) error = NULL;
  if (naming->former)
    lts_source_set_put(others, naming->former, NULL);
  adw_message_dialog_set_response_enabled(dialog, "accept",
                                          lts_source_set_check_name(others, name, &error));
  lts_label_set(naming->objection, error && *name ? error->message : "");
}

static void take_name(AdwMessageDialog *dialog) {
  const Naming *naming = g_object_get_data(G_OBJECT(dialog), COMMANDS_KEY);
  g_autofree char *name = lts_entry_dup_text(naming->entry);
  g_autoptr(GError) error = NULL;
  if (lts_documents_rename(naming->commands->documents, naming->former, name, &error))
    gtk_widget_activate_action(naming->commands->editor, "editor.open", "^ay", name);
  else
    lts_dialog_show_error(naming->commands->editor, error);
}

/* Takes `former`. */
static void ask_for_name(const Commands *self, char *former) {
  AdwMessageDialog *dialog = lts_dialog_new(
      self->editor, former ? _("Rename the File") : _("Add a File"),
      _("Each .c or .cpp file is a module of its own. A .h file can be included."), NULL);
  GtkWidget *box = lts_vbox_new(6, NULL);
  g_autofree char *suggestion = g_filename_display_name(former ? former : "");
  GtkWidget *entry =
      g_object_new(GTK_TYPE_ENTRY, "text", suggestion, "activates-default", TRUE, NULL);
  Naming naming = {self, former, lts_add(box, lts_widget_label(entry, _("The file’s name"))),
                   lts_add(box, lts_paragraph_new(NULL, "caption dim-label"))};
  g_object_set_data_full(G_OBJECT(dialog), COMMANDS_KEY, g_memdup2(&naming, sizeof naming),
                         free_naming);
  adw_message_dialog_set_extra_child(dialog, box);
  adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "accept",
                                   former ? _("_Rename") : _("_Add"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "accept");
  lts_connect(entry, "changed", G_CALLBACK(check_name), dialog);
  g_signal_connect(dialog, "response::accept", G_CALLBACK(take_name), NULL);
  check_name(dialog);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(entry);
}

static void add_file(GSimpleAction *action, GVariant *parameter, gpointer self) {
  ask_for_name(self, NULL);
}

static void rename_file(GSimpleAction *action, GVariant *parameter, gpointer self) {
  ask_for_name(self, dup_name(self));
}

/* Says where the sources were set aside, and offers them back. `place` is NULL after an error. */
static void offer_undo(const Commands *self, const char *place, const GError *error) {
  if (error)
    lts_dialog_show_error(self->editor, error);
  if (!place)
    return;
  g_autofree char *title = g_strdup_printf(_("Your version is kept in %s"), place);
  AdwToast *toast =
      g_object_new(ADW_TYPE_TOAST, "title", title, "button-label", _("_Undo"), "priority",
                   ADW_TOAST_PRIORITY_HIGH, "timeout", 10, "action-target",
                   g_variant_new_string(place), "action-name", "files.restore", NULL);
  adw_toast_overlay_add_toast(
      ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(GTK_WIDGET(self->pages), ADW_TYPE_TOAST_OVERLAY)),
      toast);
}

static void remove_file(GSimpleAction *action, GVariant *parameter, gpointer data) {
  const Commands *self = data;
  g_autoptr(GError) error = NULL;
  g_autofree char *name = dup_name(self);
  g_autofree char *place = lts_documents_remove(self->documents, name, &error);
  offer_undo(self, place, error);
}

static void reset(GSimpleAction *action, GVariant *parameter, gpointer data) {
  const Commands *self = data;
  g_autoptr(GError) error = NULL;
  g_autofree char *place = lts_documents_reset(self->documents, &error);
  offer_undo(self, place, error);
}

static void restore(GSimpleAction *action, GVariant *place, gpointer data) {
  const Commands *self = data;
  g_autoptr(GError) error = NULL;
  g_free(lts_documents_restore(self->documents, g_variant_get_string(place, NULL), &error));
  offer_undo(self, NULL, error);
}

static void open_folder(GSimpleAction *action, GVariant *parameter, gpointer data) {
  const Commands *self = data;
  g_autofree char *uri = g_filename_to_uri(self->documents->folder, NULL, NULL);
  gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(self->editor)), uri, GDK_CURRENT_TIME);
}

static void enable(GActionMap *actions, const char *name, gboolean enabled) {
  g_object_set(g_action_map_lookup_action(actions, name), "enabled", enabled, NULL);
}

static void follow_documents(GActionMap *actions, LtsDocuments *documents) {
  gboolean is_open = !documents->is_locked, has_file = g_hash_table_size(documents->buffers) > 0;
  enable(actions, "add", is_open);
  enable(actions, "rename", is_open && has_file);
  enable(actions, "remove", is_open && has_file);
  enable(actions, "reset", is_open && lts_documents_are_edited(documents));
}

GActionMap *lts_file_commands_install(GtkWidget *editor, GtkNotebook *pages,
                                      LtsDocuments *documents) {
  static const GActionEntry entries[] = {
      {"add", add_file}, {"rename", rename_file},   {"remove", remove_file},
      {"reset", reset},  {"restore", restore, "s"}, {"folder", open_folder},
  };
  Commands *self = g_memdup2(&(Commands){editor, pages, documents}, sizeof(Commands));
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  GActionMap *actions = G_ACTION_MAP(group);
  g_object_set_data_full(G_OBJECT(group), COMMANDS_KEY, self, g_free);
  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);
  lts_connect(documents, "changed", G_CALLBACK(follow_documents), actions);
  follow_documents(actions, documents);
  gtk_widget_insert_action_group(editor, "files", G_ACTION_GROUP(group));
  return actions;
}
