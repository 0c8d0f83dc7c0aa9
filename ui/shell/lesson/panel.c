#include "ui/shell/lesson/panel.h"

#include "core/lessons/claims/sight.h"
#include "core/lessons/edit.h"
#include "core/lessons/progress.h"
#include "core/lessons/prose.h"
#include "core/report/handout/handout.h"
#include "core/report/lessons.h"
#include "ui/shell/lesson/parts.h"
#include "ui/shell/lesson/task.h"
#include "ui/views/knobs/row.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

struct _LtsLessonPanel {
  GtkBox parent;
  LtsWorkbench *workbench;
  LtsSession *session;
  LtsJob *keeper;
  LtsLessonPlace place;
  GtkBuilder *layout;
  GActionMap *actions;
  GtkWidget *knob;  /* NULL if the step has none. */
  LtsJob *arriving; /* What has been read of the step, until its run is on show. */
  gboolean is_done; /* The step. */
  gboolean follows_end;
  gboolean with_answers; /* The handout whose file is being chosen. */
};

G_DEFINE_FINAL_TYPE(LtsLessonPanel, lts_lesson_panel, GTK_TYPE_BOX)

typedef struct {
  LtsLessonPlace place;
  gint64 run;
  gboolean with_answers;
  LtsSourceSet *sources;
  GStrv edit;
} Errand;

static gpointer get_part(LtsLessonPanel *self, const char *id) {
  return lts_layout_get(self->layout, id);
}

static LtsJob *new_job(LtsLessonPanel *self, const LtsJobKind *kind, Errand errand) {
  LtsJob *job = lts_job_new(self, kind, g_memdup2(&errand, sizeof errand));
  lts_job_keep(job, lts_job_ref(self->keeper), lts_job_unref);
  ((Errand *)job->input)->place.cancellable = job->cancellable;
  return job;
}

static gpointer run_program(LtsJob *job, GError **error) {
  const Errand *errand = job->input;
  g_autoptr(LtsWitness) witness =
      lts_witness_new(errand->place.exercise, lts_place_get_step(&errand->place), errand->run,
                      job->cancellable, error);
  return witness ? lts_witness_run_program(witness, error) : NULL;
}

static void show_output(gpointer self, LtsJob *job) {
  lts_label_set(get_part(self, "printed"), job->error ? job->error->message : job->result);
  gtk_widget_set_visible(get_part(self, "output"), TRUE);
}

static const LtsJobKind running = {run_program, show_output, LTS_JOB_PLAIN, g_free};

static gboolean is_covered(const LtsLessonPanel *self) {
  return !self->is_done && lts_place_get_step(&self->place)->task.kind == LTS_TASK_PREDICT;
}

static void update_output(LtsLessonPanel *self) {
  const LtsScene *scene = lts_session_get_scene(self->session);
  lts_jobs_cancel(self, &running);
  gtk_widget_set_visible(get_part(self, "output"), FALSE);
  if (scene && !is_covered(self) && lts_lesson_step_shows_output(lts_place_get_step(&self->place)))
    lts_job_start(new_job(self, &running, (Errand){self->place, scene->run->info->id}));
}

static void note_progress(LtsLessonPanel *self) {
  const LtsLesson *lesson = self->place.lesson;
  g_autoptr(GError) error = NULL;
  if (!lts_lesson_progress_note(lesson, self->place.position, self->is_done, &error))
    lts_session_tell(self->session, "%s", error->message);
  GtkWidget *next = get_part(self, "next");
  gtk_widget_set_css_classes(
      next, (const char *[]){"small", self->is_done ? "suggested-action" : NULL, NULL});
  g_autofree char *following = lts_lesson_dup_next_folder(lesson);
  gboolean is_last = self->place.position + 1 == lesson->steps->len;
  gtk_button_set_label(GTK_BUTTON(next), !is_last    ? (self->is_done ? _("Next") : _("Skip"))
                                         : following ? _("Next Lesson")
                                                     : _("Finish"));
}

/* The text, the knob and the view, as far as the task allows. */
static void show_evidence(LtsLessonPanel *self, const LtsSourceSet *sources) {
  const LtsLessonStep *step = lts_place_get_step(&self->place);
  gboolean covers = is_covered(self);
  lts_remove_all(get_part(self, "text"));
  lts_add(get_part(self, "text"), lts_prose_new(step->text, covers ? NULL : self->session));
  gtk_widget_set_visible(get_part(self, "knob"), self->knob && !covers);
  lts_workbench_withhold(self->workbench, !self->is_done && step->task.kind != LTS_TASK_CHANGE,
                         covers ? lts_sources_view_new(sources) : NULL);
  update_output(self);
  note_progress(self);
}

static void on_solved(LtsLessonPanel *self) {
  if (self->is_done)
    return;
  self->is_done = TRUE;
  show_evidence(self, NULL);
  /* A rebuild behind the cover has not changed what was predicted. */
  if (lts_place_get_step(&self->place)->task.kind == LTS_TASK_PREDICT)
    lts_session_show_run(self->session, self->place.exercise->runs[self->place.position], TRUE);
  gtk_widget_grab_focus(get_part(self, "next"));
}

static void on_grown(LtsLessonPanel *self) {
  self->follows_end = TRUE;
}

static void follow_end(LtsLessonPanel *self, GtkAdjustment *scroll) {
  if (self->follows_end)
    gtk_adjustment_set_value(scroll, gtk_adjustment_get_upper(scroll));
}

static void fill(LtsLessonPanel *self, const Errand *errand) {
  const LtsLessonStep *step = lts_place_get_step(&self->place);
  lts_label_printf(get_part(self, "position"), _("Step %u of %u"), self->place.position + 1,
                   self->place.lesson->steps->len);
  gtk_widget_set_visible(get_part(self, "question"), self->place.position == 0);
  g_autofree char *setup = lts_lesson_step_dup_setup(step);
  g_autofree char *words = g_strdup_printf(_("Built with `%s`"), setup);
  lts_remove_all(get_part(self, "setup"));
  lts_add(get_part(self, "setup"), lts_prose_new(words, NULL));
  gtk_widget_set_visible(get_part(self, "setup"), *setup != '\0');
  lts_remove_all(get_part(self, "edit"));
  lts_add(get_part(self, "edit"), lts_diff_new(errand->edit, _("This step’s edit: %s")));
  lts_remove_all(get_part(self, "knob"));
  self->knob = step->knob == LTS_N_KNOBS
                   ? NULL
                   : lts_add(get_part(self, "knob"), lts_knob_row_new(self->session, step->knob));
  lts_remove_all(get_part(self, "task"));
  self->follows_end = FALSE;
  gtk_adjustment_set_value(get_part(self, "scroll"), 0);
  if (!step->task.kind)
    return;
  GtkWidget *task = lts_add(get_part(self, "task"), lts_task_box_new(self->workbench, self->place,
                                                                     self->keeper, self->is_done));
  lts_connect(task, "solved", G_CALLBACK(on_solved), self);
  if (!self->is_done)
    lts_connect(task, "grew", G_CALLBACK(on_grown), self);
}

static void arrange(LtsLessonPanel *self) {
  const LtsLessonStep *step = lts_place_get_step(&self->place);
  const LtsScene *scene = lts_session_get_scene(self->session);
  const gint64 *runs = self->place.exercise->runs;
  lts_session_set_settings(self->session, scene->run->info->settings);
  lts_session_choose_baseline(self->session, runs[MAX(self->place.position, 1) - 1], FALSE);
  LtsSelection selection = lts_selection_of_symbol(LTS_NONE);
  g_autoptr(GError) error = NULL;
  if (!lts_lesson_step_resolve(step, scene, &selection.symbol, &selection.module, &error))
    lts_session_fail(self->session, error);
  else
    lts_session_select(self->session, selection);
  lts_session_look(self->session, step->look);
  LtsEditor *editor = lts_workbench_get_editor(self->workbench);
  if (!editor)
    return;
  gtk_widget_set_visible(GTK_WIDGET(editor), step->task.kind == LTS_TASK_CHANGE);
  g_auto(GStrv) named = lts_prose_split(step->task.kind ? step->task.question : "");
  for (GStrv name = named; *name; name++)
    lts_editor_show_file(editor, *name);
}

/* All of a step appears at once, so no text stands beside another step's facts. */
static void arrive(LtsLessonPanel *self) {
  LtsJob *job = g_steal_pointer(&self->arriving);
  const Errand *errand = job->input;
  g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(self->place.lesson);
  self->is_done =
      progress->is_done[self->place.position] || !lts_place_get_step(&self->place)->task.kind;
  fill(self, errand);
  arrange(self);
  show_evidence(self, errand->sources);
  lts_job_unref(job);
}

static void on_changed(LtsLessonPanel *self, LtsChange changes) {
  const LtsScene *scene = lts_session_get_scene(self->session);
  if (self->arriving && scene &&
      scene->run->info->id == self->place.exercise->runs[self->place.position])
    arrive(self);
  else if (changes & LTS_CHANGED_RUN)
    update_output(self);
  if (self->knob)
    lts_knob_row_update(LTS_KNOB_ROW(self->knob));
}

static gpointer read_step(LtsJob *job, GError **error) {
  Errand *errand = job->input;
  const LtsLessonPlace *place = &errand->place;
  errand->sources = lts_job_keep(
      job, lts_lesson_load_sources(place->lesson, place->position, error), lts_source_set_free);
  if (errand->sources)
    errand->edit = lts_lesson_diff_step(place->lesson, place->position, job->cancellable, error);
  return lts_job_keep(job, errand->edit, g_strfreev);
}

static void take_step(gpointer owner, LtsJob *job) {
  LtsLessonPanel *self = owner;
  if (job->error) {
    lts_session_fail(self->session, job->error);
    return;
  }
  self->arriving = lts_job_ref(job);
  LtsEditor *editor = lts_workbench_get_editor(self->workbench);
  if (editor)
    lts_editor_move_to(editor, ((const Errand *)job->input)->sources);
  lts_session_show_run(self->session, self->place.exercise->runs[self->place.position], TRUE);
}

static void go_to(LtsLessonPanel *self, guint position) {
  static const LtsJobKind kind = {read_step, take_step};
  g_clear_pointer(&self->arriving, lts_job_unref);
  lts_remove_all(get_part(self, "task"));
  self->place.position = position;
  /* A prediction's run must not be seen on its way in. */
  self->is_done = FALSE;
  g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(self->place.lesson);
  if (is_covered(self) && !progress->is_done[position])
    lts_workbench_withhold(self->workbench, TRUE,
                           g_object_new(GTK_TYPE_BOX, "vexpand", TRUE, NULL));
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(self->actions, "back")),
                              position > 0);
  lts_job_start(new_job(self, &kind, (Errand){self->place}));
}

static void go_back(GSimpleAction *action, GVariant *parameter, gpointer self) {
  go_to(self, LTS_LESSON_PANEL(self)->place.position - 1);
}

static void go_on(GSimpleAction *action, GVariant *parameter, gpointer self) {
  const LtsLessonPlace *place = &LTS_LESSON_PANEL(self)->place;
  g_autofree char *following = lts_lesson_dup_next_folder(place->lesson);
  if (place->position + 1 < place->lesson->steps->len) {
    go_to(self, place->position + 1);
  } else if (following) {
    lts_session_tell(LTS_LESSON_PANEL(self)->session, "%s", _("Building the next lesson…"));
    gtk_widget_activate_action(self, "win.lesson", "^ay", following);
  } else {
    gtk_widget_activate_action(self, "win.start-page", NULL);
  }
}

static void show_again(GSimpleAction *action, GVariant *parameter, gpointer self) {
  go_to(self, LTS_LESSON_PANEL(self)->place.position);
}

static void restart(GSimpleAction *action, GVariant *parameter, gpointer data) {
  LtsLessonPanel *self = data;
  g_autoptr(GError) error = NULL;
  if (!lts_lesson_progress_forget(self->place.lesson, &error))
    lts_session_fail(self->session, error);
  LtsEditor *editor = lts_workbench_get_editor(self->workbench);
  if (editor && lts_editor_is_edited(editor))
    gtk_widget_activate_action(GTK_WIDGET(editor), "files.reset", NULL);
  go_to(self, 0);
}

static gpointer write_handout(LtsJob *job, GError **error) {
  const Errand *errand = job->input;
  return lts_handout_save(errand->place.lesson, errand->place.exercise, errand->with_answers,
                          job->path, job->cancellable, error)
             ? job->path
             : NULL;
}

static void report_handout(gpointer self, LtsJob *job) {
  g_autofree char *name = g_path_get_basename(job->path);
  if (job->error)
    lts_session_fail(LTS_LESSON_PANEL(self)->session, job->error);
  else
    lts_session_tell(LTS_LESSON_PANEL(self)->session, _("Saved %s"), name);
}

static void save_handout(gpointer data, const char *const *paths) {
  static const LtsJobKind kind = {write_handout, report_handout, LTS_JOB_PERSISTS};
  LtsLessonPanel *self = data;
  LtsJob *job = new_job(self, &kind, (Errand){self->place, .with_answers = self->with_answers});
  job->path = lts_job_keep(job, g_strdup(paths[0]), g_free);
  lts_job_start(job);
}

static void choose_handout(GSimpleAction *action, GVariant *parameter, gpointer data) {
  LtsLessonPanel *self = data;
  self->with_answers = !g_str_equal(g_action_get_name(G_ACTION(action)), "handout");
  g_autofree char *name =
      g_strconcat(self->place.lesson->name, self->with_answers ? "-answers" : "", ".html", NULL);
  lts_choose_files(self, LTS_CHOOSE_NEW_FILE, _("Save a Handout"), name, save_handout);
}

static void unroot(GtkWidget *widget) {
  g_signal_handlers_disconnect_by_data(LTS_LESSON_PANEL(widget)->session, widget);
  g_clear_pointer(&LTS_LESSON_PANEL(widget)->arriving, lts_job_unref);
  lts_jobs_cancel(widget, NULL);
  GTK_WIDGET_CLASS(lts_lesson_panel_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  LtsLessonPanel *self = LTS_LESSON_PANEL(object);
  g_object_unref(self->layout);
  g_object_unref(self->actions);
  g_object_unref(self->session);
  lts_job_unref(self->keeper);
  G_OBJECT_CLASS(lts_lesson_panel_parent_class)->finalize(object);
}

static void lts_lesson_panel_class_init(LtsLessonPanelClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->unroot = unroot;
}

static void lts_lesson_panel_init(LtsLessonPanel *self) {
  static const GActionEntry entries[] = {
      {"back", go_back},           {"next", go_on},
      {"again", show_again},       {"restart", restart},
      {"handout", choose_handout}, {"handout-with-answers", choose_handout}};
  self->layout = lts_layout_load("shell/lesson/panel.ui");
  self->actions = G_ACTION_MAP(g_simple_action_group_new());
  g_action_map_add_action_entries(self->actions, entries, G_N_ELEMENTS(entries), self);
  /* A paned asks for the width that fits a height, which GTK 4.8 gets wrong for wrapped text in a
   * box. A scrolled window does not pass that question on. */
  lts_add_filling(lts_widget_style(GTK_WIDGET(self), "lesson"),
                  g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                               "child", get_part(self, "content"), NULL));
  lts_connect(get_part(self, "scroll"), "changed", G_CALLBACK(follow_end), self);
}

void lts_lesson_panel_add(LtsWorkbench *workbench, const LtsLesson *lesson,
                          const LtsExercise *exercise, LtsJob *job) {
  LtsLessonPanel *self = g_object_new(LTS_TYPE_LESSON_PANEL, "name", "lesson", "orientation",
                                      GTK_ORIENTATION_VERTICAL, NULL);
  self->workbench = workbench;
  self->session = g_object_ref(lts_workbench_get_session(workbench));
  self->keeper = lts_job_ref(job);
  self->place = (LtsLessonPlace){lesson, exercise};
  g_autofree char *heading = lts_lesson_dup_heading(lesson);
  lts_label_set(get_part(self, "title"), heading);
  lts_add(get_part(self, "question"), lts_prose_new(lesson->question, NULL));
  gtk_widget_insert_action_group(GTK_WIDGET(workbench), "lesson", G_ACTION_GROUP(self->actions));
  lts_widget_add_shortcut(workbench, "<Alt>Page_Up", "lesson.back");
  lts_widget_add_shortcut(workbench, "<Alt>Page_Down", "lesson.next");
  lts_workbench_add_lesson(workbench, GTK_WIDGET(self));
  lts_workbench_add_bar(workbench, get_part(self, "bar"));
  lts_connect(self->session, "changed", G_CALLBACK(on_changed), self);
  if (exercise->profile)
    lts_session_set_profile(self->session, exercise->profile);
  g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(lesson);
  go_to(self, progress->n_done == lesson->steps->len ? 0 : progress->position);
}
