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

typedef struct {
  const LtsFunctionFacts *caller;
  const LtsFunctionFacts *callee;
  LtsLanguage shared; /* Unknown if they differ, as two compilers have no flag in common to name. */
  LtsChain *chain;
} Pair;

static gboolean explain_difference(const Pair *pair, const char *attribute, gboolean is_one_way) {
  g_autofree char *ours = lts_function_facts_dup_attribute(pair->caller, attribute);
  g_autofree char *theirs = lts_function_facts_dup_attribute(pair->callee, attribute);
  if (g_strcmp0(ours, theirs) == 0 || (is_one_way && !theirs))
    return FALSE;
  LtsWhyKind kind = !ours     ? LTS_WHY_ONLY_CALLEE_HAS
                    : !theirs ? LTS_WHY_ONLY_CALLER_HAS
                              : LTS_WHY_VALUES_DIFFER;
  lts_chain_add(pair->chain, kind, .attribute = attribute, .value = theirs, .old_value = ours);
  lts_chain_add(pair->chain, LTS_WHY_COMPILE_ALIKE, LTS_ORIGIN_FLAG_OR_SOURCE, pair->shared,
                .attribute = attribute);
  return TRUE;
}

static gboolean explain_disagreement(const Pair *pair) {
  /* Both functions must have these, or neither. */
  static const char *const attributes[] = {
      "sanitize_address",  "sanitize_thread",    "sanitize_type",
      "sanitize_memory",   "sanitize_hwaddress", "sanitize_numerical_stability",
      "sanitize_realtime", "safestack",          "use-sample-profile",
      "noprofile",         "denormal-fp-math",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(attributes); i++)
    if (explain_difference(pair, attributes[i], FALSE))
      return TRUE;
  return explain_difference(pair, "strictfp", TRUE);
}

/* The items of `theirs` that start with `prefix` and that `ours` lacks, without `skip` bytes. */
static char *list_missing(const char *ours, const char *theirs, const char *separator,
                          const char *prefix, gsize skip) {
  g_auto(GStrv) had = g_strsplit(ours ? ours : "", separator, 0);
  g_auto(GStrv) needed = g_strsplit(theirs ? theirs : "", separator, 0);
  GString *missing = g_string_new(NULL);
  for (GStrv item = needed; *item; item++)
    if (g_str_has_prefix(*item, prefix) && !g_strv_contains((const char *const *)had, *item))
      g_string_append_printf(missing, "%s%s", missing->len ? "," : "", *item + skip);
  return g_string_free(missing, missing->len == 0);
}

static gboolean explain_attributes(const Pair *pair, LtsWhyKind kind, const char *prefix) {
  const char *lists[] = {pair->caller->attributes, pair->callee->attributes};
  int owner = kind == LTS_WHY_ONLY_CALLEE_HAS;
  g_autofree char *missing = list_missing(lists[!owner], lists[owner], "\n", prefix, 0);
  if (missing)
    lts_chain_add(pair->chain, kind, .attribute = missing);
  return missing != NULL;
}

static gboolean explain_features(const Pair *pair, LtsLanguage language) {
  g_autofree char *ours = lts_function_facts_dup_attribute(pair->caller, "target-features");
  g_autofree char *theirs = lts_function_facts_dup_attribute(pair->callee, "target-features");
  g_autofree char *missing = list_missing(ours, theirs, ",", "+", 1);
  g_autofree char *extra = list_missing(theirs, ours, ",", "+", 1);
  if (missing) {
    lts_chain_add(pair->chain, LTS_WHY_CALLER_LACKS_FEATURES, .value = missing);
    lts_chain_add(pair->chain, LTS_WHY_GIVE_CALLER_FEATURES, LTS_ORIGIN_SOURCE, language,
                  .attribute = "target-features", .value = missing);
  } else if (extra) {
    lts_chain_add(pair->chain, LTS_WHY_CALLEE_LACKS_FEATURES, .value = extra);
  }
  return missing || extra;
}

/* Names the attribute or target feature behind LLVM's "conflicting attributes". */
static void explain_conflict(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsIndex *index = inquiry->index;
  LtsDefId callee = lts_symbol_get_home(index, call->callee);
  if (call->body == LTS_NONE || callee == LTS_NONE)
    return;
  LtsLanguage language = lts_call_get_language(inquiry, call);
  gboolean is_shared = language == lts_module_get_language(index, index->defs[callee].module);
  Pair pair = {lts_inquiry_get_function(inquiry, call->body),
               lts_inquiry_get_function(inquiry, index->defs[callee].base),
               is_shared ? language : LTS_LANGUAGE_UNKNOWN, call->chain};
  if (!pair.caller || !pair.callee || explain_disagreement(&pair))
    return;
  if (explain_attributes(&pair, LTS_WHY_ONLY_CALLEE_HAS, "no-builtin")) {
    lts_call_add(call, LTS_WHY_COMPILE_ALIKE, LTS_ORIGIN_FLAG_OR_SOURCE, pair.shared,
                 .attribute = "no-builtins");
  } else if (!explain_features(&pair, language) && !explain_difference(&pair, "target-cpu", TRUE)) {
    explain_attributes(&pair, LTS_WHY_ONLY_CALLER_HAS, "");
    explain_attributes(&pair, LTS_WHY_ONLY_CALLEE_HAS, "");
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
  lts_call_add(call, call->chain->inlined                       ? LTS_WHY_CALL_GONE
                     : call->chain->cause == LTS_WHY_NEVER_SEEN ? LTS_WHY_NO_CALL
                                                                : LTS_WHY_CALL_STAYS);
}
