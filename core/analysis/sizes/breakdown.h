/* One function's inlined code as a tree to browse, from any of four sides. */
#pragma once

#include "core/analysis/sizes/ranking.h"

typedef enum {
  LTS_TOP_DOWN,  /* The function, what was inlined into it, and what came with that. */
  LTS_BOTTOM_UP, /* Whose own code its bytes are; under each, through what that came. */
  LTS_COPIES,    /* Its copies at the link and before it, the functions that hold them, and within
                    what. */
  LTS_CALLEES,   /* All that it called before the link, with the bytes that each left in it. */
  LTS_N_BREAKDOWNS,
} LtsBreakdownKind;

typedef struct {
  guint64 guid;
  const char *name; /* The linker's. The table holds it. */
  guint64 bytes;
  guint64 own_bytes; /* Of a callee: those of its own body in the program. */
  guint64 copies;
  gboolean is_early; /* The compiler inlined it, before the link. */
  guint first_child; /* A part's children follow each other. */
  guint n_children;
} LtsPart;

/* An array of LtsPart. The first stands for the whole, and its children are the top level. Siblings
 * are sorted by a name, bytes, own bytes or copies. */
GArray *lts_breakdown_list(const LtsFunctionTable *table, const LtsFunction *function,
                           LtsBreakdownKind kind, LtsFunctionKey key, gboolean descending);
/* Whether that would have anything in it. */
gboolean lts_breakdown_exists(const LtsFunctionTable *table, const LtsFunction *function,
                              LtsBreakdownKind kind);
