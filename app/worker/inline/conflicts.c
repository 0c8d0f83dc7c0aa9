#include "app/worker/inline/conflicts.h"

#include "app/worker/llvm/helpers.h"

/* "true" for an attribute without a value, and "" for none. */
static const char *get_value(LLVMValueRef function, const char *name, GStringChunk *text) {
  unsigned kind = lts_llvm_get_attribute_kind(name);
  if (kind)
    return LLVMGetEnumAttributeAtIndex(function, LTS_ON_FUNCTION, kind) ? "true" : "";
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LTS_ON_FUNCTION, name, (unsigned)strlen(name));
  unsigned size = 0;
  const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &size) : NULL;
  return size ? g_string_chunk_insert_len(text, value, size) : attribute ? "true" : "";
}

static LtsConflict compare(LLVMValueRef caller, LLVMValueRef callee, const char *name,
                           GStringChunk *text) {
  return (LtsConflict){name, get_value(caller, name, text), get_value(callee, name, text)};
}

/* A mode is "OUTPUT,INPUT", or one word for both. A callee's "dynamic" goes with any. */
static gboolean denormals_agree(const char *ours, const char *theirs) {
  g_auto(GStrv) caller = g_strsplit(*ours ? ours : "ieee", ",", 2);
  g_auto(GStrv) callee = g_strsplit(*theirs ? theirs : "ieee", ",", 2);
  for (int half = 0; half < 2; half++) {
    const char *wanted = callee[half] ? callee[half] : callee[0];
    if (!g_str_equal(wanted, "dynamic") &&
        !g_str_equal(wanted, caller[half] ? caller[half] : caller[0]))
      return FALSE;
  }
  return TRUE;
}

/* The CompatRule list of LLVM's Attributes.td. */
static LtsConflict find_attribute(LLVMValueRef caller, LLVMValueRef callee, GStringChunk *text) {
  static const char *const alike[] = {
      "sanitize_address",
      "sanitize_thread",
      "sanitize_type",
      "sanitize_memory",
      "sanitize_hwaddress",
      "sanitize_memtag",
      "sanitize_numerical_stability",
      "sanitize_realtime",
      "sanitize_realtime_blocking",
      "safestack",
      "shadowcallstack",
      "use-sample-profile",
      "noprofile",
      "sign-return-address",
      "sign-return-address-key",
      "branch-protection-pauth-lr",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(alike); i++) {
    LtsConflict conflict = compare(caller, callee, alike[i], text);
    if (!g_str_equal(conflict.in_caller, conflict.in_callee))
      return conflict;
  }
  LtsConflict strict = compare(caller, callee, "strictfp", text);
  if (*strict.in_callee && !*strict.in_caller)
    return strict;
  LtsConflict any = compare(caller, callee, "denormal-fp-math", text);
  if (!denormals_agree(any.in_caller, any.in_callee))
    return any;
  LtsConflict single = compare(caller, callee, "denormal-fp-math-f32", text);
  return denormals_agree(*single.in_caller ? single.in_caller : any.in_caller,
                         *single.in_callee ? single.in_callee : any.in_callee)
             ? LTS_NO_CONFLICT
             : single;
}

/* A callee may not do without a builtin that its caller uses. */
static LtsConflict find_builtin(LLVMValueRef caller, LLVMValueRef callee, GStringChunk *text) {
  unsigned count = LLVMGetAttributeCountAtIndex(callee, LTS_ON_FUNCTION);
  g_autofree LLVMAttributeRef *all = g_new(LLVMAttributeRef, count + 1);
  LLVMGetAttributesAtIndex(callee, LTS_ON_FUNCTION, all);
  for (unsigned i = 0; i < count; i++) {
    unsigned size = 0;
    const char *key =
        LLVMIsStringAttribute(all[i]) ? LLVMGetStringAttributeKind(all[i], &size) : "";
    g_autofree char *name = g_strndup(key, size);
    if (g_str_has_prefix(name, "no-builtin") && !*get_value(caller, name, text))
      return (LtsConflict){g_string_chunk_insert_const(text, name), "", "true"};
  }
  return LTS_NO_CONFLICT;
}

static void add_feature(const char *name, size_t size, void *data) {
  /* x86 inlines across these. */
  static const char *const ignored[] = {"64bit", "nopl", "cx16", "sahf", "sse-unaligned-mem", NULL};
  GString *list = data;
  if (!g_strv_contains(ignored, name))
    g_string_append_printf(list, "%s%s", list->len ? "," : "", name);
}

static const char *list_extra_features(LLVMValueRef function, LLVMValueRef other,
                                       GStringChunk *text) {
  g_autoptr(GString) list = g_string_new(NULL);
  lts_llvm_list_extra_features(function, other, add_feature, list);
  return g_string_chunk_insert_const(text, list->str);
}

LtsConflict lts_conflict_find(LtsLlvmCall *call, LLVMValueRef caller, LLVMValueRef callee,
                              GStringChunk *text) {
  LtsLlvmConflict kind = lts_llvm_find_conflict(call);
  if (kind == LTS_LLVM_CONFLICT_ATTRIBUTES)
    return find_attribute(caller, callee, text);
  if (kind == LTS_LLVM_CONFLICT_BUILTINS)
    return find_builtin(caller, callee, text);
  LtsConflict features = {LTS_CONFLICT_FEATURES, list_extra_features(caller, callee, text),
                          list_extra_features(callee, caller, text)};
  if (*features.in_caller || *features.in_callee)
    return features;
  /* Tuning can have features that are not ignored. */
  LtsConflict tuning = compare(caller, callee, "tune-cpu", text);
  if (g_str_equal(tuning.in_caller, tuning.in_callee))
    tuning = compare(caller, callee, "target-cpu", text);
  return g_str_equal(tuning.in_caller, tuning.in_callee) ? LTS_NO_CONFLICT : tuning;
}
