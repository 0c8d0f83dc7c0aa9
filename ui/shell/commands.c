#include "ui/shell/commands.h"

#include "core/base/shell.h"
#include "core/engine/subprocess.h"
#include "core/report/flags.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

struct _LtsCommands {
  GSimpleActionGroup parent;
  GtkWidget *widget;
  LtsSession *session;
  LtsJob trusting;
};

G_DEFINE_FINAL_TYPE(LtsCommands, lts_commands, G_TYPE_SIMPLE_ACTION_GROUP)

#define SESSION_KEY "lts-session"

typedef struct {
  char *first_module;
  gboolean fresh;
  gint64 run;
} Rebuilding;

static gboolean build(gpointer state, LtsStore *store, LtsBuild *request, GCancellable *cancellable,
                      GError **error) {
  Rebuilding *job = state;
  request->first_module = job->first_module;
  request->fresh = job->fresh;
  job->run = lts_build_in_subprocess(store, request, cancellable, error);
  return job->run != 0;
}

static void show_build(gpointer session, gpointer state, gboolean finished, const GError *error) {
  if (finished)
    lts_session_show_run(session, ((Rebuilding *)state)->run, FALSE);
  else
    lts_session_reload(session);
  if (error)
    lts_session_fail(session, error);
  else if (!finished)
    lts_session_tell(session, "%s", _("The build was cancelled"));
}

static void free_rebuilding(gpointer state) {
  Rebuilding *job = state;
  g_free(job->first_module);
  g_free(job);
}

static void rebuild(GSimpleAction *action, GVariant *parameter, gpointer data) {
  static const LtsActivityKind kind = {build, show_build, free_rebuilding};
  LtsCommands *self = data;
  LtsSession *session = self->session;
  const LtsWorkspace *workspace = lts_session_get_workspace(session);
  if (!workspace->trusted) {
    g_action_group_activate_action(data, "trust", NULL);
    return;
  }
  /* A number that is still being typed counts. */
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(self->widget));
  GtkWidget *number = focus ? gtk_widget_get_ancestor(focus, GTK_TYPE_SPIN_BUTTON) : NULL;
  if (number)
    gtk_spin_button_update(GTK_SPIN_BUTTON(number));
  LtsModuleId module = lts_session_get_module(session);
  Rebuilding job = {
      module == LTS_NONE ? NULL : g_strdup(lts_scene_get_module_name(workspace->scene, module)),
      g_str_equal(g_action_get_name(G_ACTION(action)), "build-afresh")};
  lts_session_start_build(session, _("Building"), session, &kind, g_memdup2(&job, sizeof job));
}

static gboolean remember_trust(gpointer path, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, error);
  g_autoptr(LtsRecipe) recipe = store ? lts_engine_load_recipe(store, TRUE, error) : NULL;
  return recipe != NULL;
}

static void show_trust(gpointer self, gpointer path, const GError *error) {
  if (error)
    lts_session_fail(LTS_COMMANDS(self)->session, error);
  else
    lts_session_reload(LTS_COMMANDS(self)->session);
}

static void on_consent(LtsCommands *self) {
  static const LtsJobKind kind = {remember_trust, show_trust, g_free};
  lts_job_start(&self->trusting, self, &kind,
                g_strdup(lts_session_get_workspace(self->session)->path));
}

static void trust(GSimpleAction *action, GVariant *parameter, gpointer data) {
  LtsCommands *self = data;
  const LtsRecipe *recipe = lts_session_get_workspace(self->session)->recipe;
  g_autofree char *arguments = lts_shell_join((const char *const *)recipe->arguments);
  g_autofree char *link = g_strdup_printf("cd %s\nld.lld %s", recipe->directory, arguments);
  AdwMessageDialog *dialog =
      lts_dialog_new(self->widget, _("Trust This Workspace?"),
                     _("Another user or machine recorded it. Building runs the link below, and a "
                       "link can load plugins that do anything that you can."),
                     link);
  adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "trust", _("_Trust"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "trust", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "close");
  g_signal_connect_object(dialog, "response::trust", G_CALLBACK(on_consent), self,
                          G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void copy_flags(GSimpleAction *action, GVariant *name, gpointer data) {
  LtsCommands *self = data;
  LtsBuildSystem system = LTS_FOR_CLANG;
  while (!g_str_equal(lts_build_system_names[system], g_variant_get_string(name, NULL)))
    system++;
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsLinkFlags) flags =
      lts_link_flags_new(lts_session_get_workspace(self->session)->recipe,
                         lts_session_get_settings(self->session), system, &error);
  if (!flags) {
    lts_session_fail(self->session, error);
    return;
  }
  g_autofree char *obstacle = lts_link_flags_dup_obstacle(flags);
  if (flags->flags[0]) {
    gdk_clipboard_set_text(gtk_widget_get_clipboard(self->widget), g_strchomp(flags->text));
    lts_session_tell(self->session, "%s", _("Copied the link flags"));
  } else if (!obstacle) {
    lts_session_tell(self->session, "%s", _("No flags to copy: every knob is as recorded"));
  }
  if (obstacle)
    lts_dialog_tell(self->widget, _("Flags Alone Are Not Enough"), obstacle);
}

static void revert(GSimpleAction *action, GVariant *parameter, gpointer data) {
  LtsSession *session = LTS_COMMANDS(data)->session;
  lts_session_set_settings(session, lts_session_get_run_settings(session));
}

static void assign(GSimpleAction *action, GVariant *parameter, gpointer self) {
  g_autofree const char **assignments = g_variant_get_bytestring_array(parameter, NULL);
  for (const char **assignment = assignments; *assignment; assignment++)
    lts_session_assign(LTS_COMMANDS(self)->session, *assignment);
}

static void select_place(GSimpleAction *action, GVariant *place, gpointer self) {
  LtsSelection selection;
  g_variant_get(place, "(uuu)", &selection.symbol, &selection.caller, &selection.module);
  lts_session_select(LTS_COMMANDS(self)->session, selection);
}

static void go_back(GSimpleAction *action, GVariant *parameter, gpointer self) {
  lts_session_travel(LTS_COMMANDS(self)->session, -1);
}

static void go_forward(GSimpleAction *action, GVariant *parameter, gpointer self) {
  lts_session_travel(LTS_COMMANDS(self)->session, 1);
}

static void show_warnings(GSimpleAction *action, GVariant *parameter, gpointer data) {
  LtsCommands *self = data;
  g_autofree char *message =
      g_strjoin("\n", _("LLVM and lld said this during the latest build:"),
                lts_activity_get_warnings(lts_session_get_activity(self->session)), NULL);
  lts_dialog_tell(self->widget, _("Warnings"), message);
}

static void use_profile(gpointer widget, const char *const *paths) {
  lts_session_set_profile(g_object_get_data(widget, SESSION_KEY), paths[0]);
}

static void choose_profile(GSimpleAction *action, GVariant *parameter, gpointer self) {
  lts_choose_files(LTS_COMMANDS(self)->widget, LTS_CHOOSE_FILE,
                   _("The Profile That It Was Compiled With"), NULL, use_profile);
}

static void enable(LtsCommands *self, const char *name, gboolean enabled) {
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name)),
                              enabled);
}

static void update(LtsCommands *self) {
  const LtsTrail *trail = lts_session_get_trail(self->session);
  enable(self, "back", lts_trail_can_move(trail, -1));
  enable(self, "forward", lts_trail_can_move(trail, 1));
  gboolean is_idle = !lts_activity_is_busy(lts_session_get_activity(self->session));
  enable(self, "rebuild", is_idle);
  enable(self, "build-afresh", is_idle);
}

static void finalize(GObject *object) {
  g_object_unref(LTS_COMMANDS(object)->session);
  G_OBJECT_CLASS(lts_commands_parent_class)->finalize(object);
}

static void lts_commands_class_init(LtsCommandsClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void lts_commands_init(LtsCommands *self) {
  static const GActionEntry entries[] = {
      {"rebuild", rebuild},
      {"build-afresh", rebuild},
      {"trust", trust},
      {"copy-flags", copy_flags, "s"},
      {"revert", revert},
      {"assign", assign, "aay"},
      {"select", select_place, "(uuu)"},
      {"back", go_back},
      {"forward", go_forward},
      {"warnings", show_warnings},
      {"profile", choose_profile},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}

LtsCommands *lts_commands_install(GtkWidget *widget, LtsSession *session) {
  g_autoptr(LtsCommands) self = g_object_new(LTS_TYPE_COMMANDS, NULL);
  self->widget = widget;
  g_object_set_data(G_OBJECT(widget), SESSION_KEY, session);
  self->session = g_object_ref(session);
  g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(lts_session_get_activity(session), "changed", G_CALLBACK(update), self,
                          G_CONNECT_SWAPPED);
  update(self);
  gtk_widget_insert_action_group(widget, "session", G_ACTION_GROUP(self));
  return self;
}
