/* The inlining step, and what became of the call. */
#include "core/analysis/why/inquiry.h"

#include "core/analysis/forecast/predict.h"
#include "core/analysis/whole-costs.h"

/* LLVM gives its reasons only as words. This is how they begin. */
static const struct {
  const char *reason;
  LtsWhyKind kind;
} reasons[] = {
    {"always inline", LTS_WHY_ALWAYS_INLINE},
    {"empty function", LTS_WHY_EMPTY},
    {"benefit over cost", LTS_WHY_BENEFIT_OVER_COST},
    {"cost over benefit", LTS_WHY_COST_OVER_BENEFIT},
    {"noinline function", LTS_WHY_NOINLINE},
    {"noinline call site", LTS_WHY_NOINLINE_CALL},
    {"optnone", LTS_WHY_OPTNONE_CALLER},
    {"interposable", LTS_WHY_INTERPOSABLE},
    {"conflicting attributes", LTS_WHY_CONFLICT},
    {"nullptr definitions", LTS_WHY_NULL_POINTER_CONFLICT},
    {"recursive and", LTS_WHY_RECURSIVE_CALLER},
    {"recursive", LTS_WHY_RECURSIVE},
    {"stacksize", LTS_WHY_STACK_SIZE},
    {"varargs", LTS_WHY_VARARGS},
    {"contains VarArgs", LTS_WHY_VARARGS},
    {"dynamic alloca", LTS_WHY_DYNAMIC_ALLOCA},
    {"exposes returns", LTS_WHY_SETJMP},
    {"indirect branch", LTS_WHY_COMPUTED_GOTO},
    {"contains indirect", LTS_WHY_COMPUTED_GOTO},
    {"blockaddress", LTS_WHY_COMPUTED_GOTO},
    {"noduplicate", LTS_WHY_NODUPLICATE},
    {"unsplited coroutine", LTS_WHY_COROUTINE},
    {"incompatible personality", LTS_WHY_PERSONALITY},
};

static LtsWhyKind read_reason(const LtsInline *decision) {
  for (gsize i = 0; i < G_N_ELEMENTS(reasons); i++)
    if (g_str_has_prefix(decision->reason, reasons[i].reason))
      return reasons[i].kind;
  return LTS_WHY_NONE;
}

const char *lts_inline_get_cause(const LtsInline *decision) {
  LtsWhyKind kind = read_reason(decision);
  return kind ? lts_why_kinds[kind].cause : lts_inline_verdict_get_name(decision->verdict);
}

static void explain_reason(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsInline *decision = &call->decision->call;
  LtsWhyKind kind = read_reason(decision);
  LtsLanguage language = lts_call_get_language(inquiry, call);
  LtsDefId copy = call->own == LTS_NONE && call->import ? call->import->copy : call->own;
  if (kind == LTS_WHY_NONE)
    lts_call_add(call,
                 call->chain->inlined ? LTS_WHY_INLINED_FOR_REASON : LTS_WHY_REFUSED_FOR_REASON,
                 .value = decision->reason);
  else if (kind == LTS_WHY_ALWAYS_INLINE)
    lts_why_blame_always_inline(inquiry, call);
  else
    lts_call_add(call, kind);
  if (kind == LTS_WHY_NOINLINE)
    lts_why_blame_noinline(inquiry, call);
  else if (kind == LTS_WHY_NOINLINE_CALL && language == LTS_LANGUAGE_C)
    lts_call_add(call, LTS_WHY_UNMARK_CALL, LTS_ORIGIN_SOURCE, language, .attribute = "noinline");
  else if (kind == LTS_WHY_NOINLINE_CALL && language == LTS_LANGUAGE_RUST) /* For clean-up calls. */
    lts_call_add(call, LTS_WHY_FROM_COMPILER, LTS_ORIGIN_COMPILER, language);
  else if (kind == LTS_WHY_OPTNONE_CALLER)
    lts_why_blame_optnone(inquiry, call->body, call->chain);
  else if (kind == LTS_WHY_INTERPOSABLE && copy != LTS_NONE)
    lts_why_blame_interposition(inquiry, copy, call->chain);
  else if (kind == LTS_WHY_CONFLICT)
    lts_why_explain_conflict(inquiry, call);
  else if (kind == LTS_WHY_COST_OVER_BENEFIT || kind == LTS_WHY_DYNAMIC_ALLOCA)
    lts_why_suggest_attribute(inquiry, call);
}

static void derive_threshold(const LtsInquiry *inquiry, const LtsDecision *decision,
                             LtsChain *chain) {
  static const LtsWhyKind kinds[] = {
      [LTS_CALL_ORDINARY] = LTS_WHY_THRESHOLD_ORDINARY,
      [LTS_CALL_HINTED] = LTS_WHY_THRESHOLD_HINTED,
      [LTS_CALL_HOT] = LTS_WHY_THRESHOLD_HOT,
      [LTS_CALL_COLD] = LTS_WHY_THRESHOLD_COLD,
      [LTS_CALL_COLD_CALLEE] = LTS_WHY_THRESHOLD_COLD_CALLEE,
      [LTS_CALL_FOR_SIZE] = LTS_WHY_THRESHOLD_FOR_SIZE,
  };
  LtsThresholdOrigin origin;
  if (!lts_inline_find_origin(&decision->call, inquiry->link->settings, &origin)) {
    lts_chain_add(chain, decision->call.threshold ? LTS_WHY_THRESHOLD_FIXED
                                                  : LTS_WHY_THRESHOLD_UNREACHABLE);
    return;
  }
  lts_chain_add(chain, kinds[origin.call], .knob = lts_call_class_get_knob(origin.call),
                .threshold = origin.base);
  if (decision->cost_state == LTS_COST_WHOLE && origin.bonuses.one_block)
    lts_chain_add(chain, LTS_WHY_ONE_BLOCK_BONUS, .bonus = origin.bonuses.one_block);
  if (decision->cost_state == LTS_COST_WHOLE && origin.bonuses.vector)
    lts_chain_add(chain, LTS_WHY_VECTOR_BONUS, .bonus = origin.bonuses.vector);
}

static void explain_cost(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsInline *decision = &call->decision->call;
  LtsCostState state = call->decision->cost_state;
  lts_call_add(call,
               call->chain->inlined      ? LTS_WHY_INLINED
               : state == LTS_COST_WHOLE ? LTS_WHY_TOO_COSTLY
                                         : LTS_WHY_TOO_COSTLY_SO_FAR,
               .cost = decision->cost, .threshold = decision->threshold);
  if (lts_cost_shows_last_call(decision->cost))
    lts_call_add(call, LTS_WHY_LAST_CALL_BONUS, .bonus = LTS_LAST_CALL_BONUS);
  else
    derive_threshold(inquiry, call->decision, call->chain);
  if (state == LTS_COST_UNREPEATABLE)
    lts_call_add(call, LTS_WHY_COST_UNREPEATABLE);
  lts_why_suggest_attribute(inquiry, call);
}

/* The backend was given a body, and yet the inliner had none. */
static LtsWhyKind explain_vanished_body(const LtsInquiry *inquiry, const LtsCall *call) {
  if (call->own != LTS_NONE &&
      (lts_linkage_is_interposable(inquiry->index->defs[call->own].linkage) ||
       !(inquiry->link->defs[call->own].flags & LTS_DEF_LIVE)))
    return LTS_WHY_WEAK_COPY_DROPPED;
  return inquiry->run->info->planned_by_lld ? LTS_WHY_NOT_IMPORTED_BY_LLD : LTS_WHY_BODY_DROPPED;
}

void lts_why_explain_inlining(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  LtsDefId home = lts_symbol_get_home(inquiry->index, call->callee);
  if (!decision && lts_settings_get(inquiry->link->settings, LTS_KNOB_LTO_O) == 0) {
    lts_call_add(call, LTS_WHY_NO_INLINER_AT_O0);
  } else if (!decision) {
    gboolean is_weak_alias = home != LTS_NONE && inquiry->index->defs[home].base != home &&
                             lts_linkage_is_interposable(inquiry->link->defs[home].linkage);
    lts_call_add(call, is_weak_alias ? LTS_WHY_INTERPOSABLE_ALIAS : LTS_WHY_NEVER_SEEN);
  } else if (decision->verdict == LTS_INLINE_NO_DEFINITION) {
    if (call->own != LTS_NONE || (call->import && lts_import_is_taken(call->import)))
      lts_call_add(call, explain_vanished_body(inquiry, call));
  } else if (decision->verdict == LTS_INLINE_DEFERRED) {
    lts_call_add(call, LTS_WHY_DEFERRED);
  } else if (decision->has_cost &&
             (decision->verdict == LTS_INLINE_DONE || decision->verdict == LTS_INLINE_TOO_COSTLY)) {
    explain_cost(inquiry, call);
  } else {
    explain_reason(inquiry, call);
  }
  lts_call_add(call, call->chain->inlined                       ? LTS_WHY_CALL_GONE
                     : call->chain->cause == LTS_WHY_NEVER_SEEN ? LTS_WHY_NO_CALL
                                                                : LTS_WHY_CALL_STAYS);
}
