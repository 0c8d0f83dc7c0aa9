/* Shared by the requests that look into one module's bitcode. */
#pragma once

#include "app/worker/llvm/helpers.h"
#include "core/backend/workers/facts.h"

LLVMModuleRef lts_load_bitcode(GBytes *bitcode, GError **error);

static inline gboolean lts_is_call(LLVMValueRef value) {
  return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

/* NULL unless `node` is a metadata node with such an operand. */
LLVMValueRef lts_get_operand(LLVMValueRef node, unsigned position);
/* That operand's text, or "". */
const char *lts_get_text(LLVMValueRef node, unsigned position);
/* The function whose source has that location, and its linker's name. Line tables alone have only
 * the plain name. */
LLVMValueRef lts_find_subprogram(LLVMContextRef context, LLVMMetadataRef location);
const char *lts_get_subprogram_name(LLVMValueRef subprogram);

/* Adds an LtsSiteFacts for the function's calls. `owners` leads from a subprogram to its function.
 */
void lts_add_sites(GArray *sites, LLVMValueRef function, GHashTable *owners);

/* For each block in a loop, how many loops it is in. */
GHashTable *lts_find_loop_depths(LLVMValueRef function);
