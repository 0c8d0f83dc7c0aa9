#include "ui/shell/start-page.h"

#include "core/lessons/lesson.h"
#include "ui/widgets/progress-line.h"
#include "ui/widgets/widgets.h"

#define MOST_RECENT 4

struct _LtsStartPage {
  GtkBox parent;
  GtkMenuButton *menu;
  GtkWidget *content;
  AdwPreferencesGroup *recent;
};

G_DEFINE_FINAL_TYPE(LtsStartPage, lts_start_page, GTK_TYPE_BOX)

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

static void list_recent(LtsStartPage *self, GSettings *preferences) {
  g_autoptr(GVariant) recent = g_settings_get_value(preferences, "recent");
  g_autofree const char **paths = g_variant_get_bytestring_array(recent, NULL);
  for (const char **path = paths; *path; path++) {
    g_autofree char *name = g_path_get_basename(*path);
    g_autofree char *folder = g_path_get_dirname(*path);
    adw_preferences_group_add(self->recent, new_row(name, folder, "win.open-recent", *path));
  }
  if (!paths[0])
    adw_preferences_group_add(
        self->recent,
        lts_paragraph_new(
            _("None yet. A workspace is one file that holds a recorded link and every "
              "run of it, with the reason for each decision."),
            "dim-label"));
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

static void list_lessons(LtsStartPage *self) {
  g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) lessons = lts_lessons_list(problems);
  GtkWidget *group = lts_add(self->content, lts_vbox_new(6, NULL));
  lts_add(group, lts_label_new(_("Lessons"), "heading"));
  GtkWidget *flow = lts_add(group, lts_flow_new(3, 8));
  gtk_flow_box_set_homogeneous(GTK_FLOW_BOX(flow), TRUE);
  for (guint i = 0; i < lessons->len; i++)
    add_lesson(flow, lessons->pdata[i]);
  for (guint i = 0; i < problems->len; i++)
    lts_add(group, lts_paragraph_new(problems->pdata[i], "warning"));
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

static void lts_start_page_class_init(LtsStartPageClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/ltoscope/Ltoscope/start-page.ui");
  gtk_widget_class_bind_template_child(widget_class, LtsStartPage, menu);
  gtk_widget_class_bind_template_child(widget_class, LtsStartPage, content);
  gtk_widget_class_bind_template_child(widget_class, LtsStartPage, recent);
}

static void lts_start_page_init(LtsStartPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_box_prepend(GTK_BOX(self->content), new_banner());
}

GtkWidget *lts_start_page_new(LtsActivity *activity, GSettings *preferences, GMenuModel *menu) {
  LtsStartPage *self = g_object_new(LTS_TYPE_START_PAGE, NULL);
  gtk_menu_button_set_menu_model(self->menu, menu);
  list_recent(self, preferences);
  list_lessons(self);
  lts_add(GTK_WIDGET(self),
          lts_widget_style(lts_progress_line_new(activity), "toolbar status-bar"));
  return GTK_WIDGET(self);
}
