/* Runs LLVM's cost printer on one caller. The module comes as it is after importing, but the
 * inliner weighs a callee that has been simplified, with its own callees inlined. So the
 * simplifying passes run first, with the caller and the callee held in place by noinline. */
#include "app/worker/backend/passes.h"
#include "app/worker/inspect/facts.h"
#include "app/worker/requests.h"

#include <llvm-c/Transforms/PassBuilder.h>

static LLVMValueRef find_function(LLVMModuleRef module, const char *const *names) {
  for (; *names; names++) {
    LLVMValueRef function = LLVMGetNamedFunction(module, *names);
    if (function && !LLVMIsDeclaration(function))
      return function;
  }
  return NULL;
}

/* Which of the caller's calls of the callee is the one at `place`, or the last before it. */
static guint32 find_position(LLVMValueRef caller, LLVMValueRef callee, LtsCostsRequest place) {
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

gboolean lts_serve_costs(gconstpointer data, gpointer answer, GError **error) {
  const LtsCostsRequest *request = data;
  lts_llvm_set_options(request->options);
  lts_llvm_set_options((const char *[]){"-inline-cost-full", NULL});
  LLVMModuleRef module = lts_load_bitcode(request->bitcode, error);
  if (!module)
    return FALSE;
  LLVMValueRef caller = find_function(module, request->caller_names);
  LLVMValueRef callee = find_function(module, request->callee_names);
  if (caller && callee) {
    lts_passes_set_inlining(caller, FALSE);
    lts_passes_set_inlining(callee, FALSE);
    g_autofree char *pipeline = g_strdup_printf("thinlto-pre-link<O%u>", request->level);
    LtsLlvmConfig config = {.level = request->level, .codegen_level = 2};
    if (!lts_passes_run(module, &config, pipeline, error))
      return FALSE;
    /* A pass that changes a function's arguments makes a new function. */
    caller = find_function(module, request->caller_names);
    callee = find_function(module, request->callee_names);
  }
  *(LtsCostsAnswer *)answer = (LtsCostsAnswer){"", G_MAXUINT32};
  if (!caller || !callee)
    return TRUE;
  LLVMErrorRef failure =
      LLVMRunPassesOnFunction(caller, "print<inline-cost>", NULL, LLVMCreatePassBuilderOptions());
  *(LtsCostsAnswer *)answer =
      (LtsCostsAnswer){lts_llvm_get_name(callee), find_position(caller, callee, *request)};
  return !failure || lts_fail(error, LTS_ERROR_TOOL, "%s", LLVMGetErrorMessage(failure));
}
