/* What flips an inliner's decision? It starts as a prediction from cost and threshold. A higher
 * threshold lets more be inlined into the callee too, which raises its cost, so the prediction is
 * tried in the lab and made anew until it holds. */
#include "core/analysis/why/inquiry.h"

#include "core/analysis/forecast/predict.h"
#include "core/analysis/whole-costs.h"

#define MOST_ROUNDS 8

/* How the call fares under other settings. */
typedef struct {
  const LtsInline *counterpart; /* Optional. */
  gboolean inlined;
  gboolean has_body;
} Trial;

/* For a call that nobody decided about, the first decision about the callee in its caller stands.
 */
static Trial follow_call(const LtsInquiry *inquiry, const LtsOutcome *outcome,
                         const LtsCall *call) {
  const LtsSymbol *symbols = inquiry->index->symbols;
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  Trial trial = {0};
  guint ordinal = 0;
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *other = &g_array_index(outcome->inlines, LtsInline, i);
    if (other->callee_guid != symbols[call->callee].guid)
      continue;
    trial.inlined |= lts_inline_is_done(other);
    trial.has_body |= other->verdict != LTS_INLINE_NO_DEFINITION;
    gboolean is_here = decision ? lts_inline_has_same_site(decision, other)
                                : other->caller_guid == symbols[call->caller].guid;
    if (is_here && ordinal++ == call->ordinal)
      trial.counterpart = other;
  }
  /* A call that has no counterpart was inlined at an earlier point, or never got this far. */
  trial.inlined = trial.counterpart ? lts_inline_is_done(trial.counterpart)
                                    : trial.inlined && decision && !lts_inline_is_done(decision);
  return trial;
}

/* Moves `settings` on until the call flips in the lab. Sets `holds` if it does. */
static gboolean refine(const LtsInquiry *inquiry, const LtsCall *call, LtsSettings *settings,
                       gboolean *holds, GError **error) {
  for (guint round = 0; round < MOST_ROUNDS; round++) {
    g_autoptr(LtsOutcome) outcome =
        lts_lab_make_outcome(inquiry->lab, LTS_LAB_WHOLE_COSTS, settings, call->module, error);
    if (!outcome)
      return FALSE;
    Trial trial = follow_call(inquiry, outcome, call);
    *holds = trial.inlined != lts_inline_is_done(&call->decision->call);
    if (*holds || !trial.counterpart || !lts_inline_flip(trial.counterpart, settings))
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
  Trial trial = follow_call(inquiry, outcome, call);
  LtsWhyKind kind = LTS_WHY_PROVEN_KEPT;
  if ((flip->topic == LTS_TOPIC_IMPORT ? trial.has_body : trial.inlined) == chain->inlined)
    kind = LTS_WHY_NOT_PROVEN;
  else if (!chain->inlined)
    kind = trial.inlined ? LTS_WHY_PROVEN_INLINED : LTS_WHY_PROVEN_IMPORTED;
  lts_chain_add(chain, kind, .module = call->module);
  lts_chain_add(chain, LTS_WHY_MODULE_TEXT, .before = (gint64)inquiry->text_sizes[call->module],
                .after = (gint64)outcome->text_bytes);
  return TRUE;
}
