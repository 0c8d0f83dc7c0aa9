/* The lab: a run's modules, read and compiled again on the side to answer a question. Every result
 * is kept in the cache, so only the first asking is slow. Threads can share a lab. */
#pragma once

#include "core/backend/workers/facts.h"
#include "core/backend/workers/listing.h"
#include "core/backend/workers/outcome.h"
#include "core/store/run.h"

typedef struct LtsLab LtsLab;

/* It borrows them. Without `consent` it reads bitcode, but compiles nothing. */
LtsLab *lts_lab_new(const LtsRun *run, const LtsConsent *consent, GCancellable *cancellable);
/* One that only reads the facts of modules, which need not be a run's. */
LtsLab *lts_lab_new_reader(const LtsIndex *index, GCancellable *cancellable);
void lts_lab_free(LtsLab *lab);

/* Of the module as the compiler wrote it. The lab owns the result. */
const LtsFacts *lts_lab_get_facts(LtsLab *lab, LtsModuleId module, GError **error);
/* Has those of all modules at hand, sooner than one by one. */
gboolean lts_lab_read_all_facts(LtsLab *lab, GError **error);

typedef enum {
  LTS_LAB_OUTCOME,    /* A packed LtsOutcome, as a build would have it. */
  LTS_LAB_DECISIONS,  /* One without sizes, which is made sooner. */
  LTS_LAB_WITH_LINES, /* One with trees of inlined code, for which line tables are added. */
  LTS_LAB_IMPORTED,   /* Bitcode. */
  LTS_LAB_OPTIMIZED,  /* Encoded LtsFacts. */
  LTS_LAB_TRACE,
} LtsLabProduct;

/* Compiles a module under `settings`. */
GBytes *lts_lab_make(LtsLab *lab, LtsLabProduct product, const LtsSettings *settings,
                     LtsModuleId module, GError **error);
/* The same, unpacked, for the first three kinds. */
LtsOutcome *lts_lab_make_outcome(LtsLab *lab, LtsLabProduct product, const LtsSettings *settings,
                                 LtsModuleId module, GError **error);
/* An LtsOutcome for each LtsModuleId, made side by side. */
GPtrArray *lts_lab_make_outcomes(LtsLab *lab, LtsLabProduct product, const LtsSettings *settings,
                                 const GArray *modules, GError **error);

/* A definition as the compiler wrote it. This needs no consent. */
LtsListing *lts_lab_read_listing(LtsLab *lab, LtsDefId def, GError **error);
/* A symbol in a module's backend, as the run had it at that point. */
LtsListing *lts_lab_make_listing(LtsLab *lab, LtsModuleId module, LtsPoint point,
                                 LtsSymbolId symbol, GError **error);
/* As LLVM prints it: one function's IR at that point, or its assembly. `function` is the symbol's
 * name, without
 * `.llvm.N`; a variable's works too. The text is empty if the module has no body for it there. */
char *lts_lab_list(LtsLab *lab, const LtsSettings *settings, LtsModuleId module, LtsPoint point,
                   const char *function, GError **error);

/* Calls `func` for each item, on all processors. Reports the failure of the first that fails. */
typedef gboolean (*LtsLabFunc)(guint item, gpointer data, GError **error);
gboolean lts_lab_for_each(guint n_items, LtsLabFunc func, gpointer data, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLab, lts_lab_free)
