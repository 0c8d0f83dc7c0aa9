/* The health of a profile against the session's run. */
#include "ui/session/session-private.h"

typedef struct {
  LtsScene *scene;
  char *path;
  LtsProfileHealth *health;
} Checking;

static gboolean check(gpointer state, GCancellable *cancellable, GError **error) {
  Checking *job = state;
  job->health = lts_profile_check(job->path, job->scene->run->link, cancellable, error);
  return job->health != NULL;
}

static void take_health(gpointer owner, gpointer state, const GError *error) {
  LtsSession *self = owner;
  self->health = g_steal_pointer(&((Checking *)state)->health);
  /* Nobody asked for the link line's profile, so it is no fault if that is gone. */
  if (error && self->profile)
    lts_session_fail(self, error);
  if (error)
    g_clear_pointer(&self->profile, g_free);
  else
    lts_session_emit(self, LTS_CHANGED_PROFILE);
}

static void free_checking(gpointer state) {
  Checking *job = state;
  lts_scene_unref(job->scene);
  g_free(job->path);
  g_clear_pointer(&job->health, lts_profile_health_free);
  g_free(job);
}

void lts_session_check_profile(LtsSession *self) {
  static const LtsJobKind kind = {check, take_health, free_checking};
  LtsScene *scene = self->workspace->scene;
  lts_job_cancel(&self->checking);
  g_clear_pointer(&self->health, lts_profile_health_free);
  /* clang passes -fprofile-use on to the linker as the context-sensitive profile. */
  const char *named =
      scene && self->workspace->trusted ? scene->run->line->backend.cs_profile : NULL;
  if (!scene || !(self->profile || named))
    return;
  Checking job = {lts_scene_ref(scene),
                  self->profile ? g_strdup(self->profile)
                                : g_canonicalize_filename(named, scene->run->recipe->directory)};
  lts_job_start(&self->checking, self, &kind, g_memdup2(&job, sizeof job));
}

void lts_session_set_profile(LtsSession *self, const char *path) {
  g_free(self->profile);
  self->profile = g_strdup(path);
  lts_session_check_profile(self);
  lts_session_emit(self, LTS_CHANGED_PROFILE);
}

const LtsProfileHealth *lts_session_get_health(LtsSession *self) {
  return self->health;
}

gboolean lts_session_is_stale(LtsSession *self, LtsSymbolId symbol) {
  /* The stale ones come first. */
  for (guint i = 0;
       self->health && symbol != LTS_NONE && i < self->health->n_functions[LTS_PROFILE_STALE]; i++)
    if (g_array_index(self->health->functions, LtsProfiledFunction, i).symbol == symbol)
      return TRUE;
  return FALSE;
}
