#include "ui/shell/window.h"

#include "core/lessons/demo.h"
#include "ui/shell/lesson-bar.h"
#include "ui/shell/menus.h"
#include "ui/shell/record-dialog.h"
#include "ui/shell/start-page.h"
#include "ui/shell/workbench.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

struct _LtsWindow {
  AdwApplicationWindow parent;
  GSettings *preferences;
  LtsActivity *activity; /* Gets a workspace ready. */
};

G_DEFINE_FINAL_TYPE(LtsWindow, lts_window, ADW_TYPE_APPLICATION_WINDOW)

typedef struct {
  char *path; /* Of a workspace or a lesson; NULL for the demo. */
  gboolean is_lesson;
  gboolean builds; /* It has just been recorded. */
  LtsLesson *lesson;
  LtsExercise *exercise;
  LtsWorkspace *workspace;
} Opening;

static void set_page(LtsWindow *self, GtkWidget *page, const char *title) {
  gtk_root_set_focus(GTK_ROOT(self), NULL);
  adw_application_window_set_content(ADW_APPLICATION_WINDOW(self), page);
  gtk_window_set_title(GTK_WINDOW(self), title);
}

static void show_start_page(GtkWidget *widget, const char *action, GVariant *parameter) {
  LtsWindow *self = LTS_WINDOW(widget);
  set_page(self, lts_start_page_new(self->activity, self->preferences), "ltoscope");
}

static void show_shortcuts(GtkWidget *widget, const char *action, GVariant *parameter) {
  lts_shortcuts_present(GTK_WINDOW(widget));
}

static LtsWorkspace *prepare_demo(const LtsBuild *build, GCancellable *cancellable,
                                  GError **error) {
  g_autoptr(LtsDemo) demo =
      lts_demo_prepare(NULL, build->progress, build->data, cancellable, error);
  return demo ? lts_workspace_load(demo->workspace, LTS_LATEST_RUN, NULL, error) : NULL;
}

static LtsWorkspace *prepare_lesson(Opening *job, const LtsBuild *build, GCancellable *cancellable,
                                    GError **error) {
  job->lesson = lts_lesson_load(job->path, error);
  job->exercise = job->lesson ? lts_lesson_prepare(job->lesson, NULL, build->progress, build->data,
                                                   cancellable, error)
                              : NULL;
  return job->exercise
             ? lts_workspace_load(job->exercise->workspace, job->exercise->runs[0], NULL, error)
             : NULL;
}

static gboolean prepare(gpointer state, LtsStore *store, LtsBuild *build, GCancellable *cancellable,
                        GError **error) {
  Opening *job = state;
  job->workspace = !job->path       ? prepare_demo(build, cancellable, error)
                   : job->is_lesson ? prepare_lesson(job, build, cancellable, error)
                                    : lts_workspace_load(job->path, LTS_LATEST_RUN, NULL, error);
  return job->workspace && !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static void show_workspace(gpointer owner, gpointer state, gboolean finished, const GError *error) {
  LtsWindow *self = owner;
  Opening *job = state;
  if (error)
    lts_dialog_show_error(self, error);
  if (!finished)
    return;
  if (!job->is_lesson)
    lts_start_page_remember(self->preferences, job->workspace->path);
  g_autofree char *title = g_filename_display_basename(job->workspace->path);
  GtkWidget *workbench = lts_workbench_new(g_steal_pointer(&job->workspace), self->preferences);
  set_page(self, workbench, job->lesson ? job->lesson->title : title);
  if (job->lesson)
    lts_lesson_bar_add(LTS_WORKBENCH(workbench), g_steal_pointer(&job->lesson),
                       g_steal_pointer(&job->exercise));
  gtk_widget_activate_action(workbench, "workbench.focus-view", NULL);
  if (job->builds)
    gtk_widget_activate_action(workbench, "session.rebuild", NULL);
}

static void free_opening(gpointer state) {
  Opening *job = state;
  g_free(job->path);
  g_clear_pointer(&job->lesson, lts_lesson_free);
  g_clear_pointer(&job->exercise, lts_exercise_free);
  g_clear_pointer(&job->workspace, lts_workspace_free);
  g_free(job);
}

static void start_opening(LtsWindow *self, const char *title, Opening job) {
  static const LtsActivityKind kind = {prepare, show_workspace, free_opening};
  lts_activity_abandon(self->activity);
  lts_activity_start(self->activity, title, self, &kind, g_memdup2(&job, sizeof job));
}

void lts_window_open(LtsWindow *self, const char *path) {
  start_opening(self, _("Opening the workspace"), (Opening){g_strdup(path)});
}

static void open_chosen(gpointer self, const char *const *paths) {
  lts_window_open(self, paths[0]);
}

static void choose_workspace(GtkWidget *widget, const char *action, GVariant *parameter) {
  lts_choose_files(widget, LTS_CHOOSE_FILE, _("Open Workspace"), "*.ltoscope", open_chosen);
}

static void open_recent(GtkWidget *widget, const char *action, GVariant *path) {
  lts_window_open(LTS_WINDOW(widget), g_variant_get_bytestring(path));
}

static void open_lesson(GtkWidget *widget, const char *action, GVariant *folder) {
  start_opening(LTS_WINDOW(widget), _("Building the lesson"),
                (Opening){g_variant_dup_bytestring(folder, NULL), .is_lesson = TRUE});
}

static void open_demo(GtkWidget *widget, const char *action, GVariant *parameter) {
  start_opening(LTS_WINDOW(widget), _("Building the demo"), (Opening){NULL});
}

static void on_recorded(LtsWindow *self, const char *path) {
  start_opening(self, _("Opening the workspace"), (Opening){g_strdup(path), .builds = TRUE});
}

static void show_record_dialog(LtsWindow *self, LtsRecordSource source, const char *const *paths) {
  GtkWindow *dialog = lts_record_dialog_new(GTK_WINDOW(self), source, paths);
  g_signal_connect_object(dialog, "recorded", G_CALLBACK(on_recorded), self, G_CONNECT_SWAPPED);
  gtk_window_present(dialog);
}

static void record(GtkWidget *widget, const char *action, GVariant *parameter) {
  const char *source = g_variant_get_string(parameter, NULL);
  show_record_dialog(LTS_WINDOW(widget),
                     g_str_equal(source, "command")  ? LTS_RECORD_COMMAND
                     : g_str_equal(source, "folder") ? LTS_RECORD_FOLDER
                                                     : LTS_RECORD_FILES,
                     (const char *[]){NULL});
}

static gboolean on_drop(LtsWindow *self, const GValue *value) {
  g_auto(GStrv) paths = lts_files_dup_paths(g_value_get_boxed(value));
  if (!paths[0])
    return FALSE;
  if (g_str_has_suffix(paths[0], ".ltoscope"))
    lts_window_open(self, paths[0]);
  else
    show_record_dialog(
        self, g_file_test(paths[0], G_FILE_TEST_IS_DIR) ? LTS_RECORD_FOLDER : LTS_RECORD_FILES,
        (const char *const *)paths);
  return TRUE;
}

static void unmap(GtkWidget *widget) {
  LtsWindow *self = LTS_WINDOW(widget);
  int width, height;
  gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
  g_settings_set(self->preferences, "size", "(ii)", width, height);
  g_settings_set_boolean(self->preferences, "maximized", gtk_window_is_maximized(GTK_WINDOW(self)));
  GTK_WIDGET_CLASS(lts_window_parent_class)->unmap(widget);
}

/* Jobs keep the window and its views alive, so it is here that they have to be ended. */
static void unrealize(GtkWidget *widget) {
  lts_activity_abandon(LTS_WINDOW(widget)->activity);
  set_page(LTS_WINDOW(widget), NULL, "ltoscope");
  GTK_WIDGET_CLASS(lts_window_parent_class)->unrealize(widget);
}

static void finalize(GObject *object) {
  g_object_unref(LTS_WINDOW(object)->preferences);
  g_object_unref(LTS_WINDOW(object)->activity);
  G_OBJECT_CLASS(lts_window_parent_class)->finalize(object);
}

static void lts_window_class_init(LtsWindowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->unmap = unmap;
  widget_class->unrealize = unrealize;
  gtk_widget_class_install_action(widget_class, "win.shortcuts", NULL, show_shortcuts);
  gtk_widget_class_install_action(widget_class, "win.start-page", NULL, show_start_page);
  gtk_widget_class_install_action(widget_class, "win.open", NULL, choose_workspace);
  gtk_widget_class_install_action(widget_class, "win.open-recent", "ay", open_recent);
  gtk_widget_class_install_action(widget_class, "win.lesson", "ay", open_lesson);
  gtk_widget_class_install_action(widget_class, "win.demo", NULL, open_demo);
  gtk_widget_class_install_action(widget_class, "win.record", "s", record);
}

static void lts_window_init(LtsWindow *self) {
  gtk_window_set_icon_name(GTK_WINDOW(self), "org.ltoscope.Ltoscope");
  self->activity = g_object_new(LTS_TYPE_ACTIVITY, NULL);
  lts_widget_listen(GTK_WIDGET(self), gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY),
                    "drop", G_CALLBACK(on_drop));
}

LtsWindow *lts_window_new(GtkApplication *application, GSettings *preferences) {
  int width, height;
  g_settings_get(preferences, "size", "(ii)", &width, &height);
  LtsWindow *self = g_object_new(LTS_TYPE_WINDOW, "application", application, "default-width",
                                 width, "default-height", height, "maximized",
                                 g_settings_get_boolean(preferences, "maximized"), NULL);
  self->preferences = g_object_ref(preferences);
  show_start_page(GTK_WIDGET(self), NULL, NULL);
  return self;
}
