/* A seat beside LLVM's inline advisor, and questions to its cost model. No question leaves an
 * analysis behind that the advisor would not have left. */
#pragma once

#include "app/worker/llvm/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A call that the advisor is about to be asked about. It lasts as long as the hook that gets it. */
typedef struct LtsLlvmCall LtsLlvmCall;

/* What overrules the advisor. `reason` goes into the remark; with none, the advisor decides. */
typedef struct {
  const char *reason;
  bool inlines;
} LtsLlvmRuling;

typedef struct {
  /* The inliner begins with these functions. Calls that were seen before may be gone. */
  void (*entered)(const LLVMValueRef *functions, size_t count, void *user);
  /* The remark on the decision follows, before any other call is considered. */
  LtsLlvmRuling (*consider)(LtsLlvmCall *call, LLVMValueRef instruction, void *user);
  /* Something besides the advisor may read the inline thresholds. */
  void (*others_read)(void *user);
  void *user;
} LtsLlvmAdvising;

/* For the backends that this process runs from now on. It borrows them. A link that asks for
 * the ML inliner or the module inliner keeps their advisors, and no call is considered. */
void lts_llvm_advise(const LtsLlvmAdvising *advising);

/* LLVM's InlineParams. A cap that does not apply is INT32_MAX. */
typedef struct {
  int32_t ordinary, hinted, cold_callee, hot_call, cold_call, for_size, for_min_size;
} LtsLlvmParams;

typedef struct {
  bool has_cost; /* Else the answer is always or never, for `reason`. */
  bool inlines;
  bool by_benefit; /* A profile's estimate of the cycles saved settled it. */
  int32_t cost;
  int32_t threshold;
  int32_t last_call_bonus;
  const char *reason;
} LtsLlvmCost;

/* `other` is NULL for the advisor's own. Unless `whole`, counting stops at the threshold. */
LtsLlvmCost lts_llvm_weigh(LtsLlvmCall *call, const LtsLlvmParams *other, bool whole);
/* The model gives up on a callee that calls itself only to save code. This counts on, and so makes
 * every check of legality. */
LtsLlvmCost lts_llvm_weigh_past_recursion(LtsLlvmCall *call);

/* What the cost model looks at to pick a threshold. Each holds only if the model gets that far. */
typedef struct {
  bool unreachable, min_size, for_size, hinted;
  bool hot_call, in_loop, cold_call, hot_callee, cold_callee;
} LtsLlvmTraits;

LtsLlvmTraits lts_llvm_get_traits(LtsLlvmCall *call);

/* After a whole weighing: the traits of each call through a pointer in the callee that the model
 * may have weighed as a direct one. It can name more than were. */
void lts_llvm_list_nested(LtsLlvmCall *call, void (*add)(LtsLlvmTraits traits, void *user),
                          void *user);

/* With a profile on the link line, LLVM may keep a call that is cheap enough, so that the caller
 * can be inlined in turn. */
bool lts_llvm_may_defer(const LtsLlvmCall *call);
/* The calls of the caller that it weighs for that, if this one's cost is above zero. */
void lts_llvm_list_outer(LtsLlvmCall *call, void (*add)(LtsLlvmCall *outer, void *user),
                         void *user);

typedef enum {
  LTS_LLVM_CONFLICT_TARGET,
  LTS_LLVM_CONFLICT_BUILTINS,
  LTS_LLVM_CONFLICT_ATTRIBUTES,
} LtsLlvmConflict;

/* For a call with "conflicting attributes": the first of LLVM's three checks that it fails. */
LtsLlvmConflict lts_llvm_find_conflict(LtsLlvmCall *call);

/* The target features that `function` has and `other` lacks, implied ones too. */
void lts_llvm_list_extra_features(LLVMValueRef function, LLVMValueRef other, LtsLlvmSink sink,
                                  void *user);

#ifdef __cplusplus
}

namespace llvm {
class PassBuilder;
}

namespace lts {
void register_advisor(llvm::PassBuilder &builder);
}
#endif
