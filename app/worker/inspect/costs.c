/* Runs LLVM's cost printer on one caller. The module comes as it is after importing, but the
 * inliner weighs a callee that has been simplified, with its own callees inlined. So the
 * simplifying passes run first, with the caller and the callee held in place by noinline. */
#include "app/worker/backend/passes.h"
#include "app/worker/inspect/facts.h"
#include "app/worker/requests.h"

#include <llvm-c/Transforms/PassBuilder.h>

static LLVMValueRef find_function(LLVMModuleRef module, GStrv names) {
  for (; *names; names++) {
    LLVMValueRef function = LLVMGetNamedFunction(module, *names);
    if (function && !LLVMIsDeclaration(function))
      return function;
  }
  return NULL;
}

typedef struct {
  guint32 line;
  guint32 column;
  guint32 ordinal; /* Among the calls at that place. */
} Place;

/* Which of the caller's calls of the callee is the one at `place`, or the last before it. */
static guint32 find_position(LLVMValueRef caller, LLVMValueRef callee, Place place) {
  guint32 position = 0;
  guint32 found = G_MAXUINT32;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(caller); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
         next = LLVMGetNextInstruction(next)) {
      if (!lts_is_call(next) || LLVMGetCalledValue(next) != callee)
        continue;
      if (LLVMGetDebugLocLine(next) == place.line && LLVMGetDebugLocColumn(next) == place.column) {
        found = position;
        if (place.ordinal-- == 0)
          return found;
      }
      position++;
    }
  return found;
}

GVariant *lts_serve_costs(GVariant *request, GError **error) {
  g_autoptr(GVariant) bitcode = NULL;
  g_auto(GStrv) caller_names = NULL;
  g_auto(GStrv) callee_names = NULL;
  g_auto(GStrv) options = NULL;
  Place place;
  guint32 level;
  g_variant_get(request, LTS_COSTS_REQUEST, &bitcode, &caller_names, &callee_names, &place.line,
                &place.column, &place.ordinal, &level, &options);
  for (GStrv option = options; *option; option++)
    lts_llvm_set_option(*option);
  lts_llvm_set_option("-inline-cost-full");
  LLVMModuleRef module = lts_load_bitcode(bitcode, error);
  if (!module)
    return NULL;
  LLVMValueRef caller = find_function(module, caller_names);
  LLVMValueRef callee = find_function(module, callee_names);
  if (caller && callee) {
    lts_passes_set_inlining(caller, FALSE);
    lts_passes_set_inlining(callee, FALSE);
    g_autofree char *pipeline = g_strdup_printf("thinlto-pre-link<O%u>", level);
    LtsLlvmConfig config = {.level = level, .codegen_level = 2, .alias_analyses = ""};
    if (!lts_passes_run(module, &config, pipeline, error))
      return NULL;
    /* A pass that changes a function's arguments makes a new function. */
    caller = find_function(module, caller_names);
    callee = find_function(module, callee_names);
  }
  if (!caller || !callee)
    return g_variant_new("(^ayu)", "", G_MAXUINT32);
  LLVMErrorRef failure =
      LLVMRunPassesOnFunction(caller, "print<inline-cost>", NULL, LLVMCreatePassBuilderOptions());
  if (failure) {
    lts_fail(error, LTS_ERROR_TOOL, "%s", LLVMGetErrorMessage(failure));
    return NULL;
  }
  return g_variant_new("(^ayu)", lts_llvm_get_name(callee), find_position(caller, callee, place));
}
