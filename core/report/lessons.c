#include "core/report/lessons.h"

#include "core/base/shell.h"
#include "core/lessons/edit.h"
#include "core/lessons/progress.h"
#include "core/lessons/prose.h"
#include "core/report/compare/comparison.h"

static const char *get_knob_name(const LtsLesson *lesson) {
  return lesson->knob < LTS_N_KNOBS ? lts_knob_get_info(lesson->knob)->name : NULL;
}

static LtsDoc *add_lesson_data(LtsDoc *node, const LtsLesson *lesson) {
  return lts_doc_data(node, lts_text("name", lesson->name), lts_text("title", lesson->title),
                      lts_text("question", lesson->question),
                      lts_text("knob", get_knob_name(lesson)));
}

char *lts_lesson_dup_heading(const LtsLesson *lesson) {
  return lesson->number ? g_strdup_printf("%u. %s", lesson->number, lesson->title)
                        : g_strdup(lesson->title);
}

char *lts_lesson_dup_progress(const LtsLesson *lesson, guint n_done) {
  guint n_steps = lesson->steps->len;
  if (n_done == 0 || n_done == n_steps)
    return n_done ? g_strdup(_("Finished")) : NULL;
  return g_strdup_printf(lts_plural("%u of %u step", "%u of %u steps", n_steps), n_done, n_steps);
}

LtsDoc *lts_report_lessons(const GPtrArray *lessons) {
  LtsDoc *table = lts_doc_table(NULL, "lessons", "", "", "");
  for (guint i = 0; i < lessons->len; i++) {
    const LtsLesson *lesson = lessons->pdata[i];
    g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(lesson);
    g_autofree char *words = lts_lesson_dup_progress(lesson, progress->n_done);
    g_autofree char *question = lts_prose_dup_plain(lesson->question);
    add_lesson_data(lts_doc_row(table, lts_code(NULL, lesson->name), lts_text(NULL, question),
                                lts_text(NULL, words), lts_count("steps_done", progress->n_done)),
                    lesson);
  }
  return table;
}

char *lts_lesson_dup_suggestion(const LtsLesson *lesson, const LtsExercise *exercise,
                                guint position) {
  const LtsLessonStep *step = lts_lesson_get_step(lesson, position);
  const LtsLook *look = step->look;
  int run = (int)exercise->runs[position];
  g_autofree char *command = lts_shell_join((const char *[]){look->filter, NULL});
  if (g_strcmp0(look->table, "bisect") == 0)
    return g_strdup_printf("bisect %d --test %s", run, look->filter ? command : "'{}'");
  if (g_str_equal(look->view, "tune") && look->filter)
    return g_strdup_printf("tune --bench %s --budget 30s", command);
  if (g_str_equal(look->view, "modes") || g_str_equal(look->view, "tune"))
    return g_strdup(look->view);
  if (g_str_equal(look->view, "compare") && position > 0)
    return g_strdup_printf("compare %d %d", (int)exercise->runs[position - 1], run);
  if (lesson->train && step->edit)
    return g_strdup_printf("profile %s --run %d", strrchr(exercise->profile, '/') + 1, run);
  if (!step->symbol)
    return g_strdup_printf("show %d", run);
  g_autofree char *symbol = lts_shell_join((const char *[]){step->symbol, NULL});
  return g_strdup_printf("why %s --run %d", symbol, run);
}

static void say_prose(LtsDoc *parent, const char *label, const char *key, const char *prose) {
  g_autofree char *plain = lts_prose_dup_plain(prose);
  lts_doc_say(parent, label, "{}", lts_text(NULL, plain), lts_text(key, plain));
}

static void say_command(LtsDoc *parent, const LtsLesson *lesson, guint position, const char *rest) {
  g_autofree char *name =
      lts_shell_join((const char *[]){lesson->is_bundled ? lesson->name : lesson->folder, NULL});
  g_autofree char *command = g_strdup_printf("lesson %s --step %u%s", name, position + 1, rest);
  lts_doc_say(parent, NULL, "$ ltoscope {}", lts_code(NULL, command));
}

static void say_next(LtsDoc *parent, const LtsLesson *lesson, guint position) {
  if (position < lesson->steps->len)
    say_command(lts_doc_section(parent, NULL, _("The next step:")), lesson, position, "");
}

static void say_edit(LtsDoc *parent, GStrv edit) {
  g_autofree char *lines = g_strjoinv("\n", edit);
  if (*edit)
    lts_doc_listing(parent, "edit", lines);
}

static gboolean add_step(LtsDoc *steps, const LtsLessonPlace *place, GError **error) {
  static const char *const answers[] = {NULL, " --answer yes|no", " --answer VALUE",
                                        " --answer done", " --answer KNOB=VALUE"};
  const LtsLessonStep *step = lts_place_get_step(place);
  g_auto(GStrv) edit = lts_lesson_diff_step(place->lesson, place->position, NULL, error);
  if (!edit)
    return FALSE;
  LtsDoc *item = lts_doc_item(steps, _("Step {} (run {run})"), lts_id(NULL, place->position + 1),
                              lts_id("run", place->exercise->runs[place->position]),
                              lts_text("view", step->look->view), lts_text("symbol", step->symbol));
  say_prose(item, NULL, "text", step->text);
  say_edit(item, edit);
  g_autofree char *suggestion =
      lts_lesson_dup_suggestion(place->lesson, place->exercise, place->position);
  if (step->task.kind != LTS_TASK_PREDICT)
    lts_doc_say(item, NULL, "$ ltoscope {}", lts_code(NULL, suggestion));
  if (!step->task.kind)
    return TRUE;
  say_prose(item, _("Task"), "task", step->task.question);
  if (step->task.kind == LTS_TASK_CHANGE)
    say_command(item, place->lesson, place->position, "");
  say_command(item, place->lesson, place->position, answers[step->task.kind]);
  return TRUE;
}

LtsDoc *lts_report_exercise(const LtsLesson *lesson, const LtsExercise *exercise, guint first,
                            guint end, GError **error) {
  g_autofree char *cd = lts_shell_join((const char *[]){"cd", exercise->folder, NULL});
  g_autofree char *heading = lts_lesson_dup_heading(lesson);
  g_autoptr(LtsDoc) doc =
      add_lesson_data(lts_doc_section(NULL, NULL, "{}", lts_text(NULL, heading)), lesson);
  say_prose(doc, NULL, NULL, lesson->question);
  lts_doc_say(lts_doc_section(doc, NULL, _("The sources and the workspace are ready:")), NULL, "{}",
              lts_code(NULL, cd), lts_text("folder", exercise->folder),
              lts_text("workspace", exercise->workspace));
  LtsDoc *steps = lts_doc_list(doc, "steps", NULL);
  for (guint i = first; i < end; i++)
    if (!add_step(steps, &(LtsLessonPlace){lesson, exercise, i}, error))
      return NULL;
  if (get_knob_name(lesson))
    lts_doc_say(doc, NULL, _("Your turn: ltoscope build --set {}=VALUE"),
                lts_code(NULL, get_knob_name(lesson)));
  lts_doc_say(doc, NULL, _("After an edit, “ltoscope build” compiles what has changed."));
  say_next(doc, lesson, end);
  return g_steal_pointer(&doc);
}

LtsDoc *lts_report_hints(const LtsLessonTask *task) {
  LtsDoc *hints = lts_doc_list(NULL, "hints", NULL);
  for (GStrv hint = task->hints; hint && *hint; hint++)
    say_prose(hints, NULL, "text", *hint);
  if (hints->children->len == 0)
    lts_doc_note(hints, _("This step has no hints."));
  return hints;
}

LtsDoc *lts_report_right_answer(const LtsLessonPlace *place) {
  const LtsLessonTask *task = &lts_place_get_step(place)->task;
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  lts_doc_say(doc, NULL, _("Right."), lts_flag("right", TRUE));
  if (task->explanation)
    say_prose(doc, NULL, "explanation", task->explanation);
  g_autofree char *suggestion =
      lts_lesson_dup_suggestion(place->lesson, place->exercise, place->position);
  if (task->kind == LTS_TASK_PREDICT)
    lts_doc_say(doc, NULL, "$ ltoscope {}", lts_code(NULL, suggestion));
  say_next(doc, place->lesson, place->position + 1);
  return doc;
}

LtsDoc *lts_report_lesson_check(const LtsLesson *lesson, const LtsLessonCheck *check) {
  LtsDoc *doc = add_lesson_data(lts_doc_section(NULL, NULL, NULL), lesson);
  lts_doc_data(doc, lts_count("claims", check->n_claims),
               lts_count("false_claims", check->n_false_claims),
               lts_texts("faults", (const char *const *)check->faults->pdata),
               lts_texts("notes", (const char *const *)check->notes->pdata));
  if (check->faults->len == 0)
    lts_doc_say(doc, NULL,
                lts_plural("{}: its {} claim holds.", "{}: all {} claims hold.", check->n_claims),
                lts_text(NULL, lesson->name), lts_count(NULL, check->n_claims));
  LtsDoc *notes = lts_doc_section(
      doc, NULL, _("Once a step has Table, Panes, Filter, Mark, Knob or Task, these are faults:"));
  for (guint i = 0; i < check->notes->len; i++)
    lts_doc_note(notes, "{}", lts_text(NULL, check->notes->pdata[i]));
  return doc;
}

LtsDoc *lts_report_demo(const LtsExercise *demo, const LtsComparisonReport *report,
                        const LtsSample seconds[2], gboolean names_workspace) {
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  lts_doc_say(
      doc, NULL,
      _("The demo is a ray tracer of {} modules, with its sources in {folder}. It was linked "
        "with a small import limit, and with LLVM's usual one."),
      lts_count(NULL, report->comparison->after->info->n_modules),
      lts_code("folder", demo->folder));
  lts_report_comparison(doc, report);
  lts_doc_say(
      doc, NULL,
      _("The program draws its picture in {program_seconds_before} with the small limit, "
        "and in {program_seconds_after} with the usual one."),
      lts_sampled("program_seconds_before", seconds[0], lts_format_seconds(seconds[0].mean)),
      lts_sampled("program_seconds_after", seconds[1], lts_format_seconds(seconds[1].mean)));
  LtsDoc *next = lts_doc_section(doc, NULL, _("The workspace is {workspace}. Try next:"),
                                 lts_code("workspace", demo->workspace));
  static const char *const suggestions[] = {"why light_gather",
                                            "build --set inline-threshold=500 -o tracer",
                                            "tune --bench '{}' --budget 30s", "verify"};
  g_autofree char *option =
      names_workspace ? lts_shell_join((const char *[]){"-w", demo->workspace, NULL}) : NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(suggestions); i++) {
    g_autofree char *command = g_strjoin(" ", "ltoscope", suggestions[i], option, NULL);
    lts_doc_say(next, NULL, "{}", lts_code(NULL, command));
  }
  return doc;
}
