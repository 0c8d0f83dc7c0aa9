#include "app/worker/llvm/counts.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>

using namespace llvm;

bool lts_llvm_count_blocks(LLVMValueRef function, uint64_t *counts) {
  Function &body = *unwrap<Function>(function);
  if (!body.getEntryCount())
    return false;
  DominatorTree dominators(body);
  LoopInfo loops(dominators);
  BranchProbabilityInfo probabilities(body, loops);
  BlockFrequencyInfo frequencies(body, probabilities, loops);
  for (const BasicBlock &block : body)
    *counts++ = frequencies.getBlockProfileCount(&block).value_or(0);
  return true;
}
