#include "core/backend/workers/workers.h"

#include "core/backend/workers/channel.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>

#define IDLE G_MAXUINT

typedef struct {
  LtsProcess *process;
  guint item;
} Worker;

struct LtsWorkers {
  Worker *each;
  guint count;
  gint64 deadline; /* 0 for none. */
};

LtsReply *lts_reply_new(const LtsRequestKind *kind, const LtsResponse *response) {
  LtsReply *reply = g_new(LtsReply, 1);
  *reply =
      (LtsReply){lts_decode(&kind->answer, response->body),
                 g_strdup(response->messages ? response->messages : ""), response->wait_status};
  return reply;
}

void lts_reply_free(LtsReply *reply) {
  lts_decoded_free(reply->answer);
  g_free((char *)reply->messages);
  g_free(reply);
}

gboolean lts_reply_check(const LtsReply *reply, const char *what, GError **error) {
  if (reply->answer)
    return TRUE;
  g_autoptr(GString) messages = g_string_new(reply->messages);
  LtsProcessResult process = {.wait_status = reply->wait_status, .errors = messages};
  return lts_process_check(&process, what, error) &&
         lts_fail(error, LTS_ERROR_TOOL, _("%s gave no result"), what);
}

LtsWorkers *lts_workers_new(guint count) {
  LtsWorkers *workers = g_new(LtsWorkers, 1);
  *workers = (LtsWorkers){g_new(Worker, count), count};
  for (guint i = 0; i < count; i++)
    workers->each[i] = (Worker){NULL, IDLE};
  return workers;
}

void lts_workers_free(LtsWorkers *workers) {
  for (guint i = 0; i < workers->count; i++)
    g_clear_pointer(&workers->each[i].process, lts_process_free);
  g_free(workers->each);
  g_free(workers);
}

static LtsProcess *start_worker(GError **error) {
  g_autofree char *program = lts_paths_dup_program("ltoscope-worker");
  /* Or else every fork would look up the same symbols again. */
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LD_BIND_NOW", "1", FALSE);
  LtsProcessSpec spec = {.argv = (const char *[]){program, "--channel", NULL},
                         .environment = (const char *const *)environment,
                         .channel = TRUE};
  return lts_process_start(&spec, error);
}

/* A worker that cannot take the request has died, which receive() then reports. Frees `body`. */
static void send_item(Worker *worker, const LtsRequestKind *kind, guint item, GBytes *body) {
  worker->item = item;
  lts_channel_send(lts_process_get_channel(worker->process), &lts_request_schema,
                   &(LtsRequest){kind->name, body});
  g_bytes_unref(body);
}

/* Waits until a worker has a reply, and returns which. */
static Worker *await_reply(LtsWorkers *workers, GCancellable *cancellable, GError **error) {
  g_autofree struct pollfd *events = g_new(struct pollfd, workers->count + 1);
  for (guint i = 0; i < workers->count; i++) {
    const Worker *worker = &workers->each[i];
    int fd = worker->item == IDLE ? -1 : lts_process_get_channel(worker->process);
    events[i] = (struct pollfd){.fd = fd, .events = POLLIN};
  }
  events[workers->count] = (struct pollfd){g_cancellable_get_fd(cancellable), POLLIN};
  gint64 left = CLAMP((workers->deadline - g_get_monotonic_time()) / 1000, 0, G_MAXINT);
  int ready = TEMP_FAILURE_RETRY(poll(events, workers->count + 1, workers->deadline ? left : -1));
  if (events[workers->count].fd >= 0)
    g_cancellable_release_fd(cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  for (guint i = 0; ready > 0 && i < workers->count; i++)
    if (events[i].revents)
      return &workers->each[i];
  if (ready == 0)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _("%s took too long"), "ltoscope-worker");
  else
    lts_fail_errno(error, "ltoscope-worker");
  return NULL;
}

/* If the worker itself has died, that stands for the reply. */
static LtsReply *receive(Worker *worker, const LtsRequestKind *kind) {
  worker->item = IDLE;
  g_autoptr(LtsResponse) response =
      lts_channel_receive(lts_process_get_channel(worker->process), &lts_response_schema);
  if (response)
    return lts_reply_new(kind, response);
  g_auto(LtsProcessResult) end = {.wait_status = SIGKILL};
  gboolean waited = lts_process_wait(worker->process, &end, NULL, NULL);
  return lts_reply_new(kind, &(LtsResponse){end.wait_status, waited ? end.errors->str : ""});
}

gboolean lts_workers_run(LtsWorkers *workers, const LtsBatch *batch, GCancellable *cancellable,
                         GError **error) {
  guint n_begun = MIN(workers->count, batch->n_items);
  for (guint i = 0; i < n_begun; i++)
    if (!workers->each[i].process && !(workers->each[i].process = start_worker(error)))
      return FALSE;
  for (guint i = 0; i < n_begun; i++)
    send_item(&workers->each[i], batch->kind, i, batch->prepare(i, batch->data));

  for (guint n_done = 0; n_done < batch->n_items; n_done++) {
    Worker *worker = await_reply(workers, cancellable, error);
    if (!worker)
      return FALSE;
    guint item = worker->item;
    g_autoptr(LtsReply) reply = receive(worker, batch->kind);
    reply->worker = (guint)(worker - workers->each);
    /* The worker gets its next request first, so that it does not wait for us. */
    if (reply->answer && n_begun < batch->n_items) {
      send_item(worker, batch->kind, n_begun, batch->prepare(n_begun, batch->data));
      n_begun++;
    }
    if (!batch->finish(item, reply, batch->data, error))
      return FALSE;
    g_assert(reply->answer);
  }
  return TRUE;
}

LtsReply *lts_worker_call(const LtsWorkerCall *call, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsWorkers) workers = lts_workers_new(1);
  Worker *worker = &workers->each[0];
  if (call->deadline_seconds > 0)
    workers->deadline = g_get_monotonic_time() + (gint64)(call->deadline_seconds * G_USEC_PER_SEC);
  if (!(worker->process = start_worker(error)))
    return NULL;
  send_item(worker, call->kind, 0, lts_encode(&call->kind->request, call->request));
  g_autoptr(LtsReply) reply =
      await_reply(workers, cancellable, error) ? receive(worker, call->kind) : NULL;
  return reply && lts_reply_check(reply, call->what, error) ? g_steal_pointer(&reply) : NULL;
}
