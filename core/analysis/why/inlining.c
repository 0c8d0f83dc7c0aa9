/* The inlining step, and what became of the call. */
#include "core/analysis/why/inquiry.h"

/* LLVM gives its reasons only as words. This is how they begin. */
static const struct {
  const char *reason;
  LtsWhyKind kind;
} reasons[] = {
    {LTS_REASON_FORCED, LTS_WHY_CALL_FORCED},
    {LTS_REASON_FORBIDDEN, LTS_WHY_CALL_FORBIDDEN},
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

/* The attribute or target feature behind LLVM's "conflicting attributes". */
static void explain_conflict(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsIndex *index = inquiry->index;
  const LtsConflict *conflict = &call->decision->call.conflict;
  LtsDefId callee = lts_symbol_get_home(index, call->callee);
  LtsLanguage language = lts_call_get_language(inquiry, call);
  if (!*conflict->attribute) {
    lts_call_add(call, LTS_WHY_CONFLICT_UNKNOWN);
  } else if (!g_str_equal(conflict->attribute, LTS_CONFLICT_FEATURES)) {
    LtsWhyKind kind = !*conflict->in_caller   ? LTS_WHY_ONLY_CALLEE_HAS
                      : !*conflict->in_callee ? LTS_WHY_ONLY_CALLER_HAS
                                              : LTS_WHY_VALUES_DIFFER;
    lts_call_add(call, kind, .attribute = conflict->attribute, .value = conflict->in_callee,
                 .old_value = conflict->in_caller);
    /* Two compilers have no flag in common to name. */
    gboolean is_shared = callee != LTS_NONE &&
                         language == lts_module_get_language(index, index->defs[callee].module);
    lts_call_add(call, LTS_WHY_COMPILE_ALIKE, LTS_ORIGIN_FLAG_OR_SOURCE,
                 is_shared ? language : LTS_LANGUAGE_UNKNOWN,
                 .attribute = g_str_has_prefix(conflict->attribute, "no-builtin")
                                  ? "no-builtins"
                                  : conflict->attribute);
  } else if (*conflict->in_callee) {
    lts_call_add(call, LTS_WHY_CALLER_LACKS_FEATURES, .value = conflict->in_callee);
    lts_call_add(call, LTS_WHY_GIVE_CALLER_FEATURES, LTS_ORIGIN_SOURCE, language,
                 .attribute = conflict->attribute, .value = conflict->in_callee);
  } else {
    lts_call_add(call, LTS_WHY_CALLEE_LACKS_FEATURES, .value = conflict->in_caller);
  }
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
    explain_conflict(inquiry, call);
  else if (kind == LTS_WHY_COST_OVER_BENEFIT || kind == LTS_WHY_DYNAMIC_ALLOCA)
    lts_why_suggest_attribute(inquiry, call);
}

static LtsWhyKind explain_base(LtsCallClass call, LtsBase base) {
  static const LtsWhyKind kinds[] = {
      [LTS_BASE_ORDINARY] = LTS_WHY_THRESHOLD_ORDINARY,
      [LTS_BASE_HINTED] = LTS_WHY_THRESHOLD_HINTED,
      [LTS_BASE_COLD_CALLEE] = LTS_WHY_THRESHOLD_COLD_CALLEE,
      [LTS_BASE_HOT_CALL] = LTS_WHY_THRESHOLD_HOT,
      [LTS_BASE_COLD_CALL] = LTS_WHY_THRESHOLD_COLD,
      [LTS_BASE_FOR_SIZE] = LTS_WHY_THRESHOLD_FOR_SIZE,
      [LTS_BASE_FOR_MIN_SIZE] = LTS_WHY_THRESHOLD_FOR_SIZE,
      [LTS_BASE_IN_LOOP] = LTS_WHY_THRESHOLD_FIXED,
      [LTS_BASE_UNREACHABLE] = LTS_WHY_THRESHOLD_UNREACHABLE,
  };
  return base == LTS_BASE_HINTED && lts_call_class_get_heat(call) == LTS_HEAT_HOT_CALLEE
             ? LTS_WHY_THRESHOLD_HOT_CALLEE
             : kinds[base];
}

static void explain_threshold(const LtsInquiry *inquiry, const LtsCall *call) {
  const LtsInline *decision = &call->decision->call;
  const LtsThresholdOrigin *origin = &decision->origin;
  if (!origin->call) {
    lts_call_add(call, inquiry->decisions->knows_ends ? LTS_WHY_THRESHOLD_UNKNOWN
                                                      : LTS_WHY_THRESHOLD_NOT_RECORDED);
    return;
  }
  LtsThresholds thresholds = lts_thresholds_from_settings(inquiry->link->settings);
  LtsBase base = lts_call_class_pick_base(origin->call, &thresholds);
  LtsKnob knob = lts_base_get_knob(base);
  lts_call_add(call, explain_base(origin->call, base),
               .knob = knob == LTS_N_KNOBS ? LTS_KNOB_INLINE_THRESHOLD : knob,
               .threshold = thresholds.values[base]);
  if (origin->bonuses.one_block)
    lts_call_add(call, LTS_WHY_ONE_BLOCK_BONUS, .bonus = origin->bonuses.one_block);
  if (origin->bonuses.vector)
    lts_call_add(call, LTS_WHY_VECTOR_BONUS, .bonus = origin->bonuses.vector);
}

static void explain_cost(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsInline *decision = &call->decision->call;
  lts_call_add(call,
               call->chain->inlined                   ? LTS_WHY_INLINED
               : decision->is_partial                 ? LTS_WHY_TOO_COSTLY_SO_FAR
               : decision->cost < decision->threshold ? LTS_WHY_TOO_COSTLY_ON_THE_WAY
                                                      : LTS_WHY_TOO_COSTLY,
               .cost = decision->cost, .threshold = decision->threshold);
  if (decision->origin.last_call)
    lts_call_add(call, LTS_WHY_LAST_CALL_BONUS, .bonus = decision->origin.last_call);
  explain_threshold(inquiry, call);
  lts_why_suggest_attribute(inquiry, call);
}

/* Only the module as the code generator got it says whether a call is there. */
static LtsWhyKind explain_end(const LtsInquiry *inquiry, const LtsCall *call) {
  if (!call->decision)
    return !inquiry->decisions->knows_ends        ? LTS_WHY_END_NOT_RECORDED
           : inquiry->has_unweighed[call->module] ? LTS_WHY_CALL_MAY_HAVE_MOVED
                                                  : LTS_WHY_NO_CALL;
  LtsCallEnd end = call->decision->call.end;
  if (call->chain->inlined)
    return end == LTS_END_CALL_LEFT ? LTS_WHY_OTHER_CALL_LEFT : LTS_WHY_CALL_GONE;
  return end == LTS_END_NO_CALL     ? LTS_WHY_CALL_REMOVED
         : end == LTS_END_NO_CALLER ? LTS_WHY_CALLER_GONE
                                    : LTS_WHY_CALL_STAYS;
}

void lts_why_explain_inlining(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  LtsDefId home = lts_symbol_get_home(inquiry->index, call->callee);
  gboolean is_unseen = !decision || decision->verdict == LTS_INLINE_UNSEEN;
  gboolean is_weak_alias = home != LTS_NONE && inquiry->index->defs[home].base != home &&
                           lts_linkage_is_interposable(inquiry->link->defs[home].linkage);
  if (decision && decision->verdict == LTS_INLINE_OTHER_TYPE) {
    lts_call_add(call, LTS_WHY_OTHER_TYPE, .value = decision->conflict.in_caller,
                 .old_value = decision->conflict.in_callee);
    lts_call_add(call, LTS_WHY_DECLARE_ALIKE, LTS_ORIGIN_SOURCE);
  } else if ((!decision || call->decision->is_unweighed) &&
             lts_settings_get(inquiry->link->settings, LTS_KNOB_LTO_O) == 0) {
    lts_call_add(call, LTS_WHY_NO_INLINER_AT_O0);
  } else if (is_unseen) {
    lts_call_add(call, is_weak_alias ? LTS_WHY_INTERPOSABLE_ALIAS
                       : decision    ? LTS_WHY_NOT_CONSIDERED
                                     : LTS_WHY_NEVER_SEEN);
  } else if (decision->verdict == LTS_INLINE_NO_DEFINITION) {
    /* The backend may have been given a body, and yet the inliner had none. */
    if (call->own != LTS_NONE &&
        (lts_linkage_is_interposable(inquiry->index->defs[call->own].linkage) ||
         !(inquiry->link->defs[call->own].flags & LTS_DEF_LIVE)))
      lts_call_add(call, LTS_WHY_WEAK_COPY_DROPPED);
    else if (call->own != LTS_NONE || (call->import && lts_import_is_taken(call->import)))
      lts_call_add(call, LTS_WHY_BODY_DROPPED);
  } else if (decision->verdict == LTS_INLINE_DEFERRED) {
    lts_call_add(call, LTS_WHY_DEFERRED);
  } else if (decision->has_cost &&
             (decision->verdict == LTS_INLINE_DONE || decision->verdict == LTS_INLINE_TOO_COSTLY)) {
    explain_cost(inquiry, call);
  } else {
    explain_reason(inquiry, call);
  }
  lts_call_add(call, explain_end(inquiry, call));
}
