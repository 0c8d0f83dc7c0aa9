/* What stands behind LLVM's "conflicting attributes". */
#pragma once

#include "app/worker/llvm/advisor.h"
#include "core/backend/workers/outcome.h"

/* Its texts are kept in `text`. */
LtsConflict lts_conflict_find(LtsLlvmCall *call, LLVMValueRef caller, LLVMValueRef callee,
                              GStringChunk *text);
