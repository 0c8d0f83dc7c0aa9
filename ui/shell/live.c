#include "ui/shell/live.h"

#include "ui/widgets/widgets.h"

#define REST_MS 600
#define LIVE_KEY "lts-live"

typedef struct {
  GtkWidget *widget;
  LtsSession *session;
  gboolean is_on;
  gboolean is_owed;    /* A knob has moved since the latest build was started. */
  gboolean has_pinned; /* The baseline. */
  gint64 origin;       /* The run to pin once a build has taken its place, or 0. */
  guint timer;
} Live;

static Live *get_live(gpointer widget) {
  return g_object_get_data(widget, LIVE_KEY);
}

/* A rebuild of outdated values makes way, and anything else is waited for. All builds are held
 * against the run that they set out from. */
static void build(gpointer data) {
  Live *self = data;
  LtsSession *session = self->session;
  const LtsJob *job = session->activity->job;
  const LtsScene *scene = lts_session_get_scene(session);
  self->timer = 0;
  if (job && job->kind->flags & LTS_JOB_REBUILDS &&
      !lts_settings_are_equal(job->settings, session->settings))
    lts_activity_stop(session->activity);
  if (job || !gtk_widget_get_root(self->widget))
    return;
  self->is_owed = FALSE;
  if (!lts_session_is_tweaked(session))
    return;
  self->origin = scene && !session->baseline_is_pinned ? scene->run->info->id : 0;
  gtk_widget_activate_action(self->widget, "session.rebuild", NULL);
}

static void wait_for_rest(Live *self) {
  g_clear_handle_id(&self->timer, g_source_remove);
  if (self->is_on && self->is_owed)
    self->timer = g_timeout_add_once(REST_MS, build, self);
}

static void on_changed(GtkWidget *widget, LtsChange changes) {
  Live *self = get_live(widget);
  const LtsScene *baseline = self->session->baseline;
  if (changes & LTS_CHANGED_RUN && self->is_on && baseline &&
      baseline->run->info->id == self->origin) {
    lts_session_choose_baseline(self->session, self->origin, TRUE);
    self->has_pinned = TRUE;
    self->origin = 0;
  }
  if ((changes & LTS_CHANGED_SETTINGS && !(changes & LTS_CHANGED_RUN)) ||
      changes == (LTS_CHANGED_HISTORY | LTS_CHANGED_TRUST)) {
    self->is_owed = TRUE;
    wait_for_rest(self);
  }
}

static void on_activity(GtkWidget *widget, LtsActivity *activity) {
  if (!activity->job)
    wait_for_rest(get_live(widget));
}

static void on_toggled(GtkWidget *widget, GVariant *state, GSimpleAction *action) {
  Live *self = get_live(widget);
  const LtsScene *baseline = self->session->baseline;
  g_simple_action_set_state(action, state);
  self->is_on = self->is_owed = g_variant_get_boolean(state);
  if (self->has_pinned && baseline)
    lts_session_choose_baseline(self->session, baseline->run->info->id, FALSE);
  self->has_pinned = FALSE;
  wait_for_rest(self);
}

static void free_live(gpointer data) {
  Live *self = data;
  g_clear_handle_id(&self->timer, g_source_remove);
  g_free(self);
}

void lts_live_install(GActionMap *actions, GtkWidget *widget, LtsSession *session) {
  g_autoptr(GSimpleAction) action =
      g_simple_action_new_stateful("live", NULL, g_variant_new_boolean(FALSE));
  g_object_set_data_full(G_OBJECT(widget), LIVE_KEY,
                         g_memdup2(&(Live){widget, session}, sizeof(Live)), free_live);
  g_action_map_add_action(actions,
                          lts_connect(action, "change-state", G_CALLBACK(on_toggled), widget));
  lts_connect(session, "changed", G_CALLBACK(on_changed), widget);
  lts_connect(session->activity, "changed", G_CALLBACK(on_activity), widget);
}
