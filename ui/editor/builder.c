#include "ui/editor/builder.h"

#include "core/engine/subprocess.h"
#include "core/playground/compile.h"
#include "core/playground/rebuild.h"
#include "ui/widgets/widgets.h"

G_DEFINE_FINAL_TYPE(LtsBuilder, lts_builder, G_TYPE_OBJECT)

typedef struct {
  LtsErrand errand;
  gboolean is_tweaked;
  GString *printed;
  gboolean is_compiled;
  gboolean matches;
  gboolean adopts; /* The link flags have turned a knob. */
  gint64 run;
} Work;

static void note_warning(const char *message, gpointer job) {
  g_string_append_printf(((Work *)((LtsJob *)job)->input)->printed, "%s\n", message);
}

static gpointer do_errand(LtsJob *job, GError **error) {
  Work *work = job->input;
  const LtsRun *shown = job->scene ? job->scene->run : NULL;
  LtsBuild build = job->build;
  build.warn = note_warning;
  build.data = job;
  g_autoptr(LtsRecipe) recipe =
      lts_playground_update(job->store, FALSE, &build, job->cancellable, error);
  if (!recipe)
    return NULL;
  work->is_compiled = TRUE;
  work->matches = shown && lts_playground_matches(recipe, shown);
  if (work->errand == LTS_ERRAND_CHECK || (work->errand == LTS_ERRAND_DRAFT && work->matches))
    return work;
  work->adopts = shown && lts_playground_follow_link(job->settings, shown->recipe, recipe);
  build.recipe = recipe;
  build.settings = job->settings;
  build.fresh = work->errand == LTS_ERRAND_BUILD_AFRESH;
  build.label = work->errand == LTS_ERRAND_DRAFT ? LTS_DRAFT_LABEL : NULL;
  work->run = lts_build_in_subprocess(job->store, &build, job->cancellable, error);
  return work->run ? work : NULL;
}

static gint64 get_id(const LtsScene *scene) {
  return scene ? scene->run->info->id : 0;
}

static gpointer prune(LtsJob *job, GError **error) {
  return lts_drafts_delete(job->store, get_id(job->scene), get_id(job->baseline), error) ? job
                                                                                         : NULL;
}

static void resume(LtsBuilder *self);

/* What stays after a failure goes the next time. */
static void take_pruning(gpointer self, LtsJob *job) {
  lts_session_reload(LTS_BUILDER(self)->session);
  resume(self);
}

static const LtsJobKind pruning = {prune, take_pruning, LTS_JOB_READS};

static void start_pruning(LtsBuilder *self) {
  lts_job_start(lts_session_new_job(self->session, self, &pruning, NULL));
}

static void read_messages(LtsBuilder *self, const Work *work, const GError *error) {
  GPtrArray *found = self->diagnostics;
  g_ptr_array_set_size(found, 0);
  g_string_printf(self->printed, "%s%s%s", error ? error->message : "", error ? "\n" : "",
                  work->printed->str);
  const char *folder = self->session->workspace->recipe->directory;
  if (error)
    lts_diagnostics_add_failure(found, error, folder);
  lts_diagnostics_parse(found, work->printed->str, folder);
}

static void take_errand(gpointer owner, LtsJob *job) {
  LtsBuilder *self = owner;
  LtsSession *session = self->session;
  const Work *work = job->input;
  gboolean is_cancelled = g_cancellable_is_cancelled(job->cancellable);
  gboolean has_linked = work->is_compiled && work->errand > LTS_ERRAND_CHECK;
  /* A check does not link, so it knows no better than a link that failed. */
  gboolean is_news = !self->link_failed || !work->is_compiled || has_linked || work->matches;
  /* It may have ended just as it was cancelled, and its run would replace a lesson's next step. */
  gint64 run = is_cancelled ? 0 : work->run;
  gboolean is_outdated = job->result && !run && job->scene != lts_session_get_scene(session);
  if (is_cancelled || is_outdated) {
    self->fit = LTS_FIT_UNKNOWN;
  } else if (is_news) {
    read_messages(self, work, job->error);
    self->link_failed = has_linked && job->error;
    self->fit = job->error                   ? LTS_FIT_BROKEN
                : work->run || work->matches ? LTS_FIT_CURRENT
                                             : LTS_FIT_OTHER;
  }
  self->awaited = run;
  /* The next draft takes the place of one, and so does a build that only makes it last. */
  if (run && job->scene && lts_run_is_draft(job->scene->run->info) &&
      (work->errand == LTS_ERRAND_DRAFT || !work->is_tweaked))
    lts_session_replace_run(session, run, work->adopts);
  else if (run)
    lts_session_show_run(session, run, work->adopts);
  else if (has_linked && (is_cancelled || job->error))
    start_pruning(self);
  if ((is_cancelled && work->is_compiled) || is_outdated)
    lts_builder_ask(self, LTS_ERRAND_CHECK);
  g_signal_emit_by_name(self, "changed", job->error && work->errand >= LTS_ERRAND_BUILD);
  resume(self);
}

static const LtsJobKind errand_kind = {do_errand, take_errand, LTS_JOB_READS | LTS_JOB_REBUILDS};

static void free_text(GString *text) {
  g_string_free(text, TRUE);
}

static gboolean start_errand(gpointer data) {
  LtsBuilder *self = data;
  LtsSession *session = self->session;
  self->idle = 0;
  if (!self->wanted || self->awaited || session->activity->job || !session->workspace->trusted ||
      lts_jobs_are_running(self, NULL))
    return G_SOURCE_REMOVE;
  Work work = {self->wanted, lts_session_is_tweaked(session), g_string_new(NULL)};
  LtsJob *job = lts_session_new_job(session, self, &errand_kind, g_memdup2(&work, sizeof work));
  lts_job_keep(job, work.printed, free_text);
  self->wanted = LTS_ERRAND_NONE;
  if (work.errand == LTS_ERRAND_CHECK)
    lts_job_start(job);
  else
    lts_activity_start(session->activity, _("Building"), job);
  return G_SOURCE_REMOVE;
}

/* Later, since whoever ends a job may be about to show its run. */
static void resume(LtsBuilder *self) {
  if (self->wanted && !self->idle)
    self->idle = g_idle_add_full(G_PRIORITY_DEFAULT, start_errand, self, NULL);
}

void lts_builder_ask(LtsBuilder *self, LtsErrand errand) {
  self->wanted = MAX(self->wanted, errand);
  resume(self);
}

void lts_builder_note_edit(LtsBuilder *self) {
  self->link_failed = FALSE;
}

void lts_builder_stop(LtsBuilder *self) {
  const LtsJob *job = self->session->activity->job;
  if (job && job->owner == self)
    lts_activity_stop(self->session->activity);
  self->wanted = LTS_ERRAND_NONE;
  self->awaited = 0;
  self->link_failed = FALSE;
  g_clear_handle_id(&self->idle, g_source_remove);
}

void lts_builder_close(LtsBuilder *self) {
  g_signal_handlers_disconnect_by_data(self->session, self);
  g_signal_handlers_disconnect_by_data(self->session->activity, self);
  lts_builder_stop(self);
  lts_jobs_cancel(self, NULL);
}

static void on_session_changed(LtsBuilder *self, LtsChange changes) {
  if (changes & LTS_CHANGED_RUN) {
    gboolean is_own =
        self->awaited && self->awaited == get_id(lts_session_get_scene(self->session));
    self->awaited = 0;
    if (is_own) {
      start_pruning(self);
    } else {
      self->fit = self->fit == LTS_FIT_BROKEN ? LTS_FIT_BROKEN : LTS_FIT_UNKNOWN;
      lts_builder_ask(self, LTS_ERRAND_CHECK);
    }
  }
  resume(self);
}

static void on_session_failed(LtsBuilder *self) {
  self->awaited = 0;
  resume(self);
}

static void finalize(GObject *object) {
  LtsBuilder *self = LTS_BUILDER(object);
  g_clear_handle_id(&self->idle, g_source_remove);
  g_object_unref(self->session);
  g_ptr_array_unref(self->diagnostics);
  g_string_free(self->printed, TRUE);
  G_OBJECT_CLASS(lts_builder_parent_class)->finalize(object);
}

static void lts_builder_class_init(LtsBuilderClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  lts_signal_new(class, "changed", G_TYPE_BOOLEAN);
}

static void lts_builder_init(LtsBuilder *self) {
  self->diagnostics = lts_diagnostics_new();
  self->printed = g_string_new(NULL);
}

LtsBuilder *lts_builder_new(LtsSession *session) {
  LtsBuilder *self = g_object_new(LTS_TYPE_BUILDER, NULL);
  self->session = g_object_ref(session);
  lts_connect(session, "changed", G_CALLBACK(on_session_changed), self);
  lts_connect(session, "failed", G_CALLBACK(on_session_failed), self);
  lts_connect(session->activity, "changed", G_CALLBACK(resume), self);
  return self;
}
