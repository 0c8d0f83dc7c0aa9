#include "ui/shell/start-page.h"

#include "core/lessons/progress.h"
#include "core/lessons/prose.h"
#include "core/report/lessons.h"
#include "ui/shell/bars.h"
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

static GtkWidget *new_recent(const char *path) {
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *place = g_filename_display_name(folder);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable", TRUE, "use-markup", FALSE,
                                "title-lines", 1, "subtitle-lines", 1, NULL);
  g_object_set(row, "title", name, "subtitle", place, "action-target",
               g_variant_new_bytestring(path), "action-name", "win.open-recent", NULL);
  return row;
}

static void add_lesson(GtkWidget *flow, const LtsLesson *lesson) {
  GtkWidget *words = lts_vbox_new(2, NULL);
  g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(lesson);
  g_autofree char *heading = lts_lesson_dup_heading(lesson);
  g_autofree char *question = lts_prose_dup_plain(lesson->question);
  g_autofree char *done = lts_lesson_dup_progress(lesson, progress->n_done);
  g_object_set(lts_add(words, lts_paragraph_new(heading, "heading")), "max-width-chars", 24, NULL);
  g_object_set(lts_add(words, lts_paragraph_new(question, "caption dim-label")), "width-chars", 30,
               "max-width-chars", 30, NULL);
  if (!lesson->is_bundled)
    lts_label_printf(lts_add(words, lts_label_new(NULL, "caption dim-label")), _("Your lesson %s"),
                     lesson->name);
  if (done)
    lts_add(words, lts_label_new(done, progress->n_done == lesson->steps->len ? "caption taken"
                                                                              : "caption accent"));
  GtkWidget *button =
      lts_flow_add(flow, lts_widget_style(g_object_new(GTK_TYPE_BUTTON, "child", words, NULL),
                                          "card lesson-card"));
  gtk_widget_set_name(button, lesson->name);
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(button),
                                         g_variant_new_bytestring(lesson->folder));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.lesson");
}

GtkWidget *lts_start_page_new(LtsActivity *activity, GSettings *preferences, GMenuModel *menu) {
  g_autoptr(GtkBuilder) layout = lts_layout_load("shell/start-page.ui");
  g_autoptr(GVariant) recent = g_settings_get_value(preferences, "recent");
  g_autofree const char **paths = g_variant_get_bytestring_array(recent, NULL);
  for (const char **path = paths; *path; path++)
    adw_preferences_group_add(lts_layout_get(layout, "recent"), new_recent(*path));
  gtk_widget_set_visible(lts_layout_get(layout, "no_recent"), !paths[0]);

  g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) lessons = lts_lessons_list(problems);
  for (guint i = 0; i < lessons->len; i++)
    add_lesson(lts_layout_get(layout, "lessons"), lessons->pdata[i]);
  for (guint i = 0; i < problems->len; i++)
    lts_add(lts_layout_get(layout, "teaching"), lts_paragraph_new(problems->pdata[i], "warning"));

  gtk_menu_button_set_menu_model(lts_layout_get(layout, "menu"), menu);
  lts_progress_bar_follow(lts_layout_get(layout, "progress"), activity);
  return lts_layout_dup_floating(layout, "page");
}
