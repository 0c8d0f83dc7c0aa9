#include "app/worker/llvm/helpers.h"

#include <stdlib.h>

gboolean lts_llvm_check(char *message, GError **error) {
  if (!message)
    return TRUE;
  lts_fail(error, LTS_ERROR_TOOL, "%s", g_strchomp(message));
  free(message);
  return FALSE;
}

void lts_llvm_append(const char *data, size_t size, void *string) {
  g_string_append_len(string, data, (gssize)size);
}

LtsLlvmText lts_llvm_find_argument(const LtsLlvmRemark *remark, const char *key) {
  for (size_t i = remark->n_arguments; i-- > 0;) {
    const LtsLlvmArgument *argument = &remark->arguments[i];
    if (argument->key.size == strlen(key) && !strncmp(argument->key.data, key, argument->key.size))
      return argument->value;
  }
  return (LtsLlvmText){0};
}

/* An empty one may have no data. */
char *lts_llvm_dup_text(LtsLlvmText text) {
  return g_strndup(text.size ? text.data : "", text.size);
}

const char *lts_llvm_get_name(LLVMValueRef value) {
  size_t size;
  const char *name = LLVMGetValueName2(value, &size);
  if (size == 0)
    return "";
  return name[0] == '\1' ? name + 1 : name;
}

gboolean lts_llvm_is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

GPtrArray *lts_llvm_list_globals(LLVMModuleRef module) {
  GPtrArray *globals = g_ptr_array_new();
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    g_ptr_array_add(globals, next);
  for (LLVMValueRef next = LLVMGetFirstGlobal(module); next; next = LLVMGetNextGlobal(next))
    g_ptr_array_add(globals, next);
  for (LLVMValueRef next = LLVMGetFirstGlobalAlias(module); next;
       next = LLVMGetNextGlobalAlias(next))
    g_ptr_array_add(globals, next);
  return globals;
}

GStrv lts_llvm_list_statics(LLVMModuleRef module) {
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (guint i = 0; i < globals->len; i++)
    if (LLVMGetLinkage(globals->pdata[i]) == LLVMInternalLinkage)
      g_strv_builder_add(names, lts_llvm_get_name(globals->pdata[i]));
  return g_strv_builder_end(names);
}
