#include "ui/session/activity.h"

#include "ui/widgets/widgets.h"

#define MOST_WARNING_BYTES 65536

G_DEFINE_FINAL_TYPE(LtsActivity, lts_activity, G_TYPE_OBJECT)

static void take_progress(LtsJob *job, gpointer progress) {
  LTS_ACTIVITY(job->activity)->progress = *(LtsProgress *)progress;
  g_signal_emit_by_name(job->activity, "changed");
}

static void on_progress(const LtsProgress *progress, gpointer data) {
  LtsProgress copy = *progress;
  copy.phase = g_intern_string(progress->phase);
  copy.module = g_intern_string(progress->module);
  lts_job_post(data, take_progress, g_memdup2(&copy, sizeof copy), g_free);
}

static void take_warning(LtsJob *job, gpointer message) {
  GString *warnings = LTS_ACTIVITY(job->activity)->warnings;
  if (warnings->len < MOST_WARNING_BYTES)
    g_string_append_printf(warnings, "%s\n", g_strchomp(message));
}

static void on_warning(const char *message, gpointer data) {
  lts_job_post(data, take_warning, g_strdup(message), g_free);
}

static void take_title(LtsJob *job, gpointer title) {
  LTS_ACTIVITY(job->activity)->title = *(const char **)title;
  take_progress(job, &(LtsProgress){0});
}

void lts_activity_retitle(LtsJob *job, const char *title) {
  lts_job_post(job, take_title, g_memdup2(&title, sizeof title), g_free);
}

static void end_work(gpointer owner, LtsJob *job) {
  LTS_ACTIVITY(job->activity)->job = NULL;
  g_signal_emit_by_name(job->activity, "changed");
  if (g_cancellable_is_cancelled(job->cancellable))
    g_clear_error(&job->error);
  job->kind->done(owner, job);
}

void lts_activity_start(LtsActivity *self, const char *title, LtsJob *job) {
  lts_activity_abandon(self);
  self->job = job;
  job->activity = lts_job_keep(job, g_object_ref(self), g_object_unref);
  job->done = end_work;
  job->build =
      (LtsBuild){NULL, job->settings, .progress = on_progress, .warn = on_warning, .data = job};
  g_string_truncate(self->warnings, 0);
  lts_job_start(job);
  take_title(job, &title);
}

void lts_activity_stop(LtsActivity *self) {
  if (self->job)
    g_cancellable_cancel(self->job->cancellable);
}

void lts_activity_abandon(LtsActivity *self) {
  const LtsJob *job = g_steal_pointer(&self->job);
  if (job)
    lts_jobs_cancel(job->owner, job->kind);
}

static void finalize(GObject *object) {
  g_string_free(LTS_ACTIVITY(object)->warnings, TRUE);
  g_free(LTS_ACTIVITY(object)->so_far);
  G_OBJECT_CLASS(lts_activity_parent_class)->finalize(object);
}

static void lts_activity_class_init(LtsActivityClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  lts_signal_new(class, "changed", G_TYPE_NONE);
}

static void lts_activity_init(LtsActivity *self) {
  self->warnings = g_string_new(NULL);
}
