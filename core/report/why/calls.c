/* The sentences of `why` about a call: its import, its inlining and its end. */
#include "core/report/why/words.h"

/* Translators: keep each word in braces as it is. It stands for a name or a figure. */
const LtsSentences lts_call_sentences = {
    [LTS_TOPIC_CALL] = N_("Call"),
    [LTS_WHY_MOVED_AT_LINK] = N_("The call arose at the link: from an inlined function, a pointer "
                                 "that became known, or a library call that was simplified."),
    [LTS_WHY_CHAIN_UNKNOWN] = N_("Which function it came with, if any, is not known."),
    [LTS_WHY_MOVED_BY_COMPILER] = N_("It is written in {symbol}, which the compiler inlined here."),
    [LTS_WHY_IMPORTED_CALLER] = N_("The caller is a copy that this backend imports."),
    [LTS_WHY_HOT] = N_("The profile shows it to be hot."),
    [LTS_WHY_COLD] = N_("The profile shows it to be cold."),
    [LTS_WHY_LUKEWARM] = N_("The profile shows it to be neither hot nor cold."),

    [LTS_TOPIC_IMPORT] = N_("Import"),
    [LTS_WHY_SAME_MODULE] = N_("{symbol} is in the same module, so no import is needed."),
    [LTS_WHY_SAME_PARTITION] = N_("{symbol} is in this partition, and needs no import."),
    [LTS_WHY_MERGED] = N_("All modules are merged into one, so {symbol} is at hand."),
    [LTS_WHY_NO_BITCODE] = N_("The link has no bitcode of {symbol} to import."),
    [LTS_WHY_MODE_NONE] = N_("{symbol} is in another module, and the mode “none” imports nothing."),
    [LTS_WHY_NO_IMPORTS_AT_O0] =
        N_("{symbol} is in another module, and at lto-O=0 nothing is imported."),
    [LTS_WHY_LATE_CALL] =
        N_("{symbol} was never considered: the direct call arose only after imports were chosen."),
    [LTS_WHY_FITS] =
        N_("{symbol} is imported from {module}: its size, {size}, is within the threshold of "
           "{threshold}."),
    [LTS_WHY_IMPORTED_ALWAYS_INLINE] =
        N_("{symbol} is imported from {module} as it is always_inline, though its size, {size}, is "
           "over the threshold of {threshold}."),
    [LTS_WHY_IMPORT_FORCED] =
        N_("{symbol} is imported from {module}, because of the what-if {attribute}."),
    [LTS_WHY_TOO_LARGE] =
        N_("{symbol} is not imported from {module}: its size, {size}, is over the threshold of "
           "{threshold}."),
    [LTS_WHY_NOT_IMPORTED_NOINLINE] = N_("{symbol} is not imported from {module}: it is noinline."),
    [LTS_WHY_NOT_IMPORTED_INTERPOSABLE] =
        N_("{symbol} is not imported from {module}: another definition could take its place."),
    [LTS_WHY_NOT_ELIGIBLE] = N_("{symbol} is not eligible for import from {module}."),
    [LTS_WHY_COPY_IS_DEAD] =
        N_("{symbol} is not imported from {module}: the linker chose another definition."),
    [LTS_WHY_NOT_A_FUNCTION] =
        N_("{symbol} is not imported from {module}: it is called, but defined as a variable."),
    [LTS_WHY_OTHER_STATIC] =
        N_("{symbol} is not imported from {module}: that is another static of this name and file."),
    [LTS_WHY_IMPORT_FORBIDDEN] =
        N_("{symbol} is not imported from {module}, because of the what-if {attribute}."),
    [LTS_WHY_THRESHOLD_IS_LIMIT] = N_("That is import-instr-limit itself."),
    [LTS_WHY_THRESHOLD_PRODUCT] = N_("That is {product}."),
    [LTS_WHY_THRESHOLD_PATH] = N_("That is {product}, along the module's best path: {path}."),
    [LTS_WHY_ALSO_NOINLINE] = N_("It is also noinline."),
    [LTS_WHY_OBSTACLE_UNKNOWN] =
        N_("It takes a label's address, or it is tied to its module by assembly or "
           "by a static that cannot be renamed."),
    [LTS_WHY_MERGED_BY_LLD] = N_("lld merges the full-LTO modules, so {symbol} is at hand."),
    [LTS_WHY_OUTSIDE_FULL_LTO] = N_("The caller is in a full-LTO module, which imports nothing, "
                                    "and {symbol} is not at hand in those."),
    [LTS_WHY_OBSTACLE_FULL_LTO] = N_("Its module was compiled for full LTO."),
    [LTS_WHY_OBSTACLE_LABEL] = N_("It takes the address of a label."),
    [LTS_WHY_OBSTACLE_ASSEMBLY] =
        N_("Its inline assembly might name a static of its module, which an import would rename."),
    [LTS_WHY_OBSTACLE_SECTION] =
        N_("The static {symbol} has a section of its own, so it cannot be renamed."),
    [LTS_WHY_OBSTACLE_USED] = N_("The static {symbol} is marked as used, so it cannot be renamed."),
    [LTS_WHY_OBSTACLE_IFUNC] = N_("It uses the static ifunc {symbol}."),

    [LTS_TOPIC_INLINING] = N_("Inlining"),
    [LTS_WHY_INLINED] =
        N_("{symbol} is inlined: its cost, {cost}, is below the threshold of {threshold}."),
    [LTS_WHY_INLINED_BEFORE_LINK] = N_(
        "The call was gone before the link: the compiler inlined it while it made {module}. Link "
        "flags have no say in that."),
    [LTS_WHY_ALWAYS_INLINE] = N_("{symbol} is inlined whatever it costs: it is always_inline."),
    [LTS_WHY_ALWAYS_INLINE_CALL] =
        N_("{symbol} is inlined whatever it costs: this call is always_inline."),
    [LTS_WHY_EMPTY] = N_("{symbol} is inlined: it does nothing."),
    [LTS_WHY_BENEFIT_OVER_COST] =
        N_("{symbol} is inlined: by the profile, the cycles that it saves outweigh its size."),
    [LTS_WHY_INLINED_FOR_REASON] = N_("{symbol} is inlined. LLVM's reason: {value}."),
    [LTS_WHY_TOO_COSTLY] =
        N_("{symbol} is not inlined: its cost, {cost}, is not below the threshold of {threshold}."),
    [LTS_WHY_CALL_FORBIDDEN] = N_("{symbol} is not inlined: a what-if forbids this call."),
    [LTS_WHY_CALL_FORCED] = N_("{symbol} is inlined: a what-if forces this call."),
    [LTS_WHY_TOO_COSTLY_ON_THE_WAY] =
        N_("{symbol} is not inlined, although its whole cost, {cost}, is below the threshold of "
           "{threshold}. LLVM gave up before it got to a call through a pointer that would become "
           "direct, and lower the cost."),
    [LTS_WHY_TOO_COSTLY_SO_FAR] = N_(
        "{symbol} is not inlined: LLVM stopped counting at a cost of {cost}, with a threshold of "
        "at most {threshold}."),
    [LTS_WHY_COST_OVER_BENEFIT] =
        N_("{symbol} is not inlined: by the profile, the cycles that it would save are too few for "
           "its size. No threshold applies to such a hot call."),
    [LTS_WHY_BACKEND_UNFINISHED] = N_(
        "The run failed before this backend had finished, so the inliner's decision is not known."),
    [LTS_WHY_DEFERRED] = N_(
        "{symbol} is not inlined, since that would make the caller too costly to inline in turn."),
    [LTS_WHY_NOINLINE] = N_("{symbol} is never inlined: it is noinline."),
    [LTS_WHY_NOINLINE_CALL] = N_("{symbol} is not inlined: this call is noinline."),
    [LTS_WHY_OPTNONE_CALLER] = N_("{symbol} is not inlined: its caller is not optimized."),
    [LTS_WHY_INTERPOSABLE] =
        N_("{symbol} is never inlined: another definition could take its place."),
    [LTS_WHY_WEAK_COPY_DROPPED] =
        N_("This module's {symbol} is dropped, because the linker chose another definition."),
    [LTS_WHY_INTERPOSABLE_ALIAS] =
        N_("The inliner does not look through an alias that could be replaced."),
    [LTS_WHY_CONFLICT] =
        N_("{symbol} is never inlined here: it was compiled for other conditions than its caller."),
    [LTS_WHY_NULL_POINTER_CONFLICT] =
        N_("{symbol} is never inlined here: it may use the address zero, as under "
           "-fno-delete-null-pointer-checks, and its caller may not."),
    [LTS_WHY_RECURSIVE_CALLER] = N_(
        "{symbol} is not inlined: its caller is recursive, and it adds over 1 kB to each frame."),
    [LTS_WHY_STACK_SIZE] = N_("{symbol} is not inlined: it needs too much stack."),
    [LTS_WHY_RECURSIVE] = N_("{symbol} is never inlined: it calls itself."),
    [LTS_WHY_VARARGS] = N_("{symbol} is never inlined: it reads a variable argument list."),
    [LTS_WHY_DYNAMIC_ALLOCA] =
        N_("{symbol} is not inlined: it has a variable-length array, or calls alloca."),
    [LTS_WHY_SETJMP] = N_("{symbol} is never inlined: it calls setjmp, or the like."),
    [LTS_WHY_COMPUTED_GOTO] =
        N_("{symbol} is never inlined: it has a computed goto, or takes a label's address."),
    [LTS_WHY_NODUPLICATE] =
        N_("{symbol} is not inlined: it makes a call that must not be duplicated."),
    [LTS_WHY_COROUTINE] = N_("{symbol} is not inlined: it is an unsplit coroutine."),
    [LTS_WHY_PERSONALITY] = N_(
        "{symbol} is never inlined here: its caller handles exceptions as another language does."),
    [LTS_WHY_REFUSED_FOR_REASON] = N_("{symbol} is not inlined. LLVM's reason: {value}."),
    [LTS_WHY_BODY_DROPPED] =
        N_("The optimizer had dropped its unused copy of {symbol} before this call became direct."),
    [LTS_WHY_NO_INLINER_AT_O0] = N_("At lto-O=0 the inliner does not run."),
    [LTS_WHY_FULL_LTO] =
        N_("This module was compiled for full LTO, so lld optimizes it in the final link. The run "
           "has no decision of the inliner about this call."),
    [LTS_WHY_NEVER_SEEN] = N_("The inliner never saw the call in this copy of the caller."),
    [LTS_WHY_NOT_CONSIDERED] = N_(
        "The inliner did not consider this call. It passes over calls of an alias or ifunc, those "
        "that would unroll a recursion, and those that arise after it has left the caller."),
    [LTS_WHY_OTHER_TYPE] = N_("The inliner never considers this call: it has the type {value}, but "
                              "{symbol} is defined with the type {old_value}."),
    [LTS_WHY_THRESHOLD_ORDINARY] = N_("The threshold starts from {threshold} ({knob})."),
    [LTS_WHY_THRESHOLD_HINTED] =
        N_("The threshold starts from {threshold} ({knob}), as the callee is declared inline."),
    [LTS_WHY_THRESHOLD_HOT_CALLEE] = N_("The threshold starts from {threshold} ({knob}), as the "
                                        "profile shows the callee to be hot."),
    [LTS_WHY_THRESHOLD_HOT] = N_(
        "The threshold starts from {threshold} ({knob}), as the profile shows the call to be hot."),
    [LTS_WHY_THRESHOLD_COLD] =
        N_("The threshold starts from {threshold} ({knob}), as the call is rarely reached."),
    [LTS_WHY_THRESHOLD_COLD_CALLEE] =
        N_("The threshold starts from {threshold} ({knob}), as the callee is cold."),
    [LTS_WHY_THRESHOLD_FOR_SIZE] = N_(
        "The threshold starts from {threshold}: the caller is optimized for size, {knob} unset."),
    [LTS_WHY_THRESHOLD_UNREACHABLE] =
        N_("The code after the call is unreachable, so the call is inlined only if that is free."),
    [LTS_WHY_THRESHOLD_FIXED] =
        N_("No knob sets this threshold: at lto-O=3 it starts from {threshold} for a call that is "
           "reached far more often than its caller."),
    [LTS_WHY_CONFLICT_UNKNOWN] = N_("Which attribute conflicts was not recorded."),
    [LTS_WHY_THRESHOLD_NOT_RECORDED] =
        N_("An earlier release made this run, and did not record where the threshold comes from."),
    [LTS_WHY_THRESHOLD_UNKNOWN] = N_("Where this threshold comes from is not known."),
    /* xgettext:no-c-format */
    [LTS_WHY_ONE_BLOCK_BONUS] = N_("A callee without branches gets {bonus}% more."),
    /* xgettext:no-c-format */
    [LTS_WHY_VECTOR_BONUS] = N_("A callee with vector code gets {bonus}% more."),
    [LTS_WHY_ONLY_CALLEE_HAS] = N_("Only the callee has the attribute {attribute}."),
    [LTS_WHY_ONLY_CALLER_HAS] = N_("Only the caller has the attribute {attribute}."),
    [LTS_WHY_VALUES_DIFFER] =
        N_("The attribute {attribute} is {value} for the callee, and {old_value} for the caller."),
    [LTS_WHY_CALLER_LACKS_FEATURES] =
        N_("It may use target features that the caller lacks: {value}."),
    [LTS_WHY_CALLEE_LACKS_FEATURES] =
        N_("The caller has target features that it lacks: {value}. They could "
           "change how the calls inside it pass vectors and structures."),

    [LTS_TOPIC_PROGRAM] = N_("Program"),
    [LTS_WHY_REMOVED] = N_("Nothing of it is in the program."),
    [LTS_WHY_LEFT_TO_LLD] =
        N_("No backend has it. What is left of it is compiled by lld in the final link."),
    [LTS_WHY_MISSED] = N_("The link fails for want of it."),
    [LTS_WHY_MISSED_BY_ASSEMBLY] = N_("The link fails for want of it: inline assembly in {symbol} "
                                      "of {module} names it, which LTO does not see."),
    [LTS_WHY_MISSED_BY_BACKEND] = N_("The link fails for want of it: the need arose only after LTO "
                                     "had decided, as when the code generator adds a call."),
    [LTS_WHY_NAMELESS] = N_("It has no symbol in the object, so no size is known."),
    [LTS_WHY_FUNCTION_DISSOLVED] =
        N_("It has no code of its own: every call was inlined or removed."),
    [LTS_WHY_VARIABLE_DISSOLVED] =
        N_("It has no storage of its own: its uses were folded, split or removed."),
    [LTS_WHY_CALL_GONE] = N_("The call is gone; the callee's code is part of the caller."),
    [LTS_WHY_CALL_STAYS] = N_("The call stays."),
    [LTS_WHY_END_NOT_RECORDED] = N_(
        "An earlier release made this run, and did not record whether the call is in the object."),
    [LTS_WHY_CALL_MAY_HAVE_MOVED] = N_(
        "The caller makes no such call here. Other functions do, and may have it from the caller."),
    [LTS_WHY_CALLER_GONE] = N_("The call stays, and goes wherever the caller is inlined. The "
                               "caller has no code of its own here."),
    [LTS_WHY_CALL_REMOVED] = N_("In the end the caller has no call of it: it was inlined at a "
                                "later look, or optimized away."),
    [LTS_WHY_OTHER_CALL_LEFT] = N_(
        "The callee's code takes the place of this call. The caller still has another call of it."),
    [LTS_WHY_NO_CALL] =
        N_("There is no such call here: earlier passes removed it, or this copy of the caller."),

    [LTS_TOPIC_COST] = N_("Cost"),
    [LTS_WHY_NOT_WEIGHED] = N_("The inliner did not weigh this call, so it has no cost."),
    [LTS_WHY_NOT_PRINTED] =
        N_("The cost printer cannot show this call: it arises only once other calls are inlined."),
    [LTS_WHY_PRINTED_COST] =
        N_("The instructions below come to {cost}, after a bonus of {bonus} because the "
           "call and its arguments go away."),
    [LTS_WHY_FREE_INSTRUCTIONS] =
        N_("Instructions that are free: {count}. “-” marks code that constants make unreachable."),
    [LTS_WHY_CONSTANT_ARGUMENTS] = N_("Constant arguments: {count}."),
    [LTS_WHY_LOCAL_ARGUMENTS] =
        N_("Arguments that point to the caller's locals: {count}, saving {bonus}."),
    [LTS_WHY_PRINTER_DIFFERS] = N_(
        "The printer's context is not the inliner's: it has no x86 costs and no block frequencies, "
        "and sees the caller after its other calls were inlined."),
    [LTS_WHY_REAL_COST] = N_("The real decision's cost is {cost}."),
};
