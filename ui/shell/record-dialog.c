#include "ui/shell/record-dialog.h"

#include "core/capture/recording.h"
#include "ui/shell/progress-line.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

struct _LtsRecordDialog {
  AdwWindow parent;
  LtsRecordSource source;
  GStrv paths;      /* The folder, or the files. */
  GPtrArray *links; /* LtsRecipe, while the user is to choose one. */
  LtsActivity *activity;
  AdwPreferencesGroup *form;
  GtkWidget *command;
  AdwActionRow *place;
  GtkWidget *several;
  GtkWidget *list;
};

G_DEFINE_FINAL_TYPE(LtsRecordDialog, lts_record_dialog, ADW_TYPE_WINDOW)

static guint recorded_signal;

typedef struct {
  LtsRecordSource source;
  GStrv paths;
  char *command;
  GPtrArray *links; /* Given if the user has chosen one of them. */
  guint choice;
  char *workspace; /* Set once a link has been saved. */
  char *caveat;
} Recording;

/* The command line's advice for such a folder is of no use here. */
static gboolean check_folder(const char *folder, GError **error) {
  g_autofree char *manifest = g_build_filename(folder, "build.ninja", NULL);
  return g_file_test(manifest, G_FILE_TEST_EXISTS) ||
         lts_fail(error, LTS_ERROR_INPUT,
                  _("%s has no build.ninja. For another kind of build, choose Record a Command."),
                  folder);
}

static GPtrArray *find_links(const Recording *job, LtsCache *cache, GCancellable *cancellable,
                             GError **error) {
  if (job->source == LTS_RECORD_FOLDER)
    return check_folder(job->paths[0], error)
               ? lts_record_from(job->paths[0], NULL, cache, cancellable, error)
               : NULL;
  if (job->source == LTS_RECORD_FILES)
    return lts_record_files((const char *const *)job->paths, cache, cancellable, error);
  LtsRecordRequest request = {
      .command = {(const char *[]){"sh", "-c", job->command, NULL}, job->paths[0], .quiet = TRUE}};
  return lts_record_command(&request, cache, cancellable, error);
}

static gboolean save_link(Recording *job, LtsCache *cache, GCancellable *cancellable,
                          GError **error) {
  LtsRecipe *recipe = job->links->pdata[job->choice];
  g_autoptr(LtsRecording) recording = lts_recording_new(recipe, cache, cancellable, error);
  if (!recording)
    return FALSE;
  g_autofree char *folder =
      job->source == LTS_RECORD_FILES ? g_path_get_dirname(job->paths[0]) : g_strdup(job->paths[0]);
  g_autofree char *output = g_path_get_basename(recording->line->output);
  job->workspace = g_strdup_printf("%s/%s.ltoscope", folder, output);
  job->caveat = g_strdup(recording->caveat);
  g_autoptr(LtsStore) store = lts_store_open(job->workspace, LTS_STORE_CREATE, error);
  return store && lts_store_save_recipe(store, recipe, error);
}

static gboolean record(gpointer state, LtsStore *store, LtsBuild *build, GCancellable *cancellable,
                       GError **error) {
  Recording *job = state;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache)
    return FALSE;
  if (job->links)
    return save_link(job, cache, cancellable, error);
  job->links = find_links(job, cache, cancellable, error);
  return job->links && (job->links->len > 1 || save_link(job, cache, cancellable, error));
}

static void offer_links(LtsRecordDialog *self, GPtrArray *links) {
  g_clear_pointer(&self->links, g_ptr_array_unref);
  self->links = links ? g_ptr_array_ref(links) : NULL;
  lts_remove_all(self->list);
  for (guint i = 0; links && i < links->len; i++) {
    g_autofree char *name = lts_record_dup_name(links->pdata[i]);
    gtk_list_box_append(GTK_LIST_BOX(self->list), lts_label_new(name, "choice"));
  }
  gtk_widget_set_visible(self->several, links != NULL);
  if (links)
    gtk_widget_child_focus(self->list, GTK_DIR_TAB_FORWARD);
}

static void show_result(gpointer owner, gpointer state, gboolean finished, const GError *error) {
  LtsRecordDialog *self = owner;
  const Recording *job = state;
  if (error)
    lts_dialog_tell(self, _("Nothing Was Recorded"), error->message);
  if (!finished)
    return;
  if (!job->workspace) {
    offer_links(self, job->links);
    return;
  }
  g_signal_emit(self, recorded_signal, 0, job->workspace);
  if (job->caveat)
    lts_dialog_tell(gtk_window_get_transient_for(owner), _("Recorded, With a Caveat"), job->caveat);
  gtk_window_destroy(owner);
}

static void free_recording(gpointer state) {
  Recording *job = state;
  g_strfreev(job->paths);
  g_free(job->command);
  g_clear_pointer(&job->links, g_ptr_array_unref);
  g_free(job->workspace);
  g_free(job->caveat);
  g_free(job);
}

static void start_recording(LtsRecordDialog *self, GPtrArray *links, guint choice) {
  static const LtsActivityKind kind = {record, show_result, free_recording};
  Recording job = {self->source, g_strdupv(self->paths),
                   g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->command))), links, choice};
  lts_activity_start(self->activity, _("Recording"), self, &kind, g_memdup2(&job, sizeof job));
}

static void start(GtkWidget *widget, const char *action, GVariant *parameter) {
  offer_links(LTS_RECORD_DIALOG(widget), NULL);
  start_recording(LTS_RECORD_DIALOG(widget), NULL, 0);
}

static void on_link_chosen(LtsRecordDialog *self, GtkListBoxRow *row) {
  if (!lts_activity_is_busy(self->activity))
    start_recording(self, g_ptr_array_ref(self->links), (guint)gtk_list_box_row_get_index(row));
}

static void update(LtsRecordDialog *self) {
  gboolean is_idle = !lts_activity_is_busy(self->activity);
  gboolean has_command =
      self->source != LTS_RECORD_COMMAND || *gtk_editable_get_text(GTK_EDITABLE(self->command));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "record.choose", is_idle);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "record.start",
                                is_idle && has_command && self->paths[0]);
}

static void set_paths(gpointer widget, const char *const *paths) {
  LtsRecordDialog *self = widget;
  g_strfreev(self->paths);
  self->paths = g_strdupv((char **)paths);
  g_autofree char *joined = g_strjoinv(", ", self->paths);
  g_autofree char *valid = g_utf8_make_valid(joined, -1);
  adw_action_row_set_subtitle(self->place, *valid ? valid : _("None chosen"));
  offer_links(self, NULL);
  update(self);
}

static void choose(GtkWidget *widget, const char *action, GVariant *parameter) {
  if (LTS_RECORD_DIALOG(widget)->source == LTS_RECORD_FILES)
    lts_choose_files(widget, LTS_CHOOSE_FILES, _("Bitcode Files and Libraries"), NULL, set_paths);
  else
    lts_choose_files(widget, LTS_CHOOSE_FOLDER, _("Folder"), NULL, set_paths);
}

static void unrealize(GtkWidget *widget) {
  lts_activity_abandon(LTS_RECORD_DIALOG(widget)->activity);
  GTK_WIDGET_CLASS(lts_record_dialog_parent_class)->unrealize(widget);
}

static void finalize(GObject *object) {
  LtsRecordDialog *self = LTS_RECORD_DIALOG(object);
  g_strfreev(self->paths);
  g_clear_pointer(&self->links, g_ptr_array_unref);
  g_object_unref(self->activity);
  G_OBJECT_CLASS(lts_record_dialog_parent_class)->finalize(object);
}

static void lts_record_dialog_class_init(LtsRecordDialogClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->unrealize = unrealize;
  gtk_widget_class_install_action(widget_class, "record.start", NULL, start);
  gtk_widget_class_install_action(widget_class, "record.choose", NULL, choose);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  recorded_signal = g_signal_new("recorded", LTS_TYPE_RECORD_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static AdwPreferencesGroup *new_form(LtsRecordDialog *self) {
  AdwPreferencesGroup *form = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "name", "form", NULL);
  self->command =
      g_object_new(ADW_TYPE_ENTRY_ROW, "title", _("Command"), "activates-default", TRUE, NULL);
  adw_preferences_group_add(form, self->command);
  GtkWidget *button = lts_button_new(_("_Choose…"), "record.choose");
  self->place = g_object_new(ADW_TYPE_ACTION_ROW, "name", "place", "subtitle-lines", 3,
                             "activatable-widget", button, NULL);
  adw_preferences_row_set_use_markup(ADW_PREFERENCES_ROW(self->place), FALSE);
  adw_action_row_add_suffix(self->place, button);
  adw_preferences_group_add(form, GTK_WIDGET(self->place));
  return form;
}

static GtkWidget *new_page(LtsRecordDialog *self) {
  self->form = new_form(self);
  self->several = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "name", "several", "title",
                               _("Which Link?"), "description",
                               _("The build has several links with link-time optimization."), NULL);
  self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  adw_preferences_group_add(ADW_PREFERENCES_GROUP(self->several),
                            lts_widget_style(self->list, "boxed-list"));
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE(adw_preferences_page_new());
  adw_preferences_page_add(page, self->form);
  adw_preferences_page_add(page, ADW_PREFERENCES_GROUP(self->several));
  return GTK_WIDGET(page);
}

static void lts_record_dialog_init(LtsRecordDialog *self) {
  self->activity = g_object_new(LTS_TYPE_ACTIVITY, NULL);
  GtkWidget *content = lts_vbox_new(0, NULL);
  GtkWidget *button =
      lts_widget_style(lts_button_new(_("_Record"), "record.start"), "suggested-action");
  adw_header_bar_pack_start(ADW_HEADER_BAR(lts_add(content, adw_header_bar_new())), button);
  lts_add_filling(content, new_page(self));
  lts_add(content, lts_widget_style(lts_progress_line_new(self->activity), "toolbar status-bar"));
  g_object_set(self, "title", _("Record a Link"), "modal", TRUE, "destroy-with-parent", TRUE,
               "default-width", 640, "default-height", 440, "content", content, "default-widget",
               button, NULL);
  g_signal_connect_object(self->activity, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped(self->command, "changed", G_CALLBACK(update), self);
  g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_link_chosen), self);
}

GtkWindow *lts_record_dialog_new(GtkWindow *parent, LtsRecordSource source,
                                 const char *const *paths) {
  static const char *const explanations[] = {
      [LTS_RECORD_COMMAND] =
          N_("The command runs in the folder, as in a terminal. It has to link "
             "with clang’s -flto=thin. The workspace is saved in the same folder."),
      [LTS_RECORD_FOLDER] = N_("Choose a folder with a build.ninja that uses clang’s -flto=thin, "
                               "and that has been built. The workspace is saved in it."),
      [LTS_RECORD_FILES] = N_("The files are linked into one program. Compile them with clang’s "
                              "-flto=thin. The workspace is saved beside the first."),
  };
  LtsRecordDialog *self = g_object_new(LTS_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);
  self->source = source;
  adw_preferences_group_set_description(self->form, _(explanations[source]));
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->place),
                                source == LTS_RECORD_FILES ? _("Files") : _("Folder"));
  gtk_widget_set_visible(self->command, source == LTS_RECORD_COMMAND);
  g_autofree char *here = g_get_current_dir();
  set_paths(self, paths[0] || source != LTS_RECORD_COMMAND ? paths : (const char *[]){here, NULL});
  if (source == LTS_RECORD_COMMAND)
    gtk_widget_grab_focus(self->command);
  return GTK_WINDOW(self);
}
