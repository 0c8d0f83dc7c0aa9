/* ltoscope lesson: lists the lessons, builds one for a student, or checks one for its author. */
#include "app/cli/cli.h"
#include "core/report/lessons.h"

static gboolean checking;

static const GOptionEntry options[] = {
    {"check", 0, 0, G_OPTION_ARG_NONE, &checking,
     N_("Build the lesson afresh, and hold its claims against the engine")},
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
  g_auto(GStrv) failures = lts_lesson_check(lesson, exercise, cli->cancellable, error);
  if (!failures)
    return FALSE;
  lts_cli_print(cli, lts_report_lesson_check(lesson, g_strv_length(failures)));
  g_autofree char *lines = g_strjoinv("\n", failures);
  return !*failures || lts_fail(error, LTS_ERROR_CHECK, "%s:\n%s", lesson->name, lines);
}

static gboolean run(LtsCli *cli, GError **error) {
  if (!cli->arguments[0])
    return checking ? lts_fail(error, LTS_ERROR_USAGE, _("--check needs a lesson")) : list(cli);
  g_autoptr(LtsLesson) lesson = lts_lesson_load(cli->arguments[0], error);
  g_autoptr(LtsCache) cache = lesson && checking ? lts_cache_open(error) : NULL;
  g_autoptr(LtsScratch) scratch = cache ? lts_scratch_new(cache, error) : NULL;
  if (!lesson || (checking && !scratch))
    return FALSE;
  g_autoptr(LtsExercise) exercise =
      lts_lesson_prepare(lesson, checking ? lts_scratch_get_path(scratch) : NULL,
                         cli->build.progress, NULL, cli->cancellable, error);
  return exercise && (checking ? check(cli, lesson, exercise, error)
                               : lts_cli_print(cli, lts_report_exercise(lesson, exercise)));
}

const LtsCommand lts_command_lesson = {
    "lesson", "[NAME|FOLDER]", N_("List the lessons, or build one to explore"), run, options};
