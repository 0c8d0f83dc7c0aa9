#include "ui/shell/start-page.h"

#include "core/lessons/lesson.h"
#include "ui/shell/menus.h"
#include "ui/shell/progress-line.h"
#include "ui/widgets/widgets.h"

#define MOST_RECENT 4

void lts_start_page_remember(GSettings *preferences, const char *path) {
  g_autoptr(GVariant) old = g_settings_get_value(preferences, "recent");
  g_autofree const char **known = g_variant_get_bytestring_array(old, NULL);
  const char *paths[MOST_RECENT] = {path};
  gssize count = 1;
  for (const char **other = known; *other && count < MOST_RECENT; other++)
    if (!g_str_equal(*other, path))
      paths[count++] = *other;
  g_settings_set_value(preferences, "recent", g_variant_new_bytestring_array(paths, count));
}

/* A row that passes `path` to `action`. */
static GtkWidget *new_row(const char *title, const char *subtitle, const char *action,
                          const char *path) {
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable", TRUE, "title-lines", 1, NULL);
  g_autofree char *valid_title = g_utf8_make_valid(title, -1);
  g_autofree char *valid_subtitle = g_utf8_make_valid(subtitle, -1);
  g_object_set(row, "use-markup", FALSE, NULL);
  g_object_set(row, "title", valid_title, "subtitle", valid_subtitle, "subtitle-lines", 1, NULL);
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row), g_variant_new_bytestring(path));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), action);
  return row;
}

static GtkWidget *list_beginnings(void) {
  static const struct {
    const char *title, *subtitle, *icon, *action;
  } ways[] = {
      {N_("Try the Demo"), N_("A small program, built at two import limits"),
       "media-playback-start-symbolic", "win.demo"},
      {N_("Record a Command…"), N_("make, ninja, cargo, or one clang line"),
       "media-record-symbolic", "win.record::command"},
      {N_("Record a Build Folder…"), N_("One that CMake or Meson set up for Ninja"),
       "folder-open-symbolic", "win.record::folder"},
      {N_("Link Bitcode Files…"), N_("Or drop them on this window"), "list-add-symbolic",
       "win.record::files"},
  };
  AdwPreferencesGroup *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _("Begin"), NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
    GtkWidget *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", _(ways[i].title), "subtitle",
                     _(ways[i].subtitle), "icon-name", ways[i].icon, "activatable", TRUE, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(row), ways[i].action);
    adw_preferences_group_add(group, row);
  }
  return GTK_WIDGET(group);
}

static GtkWidget *list_recent(GSettings *preferences) {
  AdwPreferencesGroup *group =
      g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _("Recent Workspaces"), NULL);
  g_autoptr(GVariant) recent = g_settings_get_value(preferences, "recent");
  g_autofree const char **paths = g_variant_get_bytestring_array(recent, NULL);
  for (const char **path = paths; *path; path++) {
    g_autofree char *name = g_path_get_basename(*path);
    g_autofree char *folder = g_path_get_dirname(*path);
    adw_preferences_group_add(group, new_row(name, folder, "win.open-recent", *path));
  }
  if (!paths[0])
    adw_preferences_group_add(
        group, lts_paragraph_new(
                   _("None yet. A workspace is one file that holds a recorded link and every "
                     "run of it, with the reason for each decision."),
                   "dim-label"));
  return GTK_WIDGET(group);
}

static void add_lesson(GtkWidget *flow, const LtsLesson *lesson) {
  GtkWidget *words = lts_vbox_new(2, NULL);
  lts_add(words, lts_label_new(lesson->title, "heading"));
  g_object_set(lts_add(words, lts_paragraph_new(lesson->question, "caption dim-label")),
               "width-chars", 30, "max-width-chars", 30, NULL);
  GtkWidget *button =
      lts_flow_add(flow, lts_widget_style(g_object_new(GTK_TYPE_BUTTON, "child", words, NULL),
                                          "card lesson-card"));
  gtk_widget_set_name(button, lesson->name);
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(button),
                                         g_variant_new_bytestring(lesson->folder));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.lesson");
}

static GtkWidget *list_lessons(void) {
  g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) lessons = lts_lessons_list(problems);
  GtkWidget *group = lts_vbox_new(6, NULL);
  lts_add(group, lts_label_new(_("Lessons"), "heading"));
  GtkWidget *flow = lts_add(group, lts_flow_new(3, 8));
  gtk_flow_box_set_homogeneous(GTK_FLOW_BOX(flow), TRUE);
  for (guint i = 0; i < lessons->len; i++)
    add_lesson(flow, lessons->pdata[i]);
  for (guint i = 0; i < problems->len; i++)
    lts_add(group, lts_paragraph_new(problems->pdata[i], "warning"));
  return group;
}

static GtkWidget *new_banner(void) {
  GtkWidget *banner = lts_hbox_new(18, NULL);
  gtk_widget_set_halign(banner, GTK_ALIGN_CENTER);
  lts_add(banner, g_object_new(GTK_TYPE_IMAGE, "icon-name", "org.ltoscope.Ltoscope", "pixel-size",
                               72, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  GtkWidget *words = lts_add(banner, lts_vbox_new(0, NULL));
  gtk_widget_set_valign(words, GTK_ALIGN_CENTER);
  lts_add(words, lts_label_new("ltoscope", "title-1"));
  lts_add(words, lts_label_new(_("See what link-time optimization does to your program, and why"),
                               "dim-label"));
  return banner;
}

static GtkWidget *new_header(void) {
  AdwHeaderBar *header =
      g_object_new(ADW_TYPE_HEADER_BAR, "title-widget", lts_hbox_new(0, NULL), NULL);
  adw_header_bar_pack_start(header, lts_button_new(_("_Open Workspace…"), "win.open"));
  adw_header_bar_pack_end(header, lts_menu_button_new());
  return lts_widget_style(GTK_WIDGET(header), "flat");
}

GtkWidget *lts_start_page_new(LtsActivity *activity, GSettings *preferences) {
  GtkWidget *content = lts_vbox_new(18, "page");
  lts_add(content, new_banner());
  GtkWidget *columns =
      lts_add(content, g_object_new(GTK_TYPE_BOX, "spacing", 24, "homogeneous", TRUE, NULL));
  lts_add(columns, list_beginnings());
  lts_add(columns, list_recent(preferences));
  lts_add(content, list_lessons());
  GtkWidget *page = lts_vbox_new(0, NULL);
  lts_add(page, new_header());
  lts_add_filling(
      page, lts_scroller_new(g_object_new(ADW_TYPE_CLAMP, "maximum-size", 1100,
                                          "tightening-threshold", 1000, "child", content, NULL)));
  lts_add(page, lts_widget_style(lts_progress_line_new(activity), "toolbar status-bar"));
  return page;
}
