/* What flips a call?
 *
 * For an import the answer is exact: the module's imports are chosen again, which is cheap, in a
 * search over the knob's values. For inlining it starts as a prediction from cost and threshold. A
 * higher threshold lets more be inlined into the callee too, which raises its cost, so the
 * prediction is tried in the lab and made anew until it holds.
 */
#include "core/analysis/why/why-private.h"

#include "core/analysis/forecast/predict.h"
#include "core/analysis/whole-costs.h"
#include "core/base/format.h"

enum {
  MOST_ROUNDS = 8,
  /* A search goes no higher. A hundred times this still fits LLVM's 32 bits. */
  MOST_STEPS = 1 << 24,
  STEPS_PER_UNIT = 100, /* Of a factor. */
};

static char *format_assignment(LtsKnob knob, double value) {
  g_autofree char *text = lts_knob_format_value(knob, value);
  return g_strconcat(lts_knob_get_info(knob)->name, "=", text, NULL);
}

LtsSettings *lts_flip_dup_settings(const LtsFlip *flip, const LtsRun *run) {
  LtsSettings *settings = lts_settings_copy(run->info->settings);
  lts_settings_assign(settings, flip->assignment, NULL);
  if (flip->also)
    lts_settings_assign(settings, flip->also, NULL);
  return settings;
}

static gboolean is_imported_under(const LtsInquiry *inquiry, const LtsCall *call,
                                  const LtsSettings *settings) {
  gboolean taken = FALSE;
  for (LtsModuleId module = call->module; module < inquiry->index->n_modules && !taken; module++) {
    if (inquiry->run->backends[module].leader != call->module)
      continue;
    LtsImportList imports = lts_thin_link_try_imports(inquiry->link, module, settings);
    const LtsImport *import = lts_why_pick_import(inquiry, &imports);
    taken = import && lts_import_is_taken(import);
    g_free(imports.entries);
  }
  return taken;
}

/* Finds the value of the knob, nearest to today's, at which the import is the other way. */
static gboolean search_knob(const LtsInquiry *inquiry, const LtsCall *call, LtsKnob knob,
                            gboolean was_taken, double *value) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(inquiry->link->settings);
  double scale = lts_knob_get_info(knob)->type == LTS_KNOB_TYPE_REAL ? STEPS_PER_UNIT : 1;
  gint64 same = (gint64)(lts_settings_get(settings, knob) * scale);
  gint64 flipped = was_taken ? 0 : same;
  for (;; same = flipped) {
    flipped = was_taken ? 0 : flipped * 2 + 1;
    lts_settings_set(settings, knob, (double)flipped / scale);
    if (is_imported_under(inquiry, call, settings) != was_taken)
      break;
    if (was_taken || flipped > MOST_STEPS)
      return FALSE;
  }
  while (ABS(flipped - same) > 1) {
    gint64 middle = (flipped + same) / 2;
    lts_settings_set(settings, knob, (double)middle / scale);
    *(is_imported_under(inquiry, call, settings) == was_taken ? &same : &flipped) = middle;
  }
  *value = (double)flipped / scale;
  return TRUE;
}

static gboolean flip_import(const LtsInquiry *inquiry, const LtsCall *call, const LtsImport *import,
                            LtsFlip *flip) {
  gboolean was_taken = lts_import_is_taken(import);
  /* The limit cannot help where a factor is zero. */
  const LtsKnob knobs[] = {LTS_KNOB_IMPORT_INSTR_LIMIT, lts_hotness_get_multiplier(import->hotness),
                           LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR};
  for (gsize i = 0; i < G_N_ELEMENTS(knobs); i++) {
    double value;
    if (knobs[i] == LTS_N_KNOBS || !search_knob(inquiry, call, knobs[i], was_taken, &value))
      continue;
    flip->assignment = format_assignment(knobs[i], value);
    flip->stage = LTS_WHY_IMPORT;
    flip->exact = !inquiry->run->info->planned_by_lld;
    lts_text_continue(&flip->sentence,
                      was_taken ? _("%s is the highest value that stops the import.")
                                : _("%s is the lowest value that imports it. The inliner then "
                                    "decides."),
                      flip->assignment);
    return TRUE;
  }
  return FALSE;
}

static guint count_inlined(const LtsOutcome *outcome, guint64 callee) {
  guint count = 0;
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    count += call->callee_guid == callee && lts_inline_is_done(call);
  }
  return count;
}

/* A call that has no counterpart was inlined at an earlier point, or never got this far. */
static gboolean is_inlined_in(const LtsOutcome *outcome, const LtsCall *call,
                              const LtsInline **counterpart) {
  const LtsInline *decision = &call->decision->call;
  *counterpart = lts_outcome_find_decision(outcome, decision, call->ordinal);
  if (*counterpart)
    return lts_inline_is_done(*counterpart);
  return !lts_inline_is_done(decision) && count_inlined(outcome, decision->callee_guid) > 0;
}

/* Moves `settings` on until the call flips in the lab. Sets `holds` if it does. */
static gboolean refine(const LtsInquiry *inquiry, const LtsCall *call, LtsSettings *settings,
                       gboolean *holds, GError **error) {
  for (guint round = 0; round < MOST_ROUNDS; round++) {
    g_autoptr(LtsOutcome) outcome =
        lts_lab_make_outcome(inquiry->lab, LTS_LAB_WHOLE_COSTS, settings, call->module, error);
    if (!outcome)
      return FALSE;
    const LtsInline *counterpart;
    *holds =
        is_inlined_in(outcome, call, &counterpart) != lts_inline_is_done(&call->decision->call);
    if (*holds || !counterpart || !lts_inline_flip(counterpart, settings))
      break;
  }
  return TRUE;
}

/* Two knobs are all that a flip has room for. */
static gboolean note_changes(const LtsSettings *before, const LtsSettings *after, LtsFlip *flip) {
  guint n_changes = 0;
  LtsKnob changed[LTS_N_KNOBS];
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (after->is_set[knob] != before->is_set[knob] || after->values[knob] != before->values[knob])
      changed[n_changes++] = knob;
  if (n_changes == 0 || n_changes > 2)
    return FALSE;
  flip->assignment = format_assignment(changed[0], after->values[changed[0]]);
  flip->also = n_changes == 2 ? format_assignment(changed[1], after->values[changed[1]]) : NULL;
  return TRUE;
}

static gboolean flip_inlining(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain,
                              GError **error) {
  LtsFlip *flip = &chain->flip;
  g_autoptr(LtsSettings) settings = lts_settings_copy(inquiry->link->settings);
  if (!lts_inline_flip(&call->decision->call, settings))
    return TRUE;
  gboolean tried = lts_inquiry_may_compile(inquiry, call->module);
  gboolean holds = FALSE;
  if (tried && !refine(inquiry, call, settings, &holds, error))
    return FALSE;
  if ((tried && !holds) || !note_changes(inquiry->link->settings, settings, flip)) {
    flip->sentence = g_strdup(_("No threshold was found that flips it: each one that was tried "
                                "changed the callee, or the call, as well."));
    return TRUE;
  }
  const char *format = chain->inlined ? _("%s should be the highest value that keeps the call.")
                                      : _("%s should be the lowest value that inlines it.");
  if (tried)
    format = chain->inlined ? _("%s keeps the call, in a trial that counts whole costs.")
                            : _("%s inlines it, in a trial that counts whole costs.");
  else if (call->decision->cost_state != LTS_COST_WHOLE)
    format = _("It takes at least %s; the whole cost may ask for much more.");
  g_autofree char *assignments = g_strjoin(" ", flip->assignment, flip->also, NULL);
  flip->stage = LTS_WHY_INLINING;
  lts_text_continue(&flip->sentence, format, assignments);
  return TRUE;
}

static void suggest_attribute(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  g_autofree char *unique = lts_names_dup_unique(inquiry->names, call->callee);
  const char *name = lts_inquiry_name(inquiry, call->callee);
  gboolean is_imported =
      lts_run_find_own_copy(inquiry->run, call->callee, call->module) == LTS_NONE;
  chain->flip.override =
      g_strconcat(chain->inlined ? "forbid-inline=" : "force-inline=", unique, NULL);
  if (chain->inlined)
    chain->flip.alone = g_strdup_printf(
        _("Put [[clang::noinline]] before this call, or mark %s __attribute__((noinline))."), name);
  else if (is_imported)
    chain->flip.alone = g_strdup_printf(
        _("Mark %s __attribute__((always_inline)), which imports and inlines it at every call."),
        name);
  else
    chain->flip.alone = g_strdup_printf(_("Put [[clang::always_inline]] before this call, or mark "
                                          "%s __attribute__((always_inline))."),
                                        name);
}

gboolean lts_why_find_flip(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain,
                           GError **error) {
  LtsFlip *flip = &chain->flip;
  const LtsImport *import = call->import;
  gboolean is_weighed = call->decision && call->decision->call.has_cost;
  gboolean is_too_large =
      import && import->reason == LTS_IMPORT_TOO_LARGE && !chain->inlined && !flip->alone;
  if (is_too_large)
    flip_import(inquiry, call, import, flip);
  else if (is_weighed && !flip_inlining(inquiry, call, chain, error))
    return FALSE;
  if (!flip->sentence && chain->inlined && import && import->reason == LTS_IMPORT_FITS)
    flip_import(inquiry, call, import, flip);
  if (!flip->sentence && g_str_equal(chain->cause, "lto-O0")) {
    flip->assignment = format_assignment(LTS_KNOB_LTO_O, 1);
    flip->stage = LTS_WHY_INLINING;
    lts_text_continue(&flip->sentence, _("%s is the lowest level that imports and inlines."),
                      flip->assignment);
  }
  if (!flip->sentence)
    flip->sentence = g_strdup(_("No knob changes this."));
  if ((is_too_large || is_weighed) && !flip->alone)
    suggest_attribute(inquiry, call, chain);
  return TRUE;
}

/* The callee's fate in the caller, for a call whose decisions have no counterparts to follow. */
static const LtsInline *find_any_decision(const LtsInquiry *inquiry, const LtsOutcome *outcome,
                                          const LtsCall *call) {
  for (guint i = 0; call->caller != LTS_NONE && i < outcome->inlines->len; i++) {
    const LtsInline *decision = &g_array_index(outcome->inlines, LtsInline, i);
    if (decision->caller_guid == inquiry->index->symbols[call->caller].guid &&
        decision->callee_guid == inquiry->index->symbols[call->callee].guid)
      return decision;
  }
  return NULL;
}

static gboolean has_body_in(const LtsOutcome *outcome, guint64 callee) {
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    if (call->callee_guid == callee && call->verdict != LTS_INLINE_NO_DEFINITION)
      return TRUE;
  }
  return FALSE;
}

gboolean lts_why_confirm_flip(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain,
                              GError **error) {
  LtsFlip *flip = &chain->flip;
  g_autoptr(LtsSettings) settings = lts_flip_dup_settings(flip, inquiry->run);
  g_autoptr(LtsOutcome) outcome =
      lts_lab_make_outcome(inquiry->lab, LTS_LAB_OUTCOME, settings, call->module, error);
  if (!outcome)
    return FALSE;
  const LtsInline *decision = find_any_decision(inquiry, outcome, call);
  gboolean inlined = call->decision ? is_inlined_in(outcome, call, &decision)
                                    : decision && lts_inline_is_done(decision);
  gboolean has_body = has_body_in(outcome, inquiry->index->symbols[call->callee].guid);
  gboolean flipped = (flip->stage == LTS_WHY_IMPORT ? has_body : inlined) != chain->inlined;
  flip->proof = flipped ? LTS_PROOF_FLIPPED : LTS_PROOF_UNCHANGED;
  const char *format = _("Not confirmed: compiled so, %s treats the call as before.");
  if (flipped && inlined)
    format = _("Confirmed: compiled so, %s inlines the call.");
  else if (flipped && has_body && !chain->inlined)
    format = _("Confirmed: compiled so, %s imports the callee. The inliner still keeps the call.");
  else if (flipped)
    format = _("Confirmed: compiled so, %s keeps the call.");
  lts_text_continue(&flip->confirmation, format, lts_inquiry_module_name(inquiry, call->module));
  guint64 before = inquiry->text_sizes[call->module];
  lts_text_continue(&flip->confirmation, _("Its text goes from %s to %s bytes (%s)."),
                    lts_format_count((gint64)before).text,
                    lts_format_count((gint64)outcome->text_bytes).text,
                    lts_format_growth((double)before, (double)outcome->text_bytes).text);
  return TRUE;
}
