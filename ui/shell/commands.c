#include "ui/shell/commands.h"

#include "core/base/shell.h"
#include "core/engine/subprocess.h"
#include "core/playground/compile.h"
#include "ui/shell/exports.h"
#include "ui/shell/live.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

#define SESSION_KEY "lts-session"

/* Each action's data is the widget. */
static LtsSession *get_session(gpointer widget) {
  return g_object_get_data(widget, SESSION_KEY);
}

typedef struct {
  gboolean fresh;
  gint64 run;
} Rebuilding;

static gpointer build(LtsJob *job, GError **error) {
  Rebuilding *rebuilding = job->input;
  if (job->module != LTS_NONE)
    job->build.first_module = lts_scene_get_module_name(job->scene, job->module);
  job->build.fresh = rebuilding->fresh;
  rebuilding->run = lts_build_in_subprocess(job->store, &job->build, job->cancellable, error);
  return rebuilding->run ? rebuilding : NULL;
}

static void show_build(gpointer session, LtsJob *job) {
  if (job->result)
    lts_session_show_run(session, ((const Rebuilding *)job->result)->run, FALSE);
  else
    lts_session_reload(session);
  if (job->error)
    lts_session_fail(session, job->error);
  else if (!job->result && lts_settings_are_equal(job->settings, LTS_SESSION(session)->settings))
    lts_session_tell(session, "%s", _("The build was cancelled"));
}

static void rebuild(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  static const LtsJobKind kind = {build, show_build, LTS_JOB_BUILDS | LTS_JOB_REBUILDS};
  LtsSession *session = get_session(widget);
  if (!session->workspace->trusted) {
    gtk_widget_activate_action(widget, "session.trust", NULL);
    return;
  }
  /* A number that is still being typed counts. */
  GtkRoot *root = gtk_widget_get_root(widget);
  GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
  GtkWidget *number = focus ? gtk_widget_get_ancestor(focus, GTK_TYPE_SPIN_BUTTON) : NULL;
  if (number)
    gtk_spin_button_update(GTK_SPIN_BUTTON(number));
  Rebuilding input = {g_str_equal(g_action_get_name(G_ACTION(action)), "build-afresh")};
  /* A playground's editor saves first, and shows errors at their lines. */
  if (gtk_widget_activate_action(widget, "workbench.compile", "b", input.fresh))
    return;
  lts_activity_start(session->activity, _("Building"),
                     lts_session_new_job(session, session, &kind, g_memdup2(&input, sizeof input)));
}

static gpointer remember_trust(LtsJob *job, GError **error) {
  return lts_playground_load_recipe(job->store, TRUE, error);
}

static void show_trust(gpointer session, LtsJob *job) {
  if (job->error)
    lts_session_fail(session, job->error);
  else
    lts_session_reload(session);
}

static void on_consent(LtsSession *session) {
  static const LtsJobKind kind = {remember_trust, show_trust, LTS_JOB_READS,
                                  (GDestroyNotify)lts_recipe_free};
  lts_job_start(lts_session_new_job(session, session, &kind, NULL));
}

static void trust(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  LtsSession *session = get_session(widget);
  const LtsRecipe *recipe = session->workspace->recipe;
  g_autofree char *arguments = lts_shell_join((const char *const *)recipe->arguments);
  g_autofree char *own = lts_playground_dup_commands(recipe);
  g_autofree char *link = g_strdup_printf("cd %s\n%s%sld.lld %s", recipe->directory, own ? own : "",
                                          own ? "\n" : "", arguments);
  AdwMessageDialog *dialog = lts_dialog_new(
      widget, _("Trust This Workspace?"),
      own ? _("It comes from another user or machine. Building runs the commands below, and their "
              "flags can load plugins that do anything that you can.")
          : _("Another user or machine recorded it. Building runs the link below, and a "
              "link can load plugins that do anything that you can."),
      link);
  adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "trust", _("_Trust"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "trust", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "close");
  lts_connect(dialog, "response::trust", G_CALLBACK(on_consent), session);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void show_bisect(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  lts_session_look(get_session(widget), &(LtsLook){"tune", "bisect"});
}

static void revert(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  LtsSession *session = get_session(widget);
  lts_session_set_settings(session, lts_session_get_run_settings(session));
}

static void assign(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  g_autofree const char **assignments = g_variant_get_bytestring_array(parameter, NULL);
  for (const char **assignment = assignments; *assignment; assignment++)
    lts_session_assign(get_session(widget), *assignment);
}

static void select_place(GSimpleAction *action, GVariant *place, gpointer widget) {
  LtsSelection selection;
  g_variant_get(place, "(uuu)", &selection.symbol, &selection.caller, &selection.module);
  lts_session_select(get_session(widget), selection);
}

static void go_back(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  lts_session_travel(get_session(widget), -1);
}

static void go_forward(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  lts_session_travel(get_session(widget), 1);
}

static void show_warnings(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  LtsSession *session = get_session(widget);
  g_autofree char *message = g_strjoin("\n", _("LLVM and lld said this during the latest build:"),
                                       session->activity->warnings->str, NULL);
  lts_dialog_tell(widget, _("Warnings"), message);
}

static void use_profile(gpointer widget, const char *const *paths) {
  lts_session_set_profile(get_session(widget), paths[0]);
}

static void choose_profile(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  lts_choose_files(widget, LTS_CHOOSE_FILE, _("The Profile That It Was Compiled With"), NULL,
                   use_profile);
}

static void enable(GActionMap *actions, const char *name, gboolean enabled) {
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, name)), enabled);
}

static void follow_trail(GActionMap *actions, LtsChange changes, LtsSession *session) {
  enable(actions, "back", lts_trail_can_move(&session->trail, -1));
  enable(actions, "forward", lts_trail_can_move(&session->trail, 1));
}

static void follow_activity(GActionMap *actions, LtsActivity *activity) {
  enable(actions, "rebuild", !activity->job);
  enable(actions, "build-afresh", !activity->job);
}

GActionMap *lts_commands_install(GtkWidget *widget, LtsSession *session) {
  static const GActionEntry entries[] = {
      {"rebuild", rebuild},
      {"build-afresh", rebuild},
      {"trust", trust},
      {"bisect", show_bisect},
      {"revert", revert},
      {"assign", assign, "aay"},
      {"select", select_place, "(uuu)"},
      {"back", go_back},
      {"forward", go_forward},
      {"warnings", show_warnings},
      {"profile", choose_profile},
  };
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  GActionMap *actions = G_ACTION_MAP(group);
  g_object_set_data(G_OBJECT(widget), SESSION_KEY, session);
  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), widget);
  lts_exports_install(actions, widget, session);
  lts_live_install(actions, widget, session);
  lts_connect(session, "changed", G_CALLBACK(follow_trail), actions);
  lts_connect(session->activity, "changed", G_CALLBACK(follow_activity), actions);
  follow_trail(actions, LTS_CHANGED_ALL, session);
  gtk_widget_insert_action_group(widget, "session", G_ACTION_GROUP(group));
  return actions;
}
