/* Names the attribute or target feature behind LLVM's "conflicting attributes". */
#include "core/analysis/why/inquiry.h"

typedef struct {
  LtsInquiry *inquiry;
  const LtsFunctionFacts *caller;
  const LtsFunctionFacts *callee;
  LtsLanguage language; /* The caller's. */
  gboolean is_one_language;
  LtsChain *chain;
} Pair;

/* Two compilers have no flag in common to name. */
static void compile_alike(const Pair *pair, const char *attribute) {
  lts_chain_add(pair->chain, LTS_WHY_COMPILE_ALIKE, LTS_ORIGIN_FLAG_OR_SOURCE,
                pair->is_one_language ? pair->language : LTS_LANGUAGE_UNKNOWN,
                .attribute = attribute);
}

static gboolean explain_difference(const Pair *pair, const char *attribute, gboolean is_one_way) {
  g_autofree char *ours = lts_function_facts_dup_attribute(pair->caller, attribute);
  g_autofree char *theirs = lts_function_facts_dup_attribute(pair->callee, attribute);
  if (g_strcmp0(ours, theirs) == 0 || (is_one_way && !theirs))
    return FALSE;
  lts_chain_add(pair->chain,
                !ours     ? LTS_WHY_ONLY_CALLEE_HAS
                : !theirs ? LTS_WHY_ONLY_CALLER_HAS
                          : LTS_WHY_VALUES_DIFFER,
                .attribute = attribute, .value = lts_inquiry_keep(pair->inquiry, theirs),
                .old_value = lts_inquiry_keep(pair->inquiry, ours));
  compile_alike(pair, attribute);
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
static const char *list_missing(const Pair *pair, const char *ours, const char *theirs,
                                const char *separator, const char *prefix, gsize skip) {
  g_auto(GStrv) had = g_strsplit(ours ? ours : "", separator, 0);
  g_auto(GStrv) needed = g_strsplit(theirs ? theirs : "", separator, 0);
  g_autoptr(GString) missing = g_string_new(NULL);
  for (GStrv item = needed; *item; item++)
    if (g_str_has_prefix(*item, prefix) && !g_strv_contains((const char *const *)had, *item))
      g_string_append_printf(missing, "%s%s", missing->len ? "," : "", *item + skip);
  return missing->len ? lts_inquiry_keep(pair->inquiry, missing->str) : NULL;
}

static gboolean explain_attributes(const Pair *pair, LtsWhyKind kind, const char *prefix) {
  const char *ours = pair->caller->attributes;
  const char *theirs = pair->callee->attributes;
  const char *missing = kind == LTS_WHY_ONLY_CALLEE_HAS
                            ? list_missing(pair, ours, theirs, "\n", prefix, 0)
                            : list_missing(pair, theirs, ours, "\n", prefix, 0);
  if (missing)
    lts_chain_add(pair->chain, kind, .attribute = missing);
  return missing != NULL;
}

static gboolean explain_features(const Pair *pair) {
  g_autofree char *ours = lts_function_facts_dup_attribute(pair->caller, "target-features");
  g_autofree char *theirs = lts_function_facts_dup_attribute(pair->callee, "target-features");
  const char *missing = list_missing(pair, ours, theirs, ",", "+", 1);
  const char *extra = list_missing(pair, theirs, ours, ",", "+", 1);
  if (missing) {
    lts_chain_add(pair->chain, LTS_WHY_CALLER_LACKS_FEATURES, .value = missing);
    lts_chain_add(pair->chain, LTS_WHY_GIVE_CALLER_FEATURES, LTS_ORIGIN_SOURCE, pair->language,
                  .attribute = "target-features", .value = missing);
  } else if (extra) {
    lts_chain_add(pair->chain, LTS_WHY_CALLEE_LACKS_FEATURES, .value = extra);
  }
  return missing || extra;
}

void lts_why_explain_conflict(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  const LtsIndex *index = inquiry->index;
  LtsDefId callee = lts_symbol_get_home(index, call->callee);
  if (call->body == LTS_NONE || callee == LTS_NONE)
    return;
  LtsLanguage language = lts_call_get_language(inquiry, call);
  Pair pair = {inquiry,
               lts_inquiry_get_function(inquiry, call->body),
               lts_inquiry_get_function(inquiry, index->defs[callee].base),
               language,
               language == lts_module_get_language(index, index->defs[callee].module),
               chain};
  if (!pair.caller || !pair.callee || explain_disagreement(&pair))
    return;
  if (explain_attributes(&pair, LTS_WHY_ONLY_CALLEE_HAS, "no-builtin")) {
    compile_alike(&pair, "no-builtins");
  } else if (!explain_features(&pair) && !explain_difference(&pair, "target-cpu", TRUE)) {
    explain_attributes(&pair, LTS_WHY_ONLY_CALLER_HAS, "");
    explain_attributes(&pair, LTS_WHY_ONLY_CALLEE_HAS, "");
  }
}
