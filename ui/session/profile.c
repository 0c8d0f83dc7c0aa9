/* The health of a profile against the session's run. */
#include "ui/session/session.h"

static gpointer check(LtsJob *job, GError **error) {
  return lts_profile_check(job->input, job->scene->run->link, job->cancellable, error);
}

static void take_health(gpointer owner, LtsJob *job) {
  LtsSession *self = owner;
  self->health = g_steal_pointer(&job->result);
  /* Nobody asked for the link line's profile, so it is no fault if that is gone. */
  if (job->error && self->profile)
    lts_session_fail(self, job->error);
  if (job->error)
    g_clear_pointer(&self->profile, g_free);
  else
    lts_session_emit(self, LTS_CHANGED_PROFILE);
}

void lts_session_check_profile(LtsSession *self) {
  static const LtsJobKind kind = {check, take_health, LTS_JOB_PLAIN,
                                  (GDestroyNotify)lts_profile_health_free};
  LtsScene *scene = self->workspace->scene;
  lts_jobs_cancel(self, &kind);
  g_clear_pointer(&self->health, lts_profile_health_free);
  /* clang passes -fprofile-use on to the linker as the context-sensitive profile. */
  const char *named =
      scene && self->workspace->trusted ? scene->run->line->backend.cs_profile : NULL;
  if (!scene || !(self->profile || named))
    return;
  char *path = self->profile ? g_strdup(self->profile)
                             : g_canonicalize_filename(named, scene->run->recipe->directory);
  lts_job_start(lts_session_new_job(self, self, &kind, path));
}

void lts_session_set_profile(LtsSession *self, const char *path) {
  g_free(self->profile);
  self->profile = g_strdup(path);
  lts_session_check_profile(self);
  lts_session_emit(self, LTS_CHANGED_PROFILE);
}

gboolean lts_session_is_stale(LtsSession *self, LtsSymbolId symbol) {
  /* The stale ones come first. */
  for (guint i = 0;
       self->health && symbol != LTS_NONE && i < self->health->n_functions[LTS_PROFILE_STALE]; i++)
    if (g_array_index(self->health->functions, LtsProfiledFunction, i).symbol == symbol)
      return TRUE;
  return FALSE;
}
