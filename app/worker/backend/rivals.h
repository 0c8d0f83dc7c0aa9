#pragma once

#include "app/worker/llvm.h"

/* The rivals in optimized IR, as core/backend/reuse/rivals.h describes them. NULL if there are
 * none. */
GBytes *lts_rivals_list(LLVMModuleRef module);
