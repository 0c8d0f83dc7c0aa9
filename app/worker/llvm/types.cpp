#include "app/worker/llvm/types.h"

#include <llvm/Analysis/TypeMetadataUtils.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <cstring>

using namespace llvm;

namespace {

Error load_part(LLVMContext &context, MemoryBufferRef file, size_t position,
                LLVMModuleRef *module) {
  auto parts = getBitcodeModuleList(file);
  if (!parts || position >= parts->size())
    return parts.takeError();
  auto part = (*parts)[position].getLazyModule(context, true, true);
  if (Error error = part ? (*part)->materializeMetadata() : part.takeError())
    return error;
  *module = wrap(part->release());
  return Error::success();
}

} // namespace

char *lts_llvm_load_part(LLVMContextRef context, const LtsLlvmFile *file, size_t position,
                         LLVMModuleRef *module) {
  *module = nullptr;
  StringRef bytes(static_cast<const char *>(file->data), file->size);
  Error error = load_part(*unwrap(context), {bytes, file->path}, position, module);
  return error ? strdup(toString(std::move(error)).c_str()) : nullptr;
}

void lts_llvm_list_marked_calls(LLVMValueRef function,
                                void (*visit)(const LtsLlvmMarkedCall *call, void *user),
                                void *user) {
  std::optional<DominatorTree> tree;
  for (Instruction &instruction : instructions(unwrap<Function>(function))) {
    auto *mark = dyn_cast<IntrinsicInst>(&instruction);
    Intrinsic::ID id = mark ? mark->getIntrinsicID() : Intrinsic::not_intrinsic;
    bool is_test = id == Intrinsic::type_test || id == Intrinsic::public_type_test;
    if (!is_test && id != Intrinsic::type_checked_load &&
        id != Intrinsic::type_checked_load_relative)
      continue;
    if (!tree)
      tree.emplace(*unwrap<Function>(function));
    SmallVector<DevirtCallSite, 1> calls;
    SmallVector<CallInst *, 1> assumptions;
    SmallVector<Instruction *, 1> pointers;
    SmallVector<Instruction *, 1> checks;
    bool has_other_uses = false;
    if (is_test)
      findDevirtualizableCallsForTypeTest(calls, assumptions, mark, *tree);
    else
      findDevirtualizableCallsForTypeCheckedLoad(calls, pointers, checks, has_other_uses, mark,
                                                 *tree);
    for (const DevirtCallSite &site : calls) {
      LtsLlvmMarkedCall call{wrap(&site.CB), wrap(mark->getArgOperand(is_test ? 1 : 2)),
                             site.Offset, id == Intrinsic::public_type_test};
      visit(&call, user);
    }
  }
}

LLVMValueRef lts_llvm_strip_offsets(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  APInt sum(layout.getIndexTypeSizeInBits(unwrap(pointer)->getType()), 0);
  Value *start = unwrap(pointer)->stripAndAccumulateConstantOffsets(layout, sum, true, true);
  *offset += sum.getSExtValue();
  return wrap(start);
}
