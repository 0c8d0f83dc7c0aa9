/* One long job at a time, such as a build or a sweep, with progress and a way to stop it. It emits
 * "changed" when the job starts, advances and ends. */
#pragma once

#include "ui/session/job.h"

#define LTS_TYPE_ACTIVITY (lts_activity_get_type())
G_DECLARE_FINAL_TYPE(LtsActivity, lts_activity, LTS, ACTIVITY, GObject)

/* Others only read it. */
struct _LtsActivity {
  GObject parent;
  LtsJob *job; /* NULL when idle. */
  const char *title;
  LtsProgress progress;
  char *so_far;      /* What a rebuild has measured, in words, or NULL. Its session sets it. */
  GString *warnings; /* What LLVM and lld warned of during the latest job. */
};

/* Starts the job, with callbacks in its `build` whose data is the job. `title` is static. */
void lts_activity_start(LtsActivity *self, const char *title, LtsJob *job);
/* The job's `done` is still called, with neither a result nor an error. */
void lts_activity_stop(LtsActivity *self);
/* Cancels the job, and calls nobody back. */
void lts_activity_abandon(LtsActivity *self);
/* From the job's `work`. `title` is static or interned. */
void lts_activity_retitle(LtsJob *job, const char *title);
