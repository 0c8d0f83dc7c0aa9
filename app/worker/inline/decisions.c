#include "app/worker/inline/decisions.h"

#include "app/worker/inline/chains.h"
#include "app/worker/inline/conflicts.h"
#include "app/worker/inline/remains.h"
#include "app/worker/inline/weighing.h"
#include "app/worker/inspect/facts.h"
#include "core/settings/call-rules.h"

#include <llvm-c/DebugInfo.h>

struct LtsDecisionLog {
  LtsRecorder *recorder;
  LtsOutcome *outcome;
  const GArray *rulings; /* LtsCallRuling. Optional. */
  LtsLlvmAdvising hooks;
  LtsScales scales;
  LtsChains *chains;
  GHashTable *bodies; /* The GUIDs of the functions that the inliner has entered. */
  GHashTable *counts; /* Of the calls that have been considered, by LtsInline's two GUIDs. */
  gboolean is_open;   /* The call below awaits its remark. */
  LtsInline open;
  LtsWeighing weighing;
  gboolean is_ruled;
  GArray *bodiless; /* LtsInline: the chains for the remarks on calls of declarations. */
  guint next_bodiless;
  GString *scratch;
  GHashTable *rules; /* By lts_rules_index(); NULL unless sites are wanted. */
};

static void make_rigid(void *log) {
  ((LtsDecisionLog *)log)->outcome->standing.is_rigid = TRUE;
}

/* A call that gets no remark was settled in a way that we do not know. */
static void close_call(LtsDecisionLog *log) {
  if (log->is_open)
    make_rigid(log);
  log->is_open = FALSE;
}

static void add_bodiless(LtsDecisionLog *log, LLVMValueRef caller, LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  if (!LLVMIsAFunction(callee) || !LLVMIsDeclaration(callee) || LLVMGetIntrinsicID(callee) ||
      LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(instruction))
    return;
  LtsInline call =
      lts_recorder_name_call(log->recorder, lts_llvm_get_name(caller), lts_llvm_get_name(callee));
  lts_chains_locate(log->chains, instruction, &call);
  g_array_append_val(log->bodiless, call);
}

/* The inliner remarks on the calls of declarations first, in this order, and asks no advisor. */
static void enter_inliner(const LLVMValueRef *functions, size_t count, void *data) {
  LtsDecisionLog *log = data;
  close_call(log);
  lts_chains_forget_calls(log->chains);
  g_array_set_size(log->bodiless, log->next_bodiless = 0);
  for (size_t i = 0; i < count; i++) {
    guint64 guid = lts_recorder_identify(log->recorder, lts_llvm_get_name(functions[i]))->guid;
    g_hash_table_add(log->bodies, GSIZE_TO_POINTER(guid));
    for (LLVMBasicBlockRef block =
             LLVMGetSubprogram(functions[i]) ? LLVMGetFirstBasicBlock(functions[i]) : NULL;
         block; block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
           next = LLVMGetNextInstruction(next))
        if (lts_is_call(next))
          add_bodiless(log, functions[i], next);
  }
}

static guint32 count_call(LtsDecisionLog *log, const LtsInline *call) {
  LtsInline *first = g_hash_table_lookup(log->counts, call);
  if (!first) {
    first = g_new(LtsInline, 1);
    *first = (LtsInline){call->caller_guid, call->callee_guid};
    g_hash_table_add(log->counts, first);
  }
  return ++first->ordinal;
}

static const LtsCallRuling *find_ruling(const LtsDecisionLog *log, const LtsInline *call) {
  for (guint i = 0; log->rulings && i < log->rulings->len; i++) {
    const LtsCallRuling *ruling = &g_array_index(log->rulings, LtsCallRuling, i);
    if ((!ruling->caller_guid || ruling->caller_guid == call->caller_guid) &&
        (!ruling->callee_guid || ruling->callee_guid == call->callee_guid) &&
        (!ruling->ordinal || ruling->ordinal == call->ordinal) &&
        (!ruling->line || ruling->line == call->line) &&
        (!ruling->column || ruling->column == call->column))
      return ruling;
  }
  return NULL;
}

/* A call that may not be inlined is refused, with LLVM's reason. */
static LtsLlvmRuling follow_rule(LtsLlvmCall *call, const char *rule) {
  if (!lts_rule_inlines(rule))
    return (LtsLlvmRuling){LTS_REASON_FORBIDDEN, FALSE};
  LtsLlvmCost cost = lts_llvm_weigh_past_recursion(call);
  gboolean is_legal = cost.has_cost || cost.by_benefit || cost.inlines;
  return (LtsLlvmRuling){is_legal ? LTS_REASON_FORCED : cost.reason, is_legal};
}

static LtsLlvmRuling consider_call(LtsLlvmCall *call, LLVMValueRef instruction, void *data) {
  LtsDecisionLog *log = data;
  close_call(log);
  LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  log->open =
      lts_recorder_name_call(log->recorder, lts_llvm_get_name(caller), lts_llvm_get_name(callee));
  log->open.ordinal = count_call(log, &log->open);
  log->is_open = TRUE;
  lts_chains_locate(log->chains, instruction, &log->open);
  lts_chains_mark(log->chains, instruction);

  const LtsCallRuling *ruling = find_ruling(log, &log->open);
  log->open.site = log->rules ? lts_chains_keep_site(log->chains, instruction) : "";
  const char *rule =
      *log->open.site ? lts_rules_find(log->rules, log->open.callee, log->open.site) : NULL;
  if (rule && !ruling) {
    log->is_ruled = TRUE;
    return follow_rule(call, rule);
  }
  LtsLlvmCost cost =
      ruling && ruling->inlines ? lts_llvm_weigh(call, NULL, TRUE) : (LtsLlvmCost){0};
  log->is_ruled = ruling && (!ruling->inlines || cost.has_cost || cost.by_benefit);
  if (log->is_ruled)
    return (LtsLlvmRuling){ruling->inlines ? LTS_REASON_FORCED : LTS_REASON_FORBIDDEN,
                           ruling->inlines};
  log->weighing = lts_scales_weigh(&log->scales, call);
  if (g_strcmp0(log->weighing.cost.reason, "conflicting attributes") == 0)
    log->open.conflict = lts_conflict_find(call, caller, callee, log->outcome->text);
  return (LtsLlvmRuling){0};
}

LtsDecisionLog *lts_decision_log_new(LtsRecorder *recorder, const LtsCompileRequest *job) {
  LtsDecisionLog *log = g_new(LtsDecisionLog, 1);
  *log =
      (LtsDecisionLog){recorder,
                       lts_recorder_get_outcome(recorder),
                       job->rulings,
                       {enter_inliner, consider_call, make_rigid, log},
                       .bodiless = g_array_new(FALSE, FALSE, sizeof(LtsInline)),
                       .bodies = g_hash_table_new(NULL, NULL),
                       .chains = lts_chains_new(recorder),
                       .counts = g_hash_table_new(lts_inline_hash_pair, lts_inline_has_same_pair),
                       .scratch = g_string_new(NULL)};
  log->rules = job->wants_sites ? lts_rules_index(job->calls) : NULL;
  log->scales = lts_scales_make(&job->knobs, &log->outcome->standing);
  lts_llvm_advise(&log->hooks);
  return log;
}

/* Valid until the next call. */
static const char *terminate(LtsDecisionLog *log, LtsLlvmText text) {
  g_string_truncate(log->scratch, 0);
  return text.size ? g_string_append_len(log->scratch, text.data, (gssize)text.size)->str : "";
}

static const char *get_argument(LtsDecisionLog *log, const LtsLlvmRemark *remark, const char *key) {
  return terminate(log, lts_llvm_find_argument(remark, key));
}

static gboolean find_verdict(const char *remark_name, LtsInlineVerdict *verdict) {
  static const struct {
    const char *name;
    LtsInlineVerdict verdict;
  } names[] = {
      {"NoDefinition", LTS_INLINE_NO_DEFINITION},
      {"Inlined", LTS_INLINE_DONE},
      {"TooCostly", LTS_INLINE_TOO_COSTLY},
      {"AlwaysInline", LTS_INLINE_ALWAYS},
      {"NeverInline", LTS_INLINE_NEVER},
      {"IncreaseCostInOtherContexts", LTS_INLINE_DEFERRED},
      {"NotInlined", LTS_INLINE_FAILED},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    *verdict = names[i].verdict;
    if (g_str_equal(names[i].name, remark_name))
      return TRUE;
  }
  return FALSE;
}

static LtsInline read_remark(LtsDecisionLog *log, const LtsLlvmRemark *remark,
                             LtsInlineVerdict verdict) {
  g_autofree char *caller = g_strdup(get_argument(log, remark, "Caller"));
  LtsInline decision =
      lts_recorder_name_call(log->recorder, caller, get_argument(log, remark, "Callee"));
  decision.reason = lts_recorder_keep(log->recorder, get_argument(log, remark, "Reason"));
  decision.file = lts_recorder_keep(log->recorder, terminate(log, remark->file));
  decision.line = remark->line;
  decision.column = remark->column;
  decision.has_cost = *get_argument(log, remark, "Cost") != '\0';
  decision.cost = (gint32)g_ascii_strtoll(get_argument(log, remark, "Cost"), NULL, 10);
  decision.threshold = (gint32)g_ascii_strtoll(get_argument(log, remark, "Threshold"), NULL, 10);
  decision.verdict = verdict == LTS_INLINE_DONE && !decision.has_cost ? LTS_INLINE_ALWAYS : verdict;
  decision.is_partial = verdict == LTS_INLINE_TOO_COSTLY;
  return decision;
}

/* Whether LLVM has decided as the weighing foresaw. */
static gboolean is_foreseen(const LtsWeighing *weighing, const LtsInline *decision) {
  const LtsLlvmCost *cost = &weighing->cost;
  switch (decision->verdict) {
  case LTS_INLINE_DONE:
    return weighing->inlines && cost->cost == decision->cost &&
           cost->threshold == decision->threshold;
  case LTS_INLINE_ALWAYS:
    return weighing->inlines && !cost->has_cost;
  case LTS_INLINE_FAILED:
  case LTS_INLINE_DEFERRED:
    return weighing->inlines;
  case LTS_INLINE_NEVER:
    /* "high cost" is for a call that is over its threshold before LLVM has counted anything. */
    return !weighing->inlines && (g_str_equal(decision->reason, "high cost") ||
                                  g_str_equal(decision->reason, cost->reason));
  default:
    return !weighing->inlines;
  }
}

/* A refusal is recorded as it is when counted to the end, so a record is the same under all the
 * thresholds that it stands under. */
static void add_weighing(LtsDecisionLog *log, LtsInline *decision) {
  const LtsWeighing *weighing = &log->weighing;
  if (!is_foreseen(weighing, decision)) {
    make_rigid(log);
    return;
  }
  if (!weighing->inlines) {
    decision->verdict = weighing->cost.has_cost ? LTS_INLINE_TOO_COSTLY : LTS_INLINE_NEVER;
    decision->reason = lts_recorder_keep(log->recorder, weighing->cost.reason);
  }
  decision->has_cost = weighing->cost.has_cost;
  decision->is_partial = weighing->is_partial;
  decision->cost = weighing->cost.cost;
  decision->origin = weighing->origin;
  decision->threshold = weighing->origin.call ? 0 : weighing->cost.threshold;
}

void lts_decision_log_add_remark(const LtsLlvmRemark *remark, void *data) {
  LtsDecisionLog *log = data;
  LtsInlineVerdict verdict;
  /* The cost model has remarks of its own, about a callee alone. */
  if (!find_verdict(terminate(log, remark->name), &verdict) ||
      !*get_argument(log, remark, "Caller"))
    return;
  LtsInline decision = read_remark(log, remark, verdict);
  if (log->is_open && lts_inline_has_same_pair(&log->open, &decision)) {
    log->is_open = FALSE;
    decision.ordinal = log->open.ordinal;
    decision.through = log->open.through;
    decision.knows_chain = log->open.knows_chain;
    decision.conflict = log->open.conflict;
    decision.site = log->open.site;
    if (!log->is_ruled)
      add_weighing(log, &decision);
    if (lts_inline_is_done(&decision))
      lts_chains_add_inlined(log->chains, &decision);
  } else if (verdict == LTS_INLINE_NO_DEFINITION && log->next_bodiless < log->bodiless->len) {
    const LtsInline *next = &g_array_index(log->bodiless, LtsInline, log->next_bodiless);
    if (lts_inline_has_same_site(next, &decision)) {
      decision.through = next->through;
      decision.knows_chain = next->knows_chain;
      log->next_bodiless++;
    }
  } else if (decision.has_cost) {
    make_rigid(log);
  }
  g_array_append_val(log->outcome->inlines, decision);
}

void lts_decision_log_finish(LtsDecisionLog *log, LLVMModuleRef module) {
  enter_inliner(NULL, 0, log);
  lts_remains_record(log->recorder, log->chains, log->bodies, module);
}
