#include "app/worker/reuse/known.h"

#include <glib.h>
#include <string.h>

/* Attributes with a number or a type are all written down whole. These have a text. */
static const char *const attributes[] = {"alloc-family",
                                         "alloc-variant-zeroed",
                                         "approx-func-fp-math",
                                         "denormal-fp-math",
                                         "denormal-fp-math-f32",
                                         "disable-tail-calls",
                                         "frame-pointer",
                                         "less-precise-fpmad",
                                         "min-legal-vector-width",
                                         "no-builtin-*",
                                         "no-builtins",
                                         "no-infs-fp-math",
                                         "no-jump-tables",
                                         "no-nans-fp-math",
                                         "no-signed-zeros-fp-math",
                                         "no-trapping-math",
                                         "prefer-vector-width",
                                         "probe-stack",
                                         "stack-protector-buffer-size",
                                         "stackrealign",
                                         "target-cpu",
                                         "target-features",
                                         "thinlto-internalize",
                                         "thunk",
                                         "tune-cpu",
                                         "unsafe-fp-math",
                                         "use-sample-profile",
                                         "zero-call-used-regs",
                                         NULL};

/* With these features the first function that needs a thunk adds it for all the others. */
static const char *const shared_thunks[] = {"+retpoline", "+lvi-", NULL};

static const char *const metadata_kinds[] = {"DIAssignID",
                                             "PGOFuncName",
                                             "PGOName",
                                             "absolute_symbol",
                                             "alias.scope",
                                             "align",
                                             "annotation",
                                             "callback",
                                             "callees",
                                             "captures",
                                             "dbg",
                                             "dereferenceable",
                                             "dereferenceable_or_null",
                                             "fpmath",
                                             "heapallocsite",
                                             "invariant.group",
                                             "invariant.load",
                                             "irr_loop",
                                             "llvm.access.group",
                                             "llvm.loop",
                                             "noalias",
                                             "nofree",
                                             "nonnull",
                                             "nontemporal",
                                             "nosanitize",
                                             "noundef",
                                             "prof",
                                             "range",
                                             "section_prefix",
                                             "srcloc",
                                             "tbaa",
                                             "tbaa.struct",
                                             "thinlto_src_file",
                                             "thinlto_src_module",
                                             "type",
                                             "unpredictable",
                                             "vcall_visibility",
                                             NULL};

/* Those of llvm.assume. */
static const char *const bundles[] = {"align",   "cold",    "dereferenceable",  "ignore",
                                      "nonnull", "noundef", "separate_storage", NULL};

/* They tie functions together, or leave a record in the module. */
static const char *const far_reaching_intrinsics[] = {"llvm.coro.*",
                                                      "llvm.eh.sjlj.*",
                                                      "llvm.experimental.deoptimize*",
                                                      "llvm.experimental.gc.*",
                                                      "llvm.experimental.guard",
                                                      "llvm.experimental.patchpoint*",
                                                      "llvm.experimental.stackmap",
                                                      "llvm.experimental.widenable.*",
                                                      "llvm.gc*",
                                                      "llvm.instrprof.*",
                                                      "llvm.local*",
                                                      "llvm.objc.*",
                                                      "llvm.pseudoprobe",
                                                      "llvm.xray.*",
                                                      NULL};

static const char *const stateless_analyses[] = {"AssumptionAnalysis", /* It is a part by itself. */
                                                 "InnerAnalysisManagerProxy*",
                                                 "OuterAnalysisManagerProxy*",
                                                 "PassInstrumentationAnalysis",
                                                 "ScopedNoAliasAA",
                                                 "TargetIRAnalysis",
                                                 "TargetLibraryAnalysis",
                                                 "TypeBasedAA",
                                                 NULL};

/* An entry that ends in `*` stands for all names that begin so. */
static bool is_listed(const char *const *list, LtsLlvmText name) {
  for (; *list && name.size > 0; list++) {
    size_t same = 0;
    while (same < name.size && (*list)[same] && (*list)[same] == name.data[same])
      same++;
    if ((*list)[same] == '*' || (same == name.size && !(*list)[same]))
      return true;
  }
  return false;
}

bool lts_known_has(LtsLlvmNamed what, LtsLlvmText name, LtsLlvmText value) {
  for (const char *const *feature = shared_thunks; *feature && value.size > 0; feature++)
    if (memmem(value.data, value.size, *feature, strlen(*feature)))
      return false;
  static const char *const *const lists[] = {[LTS_LLVM_ATTRIBUTE] = attributes,
                                             [LTS_LLVM_METADATA_KIND] = metadata_kinds,
                                             [LTS_LLVM_BUNDLE] = bundles};
  return is_listed(lists[what], name);
}

bool lts_known_has_intrinsic(const char *name) {
  return !is_listed(far_reaching_intrinsics, (LtsLlvmText){name, strlen(name)});
}

bool lts_known_is_stateless(LtsLlvmText analysis) {
  return is_listed(stateless_analyses, analysis);
}
