#include "ui/shell/window.h"

#include "core/lessons/exercise.h"
#include "core/store/targets.h"
#include "ui/shell/lesson/opening.h"
#include "ui/shell/lesson/panel.h"
#include "ui/shell/lesson/step-dialog.h"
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
  gboolean is_lesson;
  LtsFileKind language; /* Of a new scratch project. */
  gboolean builds;      /* It has just been recorded. */
  LtsLesson *lesson;
  LtsExercise *exercise;
  const char *target; /* Interned. */
  gint64 run;
} Opening;

/* The application reads it from menus.ui. */
static GMenuModel *get_menu(void) {
  return G_MENU_MODEL(
      gtk_application_get_menu_by_id(GTK_APPLICATION(g_application_get_default()), "main-menu"));
}

static void set_page(LtsWindow *self, GtkWidget *page, const char *title) {
  gtk_root_set_focus(GTK_ROOT(self), NULL);
  adw_application_window_set_content(ADW_APPLICATION_WINDOW(self), page);
  gtk_window_set_title(GTK_WINDOW(self), title);
}

static void show_start_page(GtkWidget *widget, const char *action, GVariant *parameter) {
  LtsWindow *self = LTS_WINDOW(widget);
  set_page(self, lts_start_page_new(self->activity, self->preferences, get_menu()), "ltoscope");
}

static void show_shortcuts(GtkWidget *widget, const char *action, GVariant *parameter) {
  g_autoptr(GtkBuilder) layout = lts_layout_load("shell/shortcuts.ui");
  gtk_window_set_transient_for(lts_layout_get(layout, "window"), GTK_WINDOW(widget));
  gtk_window_present(lts_layout_get(layout, "window"));
}

/* The job's path is a workspace's or a lesson's, or NULL for the demo and a scratch project. */
static gpointer prepare(LtsJob *job, GError **error) {
  Opening *opening = job->input;
  LtsProgressFunc progress = job->build.progress;
  const char *path = job->path;
  g_autoptr(LtsExercise) demo = NULL;
  if (!path) {
    demo = opening->language ? lts_scratch_project_prepare(opening->language, progress, job,
                                                           job->cancellable, error)
                             : lts_demo_open(progress, job, job->cancellable, error);
    path = demo ? demo->workspace : NULL;
  } else if (opening->is_lesson) {
    opening->lesson = lts_job_keep(job, lts_lesson_load(path, error), lts_lesson_free);
    if (opening->lesson)
      opening->exercise =
          lts_lesson_prepare(opening->lesson, NULL, progress, job, job->cancellable, error);
    path = lts_job_keep(job, opening->exercise, lts_exercise_free) ? opening->exercise->workspace
                                                                   : NULL;
  }
  gint64 run = opening->exercise ? opening->exercise->runs[0] : opening->run;
  return path ? lts_workspace_load(path, opening->target, run, NULL, error) : NULL;
}

static void show_workspace(gpointer owner, LtsJob *job) {
  LtsWindow *self = owner;
  const Opening *opening = job->input;
  const LtsWorkspace *workspace = job->result;
  if (opening->lesson && g_error_matches(job->error, LTS_ERROR, LTS_ERROR_UNTRUSTED))
    lts_lesson_ask_consent(GTK_WIDGET(self), opening->lesson, job);
  else if (job->error)
    lts_dialog_show_error(self, job->error);
  if (!workspace || g_cancellable_is_cancelled(job->cancellable))
    return;
  if (!opening->lesson)
    lts_start_page_remember(self->preferences, workspace->path);
  g_autofree char *title = g_filename_display_basename(workspace->path);
  GtkWidget *workbench =
      lts_workbench_new(g_steal_pointer(&job->result), self->preferences, get_menu());
  set_page(self, workbench, opening->lesson ? opening->lesson->title : title);
  LtsEditor *editor = lts_workbench_get_editor(LTS_WORKBENCH(workbench));
  if (opening->lesson && editor) {
    lts_lesson_panel_add(LTS_WORKBENCH(workbench), opening->lesson, opening->exercise, job);
  } else if (opening->lesson) {
    g_autofree char *text = g_strdup_printf(_("Another link has been recorded in %s. Move that "
                                              "folder away to start the lesson afresh."),
                                            opening->exercise->folder);
    lts_dialog_tell(self, _("This Is No Longer the Lesson"), text);
  }
  lts_step_dialog_install(LTS_WORKBENCH(workbench));
  if (opening->language)
    lts_session_look(lts_workbench_get_session(LTS_WORKBENCH(workbench)),
                     &(LtsLook){"code", .panes = {"assembly"}});
  gtk_widget_activate_action(workbench, "workbench.focus-view", NULL);
  if (editor && !opening->lesson && (opening->language || lts_editor_is_edited(editor)))
    gtk_widget_activate_action(workbench, "workbench.editor", NULL);
  if (opening->builds)
    gtk_widget_activate_action(workbench, "session.rebuild", NULL);
}

static void start_opening(LtsWindow *self, const char *title, const char *path, Opening opening) {
  static const LtsJobKind kind = {prepare, show_workspace, LTS_JOB_PLAIN,
                                  (GDestroyNotify)lts_workspace_free};
  LtsJob *job = lts_job_new(self, &kind, g_memdup2(&opening, sizeof opening));
  job->path = lts_job_keep(job, g_strdup(path), g_free);
  lts_activity_start(self->activity, title, job);
}

void lts_window_open(LtsWindow *self, const char *path) {
  start_opening(self, _("Opening the workspace"), path,
                (Opening){.target = g_intern_string(g_getenv(LTS_TARGET_VARIABLE))});
}

static void open_target(GtkWidget *widget, const char *action, GVariant *parameter) {
  const char *path, *target;
  gint64 run;
  g_variant_get(parameter, "(^&ay^&ayx)", &path, &target, &run);
  start_opening(LTS_WINDOW(widget), _("Opening the workspace"), path,
                (Opening){.target = g_intern_string(target), .run = run});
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
  start_opening(LTS_WINDOW(widget), _("Building the lesson"), g_variant_get_bytestring(folder),
                (Opening){.is_lesson = TRUE});
}

static void open_demo(GtkWidget *widget, const char *action, GVariant *parameter) {
  start_opening(LTS_WINDOW(widget), _("Building the demo"), NULL, (Opening){0});
}

static void open_scratch(GtkWidget *widget, const char *action, GVariant *language) {
  gboolean is_cxx = g_str_equal(g_variant_get_string(language, NULL), "cxx");
  start_opening(LTS_WINDOW(widget), _("Making a scratch project"), NULL,
                (Opening){.language = is_cxx ? LTS_FILE_CXX : LTS_FILE_C});
}

static void on_recorded(LtsWindow *self, const char *path) {
  start_opening(self, _("Opening the workspace"), path, (Opening){.builds = TRUE});
}

static void show_record_dialog(LtsWindow *self, LtsRecordSource source, const char *const *paths) {
  GtkWindow *dialog = lts_record_dialog_new(GTK_WINDOW(self), source, paths);
  lts_connect(dialog, "recorded", G_CALLBACK(on_recorded), self);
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
  g_autofree char *lesson = g_build_filename(paths[0], LTS_LESSON_FILE, NULL);
  if (g_str_has_suffix(paths[0], "/" LTS_LESSON_FILE) || g_file_test(lesson, G_FILE_TEST_EXISTS))
    gtk_widget_activate_action(GTK_WIDGET(self), "win.lesson", "^ay", paths[0]);
  else if (g_str_has_suffix(paths[0], ".ltoscope"))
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
  gtk_widget_class_install_action(widget_class, "win.open-target", "(ayayx)", open_target);
  gtk_widget_class_install_action(widget_class, "win.lesson", "ay", open_lesson);
  gtk_widget_class_install_action(widget_class, "win.choose-lesson", NULL, lts_lesson_choose);
  gtk_widget_class_install_action(widget_class, "win.demo", NULL, open_demo);
  gtk_widget_class_install_action(widget_class, "win.scratch", "s", open_scratch);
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
