/* What became of a call through a pointer. LLVM's resolution of its slot says whether it was
 * devirtualized, and the inliner's decisions whether a direct call appeared in its place. */
#include "core/analysis/why/virtual/virtual.h"

#include "core/backend/workers/inspection.h"
#include "core/formats/guid.h"

#include <string.h>

/* The decisions about each target are a query. */
#define MOST_TARGETS_FOLLOWED 32

static void add_slot(LtsChain *chain, const LtsClassTag *class, gint64 offset) {
  LtsWhyKind kind = offset == LTS_ANY_SLOT                     ? LTS_WHY_SLOT_VARIES
                    : class->evidence == LTS_EVIDENCE_NONE     ? LTS_WHY_SLOT_OF_UNKNOWN_CLASS
                    : class->evidence == LTS_EVIDENCE_INFERRED ? LTS_WHY_SLOT_OF_INFERRED_CLASS
                    : *class->name                             ? LTS_WHY_SLOT_OF_CLASS
                                                               : LTS_WHY_SLOT_OF_LOCAL_CLASS;
  lts_chain_add(chain, kind, .class_name = class->name, .count = offset / LTS_SLOT_BYTES);
}

static void add_targets(const LtsPointerCall *call, LtsChain *chain) {
  /* Some, or none. */
  static const LtsWhyKind kinds[][2] = {{LTS_WHY_FITTING_FUNCTIONS, LTS_WHY_NO_FITTING_FUNCTION},
                                        {LTS_WHY_FITTING_OVERRIDES, LTS_WHY_NO_OVERRIDE},
                                        {LTS_WHY_REACHES, LTS_WHY_NO_OVERRIDE}};
  guint row = call->site->kind == LTS_SITE_VIRTUAL ? 1 + (guint)(call->type != 0) : 0;
  lts_chain_add(chain, kinds[row][call->targets->len == 0], .symbols = call->targets);
}

static gboolean has_retpolines(const LtsPointerCall *call) {
  const LtsIndex *index = call->inquiry->index;
  LtsDefId def = lts_index_find_copy(index, call->caller, call->module);
  const LtsFunctionFacts *caller =
      def == LTS_NONE ? NULL : lts_facts_find_function(call->facts, index, def);
  return caller && strstr(caller->attributes, "+retpoline");
}

/* LLVM can have fewer vtables than are live, if it has optimized some away. */
static void add_single_target(const LtsPointerCall *call, LtsChain *chain) {
  const LtsSymbol *symbols = call->inquiry->index->symbols;
  guint64 hash =
      call->remark ? call->remark->target : lts_merged_name_hash(call->resolution->target_name);
  LtsSymbolId target = call->remark ? LTS_NONE : call->resolution->target;
  for (guint i = 0; target == LTS_NONE && i < call->entries->len; i++) {
    LtsSymbolId function = g_array_index(call->entries, LtsSlotEntry, i).function;
    target = lts_merged_name_hash(symbols[function].name) == hash ? function : LTS_NONE;
  }
  lts_chain_add(chain, LTS_WHY_ONE_IMPLEMENTATION, .symbol = target,
                .name = target == LTS_NONE ? call->resolution->target_name : NULL);
}

static gboolean add_resolution(const LtsPointerCall *call, LtsChain *chain) {
  static const LtsWhyKind kinds[] = {[LTS_RESULT_UNIFORM] = LTS_WHY_UNIFORM_RESULT,
                                     [LTS_RESULT_UNIQUE] = LTS_WHY_UNIQUE_RESULT,
                                     [LTS_RESULT_IN_TABLE] = LTS_WHY_RESULT_IN_VTABLE};
  const LtsSlotResolution *slot = call->resolution;
  const GArray *arguments = call->site->dispatch.arguments;
  if (lts_pointer_call_has_single_target(call)) {
    add_single_target(call, chain);
    return TRUE;
  }
  LtsResultKind result =
      call->remark ? (LtsResultKind)call->remark->result_kind : LTS_RESULT_UNKNOWN;
  if (!result && slot && arguments)
    result = lts_slot_find_result(slot, (const guint64 *)arguments->data, arguments->len);
  LtsWhyKind kind = kinds[result];
  if (!kind &&
      (call->remark || (slot && slot->kind == LTS_SLOT_BRANCH_FUNNEL && has_retpolines(call))))
    kind = LTS_WHY_BRANCH_FUNNEL;
  if (kind)
    lts_chain_add(chain, kind);
  return kind != LTS_WHY_NONE;
}

/* The direct calls of its targets. NULL if there is nothing to ask for. */
static LtsDecisions *load_direct_calls(const LtsPointerCall *call, LtsSymbolId likeliest) {
  LtsInquiry *inquiry = call->inquiry;
  g_autoptr(GPtrArray) callees = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  gboolean follows_all = call->site->line && call->targets->len <= MOST_TARGETS_FOLLOWED;
  for (guint i = 0; follows_all && i < call->targets->len; i++)
    g_ptr_array_add(callees,
                    &inquiry->index->symbols[g_array_index(call->targets, LtsSymbolId, i)]);
  if (likeliest != LTS_NONE && !(follows_all && lts_ids_contain(call->targets, likeliest)))
    g_ptr_array_add(callees, &inquiry->index->symbols[likeliest]);
  LtsDecisionFilter filter = {(const LtsSymbol *const *)callees->pdata, LTS_NONE, .in_full = TRUE};
  return callees->len == 0 || inquiry->failure
             ? NULL
             : lts_store_load_decisions(inquiry->store, inquiry->run, filter, &inquiry->failure);
}

/* Whether the decision is in the call's caller, or in a copy of that which was inlined. */
static gboolean is_in_caller(const LtsPointerCall *call, const LtsDecisions *decisions,
                             const LtsInline *decision) {
  const LtsSymbol *caller = &call->inquiry->index->symbols[call->caller];
  for (guint32 number = decision->through; number;) {
    const LtsFrame *frame = &g_array_index(decisions->frames, LtsFrame, number - 1);
    if (g_str_equal(frame->function, caller->name))
      return TRUE;
    number = frame->outer;
  }
  return decision->caller_guid == caller->guid;
}

static gboolean is_in_place(const LtsSiteFacts *site, const LtsInline *decision) {
  return decision->line == site->line && decision->column == site->column &&
         (!site->line || g_str_equal(decision->file, site->file));
}

/* Whether the compiler left such a call, as it can at one place of a template or a macro. */
static gboolean is_written(const LtsIndex *index, LtsSymbolId caller, LtsSymbolId callee) {
  LtsDefId home = caller == LTS_NONE ? LTS_NONE : lts_symbol_get_home(index, caller);
  for (guint32 i = 0; home != LTS_NONE && i < index->defs[home].n_calls; i++)
    if (lts_index_get_calls(index, &index->defs[home])[i].target == callee)
      return TRUE;
  return FALSE;
}

/* Returns whether a profile's guess is among them. */
static gboolean add_direct_calls(const LtsPointerCall *call, LtsChain *chain,
                                 LtsSymbolId likeliest) {
  const LtsIndex *index = call->inquiry->index;
  const LtsDispatch *dispatch = &call->site->dispatch;
  g_autoptr(LtsDecisions) decisions = load_direct_calls(call, likeliest);
  LtsWhyFact known = {LTS_WHY_NONE};
  for (guint i = 0; decisions && i < decisions->items->len; i++) {
    const LtsDecision *decision = &g_array_index(decisions->items, LtsDecision, i);
    LtsSymbolId callee = lts_index_find_symbol(index, decision->call.callee_guid);
    if (!is_in_place(call->site, &decision->call) ||
        !is_in_caller(call, decisions, &decision->call))
      continue;
    if (callee != LTS_NONE && callee == likeliest) {
      lts_chain_add(chain, LTS_WHY_PROFILE_GUESS, .symbol = callee,
                    .count = (gint64)dispatch->n_likeliest, .before = (gint64)dispatch->n_profiled);
      return TRUE;
    }
    if (!known.kind && callee != LTS_NONE && !is_written(index, call->caller, callee))
      known = (LtsWhyFact){LTS_WHY_CALLEE_BECAME_KNOWN, .symbol = callee,
                           .module = decision->module, .value = decision->call.caller};
  }
  if (known.kind)
    lts_chain_add_fact(chain, known);
  return FALSE;
}

/* Backends list the calls through pointers that they leave, as calls of a function without a name.
 * One that the optimizer has moved or merged can have lost its line, or its column. */
static gboolean is_gone(const LtsPointerCall *call) {
  static const LtsSymbol pointer = {.name = ""};
  LtsInquiry *inquiry = call->inquiry;
  LtsDecisionFilter filter = {(const LtsSymbol *[]){&pointer, NULL}, LTS_NONE, .in_full = TRUE};
  if (!call->site->line || !lts_index_has_backend(inquiry->index, call->module) ||
      inquiry->run->info->status != LTS_RUN_DONE || inquiry->failure)
    return FALSE;
  if (!inquiry->pointer_calls)
    inquiry->pointer_calls =
        lts_store_load_decisions(inquiry->store, inquiry->run, filter, &inquiry->failure);
  const LtsDecisions *left = inquiry->pointer_calls;
  for (guint i = 0; left && i < left->items->len; i++) {
    const LtsDecision *decision = &g_array_index(left->items, LtsDecision, i);
    const LtsInline *other = &decision->call;
    if (is_in_place(call->site, other) ||
        (other->column == 0 &&
         (decision->module == call->module || is_in_caller(call, left, other))))
      return FALSE;
  }
  return left && left->knows_ends;
}

static void add_guesses(const LtsPointerCall *call, LtsChain *chain) {
  const LtsDispatch *dispatch = &call->site->dispatch;
  LtsSymbolId likeliest = dispatch->n_likeliest > 0
                              ? lts_index_find_symbol(call->inquiry->index, dispatch->likeliest)
                              : LTS_NONE;
  gboolean was_guessed = *dispatch->guess && call->facts->profile_functions > 0;
  if (was_guessed)
    lts_chain_add(chain, LTS_WHY_COMPILER_GUESS, .name = dispatch->guess);
  if (add_direct_calls(call, chain, likeliest) || was_guessed)
    return;
  if (likeliest != LTS_NONE && *call->inquiry->index->symbols[likeliest].name)
    lts_chain_add(chain, LTS_WHY_GUESS_NOT_MADE, .symbol = likeliest,
                  .count = (gint64)dispatch->n_likeliest, .before = (gint64)dispatch->n_profiled);
  else if (call->facts->profile_functions > 0)
    lts_chain_add(chain, LTS_WHY_NOT_IN_PROFILE);
}

gboolean lts_why_explain_pointer_call(const LtsPointerCall *call, LtsChain *chain) {
  const LtsSiteFacts *site = call->site;
  LtsLanguage language = lts_module_get_language(call->inquiry->index, call->module);
  gboolean is_virtual = site->kind == LTS_SITE_VIRTUAL;
  lts_chain_add(chain, is_virtual ? LTS_WHY_VIRTUAL_CALL : LTS_WHY_INDIRECT_CALL);
  if (is_virtual)
    add_slot(chain, &call->class, site->dispatch.offset);
  else if (*site->callee)
    lts_chain_add(chain, LTS_WHY_POINTER_SOURCE, .name = site->callee);
  add_targets(call, chain);
  if (call->inquiry->link->symbols[call->caller].liveness == LTS_DEAD) {
    lts_chain_add(chain, LTS_WHY_DEAD_CALLER);
    return FALSE;
  }
  if (add_resolution(call, chain)) {
    lts_why_check_devirtualized(call, chain);
    return FALSE;
  }
  if (is_gone(call)) {
    add_direct_calls(call, chain, LTS_NONE);
    lts_chain_add(chain, LTS_WHY_NO_COPY_LEFT);
    return FALSE;
  }
  gboolean has_classes = is_virtual && language == LTS_LANGUAGE_C;
  if (has_classes)
    lts_why_explain_obstacles(call, chain);
  else
    lts_chain_add(chain,
                  is_virtual && language == LTS_LANGUAGE_RUST ? LTS_WHY_USE_GENERIC
                                                              : LTS_WHY_USE_CONSTANT_POINTER,
                  .language = language);
  add_guesses(call, chain);
  if (call->facts->profile_functions == 0)
    lts_chain_add(chain, LTS_WHY_USE_PROFILE, .language = language);
  return TRUE;
}

/* The mark by which the site has become a call of `callee`, or NULL. */
static const LtsClassTag *find_mark(const LtsInquiry *inquiry, const LtsSiteFacts *site) {
  const GArray *classes = site->dispatch.classes;
  for (guint i = 0; site->kind == LTS_SITE_VIRTUAL && i < classes->len; i++) {
    const LtsClassTag *class = &g_array_index(classes, LtsClassTag, i);
    const LtsSlotResolution *slot = lts_resolutions_find_slot(
        inquiry->index->resolutions, lts_guid_compute(class->id, NULL), class->offset);
    if (lts_class_is_marked(class) && slot && slot->target != LTS_NONE &&
        inquiry->is_target[slot->target])
      return class;
  }
  return NULL;
}

gboolean lts_why_explain_devirtualized(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsIndex *index = inquiry->index;
  if (!call->edge || !call->edge->is_devirtualized)
    return FALSE;
  const LtsDef *body = &index->defs[call->body];
  const LtsFacts *facts = lts_inquiry_get_facts(inquiry, body->module);
  const LtsClassTag *class = NULL;
  const LtsSiteFacts *site = NULL;
  for (guint i = 0; facts && !class && i < facts->sites->len; i++) {
    site = &g_array_index(facts->sites, LtsSiteFacts, i);
    if (g_str_equal(site->caller, index->symbols[body->symbol].name) &&
        (!call->decision || is_in_place(site, &call->decision->call)))
      class = find_mark(inquiry, site);
  }
  /* The caller has a direct call of the function as well, and this is that. */
  if (facts && !class && call->decision && call->decision->call.line)
    return FALSE;
  lts_call_add(call, LTS_WHY_WAS_VIRTUAL);
  if (class)
    add_slot(call->chain, class, (gint64)class->offset);
  lts_call_add(call, LTS_WHY_ONE_IMPLEMENTATION);
  g_auto(LtsPointerCall) written = {0};
  if (class && lts_pointer_call_open(&written, inquiry, body->module, site))
    lts_why_check_devirtualized(&written, call->chain);
  lts_call_add(call, LTS_WHY_COUNTS_AS_HOT);
  return TRUE;
}
