/* One long piece of work at a time, such as a build or a sweep, with progress and a way to stop it.
 * It emits "changed" when it starts, advances and ends. */
#pragma once

#include "core/engine/engine.h"
#include "ui/session/job.h"

#define LTS_TYPE_ACTIVITY (lts_activity_get_type())
G_DECLARE_FINAL_TYPE(LtsActivity, lts_activity, LTS, ACTIVITY, GObject)

typedef struct {
  /* Runs on a thread. Of `build`, the callbacks and their data are filled in. `store` is NULL
   * unless it was started as a build. */
  gboolean (*work)(gpointer state, LtsStore *store, LtsBuild *build, GCancellable *cancellable,
                   GError **error);
  /* Runs on the main loop; after a cancellation too, with `error` NULL and `finished` FALSE. */
  void (*done)(gpointer owner, gpointer state, gboolean finished, const GError *error);
  GDestroyNotify free;
} LtsActivityKind;

/* It must be idle. `owner` is a GObject. */
void lts_activity_start(LtsActivity *self, const char *title, gpointer owner,
                        const LtsActivityKind *kind, gpointer state);
/* The same for work that builds: it gets the workspace at `path`, and `build` its recipe and a copy
 * of `settings`. */
void lts_activity_start_build(LtsActivity *self, const char *title, gpointer owner,
                              const LtsActivityKind *kind, gpointer state, const char *path,
                              const LtsSettings *settings);
void lts_activity_cancel(LtsActivity *self);
/* Cancels, and calls nobody back. */
void lts_activity_abandon(LtsActivity *self);

gboolean lts_activity_is_busy(LtsActivity *self);
/* What it is at, in words, and how far that has come; negative where that is not known. */
char *lts_activity_describe(LtsActivity *self, double *fraction);
/* What LLVM and lld warned of during the latest work; empty if nothing. */
const char *lts_activity_get_warnings(LtsActivity *self);

/* From `work` and its callbacks, with the build's `data`. */
void lts_activity_post(gpointer data, LtsJobNewsFunc func, gpointer news, GDestroyNotify free_news);
void lts_activity_retitle(gpointer data, const char *title);
