/* What an instrumentation profile has left in a module. */
#include "app/worker/inspect/facts.h"
#include "app/worker/requests.h"

#include <string.h>

static GPtrArray *list_operands(LLVMValueRef node) {
  GPtrArray *operands = g_ptr_array_new();
  if (node && LLVMIsAMDNode(node)) {
    g_ptr_array_set_size(operands, (int)LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, (LLVMValueRef *)operands->pdata);
  }
  return operands;
}

static gboolean is_text(LLVMValueRef value, const char *text) {
  unsigned size = 0;
  const char *data = value ? LLVMGetMDString(value, &size) : NULL;
  return data && size == strlen(text) && memcmp(data, text, size) == 0;
}

/* The summary is a module flag: a list of pairs, each of a name and a figure. */
static guint64 read_summary(LLVMModuleRef module, const char *name) {
  LLVMMetadataRef flag = LLVMGetModuleFlag(module, "ProfileSummary", strlen("ProfileSummary"));
  g_autoptr(GPtrArray) pairs =
      list_operands(flag ? LLVMMetadataAsValue(LLVMGetModuleContext(module), flag) : NULL);
  for (guint i = 0; i < pairs->len; i++) {
    g_autoptr(GPtrArray) pair = list_operands(pairs->pdata[i]);
    if (pair->len == 2 && is_text(pair->pdata[0], name) && LLVMIsAConstantInt(pair->pdata[1]))
      return LLVMConstIntGetZExtValue(pair->pdata[1]);
  }
  return 0;
}

/* Either kind of instrumentation gives an entry count, be it zero, exactly if the hash matches. */
static gboolean has_entry_count(LLVMContextRef context, LLVMValueRef function) {
  unsigned kind = LLVMGetMDKindIDInContext(context, "prof", strlen("prof"));
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
  for (unsigned i = 0; i < count; i++) {
    if (LLVMValueMetadataEntriesGetKind(entries, i) != kind)
      continue;
    g_autoptr(GPtrArray) operands = list_operands(
        LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i)));
    return operands->len > 0 && is_text(operands->pdata[0], "function_entry_count");
  }
  return FALSE;
}

gboolean lts_serve_profile_marks(gconstpointer request, gpointer answer, GError **error) {
  GBytes *bitcode = ((const LtsBlob *)request)->bytes;
  if (!bitcode)
    return lts_fail(error, LTS_ERROR_NOT_FOUND, _("its bitcode is no longer in the cache"));
  LLVMModuleRef module = lts_load_bitcode(bitcode, error);
  if (!module)
    return FALSE;
  g_autoptr(GStrvBuilder) counted = g_strv_builder_new();
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (has_entry_count(LLVMGetModuleContext(module), next))
      g_strv_builder_add(counted, lts_llvm_get_name(next));
  *(LtsProfileMarks *)answer =
      (LtsProfileMarks){read_summary(module, "TotalCount"), read_summary(module, "NumFunctions"),
                        (const char *const *)g_strv_builder_end(counted)};
  return TRUE;
}
