/* The inliner's decisions in lld's own run of full LTO, from the file of remarks that it wrote. */
#include "app/worker/inline/decisions.h"
#include "app/worker/requests.h"

#include <llvm-c/Remarks.h>

static LtsLlvmText read_text(LLVMRemarkStringRef text) {
  return (LtsLlvmText){LLVMRemarkStringGetData(text), LLVMRemarkStringGetLen(text)};
}

static void add_remark(LtsDecisionLog *log, LLVMRemarkEntryRef entry) {
  g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(LtsLlvmArgument));
  for (LLVMRemarkArgRef next = LLVMRemarkEntryGetFirstArg(entry); next;
       next = LLVMRemarkEntryGetNextArg(next, entry)) {
    LtsLlvmArgument argument = {read_text(LLVMRemarkArgGetKey(next)),
                                read_text(LLVMRemarkArgGetValue(next))};
    g_array_append_val(arguments, argument);
  }
  LtsLlvmRemark remark = {.name = read_text(LLVMRemarkEntryGetRemarkName(entry)),
                          .arguments = (const LtsLlvmArgument *)arguments->data,
                          .n_arguments = arguments->len};
  LLVMRemarkDebugLocRef place = LLVMRemarkEntryGetDebugLoc(entry);
  if (place) {
    remark.file = read_text(LLVMRemarkDebugLocGetSourceFilePath(place));
    remark.line = LLVMRemarkDebugLocGetSourceLine(place);
    remark.column = LLVMRemarkDebugLocGetSourceColumn(place);
  }
  lts_decision_log_add_remark(&remark, log);
}

gboolean lts_serve_remarks(gconstpointer request, gpointer answer, GError **error) {
  g_autoptr(GMappedFile) file =
      g_mapped_file_new(((const LtsRemarksRequest *)request)->path, FALSE, error);
  if (!file)
    return FALSE;
  LtsRecorder *recorder = lts_recorder_new();
  static const LtsCompileRequest no_job;
  LtsDecisionLog *log = lts_decision_log_new(recorder, &no_job);
  /* Without a remark, the file is empty, which is no YAML. */
  if (g_mapped_file_get_length(file) > 0) {
    LLVMRemarkParserRef parser = LLVMRemarkParserCreateYAML(g_mapped_file_get_contents(file),
                                                            g_mapped_file_get_length(file));
    for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));
         LLVMRemarkEntryDispose(entry))
      add_remark(log, entry);
    if (LLVMRemarkParserHasError(parser))
      return lts_fail(error, LTS_ERROR_TOOL, "%s", LLVMRemarkParserGetErrorMessage(parser));
  }
  ((LtsBlob *)answer)->bytes = lts_outcome_pack(lts_recorder_get_outcome(recorder));
  return TRUE;
}
