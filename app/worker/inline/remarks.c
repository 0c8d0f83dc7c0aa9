/* What was inlined and devirtualized in lld's own run of full LTO, from its file of remarks. */
#include "app/worker/inline/decisions.h"
#include "app/worker/requests.h"
#include "core/summary/resolutions.h"

#include <llvm-c/Remarks.h>

static LtsLlvmText read_text(LLVMRemarkStringRef text) {
  return (LtsLlvmText){LLVMRemarkStringGetData(text), LLVMRemarkStringGetLen(text)};
}

static guint64 hash_name(LtsLlvmText text) {
  g_autofree char *name = lts_llvm_dup_text(text);
  return lts_merged_name_hash(name);
}

static void add_devirtualized(GArray *calls, const LtsLlvmRemark *remark) {
  static const struct {
    const char *name;
    LtsSlotKind slot;
    LtsResultKind result;
  } ways[] = {
      {"single-impl", LTS_SLOT_SINGLE_TARGET},
      {"branch-funnel", LTS_SLOT_BRANCH_FUNNEL},
      {"uniform-ret-val", .result = LTS_RESULT_UNIFORM},
      {"unique-ret-val", .result = LTS_RESULT_UNIQUE},
      {"virtual-const-prop", .result = LTS_RESULT_IN_TABLE},
      {"virtual-const-prop-1-bit", .result = LTS_RESULT_IN_TABLE},
  };
  g_autofree char *name = g_strndup(remark->name.data, remark->name.size);
  for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
    if (g_strcmp0(name, ways[i].name) != 0)
      continue;
    LtsRemarkedCall call = {hash_name(remark->function),
                            hash_name(lts_llvm_find_argument(remark, "FunctionName")),
                            remark->line,
                            remark->column,
                            ways[i].slot,
                            ways[i].result};
    g_array_append_val(calls, call);
  }
}

static void add_remark(LtsDecisionLog *log, GArray *devirtualized, LLVMRemarkEntryRef entry) {
  g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(LtsLlvmArgument));
  for (LLVMRemarkArgRef next = LLVMRemarkEntryGetFirstArg(entry); next;
       next = LLVMRemarkEntryGetNextArg(next, entry)) {
    LtsLlvmArgument argument = {read_text(LLVMRemarkArgGetKey(next)),
                                read_text(LLVMRemarkArgGetValue(next))};
    g_array_append_val(arguments, argument);
  }
  LtsLlvmRemark remark = {.name = read_text(LLVMRemarkEntryGetRemarkName(entry)),
                          .function = read_text(LLVMRemarkEntryGetFunctionName(entry)),
                          .arguments = (const LtsLlvmArgument *)arguments->data,
                          .n_arguments = arguments->len};
  LLVMRemarkDebugLocRef place = LLVMRemarkEntryGetDebugLoc(entry);
  if (place) {
    remark.file = read_text(LLVMRemarkDebugLocGetSourceFilePath(place));
    remark.line = LLVMRemarkDebugLocGetSourceLine(place);
    remark.column = LLVMRemarkDebugLocGetSourceColumn(place);
  }
  lts_decision_log_add_remark(&remark, log);
  add_devirtualized(devirtualized, &remark);
}

gboolean lts_serve_remarks(gconstpointer request, gpointer answer, GError **error) {
  g_autoptr(GMappedFile) file =
      g_mapped_file_new(((const LtsRemarksRequest *)request)->path, FALSE, error);
  if (!file)
    return FALSE;
  LtsRecorder *recorder = lts_recorder_new();
  static const LtsCompileRequest no_job;
  LtsDecisionLog *log = lts_decision_log_new(recorder, &no_job);
  GArray *devirtualized = g_array_new(FALSE, FALSE, sizeof(LtsRemarkedCall));
  /* Without a remark, the file is empty, which is no YAML. */
  if (g_mapped_file_get_length(file) > 0) {
    LLVMRemarkParserRef parser = LLVMRemarkParserCreateYAML(g_mapped_file_get_contents(file),
                                                            g_mapped_file_get_length(file));
    for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));
         LLVMRemarkEntryDispose(entry))
      add_remark(log, devirtualized, entry);
    if (LLVMRemarkParserHasError(parser))
      return lts_fail(error, LTS_ERROR_TOOL, "%s", LLVMRemarkParserGetErrorMessage(parser));
  }
  *(LtsRemarksAnswer *)answer =
      (LtsRemarksAnswer){lts_outcome_pack(lts_recorder_get_outcome(recorder)), devirtualized};
  return TRUE;
}
