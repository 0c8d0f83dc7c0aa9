/* An import that is never inlined ends as a declaration again, but in another place in the module
 * and with its definition's attributes. So the IR differs where the code will not.
 *
 * We take out such differences before the IR is hashed, and generate code from what is left. An
 * object thus never rests on a fact that its key lacks. Only what LLVM's x86 code generator does
 * not read may go: it reads a callee's `range`, `captures` and `memory`, for instance.
 */
#include "app/worker/canonical.h"

#include <string.h>

#define VECTOR_WIDTH "min-legal-vector-width"

/* They describe a body, or serve only the inliner and the analyses of whole modules. */
static const char *const unread[] = {"inlinehint", "mustprogress", "nocallback", "norecurse",
                                     "ssp",        "sspreq",       "sspstrong",  "uwtable"};

static guint get_kind(const char *attribute) {
  return LLVMGetEnumAttributeKindForName(attribute, strlen(attribute));
}

static gboolean has_exception_tables(LLVMModuleRef module) {
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (LLVMHasPersonalityFn(next))
      return TRUE;
  return FALSE;
}

/* A call is nounwind if it or its callee says so. The callee alone is asked only if it does not
 * return, and for exception tables. */
static gboolean is_nounwind_redundant(LLVMValueRef function) {
  if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, get_kind("noreturn")))
    return FALSE;
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMGetCalledValue(call) != function ||
        !LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, get_kind("nounwind")))
      return FALSE;
  }
  return TRUE;
}

static void drop_attributes(LLVMValueRef function, gboolean exception_tables) {
  for (gsize i = 0; i < G_N_ELEMENTS(unread); i++)
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, get_kind(unread[i]));
  LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, VECTOR_WIDTH,
                                   sizeof VECTOR_WIDTH - 1);
  if (!exception_tables && is_nounwind_redundant(function))
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, get_kind("nounwind"));
  /* Only the removal of dead stores reads this one. */
  for (guint parameter = 1; parameter <= LLVMCountParams(function); parameter++)
    LLVMRemoveEnumAttributeAtIndex(function, parameter, get_kind("initializes"));
}

/* A symbol enters the object where code first names it. But those that are weak or hidden, or whose
 * address is significant, are also listed in the module's order. */
static gboolean has_no_place_in_object(LLVMValueRef function) {
  return LLVMGetLinkage(function) == LLVMExternalLinkage &&
         LLVMGetVisibility(function) == LLVMDefaultVisibility &&
         LLVMGetUnnamedAddress(function) != LLVMNoUnnamedAddr;
}

static int compare_names(gconstpointer a, gconstpointer b) {
  return strcmp(lts_llvm_get_name(*(const LLVMValueRef *)a),
                lts_llvm_get_name(*(const LLVMValueRef *)b));
}

void lts_canonicalize(LLVMModuleRef module) {
  gboolean exception_tables = has_exception_tables(module);
  g_autoptr(GPtrArray) movable = g_ptr_array_new();
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
    if (!LLVMIsDeclaration(next) || LLVMGetIntrinsicID(next))
      continue;
    drop_attributes(next, exception_tables);
    if (has_no_place_in_object(next))
      g_ptr_array_add(movable, next);
  }
  g_ptr_array_sort(movable, compare_names);
  for (guint i = 0; i < movable->len; i++)
    lts_llvm_move_last(movable->pdata[i]);
}
