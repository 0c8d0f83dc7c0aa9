/* The sentences of `why` about calls through pointers. */
#include "core/report/why/words.h"

/* Translators: keep each word in braces as it is. It stands for a name or a figure. */
const LtsSentences lts_virtual_sentences = {
    [LTS_WHY_VIRTUAL_CALL] = N_("This is a virtual call."),
    [LTS_WHY_INDIRECT_CALL] = N_("This is a call through a pointer."),
    [LTS_WHY_WAS_VIRTUAL] = N_("The call is virtual in the source."),
    [LTS_WHY_POINTER_SOURCE] = N_("The pointer is loaded from {symbol}."),
    [LTS_WHY_SLOT_OF_CLASS] = N_("It goes through slot {slot} of {class}."),
    [LTS_WHY_SLOT_OF_LOCAL_CLASS] =
        N_("It goes through slot {slot} of a class that is local to its file."),
    [LTS_WHY_SLOT_OF_INFERRED_CLASS] = N_("It goes through slot {slot}. Its class is not recorded, "
                                          "but the types in the caller point to {class}."),
    [LTS_WHY_SLOT_OF_UNKNOWN_CLASS] = N_("It goes through slot {slot}. Its class is not recorded."),
    [LTS_WHY_SLOT_VARIES] = N_("Its slot is chosen at run time: by a pointer to a member, or "
                               "because the compiler made one call of several."),
    [LTS_WHY_REACHES] = N_("It may reach {symbols}."),
    [LTS_WHY_FITTING_OVERRIDES] = N_("By slot and type, it may reach {symbols}."),
    [LTS_WHY_NO_OVERRIDE] = N_("No live vtable in the bitcode has a function for it."),
    [LTS_WHY_FITTING_FUNCTIONS] =
        N_("Of the functions whose address is taken, its type fits {symbols}."),
    [LTS_WHY_NO_FITTING_FUNCTION] = N_("The bitcode takes the address of no function of its type."),
    [LTS_WHY_IN_VTABLE] = N_(
        "It is in {symbol}, so virtual calls may reach it; --caller lists those of one function."),
    [LTS_WHY_VIRTUAL_CALLERS] = N_("They are in {symbols}."),
    [LTS_WHY_ADDRESS_TAKEN] = N_("{symbol} takes its address, so indirect calls may reach it; "
                                 "--caller lists those of one function."),
    [LTS_WHY_FIRST_PLACE] = N_("The first is at {file}:{line}."),

    [LTS_TOPIC_DISPATCH] = N_("Dispatch"),
    [LTS_WHY_ONE_IMPLEMENTATION] =
        N_("The link makes it a direct call of {symbol}, the only implementation."),
    [LTS_WHY_COUNTS_AS_HOT] = N_("For importing, such a call counts as hot."),
    [LTS_WHY_UNIFORM_RESULT] =
        N_("The link puts a constant in its place: every override returns the same."),
    [LTS_WHY_UNIQUE_RESULT] = N_("The link puts a comparison of the vtable's address in its place: "
                                 "every override returns a constant, and one class alone differs."),
    [LTS_WHY_RESULT_IN_VTABLE] = N_("The link puts a load in its place: every override returns a "
                                    "constant, which is stored beside its vtable."),
    [LTS_WHY_BRANCH_FUNNEL] = N_("Its caller uses retpolines, so the link makes it a branch "
                                 "funnel: a search for the vtable that ends in a direct jump."),
    [LTS_WHY_NOT_DEVIRTUALIZED] = N_("The link does not devirtualize it."),
    [LTS_WHY_RESOLUTION_UNRECORDED] = N_("This run does not record whether lld devirtualized it."),
    [LTS_WHY_SECOND_OVERRIDE] = N_("A direct call needs a single implementation, and {class} in "
                                   "{module} has a second: {symbol}."),
    [LTS_WHY_CLASS_IN_LIBRARY] = N_("The shared library {file} knows {class}, and may have "
                                    "overrides that the link cannot see."),
    [LTS_WHY_CLASS_IN_NATIVE_CODE] =
        N_("Native code in {file} knows {class}, and may have overrides that the link cannot see."),
    [LTS_WHY_NATIVE_OVERRIDES_IGNORED] =
        N_("But native code in {file} knows {class}. If it overrides this method, the program is "
           "wrong: give the class default visibility, and link without "
           "--lto-whole-program-visibility."),
    [LTS_WHY_BASES_UNKNOWN] =
        N_("{file} has native classes without RTTI, so their bases are not "
           "known. A direct call is right only if none overrides this method."),
    [LTS_WHY_CLASS_PUBLIC] =
        N_("{class} has default visibility, so code outside the link may derive from it."),
    [LTS_WHY_CLASS_EXPORTED] = N_("The vtable of {class} is exported, or native code refers to it, "
                                  "so code outside the link may derive from it."),
    [LTS_WHY_BASE_PUBLIC] =
        N_("{class} is hidden, but its base {value} is not, so LLVM takes both for public."),
    [LTS_WHY_CLASS_DECLARED_PUBLIC] =
        N_("{class} is hidden, but the compiler took it for public: it or a base has the attribute "
           "lto_visibility_public, or a base is not hidden."),
    [LTS_WHY_CLASS_LACKS_FLAG] =
        N_("{module} has the vtable of {class}, and is compiled without -fwhole-program-vtables."),
    [LTS_WHY_LACKS_VTABLES_FLAG] = N_("{module} is compiled without -fwhole-program-vtables, so "
                                      "the link does not know the call's class."),
    [LTS_WHY_CALL_UNMARKED] = N_("The compiler has left no mark of a class and a slot on it, so no "
                                 "flag of devirtualization reaches it."),
    [LTS_WHY_NOTHING_TO_CALL] = N_("There is no implementation to call."),
    [LTS_WHY_SLOT_UNRESOLVED] = N_("LLVM left its slot unresolved, and does not say why."),
    [LTS_WHY_PROFILE_GUESS] =
        N_("The backend guesses from the profile: it tests for {symbol}, which had {count} of "
           "{before} calls, and calls that directly. Other callees go through the pointer."),
    [LTS_WHY_COMPILER_GUESS] =
        N_("The compiler has guessed from the profile: it tests for {symbol}, and calls that "
           "directly. Other callees go through the pointer."),
    [LTS_WHY_GUESS_NOT_MADE] = N_("In the profile {symbol} had {count} of {before} calls, but the "
                                  "backend made no direct call of it here."),
    [LTS_WHY_NOT_IN_PROFILE] = N_("The profile has no callee for it that the bitcode names."),
    [LTS_WHY_CALLEE_BECAME_KNOWN] =
        N_("In {caller}, in {module}, the inliner met a direct call of {symbol} in its place."),
    [LTS_WHY_NO_COPY_LEFT] = N_("No object has a call through a pointer at this place: the "
                                "optimizer made each copy direct, or removed it."),
    [LTS_WHY_NO_CALLEE] = N_(
        "Summaries name no callee for it, so it imports nothing, and the inliner passes over it."),

    [LTS_WHY_FINAL_WORKS] =
        N_("Marking {symbol} final makes this call direct: nothing overrides it."),
    [LTS_WHY_FINAL_FAILS] =
        N_("final does not help while the object is only known to be of the class {class}; the "
           "call would have to name a final class below that."),
    [LTS_WHY_FINAL_MAY_WORK] =
        N_("final helps only if the class that the call names, or its method, can be final."),
    [LTS_WHY_COMPILE_WITH_FLAGS] = N_("Compile every C++ file with {value}."),
    [LTS_WHY_LINK_WITH_PROMISE] = N_("Link with -Wl,--lto-whole-program-visibility."),
    [LTS_WHY_FLAGS_WORK] = N_("That makes this call direct."),
    [LTS_WHY_FLAGS_GIVE_RESULT] =
        N_("That replaces this call with its result, as every override returns a constant."),
    [LTS_WHY_FLAGS_MAY_WORK] = N_("That makes this call direct if its class has a single "
                                  "implementation, and all of it is bitcode."),
    [LTS_WHY_MIND_OUTSIDE_CLASSES] = N_("It is safe only if no code outside the link, such as a "
                                        "plugin, derives from the program's classes."),
    [LTS_WHY_NO_FLAG_HELPS] =
        N_("No flag makes it direct while the program has several implementations."),
    [LTS_WHY_NO_FLAG_REACHES] =
        N_("No flag makes it direct while the bitcode has none of its overrides."),
    [LTS_WHY_NO_FLAG_IS_SAFE] =
        N_("No flag can safely make it direct while {file} is a shared library."),
    [LTS_WHY_COMPILE_CLASS_FOR_LTO] =
        N_("No flag can safely make it direct until {file} is compiled with -flto=thin."),
    [LTS_WHY_HIDE_CLASS] = N_("No flag hides {class}: declare it and its bases with hidden "
                              "visibility, if nothing outside needs them."),
    [LTS_WHY_USE_GENERIC] =
        N_("A call through dyn becomes direct if a generic parameter or an enum takes its place."),
    [LTS_WHY_USE_CONSTANT_POINTER] = N_(
        "Such a call becomes direct if the backend can see that the pointer is constant, as from a "
        "constant table or an inlined caller's argument."),
    [LTS_WHY_USE_PROFILE] =
        N_("With a profile, a callee that dominates is tested for and called directly."),
};
