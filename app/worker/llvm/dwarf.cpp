#include "app/worker/llvm/dwarf.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ObjectFile.h>

using namespace llvm;

namespace {

void ignore(Error error) {
  consumeError(std::move(error));
}

/* False if it has no code. */
bool describe(const DWARFDie &entry, LtsLlvmScope &scope) {
  auto ranges = expectedToOptional(entry.getAddressRanges());
  if (!ranges || ranges->empty())
    return false;
  scope.section = ranges->front().SectionIndex;
  scope.offset = ranges->front().LowPC;
  for (const DWARFAddressRange &range : *ranges)
    scope.bytes += range.HighPC - range.LowPC;
  if (scope.depth > 0) {
    scope.linkage_name = entry.getLinkageName();
    scope.name = scope.linkage_name ? nullptr : entry.getShortName();
    scope.line = dwarf::toUnsigned(entry.find(dwarf::DW_AT_call_line), 0);
    scope.column = dwarf::toUnsigned(entry.find(dwarf::DW_AT_call_column), 0);
  }
  return true;
}

} // namespace

void lts_llvm_list_scopes(const void *object, size_t size, unsigned max_depth,
                          LtsLlvmScopeFunc visit, void *user) {
  auto file = expectedToOptional(object::ObjectFile::createObjectFile(
      {StringRef(static_cast<const char *>(object), size), ""}));
  if (!file)
    return;
  auto context = DWARFContext::create(**file, DWARFContext::ProcessDebugRelocations::Process,
                                      nullptr, "", ignore, ignore);
  for (const auto &unit : context->compile_units()) {
    /* For each entry, the depth that a call within it has; 0 outside the code of functions. */
    std::vector<unsigned> depths(unit->getNumDIEs());
    for (unsigned i = 1; i < depths.size(); i++) {
      DWARFDie entry = unit->getDIEAtIndex(i);
      unsigned depth = depths[entry.getDebugInfoEntry()->getParentIdx().value_or(0)];
      LtsLlvmScope scope{};
      if (entry.getTag() == dwarf::DW_TAG_inlined_subroutine && depth > 0 && depth <= max_depth)
        scope.depth = depth;
      else if (entry.getTag() == dwarf::DW_TAG_lexical_block)
        depths[i] = depth;
      if ((scope.depth > 0 || (entry.isSubprogramDIE() && depth == 0)) && describe(entry, scope)) {
        visit(&scope, user);
        depths[i] = scope.depth + 1;
      }
    }
  }
}

bool lts_llvm_has_line_table(LLVMValueRef function) {
  const DISubprogram *own = unwrap<Function>(function)->getSubprogram();
  const DICompileUnit *unit = own ? own->getUnit() : nullptr;
  return unit && (unit->getEmissionKind() == DICompileUnit::FullDebug ||
                  unit->getEmissionKind() == DICompileUnit::LineTablesOnly);
}

void lts_llvm_add_line_tables(LLVMModuleRef module) {
  Module &whole = *unwrap(module);
  DIBuilder builder(whole);
  DIFile *file = builder.createFile("lines", "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", true, "", 0, "",
                            DICompileUnit::LineTablesOnly);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  unsigned line = 0;
  for (Function &function : whole) {
    if (function.isDeclaration() || lts_llvm_has_line_table(wrap(&function)))
      continue;
    stripDebugInfo(function);
    line++;
    DISubprogram *own = builder.createFunction(file, function.getName(), "", file, line, type, line,
                                               DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(own);
    for (Instruction &next : instructions(function))
      next.setDebugLoc(DILocation::get(whole.getContext(), line += isa<CallBase>(next), 1, own));
  }
  builder.finalize();
  if (!whole.getModuleFlag("Debug Info Version"))
    whole.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}
