/* The session's settings, and the what-if that follows them. */
#include "ui/session/session.h"

/* The input is a place for the run's text sizes. */
static gpointer read_turns(LtsJob *job, GError **error) {
  guint64 **sizes = job->input;
  *sizes = lts_job_keep(job, lts_store_load_text_sizes(job->store, job->scene->run, error), g_free);
  return *sizes ? lts_turns_load(job->store, job->scene->run, NULL, error) : NULL;
}

/* Whatever else reads the run meets a failure too, and says so. */
static void take_turns(gpointer owner, LtsJob *job) {
  LtsSession *self = owner;
  if (!job->result)
    return;
  self->turns = g_steal_pointer(&job->result);
  self->text_sizes =
      g_memdup2(*(guint64 **)job->input, job->scene->index->n_modules * sizeof(guint64));
  lts_session_forecast(self);
  lts_session_emit(self, LTS_CHANGED_TURNS);
}

void lts_session_read_turns(LtsSession *self) {
  static const LtsJobKind kind = {read_turns, take_turns, LTS_JOB_READS | LTS_JOB_FOLLOWS,
                                  (GDestroyNotify)lts_turns_unref};
  const LtsScene *scene = self->workspace->scene;
  g_clear_pointer(&self->turns, lts_turns_unref);
  g_clear_pointer(&self->text_sizes, g_free);
  g_array_set_size(self->compiled, 0);
  lts_jobs_cancel(self, &kind);
  if (scene)
    lts_job_start(lts_session_new_job(self, self, &kind, g_new0(guint64 *, 1)));
}

/* The input leads to the run's LtsTurns, if they have been read. */
static gpointer forecast(LtsJob *job, GError **error) {
  LtsTurns *turns = *(LtsTurns **)job->input;
  const LtsRun *run = job->scene->run;
  LtsForecast *what_if = lts_forecast_what_if(run, job->settings);
  if (turns && lts_settings_differ_in_thresholds(run->info->settings, job->settings))
    lts_forecast_add_flips(what_if, NULL, run, turns);
  return what_if;
}

static void take_what_if(gpointer owner, LtsJob *job) {
  LtsSession *self = owner;
  g_autoptr(LtsForecast) old = self->what_if;
  self->what_if = g_steal_pointer(&job->result);
  lts_session_emit(self, LTS_CHANGED_WHAT_IF);
}

const LtsJobKind lts_forecasting = {forecast, take_what_if, LTS_JOB_QUEUES,
                                    (GDestroyNotify)lts_forecast_free};

void lts_session_forecast(LtsSession *self) {
  LtsScene *scene = self->workspace->scene;
  if (!scene || !lts_session_is_tweaked(self) ||
      self->settings->mode != scene->run->info->settings->mode) {
    lts_jobs_cancel(self, &lts_forecasting);
    g_clear_pointer(&self->what_if, lts_forecast_free);
    return;
  }
  LtsJob *job = lts_session_new_job(self, self, &lts_forecasting,
                                    g_memdup2(&self->turns, sizeof(LtsTurns *)));
  if (self->turns)
    lts_job_keep(job, lts_turns_ref(self->turns), lts_turns_unref);
  lts_job_start(job);
}

const LtsSettings *lts_session_get_run_settings(LtsSession *self) {
  const LtsScene *scene = self->workspace->scene;
  return scene ? scene->run->info->settings : self->workspace->recorded;
}

void lts_session_set_settings(LtsSession *self, const LtsSettings *settings) {
  if (lts_settings_are_equal(settings, self->settings))
    return;
  g_autoptr(LtsSettings) old = self->settings;
  self->settings = lts_settings_copy(settings);
  lts_session_forecast(self);
  lts_session_emit(self, LTS_CHANGED_SETTINGS | (self->what_if ? 0 : LTS_CHANGED_WHAT_IF));
}

void lts_session_set_mode(LtsSession *self, LtsMode mode) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(self->settings);
  settings->mode = mode;
  lts_session_set_settings(self, settings);
}

void lts_session_assign(LtsSession *self, const char *assignment) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(self->settings);
  g_autoptr(GError) error = NULL;
  if (lts_settings_assign(settings, assignment, &error))
    lts_session_set_settings(self, settings);
  else
    lts_session_fail(self, error);
}

gboolean lts_session_is_tweaked(LtsSession *self) {
  return !lts_settings_are_equal(self->settings, lts_session_get_run_settings(self));
}

LtsThinLink *lts_session_get_link(LtsSession *self) {
  return self->what_if ? self->what_if->link : self->workspace->scene->run->link;
}
