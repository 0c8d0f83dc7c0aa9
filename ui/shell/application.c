#include "ui/shell/application.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "ui/session/job.h"
#include "ui/shell/window.h"

#include <gtksourceview/gtksource.h>
#include <malloc.h>

#define APPLICATION_ID "org.ltoscope.Ltoscope"
#define LARGE_TEXT_SCALE 1.25

/* The compiled schema lies beside the executable, so that it is found wherever that is. */
static GSettings *open_preferences(void) {
  g_autofree char *compiled = lts_paths_dup_program("gschemas.compiled");
  g_autofree char *folder = g_path_get_dirname(compiled);
  g_autoptr(GError) error = NULL;
  g_autoptr(GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory(folder, NULL, TRUE, &error);
  if (!source)
    g_error("%s", error->message);
  g_autoptr(GSettingsSchema) schema =
      g_settings_schema_source_lookup(source, APPLICATION_ID, FALSE);
  return g_settings_new_full(schema, NULL, NULL);
}

static void apply_style(GSettings *preferences) {
  static const AdwColorScheme schemes[] = {ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                           ADW_COLOR_SCHEME_FORCE_DARK};
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     schemes[g_settings_get_enum(preferences, "style")]);
}

static void apply_text_size(GSettings *preferences) {
  GtkSettings *settings = gtk_settings_get_default();
  gtk_settings_reset_property(settings, "gtk-xft-dpi");
  int dpi;
  g_object_get(settings, "gtk-xft-dpi", &dpi, NULL);
  if (g_settings_get_boolean(preferences, "large-text"))
    g_object_set(settings, "gtk-xft-dpi", (int)((dpi > 0 ? dpi : 96 * 1024) * LARGE_TEXT_SCALE),
                 NULL);
}

static void show_about(GSimpleAction *action, GVariant *parameter, gpointer application) {
  g_autofree char *version = g_strdup_printf("%s (LLVM %s)", LTS_VERSION, LTS_LLVM_VERSION);
  adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                        "ltoscope", "application-icon", APPLICATION_ID, "version", version,
                        "developer-name", _("A workbench for link-time optimization"), NULL);
}

static void quit(GSimpleAction *action, GVariant *parameter, gpointer application) {
  for (GList *windows; (windows = gtk_application_get_windows(application));)
    gtk_window_destroy(windows->data);
}

static void add_actions(GApplication *self) {
  static const GActionEntry entries[] = {{"about", show_about}, {"quit", quit}};
  static const char *const accelerators[][3] = {
      {"app.quit", "<Control>q"},       {"app.large-text", "<Control><Shift>t"},
      {"win.open", "<Control>o"},       {"win.record::command", "<Control>n"},
      {"win.start-page", "<Control>w"}, {"win.shortcuts", "<Control>question"},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  for (gsize i = 0; i < G_N_ELEMENTS(accelerators); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(self), accelerators[i][0],
                                          &accelerators[i][1]);
}

static void offer_preference(GApplication *self, GSettings *preferences, const char *key,
                             void (*apply)(GSettings *)) {
  g_autoptr(GAction) action = g_settings_create_action(preferences, key);
  g_action_map_add_action(G_ACTION_MAP(self), action);
  g_autofree char *signal = g_strconcat("changed::", key, NULL);
  g_signal_connect(preferences, signal, G_CALLBACK(apply), NULL);
  apply(preferences);
}

/* glibc grows a thread's heap by the page, each time with a system call that stops the others. */
static void widen_heaps(void) {
  mallopt(M_TOP_PAD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

static void startup(GApplication *self, GSettings *preferences) {
  widen_heaps();
  gtk_source_init();
  add_actions(self);
  offer_preference(self, preferences, "style", apply_style);
  offer_preference(self, preferences, "large-text", apply_text_size);
}

static void activate(GApplication *application, GSettings *preferences) {
  gtk_window_present(GTK_WINDOW(lts_window_new(GTK_APPLICATION(application), preferences)));
}

static void open_files(GApplication *application, GFile **files, int n_files, const char *hint,
                       GSettings *preferences) {
  for (int i = 0; i < n_files; i++) {
    LtsWindow *window = lts_window_new(GTK_APPLICATION(application), preferences);
    g_autofree char *name = g_file_get_parse_name(files[i]);
    lts_window_open(window, g_file_peek_path(files[i]) ? g_file_peek_path(files[i]) : name);
    gtk_window_present(GTK_WINDOW(window));
  }
}

/* The jobs have been cancelled, but a build has yet to mark its run and to clear up. */
static void shut_down(GApplication *application) {
  while (lts_jobs_are_running(NULL, NULL))
    g_main_context_iteration(NULL, TRUE);
}

/* Each start is a process of its own, since a build needs the environment of its terminal. */
GApplication *lts_application_new(void) {
  GApplication *self = G_APPLICATION(
      adw_application_new(APPLICATION_ID, G_APPLICATION_NON_UNIQUE | G_APPLICATION_HANDLES_OPEN));
  GSettings *preferences = open_preferences();
  g_object_set_data_full(G_OBJECT(self), "preferences", preferences, g_object_unref);
  g_signal_connect(self, "startup", G_CALLBACK(startup), preferences);
  g_signal_connect(self, "activate", G_CALLBACK(activate), preferences);
  g_signal_connect(self, "open", G_CALLBACK(open_files), preferences);
  g_signal_connect(self, "shutdown", G_CALLBACK(shut_down), NULL);
  return self;
}
