/* What one module's import pass knows of each symbol that it has met.
 *
 * It meets few of a large link's symbols, so they are in a small hash table, which stays in the
 * processor's cache where an array over all symbols would not.
 */
#pragma once

#include "core/summary/index.h"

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
