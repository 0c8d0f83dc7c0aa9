#include "core/report/handout/figure.h"

#include "core/analysis/profile/profile.h"
#include "core/analysis/sizes/inlined.h"
#include "core/analysis/timeline/schedule.h"
#include "core/report/build/rebuilds.h"
#include "core/report/code.h"
#include "core/report/graph/layout.h"
#include "core/report/lessons.h"
#include "core/report/render/html.h"
#include "core/report/steps/sentences.h"

#include <string.h>

/* A longer pane keeps this many lines at its start, and a few around each mark. */
#define MOST_LINES 28
#define KEPT_AT_START 14
#define AROUND_MARK 3

void lts_figure_begin_code(GString *page, const char *title) {
  g_string_append(page, "<figure>");
  lts_html_add_element(page, "figcaption", title);
  g_string_append(page, "<pre>");
}

void lts_figure_end_code(GString *page) {
  g_string_append(page, "</pre></figure>\n");
}

static gboolean is_marked(const LtsCode *code, guint line, const char *const *marks) {
  while (marks && *marks && !lts_code_line_has(&code->lines[line], *marks))
    marks++;
  return marks && *marks;
}

static gboolean is_printed(const LtsCode *code, guint line, const char *const *marks) {
  for (guint near = MAX(line, AROUND_MARK) - AROUND_MARK;
       near < MIN(line + AROUND_MARK + 1, code->n_lines); near++)
    if (is_marked(code, near, marks))
      return TRUE;
  return code->n_lines <= MOST_LINES || (line >= code->first && line < code->first + KEPT_AT_START);
}

static void add_line(GString *page, const LtsCodeLine *line, const char *tag) {
  g_string_append_printf(page, "<%s>", tag);
  lts_html_add_text(page, line->text);
  LtsLineVerdict verdict = line->n_calls ? lts_line_get_verdict(line) : (LtsLineVerdict){0};
  if (verdict.n_inlined + verdict.n_refused > 0)
    lts_html_add_element(page, "i", verdict.words.text);
  g_string_append_printf(page, "</%s>", tag);
}

static void add_pane(GString *page, const LtsSight *sight, guint side) {
  const LtsCode *code = sight->panes[side];
  const char *const *marks = sight->witness->step->look->marks;
  g_autofree char *title =
      g_strdup_printf("%s · %s", lts_pane_get_title(code->pane),
                      lts_names_get_short(sight->witness->scene->names, sight->symbol));
  lts_figure_begin_code(page, side && sight->has_baseline_pane ? _("In the step before") : title);
  for (guint i = 0; i < code->n_lines; i++)
    if (is_printed(code, i, marks))
      add_line(page, &code->lines[i], is_marked(code, i, marks) ? "mark" : "span");
    else if (i == 0 || is_printed(code, i - 1, marks))
      lts_html_add_element(page, "span", "⋮");
  if (code->n_lines == 0)
    lts_html_add_element(page, "span", _("There is no such code in this run."));
  lts_figure_end_code(page);
}

static gboolean add_graph(GString *page, const LtsSight *sight, GError **error) {
  g_autoptr(GBytes) svg =
      lts_graph_render(sight->graph, "graph.svg", sight->witness->cancellable, error);
  if (!svg)
    return FALSE;
  g_autofree char *text = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
  g_string_append_printf(page, "<figure class=\"picture\">%s</figure>\n", strstr(text, "<svg"));
  return TRUE;
}

static LtsField get_bytes(const LtsWitness *witness, guint64 guid) {
  return lts_count(NULL, MAX(lts_outcomes_count_bytes(witness->outcomes, guid), 0));
}

static LtsDoc *new_table(LtsSightKind kind) {
  switch (kind) {
  case LTS_SIGHT_IMPORTS:
    return lts_doc_table(NULL, NULL, _("Callee"), _("Caller"), _("Importer"), _("Instructions"),
                         _("Threshold"), _("Result"));
  case LTS_SIGHT_INLINES:
    return lts_doc_table(NULL, NULL, _("Callee"), _("Caller"), _("Cost"), _("Threshold"),
                         _("Result"));
  case LTS_SIGHT_CHANGES:
    return lts_doc_table(NULL, NULL, _("Function"), _("Bytes before"), _("Bytes"));
  case LTS_SIGHT_TIMELINE:
    return lts_doc_table(NULL, NULL, _("Module"), _("Why it was compiled or reused"), _("Time"));
  default:
    return lts_doc_table(NULL, NULL, _("Function"), _("Copies"), _("Bytes of copies"), _("Bytes"));
  }
}

static void add_decision(LtsDoc *table, const LtsScene *scene, const LtsSightRow *row) {
  const LtsInline *call = row->call;
  const LtsImport *import = row->import;
  if (import)
    lts_doc_row(table, lts_symbol(NULL, scene->names, row->symbol),
                lts_symbol(NULL, scene->names, row->caller),
                lts_module(NULL, scene->index, row->module),
                lts_count(NULL, scene->index->defs[import->copy].instructions),
                lts_count(NULL, import->threshold),
                lts_text(NULL, _(lts_import_reason_get_name(import->reason))));
  else if (row->symbol != LTS_NONE && lts_scene_get_body(scene, row->symbol) != LTS_NONE)
    lts_doc_row(table, lts_symbol(NULL, scene->names, row->symbol),
                lts_symbol_named(NULL, scene->names, call->caller),
                call->has_cost ? lts_count(NULL, call->cost) : lts_missing(NULL),
                call->has_cost ? lts_count(NULL, call->threshold) : lts_missing(NULL),
                lts_text(NULL, _(lts_inline_verdict_get_name(call->verdict))));
}

static gboolean add_row(LtsDoc *table, const LtsSight *sight, const LtsSightRow *row,
                        GError **error) {
  const LtsWitness *witness = sight->witness;
  const LtsScene *scene = witness->scene;
  if (row->import || row->call) {
    add_decision(table, scene, row);
    return TRUE;
  }
  table->bar_column = (int)table->spans->len - 1;
  if (sight->kind == LTS_SIGHT_TIMELINE) {
    g_autofree char *reason = lts_report_dup_reason(scene->run, scene->names, row->module);
    LtsInterval time = lts_backend_get_interval(&scene->run->backends[row->module]);
    lts_doc_row(table, lts_module(NULL, scene->index, row->module), lts_text(NULL, reason),
                lts_seconds(NULL, time.end - time.start));
    return TRUE;
  }
  const LtsSymbol *symbol = &scene->index->symbols[row->symbol];
  if (sight->kind == LTS_SIGHT_CHANGES) {
    lts_doc_row(table, lts_symbol(NULL, scene->names, row->symbol),
                get_bytes(sight->baseline, symbol->guid), get_bytes(witness, symbol->guid));
    return TRUE;
  }
  g_autoptr(LtsInlinedCode) code = lts_inlined_code_load(
      witness->store, scene->run, symbol, (LtsEffort){0}, witness->cancellable, error);
  gboolean has_copies = code && code->copies.copies > 0 && sight->kind == LTS_SIGHT_FUNCTIONS;
  if (code && !g_str_has_prefix(symbol->name, "."))
    lts_doc_row(table, lts_symbol(NULL, scene->names, row->symbol),
                lts_measured(NULL, has_copies ? (gint64)code->copies.copies : -1),
                lts_measured(NULL, has_copies ? (gint64)code->copies.bytes : -1),
                get_bytes(witness, symbol->guid));
  return code != NULL;
}

static LtsDoc *tell_steps(const LtsSight *sight, GError **error) {
  const LtsWitness *witness = sight->witness;
  LtsPlaybackSource source = {witness->store, witness->scene, witness->scene->run->link,
                              sight->kind == LTS_SIGHT_LIVENESS ? LTS_PLAYBACK_LIVENESS
                                                                : LTS_PLAYBACK_SCOPE};
  g_autoptr(LtsPlayback) playback = lts_playback_new(&source, LTS_NONE, error);
  return playback ? lts_report_steps(playback) : NULL;
}

/* These views are for doing something, which on paper is a command. */
static LtsDoc *tell_command(const LtsLessonPlace *place) {
  g_autofree char *words =
      lts_lesson_dup_suggestion(place->lesson, place->exercise, place->position);
  g_autofree char *command = g_strconcat("ltoscope ", words, NULL);
  return lts_doc_say(NULL, NULL, _("In the lesson’s folder, run: {}"), lts_code(NULL, command));
}

static LtsDoc *tell(const LtsLessonPlace *place, const LtsSight *sight, GError **error) {
  if (sight->kind == LTS_SIGHT_NOTHING || sight->kind == LTS_SIGHT_BISECTION)
    return tell_command(place);
  if (sight->kind == LTS_SIGHT_LIVENESS || sight->kind == LTS_SIGHT_SCOPE)
    return tell_steps(sight, error);
  g_autoptr(LtsDoc) table = new_table(sight->kind);
  for (guint i = 0; i < sight->rows->len; i++)
    if (!add_row(table, sight, &g_array_index(sight->rows, LtsSightRow, i), error))
      return NULL;
  return g_steal_pointer(&table);
}

static gboolean add_stale(GString *page, const LtsWitness *witness, GError **error) {
  g_autoptr(LtsProfileHealth) health = lts_profile_check(
      witness->exercise->profile, witness->scene->run->link, witness->cancellable, error);
  if (!health)
    return FALSE;
  guint n_stale = health->n_functions[LTS_PROFILE_STALE];
  g_autoptr(LtsDoc) doc = lts_doc_say(
      NULL, NULL, n_stale ? _("Stale in the profile:") : _("Nothing in the profile is stale."));
  for (guint i = 0; i < n_stale; i++)
    lts_doc_append(doc, " {}",
                   lts_code(NULL, g_array_index(health->functions, LtsProfiledFunction, i).name));
  lts_html_add_doc(page, doc, 3);
  return TRUE;
}

gboolean lts_figure_add(GString *page, const LtsLessonPlace *place, const LtsSight *sight,
                        GError **error) {
  if (place->exercise->profile && !add_stale(page, sight->witness, error))
    return FALSE;
  if (sight->output) {
    lts_figure_begin_code(page, _("The program prints"));
    lts_html_add_element(page, "span", sight->output);
    lts_figure_end_code(page);
  }
  if (sight->graph)
    return add_graph(page, sight, error);
  if (sight->kind == LTS_SIGHT_CODE) {
    g_string_append(page, "<div class=\"beside\">");
    for (guint i = 0; i < 2; i++)
      if (sight->panes[i ^ sight->has_baseline_pane])
        add_pane(page, sight, i ^ sight->has_baseline_pane);
    g_string_append(page, "</div>\n");
    return TRUE;
  }
  g_autoptr(LtsDoc) doc = tell(place, sight, error);
  if (!doc)
    return FALSE;
  g_string_append(page, "<figure class=\"facts\">");
  lts_html_add_doc(page, doc, 3);
  g_string_append(page, "</figure>\n");
  return TRUE;
}
