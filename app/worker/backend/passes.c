#include "app/worker/backend/passes.h"

#include "core/backend/workers/requests.h"
#include "core/formats/guid.h"
#include "core/formats/promotion.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

gboolean lts_passes_verify(LLVMModuleRef module, GError **error) {
  char *message = NULL;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
    return lts_llvm_check(message, error);
  LLVMDisposeMessage(message);
  return TRUE;
}

gboolean lts_passes_run(LLVMModuleRef module, const LtsLlvmConfig *config, const char *pipeline,
                        GError **error) {
  static const LLVMRelocMode relocations[] = {[LTS_RELOCATION_OF_MODULE] = LLVMRelocDefault,
                                              [LTS_RELOCATION_STATIC] = LLVMRelocStatic,
                                              [LTS_RELOCATION_PIC] = LLVMRelocPIC};
  LLVMTargetRef target;
  char *message = NULL;
  if (LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, &message))
    return lts_llvm_check(message, error);
  /* Each function names its own processor and features. */
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, LLVMGetTarget(module), "", "", (LLVMCodeGenOptLevel)config->codegen_level,
      relocations[config->relocation], LLVMCodeModelDefault);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, config->level > 1);
  LLVMPassBuilderOptionsSetSLPVectorization(options, config->level > 1);
  if (config->alias_analyses)
    LLVMPassBuilderOptionsSetAAPipeline(options, config->alias_analyses);
  LLVMErrorRef failure = LLVMRunPasses(module, pipeline, machine, options);
  return !failure || lts_fail(error, LTS_ERROR_TOOL, "%s", LLVMGetErrorMessage(failure));
}

void lts_passes_set_inlining(LLVMValueRef function, gboolean force) {
  /* An optnone function has to stay noinline. */
  if (LLVMGetEnumAttributeAtIndex(function, LTS_ON_FUNCTION,
                                  lts_llvm_get_attribute_kind("optnone")))
    return;
  LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
  unsigned always = lts_llvm_get_attribute_kind("alwaysinline");
  unsigned never = lts_llvm_get_attribute_kind("noinline");
  LLVMRemoveEnumAttributeAtIndex(function, LTS_ON_FUNCTION, force ? never : always);
  LLVMAddAttributeAtIndex(function, LTS_ON_FUNCTION,
                          LLVMCreateEnumAttribute(context, force ? always : never, 0));
}

static void apply_attribute(LLVMValueRef function, LtsJobAttribute attribute) {
  lts_passes_set_inlining(function, attribute == LTS_JOB_ALWAYS_INLINE);
  if (attribute != LTS_JOB_OPTNONE)
    return;
  LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
  LLVMRemoveEnumAttributeAtIndex(function, LTS_ON_FUNCTION, lts_llvm_get_attribute_kind("optsize"));
  LLVMRemoveEnumAttributeAtIndex(function, LTS_ON_FUNCTION, lts_llvm_get_attribute_kind("minsize"));
  LLVMAddAttributeAtIndex(
      function, LTS_ON_FUNCTION,
      LLVMCreateEnumAttribute(context, lts_llvm_get_attribute_kind("optnone"), 0));
}

void lts_passes_apply_overrides(LLVMModuleRef module, const GArray *overrides,
                                LtsRecorder *recorder) {
  for (guint i = 0; i < overrides->len; i++) {
    const LtsJobOverride *override = &g_array_index(overrides, LtsJobOverride, i);
    for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
      if (lts_recorder_identify(recorder, lts_llvm_get_name(next))->guid == override->guid)
        apply_attribute(next, (LtsJobAttribute) override->attribute);
  }
}

void lts_passes_mark_statics(LLVMModuleRef module, guint64 digits, LtsRecorder *recorder) {
  size_t assembly_size;
  LLVMGetModuleInlineAsm(module, &assembly_size);
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  /* Assembly may name a static, which then has to keep its name. */
  gboolean pinned = assembly_size > 0 || LLVMGetNamedGlobal(module, "llvm.compiler.used") ||
                    LLVMGetNamedGlobal(module, "llvm.used");
  for (guint i = 0; !pinned && i < globals->len; i++) {
    const char *name = lts_llvm_get_name(globals->pdata[i]);
    if (LLVMGetLinkage(globals->pdata[i]) == LLVMInternalLinkage &&
        lts_recorder_forget_static(recorder, name)) {
      g_autofree char *marked = lts_name_dup_promoted(name, digits);
      LLVMSetValueName2(globals->pdata[i], marked, strlen(marked));
    }
  }
}

static void remove_attributes(LLVMValueRef function, LLVMAttributeIndex position,
                              const char *const *names) {
  for (const char *const *name = names; *name; name++)
    LLVMRemoveEnumAttributeAtIndex(function, position, lts_llvm_get_attribute_kind(*name));
}

void lts_passes_distrust_weak(LLVMModuleRef module) {
  static const char *const of_function[] = {
      "memory", "mustprogress", "nocallback",   "nofree",     "norecurse", "noreturn",
      "nosync", "nounwind",     "speculatable", "willreturn", NULL};
  static const char *const of_value[] = {
      "captures", "dereferenceable", "initializes", "noalias",  "nofpclass", "nofree", "nonnull",
      "range",    "readnone",        "readonly",    "returned", "writeonly", NULL};
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
    if (LLVMGetLinkage(next) != LLVMWeakAnyLinkage)
      continue;
    remove_attributes(next, LTS_ON_FUNCTION, of_function);
    /* The return value, then each parameter. */
    for (unsigned position = 0; position <= LLVMCountParams(next); position++)
      remove_attributes(next, position, of_value);
  }
}

void lts_passes_internalize(LLVMModuleRef module, const GArray *guids) {
  g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < guids->len; i++)
    g_hash_table_add(wanted, GSIZE_TO_POINTER(g_array_index(guids, guint64, i)));
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  for (guint i = 0; i < globals->len; i++) {
    LLVMValueRef global = globals->pdata[i];
    guint64 guid = lts_guid_compute(lts_llvm_get_name(global), NULL);
    if (LLVMIsDeclaration(global) || !g_hash_table_contains(wanted, GSIZE_TO_POINTER(guid)))
      continue;
    LLVMSetLinkage(global, LLVMInternalLinkage);
    if (!LLVMIsAGlobalAlias(global))
      LLVMSetComdat(global, NULL);
  }
}
