/* Each kind of fact: its name, its topic and its sentence. A CAUSE can settle a fate, and has a
 * word for that, which kinds that differ only in their details share. Whoever includes this defines
 * both macros. core/report/why/words.c translates and fills in the sentences, and has the plural
 * ones.
 *
 * Translators: keep each word in braces as it is. It stands for a name or a figure. */
FACT(NONE, DETAIL, NULL)
CAUSE(FUNCTION, RESOLUTION, "bitcode", NULL)
CAUSE(VARIABLE, RESOLUTION, "bitcode", N_("{module} defines this variable, with {value} linkage."))
CAUSE(ALIAS, RESOLUTION, "alias", N_("{module} defines it as an alias of {symbol}."))
CAUSE(IFUNC, RESOLUTION, N_("ifunc"),
      N_("It is an ifunc: its code is chosen when the program is loaded."))
CAUSE(SHARED_LIBRARY, RESOLUTION, N_("shared library"), N_("The shared library {file} defines it."))
CAUSE(NATIVE_FILE, RESOLUTION, N_("native code"), N_("Native code in {file} defines it."))
CAUSE(FAT_OBJECT, RESOLUTION, N_("native code"),
      N_("A fat object in {file} defines it. The link takes its native code, not its bitcode."))
CAUSE(NATIVE, RESOLUTION, N_("native code"),
      N_("No bitcode defines it, but something else in this link does."))
CAUSE(EXTERNAL, RESOLUTION, N_("external"),
      N_("No bitcode defines it; it is left to native code or a shared library."))
FACT(ONE_OF_COPIES, DETAIL, N_("The linker chose this one of {count} copies."))
FACT(BITCODE_PASSED_OVER, DETAIL, N_("The linker chose that over the bitcode in {module}."))

FACT(ROOT_VISIBLE, LIVENESS,
     N_("{symbol} is a root: native code refers to it, or the program exports it."))
FACT(ROOT_USED, LIVENESS, N_("{symbol} is a root: it is marked as used."))
FACT(ROOT_LIBCALL, LIVENESS,
     N_("{symbol} is a root: the code generator may call it, as part of the runtime library."))
FACT(ROOT_IN_ASSEMBLY, LIVENESS, N_("{symbol} is a root: top-level assembly names it."))
FACT(ROOT_ESCAPED, LIVENESS,
     N_("{symbol} is a root: only some modules write its name with a leading \\1."))
FACT(ROOT_UNSUMMARIZED, LIVENESS, N_("{symbol} is a root: a module without a summary names it."))
FACT(ROOT_FLAGGED, LIVENESS,
     N_("{symbol} is a root: the compiler marked it, as it does constructors and their tables."))
FACT(REACHED, DETAIL, N_("It is reached from there: {path}."))
FACT(LIVE_IN_MODE_NONE, LIVENESS,
     N_("It counts as live, since the mode “none” does not look at the whole program."))
FACT(NO_ROOTS, LIVENESS,
     N_("It counts as live: the link has no root in bitcode, so nothing is stripped."))
FACT(DEAD, LIVENESS, N_("It is dead: no root of the program leads to it."))
CAUSE(DEAD_CALLER, LIVENESS, N_("dead caller"),
      N_("The caller is dead here, so the call is not in the program."))

FACT(STATIC, SCOPE, N_("It is local, and stays so: no other backend needs it."))
FACT(INTERNALIZED, SCOPE,
     N_("It is internalized: nothing outside its backend needs it, so it becomes local."))
FACT(INTERNALIZED_BY_MERGING, SCOPE,
     N_("It is internalized: all modules that name it are merged into one."))
CAUSE(PROMOTED, SCOPE, "imported",
      N_("It is promoted from a local to a hidden global, NAME.llvm.N: another backend needs it."))
CAUSE(PROMOTED_FOR_USER, SCOPE, "imported",
      N_("It is promoted from a local to a hidden global, NAME.llvm.N: {symbol} of {module} uses "
         "it, and is imported elsewhere."))
CAUSE(GLOBAL_FOR_IMPORT, SCOPE, "imported",
      N_("It stays global: {symbol} of {module} needs it, and is imported elsewhere."))
CAUSE(GLOBAL_EXPORTED, SCOPE, "exported",
      N_("It stays global: the shared library exports it, or native code refers to it."))
CAUSE(GLOBAL_FOR_NATIVE, SCOPE, "native code",
      N_("It stays global: native code refers to it, or the program exports it."))
CAUSE(GLOBAL_USED, SCOPE, "used", N_("It stays global: it is marked as used."))
CAUSE(GLOBAL_LIBCALL, SCOPE, "runtime library",
      N_("It stays global: the code generator may call it."))
CAUSE(GLOBAL_IN_ASSEMBLY, SCOPE, "assembly", N_("It stays global: top-level assembly names it."))
CAUSE(GLOBAL_ESCAPED, SCOPE, "escaped name",
      N_("It stays global: only some modules write its name with a leading \\1."))
CAUSE(GLOBAL_UNSUMMARIZED, SCOPE, "no summary",
      N_("It stays global: a module without a summary names it."))
CAUSE(GLOBAL_REDEFINED, SCOPE, "redefined",
      N_("It stays global: --wrap, --defsym or a linker script redefines it."))
CAUSE(GLOBAL_FOR_USER, SCOPE, "another backend",
      N_("It stays global: {symbol} uses it, and {module} is compiled by another backend."))
CAUSE(GLOBAL_FOR_MODULE, SCOPE, "another backend",
      N_("It stays global: another module has a copy of it, or names it in dead code."))
CAUSE(GLOBAL_WITH_COPIES, SCOPE, "copies",
      N_("It stays global: it has several copies, and the program must end up with one."))
CAUSE(GLOBAL_SPECIAL, SCOPE, "special",
      N_("It is one of LLVM's own tables, which keep their linkage."))
CAUSE(GLOBAL_IN_MODE_NONE, SCOPE, "mode none",
      N_("It stays global: in the mode “none”, a module knows nothing of the others."))

FACT(MOVED_AT_LINK, CALL,
     N_("The call came into the caller at the link: with a function that was inlined there, or "
        "from a pointer that became known."))
FACT(MOVED_BY_COMPILER, CALL,
     N_("It is written in {symbol}, which the compiler inlined into the caller."))
FACT(IMPORTED_CALLER, CALL, N_("The caller is a copy that this backend imports."))
FACT(HOT, CALL, N_("The profile shows it to be hot."))
FACT(COLD, CALL, N_("The profile shows it to be cold."))
FACT(LUKEWARM, CALL, N_("The profile shows it to be neither hot nor cold."))
CAUSE(VIRTUAL_CALL, CALL, N_("virtual"),
      N_("This is a virtual call. It may reach the function, which is in {symbol}."))
CAUSE(INDIRECT_CALL, CALL, N_("indirect"),
      N_("This is a call through a pointer. It may reach the function, whose address {symbol} "
         "takes."))
FACT(POINTER_SOURCE, DETAIL, N_("The pointer is loaded from {symbol}."))
FACT(NO_CALLEE, DETAIL,
     N_("Summaries name no callee for it, so it imports nothing, and the inliner passes over it."))
FACT(IN_VTABLE, CALL,
     N_("It is in {symbol}, so virtual calls may reach it; --caller lists those of one function."))
FACT(ADDRESS_TAKEN, CALL,
     N_("{symbol} takes its address, so calls through a pointer may reach it; --caller lists those "
        "of one function."))
FACT(MAKES_VIRTUAL_CALLS, CALL, NULL)
FACT(MAKES_INDIRECT_CALLS, CALL, NULL)
FACT(FIRST_PLACE, DETAIL, N_("The first is at {file}:{line}."))

FACT(VARIABLE_IMPORTED, IMPORT, NULL)
FACT(VARIABLE_REFUSED, IMPORT, NULL)
CAUSE(SAME_MODULE, IMPORT, N_("same module"),
      N_("{symbol} is in the same module, so no import is needed."))
CAUSE(SAME_PARTITION, IMPORT, N_("same partition"),
      N_("{symbol} is in this partition, so no import is needed."))
CAUSE(MERGED, IMPORT, N_("merged"), N_("All modules are merged into one, so {symbol} is at hand."))
FACT(NO_BITCODE, IMPORT, N_("The link has no bitcode of {symbol} to import."))
CAUSE(MODE_NONE, IMPORT, N_("mode none"),
      N_("{symbol} is in another module, and the mode “none” imports nothing."))
CAUSE(NO_IMPORTS_AT_O0, IMPORT, N_("lto-O0"),
      N_("{symbol} is in another module, and at lto-O=0 nothing is imported."))
CAUSE(LATE_CALL, IMPORT, N_("late call"),
      N_("{symbol} was never considered: the optimizer made the call, or made it direct, after "
         "imports were chosen."))
CAUSE(FITS, IMPORT, N_("within threshold"),
      N_("{symbol} is imported from {module}: its size, {size}, is within the threshold of "
         "{threshold}."))
CAUSE(IMPORTED_ALWAYS_INLINE, IMPORT, N_("always_inline"),
      N_("{symbol} is imported from {module} as it is always_inline, though its size, {size}, is "
         "over the threshold of {threshold}."))
CAUSE(IMPORT_FORCED, IMPORT, N_("forced"),
      N_("{symbol} is imported from {module}, because of the what-if {attribute}."))
CAUSE(TOO_LARGE, IMPORT, N_("too large"),
      N_("{symbol} is not imported from {module}: its size, {size}, is over the threshold of "
         "{threshold}."))
CAUSE(NOT_IMPORTED_NOINLINE, IMPORT, N_("noinline"),
      N_("{symbol} is not imported from {module}: it is noinline."))
CAUSE(NOT_IMPORTED_INTERPOSABLE, IMPORT, N_("interposable"),
      N_("{symbol} is not imported from {module}: another definition could take its place."))
CAUSE(NOT_ELIGIBLE, IMPORT, N_("not eligible"),
      N_("{symbol} is not eligible for import from {module}."))
CAUSE(COPY_IS_DEAD, IMPORT, N_("not live"),
      N_("{symbol} is not imported from {module}: the linker chose another definition."))
CAUSE(NOT_A_FUNCTION, IMPORT, N_("not a function"),
      N_("{symbol} is not imported from {module}: it is called, but defined as a variable."))
CAUSE(OTHER_STATIC, IMPORT, N_("static of another module"),
      N_("{symbol} is not imported from {module}: that is another static of the same name and file "
         "name."))
CAUSE(IMPORT_FORBIDDEN, IMPORT, N_("forbidden"),
      N_("{symbol} is not imported from {module}, because of the what-if {attribute}."))
FACT(THRESHOLD_IS_LIMIT, DETAIL, N_("That is import-instr-limit itself."))
FACT(THRESHOLD_PRODUCT, DETAIL, N_("That is {product}."))
FACT(THRESHOLD_PATH, DETAIL, N_("That is {product}, along the module's best path: {path}."))
FACT(ALSO_NOINLINE, DETAIL, N_("It is also noinline."))
FACT(OBSTACLE_UNKNOWN, DETAIL,
     N_("It takes a label's address, or it is tied to its module by assembly or by a static that "
        "cannot be renamed."))
FACT(OBSTACLE_FULL_LTO, DETAIL, N_("Its module was compiled for full LTO."))
FACT(OBSTACLE_LABEL, DETAIL, N_("It takes the address of a label."))
FACT(OBSTACLE_ASSEMBLY, DETAIL,
     N_("Its inline assembly might name one of its module's statics, which an import would have to "
        "rename."))
FACT(OBSTACLE_SECTION, DETAIL,
     N_("The static {symbol} has a section of its own, so it cannot be renamed."))
FACT(OBSTACLE_USED, DETAIL, N_("The static {symbol} is marked as used, so it cannot be renamed."))
FACT(OBSTACLE_IFUNC, DETAIL, N_("It uses the static ifunc {symbol}."))

CAUSE(INLINED, INLINING, N_("inlined"),
      N_("{symbol} is inlined: its cost, {cost}, is below the threshold of {threshold}."))
CAUSE(INLINED_BEFORE_LINK, INLINING, N_("inlined before the link"),
      N_("The call was gone before the link: the compiler inlined it while it made {module}. Link "
         "flags have no say in that."))
CAUSE(ALWAYS_INLINE, INLINING, N_("always_inline"),
      N_("{symbol} is inlined whatever it costs: it is always_inline."))
CAUSE(ALWAYS_INLINE_CALL, INLINING, N_("always_inline"),
      N_("{symbol} is inlined whatever it costs: this call is always_inline."))
CAUSE(EMPTY, INLINING, N_("empty"), N_("{symbol} is inlined: it does nothing."))
CAUSE(BENEFIT_OVER_COST, INLINING, N_("benefit over cost"),
      N_("{symbol} is inlined: by the profile, the cycles that it saves outweigh its size."))
CAUSE(INLINED_FOR_REASON, INLINING, N_("always"),
      N_("{symbol} is inlined. LLVM's reason: {value}."))
CAUSE(TOO_COSTLY, INLINING, N_("too costly"),
      N_("{symbol} is not inlined: its cost, {cost}, is not below the threshold of {threshold}."))
CAUSE(TOO_COSTLY_SO_FAR, INLINING, N_("too costly"),
      N_("{symbol} is not inlined: LLVM stopped counting at a cost of {cost}, with a threshold of "
         "at most {threshold}."))
CAUSE(COST_OVER_BENEFIT, INLINING, N_("cost over benefit"),
      N_("{symbol} is not inlined: by the profile, the cycles that it would save are too few for "
         "its size. No threshold applies to such a hot call."))
CAUSE(DEFERRED, INLINING, N_("deferred"),
      N_("{symbol} is not inlined, since that would make the caller too costly to inline in turn."))
CAUSE(NOINLINE, INLINING, N_("noinline"), N_("{symbol} is never inlined: it is noinline."))
CAUSE(NOINLINE_CALL, INLINING, N_("noinline call"),
      N_("{symbol} is not inlined: this call is noinline."))
CAUSE(OPTNONE_CALLER, INLINING, N_("optnone"),
      N_("{symbol} is not inlined: its caller is not optimized."))
CAUSE(INTERPOSABLE, INLINING, N_("interposable"),
      N_("{symbol} is never inlined: another definition could take its place."))
CAUSE(WEAK_COPY_DROPPED, INLINING, N_("interposable"),
      N_("This module's {symbol} is dropped, because the linker chose another definition."))
CAUSE(INTERPOSABLE_ALIAS, INLINING, N_("interposable"),
      N_("The inliner does not look through an alias that could be replaced."))
CAUSE(CONFLICT, INLINING, N_("conflicting attributes"),
      N_("{symbol} is never inlined here: it was compiled for other conditions than its caller."))
CAUSE(NULL_POINTER_CONFLICT, INLINING, N_("conflicting attributes"),
      N_("{symbol} is never inlined here: it may use the address zero, as under "
         "-fno-delete-null-pointer-checks, and its caller may not."))
CAUSE(RECURSIVE_CALLER, INLINING, N_("stack size"),
      N_("{symbol} is not inlined: its caller is recursive, and it would add over 1 kB to each "
         "frame."))
CAUSE(STACK_SIZE, INLINING, N_("stack size"),
      N_("{symbol} is not inlined: it needs too much stack."))
CAUSE(RECURSIVE, INLINING, N_("recursive"), N_("{symbol} is never inlined: it calls itself."))
CAUSE(VARARGS, INLINING, N_("varargs"),
      N_("{symbol} is never inlined: it reads a variable argument list."))
CAUSE(DYNAMIC_ALLOCA, INLINING, N_("dynamic alloca"),
      N_("{symbol} is not inlined: it has a variable-length array, or calls alloca."))
CAUSE(SETJMP, INLINING, N_("setjmp"),
      N_("{symbol} is never inlined: it calls setjmp, or the like."))
CAUSE(COMPUTED_GOTO, INLINING, N_("computed goto"),
      N_("{symbol} is never inlined: it has a computed goto, or takes a label's address."))
CAUSE(NODUPLICATE, INLINING, N_("noduplicate"),
      N_("{symbol} is not inlined: it makes a call that must not be duplicated."))
CAUSE(COROUTINE, INLINING, N_("coroutine"),
      N_("{symbol} is not inlined: it is a coroutine that has not been split yet."))
CAUSE(PERSONALITY, INLINING, N_("personality"),
      N_("{symbol} is never inlined here: it and its caller handle exceptions in the ways of "
         "different languages."))
CAUSE(REFUSED_FOR_REASON, INLINING, N_("never"),
      N_("{symbol} is not inlined. LLVM's reason: {value}."))
CAUSE(NOT_IMPORTED_BY_LLD, INLINING, N_("not imported by lld"),
      N_("The inliner had no body for {symbol}: lld's thin link did not import it."))
CAUSE(BODY_DROPPED, INLINING, N_("body dropped"),
      N_("The optimizer had dropped its copy of {symbol} as unused before this call became a "
         "direct one."))
CAUSE(NO_INLINER_AT_O0, INLINING, N_("lto-O0"), N_("At lto-O=0 the inliner does not run."))
CAUSE(FULL_LTO, INLINING, N_("full LTO"),
      N_("This module was compiled for full LTO, so lld optimizes it in the final link, where "
         "decisions are not recorded. It sees the bodies of other such modules alone."))
CAUSE(NEVER_SEEN, INLINING, N_("removed"),
      N_("The inliner never saw the call. Earlier passes folded it away, found it unreachable, or "
         "dropped this copy of the caller."))
FACT(THRESHOLD_ORDINARY, DETAIL, N_("The threshold starts from {threshold} ({knob})."))
FACT(THRESHOLD_HINTED, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the callee is declared inline or is "
        "hot."))
FACT(THRESHOLD_HOT, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the profile shows the call to be hot."))
FACT(THRESHOLD_COLD, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the call is rarely reached."))
FACT(THRESHOLD_COLD_CALLEE, DETAIL,
     N_("The threshold starts from {threshold} ({knob}), as the callee is cold."))
FACT(THRESHOLD_FOR_SIZE, DETAIL,
     N_("The threshold starts from {threshold}, as the caller is optimized for size and {knob} is "
        "unset."))
FACT(THRESHOLD_UNREACHABLE, DETAIL,
     N_("The code after the call is unreachable, so the call is inlined only if that is free."))
FACT(THRESHOLD_FIXED, DETAIL,
     N_("No knob sets this threshold: LLVM has fixed ones for -Oz, and for frequent calls at "
        "lto-O=3."))
FACT(ONE_BLOCK_BONUS, DETAIL, N_("A callee without branches gets {bonus}% more."))
FACT(VECTOR_BONUS, DETAIL, N_("A callee with vector code gets {bonus}% more."))
FACT(LAST_CALL_BONUS, DETAIL,
     N_("It is the last call of a local function, whose own code can then go; that takes {bonus} "
        "off the cost."))
FACT(COST_UNREPEATABLE, DETAIL,
     N_("Its whole cost cannot be had: counting to the end makes the inliner decide otherwise in "
        "this module."))
FACT(ONLY_CALLEE_HAS, DETAIL, N_("Only the callee has the attribute {attribute}."))
FACT(ONLY_CALLER_HAS, DETAIL, N_("Only the caller has the attribute {attribute}."))
FACT(VALUES_DIFFER, DETAIL,
     N_("The attribute {attribute} is {value} for the callee, and {old_value} for the caller."))
FACT(CALLER_LACKS_FEATURES, DETAIL,
     N_("It may use target features that the caller lacks: {value}."))
FACT(CALLEE_LACKS_FEATURES, DETAIL,
     N_("The caller has target features that it lacks: {value}. They could change how the calls "
        "inside it pass vectors and structures."))
FACT(FROM_SOURCE, DETAIL, N_("The source asks for that."))
FACT(FROM_LIBRARY, DETAIL, N_("The standard library asks for that."))
FACT(FROM_COMPILER, DETAIL, N_("The compiler decides that by itself."))
FACT(FROM_FLAG, DETAIL, N_("That comes from the compile flag {flag}."))
FACT(FROM_FLAG_OR_SOURCE, DETAIL,
     N_("The bitcode of {module} does not show whether {flag} or the source asks for that."))
FACT(FROM_LINKER, DETAIL, N_("The linker redefines it, for --wrap, --defsym or a linker script."))
FACT(FROM_WHAT_IF, DETAIL, N_("That comes from the what-if {attribute}, not from the source."))

FACT(EMITTED, PROGRAM, NULL)
FACT(REMOVED, PROGRAM, N_("Nothing of it is in the program."))
FACT(LEFT_TO_LLD, PROGRAM,
     N_("No backend has it. What is left of it is compiled by lld in the final link."))
FACT(NAMELESS, PROGRAM, N_("It has no symbol in the object, so no size is known."))
FACT(FUNCTION_DISSOLVED, PROGRAM,
     N_("It has no code of its own: every call was inlined or removed."))
FACT(VARIABLE_DISSOLVED, PROGRAM,
     N_("It is not in the program as a whole: its uses were folded, split or removed."))
FACT(CALL_GONE, PROGRAM, N_("The call is gone; the callee's code is part of the caller."))
FACT(CALL_STAYS, PROGRAM, N_("The call stays."))
FACT(NO_CALL, PROGRAM, N_("There is no such call here."))

FACT(NO_KNOB, FLIP, N_("No knob changes this."))
FACT(FLIP_IMPORTS, FLIP, N_("{set} is the lowest value that imports it. The inliner then decides."))
FACT(FLIP_STOPS_IMPORT, FLIP, N_("{set} is the highest value that stops the import."))
FACT(FLIP_LEVEL, FLIP, N_("{set} is the lowest level that imports and inlines."))
FACT(FLIP_INLINES, FLIP, N_("{set} inlines it, in a trial that counts whole costs."))
FACT(FLIP_KEEPS, FLIP, N_("{set} keeps the call, in a trial that counts whole costs."))
FACT(FLIP_SHOULD_INLINE, FLIP, N_("{set} should be the lowest value that inlines it."))
FACT(FLIP_SHOULD_KEEP, FLIP, N_("{set} should be the highest value that keeps the call."))
FACT(FLIP_AT_LEAST, FLIP, N_("It takes at least {set}; the whole cost may ask for much more."))
FACT(FLIP_NOT_FOUND, FLIP,
     N_("No threshold was found that flips it: each one that was tried changed the callee, or the "
        "call, as well."))
FACT(PRICE_IMPORTS, PRICE, N_("The program's imports go from {before} to {after}."))
FACT(PRICE_BACKENDS, PRICE, NULL)
FACT(PRICE_TEXT, PRICE, N_("The objects' text changes by {change} bytes ({growth})."))
FACT(PRICE_TEXT_ESTIMATE, PRICE,
     N_("Text changes by roughly {growth}, estimated from {count} of them."))
FACT(PROVEN_INLINED, PROOF, N_("Confirmed: compiled so, {module} inlines the call."))
FACT(PROVEN_IMPORTED, PROOF,
     N_("Confirmed: compiled so, {module} imports the callee. The inliner still keeps the call."))
FACT(PROVEN_KEPT, PROOF, N_("Confirmed: compiled so, {module} keeps the call."))
FACT(NOT_PROVEN, PROOF, N_("Not confirmed: compiled so, {module} treats the call as before."))
FACT(MODULE_TEXT, DETAIL, N_("Its text goes from {before} to {after} bytes ({growth})."))

FACT(MARK_FUNCTION, REMEDY, N_("For all its calls, mark {symbol} {spelling}."))
FACT(MARK_CALL, REMEDY, N_("For one call alone, put {call_spelling} before it."))
FACT(UNMARK_FUNCTION, REMEDY, N_("Remove {spelling} from {symbol}."))
FACT(UNMARK_FUNCTION_OR_PRAGMA, REMEDY,
     N_("Remove {spelling} from {symbol}, or the pragma that stands for it."))
FACT(UNMARK_CALL, REMEDY, N_("Remove {call_spelling} from the call."))
FACT(UNMARK_CALL_OR_CALLER, REMEDY,
     N_("Remove {call_spelling} from the call, or __attribute__((flatten)) from the caller."))
FACT(DROP_FLAG, REMEDY, N_("Compile without {flag}, or give {symbol} hidden visibility."))
FACT(DROP_FLAG_OR_UNMARK, REMEDY,
     N_("If {source} is compiled with {flag}, leave that out. If not, take the attribute "
        "{attribute} off {symbol}."))
FACT(OPTIMIZE_OR_UNMARK, REMEDY,
     N_("If {source} is compiled without optimization, add -O2. If not, take the attribute "
        "{attribute} off {symbol}."))
FACT(DROP_REDEFINITION, REMEDY,
     N_("Link without the option or the script's line that redefines {symbol}."))
FACT(DROP_WHAT_IF, REMEDY, N_("Build without the what-if {attribute} for {symbol}."))
FACT(COMPILE_FOR_THINLTO, REMEDY, N_("Compile the file that defines it with {spelling}."))
FACT(REPLACE_FULL_LTO, REMEDY,
     N_("To see and steer its calls, compile it for ThinLTO instead, with {spelling}."))
FACT(LINK_FAT_OBJECTS, REMEDY,
     N_("Add -ffat-lto-objects to the link command, or --fat-lto-objects to lld's."))
FACT(LINK_STATICALLY, REMEDY, N_("Link its library statically, compiled for ThinLTO."))
FACT(COMPILE_ALIKE, REMEDY, N_("Compile both alike as to {spelling}."))
FACT(GIVE_CALLER_FEATURES, REMEDY, N_("Give the caller those features, with {spelling}."))
FACT(MOVE_FROM_ASSEMBLY, REMEDY,
     N_("Move it to a file that has no top-level assembly and no static that is marked as used."))
FACT(MAKE_GLOBAL, REMEDY, N_("Make {symbol} global."))
FACT(USE_FINAL, REMEDY,
     N_("A virtual call becomes direct if it is made through a class or a method that is final."))
FACT(USE_GENERIC, REMEDY,
     N_("A call through dyn becomes direct if a generic parameter or an enum takes its place."))
FACT(USE_CONSTANT_POINTER, REMEDY,
     N_("Such a call becomes direct if the backend can see that the pointer is constant, as from a "
        "constant table or an inlined caller's argument."))
FACT(USE_VTABLES_FLAG, REMEDY,
     N_("With hidden visibility, -fwhole-program-vtables does that where it finds only one "
        "override."))
FACT(USE_PROFILE, REMEDY, N_("A profile does that for a target that dominates."))

FACT(NOT_WEIGHED, COST, N_("The inliner did not weigh this call, so it has no cost."))
FACT(NOT_PRINTED, COST,
     N_("The cost printer cannot show this call: it arises only where other calls are inlined "
        "first."))
FACT(PRINTED_COST, COST,
     N_("The instructions below come to {cost}, after a bonus of {bonus} because the call and its "
        "arguments go away."))
FACT(FREE_INSTRUCTIONS, DETAIL,
     N_("Instructions that are free: {count}. “-” marks code that constants make unreachable."))
FACT(CONSTANT_ARGUMENTS, DETAIL, N_("Constant arguments: {count}."))
FACT(LOCAL_ARGUMENTS, DETAIL,
     N_("Arguments that point to the caller's locals: {count}, saving {bonus}."))
FACT(PRINTER_DIFFERS, COST,
     N_("The printer's context is not the inliner's: it has no x86 costs and no block frequencies, "
        "and sees the caller after its other calls were inlined."))
FACT(REAL_COST, DETAIL, N_("The real decision's cost is {cost}."))

FACT(READ_ONLY, CONSTANT,
     N_("Nothing writes it, so it is a constant, and its value goes into the code."))
FACT(WRITE_ONLY, CONSTANT, N_("Nothing reads it, so the stores to it are dropped."))
CAUSE(WRITTEN, CONSTANT, "written", N_("It cannot be a constant: {symbol} writes it."))
CAUSE(VARIABLE_ESCAPES, CONSTANT, "address taken",
      N_("The thin link cannot make it a constant: {symbol} takes its address, or both reads and "
         "writes it."))
FACT(WRITTEN_UNSEEN, CONSTANT,
     N_("It cannot be a constant: code that its backend does not see may write it."))
FACT(FASTCC, CONVENTION,
     N_("All its calls are known, so it gets LLVM's own calling convention, fastcc."))
FACT(FASTCC_AS_STATIC, CONVENTION,
     N_("Its calling convention is LLVM's own, fastcc, as it is without LTO."))
CAUSE(CONVENTION_OF_GLOBAL, CONVENTION, "another backend",
      N_("As a global, it keeps its calling convention and all its arguments."))
CAUSE(CONVENTION_OF_POINTER, CONVENTION, "address taken",
      N_("It keeps its calling convention and all its arguments: {symbol} takes its address."))
CAUSE(CONVENTION_OF_VARARGS, CONVENTION, "variadic",
      N_("It keeps its calling convention: it takes a variable argument list."))
FACT(TYPE_CHANGED, ARGUMENTS,
     N_("Its type changes from “{old_value}” to “{value}”: what is unused or always the same is "
        "dropped, and what is only read through a pointer is passed by value."))
FACT(IPRA, CONVENTION,
     N_("With enable-ipra, callers in its backend keep values in the registers that it leaves "
        "alone."))
CAUSE(NO_IPRA, CONVENTION, "enable-ipra",
      N_("Its callers still save every register that it might use; enable-ipra changes that."))
FACT(TLS_CHEAPEST, TLS, N_("{symbol} has the cheapest access, local-exec, without LTO too."))
FACT(TLS_CHEAPER, TLS,
     N_("In {symbol} the access goes from {old_value} to {value}, and the function from {before} "
        "to {after} bytes."))
CAUSE(TLS_IN_MODE_NONE, TLS, "mode none", N_("{symbol} has the {value} access."))
CAUSE(TLS_OF_PIC, TLS, "-fPIC",
      N_("{symbol} keeps the {value} access, as position-independent code does. The linker may "
         "still rewrite it, but saves no bytes."))
CAUSE(TLS_OF_LIBRARY, TLS, "shared library",
      N_("{symbol} keeps the {value} access: where the variable lies is not known before it is "
         "loaded."))

FACT(PLANNED_BY_LLD, NOTE,
     N_("lld's thin link planned this run. The inliner's decisions are real; liveness, scopes, "
        "imports and their flips are ltoscope's estimate of lld's."))
FACT(WORKSPACE_ONLY, NOTE,
     N_("This answer is from the workspace alone, without whole costs or details from the bitcode: "
        "{value}"))
FACT(NOT_TRUSTED, NOTE, N_("Nothing was compiled for this answer: {value}"))
FACT(BACKEND_TOO_LARGE, NOTE,
     N_("A backend of this size is not compiled unasked; --confirm takes its whole costs and tries "
        "the flip."))
FACT(NO_CALL_AT_PLACE, NOTE, N_("No call of it is known at {file}:{line}."))
FACT(NO_CALL_FROM_THERE, NOTE,
     N_("No call of it from there reached the link. If the source has one, the compiler had "
        "inlined or removed it."))
FACT(NO_DEBUG_INFO, NOTE,
     N_("{module} has no debug info. With {spelling}, its calls have places, and those that the "
        "compiler inlined are shown."))
