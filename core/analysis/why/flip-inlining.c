/* What flips an inliner's decision? It starts as a prediction from cost and threshold. A higher
 * threshold lets more be inlined into the callee too, which raises its cost, so the prediction is
 * tried in the lab and made anew until it holds. */
#include "core/analysis/why/inquiry.h"

#include "core/analysis/forecast/predict.h"
#include "core/analysis/whole-costs.h"

enum {
  MOST_ROUNDS = 8
};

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

static gboolean note_changes(const LtsSettings *before, const LtsSettings *after, LtsFlip *flip) {
  LtsFlip found = *flip;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    if (after->is_set[knob] == before->is_set[knob] && after->values[knob] == before->values[knob])
      continue;
    if (found.n_knobs == G_N_ELEMENTS(found.knobs))
      return FALSE;
    found.knobs[found.n_knobs] = knob;
    found.values[found.n_knobs++] = after->values[knob];
  }
  *flip = found;
  return found.n_knobs > 0;
}

gboolean lts_why_flip_inlining(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain,
                               GError **error) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(inquiry->link->settings);
  if (chain->flip.topic == LTS_TOPIC_INLINING || !call->decision ||
      !call->decision->call.has_cost || !lts_inline_flip(&call->decision->call, settings))
    return TRUE;
  gboolean tried = lts_inquiry_may_compile(inquiry, call->module);
  gboolean holds = FALSE;
  if (tried && !refine(inquiry, call, settings, &holds, error))
    return FALSE;
  chain->flip.topic = LTS_TOPIC_INLINING;
  if ((tried && !holds) || !note_changes(inquiry->link->settings, settings, &chain->flip))
    lts_chain_add(chain, LTS_WHY_FLIP_NOT_FOUND);
  else if (tried)
    lts_chain_add(chain, chain->inlined ? LTS_WHY_FLIP_KEEPS : LTS_WHY_FLIP_INLINES);
  else if (call->decision->cost_state != LTS_COST_WHOLE)
    lts_chain_add(chain, LTS_WHY_FLIP_AT_LEAST);
  else
    lts_chain_add(chain, chain->inlined ? LTS_WHY_FLIP_SHOULD_KEEP : LTS_WHY_FLIP_SHOULD_INLINE);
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
  const LtsFlip *flip = &chain->flip;
  if (flip->n_knobs == 0 || !lts_inquiry_may_compile(inquiry, call->module))
    return TRUE;
  g_autoptr(LtsSettings) settings = lts_flip_dup_settings(flip, inquiry->run);
  g_autoptr(LtsOutcome) outcome =
      lts_lab_make_outcome(inquiry->lab, LTS_LAB_OUTCOME, settings, call->module, error);
  if (!outcome)
    return FALSE;
  const LtsInline *decision = find_any_decision(inquiry, outcome, call);
  gboolean inlined = call->decision ? is_inlined_in(outcome, call, &decision)
                                    : decision && lts_inline_is_done(decision);
  gboolean has_body = has_body_in(outcome, inquiry->index->symbols[call->callee].guid);
  LtsWhyKind kind = LTS_WHY_PROVEN_KEPT;
  if ((flip->topic == LTS_TOPIC_IMPORT ? has_body : inlined) == chain->inlined)
    kind = LTS_WHY_NOT_PROVEN;
  else if (!chain->inlined)
    kind = inlined ? LTS_WHY_PROVEN_INLINED : LTS_WHY_PROVEN_IMPORTED;
  lts_chain_add(chain, kind, .module = call->module);
  lts_chain_add(chain, LTS_WHY_MODULE_TEXT, .before = (gint64)inquiry->text_sizes[call->module],
                .after = (gint64)outcome->text_bytes);
  return TRUE;
}
