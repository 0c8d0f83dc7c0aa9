#include "tests/support/screen.h"

#include "core/base/process.h"
#include "ui/shell/application.h"
#include "ui/shell/window.h"
#include "ui/widgets/table/table-line.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60

static void start_server(void) {
  LtsProcessSpec spec = {.argv = (const char *[]){"Xvfb", "-displayfd", G_STRINGIFY(LTS_CHANNEL_FD),
                                                  "-screen", "0", "1280x720x24", "-nolisten", "tcp",
                                                  "-terminate", NULL},
                         .channel = TRUE};
  static LtsProcess *server; /* It ends with this process. */
  g_autoptr(GError) error = NULL;
  server = lts_process_start(&spec, &error);
  g_assert_no_error(error);
  char display[16] = ":";
  for (gsize length = 1; !strchr(display, '\n'); length++)
    g_assert_cmpint(read(lts_process_get_channel(server), display + length, 1), ==, 1);
  g_setenv("DISPLAY", g_strchomp(display), TRUE);
}

void lts_screen_start(const char *home) {
  static const char *const environment[][2] = {
      {"GDK_BACKEND", "x11"},
      {"GSK_RENDERER", "cairo"},
      {"GTK_A11Y", "none"},
      {"GSETTINGS_BACKEND", "memory"},
      {"GIO_USE_VFS", "local"},
      {"ADW_DISABLE_PORTAL", "1"},
      {"GTK_USE_PORTAL", "0"},
      {"GDK_SCALE", "1"},
      {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(environment); i++)
    g_setenv(environment[i][0], environment[i][1], TRUE);
  g_setenv("XDG_CONFIG_HOME", home, TRUE);
  g_setenv("XDG_DATA_HOME", home, TRUE);
  g_setenv("XDG_STATE_HOME", home, TRUE);
  start_server();
  gtk_disable_setlocale();
  g_assert_true(g_application_register(lts_application_new(), NULL, NULL));
  g_object_set(gtk_settings_get_default(), "gtk-font-name", "Cantarell 11", "gtk-enable-animations",
               FALSE, "gtk-cursor-blink", FALSE, "gtk-recent-files-enabled", FALSE, NULL);
}

static GtkWindow *get_window(void) {
  return gtk_application_get_active_window(GTK_APPLICATION(g_application_get_default()));
}

GtkWindow *lts_screen_open(const char *workspace) {
  g_autoptr(GFile) file = workspace ? g_file_new_for_path(workspace) : NULL;
  if (file)
    g_application_open(g_application_get_default(), &file, 1, "");
  else
    g_application_activate(g_application_get_default());
  return get_window();
}

LtsSession *lts_screen_open_project(const LtsProject *project) {
  g_autofree char *workspace = lts_project_dup_path(project, "project.ltoscope");
  lts_screen_open(workspace);
  LtsSession *session = lts_screen_get_session();
  lts_screen_press("alt+2");
  lts_screen_settle();
  return session;
}

int lts_screen_run_tests(void) {
  g_autoptr(LtsProject) home = lts_project_new();
  lts_screen_start(home->directory);
  return g_test_run();
}

void lts_screen_close(void) {
  lts_screen_settle();
  /* Nothing that was shown may have pushed the window past the screen. */
  g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(get_window())), <=, 1280);
  g_assert_cmpint(gtk_widget_get_height(GTK_WIDGET(get_window())), <=, 720);
  /* Every view holds the session, so one that leaks keeps it alive. */
  LtsWorkbench *workbench = lts_screen_find_type(LTS_TYPE_WORKBENCH);
  gpointer session = NULL;
  g_set_weak_pointer(&session, workbench ? (gpointer)lts_workbench_get_session(workbench) : NULL);
  g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), "quit", NULL);
  lts_wait_for(!lts_jobs_are_running(NULL, NULL) && !session);
}

typedef gboolean (*Test)(GtkWidget *widget, gconstpointer data);

static GtkWidget *find_below(GtkWidget *widget, Test test, gconstpointer data) {
  if (!gtk_widget_get_mapped(widget))
    return NULL;
  GtkWidget *found = test(widget, data) ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_below(child, test, data);
  return found;
}

/* The newest window comes first, so a dialog is before what it covers. */
static GtkWidget *find(Test test, gconstpointer data) {
  GListModel *windows = gtk_window_get_toplevels();
  GtkWidget *found = NULL;
  for (guint i = g_list_model_get_n_items(windows); i-- > 0 && !found;) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
    found = find_below(window, test, data);
  }
  return found;
}

static char *dup_text(GtkWidget *widget) {
  char *text = NULL;
  if (GTK_IS_LABEL(widget))
    text = g_strdup(gtk_label_get_text(GTK_LABEL(widget)));
  else if (GTK_IS_INSCRIPTION(widget))
    text = g_strdup(gtk_inscription_get_text(GTK_INSCRIPTION(widget)));
  else if (LTS_IS_TABLE_LINE(widget))
    text = lts_table_line_dup_text(LTS_TABLE_LINE(widget));
  else if (GTK_IS_TEXT_VIEW(widget))
    g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget)), "text", &text, NULL);
  return text;
}

static gboolean has_part(GtkWidget *widget, gconstpointer part) {
  g_autofree char *text = dup_text(widget);
  return text && strstr(text, part);
}

static gboolean has_type(GtkWidget *widget, gconstpointer type) {
  return G_TYPE_CHECK_INSTANCE_TYPE(widget, *(const GType *)type);
}

static gboolean has_action(GtkActionable *widget, const char *name) {
  const char *action = gtk_actionable_get_action_name(widget);
  g_autofree char *detailed =
      action ? g_action_print_detailed_name(action, gtk_actionable_get_action_target_value(widget))
             : NULL;
  return action && (g_str_equal(action, name) || g_str_equal(detailed, name));
}

static gboolean has_name(GtkWidget *widget, gconstpointer name) {
  return g_str_equal(gtk_widget_get_name(widget), name) ||
         (GTK_IS_ACTIONABLE(widget) && has_action(GTK_ACTIONABLE(widget), name));
}

static gboolean print_text(GtkWidget *widget, gconstpointer data) {
  g_autofree char *text = dup_text(widget);
  if (text && *text)
    g_printerr("[%s] ", text);
  return FALSE;
}

gboolean lts_screen_shows(const char *name, const char *part) {
  GtkWidget *named = find(has_name, name);
  return named && find_below(named, has_part, part);
}

gpointer lts_screen_find_type(GType type) {
  return find(has_type, &type);
}

gpointer lts_screen_find_in(const char *name, GType type) {
  GtkWidget *named = find(has_name, name);
  return named ? find_below(named, has_type, &type) : NULL;
}

LtsSession *lts_screen_get_session(void) {
  lts_wait_for(lts_screen_find_type(LTS_TYPE_WORKBENCH));
  return lts_workbench_get_session(lts_screen_find_type(LTS_TYPE_WORKBENCH));
}

static gboolean keep_waking(gpointer data) {
  return G_SOURCE_CONTINUE;
}

void lts_screen_spin(gint64 since, const char *what) {
  if (g_get_monotonic_time() - since > PATIENCE_SECONDS * G_USEC_PER_SEC) {
    find(print_text, NULL);
    g_error("waited in vain at %s", what);
  }
  guint alarm = g_timeout_add(100, keep_waking, NULL);
  g_main_context_iteration(NULL, TRUE);
  g_source_remove(alarm);
}

void lts_screen_await_frame(void) {
  lts_wait_for(gtk_widget_get_mapped(GTK_WIDGET(get_window())));
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(get_window()));
  gint64 before = gdk_frame_clock_get_frame_counter(clock);
  gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  lts_wait_for(gdk_frame_clock_get_frame_counter(clock) > before);
}

void lts_screen_settle(void) {
  do {
    gdk_display_sync(gdk_display_get_default());
    lts_wait_for(!lts_jobs_are_running(NULL, NULL) && !g_main_context_pending(NULL));
    lts_screen_await_frame();
  } while (lts_jobs_are_running(NULL, NULL) || g_main_context_pending(NULL));
}

static void run_xdotool(const char *const *argv) {
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(GError) error = NULL;
  if (lts_process_run(&(LtsProcessSpec){argv}, &result, NULL, &error))
    lts_process_check(&result, "xdotool", &error);
  g_assert_no_error(error);
  gdk_display_sync(gdk_display_get_default());
  lts_wait_for(!g_main_context_pending(NULL));
}

static gboolean is_any(GtkWidget *widget, gconstpointer data) {
  return TRUE;
}

/* GTK declares it in a header that brings all of Xlib. */
unsigned long gdk_x11_surface_get_xid(GdkSurface *surface);

static char *dup_window_id(GtkWidget *widget) {
  return g_strdup_printf(
      "%lu", gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget))));
}

/* There is no window manager to give the newest window the keyboard. */
static void focus_newest_window(void) {
  lts_wait_for(find(is_any, NULL));
  GtkWidget *window = find(is_any, NULL);
  if (gtk_window_is_active(GTK_WINDOW(window)))
    return;
  lts_wait_for(gdk_surface_get_mapped(gtk_native_get_surface(GTK_NATIVE(window))));
  g_autofree char *id = dup_window_id(window);
  run_xdotool((const char *[]){"xdotool", "windowfocus", "--sync", id, NULL});
  lts_wait_for(gtk_window_is_active(GTK_WINDOW(window)));
}

void lts_screen_press(const char *keys) {
  g_auto(GStrv) each = g_strsplit(keys, " ", 0);
  for (GStrv key = each; *key; key++) {
    focus_newest_window();
    run_xdotool((const char *[]){"xdotool", "key", *key, NULL});
  }
}

void lts_screen_type(const char *text) {
  focus_newest_window();
  run_xdotool((const char *[]){"xdotool", "type", "--delay", "2", "--", text, NULL});
}

void lts_screen_search(const char *name) {
  lts_screen_press("ctrl+f");
  lts_screen_type(name);
  lts_screen_press("Return");
  lts_screen_settle();
}

/* Moves the pointer to a point of the widget, and then does what `action` says to the button. */
static void point_at(GtkWidget *widget, LtsXy point, const char *action) {
  GtkNative *native = gtk_widget_get_native(widget);
  LtsXy margin;
  gtk_native_get_surface_transform(native, &margin.x, &margin.y);
  g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), point.x, point.y,
                                                 &point.x, &point.y));
  g_autofree char *id = dup_window_id(widget);
  g_autofree char *command =
      g_strdup_printf("xdotool mousemove --window %s %d %d %s", id, (int)(point.x + margin.x),
                      (int)(point.y + margin.y), action);
  g_auto(GStrv) argv = g_strsplit(command, " ", 0);
  run_xdotool((const char *const *)argv);
}

void lts_screen_click_at(gpointer widget, LtsXy point, int n_clicks) {
  /* What counts as a double click must not depend on how busy the machine is. */
  g_object_set(gtk_settings_get_default(), "gtk-double-click-time", n_clicks == 2 ? 5000 : 0, NULL);
  point_at(widget, point, n_clicks == 2 ? "click --repeat 2 --delay 1 1" : "click --delay 1 1");
}

void lts_screen_right_click_at(gpointer widget, LtsXy point) {
  point_at(widget, point, "click --delay 1 3");
}

static gpointer await_widget(const char *name, GType type) {
  GtkWidget *widget = NULL;
  lts_wait_for((lts_screen_settle(), widget = lts_screen_find_in(name, type)) &&
               gtk_widget_is_sensitive(widget));
  return widget;
}

static void click_middle(GtkWidget *widget) {
  lts_screen_click_at(
      widget, (LtsXy){gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0}, 1);
}

void lts_screen_click_in(const char *name, GType type) {
  click_middle(await_widget(name, type));
}

void lts_screen_click(const char *name) {
  lts_screen_click_in(name, GTK_TYPE_WIDGET);
}

void lts_screen_focus_in(const char *name, GType type) {
  gtk_widget_grab_focus(await_widget(name, type));
}

static gboolean has_css_name(GtkWidget *widget, gconstpointer name) {
  return g_str_equal(gtk_widget_get_css_name(widget), name) && gtk_widget_get_width(widget) > 0;
}

/* The button of a drop-down has a "row" too. */
static gboolean is_row(GtkWidget *widget, gconstpointer data) {
  return has_css_name(widget, "row") && !GTK_IS_STACK(gtk_widget_get_parent(widget));
}

static void click_nth(GtkWidget *first, guint position) {
  for (; position > 0; position--)
    first = gtk_widget_get_next_sibling(first);
  click_middle(first);
}

void lts_screen_click_row(const char *name, guint position) {
  lts_wait_for(find_below(await_widget(name, GTK_TYPE_WIDGET), is_row, NULL));
  click_nth(find_below(find(has_name, name), is_row, NULL), position);
}

void lts_screen_choose(const char *name, guint position) {
  lts_screen_click_in(name, GTK_TYPE_DROP_DOWN);
  GtkWidget *popover = await_widget(name, GTK_TYPE_POPOVER);
  lts_wait_for(find_below(popover, is_row, NULL));
  click_nth(find_below(popover, is_row, NULL), position);
  lts_wait_for(!lts_screen_find_type(GTK_TYPE_POPOVER));
  lts_screen_settle();
}

void lts_screen_sort(const char *name, guint column) {
  GtkWidget *table = await_widget(name, GTK_TYPE_COLUMN_VIEW);
  click_nth(gtk_widget_get_first_child(find_below(table, has_css_name, "header")), column);
}

void lts_screen_respond(const char *response) {
  g_autoptr(AdwMessageDialog) dialog =
      g_object_ref(await_widget("dialog", ADW_TYPE_MESSAGE_DIALOG));
  g_assert_true(adw_message_dialog_has_response(dialog, response));
  adw_message_dialog_response(dialog, response);
  gtk_window_destroy(GTK_WINDOW(dialog));
}

static GtkWidget *get_focus(gpointer window) {
  return gtk_window_get_focus(window);
}

/* The chooser takes a path from its entry at once. One that is selected in its list has to wait for
 * the folder to be read, and GTK 4.8 can forget it meanwhile. */
void lts_screen_choose_file(const char *path) {
  lts_wait_for(lts_screen_find_type(GTK_TYPE_FILE_CHOOSER_DIALOG));
  lts_screen_settle();
  GtkFileChooser *chooser = lts_screen_find_type(GTK_TYPE_FILE_CHOOSER_DIALOG);
  if (gtk_file_chooser_get_action(chooser) != GTK_FILE_CHOOSER_ACTION_SAVE)
    lts_screen_press("ctrl+l");
  lts_wait_for(GTK_IS_EDITABLE(get_focus(chooser)));
  gtk_editable_set_text(GTK_EDITABLE(get_focus(chooser)), path);
  gtk_dialog_response(GTK_DIALOG(chooser), GTK_RESPONSE_ACCEPT);
  lts_wait_for(!lts_screen_find_type(GTK_TYPE_FILE_CHOOSER));
}

void lts_screen_drag(gpointer widget, LtsXy from, LtsXy to) {
  point_at(widget, from, "mousedown 1");
  point_at(widget, (LtsXy){(from.x + to.x) / 2, (from.y + to.y) / 2}, "sleep 0");
  lts_screen_await_frame();
  point_at(widget, to, "sleep 0");
  lts_screen_await_frame();
  point_at(widget, to, "mouseup 1");
}
