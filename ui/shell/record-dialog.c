#include "ui/shell/record-dialog.h"

#include "core/capture/recording.h"
#include "core/capture/snapshot/survey.h"
#include "ui/shell/bars.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

struct _LtsRecordDialog {
  AdwWindow parent;
  LtsRecordSource source;
  GStrv paths;      /* The folder, or the files. */
  GPtrArray *links; /* LtsRecipe, while the user is to choose one. */
  LtsActivity *activity;
  GtkWidget *form;
  GtkWidget *command;
  AdwActionRow *place;
  GtkWidget *several;
  GtkWidget *list;
};

G_DEFINE_FINAL_TYPE(LtsRecordDialog, lts_record_dialog, ADW_TYPE_WINDOW)

typedef struct {
  LtsRecordSource source;
  GStrv paths;
  char *command;
  GPtrArray *links; /* Given if the user has chosen one of them. */
  guint choice;
  char *workspace; /* Set once a link has been saved. */
  char *caveat;
  char *replacement;
  const char *failure; /* Of the link that was recorded. Optional. */
} Recording;

/* The command line's advice for such a folder is of no use here. */
static gboolean check_folder(const char *folder, GError **error) {
  g_autofree char *manifest = g_build_filename(folder, "build.ninja", NULL);
  return g_file_test(manifest, G_FILE_TEST_EXISTS) ||
         lts_fail(error, LTS_ERROR_INPUT,
                  _("%s has no build.ninja. For another kind of build, choose Record a Command."),
                  folder);
}

static GPtrArray *find_links(const Recording *request, LtsCache *cache, GCancellable *cancellable,
                             GError **link_failure, GError **error) {
  if (request->source == LTS_RECORD_FOLDER)
    return check_folder(request->paths[0], error)
               ? lts_record_from(request->paths[0], NULL, cache, cancellable, error)
               : NULL;
  if (request->source == LTS_RECORD_FILES)
    return lts_record_files((const char *const *)request->paths, cache, cancellable, error);
  LtsRecordRequest watched = {.command = {(const char *[]){"sh", "-c", request->command, NULL},
                                          request->paths[0], .quiet = TRUE},
                              .link_failure = link_failure};
  return lts_record_command(&watched, cache, cancellable, error);
}

static gboolean save_link(LtsJob *job, LtsCache *cache, GError **error) {
  Recording *request = job->input;
  LtsRecipe *recipe = request->links->pdata[request->choice];
  g_autoptr(GError) failure = NULL;
  g_autoptr(LtsRecording) recording = lts_recording_new(recipe, cache, job->cancellable, &failure);
  if (!recording && !lts_survey_is_duplicate(failure)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  if (failure)
    request->failure = lts_job_keep(job, g_strdup(failure->message), g_free);
  g_autofree char *program = lts_recipe_dup_output(recipe);
  g_autofree char *folder = request->source == LTS_RECORD_FILES
                                ? g_path_get_dirname(request->paths[0])
                                : g_strdup(request->paths[0]);
  g_autofree char *output = g_path_get_basename(program);
  request->workspace = lts_job_keep(job, g_strdup_printf("%s/%s.ltoscope", folder, output), g_free);
  request->caveat = recording ? lts_job_keep(job, g_strdup(recording->caveat), g_free) : NULL;
  g_autoptr(LtsStore) store = lts_store_open(request->workspace, LTS_STORE_CREATE, error);
  g_autoptr(LtsRecipe) earlier = store ? lts_store_load_recipe(store, NULL) : NULL;
  request->replacement = lts_job_keep(job, lts_recording_dup_replacement(recipe, earlier), g_free);
  return store && lts_store_save_recipe(store, recipe, error);
}

static gpointer record(LtsJob *job, GError **error) {
  Recording *request = job->input;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (cache && !request->links) {
    g_autoptr(GError) failure = NULL;
    request->links = find_links(request, cache, job->cancellable, &failure, error);
    request->failure = failure ? lts_job_keep(job, g_strdup(failure->message), g_free) : NULL;
    if (lts_job_keep(job, request->links, g_ptr_array_unref) && request->links->len > 1)
      return request;
  }
  return cache && request->links && save_link(job, cache, error) ? request : NULL;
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

static void show_result(gpointer self, LtsJob *job) {
  const Recording *result = job->result;
  if (job->error)
    lts_dialog_tell(self, _("Nothing Was Recorded"), job->error->message);
  if (result && !result->workspace)
    offer_links(self, result->links);
  if (!result || !result->workspace)
    return;
  GtkWindow *parent = gtk_window_get_transient_for(self);
  g_signal_emit_by_name(self, "recorded", result->workspace);
  if (result->replacement)
    lts_dialog_tell(parent, _("Recorded, in Place of Another Program"), result->replacement);
  if (result->failure)
    lts_dialog_tell(parent, _("Recorded, but the Link Fails"), result->failure);
  if (result->caveat)
    lts_dialog_tell(parent, _("Recorded, With a Caveat"), result->caveat);
  gtk_window_destroy(self);
}

static void start_recording(LtsRecordDialog *self, GPtrArray *links, guint choice) {
  static const LtsJobKind kind = {record, show_result};
  LtsJob *job = lts_job_new(self, &kind, g_new(Recording, 1));
  *(Recording *)job->input = (Recording){
      self->source, lts_job_keep(job, g_strdupv(self->paths), g_strfreev),
      lts_job_keep(job, g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->command))), g_free),
      links ? lts_job_keep(job, g_ptr_array_ref(links), g_ptr_array_unref) : NULL, choice};
  lts_activity_start(self->activity, _("Recording"), job);
}

static void start(GtkWidget *widget, const char *action, GVariant *parameter) {
  offer_links(LTS_RECORD_DIALOG(widget), NULL);
  start_recording(LTS_RECORD_DIALOG(widget), NULL, 0);
}

static void on_link_chosen(LtsRecordDialog *self, GtkListBoxRow *row) {
  if (!self->activity->job)
    start_recording(self, self->links, (guint)gtk_list_box_row_get_index(row));
}

static void update(LtsRecordDialog *self) {
  gboolean is_idle = !self->activity->job;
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
  lts_signal_new(class, "recorded", G_TYPE_STRING);
}

static void lts_record_dialog_init(LtsRecordDialog *self) {
  g_autoptr(GtkBuilder) layout = lts_layout_load("shell/record-dialog.ui");
  self->activity =
      lts_connect(g_object_new(LTS_TYPE_ACTIVITY, NULL), "changed", G_CALLBACK(update), self);
  self->form = lts_layout_get(layout, "form");
  self->command =
      lts_connect(lts_layout_get(layout, "command"), "changed", G_CALLBACK(update), self);
  self->place = lts_layout_get(layout, "place");
  self->several = lts_layout_get(layout, "several");
  self->list = lts_connect(lts_layout_get(layout, "list"), "row-activated",
                           G_CALLBACK(on_link_chosen), self);
  lts_progress_bar_follow(lts_layout_get(layout, "progress"), self->activity);
  g_object_set(self, "title", _("Record a Link"), "modal", TRUE, "destroy-with-parent", TRUE,
               "default-width", 640, "default-height", 440, "content",
               lts_layout_get(layout, "content"), "default-widget", lts_layout_get(layout, "start"),
               NULL);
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
  g_object_set(self->form, "description", _(explanations[source]), NULL);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->place),
                                source == LTS_RECORD_FILES ? _("Files") : _("Folder"));
  gtk_widget_set_visible(self->command, source == LTS_RECORD_COMMAND);
  g_autofree char *here = g_get_current_dir();
  set_paths(self, paths[0] || source != LTS_RECORD_COMMAND ? paths : (const char *[]){here, NULL});
  if (source == LTS_RECORD_COMMAND)
    gtk_widget_grab_focus(self->command);
  return GTK_WINDOW(self);
}
