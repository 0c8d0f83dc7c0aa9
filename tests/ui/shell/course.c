/* The whole course in the real window, as a student takes it; and the lecturer's part. */
#include "core/lessons/claims/check.h"
#include "core/lessons/claims/sight.h"
#include "core/lessons/progress.h"
#include "core/lessons/prose.h"
#include "core/playground/playground.h"
#include "core/report/handout/handout.h"
#include "tests/support/screen.h"

static LtsWorkbench *get_workbench(void) {
  return lts_screen_find_type(LTS_TYPE_WORKBENCH);
}

static void await_prose(const char *name, const char *prose) {
  g_autofree char *plain = lts_prose_dup_plain(prose);
  lts_wait_for_text(name, plain);
}

static gboolean is_on_screen(const char *name) {
  return lts_screen_find_in(name, GTK_TYPE_WIDGET) != NULL;
}

static void type_answer(const char *answer) {
  lts_screen_focus_in("answer", GTK_TYPE_TEXT);
  lts_screen_press("ctrl+a");
  lts_screen_type(answer);
  lts_screen_press("Return");
}

/* Another editor's way, which the window's follows. */
static void make_change(const LtsLessonPlace *place, const LtsSolution *solution) {
  g_autoptr(LtsSourceSet) original = lts_lesson_load_sources(place->lesson, place->position, NULL);
  g_assert_true(lts_playground_change(place->exercise->folder, original, solution->sources, NULL));
}

static void answer(const LtsLessonPlace *place, const LtsSolution *solution, gboolean rightly) {
  const LtsLessonTask *task = &lts_place_get_step(place)->task;
  if (task->kind == LTS_TASK_PREDICT) {
    gboolean is_so = g_str_equal(solution->words, "Yes.");
    lts_screen_click(is_so == rightly ? "task.predict::yes" : "task.predict::no");
  } else if (task->kind == LTS_TASK_FIND) {
    g_autofree char *more = g_strdup_printf("%d", (int)g_ascii_strtoll(task->answer, NULL, 10) + 1);
    type_answer(rightly ? task->answer : g_ascii_isdigit(*task->answer) ? more : "main");
  } else {
    if (rightly && task->kind == LTS_TASK_TUNE)
      lts_session_assign(lts_screen_get_session(), task->answer);
    else if (rightly)
      make_change(place, solution);
    lts_screen_click("task.check");
  }
}

static void do_task(const LtsLessonPlace *place) {
  static const char *const refusals[] = {NULL, "not what happens", "not it", "Not yet", "Not yet"};
  const LtsLessonTask *task = &lts_place_get_step(place)->task;
  g_autoptr(LtsSolution) solution = lts_task_solve(place, NULL);
  await_prose("task", task->question);
  g_assert_false(is_on_screen("hints"));
  lts_screen_click("task.hint");
  await_prose("hints", task->hints[0]);
  answer(place, solution, FALSE);
  lts_wait_for_text("verdict", refusals[task->kind]);
  gboolean predicts = task->kind == LTS_TASK_PREDICT;
  g_assert_false(is_on_screen("explanation"));
  g_assert_cmpint(is_on_screen("program"), ==, predicts);
  g_assert_cmpint(is_on_screen(lts_place_get_step(place)->look->view), ==, !predicts);
  g_assert_cmpint(is_on_screen("status"), ==, !predicts);
  g_assert_cmpint(lts_screen_shows("tabs", "Inspector"), ==, task->kind == LTS_TASK_CHANGE);
  answer(place, solution, TRUE);
  lts_wait_for_text("verdict", "Right");
  await_prose("explanation", task->explanation);
}

static void look_at_evidence(const LtsLessonPlace *place) {
  const LtsLessonStep *step = lts_place_get_step(place);
  lts_wait_for(is_on_screen(step->look->view));
  g_assert_cmpint(lts_screen_get_session()->workspace->scene->run->info->id, ==,
                  place->exercise->runs[place->position]);
  for (const char *const *mark = step->look->marks; mark && *mark; mark++)
    if (!strchr(*mark, ' '))
      lts_wait_for_text("code", *mark);
  if (step->edit)
    lts_wait_for_text("edit", "+");
  if (step->knob != LTS_N_KNOBS)
    lts_wait_for_text("lesson", lts_knob_get_info(step->knob)->name);
  if (lts_lesson_step_shows_output(step))
    lts_wait_for(is_on_screen("output"));
  lts_screen_settle();
}

static void look_at_stale_function(void) {
  LtsSession *session = lts_screen_get_session();
  lts_screen_search(g_array_index(session->health->functions, LtsProfiledFunction, 0).name);
  lts_screen_press("alt+2");
  GtkStack *tabs =
      gtk_stack_switcher_get_stack(lts_screen_find_in("tabs", GTK_TYPE_STACK_SWITCHER));
  gtk_stack_set_visible_child_name(tabs, "inspector");
  lts_wait_for_text("inspector", "Stale");
  lts_screen_settle();
  g_assert_true(
      lts_graph_get_node(lts_graph_canvas_get_graph(lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS)), 0)
          ->is_stale);
  lts_screen_click_in("tabs", GTK_TYPE_TOGGLE_BUTTON);
}

static void take_step(const LtsLessonPlace *place) {
  const LtsLessonStep *step = lts_place_get_step(place);
  g_test_message("%s: %s", place->lesson->name, step->name);
  await_prose("text", step->text);
  if (step->task.kind != LTS_TASK_PREDICT)
    look_at_evidence(place);
  if (step->task.kind)
    do_task(place);
  if (step->task.kind == LTS_TASK_PREDICT)
    look_at_evidence(place);
  if (g_strv_contains((const char *const *)step->claims, "stale churn"))
    look_at_stale_function();
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsLessonCheck) check = lts_lesson_check_new();
  lts_lesson_check_step(check, place, &error);
  g_assert_no_error(error);
  g_assert_cmpstr(check->faults->pdata[0], ==, NULL);
}

static void check_handout(const LtsProject *project, const LtsLesson *lesson,
                          const LtsExercise *exercise) {
  g_autofree char *path = g_build_filename(project->directory, "handout.html", NULL);
  g_autoptr(GError) error = NULL;
  g_autofree char *page = NULL;
  lts_handout_save(lesson, exercise, TRUE, path, NULL, &error);
  g_assert_no_error(error);
  g_assert_true(g_file_get_contents(path, &page, NULL, NULL));
  lts_assert_contains(page, "<b>Answer:</b>");
}

static void test_every_step_of_every_lesson(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(GPtrArray) lessons = lts_lessons_list(NULL);
  g_assert_cmpuint(lessons->len, ==, 12);
  gtk_window_set_default_size(lts_screen_open(NULL), 1280, 720);
  g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), "large-text", NULL);
  lts_screen_focus_in("1-inlining", GTK_TYPE_BUTTON);
  lts_screen_press("Return");
  for (guint i = 0; i < lessons->len; i++) {
    const LtsLesson *lesson = lessons->pdata[i];
    g_assert_cmpuint(lesson->number, ==, i + 1);
    lts_wait_for_text("lesson", lesson->title);
    g_autoptr(LtsExercise) exercise = lts_lesson_prepare(lesson, NULL, NULL, NULL, NULL, NULL);
    guint n_tasks = 0;
    for (guint position = 0; position < lesson->steps->len; position++) {
      take_step(&(LtsLessonPlace){lesson, exercise, position});
      n_tasks += lts_lesson_get_step(lesson, position)->task.kind != LTS_TASK_NONE;
      lts_screen_click("lesson.next");
    }
    g_assert_cmpuint(n_tasks, >, 0);
    check_handout(project, lesson, exercise);
  }
  for (guint i = 0; i < lessons->len; i++)
    lts_wait_for_text(((const LtsLesson *)lessons->pdata[i])->name, "Finished");
  lts_screen_close();
}

static void fill_in(const char *name, const char *text) {
  lts_screen_focus_in(name, GTK_TYPE_TEXT);
  lts_screen_type(text);
}

static void test_a_lesson_is_made_trusted_printed_and_resumed(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  GtkWidget *window = GTK_WIDGET(lts_screen_open(NULL));
  gtk_widget_activate_action(window, "win.scratch", "s", "c");
  LtsSession *session = lts_screen_get_session();
  lts_session_look(session, &(LtsLook){"code", .panes = {"ir", "assembly"}});
  for (guint i = 0; i < 2; i++) {
    lts_screen_settle();
    gtk_widget_activate_action(GTK_WIDGET(get_workbench()), "author.save-step", NULL);
    if (i == 0) {
      fill_in("title", "Mine");
      fill_in("text", "See `area`.");
      lts_screen_click("save");
      lts_wait_for_text("mistake", "“Question” is missing");
    }
    fill_in(i == 0 ? "question" : "text", i == 0 ? "Why?" : "Second.");
    lts_screen_click("save");
    lts_wait_for(!is_on_screen("step-dialog"));
    lts_session_assign(session, "import-instr-limit=0");
  }
  g_autoptr(LtsLesson) lesson = lts_lesson_load("mine", NULL);
  g_assert_cmpstr(lts_lesson_get_step(lesson, 0)->look->panes[1], ==, "assembly");
  g_assert_true(lts_lesson_get_step(lesson, 1)->settings->is_set[LTS_KNOB_IMPORT_INSTR_LIMIT]);
  g_assert_cmpuint(lts_lesson_step_get_line(lts_lesson_get_step(lesson, 0), "Set"), ==, 0);

  lts_project_run(project, "sed -i '1a Train=true' '%s/lesson.ini'", lesson->folder);
  gtk_widget_activate_action(window, "win.lesson", "^ay", lesson->folder);
  lts_wait_for_text("dialog", "It runs its program");
  lts_screen_respond("trust");
  lts_wait_for_text("text", "See area.");
  gboolean is_handled = FALSE;
  g_signal_emit_by_name(lts_screen_find_in("text", GTK_TYPE_LABEL), "activate-link", "area",
                        &is_handled);
  session = lts_screen_get_session();
  g_assert_cmpstr(lts_names_get_short(session->workspace->scene->names,
                                      lts_session_get_selection(session).symbol),
                  ==, "area");
  g_autofree char *path = g_build_filename(project->directory, "mine.html", NULL);
  gtk_widget_activate_action(GTK_WIDGET(get_workbench()), "lesson.handout", NULL);
  lts_screen_choose_file(path);
  lts_wait_for_text("toasts", "Saved mine.html");
  lts_screen_press("alt+Next");
  lts_wait_for_text("text", "Second.");
  gtk_widget_activate_action(GTK_WIDGET(get_workbench()), "lesson.restart", NULL);
  lts_wait_for_text("text", "See area.");
  g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(lesson);
  g_assert_cmpuint(progress->n_done, ==, 1);
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/course/every-step-of-every-lesson", test_every_step_of_every_lesson);
  g_test_add_func("/course/a-lesson-is-made-trusted-printed-and-resumed",
                  test_a_lesson_is_made_trusted_printed_and_resumed);
  return lts_screen_run_tests();
}
