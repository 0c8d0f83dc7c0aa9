#include "core/base/i18n.h"
#include "ui/session/session-private.h"

G_DEFINE_FINAL_TYPE(LtsSession, lts_session, G_TYPE_OBJECT)

enum {
  CHANGED,
  FAILED,
  MESSAGE,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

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
  g_signal_emit(self, signals[MESSAGE], 0, text);
}

void lts_session_report_saving(LtsSession *self, const char *path, const GError *error) {
  g_autofree char *name = g_path_get_basename(path);
  if (error)
    lts_session_fail(self, error);
  else
    lts_session_tell(self, _("Saved %s"), name);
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

void lts_session_start_build(LtsSession *self, const char *title, gpointer owner,
                             const LtsActivityKind *kind, gpointer state) {
  lts_activity_start_build(self->activity, title, owner, kind, state, self->workspace->path,
                           self->settings);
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
  g_clear_pointer(&self->what_if, lts_forecast_free);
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
  static const char *const names[] = {"changed", "failed", "message"};
  const GType types[] = {G_TYPE_UINT, G_TYPE_ERROR, G_TYPE_STRING};
  G_OBJECT_CLASS(class)->finalize = finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new(names[i], LTS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, types[i]);
}

static void lts_session_init(LtsSession *self) {
  self->activity = g_object_new(LTS_TYPE_ACTIVITY, NULL);
}
