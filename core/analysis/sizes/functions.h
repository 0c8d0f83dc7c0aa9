/* The totals of every function of a run. A table never changes, so threads can share it.
 *
 * It comes in two steps, since the trees of inlined code take longer to read than all the rest. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/analysis/sizes/inlined.h"
#include "core/analysis/sizes/uses.h"

typedef struct {
  guint64 guid;
  const char *name;     /* The linker's. */
  const char *label;    /* For people. */
  const char *input;    /* Its module or native object, for people. Empty if it has none. */
  LtsSymbolId symbol;   /* LTS_NONE for native code, and for what was gone before the link. */
  gboolean has_backend; /* Else nothing is known of what was inlined into it. */
  LtsUses uses;
  guint64 bytes; /* Of its code in the program. */
  guint64 stack;
  guint64 hotness; /* As the table's LtsHotnessSource says. */
  /* These come with the trees. */
  const LtsInlineNode *tree; /* What went into it; NULL if nothing did. */
  guint n_nodes;
  const LtsCalleeCost *cost; /* Of its copies; NULL if it has none. */
  gboolean tree_is_estimate;
  gboolean cost_is_estimate;
} LtsFunction;

typedef enum {
  LTS_HOT_BY_NOTHING,
  LTS_HOT_BY_PROFILE, /* An LtsHotness. */
  LTS_HOT_BY_CALLS,   /* Counted in a benchmark. */
  LTS_HOT_BY_SAMPLES,
} LtsHotnessSource;

typedef struct LtsFunctionTable {
  LtsScene *scene;
  GArray *functions; /* LtsFunction. Adding the trees leaves each in its position. */
  LtsHotnessSource hot_by;
  guint64 bytes[LTS_N_BYTE_KINDS]; /* Of the whole program. */
  LtsInlinedCode *code;            /* NULL without the trees. */
  gboolean has_early_copies;
  /* Private. */
  GHashTable *positions; /* Each one plus one, by GUID. */
  GStringChunk *text;
  struct LtsFunctionTable *plain;
} LtsFunctionTable;

LtsFunctionTable *lts_function_table_load(LtsStore *store, LtsScene *scene, GError **error);
/* A new table. */
LtsFunctionTable *lts_function_table_add_trees(LtsFunctionTable *plain, LtsStore *store,
                                               LtsEffort effort, GCancellable *cancellable,
                                               GError **error);
LtsFunctionTable *lts_function_table_ref(LtsFunctionTable *table);
void lts_function_table_unref(LtsFunctionTable *table);

/* NULL if it has none with that GUID. */
const LtsFunction *lts_function_table_find(const LtsFunctionTable *table, guint64 guid);
/* A gint64 for each function: its bytes, less those in the baseline. */
GArray *lts_function_table_compare(const LtsFunctionTable *table, LtsStore *store,
                                   const LtsScene *baseline, GError **error);

static inline const LtsFunction *lts_function_table_get(const LtsFunctionTable *table,
                                                        guint position) {
  return &g_array_index(table->functions, LtsFunction, position);
}

static inline guint64 lts_function_get_inlined(const LtsFunction *function) {
  return function->tree ? MIN(function->tree->bytes - function->tree->own_bytes, function->bytes)
                        : 0;
}

/* The short name or, where overloads share that and it stays readable, the full one. */
const char *lts_function_get_label(const LtsNames *names, LtsSymbolId symbol);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFunctionTable, lts_function_table_unref)
