/* What whole-program knowledge bought a run. why.h has the same for one symbol. */
#pragma once

#include "core/store/run.h"

/* As far as the workspace knows them. */
typedef struct {
  guint n_dead;      /* Definitions that nothing reaches. */
  guint n_dissolved; /* Global functions that are live, yet have no code of their own left. */
  guint n_internalized;
  guint n_constant;     /* Variables that turned out to be only read, or only written. */
  guint n_thread_local; /* Thread-local variables known to be the program's own. */
  guint n_outside;      /* Kept global for native code, the dynamic linker or assembly. */
  guint n_cross_module; /* Kept global for another backend. */
} LtsGainTotals;

gboolean lts_gains_count(LtsStore *store, const LtsRun *run, LtsGainTotals *totals, GError **error);
