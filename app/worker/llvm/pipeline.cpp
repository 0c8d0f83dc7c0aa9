/* LLVM shows its pass builder only to plugins, so the worker is a plugin of its own. */
#include "app/worker/llvm/pipeline.h"

#include "app/worker/llvm/advisor.h"
#include "app/worker/llvm/step/hooks.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

namespace {

constexpr const char *usual_pipeline = "ltoscope";

/* A plugin's entry takes no data. A process runs one backend at a time. */
struct {
  unsigned level;
  const ModuleSummaryIndex *plan;
  const LtsLlvmSteps *steps;
} running;

ModulePassManager build_usual_pipeline(PassBuilder &builder) {
  const OptimizationLevel levels[] = {OptimizationLevel::O0, OptimizationLevel::O1,
                                      OptimizationLevel::O2, OptimizationLevel::O3};
  return running.plan ? builder.buildThinLTODefaultPipeline(levels[running.level], running.plan)
                      : builder.buildLTODefaultPipeline(levels[running.level], nullptr);
}

void register_callbacks(PassBuilder &builder) {
  lts::register_advisor(builder);
  builder.registerParseTopLevelPipelineCallback(
      [&builder](ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement> pipeline) {
        if (pipeline.front().Name != usual_pipeline)
          return false;
        passes = build_usual_pipeline(builder);
        if (running.steps->take)
          lts::hook_function_pipelines(passes, *running.steps);
        return true;
      });
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ltoscope", "", register_callbacks};
}

void lts::join_pipeline(lto::Config &config, const ModuleSummaryIndex *plan,
                        const LtsLlvmSteps &steps) {
  running = {config.OptLevel, plan, &steps};
  /* The dynamic linker takes the empty name for the running program. */
  config.PassPlugins.emplace_back("");
  if (config.OptPipeline.empty())
    config.OptPipeline = usual_pipeline;
  if (steps.take && config.CGFileType == CodeGenFileType::ObjectFile)
    config.PreCodeGenPassesHook = [&steps](legacy::PassManager &passes) {
      hook_code_generator(passes, steps);
    };
}
