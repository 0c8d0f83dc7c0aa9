#pragma once

#include "app/worker/llvm.h"

/* Drops those attributes of the module's declarations that cannot change its object. */
void lts_drop_unread_callee_facts(LLVMModuleRef module);

/* Whether the function is declared here, and is none of LLVM's intrinsics. */
static inline gboolean lts_is_plain_declaration(LLVMValueRef function) {
  return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function);
}
