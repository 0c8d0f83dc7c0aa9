/* LLVM builds its pipelines as ever. We then put a pass of ours in the place of each run of
 * function passes, which it holds and may run. */
#include "app/worker/llvm/step/hooks.h"

#include "app/worker/llvm/step/state.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/Transforms/IPO/Inliner.h>

namespace lts {

namespace {

using FunctionConcept = detail::PassConcept<Function, FunctionAnalysisManager>;
using WalkConcept = CGSCCPassManager::PassConceptT;

/* A pass that stands in for another. */
template <typename Concept> struct StandIn : Concept {
  explicit StandIn(std::unique_ptr<Concept> inner) : inner(std::move(inner)) {}

  void printPipeline(raw_ostream &out, function_ref<StringRef(StringRef)> names) override {
    inner->printPipeline(out, names);
  }
  StringRef name() const override {
    return inner->name();
  }
  bool isRequired() const override {
    return inner->isRequired();
  }

  std::unique_ptr<Concept> inner;
};

struct Pipeline final : StandIn<FunctionConcept> {
  Pipeline(std::unique_ptr<FunctionConcept> inner, const LtsLlvmSteps &steps, unsigned number)
      : StandIn(std::move(inner)), steps(steps), number(number) {}

  /* The adaptor drops all of the function's analyses afterwards, so it only asks whether any. */
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) override {
    auto run_inner = [&] { return !inner->run(function, analyses).areAllPreserved(); };
    LtsLlvmStep step(function, number, run_inner);
    step.analyses = &analyses;
    step.walk = walk;
    steps.take(&step, steps.user);
    return step.changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  const LtsLlvmSteps &steps;
  unsigned number;
  const CGSCCUpdateResult *walk = nullptr;
};

/* Shows a pipeline in the inliner's walk what that walk watches. */
struct Walk final : StandIn<WalkConcept> {
  Walk(std::unique_ptr<WalkConcept> inner, Pipeline &pipeline)
      : StandIn(std::move(inner)), pipeline(pipeline) {}

  PreservedAnalyses run(LazyCallGraph::SCC &functions, CGSCCAnalysisManager &analyses,
                        LazyCallGraph &graph, CGSCCUpdateResult &update) override {
    pipeline.walk = &update;
    return inner->run(functions, analyses, graph, update);
  }

  Pipeline &pipeline;
};

template <typename Pass, typename Unit, typename Analyses, typename... More>
Pass *get_if(detail::PassConcept<Unit, Analyses, More...> &pass) {
  using Model = detail::PassModel<Unit, Pass, Analyses, More...>;
  return pass.name() == Pass::name() ? &static_cast<Model &>(pass).Pass : nullptr;
}

/* The code generator's passes for one function, but for the assembly printer and what follows. */
class Generator final : public FunctionPass {
public:
  Generator(FPPassManager &manager, size_t n_held, MachineModuleInfo &machine,
            const LtsLlvmSteps &steps)
      : FunctionPass(id), manager(manager), all(manager.PassVector),
        held(all.begin(), all.begin() + n_held), machine(machine), steps(steps) {
    manager.PassVector.erase(manager.PassVector.begin() + 1, manager.PassVector.begin() + n_held);
    manager.PassVector.front() = this;
  }

  bool runOnFunction(Function &function) override {
    auto run_held = [&] {
      manager.PassVector.swap(held);
      manager.runOnFunction(function);
      manager.PassVector.swap(held);
      return true;
    };
    LtsLlvmStep step(function, 0, run_held);
    step.machine = &machine;
    steps.take(&step, steps.user);
    return true;
  }

  /* The manager finishes its passes from the last to the first, which this is. */
  bool doFinalization(Module &module) override {
    for (Pass *pass : reverse(held))
      pass->doFinalization(module);
    manager.PassVector = all;
    return true;
  }

private:
  static inline char id;
  FPPassManager &manager;
  SmallVector<Pass *, 16> all;
  SmallVector<Pass *, 16> held;
  MachineModuleInfo &machine;
  const LtsLlvmSteps &steps;
};

/* Runs first. It leaves the code generator alone unless that has its usual shape: one manager of
 * function passes, and after the last machine pass only the printer with its analyses. */
class Installer final : public ModulePass {
public:
  explicit Installer(const LtsLlvmSteps &steps) : ModulePass(id), steps(steps) {}

  bool runOnModule(Module &) override {
    constexpr ptrdiff_t n_printing = 4;
    auto is_manager = [](Pass *pass) { return pass->getAsPMDataManager() != nullptr; };
    auto &passes = getResolver()->getPMDataManager().PassVector;
    if (count_if(passes, is_manager) != 1 || !is_manager(passes.back()) ||
        passes.back()->getAsPMDataManager()->getPassManagerType() != PMT_FunctionPassManager)
      return false;
    auto &manager = *static_cast<FPPassManager *>(passes.back());
    size_t n_held = manager.PassVector.size() - n_printing;
    auto *machine = getAnalysisIfAvailable<MachineModuleInfoWrapperPass>();
    if (machine && manager.PassVector[n_held - 1]->getPassID() == &UnpackMachineBundlesID)
      generator.emplace(manager, n_held, machine->getMMI(), steps);
    return false;
  }

private:
  static inline char id;
  const LtsLlvmSteps &steps;
  std::optional<Generator> generator;
};

} // namespace

void hook_function_pipelines(ModulePassManager &passes, const LtsLlvmSteps &steps) {
  unsigned n_pipelines = 0;
  auto hook = [&](auto *adaptor) -> Pipeline * {
    if (!adaptor || !adaptor->EagerlyInvalidate || !get_if<FunctionPassManager>(*adaptor->Pass))
      return nullptr;
    auto *pipeline = new Pipeline(std::move(adaptor->Pass), steps, ++n_pipelines);
    adaptor->Pass.reset(pipeline);
    return pipeline;
  };
  for (auto &pass : passes.Passes) {
    hook(get_if<ModuleToFunctionPassAdaptor>(*pass));
    if (auto *inliner = get_if<ModuleInlinerWrapperPass>(*pass))
      for (auto &inner : inliner->getPM().Passes)
        if (Pipeline *pipeline = hook(get_if<CGSCCToFunctionPassAdaptor>(*inner)))
          inner = std::make_unique<Walk>(std::move(inner), *pipeline);
  }
}

void hook_code_generator(legacy::PassManager &passes, const LtsLlvmSteps &steps) {
  passes.add(new Installer(steps));
}

} // namespace lts
