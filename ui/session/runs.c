/* The run on show and its baseline. The knobs and the profile follow when the run changes. */
#include "core/base/format.h"
#include "core/base/i18n.h"
#include "ui/session/session-private.h"

typedef struct {
  char *path;
  gint64 run;
  gboolean adopt;
  LtsScene *known;
  LtsWorkspace *result;
} Loading;

static gboolean load(gpointer state, GCancellable *cancellable, GError **error) {
  Loading *loading = state;
  loading->result = lts_workspace_load(loading->path, loading->run, loading->known, error);
  return loading->result != NULL;
}

static void free_loading(gpointer state) {
  Loading *loading = state;
  g_free(loading->path);
  g_clear_pointer(&loading->known, lts_scene_unref);
  g_clear_pointer(&loading->result, lts_workspace_free);
  g_free(loading);
}

static Loading *new_loading(LtsSession *self, gint64 run) {
  Loading *loading = g_new0(Loading, 1);
  loading->path = g_strdup(self->workspace->path);
  loading->run = run;
  LtsScene *scenes[] = {self->workspace->scene, self->baseline};
  for (gsize i = 0; i < G_N_ELEMENTS(scenes) && !loading->known; i++)
    if (scenes[i] && scenes[i]->run->info->id == run)
      loading->known = lts_scene_ref(scenes[i]);
  return loading;
}

static void set_baseline(LtsSession *self, LtsScene *scene) {
  if (scene)
    lts_scene_ref(scene);
  g_clear_pointer(&self->baseline, lts_scene_unref);
  self->baseline = scene;
}

static void take_baseline(gpointer self, gpointer state, const GError *error) {
  if (error) {
    lts_session_fail(self, error);
    return;
  }
  set_baseline(self, ((Loading *)state)->result->scene);
  lts_session_emit(self, LTS_CHANGED_BASELINE);
}

static void load_baseline(LtsSession *self, gint64 run) {
  static const LtsJobKind kind = {load, take_baseline, free_loading};
  lts_job_start(&self->loading_baseline, self, &kind, new_loading(self, run));
}

void lts_session_choose_baseline(LtsSession *self, gint64 run, gboolean pin) {
  self->baseline_is_pinned = pin;
  load_baseline(self, run);
}

/* The usual one is the run before the one on show. */
static void load_usual_baseline(LtsSession *self) {
  const LtsScene *scene = self->workspace->scene;
  gint64 previous =
      scene ? lts_workspace_find_run_before(self->workspace, scene->run->info->id) : 0;
  self->baseline_is_pinned = FALSE;
  set_baseline(self, NULL);
  if (previous)
    load_baseline(self, previous);
}

/* Carries the baseline, the selection and the knobs over from `old`. It is NULL before the first
 * run, and the new scene is NULL once the last run has been deleted. */
static void move_to_run(LtsSession *self, LtsScene *old, gboolean adopt) {
  LtsScene *scene = self->workspace->scene;
  if (old && scene)
    lts_trail_translate(&self->trail, old->index, scene->index);
  else
    self->trail = (LtsTrail){0};
  if (old && !self->baseline_is_pinned) {
    lts_job_cancel(&self->loading_baseline);
    set_baseline(self, old);
  }
  if (scene && self->trail.n_stops == 0)
    lts_trail_push(&self->trail, lts_selection_of_symbol(lts_scene_suggest_symbol(scene)));
  if (adopt) {
    g_clear_pointer(&self->settings, lts_settings_free);
    self->settings = lts_settings_copy(lts_session_get_run_settings(self));
  }
  lts_job_cancel(&self->forecasting);
  g_clear_pointer(&self->what_if, lts_forecast_free);
  g_clear_pointer(&self->inline_tallies, g_array_unref);
  lts_session_forecast(self);
  lts_session_check_profile(self);
}

static gboolean is_deleted(LtsSession *self, const LtsScene *scene) {
  return scene && !lts_workspace_has_run(self->workspace, scene->run->info->id);
}

static void take_workspace(gpointer owner, gpointer state, const GError *error) {
  LtsSession *self = owner;
  Loading *loading = state;
  if (error) {
    lts_session_fail(self, error);
    return;
  }
  gboolean was_tweaked = lts_session_is_tweaked(self);
  g_autoptr(LtsWorkspace) old = self->workspace;
  self->workspace = g_steal_pointer(&loading->result);
  LtsChange changes =
      LTS_CHANGED_HISTORY | (old->trusted != self->workspace->trusted ? LTS_CHANGED_TRUST : 0);
  gboolean is_lost = is_deleted(self, old->scene);
  if (is_lost)
    lts_session_tell(self, _("Run %s has been deleted"),
                     lts_format_count(old->scene->run->info->id).text);
  if (self->workspace->scene != old->scene) {
    move_to_run(self, old->scene, loading->adopt || (is_lost && !was_tweaked));
    changes = LTS_CHANGED_ALL;
  }
  if (is_deleted(self, self->baseline)) {
    load_usual_baseline(self);
    changes |= LTS_CHANGED_BASELINE;
  }
  lts_session_emit(self, changes);
}

void lts_session_show_run(LtsSession *self, gint64 run, gboolean adopt) {
  static const LtsJobKind kind = {load, take_workspace, free_loading};
  Loading *loading = new_loading(self, run);
  loading->adopt = adopt;
  lts_job_start(&self->loading, self, &kind, loading);
}

void lts_session_reload(LtsSession *self) {
  const LtsScene *scene = self->workspace->scene;
  if (!self->loading.running)
    lts_session_show_run(self, scene ? scene->run->info->id : LTS_LATEST_RUN, !scene);
}

LtsSession *lts_session_new(LtsWorkspace *workspace) {
  LtsSession *self = g_object_new(LTS_TYPE_SESSION, NULL);
  self->workspace = workspace;
  self->settings = lts_settings_copy(workspace->recorded);
  move_to_run(self, NULL, TRUE);
  load_usual_baseline(self);
  return self;
}
