/* How often blocks run, by the profile that a function was compiled with. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fills `counts` with one for each block, in order. False if the function has no profile. */
bool lts_llvm_count_blocks(LLVMValueRef function, uint64_t *counts);

#ifdef __cplusplus
}
#endif
