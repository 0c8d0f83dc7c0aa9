#include "ui/session/activity.h"

#include "core/base/i18n.h"

#define MOST_WARNING_BYTES 65536

typedef struct {
  LtsActivity *activity;
  const LtsActivityKind *kind;
  GObject *owner;
  gpointer state;
  GCancellable *stop;    /* The user's. It leaves the job to deliver its end. */
  GCancellable *channel; /* The job's own, which news is posted through. */
  char *path;            /* These two are NULL unless it builds. */
  LtsSettings *settings;
} Work;

struct _LtsActivity {
  GObject parent;
  LtsJob job;
  Work *work; /* NULL when idle. */
  char *title;
  LtsProgress progress;
  GString *warnings;
};

G_DEFINE_FINAL_TYPE(LtsActivity, lts_activity, G_TYPE_OBJECT)

static guint changed_signal;

static void post(const Work *work, LtsJobNewsFunc func, gpointer news) {
  lts_job_post(work->channel, func, work->activity, news, g_free);
}

static void take_progress(gpointer self, gpointer progress) {
  LTS_ACTIVITY(self)->progress = *(LtsProgress *)progress;
  g_signal_emit(self, changed_signal, 0);
}

static void on_progress(const LtsProgress *progress, gpointer data) {
  LtsProgress copy = {g_intern_string(progress->phase), progress->n_done, progress->n_total,
                      progress->fraction};
  post(data, take_progress, g_memdup2(&copy, sizeof copy));
}

static void take_warning(gpointer self, gpointer message) {
  GString *warnings = LTS_ACTIVITY(self)->warnings;
  if (warnings->len < MOST_WARNING_BYTES)
    g_string_append_printf(warnings, "%s\n", g_strchomp(message));
}

static void on_warning(const char *message, gpointer data) {
  post(data, take_warning, g_strdup(message));
}

static void take_title(gpointer self, gpointer title) {
  g_free(LTS_ACTIVITY(self)->title);
  LTS_ACTIVITY(self)->title = g_strdup(title);
  take_progress(self, &(LtsProgress){0});
}

void lts_activity_retitle(gpointer data, const char *title) {
  post(data, take_title, g_strdup(title));
}

void lts_activity_post(gpointer data, LtsJobNewsFunc func, gpointer news,
                       GDestroyNotify free_news) {
  const Work *work = data;
  lts_job_post(work->channel, func, work->owner, news, free_news);
}

static gboolean run_work(gpointer state, GCancellable *cancellable, GError **error) {
  Work *work = state;
  work->channel = cancellable;
  g_autoptr(LtsStore) store =
      work->path ? lts_store_open(work->path, LTS_STORE_EXISTING, error) : NULL;
  g_autoptr(LtsRecipe) recipe = store ? lts_engine_load_recipe(store, FALSE, error) : NULL;
  LtsBuild build = {recipe, work->settings, .progress = on_progress, .warn = on_warning,
                    .data = work};
  return (!work->path || recipe) && work->kind->work(work->state, store, &build, work->stop, error);
}

static void end_work(gpointer owner, gpointer state, const GError *error) {
  LtsActivity *self = owner;
  Work *work = g_steal_pointer(&self->work);
  g_signal_emit(self, changed_signal, 0);
  work->kind->done(work->owner, work->state, !error,
                   g_cancellable_is_cancelled(work->stop) ? NULL : error);
}

static void free_work(gpointer state) {
  Work *work = state;
  work->kind->free(work->state);
  g_object_unref(work->owner);
  g_object_unref(work->stop);
  g_free(work->path);
  g_clear_pointer(&work->settings, lts_settings_free);
  g_free(work);
}

void lts_activity_start_build(LtsActivity *self, const char *title, gpointer owner,
                              const LtsActivityKind *kind, gpointer state, const char *path,
                              const LtsSettings *settings) {
  static const LtsJobKind job_kind = {run_work, end_work, free_work};
  g_assert(!self->work);
  self->work = g_new(Work, 1);
  *self->work = (Work){self,
                       kind,
                       g_object_ref(owner),
                       state,
                       g_cancellable_new(),
                       NULL,
                       g_strdup(path),
                       settings ? lts_settings_copy(settings) : NULL};
  g_string_truncate(self->warnings, 0);
  lts_job_start(&self->job, self, &job_kind, self->work);
  take_title(self, (gpointer)title);
}

void lts_activity_start(LtsActivity *self, const char *title, gpointer owner,
                        const LtsActivityKind *kind, gpointer state) {
  lts_activity_start_build(self, title, owner, kind, state, NULL, NULL);
}

void lts_activity_cancel(LtsActivity *self) {
  if (self->work)
    g_cancellable_cancel(self->work->stop);
}

void lts_activity_abandon(LtsActivity *self) {
  lts_activity_cancel(self);
  self->work = NULL;
  lts_job_cancel(&self->job);
}

gboolean lts_activity_is_busy(LtsActivity *self) {
  return self->work != NULL;
}

char *lts_activity_describe(LtsActivity *self, double *fraction) {
  const LtsProgress *progress = &self->progress;
  *fraction = progress->n_total ? progress->fraction : -1;
  if (progress->n_done < progress->n_total)
    return g_strdup_printf(lts_plural("%s: %u of %u module compiled",
                                      "%s: %u of %u modules compiled", progress->n_total),
                           self->title, progress->n_done, progress->n_total);
  return g_strconcat(self->title, "…", NULL);
}

const char *lts_activity_get_warnings(LtsActivity *self) {
  return self->warnings->str;
}

static void finalize(GObject *object) {
  g_free(LTS_ACTIVITY(object)->title);
  g_string_free(LTS_ACTIVITY(object)->warnings, TRUE);
  G_OBJECT_CLASS(lts_activity_parent_class)->finalize(object);
}

static void lts_activity_class_init(LtsActivityClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  changed_signal = g_signal_new("changed", LTS_TYPE_ACTIVITY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void lts_activity_init(LtsActivity *self) {
  self->warnings = g_string_new(NULL);
}
