/* The label of each topic of `why`, and the sentence of each kind of fact. */
#include "core/report/why/words.h"

/* Translators: keep each word in braces as it is. It stands for a name or a figure. */
static const char *const sentences[LTS_N_WHY_KINDS] = {
    [LTS_TOPIC_RESOLUTION] = N_("Resolution"),
    [LTS_WHY_VARIABLE] = N_("{module} defines this variable, with {value} linkage."),
    [LTS_WHY_ALIAS] = N_("{module} defines it as an alias of {symbol}."),
    [LTS_WHY_IFUNC] = N_("It is an ifunc: its code is chosen when the program is loaded."),
    [LTS_WHY_SHARED_LIBRARY] = N_("The shared library {file} defines it."),
    [LTS_WHY_NATIVE_FILE] = N_("Native code in {file} defines it."),
    [LTS_WHY_FAT_OBJECT] =
        N_("A fat object in {file} defines it. The link takes its native code, not its bitcode."),
    [LTS_WHY_NATIVE] = N_("No bitcode defines it, but something else in this link does."),
    [LTS_WHY_EXTERNAL] =
        N_("No bitcode defines it; it is left to native code or a shared library."),
    [LTS_WHY_ONE_OF_COPIES] = N_("The linker chose this one of {count} copies."),
    [LTS_WHY_LEFT_IN_ARCHIVE] = N_("{file} defines it, but was not in the link when LTO ran."),
    [LTS_WHY_BITCODE_PASSED_OVER] = N_("The linker chose that over the bitcode in {module}."),

    [LTS_TOPIC_LIVENESS] = N_("Liveness"),
    [LTS_WHY_ROOT_VISIBLE] =
        N_("{symbol} is a root: native code refers to it, or the program exports it."),
    [LTS_WHY_ROOT_USED] = N_("{symbol} is a root: it is marked as used."),
    [LTS_WHY_ROOT_LIBCALL] =
        N_("{symbol} is a root: the code generator may call it, as part of the runtime library."),
    [LTS_WHY_ROOT_IN_ASSEMBLY] = N_("{symbol} is a root: top-level assembly names it."),
    [LTS_WHY_ROOT_ESCAPED] =
        N_("{symbol} is a root: only some modules write its name with a leading \\1."),
    [LTS_WHY_ROOT_UNSUMMARIZED] = N_("{symbol} is a root: a module without a summary names it."),
    [LTS_WHY_ROOT_FLAGGED] =
        N_("{symbol} is a root: the compiler marked it, as it does constructors and their tables."),
    [LTS_WHY_REACHED] = N_("It is reached from there: {path}."),
    [LTS_WHY_LIVE_IN_MODE_NONE] =
        N_("It counts as live: the mode “none” does not look at the whole program."),
    [LTS_WHY_NO_ROOTS] =
        N_("It counts as live: the link has no root in bitcode, so nothing is stripped."),
    [LTS_WHY_DEAD] = N_("It is dead: no root of the program leads to it."),
    [LTS_WHY_DEAD_CALLER] = N_("The caller is dead, so the call is not in the program."),

    [LTS_TOPIC_SCOPE] = N_("Scope"),
    [LTS_WHY_STATIC] = N_("It is local, and stays so: no other backend needs it."),
    [LTS_WHY_INTERNALIZED] = N_("It is internalized, as nothing outside its backend needs it."),
    [LTS_WHY_INTERNALIZED_BY_MERGING] =
        N_("It is internalized: all modules that name it are merged."),
    [LTS_WHY_PROMOTED] = N_(
        "It is promoted from a local to a hidden global, NAME.llvm.N: another backend needs it."),
    [LTS_WHY_PROMOTED_FOR_USER] =
        N_("It is promoted from a local to a hidden global, NAME.llvm.N: {symbol} of {module} uses "
           "it, and is imported elsewhere."),
    [LTS_WHY_GLOBAL_FOR_IMPORT] =
        N_("It stays global: {symbol} of {module} needs it, and is imported elsewhere."),
    [LTS_WHY_GLOBAL_EXPORTED] =
        N_("It stays global: the shared library exports it, or native code refers to it."),
    [LTS_WHY_GLOBAL_FOR_NATIVE] =
        N_("It stays global: native code refers to it, or the program exports it."),
    [LTS_WHY_GLOBAL_DEVIRTUALIZED] =
        N_("It stays global: a virtual call in another module was made a call of it."),
    [LTS_WHY_GLOBAL_IN_JUMP_TABLE] = N_("It stays global: the jump table of CFI leads to it."),
    [LTS_WHY_GLOBAL_USED] = N_("It stays global: it is marked as used."),
    [LTS_WHY_GLOBAL_LIBCALL] = N_("It stays global: the code generator may call it."),
    [LTS_WHY_GLOBAL_IN_ASSEMBLY] = N_("It stays global: top-level assembly names it."),
    [LTS_WHY_GLOBAL_ESCAPED] =
        N_("It stays global: only some modules write its name with a leading \\1."),
    [LTS_WHY_GLOBAL_UNSUMMARIZED] = N_("It stays global: a module without a summary names it."),
    [LTS_WHY_GLOBAL_REDEFINED] =
        N_("It stays global: --wrap, --defsym or a linker script redefines it."),
    [LTS_WHY_GLOBAL_FOR_OWN_PART] = N_("It stays global: clang has split {module} in two, for "
                                       "-fwhole-program-vtables or CFI, and both parts name it."),
    [LTS_WHY_GLOBAL_FOR_USER] =
        N_("It stays global: {symbol} uses it, and {module} is compiled by another backend."),
    [LTS_WHY_GLOBAL_FOR_MODULE] =
        N_("It stays global: another module has a copy of it, or names it in dead code."),
    [LTS_WHY_GLOBAL_WITH_COPIES] =
        N_("It stays global: it has several copies, and the program must end up with one."),
    [LTS_WHY_GLOBAL_SPECIAL] = N_("It is one of LLVM's own tables, which keep their linkage."),
    [LTS_WHY_GLOBAL_IN_MODE_NONE] =
        N_("It stays global: in the mode “none”, a module knows nothing of the others."),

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
    [LTS_WHY_PRICE_TEXT] = N_("The objects' text changes by {change} bytes ({growth})."),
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

    [LTS_TOPIC_CONSTANT] = N_("Gained"),
    [LTS_WHY_READ_ONLY] =
        N_("Nothing writes it, so it is a constant, and its value goes into the code."),
    [LTS_WHY_WRITE_ONLY] = N_("Nothing reads it, so the stores to it are dropped."),
    [LTS_WHY_WRITTEN] = N_("It cannot be a constant: {symbol} writes it."),
    [LTS_WHY_VARIABLE_ESCAPES] =
        N_("The thin link cannot make it a constant: {symbol} takes its address, or both reads and "
           "writes it."),
    [LTS_WHY_WRITTEN_UNSEEN] =
        N_("It cannot be a constant: code outside its backend may write it."),

    [LTS_TOPIC_CONVENTION] = N_("Gained"),
    [LTS_WHY_FASTCC] =
        N_("All its calls are known, so it gets LLVM's own calling convention, fastcc."),
    [LTS_WHY_FASTCC_AS_STATIC] =
        N_("Its calling convention is LLVM's own, fastcc, as it is without LTO."),
    [LTS_WHY_CONVENTION_OF_GLOBAL] =
        N_("As a global, it keeps its calling convention and all its arguments."),
    [LTS_WHY_CONVENTION_OF_POINTER] =
        N_("It keeps its calling convention and all its arguments: {symbol} takes its address."),
    [LTS_WHY_CONVENTION_OF_ADDRESS] =
        N_("It keeps its calling convention and all its arguments: its address is taken."),
    [LTS_WHY_CONVENTION_OF_VARARGS] =
        N_("It keeps its calling convention: it takes a variable argument list."),
    [LTS_WHY_IPRA] = N_(
        "With enable-ipra, callers in its backend keep values in registers that it leaves alone."),
    [LTS_WHY_NO_IPRA] =
        N_("Its callers still save every register that it might use; enable-ipra changes that."),

    [LTS_TOPIC_ARGUMENTS] = N_("Gained"),
    [LTS_WHY_TYPE_CHANGED] =
        N_("Its type changes from “{old_value}” to “{value}”: what is unused or always the same is "
           "dropped, and what is only read through a pointer is passed by value."),

    [LTS_TOPIC_TLS] = N_("Gained"),
    [LTS_WHY_TLS_CHEAPEST] = N_("{symbol} has the cheapest access, local-exec, without LTO too."),
    [LTS_WHY_TLS_CHEAPER] =
        N_("In {symbol} the access goes from {old_value} to {value}, and the function "
           "from {before} to {after} bytes."),
    [LTS_WHY_TLS_IN_MODE_NONE] = N_("{symbol} has the {value} access."),
    [LTS_WHY_TLS_OF_PIC] =
        N_("{symbol} keeps the {value} access, as position-independent code does. The linker may "
           "still rewrite it, but saves no bytes."),
    [LTS_WHY_TLS_OF_LIBRARY] = N_(
        "{symbol} keeps the {value} access: the variable's place is unknown until it is loaded."),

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

const char *lts_topic_get_label(LtsTopic topic) {
  return lts_why_fact_get_format(&(LtsWhyFact){topic});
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
  case LTS_WHY_PRICE_BACKENDS:
    return lts_plural("{count} backend is compiled again.", "{count} backends are compiled again.",
                      count);
  default:
    return sentences[fact->kind] ? _(sentences[fact->kind])
                                 : lts_why_get_virtual_format(fact->kind);
  }
}
