/* Mismatches: where two modules disagree about a symbol. No compiler sees both, and the linker sees
 * only the name; the program may work until LTO puts the two sides together. */
#pragma once

#include "core/base/codec.h"
#include "core/summary/index.h"

typedef enum {
  LTS_MISMATCH_CALL_TYPE,
  LTS_MISMATCH_CALLED_VARIABLE,
  LTS_MISMATCH_VARIABLE_SIZE,
  LTS_MISMATCH_FUNCTION_AS_VARIABLE,
  /* The rest are copies of an inline definition, by what shows them to differ. */
  LTS_MISMATCH_COPY_TYPE,
  LTS_MISMATCH_COPY_SIZE,   /* Of a variable. */
  LTS_MISMATCH_COPY_VALUE,  /* Of a variable. */
  LTS_MISMATCH_COPY_OBJECT, /* The size of what a method works on. */
  LTS_MISMATCH_COPY_RESULT, /* These three come from trials. */
  LTS_MISMATCH_COPY_STORES,
  LTS_MISMATCH_COPY_CALLS,
  LTS_MISMATCH_COPY_CONSTANTS, /* The same instructions have other numbers or strings. */
  LTS_MISMATCH_COPY_PLACE,     /* Their code differs, and comes from different source lines. */
  LTS_N_MISMATCH_KINDS,
} LtsMismatchKind;

typedef struct {
  const char *input; /* The name of its module, or the path of a native input. */
  const char *type;  /* Of a function, in LLVM's notation. */
  guint64 size;
  const char *file; /* NULL without debug info. */
  guint32 line;
} LtsMismatchSide;

typedef struct {
  LtsMismatchKind kind;
  LtsSymbolId symbol;
  LtsMismatchSide chosen; /* The definition that the program has. */
  LtsMismatchSide other;  /* That of `module`. */
  LtsModuleId module;
  LtsSymbolId caller; /* Of a call; else LTS_NONE. */
  guint n_more;       /* Modules that disagree in the same way. */
} LtsMismatch;

typedef struct {
  GArray *items; /* LtsMismatch, by kind. */
} LtsMismatches;

/* Those of the whole program; `inputs` are its LtsInput. The first asking has to read bitcode that
 * no earlier one has; without `may_read` it gives NULL and no error instead. */
LtsMismatches *lts_mismatches_find(const LtsIndex *index, const GPtrArray *inputs,
                                   gboolean may_read, GCancellable *cancellable, GError **error);
/* They include those of `symbol`. NULL where that would take long, or the bitcode is gone. */
LtsMismatches *lts_mismatches_find_of(const LtsIndex *index, const GPtrArray *inputs,
                                      LtsSymbolId symbol, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsMismatches, lts_decoded_free)
