/* Reading the operands of metadata, for which the C API has few getters. */
#include "app/worker/inspect/facts.h"

#include <llvm-c/DebugInfo.h>

/* Of a scope. */
enum {
  OPERAND_SCOPE = 1,
  OPERAND_NAME = 2,
  OPERAND_LINKAGE_NAME = 3,
};

LLVMValueRef lts_get_operand(LLVMValueRef node, unsigned position) {
  return node && LLVMIsAMDNode(node) && position < LLVMGetMDNodeNumOperands(node)
             ? LLVMGetOperand(node, position)
             : NULL;
}

/* LLVM keeps the text of metadata in a table of strings, each of which ends with a NUL. */
const char *lts_get_text(LLVMValueRef node, unsigned position) {
  LLVMValueRef operand = lts_get_operand(node, position);
  unsigned size;
  const char *text = operand ? LLVMGetMDString(operand, &size) : NULL;
  return text ? text : "";
}

LLVMValueRef lts_find_subprogram(LLVMContextRef context, LLVMMetadataRef location) {
  LLVMValueRef scope = LLVMMetadataAsValue(context, LLVMDILocationGetScope(location));
  while (scope && LLVMGetMetadataKind(LLVMValueAsMetadata(scope)) != LLVMDISubprogramMetadataKind)
    scope = lts_get_operand(scope, OPERAND_SCOPE);
  return scope;
}

const char *lts_get_subprogram_name(LLVMValueRef subprogram) {
  const char *name = lts_get_text(subprogram, OPERAND_LINKAGE_NAME);
  return *name ? name : lts_get_text(subprogram, OPERAND_NAME);
}
