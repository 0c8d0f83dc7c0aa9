/* Shared by the requests that look into one module's bitcode. */
#pragma once

#include "app/worker/llvm.h"
#include "core/backend/workers/facts.h"

LLVMModuleRef lts_load_bitcode(GBytes *bitcode, GError **error);

static inline gboolean lts_is_call(LLVMValueRef value) {
  return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

/* These add a field to a block of facts. The text ends after `length` bytes, or at a NUL. */
void lts_block_add_text(GString *block, const char *text, gsize length);
void lts_block_add_number(GString *block, guint number);
/* Adds the records of the function's calls. `owners` leads from a subprogram to its function. */
void lts_block_add_sites(GString *block, LLVMValueRef function, GHashTable *owners);

/* For each block in a loop, how many loops it is in. */
GHashTable *lts_find_loop_depths(LLVMValueRef function);
