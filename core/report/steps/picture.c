#include "core/report/steps/picture.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

#define LONGEST_MODULE_IN_TITLE 14
#define LONGEST_NAME_IN_PATH 32
#define FIGURE(number) (lts_format_count(number).text)

void lts_step_card_clear(LtsStepCard *card) {
  g_free(card->name);
  g_free(card->detail);
  g_free(card->edge);
}

/* `name` is the linker's, and optional. */
static LtsStepCard name_card(const LtsPlayback *playback, LtsSymbolId symbol, const char *name) {
  const LtsNames *names = playback->scene->names;
  if (symbol != LTS_NONE && *names->index->symbols[symbol].name)
    return (LtsStepCard){symbol, .name = g_strdup(lts_names_get_distinct(names, symbol))};
  return (LtsStepCard){symbol,
                       .name = name ? lts_names_dup_short(names, name) : g_strdup(_("(unnamed)"))};
}

static char *name_module(const LtsPlayback *playback, LtsModuleId module) {
  return module == LTS_NONE ? NULL : g_strdup(lts_scene_get_module_label(playback->scene, module));
}

static LtsStepCard make_heading(char *name, const char *detail) {
  return (LtsStepCard){LTS_NONE, .name = name, .detail = g_strdup(detail)};
}

static LtsStepCard visit_in_link(const LtsPlayback *playback, const LtsPlaybackStep *step) {
  const LtsIndex *index = playback->scene->index;
  switch (step->action) {
  case LTS_TRACE_ROOT:
    return make_heading(g_strdup(_("Roots")), NULL);
  case LTS_TRACE_DEAD:
    return make_heading(g_strdup(_("Never reached")), NULL);
  case LTS_TRACE_OUTVOTED:
    return make_heading(g_strdup(_("Copies that do not prevail")), NULL);
  case LTS_TRACE_MERGED:
    return make_heading(g_strdup(_("Named in one partition only")), NULL);
  case LTS_TRACE_EXPORTED:
    return make_heading(step->traced->by < index->n_modules
                            ? name_module(playback, step->traced->by)
                            : g_strdup(_("The full-LTO part")),
                        _("its imports"));
  case LTS_TRACE_SCOPED:
    return make_heading(name_module(playback, index->defs[step->traced->subject].module),
                        _("its definitions"));
  default: {
    gboolean is_needed = step->action == LTS_TRACE_NEEDED;
    LtsStepCard card = name_card(playback, is_needed ? step->user : step->symbol, NULL);
    card.detail = is_needed ? g_strdup(_("imported elsewhere"))
                            : name_module(playback, lts_symbol_get_module(index, card.symbol));
    return card;
  }
  }
}

static const LtsImportStep *get_import(const LtsPlayback *playback, guint step) {
  return lts_playback_get_step(playback, step).import;
}

static guint32 get_budget(const LtsPlayback *playback, const LtsImportStep *step) {
  return step->parent == LTS_NONE
             ? (guint32)lts_settings_get(playback->link->settings, LTS_KNOB_IMPORT_INSTR_LIMIT)
             : get_import(playback, step->parent)->handed_on;
}

LtsStepCard lts_step_card_of_visit(const LtsPlayback *playback, guint number) {
  const LtsIndex *index = playback->scene->index;
  LtsPlaybackStep step =
      lts_playback_get_step(playback, lts_playback_get_visit(playback, number).first);
  if (step.traced)
    return visit_in_link(playback, &step);
  if (step.call) {
    LtsStepCard card = name_card(playback, step.user, step.call->caller);
    card.detail = name_module(playback, lts_symbol_get_module(index, step.user));
    return card;
  }
  LtsStepCard card = name_card(playback, index->defs[step.import->function].symbol, NULL);
  card.detail = g_strdup_printf(step.import->parent == LTS_NONE ? _("the module’s own, budget %s")
                                                                : _("imported, budget %s"),
                                FIGURE(get_budget(playback, step.import)));
  return card;
}

static const char *word_scope(const LtsPlaybackStep *step) {
  switch (step->effect) {
  case LTS_EFFECT_DENIED:
    return _("dead");
  case LTS_EFFECT_PROMOTED:
    return _("promoted");
  case LTS_EFFECT_INTERNALIZED:
    return _("internalized");
  default:
    return step->traced->reason == LTS_SCOPE_STATIC ? _("stays local") : _("stays global");
  }
}

static const char *word_result(const LtsPlaybackStep *step) {
  static const char *const words[LTS_N_TRACE_ACTIONS] = {
      [LTS_TRACE_ROOT] = N_("live"),
      [LTS_TRACE_REACHED] = N_("live"),
      [LTS_TRACE_LIVE_ALREADY] = N_("live already"),
      [LTS_TRACE_NATIVE] = N_("native code"),
      [LTS_TRACE_DEAD] = N_("dead"),
      [LTS_TRACE_REVISITED] = N_("queued again"),
      [LTS_TRACE_SKIPPED] = N_("seen before"),
      [LTS_TRACE_EXPORTED] = N_("exported"),
      [LTS_TRACE_NEEDED] = N_("exported"),
      [LTS_TRACE_OUTVOTED] = N_("not prevailing"),
      [LTS_TRACE_MERGED] = N_("internalized"),
  };
  gboolean is_granted = step->effect == LTS_EFFECT_GRANTED;
  if (step->action == LTS_TRACE_SCOPED)
    return word_scope(step);
  if (step->action == LTS_TRACE_DECIDED)
    return is_granted ? _("imported") : step->effect ? _("refused") : _("no bitcode");
  if (step->action == LTS_TRACE_WEIGHED)
    return is_granted ? _("inlined") : step->effect ? _("refused") : _("no body");
  return words[step->action] ? _(words[step->action]) : NULL;
}

/* Whether the step turns on a size or a cost. */
static gboolean weigh(const LtsPlayback *playback, const LtsPlaybackStep *step,
                      LtsStepGauge *gauge) {
  if (step->call) {
    *gauge = (LtsStepGauge){step->call->cost, step->call->threshold,
                            step->call->has_cost && step->call->is_partial};
    return step->call->has_cost;
  }
  if (step->action != LTS_TRACE_DECIDED)
    return FALSE;
  const LtsImport *decision = &step->import->decision;
  if (decision->reason != LTS_IMPORT_FITS && decision->reason != LTS_IMPORT_TOO_LARGE)
    return FALSE;
  const LtsDef *defs = playback->scene->index->defs;
  *gauge = (LtsStepGauge){defs[defs[decision->copy].base].instructions, decision->threshold};
  return TRUE;
}

static char *label_edge(const LtsPlayback *playback, const LtsPlaybackStep *step,
                        gboolean is_done) {
  static const char *const uses[] = {N_("calls"), N_("refers to"), N_("alias of")};
  LtsStepGauge gauge;
  if (is_done && weigh(playback, step, &gauge)) {
    const char *below = step->call ? "<" : "≤";
    const char *relation = gauge.amount < gauge.threshold   ? below
                           : gauge.amount > gauge.threshold ? ">"
                                                            : "=";
    return g_strdup_printf("%s%s %s %s", FIGURE(gauge.amount), gauge.is_partial ? "+" : "",
                           relation, FIGURE(gauge.threshold));
  }
  if (step->import && !step->import->decision.by_reference)
    return g_strdup_printf("≤ %s", FIGURE(step->import->decision.threshold));
  if (step->import)
    return g_strdup(step->import->decision.caller == step->import->function
                        ? _(uses[LTS_USE_REFERENCE])
                        : _("indirectly"));
  if (step->call)
    return g_strdup(_(uses[LTS_USE_CALL]));
  if (playback->stage == LTS_PLAYBACK_LIVENESS)
    return step->user == LTS_NONE ? NULL : g_strdup(_(uses[step->traced->reason]));
  const LtsDef *def = &playback->scene->index->defs[step->traced->subject];
  if (step->action == LTS_TRACE_SCOPED)
    return g_strdup(lts_linkage_is_local(def->linkage) ? _("local") : _("global"));
  return step->action == LTS_TRACE_NEEDED ? g_strdup(_("names"))
                                          : name_module(playback, def->module);
}

LtsStepCard lts_step_card_of_row(const LtsPlayback *playback, guint number, gboolean is_done) {
  LtsPlaybackStep step = lts_playback_get_step(playback, number);
  LtsStepCard card = name_card(playback, step.symbol, step.call ? step.call->callee : NULL);
  card.edge = label_edge(playback, &step, is_done);
  if (is_done) {
    card.effect = step.effect;
    card.detail = g_strdup(word_result(&step));
  }
  return card;
}

LtsStepCard lts_step_card_of_waiting(const LtsPlayback *playback, guint number) {
  LtsPlaybackStep step = lts_playback_get_step(playback, number);
  LtsStepCard card = step.call ? name_card(playback, step.user, step.call->caller)
                               : name_card(playback, step.symbol, NULL);
  card.detail = step.import ? g_strdup(FIGURE(step.import->handed_on)) : NULL;
  return card;
}

char *lts_step_dup_worklist_title(const LtsPlayback *playback, guint number, guint length) {
  if (playback->stage != LTS_PLAYBACK_SCOPE)
    return g_strdup_printf(playback->stage == LTS_PLAYBACK_INLINER ? _("Still to come: %s")
                                                                   : _("Worklist: %s"),
                           FIGURE(length));
  LtsDefId def = lts_playback_get_step(playback, number).traced->subject;
  g_autofree char *module = name_module(playback, playback->scene->index->defs[def].module);
  g_autofree char *brief = lts_text_cut(module, LONGEST_MODULE_IN_TITLE);
  return g_strdup_printf(_("%s exports %s"), brief, FIGURE(length));
}

/* The visit before this one on the way here, as a step; in liveness, as a symbol. Or LTS_NONE. */
static guint32 go_back(const LtsPlayback *playback, guint32 from) {
  if (playback->stage == LTS_PLAYBACK_IMPORTS)
    return get_import(playback, from)->parent;
  if (playback->stage == LTS_PLAYBACK_INLINER)
    return lts_playback_get_visit(playback, from).first - 1;
  LtsDefId user = from == LTS_NONE ? LTS_NONE : playback->link->symbols[from].reached_from;
  return user == LTS_NONE ? LTS_NONE : playback->scene->index->defs[user].symbol;
}

char *lts_step_dup_path(const LtsPlayback *playback, guint step, guint most) {
  static const char *const formats[] = {[LTS_PLAYBACK_LIVENESS] = N_("Reached through %s"),
                                        [LTS_PLAYBACK_IMPORTS] = N_("Budget from %s"),
                                        [LTS_PLAYBACK_INLINER] = N_("Done before: %s")};
  if (playback->stage == LTS_PLAYBACK_SCOPE)
    return NULL;
  gboolean is_liveness = playback->stage == LTS_PLAYBACK_LIVENESS;
  const char *joint = playback->stage == LTS_PLAYBACK_INLINER ? ", " : " → ";
  g_auto(LtsStepCard) visit = lts_step_card_of_visit(playback, step);
  g_autoptr(GString) path = g_string_new(NULL);
  guint32 at = go_back(playback, is_liveness ? visit.symbol : step);
  for (; at != LTS_NONE && most > 0; at = go_back(playback, at), most--) {
    g_auto(LtsStepCard) card =
        is_liveness ? name_card(playback, at, NULL) : lts_step_card_of_visit(playback, at);
    g_string_prepend(path, path->len ? joint : "");
    g_autofree char *valid = g_utf8_make_valid(card.name, -1);
    g_autofree char *name = lts_name_shorten(valid, LONGEST_NAME_IN_PATH);
    g_autofree char *part =
        playback->stage == LTS_PLAYBACK_IMPORTS
            ? g_strdup_printf("%s (%s)", name,
                              FIGURE(get_budget(playback, get_import(playback, at))))
            : g_strdup(name);
    g_string_prepend(path, part);
  }
  if (at != LTS_NONE)
    g_string_prepend(g_string_prepend(path, joint), "…");
  return path->len ? g_strdup_printf(_(formats[playback->stage]), path->str) : NULL;
}

char *lts_step_dup_tally(const LtsPlayback *playback, guint step) {
  LtsFigure gains = lts_format_count(lts_playback_count_gains(playback, step));
  if (playback->stage == LTS_PLAYBACK_SCOPE)
    return g_strdup_printf(_("Promoted: %s · Internalized: %s"),
                           FIGURE(lts_playback_count_promotions(playback, step)), gains.text);
  return g_strdup_printf(playback->stage == LTS_PLAYBACK_LIVENESS  ? _("Live: %s")
                         : playback->stage == LTS_PLAYBACK_IMPORTS ? _("Imported: %s")
                                                                   : _("Inlined: %s"),
                         gains.text);
}

static char *explain_import(const LtsPlayback *playback, const LtsImport *decision) {
  LtsKnob knob = lts_hotness_get_multiplier(decision->hotness);
  gboolean is_multiplied = knob != LTS_N_KNOBS && decision->threshold != decision->budget;
  if (!is_multiplied && !lts_import_is_taken(decision))
    return NULL;
  knob = is_multiplied ? knob : lts_hotness_get_decay(decision->hotness);
  g_autofree char *value =
      lts_knob_format_value(knob, lts_settings_get(playback->link->settings, knob));
  return g_strdup_printf(is_multiplied ? _("The threshold is the budget of %s × %s %s.")
                                       : _("Its own budget is %s × %s %s."),
                         FIGURE(decision->budget), lts_knob_get_info(knob)->name, value);
}

static char *explain_inlining(const LtsPlayback *playback, const LtsInline *call) {
  const GArray *frames = playback->outcome->frames;
  if (call->origin.last_call)
    return g_strdup_printf(_("The last call of a local function has %s taken off its cost."),
                           FIGURE(call->origin.last_call));
  if (call->through > 0 && call->through <= frames->len) {
    g_autofree char *name = lts_names_dup_short(
        playback->scene->names, g_array_index(frames, LtsFrame, call->through - 1).function);
    return g_strdup_printf(_("The call is written in %s, and came here by inlining."), name);
  }
  if (!call->has_cost || !call->origin.call)
    return NULL;
  LtsThresholds thresholds = lts_thresholds_from_settings(playback->link->settings);
  LtsBase base = lts_call_class_pick_base(call->origin.call, &thresholds);
  LtsKnob knob = lts_base_get_knob(base);
  int bonus = call->origin.bonuses.one_block + call->origin.bonuses.vector;
  return knob == LTS_N_KNOBS
             ? NULL
             : g_strdup_printf(bonus ? _("The threshold is %s %s, plus a bonus of %d%%.")
                                     : _("The threshold is %s %s."),
                               lts_knob_get_info(knob)->name, FIGURE(thresholds.values[base]),
                               bonus);
}

LtsStepGauge lts_step_gauge_make(const LtsPlayback *playback, guint number) {
  LtsPlaybackStep step = lts_playback_get_step(playback, number);
  LtsStepGauge gauge;
  if (!weigh(playback, &step, &gauge))
    return (LtsStepGauge){0};
  gauge.amount_label = g_strdup_printf(!step.call         ? _("Size %s")
                                       : gauge.is_partial ? _("Partial cost %s")
                                                          : _("Cost %s"),
                                       FIGURE(gauge.amount));
  gauge.threshold_label = g_strdup_printf(
      gauge.is_partial ? _("Threshold at most %s") : _("Threshold %s"), FIGURE(gauge.threshold));
  gauge.caption = step.call ? explain_inlining(playback, step.call)
                            : explain_import(playback, &step.import->decision);
  return gauge;
}

void lts_step_gauge_clear(LtsStepGauge *gauge) {
  g_free(gauge->amount_label);
  g_free(gauge->threshold_label);
  g_free(gauge->caption);
}
