/* Reads from the IR what core/backend/workers/classes.h describes. */
#pragma once

#include "app/worker/inspect/facts.h"

/* From each of the function's calls that is marked for devirtualization to its LtsClassTag array.
 */
GHashTable *lts_find_marked_calls(LLVMValueRef function);

/* Fills in the dispatch of a call through a pointer, and returns whether the call is virtual. */
gboolean lts_read_dispatch(LLVMValueRef call, GHashTable *marked, LtsDispatch *dispatch);

gboolean lts_has_vtables_flag(LLVMModuleRef module);

const char *lts_format_signature(LLVMTypeRef type);

/* The class of a vtable or of a type's name, as the source has it; empty if it is not mangled. */
const char *lts_name_class(const char *mangled);
