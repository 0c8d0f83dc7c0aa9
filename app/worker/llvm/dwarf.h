/* Where inlined code is in an object, by LLVM's reader of DWARF. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A function at depth 0 or, below it, one inlined call. Its children follow it. */
typedef struct {
  unsigned depth;
  const char *linkage_name; /* Each may be NULL. Line tables alone have only the second. */
  const char *name;
  unsigned line; /* Of the call. */
  unsigned column;
  uint64_t section; /* Where its code begins. */
  uint64_t offset;
  uint64_t bytes;
} LtsLlvmScope;

typedef void (*LtsLlvmScopeFunc)(const LtsLlvmScope *scope, void *user);

/* Visits no scope below `max_depth`. */
void lts_llvm_list_scopes(const void *object, size_t size, unsigned max_depth,
                          LtsLlvmScopeFunc visit, void *user);

/* Whether the function has debug info that reaches the object. */
bool lts_llvm_has_line_table(LLVMValueRef function);

/* Gives one to each function that lacks it, with a line for each call. */
void lts_llvm_add_line_tables(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
