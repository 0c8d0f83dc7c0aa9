#include "ui/shell/notice.h"

#include "ui/widgets/widgets.h"

#define POLL_SECONDS 3

struct _LtsNotice {
  GtkBox parent;
  LtsSession *session;
  GtkWidget *label;
  GtkWidget *button;
  gboolean inputs_changed;
  guint timer;
  LtsJob job;
};

G_DEFINE_FINAL_TYPE(LtsNotice, lts_notice, GTK_TYPE_BOX)

typedef struct {
  char *path;
  LtsScene *scene; /* NULL if the inputs are not to be looked at. */
  gboolean inputs_changed;
  GPtrArray *history;
} Poll;

static gboolean are_alike(const GPtrArray *history, const GPtrArray *other) {
  gboolean alike = history->len == other->len;
  for (guint i = 0; alike && i < history->len; i++) {
    const LtsRunInfo *a = history->pdata[i], *b = other->pdata[i];
    alike = a->id == b->id && a->status == b->status;
  }
  return alike;
}

static void update(LtsNotice *self) {
  gboolean is_trusted = lts_session_get_workspace(self->session)->trusted;
  lts_label_set(self->label,
                is_trusted ? _("The link’s inputs have changed since this run.")
                           : _("This workspace comes from another user or machine. You can look "
                               "around; building needs your consent."));
  gtk_button_set_label(GTK_BUTTON(self->button), is_trusted ? _("Rebuild") : _("Review…"));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->button),
                                 is_trusted ? "session.rebuild" : "session.trust");
  gtk_widget_set_visible(GTK_WIDGET(self), !is_trusted || self->inputs_changed);
}

static gboolean poll_workspace(gpointer state, GCancellable *cancellable, GError **error) {
  Poll *job = state;
  g_autoptr(LtsStore) store = lts_store_open(job->path, LTS_STORE_EXISTING, error);
  job->history = store ? lts_store_list_runs(store, error) : NULL;
  if (!job->history || !job->scene)
    return job->history != NULL;
  g_autoptr(LtsRecipe) recipe = lts_engine_load_recipe(store, FALSE, error);
  g_autoptr(LtsCache) cache = recipe ? lts_cache_open(error) : NULL;
  job->inputs_changed = cache && !lts_snapshot_is_current(recipe, job->scene->run->inputs, cache);
  return cache != NULL;
}

/* A failure is not shown: whatever the user does next meets it too, and says so. */
static void take_poll(gpointer owner, gpointer state, const GError *error) {
  LtsNotice *self = owner;
  const Poll *job = state;
  if (error)
    return;
  self->inputs_changed = job->inputs_changed;
  update(self);
  if (!are_alike(job->history, lts_session_get_workspace(self->session)->history))
    lts_session_reload(self->session);
}

static void free_poll(gpointer state) {
  Poll *job = state;
  g_free(job->path);
  g_clear_pointer(&job->history, g_ptr_array_unref);
  g_clear_pointer(&job->scene, lts_scene_unref);
  g_free(job);
}

static gboolean on_timer(gpointer data) {
  static const LtsJobKind kind = {poll_workspace, take_poll, free_poll};
  LtsNotice *self = data;
  const LtsWorkspace *workspace = lts_session_get_workspace(self->session);
  if (self->job.running || lts_activity_is_busy(lts_session_get_activity(self->session)))
    return G_SOURCE_CONTINUE;
  /* An earlier run is looked at for what it was. */
  gboolean is_latest = workspace->scene && workspace->scene->run->info->id ==
                                               lts_workspace_find_run_before(workspace, G_MAXINT64);
  Poll job = {g_strdup(workspace->path),
              is_latest && workspace->trusted ? lts_scene_ref(workspace->scene) : NULL};
  lts_job_start(&self->job, self, &kind, g_memdup2(&job, sizeof job));
  return G_SOURCE_CONTINUE;
}

static void on_changed(LtsNotice *self, LtsChange changes) {
  if (changes & LTS_CHANGED_RUN) {
    lts_job_cancel(&self->job);
    self->inputs_changed = FALSE;
  }
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_TRUST))
    update(self);
}

static void root(GtkWidget *widget) {
  GTK_WIDGET_CLASS(lts_notice_parent_class)->root(widget);
  LTS_NOTICE(widget)->timer = g_timeout_add_seconds(POLL_SECONDS, on_timer, widget);
}

static void unroot(GtkWidget *widget) {
  g_clear_handle_id(&LTS_NOTICE(widget)->timer, g_source_remove);
  lts_job_cancel(&LTS_NOTICE(widget)->job);
  GTK_WIDGET_CLASS(lts_notice_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  g_object_unref(LTS_NOTICE(object)->session);
  G_OBJECT_CLASS(lts_notice_parent_class)->finalize(object);
}

static void lts_notice_class_init(LtsNoticeClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->root = root;
  GTK_WIDGET_CLASS(class)->unroot = unroot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_STATUS);
}

static void lts_notice_init(LtsNotice *self) {
  GtkWidget *bar = lts_widget_style(GTK_WIDGET(self), "notice");
  self->label = lts_add_filling(bar, lts_paragraph_new(NULL, NULL));
  self->button = lts_add(bar, lts_button_new("", NULL));
}

GtkWidget *lts_notice_new(LtsSession *session) {
  LtsNotice *self = g_object_new(LTS_TYPE_NOTICE, NULL);
  self->session = g_object_ref(session);
  g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  update(self);
  return GTK_WIDGET(self);
}
