/* Reading the operands of metadata, for which the C API has few getters. */
#include "app/worker/inspect/facts.h"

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
