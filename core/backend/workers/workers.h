/* Worker processes, which host LLVM and Graphviz: both have process-wide state, and can abort.
 *
 * A worker does each request in a fork of its own, so a crash harms nothing, and the memory that
 * is measured is that request's. app/worker/main.c lists the kinds of request.
 */
#pragma once

#include "core/base/error.h"

typedef struct {
  int wait_status;
  const char *messages; /* What the work printed. */
  GVariant *result;     /* NULL if it failed. */
  guint worker;
} LtsReply;

/* Turns a reply without a result into an LTS_ERROR_TOOL with `what` and the messages. */
gboolean lts_reply_check(const LtsReply *reply, const char *what, GError **error);

/* Requests of one kind. They are begun in order; both functions are called on the caller's thread.
 */
typedef struct {
  const char *kind;
  guint n_items;
  GVariant *(*prepare)(guint item, gpointer data); /* Returns it floating. */
  /* It must fail for a reply without a result: see lts_reply_check(). */
  gboolean (*finish)(guint item, const LtsReply *reply, gpointer data, GError **error);
  gpointer data;
} LtsBatch;

/* Processes are started when there is work for them, and end with this thread at the latest. */
typedef struct LtsWorkers LtsWorkers;

LtsWorkers *lts_workers_new(guint count);
void lts_workers_free(LtsWorkers *workers);
/* Stops at the first failure; the workers are then of no more use. */
gboolean lts_workers_run(LtsWorkers *workers, const LtsBatch *batch, GCancellable *cancellable,
                         GError **error);

typedef struct {
  const char *kind;
  GVariant *request;       /* Consumed if it is floating. */
  const char *what;        /* Names the work in an error. */
  double deadline_seconds; /* 0 for none. Past it: G_IO_ERROR_TIMED_OUT. */
  char **messages;         /* Optional: receives what the work printed. */
} LtsWorkerCall;

/* One request, in a worker of its own. */
GVariant *lts_worker_call(const LtsWorkerCall *call, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWorkers, lts_workers_free)
