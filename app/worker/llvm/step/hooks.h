/* Between the bridge's own files: has LLVM's pipelines hand each step to `steps.take`. */
#pragma once

#include "app/worker/llvm/bridge.h"

#include <llvm/IR/PassManager.h>

namespace llvm::legacy {
class PassManager;
}

namespace lts {

void hook_function_pipelines(llvm::ModulePassManager &passes, const LtsLlvmSteps &steps);

/* Before the code generator's own passes are added. */
void hook_code_generator(llvm::legacy::PassManager &passes, const LtsLlvmSteps &steps);

} // namespace lts
