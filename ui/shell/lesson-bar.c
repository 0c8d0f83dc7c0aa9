#include "ui/shell/lesson-bar.h"

#include "ui/widgets/widgets.h"

struct _LtsLessonBar {
  GtkBox parent;
  LtsSession *session;
  const LtsLesson *lesson;
  const LtsExercise *exercise;
  GtkWidget *position;
  GtkWidget *text;
  guint step;
  gboolean awaits_run;
};

G_DEFINE_FINAL_TYPE(LtsLessonBar, lts_lesson_bar, GTK_TYPE_BOX)

static void on_changed(LtsLessonBar *self) {
  const LtsScene *scene = lts_session_get_scene(self->session);
  const LtsLessonStep *step = self->lesson->steps->pdata[self->step];
  if (!self->awaits_run || !scene || scene->run->info->id != self->exercise->runs[self->step])
    return;
  self->awaits_run = FALSE;
  if (self->step > 0)
    lts_session_choose_baseline(self->session, self->exercise->runs[self->step - 1], FALSE);
  g_autoptr(GError) error = NULL;
  if (step->symbol)
    lts_session_select(self->session, lts_selection_of_symbol(lts_names_find_symbol(
                                          scene->names, step->symbol, &error)));
  if (error)
    lts_session_fail(self->session, error);
}

static void go_to(LtsLessonBar *self, guint position) {
  GtkWidget *bar = GTK_WIDGET(self);
  const LtsLessonStep *step = self->lesson->steps->pdata[position];
  self->step = position;
  lts_label_printf(self->position, _("%u of %u"), position + 1, self->lesson->steps->len);
  lts_label_set(self->text, step->text);
  gtk_widget_action_set_enabled(bar, "lesson.back", position > 0);
  gtk_widget_action_set_enabled(bar, "lesson.next", position + 1 < self->lesson->steps->len);
  lts_session_look(self->session, &(LtsLook){.view = step->view});
  if (self->lesson->knob != LTS_N_KNOBS)
    gtk_widget_activate_action(bar, "workbench.knob", "s",
                               lts_knob_get_info(self->lesson->knob)->name);
  lts_session_show_run(self->session, self->exercise->runs[position], TRUE);
  self->awaits_run = TRUE;
  on_changed(self);
}

static void move(GtkWidget *widget, const char *action, GVariant *parameter) {
  LtsLessonBar *self = LTS_LESSON_BAR(widget);
  go_to(self, g_str_equal(action, "lesson.next") ? self->step + 1 : self->step - 1);
}

static void open_folder(GtkWidget *widget, const char *action, GVariant *parameter) {
  g_autofree char *uri = g_filename_to_uri(LTS_LESSON_BAR(widget)->exercise->folder, NULL, NULL);
  gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(widget)), uri, GDK_CURRENT_TIME);
}

static void lts_lesson_bar_class_init(LtsLessonBarClass *class) {
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "lesson.back", NULL, move);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "lesson.next", NULL, move);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "lesson.folder", NULL, open_folder);
}

static void lts_lesson_bar_init(LtsLessonBar *self) {}

void lts_lesson_bar_add(LtsWorkbench *workbench, const LtsLesson *lesson,
                        const LtsExercise *exercise, LtsJob *job) {
  LtsLessonBar *self =
      g_object_new(LTS_TYPE_LESSON_BAR, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkWidget *bar = lts_named("lesson", lts_widget_style(GTK_WIDGET(self), "lesson"));
  g_object_set_data_full(G_OBJECT(self), "job", lts_job_ref(job), (GDestroyNotify)lts_job_unref);
  self->session = lts_workbench_get_session(workbench);
  self->lesson = lesson;
  self->exercise = exercise;
  g_autoptr(GtkBuilder) layout = lts_layout_load("shell/lesson-bar.ui");
  lts_add(bar, lts_layout_get(layout, "heading"));
  lts_label_set(lts_layout_get(layout, "question"), lesson->question);
  self->position = lts_layout_get(layout, "position");
  self->text = lts_add(bar, lts_paragraph_new(NULL, NULL));
  lts_workbench_add_bar(workbench, bar);
  lts_connect(self->session, "changed", G_CALLBACK(on_changed), self);
  if (exercise->profile)
    lts_session_set_profile(self->session, exercise->profile);
  go_to(self, 0);
}
