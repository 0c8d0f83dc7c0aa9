/* What LLVM's C API lacks for reading vtables and the marks on virtual calls. */
#pragma once

#include "app/worker/llvm/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Loads the file's module at that position without the bodies of its functions. A split unit has
 * two. Past the last, `module` is set to NULL. */
char *lts_llvm_load_part(LLVMContextRef context, const LtsLlvmFile *file, size_t position,
                         LLVMModuleRef *module);

/* A call that devirtualization would look at. */
typedef struct {
  LLVMValueRef call;
  LLVMValueRef type; /* Metadata. */
  uint64_t offset;
  bool is_public;
} LtsLlvmMarkedCall;

void lts_llvm_list_marked_calls(LLVMValueRef function,
                                void (*visit)(const LtsLlvmMarkedCall *call, void *user),
                                void *user);

/* Adds the constant offsets that lead to `pointer` to `offset`, and returns where they start. */
LLVMValueRef lts_llvm_strip_offsets(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);

#ifdef __cplusplus
}
#endif
