/* Shared by the files that implement bisect.h. */
#pragma once

#include "core/backend/reuse/reuse.h"
#include "core/tune/bench/bench.h"
#include "core/tune/bisect/bisect.h"

/* A build that differs from the run. */
typedef struct {
  const LtsSettings *settings; /* Of its thin link; NULL for the run's. */
  GArray *kept;                /* LtsSymbolId that count as used by native code. Optional. */
  /* The imports, internalized symbols and inlined calls that it has, as pointers to LtsSuspect; or
   * NULL for all that its thin link and its inliner want. */
  GPtrArray *decisions;
  guint8 *is_whole;      /* With those: for each module, whether its backend has all of its own. */
  gint64 *pass_limits;   /* For each module, how many passes run; negative for all. Optional. */
  const LtsSymbol *weak; /* A variable that nothing imports. Optional. */
  const LtsSymbol *optnone; /* A function that no pass optimizes. Optional. */
} LtsBisectVariant;

#define LTS_ALL_PASSES (-2)
#define LTS_ALL_PASSES_NAMED (-1) /* LLVM's value for running all, and printing each. */

typedef struct LtsTester LtsTester;

typedef struct {
  LtsStore *store;
  const LtsRun *run;
  const LtsIndex *index;
  const LtsConsent *consent;
  const LtsBisectRequest *request;
  guint jobs;
  LtsBackendTools tools;
  LtsTester *tester;
  LtsBisection *result;
  LtsBisectStep step; /* What the next build is for. */
} LtsBisectSession;

/* suspects.c. Each returns LtsSuspect, with those of one backend together. */

/* In each backend: its imports, its internalized symbols, and its calls in the inliner's order. */
GArray *lts_suspects_list_decisions(LtsBisectSession *session, GError **error);
GArray *lts_suspects_list_symbols(const LtsBisectSession *session);
GArray *lts_suspects_list_modules(const LtsBisectSession *session);
/* From what a backend has printed with LTS_ALL_PASSES_NAMED. */
GArray *lts_suspects_list_passes(LtsBisectSession *session, LtsModuleId module,
                                 const char *messages);
/* Whether the first is an import without which the second, a call, cannot be inlined. */
gboolean lts_suspect_enables(const LtsSuspect *import, const LtsSuspect *call,
                             const LtsIndex *index);
/* The function whose code shows what the suspect does, and its backend. NULL if there is none. */
const char *lts_suspect_find_function(LtsBisectSession *session, const LtsSuspect *suspect,
                                      LtsModuleId *module);
/* Whether a backend can do without this import or internalization while the others stay. */
gboolean lts_def_is_revocable(const LtsThinLink *link, LtsDefId def);

/* variant.c */
void lts_bisect_variant_clear(LtsBisectVariant *variant);
gboolean lts_bisect_variant_build(LtsBisectSession *session, const LtsBisectVariant *variant,
                                  LtsHash *program, GError **error);
/* Compiles one module: to a function's assembly or, without `function`, to its object. */
LtsReply *lts_bisect_variant_probe(LtsBisectSession *session, const LtsBisectVariant *variant,
                                   LtsModuleId module, const char *function, GError **error);

/* remedy.c: builds and tests the run as it would be with the attribute that undoes the culprit. */
gboolean lts_bisect_try_remedy(LtsBisectSession *session, const LtsSuspect *culprit,
                               LtsRemedyResult *outcome, GError **error);

/* tester.c: runs the test, and keeps each result for the rest of the session and for the next. */
LtsTester *lts_tester_new(LtsBisectSession *session, GError **error);
void lts_tester_free(LtsTester *tester);
/* `variant` is NULL for the run itself, and `key` names it. To `confirm` is to test several times:
 * a result that does not repeat is an LTS_ERROR_CHECK. */
gboolean lts_tester_try(LtsTester *tester, const LtsBisectVariant *variant, LtsHash key,
                        gboolean confirm, LtsTestResult *result, GError **error);
/* Confirms that the run's own program fails, and notes how. Unless it `is_patient`, a test that
 * takes more than a moment is left for later. */
gboolean lts_tester_check_run(LtsTester *tester, gboolean is_patient, GError **error);
/* Reports that even the plainest variant fails. */
gboolean lts_tester_fail_for_all(const LtsTester *tester, LtsTestResult result, GError **error);
/* For when there is nothing to resume. */
void lts_tester_forget(LtsTester *tester);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsBisectVariant, lts_bisect_variant_clear)
