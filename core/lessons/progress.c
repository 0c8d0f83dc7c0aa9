#include "core/lessons/progress.h"

#include <errno.h>
#include <glib/gstdio.h>

#define GROUP "Progress"

/* Two lessons in different places can have one name. */
static char *dup_path(const LtsLesson *lesson) {
  g_autofree char *place = g_compute_checksum_for_string(G_CHECKSUM_MD5, lesson->folder, -1);
  return g_strdup_printf("%s/ltoscope/progress/%s-%.8s", g_get_user_data_dir(), lesson->name,
                         lesson->is_bundled ? "bundled" : place);
}

LtsLessonProgress *lts_lesson_progress_load(const LtsLesson *lesson) {
  LtsLessonProgress *progress = g_malloc0(sizeof *progress + lesson->steps->len * sizeof(gboolean));
  g_autofree char *path = dup_path(lesson);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
  g_autofree char *at = g_key_file_get_string(file, GROUP, "At", NULL);
  g_auto(GStrv) done = g_key_file_get_string_list(file, GROUP, "Done", NULL, NULL);
  for (guint i = 0; i < lesson->steps->len; i++) {
    const char *name = lts_lesson_get_step(lesson, i)->name;
    progress->is_done[i] = done && g_strv_contains((const char *const *)done, name);
    progress->n_done += progress->is_done[i];
    if (g_strcmp0(at, name) == 0)
      progress->position = i;
  }
  return progress;
}

gboolean lts_lesson_progress_note(const LtsLesson *lesson, guint position, gboolean is_done,
                                  GError **error) {
  g_autofree LtsLessonProgress *progress = lts_lesson_progress_load(lesson);
  progress->is_done[position] |= is_done;
  g_autofree const char **done = g_new0(const char *, lesson->steps->len);
  gsize n_done = 0;
  for (guint i = 0; i < lesson->steps->len; i++)
    if (progress->is_done[i])
      done[n_done++] = lts_lesson_get_step(lesson, i)->name;
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_string(file, GROUP, "At", lts_lesson_get_step(lesson, position)->name);
  g_key_file_set_string_list(file, GROUP, "Done", done, n_done);
  g_autofree char *path = dup_path(lesson);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  return g_key_file_save_to_file(file, path, error);
}

gboolean lts_lesson_progress_forget(const LtsLesson *lesson, GError **error) {
  g_autofree char *path = dup_path(lesson);
  return g_unlink(path) == 0 || errno == ENOENT || lts_fail_errno(error, path);
}
