/* LLVM's scalar evolution sees through arithmetic, and takes any other value for an unknown. To
 * order two unknowns it compares their operands, and those operands' own. So a global counts if
 * arithmetic is done on a value that is at most two other instructions away from it.
 */
#include "app/worker/backend/rivals.h"

#include "core/backend/plan/literals.h"
#include "core/base/order.h"
#include "core/formats/promotion.h"

#include <string.h>

#define MOST_UNKNOWNS 2
/* Beyond this we stop looking, and take the global for a rival. */
#define LONGEST_PATH 8

static gboolean is_plain_constant(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) || LLVMIsAConstantPointerNull(value);
}

static gboolean is_arithmetic(LLVMValueRef instruction) {
  if (LLVMIsAICmpInst(instruction))
    return !is_plain_constant(LLVMGetOperand(instruction, 1));
  if (LLVMIsAIntrinsicInst(instruction))
    return LLVMGetFirstUse(instruction) != NULL;
  return LLVMIsABinaryOperator(instruction) || LLVMIsAGetElementPtrInst(instruction);
}

static gboolean leads_to_arithmetic(LLVMValueRef instruction, int n_unknowns, int length) {
  if (is_arithmetic(instruction) || length > LONGEST_PATH)
    return TRUE;
  n_unknowns += !LLVMIsACastInst(instruction) && !LLVMIsAPHINode(instruction) &&
                !LLVMIsASelectInst(instruction);
  for (LLVMUseRef use = LLVMGetFirstUse(instruction); use && n_unknowns <= MOST_UNKNOWNS;
       use = LLVMGetNextUse(use))
    if (leads_to_arithmetic(LLVMGetUser(use), n_unknowns, length + 1))
      return TRUE;
  return FALSE;
}

/* `groups` leads from a function to the names of its rivals. */
static void add_users(GHashTable *groups, LLVMValueRef value, const char *name) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAConstantExpr(user))
      add_users(groups, user, name);
    if (!LLVMIsAInstruction(user))
      continue;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
    GPtrArray *group = g_hash_table_lookup(groups, function);
    if ((group && group->pdata[group->len - 1] == name) || !leads_to_arithmetic(user, 0, 0))
      continue;
    if (!group)
      g_hash_table_insert(groups, function, group = g_ptr_array_new());
    g_ptr_array_add(group, (gpointer)name);
  }
}

/* A sorted group is at stake if it has a literal, or two names that differ only in digits. */
static gboolean is_at_stake(const GPtrArray *group) {
  for (guint i = 0; group->len > 1 && i < group->len; i++) {
    const char *name = group->pdata[i];
    const char *promotion = g_strrstr(name, LTS_PROMOTION);
    g_autofree char *stem = lts_name_dup_numbered_stem(name);
    if (stem || (promotion && i > 0 &&
                 strncmp(name, group->pdata[i - 1],
                         (gsize)(promotion - name) + strlen(LTS_PROMOTION)) == 0))
      return TRUE;
  }
  return FALSE;
}

GBytes *lts_rivals_list(LLVMModuleRef module) {
  g_autoptr(GHashTable) groups =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  for (guint i = 0; i < globals->len; i++) {
    LLVMValueRef global = globals->pdata[i];
    const char *name = lts_llvm_get_name(global);
    /* LLVM ignores the names of statics, and never compares a function's with a variable's. */
    if (!lts_llvm_is_local(global) && (!LLVMIsAFunction(global) || strstr(name, LTS_PROMOTION)))
      add_users(groups, global, name);
  }
  g_autoptr(GString) text = g_string_new(NULL);
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
    GPtrArray *group = g_hash_table_lookup(groups, next);
    if (group)
      g_ptr_array_sort(group, lts_compare_texts);
    if (!group || !is_at_stake(group))
      continue;
    for (guint i = 0; i < group->len; i++)
      g_string_append_len(text, group->pdata[i], (gssize)strlen(group->pdata[i]) + 1);
    g_string_append_c(text, '\0');
  }
  return text->len > 0 ? g_string_free_to_bytes(g_steal_pointer(&text)) : NULL;
}
