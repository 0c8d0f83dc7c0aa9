#include "core/lessons/claims/sight.h"

#include "core/base/shell.h"
#include "core/lessons/edit.h"
#include "core/lessons/prose.h"

#include <string.h>

static LtsSightKind get_kind(const LtsLook *look) {
  /* The first that fits counts. A table is named by its beginning. */
  static const struct {
    const char *view, *table;
    LtsSightKind kind;
  } kinds[] = {
      {"code", "", LTS_SIGHT_CODE},
      {"graph", "", LTS_SIGHT_GRAPH},
      {"decisions", "inlines", LTS_SIGHT_INLINES},
      {"decisions", "", LTS_SIGHT_IMPORTS},
      {"steps", "liveness", LTS_SIGHT_LIVENESS},
      {"steps", "scope", LTS_SIGHT_SCOPE},
      {"steps", "inliner", LTS_SIGHT_INLINES},
      {"steps", "", LTS_SIGHT_IMPORTS},
      {"functions", "", LTS_SIGHT_FUNCTIONS},
      {"size", "", LTS_SIGHT_SIZES},
      {"compare", "", LTS_SIGHT_CHANGES},
      {"timeline", "", LTS_SIGHT_TIMELINE},
      {"tune", "bisect", LTS_SIGHT_BISECTION},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_equal(look->view, kinds[i].view) &&
        g_str_has_prefix(look->table ? look->table : "", kinds[i].table))
      return kinds[i].kind;
  return LTS_SIGHT_NOTHING;
}

/* All that the row is found by. */
static char *dup_row_text(const LtsSight *self, const LtsSightRow *row) {
  const LtsScene *scene = self->witness->scene;
  const LtsModule *module =
      row->module == LTS_NONE ? NULL : scene->index->modules[row->module].module;
  const char *reason = row->call     ? lts_inline_verdict_get_name(row->call->verdict)
                       : row->import ? lts_import_reason_get_name(row->import->reason)
                                     : "";
  return g_strjoin("\n",
                   row->symbol == LTS_NONE ? "" : lts_names_get_full(scene->names, row->symbol),
                   row->caller == LTS_NONE ? "" : lts_names_get_full(scene->names, row->caller),
                   module ? module->name : "", reason, NULL);
}

static void add_row(LtsSight *self, LtsSightRow row) {
  const LtsLook *look = self->witness->step->look;
  if (look->filter &&
      g_strv_contains((const char *[]){"decisions", "functions", NULL}, look->view)) {
    g_autofree char *text = dup_row_text(self, &row);
    g_autofree char *haystack = g_ascii_strdown(text, -1),
                    *needle = g_ascii_strdown(look->filter, -1);
    if (!strstr(haystack, needle))
      return;
  }
  g_array_append_val(self->rows, row);
}

static void add_decisions(LtsSight *self, LtsModuleId module) {
  const LtsScene *scene = self->witness->scene;
  const LtsImportList *imports = &scene->run->link->imports[module];
  for (guint i = 0; self->kind == LTS_SIGHT_IMPORTS && i < imports->n_entries; i++) {
    const LtsImport *import = &imports->entries[i];
    if (import->copy != LTS_NONE)
      add_row(self, (LtsSightRow){import->symbol, scene->index->defs[import->caller].symbol, module,
                                  import});
  }
  const GArray *calls = ((LtsOutcome *)self->witness->outcomes->pdata[module])->inlines;
  for (guint i = 0; self->kind == LTS_SIGHT_INLINES && i < calls->len; i++) {
    const LtsInline *call = &g_array_index(calls, LtsInline, i);
    add_row(self, (LtsSightRow){lts_index_find_symbol(scene->index, call->callee_guid),
                                lts_index_find_symbol(scene->index, call->caller_guid), module,
                                .call = call});
  }
}

static gboolean has_row(const LtsSight *self, LtsSymbolId symbol) {
  const LtsSymbol *named = &self->witness->scene->index->symbols[symbol];
  gint64 bytes = lts_outcomes_count_bytes(self->witness->outcomes, named->guid);
  if (self->kind == LTS_SIGHT_CHANGES)
    return self->baseline &&
           bytes != lts_outcomes_count_bytes(self->baseline->outcomes, named->guid);
  return self->kind != LTS_SIGHT_SIZES || bytes > 0;
}

static void add_tables(LtsSight *self) {
  const LtsScene *scene = self->witness->scene;
  gboolean is_of_one_module = g_str_equal(self->witness->step->look->view, "steps");
  for (LtsModuleId module = 0; module < scene->index->n_modules; module++)
    if (self->kind == LTS_SIGHT_TIMELINE)
      add_row(self, (LtsSightRow){LTS_NONE, LTS_NONE, module});
    else if (!is_of_one_module || module == self->module)
      add_decisions(self, module);
  if (self->kind < LTS_SIGHT_LIVENESS || self->kind > LTS_SIGHT_CHANGES)
    return;
  for (LtsSymbolId symbol = 0; symbol < scene->index->n_symbols; symbol++)
    if (lts_scene_get_module(scene, symbol) != LTS_NONE &&
        !g_str_has_prefix(scene->index->symbols[symbol].name, "llvm.") && has_row(self, symbol))
      add_row(self, (LtsSightRow){symbol, LTS_NONE, lts_scene_get_module(scene, symbol)});
}

static gboolean add_graph(LtsSight *self, GError **error) {
  const LtsLook *look = self->witness->step->look;
  gboolean of_modules = look->table && g_str_has_prefix(look->table, "module");
  g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (const char *const *name = look->marks; name && *name; name++) {
    LtsSymbolId symbol = lts_names_find_symbol(self->witness->scene->names, *name, NULL);
    g_array_append_vals(marks, &symbol, symbol != LTS_NONE);
  }
  LtsGraphRequest request = {.focus = of_modules ? LTS_NONE : self->symbol,
                             .partner = LTS_NONE,
                             .module = g_strcmp0(look->table, "module") ? LTS_NONE : self->module,
                             .depth = 1,
                             .marks = marks,
                             .sides = g_strcmp0(look->table, "callers") == 0   ? LTS_CALLERS_ALONE
                                      : g_strcmp0(look->table, "callees") == 0 ? LTS_CALLEES_ALONE
                                                                               : LTS_BOTH_SIDES,
                             .with_references = g_strcmp0(look->table, "references") == 0};
  self->graph =
      lts_graph_new_neighbourhood(self->witness->scene, self->witness->store, &request, error);
  for (guint i = 0; self->graph && i < self->graph->nodes->len; i++) {
    const LtsNode *node = lts_graph_get_node(self->graph, i);
    add_row(self, (LtsSightRow){node->symbol, LTS_NONE, node->module});
  }
  for (guint i = 0; self->graph && i < self->graph->arcs->len; i++) {
    const LtsArc *arc = lts_graph_get_arc(self->graph, i);
    const LtsNode *from = lts_graph_get_node(self->graph, arc->from);
    add_row(self, (LtsSightRow){lts_graph_get_node(self->graph, arc->to)->symbol, from->symbol,
                                from->module});
  }
  return self->graph != NULL;
}

static LtsCode *load_pane(const LtsSight *self, const LtsWitness *witness, LtsPane pane,
                          GError **error) {
  guint64 guid = self->witness->scene->index->symbols[self->symbol].guid;
  LtsCodeQuery query = {witness->store,
                        witness->scene,
                        lts_consent_get(witness->scene->run->recipe->owner),
                        lts_index_find_symbol(witness->scene->index, guid),
                        witness->step->backend ? lts_names_find_module(witness->scene->names,
                                                                       witness->step->backend, NULL)
                                               : LTS_NONE,
                        witness->cancellable};
  return query.symbol == LTS_NONE ? NULL : lts_code_load(&query, pane, error);
}

static gboolean add_code(LtsSight *self, GError **error) {
  const char *const *names = self->witness->step->look->panes;
  LtsPane first = lts_pane_parse(names[0]) % LTS_N_PANES, second = lts_pane_parse(names[1]);
  GError *trouble = NULL;
  self->has_baseline_pane = self->baseline && g_strcmp0(names[1], "baseline") == 0;
  self->panes[0] = load_pane(self, self->witness, first, &trouble);
  if (self->panes[0] && (self->has_baseline_pane || second != LTS_N_PANES))
    self->panes[1] = self->has_baseline_pane ? load_pane(self, self->baseline, first, &trouble)
                                             : load_pane(self, self->witness, second, &trouble);
  for (guint i = 0; i < (self->has_baseline_pane ? 1 : 2) && self->panes[i]; i++)
    for (guint line = 0; line < self->panes[i]->n_lines; line++)
      for (guint n = 0; n < self->panes[i]->lines[line].n_calls; n++) {
        const LtsLineCall *call = &self->panes[i]->lines[line].calls[n];
        add_row(self, (LtsSightRow){call->callee, call->caller, LTS_NONE, .call = call->decision});
      }
  if (trouble)
    g_propagate_error(error, trouble);
  return !trouble;
}

static gboolean find_selection(LtsSight *self, GError **error) {
  const LtsScene *scene = self->witness->scene;
  if (!lts_lesson_step_resolve(self->witness->step, scene, &self->symbol, &self->module, error))
    return FALSE;
  if (self->symbol != LTS_NONE && self->module == LTS_NONE)
    self->module = lts_scene_get_module(scene, self->symbol);
  return TRUE;
}

gboolean lts_lesson_step_shows_output(const LtsLessonStep *step) {
  const GStrv lists[] = {step->claims, step->task.kind == LTS_TASK_FIND ? NULL : step->task.claims};
  for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
    for (GStrv text = lists[i]; text && *text; text++) {
      g_autoptr(LtsClaim) claim = lts_claim_parse(*text, NULL);
      if (claim->verb == LTS_VERB_PRINTS)
        return TRUE;
    }
  return FALSE;
}

char *lts_lesson_step_dup_setup(const LtsLessonStep *step) {
  g_autoptr(LtsSettings) others = lts_settings_copy(step->settings);
  if (step->knob != LTS_N_KNOBS)
    lts_settings_unset(others, step->knob);
  g_autofree char *mode = others->mode == LTS_MODE_THIN
                              ? g_strdup("")
                              : g_strconcat("--mode ", lts_mode_get_name(others->mode), NULL);
  g_autofree char *knobs = lts_settings_format(others);
  g_autofree char *compile = lts_shell_join((const char *const *)step->compile_flags);
  g_autofree char *link = lts_shell_join((const char *const *)step->link_flags);
  const char *parts[] = {mode, knobs, compile, link};
  GString *setup = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
    if (*parts[i])
      g_string_append_printf(setup, "%s%s", setup->len ? " " : "", parts[i]);
  return g_string_free(setup, FALSE);
}

LtsSight *lts_sight_new(const LtsLessonPlace *place, GError **error) {
  const LtsLessonStep *step = lts_place_get_step(place);
  const gint64 *run = &place->exercise->runs[place->position];
  GCancellable *cancellable = place->cancellable;
  g_autoptr(LtsSight) self = g_new(LtsSight, 1);
  *self = (LtsSight){.kind = get_kind(step->look),
                     .module = LTS_NONE,
                     .rows = g_array_new(FALSE, FALSE, sizeof(LtsSightRow))};
  if (!(self->witness = lts_witness_new(place->exercise, step, run[0], cancellable, error)) ||
      (place->position > 0 &&
       !(self->baseline = lts_witness_new(place->exercise, step, run[-1], cancellable, error))) ||
      !(self->sources = lts_lesson_load_sources(place->lesson, place->position, error)) ||
      !(self->edit = lts_lesson_diff_step(place->lesson, place->position, cancellable, error)) ||
      (lts_lesson_step_shows_output(step) &&
       !(self->output = lts_witness_run_program(self->witness, error))) ||
      !find_selection(self, error) || (self->kind == LTS_SIGHT_GRAPH && !add_graph(self, error)) ||
      (self->kind == LTS_SIGHT_CODE && self->symbol != LTS_NONE && !add_code(self, error)))
    return NULL;
  add_tables(self);
  return g_steal_pointer(&self);
}

void lts_sight_free(LtsSight *self) {
  g_clear_pointer(&self->panes[0], lts_code_free);
  g_clear_pointer(&self->panes[1], lts_code_free);
  g_clear_pointer(&self->graph, lts_graph_free);
  g_clear_pointer(&self->sources, lts_source_set_free);
  g_clear_pointer(&self->witness, lts_witness_free);
  g_clear_pointer(&self->baseline, lts_witness_free);
  g_array_unref(self->rows);
  g_strfreev(self->edit);
  g_free(self->output);
  g_free(self);
}

static gboolean has_pane(const LtsSight *self, const LtsClaim *claim, LtsSymbolId symbol,
                         LtsPane pane) {
  const LtsCode *code =
      self->panes[0] && self->panes[0]->pane == pane ? self->panes[0] : self->panes[1];
  return symbol == self->symbol && code && code->pane == pane &&
         (!claim->text || claim->is_denied || lts_code_find(code, claim->text, 0) != LTS_NO_LINE);
}

#define IN(kind) (1U << LTS_SIGHT_##kind)

/* In which kinds of sight a row about its operands bears a claim out. */
static guint get_kinds(const LtsClaim *claim) {
  static const guint kinds[LTS_VERB_CULPRIT + 1] = {
      [LTS_VERB_IMPORTED] = IN(GRAPH) | IN(IMPORTS),
      [LTS_VERB_INLINED] = IN(GRAPH) | IN(INLINES) | IN(CODE) | IN(FUNCTIONS),
      [LTS_VERB_EMITTED] = IN(FUNCTIONS) | IN(SIZES) | IN(CHANGES),
      [LTS_VERB_LIVE] = IN(GRAPH) | IN(LIVENESS),
      [LTS_VERB_INTERNALIZED] = IN(SCOPE),
      [LTS_VERB_HOT] = IN(GRAPH) | IN(IMPORTS),
      [LTS_VERB_SIZE] = IN(GRAPH) | IN(IMPORTS),
      [LTS_VERB_THRESHOLD] = IN(IMPORTS),
      [LTS_VERB_COST] = IN(INLINES) | IN(CODE),
      [LTS_VERB_BYTES] = IN(FUNCTIONS) | IN(SIZES) | IN(CHANGES),
      [LTS_VERB_COPIES] = IN(FUNCTIONS),
      [LTS_VERB_COPY_BYTES] = IN(FUNCTIONS),
      [LTS_VERB_REBUILT] = IN(TIMELINE)};
  return kinds[claim->verb];
}

gboolean lts_sight_shows_claim(const LtsSight *self, const LtsClaim *claim) {
  const LtsNames *names = self->witness->scene->names;
  LtsSightRow about = {claim->symbol ? lts_names_find_symbol(names, claim->symbol, NULL) : LTS_NONE,
                       claim->caller ? lts_names_find_symbol(names, claim->caller, NULL) : LTS_NONE,
                       claim->module ? lts_names_find_module(names, claim->module, NULL)
                                     : LTS_NONE};
  switch (claim->verb) {
  case LTS_VERB_STALE: /* A bar above every view lists those. */
  case LTS_VERB_PRINTS:
    return TRUE;
  case LTS_VERB_SMALLEST:
    return claim->knob == self->witness->step->knob;
  case LTS_VERB_CULPRIT:
    return self->kind == LTS_SIGHT_BISECTION;
  case LTS_VERB_IR:
  case LTS_VERB_INTERNALIZED:
    if (has_pane(self, claim, about.symbol, LTS_PANE_IR))
      return TRUE;
    break;
  case LTS_VERB_ASSEMBLY:
  case LTS_VERB_EMITTED:
    if (has_pane(self, claim, about.symbol, LTS_PANE_ASSEMBLY))
      return TRUE;
    break;
  default:
    break;
  }
  for (guint i = 0; get_kinds(claim) >> self->kind & 1 && i < self->rows->len; i++) {
    const LtsSightRow *row = &g_array_index(self->rows, LtsSightRow, i);
    gboolean is_node = self->kind == LTS_SIGHT_GRAPH && row->caller == LTS_NONE;
    if (row->symbol == about.symbol && (!claim->caller || row->caller == about.caller) &&
        (!claim->module || row->module == about.module) &&
        (!is_node || claim->verb == LTS_VERB_LIVE || claim->verb == LTS_VERB_SIZE))
      return TRUE;
  }
  return FALSE;
}

static gboolean has_text(const char *haystack, const char *text) {
  return haystack && lts_code_line_has(&(LtsCodeLine){haystack, haystack}, text);
}

static gboolean lines_have_text(GStrv lines, const char *text) {
  while (*lines && !has_text(*lines, text))
    lines++;
  return *lines != NULL;
}

static gboolean sources_have_text(const LtsSourceSet *sources, const char *text) {
  g_auto(GStrv) names = lts_source_set_list(sources);
  for (GStrv name = names; *name; name++) {
    g_auto(GStrv) lines = lts_sources_dup_lines(sources, *name);
    if (g_str_equal(*name, text) || lines_have_text(lines, text))
      return TRUE;
  }
  return FALSE;
}

static gboolean view_has_text(const LtsSight *self, const char *text) {
  LtsModuleId module = lts_names_find_module(self->witness->scene->names, text, NULL);
  if (has_text(self->output, text) || has_text(self->witness->step->look->filter, text) ||
      (self->panes[0] && module != LTS_NONE && module == self->module))
    return TRUE;
  for (guint i = 0; i < 2 && self->panes[i]; i++)
    if (lts_code_find(self->panes[i], text, 0) != LTS_NO_LINE)
      return TRUE;
  for (guint i = 0; i < self->rows->len; i++) {
    const LtsSightRow *row = &g_array_index(self->rows, LtsSightRow, i);
    g_autofree char *words = dup_row_text(self, row);
    if (has_text(words, text) || (module != LTS_NONE && row->module == module))
      return TRUE;
  }
  return FALSE;
}

gboolean lts_sight_shows_text(const LtsSight *self, const char *text, gboolean is_covered) {
  const LtsLessonStep *step = self->witness->step;
  g_autofree char *setup = lts_lesson_step_dup_setup(step);
  return has_text(setup, text) || lines_have_text(self->edit, text) ||
         (step->knob != LTS_N_KNOBS && g_str_equal(lts_knob_get_info(step->knob)->name, text)) ||
         ((is_covered || step->task.kind == LTS_TASK_CHANGE) &&
          sources_have_text(self->sources, text)) ||
         (!is_covered && view_has_text(self, text));
}
