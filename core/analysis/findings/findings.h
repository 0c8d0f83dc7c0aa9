/* Findings: what in a run deserves a look, ranked. core/report/show/findings.c words them. */
#pragma once

#include "core/analysis/findings/mismatches.h"
#include "core/analysis/names/names.h"
#include "core/engine/dropped.h"

/* In the order of a report. */
typedef enum {
  LTS_FINDING_FLAG,        /* A link flag that does nothing, or harm. */
  LTS_FINDING_BUSY_CALL,   /* A hot or looped call that stayed a call. */
  LTS_FINDING_NEAR_IMPORT, /* A small change of a knob would flip these two. */
  LTS_FINDING_NEAR_INLINE,
  LTS_FINDING_COLD_IMPORT,   /* A trivial callee, refused only because its calls are cold. */
  LTS_FINDING_WASTED_IMPORT, /* Imported and optimized, but never inlined. */
  LTS_FINDING_MODULE,        /* The last four are the costliest of their kind. */
  LTS_FINDING_LARGE_FUNCTION,
  LTS_FINDING_PASS,
  LTS_FINDING_SLOW_FUNCTION,
  LTS_N_FINDING_KINDS,
} LtsFindingKind;

typedef enum {
  LTS_FLAG_LEVEL_ZERO,
  LTS_FLAG_LEVEL_LOWER, /* Than that of the compiles, which is `name`. */
  LTS_FLAG_NO_IMPORTS,
  LTS_FLAG_NO_INLINING,
  LTS_FLAG_ALL_NOINLINE,
  LTS_FLAG_DROPPED, /* clang keeps a bare -mllvm for compiling. */
  LTS_FLAG_SIZE_LEVEL,
  LTS_FLAG_IGNORED,
  LTS_FLAG_OVERRIDDEN,
  LTS_FLAG_STALE_CACHE,
  LTS_FLAG_WRONG_MODE,
  LTS_FLAG_NO_PROFILE,
} LtsFlagProblem;

typedef struct {
  LtsFindingKind kind;
  double weight;      /* What it is ranked by: calls, modules, instructions, bytes or seconds. */
  LtsSymbolId symbol; /* These three are LTS_NONE where they do not apply. */
  LtsSymbolId caller;
  LtsModuleId module;
  char *name;       /* A flag, a knob, a call's file or a pass. Optional. */
  char *assignment; /* A remedy, for lts_settings_assign(). Optional. */
  LtsFlagProblem problem;
  /* A flag's value or number of modules, a module's bytes of text, the cost of a near inline, and
   * otherwise the symbol's instructions. */
  gint64 amount;
  gint64 threshold;   /* That a near miss was held against. */
  gint64 count;       /* Of modules or calls; for a busy call, by LtsBusyness. */
  const char *cause;  /* The rest is a busy call's. This is as the workspace's views word it. */
  gboolean has_body;  /* The inliner refused it, not the thin link. */
  gboolean is_unseen; /* Neither had it before them as a call of that function. */
  guint line;
} LtsFinding;

/* What tells how busy a call is. */
typedef enum {
  LTS_BUSY_BY_COUNTS,
  LTS_BUSY_BY_PROFILE,
  LTS_BUSY_BY_LOOPS,
  LTS_BUSY_BY_SAMPLES,
} LtsBusyness;

typedef struct {
  GPtrArray *all; /* Holds the findings. */
  /* For each kind, and each cause of busy calls, a GPtrArray of LtsFinding, the heaviest first. */
  GPtrArray *groups;
  guint limit; /* How many of a group to report; flags are all reported. */
  LtsBusyness busyness;
  GError *unread;             /* Why the bitcode's loops are not known. Optional. */
  gint64 n_imports, n_wasted; /* Of functions. */
  double imported_instructions, wasted_instructions;
  guint n_timed;                         /* Backends that were compiled again. */
  double backend_seconds, timed_seconds; /* Of all backends, and of those. */
  LtsMismatches *mismatches;             /* NULL if the bitcode was not read, or could not be: */
  GError *unchecked;                     /* then this says why. */
  LtsDroppedList *null_symbols;          /* NULL for a run that has failed. */
} LtsFindings;

typedef struct {
  guint limit;        /* For each kind and cause. */
  const char *counts; /* A file of callgrind or perf, to store as the run's. Optional. */
  gboolean
      may_read;  /* Look for loops and mismatches in the cached bitcode: seconds, the first time. */
  guint n_timed; /* Compile this many of the costliest modules again, to time them. */
  gboolean only_faults; /* Flags, mismatches and symbols without a definition. */
} LtsFindingsRequest;

LtsFindings *lts_findings_list(LtsStore *store, const LtsRun *run, const LtsNames *names,
                               const LtsFindingsRequest *request, GCancellable *cancellable,
                               GError **error);
void lts_findings_free(LtsFindings *findings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFindings, lts_findings_free)
