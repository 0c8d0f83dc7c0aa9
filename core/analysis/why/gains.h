/* What whole-program knowledge bought a symbol, and what stood in the way. */
#pragma once

#include "core/analysis/names/names.h"

typedef enum {
  LTS_GAIN_REMOVED,
  LTS_GAIN_INTERNALIZED,
  LTS_GAIN_CONVENTION, /* fastcc, or registers allocated across calls. */
  LTS_GAIN_ARGUMENTS,  /* Dropped, or passed by value instead of by pointer. */
  LTS_GAIN_CONSTANT,
  LTS_GAIN_TLS,
} LtsGainKind;

typedef struct {
  LtsGainKind kind;
  const char *boundary; /* NULL if it was achieved; else a word such as "address taken". */
  char *sentence;       /* Names in it can be invalid UTF-8. */
} LtsGain;

typedef struct {
  GPtrArray *gains;  /* LtsGain */
  LtsSymbolId shown; /* The function below: the symbol itself, or one that uses a variable. */
  char *before;      /* Its assembly when its module is optimized alone, and in this run. Both */
  char *after;       /* are NULL without `may_compile`, and empty where no code is left. */
} LtsGains;

/* Conventions, arguments, TLS models and assembly need `may_compile`, which compiles a module twice
 * on the side. Check the workspace's trust first. */
LtsGains *lts_gains_explain(LtsStore *store, const LtsRun *run, const LtsNames *names,
                            LtsSymbolId symbol, gboolean may_compile, GCancellable *cancellable,
                            GError **error);
void lts_gains_free(LtsGains *gains);

/* The whole run's gains, as far as the workspace knows them. */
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

const char *lts_gain_kind_get_name(LtsGainKind kind); /* For JSON. */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsGains, lts_gains_free)
