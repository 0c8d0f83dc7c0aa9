/* Writes down a backend's LtsCodeFacts. It only listens and reads, so the code stays as it is. */
#pragma once

#include "app/worker/backend/recorder.h"

typedef struct LtsCodeLog LtsCodeLog;

/* The passes whose remarks it wants. A pragma takes the name off the vectorizer's. */
#define LTS_CODE_LOG_PASSES "loop-vectorize", "prologepilog", ""

LtsCodeLog *lts_code_log_new(LtsRecorder *recorder);
/* With the module as it is after importing. */
void lts_code_log_begin(LtsCodeLog *log, LLVMModuleRef module);
/* Returns whether the remark was one for it. */
gboolean lts_code_log_add_remark(LtsCodeLog *log, const LtsLlvmRemark *remark);
/* With the module as the code generator gets it. */
void lts_code_log_inspect(LtsCodeLog *log, LLVMModuleRef module);
/* Once the recorder has the decisions and the object. Returns the facts, packed. `is_split` says
 * that most of the debug info is in another file. */
GBytes *lts_code_log_finish(LtsCodeLog *log, GBytes *object, gboolean is_split);
