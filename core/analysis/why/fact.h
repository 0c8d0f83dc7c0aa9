/* The facts that an answer of `why` is made of. core/report/why/sentences.c words each kind. */
#pragma once

#include "core/settings/settings.h"
#include "core/summary/index.h"

/* What a fact is about. */
typedef enum {
  LTS_TOPIC_RESOLUTION,
  LTS_TOPIC_LIVENESS,
  LTS_TOPIC_SCOPE,
  LTS_TOPIC_CALL,
  LTS_TOPIC_IMPORT,
  LTS_TOPIC_INLINING,
  LTS_TOPIC_PROGRAM,
  LTS_TOPIC_FLIP,
  LTS_TOPIC_PRICE,
  LTS_TOPIC_PROOF,
  LTS_TOPIC_REMEDY,
  LTS_TOPIC_COST,
  LTS_TOPIC_GAIN,
  LTS_TOPIC_NOTE,
  LTS_TOPIC_DETAIL, /* It adds to the fact before it, and shares its topic. */
} LtsTopic;

/* Each kind, its topic and, if it can be the cause of something, a word for that. Kinds that differ
 * only in their details share the word. */
#define LTS_WHY_KINDS(X)                                       \
  X(NONE, DETAIL, NULL)                                        \
  X(FUNCTION, RESOLUTION, "bitcode")                           \
  X(VARIABLE, RESOLUTION, "bitcode")                           \
  X(ALIAS, RESOLUTION, "alias")                                \
  X(IFUNC, RESOLUTION, "ifunc")                                \
  X(SHARED_LIBRARY, RESOLUTION, "shared library")              \
  X(NATIVE_FILE, RESOLUTION, "native code")                    \
  X(FAT_OBJECT, RESOLUTION, "native code")                     \
  X(NATIVE, RESOLUTION, "native code")                         \
  X(EXTERNAL, RESOLUTION, "external")                          \
  X(ONE_OF_COPIES, DETAIL, NULL)                               \
  X(BITCODE_PASSED_OVER, DETAIL, NULL)                         \
  X(ROOT_VISIBLE, LIVENESS, NULL)                              \
  X(ROOT_USED, LIVENESS, NULL)                                 \
  X(ROOT_LIBCALL, LIVENESS, NULL)                              \
  X(ROOT_IN_ASSEMBLY, LIVENESS, NULL)                          \
  X(ROOT_ESCAPED, LIVENESS, NULL)                              \
  X(ROOT_UNSUMMARIZED, LIVENESS, NULL)                         \
  X(ROOT_FLAGGED, LIVENESS, NULL)                              \
  X(REACHED, DETAIL, NULL)                                     \
  X(LIVE_IN_MODE_NONE, LIVENESS, NULL)                         \
  X(NO_ROOTS, LIVENESS, NULL)                                  \
  X(DEAD, LIVENESS, NULL)                                      \
  X(DEAD_CALLER, LIVENESS, "dead caller")                      \
  X(STATIC, SCOPE, NULL)                                       \
  X(INTERNALIZED, SCOPE, NULL)                                 \
  X(INTERNALIZED_BY_MERGING, SCOPE, NULL)                      \
  X(PROMOTED, SCOPE, "imported")                               \
  X(PROMOTED_FOR_USER, SCOPE, "imported")                      \
  X(GLOBAL_FOR_IMPORT, SCOPE, "imported")                      \
  X(GLOBAL_EXPORTED, SCOPE, "exported")                        \
  X(GLOBAL_FOR_NATIVE, SCOPE, "native code")                   \
  X(GLOBAL_USED, SCOPE, "used")                                \
  X(GLOBAL_LIBCALL, SCOPE, "runtime library")                  \
  X(GLOBAL_IN_ASSEMBLY, SCOPE, "assembly")                     \
  X(GLOBAL_ESCAPED, SCOPE, "escaped name")                     \
  X(GLOBAL_UNSUMMARIZED, SCOPE, "no summary")                  \
  X(GLOBAL_REDEFINED, SCOPE, "redefined")                      \
  X(GLOBAL_FOR_USER, SCOPE, "another backend")                 \
  X(GLOBAL_FOR_MODULE, SCOPE, "another backend")               \
  X(GLOBAL_WITH_COPIES, SCOPE, "copies")                       \
  X(GLOBAL_SPECIAL, SCOPE, "special")                          \
  X(GLOBAL_IN_MODE_NONE, SCOPE, "mode none")                   \
  X(MOVED_AT_LINK, CALL, NULL)                                 \
  X(MOVED_BY_COMPILER, CALL, NULL)                             \
  X(IMPORTED_CALLER, CALL, NULL)                               \
  X(HOT, CALL, NULL)                                           \
  X(COLD, CALL, NULL)                                          \
  X(LUKEWARM, CALL, NULL)                                      \
  X(VIRTUAL_CALL, CALL, "virtual")                             \
  X(INDIRECT_CALL, CALL, "indirect")                           \
  X(POINTER_SOURCE, DETAIL, NULL)                              \
  X(NO_CALLEE, DETAIL, NULL)                                   \
  X(IN_VTABLE, CALL, NULL)                                     \
  X(ADDRESS_TAKEN, CALL, NULL)                                 \
  X(MAKES_VIRTUAL_CALLS, CALL, NULL)                           \
  X(MAKES_INDIRECT_CALLS, CALL, NULL)                          \
  X(FIRST_PLACE, DETAIL, NULL)                                 \
  X(VARIABLE_IMPORTED, IMPORT, NULL)                           \
  X(VARIABLE_REFUSED, IMPORT, NULL)                            \
  X(SAME_MODULE, IMPORT, "same module")                        \
  X(SAME_PARTITION, IMPORT, "same partition")                  \
  X(MERGED, IMPORT, "merged")                                  \
  X(NO_BITCODE, IMPORT, NULL)                                  \
  X(MODE_NONE, IMPORT, "mode none")                            \
  X(NO_IMPORTS_AT_O0, IMPORT, "lto-O0")                        \
  X(LATE_CALL, IMPORT, "late call")                            \
  X(FITS, IMPORT, "within threshold")                          \
  X(IMPORTED_ALWAYS_INLINE, IMPORT, "always_inline")           \
  X(IMPORT_FORCED, IMPORT, "forced")                           \
  X(TOO_LARGE, IMPORT, "too large")                            \
  X(NOT_IMPORTED_NOINLINE, IMPORT, "noinline")                 \
  X(NOT_IMPORTED_INTERPOSABLE, IMPORT, "interposable")         \
  X(NOT_ELIGIBLE, IMPORT, "not eligible")                      \
  X(COPY_IS_DEAD, IMPORT, "not live")                          \
  X(NOT_A_FUNCTION, IMPORT, "not a function")                  \
  X(OTHER_STATIC, IMPORT, "static of another module")          \
  X(IMPORT_FORBIDDEN, IMPORT, "forbidden")                     \
  X(THRESHOLD_IS_LIMIT, DETAIL, NULL)                          \
  X(THRESHOLD_PRODUCT, DETAIL, NULL)                           \
  X(THRESHOLD_PATH, DETAIL, NULL)                              \
  X(ALSO_NOINLINE, DETAIL, NULL)                               \
  X(OBSTACLE_UNKNOWN, DETAIL, NULL)                            \
  X(OBSTACLE_FULL_LTO, DETAIL, NULL)                           \
  X(OBSTACLE_LABEL, DETAIL, NULL)                              \
  X(OBSTACLE_ASSEMBLY, DETAIL, NULL)                           \
  X(OBSTACLE_SECTION, DETAIL, NULL)                            \
  X(OBSTACLE_USED, DETAIL, NULL)                               \
  X(OBSTACLE_IFUNC, DETAIL, NULL)                              \
  X(INLINED, INLINING, "inlined")                              \
  X(INLINED_BEFORE_LINK, INLINING, "inlined before the link")  \
  X(ALWAYS_INLINE, INLINING, "always_inline")                  \
  X(ALWAYS_INLINE_CALL, INLINING, "always_inline")             \
  X(EMPTY, INLINING, "empty")                                  \
  X(BENEFIT_OVER_COST, INLINING, "benefit over cost")          \
  X(INLINED_FOR_REASON, INLINING, "always")                    \
  X(TOO_COSTLY, INLINING, "too costly")                        \
  X(TOO_COSTLY_SO_FAR, INLINING, "too costly")                 \
  X(COST_OVER_BENEFIT, INLINING, "cost over benefit")          \
  X(DEFERRED, INLINING, "deferred")                            \
  X(NOINLINE, INLINING, "noinline")                            \
  X(NOINLINE_CALL, INLINING, "noinline call")                  \
  X(OPTNONE_CALLER, INLINING, "optnone")                       \
  X(INTERPOSABLE, INLINING, "interposable")                    \
  X(WEAK_COPY_DROPPED, INLINING, "interposable")               \
  X(INTERPOSABLE_ALIAS, INLINING, "interposable")              \
  X(CONFLICT, INLINING, "conflicting attributes")              \
  X(NULL_POINTER_CONFLICT, INLINING, "conflicting attributes") \
  X(RECURSIVE_CALLER, INLINING, "stack size")                  \
  X(STACK_SIZE, INLINING, "stack size")                        \
  X(RECURSIVE, INLINING, "recursive")                          \
  X(VARARGS, INLINING, "varargs")                              \
  X(DYNAMIC_ALLOCA, INLINING, "dynamic alloca")                \
  X(SETJMP, INLINING, "setjmp")                                \
  X(COMPUTED_GOTO, INLINING, "computed goto")                  \
  X(NODUPLICATE, INLINING, "noduplicate")                      \
  X(COROUTINE, INLINING, "coroutine")                          \
  X(PERSONALITY, INLINING, "personality")                      \
  X(REFUSED_FOR_REASON, INLINING, "never")                     \
  X(NOT_IMPORTED_BY_LLD, INLINING, "not imported by lld")      \
  X(BODY_DROPPED, INLINING, "body dropped")                    \
  X(NO_INLINER_AT_O0, INLINING, "lto-O0")                      \
  X(FULL_LTO, INLINING, "full LTO")                            \
  X(NEVER_SEEN, INLINING, "removed")                           \
  X(THRESHOLD_ORDINARY, DETAIL, NULL)                          \
  X(THRESHOLD_HINTED, DETAIL, NULL)                            \
  X(THRESHOLD_HOT, DETAIL, NULL)                               \
  X(THRESHOLD_COLD, DETAIL, NULL)                              \
  X(THRESHOLD_COLD_CALLEE, DETAIL, NULL)                       \
  X(THRESHOLD_FOR_SIZE, DETAIL, NULL)                          \
  X(THRESHOLD_UNREACHABLE, DETAIL, NULL)                       \
  X(THRESHOLD_FIXED, DETAIL, NULL)                             \
  X(ONE_BLOCK_BONUS, DETAIL, NULL)                             \
  X(VECTOR_BONUS, DETAIL, NULL)                                \
  X(LAST_CALL_BONUS, DETAIL, NULL)                             \
  X(COST_UNREPEATABLE, DETAIL, NULL)                           \
  X(ONLY_CALLEE_HAS, DETAIL, NULL)                             \
  X(ONLY_CALLER_HAS, DETAIL, NULL)                             \
  X(VALUES_DIFFER, DETAIL, NULL)                               \
  X(CALLER_LACKS_FEATURES, DETAIL, NULL)                       \
  X(CALLEE_LACKS_FEATURES, DETAIL, NULL)                       \
  X(FROM_SOURCE, DETAIL, NULL)                                 \
  X(FROM_LIBRARY, DETAIL, NULL)                                \
  X(FROM_COMPILER, DETAIL, NULL)                               \
  X(FROM_FLAG, DETAIL, NULL)                                   \
  X(FROM_FLAG_OR_SOURCE, DETAIL, NULL)                         \
  X(FROM_LINKER, DETAIL, NULL)                                 \
  X(FROM_WHAT_IF, DETAIL, NULL)                                \
  X(EMITTED, PROGRAM, NULL)                                    \
  X(REMOVED, PROGRAM, NULL)                                    \
  X(LEFT_TO_LLD, PROGRAM, NULL)                                \
  X(NAMELESS, PROGRAM, NULL)                                   \
  X(FUNCTION_DISSOLVED, PROGRAM, NULL)                         \
  X(VARIABLE_DISSOLVED, PROGRAM, NULL)                         \
  X(CALL_GONE, PROGRAM, NULL)                                  \
  X(CALL_STAYS, PROGRAM, NULL)                                 \
  X(NO_CALL, PROGRAM, NULL)                                    \
  X(NO_KNOB, FLIP, NULL)                                       \
  X(FLIP_IMPORTS, FLIP, NULL)                                  \
  X(FLIP_STOPS_IMPORT, FLIP, NULL)                             \
  X(FLIP_LEVEL, FLIP, NULL)                                    \
  X(FLIP_INLINES, FLIP, NULL)                                  \
  X(FLIP_KEEPS, FLIP, NULL)                                    \
  X(FLIP_SHOULD_INLINE, FLIP, NULL)                            \
  X(FLIP_SHOULD_KEEP, FLIP, NULL)                              \
  X(FLIP_AT_LEAST, FLIP, NULL)                                 \
  X(FLIP_NOT_FOUND, FLIP, NULL)                                \
  X(PRICE_IMPORTS, PRICE, NULL)                                \
  X(PRICE_BACKENDS, PRICE, NULL)                               \
  X(PRICE_TEXT, PRICE, NULL)                                   \
  X(PRICE_TEXT_ESTIMATE, PRICE, NULL)                          \
  X(PROVEN_INLINED, PROOF, NULL)                               \
  X(PROVEN_IMPORTED, PROOF, NULL)                              \
  X(PROVEN_KEPT, PROOF, NULL)                                  \
  X(NOT_PROVEN, PROOF, NULL)                                   \
  X(MODULE_TEXT, DETAIL, NULL)                                 \
  X(MARK_FUNCTION, REMEDY, NULL)                               \
  X(MARK_CALL, REMEDY, NULL)                                   \
  X(UNMARK_FUNCTION, REMEDY, NULL)                             \
  X(UNMARK_FUNCTION_OR_PRAGMA, REMEDY, NULL)                   \
  X(UNMARK_CALL, REMEDY, NULL)                                 \
  X(UNMARK_CALL_OR_CALLER, REMEDY, NULL)                       \
  X(DROP_FLAG, REMEDY, NULL)                                   \
  X(DROP_FLAG_OR_UNMARK, REMEDY, NULL)                         \
  X(OPTIMIZE_OR_UNMARK, REMEDY, NULL)                          \
  X(DROP_REDEFINITION, REMEDY, NULL)                           \
  X(DROP_WHAT_IF, REMEDY, NULL)                                \
  X(COMPILE_FOR_THINLTO, REMEDY, NULL)                         \
  X(REPLACE_FULL_LTO, REMEDY, NULL)                            \
  X(LINK_FAT_OBJECTS, REMEDY, NULL)                            \
  X(LINK_STATICALLY, REMEDY, NULL)                             \
  X(COMPILE_ALIKE, REMEDY, NULL)                               \
  X(GIVE_CALLER_FEATURES, REMEDY, NULL)                        \
  X(MOVE_FROM_ASSEMBLY, REMEDY, NULL)                          \
  X(MAKE_GLOBAL, REMEDY, NULL)                                 \
  X(USE_FINAL, REMEDY, NULL)                                   \
  X(USE_GENERIC, REMEDY, NULL)                                 \
  X(USE_CONSTANT_POINTER, REMEDY, NULL)                        \
  X(USE_VTABLES_FLAG, REMEDY, NULL)                            \
  X(USE_PROFILE, REMEDY, NULL)                                 \
  X(NOT_WEIGHED, COST, NULL)                                   \
  X(NOT_PRINTED, COST, NULL)                                   \
  X(PRINTED_COST, COST, NULL)                                  \
  X(FREE_INSTRUCTIONS, DETAIL, NULL)                           \
  X(CONSTANT_ARGUMENTS, DETAIL, NULL)                          \
  X(LOCAL_ARGUMENTS, DETAIL, NULL)                             \
  X(PRINTER_DIFFERS, COST, NULL)                               \
  X(REAL_COST, DETAIL, NULL)                                   \
  X(READ_ONLY, GAIN, NULL)                                     \
  X(WRITE_ONLY, GAIN, NULL)                                    \
  X(WRITTEN, GAIN, "written")                                  \
  X(VARIABLE_ESCAPES, GAIN, "address taken")                   \
  X(WRITTEN_UNSEEN, GAIN, NULL)                                \
  X(FASTCC, GAIN, NULL)                                        \
  X(FASTCC_AS_STATIC, GAIN, NULL)                              \
  X(CONVENTION_OF_GLOBAL, GAIN, "another backend")             \
  X(CONVENTION_OF_POINTER, GAIN, "address taken")              \
  X(CONVENTION_OF_VARARGS, GAIN, "variadic")                   \
  X(TYPE_CHANGED, GAIN, NULL)                                  \
  X(IPRA, GAIN, NULL)                                          \
  X(NO_IPRA, GAIN, "enable-ipra")                              \
  X(TLS_CHEAPEST, GAIN, NULL)                                  \
  X(TLS_CHEAPER, GAIN, NULL)                                   \
  X(TLS_IN_MODE_NONE, GAIN, "mode none")                       \
  X(TLS_OF_PIC, GAIN, "-fPIC")                                 \
  X(TLS_OF_LIBRARY, GAIN, "shared library")                    \
  X(PLANNED_BY_LLD, NOTE, NULL)                                \
  X(WORKSPACE_ONLY, NOTE, NULL)                                \
  X(NOT_TRUSTED, NOTE, NULL)                                   \
  X(BACKEND_TOO_LARGE, NOTE, NULL)                             \
  X(NO_CALL_AT_PLACE, NOTE, NULL)                              \
  X(NO_CALL_FROM_THERE, NOTE, NULL)                            \
  X(NO_DEBUG_INFO, NOTE, NULL)

typedef enum {
#define X(kind, topic, cause) LTS_WHY_##kind,
  LTS_WHY_KINDS(X)
#undef X
  LTS_N_WHY_KINDS
} LtsWhyKind;

/* Who gave a function or a call an attribute. Its remedy has to go there. */
typedef enum {
  LTS_ORIGIN_UNKNOWN,
  LTS_ORIGIN_SOURCE,
  LTS_ORIGIN_LIBRARY,  /* The source of the language's standard library. */
  LTS_ORIGIN_COMPILER, /* Unasked. */
  LTS_ORIGIN_FLAG,
  LTS_ORIGIN_FLAG_OR_SOURCE, /* Both give the same bitcode. */
  LTS_ORIGIN_LINKER,
  LTS_ORIGIN_WHAT_IF,
} LtsOrigin;

typedef enum {
  LTS_LANGUAGE_UNKNOWN,
  LTS_LANGUAGE_C, /* Or C++. */
  LTS_LANGUAGE_RUST,
} LtsLanguage;

/* The most symbols that are kept of a path. A longer one keeps half as many at each end. */
#define LTS_WHY_PATH_MOST 16

typedef struct {
  guint length; /* Of the whole. */
  LtsSymbolId symbols[LTS_WHY_PATH_MOST];
  guint factors[LTS_N_KNOBS]; /* Of an import's: how often each knob multiplies the threshold. */
} LtsWhyPath;

/* Which members count depends on the kind: those that its sentence names. It has no padding and its
 * texts are interned, so equal facts have equal bytes. */
typedef struct {
  LtsWhyKind kind;
  LtsOrigin origin;
  LtsLanguage language;
  LtsKnob knob;
  LtsSymbolId symbol;
  LtsModuleId module;
  const char *name;      /* In place of `symbol`: a linker's name that the index may lack. */
  const char *attribute; /* LLVM's name for it, or that of a what-if. */
  const char *value;     /* Words that are not ours: a linkage, a feature, a tool's message. */
  const char *old_value;
  const char *file;
  const LtsWhyPath *path;
  gint64 line;
  gint64 count;
  gint64 size; /* In instructions. */
  gint64 bytes;
  gint64 cost;
  gint64 threshold;
  gint64 bonus;
  gint64 before;
  gint64 after;
} LtsWhyFact;

LtsTopic lts_why_kind_get_topic(LtsWhyKind kind);
/* These two are for JSON, and are not translated. A kind may have no cause. */
char *lts_why_kind_dup_name(LtsWhyKind kind);
const char *lts_why_kind_get_cause(LtsWhyKind kind);
