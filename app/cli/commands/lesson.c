/* ltoscope lesson: lists the lessons, builds one for a student, or checks one for its author. */
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/table.h"
#include "core/base/shell.h"
#include "core/lessons/claim.h"

#include <string.h>

static void add_lesson_json(JsonBuilder *json, const LtsLesson *lesson) {
  lts_json_add_text(json, "name", lesson->name);
  lts_json_add_text(json, "title", lesson->title);
  lts_json_add_text(json, "question", lesson->question);
  lts_json_add_text(json, "knob",
                    lesson->knob < LTS_N_KNOBS ? lts_knob_get_info(lesson->knob)->name : NULL);
}

static gboolean list(const LtsCli *cli) {
  g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) lessons = lts_lessons_list(problems);
  g_autoptr(LtsTable) table = lts_table_new("ll");
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_begin_array(json, "lessons");
  for (guint i = 0; i < lessons->len; i++) {
    const LtsLesson *lesson = lessons->pdata[i];
    lts_table_add_row(table, lesson->name, lesson->question);
    lts_json_begin_object(json, NULL);
    add_lesson_json(json, lesson);
    json_builder_end_object(json);
  }
  json_builder_end_object(json_builder_end_array(json));
  if (cli->json)
    lts_cli_print_json(json);
  else
    lts_table_print(table, "");
  for (guint i = 0; i < problems->len; i++)
    lts_cli_note("%s", (char *)problems->pdata[i]);
  return TRUE;
}

static void print_paragraph(const char *text) {
  g_autoptr(LtsTable) table = lts_table_new("w");
  lts_table_add_row(table, text);
  lts_table_print(table, "  ");
}

/* The command that shows what the step's view does. */
static char *dup_suggestion(const LtsLesson *lesson, const LtsExercise *exercise, guint position) {
  const LtsLessonStep *step = lesson->steps->pdata[position];
  int run = (int)exercise->runs[position];
  if (g_str_equal(step->view, "modes") || g_str_equal(step->view, "tune"))
    return g_strdup(step->view);
  if (g_str_equal(step->view, "compare") && position > 0)
    return g_strdup_printf("compare %d %d", (int)exercise->runs[position - 1], run);
  if (lesson->train && step->edit)
    return g_strdup_printf("profile %s --run %d", strrchr(exercise->profile, '/') + 1, run);
  if (!step->symbol)
    return g_strdup_printf("show %d", run);
  g_autofree char *symbol = lts_shell_join((const char *[]){step->symbol, NULL});
  return g_strdup_printf("why %s --run %d", symbol, run);
}

static void print_exercise(const LtsLesson *lesson, const LtsExercise *exercise) {
  g_autofree char *folder = lts_shell_join((const char *[]){exercise->folder, NULL});
  lts_cli_print("%s\n%s\n\n", lesson->title, lesson->question);
  lts_cli_print(_("The sources and the workspace are ready:\n  cd %s\n"), folder);
  for (guint i = 0; i < lesson->steps->len; i++) {
    g_autofree char *suggestion = dup_suggestion(lesson, exercise, i);
    lts_cli_print(_("\nStep %u (run %d)\n"), i + 1, (int)exercise->runs[i]);
    print_paragraph(((LtsLessonStep *)lesson->steps->pdata[i])->text);
    lts_cli_print("  $ ltoscope %s\n", suggestion);
  }
  if (lesson->knob < LTS_N_KNOBS)
    lts_cli_print(_("\nYour turn: ltoscope build --set %s=VALUE\n"),
                  lts_knob_get_info(lesson->knob)->name);
  lts_cli_print("\n%s\n", _("After an edit, run ./compile and then “ltoscope build”."));
}

static void print_exercise_json(const LtsLesson *lesson, const LtsExercise *exercise) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  add_lesson_json(json, lesson);
  lts_json_add_text(json, "folder", exercise->folder);
  lts_json_add_text(json, "workspace", exercise->workspace);
  lts_json_begin_array(json, "steps");
  for (guint i = 0; i < lesson->steps->len; i++) {
    const LtsLessonStep *step = lesson->steps->pdata[i];
    lts_json_begin_object(json, NULL);
    lts_json_add_int(json, "run", exercise->runs[i]);
    lts_json_add_text(json, "text", step->text);
    lts_json_add_text(json, "view", step->view);
    lts_json_add_text(json, "symbol", step->symbol);
    json_builder_end_object(json);
  }
  json_builder_end_object(json_builder_end_array(json));
  lts_cli_print_json(json);
}

static LtsExercise *prepare(const LtsCli *cli, const LtsLesson *lesson, const char *folder,
                            GError **error) {
  g_auto(LtsBuilding) building = {0};
  LtsBuild build = lts_building_get_build(&building);
  return lts_lesson_prepare(lesson, folder, build.progress, build.data, cli->cancellable, error);
}

static gboolean check(const LtsCli *cli, const LtsLesson *lesson, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(LtsScratch) scratch = cache ? lts_scratch_new(cache, error) : NULL;
  g_autoptr(LtsExercise) exercise =
      scratch ? prepare(cli, lesson, lts_scratch_get_path(scratch), error) : NULL;
  g_auto(GStrv) failures =
      exercise ? lts_lesson_check(lesson, exercise, cli->cancellable, error) : NULL;
  if (!failures)
    return FALSE;
  guint n_claims = 0;
  for (guint i = 0; i < lesson->steps->len; i++)
    n_claims += g_strv_length(((LtsLessonStep *)lesson->steps->pdata[i])->claims);
  g_autofree char *lines = g_strjoinv("\n", failures);
  if (*failures && !cli->json)
    return lts_fail(error, LTS_ERROR_CHECK, "%s:\n%s", lesson->name, lines);
  if (!cli->json) {
    lts_cli_print(lts_plural("%s: its %u claim holds.\n", "%s: all %u claims hold.\n", n_claims),
                  lesson->name, n_claims);
    return TRUE;
  }
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  add_lesson_json(json, lesson);
  lts_json_add_int(json, "claims", n_claims);
  lts_json_add_int(json, "false_claims", g_strv_length(failures));
  json_builder_end_object(json);
  lts_cli_print_json(json);
  return !*failures || lts_fail(error, LTS_ERROR_CHECK, "%s:\n%s", lesson->name, lines);
}

static gboolean run(LtsCli *cli, GError **error) {
  gboolean checking = FALSE;
  const GOptionEntry entries[] = {
      {"check", 0, 0, G_OPTION_ARG_NONE, &checking,
       N_("Build the lesson afresh, and hold its claims against the engine"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 0, 1, error))
    return FALSE;
  if (!cli->arguments[0])
    return checking ? lts_fail(error, LTS_ERROR_USAGE, _("--check needs a lesson")) : list(cli);
  g_autoptr(LtsLesson) lesson = lts_lesson_load(cli->arguments[0], error);
  if (!lesson || checking)
    return lesson && check(cli, lesson, error);
  g_autoptr(LtsExercise) exercise = prepare(cli, lesson, NULL, error);
  if (exercise)
    (cli->json ? print_exercise_json : print_exercise)(lesson, exercise);
  return exercise != NULL;
}

const LtsCommand lts_command_lesson = {"lesson", "[NAME|FOLDER]",
                                       N_("List the lessons, or build one to explore"), run};
