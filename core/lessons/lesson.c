/* Where lessons are, and in which order. */
#include "core/lessons/lesson.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/base/paths.h"
#include "core/lessons/lesson-file.h"

#include <string.h>

void lts_lesson_free(LtsLesson *lesson) {
  g_free(lesson->name);
  g_free(lesson->folder);
  g_free(lesson->title);
  g_free(lesson->question);
  g_strfreev(lesson->compile_flags);
  g_strfreev(lesson->link_flags);
  g_clear_pointer(&lesson->steps, g_ptr_array_unref);
  g_free(lesson);
}

char *lts_lessons_dup_own_folder(void) {
  return g_build_filename(g_get_user_data_dir(), "ltoscope", "lessons", NULL);
}

/* 3 for `3-dead-code`; else 0. */
static guint get_number(const char *name) {
  return name[strspn(name, "0123456789")] == '-' ? (guint)g_ascii_strtoull(name, NULL, 10) : 0;
}

static LtsLesson *load_folder(const char *folder, GError **error) {
  g_autoptr(LtsLesson) lesson = g_new0(LtsLesson, 1);
  lesson->folder = lts_path_dup_physical(folder);
  lesson->name = g_path_get_basename(lesson->folder);
  lesson->number = get_number(lesson->name);
  g_autofree char *bundled = lts_paths_dup_data("lessons");
  g_autofree char *shelf = g_path_get_dirname(lesson->folder);
  lesson->is_bundled = lts_file_is_same(shelf, bundled);
  g_autofree char *path = g_build_filename(folder, LTS_LESSON_FILE, NULL);
  if (lts_lesson_read(lesson, path, error))
    return g_steal_pointer(&lesson);
  g_prefix_error(error, "%s: ", path);
  return NULL;
}

static gboolean is_lesson(const char *folder) {
  g_autofree char *path = g_build_filename(folder, LTS_LESSON_FILE, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Those without a number come last. */
static int by_number(gconstpointer a, gconstpointer b, gpointer unused) {
  return LTS_COMPARE(get_number(*(char *const *)a) - 1, get_number(*(char *const *)b) - 1);
}

static void add_shelf(GStrvBuilder *folders, const char *shelf) {
  g_auto(GStrv) names = lts_folder_list(shelf, NULL);
  if (names)
    g_qsort_with_data(names, (int)g_strv_length(names), sizeof *names, by_number, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *folder = g_build_filename(shelf, *name, NULL);
    if (is_lesson(folder))
      g_strv_builder_add(folders, folder);
  }
}

static GStrv list_folders(void) {
  g_autofree char *bundled = lts_paths_dup_data("lessons");
  g_autofree char *own = lts_lessons_dup_own_folder();
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  add_shelf(folders, bundled);
  add_shelf(folders, own);
  return g_strv_builder_end(folders);
}

char *lts_lesson_dup_next_folder(const LtsLesson *lesson) {
  g_autofree char *shelf = g_path_get_dirname(lesson->folder);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  add_shelf(builder, shelf);
  g_auto(GStrv) folders = g_strv_builder_end(builder);
  for (GStrv folder = folders; *folder; folder++)
    if (g_str_equal(*folder, lesson->folder))
      return g_strdup(folder[1]);
  return NULL;
}

/* `3-dead-code` also answers to `3` and to `dead-code`. */
static gboolean answers_to(const char *name, const char *typed) {
  gsize digits = strspn(name, "0123456789");
  return g_str_equal(name, typed) || (digits > 0 && name[digits] == '-' &&
                                      (g_str_equal(name + digits + 1, typed) ||
                                       (strlen(typed) == digits && g_str_has_prefix(name, typed))));
}

LtsLesson *lts_lesson_load(const char *name, GError **error) {
  g_autofree char *last = g_path_get_basename(name);
  g_autofree char *named =
      g_str_equal(last, LTS_LESSON_FILE) ? g_path_get_dirname(name) : g_strdup(name);
  if (is_lesson(named))
    return load_folder(named, error);
  g_auto(GStrv) folders = list_folders();
  for (GStrv folder = folders; *folder; folder++)
    if (answers_to(strrchr(*folder, '/') + 1, name))
      return load_folder(*folder, error);
  lts_fail(error, LTS_ERROR_NOT_FOUND,
           _("“%s” is neither a lesson's name nor a folder with a lesson.ini; “ltoscope lesson” "
             "lists the lessons"),
           name);
  return NULL;
}

GPtrArray *lts_lessons_list(GPtrArray *problems) {
  GPtrArray *lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lts_lesson_free);
  g_auto(GStrv) folders = list_folders();
  for (GStrv folder = folders; *folder; folder++) {
    g_autoptr(GError) error = NULL;
    LtsLesson *lesson = load_folder(*folder, &error);
    if (lesson)
      g_ptr_array_add(lessons, lesson);
    else if (problems)
      g_ptr_array_add(problems, g_strdup(error->message));
  }
  return lessons;
}
