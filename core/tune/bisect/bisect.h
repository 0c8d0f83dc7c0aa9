/* Bisection: which of a run's link-time decisions make its program fail a test?
 *
 * It builds variants of the run, in which some decisions are taken back, from the run's own inputs.
 * None of them is stored as a run. */
#pragma once

#include "core/engine/engine.h"

typedef enum {
  LTS_SUSPECT_IMPORT,
  LTS_SUSPECT_INTERNALIZED,
  LTS_SUSPECT_CALL, /* That was inlined. */
  /* Taking these back changes several modules, so they are searched only if the others fail. */
  LTS_SUSPECT_DEAD,
  LTS_SUSPECT_READ_ONLY,
  LTS_SUSPECT_WRITE_ONLY,
  /* Last come a module's optimizations as a whole, and then one by one. */
  LTS_SUSPECT_MODULE,
  LTS_SUSPECT_PASS,
} LtsSuspectKind;

/* A decision that a variant can have or lack. */
typedef struct {
  LtsSuspectKind kind;
  LtsModuleId module; /* Whose backend acts on it. */
  LtsDefId def;       /* What is imported or internalized; LTS_NONE for the last two kinds. */
  LtsInline call;
  guint number; /* Of a pass, as -opt-bisect-limit counts in that backend. */
  const char *pass;
  const char *target; /* What it ran on, in LLVM's words. */
} LtsSuspect;

typedef enum {
  LTS_TEST_PASSED,
  LTS_TEST_FAILED,
  LTS_TEST_HUNG,
} LtsTestResult;

typedef enum {
  LTS_STAGE_BASELINE, /* No decision of the kinds that are searched next. */
  LTS_STAGE_SEARCH,
  LTS_STAGE_REMEDY,
} LtsBisectStage;

typedef struct {
  guint number; /* Of the build, in this session. */
  LtsBisectStage stage;
  LtsSuspectKind kind; /* The first of those that are searched. */
  guint n_open;        /* Suspects that were left before it. */
  const char *module;  /* That has them all, or NULL. */
  LtsTestResult result;
} LtsBisectStep;

typedef struct {
  const char *command;    /* `{}` stands for the program. */
  double timeout_seconds; /* 0 to go by how long a passing test takes. */
  gboolean restart;       /* Forget an interrupted session. */
  guint jobs;
  LtsProgressFunc progress; /* Both are optional. */
  void (*on_step)(const LtsBisectStep *step, gpointer data);
  gpointer data;
} LtsBisectRequest;

typedef enum {
  LTS_REMEDY_UNTRIED, /* No what-if stands for it. */
  LTS_REMEDY_WORKS,
  LTS_REMEDY_FALLS_SHORT, /* The run still fails with it, for other decisions of its own. */
} LtsRemedyResult;

typedef struct {
  /* LtsSuspect. The test fails with just these, and passes if any one is taken back. The first is
   * the one that the rest of the result is about. */
  GArray *culprits;
  guint n_suspects;      /* Among which they were found. */
  LtsTestResult failure; /* Of the run's own program. */
  const char *function;  /* Whose assembly follows: a linker's name, or NULL. */
  char *before;          /* Without the first culprit, and with it. */
  char *after;
  LtsRemedyResult remedy;
  guint n_builds; /* These two are of this session. */
  guint n_tests;
  guint n_resumed; /* Results that came from an interrupted one. */
  GStringChunk *texts;
} LtsBisection;

/* LTS_ERROR_CHECK if there is nothing to find: the run passes, every variant fails, or the test
 * gives one program different results. */
LtsBisection *lts_bisect(LtsStore *store, const LtsRun *run, const LtsConsent *consent,
                         const LtsBisectRequest *request, GCancellable *cancellable,
                         GError **error);
void lts_bisection_free(LtsBisection *bisection);

/* What a suspect is about: the callee of a call. LTS_NONE for a pass, and if the index lacks it. */
LtsSymbolId lts_suspect_get_symbol(const LtsSuspect *suspect, const LtsIndex *index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsBisection, lts_bisection_free)
