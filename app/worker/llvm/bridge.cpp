#include "app/worker/llvm/bridge.h"

#include "app/worker/llvm/pipeline.h"

#include <llvm-c/Target.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/LTO/LTO.h>
#include <llvm/LTO/LTOBackend.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TimeProfiler.h>

#include <cstring>

using namespace llvm;

namespace {

char *to_message(Error error) {
  return error ? strdup(toString(std::move(error)).c_str()) : nullptr;
}

LtsLlvmText to_text(StringRef text) {
  return {text.data(), text.size()};
}

MemoryBufferRef to_buffer(const LtsLlvmFile &file) {
  return {StringRef(static_cast<const char *>(file.data), file.size), file.path};
}

/* A file of a split LTO unit has two modules, of which a backend wants the thin one. */
Expected<BitcodeModule> open_module(const LtsLlvmFile &file) {
  auto modules = getBitcodeModuleList(to_buffer(file));
  if (!modules)
    return modules.takeError();
  return modules->size() == 1 ? modules->front() : lto::findThinLTOModule(to_buffer(file));
}

void switch_on(StringRef option) {
  cl::getRegisteredOptions()[option]->addOccurrence(0, option, "true");
}

class Handler final : public DiagnosticHandler {
public:
  explicit Handler(LtsLlvmListener *listener) : listener(listener) {}

  /* Passes then build their remarks. Asking for the inliner's by name would also make it count
   * every cost in full, which can change what it decides. */
  bool isAnyRemarkEnabled() const override {
    return listener->remark || DiagnosticHandler::isAnyRemarkEnabled();
  }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info)) {
      for (const char *const *pass = listener->passes; listener->remark && *pass; pass++)
        if (remark->getPassName() == *pass)
          report(*remark);
      if (!remark->isEnabled())
        return true;
    }
    listener->failed |= info.getSeverity() == DS_Error;
    listener->n_warnings += info.getSeverity() == DS_Warning;
    DiagnosticPrinterRawOStream printer(errs());
    errs() << LLVMContext::getDiagnosticMessagePrefix(info.getSeverity()) << ": ";
    if (const auto *source = dyn_cast<DiagnosticInfoSrcMgr>(&info);
        source && source->isInlineAsmDiag())
      errs() << source->getModuleName() << ' ';
    info.print(printer);
    errs() << '\n';
    return true;
  }

private:
  void report(const DiagnosticInfoOptimizationBase &from) const {
    SmallVector<LtsLlvmArgument, 16> arguments;
    for (const auto &argument : from.getArgs())
      arguments.push_back({to_text(argument.Key), to_text(argument.Val)});
    LtsLlvmRemark remark{};
    remark.pass = to_text(from.getPassName());
    remark.name = to_text(from.getRemarkName());
    remark.function = to_text(from.getFunction().getName());
    remark.arguments = arguments.data();
    remark.n_arguments = arguments.size();
    if (from.isLocationAvailable()) {
      StringRef file;
      from.getLocation(file, remark.line, remark.column);
      remark.file = to_text(file);
    }
    listener->remark(&remark, listener->user);
  }

  LtsLlvmListener *listener;
};

Error set_block_sections(TargetOptions &options, StringRef choice) {
  if (choice == "all") {
    options.BBSections = BasicBlockSection::All;
  } else if (!choice.empty() && choice != "none" && choice != "labels") {
    auto list = MemoryBuffer::getFile(choice);
    if (!list)
      return createFileError(choice, list.getError());
    options.BBSections = BasicBlockSection::List;
    options.BBSectionsFuncListBuf = std::move(*list);
  }
  return Error::success();
}

Error configure(lto::Config &to, const LtsLlvmConfig &from, const LtsLlvmOutput &output) {
  to.Options = codegen::InitTargetOptionsFromCodeGenFlags(Triple());
  to.Options.EmitAddrsig = true;
  to.Options.FunctionSections = to.Options.DataSections = true;
  to.Options.BBAddrMap = from.block_address_map;
  to.Options.UniqueBasicBlockSectionNames = from.unique_block_section_names;
  to.Options.MCOptions.AsmVerbose = output.assembly;
  to.RelocModel = codegen::getExplicitRelocModel();
  if (!to.RelocModel && from.relocation != LTS_RELOCATION_OF_MODULE)
    to.RelocModel = from.relocation == LTS_RELOCATION_PIC ? Reloc::PIC_ : Reloc::Static;
  to.CodeModel = codegen::getExplicitCodeModel();
  to.CPU = codegen::getCPUStr();
  to.MAttrs = codegen::getMAttrs();
  to.OptLevel = from.level;
  to.CGOptLevel = static_cast<CodeGenOptLevel>(from.codegen_level);
  to.CGFileType = output.assembly ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile;
  to.PTO.LoopVectorization = to.PTO.SLPVectorization = from.level > 1;
  to.DisableVerify = true;
  to.OptPipeline = StringRef(from.passes);
  to.AAPipeline = StringRef(from.alias_analyses);
  to.SampleProfile = StringRef(from.sample_profile);
  to.CSIRProfile = StringRef(from.cs_profile);
  to.RunCSIRInstr = from.cs_profile_generate;
  to.PGOWarnMismatch = from.pgo_warn_mismatch;
  to.SplitDwarfFile = StringRef(output.dwarf_name);
  to.SplitDwarfOutput = StringRef(output.dwarf_path);
  for (const char *const *plugin = from.pass_plugins; *plugin; plugin++)
    to.PassPlugins.emplace_back(*plugin);
  return set_block_sections(to.Options, from.block_sections);
}

/* `run` calls LLVM with the configuration, and with a stream for the code. */
char *run_steps(const LtsLlvmConfig &from, const LtsLlvmOutput &output, const LtsLlvmSteps &steps,
                const ModuleSummaryIndex *plan,
                function_ref<Error(const lto::Config &, AddStreamFn)> run) {
  lto::Config config;
  if (Error error = configure(config, from, output))
    return to_message(std::move(error));
  config.PostImportModuleHook = [&](unsigned, const Module &module) {
    return steps.imported(wrap(&module), steps.user);
  };
  config.PostOptModuleHook = [&](unsigned, const Module &module) {
    return steps.optimized(wrap(&module), steps.user);
  };
  lts::join_pipeline(config, plan, steps);
  SmallString<0> code;
  Error error = run(config, [&](unsigned, const Twine &) {
    return std::make_unique<CachedFileStream>(std::make_unique<raw_svector_ostream>(code));
  });
  if (!code.empty())
    steps.generated(code.data(), code.size(), steps.user);
  return to_message(std::move(error));
}

} // namespace

void lts_llvm_initialize(void) {
  static const codegen::RegisterCodeGenFlags flags;
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
}

bool lts_llvm_set_options(const char *const *options) {
  SmallVector<const char *> arguments{"LLVM"};
  for (; *options; options++)
    arguments.push_back(*options);
  return arguments.size() == 1 || cl::ParseCommandLineOptions(static_cast<int>(arguments.size()),
                                                              arguments.data(), "", &errs());
}

LLVMContextRef lts_llvm_create_context(LtsLlvmListener *listener) {
  auto *context = new LLVMContext;
  context->setDiscardValueNames(true);
  context->enableDebugTypeODRUniquing();
  context->setDiagnosticHandler(std::make_unique<Handler>(listener));
  return wrap(context);
}

char *lts_llvm_load(LLVMContextRef context, const LtsLlvmFile *file, LLVMModuleRef *module) {
  auto bitcode = open_module(*file);
  if (!bitcode)
    return to_message(bitcode.takeError());
  auto parsed = bitcode->parseModule(*unwrap(context));
  if (!parsed)
    return to_message(parsed.takeError());
  *module = wrap(parsed->release());
  return nullptr;
}

char *lts_llvm_load_again(LLVMContextRef context, const LtsLlvmFile *file, LLVMModuleRef *module) {
  switch_on("disable-auto-upgrade-debug-info");
  return lts_llvm_load(context, file, module);
}

char *lts_llvm_run_backend(const LtsLlvmConfig *config, const LtsLlvmOutput *output,
                           LLVMModuleRef module, const LtsLlvmFile *plan,
                           const LtsLlvmFile *sources, size_t n_sources,
                           const LtsLlvmSteps *steps) {
  auto index = getModuleSummaryIndex(to_buffer(*plan));
  if (!index)
    return to_message(index.takeError());
  MapVector<StringRef, BitcodeModule> modules;
  for (const LtsLlvmFile &source : ArrayRef(sources, n_sources)) {
    auto bitcode = open_module(source);
    if (!bitcode)
      return to_message(bitcode.takeError());
    modules.insert({source.path, *bitcode});
  }
  Module &own = *unwrap(module);
  DenseMap<StringRef, GVSummaryMapTy> defined;
  (*index)->collectDefinedGVSummariesPerModule(defined);
  FunctionImporter::ImportIDTable ids;
  FunctionImporter::ImportMapTy imports(ids);
  lto::initImportList(own, **index, imports);
  return run_steps(*config, *output, *steps, index->get(),
                   [&](const lto::Config &whole, const AddStreamFn &open) {
                     return lto::thinBackend(whole, 0, open, own, **index, imports,
                                             defined[own.getModuleIdentifier()], &modules, false);
                   });
}

char *lts_llvm_resume_backend(const LtsLlvmConfig *config, const LtsLlvmOutput *output,
                              LLVMModuleRef module, const LtsLlvmFile *plan,
                              const LtsLlvmSteps *steps) {
  switch_on("thinlto-assume-merged");
  return lts_llvm_run_backend(config, output, module, plan, nullptr, 0, steps);
}

char *lts_llvm_run_merged(const LtsLlvmConfig *config, const LtsLlvmOutput *output,
                          LLVMModuleRef module, const LtsLlvmSteps *steps) {
  return run_steps(*config, *output, *steps, nullptr,
                   [&](const lto::Config &whole, const AddStreamFn &open) {
                     ModuleSummaryIndex none(false);
                     return lto::backend(whole, open, 1, *unwrap(module), none);
                   });
}

char *lts_llvm_load_source(LLVMContextRef context, const LtsLlvmFile *file, LLVMModuleRef *module) {
  auto bitcode = open_module(*file);
  if (!bitcode)
    return to_message(bitcode.takeError());
  auto source = bitcode->getLazyModule(*unwrap(context), true, true);
  if (Error error = source ? (*source)->materializeMetadata() : source.takeError())
    return to_message(std::move(error));
  for (DICompileUnit *unit : (*source)->debug_compile_units()) {
    unit->replaceEnumTypes(nullptr);
    unit->replaceMacros(nullptr);
    unit->replaceRetainedTypes(nullptr);
    unit->replaceGlobalVariables(nullptr);
    unit->replaceImportedEntities(nullptr);
  }
  *module = wrap(source->release());
  return nullptr;
}

void lts_llvm_write_exactly(LLVMModuleRef module, LtsLlvmSink sink, void *user) {
  SmallVector<char, 0> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(*unwrap(module), /*ShouldPreserveUseListOrder=*/true);
  writer.writeStrtab();
  sink(bitcode.data(), bitcode.size(), user);
}

void lts_llvm_start_trace(unsigned granularity_microseconds) {
  timeTraceProfilerInitialize(granularity_microseconds, "ltoscope");
}

void lts_llvm_write_trace(LtsLlvmSink sink, void *user) {
  SmallString<0> trace;
  raw_svector_ostream stream(trace);
  timeTraceProfilerWrite(stream);
  sink(trace.data(), trace.size(), user);
}

void lts_llvm_list_libcalls(const char *triple, LtsLlvmSink sink, void *user) {
  for (const char *name : lto::LTO::getRuntimeLibcallSymbols(Triple(triple)))
    sink(name, strlen(name), user);
}
