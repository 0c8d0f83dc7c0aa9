/* The session's settings, and the what-if that follows them. */
#include "core/store/outcomes.h"
#include "ui/session/session-private.h"

typedef struct {
  LtsScene *scene;
  LtsSettings *settings;
  GArray *tallies;
  LtsForecast *result;
} Forecasting;

static gboolean settings_are_equal(const LtsSettings *a, const LtsSettings *b) {
  g_autofree char *x = lts_settings_format(a);
  g_autofree char *y = lts_settings_format(b);
  return a->mode == b->mode && g_str_equal(x, y);
}

static gboolean forecast(gpointer state, GCancellable *cancellable, GError **error) {
  Forecasting *job = state;
  const LtsRun *run = job->scene->run;
  gboolean predicts = lts_settings_differ_in_inlining(run->info->settings, job->settings);
  if (predicts && !job->tallies) {
    g_autoptr(LtsStore) store = lts_scene_open_store(job->scene, error);
    if (!store || !(job->tallies = lts_store_tally_inlines(store, run->info->id, error)))
      return FALSE;
  }
  job->result = lts_forecast_what_if(run, job->settings);
  if (predicts)
    lts_forecast_predict_inlines(job->result, job->tallies, run->info->settings);
  return TRUE;
}

static void take_what_if(gpointer owner, gpointer state, const GError *error) {
  LtsSession *self = owner;
  Forecasting *job = state;
  if (error) {
    lts_session_fail(self, error);
    return;
  }
  g_autoptr(LtsForecast) old = self->what_if;
  self->what_if = g_steal_pointer(&job->result);
  if (!self->inline_tallies && job->tallies) {
    self->inline_tallies = g_steal_pointer(&job->tallies);
    /* A request that waits was made without them, and would read them again. */
    if (self->forecasting.waiting)
      lts_session_forecast(self);
  }
  lts_session_emit(self, LTS_CHANGED_WHAT_IF);
}

static void free_forecasting(gpointer state) {
  Forecasting *job = state;
  lts_scene_unref(job->scene);
  lts_settings_free(job->settings);
  g_clear_pointer(&job->tallies, g_array_unref);
  g_clear_pointer(&job->result, lts_forecast_free);
  g_free(job);
}

void lts_session_forecast(LtsSession *self) {
  static const LtsJobKind kind = {forecast, take_what_if, free_forecasting};
  LtsScene *scene = self->workspace->scene;
  if (!scene || !lts_session_is_tweaked(self) ||
      self->settings->mode != scene->run->info->settings->mode) {
    lts_job_cancel(&self->forecasting);
    g_clear_pointer(&self->what_if, lts_forecast_free);
    return;
  }
  Forecasting job = {lts_scene_ref(scene), lts_settings_copy(self->settings),
                     self->inline_tallies ? g_array_ref(self->inline_tallies) : NULL};
  lts_job_queue(&self->forecasting, self, &kind, g_memdup2(&job, sizeof job));
}

const LtsSettings *lts_session_get_settings(LtsSession *self) {
  return self->settings;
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

const LtsForecast *lts_session_get_what_if(LtsSession *self) {
  return self->what_if;
}

LtsThinLink *lts_session_get_link(LtsSession *self) {
  return self->what_if ? self->what_if->link : self->workspace->scene->run->link;
}
