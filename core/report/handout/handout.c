#include "core/report/handout/handout.h"

#include "core/base/output.h"
#include "core/lessons/edit.h"
#include "core/lessons/prose.h"
#include "core/report/handout/figure.h"
#include "core/report/lessons.h"
#include "core/report/render/html.h"

#include <string.h>

static const char style[] =
    ":root{color-scheme:light;print-color-adjust:exact;-webkit-print-color-adjust:exact}"
    "@page{margin:16mm}@media print{body{margin:0;font-size:10.5pt}}"
    "h1{margin-bottom:0}h2{margin-top:1.3em;break-after:avoid}.question{font-size:1.2em}"
    "code,pre{font-family:'DejaVu Sans Mono',monospace}p code{font-size:.9em;background:#8882}"
    "section,figure,.task{break-inside:avoid}figure{margin:.6em 0;min-width:0}"
    "figcaption{font-weight:bold;font-size:.85em}"
    ".beside{display:grid;grid-template-columns:repeat(auto-fit,minmax(19em,1fr));gap:0 1em}"
    "pre{margin:.2em 0;padding:.4em;font-size:.76em;tab-size:8;background:#f4f4f4}"
    "pre>*{display:block;min-height:1.45em;color:inherit;text-decoration:none;"
    "overflow-wrap:anywhere}"
    "mark{background:#fde68a;font-weight:bold}ins{background:#bfeccf}del{background:#fad3c4}"
    ".facts{font-size:.88em}.facts p{margin:0}"
    "pre "
    "i{color:#1a5fb4;margin-left:2ch;white-space:nowrap}.picture>svg{width:auto;height:auto;max-"
    "width:100%;max-height:22em}"
    ".task{border:1px solid #888;border-radius:6px;padding:.4em .9em;margin:.8em 0}"
    ".turned{break-before:page}.blank{border-bottom:1px solid "
    "#888;height:2.2em;margin-bottom:.6em}";

static void add_prose(GString *page, const char *label, const char *prose) {
  g_auto(GStrv) parts = lts_prose_split(prose);
  g_string_append(page, label ? "<p><b>" : "<p>");
  lts_html_add_text(page, label ? label : "");
  g_string_append(page, label ? "</b> " : "");
  for (guint i = 0; parts[i]; i++)
    if (i % 2)
      lts_html_add_element(page, "code", parts[i]);
    else
      lts_html_add_text(page, parts[i]);
  g_string_append(page, "</p>\n");
}

static void add_program(GString *page, const LtsSourceSet *sources) {
  g_auto(GStrv) names = lts_source_set_list(sources);
  lts_html_add_element(page, "h2", _("The program"));
  g_string_append(page, "<div class=\"beside\">");
  for (GStrv name = names; *name; name++) {
    g_auto(GStrv) lines = lts_sources_dup_lines(sources, *name);
    lts_figure_begin_code(page, *name);
    for (GStrv line = lines; *line; line++)
      lts_html_add_element(page, "span", *line);
    lts_figure_end_code(page);
  }
  g_string_append(page, "</div>\n");
}

static void add_diff(GString *page, GStrv diff) {
  for (GStrv line = diff; *line; line++) {
    if (**line == '@') {
      g_autofree char *title = g_strdup_printf(_("Edited: %s"), *line + 1);
      lts_figure_begin_code(page, title);
    } else {
      lts_html_add_element(page, **line == '+' ? "ins" : **line == '-' ? "del" : "span", *line);
    }
    if (!line[1] || *line[1] == '@')
      lts_figure_end_code(page);
  }
}

static gboolean add_answer(GString *page, const LtsLessonPlace *place, GError **error) {
  const LtsLessonTask *task = &lts_place_get_step(place)->task;
  for (GStrv hint = task->hints; *hint; hint++)
    add_prose(page, _("Hint:"), *hint);
  g_autoptr(LtsSolution) solution = lts_task_solve(place, error);
  if (!solution)
    return FALSE;
  add_prose(page, _("Answer:"), solution->words);
  add_diff(page, solution->edit);
  if (task->explanation)
    add_prose(page, NULL, task->explanation);
  return TRUE;
}

static gboolean add_task(GString *page, const LtsLessonPlace *place, gboolean with_answers,
                         GError **error) {
  const LtsLessonTask *task = &lts_place_get_step(place)->task;
  g_string_append(page, "<div class=\"task\">");
  add_prose(page, _("Task:"), task->question);
  if (with_answers && !add_answer(page, place, error))
    return FALSE;
  if (!with_answers && task->kind == LTS_TASK_PREDICT)
    lts_html_add_element(page, "p", _("☐ Yes    ☐ No, because:"));
  if (!with_answers)
    g_string_append(page, "<div class=\"blank\"></div>");
  g_string_append(page, "</div>\n");
  return TRUE;
}

static gboolean add_step(GString *page, const LtsLessonPlace *place, gboolean with_answers,
                         GError **error) {
  const LtsLessonStep *step = lts_place_get_step(place);
  g_autoptr(LtsSight) sight = lts_sight_new(place, error);
  if (!sight)
    return FALSE;
  g_autofree char *heading = g_strdup_printf(_("Step %u"), place->position + 1);
  /* What follows a task may give its answer away, so it goes on the next page. */
  gboolean turns = !with_answers && place->position > 0 &&
                   lts_lesson_get_step(place->lesson, place->position - 1)->task.kind;
  g_string_append(page, turns ? "<section class=\"turned\">" : "<section>");
  lts_html_add_element(page, "h2", heading);
  add_prose(page, NULL, step->text);
  g_autofree char *setup = lts_lesson_step_dup_setup(step);
  g_autofree char *value =
      step->knob == LTS_N_KNOBS
          ? NULL
          : lts_settings_dup_value(sight->witness->scene->run->info->settings, step->knob);
  if (value || *setup) {
    g_autofree char *knob =
        value ? g_strdup_printf("%s=%s", lts_knob_get_info(step->knob)->name, value) : NULL;
    g_autofree char *all = g_strjoin(" ", setup, knob, NULL);
    g_autofree char *code = g_strdup_printf("`%s`", g_strstrip(all));
    add_prose(page, _("Built with:"), code);
  }
  add_diff(page, sight->edit);
  gboolean predicts = step->task.kind == LTS_TASK_PREDICT;
  if ((!predicts && !lts_figure_add(page, place, sight, error)) ||
      (step->task.kind && !add_task(page, place, with_answers, error)) ||
      (predicts && with_answers && !lts_figure_add(page, place, sight, error)))
    return FALSE;
  g_string_append(page, "</section>\n");
  return TRUE;
}

gboolean lts_handout_save(const LtsLesson *lesson, const LtsExercise *exercise,
                          gboolean with_answers, const char *path, GCancellable *cancellable,
                          GError **error) {
  g_autoptr(LtsSourceSet) sources = lts_lesson_load_sources_before(lesson, 0, error);
  if (!sources)
    return FALSE;
  g_autofree char *title = lts_lesson_dup_heading(lesson);
  g_autoptr(GString) page = lts_html_begin(title, style);
  lts_html_add_element(page, "h1", title);
  g_string_append(page, "<div class=\"question\">");
  add_prose(page, NULL, lesson->question);
  g_string_append(page, "</div>\n");
  g_autofree char *advice = g_strdup_printf(_("The buttons and knobs that this page speaks of are "
                                              "in the lesson `%s` of ltoscope’s window."),
                                            lesson->name);
  add_prose(page, NULL, advice);
  add_program(page, sources);
  for (guint i = 0; i < lesson->steps->len; i++)
    if (!add_step(page, &(LtsLessonPlace){lesson, exercise, i, cancellable}, with_answers, error))
      return FALSE;
  char *html = lts_html_finish(g_steal_pointer(&page));
  g_autoptr(GBytes) content = g_bytes_new_take(html, strlen(html));
  return lts_output_save(path, content, 0666, NULL, error);
}
