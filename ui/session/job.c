#include "ui/session/job.h"

struct LtsJobRequest {
  LtsJob *job;
  GObject *owner;
  const LtsJobKind *kind;
  gpointer state;
  GCancellable *cancellable;
};

typedef struct {
  GCancellable *cancellable;
  LtsJobNewsFunc func;
  gpointer owner;
  gpointer news;
  GDestroyNotify free_news;
} Post;

/* Read and written on the main loop alone. */
static guint n_running;

static void free_request(LtsJobRequest *request) {
  request->kind->free(request->state);
  /* Whatever `work` has posted and the main loop has not seen is out of date now. */
  g_cancellable_cancel(request->cancellable);
  g_object_unref(request->cancellable);
  g_object_unref(request->owner);
  g_free(request);
}

static void work(GTask *task, gpointer source, gpointer data, GCancellable *cancellable) {
  LtsJobRequest *request = data;
  GError *error = NULL;
  if (request->kind->work(request->state, cancellable, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void launch_waiting(LtsJob *job);

static void finish(GObject *source, GAsyncResult *result, gpointer data) {
  LtsJobRequest *request = data;
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  request->job->running = NULL;
  if (!g_cancellable_is_cancelled(request->cancellable))
    request->kind->done(request->owner, request->state, error);
  launch_waiting(request->job);
  n_running--;
  free_request(request);
}

static void launch_waiting(LtsJob *job) {
  if (job->running || !job->waiting)
    return;
  LtsJobRequest *request = job->running = g_steal_pointer(&job->waiting);
  n_running++;
  g_autoptr(GTask) task = g_task_new(NULL, request->cancellable, finish, request);
  g_task_set_task_data(task, request, NULL);
  g_task_run_in_thread(task, work);
}

void lts_job_queue(LtsJob *job, gpointer owner, const LtsJobKind *kind, gpointer state) {
  g_clear_pointer(&job->waiting, free_request);
  job->waiting = g_new(LtsJobRequest, 1);
  *job->waiting = (LtsJobRequest){job, g_object_ref(owner), kind, state, g_cancellable_new()};
  launch_waiting(job);
}

void lts_job_start(LtsJob *job, gpointer owner, const LtsJobKind *kind, gpointer state) {
  lts_job_cancel(job);
  lts_job_queue(job, owner, kind, state);
}

void lts_job_cancel(LtsJob *job) {
  g_clear_pointer(&job->waiting, free_request);
  if (job->running)
    g_cancellable_cancel(job->running->cancellable);
}

static gboolean deliver(gpointer data) {
  Post *post = data;
  if (!g_cancellable_is_cancelled(post->cancellable))
    post->func(post->owner, post->news);
  post->free_news(post->news);
  g_object_unref(post->cancellable);
  g_free(post);
  return G_SOURCE_REMOVE;
}

void lts_job_post(GCancellable *cancellable, LtsJobNewsFunc func, gpointer owner, gpointer news,
                  GDestroyNotify free_news) {
  Post *post = g_new(Post, 1);
  *post = (Post){g_object_ref(cancellable), func, owner, news, free_news};
  g_idle_add_full(G_PRIORITY_DEFAULT, deliver, post, NULL);
}

typedef struct {
  gpointer data;
  GDestroyNotify free_data;
} Garbage;

static void discard(GTask *task, gpointer source, gpointer data, GCancellable *cancellable) {
  const Garbage *garbage = data;
  garbage->free_data(garbage->data);
  g_task_return_boolean(task, TRUE);
}

void lts_job_discard(gpointer data, GDestroyNotify free_data) {
  g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
  g_task_set_task_data(task, g_memdup2(&(Garbage){data, free_data}, sizeof(Garbage)), g_free);
  g_task_run_in_thread(task, discard);
}

gboolean lts_jobs_are_running(void) {
  return n_running > 0;
}
