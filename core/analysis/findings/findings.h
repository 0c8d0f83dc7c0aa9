/* Findings: what in a run deserves a look, ranked. core/report/show/findings.c words them. */
#pragma once

#include "core/analysis/names/names.h"

/* In the order of a report. */
typedef enum {
  LTS_FINDING_FLAG,        /* A link flag that does nothing, or harm. */
  LTS_FINDING_BUSY_CALL,   /* A hot or looped call that stayed a call. */
  LTS_FINDING_NEAR_IMPORT, /* A small change of a knob would flip these two. */
  LTS_FINDING_NEAR_INLINE,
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
  union {
    struct {
      LtsFlagProblem problem;
      int value; /* The knob's, or a number of modules. */
    } flag;
    struct {
      const char *cause; /* As the workspace's views word it. */
      gboolean has_body; /* The inliner refused it, not the thin link. */
      gint64 busyness;   /* Calls, hotness or depth of loops. */
      guint line;
      guint instructions;
      guint n_alike; /* All busy calls of this cause, which follow each other. */
    } call;
    struct {
      int amount; /* Instructions against the import limit, or a cost against a threshold. */
      int limit;
    } miss;
    struct {
      guint instructions;
      guint n_modules;
    } function;
    struct {
      double share; /* Of all the time. */
      guint64 text_bytes;
    } time;
  };
} LtsFinding;

/* What tells how busy a call is. */
typedef enum {
  LTS_BUSY_BY_COUNTS,
  LTS_BUSY_BY_PROFILE,
  LTS_BUSY_BY_LOOPS,
} LtsBusyness;

typedef struct {
  GPtrArray *items; /* LtsFinding, by kind and then by rank. */
  LtsBusyness busyness;
  GError *unread; /* Why the bitcode's loops are not known. Optional. */
  struct {
    gint64 n_functions;
    gint64 n_wasted;
    double instructions;
    double wasted_instructions;
  } imported;
  guint n_timed; /* Backends that were compiled again. */
} LtsFindings;

typedef struct {
  guint limit;           /* For each kind and cause. */
  const char *callgrind; /* A file of call counts. Optional. */
  gboolean may_read;     /* Look for loops in the cached bitcode: seconds, the first time. */
  guint n_timed;         /* Compile this many of the costliest modules again, to time them. */
} LtsFindingsRequest;

LtsFindings *lts_findings_list(LtsStore *store, const LtsRun *run, const LtsNames *names,
                               const LtsFindingsRequest *request, GCancellable *cancellable,
                               GError **error);
void lts_findings_free(LtsFindings *findings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFindings, lts_findings_free)
