/* An import that is never inlined ends as a declaration again, but in another place in the module,
 * with its definition's attributes, and with the uses of globals in another order. So the IR
 * differs where the code will not.
 *
 * We take out such differences before the IR is hashed, and generate code from what is left. An
 * object thus never rests on a fact that its key lacks.
 */
#include "app/worker/backend/passes.h"

#include <string.h>

/* Which of a callee's attributes does LLVM's x86 code generator read?
 *
 * Some it never does, and some only under conditions that we can rule out. All others stay, such as
 * `range` and `memory`. To drop a fact is always safe: a mistake here gives other code than lld's,
 * but never wrong code.
 */

#define VECTOR_WIDTH "min-legal-vector-width"

/* They describe a body, or serve only the inliner and the analyses of whole modules. */
static const char *const never_read[] = {"inlinehint", "mustprogress", "nocallback", "norecurse",
                                         "ssp",        "sspreq",       "sspstrong",  "uwtable"};
/* What a callee does with a pointer. */
static const char *const pointer_facts[] = {"captures", "readnone", "readonly", "writeonly"};

static gboolean is_plain_declaration(LLVMValueRef function) {
  return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function);
}

/* `place` is LTS_ON_FUNCTION, or a parameter's number from 1. */
static LLVMAttributeRef find(LLVMValueRef function, LLVMAttributeIndex place, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, place, lts_llvm_get_attribute_kind(name));
}

static void drop(LLVMValueRef function, LLVMAttributeIndex place, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, place, lts_llvm_get_attribute_kind(name));
}

static gboolean call_or_callee_has(LLVMValueRef call, LLVMAttributeIndex place, const char *name) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  return LLVMGetCallSiteEnumAttribute(call, place, lts_llvm_get_attribute_kind(name)) ||
         (callee && find(callee, place, name));
}

/* Its calls; NULL if it has any other use. */
static GPtrArray *list_calls(LLVMValueRef function) {
  g_autoptr(GPtrArray) calls = g_ptr_array_new();
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMGetCalledValue(call) != function ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
      return NULL;
    g_ptr_array_add(calls, call);
  }
  return g_steal_pointer(&calls);
}

/* A call is nounwind if it or its callee says so. The callee alone is asked only if it does not
 * return, and for exception tables. */
static gboolean is_nounwind_redundant(LLVMValueRef function, const GPtrArray *calls) {
  for (guint i = 0; i < calls->len; i++)
    if (!LLVMGetCallSiteEnumAttribute(calls->pdata[i], LTS_ON_FUNCTION,
                                      lts_llvm_get_attribute_kind("nounwind")))
      return FALSE;
  return !find(function, LTS_ON_FUNCTION, "noreturn");
}

/* Whether the variable is passed to a function that promises nothing about it. */
static gboolean surely_escapes(LLVMValueRef variable) {
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMIsAIntrinsicInst(call) || call_or_callee_has(call, LTS_ON_FUNCTION, "memory"))
      continue;
    for (guint i = 0; i < LLVMGetNumArgOperands(call); i++)
      if (LLVMGetOperand(call, i) == variable && !call_or_callee_has(call, i + 1, "captures") &&
          !call_or_callee_has(call, i + 1, "byval"))
        return TRUE;
  }
  return FALSE;
}

static gboolean is_private_parameter(LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  guint i = 0;
  while (LLVMGetParam(function, i) != parameter)
    i++;
  return find(function, i + 1, "noalias") || find(function, i + 1, "byval");
}

/* Whether the pointer is sure to lead to memory that other functions can reach. */
static gboolean is_shared(LLVMValueRef pointer) {
  if (LLVMIsAGetElementPtrInst(pointer) ||
      (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
    pointer = LLVMGetOperand(pointer, 0);
  if (LLVMIsAAllocaInst(pointer))
    return surely_escapes(pointer);
  if (LLVMIsAArgument(pointer))
    return !is_private_parameter(pointer);
  return LLVMIsALoadInst(pointer) || LLVMIsAGlobalVariable(pointer) ||
         LLVMIsAConstantPointerNull(pointer);
}

/* Alias analysis uses pointer facts to keep a function's private memory apart from the rest. Where
 * a callee may touch any memory, and gets only what is shared already, they tell it nothing. */
static gboolean are_pointer_facts_idle(LLVMValueRef function, guint parameter,
                                       const GPtrArray *calls) {
  /* The low four bits are about the result, which may then be the argument itself. */
  LLVMAttributeRef captures = find(function, parameter + 1, "captures");
  guint64 ways = captures ? LLVMGetEnumAttributeValue(captures) : 0;
  if (ways % 16 != ways / 16)
    return FALSE;
  for (guint i = 0; i < calls->len; i++)
    if (call_or_callee_has(calls->pdata[i], LTS_ON_FUNCTION, "memory") ||
        !is_shared(LLVMGetOperand(calls->pdata[i], parameter)))
      return FALSE;
  return TRUE;
}

static void drop_from_parameter(LLVMValueRef function, guint parameter, const GPtrArray *calls) {
  /* Only the removal of dead stores reads this one. */
  drop(function, parameter + 1, "initializes");
  gboolean has_any = FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(pointer_facts); i++)
    has_any |= find(function, parameter + 1, pointer_facts[i]) != NULL;
  if (has_any && calls && are_pointer_facts_idle(function, parameter, calls))
    for (gsize i = 0; i < G_N_ELEMENTS(pointer_facts); i++)
      drop(function, parameter + 1, pointer_facts[i]);
}

static void drop_from_function(LLVMValueRef function, gboolean exception_tables) {
  for (gsize i = 0; i < G_N_ELEMENTS(never_read); i++)
    drop(function, LTS_ON_FUNCTION, never_read[i]);
  LLVMRemoveStringAttributeAtIndex(function, LTS_ON_FUNCTION, VECTOR_WIDTH,
                                   sizeof VECTOR_WIDTH - 1);
  g_autoptr(GPtrArray) calls = list_calls(function);
  if (calls && !exception_tables && is_nounwind_redundant(function, calls))
    drop(function, LTS_ON_FUNCTION, "nounwind");
  for (guint parameter = 0; parameter < LLVMCountParams(function); parameter++)
    drop_from_parameter(function, parameter, calls);
}

static void drop_unread_callee_facts(LLVMModuleRef module) {
  gboolean exception_tables = FALSE;
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    exception_tables |= LLVMHasPersonalityFn(next);
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (is_plain_declaration(next))
      drop_from_function(next, exception_tables);
}

/* A symbol enters the object where code first names it. But those that are weak or hidden, or whose
 * address is significant, are also listed in the module's order. */
static gboolean has_no_place_in_object(LLVMValueRef function) {
  return is_plain_declaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage &&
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
  drop_unread_callee_facts(module);
  sort_declarations(module);
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(next); block;
         block = LLVMGetNextBasicBlock(block))
      sort_uses_of_globals(block);
}
