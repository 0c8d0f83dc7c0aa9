#include "app/worker/rivals.h"

#include "core/backend/literals.h"
#include "core/base/order.h"

#include <string.h>

/* `groups` leads from a function to the names of the variables that it computes something from. */
static void add_users(GHashTable *groups, LLVMValueRef value, const char *name) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAConstantExpr(user))
      add_users(groups, user, name);
    if (!LLVMIsAInstruction(user) || !LLVMGetFirstUse(user))
      continue;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
    GPtrArray *group = g_hash_table_lookup(groups, function);
    if (!group)
      g_hash_table_insert(groups, function, group = g_ptr_array_new());
    if (group->len == 0 || group->pdata[group->len - 1] != name)
      g_ptr_array_add(group, (gpointer)name);
  }
}

static gboolean is_at_stake(const GPtrArray *group) {
  for (guint i = 0; group && group->len > 1 && i < group->len; i++) {
    g_autofree char *stem = lts_name_dup_numbered_stem(group->pdata[i]);
    if (stem)
      return TRUE;
  }
  return FALSE;
}

GBytes *lts_rivals_list(LLVMModuleRef module) {
  g_autoptr(GHashTable) groups =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  for (LLVMValueRef next = LLVMGetFirstGlobal(module); next; next = LLVMGetNextGlobal(next)) {
    LLVMLinkage linkage = LLVMGetLinkage(next);
    if (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage)
      add_users(groups, next, lts_llvm_get_name(next));
  }
  g_autoptr(GString) text = g_string_new(NULL);
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
    GPtrArray *group = g_hash_table_lookup(groups, next);
    if (!is_at_stake(group))
      continue;
    g_ptr_array_sort(group, lts_compare_texts);
    for (guint i = 0; i < group->len; i++)
      g_string_append_len(text, group->pdata[i], (gssize)strlen(group->pdata[i]) + 1);
    g_string_append_c(text, '\0');
  }
  return text->len > 0 ? g_string_free_to_bytes(g_steal_pointer(&text)) : NULL;
}
