/* Names the attribute or target feature behind LLVM's "conflicting attributes". */
#include "core/analysis/why/inquiry.h"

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

void lts_why_explain_conflict(LtsInquiry *inquiry, const LtsCall *call) {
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
