/* Takes parts of a module into modules of their own, at a cost that the rest does not add to. */
#include "app/worker/llvm/bridge.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <cstring>

using namespace llvm;

namespace {

/* Declares in the new module each global that mapping comes upon. */
class Extractor final : public ValueMaterializer {
public:
  explicit Extractor(const Module &source) : part(new Module("", source.getContext())) {}

  Value *materialize(Value *value) override {
    if (auto *function = dyn_cast<Function>(value))
      return declare(*function);
    if (auto *variable = dyn_cast<GlobalVariable>(value))
      return declare(*variable);
    auto *alias = dyn_cast<GlobalValue>(value);
    return alias ? declare_alias(*alias) : nullptr;
  }

  LLVMModuleRef finish() {
    while (!with_metadata.empty())
      mapper.remapGlobalObjectMetadata(*with_metadata.pop_back_val());
    return wrap(part);
  }

  Module *part;
  ValueToValueMapTy map;
  ValueMapper mapper{map, RF_IgnoreMissingLocals, nullptr, this};

private:
  Function *declare(const Function &from) {
    Function *to = Function::Create(from.getFunctionType(), from.getLinkage(),
                                    from.getAddressSpace(), from.getName(), part);
    to->copyAttributesFrom(&from);
    to->setPersonalityFn(nullptr);
    to->setPrefixData(nullptr);
    to->setPrologueData(nullptr);
    if (from.isDeclaration())
      copy_metadata(from, to);
    return to;
  }

  GlobalVariable *declare(const GlobalVariable &from) {
    auto *to = new GlobalVariable(*part, from.getValueType(), from.isConstant(), from.getLinkage(),
                                  nullptr, from.getName(), nullptr, from.getThreadLocalMode(),
                                  from.getAddressSpace());
    to->copyAttributesFrom(&from);
    copy_metadata(from, to);
    return to;
  }

  GlobalAlias *declare_alias(const GlobalValue &from) const {
    GlobalAlias *to =
        GlobalAlias::create(from.getValueType(), from.getAddressSpace(), from.getLinkage(),
                            from.getName(), PoisonValue::get(from.getType()), part);
    to->setVisibility(from.getVisibility());
    to->setDSOLocal(from.isDSOLocal());
    to->setUnnamedAddr(from.getUnnamedAddr());
    to->setThreadLocalMode(from.getThreadLocalMode());
    return to;
  }

  void copy_metadata(const GlobalObject &from, GlobalObject *to) {
    to->copyMetadata(&from, 0);
    with_metadata.push_back(to);
  }

  SmallVector<GlobalObject *> with_metadata; /* Which still leads into the source. */
};

/* Moving a body, as importing does, keeps the order of its use lists. */
void move_body(Function &from, Function &to) {
  if (from.hasPersonalityFn())
    to.setPersonalityFn(from.getPersonalityFn());
  if (from.hasPrefixData())
    to.setPrefixData(from.getPrefixData());
  if (from.hasPrologueData())
    to.setPrologueData(from.getPrologueData());
  to.copyMetadata(&from, 0);
  from.clearMetadata();
  to.stealArgumentListFrom(from);
  to.splice(to.end(), &from);
}

} // namespace

char *lts_llvm_extract(LLVMValueRef definition, LLVMModuleRef *part) {
  auto *from = unwrap<GlobalValue>(definition);
  if (Error error = from->materialize())
    return strdup(toString(std::move(error)).c_str());
  Extractor extractor(*from->getParent());
  Value *to = extractor.mapper.mapValue(*from);
  if (auto *function = dyn_cast<Function>(from); function && !function->isDeclaration()) {
    move_body(*function, *cast<Function>(to));
    extractor.mapper.remapFunction(*cast<Function>(to));
  } else if (auto *variable = dyn_cast<GlobalVariable>(from);
             variable && variable->hasInitializer()) {
    cast<GlobalVariable>(to)->setInitializer(
        extractor.mapper.mapConstant(*variable->getInitializer()));
  } else if (auto *alias = dyn_cast<GlobalAlias>(from)) {
    cast<GlobalAlias>(to)->setAliasee(extractor.mapper.mapConstant(*alias->getAliasee()));
  }
  *part = extractor.finish();
  return nullptr;
}

LLVMModuleRef lts_llvm_extract_rest(LLVMModuleRef source) {
  const Module &from = *unwrap(source);
  Extractor extractor(from);
  extractor.part->setSourceFileName(from.getSourceFileName());
  extractor.part->setTargetTriple(from.getTargetTriple());
  extractor.part->setDataLayout(from.getDataLayout());
  extractor.part->setModuleInlineAsm(from.getModuleInlineAsm());
  for (const NamedMDNode &list : from.named_metadata())
    for (const MDNode *node : list.operands())
      extractor.part->getOrInsertNamedMetadata(list.getName())
          ->addOperand(extractor.mapper.mapMDNode(*node));
  return extractor.finish();
}
