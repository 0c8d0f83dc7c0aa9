/* An import that is never inlined ends as a declaration again, but in another place in the module,
 * with its definition's attributes, and with the uses of globals in another order. So the IR
 * differs where the code will not.
 *
 * We take out such differences before the IR is hashed, and generate code from what is left. An
 * object thus never rests on a fact that its key lacks.
 */
#include "app/worker/backend/canonical.h"

#include "app/worker/backend/callee-facts.h"

#include <string.h>

/* A symbol enters the object where code first names it. But those that are weak or hidden, or whose
 * address is significant, are also listed in the module's order. */
static gboolean has_no_place_in_object(LLVMValueRef function) {
  return lts_is_plain_declaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage &&
         LLVMGetVisibility(function) == LLVMDefaultVisibility &&
         LLVMGetUnnamedAddress(function) != LLVMNoUnnamedAddr;
}

static int compare_names(gconstpointer a, gconstpointer b) {
  return strcmp(lts_llvm_get_name(*(const LLVMValueRef *)a),
                lts_llvm_get_name(*(const LLVMValueRef *)b));
}

static void sort_declarations(LLVMModuleRef module) {
  g_autoptr(GPtrArray) movable = g_ptr_array_new();
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (has_no_place_in_object(next))
      g_ptr_array_add(movable, next);
  g_ptr_array_sort(movable, compare_names);
  for (guint i = 0; i < movable->len; i++)
    lts_llvm_move_last(movable->pdata[i]);
}

/* The code generator follows the uses of instructions, blocks and intrinsics, but of no other
 * global. Setting an operand anew puts that use first in its list. */
static void sort_uses_of_globals(LLVMBasicBlockRef block) {
  for (LLVMValueRef user = LLVMGetFirstInstruction(block); user;
       user = LLVMGetNextInstruction(user)) {
    for (guint i = 0; i < (guint)LLVMGetNumOperands(user); i++) {
      LLVMValueRef used = LLVMGetOperand(user, i);
      if (LLVMIsAFunction(used) ? !LLVMGetIntrinsicID(used)
                                : LLVMIsAGlobalVariable(used) || LLVMIsAConstantExpr(used))
        LLVMSetOperand(user, i, used);
    }
  }
}

void lts_canonicalize(LLVMModuleRef module) {
  lts_drop_unread_callee_facts(module);
  sort_declarations(module);
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(next); block;
         block = LLVMGetNextBasicBlock(block))
      sort_uses_of_globals(block);
}
