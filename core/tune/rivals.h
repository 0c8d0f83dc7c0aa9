/* Programs that are no runs, and that a session holds against its own at the end: those of the
 * build's own linker, and the one with PGO. */
#pragma once

#include "core/analysis/sample.h"
#include "core/tune/pgo.h"

/* Two programs, measured in turns. The first of each pair is the baseline's. */
typedef struct {
  guint position; /* The point that it is about. */
  guint64 bytes[2];
  LtsSample scores[2];
  gboolean is_won; /* The second would be recommended over the first. */
  char *failure;   /* Or NULL. */
} LtsDuel;

typedef struct {
  GArray *own;       /* LtsDuel, through the build's own linker. */
  char *own_failure; /* Why that linker could not make the baseline, or NULL. */
  LtsHash own_baseline;
  guint64 own_bytes;
  LtsDuel pgo; /* Its position is 0 unless PGO was made. */
  LtsPgo made;
  const char *profile;   /* Where the profile was saved, or NULL. */
  gboolean suggests_pgo; /* It was not asked for, and could help. */
} LtsRivals;

LtsRivals *lts_rivals_new(void);
void lts_rivals_free(LtsRivals *rivals);
/* NULL if the own linker has not had that point. */
const LtsDuel *lts_rivals_find_own(const LtsRivals *rivals, guint position);
