/* Tuning: builds the program at many settings, measures each, and recommends one. */
#pragma once

#include "core/analysis/sample.h"
#include "core/engine/engine.h"
#include "core/tune/rivals.h"

#include <math.h>

#define LTS_TUNE_MAX_CANDIDATES 1000
#define LTS_NO_LIMIT ((double)INFINITY)

typedef enum {
  LTS_GOAL_SIZE,
  LTS_GOAL_SPEED, /* The benchmark's score. */
  LTS_GOAL_LINK_TIME,
} LtsGoal;

/* "size", "speed", "link-time" and NULL. */
extern const char *const lts_goal_names[];

/* Import limits that large projects have used. The list ends with a NULL name. */
typedef struct {
  const char *name;
  const char *assignments;
} LtsPreset;

extern const LtsPreset lts_presets[];

/* One setting that was built. */
typedef struct {
  char *changes; /* Assignments on top of the baseline, as shell words; empty for the baseline. */
  LtsSettings *settings;
  gint64 run;      /* 0 if the build failed, or its settings are hazardous. */
  LtsHash program; /* A file in the cache. */
  guint64 bytes;   /* Text and data. */
  LtsSample link;  /* Wall seconds. Empty unless that is the goal: other builds reuse work. */
  LtsSample score; /* Empty without a benchmark. */
  /* For each round of the final, the logarithm of its measurement over the baseline's. */
  LtsSample link_ratios;
  LtsSample score_ratios;
  LtsSample check;        /* The scores of the second benchmark. */
  char *failure;          /* Why it is disqualified, or NULL. */
  gboolean finalist;      /* Measured in the final, interleaved rounds. */
  gboolean within_limits; /* These two go by what has been measured so far. */
  gboolean on_front;      /* No other point is as good in every measure and better in one. */
  gboolean is_undecided;  /* Its mean is past the limit of speed, but by less than the noise. */
} LtsTunePoint;

/* How a point's measurements differ from the baseline's. */
typedef enum {
  LTS_DIFFERENCE_UNMEASURED,
  LTS_DIFFERENCE_NONE,
  LTS_DIFFERENCE_NOISE,
  LTS_DIFFERENCE_UNPROVEN, /* Too large to call noise, but not significant either. */
  LTS_DIFFERENCE_WORSE,
  LTS_DIFFERENCE_BETTER,
} LtsTuneDifference;

typedef struct {
  guint recommended;       /* A position. 0 if nothing beats the baseline. */
  LtsTuneDifference speed; /* Of that point. */
  double worst_slowdown;  /* What the noise leaves room for, if that is past the limit; else NaN. */
  guint best;             /* The one that measured best. If it is not the recommended one: */
  LtsTuneDifference lead; /* noise or unproven, */
  double lead_share;      /* and by how much. */
  LtsTuneDifference check; /* Of the recommended one, on the second benchmark. */
  gboolean out_of_time;    /* The budget ended the search. */
} LtsTuneVerdict;

typedef struct {
  LtsGoal goal;
  LtsScoreKind score; /* As lts_bench_get_kind() has it. */
  gboolean is_search;
  GPtrArray *points; /* LtsTunePoint, in the order of building; the baseline is first. */
  guint n_resumed;   /* Points taken over from an interrupted session. */
  guint n_recalled;  /* Points that an earlier session has measured. */
  gboolean is_done;
  LtsTuneVerdict verdict; /* Once it is done. */
  LtsRivals *rivals;
} LtsTuning;

/* Called on the tuning thread when the point at `position` is built, and again whenever it is
 * measured. `tuning` is valid during the call. */
typedef void (*LtsTunePointFunc)(const LtsTuning *tuning, guint position, gpointer data);

typedef struct {
  LtsBuild build; /* The recipe, the baseline's settings, jobs, and callbacks for each build. */
  /* Both are optional and end with NULL. With neither, it searches. */
  const char *const *sweeps;  /* `KNOB=VALUE,VALUE…`; every combination is built. */
  const char *const *presets; /* Names. */
  double budget_seconds;      /* For a search. */
  LtsGoal goal;
  LtsBenchSpec bench;
  double max_slowdown; /* Shares of the baseline, 0.01 for 1%; or LTS_NO_LIMIT. */
  double max_growth;
  gboolean calls;            /* Search single calls too. */
  const char *check_command; /* A second benchmark, which is never tuned on. Optional. */
  gboolean restart;          /* Forget an interrupted session, and what earlier ones measured. */
  LtsTunePointFunc on_point; /* Optional; gets `build.data`. */
  LtsUserCommand pgo;        /* The user's build, to try PGO with. Its `words` are optional. */
  const char *profile;       /* Where to save PGO's profile. Optional. */
} LtsTuneRequest;

/* Blocks. After a cancellation, the same request on the same inputs resumes where it stopped. */
LtsTuning *lts_tune(LtsStore *store, const LtsTuneRequest *request, GCancellable *cancellable,
                    GError **error);
/* A word for the point's standing, or NULL. To show it, pass it through _(). */
const char *lts_tuning_rate(const LtsTuning *tuning, const LtsTunePoint *point);
void lts_tuning_free(LtsTuning *tuning);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTuning, lts_tuning_free)
