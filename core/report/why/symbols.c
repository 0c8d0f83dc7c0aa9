/* The sentences of `why` about a symbol: where it is defined, who needs it, and what it gained. */
#include "core/report/why/words.h"

/* Translators: keep each word in braces as it is. It stands for a name or a figure. */
const LtsSentences lts_symbol_sentences = {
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
};
