/* Small things that the worker's uses of LLVM share. */
#pragma once

#include "app/worker/llvm/bridge.h"
#include "core/base/error.h"

#include <llvm-c/Core.h>

/* Turns the message of a failed call into `error`, and frees it. TRUE if there is none. */
gboolean lts_llvm_check(char *message, GError **error);

/* An LtsLlvmSink that appends to a GString. */
void lts_llvm_append(const char *data, size_t size, void *string);

/* The value of its last argument with that key; empty if there is none. */
LtsLlvmText lts_llvm_find_argument(const LtsLlvmRemark *remark, const char *key);

char *lts_llvm_dup_text(LtsLlvmText text);

const char *lts_llvm_get_name(LLVMValueRef value);

gboolean lts_llvm_is_local(LLVMValueRef global);

/* The module's functions, variables and aliases, as LLVMValueRef. */
GPtrArray *lts_llvm_list_globals(LLVMModuleRef module);
/* The names of those with internal linkage. */
GStrv lts_llvm_list_statics(LLVMModuleRef module);

#define LTS_ON_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

static inline unsigned lts_llvm_get_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}
