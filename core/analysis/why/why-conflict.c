/* Names the attribute or target feature behind LLVM's "conflicting attributes". */
#include "core/analysis/why/why-private.h"

#include <string.h>

/* Attributes that both functions must have, or neither, and the flags that give them. */
static const struct {
  const char *attribute;
  const char *flag;
} must_agree[] = {
    {"sanitize_address", "-fsanitize=address"},
    {"sanitize_thread", "-fsanitize=thread"},
    {"sanitize_type", "-fsanitize=type"},
    {"sanitize_memory", "-fsanitize=memory"},
    {"sanitize_hwaddress", "-fsanitize=hwaddress"},
    {"sanitize_numerical_stability", "-fsanitize=numerical"},
    {"sanitize_realtime", "-fsanitize=realtime"},
    {"safestack", "-fsanitize=safe-stack"},
    {"use-sample-profile", "-fprofile-sample-use"},
    {"noprofile", "__attribute__((no_profile_instrument_function))"},
    {"strictfp", "-ffp-model=strict"},
    {"denormal-fp-math", "-fdenormal-fp-math"},
};

typedef struct {
  const LtsFunctionFacts *caller;
  const LtsFunctionFacts *callee;
  const char *caller_name;
  const char *callee_name;
  LtsWhyStep *step;
  LtsFlip *flip;
} Pair;

static void name_attribute(const Pair *pair, const char *attribute) {
  g_autofree char *valid = g_utf8_make_valid(attribute, -1);
  json_object_set_string_member(pair->step->facts, "attribute", valid);
}

static gboolean explain_disagreement(const Pair *pair) {
  for (gsize i = 0; i < G_N_ELEMENTS(must_agree); i++) {
    g_autofree char *ours = lts_function_facts_dup_attribute(pair->caller, must_agree[i].attribute);
    g_autofree char *theirs =
        lts_function_facts_dup_attribute(pair->callee, must_agree[i].attribute);
    if (g_strcmp0(ours, theirs) == 0)
      continue;
    name_attribute(pair, must_agree[i].attribute);
    lts_text_continue(&pair->step->sentence, _("The two differ in the attribute %s, which %s has."),
                      must_agree[i].attribute, theirs ? pair->callee_name : pair->caller_name);
    lts_text_continue(&pair->flip->alone, _("Compile both alike as to %s."), must_agree[i].flag);
    return TRUE;
  }
  return FALSE;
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

static gboolean explain_builtins(const Pair *pair) {
  g_autofree char *missing =
      list_missing(pair->caller->attributes, pair->callee->attributes, "\n", "no-builtin", 0);
  if (!missing)
    return FALSE;
  name_attribute(pair, missing);
  lts_text_continue(&pair->step->sentence, _("%s has the attribute %s, and %s does not."),
                    pair->callee_name, missing, pair->caller_name);
  lts_text_continue(&pair->flip->alone, _("Compile both alike as to %s."),
                    "-fno-builtin, -ffreestanding");
  return TRUE;
}

static gboolean explain_features(const Pair *pair) {
  g_autofree char *ours = lts_function_facts_dup_attribute(pair->caller, "target-features");
  g_autofree char *theirs = lts_function_facts_dup_attribute(pair->callee, "target-features");
  g_autofree char *missing = list_missing(ours, theirs, ",", "+", 1);
  g_autofree char *extra = list_missing(theirs, ours, ",", "+", 1);
  if (!missing && !extra)
    return FALSE;
  name_attribute(pair, "target-features");
  if (missing) {
    lts_text_continue(&pair->step->sentence, _("%s may use target features that %s lacks: %s."),
                      pair->callee_name, pair->caller_name, missing);
    lts_text_continue(&pair->flip->alone, _("Give %s __attribute__((target(\"%s\")))."),
                      pair->caller_name, missing);
  } else {
    lts_text_continue(&pair->step->sentence,
                      _("%s has target features that %s lacks: %s. They could change how the calls "
                        "inside it pass vectors and structures."),
                      pair->caller_name, pair->callee_name, extra);
  }
  return TRUE;
}

static gboolean explain_processor(const Pair *pair) {
  g_autofree char *ours = lts_function_facts_dup_attribute(pair->caller, "target-cpu");
  g_autofree char *theirs = lts_function_facts_dup_attribute(pair->callee, "target-cpu");
  if (!theirs || g_strcmp0(ours, theirs) == 0)
    return FALSE;
  name_attribute(pair, "target-cpu");
  lts_text_continue(&pair->step->sentence, _("%s is for the processor %s, and %s is not."),
                    pair->callee_name, theirs, pair->caller_name);
  lts_text_continue(&pair->flip->alone, _("Compile both alike as to %s."), "-march");
  return TRUE;
}

void lts_why_explain_conflict(LtsInquiry *inquiry, const LtsCall *call, LtsWhyStep *step,
                              LtsFlip *flip) {
  LtsDefId callee = lts_symbol_get_home(inquiry->index, call->callee);
  if (call->body == LTS_NONE || callee == LTS_NONE)
    return;
  Pair pair = {lts_inquiry_get_function(inquiry, call->body),
               lts_inquiry_get_function(inquiry, inquiry->index->defs[callee].base),
               lts_inquiry_def_name(inquiry, call->body),
               lts_inquiry_name(inquiry, call->callee),
               step,
               flip};
  if (!pair.caller || !pair.callee || explain_disagreement(&pair) || explain_builtins(&pair) ||
      explain_features(&pair) || explain_processor(&pair))
    return;
  g_autofree char *ours =
      list_missing(pair.callee->attributes, pair.caller->attributes, "\n", "", 0);
  g_autofree char *theirs =
      list_missing(pair.caller->attributes, pair.callee->attributes, "\n", "", 0);
  lts_text_continue(&step->sentence, _("Only %s has [%s], and only %s has [%s]."), pair.caller_name,
                    ours ? ours : "", pair.callee_name, theirs ? theirs : "");
}
