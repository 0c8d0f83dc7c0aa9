#include "core/report/lessons.h"

#include "core/base/shell.h"
#include "core/report/compare/comparison.h"

static const char *get_knob_name(const LtsLesson *lesson) {
  return lesson->knob < LTS_N_KNOBS ? lts_knob_get_info(lesson->knob)->name : NULL;
}

static LtsDoc *add_lesson_data(LtsDoc *node, const LtsLesson *lesson) {
  return lts_doc_data(node, lts_text("name", lesson->name), lts_text("title", lesson->title),
                      lts_text("question", lesson->question),
                      lts_text("knob", get_knob_name(lesson)));
}

LtsDoc *lts_report_lessons(const GPtrArray *lessons) {
  LtsDoc *table = lts_doc_table(NULL, "lessons", "", "");
  for (guint i = 0; i < lessons->len; i++) {
    const LtsLesson *lesson = lessons->pdata[i];
    add_lesson_data(
        lts_doc_row(table, lts_code(NULL, lesson->name), lts_text(NULL, lesson->question)), lesson);
  }
  return table;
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

LtsDoc *lts_report_exercise(const LtsLesson *lesson, const LtsExercise *exercise) {
  g_autofree char *cd = lts_shell_join((const char *[]){"cd", exercise->folder, NULL});
  LtsDoc *doc =
      add_lesson_data(lts_doc_section(NULL, NULL, "{}", lts_text(NULL, lesson->title)), lesson);
  lts_doc_say(doc, NULL, "{}", lts_text(NULL, lesson->question));
  lts_doc_say(lts_doc_section(doc, NULL, _("The sources and the workspace are ready:")), NULL, "{}",
              lts_code(NULL, cd), lts_text("folder", exercise->folder),
              lts_text("workspace", exercise->workspace));
  LtsDoc *steps = lts_doc_list(doc, "steps", NULL);
  for (guint i = 0; i < lesson->steps->len; i++) {
    const LtsLessonStep *step = lesson->steps->pdata[i];
    g_autofree char *suggestion = dup_suggestion(lesson, exercise, i);
    LtsDoc *item = lts_doc_item(steps, _("Step {} (run {run})"), lts_id(NULL, i + 1),
                                lts_id("run", exercise->runs[i]), lts_text("view", step->view),
                                lts_text("symbol", step->symbol));
    lts_doc_say(item, NULL, "{text}", lts_text("text", step->text));
    lts_doc_say(item, NULL, "$ ltoscope {}", lts_code(NULL, suggestion));
  }
  if (get_knob_name(lesson))
    lts_doc_say(doc, NULL, _("Your turn: ltoscope build --set {}=VALUE"),
                lts_code(NULL, get_knob_name(lesson)));
  lts_doc_say(doc, NULL, _("After an edit, “ltoscope build” compiles what has changed."));
  return doc;
}

LtsDoc *lts_report_lesson_check(const LtsLesson *lesson, guint n_false_claims) {
  guint n_claims = 0;
  for (guint i = 0; i < lesson->steps->len; i++)
    n_claims += g_strv_length(((LtsLessonStep *)lesson->steps->pdata[i])->claims);
  LtsDoc *doc = add_lesson_data(lts_doc_section(NULL, NULL, NULL), lesson);
  lts_doc_data(doc, lts_count("claims", n_claims), lts_count("false_claims", n_false_claims));
  if (n_false_claims == 0)
    lts_doc_say(doc, NULL,
                lts_plural("{}: its {} claim holds.", "{}: all {} claims hold.", n_claims),
                lts_text(NULL, lesson->name), lts_count(NULL, n_claims));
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
