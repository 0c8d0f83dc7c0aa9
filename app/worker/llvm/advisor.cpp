#include "app/worker/llvm/advisor.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CodeMetrics.h>
#include <llvm/Analysis/EphemeralValuesCache.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ReplayInlineAdvisor.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>

#include <map>

using namespace llvm;

namespace {

/* An advisor's factory takes no data. */
const LtsLlvmAdvising *hooks;

template <typename Type> const cl::opt<Type> &get_option(StringRef name) {
  return *static_cast<cl::opt<Type> *>(cl::getRegisteredOptions().lookup(name));
}

bool is_given(StringRef option) {
  return cl::getRegisteredOptions().lookup(option)->getNumOccurrences() > 0;
}

bool ends_unreachable(CallBase &call) {
  auto *invoke = dyn_cast<InvokeInst>(&call);
  return isa<UnreachableInst>((invoke ? invoke->getNormalDest() : call.getParent())->back());
}

} // namespace

struct LtsLlvmCall {
  struct Frequencies {
    Frequencies(Function &function, const TargetLibraryInfo &library)
        : dominators(function), loops(dominators), branches(function, loops, &library, &dominators),
          blocks(function, branches, loops) {}

    DominatorTree dominators;
    LoopInfo loops;
    BranchProbabilityInfo branches;
    BlockFrequencyInfo blocks;
  };

  CallBase &site;
  Function &callee;
  TargetTransformInfo &target_costs;
  FunctionAnalysisManager &analyses;
  const InlineParams &params;
  ProfileSummaryInfo *profile;
  ArrayRef<Function *> declared_targets;
  SmallSetVector<Function *, 2> targets{}; /* The bodies that nested weighings have read. */
  bool may_have_nested = false;
  bool allows_recursion = false;
  std::map<Function *, Frequencies> own_frequencies{};

  const TargetLibraryInfo &get_library(Function &function) {
    return analyses.getResult<TargetLibraryAnalysis>(function);
  }

  /* The advisor asks for the caller's wherever we do. It may stop before it needs another's. */
  BlockFrequencyInfo &get_frequencies(Function &function) {
    if (&function == site.getCaller())
      return analyses.getResult<BlockFrequencyAnalysis>(function);
    if (auto *cached = analyses.getCachedResult<BlockFrequencyAnalysis>(function))
      return *cached;
    return own_frequencies.try_emplace(&function, function, get_library(function))
        .first->second.blocks;
  }

  LtsLlvmTraits get_traits(CallBase &call, Function &target) {
    static const auto &hot_ratio = get_option<uint64_t>("hot-callsite-rel-freq");
    static const auto &cold_percent = get_option<int>("cold-callsite-rel-freq");
    LtsLlvmTraits traits{};
    Function &caller = *call.getCaller();
    traits.unreachable = ends_unreachable(call);
    traits.min_size = caller.hasMinSize();
    if (traits.unreachable || traits.min_size)
      return traits;
    traits.for_size = caller.hasOptSize();
    traits.hinted = target.hasFnAttribute(Attribute::InlineHint);
    BlockFrequencyInfo &blocks = get_frequencies(caller);
    BlockFrequency here = blocks.getBlockFreq(call.getParent());
    auto hot = blocks.getEntryFreq().mul(hot_ratio);
    bool has_counts = profile && profile->hasProfileSummary();
    traits.hot_call = has_counts && profile->isHotCallSite(call, &blocks);
    traits.in_loop = params.LocallyHotCallSiteThreshold && hot && here >= *hot;
    traits.cold_call = has_counts
                           ? profile->isColdCallSite(call, &blocks)
                           : here < blocks.getEntryFreq() * BranchProbability(cold_percent, 100);
    traits.hot_callee = profile && profile->isFunctionEntryHot(&target);
    traits.cold_callee = profile && profile->isFunctionEntryCold(&target);
    return traits;
  }
};

namespace {

class Advisor final : public InlineAdvisor {
public:
  Advisor(Module &module, FunctionAnalysisManager &analyses, const InlineParams &params,
          InlineContext context)
      : InlineAdvisor(module, analyses, context), params(params),
        usual(std::make_unique<DefaultInlineAdvisor>(module, analyses, params, context)) {
    ImportedFunctionsStats.reset();
    using Replay = ReplayInlinerSettings;
    if (const std::string &file = get_option<std::string>("cgscc-inline-replay"); !file.empty())
      usual = getReplayInlineAdvisor(
          module, analyses, module.getContext(), std::move(usual),
          {file,
           get_option<Replay::Scope>("cgscc-inline-replay-scope"),
           get_option<Replay::Fallback>("cgscc-inline-replay-fallback"),
           {get_option<CallSiteFormat::Format>("cgscc-inline-replay-format")}},
          true, context);
    /* To the cost model, declarations differ in two attributes only. One of each kind will do. */
    SmallDenseSet<int> kinds;
    for (Function &function : module)
      if (function.isDeclaration() && function.hasAddressTaken() &&
          kinds
              .insert(function.hasFnAttribute(Attribute::Cold) +
                      2 * function.hasFnAttribute(Attribute::InlineHint))
              .second)
        declared_targets.push_back(&function);
  }

  static InlineAdvisor *create(Module &module, FunctionAnalysisManager &analyses,
                               InlineParams params, InlineContext context) {
    auto advisor = std::make_unique<Advisor>(module, analyses, params, context);
    return advisor->usual ? advisor.release() : nullptr;
  }

  void onPassEntry(LazyCallGraph::SCC *group) override {
    SmallVector<LLVMValueRef> functions;
    for (LazyCallGraph::Node &node : *group)
      functions.push_back(wrap(&node.getFunction()));
    hooks->entered(functions.data(), functions.size(), hooks->user);
  }

private:
  std::unique_ptr<InlineAdvice> getAdviceImpl(CallBase &site) override {
    Function &callee = *site.getCalledFunction();
    auto *profile = FAM.getResult<ModuleAnalysisManagerFunctionProxy>(*site.getCaller())
                        .getCachedResult<ProfileSummaryAnalysis>(M);
    LtsLlvmCall call{site,    callee,          FAM.getResult<TargetIRAnalysis>(callee), FAM, params,
                     profile, declared_targets};
    LtsLlvmRuling ruling = hooks->consider(&call, wrap(&site), hooks->user);
    if (!ruling.reason)
      return usual->getAdvice(site);
    auto rule = [&](CallBase &) {
      return ruling.inlines ? InlineCost::getAlways(ruling.reason)
                            : InlineCost::getNever(ruling.reason);
    };
    OptimizationRemarkEmitter &remarks = getCallerORE(site);
    return std::make_unique<DefaultInlineAdvice>(
        this, site, shouldInline(site, call.target_costs, rule, remarks, false), remarks);
  }

  InlineParams params;
  std::unique_ptr<InlineAdvisor> usual;
  SmallVector<Function *> declared_targets;
};

/* Whether the specializer could find that a call through `argument` is one of a known function. */
bool may_get_function(Argument &argument) {
  auto calls_it = [&](Use &use) {
    auto *call = dyn_cast<CallBase>(use.getUser());
    return call && call->isCallee(&use);
  };
  auto passes_one = [&](User *user) {
    auto *call = dyn_cast<CallBase>(user);
    if (!call || call->getCalledFunction() != argument.getParent())
      return false;
    Value *passed = call->getArgOperand(argument.getArgNo());
    auto *outer = dyn_cast<Argument>(passed);
    return outer ? outer->getParent()->hasLocalLinkage() || !outer->getParent()->use_empty()
                 : !isa<ConstantPointerNull>(passed);
  };
  return argument.getType()->isPointerTy() && any_of(argument.uses(), calls_it) &&
         any_of(argument.getParent()->users(), passes_one);
}

/* Function specialization scores a large function by what inlining such calls would gain. */
bool may_specialize_by_threshold(Function &function, FunctionAnalysisManager &analyses) {
  if (function.isDeclaration() || none_of(function.args(), may_get_function))
    return false;
  CodeMetrics metrics;
  for (BasicBlock &block : function)
    metrics.analyzeBasicBlock(&block, analyses.getResult<TargetIRAnalysis>(function),
                              SmallPtrSet<const Value *, 1>());
  return metrics.NumInsts >= get_option<unsigned>("funcspec-min-function-size").getValue();
}

/* LLVM's own tests steer the cost model through these. */
bool steers_costs(const AttributeList &attributes) {
  return attributes.hasFnAttr("call-threshold-bonus") || attributes.hasFnAttr("call-inline-cost") ||
         attributes.hasFnAttr("function-inline-threshold") ||
         attributes.hasFnAttr("function-inline-cost");
}

bool has_other_readers(Module &module, FunctionAnalysisManager &analyses) {
  SmallPtrSet<void *, 32> seen;
  auto is_steered = [&](Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return call && seen.insert(call->getAttributes().getRawPointer()).second &&
           steers_costs(call->getAttributes());
  };
  return any_of(module, [&](Function &function) {
    return steers_costs(function.getAttributes()) || any_of(instructions(function), is_steered) ||
           may_specialize_by_threshold(function, analyses);
  });
}

std::unique_ptr<MCSubtargetInfo> make_subtarget(const Function &function) {
  std::string problem;
  const Triple &triple = function.getParent()->getTargetTriple();
  /* Tuning is the same for all, and so in no difference. */
  std::unique_ptr<MCSubtargetInfo> subtarget(
      TargetRegistry::lookupTarget(triple, problem)->createMCSubtargetInfo(triple, "", ""));
  subtarget->setDefaultFeatures(function.getFnAttribute("target-cpu").getValueAsString(), "generic",
                                function.getFnAttribute("target-features").getValueAsString());
  return subtarget;
}

} // namespace

void lts::register_advisor(PassBuilder &builder) {
  if (!hooks || is_given("enable-ml-inliner") || is_given("enable-module-inliner"))
    return;
  static FunctionAnalysisManager *of_functions;
  builder.registerAnalysisRegistrationCallback(
      [](FunctionAnalysisManager &analyses) { of_functions = &analyses; });
  builder.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &analyses) {
    analyses.registerPass([] { return PluginInlineAdvisorAnalysis(Advisor::create); });
  });
  builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
      [](StringRef pass, const Any &unit) {
        if (pass == "IPSCCPPass" &&
            has_other_readers(*const_cast<Module *>(any_cast<const Module *>(unit)), *of_functions))
          hooks->others_read(hooks->user);
      });
}

void lts_llvm_advise(const LtsLlvmAdvising *advising) {
  hooks = advising;
}

LtsLlvmCost lts_llvm_weigh(LtsLlvmCall *call, const LtsLlvmParams *other, bool whole) {
  InlineParams params = call->params;
  if (other) {
    params.DefaultThreshold = other->ordinary;
    params.HintThreshold = other->hinted;
    params.ColdThreshold = other->cold_callee;
    params.HotCallSiteThreshold = other->hot_call;
    params.ColdCallSiteThreshold = other->cold_call;
    params.OptSizeThreshold = other->for_size;
    params.OptMinSizeThreshold = other->for_min_size;
  }
  params.AllowRecursiveCall = call->allows_recursion;
  /* LLVM asks only whether this has a value. */
  if (whole)
    params.ComputeFullInlineCost = true;
  FunctionAnalysisManager &analyses = call->analyses;
  /* Only a nested weighing goes without the cache of ephemeral values, and so asks for this. The
   * first function pipeline has made one for every body. */
  auto assumptions = [&](Function &function) -> AssumptionCache & {
    call->targets.insert(&function);
    call->may_have_nested = true;
    return analyses.getResult<AssumptionAnalysis>(function);
  };
  auto frequencies = [&](Function &function) -> BlockFrequencyInfo & {
    call->may_have_nested |= &function == &call->callee;
    return call->get_frequencies(function);
  };
  std::optional<EphemeralValuesCache> own;
  auto ephemerals = [&](Function &function) -> EphemeralValuesCache & {
    auto *cached = analyses.getCachedResult<EphemeralValuesAnalysis>(function);
    return cached ? *cached
                  : own.emplace(function, analyses.getResult<AssumptionAnalysis>(function));
  };
  InlineCost cost = getInlineCost(
      call->site, params, call->target_costs, assumptions,
      [&](Function &function) -> const TargetLibraryInfo & { return call->get_library(function); },
      frequencies, call->profile, nullptr, ephemerals);
  if (!cost.isVariable())
    return {false, cost.isAlways(), cost.getCostBenefit().has_value(), 0, 0, 0, cost.getReason()};
  return {true,
          static_cast<bool>(cost),
          false,
          cost.getCost(),
          cost.getThreshold(),
          cost.getStaticBonusApplied(),
          ""};
}

LtsLlvmCost lts_llvm_weigh_past_recursion(LtsLlvmCall *call) {
  call->allows_recursion = true;
  LtsLlvmCost cost = lts_llvm_weigh(call, nullptr, true);
  call->allows_recursion = false;
  return cost;
}

LtsLlvmTraits lts_llvm_get_traits(LtsLlvmCall *call) {
  return call->get_traits(call->site, call->callee);
}

void lts_llvm_list_nested(LtsLlvmCall *call, void (*add)(LtsLlvmTraits, void *), void *user) {
  /* The weighing of a declaration shows only where it asks for block frequencies. */
  bool anywhere = call->may_have_nested || call->callee.hasMinSize();
  for (BasicBlock &block : call->callee) {
    if (!anywhere && !isa<UnreachableInst, InvokeInst>(block.back()))
      continue;
    for (Instruction &instruction : block) {
      auto *inner = dyn_cast<CallBase>(&instruction);
      if (!inner || inner->getCalledFunction() || inner->isInlineAsm() ||
          !(anywhere || ends_unreachable(*inner)))
        continue;
      for (Function *target : concat<Function *const>(call->targets, call->declared_targets))
        add(call->get_traits(*inner, *target), user);
    }
  }
}

bool lts_llvm_may_defer(const LtsLlvmCall *call) {
  return call->params.EnableDeferral.value_or(false);
}

/* LLVM weighs these with the target of the inner callee. */
void lts_llvm_list_outer(LtsLlvmCall *call, void (*add)(LtsLlvmCall *, void *), void *user) {
  Function &caller = *call->site.getCaller();
  if (!caller.hasLocalLinkage() && !caller.hasLinkOnceODRLinkage())
    return;
  for (User *use : caller.users())
    if (auto *site = dyn_cast<CallBase>(use); site && site->getCalledFunction() == &caller) {
      LtsLlvmCall outer{*site,        caller,        call->target_costs,    call->analyses,
                        call->params, call->profile, call->declared_targets};
      add(&outer, user);
    }
}

LtsLlvmConflict lts_llvm_find_conflict(LtsLlvmCall *call) {
  Function &caller = *call->site.getCaller();
  if (!call->target_costs.areInlineCompatible(&caller, &call->callee))
    return LTS_LLVM_CONFLICT_TARGET;
  return AttributeFuncs::areInlineCompatible(caller, call->callee) ? LTS_LLVM_CONFLICT_BUILTINS
                                                                   : LTS_LLVM_CONFLICT_ATTRIBUTES;
}

void lts_llvm_list_extra_features(LLVMValueRef function, LLVMValueRef other, LtsLlvmSink sink,
                                  void *user) {
  auto ours = make_subtarget(*unwrap<Function>(function));
  auto theirs = make_subtarget(*unwrap<Function>(other));
  for (const SubtargetFeatureKV &feature : ours->getAllProcessorFeatures())
    if (ours->hasFeature(feature.Value) && !theirs->hasFeature(feature.Value))
      sink(feature.Key, strlen(feature.Key), user);
}
