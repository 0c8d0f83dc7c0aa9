/* Worker processes, which host LLVM and Graphviz: both have process-wide state, and can abort.
 *
 * A worker does each request in a fork of its own, so a crash harms nothing, and the memory that
 * is measured is that request's.
 */
#pragma once

#include "core/backend/workers/channel.h"
#include "core/backend/workers/requests.h"
#include "core/base/error.h"

#include <gio/gio.h>

typedef struct {
  gpointer answer;      /* The struct of the request's kind. NULL if the work failed. */
  const char *messages; /* What the work printed. */
  int wait_status;
  guint worker;
} LtsReply;

LtsReply *lts_reply_new(const LtsRequestKind *kind, const LtsResponse *response);
void lts_reply_free(LtsReply *reply);

/* Turns a reply without an answer into an LTS_ERROR_TOOL with `what` and the messages. */
gboolean lts_reply_check(const LtsReply *reply, const char *what, GError **error);

/* Requests of one kind, begun in order. Both functions are called on the caller's thread. */
typedef struct {
  const LtsRequestKind *kind;
  guint n_items;
  GBytes *(*prepare)(guint item, gpointer data); /* Returns the request, encoded. */
  /* It must fail for a reply without an answer: see lts_reply_check(). */
  gboolean (*finish)(guint item, const LtsReply *reply, gpointer data, GError **error);
  gpointer data;
} LtsBatch;

/* Processes are started when there is work for them, and end with this thread at the latest. */
typedef struct LtsWorkers LtsWorkers;

LtsWorkers *lts_workers_new(guint count);
void lts_workers_free(LtsWorkers *workers);

/* Stops at the first failure of `finish`; the workers are then of no more use. */
gboolean lts_workers_run(LtsWorkers *workers, const LtsBatch *batch, GCancellable *cancellable,
                         GError **error);

typedef struct {
  const LtsRequestKind *kind;
  gconstpointer request;
  const char *what;        /* Names the work in an error. */
  double deadline_seconds; /* 0 for none. Past it: G_IO_ERROR_TIMED_OUT. */
} LtsWorkerCall;

/* One request, in a worker of its own. A reply that is returned has an answer. */
LtsReply *lts_worker_call(const LtsWorkerCall *call, GCancellable *cancellable, GError **error);

/* C++ and Rust names as people write them. */

gboolean lts_name_is_mangled(const char *name);

/* One text for each name; a name that is not mangled comes back as it is. It starts a worker, if
 * any name needs one, so ask for many at once. */
GStrv lts_demangle_all(const char *const *names, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsReply, lts_reply_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWorkers, lts_workers_free)
