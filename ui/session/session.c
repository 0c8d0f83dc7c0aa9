#include "ui/session/session.h"

#include "ui/widgets/widgets.h"

G_DEFINE_FINAL_TYPE(LtsSession, lts_session, G_TYPE_OBJECT)

void lts_session_emit(LtsSession *self, LtsChange changes) {
  g_signal_emit_by_name(self, "changed", changes);
}

void lts_session_fail(LtsSession *self, const GError *error) {
  g_signal_emit_by_name(self, "failed", error);
}

void lts_session_tell(LtsSession *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_signal_emit_by_name(self, "message", text);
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

void lts_session_look(LtsSession *self, const LtsLook *look) {
  g_autoptr(LtsLook) former = self->look;
  self->look = lts_look_copy(look);
  lts_session_emit(self, LTS_CHANGED_LOOK);
}

void lts_session_travel(LtsSession *self, int step) {
  if (!lts_trail_can_move(&self->trail, step))
    return;
  self->trail.position += step;
  lts_session_emit(self, LTS_CHANGED_SELECTION);
}

static LtsScene *keep_scene(LtsJob *job, LtsScene *scene) {
  return scene ? lts_job_keep(job, lts_scene_ref(scene), lts_scene_unref) : NULL;
}

LtsJob *lts_session_new_job(LtsSession *self, gpointer owner, const LtsJobKind *kind,
                            gpointer input) {
  LtsJob *job = lts_job_new(owner, kind, input);
  job->path = lts_job_keep(job, g_strdup(self->workspace->path), g_free);
  job->target = lts_job_keep(job, g_strdup(self->workspace->target), g_free);
  job->scene = keep_scene(job, self->workspace->scene);
  job->baseline = keep_scene(job, self->baseline);
  job->selection = lts_session_get_selection(self);
  job->module = lts_session_get_module(self);
  job->settings = lts_job_keep(job, lts_settings_copy(self->settings), lts_settings_free);
  return job;
}

LtsScene *lts_session_get_scene(LtsSession *self) {
  return self->workspace->scene;
}

void lts_session_close(LtsSession *self) {
  g_clear_handle_id(&self->timer, g_source_remove);
  lts_activity_abandon(self->activity);
  lts_jobs_cancel(self, NULL);
}

static void finalize(GObject *object) {
  LtsSession *self = LTS_SESSION(object);
  g_clear_pointer(&self->what_if, lts_forecast_free);
  g_clear_pointer(&self->turns, lts_turns_unref);
  g_clear_pointer(&self->decisions, lts_decision_table_unref);
  g_clear_pointer(&self->baseline, lts_scene_unref);
  g_clear_pointer(&self->health, lts_profile_health_free);
  g_free(self->profile);
  g_free(self->text_sizes);
  g_array_unref(self->compiled);
  g_clear_pointer(&self->look, lts_look_free);
  lts_settings_free(self->settings);
  lts_workspace_free(self->workspace);
  g_object_unref(self->activity);
  G_OBJECT_CLASS(lts_session_parent_class)->finalize(object);
}

static void lts_session_class_init(LtsSessionClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  lts_signal_new(class, "changed", G_TYPE_UINT);
  lts_signal_new(class, "failed", G_TYPE_ERROR);
  lts_signal_new(class, "message", G_TYPE_STRING);
}

static void lts_session_init(LtsSession *self) {
  self->activity = g_object_new(LTS_TYPE_ACTIVITY, NULL);
  self->compiled = g_array_new(FALSE, FALSE, sizeof(LtsCompiled));
}
