/* The session's settings, and the what-if that follows them. */
#include "ui/session/session.h"

static gboolean settings_are_equal(const LtsSettings *a, const LtsSettings *b) {
  g_autofree char *x = lts_settings_format(a);
  g_autofree char *y = lts_settings_format(b);
  return a->mode == b->mode && g_str_equal(x, y);
}

/* The input is a place for the run's LtsTurns, which are read if they are not there. */
static gpointer forecast(LtsJob *job, GError **error) {
  LtsTurns **turns = job->input;
  const LtsRun *run = job->scene->run;
  gboolean wants_flips = lts_settings_differ_in_thresholds(run->info->settings, job->settings);
  if (wants_flips && !*turns) {
    g_autoptr(LtsStore) store = lts_scene_open_store(job->scene, error);
    if (!store || !(*turns = lts_turns_load(store, run, NULL, error)))
      return NULL;
    lts_job_keep(job, *turns, lts_turns_unref);
  }
  LtsForecast *what_if = lts_forecast_what_if(run, job->settings);
  if (wants_flips)
    lts_forecast_add_flips(what_if, NULL, run, *turns);
  return what_if;
}

static void take_what_if(gpointer owner, LtsJob *job) {
  LtsSession *self = owner;
  LtsTurns **turns = job->input;
  if (job->error) {
    lts_session_fail(self, job->error);
    return;
  }
  g_autoptr(LtsForecast) old = self->what_if;
  self->what_if = g_steal_pointer(&job->result);
  if (!self->turns && *turns) {
    self->turns = lts_turns_ref(*turns);
    /* A job that waits was made without them, and would read them again. */
    if (lts_jobs_are_running(self, job->kind))
      lts_session_forecast(self);
  }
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
  if (settings_are_equal(settings, self->settings))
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
  return !settings_are_equal(self->settings, lts_session_get_run_settings(self));
}

LtsThinLink *lts_session_get_link(LtsSession *self) {
  return self->what_if ? self->what_if->link : self->workspace->scene->run->link;
}
