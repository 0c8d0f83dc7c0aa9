/* The state of one module's import pass, shared by its halves for functions and for variables. */
#pragma once

#include "core/thinlink/import/trace.h"
#include "core/thinlink/overrides.h"

/* What the pass knows of a symbol that it has met. It meets few of a large link's, so they are in a
 * small hash table, which stays in the processor's cache where an array over all would not. */
typedef struct {
  LtsSymbolId symbol; /* LTS_NONE in a free slot. */
  LtsDefId own_copy;
  guint32 as_callee;   /* Positions among the module's decisions, or LTS_NONE. */
  guint32 as_variable; /* The latest: statics that share a GUID can have several. */
} LtsSymbolMark;

typedef struct {
  LtsSymbolMark *slots;
  guint32 n_bits;
  guint32 n_marks;
} LtsMarks;

/* Free `slots` with g_free(). */
static inline LtsMarks lts_marks_new(guint32 n_bits) {
  gsize size = sizeof(LtsSymbolMark) << n_bits;
  /* Every field is then LTS_NONE. */
  return (LtsMarks){memset(g_malloc(size), 0xff, size), n_bits};
}

static inline LtsSymbolMark *lts_marks_find_slot(const LtsMarks *marks, LtsSymbolId symbol) {
  guint32 slot = symbol * 0x9e3779b1U >> (32 - marks->n_bits);
  while (marks->slots[slot].symbol != symbol && marks->slots[slot].symbol != LTS_NONE)
    slot = (slot + 1) & ((1U << marks->n_bits) - 1);
  return &marks->slots[slot];
}

static inline void lts_marks_grow(LtsMarks *marks) {
  LtsMarks larger = lts_marks_new(marks->n_bits + 1);
  larger.n_marks = marks->n_marks;
  for (gsize slot = 0; slot < (gsize)1 << marks->n_bits; slot++)
    if (marks->slots[slot].symbol != LTS_NONE)
      *lts_marks_find_slot(&larger, marks->slots[slot].symbol) = marks->slots[slot];
  g_free(marks->slots);
  *marks = larger;
}

/* Valid until the next call. */
static inline LtsSymbolMark *lts_marks_get(LtsMarks *marks, LtsSymbolId symbol) {
  if (G_UNLIKELY(marks->n_marks >= 1U << (marks->n_bits - 2)))
    lts_marks_grow(marks);
  LtsSymbolMark *mark = lts_marks_find_slot(marks, symbol);
  marks->n_marks += mark->symbol == LTS_NONE;
  mark->symbol = symbol;
  return mark;
}

/* A definition whose calls or references are still to be looked at. */
typedef struct {
  LtsDefId def;
  gboolean imported;  /* Or else the module defines it. */
  guint32 budget;     /* For the functions that it calls. */
  guint32 step;       /* The traced step that imported it, or LTS_NONE. */
  gboolean is_repeat; /* It was queued by a call that changed no decision. */
} LtsPending;

typedef struct {
  const LtsThinLink *link;
  GArray *overrides; /* LtsBoundOverride */
  gboolean keep_entries;
  guint32 limit;
  float multipliers[LTS_HOTNESS_CRITICAL + 1];
  float decays[LTS_HOTNESS_CRITICAL + 1];

  LtsModuleId module;
  LtsPending function; /* The one being looked at. */
  LtsMarks marks;
  GArray *entries;   /* LtsImport */
  GArray *functions; /* LtsPending: two stacks. */
  GArray *variables;
  gsize n_changes;     /* To decisions about functions, so far. */
  GHashTable *repeats; /* From a repeat's function and budget to `n_changes` at its last visit. */
  GArray *trace;       /* LtsImportStep, if it is wanted. */
} LtsImporter;

static inline LtsImport *lts_importer_get_entry(LtsImporter *importer, guint32 position) {
  return &g_array_index(importer->entries, LtsImport, position);
}

static inline gboolean lts_importer_pop(GArray *stack, LtsPending *pending) {
  if (stack->len == 0)
    return FALSE;
  *pending = g_array_index(stack, LtsPending, stack->len - 1);
  g_array_set_size(stack, stack->len - 1);
  return TRUE;
}

static inline void lts_importer_trace(LtsImporter *importer, LtsTraceAction action,
                                      const LtsImport *decision) {
  if (G_LIKELY(!importer->trace))
    return;
  guint32 n_waiting = importer->functions->len;
  LtsPending top = n_waiting ? g_array_index(importer->functions, LtsPending, n_waiting - 1)
                             : (LtsPending){.step = LTS_NONE};
  LtsImportStep step = {action,
                        *decision,
                        importer->function.def,
                        importer->function.step,
                        top.step == importer->trace->len ? top.budget : 0,
                        n_waiting,
                        top.step};
  g_array_append_val(importer->trace, step);
}

/* Statics of one name in files of one name share a GUID. Only the user's own copy is the right
 * one; but a lone static can be reached from anywhere, through a profile. */
static inline gboolean lts_is_other_static(const LtsIndex *index, LtsDefId copy, LtsDefId user) {
  const LtsDef *def = &index->defs[copy];
  gboolean alone = index->symbols[def->symbol].first_copy == copy && def->next_copy == LTS_NONE;
  return !alone && lts_linkage_is_local(index->defs[def->base].linkage) &&
         lts_def_get_part(def) != lts_def_get_part(&index->defs[user]);
}

/* The LtsDefId of the module's definitions, in the order in which LLVM's importer visits them. The
 * full-LTO part comes after the last module. */
GArray *lts_visit_order_new(const LtsIndex *index, LtsModuleId module);

/* Imports the variables that `user` refers to, and those that their initializers refer to. */
void lts_importer_take_variables(LtsImporter *importer, LtsPending user);
