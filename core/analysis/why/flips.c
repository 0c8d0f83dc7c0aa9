/* What flips a call's fate?
 *
 * For an import the answer is exact: the module's imports are chosen again, which is cheap, in a
 * search over the knob's values. For inlining the record has the threshold at which the decision
 * turns. That is exact if no earlier decision of the backend turns with it. Otherwise more may be
 * inlined into the callee too, which raises its cost, so the value is tried in the lab and raised
 * until it holds. A callee that has to be imported first is weighed there as well. */
#include "core/analysis/why/inquiry.h"

#include "core/base/i18n.h"
#include "core/engine/turns.h"
#include "core/thinlink/import/trace.h"

#define MOST_ROUNDS 10
/* From this round on, a trial goes further than the last one asked for, by a growing share. */
#define FIRST_BOLD_ROUND 4
#define BOLDNESS 0.15
/* Once a trial makes this many more decisions than the first, the next can take minutes. */
#define MOST_GROWTH_UNASKED 5000
/* A search goes no higher. A hundred times this still fits LLVM's 32 bits. */
#define MOST_STEPS (1 << 24)
#define STEPS_PER_UNIT 100 /* Of a factor. */

static const char *intern_assignment(LtsKnob knob, double value) {
  g_autofree char *assignment = lts_knob_dup_assignment(knob, value);
  return g_intern_string(assignment);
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

/* The assignment, nearest to today's, under which the import is the other way; or NULL. */
static const char *search_knob(const LtsInquiry *inquiry, const LtsCall *call, LtsKnob knob) {
  gboolean was_taken = lts_import_is_taken(call->import);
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
      return NULL;
  }
  while (ABS(flipped - same) > 1) {
    gint64 middle = (flipped + same) / 2;
    lts_settings_set(settings, knob, (double)middle / scale);
    *(is_imported_under(inquiry, call, settings) == was_taken ? &same : &flipped) = middle;
  }
  return intern_assignment(knob, (double)flipped / scale);
}

static LtsFlip flip_import(const LtsInquiry *inquiry, const LtsCall *call) {
  /* The limit cannot help where a factor is zero. */
  const LtsKnob knobs[] = {LTS_KNOB_IMPORT_INSTR_LIMIT,
                           lts_hotness_get_multiplier(call->import->hotness),
                           LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR};
  const char *found = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(knobs) && !found; i++)
    found = knobs[i] == LTS_N_KNOBS ? NULL : search_knob(inquiry, call, knobs[i]);
  return (LtsFlip){{found}, LTS_TOPIC_IMPORT, found != NULL};
}

static gboolean is_flipped_by_import(const LtsInquiry *inquiry, const LtsCall *call) {
  const LtsImport *import = call->import;
  if (call->chain->inlined)
    return import && import->reason == LTS_IMPORT_FITS && call->own == LTS_NONE;
  return call->chain->cause == LTS_WHY_TOO_LARGE &&
         !(inquiry->index->defs[inquiry->index->defs[import->copy].base].flags & LTS_DEF_NO_INLINE);
}

static LtsWhyKind explain_no_flip(const LtsCall *call) {
  if (call->chain->cause == LTS_WHY_BENEFIT_OVER_COST)
    return LTS_WHY_FLIP_NEEDS_ZERO;
  return call->chain->cause == LTS_WHY_INLINED &&
                 call->decision->call.origin.call != LTS_CLASS_UNREACHABLE
             ? LTS_WHY_FLIP_NEEDS_NEGATIVE
             : LTS_WHY_NO_KNOB;
}

/* For the calls that no inline threshold flips. A backend's calls share their import. */
static void add_other_flips(const LtsInquiry *inquiry) {
  g_autofree const LtsFlip **shared = g_new0(const LtsFlip *, inquiry->index->n_modules);
  for (guint i = 0; i < inquiry->calls->len; i++) {
    const LtsCall *call = &g_array_index(inquiry->calls, LtsCall, i);
    LtsChain *chain = call->chain;
    if (!chain->is_detailed || chain->flip.topic == LTS_TOPIC_INLINING ||
        !lts_index_has_backend(inquiry->index, chain->module))
      continue;
    LtsWhyKind kind = chain->inlined ? LTS_WHY_FLIP_STOPS_IMPORT : LTS_WHY_FLIP_IMPORTS;
    if (is_flipped_by_import(inquiry, call)) {
      chain->flip = shared[call->module] ? *shared[call->module] : flip_import(inquiry, call);
      shared[call->module] = &chain->flip;
    } else if (chain->cause == LTS_WHY_NO_INLINER_AT_O0 ||
               chain->cause == LTS_WHY_NO_IMPORTS_AT_O0) {
      chain->flip = (LtsFlip){{intern_assignment(LTS_KNOB_LTO_O, 1)}, LTS_TOPIC_INLINING};
      kind = LTS_WHY_FLIP_LEVEL;
    }
    if (kind != LTS_WHY_FLIP_IMPORTS || !chain->flip.set[0])
      lts_chain_add(chain, chain->flip.set[0] ? kind : explain_no_flip(call));
  }
}

static gboolean is_inlined(const LtsInline *decision) {
  return decision && lts_inline_is_done(decision);
}

/* Moves `settings` to where the decision should go the other way. FALSE if nothing suggests where.
 */
static gboolean propose(const LtsInline *decision, double margin, LtsSettings *settings) {
  LtsThresholds thresholds = lts_thresholds_from_settings(settings);
  LtsInline changed = *decision;
  LtsThresholdOrigin *origin = &changed.origin;
  if (origin->call == LTS_CLASS_IN_LOOP && origin->turn > 0) {
    /* Only level 3 has that class, whose base no knob sets. */
    lts_settings_set(settings, LTS_KNOB_LTO_O, 2);
    origin->call = LTS_CLASS_PLAIN;
  }
  if (origin->call && decision->verdict == LTS_INLINE_DEFERRED) {
    /* LLVM stops deferring once the caller would be inlined with this call in it. */
    changed.verdict = LTS_INLINE_TOO_COSTLY;
    origin->turn += MIN(lts_call_class_get_base(origin->call, &thresholds), LTS_HIGHEST_BASE);
  }
  return lts_inline_flip(&changed, margin, settings);
}

typedef enum {
  TRIAL_FLIPS,
  TRIAL_STUCK, /* The call is refused for something else than its cost, or is not to be found. */
  TRIAL_ENDLESS,
  TRIAL_TOO_SLOW,
} TrialEnd;

/* Moves `settings` on until the call flips in the lab. `cause` gets the word for what stops it. */
static gboolean refine(const LtsInquiry *inquiry, const LtsCall *call, LtsSettings *settings,
                       TrialEnd *end, const char **cause, GError **error) {
  *end = TRIAL_ENDLESS;
  guint n_first = 0;
  for (int round = 0; round < MOST_ROUNDS && *end == TRIAL_ENDLESS; round++) {
    g_autoptr(LtsOutcome) outcome =
        lts_lab_make_outcome(inquiry->lab, LTS_LAB_DECISIONS, settings, call->module, error);
    if (!outcome)
      return FALSE;
    n_first = round == 0 ? outcome->inlines->len : n_first;
    const LtsInline *same = lts_why_follow_call(inquiry, outcome, call);
    *cause = same ? lts_inline_get_cause(same) : NULL;
    if (same && same->origin.call == LTS_CLASS_UNREACHABLE)
      *cause = N_("unreachable code follows the call");
    if (same && is_inlined(same) != call->chain->inlined)
      *end = TRIAL_FLIPS;
    else if (!same || !propose(same, BOLDNESS * MAX(round + 1 - FIRST_BOLD_ROUND, 0), settings))
      *end = TRIAL_STUCK;
    else if (outcome->inlines->len > n_first + MOST_GROWTH_UNASKED && !inquiry->request->confirm)
      *end = TRIAL_TOO_SLOW;
  }
  return TRUE;
}

static void note_changes(const LtsSettings *before, const LtsSettings *after, LtsFlip *flip) {
  guint n = 0;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS && n + 1 < G_N_ELEMENTS(flip->set); knob++)
    if (after->is_set[knob] != before->is_set[knob] || after->values[knob] != before->values[knob])
      flip->set[n++] = intern_assignment(knob, after->values[knob]);
}

/* Whether the call is the first of its backend to flip under `settings`, so that it surely does. */
static gboolean flips_first(const LtsInquiry *inquiry, const LtsCall *call,
                            const LtsSettings *settings) {
  LtsThresholds thresholds = lts_thresholds_from_settings(settings);
  if (!lts_run_differs_by_flips_alone(inquiry->run, call->module, &thresholds))
    return FALSE;
  g_autoptr(LtsDecisions) all = lts_store_load_decisions(
      inquiry->store, inquiry->run, (LtsDecisionFilter){NULL, call->module}, NULL);
  for (guint i = 0; all && i < all->items->len; i++) {
    const LtsDecision *other = &g_array_index(all->items, LtsDecision, i);
    if (lts_inline_flips_under(&other->call, &thresholds))
      return other->position == call->decision->position;
  }
  return FALSE;
}

/* From the records alone. The lab then tries the flips that are not exact. */
static void add_threshold_flips(const LtsInquiry *inquiry) {
  for (guint i = 0; i < inquiry->calls->len; i++) {
    const LtsCall *call = &g_array_index(inquiry->calls, LtsCall, i);
    const LtsInline *decision = call->decision ? &call->decision->call : NULL;
    LtsFlip *flip = &call->chain->flip;
    if (!call->chain->is_detailed || !decision || !decision->has_cost ||
        !lts_index_has_backend(inquiry->index, call->module))
      continue;
    g_autoptr(LtsSettings) settings = lts_settings_copy(inquiry->link->settings);
    if (propose(decision, 0, settings)) {
      note_changes(inquiry->link->settings, settings, flip);
      flip->topic = LTS_TOPIC_INLINING;
      flip->exact =
          decision->origin.call != LTS_CLASS_IN_LOOP && flips_first(inquiry, call, settings);
    } else if (!decision->origin.call && decision->cost >= 0) {
      flip->topic = LTS_TOPIC_INLINING;
      lts_call_add(call, LTS_WHY_FLIP_UNKNOWN);
    }
  }
}

static gboolean needs_trial(const LtsChain *chain) {
  const LtsFlip *flip = &chain->flip;
  if (flip->topic == LTS_TOPIC_IMPORT)
    return flip->set[0] && !chain->inlined;
  return flip->set[0] && chain->cause != LTS_WHY_NO_INLINER_AT_O0 &&
         chain->cause != LTS_WHY_NO_IMPORTS_AT_O0;
}

static gboolean has_flip_fact(const LtsChain *chain) {
  return lts_why_kind_get_topic(
             g_array_index(chain->facts, LtsWhyFact, chain->facts->len - 1).kind) == LTS_TOPIC_FLIP;
}

static gboolean try_flip(const LtsInquiry *inquiry, const LtsCall *call, GError **error) {
  LtsChain *chain = call->chain;
  LtsFlip *flip = &chain->flip;
  gboolean imports = flip->topic == LTS_TOPIC_IMPORT;
  if (!needs_trial(chain) || has_flip_fact(chain))
    return TRUE;
  if (!imports && flip->exact) {
    lts_call_add(call, chain->inlined ? LTS_WHY_FLIP_KEEPS_FIRST : LTS_WHY_FLIP_INLINES_FIRST);
    return TRUE;
  }
  if (!lts_inquiry_may_compile(inquiry, call->module)) {
    lts_call_add(call, imports          ? LTS_WHY_FLIP_IMPORTS
                       : chain->inlined ? LTS_WHY_FLIP_SHOULD_KEEP
                                        : LTS_WHY_FLIP_SHOULD_INLINE);
    return TRUE;
  }
  g_autoptr(LtsSettings) settings = lts_flip_dup_settings(flip, inquiry->run);
  TrialEnd end;
  const char *cause;
  if (!refine(inquiry, call, settings, &end, &cause, error))
    return FALSE;
  if (end == TRIAL_FLIPS) {
    *flip = (LtsFlip){.topic = LTS_TOPIC_INLINING, .exact = TRUE};
    note_changes(inquiry->link->settings, settings, flip);
    lts_call_add(call, imports          ? LTS_WHY_FLIP_IMPORTS_AND_INLINES
                       : chain->inlined ? LTS_WHY_FLIP_KEEPS
                                        : LTS_WHY_FLIP_INLINES);
  } else if (end == TRIAL_TOO_SLOW) {
    *flip = (LtsFlip){.topic = LTS_TOPIC_INLINING};
    lts_call_add(call, LTS_WHY_FLIP_TOO_FAR);
  } else if (imports) {
    /* The word is a constant. Copying it would need a lock. */
    g_array_append_vals(
        chain->facts,
        &(LtsWhyFact){cause ? LTS_WHY_FLIP_ONLY_IMPORTS : LTS_WHY_FLIP_IMPORTS, .value = cause}, 1);
  } else {
    *flip = (LtsFlip){.topic = LTS_TOPIC_INLINING};
    lts_call_add(call, LTS_WHY_FLIP_NOT_FOUND);
  }
  return TRUE;
}

static gboolean confirm_flip(const LtsInquiry *inquiry, const LtsCall *call, GError **error) {
  const LtsFlip *flip = &call->chain->flip;
  if (!flip->set[0] || !lts_inquiry_may_compile(inquiry, call->module))
    return TRUE;
  g_autoptr(LtsSettings) settings = lts_flip_dup_settings(flip, inquiry->run);
  g_autoptr(LtsOutcome) outcome =
      lts_lab_make_outcome(inquiry->lab, LTS_LAB_OUTCOME, settings, call->module, error);
  if (!outcome)
    return FALSE;
  const LtsInline *same = lts_why_follow_call(inquiry, outcome, call);
  gboolean has_body = same && same->verdict != LTS_INLINE_NO_DEFINITION;
  LtsWhyKind kind = LTS_WHY_PROVEN_KEPT;
  if (!same ||
      (flip->topic == LTS_TOPIC_IMPORT ? has_body : is_inlined(same)) == call->chain->inlined)
    kind = LTS_WHY_NOT_PROVEN;
  else if (!call->chain->inlined)
    kind = is_inlined(same) ? LTS_WHY_PROVEN_INLINED : LTS_WHY_PROVEN_IMPORTED;
  lts_call_add(call, kind, .module = call->module);
  lts_call_add(call, LTS_WHY_MODULE_TEXT, .before = (gint64)inquiry->text_sizes[call->module],
               .after = (gint64)outcome->text_bytes);
  return TRUE;
}

/* One kind of detail for all chains, side by side. Its facts have no texts, so need no lock. */
typedef struct {
  LtsInquiry *inquiry;
  gboolean (*add)(const LtsInquiry *inquiry, const LtsCall *call, GError **error);
} Round;

static gboolean add_detail(guint item, gpointer data, GError **error) {
  const Round *round = data;
  const LtsCall *call = &g_array_index(round->inquiry->calls, LtsCall, item);
  return !call->chain->is_detailed || round->add(round->inquiry, call, error);
}

static void add_details(Round round) {
  GError *failure = NULL;
  /* After a failure nothing is compiled, so the second round cannot fail. */
  while (!lts_lab_for_each(round.inquiry->calls->len, add_detail, &round, &failure))
    lts_inquiry_tolerate(round.inquiry, g_steal_pointer(&failure));
}

void lts_why_add_flips(LtsInquiry *inquiry) {
  add_threshold_flips(inquiry);
  add_other_flips(inquiry);
  add_details((Round){inquiry, try_flip});
  gboolean is_too_large = FALSE;
  for (guint i = 0; inquiry->may_compile && i < inquiry->calls->len; i++) {
    const LtsCall *call = &g_array_index(inquiry->calls, LtsCall, i);
    is_too_large |= call->chain->flip.set[0] && !lts_inquiry_may_compile(inquiry, call->module);
  }
  if (is_too_large)
    lts_inquiry_add(inquiry, LTS_WHY_BACKEND_TOO_LARGE);
  if (!inquiry->request->no_prices)
    lts_why_add_prices(inquiry);
  if (inquiry->request->confirm)
    add_details((Round){inquiry, confirm_flip});
  if (inquiry->request->cost_table)
    add_details((Round){inquiry, lts_why_tabulate_cost});
}
