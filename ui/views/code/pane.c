#include "ui/views/code/pane.h"

#include "core/report/code.h"
#include "ui/widgets/widgets.h"

/* A function that hardly runs has no hot line. */
#define LEAST_HOT_COUNT 1000

#define MOST_WRAPPED 100

void lts_code_side_load(LtsCodeSide *side, LtsJob *job) {
  LtsCodeQuery *query = &side->query;
  side->copy = lts_selection_of_symbol(LTS_NONE);
  if (query->symbol == LTS_NONE)
    return;
  query->store = job->store;
  query->cancellable = job->cancellable;
  query->consent = lts_store_check_trust(job->store, FALSE, NULL);
  side->code = lts_job_keep(job, lts_code_load(query, side->pane, &side->error), lts_code_free);
  lts_job_keep(job, side->error, g_error_free);
  if (side->code && side->pane >= LTS_PANE_IR && side->code->n_lines == 0 && !side->is_baseline &&
      lts_code_find_copy(query, &side->copy.caller, &side->copy.module))
    side->copy.symbol = query->symbol;
}

const LtsCode *lts_code_pane_get_code(const LtsCodePane *pane) {
  const LtsCode *code = pane->side && !pane->is_waiting ? pane->side->code : NULL;
  return code && code->n_lines > 0 ? code : NULL;
}

guint lts_code_pane_get_link(const LtsCodePane *pane, guint line) {
  const LtsCode *code = lts_code_pane_get_code(pane);
  const LtsLinks *links = pane->focus->links;
  if (!code || !links)
    return 0;
  if (code->pane != LTS_PANE_SOURCE)
    return lts_place_find_line(code->lines[line].place, links->path);
  return lts_code_fits_run(code) && g_str_equal(code->file->path, links->path) ? line + 1 : 0;
}

const LtsCodePlace *lts_code_pane_get_origin(const LtsCodePane *pane, guint line) {
  const LtsLinks *links = pane->focus->links;
  return lts_place_find_origin(pane->side->code->lines[line].place, links ? links->path : NULL);
}

static const char *find_mark(const LtsCodePane *pane, guint line) {
  for (GStrv mark = pane->focus->marks; mark && *mark; mark++)
    if (**mark && lts_code_line_has(&pane->side->code->lines[line], *mark))
      return *mark;
  return NULL;
}

gboolean lts_code_pane_go_to_mark(const LtsCodePane *pane) {
  const LtsCode *code = lts_code_pane_get_code(pane);
  guint n_marked = 0;
  for (guint i = 0; code && pane->focus->marks && i < code->n_lines && n_marked < MOST_WRAPPED;
       i++) {
    guint line = (code->first + i) % code->n_lines;
    const char *mark = find_mark(pane, line), *text = code->texts[line];
    if (!mark)
      continue;
    lts_text_pane_wrap(pane->widget, line);
    const char *found = strstr(text, mark);
    if (n_marked++ == 0)
      lts_text_pane_reveal(pane->widget, line,
                           found ? (guint)g_utf8_strlen(text, found + strlen(mark) - text) : 0);
  }
  return n_marked > 0;
}

static void style_link(const LtsCodePane *pane, guint number, LtsLineStyle *style) {
  static const LtsColour colours[] = {LTS_COLOUR_BLUE, LTS_COLOUR_YELLOW, LTS_COLOUR_GREEN,
                                      LTS_COLOUR_PURPLE, LTS_COLOUR_RED};
  const LtsCodeFocus *focus = pane->focus;
  guint link = lts_code_pane_get_link(pane, number);
  if (link == 0)
    return;
  guint rank = lts_links_get_rank(focus->links, link);
  style->number = link;
  style->colour = rank == LTS_NO_LINE ? LTS_COLOUR_GREY : colours[rank % G_N_ELEMENTS(colours)];
  if (link == focus->line ||
      lts_place_is_within(pane->side->code->lines[number].place, focus->links->path, focus->line))
    style->shade = LTS_SHADE_CHOSEN;
  else if (rank != LTS_NO_LINE)
    style->shade = focus->marks ? LTS_SHADE_FAINT : LTS_SHADE_PLAIN;
}

static void style_line(guint number, LtsLineStyle *style, gpointer data) {
  const LtsCodePane *pane = data;
  const LtsCode *code = pane->side->code;
  const LtsCodeLine *line = &code->lines[number];
  style->number = code->pane == LTS_PANE_SOURCE ? number + 1 : 0;
  style->is_marked = find_mark(pane, number) != NULL;
  style_link(pane, number, style);
  if (line->count.kind != LTS_COUNT_NONE && line->count.value > 0) {
    style->count = lts_line_count_abridge(line->count);
    style->heat = (double)line->count.value /
                  MAX((double)code->largest_counts[line->count.kind], LEAST_HOT_COUNT);
  }
  if (line->n_calls > 0) {
    LtsLineVerdict verdict = lts_line_get_verdict(line);
    style->note = verdict.words;
    style->sign = verdict.n_refused ? "✗" : verdict.n_inlined ? "✓" : "·";
    style->ink = verdict.n_refused   ? LTS_COLOUR_RED
                 : verdict.n_inlined ? LTS_COLOUR_GREEN
                                     : LTS_COLOUR_GREY;
  }
  const LtsCodePlace *origin = lts_code_pane_get_origin(pane, number);
  if (origin) {
    style->band = origin->function;
    style->origin = origin->outer;
    style->depth = line->place->depth;
  }
}

static char *describe_line(guint number, gpointer data) {
  const LtsCodeSide *side = ((const LtsCodePane *)data)->side;
  return lts_line_describe(&side->code->lines[number], side->query.scene->names, "\n");
}

static LtsMarginPlan plan_margin(const LtsCode *code, gboolean is_diff) {
  LtsMarginPlan plan = {code->pane == LTS_PANE_SOURCE ? code->n_lines : 0};
  for (const LtsCodeLine *line = code->lines; line < code->lines + code->n_lines; line++) {
    plan.has_counts |= line->count.kind != LTS_COUNT_NONE && line->count.value > 0;
    plan.has_signs |= line->n_calls > 0;
    plan.has_bands |= line->place && line->place->outer;
    for (const LtsCodePlace *place = line->place; place && !is_diff; place = place->outer)
      plan.largest_number = MAX(plan.largest_number, place->listed->line);
  }
  return plan;
}

static void set_title(LtsCodePane *pane, const LtsCodeSide *side) {
  const LtsScene *scene = side->query.scene;
  const LtsCode *code = side->code;
  g_autoptr(GString) title = g_string_new(NULL);
  if (side->is_compared)
    g_string_printf(title, _("Run %s"), lts_format_count(scene->run->info->id).text);
  else
    g_string_assign(title, lts_pane_get_title(side->pane));
  if (code && code->file && side->pane == LTS_PANE_SOURCE) {
    g_autofree char *file = g_path_get_basename(code->file->path);
    g_string_append_printf(title, " · %s", file);
  } else if (code) {
    LtsModuleId module =
        side->pane > LTS_PANE_IR_BEFORE ? code->backend : lts_scene_get_module(scene, code->symbol);
    g_string_append_printf(title, " · %s", lts_scene_get_module_label(scene, module));
  }
  if (side->query.symbol != LTS_NONE &&
      !(code && code->file && side->pane == LTS_PANE_SOURCE && !code->is_own_file))
    g_string_append_printf(title, " · %s", lts_names_get_short(scene->names, side->query.symbol));
  lts_text_pane_set_title(pane->widget, title->str);
}

void lts_code_pane_clear(LtsCodePane *pane) {
  lts_text_pane_show(pane->widget, NULL);
  g_clear_pointer(&pane->job, lts_job_unref);
  pane->side = NULL;
}

void lts_code_pane_wait(LtsCodePane *pane, const LtsCodeSide *coming) {
  if (!pane->side || !pane->side->code || pane->side->code->n_lines == 0) {
    lts_code_pane_clear(pane);
    set_title(pane, coming);
    if (coming->pane > LTS_PANE_IR_BEFORE)
      lts_text_pane_remark(pane->widget, _("Compiling its module…"), FALSE);
  }
  pane->is_waiting = TRUE;
  lts_text_pane_wait(pane->widget);
}

static void explain(LtsCodePane *pane, const LtsCodeSide *side) {
  if (g_error_matches(side->error, LTS_ERROR, LTS_ERROR_UNTRUSTED)) {
    lts_text_pane_remark(pane->widget,
                         _("This needs your consent: it runs the compiler as the workspace says, "
                           "and the workspace comes from another user or machine."),
                         FALSE);
    lts_text_pane_offer(pane->widget, _("Review…"), "session.trust", NULL);
  } else if (!side->code) {
    lts_text_pane_remark(
        pane->widget,
        side->error ? side->error->message : _("That run does not have this function."), FALSE);
  } else {
    lts_text_pane_remark(pane->widget, lts_code_get_caveat(side->code),
                         !lts_code_fits_run(side->code));
  }
  if (side->copy.symbol == LTS_NONE)
    return;
  g_autofree char *label = g_strdup_printf(
      _("Show It in %s"), lts_names_get_short(side->query.scene->names, side->copy.caller));
  lts_text_pane_offer(
      pane->widget, label, "code.select",
      g_variant_new("(uuu)", side->copy.symbol, side->copy.caller, side->copy.module));
}

void lts_code_pane_show(LtsCodePane *pane, LtsJob *job, const LtsCodeSide *side, GArray *rows,
                        guint position) {
  g_clear_pointer(&pane->job, lts_job_unref);
  *pane = (LtsCodePane){pane->widget, pane->focus, lts_job_ref(job), side};
  set_title(pane, side);
  const LtsCode *code = lts_code_pane_get_code(pane);
  lts_text_pane_show(
      pane->widget, !code ? NULL
                          : &(LtsPaneText){code->texts,
                                           code->pane == LTS_PANE_SOURCE     ? code->file->path
                                           : code->pane == LTS_PANE_ASSEMBLY ? LTS_LANGUAGE_ASSEMBLY
                                                                             : LTS_LANGUAGE_IR,
                                           rows, position, style_line, describe_line, pane,
                                           plan_margin(code, rows != NULL)});
  explain(pane, side);
}
