#include "app/worker/llvm/step/state.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Target/TargetMachine.h>

using namespace lts;

namespace {

LtsLlvmText to_text(const Output &out) {
  return {out.bytes.data(), out.bytes.size()};
}

template <typename Put> LtsLlvmEncoding encode(LtsLlvmStep *step, Put put) {
  step->table.definitions.bytes.clear();
  step->text.bytes.clear();
  if (step->table.is_known)
    put(step->text);
  return {step->table.is_known, to_text(step->table.definitions), to_text(step->text)};
}

/* What a call of `callee` may do to a variable whose address is never taken. */
ModRefInfo ask_about_call(GlobalsAAResult &facts, Function &callee, GlobalValue &variable,
                          AAQueryInfo &query) {
  CallInst *call = CallInst::Create(&callee);
  ModRefInfo answer = facts.getModRefInfo(call, MemoryLocation::getBeforeOrAfter(&variable), query);
  call->deleteValue();
  return answer;
}

void put_alias_facts(Output &out, LtsLlvmStep &step, GlobalsAAResult &facts) {
  for (auto [allocation, variable] : facts.AllocsForIndirectGlobals) {
    const auto *instruction = dyn_cast<Instruction>(allocation);
    step.table.require(instruction && instruction->getFunction() != &step.function);
  }
  SmallVector<GlobalValue *> hidden;
  for (GlobalValue *global : step.table.globals) {
    if (isa<Function>(global))
      continue;
    out.put(facts.NonAddressTakenGlobals.contains(global), facts.IndirectGlobals.contains(global));
    if (facts.NonAddressTakenGlobals.contains(global))
      hidden.push_back(global);
  }
  AAResults others(step.analyses->getResult<TargetLibraryAnalysis>(step.function));
  SimpleAAQueryInfo query(others);
  for (GlobalValue *global : step.table.globals) {
    auto *callee = dyn_cast<Function>(global);
    if (!callee)
      continue;
    out.put(facts.getMemoryEffects(callee).toIntValue());
    for (GlobalValue *variable : hidden)
      out.put(ask_about_call(facts, *callee, *variable, query));
  }
}

template <typename Put> bool describe(LLVMContext &context, LtsLlvmSink sink, void *user, Put put) {
  Table table(context);
  Output text;
  put(text, table);
  Output whole;
  whole.put_text({table.definitions.bytes.data(), table.definitions.bytes.size()});
  whole.bytes.append(text.bytes);
  sink(whole.bytes.data(), whole.bytes.size(), user);
  return table.is_known && table.globals.empty();
}

} // namespace

void lts_llvm_set_knows(LtsLlvmKnows function) {
  knows = function;
}

LLVMValueRef lts_llvm_step_get_function(const LtsLlvmStep *step) {
  return wrap(&step->function);
}

unsigned lts_llvm_step_get_pipeline(const LtsLlvmStep *step) {
  return step->pipeline;
}

LtsLlvmEncoding lts_llvm_step_encode(LtsLlvmStep *step, LtsLlvmPiece piece) {
  return encode(step, [&](Output &out) {
    if (piece == LTS_LLVM_BODY)
      step->body.put_instructions(out);
    else if (piece == LTS_LLVM_ORDERS)
      step->body.put_orders(out);
    else
      step->body.put_assumptions(
          out, step->analyses ? step->analyses->getCachedResult<AssumptionAnalysis>(step->function)
                              : nullptr);
  });
}

size_t lts_llvm_step_count_globals(const LtsLlvmStep *step) {
  return step->table.globals.size();
}

LLVMValueRef lts_llvm_step_get_global(const LtsLlvmStep *step, size_t position) {
  return wrap(step->table.globals[position]);
}

LtsLlvmEncoding lts_llvm_step_encode_global(LtsLlvmStep *step, LLVMValueRef global) {
  return encode(step, [&](Output &out) {
    step->table.put_global(out, *unwrap<GlobalValue>(global), unwrap(global) == &step->function);
  });
}

LtsLlvmEncoding lts_llvm_step_encode_constant(LtsLlvmStep *step, LLVMValueRef constant) {
  return encode(step, [&](Output &out) { out.put(step->table.define(unwrap(constant))); });
}

LtsLlvmEncoding lts_llvm_step_encode_surroundings(LtsLlvmStep *step) {
  return encode(step, [&](Output &out) {
    if (step->machine) {
      /* The selection of instructions leaves them as the function before had them. */
      const TargetOptions &options = step->machine->getTarget().Options;
      out.put(options.NoInfsFPMath, options.NoNaNsFPMath, options.NoSignedZerosFPMath);
      /* With debug info anywhere in its module, even a function without any has unwind rules. */
      out.put(step->function.getParent()->debug_compile_units().empty());
    } else if (auto *facts =
                   step->analyses->getResult<ModuleAnalysisManagerFunctionProxy>(step->function)
                       .getCachedResult<GlobalsAA>(*step->function.getParent())) {
      put_alias_facts(out, *step, *facts);
    }
  });
}

void lts_llvm_step_list_analyses(const LtsLlvmStep *step, LtsLlvmSink sink, void *user) {
  if (!step->analyses)
    return;
  auto cached = step->analyses->AnalysisResultLists.find(&step->function);
  if (cached == step->analyses->AnalysisResultLists.end())
    return;
  for (const auto &[key, result] : cached->second) {
    StringRef name = step->analyses->lookUpPass(key).name();
    sink(name.data(), name.size(), user);
  }
}

uint64_t lts_llvm_step_digest_traces(const LtsLlvmStep *step) {
  SmallDenseSet<std::pair<const Value *, unsigned>, 32> used;
  for (const Instruction &instruction : instructions(step->function)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    for (const Use &use : instruction.operands())
      if (const auto *function = dyn_cast<Function>(use);
          function ? !function->isIntrinsic() : isa<Constant>(use) && use->hasUseList())
        used.insert({use, call && call->isCallee(&use)});
  }
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
  step->function.getAllMetadata(attachments);
  uint64_t digest =
      hash_combine(step->function.getAttributes().getRawPointer(), hash_combine_range(attachments));
  for (auto [constant, is_called] : used)
    digest += hash_combine(constant, is_called);
  return digest;
}

bool lts_llvm_step_leaves_dead_use(const LtsLlvmStep *step) {
  SmallPtrSet<const Value *, 32> used;
  for (const Instruction &instruction : instructions(step->function))
    for (const Value *operand : instruction.operands())
      if (isa<Constant>(operand))
        used.insert(operand->stripInBoundsConstantOffsets());
  return any_of(step->table.globals, [&](const GlobalValue *global) {
    return !global->hasAtLeastLocalUnnamedAddr() && !used.contains(global) &&
           any_of(global->users(), [](const User *user) {
             return isa<ConstantExpr>(user) && !cast<Constant>(user)->isConstantUsed();
           });
  });
}

bool lts_llvm_step_is_in_walk(const LtsLlvmStep *step) {
  return step->walk != nullptr;
}

bool lts_llvm_step_is_devirtualized(const LtsLlvmStep *step) {
  return step->walk && any_of(step->walk->IndirectVHs, [&](const auto &watched) {
           const auto *call = dyn_cast_or_null<CallBase>(static_cast<Value *>(watched.second));
           return call && call->getCalledFunction() && call->getFunction() == &step->function;
         });
}

bool lts_llvm_step_run(LtsLlvmStep *step) {
  step->table.is_result = true;
  return step->changed = step->run();
}

LtsLlvmEncoding lts_llvm_step_encode_code(LtsLlvmStep *step) {
  return encode(step, [&](Output &out) {
    put_machine_function(out, step->table, *step->machine->getMachineFunction(step->function));
  });
}

bool lts_llvm_step_prepare(LtsLlvmStep *step, LtsLlvmResult *result) {
  MachineModuleInfo *machine = step->machine;
  Input code(result->code);
  if (machine && !get_machine_frame(code, machine->getOrCreateMachineFunction(step->function))) {
    machine->deleteMachineFunctionFor(step->function);
    machine->NextFnNum--;
    return false;
  }
  result->code = code.get_rest();
  return true;
}

void lts_llvm_step_restore(LtsLlvmStep *step, const LtsLlvmResult *result) {
  Function &function = step->function;
  step->table.make(Input(result->definitions), result->globals);
  if (result->body.size > 0) {
    /* The analyses go first, since some of them watch instructions. */
    if (step->analyses)
      step->analyses->invalidate(function, PreservedAnalyses::none());
    step->body.get(Input(result->body));
  }
  if (Input assumptions(result->assumptions); !assumptions.is_empty() && assumptions.get())
    step->body.get_assumptions(assumptions,
                               step->analyses->getResult<AssumptionAnalysis>(function));
  if (MachineModuleInfo *machine = step->machine) {
    Input code(result->code);
    machine->getTarget().resetTargetOptions(function);
    get_machine_function(code, step->table, *machine->getMachineFunction(function));
  }
  step->changed = result->changed;
}

bool lts_llvm_step_number_place(const LtsLlvmStep *step, const LtsLlvmRemark *remark,
                                LtsLlvmPlace *place) {
  *place = {0, step->table.lines.lookup(remark->line)};
  unsigned n_files = 0;
  for (auto [position, file] : enumerate(step->table.files)) {
    if (file->getFilename() == StringRef(remark->file.data, remark->file.size)) {
      place->file = position + 1;
      n_files++;
    }
  }
  return (remark->line == 0 || place->line > 0) && (remark->file.size == 0 || n_files == 1);
}

void lts_llvm_step_set_place(const LtsLlvmStep *step, LtsLlvmPlace place, LtsLlvmRemark *remark) {
  StringRef file = place.file ? step->table.files[place.file - 1]->getFilename() : "";
  remark->file = {file.data(), file.size()};
  remark->line = place.line ? step->table.lines.begin()[place.line - 1].first : 0;
}

bool lts_llvm_describe_function(LLVMValueRef function, LtsLlvmSink sink, void *user) {
  return describe(unwrap(function)->getContext(), sink, user, [&](Output &out, Table &table) {
    table.is_result = true;
    table.put_global(out, *unwrap<Function>(function), false);
  });
}

bool lts_llvm_describe_metadata(LLVMMetadataRef node, LtsLlvmSink sink, void *user) {
  const auto *metadata = unwrap<MDNode>(node);
  return describe(metadata->getContext(), sink, user,
                  [&](Output &out, Table &table) { out.put(table.define(metadata)); });
}

LLVMValueRef lts_llvm_declare(LLVMModuleRef module, const char *name, LtsLlvmText description) {
  Table table(unwrap(module)->getContext());
  Input in(description);
  StringRef definitions = in.get_text();
  table.make(Input({definitions.data(), definitions.size()}), nullptr);
  Function *function = Function::Create(table.get<FunctionType>(in), GlobalValue::ExternalLinkage,
                                        name, unwrap(module));
  function->setAttributes(table.get_list(in));
  function->setCallingConv(in.get());
  function->setDSOLocal(in.get());
  function->setUnnamedAddr(in.get<GlobalValue::UnnamedAddr>());
  return wrap(function);
}

bool lts_llvm_is_address_taken(LLVMValueRef function) {
  return unwrap<Function>(function)->hasAddressTaken();
}

bool lts_llvm_hides_library_function(LLVMValueRef global) {
  const auto *value = unwrap<GlobalValue>(global);
  static const TargetLibraryInfoImpl library(value->getParent()->getTargetTriple());
  LibFunc named{};
  const auto *function = dyn_cast<Function>(value);
  return library.getLibFunc(value->getName(), named) &&
         !(function && !function->hasLocalLinkage() && library.getLibFunc(*function, named));
}

uint32_t *lts_llvm_get_name_counter(LLVMModuleRef module) {
  return &unwrap(module)->getValueSymbolTable().LastUnique;
}
