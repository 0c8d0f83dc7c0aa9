/* Each kind of fact: its name, its topic, its sentence and, if it can be the cause of something, a
 * word for that, which kinds that differ only in their details share. Whoever includes this defines
 * KIND. core/report/why/words.c translates and fills in the sentences, and has the plural ones.
 *
 * Translators: keep each word in braces as it is. It stands for a name or a figure. */
KIND(NONE, DETAIL, NULL)
KIND(FUNCTION, RESOLUTION, NULL, "bitcode")
KIND(VARIABLE, RESOLUTION, N_("{module} defines this variable, with {value} linkage."), "bitcode")
KIND(ALIAS, RESOLUTION, N_("{module} defines it as an alias of {symbol}."), "alias")
KIND(IFUNC, RESOLUTION, N_("It is an ifunc: its code is chosen when the program is loaded."),
     N_("ifunc"))
KIND(SHARED_LIBRARY, RESOLUTION, N_("The shared library {file} defines it."), N_("shared library"))
KIND(NATIVE_FILE, RESOLUTION, N_("Native code in {file} defines it."), N_("native code"))
KIND(FAT_OBJECT, RESOLUTION,
     N_("A fat object in {file} defines it. The link takes its native code, not its bitcode."),
     N_("native code"))
KIND(NATIVE, RESOLUTION, N_("No bitcode defines it, but something else in this link does."),
     N_("native code"))
KIND(EXTERNAL, RESOLUTION,
     N_("No bitcode defines it; it is left to native code or a shared library."), N_("external"))
KIND(ONE_OF_COPIES, DETAIL, N_("The linker chose this one of {count} copies."))
KIND(BITCODE_PASSED_OVER, DETAIL, N_("The linker chose that over the bitcode in {module}."))

KIND(ROOT_VISIBLE, LIVENESS,
     N_("{symbol} is a root: native code refers to it, or the program exports it."))
KIND(ROOT_USED, LIVENESS, N_("{symbol} is a root: it is marked as used."))
KIND(ROOT_LIBCALL, LIVENESS,
     N_("{symbol} is a root: the code generator may call it, as part of the runtime library."))
KIND(ROOT_IN_ASSEMBLY, LIVENESS, N_("{symbol} is a root: top-level assembly names it."))
KIND(ROOT_ESCAPED, LIVENESS,
     N_("{symbol} is a root: only some modules write its name with a leading \\1."))
KIND(ROOT_UNSUMMARIZED, LIVENESS, N_("{symbol} is a root: a module without a summary names it."))
KIND(ROOT_FLAGGED, LIVENESS,
     N_("{symbol} is a root: the compiler marked it, as it does constructors and their tables."))
KIND(REACHED, DETAIL, N_("It is reached from there: {path}."))
KIND(LIVE_IN_MODE_NONE, LIVENESS,
     N_("It counts as live, since the mode “none” does not look at the whole program."))
KIND(NO_ROOTS, LIVENESS,
     N_("It counts as live: the link has no root in bitcode, so nothing is stripped."))
KIND(DEAD, LIVENESS, N_("It is dead: no root of the program leads to it."))
KIND(DEAD_CALLER, LIVENESS, N_("The caller is dead here, so the call is not in the program."),
     N_("dead caller"))

KIND(STATIC, SCOPE, N_("It is local, and stays so: no other backend needs it."))
KIND(INTERNALIZED, SCOPE,
     N_("It is internalized: nothing outside its backend needs it, so it becomes local."))
KIND(INTERNALIZED_BY_MERGING, SCOPE,
     N_("It is internalized: all modules that name it are merged into one."))
KIND(PROMOTED, SCOPE,
     N_("It is promoted from a local to a hidden global, NAME.llvm.N: another backend needs it."),
     "imported")
KIND(PROMOTED_FOR_USER, SCOPE,
     N_("It is promoted from a local to a hidden global, NAME.llvm.N: {symbol} of {module} uses "
        "it, and is imported elsewhere."),
     "imported")
KIND(GLOBAL_FOR_IMPORT, SCOPE,
     N_("It stays global: {symbol} of {module} needs it, and is imported elsewhere."), "imported")
KIND(GLOBAL_EXPORTED, SCOPE,
     N_("It stays global: the shared library exports it, or native code refers to it."), "exported")
KIND(GLOBAL_FOR_NATIVE, SCOPE,
     N_("It stays global: native code refers to it, or the program exports it."), "native code")
KIND(GLOBAL_USED, SCOPE, N_("It stays global: it is marked as used."), "used")
KIND(GLOBAL_LIBCALL, SCOPE, N_("It stays global: the code generator may call it."),
     "runtime library")
KIND(GLOBAL_IN_ASSEMBLY, SCOPE, N_("It stays global: top-level assembly names it."), "assembly")
KIND(GLOBAL_ESCAPED, SCOPE,
     N_("It stays global: only some modules write its name with a leading \\1."), "escaped name")
KIND(GLOBAL_UNSUMMARIZED, SCOPE, N_("It stays global: a module without a summary names it."),
     "no summary")
KIND(GLOBAL_REDEFINED, SCOPE,
     N_("It stays global: --wrap, --defsym or a linker script redefines it."), "redefined")
KIND(GLOBAL_FOR_USER, SCOPE,
     N_("It stays global: {symbol} uses it, and {module} is compiled by another backend."),
     "another backend")
KIND(GLOBAL_FOR_MODULE, SCOPE,
     N_("It stays global: another module has a copy of it, or names it in dead code."),
     "another backend")
KIND(GLOBAL_WITH_COPIES, SCOPE,
     N_("It stays global: it has several copies, and the program must end up with one."), "copies")
KIND(GLOBAL_SPECIAL, SCOPE, N_("It is one of LLVM's own tables, which keep their linkage."),
     "special")
KIND(GLOBAL_IN_MODE_NONE, SCOPE,
     N_("It stays global: in the mode “none”, a module knows nothing of the others."), "mode none")

KIND(MOVED_AT_LINK, CALL,
     N_("The call came into the caller at the link: with a function that was inlined there, or "
        "from a pointer that became known."))
KIND(MOVED_BY_COMPILER, CALL,
     N_("It is written in {symbol}, which the compiler inlined into the caller."))
KIND(IMPORTED_CALLER, CALL, N_("The caller is a copy that this backend imports."))
KIND(HOT, CALL, N_("The profile shows it to be hot."))
KIND(COLD, CALL, N_("The profile shows it to be cold."))
KIND(LUKEWARM, CALL, N_("The profile shows it to be neither hot nor cold."))
KIND(VIRTUAL_CALL, CALL,
     N_("This is a virtual call. It may reach the function, which is in {symbol}."), N_("virtual"))
KIND(INDIRECT_CALL, CALL,
     N_("This is a call through a pointer. It may reach the function, whose address {symbol} "
        "takes."),
     N_("indirect"))
KIND(POINTER_SOURCE, DETAIL, N_("The pointer is loaded from {symbol}."))
KIND(NO_CALLEE, DETAIL,
     N_("Summaries name no callee for it, so it imports nothing, and the inliner passes over it."))
KIND(IN_VTABLE, CALL,
     N_("It is in {symbol}, so virtual calls may reach it; --caller lists those of one function."))
KIND(ADDRESS_TAKEN, CALL,
     N_("{symbol} takes its address, so calls through a pointer may reach it; --caller lists those "
        "of one function."))
KIND(MAKES_VIRTUAL_CALLS, CALL, NULL)
KIND(MAKES_INDIRECT_CALLS, CALL, NULL)
KIND(FIRST_PLACE, DETAIL, N_("The first is at {file}:{line}."))

KIND(VARIABLE_IMPORTED, IMPORT, NULL)
KIND(VARIABLE_REFUSED, IMPORT, NULL)
KIND(SAME_MODULE, IMPORT, N_("{symbol} is in the same module, so no import is needed."),
     N_("same module"))
KIND(SAME_PARTITION, IMPORT, N_("{symbol} is in this partition, so no import is needed."),
     N_("same partition"))
KIND(MERGED, IMPORT, N_("All modules are merged into one, so {symbol} is at hand."), N_("merged"))
KIND(NO_BITCODE, IMPORT, N_("The link has no bitcode of {symbol} to import."))
KIND(MODE_NONE, IMPORT, N_("{symbol} is in another module, and the mode “none” imports nothing."),
     N_("mode none"))
KIND(NO_IMPORTS_AT_O0, IMPORT,
     N_("{symbol} is in another module, and at lto-O=0 nothing is imported."), N_("lto-O0"))
KIND(LATE_CALL, IMPORT,
     N_("{symbol} was never considered: the optimizer made the call, or made it direct, after "
        "imports were chosen."),
     N_("late call"))
KIND(FITS, IMPORT,
     N_("{symbol} is imported from {module}: its size, {size}, is within the threshold of "
        "{threshold}."),
     N_("within threshold"))
KIND(IMPORTED_ALWAYS_INLINE, IMPORT,
     N_("{symbol} is imported from {module} as it is always_inline, though its size, {size}, is "
        "over the threshold of {threshold}."),
     N_("always_inline"))
KIND(IMPORT_FORCED, IMPORT,
     N_("{symbol} is imported from {module}, because of the what-if {attribute}."), N_("forced"))
KIND(TOO_LARGE, IMPORT,
     N_("{symbol} is not imported from {module}: its size, {size}, is over the threshold of "
        "{threshold}."),
     N_("too large"))
KIND(NOT_IMPORTED_NOINLINE, IMPORT, N_("{symbol} is not imported from {module}: it is noinline."),
     N_("noinline"))
KIND(NOT_IMPORTED_INTERPOSABLE, IMPORT,
     N_("{symbol} is not imported from {module}: another definition could take its place."),
     N_("interposable"))
KIND(NOT_ELIGIBLE, IMPORT, N_("{symbol} is not eligible for import from {module}."),
     N_("not eligible"))
KIND(COPY_IS_DEAD, IMPORT,
     N_("{symbol} is not imported from {module}: the linker chose another definition."),
     N_("not live"))
KIND(NOT_A_FUNCTION, IMPORT,
     N_("{symbol} is not imported from {module}: it is called, but defined as a variable."),
     N_("not a function"))
KIND(OTHER_STATIC, IMPORT,
     N_("{symbol} is not imported from {module}: that is another static of the same name and file "
        "name."),
     N_("static of another module"))
KIND(IMPORT_FORBIDDEN, IMPORT,
     N_("{symbol} is not imported from {module}, because of the what-if {attribute}."),
     N_("forbidden"))
KIND(THRESHOLD_IS_LIMIT, DETAIL, N_("That is import-instr-limit itself."))
KIND(THRESHOLD_PRODUCT, DETAIL, N_("That is {product}."))
KIND(THRESHOLD_PATH, DETAIL, N_("That is {product}, along the module's best path: {path}."))
KIND(ALSO_NOINLINE, DETAIL, N_("It is also noinline."))
KIND(OBSTACLE_UNKNOWN, DETAIL,
     N_("It takes a label's address, or it is tied to its module by assembly or by a static that "
        "cannot be renamed."))
KIND(OBSTACLE_FULL_LTO, DETAIL, N_("Its module was compiled for full LTO."))
KIND(OBSTACLE_LABEL, DETAIL, N_("It takes the address of a label."))
KIND(OBSTACLE_ASSEMBLY, DETAIL,
     N_("Its inline assembly might name one of its module's statics, which an import would have to "
        "rename."))
KIND(OBSTACLE_SECTION, DETAIL,
     N_("The static {symbol} has a section of its own, so it cannot be renamed."))
KIND(OBSTACLE_USED, DETAIL, N_("The static {symbol} is marked as used, so it cannot be renamed."))
KIND(OBSTACLE_IFUNC, DETAIL, N_("It uses the static ifunc {symbol}."))

KIND(INLINED, INLINING,
     N_("{symbol} is inlined: its cost, {cost}, is below the threshold of {threshold}."),
     N_("inlined"))
KIND(INLINED_BEFORE_LINK, INLINING,
     N_("The call was gone before the link: the compiler inlined it while it made {module}. Link "
        "flags have no say in that."),
     N_("inlined before the link"))
KIND(ALWAYS_INLINE, INLINING, N_("{symbol} is inlined whatever it costs: it is always_inline."),
     N_("always_inline"))
KIND(ALWAYS_INLINE_CALL, INLINING,
     N_("{symbol} is inlined whatever it costs: this call is always_inline."), N_("always_inline"))
KIND(EMPTY, INLINING, N_("{symbol} is inlined: it does nothing."), N_("empty"))
KIND(BENEFIT_OVER_COST, INLINING,
     N_("{symbol} is inlined: by the profile, the cycles that it saves outweigh its size."),
     N_("benefit over cost"))
KIND(INLINED_FOR_REASON, INLINING, N_("{symbol} is inlined. LLVM's reason: {value}."), N_("always"))
KIND(TOO_COSTLY, INLINING,
     N_("{symbol} is not inlined: its cost, {cost}, is not below the threshold of {threshold}."),
     N_("too costly"))
KIND(TOO_COSTLY_SO_FAR, INLINING,
     N_("{symbol} is not inlined: LLVM stopped counting at a cost of {cost}, past the most that "
        "its threshold could be, {threshold}."),
     N_("too costly"))
KIND(COST_OVER_BENEFIT, INLINING,
     N_("{symbol} is not inlined: by the profile, the cycles that it would save are too few for "
        "its size. No threshold applies to such a hot call."),
     N_("cost over benefit"))
KIND(DEFERRED, INLINING,
     N_("{symbol} is not inlined, since that would make the caller too costly to inline in turn."),
     N_("deferred"))
KIND(NOINLINE, INLINING, N_("{symbol} is never inlined: it is noinline."), N_("noinline"))
KIND(NOINLINE_CALL, INLINING, N_("{symbol} is not inlined: this call is noinline."),
     N_("noinline call"))
KIND(OPTNONE_CALLER, INLINING, N_("{symbol} is not inlined: its caller is not optimized."),
     N_("optnone"))
KIND(INTERPOSABLE, INLINING,
     N_("{symbol} is never inlined: another definition could take its place."), N_("interposable"))
KIND(WEAK_COPY_DROPPED, INLINING,
     N_("This module's {symbol} is dropped, because the linker chose another definition."),
     N_("interposable"))
KIND(INTERPOSABLE_ALIAS, INLINING,
     N_("The inliner does not look through an alias that could be replaced."), N_("interposable"))
KIND(CONFLICT, INLINING,
     N_("{symbol} is never inlined here: it was compiled for other conditions than its caller."),
     N_("conflicting attributes"))
KIND(NULL_POINTER_CONFLICT, INLINING,
     N_("{symbol} is never inlined here: it may use the address zero, as under "
        "-fno-delete-null-pointer-checks, and its caller may not."),
     N_("conflicting attributes"))
KIND(RECURSIVE_CALLER, INLINING,
     N_("{symbol} is not inlined: its caller is recursive, and it would add over 1 kB to each "
        "frame."),
     N_("stack size"))
KIND(STACK_SIZE, INLINING, N_("{symbol} is not inlined: it needs too much stack."),
     N_("stack size"))
KIND(RECURSIVE, INLINING, N_("{symbol} is never inlined: it calls itself."), N_("recursive"))
KIND(VARARGS, INLINING, N_("{symbol} is never inlined: it reads a variable argument list."),
     N_("varargs"))
KIND(DYNAMIC_ALLOCA, INLINING,
     N_("{symbol} is not inlined: it has a variable-length array, or calls alloca."),
     N_("dynamic alloca"))
KIND(SETJMP, INLINING, N_("{symbol} is never inlined: it calls setjmp, or the like."), N_("setjmp"))
KIND(COMPUTED_GOTO, INLINING,
     N_("{symbol} is never inlined: it has a computed goto, or takes a label's address."),
     N_("computed goto"))
KIND(NODUPLICATE, INLINING,
     N_("{symbol} is not inlined: it makes a call that must not be duplicated."), N_("noduplicate"))
KIND(COROUTINE, INLINING,
     N_("{symbol} is not inlined: it is a coroutine that has not been split yet."), N_("coroutine"))
KIND(PERSONALITY, INLINING,
     N_("{symbol} is never inlined here: it and its caller handle exceptions in the ways of "
        "different languages."),
     N_("personality"))
KIND(REFUSED_FOR_REASON, INLINING, N_("{symbol} is not inlined. LLVM's reason: {value}."),
     N_("never"))
KIND(NOT_IMPORTED_BY_LLD, INLINING,
     N_("The inliner had no body for {symbol}: lld's thin link did not import it."),
     N_("not imported by lld"))
KIND(BODY_DROPPED, INLINING,
     N_("The optimizer had dropped its copy of {symbol} as unused before this call became a direct "
        "one."),
     N_("body dropped"))
KIND(NO_INLINER_AT_O0, INLINING, N_("At lto-O=0 the inliner does not run."), N_("lto-O0"))
KIND(FULL_LTO, INLINING,
     N_("This module was compiled for full LTO, so lld optimizes it in the final link, where "
        "decisions are not recorded. It sees the bodies of other such modules alone."),
     N_("full LTO"))
KIND(NEVER_SEEN, INLINING,
     N_("The inliner never saw the call. Earlier passes folded it away, found it unreachable, or "
        "dropped this copy of the caller."),
     N_("removed"))
KIND(THRESHOLD_ORDINARY, DETAIL, N_("The threshold starts from {threshold} ({knob})."))
KIND(THRESHOLD_HINTED, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the callee is declared inline or is "
        "hot."))
KIND(THRESHOLD_HOT, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the profile shows the call to be hot."))
KIND(THRESHOLD_COLD, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the call is rarely reached."))
KIND(THRESHOLD_COLD_CALLEE, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the callee is cold."))
KIND(THRESHOLD_FOR_SIZE, DETAIL,
     N_("The threshold starts from {threshold}, as the caller is optimized for size and {knob} is "
        "unset."))
KIND(THRESHOLD_UNREACHABLE, DETAIL,
     N_("The code after the call is unreachable, so the call is inlined only if that is free."))
KIND(THRESHOLD_FIXED, DETAIL,
     N_("No knob sets this threshold: LLVM has fixed ones for -Oz, and for frequent calls at "
        "lto-O=3."))
KIND(ONE_BLOCK_BONUS, DETAIL, N_("A callee without branches gets {bonus}% more."))
KIND(VECTOR_BONUS, DETAIL, N_("A callee with vector code gets {bonus}% more."))
KIND(LAST_CALL_BONUS, DETAIL,
     N_("It is the last call of a local function, whose own code can then go; that takes {bonus} "
        "off the cost."))
KIND(COST_UNREPEATABLE, DETAIL,
     N_("Its whole cost cannot be had: counting to the end makes the inliner decide otherwise in "
        "this module."))
KIND(ONLY_CALLEE_HAS, DETAIL, N_("Only the callee has the attribute {attribute}."))
KIND(ONLY_CALLER_HAS, DETAIL, N_("Only the caller has the attribute {attribute}."))
KIND(VALUES_DIFFER, DETAIL,
     N_("The attribute {attribute} is {value} for the callee, and {old_value} for the caller."))
KIND(CALLER_LACKS_FEATURES, DETAIL,
     N_("It may use target features that the caller lacks: {value}."))
KIND(CALLEE_LACKS_FEATURES, DETAIL,
     N_("The caller has target features that it lacks: {value}. They could change how the calls "
        "inside it pass vectors and structures."))
KIND(FROM_SOURCE, DETAIL, N_("The source asks for that."))
KIND(FROM_LIBRARY, DETAIL, N_("The standard library asks for that."))
KIND(FROM_COMPILER, DETAIL, N_("The compiler decides that by itself."))
KIND(FROM_FLAG, DETAIL, N_("That comes from the compile flag {flag}."))
KIND(FROM_FLAG_OR_SOURCE, DETAIL,
     N_("The bitcode of {module} does not show whether {flag} or the source asks for that."))
KIND(FROM_LINKER, DETAIL, N_("The linker redefines it, for --wrap, --defsym or a linker script."))
KIND(FROM_WHAT_IF, DETAIL, N_("That comes from the what-if {attribute}, not from the source."))

KIND(EMITTED, PROGRAM, NULL)
KIND(REMOVED, PROGRAM, N_("Nothing of it is in the program."))
KIND(LEFT_TO_LLD, PROGRAM,
     N_("No backend has it. What is left of it is compiled by lld in the final link."))
KIND(NAMELESS, PROGRAM, N_("It has no symbol in the object, so no size is known."))
KIND(FUNCTION_DISSOLVED, PROGRAM,
     N_("It has no code of its own: every call was inlined or removed."))
KIND(VARIABLE_DISSOLVED, PROGRAM,
     N_("It is not in the program as a whole: its uses were folded, split or removed."))
KIND(CALL_GONE, PROGRAM, N_("The call is gone; the callee's code is part of the caller."))
KIND(CALL_STAYS, PROGRAM, N_("The call stays."))
KIND(NO_CALL, PROGRAM, N_("There is no such call here."))

KIND(NO_KNOB, FLIP, N_("No knob changes this."))
KIND(FLIP_IMPORTS, FLIP, N_("{set} is the lowest value that imports it. The inliner then decides."))
KIND(FLIP_STOPS_IMPORT, FLIP, N_("{set} is the highest value that stops the import."))
KIND(FLIP_LEVEL, FLIP, N_("{set} is the lowest level that imports and inlines."))
KIND(FLIP_INLINES, FLIP, N_("{set} inlines it, in a trial that counts whole costs."))
KIND(FLIP_KEEPS, FLIP, N_("{set} keeps the call, in a trial that counts whole costs."))
KIND(FLIP_SHOULD_INLINE, FLIP, N_("{set} should be the lowest value that inlines it."))
KIND(FLIP_SHOULD_KEEP, FLIP, N_("{set} should be the highest value that keeps the call."))
KIND(FLIP_AT_LEAST, FLIP, N_("It takes at least {set}; the whole cost may ask for much more."))
KIND(FLIP_NOT_FOUND, FLIP,
     N_("No threshold was found that flips it: each one that was tried changed the callee, or the "
        "call, as well."))
KIND(PRICE_IMPORTS, PRICE, N_("The program's imports go from {before} to {after}."))
KIND(PRICE_BACKENDS, PRICE, NULL)
KIND(PRICE_TEXT, PRICE, N_("The objects' text changes by {change} bytes ({growth})."))
KIND(PRICE_TEXT_ESTIMATE, PRICE,
     N_("Text changes by roughly {growth}, estimated from {count} of them."))
KIND(PROVEN_INLINED, PROOF, N_("Confirmed: compiled so, {module} inlines the call."))
KIND(PROVEN_IMPORTED, PROOF,
     N_("Confirmed: compiled so, {module} imports the callee. The inliner still keeps the call."))
KIND(PROVEN_KEPT, PROOF, N_("Confirmed: compiled so, {module} keeps the call."))
KIND(NOT_PROVEN, PROOF, N_("Not confirmed: compiled so, {module} treats the call as before."))
KIND(MODULE_TEXT, DETAIL, N_("Its text goes from {before} to {after} bytes ({growth})."))

KIND(MARK_FUNCTION, REMEDY, N_("For all its calls, mark {symbol} {spelling}."))
KIND(MARK_CALL, REMEDY, N_("For one call alone, put {call_spelling} before it."))
KIND(UNMARK_FUNCTION, REMEDY, N_("Remove {spelling} from {symbol}."))
KIND(UNMARK_FUNCTION_OR_PRAGMA, REMEDY,
     N_("Remove {spelling} from {symbol}, or the pragma that stands for it."))
KIND(UNMARK_CALL, REMEDY, N_("Remove {call_spelling} from the call."))
KIND(UNMARK_CALL_OR_CALLER, REMEDY,
     N_("Remove {call_spelling} from the call, or __attribute__((flatten)) from the caller."))
KIND(DROP_FLAG, REMEDY, N_("Compile without {flag}, or give {symbol} hidden visibility."))
KIND(DROP_FLAG_OR_UNMARK, REMEDY,
     N_("If {source} is compiled with {flag}, leave that out. If not, take the attribute "
        "{attribute} off {symbol}."))
KIND(OPTIMIZE_OR_UNMARK, REMEDY,
     N_("If {source} is compiled without optimization, add -O2. If not, take the attribute "
        "{attribute} off {symbol}."))
KIND(DROP_REDEFINITION, REMEDY,
     N_("Link without the option or the script's line that redefines {symbol}."))
KIND(DROP_WHAT_IF, REMEDY, N_("Build without the what-if {attribute} for {symbol}."))
KIND(COMPILE_FOR_THINLTO, REMEDY, N_("Compile the file that defines it with {spelling}."))
KIND(REPLACE_FULL_LTO, REMEDY,
     N_("To see and steer its calls, compile it for ThinLTO instead, with {spelling}."))
KIND(LINK_FAT_OBJECTS, REMEDY,
     N_("Add -ffat-lto-objects to the link command, or --fat-lto-objects to lld's."))
KIND(LINK_STATICALLY, REMEDY, N_("Link its library statically, compiled for ThinLTO."))
KIND(COMPILE_ALIKE, REMEDY, N_("Compile both alike as to {spelling}."))
KIND(GIVE_CALLER_FEATURES, REMEDY, N_("Give the caller those features, with {spelling}."))
KIND(MOVE_FROM_ASSEMBLY, REMEDY,
     N_("Move it to a file that has no top-level assembly and no static that is marked as used."))
KIND(MAKE_GLOBAL, REMEDY, N_("Make {symbol} global."))
KIND(USE_FINAL, REMEDY,
     N_("A virtual call becomes direct if it is made through a class or a method that is final."))
KIND(USE_GENERIC, REMEDY,
     N_("A call through dyn becomes direct if a generic parameter or an enum takes its place."))
KIND(USE_CONSTANT_POINTER, REMEDY,
     N_("Such a call becomes direct if the backend can see that the pointer is constant, as from a "
        "constant table or an inlined caller's argument."))
KIND(USE_VTABLES_FLAG, REMEDY,
     N_("With hidden visibility, -fwhole-program-vtables does that where it finds only one "
        "override."))
KIND(USE_PROFILE, REMEDY, N_("A profile does that for a target that dominates."))

KIND(NOT_WEIGHED, COST, N_("The inliner did not weigh this call, so it has no cost."))
KIND(NOT_PRINTED, COST,
     N_("The cost printer cannot show this call: it arises only where other calls are inlined "
        "first."))
KIND(PRINTED_COST, COST,
     N_("The instructions below come to {cost}, after a bonus of {bonus} because the call and its "
        "arguments go away."))
KIND(FREE_INSTRUCTIONS, DETAIL,
     N_("Instructions that are free: {count}. “-” marks code that constants make unreachable."))
KIND(CONSTANT_ARGUMENTS, DETAIL, N_("Constant arguments: {count}."))
KIND(LOCAL_ARGUMENTS, DETAIL,
     N_("Arguments that point to the caller's locals: {count}, which save {bonus}."))
KIND(PRINTER_DIFFERS, COST,
     N_("The printer's context is not the inliner's: it has no x86 costs and no block frequencies, "
        "and sees the caller after its other calls were inlined."))
KIND(REAL_COST, DETAIL, N_("The real decision's cost is {cost}."))

KIND(READ_ONLY, CONSTANT,
     N_("Nothing writes it, so it is a constant, and its value goes into the code."))
KIND(WRITE_ONLY, CONSTANT, N_("Nothing reads it, so the stores to it are dropped."))
KIND(WRITTEN, CONSTANT, N_("It cannot be a constant: {symbol} writes it."), "written")
KIND(VARIABLE_ESCAPES, CONSTANT,
     N_("The thin link cannot make it a constant: {symbol} takes its address, or both reads and "
        "writes it."),
     "address taken")
KIND(WRITTEN_UNSEEN, CONSTANT,
     N_("It cannot be a constant: code that its backend does not see may write it."))
KIND(FASTCC, CONVENTION,
     N_("All its calls are known, so it gets LLVM's own calling convention, fastcc."))
KIND(FASTCC_AS_STATIC, CONVENTION,
     N_("Its calling convention is LLVM's own, fastcc, as it is without LTO."))
KIND(CONVENTION_OF_GLOBAL, CONVENTION,
     N_("As a global, it keeps its calling convention and all its arguments."), "another backend")
KIND(CONVENTION_OF_POINTER, CONVENTION,
     N_("It keeps its calling convention and all its arguments: {symbol} takes its address."),
     "address taken")
KIND(CONVENTION_OF_VARARGS, CONVENTION,
     N_("It keeps its calling convention: it takes a variable argument list."), "variadic")
KIND(TYPE_CHANGED, ARGUMENTS,
     N_("Its type changes from “{old_value}” to “{value}”: what is unused or always the same is "
        "dropped, and what is only read through a pointer is passed by value."))
KIND(IPRA, CONVENTION,
     N_("With enable-ipra, callers in its backend keep values in the registers that it leaves "
        "alone."))
KIND(NO_IPRA, CONVENTION,
     N_("Its callers still save every register that it might use; enable-ipra changes that."),
     "enable-ipra")
KIND(TLS_CHEAPEST, TLS, N_("{symbol} has the cheapest access, local-exec, without LTO too."))
KIND(TLS_CHEAPER, TLS,
     N_("In {symbol} the access goes from {old_value} to {value}, and the function from {before} "
        "to {after} bytes."))
KIND(TLS_IN_MODE_NONE, TLS, N_("{symbol} has the {value} access."), "mode none")
KIND(TLS_OF_PIC, TLS,
     N_("{symbol} keeps the {value} access, as position-independent code does. The linker may "
        "still rewrite it, but saves no bytes."),
     "-fPIC")
KIND(TLS_OF_LIBRARY, TLS,
     N_("{symbol} keeps the {value} access: where the variable lies is not known before it is "
        "loaded."),
     "shared library")

KIND(PLANNED_BY_LLD, NOTE,
     N_("lld's thin link planned this run. The inliner's decisions are real; liveness, scopes, "
        "imports and their flips are ltoscope's estimate of lld's."))
KIND(WORKSPACE_ONLY, NOTE,
     N_("This answer is from the workspace alone, without whole costs or details from the bitcode: "
        "{value}"))
KIND(NOT_TRUSTED, NOTE, N_("Nothing was compiled for this answer: {value}"))
KIND(BACKEND_TOO_LARGE, NOTE,
     N_("A backend of this size is not compiled unasked; --confirm takes its whole costs and tries "
        "the flip."))
KIND(NO_CALL_AT_PLACE, NOTE, N_("No call of it is known at {file}:{line}."))
KIND(NO_CALL_FROM_THERE, NOTE,
     N_("No call of it from there reached the link. If the source has one, the compiler had "
        "inlined or removed it."))
KIND(NO_DEBUG_INFO, NOTE,
     N_("{module} has no debug info. With {spelling}, its calls have places, and those that the "
        "compiler inlined are shown."))
