/* Work off the main loop. A job is a slot in its owner in which the latest request wins: starting
 * one cancels the one under way, and at most one thread works for a slot at a time. */
#pragma once

#include <gio/gio.h>

typedef struct {
  /* Runs on a thread, and touches nothing but `state`. */
  gboolean (*work)(gpointer state, GCancellable *cancellable, GError **error);
  /* Runs on the main loop, unless the request was cancelled. `error` is NULL on success. */
  void (*done)(gpointer owner, gpointer state, const GError *error);
  GDestroyNotify free;
} LtsJobKind;

typedef struct LtsJobRequest LtsJobRequest;

/* All zeros when idle. */
typedef struct {
  LtsJobRequest *running;
  LtsJobRequest *waiting;
} LtsJob;

/* `owner` is the GObject that `job` is a part of. The request keeps it alive. */
void lts_job_start(LtsJob *job, gpointer owner, const LtsJobKind *kind, gpointer state);
/* The same, but the request under way is finished and delivered first. It suits a slider. */
void lts_job_queue(LtsJob *job, gpointer owner, const LtsJobKind *kind, gpointer state);
void lts_job_cancel(LtsJob *job);

/* From `work`: calls `func` on the main loop, unless the request is cancelled by then. The
 * request has to keep `owner` alive. */
typedef void (*LtsJobNewsFunc)(gpointer owner, gpointer news);
void lts_job_post(GCancellable *cancellable, LtsJobNewsFunc func, gpointer owner, gpointer news,
                  GDestroyNotify free_news);

/* Frees on a thread what would hold up the main loop. */
void lts_job_discard(gpointer data, GDestroyNotify free_data);

/* Whether any job of any owner is under way. */
gboolean lts_jobs_are_running(void);
