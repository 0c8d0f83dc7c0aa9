/* The inlining step, and what became of the call. */
#include "core/analysis/why/why-private.h"

#include "core/analysis/forecast/predict.h"
#include "core/analysis/whole-costs.h"
#include "core/base/format.h"

#define ADD_STEP(...) lts_why_add_step(chain->steps, LTS_WHY_INLINING, __VA_ARGS__)

/* LLVM's reasons, in plain words. The sentence and the remedy take the callee's name. */
static const struct {
  const char *reason; /* How it begins. */
  const char *cause;
  const char *sentence;
  const char *remedy;
} reasons[] = {
    {"always inline", "always_inline", N_("%s is inlined whatever it costs: it is always_inline."),
     N_("Remove __attribute__((always_inline)) from %s.")},
    {"empty function", "empty", N_("%s is inlined: it does nothing.")},
    {"benefit over cost", "benefit over cost",
     N_("%s is inlined: by the profile, the cycles that it saves outweigh its size.")},
    {"cost over benefit", "cost over benefit",
     N_("%s is not inlined: by the profile, the cycles that it would save are too few for its "
        "size. No threshold applies to such a hot call."),
     N_("Mark %s __attribute__((always_inline)).")},
    {"noinline function", "noinline", N_("%s is never inlined: it is marked noinline."),
     N_("Remove __attribute__((noinline)) from %s, or compile it with -O2.")},
    {"noinline call site", "noinline call", N_("%s is not inlined: this call is marked noinline."),
     N_("Remove [[clang::noinline]] from the call of %s. Rust marks calls in cleanup code "
        "itself.")},
    {"optnone", "optnone", N_("%s is not inlined: its caller is not optimized."),
     N_("Compile the caller of %s with -O2.")},
    {"interposable", "interposable",
     N_("%s is never inlined: it is weak or preemptible, so another definition could take its "
        "place."),
     N_("Remove __attribute__((weak)) from %s, or give it hidden visibility.")},
    {"conflicting attributes", "conflicting attributes",
     N_("%s is never inlined here: it was compiled for other conditions than its caller.")},
    {"nullptr definitions", "conflicting attributes",
     N_("%s is never inlined here: it was compiled with -fno-delete-null-pointer-checks, and its "
        "caller was not.")},
    {"recursive and", "stack size",
     N_("%s is not inlined: its caller is recursive, and it would add over 1 kB to each frame.")},
    {"recursive", "recursive", N_("%s is never inlined: it calls itself.")},
    {"stacksize", "stack size", N_("%s is not inlined: it needs too much stack.")},
    {"varargs", "varargs", N_("%s is never inlined: it reads a variable argument list.")},
    {"contains VarArgs", "varargs", N_("%s is never inlined: it reads a variable argument list.")},
    {"dynamic alloca", "dynamic alloca",
     N_("%s is not inlined: it has a variable-length array, or calls alloca."),
     N_("Mark %s __attribute__((always_inline)).")},
    {"exposes returns", "setjmp", N_("%s is never inlined: it calls setjmp, or the like.")},
    {"indirect branch", "computed goto", N_("%s is never inlined: it has a computed goto.")},
    {"contains indirect", "computed goto", N_("%s is never inlined: it has a computed goto.")},
    {"blockaddress", "computed goto", N_("%s is never inlined: it takes the address of a label.")},
    {"noduplicate", "noduplicate",
     N_("%s is not inlined: it makes a call that must not be duplicated.")},
    {"unsplited coroutine", "coroutine",
     N_("%s is not inlined: it is a coroutine that has not been split yet.")},
    {"incompatible personality", "personality",
     N_("%s is never inlined here: it handles exceptions as another language does than its "
        "caller.")},
};

const char *lts_inline_get_cause(const LtsInline *decision) {
  for (gsize i = 0; i < G_N_ELEMENTS(reasons); i++)
    if (g_str_has_prefix(decision->reason, reasons[i].reason))
      return reasons[i].cause;
  return lts_inline_verdict_get_name(decision->verdict);
}

static void explain_reason(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  const LtsInline *decision = &call->decision->call;
  const char *name = lts_inquiry_name(inquiry, call->callee);
  for (gsize i = 0; i < G_N_ELEMENTS(reasons); i++) {
    if (!g_str_has_prefix(decision->reason, reasons[i].reason))
      continue;
    LtsWhyStep *step = ADD_STEP(reasons[i].cause, _(reasons[i].sentence), name);
    if (reasons[i].remedy)
      lts_text_continue(&chain->flip.alone, _(reasons[i].remedy), name);
    if (g_str_equal(decision->reason, "conflicting attributes"))
      lts_why_explain_conflict(inquiry, call, step, &chain->flip);
    return;
  }
  ADD_STEP(lts_inline_verdict_get_name(decision->verdict),
           chain->inlined ? _("%s is inlined. LLVM's reason: %s.")
                          : _("%s is not inlined. LLVM's reason: %s."),
           name, decision->reason);
}

static const char *describe_class(LtsCallClass call) {
  switch (call) {
  case LTS_CALL_HINTED:
    return _("The threshold starts from %2$d (%1$s), as the callee is declared inline or is hot.");
  case LTS_CALL_HOT:
    return _("The threshold starts from %2$d (%1$s), as the profile shows the call to be hot.");
  case LTS_CALL_COLD:
    return _("The threshold starts from %2$d (%1$s), as the call is rarely reached.");
  case LTS_CALL_COLD_CALLEE:
    return _("The threshold starts from %2$d (%1$s), as the callee is cold.");
  case LTS_CALL_FOR_SIZE:
    return _("The threshold starts from %2$d, as the caller is optimized for size and %1$s is "
             "unset.");
  default:
    return _("The threshold starts from %2$d (%1$s).");
  }
}

static void derive_threshold(const LtsInquiry *inquiry, const LtsDecision *decision,
                             LtsWhyStep *step) {
  LtsThresholdOrigin origin;
  if (!lts_inline_find_origin(&decision->call, inquiry->link->settings, &origin)) {
    if (decision->call.threshold == 0)
      lts_text_continue(&step->sentence, _("The code after the call is unreachable, so the call is "
                                           "inlined only if that is free."));
    else
      lts_text_continue(&step->sentence, _("No knob sets this threshold: LLVM has fixed ones for "
                                           "-Oz, and for frequent calls at lto-O=3."));
    return;
  }
  const char *knob = lts_knob_get_info(lts_call_class_get_knob(origin.call))->name;
  json_object_set_string_member(step->facts, "knob", knob);
  lts_text_continue(&step->sentence, describe_class(origin.call), knob, (int)origin.base);
  if (decision->cost_state != LTS_COST_WHOLE)
    return;
  if (origin.bonuses.one_block)
    lts_text_continue(&step->sentence, _("A callee without branches gets %d%% more."),
                      origin.bonuses.one_block);
  if (origin.bonuses.vector)
    lts_text_continue(&step->sentence, _("A callee with vector code gets %d%% more."),
                      origin.bonuses.vector);
}

static void explain_cost(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  const LtsInline *decision = &call->decision->call;
  LtsCostState state = call->decision->cost_state;
  const char *format = _("%s is not inlined: its cost, %s, is not below the threshold of %s.");
  if (chain->inlined)
    format = _("%s is inlined: its cost, %s, is below the threshold of %s.");
  else if (state != LTS_COST_WHOLE)
    format = _("%s is not inlined: LLVM stopped counting at a cost of %s, past the most that its "
               "threshold could be, %s.");
  LtsWhyStep *step =
      ADD_STEP(lts_inline_verdict_get_name(decision->verdict), format,
               lts_inquiry_name(inquiry, call->callee), lts_format_count(decision->cost).text,
               lts_format_count(decision->threshold).text);
  json_object_set_int_member(step->facts, "cost", decision->cost);
  json_object_set_int_member(step->facts, "threshold", decision->threshold);
  json_object_set_boolean_member(step->facts, "cost_is_partial", state != LTS_COST_WHOLE);
  if (lts_cost_shows_last_call(decision->cost))
    lts_text_continue(&step->sentence, _("It is the last call of a local function, whose own code "
                                         "can then go; that takes 15,000 off the cost."));
  else
    derive_threshold(inquiry, call->decision, step);
  if (state == LTS_COST_UNREPEATABLE)
    lts_text_continue(&step->sentence, _("Its whole cost cannot be had: counting to the end makes "
                                         "the inliner decide otherwise in this module."));
}

static void explain_vanished_body(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  const char *name = lts_inquiry_name(inquiry, call->callee);
  LtsDefId own = call->own;
  if (own != LTS_NONE && (lts_linkage_is_interposable(inquiry->index->defs[own].linkage) ||
                          !(inquiry->link->defs[own].flags & LTS_DEF_LIVE)))
    ADD_STEP("interposable",
             _("This module's weak %s is dropped, because the linker chose another definition."),
             name);
  else if (inquiry->run->info->planned_by_lld)
    ADD_STEP("not imported by lld",
             _("The inliner had no body for %s: lld's thin link did not import it."), name);
  else
    ADD_STEP("body dropped",
             _("The optimizer had dropped its copy of %s as unused before this "
               "call became a direct one."),
             name);
}

static void explain_undecided(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  LtsDefId home = lts_symbol_get_home(inquiry->index, call->callee);
  if (lts_settings_get(inquiry->link->settings, LTS_KNOB_LTO_O) == 0) {
    ADD_STEP("lto-O0", _("At lto-O=0 the inliner does not run."));
  } else if (home != LTS_NONE && inquiry->index->defs[home].base != home &&
             lts_linkage_is_interposable(inquiry->link->defs[home].linkage)) {
    ADD_STEP("interposable", _("The inliner does not look through a weak alias."));
  } else {
    ADD_STEP("removed",
             _("The inliner never saw the call. Earlier passes folded it away, found it "
               "unreachable, or dropped this copy of %s."),
             chain->caller_name);
  }
}

static void explain_result(const LtsCall *call, LtsChain *chain) {
  if (chain->inlined)
    lts_why_add_step(chain->steps, LTS_WHY_PROGRAM, "inlined",
                     _("The call is gone; the callee's code is part of %s."), chain->caller_name);
  else if (g_str_equal(chain->cause, "removed"))
    lts_why_add_step(chain->steps, LTS_WHY_PROGRAM, "removed", _("There is no such call here."));
  else
    lts_why_add_step(chain->steps, LTS_WHY_PROGRAM, "call",
                     _("It stays a call in %s, and moves along if that is inlined."),
                     chain->caller_name);
}

void lts_why_explain_inlining(LtsInquiry *inquiry, const LtsCall *call, gboolean has_body,
                              LtsChain *chain) {
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  chain->inlined = decision && lts_inline_is_done(decision);
  if (!decision) {
    explain_undecided(inquiry, call, chain);
  } else if (decision->verdict == LTS_INLINE_NO_DEFINITION) {
    if (has_body)
      explain_vanished_body(inquiry, call, chain);
  } else if (decision->verdict == LTS_INLINE_DEFERRED) {
    ADD_STEP("deferred",
             _("%s is not inlined, since that would make %s too costly to inline into "
               "its own callers."),
             lts_inquiry_name(inquiry, call->callee), chain->caller_name);
  } else if (decision->has_cost &&
             (decision->verdict == LTS_INLINE_DONE || decision->verdict == LTS_INLINE_TOO_COSTLY)) {
    explain_cost(inquiry, call, chain);
  } else {
    explain_reason(inquiry, call, chain);
  }
  chain->cause = ((LtsWhyStep *)chain->steps->pdata[chain->steps->len - 1])->cause;
  explain_result(call, chain);
}
