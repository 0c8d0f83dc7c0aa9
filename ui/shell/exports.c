#include "ui/shell/exports.h"

#include "core/backend/link/final-link.h"
#include "core/base/output.h"
#include "core/export/replay.h"
#include "core/report/flags.h"
#include "core/report/show/summary.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

#define EXPORTS_KEY "lts-exports"

typedef struct {
  LtsSession *session;
  /* What the list of calls that is being saved is for. */
  LtsBuildSystem system;
  gint64 run;
} Exports;

static Exports *get_exports(gpointer widget) {
  return g_object_get_data(widget, EXPORTS_KEY);
}

static void rebuild(GtkWidget *widget) {
  gtk_widget_activate_action(widget, "session.rebuild", NULL);
}

static void present(AdwMessageDialog *dialog, GtkWidget *widget, gboolean offers_rebuild) {
  adw_message_dialog_add_response(dialog, "close", _("_Close"));
  if (offers_rebuild)
    adw_message_dialog_add_response(dialog, "rebuild", _("_Rebuild"));
  lts_connect(dialog, "response::rebuild", G_CALLBACK(rebuild), widget);
  adw_message_dialog_set_default_response(dialog, "close");
  gtk_window_present(GTK_WINDOW(dialog));
}

static void add_line(GtkWidget *box, const char *text, const char *classes) {
  if (text)
    lts_add(box, lts_paragraph_new(text, classes));
}

/* `run` has been built with these values; 0 if none has. */
static void copy(GtkWidget *widget, LtsLinkFlags *flags, gint64 run) {
  g_autofree char *obstacle = lts_link_flags_dup_obstacle(flags);
  if (!flags->flags[0] && obstacle) {
    lts_dialog_tell(widget, _("Flags Alone Are Not Enough"), obstacle);
    return;
  }
  if (!flags->flags[0]) {
    lts_session_tell(get_exports(widget)->session, "%s",
                     _("No flags to copy: every knob is as recorded"));
    return;
  }
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), g_strchomp(flags->text));
  AdwMessageDialog *dialog =
      lts_dialog_new(widget, _("Copied the Link Flags"), lts_link_flags_get_advice(flags), NULL);
  GtkWidget *box = lts_vbox_new(12, NULL), *text = lts_paragraph_new(flags->text, "code page");
  lts_add(box, lts_widget_style(g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", text,
                                             "hscrollbar-policy", GTK_POLICY_NEVER,
                                             "propagate-natural-height", TRUE, "max-content-height",
                                             240, "width-request", 480, NULL),
                                "card"));
  g_autofree char *built = g_strdup_printf(_("Run %d was built with these values."), (int)run);
  add_line(box,
           run ? built
               : _("These values have never been built. Rebuild to see what they do before you "
                   "commit them."),
           run ? "dim-label" : "warning");
  g_autofree char *besides =
      obstacle ? g_strdup_printf(_("Flags alone are not enough: %s."), obstacle) : NULL;
  add_line(box, besides, "warning");
  add_line(box, lts_link_flags_get_caveat(flags), "warning");
  adw_message_dialog_set_extra_child(dialog, box);
  present(dialog, widget, !run);
}

typedef struct {
  Exports asked;
  const char *path;
} Listing;

static gpointer write_calls(LtsJob *job, GError **error) {
  const Listing *listing = job->input;
  g_autoptr(LtsRun) run = lts_store_load_run(job->store, listing->asked.run, error);
  g_autoptr(LtsCallList) list = run ? lts_call_list_new(job->store, run, error) : NULL;
  return list && lts_call_list_check_lines(list, error) &&
                 lts_replay_convert_run(job->store, run, listing->path, error)
             ? lts_link_flags_new(run->recipe, run->info->settings, listing->asked.system, error)
             : NULL;
}

static void show_calls(gpointer widget, LtsJob *job) {
  if (!gtk_widget_get_root(widget))
    return;
  if (job->result)
    copy(widget, job->result, ((const Listing *)job->input)->asked.run);
  else
    lts_dialog_show_error(widget, job->error);
}

static void save_calls_as(gpointer widget, const char *const *paths) {
  static const LtsJobKind kind = {write_calls, show_calls, LTS_JOB_READS | LTS_JOB_PERSISTS,
                                  (GDestroyNotify)lts_link_flags_free};
  Listing listing = {*get_exports(widget), g_strdup(paths[0])};
  LtsJob *job = lts_session_new_job(listing.asked.session, widget, &kind,
                                    g_memdup2(&listing, sizeof listing));
  lts_job_keep(job, (gpointer)listing.path, g_free);
  lts_job_start(job);
}

static void choose_list_file(GtkWidget *widget) {
  lts_choose_files(widget, LTS_CHOOSE_NEW_FILE, _("Save the List of Single Calls"), "calls.txt",
                   save_calls_as);
}

static void save_calls(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  Exports *self = get_exports(widget);
  self->system = LTS_FOR_CLANG;
  self->run = lts_session_get_scene(self->session)->run->info->id;
  choose_list_file(widget);
}

/* The list names each call as a build met it. */
static void ask_for_list(GtkWidget *widget, gint64 run) {
  AdwMessageDialog *dialog =
      lts_dialog_new(widget, _("Single Calls Need a List"),
                     run ? _("lld reads them from a file, which the flags name. Save it where your "
                             "build can keep it, and the flags are copied.")
                         : _("lld reads them from a file, which is made from a run, and these "
                             "values have never been built. Rebuild first."),
                     NULL);
  present(dialog, widget, !run);
  if (run) {
    adw_message_dialog_add_response(dialog, "save", _("_Save List…"));
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    lts_connect(dialog, "response::save", G_CALLBACK(choose_list_file), widget);
  }
}

static void copy_flags(GSimpleAction *action, GVariant *name, gpointer widget) {
  Exports *self = get_exports(widget);
  LtsSession *session = self->session;
  const LtsScene *scene = lts_session_get_scene(session);
  gboolean is_on_show =
      scene && scene->run->info->status == LTS_RUN_DONE && !lts_session_is_tweaked(session);
  const LtsRunInfo *built = is_on_show
                                ? scene->run->info
                                : lts_workspace_find_built(session->workspace, session->settings);
  self->run = built ? built->id : 0;
  self->system = LTS_FOR_CLANG;
  while (!g_str_equal(lts_build_system_names[self->system], g_variant_get_string(name, NULL)))
    self->system++;
  if (session->settings->calls && session->settings->mode == LTS_MODE_THIN) {
    ask_for_list(widget, self->run);
    return;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsLinkFlags) flags =
      lts_link_flags_new(session->workspace->recipe, session->settings, self->system, &error);
  if (flags)
    copy(widget, flags, self->run);
  else
    lts_session_fail(session, error);
}

/* The input is the path. */
static gpointer write_report(LtsJob *job, GError **error) {
  LtsRun *run = job->scene->run, *baseline = job->baseline ? job->baseline->run : NULL;
  char *page = lts_report_format(job->store, run,
                                 baseline && baseline->info->id != run->info->id ? baseline : NULL,
                                 job->cancellable, error);
  g_autoptr(GBytes) bytes = page ? g_bytes_new_take(page, strlen(page)) : NULL;
  g_auto(GStrv) inputs = lts_link_dup_input_paths(run->recipe, run->inputs);
  return bytes && lts_output_save(job->input, bytes, 0666, inputs, error)
             ? g_path_get_basename(job->input)
             : NULL;
}

static void show_report(gpointer session, LtsJob *job) {
  if (job->result)
    lts_session_tell(session, _("Saved %s"), (const char *)job->result);
  else
    lts_session_fail(session, job->error);
}

static void save_report_as(gpointer widget, const char *const *paths) {
  static const LtsJobKind kind = {write_report, show_report, LTS_JOB_READS | LTS_JOB_PERSISTS,
                                  g_free};
  LtsSession *session = get_exports(widget)->session;
  if (lts_session_get_scene(session))
    lts_job_start(lts_session_new_job(session, session, &kind, g_strdup(paths[0])));
}

static void save_report(GSimpleAction *action, GVariant *parameter, gpointer widget) {
  g_autofree char *name = g_strdup_printf(
      "run-%d.html", (int)lts_session_get_scene(get_exports(widget)->session)->run->info->id);
  lts_choose_files(widget, LTS_CHOOSE_NEW_FILE, _("Save an HTML Report"), name, save_report_as);
}

static void follow_run(GActionMap *actions, LtsChange changes, LtsSession *session) {
  static const char *const names[] = {"save-calls", "report"};
  const LtsScene *scene = lts_session_get_scene(session);
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, names[i])),
                                scene && scene->run->info->status == LTS_RUN_DONE);
}

void lts_exports_install(GActionMap *actions, GtkWidget *widget, LtsSession *session) {
  static const GActionEntry entries[] = {
      {"copy-flags", copy_flags, "s"}, {"save-calls", save_calls}, {"report", save_report}};
  g_object_set_data_full(G_OBJECT(widget), EXPORTS_KEY,
                         g_memdup2(&(Exports){session}, sizeof(Exports)), g_free);
  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), widget);
  lts_connect(session, "changed", G_CALLBACK(follow_run), actions);
  follow_run(actions, LTS_CHANGED_ALL, session);
}
