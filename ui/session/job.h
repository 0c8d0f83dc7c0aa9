/* Work off the main loop. Of an owner's jobs of one kind the latest wins: starting one cancels the
 * one under way, and at most one of them is on a thread at a time. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/engine/engine.h"
#include "ui/widgets/selection.h"

typedef struct LtsJob LtsJob;
typedef void (*LtsJobDoneFunc)(gpointer owner, LtsJob *job);

typedef enum {
  LTS_JOB_PLAIN = 0,
  LTS_JOB_READS = 1 << 0,    /* It gets `store`. */
  LTS_JOB_BUILDS = 1 << 1,   /* It gets `store`, and the recipe in `build`. */
  LTS_JOB_QUEUES = 1 << 2,   /* The one under way is finished first. It suits a slider. */
  LTS_JOB_PERSISTS = 1 << 3, /* Nothing cancels it, as it writes a file of the user's. */
  LTS_JOB_REBUILDS = 1 << 4, /* As an activity, it builds one run with the knobs as they were. */
  LTS_JOB_FOLLOWS = 1 << 5,  /* It adds to a view that is painted without it, and starts after. */
} LtsJobFlags;

typedef struct {
  /* Runs on a thread, and touches nothing but the job. Returns the result, or NULL on failure. */
  gpointer (*work)(LtsJob *job, GError **error);
  /* Runs on the main loop, unless the job was cancelled. It can steal the result. Optional. */
  LtsJobDoneFunc done;
  LtsJobFlags flags;
  GDestroyNotify free_result; /* Optional. */
} LtsJobKind;

struct LtsJob {
  const LtsJobKind *kind;
  gpointer owner;
  gpointer input;
  GCancellable *cancellable;
  LtsJobDoneFunc done; /* The kind's, unless the starter puts its own before that. */
  gpointer activity;   /* The one that shows its progress, if any. */
  /* What the session held when the job was made, if a session made it. */
  char *path;
  char *target;
  LtsScene *scene;
  LtsScene *baseline;
  LtsSelection selection;
  LtsModuleId module;
  LtsSettings *settings;
  /* For `work`. */
  LtsStore *store;
  LtsBuild build;
  /* For `done`. */
  gpointer result;
  GError *error;
  /* Private. */
  GSList *kept;
  gboolean is_dropped;
};

/* `owner` is a GObject, which is kept alive until the job ends. `input` is freed with g_free(). */
LtsJob *lts_job_new(gpointer owner, const LtsJobKind *kind, gpointer input);
LtsJob *lts_job_ref(LtsJob *job);
void lts_job_unref(LtsJob *job);
/* Frees `data` with the job, the latest first, and returns it. It can be NULL. */
gpointer lts_job_keep_full(LtsJob *job, gpointer data, GDestroyNotify free_data);
#define lts_job_keep(job, data, free_data) lts_job_keep_full(job, data, (GDestroyNotify)(free_data))

/* Takes the job. */
void lts_job_start(LtsJob *job);
/* Takes a job that is not to be started after all. */
void lts_job_discard(LtsJob *job);
/* For these two, a `kind` of NULL is any kind. An `owner` of NULL is any owner. */
void lts_jobs_cancel(gpointer owner, const LtsJobKind *kind);
gboolean lts_jobs_are_running(gpointer owner, const LtsJobKind *kind);
/* Whether there is any job but those that follow. */
gboolean lts_jobs_are_awaited(void);

/* As g_clear_pointer(), but on a thread: freeing a large program's tables would stall the window.
 */
void lts_free_aside(gpointer data, GDestroyNotify free_data);
#define lts_clear_aside(pointer, free_data) \
  lts_free_aside(g_steal_pointer(pointer), (GDestroyNotify)(free_data))

/* From `work`: calls `func` on the main loop, unless the job is cancelled or over by then. */
typedef void (*LtsJobNewsFunc)(LtsJob *job, gpointer news);
void lts_job_post(LtsJob *job, LtsJobNewsFunc func, gpointer news, GDestroyNotify free_news);
