/* Records each decision of the inliner whole. LLVM's remark says what was decided; the weighing
 * that we make just before says why. */
#pragma once

#include "app/worker/backend/recorder.h"
#include "core/backend/workers/requests.h"

typedef struct LtsDecisionLog LtsDecisionLog;

/* Takes a seat beside the advisor of this process's backend. It borrows both. */
LtsDecisionLog *lts_decision_log_new(LtsRecorder *recorder, const LtsCompileRequest *job);

/* For LtsLlvmListener; `data` is the log. */
#define LTS_DECISION_LOG_PASSES "inline", "sample-profile-inline"
void lts_decision_log_add_remark(const LtsLlvmRemark *remark, void *data);

/* With the module as the code generator gets it. */
void lts_decision_log_finish(LtsDecisionLog *log, LLVMModuleRef module);
