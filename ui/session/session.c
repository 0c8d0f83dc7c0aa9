#include "core/base/format.h"
#include "core/base/i18n.h"
#include "ui/session/session-private.h"

G_DEFINE_FINAL_TYPE(LtsSession, lts_session, G_TYPE_OBJECT)

enum {
  CHANGED,
  FAILED,
  NEWS,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

typedef struct {
  char *path;
  gint64 run;
  gboolean adopt;
  LtsScene *known;
  LtsWorkspace *result;
} Loading;

void lts_session_emit(LtsSession *self, LtsChange changes) {
  g_signal_emit(self, signals[CHANGED], 0, changes);
}

void lts_session_fail(LtsSession *self, const GError *error) {
  g_signal_emit(self, signals[FAILED], 0, error);
}

void lts_session_tell(LtsSession *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_signal_emit(self, signals[NEWS], 0, text);
}

void lts_session_report_saving(LtsSession *self, const char *path, const GError *error) {
  g_autofree char *name = g_path_get_basename(path);
  if (error)
    lts_session_fail(self, error);
  else
    lts_session_tell(self, _("Saved %s"), name);
}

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
  g_clear_pointer(&self->what_if, lts_what_if_free);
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

LtsSelection lts_session_get_selection(LtsSession *self) {
  return lts_trail_get(&self->trail);
}

LtsModuleId lts_session_get_module(LtsSession *self) {
  LtsSelection selection = lts_session_get_selection(self);
  LtsSymbolId symbol = selection.caller != LTS_NONE ? selection.caller : selection.symbol;
  if (selection.module != LTS_NONE || symbol == LTS_NONE)
    return selection.module;
  return lts_scene_get_module(self->workspace->scene, symbol);
}

void lts_session_select(LtsSession *self, LtsSelection selection) {
  if (lts_trail_push(&self->trail, selection))
    lts_session_emit(self, LTS_CHANGED_SELECTION);
}

void lts_session_travel(LtsSession *self, int step) {
  if (!lts_trail_can_move(&self->trail, step))
    return;
  self->trail.position += step;
  lts_session_emit(self, LTS_CHANGED_SELECTION);
}

const LtsTrail *lts_session_get_trail(LtsSession *self) {
  return &self->trail;
}

const LtsWorkspace *lts_session_get_workspace(LtsSession *self) {
  return self->workspace;
}

LtsActivity *lts_session_get_activity(LtsSession *self) {
  return self->activity;
}

LtsScene *lts_session_get_scene(LtsSession *self) {
  return self->workspace->scene;
}

LtsScene *lts_session_get_baseline(LtsSession *self) {
  return self->baseline;
}

void lts_session_close(LtsSession *self) {
  lts_activity_abandon(self->activity);
  lts_job_cancel(&self->checking);
  lts_job_cancel(&self->loading);
  lts_job_cancel(&self->loading_baseline);
  lts_job_cancel(&self->forecasting);
}

static void finalize(GObject *object) {
  LtsSession *self = LTS_SESSION(object);
  g_clear_pointer(&self->what_if, lts_what_if_free);
  g_clear_pointer(&self->inline_tallies, g_array_unref);
  g_clear_pointer(&self->baseline, lts_scene_unref);
  g_clear_pointer(&self->health, lts_profile_health_free);
  g_free(self->profile);
  lts_settings_free(self->settings);
  lts_workspace_free(self->workspace);
  g_object_unref(self->activity);
  G_OBJECT_CLASS(lts_session_parent_class)->finalize(object);
}

static void lts_session_class_init(LtsSessionClass *class) {
  static const char *const names[] = {"changed", "failed", "news"};
  const GType types[] = {G_TYPE_UINT, G_TYPE_ERROR, G_TYPE_STRING};
  G_OBJECT_CLASS(class)->finalize = finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new(names[i], LTS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, types[i]);
}

static void lts_session_init(LtsSession *self) {
  self->activity = g_object_new(LTS_TYPE_ACTIVITY, NULL);
}

LtsSession *lts_session_new(LtsWorkspace *workspace) {
  LtsSession *self = g_object_new(LTS_TYPE_SESSION, NULL);
  self->workspace = workspace;
  self->settings = lts_settings_copy(workspace->recorded);
  move_to_run(self, NULL, TRUE);
  load_usual_baseline(self);
  return self;
}
