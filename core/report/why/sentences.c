/* Finds the label of a topic of `why`, or the sentence of a fact. Its advice and notes are here. */
#include "core/report/why/words.h"

/* Translators: keep each word in braces as it is. It stands for a name or a figure. */
static const LtsSentences advice = {
    [LTS_TOPIC_FLIP] = N_("To flip it"),
    [LTS_WHY_NO_KNOB] = N_("No knob changes this."),
    [LTS_WHY_FLIP_IMPORTS] = N_("{set} is the lowest value that imports it. That only imports it; "
                                "the inliner may still keep the call."),
    [LTS_WHY_FLIP_STOPS_IMPORT] = N_("{set} is the highest value that stops the import."),
    [LTS_WHY_FLIP_LEVEL] = N_("{set} is the lowest level that imports and runs the inliner, which "
                              "may still keep the call."),
    [LTS_WHY_FLIP_INLINES] = N_("{set} inlines it, as a trial has shown."),
    [LTS_WHY_FLIP_KEEPS] = N_("{set} keeps the call, as a trial has shown."),
    [LTS_WHY_FLIP_NEEDS_NEGATIVE] = N_("Only a threshold below zero would keep this call."),
    [LTS_WHY_FLIP_NEEDS_ZERO] = N_("Only at a threshold of 0 would LLVM go by its cost instead."),
    [LTS_WHY_FLIP_TOO_FAR] = N_("No threshold has inlined it so far, and higher ones inline so "
                                "much else that a trial can take minutes. --confirm goes on."),
    [LTS_WHY_FLIP_UNKNOWN] = N_("The run did not record which knob decides this."),
    [LTS_WHY_FLIP_ONLY_IMPORTS] = N_("{set} is the lowest value that imports it, but only imports "
                                     "it: no threshold was found that inlines it then ({reason})."),
    [LTS_WHY_FLIP_IMPORTS_AND_INLINES] =
        N_("{set} imports it and inlines it, as a trial has shown."),
    [LTS_WHY_FLIP_KEEPS_FIRST] = N_("{set} is the highest value that keeps the call."),
    [LTS_WHY_FLIP_INLINES_FIRST] = N_("{set} is the lowest value that inlines it."),
    [LTS_WHY_FLIP_SHOULD_INLINE] = N_("{set} is an estimate, from its present cost. That value "
                                      "changes other calls too, so it often takes more."),
    [LTS_WHY_FLIP_SHOULD_KEEP] = N_("{set} is an estimate, from its present cost. That value "
                                    "changes other calls too, so it often takes less."),
    [LTS_WHY_FLIP_NOT_FOUND] =
        N_("No threshold was found that flips it: each one tried changed the callee or call too."),

    [LTS_TOPIC_PRICE] = N_("Price"),
    [LTS_WHY_PRICE_IMPORTS] = N_("The program's imports go from {before} to {after}."),
    [LTS_WHY_PRICE_INSTRUCTIONS] = N_("Calls of it from this function in the benchmark: {count}. "
                                      "Inlining them saves an estimated {size} instructions."),
    [LTS_WHY_PRICE_SAMPLES] = N_("Samples of perf in its calls from this function: {count}."),
    [LTS_WHY_PRICE_TEXT_ESTIMATE] =
        N_("Text changes by roughly {growth}, estimated from {count} of them."),

    [LTS_TOPIC_PROOF] = N_("Proof"),
    [LTS_WHY_PROVEN_INLINED] = N_("Confirmed: compiled so, {module} inlines the call."),
    [LTS_WHY_PROVEN_IMPORTED] = N_(
        "Confirmed: compiled so, {module} imports the callee. The inliner still keeps the call."),
    [LTS_WHY_PROVEN_KEPT] = N_("Confirmed: compiled so, {module} keeps the call."),
    [LTS_WHY_NOT_PROVEN] = N_("Not confirmed: compiled so, {module} treats the call as before."),

    [LTS_TOPIC_REMEDY] = N_("Remedy"),
    [LTS_WHY_MARK_FUNCTION] = N_("For all its calls, mark {symbol} {spelling}."),
    [LTS_WHY_MARK_CALL] = N_("For one call alone, put {call_spelling} before it."),
    [LTS_WHY_UNMARK_FUNCTION] = N_("Remove {spelling} from {symbol}."),
    [LTS_WHY_UNMARK_FUNCTION_OR_PRAGMA] =
        N_("Remove {spelling}, or the pragma for it, from {symbol}."),
    [LTS_WHY_UNMARK_CALL] = N_("Remove {call_spelling} from the call."),
    [LTS_WHY_UNMARK_CALL_OR_CALLER] =
        N_("Remove {call_spelling} from the call, or __attribute__((flatten)) from the caller."),
    [LTS_WHY_DROP_FLAG] = N_("Compile without {flag}, or give {symbol} hidden visibility."),
    [LTS_WHY_DROP_FLAG_OR_UNMARK] =
        N_("If {source} is compiled with {flag}, leave that out. If not, take "
           "the attribute {attribute} off {symbol}."),
    [LTS_WHY_OPTIMIZE_OR_UNMARK] =
        N_("If {source} is compiled without optimization, add -O2. If not, take "
           "the attribute {attribute} off {symbol}."),
    [LTS_WHY_DROP_REDEFINITION] =
        N_("Link without the option or the script's line that redefines {symbol}."),
    [LTS_WHY_DROP_WHAT_IF] = N_("Build without the what-if {attribute} for {symbol}."),
    [LTS_WHY_COMPILE_FOR_THINLTO] = N_("Compile the file that defines it with {spelling}."),
    [LTS_WHY_DECLARE_ALIKE] =
        N_("Declare {symbol} for the caller as it is defined, best in a header that both include."),
    [LTS_WHY_REPLACE_FULL_LTO] =
        N_("To foresee and steer its calls, compile it for ThinLTO, with {spelling}."),
    [LTS_WHY_LINK_FAT_OBJECTS] =
        N_("Add -ffat-lto-objects to the link command, or --fat-lto-objects to lld's."),
    [LTS_WHY_LINK_UNDEFINED] =
        N_("The link flag -Wl,-u,{value} keeps it with no change to the source."),
    [LTS_WHY_MARK_USED] = N_("Give its definition __attribute__((used))."),
    [LTS_WHY_LINK_STATICALLY] = N_("Link its library statically, compiled for ThinLTO."),
    [LTS_WHY_COMPILE_ALIKE] = N_("Compile both alike as to {spelling}."),
    [LTS_WHY_GIVE_CALLER_FEATURES] = N_("Give the caller those features, with {spelling}."),
    [LTS_WHY_MOVE_FROM_ASSEMBLY] = N_(
        "Move it to a file that has no top-level assembly and no static that is marked as used."),
    [LTS_WHY_MAKE_GLOBAL] = N_("Make {symbol} global."),

    [LTS_TOPIC_NOTE] = N_("Note"),
    [LTS_WHY_PLANNED_BY_LLD] = N_(
        "An earlier release made this run, and did not record what lld devirtualized. Its imports "
        "and scopes are estimates; build it again to have them exact."),
    [LTS_WHY_RUN_FAILED] = N_("This run failed, so it has no program: {value}"),
    [LTS_WHY_WORKSPACE_ONLY] = N_("This answer is from the workspace alone, without trials or "
                                  "details from the bitcode: {value}"),
    [LTS_WHY_NOT_TRUSTED] = N_("Nothing was compiled for this answer: {value}"),
    [LTS_WHY_BACKEND_TOO_LARGE] =
        N_("This backend is too large to compile unasked; --confirm tries the flips."),
    [LTS_WHY_NO_CALL_AT_PLACE] = N_("No call of it is known at {file}:{line}."),
    [LTS_WHY_NO_CALL_FROM_THERE] =
        N_("No call of it from there reached the link. If the source has one, the "
           "compiler had inlined or removed it."),
    [LTS_WHY_NO_DEBUG_INFO] =
        N_("{module} has no debug info. With {spelling}, its calls have places, and "
           "those that the compiler inlined are shown."),

    [LTS_TOPIC_DETAIL] = "",
    [LTS_WHY_LAST_CALL_BONUS] =
        N_("It is the last call of a local function, which can then go; that takes {bonus} off."),
    [LTS_WHY_FROM_SOURCE] = N_("The source asks for that."),
    [LTS_WHY_FROM_LIBRARY] = N_("The standard library asks for that."),
    [LTS_WHY_FROM_COMPILER] = N_("The compiler decides that by itself."),
    [LTS_WHY_FROM_FLAG] = N_("That comes from the compile flag {flag}."),
    [LTS_WHY_FROM_FLAG_OR_SOURCE] =
        N_("The bitcode of {module} does not show whether {flag} or the source asks for that."),
    [LTS_WHY_FROM_LINKER] = N_("The linker redefines it, for --wrap, --defsym or a linker script."),
    [LTS_WHY_FROM_WHAT_IF] = N_("That comes from the what-if {attribute}, not from the source."),
    [LTS_WHY_MODULE_TEXT] = N_("Its text goes from {before} to {after} bytes ({growth})."),
};

/* In place of those that name an option of the command line. */
static const LtsSentences in_window = {
    [LTS_WHY_IN_VTABLE] = N_("It is in {symbol}, so virtual calls may reach it."),
    [LTS_WHY_ADDRESS_TAKEN] = N_("{symbol} takes its address, so indirect calls may reach it."),
    [LTS_WHY_FLIP_TOO_FAR] = N_("No threshold has inlined it so far, and higher ones inline so "
                                "much else that a trial can take minutes. Look Deeper goes on."),
    [LTS_WHY_BACKEND_TOO_LARGE] =
        N_("This backend is too large to compile unasked; Look Deeper tries the flips."),
};

static const char *find_sentence(LtsWhyKind kind) {
  static const char *const *const tables[] = {lts_symbol_sentences, lts_call_sentences,
                                              lts_virtual_sentences, advice};
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    if (tables[i][kind])
      return _(tables[i][kind]);
  return NULL;
}

const char *lts_topic_get_label(LtsTopic topic) {
  return lts_why_fact_get_format(&(LtsWhyFact){topic});
}

const char *lts_why_fact_get_window_format(const LtsWhyFact *fact) {
  return in_window[fact->kind] ? _(in_window[fact->kind]) : lts_why_fact_get_format(fact);
}

const char *lts_why_fact_get_format(const LtsWhyFact *fact) {
  gulong count = (gulong)fact->count;
  switch (fact->kind) {
  case LTS_WHY_FUNCTION:
    return lts_plural("{module} defines it, with {value} linkage and {size} instruction.",
                      "{module} defines it, with {value} linkage and {size} instructions.",
                      (gulong)fact->size);
  case LTS_WHY_EMITTED:
    return lts_plural("It takes {bytes} byte in the object of {module}.",
                      "It takes {bytes} bytes in the object of {module}.", (gulong)fact->bytes);
  case LTS_WHY_VARIABLE_IMPORTED:
    return lts_plural("{count} module imports its definition ({reason}).",
                      "{count} modules import its definition ({reason}).", count);
  case LTS_WHY_VARIABLE_REFUSED:
    return lts_plural("{count} module cannot import its definition ({reason}).",
                      "{count} modules cannot import its definition ({reason}).", count);
  case LTS_WHY_MAKES_VIRTUAL_CALLS:
    return lts_plural("It makes {count} virtual call.", "It makes {count} virtual calls.", count);
  case LTS_WHY_MAKES_INDIRECT_CALLS:
    return lts_plural("It makes {count} call through a pointer.",
                      "It makes {count} calls through pointers.", count);
  case LTS_WHY_PRICE_TEXT:
    return lts_plural("The objects' text changes by {change} byte ({growth}).",
                      "The objects' text changes by {change} bytes ({growth}).",
                      (gulong)ABS(fact->after - fact->before));
  case LTS_WHY_PRICE_BACKENDS:
    return lts_plural("{count} backend is compiled again.", "{count} backends are compiled again.",
                      count);
  default:
    return find_sentence(fact->kind);
  }
}
