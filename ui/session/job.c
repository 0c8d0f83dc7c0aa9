#include "ui/session/job.h"

#include "core/playground/compile.h"
#include "core/store/targets.h"

#include <malloc.h>
#include <sys/resource.h>

/* Added to a thread's niceness, so that jobs yield to the main loop; twice for those that follow.
 * An activity stays as it is, since it may be timing a build or a benchmark. */
#define NICENESS 4

typedef struct {
  gpointer data;
  GDestroyNotify free;
} Owned;

typedef struct {
  LtsJob *job;
  LtsJobNewsFunc func;
  Owned news;
} Post;

/* Jobs that are on a thread, and those that wait for one of these. The main loop's alone. */
static GList *running, *waiting;
static guint following; /* An idle source. */

LtsJob *lts_job_new(gpointer owner, const LtsJobKind *kind, gpointer input) {
  LtsJob job = {kind, g_object_ref(owner), input, g_cancellable_new(), kind->done};
  return g_atomic_rc_box_dup(sizeof job, &job);
}

LtsJob *lts_job_ref(LtsJob *job) {
  return g_atomic_rc_box_acquire(job);
}

static void free_owned(gpointer data) {
  g_autofree Owned *owned = data;
  owned->free(owned->data);
}

static gpointer free_on_thread(gpointer owned) {
  free_owned(owned);
  return NULL;
}

void lts_free_aside(gpointer data, GDestroyNotify free_data) {
  if (data)
    g_thread_unref(
        g_thread_new("free", free_on_thread, g_memdup2(&(Owned){data, free_data}, sizeof(Owned))));
}

static void clear_job(gpointer data) {
  LtsJob *job = data;
  if (job->result && job->kind->free_result)
    job->kind->free_result(job->result);
  g_slist_free_full(job->kept, free_owned);
  g_clear_error(&job->error);
  g_object_unref(job->cancellable);
  g_free(job->input);
}

void lts_job_unref(LtsJob *job) {
  g_atomic_rc_box_release_full(job, clear_job);
}

gpointer lts_job_keep_full(LtsJob *job, gpointer data, GDestroyNotify free_data) {
  if (data)
    job->kept = g_slist_prepend(job->kept, g_memdup2(&(Owned){data, free_data}, sizeof(Owned)));
  return data;
}

static gboolean matches(const LtsJob *job, gpointer owner, const LtsJobKind *kind) {
  return (!owner || job->owner == owner) && (!kind || job->kind == kind);
}

static LtsJob *find(const GList *jobs, gpointer owner, const LtsJobKind *kind) {
  while (jobs && !matches(jobs->data, owner, kind))
    jobs = jobs->next;
  return jobs ? jobs->data : NULL;
}

static void run(LtsJob *job) {
  gboolean builds = job->kind->flags & LTS_JOB_BUILDS;
  g_autoptr(LtsStore) store = builds || job->kind->flags & LTS_JOB_READS
                                  ? lts_store_open(job->path, LTS_STORE_EXISTING, &job->error)
                                  : NULL;
  if (store)
    lts_store_narrow(store, job->target);
  g_autoptr(LtsRecipe) recipe =
      builds && store
          ? lts_playground_update(store, FALSE, &job->build, job->cancellable, &job->error)
          : NULL;
  job->store = store;
  job->build.recipe = recipe;
  if (!job->error)
    job->result = job->kind->work(job, &job->error);
}

void lts_job_discard(LtsJob *job) {
  job->is_dropped = TRUE;
  g_clear_object(&job->owner);
  lts_job_unref(job);
}

static void move_on(const LtsJob *job);

static gboolean finish(gpointer data) {
  LtsJob *job = data;
  running = g_list_remove(running, job);
  if (!job->is_dropped && job->done)
    job->done(job->owner, job);
  move_on(job);
  lts_job_discard(job);
  return G_SOURCE_REMOVE;
}

/* On Linux each thread has a niceness of its own. It cannot be taken back, so there is no pool. */
static gpointer work(gpointer data) {
  LtsJob *job = data;
  if (!job->activity)
    setpriority(PRIO_PROCESS, 0,
                getpriority(PRIO_PROCESS, 0) +
                    NICENESS * (job->kind->flags & LTS_JOB_FOLLOWS ? 2 : 1));
  run(job);
  gboolean reads_much = job->kind->flags & LTS_JOB_FOLLOWS;
  g_idle_add_full(G_PRIORITY_DEFAULT, finish, job, NULL);
  /* The heaps would keep the hundreds of megabytes that such a job can have needed. */
  if (reads_much)
    malloc_trim(0);
  return NULL;
}

static void launch_waiting(gpointer owner, const LtsJobKind *kind) {
  LtsJob *job = find(waiting, owner, kind);
  if (!job || find(running, owner, kind))
    return;
  waiting = g_list_remove(waiting, job);
  running = g_list_prepend(running, job);
  g_thread_unref(g_thread_new("job", work, job));
}

/* They would take processors from what a view is waiting for. A build is not waited for. */
static void launch_followers(gpointer data) {
  following = 0;
  for (const GList *link = running; link; link = link->next) {
    const LtsJob *job = link->data;
    if (!(job->kind->flags & LTS_JOB_FOLLOWS) && !job->activity)
      return;
  }
  g_autoptr(GList) jobs = g_list_copy(waiting);
  for (const GList *link = jobs; link; link = link->next)
    launch_waiting(((LtsJob *)link->data)->owner, ((LtsJob *)link->data)->kind);
}

/* After the job has been started, or has ended. */
static void move_on(const LtsJob *job) {
  if (!(job->kind->flags & LTS_JOB_FOLLOWS))
    launch_waiting(job->owner, job->kind);
  if (waiting && !following)
    following = g_idle_add_once(launch_followers, NULL);
}

static void drop(gpointer owner, const LtsJobKind *kind, gboolean running_too) {
  g_autoptr(GList) jobs =
      g_list_concat(g_list_copy(waiting), running_too ? g_list_copy(running) : NULL);
  for (const GList *link = jobs; link; link = link->next) {
    LtsJob *job = link->data;
    if (!matches(job, owner, kind) || job->kind->flags & LTS_JOB_PERSISTS)
      continue;
    job->is_dropped = TRUE;
    g_cancellable_cancel(job->cancellable);
    if (g_list_find(waiting, job)) {
      waiting = g_list_remove(waiting, job);
      lts_job_discard(job);
    }
  }
}

void lts_job_start(LtsJob *job) {
  drop(job->owner, job->kind, !(job->kind->flags & LTS_JOB_QUEUES));
  waiting = g_list_append(waiting, job);
  move_on(job);
}

void lts_jobs_cancel(gpointer owner, const LtsJobKind *kind) {
  drop(owner, kind, TRUE);
}

gboolean lts_jobs_are_running(gpointer owner, const LtsJobKind *kind) {
  return find(running, owner, kind) || find(waiting, owner, kind);
}

gboolean lts_jobs_are_awaited(void) {
  for (const GList *link = running; link; link = link->next)
    if (!(((const LtsJob *)link->data)->kind->flags & LTS_JOB_FOLLOWS))
      return TRUE;
  return FALSE;
}

static gboolean deliver(gpointer data) {
  g_autofree Post *post = data;
  if (!post->job->is_dropped)
    post->func(post->job, post->news.data);
  post->news.free(post->news.data);
  lts_job_unref(post->job);
  return G_SOURCE_REMOVE;
}

void lts_job_post(LtsJob *job, LtsJobNewsFunc func, gpointer news, GDestroyNotify free_news) {
  Post post = {lts_job_ref(job), func, {news, free_news}};
  g_idle_add_full(G_PRIORITY_DEFAULT, deliver, g_memdup2(&post, sizeof post), NULL);
}
