/* A program's bytes by folder, input and symbol, against a baseline, and as a treemap. */
#pragma once

#include "core/analysis/graph/box.h"
#include "core/analysis/sizes/functions.h"

/* What is deeper is one folder with a longer name. */
#define LTS_DEEPEST_FOLDER 32

/* A folder, an input or a symbol. */
typedef struct {
  char *name; /* NULL for the linker, and for an input's bytes of one `kind` that have no symbol. */
  guint64 bytes;
  guint64 before;     /* In the baseline; 0 if it was not there. Without a baseline, `bytes`. */
  guint64 code;       /* Of `bytes`, those of functions that a backend compiled, */
  guint64 inlined;    /* and of these, those that were inlined into them. */
  LtsSymbolId symbol; /* These two are LTS_NONE for what is not in the index. */
  LtsModuleId module;
  GArray *parts;    /* They add up to it, and the largest comes first. NULL for a symbol. */
  LtsByteKind kind; /* Of an input, LTS_BYTES_OTHER if only the objects were measured. */
} LtsCodeSize;

static inline gboolean lts_code_size_is_folder(const LtsCodeSize *size) {
  return size->parts && size->parts->len > 0 && g_array_index(size->parts, LtsCodeSize, 0).parts;
}

/* The program's loaded sections, as a folder. A symbol has all the bytes that are charged to it.
 * `baseline` is optional, and so is `functions`, whose trees give the inlined bytes. */
LtsCodeSize *lts_sizes_load(LtsStore *store, const LtsScene *scene, const LtsScene *baseline,
                            const LtsFunctionTable *functions, GError **error);
void lts_sizes_free(LtsCodeSize *program);

/* Cuts a rectangle into `pieces` whose areas are in proportion to their weights. Those are positive
 * and come largest first. */
void lts_treemap_divide(LtsBox whole, const double *weights, guint n_weights, LtsBox *pieces);
