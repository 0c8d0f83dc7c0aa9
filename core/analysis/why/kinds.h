/* Each kind of fact, with its sentence, under the heading of its topic. A CAUSE can settle a fate,
 * and has a word for that, which kinds that differ only in their details share. Whoever includes
 * this defines the three macros. core/report/why/words.c translates and fills in the sentences, and
 * has those with plurals.
 *
 * Translators: keep each word in braces as it is. It stands for a name or a figure. */
FACT(NONE, NULL)

TOPIC(RESOLUTION, N_("Resolution"))
CAUSE(FUNCTION, "bitcode", NULL)
CAUSE(VARIABLE, "bitcode", N_("{module} defines this variable, with {value} linkage."))
CAUSE(ALIAS, "alias", N_("{module} defines it as an alias of {symbol}."))
CAUSE(IFUNC, N_("ifunc"), N_("It is an ifunc: its code is chosen when the program is loaded."))
CAUSE(SHARED_LIBRARY, N_("shared library"), N_("The shared library {file} defines it."))
CAUSE(NATIVE_FILE, N_("native code"), N_("Native code in {file} defines it."))
CAUSE(FAT_OBJECT, N_("native code"),
      N_("A fat object in {file} defines it. The link takes its native code, not its bitcode."))
CAUSE(NATIVE, N_("native code"), N_("No bitcode defines it, but something else in this link does."))
CAUSE(EXTERNAL, N_("external"),
      N_("No bitcode defines it; it is left to native code or a shared library."))
FACT(ONE_OF_COPIES, N_("The linker chose this one of {count} copies."))
FACT(BITCODE_PASSED_OVER, N_("The linker chose that over the bitcode in {module}."))

TOPIC(LIVENESS, N_("Liveness"))
FACT(ROOT_VISIBLE, N_("{symbol} is a root: native code refers to it, or the program exports it."))
FACT(ROOT_USED, N_("{symbol} is a root: it is marked as used."))
FACT(ROOT_LIBCALL,
     N_("{symbol} is a root: the code generator may call it, as part of the runtime library."))
FACT(ROOT_IN_ASSEMBLY, N_("{symbol} is a root: top-level assembly names it."))
FACT(ROOT_ESCAPED, N_("{symbol} is a root: only some modules write its name with a leading \\1."))
FACT(ROOT_UNSUMMARIZED, N_("{symbol} is a root: a module without a summary names it."))
FACT(ROOT_FLAGGED,
     N_("{symbol} is a root: the compiler marked it, as it does constructors and their tables."))
FACT(REACHED, N_("It is reached from there: {path}."))
FACT(LIVE_IN_MODE_NONE,
     N_("It counts as live: the mode “none” does not look at the whole program."))
FACT(NO_ROOTS, N_("It counts as live: the link has no root in bitcode, so nothing is stripped."))
FACT(DEAD, N_("It is dead: no root of the program leads to it."))
CAUSE(DEAD_CALLER, N_("dead caller"), N_("The caller is dead, so the call is not in the program."))

TOPIC(SCOPE, N_("Scope"))
FACT(STATIC, N_("It is local, and stays so: no other backend needs it."))
FACT(INTERNALIZED, N_("It is internalized, as nothing outside its backend needs it."))
FACT(INTERNALIZED_BY_MERGING, N_("It is internalized: all modules that name it are merged."))
CAUSE(PROMOTED, "imported",
      N_("It is promoted from a local to a hidden global, NAME.llvm.N: another backend needs it."))
CAUSE(PROMOTED_FOR_USER, "imported",
      N_("It is promoted from a local to a hidden global, NAME.llvm.N: {symbol} of {module} uses "
         "it, and is imported elsewhere."))
CAUSE(GLOBAL_FOR_IMPORT, "imported",
      N_("It stays global: {symbol} of {module} needs it, and is imported elsewhere."))
CAUSE(GLOBAL_EXPORTED, "exported",
      N_("It stays global: the shared library exports it, or native code refers to it."))
CAUSE(GLOBAL_FOR_NATIVE, "native code",
      N_("It stays global: native code refers to it, or the program exports it."))
CAUSE(GLOBAL_USED, "used", N_("It stays global: it is marked as used."))
CAUSE(GLOBAL_LIBCALL, "runtime library", N_("It stays global: the code generator may call it."))
CAUSE(GLOBAL_IN_ASSEMBLY, "assembly", N_("It stays global: top-level assembly names it."))
CAUSE(GLOBAL_ESCAPED, "escaped name",
      N_("It stays global: only some modules write its name with a leading \\1."))
CAUSE(GLOBAL_UNSUMMARIZED, "no summary",
      N_("It stays global: a module without a summary names it."))
CAUSE(GLOBAL_REDEFINED, "redefined",
      N_("It stays global: --wrap, --defsym or a linker script redefines it."))
CAUSE(GLOBAL_FOR_USER, "another backend",
      N_("It stays global: {symbol} uses it, and {module} is compiled by another backend."))
CAUSE(GLOBAL_FOR_MODULE, "another backend",
      N_("It stays global: another module has a copy of it, or names it in dead code."))
CAUSE(GLOBAL_WITH_COPIES, "copies",
      N_("It stays global: it has several copies, and the program must end up with one."))
CAUSE(GLOBAL_SPECIAL, "special", N_("It is one of LLVM's own tables, which keep their linkage."))
CAUSE(GLOBAL_IN_MODE_NONE, "mode none",
      N_("It stays global: in the mode “none”, a module knows nothing of the others."))

TOPIC(CALL, N_("Call"))
FACT(MOVED_AT_LINK,
     N_("The call arose at the link, from an inlined function or a pointer that became known."))
FACT(MOVED_BY_COMPILER, N_("It is written in {symbol}, which the compiler inlined here."))
FACT(IMPORTED_CALLER, N_("The caller is a copy that this backend imports."))
FACT(HOT, N_("The profile shows it to be hot."))
FACT(COLD, N_("The profile shows it to be cold."))
FACT(LUKEWARM, N_("The profile shows it to be neither hot nor cold."))
CAUSE(VIRTUAL_CALL, N_("virtual"),
      N_("This is a virtual call. It may reach the function, which is in {symbol}."))
CAUSE(INDIRECT_CALL, N_("indirect"),
      N_("This call through a pointer may reach the function, whose address {symbol} takes."))
FACT(POINTER_SOURCE, N_("The pointer is loaded from {symbol}."))
FACT(NO_CALLEE,
     N_("Summaries name no callee for it, so it imports nothing, and the inliner passes over it."))
FACT(IN_VTABLE,
     N_("It is in {symbol}, so virtual calls may reach it; --caller lists those of one function."))
FACT(ADDRESS_TAKEN,
     N_("{symbol} takes its address, so indirect calls may reach it; --caller lists a function's."))
FACT(MAKES_VIRTUAL_CALLS, NULL)
FACT(MAKES_INDIRECT_CALLS, NULL)
FACT(FIRST_PLACE, N_("The first is at {file}:{line}."))

TOPIC(IMPORT, N_("Import"))
FACT(VARIABLE_IMPORTED, NULL)
FACT(VARIABLE_REFUSED, NULL)
CAUSE(SAME_MODULE, N_("same module"), N_("{symbol} is in the same module, so no import is needed."))
CAUSE(SAME_PARTITION, N_("same partition"),
      N_("{symbol} is in this partition, and needs no import."))
CAUSE(MERGED, N_("merged"), N_("All modules are merged into one, so {symbol} is at hand."))
FACT(NO_BITCODE, N_("The link has no bitcode of {symbol} to import."))
CAUSE(MODE_NONE, N_("mode none"),
      N_("{symbol} is in another module, and the mode “none” imports nothing."))
CAUSE(NO_IMPORTS_AT_O0, N_("lto-O0"),
      N_("{symbol} is in another module, and at lto-O=0 nothing is imported."))
CAUSE(LATE_CALL, N_("late call"),
      N_("{symbol} was never considered: the direct call arose only after imports were chosen."))
CAUSE(FITS, N_("within threshold"),
      N_("{symbol} is imported from {module}: its size, {size}, is within the threshold of "
         "{threshold}."))
CAUSE(IMPORTED_ALWAYS_INLINE, N_("always_inline"),
      N_("{symbol} is imported from {module} as it is always_inline, though its size, {size}, is "
         "over the threshold of {threshold}."))
CAUSE(IMPORT_FORCED, N_("forced"),
      N_("{symbol} is imported from {module}, because of the what-if {attribute}."))
CAUSE(TOO_LARGE, N_("too large"),
      N_("{symbol} is not imported from {module}: its size, {size}, is over the threshold of "
         "{threshold}."))
CAUSE(NOT_IMPORTED_NOINLINE, N_("noinline"),
      N_("{symbol} is not imported from {module}: it is noinline."))
CAUSE(NOT_IMPORTED_INTERPOSABLE, N_("interposable"),
      N_("{symbol} is not imported from {module}: another definition could take its place."))
CAUSE(NOT_ELIGIBLE, N_("not eligible"), N_("{symbol} is not eligible for import from {module}."))
CAUSE(COPY_IS_DEAD, N_("not live"),
      N_("{symbol} is not imported from {module}: the linker chose another definition."))
CAUSE(NOT_A_FUNCTION, N_("not a function"),
      N_("{symbol} is not imported from {module}: it is called, but defined as a variable."))
CAUSE(OTHER_STATIC, N_("static of another module"),
      N_("{symbol} is not imported from {module}: that is another static of this name and file."))
CAUSE(IMPORT_FORBIDDEN, N_("forbidden"),
      N_("{symbol} is not imported from {module}, because of the what-if {attribute}."))
FACT(THRESHOLD_IS_LIMIT, N_("That is import-instr-limit itself."))
FACT(THRESHOLD_PRODUCT, N_("That is {product}."))
FACT(THRESHOLD_PATH, N_("That is {product}, along the module's best path: {path}."))
FACT(ALSO_NOINLINE, N_("It is also noinline."))
FACT(OBSTACLE_UNKNOWN, N_("It takes a label's address, or it is tied to its module by assembly or "
                          "by a static that cannot be renamed."))
FACT(OBSTACLE_FULL_LTO, N_("Its module was compiled for full LTO."))
FACT(OBSTACLE_LABEL, N_("It takes the address of a label."))
FACT(OBSTACLE_ASSEMBLY,
     N_("Its inline assembly might name a static of its module, which an import would rename."))
FACT(OBSTACLE_SECTION, N_("The static {symbol} has a section of its own, so it cannot be renamed."))
FACT(OBSTACLE_USED, N_("The static {symbol} is marked as used, so it cannot be renamed."))
FACT(OBSTACLE_IFUNC, N_("It uses the static ifunc {symbol}."))

TOPIC(INLINING, N_("Inlining"))
CAUSE(INLINED, N_("inlined"),
      N_("{symbol} is inlined: its cost, {cost}, is below the threshold of {threshold}."))
CAUSE(INLINED_BEFORE_LINK, N_("inlined before the link"),
      N_("The call was gone before the link: the compiler inlined it while it made {module}. Link "
         "flags have no say in that."))
CAUSE(ALWAYS_INLINE, N_("always_inline"),
      N_("{symbol} is inlined whatever it costs: it is always_inline."))
CAUSE(ALWAYS_INLINE_CALL, N_("always_inline"),
      N_("{symbol} is inlined whatever it costs: this call is always_inline."))
CAUSE(EMPTY, N_("empty"), N_("{symbol} is inlined: it does nothing."))
CAUSE(BENEFIT_OVER_COST, N_("benefit over cost"),
      N_("{symbol} is inlined: by the profile, the cycles that it saves outweigh its size."))
CAUSE(INLINED_FOR_REASON, N_("always"), N_("{symbol} is inlined. LLVM's reason: {value}."))
CAUSE(TOO_COSTLY, N_("too costly"),
      N_("{symbol} is not inlined: its cost, {cost}, is not below the threshold of {threshold}."))
CAUSE(TOO_COSTLY_SO_FAR, N_("too costly"),
      N_("{symbol} is not inlined: LLVM stopped counting at a cost of {cost}, with a threshold of "
         "at most {threshold}."))
CAUSE(COST_OVER_BENEFIT, N_("cost over benefit"),
      N_("{symbol} is not inlined: by the profile, the cycles that it would save are too few for "
         "its size. No threshold applies to such a hot call."))
CAUSE(DEFERRED, N_("deferred"),
      N_("{symbol} is not inlined, since that would make the caller too costly to inline in turn."))
CAUSE(NOINLINE, N_("noinline"), N_("{symbol} is never inlined: it is noinline."))
CAUSE(NOINLINE_CALL, N_("noinline call"), N_("{symbol} is not inlined: this call is noinline."))
CAUSE(OPTNONE_CALLER, N_("optnone"), N_("{symbol} is not inlined: its caller is not optimized."))
CAUSE(INTERPOSABLE, N_("interposable"),
      N_("{symbol} is never inlined: another definition could take its place."))
CAUSE(WEAK_COPY_DROPPED, N_("interposable"),
      N_("This module's {symbol} is dropped, because the linker chose another definition."))
CAUSE(INTERPOSABLE_ALIAS, N_("interposable"),
      N_("The inliner does not look through an alias that could be replaced."))
CAUSE(CONFLICT, N_("conflicting attributes"),
      N_("{symbol} is never inlined here: it was compiled for other conditions than its caller."))
CAUSE(NULL_POINTER_CONFLICT, N_("conflicting attributes"),
      N_("{symbol} is never inlined here: it may use the address zero, as under "
         "-fno-delete-null-pointer-checks, and its caller may not."))
CAUSE(RECURSIVE_CALLER, N_("stack size"),
      N_("{symbol} is not inlined: its caller is recursive, and it adds over 1 kB to each frame."))
CAUSE(STACK_SIZE, N_("stack size"), N_("{symbol} is not inlined: it needs too much stack."))
CAUSE(RECURSIVE, N_("recursive"), N_("{symbol} is never inlined: it calls itself."))
CAUSE(VARARGS, N_("varargs"), N_("{symbol} is never inlined: it reads a variable argument list."))
CAUSE(DYNAMIC_ALLOCA, N_("dynamic alloca"),
      N_("{symbol} is not inlined: it has a variable-length array, or calls alloca."))
CAUSE(SETJMP, N_("setjmp"), N_("{symbol} is never inlined: it calls setjmp, or the like."))
CAUSE(COMPUTED_GOTO, N_("computed goto"),
      N_("{symbol} is never inlined: it has a computed goto, or takes a label's address."))
CAUSE(NODUPLICATE, N_("noduplicate"),
      N_("{symbol} is not inlined: it makes a call that must not be duplicated."))
CAUSE(COROUTINE, N_("coroutine"), N_("{symbol} is not inlined: it is an unsplit coroutine."))
CAUSE(PERSONALITY, N_("personality"),
      N_("{symbol} is never inlined here: its caller handles exceptions as another language does."))
CAUSE(REFUSED_FOR_REASON, N_("never"), N_("{symbol} is not inlined. LLVM's reason: {value}."))
CAUSE(NOT_IMPORTED_BY_LLD, N_("not imported by lld"),
      N_("The inliner had no body for {symbol}: lld's thin link did not import it."))
CAUSE(BODY_DROPPED, N_("body dropped"),
      N_("The optimizer had dropped its unused copy of {symbol} before this call became direct."))
CAUSE(NO_INLINER_AT_O0, N_("lto-O0"), N_("At lto-O=0 the inliner does not run."))
CAUSE(FULL_LTO, N_("full LTO"),
      N_("This module was compiled for full LTO, so lld optimizes it in the final link, where "
         "decisions are not recorded. It sees the bodies of other such modules alone."))
CAUSE(NEVER_SEEN, N_("removed"),
      N_("The inliner never saw the call: earlier passes removed it, or this copy of the caller."))
FACT(THRESHOLD_ORDINARY, N_("The threshold starts from {threshold} ({knob})."))
FACT(THRESHOLD_HINTED,
     N_("The threshold starts from {threshold} ({knob}), as the callee is declared inline or hot."))
FACT(THRESHOLD_HOT,
     N_("The threshold starts from {threshold} ({knob}), as the profile shows the call to be hot."))
FACT(THRESHOLD_COLD,
     N_("The threshold starts from {threshold} ({knob}), as the call is rarely reached."))
FACT(THRESHOLD_COLD_CALLEE,
     N_("The threshold starts from {threshold} ({knob}), as the callee is cold."))
FACT(THRESHOLD_FOR_SIZE,
     N_("The threshold starts from {threshold}: the caller is optimized for size, {knob} unset."))
FACT(THRESHOLD_UNREACHABLE,
     N_("The code after the call is unreachable, so the call is inlined only if that is free."))
FACT(THRESHOLD_FIXED,
     N_("No knob sets this threshold: LLVM fixes it for -Oz, and for frequent calls at lto-O=3."))
FACT(ONE_BLOCK_BONUS, N_("A callee without branches gets {bonus}% more."))
FACT(VECTOR_BONUS, N_("A callee with vector code gets {bonus}% more."))
FACT(COST_UNREPEATABLE,
     N_("Its whole cost is unknown: counting to the end changes this module's decisions."))
FACT(ONLY_CALLEE_HAS, N_("Only the callee has the attribute {attribute}."))
FACT(ONLY_CALLER_HAS, N_("Only the caller has the attribute {attribute}."))
FACT(VALUES_DIFFER,
     N_("The attribute {attribute} is {value} for the callee, and {old_value} for the caller."))
FACT(CALLER_LACKS_FEATURES, N_("It may use target features that the caller lacks: {value}."))
FACT(CALLEE_LACKS_FEATURES, N_("The caller has target features that it lacks: {value}. They could "
                               "change how the calls inside it pass vectors and structures."))

TOPIC(PROGRAM, N_("Program"))
FACT(EMITTED, NULL)
FACT(REMOVED, N_("Nothing of it is in the program."))
FACT(LEFT_TO_LLD, N_("No backend has it. What is left of it is compiled by lld in the final link."))
FACT(NAMELESS, N_("It has no symbol in the object, so no size is known."))
FACT(FUNCTION_DISSOLVED, N_("It has no code of its own: every call was inlined or removed."))
FACT(VARIABLE_DISSOLVED,
     N_("It has no storage of its own: its uses were folded, split or removed."))
FACT(CALL_GONE, N_("The call is gone; the callee's code is part of the caller."))
FACT(CALL_STAYS, N_("The call stays."))
FACT(NO_CALL, N_("There is no such call here."))

TOPIC(FLIP, N_("To flip it"))
FACT(NO_KNOB, N_("No knob changes this."))
FACT(FLIP_IMPORTS, N_("{set} is the lowest value that imports it. The inliner then decides."))
FACT(FLIP_STOPS_IMPORT, N_("{set} is the highest value that stops the import."))
FACT(FLIP_LEVEL, N_("{set} is the lowest level that imports and inlines."))
FACT(FLIP_INLINES, N_("{set} inlines it, in a trial that counts whole costs."))
FACT(FLIP_KEEPS, N_("{set} keeps the call, in a trial that counts whole costs."))
FACT(FLIP_SHOULD_INLINE, N_("{set} should be the lowest value that inlines it."))
FACT(FLIP_SHOULD_KEEP, N_("{set} should be the highest value that keeps the call."))
FACT(FLIP_AT_LEAST, N_("It takes at least {set}; the whole cost may ask for much more."))
FACT(FLIP_NOT_FOUND,
     N_("No threshold was found that flips it: each one tried changed the callee or call too."))

TOPIC(PRICE, N_("Price"))
FACT(PRICE_IMPORTS, N_("The program's imports go from {before} to {after}."))
FACT(PRICE_BACKENDS, NULL)
FACT(PRICE_TEXT, N_("The objects' text changes by {change} bytes ({growth})."))
FACT(PRICE_TEXT_ESTIMATE, N_("Text changes by roughly {growth}, estimated from {count} of them."))

TOPIC(PROOF, N_("Proof"))
FACT(PROVEN_INLINED, N_("Confirmed: compiled so, {module} inlines the call."))
FACT(PROVEN_IMPORTED,
     N_("Confirmed: compiled so, {module} imports the callee. The inliner still keeps the call."))
FACT(PROVEN_KEPT, N_("Confirmed: compiled so, {module} keeps the call."))
FACT(NOT_PROVEN, N_("Not confirmed: compiled so, {module} treats the call as before."))

TOPIC(REMEDY, N_("Remedy"))
FACT(MARK_FUNCTION, N_("For all its calls, mark {symbol} {spelling}."))
FACT(MARK_CALL, N_("For one call alone, put {call_spelling} before it."))
FACT(UNMARK_FUNCTION, N_("Remove {spelling} from {symbol}."))
FACT(UNMARK_FUNCTION_OR_PRAGMA, N_("Remove {spelling}, or the pragma for it, from {symbol}."))
FACT(UNMARK_CALL, N_("Remove {call_spelling} from the call."))
FACT(UNMARK_CALL_OR_CALLER,
     N_("Remove {call_spelling} from the call, or __attribute__((flatten)) from the caller."))
FACT(DROP_FLAG, N_("Compile without {flag}, or give {symbol} hidden visibility."))
FACT(DROP_FLAG_OR_UNMARK, N_("If {source} is compiled with {flag}, leave that out. If not, take "
                             "the attribute {attribute} off {symbol}."))
FACT(OPTIMIZE_OR_UNMARK, N_("If {source} is compiled without optimization, add -O2. If not, take "
                            "the attribute {attribute} off {symbol}."))
FACT(DROP_REDEFINITION, N_("Link without the option or the script's line that redefines {symbol}."))
FACT(DROP_WHAT_IF, N_("Build without the what-if {attribute} for {symbol}."))
FACT(COMPILE_FOR_THINLTO, N_("Compile the file that defines it with {spelling}."))
FACT(REPLACE_FULL_LTO, N_("To see and steer its calls, compile it for ThinLTO, with {spelling}."))
FACT(LINK_FAT_OBJECTS,
     N_("Add -ffat-lto-objects to the link command, or --fat-lto-objects to lld's."))
FACT(LINK_STATICALLY, N_("Link its library statically, compiled for ThinLTO."))
FACT(COMPILE_ALIKE, N_("Compile both alike as to {spelling}."))
FACT(GIVE_CALLER_FEATURES, N_("Give the caller those features, with {spelling}."))
FACT(MOVE_FROM_ASSEMBLY,
     N_("Move it to a file that has no top-level assembly and no static that is marked as used."))
FACT(MAKE_GLOBAL, N_("Make {symbol} global."))
FACT(USE_FINAL,
     N_("A virtual call becomes direct if it is made through a class or a method that is final."))
FACT(USE_GENERIC,
     N_("A call through dyn becomes direct if a generic parameter or an enum takes its place."))
FACT(USE_CONSTANT_POINTER,
     N_("Such a call becomes direct if the backend can see that the pointer is constant, as from a "
        "constant table or an inlined caller's argument."))
FACT(USE_VTABLES_FLAG,
     N_("With hidden visibility, -fwhole-program-vtables does that if it finds only one override."))
FACT(USE_PROFILE, N_("A profile does that for a target that dominates."))

TOPIC(COST, N_("Cost"))
FACT(NOT_WEIGHED, N_("The inliner did not weigh this call, so it has no cost."))
FACT(NOT_PRINTED,
     N_("The cost printer cannot show this call: it arises only once other calls are inlined."))
FACT(PRINTED_COST, N_("The instructions below come to {cost}, after a bonus of {bonus} because the "
                      "call and its arguments go away."))
FACT(FREE_INSTRUCTIONS,
     N_("Instructions that are free: {count}. “-” marks code that constants make unreachable."))
FACT(CONSTANT_ARGUMENTS, N_("Constant arguments: {count}."))
FACT(LOCAL_ARGUMENTS, N_("Arguments that point to the caller's locals: {count}, saving {bonus}."))
FACT(PRINTER_DIFFERS,
     N_("The printer's context is not the inliner's: it has no x86 costs and no block frequencies, "
        "and sees the caller after its other calls were inlined."))
FACT(REAL_COST, N_("The real decision's cost is {cost}."))

/* Four kinds of gain from whole-program knowledge. */
TOPIC(CONSTANT, N_("Gained"))
FACT(READ_ONLY, N_("Nothing writes it, so it is a constant, and its value goes into the code."))
FACT(WRITE_ONLY, N_("Nothing reads it, so the stores to it are dropped."))
CAUSE(WRITTEN, "written", N_("It cannot be a constant: {symbol} writes it."))
CAUSE(VARIABLE_ESCAPES, "address taken",
      N_("The thin link cannot make it a constant: {symbol} takes its address, or both reads and "
         "writes it."))
FACT(WRITTEN_UNSEEN, N_("It cannot be a constant: code outside its backend may write it."))

TOPIC(CONVENTION, N_("Gained"))
FACT(FASTCC, N_("All its calls are known, so it gets LLVM's own calling convention, fastcc."))
FACT(FASTCC_AS_STATIC, N_("Its calling convention is LLVM's own, fastcc, as it is without LTO."))
CAUSE(CONVENTION_OF_GLOBAL, "another backend",
      N_("As a global, it keeps its calling convention and all its arguments."))
CAUSE(CONVENTION_OF_POINTER, "address taken",
      N_("It keeps its calling convention and all its arguments: {symbol} takes its address."))
CAUSE(CONVENTION_OF_VARARGS, "variadic",
      N_("It keeps its calling convention: it takes a variable argument list."))
FACT(IPRA,
     N_("With enable-ipra, callers in its backend keep values in registers that it leaves alone."))
CAUSE(NO_IPRA, "enable-ipra",
      N_("Its callers still save every register that it might use; enable-ipra changes that."))

TOPIC(ARGUMENTS, N_("Gained"))
FACT(TYPE_CHANGED,
     N_("Its type changes from “{old_value}” to “{value}”: what is unused or always the same is "
        "dropped, and what is only read through a pointer is passed by value."))

TOPIC(TLS, N_("Gained"))
FACT(TLS_CHEAPEST, N_("{symbol} has the cheapest access, local-exec, without LTO too."))
FACT(TLS_CHEAPER, N_("In {symbol} the access goes from {old_value} to {value}, and the function "
                     "from {before} to {after} bytes."))
CAUSE(TLS_IN_MODE_NONE, "mode none", N_("{symbol} has the {value} access."))
CAUSE(TLS_OF_PIC, "-fPIC",
      N_("{symbol} keeps the {value} access, as position-independent code does. The linker may "
         "still rewrite it, but saves no bytes."))
CAUSE(TLS_OF_LIBRARY, "shared library",
      N_("{symbol} keeps the {value} access: the variable's place is unknown until it is loaded."))

TOPIC(NOTE, N_("Note"))
FACT(PLANNED_BY_LLD,
     N_("lld's thin link planned this run. The inliner's decisions are real; liveness, scopes, "
        "imports and their flips are ltoscope's estimate of lld's."))
FACT(WORKSPACE_ONLY, N_("This answer is from the workspace alone, without whole costs or details "
                        "from the bitcode: {value}"))
FACT(NOT_TRUSTED, N_("Nothing was compiled for this answer: {value}"))
FACT(BACKEND_TOO_LARGE,
     N_("So large a backend is compiled only for --confirm, which takes whole costs and flips."))
FACT(NO_CALL_AT_PLACE, N_("No call of it is known at {file}:{line}."))
FACT(NO_CALL_FROM_THERE, N_("No call of it from there reached the link. If the source has one, the "
                            "compiler had inlined or removed it."))
FACT(NO_DEBUG_INFO, N_("{module} has no debug info. With {spelling}, its calls have places, and "
                       "those that the compiler inlined are shown."))

/* These add to the fact before them, and share its topic. */
TOPIC(DETAIL, "")
FACT(LAST_CALL_BONUS,
     N_("It is the last call of a local function, which can then go; that takes {bonus} off."))
FACT(FROM_SOURCE, N_("The source asks for that."))
FACT(FROM_LIBRARY, N_("The standard library asks for that."))
FACT(FROM_COMPILER, N_("The compiler decides that by itself."))
FACT(FROM_FLAG, N_("That comes from the compile flag {flag}."))
FACT(FROM_FLAG_OR_SOURCE,
     N_("The bitcode of {module} does not show whether {flag} or the source asks for that."))
FACT(FROM_LINKER, N_("The linker redefines it, for --wrap, --defsym or a linker script."))
FACT(FROM_WHAT_IF, N_("That comes from the what-if {attribute}, not from the source."))
FACT(MODULE_TEXT, N_("Its text goes from {before} to {after} bytes ({growth})."))
