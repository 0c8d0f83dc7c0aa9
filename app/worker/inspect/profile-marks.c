#include "core/backend/workers/profile-marks.h"
#include "app/worker/llvm.h"
#include "app/worker/requests.h"
#include "core/summary/module.h"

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

GVariant *lts_serve_profile_marks(GVariant *request, GError **error) {
  g_autofree char *path = NULL;
  g_autoptr(GVariant) packed = NULL;
  g_variant_get(request, LTS_MARKS_REQUEST_FORMAT, &path, &packed);
  LtsBitcode place = {0};
  memcpy(&place, g_variant_get_data(packed), MIN(sizeof place, g_variant_get_size(packed)));
  GBytes *bitcode = lts_bitcode_load(path, &place, error);
  if (!bitcode)
    return NULL;
  LtsLlvmListener listener = {0};
  LLVMContextRef context = lts_llvm_create_context(&listener);
  LtsLlvmFile file = {"module", g_bytes_get_data(bitcode, NULL), place.size};
  LLVMModuleRef module = NULL;
  if (!lts_llvm_check(lts_llvm_load(context, &file, &module), error))
    return NULL;
  g_autoptr(GStrvBuilder) counted = g_strv_builder_new();
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (has_entry_count(context, next))
      g_strv_builder_add(counted, lts_llvm_get_name(next));
  g_auto(GStrv) names = g_strv_builder_end(counted);
  return g_variant_new(LTS_MARKS_RESULT_FORMAT, read_summary(module, "TotalCount"),
                       read_summary(module, "NumFunctions"), names);
}
