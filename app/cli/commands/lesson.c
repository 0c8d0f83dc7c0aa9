/* ltoscope lesson: lists the lessons, takes a student through one, or checks or prints one for its
 * author. */
#include "app/cli/cli.h"
#include "core/base/output.h"
#include "core/lessons/consent.h"
#include "core/lessons/progress.h"
#include "core/report/handout/handout.h"
#include "core/report/lessons.h"

static gboolean checking, hinting, with_answers;
static const char *handout, *answer;
static int step;

static const GOptionEntry options[] = {
    {"step", 0, 0, G_OPTION_ARG_INT, &step,
     N_("Go to this step: print it, and put its sources in the lesson's folder"), N_("N")},
    {"answer", 0, 0, G_OPTION_ARG_STRING, &answer, N_("Check an answer to that step's task"),
     N_("TEXT")},
    {"hint", 0, 0, G_OPTION_ARG_NONE, &hinting, N_("Print the hints for that step's task")},
    {"check", 0, 0, G_OPTION_ARG_NONE, &checking,
     N_("Build the lesson afresh, and hold its claims against the engine")},
    {"handout", 0, 0, G_OPTION_ARG_FILENAME, &handout, N_("Write the lesson as one HTML page"),
     N_("FILE")},
    {"with-answers", 0, 0, G_OPTION_ARG_NONE, &with_answers,
     N_("Put the hints and the answers into the handout")},
    G_OPTION_ENTRY_NULL,
};

static gboolean list(const LtsCli *cli) {
  g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) lessons = lts_lessons_list(problems);
  lts_cli_print(cli, lts_report_lessons(lessons));
  for (guint i = 0; i < problems->len; i++)
    lts_cli_note("%s", (char *)problems->pdata[i]);
  return TRUE;
}

static gboolean check(const LtsCli *cli, const LtsLesson *lesson, const LtsExercise *exercise,
                      GError **error) {
  g_autoptr(LtsLessonCheck) result = lts_lesson_check(lesson, exercise, cli->cancellable, error);
  if (!result)
    return FALSE;
  lts_cli_print(cli, lts_report_lesson_check(lesson, result));
  g_autofree char *lines = g_strjoinv("\n", (GStrv)result->faults->pdata);
  return !*lines ||
         lts_fail(error, LTS_ERROR_CHECK, "%s/" LTS_LESSON_FILE ":\n%s", lesson->folder, lines);
}

/* On a spare copy, which has nothing of a student's. */
static gboolean serve_author(const LtsCli *cli, const LtsLesson *lesson, GError **error) {
  g_autoptr(LtsCache) cache =
      !handout || lts_output_check(handout, NULL, error) ? lts_cache_open(error) : NULL;
  g_autoptr(LtsScratch) scratch = cache ? lts_scratch_new(cache, error) : NULL;
  g_autoptr(LtsExercise) exercise =
      scratch ? lts_lesson_prepare(lesson, lts_scratch_get_path(scratch), cli->build.progress, NULL,
                                   cli->cancellable, error)
              : NULL;
  if (!exercise || (checking && !check(cli, lesson, exercise, error)))
    return FALSE;
  return !handout ||
         (lts_handout_save(lesson, exercise, with_answers, handout, cli->cancellable, error) &&
          lts_cli_print(
              cli, lts_doc_say(NULL, NULL, _("Wrote {handout}"), lts_code("handout", handout))));
}

/* A person's reading ends at the first open task, as the next step may tell its answer. */
static guint count_readable_steps(const LtsCli *cli, const LtsLesson *lesson) {
  g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(lesson);
  for (guint i = 0; !cli->json && i < lesson->steps->len; i++)
    if (lts_lesson_get_step(lesson, i)->task.kind && !progress->is_done[i])
      return i + 1;
  return lesson->steps->len;
}

static gboolean serve_student(const LtsCli *cli, const LtsLesson *lesson, GError **error) {
  if ((guint)step > lesson->steps->len)
    return lts_fail(error, LTS_ERROR_USAGE, _("the last step of %s is step %u"), lesson->name,
                    lesson->steps->len);
  if (hinting)
    return lts_cli_print(cli, lts_report_hints(&lts_lesson_get_step(lesson, step - 1)->task));
  g_autoptr(LtsExercise) exercise =
      lts_lesson_prepare(lesson, NULL, cli->build.progress, NULL, cli->cancellable, error);
  if (!exercise || !step)
    return exercise &&
           lts_cli_print(cli, lts_report_exercise(lesson, exercise, 0,
                                                  count_readable_steps(cli, lesson), error));
  LtsLessonPlace place = {lesson, exercise, step - 1, cli->cancellable};
  return lts_lesson_move_to_step(exercise->folder, lesson, place.position, error) &&
         (!answer || lts_task_judge(&place, answer, &(gint64){0}, error)) &&
         lts_lesson_progress_note(lesson, place.position,
                                  answer || !lts_place_get_step(&place)->task.kind, error) &&
         lts_cli_print(cli, answer ? lts_report_right_answer(&place)
                                   : lts_report_exercise(lesson, exercise, step - 1, step, error));
}

static gboolean run(LtsCli *cli, GError **error) {
  gboolean is_author = checking || handout;
  if (with_answers && !handout)
    return lts_fail(error, LTS_ERROR_USAGE, _("--with-answers needs --handout"));
  if ((answer || hinting) && !step)
    return lts_fail(error, LTS_ERROR_USAGE, _("--answer and --hint need --step, counted from 1"));
  if (is_author && step)
    return lts_fail(error, LTS_ERROR_USAGE, _("--check and --handout are for all steps at once"));
  if (!cli->arguments[0])
    return is_author || step
               ? lts_fail(error, LTS_ERROR_USAGE, _("name a lesson; “ltoscope lesson” lists them"))
               : list(cli);
  g_autoptr(LtsLesson) lesson = lts_lesson_load(cli->arguments[0], error);
  return lesson && (!cli->trust || lts_lesson_trust(lesson, error)) &&
         (is_author ? serve_author : serve_student)(cli, lesson, error);
}

const LtsCommand lts_command_lesson = {
    "lesson", "[NAME|FOLDER]", N_("List the lessons, or build one to explore"),
    run,      options,         LTS_TAKES_TRUST};
