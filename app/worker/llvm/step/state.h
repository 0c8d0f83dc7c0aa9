/* Between the bridge's own files: what a step is made of. */
#pragma once

#include "app/worker/llvm/step/coding.h"

#include <llvm/IR/PassManager.h>

namespace llvm {
class MachineModuleInfo;
struct CGSCCUpdateResult;
} // namespace llvm

struct LtsLlvmStep {
  LtsLlvmStep(llvm::Function &function, unsigned pipeline, llvm::function_ref<bool()> run)
      : function(function), pipeline(pipeline), run(run), table(function.getContext()),
        body(function, table) {
    table.define(&function);
    table.first_new_atom = function.getContext().incNextDILocationAtomGroup();
  }

  llvm::Function &function;
  unsigned pipeline;
  llvm::function_ref<bool()> run;
  lts::Table table;
  lts::Body body;
  lts::Output text;
  bool changed = false;

  llvm::FunctionAnalysisManager *analyses = nullptr; /* In a pipeline. */
  const llvm::CGSCCUpdateResult *walk = nullptr;     /* In the inliner's walk. */
  llvm::MachineModuleInfo *machine = nullptr;        /* In the code generator. */
};
