/* What changed from one run to another, and which decisions did it. In a pair, the first is that
 * of the run before, and the second that of the run after. */
#pragma once

#include "core/analysis/compare/causes.h"
#include "core/analysis/sample.h"
#include "core/analysis/sizes/effects.h"
#include "core/analysis/sizes/twins.h"
#include "core/store/run.h"

typedef enum {
  LTS_METRIC_TEXT, /* The first three are sizes of the program, in bytes. */
  LTS_METRIC_DATA,
  LTS_METRIC_BSS,
  LTS_METRIC_INSTRUCTIONS, /* The rest are costs of the build. */
  LTS_METRIC_CPU,
  LTS_METRIC_WALL,
  LTS_METRIC_MEMORY,
  LTS_N_METRICS,
} LtsMetric;

typedef enum {
  LTS_CHANGE_NONE,
  LTS_CHANGE_EXACT,       /* A size, which has no noise. */
  LTS_CHANGE_CLEAR,       /* From 4σ. */
  LTS_CHANGE_LIKELY,      /* From 3σ. */
  LTS_CHANGE_NOISE,       /* The verdicts after this one judge nothing. */
  LTS_CHANGE_UNREPEATED,  /* Measured once, so the noise is unknown. */
  LTS_CHANGE_REUSED,      /* A run reused backends, so its cost is not that of a build. */
  LTS_CHANGE_UNAVAILABLE, /* The machine has no counters. */
} LtsChangeVerdict;

/* A run of `build --repeat` stands for its whole series. A sample is empty if its run reused
 * backends or lacks the counter. */
typedef struct {
  LtsSample before;
  LtsSample after;
  double sigmas; /* NaN unless both were repeated. */
  LtsChangeVerdict verdict;
} LtsMetricChange;

/* The worst last. A limit that cannot be checked never passes, and is no regression either. */
typedef enum {
  LTS_GATE_PASSED,
  LTS_GATE_UNJUDGED,
  LTS_GATE_FAILED,
} LtsGateVerdict;

typedef enum {
  LTS_DIFFERENCE_SETTING, /* A knob, "mode" or "what-ifs". */
  LTS_DIFFERENCE_COMMIT,
  LTS_DIFFERENCE_JOBS,
  LTS_DIFFERENCE_FOLDER,
  LTS_DIFFERENCE_OUTPUT,
  LTS_DIFFERENCE_OPTION, /* An argument of the linker that only one run has. */
  LTS_DIFFERENCE_ORDER,  /* Of the arguments that both have. */
  LTS_DIFFERENCE_INPUT,  /* The values of these two are hashes of their content. */
  LTS_DIFFERENCE_MODULE,
  LTS_N_DIFFERENCE_KINDS,
} LtsDifferenceKind;

/* Something that two runs were given differently. */
typedef struct {
  LtsDifferenceKind kind;
  const char *name;       /* NULL for a kind of which there is only one. */
  const char *values[2];  /* NULL where a run has none. */
  gboolean is_default[2]; /* The knob is unset, and the value is what then applies. */
} LtsDifference;

typedef enum {
  LTS_FLIP_IMPORT,    /* Only one run had the callee's body in the module. */
  LTS_FLIP_THRESHOLD, /* The threshold moved past the cost. */
  LTS_FLIP_COST,      /* The cost moved past the threshold. */
  LTS_FLIP_RULE,      /* An attribute, a what-if or another rule decided. */
  LTS_FLIP_CALLS,     /* One run has more such calls: another flip or an edit brought them. */
} LtsFlipCause;

/* The calls from one function to another in one backend, if the runs inline different numbers. */
typedef struct {
  const char *module; /* NULL if a run compiles modules in groups. */
  const char *caller; /* Symbol names, not demangled. */
  const char *callee;
  guint64 caller_guid;
  guint64 callee_guid;
  guint n_inlined[2];
  LtsFlipCause cause;
  /* The inlined call's cost and the inliner's thresholds or, for LTS_FLIP_IMPORT, the callee's size
   * and the import's thresholds. A threshold is -1 where none decided. */
  gint64 amount;
  gint64 thresholds[2];
  gboolean is_last_call; /* The inlined call had the bonus for that, and the other had not. */
  gint64
      cost; /* Of the inlined call, before any bonus for a last call; G_MININT32 if it has none. */
} LtsFlippedCall;

typedef enum {
  LTS_INFLUENCE_EDIT,     /* The compiler made other code of it. */
  LTS_INFLUENCE_BODY,     /* Only one run has the function's body in the backend. */
  LTS_INFLUENCE_VALUE,    /* The same for a variable's definition. */
  LTS_INFLUENCE_SCOPE,    /* It is local to the backend in only one run. */
  LTS_INFLUENCE_LIVENESS, /* It is dead in only one run. */
} LtsInfluenceKind;

/* A difference in a symbol that can change a function although no inlining flips. */
typedef struct {
  LtsInfluenceKind kind;
  const char *symbol; /* Symbol names, not demangled. */
  /* Who calls or refers to it; for a scope, the import that needs it global. NULL if none does. */
  const char *user;
  gboolean gained;      /* The run after has the body or the value, or has it local, or live. */
  gint64 sizes[2];      /* Its instructions, or -1. */
  gint64 thresholds[2]; /* Its import's, or -1. */
  guint64 guid;         /* The symbol's. */
} LtsInfluence;

/* A function or a module whose code differs in size. */
typedef struct {
  const char *module; /* Or the native input. */
  const char *name;   /* NULL for a module. */
  guint64 guid;
  guint64 bytes[2]; /* 0 if it is not in that run's program. */
  /* For a function, the LtsFlippedCall in its own body or, failing that, in what it inlines. If it
   * came or went, those that inline it. The weightiest is first, and last are those that moved the
   * cost of another. */
  GPtrArray *flips;
  GPtrArray *influences; /* LtsInfluence: the nearest if it has no flips, else those behind them. */
  LtsLinkFate removal;   /* What the linker did to it in the run that lacks it. */
  const char *twin;      /* What it was folded into, or NULL. */
  gboolean is_settled;   /* That is the whole cause, so it has no flips or influences. */
} LtsSizeChange;

typedef struct {
  LtsRun *before;
  LtsRun *after;
  GArray *differences; /* LtsDifference, by kind. */
  LtsMetricChange metrics[LTS_N_METRICS];
  gboolean has_rows; /* Else a run is of format 1, and the symbols of objects stand for programs. */
  gboolean has_causes;  /* Else the causes, effects, flips, influences and imports are not known. */
  GPtrArray *causes;    /* LtsCause, the largest change first. */
  GArray *changes;      /* LtsByteChange. Like the causes, they add up to the whole change. */
  GArray *effects;      /* LtsEffect */
  GPtrArray *modules;   /* LtsSizeChange, the largest change first. */
  GPtrArray *functions; /* The same. */
  GPtrArray *flips;     /* LtsFlippedCall */
  GPtrArray *influences;  /* Holds those of the functions. */
  guint n_imports_gained; /* Of functions and variables. */
  guint n_imports_lost;
  GHashTable *by_name; /* The LtsIndexModule of the run after. */
  GHashTable *by_cause;
  LtsTwins *twins;
  GPtrArray *rows; /* These two hold the names above. */
  GStringChunk *text;
} LtsComparison;

LtsComparison *lts_compare_runs(LtsStore *store, LtsRun *before, LtsRun *after,
                                GCancellable *cancellable, GError **error);
/* Only what changed, and not why. It reads no decisions, and so takes a tenth of the time. */
LtsComparison *lts_compare_sizes(LtsStore *store, LtsRun *before, LtsRun *after,
                                 GCancellable *cancellable, GError **error);
void lts_comparison_free(LtsComparison *comparison);
/* In the run after; LTS_NONE if that lacks it, or if `name` is NULL. */
LtsModuleId lts_comparison_find_module(const LtsComparison *comparison, const char *name);

/* Negative if it was not measured. */
double lts_metric_measure(LtsMetric metric, const LtsRunInfo *run);
/* The one rule by which two runs' figures are held against each other. `history` has the LtsRunInfo
 * of all runs. */
LtsMetricChange lts_metric_compare(LtsMetric metric, const LtsRunInfo *before,
                                   const LtsRunInfo *after, const GPtrArray *history);
/* Whether it grew by more than `limit`, a share of the first run's value. */
LtsGateVerdict lts_gate_judge(const LtsMetricChange *change, double limit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsComparison, lts_comparison_free)
