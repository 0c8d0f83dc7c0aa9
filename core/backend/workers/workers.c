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

gboolean lts_reply_check(const LtsReply *reply, const char *what, GError **error) {
  if (reply->result)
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

/* A worker that cannot take the request has died, which receive() then reports. */
static void send_item(Worker *worker, const LtsBatch *batch, guint item) {
  worker->item = item;
  lts_channel_send(lts_process_get_channel(worker->process),
                   g_variant_new(LTS_REQUEST_TYPE, batch->kind, batch->prepare(item, batch->data)));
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
static GVariant *receive(Worker *worker) {
  GVariant *reply = lts_channel_receive(lts_process_get_channel(worker->process), LTS_REPLY_TYPE);
  if (reply)
    return reply;
  g_auto(LtsProcessResult) end = {.wait_status = SIGKILL};
  gboolean waited = lts_process_wait(worker->process, &end, NULL, NULL);
  return g_variant_ref_sink(
      g_variant_new("(i^aymv)", end.wait_status, waited ? end.errors->str : "", NULL));
}

gboolean lts_workers_run(LtsWorkers *workers, const LtsBatch *batch, GCancellable *cancellable,
                         GError **error) {
  guint n_begun = MIN(workers->count, batch->n_items);
  for (guint i = 0; i < n_begun; i++)
    if (!workers->each[i].process && !(workers->each[i].process = start_worker(error)))
      return FALSE;
  for (guint i = 0; i < n_begun; i++)
    send_item(&workers->each[i], batch, i);

  for (guint n_done = 0; n_done < batch->n_items; n_done++) {
    Worker *worker = await_reply(workers, cancellable, error);
    if (!worker)
      return FALSE;
    g_autoptr(GVariant) message = receive(worker);
    g_autoptr(GVariant) result = NULL;
    LtsReply reply = {.worker = (guint)(worker - workers->each)};
    g_variant_get(message, "(i^&aymv)", &reply.wait_status, &reply.messages, &result);
    reply.result = result;
    /* The worker gets its next request first, so that it does not wait for us. */
    guint item = worker->item;
    worker->item = IDLE;
    if (result && n_begun < batch->n_items)
      send_item(worker, batch, n_begun++);
    if (!batch->finish(item, &reply, batch->data, error))
      return FALSE;
    g_assert(result);
  }
  return TRUE;
}

typedef struct {
  const LtsWorkerCall *call;
  GVariant *result;
} Call;

static GVariant *prepare_call(guint item, gpointer data) {
  return ((Call *)data)->call->request;
}

static gboolean finish_call(guint item, const LtsReply *reply, gpointer data, GError **error) {
  Call *state = data;
  if (!lts_reply_check(reply, state->call->what, error))
    return FALSE;
  state->result = g_variant_ref(reply->result);
  if (state->call->messages)
    *state->call->messages = g_strdup(reply->messages);
  return TRUE;
}

GVariant *lts_worker_call(const LtsWorkerCall *call, GCancellable *cancellable, GError **error) {
  G_GNUC_UNUSED g_autoptr(GVariant) held = g_variant_ref_sink(call->request);
  g_autoptr(LtsWorkers) workers = lts_workers_new(1);
  if (call->deadline_seconds > 0)
    workers->deadline = g_get_monotonic_time() + (gint64)(call->deadline_seconds * G_USEC_PER_SEC);
  Call state = {call, NULL};
  LtsBatch batch = {call->kind, 1, prepare_call, finish_call, &state};
  return lts_workers_run(workers, &batch, cancellable, error) ? state.result : NULL;
}
