#pragma once

#include "app/worker/llvm.h"

/* The groups of rivals in optimized IR, as core/backend/literals.h describes them. NULL if none. */
GBytes *lts_rivals_list(LLVMModuleRef module);
