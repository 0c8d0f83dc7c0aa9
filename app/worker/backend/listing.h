/* One function's text, cut from a module or its assembly. `name` is without `.llvm.N`. */
#pragma once

#include "app/worker/backend/recorder.h"

GString *lts_listing_from_module(LLVMModuleRef module, const char *name, LtsRecorder *recorder);
GString *lts_listing_from_assembly(const char *assembly, const char *name, LtsRecorder *recorder);
