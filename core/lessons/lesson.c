/* Reads lesson.ini. A mistake in it is refused by name, so that a teacher's typing error does not
 * become a step that silently checks nothing. */
#include "core/lessons/lesson.h"

#include "core/analysis/look.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/nearest.h"
#include "core/base/paths.h"

#include <glib/gstdio.h>
#include <string.h>

#define FILE_NAME "lesson.ini"
#define HEAD "Lesson"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_FILE_BYTES (1 << 20)

static const char *const head_keys[] = {"Title", "Question", "Knob", "Compile",
                                        "Link",  "Train",    NULL};
static const char *const step_keys[] = {"Text", "Set",    "Mode",   "Edit",
                                        "View", "Select", "Claims", NULL};

static void free_step(gpointer data) {
  LtsLessonStep *step = data;
  g_free(step->text);
  g_clear_pointer(&step->settings, lts_settings_free);
  g_free(step->edit);
  g_free(step->symbol);
  g_strfreev(step->claims);
  g_free(step);
}

void lts_lesson_free(LtsLesson *lesson) {
  g_free(lesson->name);
  g_free(lesson->folder);
  g_free(lesson->title);
  g_free(lesson->question);
  g_strfreev(lesson->compile_flags);
  g_strfreev(lesson->link_flags);
  g_ptr_array_unref(lesson->steps);
  g_free(lesson);
}

typedef struct {
  GKeyFile *file;
  const char *name;
} Group;

static gboolean check_keys(Group group, const char *const *known, GError **error) {
  g_auto(GStrv) keys = g_key_file_get_keys(group.file, group.name, NULL, NULL);
  for (GStrv key = keys; *key; key++) {
    (*key)[strcspn(*key, "[")] = '\0';
    if (!g_strv_contains(known, *key))
      return lts_fail(error, LTS_ERROR_INPUT, _("there is no key “%s”; did you mean “%s”?"), *key,
                      lts_nearest_word(*key, known));
  }
  return TRUE;
}

/* NULL if it is missing or empty. */
static char *dup_word(Group group, const char *key) {
  g_autofree char *text = g_key_file_get_value(group.file, group.name, key, NULL);
  return text && *g_strstrip(text) ? g_steal_pointer(&text) : NULL;
}

static gboolean read_prose(Group group, const char *key, char **text, GError **error) {
  *text = g_key_file_get_locale_string(group.file, group.name, key, NULL, NULL);
  return (*text && *g_strstrip(*text)) ||
         lts_fail(error, LTS_ERROR_INPUT, _("“%s” is missing, or is not UTF-8 text"), key);
}

static gboolean read_flags(Group group, const char *key, GStrv *flags, GError **error) {
  g_autofree char *text = dup_word(group, key);
  return !text || g_shell_parse_argv(text, NULL, flags, error);
}

static gboolean read_head(LtsLesson *lesson, Group group, GError **error) {
  g_autofree char *knob = dup_word(group, "Knob");
  if (knob && !lts_knob_find(knob, &lesson->knob))
    return lts_fail(error, LTS_ERROR_INPUT, _("there is no knob “%s”"), knob);
  g_autofree char *train = dup_word(group, "Train");
  guint answer = 0;
  if (train && !lts_choose_word(train, (const char *[]){"false", "true", NULL}, &answer, error))
    return FALSE;
  lesson->train = answer == 1;
  return check_keys(group, head_keys, error) && read_prose(group, "Title", &lesson->title, error) &&
         read_prose(group, "Question", &lesson->question, error) &&
         read_flags(group, "Compile", &lesson->compile_flags, error) &&
         read_flags(group, "Link", &lesson->link_flags, error);
}

static gboolean read_claims(LtsLessonStep *step, Group group, GError **error) {
  g_autofree char *text = dup_word(group, "Claims");
  g_auto(GStrv) parts = g_strsplit(text ? text : "", ";", -1);
  g_autoptr(GStrvBuilder) claims = g_strv_builder_new();
  for (GStrv part = parts; *part; part++) {
    if (*g_strstrip(*part) && !lts_claim_check_form(*part, error))
      return FALSE;
    if (**part)
      g_strv_builder_add(claims, *part);
  }
  step->claims = g_strv_builder_end(claims);
  return TRUE;
}

static gboolean read_step(LtsLesson *lesson, Group group, GError **error) {
  LtsLessonStep *step = g_new0(LtsLessonStep, 1);
  g_ptr_array_add(lesson->steps, step);
  g_autofree char *assignments = dup_word(group, "Set");
  g_autofree char *mode_name = dup_word(group, "Mode");
  g_autofree char *view_name = dup_word(group, "View");
  LtsMode mode = LTS_MODE_THIN;
  guint view = 0;
  if (!check_keys(group, step_keys, error) || !read_prose(group, "Text", &step->text, error) ||
      (mode_name && !lts_mode_parse(mode_name, &mode, error)) ||
      (view_name && !lts_choose_word(view_name, lts_view_names, &view, error)))
    return FALSE;
  step->view = lts_view_names[view];
  step->edit = dup_word(group, "Edit");
  step->symbol = dup_word(group, "Select");
  step->settings = lts_settings_parse(assignments ? assignments : "", mode, error);
  /* An option can load a plugin, and nobody is asked whether a lesson is to be trusted. */
  if (step->settings && step->settings->options)
    return lts_fail(error, LTS_ERROR_INPUT, _("a step can set knobs and what-ifs, but not “%s”"),
                    *step->settings->options);
  return step->settings && read_claims(step, group, error);
}

static gboolean read_groups(LtsLesson *lesson, GKeyFile *file, GError **error) {
  g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
  if (g_strv_length(names) < 2 || !g_str_equal(names[0], HEAD))
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("it needs a group [Lesson], and then a group for each step"));
  for (GStrv name = names; *name; name++)
    if (!(name == names ? read_head : read_step)(lesson, (Group){file, *name}, error)) {
      g_prefix_error(error, "[%s]: ", *name);
      return FALSE;
    }
  return TRUE;
}

/* GKeyFile merges two groups of one name, and keeps only the later of two values. */
static gboolean check_distinct(const char *text, GError **error) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; lines[i]; i++) {
    char *name = g_strstrip(lines[i]);
    if (*name == '[') {
      g_hash_table_remove_all(keys);
      if (!g_hash_table_add(groups, name))
        return lts_fail(error, LTS_ERROR_INPUT,
                        _("line %u: there is a group %s already; give each step its own name"),
                        i + 1, name);
    } else if (*name && *name != '#') {
      name[strcspn(name, "=")] = '\0';
      if (!g_hash_table_add(keys, g_strchomp(name)))
        return lts_fail(error, LTS_ERROR_INPUT, _("line %u: this group has a key “%s” already"),
                        i + 1, name);
    }
  }
  return TRUE;
}

static gboolean read_file(LtsLesson *lesson, const char *path, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) == 0 && (status.st_size > MAX_FILE_BYTES || !S_ISREG(status.st_mode)))
    return lts_fail(error, LTS_ERROR_INPUT, _("it is not a file of at most 1 MiB"));
  g_autofree char *text = NULL;
  g_autoptr(GKeyFile) file = g_key_file_new();
  gsize size = 0;
  if (!g_file_get_contents(path, &text, &size, error))
    return FALSE;
  if (strlen(text) != size)
    return lts_fail(error, LTS_ERROR_INPUT, _("it has NUL bytes; save it as UTF-8 text"));
  gsize skipped = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
  return g_key_file_load_from_data(file, text + skipped, (gsize)-1, G_KEY_FILE_NONE, error) &&
         check_distinct(text + skipped, error) && read_groups(lesson, file, error);
}

static LtsLesson *load_folder(const char *folder, GError **error) {
  g_autoptr(LtsLesson) lesson = g_new0(LtsLesson, 1);
  lesson->folder = lts_path_dup_physical(folder);
  lesson->name = g_path_get_basename(lesson->folder);
  lesson->knob = LTS_N_KNOBS;
  lesson->steps = g_ptr_array_new_with_free_func(free_step);
  g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);
  g_autoptr(GError) mistake = NULL;
  if (read_file(lesson, path, &mistake))
    return g_steal_pointer(&lesson);
  lts_fail(error, LTS_ERROR_INPUT, "%s: %s", path, mistake->message);
  return NULL;
}

static gboolean is_lesson(const char *folder) {
  g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

static GStrv list_folders(void) {
  g_autofree char *bundled = lts_paths_dup_data("lessons");
  g_autofree char *own = g_build_filename(g_get_user_data_dir(), "ltoscope", "lessons", NULL);
  const char *shelves[] = {bundled, own};
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  for (gsize i = 0; i < G_N_ELEMENTS(shelves); i++) {
    g_auto(GStrv) names = lts_folder_list(shelves[i], NULL);
    for (GStrv name = names; name && *name; name++) {
      g_autofree char *folder = g_build_filename(shelves[i], *name, NULL);
      if (is_lesson(folder))
        g_strv_builder_add(folders, folder);
    }
  }
  return g_strv_builder_end(folders);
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
  g_autofree char *named = g_str_equal(last, FILE_NAME) ? g_path_get_dirname(name) : g_strdup(name);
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
