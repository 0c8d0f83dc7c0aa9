#include "core/thinlink/import/marks.h"

#include <string.h>

#define FIRST_BITS 12

static LtsMarks make_table(guint32 n_bits) {
  gsize size = sizeof(LtsSymbolMark) << n_bits;
  /* Every field is then LTS_NONE. */
  return (LtsMarks){memset(g_malloc(size), 0xff, size), n_bits};
}

void lts_marks_reset(LtsMarks *marks) {
  g_free(marks->slots);
  *marks = make_table(FIRST_BITS);
}

void lts_marks_grow(LtsMarks *marks) {
  LtsMarks larger = make_table(marks->n_bits + 1);
  larger.n_marks = marks->n_marks;
  for (gsize slot = 0; slot < (gsize)1 << marks->n_bits; slot++)
    if (marks->slots[slot].symbol != LTS_NONE)
      *lts_marks_find_slot(&larger, marks->slots[slot].symbol) = marks->slots[slot];
  g_free(marks->slots);
  *marks = larger;
}
