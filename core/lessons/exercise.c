/* Sets up the playground of a lesson, of the demo or of a scratch project, and builds its first
 * runs into a workspace. */
#include "core/lessons/exercise.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/engine/subprocess.h"
#include "core/lessons/consent.h"
#include "core/playground/compile.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* Written last, with the number of each step's run. */
#define RUNS_FILE ".runs"
#define DEMO_WORKSPACE "demo.ltoscope"
#define PROGRAM "program"
#define PROFILE "trained.profdata"
#define KEY_DIGITS 8
#define DEADLINE_SECONDS 120
#define SMALL_IMPORT_LIMIT 5

/* An exercise while it is prepared. */
typedef struct {
  LtsBuild build;
  GCancellable *cancellable;
  LtsExercise *exercise;
  int lock; /* Two preparations in one folder take turns. */
  LtsStore *store;
} Example;

static void example_clear(Example *example) {
  g_clear_pointer(&example->exercise, lts_exercise_free);
  g_clear_pointer(&example->store, lts_store_close);
  if (example->lock >= 0)
    close(example->lock);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Example, example_clear)

void lts_exercise_free(LtsExercise *exercise) {
  g_free(exercise->folder);
  g_free(exercise->workspace);
  g_free(exercise->profile);
  g_free(exercise->runs);
  g_free(exercise);
}

static gboolean open_folder(Example *example, const char *folder, guint n_runs, GError **error) {
  g_autofree char *lock = g_build_filename(folder, ".lock", NULL);
  g_mkdir_with_parents(folder, 0700);
  example->lock = open(lock, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
  if (example->lock < 0)
    return lts_fail_errno(error, folder);
  flock(example->lock, LOCK_EX);
  LtsExercise *exercise = example->exercise = g_new(LtsExercise, 1);
  *exercise = (LtsExercise){lts_path_dup_physical(folder), .runs = g_new0(gint64, n_runs)};
  exercise->workspace = g_build_filename(exercise->folder, LTS_USUAL_WORKSPACE, NULL);
  return TRUE;
}

static gboolean open_workspace(Example *example, GError **error) {
  example->store = lts_store_open(example->exercise->workspace, LTS_STORE_CREATE, error);
  return example->store != NULL;
}

/* A run of the playground as it is, with `own` on top of the link's settings; or 0. */
static gint64 build(Example *example, const LtsSettings *own, const char *label, GError **error) {
  LtsBuild request = example->build;
  g_autoptr(LtsRecipe) recipe = lts_playground_record(example->exercise->folder, example->store,
                                                      &request, example->cancellable, error)
                                    ? lts_store_load_recipe(example->store, error)
                                    : NULL;
  g_autoptr(LtsLinkLine) line =
      recipe ? lts_link_line_parse((const char *const *)recipe->arguments, error) : NULL;
  if (!line)
    return 0;
  g_autoptr(LtsSettings) settings = lts_settings_copy(own);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (line->settings->is_set[knob] && !own->is_set[knob])
      lts_settings_set(settings, knob, line->settings->values[knob]);
  request.recipe = recipe;
  request.settings = settings;
  request.label = label;
  g_autofree char *program = lts_recipe_dup_output(recipe);
  request.output = program;
  return lts_build_in_subprocess(example->store, &request, example->cancellable, error);
}

gint64 lts_exercise_build(const LtsExercise *exercise, const LtsSettings *own, const char *label,
                          GCancellable *cancellable, GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(exercise->workspace, LTS_STORE_EXISTING, error);
  LtsExercise borrowed = *exercise;
  Example example = {.cancellable = cancellable, .exercise = &borrowed, .store = store};
  return store ? build(&example, own, label, error) : 0;
}

static void put_flags(LtsSourceSet *sources, GStrv compile_flags, GStrv link_flags) {
  g_autofree char *compile = lts_shell_join((const char *const *)compile_flags);
  g_autofree char *link = lts_shell_join((const char *const *)link_flags);
  lts_source_set_put_flags(sources, compile, link);
}

LtsSourceSet *lts_lesson_load_sources_before(const LtsLesson *lesson, guint n_steps,
                                             GError **error) {
  g_autoptr(LtsSourceSet) sources = lts_source_set_new();
  put_flags(sources, lesson->compile_flags, lesson->link_flags);
  if (!lts_source_set_add_folder(sources, lesson->folder, error))
    return NULL;
  for (guint i = 0; i < n_steps; i++) {
    const LtsLessonStep *step = lts_lesson_get_step(lesson, i);
    put_flags(sources, step->compile_flags, step->link_flags);
    for (GStrv name = step->removed; *name; name++) {
      if (!g_hash_table_contains(sources->files, *name)) {
        lts_fail(error, LTS_ERROR_INPUT,
                 _("%s/%s: line %u: the program has no file “%s” to remove"), lesson->folder,
                 LTS_LESSON_FILE, lts_lesson_step_get_line(step, "Remove"), *name);
        return NULL;
      }
      lts_source_set_put(sources, *name, NULL);
    }
    g_autofree char *folder = g_build_filename(lesson->folder, step->edit, NULL);
    if (step->edit && !lts_source_set_add_folder(sources, folder, error))
      return NULL;
  }
  return g_steal_pointer(&sources);
}

LtsSourceSet *lts_lesson_load_sources(const LtsLesson *lesson, guint step, GError **error) {
  return lts_lesson_load_sources_before(lesson, step + 1, error);
}

/* What a program needs beside its sources, such as data or a linker script. */
static gboolean copy_other_files(const char *from, const char *to, GError **error) {
  g_auto(GStrv) names = lts_folder_list(from, error);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *original = g_build_filename(from, *name, NULL);
    g_autofree char *copy = g_build_filename(to, *name, NULL);
    /* An author's own playground and workspace can lie among the sources. */
    if (!g_file_test(original, G_FILE_TEST_IS_REGULAR) || strstr(*name, ".ltoscope") ||
        g_str_equal(*name, LTS_PLAYGROUND_FILE) || lts_file_kind_of(*name) != LTS_FILE_OTHER)
      continue;
    g_autoptr(GBytes) content = lts_file_map(original, error);
    if (!content || !lts_output_save(copy, content, 0666, NULL, error))
      return FALSE;
  }
  return names != NULL;
}

gboolean lts_lesson_move_to_step(const char *folder, const LtsLesson *lesson, guint step,
                                 GError **error) {
  g_autoptr(LtsSourceSet) sources = lts_lesson_load_sources(lesson, step, error);
  return sources && lts_playground_move_to(folder, sources, error);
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
static gboolean set_up_lesson(const char *folder, const LtsLesson *lesson, gboolean counts,
                              GError **error) {
  const char *profile = counts ? " -fprofile-instr-generate" : " -fprofile-instr-use=" PROFILE;
  g_autofree char *flags = g_strdup_printf("-grecord-command-line -frandom-seed=%u%s",
                                           g_random_int(), lesson->train ? profile : "");
  return lts_playground_set_up(folder, PROGRAM, flags, error);
}

static gboolean run(const Example *example, const char *const *command, GError **error) {
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "LLVM_PROFILE_FILE");
  LtsProcessSpec spec = {.argv = command,
                         .directory = example->exercise->folder,
                         .environment = (const char *const *)environment,
                         .deadline_seconds = DEADLINE_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  g_autofree char *name = g_path_get_basename(command[0]);
  return lts_process_run(&spec, &result, example->cancellable, error) &&
         lts_process_check(&result, name, error);
}

/* Builds the program with counters, runs it, and merges its counts. */
static gboolean train(const Example *example, const LtsLesson *lesson, GError **error) {
  const char *folder = example->exercise->folder;
  g_autoptr(LtsPlayground) playground = lts_playground_load(folder, error);
  if (!playground)
    return FALSE;
  g_autofree char *flags =
      g_strconcat("-fprofile-instr-generate ", playground->sources->link_flags, NULL);
  lts_source_set_put_flags(playground->sources, NULL, flags);
  g_auto(GStrv) link = lts_playground_dup_link_command(playground, error);
  g_autofree char *program = g_build_filename(folder, PROGRAM, NULL);
  g_autofree char *tool = lts_paths_dup_llvm_tool("llvm-profdata");
  return link && lts_playground_compile(playground, &example->build, example->cancellable, error) &&
         run(example, (const char *const *)link, error) &&
         run(example, (const char *[]){program, NULL}, error) &&
         run(example, (const char *[]){tool, "merge", "default.profraw", "-o", PROFILE, NULL},
             error) &&
         set_up_lesson(folder, lesson, FALSE, error);
}

static gboolean build_steps(Example *example, const LtsLesson *lesson, const char *runs_path,
                            GError **error) {
  LtsExercise *exercise = example->exercise;
  const char *folder = exercise->folder;
  /* The training is on the lesson's own files, before any step's edit. */
  g_autoptr(LtsSourceSet) first = lts_lesson_load_sources_before(lesson, 0, error);
  if (!first || !copy_other_files(lesson->folder, folder, error) ||
      !set_up_lesson(folder, lesson, TRUE, error) ||
      !lts_playground_move_to(folder, first, error) || !lts_playground_reset(folder, NULL, error) ||
      (lesson->train && !train(example, lesson, error)) || !open_workspace(example, error))
    return FALSE;
  g_autoptr(GString) numbers = g_string_new(NULL);
  for (guint i = 0; i < lesson->steps->len; i++) {
    const LtsLessonStep *step = lesson->steps->pdata[i];
    g_autofree char *edit = g_build_filename(lesson->folder, step->edit, NULL);
    g_autofree char *label = g_strdup_printf(_("step %u"), i + 1);
    if ((step->edit && !copy_other_files(edit, folder, error)) ||
        !lts_lesson_move_to_step(folder, lesson, i, error) ||
        !(exercise->runs[i] = build(example, step->settings, label, error)))
      return FALSE;
    g_string_append_printf(numbers, "%" G_GINT64_FORMAT "\n", exercise->runs[i]);
  }
  return g_file_set_contents(runs_path, numbers->str, -1, error);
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

/* A folder may have its runs and no playground.ini. Its sources stay as they are. */
static gboolean complete_playground(const char *folder, const LtsLesson *lesson, GError **error) {
  g_autofree char *path = g_build_filename(folder, LTS_PLAYGROUND_FILE, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS) ||
         (set_up_lesson(folder, lesson, FALSE, error) &&
          lts_lesson_move_to_step(folder, lesson, lesson->steps->len - 1, error));
}

LtsExercise *lts_lesson_prepare(const LtsLesson *lesson, const char *folder,
                                LtsProgressFunc progress, gpointer data, GCancellable *cancellable,
                                GError **error) {
  if (!lts_lesson_check_trust(lesson, error))
    return NULL;
  g_autofree char *place = folder ? g_strdup(folder) : dup_usual_folder(lesson);
  g_auto(Example) example = {{.progress = progress, .data = data}, cancellable};
  if (!open_folder(&example, place, lesson->steps->len, error))
    return NULL;
  LtsExercise *exercise = example.exercise;
  exercise->profile = lesson->train ? g_build_filename(exercise->folder, PROFILE, NULL) : NULL;
  g_autofree char *path = g_build_filename(place, RUNS_FILE, NULL);
  g_autofree char *numbers = NULL;
  gboolean ready = g_file_get_contents(path, &numbers, NULL, NULL)
                       ? find_runs(lesson, exercise, numbers, error) &&
                             complete_playground(exercise->folder, lesson, error)
                       : build_steps(&example, lesson, path, error);
  return ready ? g_steal_pointer(&example.exercise) : NULL;
}

/* `name` is a folder of data/. */
static gboolean set_up_bundled(const Example *example, const char *name, const char *output,
                               const char *link_flags, GError **error) {
  const char *folder = example->exercise->folder;
  g_autofree char *bundled = lts_paths_dup_data(name);
  g_autoptr(LtsSourceSet) sources = lts_source_set_new();
  lts_source_set_put_flags(sources, NULL, link_flags);
  return lts_source_set_add_folder(sources, bundled, error) &&
         lts_playground_set_up(folder, output, "", error) &&
         lts_playground_move_to(folder, sources, error);
}

static gboolean open_demo_workspace(Example *example, const char *path, GError **error) {
  LtsExercise *demo = example->exercise;
  g_free(demo->workspace);
  demo->workspace = path ? g_strdup(path) : g_build_filename(demo->folder, DEMO_WORKSPACE, NULL);
  example->store = lts_store_open(demo->workspace, LTS_STORE_CREATE, error);
  /* So that commands need no -w in that folder. One that is there already stays. */
  g_autoptr(GFile) usual = g_file_new_build_filename(demo->folder, LTS_USUAL_WORKSPACE, NULL);
  if (!path)
    g_file_make_symbolic_link(usual, DEMO_WORKSPACE, NULL, NULL);
  g_autoptr(LtsRecipe) recorded =
      example->store && path ? lts_store_load_recipe(example->store, NULL) : NULL;
  if (!recorded || g_str_equal(recorded->directory, demo->folder))
    return example->store != NULL;
  if (g_str_equal(path, LTS_USUAL_WORKSPACE)) {
    g_clear_pointer(&example->store, lts_store_close);
    return open_demo_workspace(example, NULL, error);
  }
  return lts_fail(error, LTS_ERROR_WORKSPACE,
                  _("%s holds another project; give the demo a workspace of its own"), path);
}

static char *dup_demo_folder(void) {
  return g_build_filename(g_get_user_data_dir(), "ltoscope", "demo", NULL);
}

LtsExercise *lts_demo_prepare(const char *workspace, LtsProgressFunc progress, gpointer data,
                              GCancellable *cancellable, GError **error) {
  g_autofree char *folder = dup_demo_folder();
  g_auto(Example) example = {{.fresh = TRUE, .progress = progress, .data = data}, cancellable};
  g_autoptr(LtsSettings) usual = lts_settings_new();
  g_autoptr(LtsSettings) frugal = lts_settings_new();
  lts_settings_set(frugal, LTS_KNOB_IMPORT_INSTR_LIMIT, SMALL_IMPORT_LIMIT);
  gboolean ready =
      open_folder(&example, folder, 2, error) &&
      set_up_bundled(&example, "demo", "tracer", "-lm", error) &&
      open_demo_workspace(&example, workspace, error) &&
      (example.exercise->runs[0] = build(&example, frugal, _("few imports"), error)) &&
      (example.exercise->runs[1] = build(&example, usual, _("LLVM's defaults"), error));
  return ready ? g_steal_pointer(&example.exercise) : NULL;
}

LtsExercise *lts_demo_open(LtsProgressFunc progress, gpointer data, GCancellable *cancellable,
                           GError **error) {
  g_autofree char *folder = dup_demo_folder();
  g_autofree char *workspace = g_build_filename(folder, DEMO_WORKSPACE, NULL);
  g_autoptr(LtsStore) store = lts_store_open(workspace, LTS_STORE_EXISTING, NULL);
  g_autoptr(LtsRecipe) recipe = store ? lts_store_load_recipe(store, NULL) : NULL;
  g_autoptr(LtsPlayground) playground =
      recipe && lts_playground_find(recipe) ? lts_playground_load(folder, NULL) : NULL;
  g_autoptr(LtsSourceSet) original = lts_playground_load_original(folder, NULL);
  if (!playground || !original || lts_source_sets_are_equal(playground->sources, original))
    return lts_demo_prepare(NULL, progress, data, cancellable, error);
  LtsExercise demo = {g_steal_pointer(&folder), g_steal_pointer(&workspace),
                      .runs = g_new0(gint64, 2)};
  return g_memdup2(&demo, sizeof demo);
}

static char *make_scratch_folder(GError **error) {
  g_autofree char *shelf = g_build_filename(g_get_user_data_dir(), "ltoscope", "scratch", NULL);
  g_mkdir_with_parents(shelf, 0700);
  for (guint number = 1;; number++) {
    g_autofree char *folder = g_strdup_printf("%s/scratch-%u", shelf, number);
    if (g_mkdir(folder, 0700) == 0)
      return g_steal_pointer(&folder);
    if (errno != EEXIST) {
      lts_fail_errno(error, folder);
      return NULL;
    }
  }
}

LtsExercise *lts_scratch_project_prepare(LtsFileKind language, LtsProgressFunc progress,
                                         gpointer data, GCancellable *cancellable, GError **error) {
  g_autofree char *folder = make_scratch_folder(error);
  if (!folder)
    return NULL;
  g_auto(Example) example = {{.progress = progress, .data = data}, cancellable};
  g_autoptr(LtsSettings) usual = lts_settings_new();
  if (open_folder(&example, folder, 1, error) &&
      set_up_bundled(&example, language == LTS_FILE_CXX ? "scratch/c++" : "scratch/c", PROGRAM,
                     NULL, error) &&
      open_workspace(&example, error) &&
      (example.exercise->runs[0] = build(&example, usual, _("original"), error)))
    return g_steal_pointer(&example.exercise);
  lts_folder_remove(folder);
  return NULL;
}
