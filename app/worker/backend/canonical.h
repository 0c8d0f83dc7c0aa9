#pragma once

#include "app/worker/llvm.h"

/* Changes an optimized module only in ways that the code generator cannot see. */
void lts_canonicalize(LLVMModuleRef module);
