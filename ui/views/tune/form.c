#include "ui/views/tune/form.h"

#include "core/base/shell.h"

static gboolean is_ticked(gpointer view, const char *id) {
  return gtk_check_button_get_active(lts_view_get(view, id));
}

/* NULL if it is empty. */
static char *dup_field(gpointer view, const char *id) {
  g_autofree char *text = lts_entry_dup_text(lts_view_get(view, id));
  return *text ? g_steal_pointer(&text) : NULL;
}

static void set_field(gpointer view, const char *id, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  gtk_editable_set_text(lts_view_get(view, id), valid);
}

/* Spaces part the sweeps, except those beside a comma or an equals sign. NULL for none. */
static GStrv read_sweeps(gpointer view) {
  g_autofree char *text = is_ticked(view, "calls") ? NULL : dup_field(view, "sweep");
  return text ? g_regex_split_simple("(?<![,=\\s])\\s+(?![,=\\s])", text, 0, 0) : NULL;
}

/* The names of those that are pressed. NULL for none. */
static GStrv read_presets(gpointer view) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (GtkWidget *button = gtk_widget_get_first_child(lts_view_get(view, "presets")); button;
       button = gtk_widget_get_next_sibling(button)) {
    if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button)) && !is_ticked(view, "calls"))
      g_strv_builder_add(builder, gtk_widget_get_name(button));
  }
  g_auto(GStrv) names = g_strv_builder_end(builder);
  return names[0] ? g_steal_pointer(&names) : NULL;
}

static double read_number(gpointer button) {
  gtk_spin_button_update(button);
  return gtk_spin_button_get_value(button);
}

/* A limit is a check button, with its percentage beside it. */
static double read_limit(gpointer view, const char *id) {
  return is_ticked(view, id)
             ? read_number(gtk_widget_get_next_sibling(lts_view_get(view, id))) / 100
             : LTS_NO_LIMIT;
}

static void set_limit(gpointer view, const char *id, double share) {
  gtk_check_button_set_active(lts_view_get(view, id), isfinite(share));
  if (isfinite(share))
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(gtk_widget_get_next_sibling(lts_view_get(view, id))),
                              100 * share);
}

static const char *refuse(gpointer view, const char *id, const char *reason) {
  GtkWidget *field = lts_view_get(view, id);
  if (gtk_widget_get_ancestor(field, GTK_TYPE_POPOVER))
    gtk_menu_button_popup(lts_view_get(view, "options"));
  gtk_widget_grab_focus(field);
  return reason;
}

static gboolean read_pgo(LtsJob *job, LtsTuneRequest *request) {
  const LtsRecipe *recipe = LTS_VIEW(job->owner)->session->workspace->recipe;
  g_autofree char *command = dup_field(job->owner, "pgo_command");
  g_autofree char *profile = dup_field(job->owner, "pgo_profile");
  GStrv words = command ? NULL : g_strdupv(recipe->command);
  if (command && !g_shell_parse_argv(command, NULL, &words, NULL))
    return FALSE;
  request->pgo.words = lts_job_keep(job, words, g_strfreev);
  request->pgo.directory = command ? request->bench.directory
                                   : lts_job_keep(job, g_strdup(recipe->command_directory), g_free);
  if (profile)
    request->profile =
        lts_job_keep(job, g_canonicalize_filename(profile, request->bench.directory), g_free);
  return words && *words;
}

const char *lts_tune_form_read(LtsJob *job, LtsTuneRequest *request) {
  gpointer view = job->owner;
  *request = (LtsTuneRequest){.sweeps = lts_job_keep(job, read_sweeps(view), g_strfreev),
                              .presets = lts_job_keep(job, read_presets(view), g_strfreev),
                              .budget_seconds = 60 * read_number(lts_view_get(view, "minutes")),
                              .goal = lts_view_get_choice(view, "goal"),
                              .bench = lts_view_read_benchmark(job),
                              .max_slowdown = read_limit(view, "max_slowdown"),
                              .max_growth = read_limit(view, "max_growth"),
                              .calls = is_ticked(view, "calls"),
                              .check_command = lts_job_keep(job, dup_field(view, "check"), g_free)};
  g_autofree char *folder = dup_field(view, "folder");
  if (folder)
    request->bench.directory =
        lts_job_keep(job, g_canonicalize_filename(folder, request->bench.directory), g_free);
  gboolean tries_pgo = is_ticked(view, "pgo");
  if (!request->bench.command &&
      (request->goal == LTS_GOAL_SPEED || request->max_slowdown != LTS_NO_LIMIT))
    return refuse(view, "benchmark",
                  _("Speed is measured by a benchmark. Enter a command such as “{} input.txt”."));
  if (!request->bench.command && (tries_pgo || request->check_command))
    return refuse(view, "benchmark",
                  tries_pgo
                      ? _("PGO trains on a benchmark. Enter a command such as “{} input.txt”.")
                      : _("A second benchmark needs a first one."));
  if (request->goal == LTS_GOAL_LINK_TIME && (tries_pgo || request->calls))
    return refuse(view, "goal",
                  _("Single calls and PGO are for size or speed, not for link time."));
  if (request->bench.command && !g_file_test(request->bench.directory, G_FILE_TEST_IS_DIR))
    return refuse(view, "folder", _("The folder to run the benchmark in does not exist."));
  if (tries_pgo && !read_pgo(job, request))
    return refuse(view, "pgo_command",
                  _("PGO needs the command that builds the program, with its quotes closed."));
  return NULL;
}

void lts_tune_form_fill(gpointer view, const LtsTuneRequest *request, gboolean is_own) {
  const LtsRecipe *recipe = LTS_VIEW(view)->session->workspace->recipe;
  const char *const *words = request->pgo.words;
  gboolean is_recorded =
      !words || (recipe->command && g_strv_equal(words, (const char *const *)recipe->command));
  g_autofree char *sweeps = request->sweeps ? g_strjoinv(" ", (GStrv)request->sweeps) : NULL;
  g_autofree char *command = is_recorded ? NULL : lts_shell_join(words);
  set_field(view, "sweep", sweeps);
  set_field(view, "benchmark", request->bench.command);
  set_field(view, "check", request->check_command);
  set_field(view, "pgo_command", command);
  set_field(view, "pgo_profile", is_own ? request->profile : NULL);
  if (is_own && request->bench.directory &&
      g_file_test(request->bench.directory, G_FILE_TEST_IS_DIR))
    set_field(view, "folder", request->bench.directory);
  gtk_drop_down_set_selected(lts_view_get(view, "goal"), request->goal);
  gtk_drop_down_set_selected(lts_view_get(view, "score"), request->bench.score);
  if (request->budget_seconds > 0)
    gtk_spin_button_set_value(lts_view_get(view, "minutes"), request->budget_seconds / 60);
  set_limit(view, "max_slowdown", request->max_slowdown);
  set_limit(view, "max_growth", request->max_growth);
  gtk_check_button_set_active(lts_view_get(view, "calls"), request->calls);
  gtk_check_button_set_active(lts_view_get(view, "pgo"), words != NULL);
  for (GtkWidget *button = gtk_widget_get_first_child(lts_view_get(view, "presets")); button;
       button = gtk_widget_get_next_sibling(button)) {
    gtk_toggle_button_set_active(
        GTK_TOGGLE_BUTTON(button),
        request->presets && g_strv_contains(request->presets, gtk_widget_get_name(button)));
  }
}

/* Only a search needs a budget. The button tells how many options it hides. */
static void follow_fields(gpointer view) {
  g_auto(GStrv) sweeps = read_sweeps(view);
  g_auto(GStrv) presets = read_presets(view);
  g_autofree char *check = dup_field(view, "check");
  gtk_widget_set_visible(lts_view_get(view, "budget"), !sweeps && !presets);
  int n_options = (presets != NULL) + (check != NULL) + is_ticked(view, "calls") +
                  is_ticked(view, "pgo") + is_ticked(view, "max_slowdown") +
                  is_ticked(view, "max_growth");
  g_autofree char *label = g_strdup_printf(_("Options (%d)"), n_options);
  gtk_menu_button_set_label(lts_view_get(view, "options"), n_options ? label : _("Options"));
}

void lts_tune_form_build(gpointer view) {
  static const char *const checks[] = {"calls", "pgo", "max_slowdown", "max_growth"};
  for (const LtsPreset *preset = lts_presets; preset->name; preset++) {
    g_autofree char *title = g_strdup(preset->name);
    *title = g_ascii_toupper(*title);
    g_autofree char *tooltip =
        g_strdup_printf(_("Also try what %s has used: %s"), title, preset->assignments);
    GtkWidget *button =
        lts_add(lts_view_get(view, "presets"),
                lts_named(preset->name,
                          lts_widget_style(gtk_toggle_button_new_with_label(title), "small")));
    lts_tooltip_set(button, tooltip);
    lts_connect(button, "toggled", G_CALLBACK(follow_fields), view);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(checks); i++)
    lts_view_connect(view, checks[i], "toggled", G_CALLBACK(follow_fields));
  lts_view_connect(view, "sweep", "changed", G_CALLBACK(follow_fields));
  lts_view_connect(view, "check", "changed", G_CALLBACK(follow_fields));
  g_autofree char *folder =
      g_filename_display_name(LTS_VIEW(view)->session->workspace->recipe->command_directory);
  gtk_entry_set_placeholder_text(lts_view_get(view, "folder"), folder);
}
