/* The run on show and its baseline. The knobs and the profile follow when the run changes. Every
 * few seconds the session looks for changed inputs, and for runs that others add and delete. */
#include "core/base/format.h"
#include "core/base/i18n.h"
#include "ui/session/session.h"

#define POLL_SECONDS 3

typedef struct {
  gint64 run;
  gboolean adopt;
  gboolean keeps_baseline;
} Loading;

static gpointer load(LtsJob *job, GError **error) {
  gint64 run = ((const Loading *)job->input)->run;
  gboolean is_baseline = job->baseline && job->baseline->run->info->id == run;
  gboolean is_on_show = job->scene && job->scene->run->info->id == run;
  return lts_workspace_load(job->path, job->target, run,
                            is_baseline && !is_on_show ? job->baseline : job->scene, error);
}

static void start_loading(LtsSession *self, const LtsJobKind *kind, Loading loading) {
  lts_job_start(lts_session_new_job(self, self, kind, g_memdup2(&loading, sizeof loading)));
}

static void set_baseline(LtsSession *self, LtsScene *scene) {
  if (scene)
    lts_scene_ref(scene);
  g_clear_pointer(&self->baseline, lts_scene_unref);
  self->baseline = scene;
}

static void take_baseline(gpointer self, LtsJob *job) {
  if (job->error) {
    lts_session_fail(self, job->error);
    return;
  }
  set_baseline(self, ((LtsWorkspace *)job->result)->scene);
  lts_session_emit(self, LTS_CHANGED_BASELINE);
}

static const LtsJobKind loading_baseline = {load, take_baseline, LTS_JOB_PLAIN,
                                            (GDestroyNotify)lts_workspace_free};

void lts_session_choose_baseline(LtsSession *self, gint64 run, gboolean pin) {
  self->baseline_is_pinned = pin;
  start_loading(self, &loading_baseline, (Loading){run});
}

static void load_usual_baseline(LtsSession *self) {
  const LtsScene *scene = self->workspace->scene;
  gint64 previous = scene ? lts_workspace_find_baseline(self->workspace, scene->run->info->id) : 0;
  self->baseline_is_pinned = FALSE;
  set_baseline(self, NULL);
  if (previous)
    start_loading(self, &loading_baseline, (Loading){previous});
}

/* A failure is not shown: the view that needs them meets it too, and says so. */
static gpointer read_decisions(LtsJob *job, GError **error) {
  return (gpointer)lts_decision_table_read(*(LtsDecisionTable **)job->input, job->store,
                                           job->scene->run->info->row, LTS_DECISIONS_INLINES,
                                           job->cancellable, error);
}

/* A million take SQLite a second, which nobody should have to wait for. */
static void read_decisions_ahead(LtsSession *self) {
  static const LtsJobKind kind = {read_decisions, NULL, LTS_JOB_READS | LTS_JOB_FOLLOWS};
  lts_jobs_cancel(self, &kind);
  g_clear_pointer(&self->decisions, lts_decision_table_unref);
  if (!self->workspace->scene)
    return;
  self->decisions = lts_decision_table_new();
  LtsJob *job = lts_session_new_job(self, self, &kind,
                                    g_memdup2(&self->decisions, sizeof(LtsDecisionTable *)));
  lts_job_keep(job, lts_decision_table_ref(self->decisions), lts_decision_table_unref);
  lts_job_start(job);
}

/* Carries the baseline, the selection and the knobs over from `old`. It is NULL before the first
 * run, and the new scene is NULL once the last run has been deleted. */
static void move_to_run(LtsSession *self, LtsScene *old, Loading loading) {
  LtsScene *scene = self->workspace->scene;
  if (old && scene)
    lts_trail_translate(&self->trail, old->index, scene->index);
  else
    self->trail = (LtsTrail){0};
  if (old && old->run->info->status == LTS_RUN_DONE && !self->baseline_is_pinned &&
      !loading.keeps_baseline) {
    lts_jobs_cancel(self, &loading_baseline);
    set_baseline(self, old);
  }
  if (scene && self->trail.n_stops == 0)
    lts_trail_push(&self->trail, lts_selection_of_symbol(lts_scene_suggest_symbol(scene)));
  if (loading.adopt) {
    g_clear_pointer(&self->settings, lts_settings_free);
    self->settings = lts_settings_copy(lts_session_get_run_settings(self));
  }
  self->inputs_changed = FALSE;
  lts_jobs_cancel(self, &lts_forecasting);
  lts_clear_aside(&self->what_if, lts_forecast_free);
  lts_session_read_turns(self);
  read_decisions_ahead(self);
  lts_session_forecast(self);
  lts_session_check_profile(self);
}

static gboolean is_deleted(LtsSession *self, const LtsScene *scene) {
  return scene && !lts_workspace_has_run(self->workspace, scene->run->info->id);
}

static void take_workspace(gpointer owner, LtsJob *job) {
  LtsSession *self = owner;
  const Loading *loading = job->input;
  if (job->error) {
    lts_session_fail(self, job->error);
    return;
  }
  gboolean was_tweaked = lts_session_is_tweaked(self);
  g_autoptr(LtsWorkspace) old = self->workspace;
  self->workspace = g_steal_pointer(&job->result);
  LtsChange changes =
      LTS_CHANGED_HISTORY | (old->trusted != self->workspace->trusted ? LTS_CHANGED_TRUST : 0);
  gboolean is_lost = is_deleted(self, old->scene);
  if (is_lost)
    lts_session_tell(self, _("Run %s has been deleted"),
                     lts_format_count(old->scene->run->info->id).text);
  if (self->workspace->scene != old->scene) {
    move_to_run(
        self, old->scene,
        (Loading){.adopt = loading->adopt || (is_lost && !was_tweaked), loading->keeps_baseline});
    changes = LTS_CHANGED_ALL;
  }
  if (is_deleted(self, self->baseline) || (!old->scene && self->workspace->scene)) {
    load_usual_baseline(self);
    changes |= LTS_CHANGED_BASELINE;
  }
  lts_session_emit(self, changes);
}

static const LtsJobKind loading_run = {load, take_workspace, LTS_JOB_PLAIN,
                                       (GDestroyNotify)lts_workspace_free};

void lts_session_show_run(LtsSession *self, gint64 run, gboolean adopt) {
  start_loading(self, &loading_run, (Loading){run, adopt});
}

void lts_session_replace_run(LtsSession *self, gint64 run, gboolean adopt) {
  start_loading(self, &loading_run, (Loading){run, adopt, .keeps_baseline = TRUE});
}

void lts_session_reload(LtsSession *self) {
  const LtsScene *scene = self->workspace->scene;
  if (!lts_jobs_are_running(self, &loading_run))
    lts_session_show_run(self, scene ? scene->run->info->id : LTS_LATEST_RUN, !scene);
}

typedef struct {
  gboolean checks_inputs;
  gboolean inputs_changed;
  gint64 tuning; /* The latest session. */
} Poll;

/* The result is the history. */
static gpointer poll_workspace(LtsJob *job, GError **error) {
  Poll *poll = job->input;
  if (poll->checks_inputs) {
    g_autoptr(LtsRecipe) recipe = lts_engine_load_recipe(job->store, FALSE, error);
    g_autoptr(LtsCache) cache = recipe ? lts_cache_open(error) : NULL;
    if (!cache)
      return NULL;
    poll->inputs_changed = !lts_snapshot_is_current(recipe, job->scene->run->inputs, cache);
  }
  poll->tuning = lts_store_find_tuning(job->store).session;
  return lts_store_list_runs(job->store, error);
}

/* A failure is not shown: whatever the user does next meets it too, and says so. */
static void take_poll(gpointer owner, LtsJob *job) {
  LtsSession *self = owner;
  const GPtrArray *history = job->result, *known = self->workspace->history;
  if (!history || job->scene != self->workspace->scene)
    return;
  self->inputs_changed = ((const Poll *)job->input)->inputs_changed;
  lts_session_emit(self, LTS_CHANGED_INPUTS);
  gboolean is_alike = history->len == known->len &&
                      ((const Poll *)job->input)->tuning == self->workspace->tuning.session;
  for (guint i = 0; is_alike && i < history->len; i++) {
    const LtsRunInfo *a = history->pdata[i], *b = known->pdata[i];
    is_alike = a->id == b->id && a->status == b->status;
  }
  if (!is_alike)
    lts_session_reload(self);
}

static gboolean start_poll(gpointer data) {
  static const LtsJobKind kind = {poll_workspace, take_poll, LTS_JOB_READS,
                                  (GDestroyNotify)g_ptr_array_unref};
  LtsSession *self = data;
  const LtsScene *scene = self->workspace->scene;
  /* An earlier run is looked at for what it was. */
  Poll poll = {self->workspace->trusted && scene &&
               scene->run->info->id >= lts_workspace_find_current_run(self->workspace)};
  if (!self->activity->job && !lts_jobs_are_running(self, &kind))
    lts_job_start(lts_session_new_job(self, self, &kind, g_memdup2(&poll, sizeof poll)));
  return G_SOURCE_CONTINUE;
}

LtsSession *lts_session_new(LtsWorkspace *workspace) {
  LtsSession *self = g_object_new(LTS_TYPE_SESSION, NULL);
  self->workspace = workspace;
  self->settings = lts_settings_copy(workspace->recorded);
  g_signal_connect_object(self->activity, "changed", G_CALLBACK(lts_session_follow_build), self,
                          G_CONNECT_SWAPPED);
  move_to_run(self, NULL, (Loading){.adopt = TRUE});
  load_usual_baseline(self);
  self->timer = g_timeout_add_seconds(POLL_SECONDS, start_poll, self);
  return self;
}
