/* Builds a lesson's steps into a workspace. */
#include "core/lessons/lesson.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/engine/subprocess.h"
#include "core/lessons/example.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* Written last, with the number of each step's run. */
#define RUNS_FILE ".runs"
#define KEY_DIGITS 8

void lts_exercise_free(LtsExercise *exercise) {
  g_free(exercise->folder);
  g_free(exercise->workspace);
  g_free(exercise->profile);
  g_free(exercise->runs);
  g_free(exercise);
}

static void hash_files(LtsHasher *hasher, const char *folder, const char *subfolder) {
  g_autofree char *place = g_build_filename(folder, subfolder, NULL);
  g_auto(GStrv) names = lts_folder_list(place, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(place, *name, NULL);
    g_autofree char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL)) {
      lts_hasher_add_text(hasher, *name);
      lts_hasher_add_text(hasher, text);
    }
  }
}

/* A revised lesson gets another folder, so it never overwrites a student's work on the old one. */
static char *dup_usual_folder(const LtsLesson *lesson) {
  LtsHasher *hasher = lts_hasher_new("lesson");
  hash_files(hasher, lesson->folder, NULL);
  for (guint i = 0; i < lesson->steps->len; i++)
    hash_files(hasher, lesson->folder, ((LtsLessonStep *)lesson->steps->pdata[i])->edit);
  return g_strdup_printf("%s/ltoscope/exercises/%s-%.*s", g_get_user_data_dir(), lesson->name,
                         KEY_DIGITS, lts_hash_format(lts_hasher_finish(hasher)).text);
}

/* A step can claim that an edit rebuilds a module, which a cache that has seen the lesson before
 * would disprove. So each preparation marks its bitcode, through a flag in the debug info. */
static GStrv dup_compile_flags(const LtsLesson *lesson) {
  g_autofree char *mark = g_strdup_printf("-frandom-seed=%u", g_random_int());
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  g_strv_builder_add_many(flags, "-grecord-command-line", mark, NULL);
  if (lesson->train)
    g_strv_builder_add(flags, "-fprofile-instr-use=" LTS_EXAMPLE_PROFILE);
  if (lesson->compile_flags)
    g_strv_builder_addv(flags, (const char **)lesson->compile_flags);
  return g_strv_builder_end(flags);
}

static gint64 build_step(const LtsLesson *lesson, guint position, const LtsExample *example,
                         LtsStore *store, GError **error) {
  const LtsLessonStep *step = lesson->steps->pdata[position];
  g_autofree char *edit = g_build_filename(lesson->folder, step->edit, NULL);
  if (step->edit && !lts_example_copy(example, edit, TRUE, error))
    return 0;
  g_autoptr(LtsSettings) of_link = NULL;
  g_autoptr(LtsRecipe) recipe = NULL;
  if (((step->edit || position == 0) && !lts_example_compile(example, error)) ||
      !(recipe = lts_example_record(example, store, &of_link, error)))
    return 0;
  g_autoptr(LtsSettings) settings = lts_settings_copy(step->settings);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (of_link->is_set[knob] && !settings->is_set[knob])
      lts_settings_set(settings, knob, of_link->values[knob]);
  g_autofree char *label = g_strdup_printf(_("step %u"), position + 1);
  LtsBuild build = {recipe, settings, .label = label, .progress = example->progress,
                    .data = example->data};
  return lts_build_in_subprocess(store, &build, example->cancellable, error);
}

static gboolean build_steps(const LtsLesson *lesson, LtsExercise *exercise, LtsExample example,
                            GError **error) {
  if (!lts_example_copy(&example, lesson->folder, TRUE, error) ||
      (lesson->train && !lts_example_train(&example, error)))
    return FALSE;
  g_auto(GStrv) flags = dup_compile_flags(lesson);
  example.compile_flags = (const char *const *)flags;
  g_autoptr(LtsStore) store = lts_store_open(exercise->workspace, LTS_STORE_CREATE, error);
  if (!store)
    return FALSE;
  g_autoptr(GString) numbers = g_string_new(NULL);
  for (guint i = 0; i < lesson->steps->len; i++) {
    exercise->runs[i] = build_step(lesson, i, &example, store, error);
    if (exercise->runs[i] == 0)
      return FALSE;
    g_string_append_printf(numbers, "%" G_GINT64_FORMAT "\n", exercise->runs[i]);
  }
  g_autofree char *path = g_build_filename(exercise->folder, RUNS_FILE, NULL);
  return lts_example_write_script(&example, error) &&
         g_file_set_contents(path, numbers->str, -1, error);
}

static gboolean find_runs(const LtsLesson *lesson, LtsExercise *exercise, char *numbers,
                          GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(exercise->workspace, LTS_STORE_EXISTING, NULL);
  for (guint i = 0; i < lesson->steps->len; i++) {
    exercise->runs[i] = g_ascii_strtoll(numbers, &numbers, 10);
    g_autoptr(LtsRunInfo) info =
        store && exercise->runs[i] ? lts_store_load_run_info(store, exercise->runs[i], NULL) : NULL;
    if (!info)
      return lts_fail(error, LTS_ERROR_NOT_FOUND,
                      _("the run of step %u is gone; delete %s to start the lesson afresh"), i + 1,
                      exercise->folder);
  }
  return TRUE;
}

LtsExercise *lts_lesson_prepare(const LtsLesson *lesson, const char *folder,
                                LtsProgressFunc progress, gpointer data, GCancellable *cancellable,
                                GError **error) {
  g_autofree char *place = folder ? g_strdup(folder) : dup_usual_folder(lesson);
  g_autofree char *lock_path = g_build_filename(place, ".lock", NULL);
  g_mkdir_with_parents(place, 0700);
  int lock = open(lock_path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0) {
    lts_fail_errno(error, place);
    return NULL;
  }
  flock(lock, LOCK_EX);
  g_autoptr(LtsExercise) exercise = g_new0(LtsExercise, 1);
  exercise->folder = lts_path_dup_physical(place);
  exercise->workspace = g_build_filename(exercise->folder, "project.ltoscope", NULL);
  exercise->runs = g_new0(gint64, lesson->steps->len);
  if (lesson->train)
    exercise->profile = g_build_filename(exercise->folder, LTS_EXAMPLE_PROFILE, NULL);
  LtsExample example = {exercise->folder,
                        "program",
                        (const char *const *)lesson->compile_flags,
                        (const char *const *)lesson->link_flags,
                        progress,
                        data,
                        cancellable};
  g_autofree char *path = g_build_filename(place, RUNS_FILE, NULL);
  g_autofree char *numbers = NULL;
  gboolean ready = g_file_get_contents(path, &numbers, NULL, NULL)
                       ? find_runs(lesson, exercise, numbers, error)
                       : build_steps(lesson, exercise, example, error);
  close(lock);
  return ready ? g_steal_pointer(&exercise) : NULL;
}
