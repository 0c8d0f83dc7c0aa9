/* Reading runs back. */
#pragma once

#include "core/backend/reuse/result.h"
#include "core/backend/workers/outcome.h"
#include "core/capture/command/link-line.h"
#include "core/store/store.h"
#include "core/thinlink/thinlink.h"

/* In place of a run's number: the latest that is done. */
#define LTS_LATEST_RUN 0

typedef enum {
  LTS_RUN_RUNNING,
  LTS_RUN_DONE,
  LTS_RUN_FAILED,
} LtsRunStatus;

typedef struct {
  gint64 id;
  LtsRunStatus status;
  gboolean is_built_elsewhere; /* It is running, as far as this machine can tell. */
  char *message;               /* Why it failed. */
  LtsSettings *settings;
  char *label;
  char *commit;     /* The project's git commit, or NULL. */
  gint64 started;   /* Seconds since 1970. */
  gint64 repeat_of; /* The first run of its `build --repeat`, itself included; else 0. */
  gboolean
      planned_by_lld; /* In format 1: lld's thin link drove the backends; ours is an estimate. */
  guint jobs;
  guint n_modules;
  guint n_reused;
  gboolean reused_work; /* Modules or functions: its cost is not that of a whole build. */
  guint64 text_bytes;
  guint64 data_bytes;
  guint64 bss_bytes;
  guint64 bss_padding; /* The part of `bss_bytes` that is no variable's. */
  LtsHash sizes;       /* Names its LtsProgramSizes. Zero in a run of format 1. */
  LtsHash program;     /* A file in the cache. */
  LtsUsage usage;      /* Of all processes: CPU time is their sum, the peak that of the largest. */
  gint64 row;          /* Its key in the tables: `id`, unless it is a part. See targets.h. */
  guint n_parts;       /* Of a project's run, which has no modules of its own. */
} LtsRunInfo;

static inline gboolean lts_run_info_has_sizes(const LtsRunInfo *info) {
  return info->n_parts > 0 || !lts_hash_equal(info->sizes, (LtsHash){0});
}

/* Of all loaded sections. */
static inline guint64 lts_run_info_count_bytes(const LtsRunInfo *info) {
  return info->text_bytes + info->data_bytes + info->bss_bytes;
}

/* What people are shown as BSS: without the padding, which moves with every other section. */
static inline gint64 lts_run_info_get_bss(const LtsRunInfo *info) {
  return (gint64)(info->bss_bytes - info->bss_padding);
}

/* A phase of the link: "snapshot", "summaries", "thinlink", "reuse", "backends", "link", "store".
 * Read back, every `usage.start` counts microseconds from the start of the run. */
typedef struct {
  const char *name;
  LtsUsage usage;
} LtsPhase;

/* A finished run, in memory. Its thin link is replayed from the workspace alone. It never changes,
 * so threads can share it. */
typedef struct {
  LtsRunInfo *info;
  LtsRecipe *recipe; /* With the options of its settings among its arguments. */
  LtsLinkLine *line;
  GPtrArray *inputs; /* LtsInput */
  LtsThinLink *link;
  LtsBackendResult *backends; /* One for each module. */
  GArray *phases;             /* LtsPhase */
} LtsRun;

/* The word that the `runs` view and JSON use. It is not translated. */
const char *lts_run_status_get_name(LtsRunStatus status);

/* One line of a failed run's message: a tool's first error, or else its first. */
char *lts_run_info_dup_cause(const LtsRunInfo *info);
void lts_run_info_free(LtsRunInfo *info);
LtsRunInfo *lts_store_load_run_info(LtsStore *store, gint64 id, GError **error);
/* Reads a run's number, or the label of one: the latest that has it. */
gboolean lts_store_find_run(LtsStore *store, const char *name, gint64 *id, GError **error);
/* LtsRunInfo, oldest first. */
GPtrArray *lts_store_list_runs(LtsStore *store, GError **error);

LtsRun *lts_store_load_run(LtsStore *store, gint64 id, GError **error);
/* The same, but sooner: it shares with `other`, of the same workspace, what they have in common. */
LtsRun *lts_store_load_run_beside(LtsStore *store, gint64 id, const LtsRun *other, GError **error);
/* The same, or a run that failed after its thin link: see lts_run_has_outcome(). `other` is
 * optional. */
LtsRun *lts_store_load_attempt(LtsStore *store, gint64 id, const LtsRun *other, GError **error);
/* The latest such run, if no later one is done; else 0. */
gint64 lts_store_find_failed_run(LtsStore *store);

/* Whether the module's backend came to its end, as all do in a run that is done. */
static inline gboolean lts_run_has_outcome(const LtsRun *run, LtsModuleId module) {
  return !lts_hash_equal(run->backends[run->backends[module].leader].outcome, (LtsHash){0});
}

LtsRun *lts_run_ref(LtsRun *run);
void lts_run_unref(LtsRun *run);

/* Which modules a run compiled, without loading the run. */
typedef struct {
  GPtrArray *names;       /* Of the modules that were compiled, in link order. */
  GPtrArray *reasons;     /* An LtsReason for each. */
  LtsStepCount functions; /* In all of them. */
} LtsRebuilt;

LtsRebuilt *lts_store_list_rebuilt(LtsStore *store, gint64 run, GError **error);
void lts_rebuilt_free(LtsRebuilt *rebuilt);

/* The decisions and sizes of a module's backend. */
LtsOutcome *lts_store_load_outcome(LtsStore *store, const LtsRun *run, LtsModuleId module,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRebuilt, lts_rebuilt_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRunInfo, lts_run_info_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRun, lts_run_unref)
