/* Compiles the C or C++ files of a lesson or of the demo, and builds its runs into a workspace. */
#include "core/lessons/lesson.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/capture/recording.h"
#include "core/engine/subprocess.h"

#include <fcntl.h>
#include <sys/file.h>

/* Written last, with the number of each step's run. */
#define RUNS_FILE ".runs"
#define PROFILE "trained.profdata"
#define KEY_DIGITS 8
#define DEADLINE_SECONDS 120
#define SMALL_IMPORT_LIMIT 5

/* An exercise while it is prepared. */
typedef struct {
  const char *output;
  GStrv link_flags; /* Optional. */
  LtsBuild build;
  GCancellable *cancellable;
  LtsExercise *exercise;
  int lock; /* Two preparations in one folder take turns. */
  GPtrArray *sources;
  LtsStore *store;
  LtsRecipe *recipe;
} Example;

static void example_clear(Example *example) {
  g_clear_pointer(&example->exercise, lts_exercise_free);
  g_clear_pointer(&example->sources, g_ptr_array_unref);
  g_clear_pointer(&example->recipe, lts_recipe_free);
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
  example->exercise = g_new(LtsExercise, 1);
  *example->exercise = (LtsExercise){lts_path_dup_physical(folder), .runs = g_new0(gint64, n_runs)};
  example->sources = g_ptr_array_new_with_free_func(g_free);
  return TRUE;
}

static gboolean is_cxx(const char *name) {
  return g_str_has_suffix(name, ".cpp") || g_str_has_suffix(name, ".cc");
}

/* The files of `from`, without its subfolders. Only with `replace` is any overwritten.
 * It then lists the sources anew. */
static gboolean copy_files(Example *example, const char *from, gboolean replace, GError **error) {
  const char *folder = example->exercise->folder;
  g_auto(GStrv) names = lts_folder_list(from, error);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *original = g_build_filename(from, *name, NULL);
    g_autofree char *copy = g_build_filename(folder, *name, NULL);
    /* An author's own workspace can lie among the sources. */
    if (!g_file_test(original, G_FILE_TEST_IS_REGULAR) || strstr(*name, ".ltoscope") ||
        (!replace && g_file_test(copy, G_FILE_TEST_EXISTS)))
      continue;
    g_autoptr(GBytes) content = lts_file_map(original, error);
    if (!content || !lts_output_save(copy, content, 0666, NULL, error))
      return FALSE;
  }
  g_auto(GStrv) all = names ? lts_folder_list(folder, error) : NULL;
  g_ptr_array_set_size(example->sources, 0);
  for (GStrv name = all; name && *name; name++)
    if (g_str_has_suffix(*name, ".c") || is_cxx(*name))
      g_ptr_array_add(example->sources, g_strdup(*name));
  return all && (example->sources->len > 0 ||
                 lts_fail(error, LTS_ERROR_INPUT, _("%s has no .c or .cpp file"), folder));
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

/* `script` is optional, and gets a line for each command. */
static gboolean compile(const Example *example, GStrv flags, GString *script, GError **error) {
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  guint count = example->sources->len;
  for (guint i = 0; i < count; i++) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, clang, "-O2", "-g", "-flto=thin", "-c", NULL);
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_add(words, example->sources->pdata[i]);
    g_auto(GStrv) command = g_strv_builder_end(words);
    if (!run(example, (const char *const *)command, error))
      return FALSE;
    g_autofree char *line = lts_shell_join((const char *const *)command);
    if (script)
      g_string_append_printf(script, "%s\n", line);
    LtsProgress progress = {"compile", i + 1, count, (i + 1.0) / count, example->sources->pdata[i]};
    if (example->build.progress)
      example->build.progress(&progress, example->build.data);
  }
  return TRUE;
}

/* `flag` is one more, or NULL. */
static GStrv dup_link_command(const Example *example, const char *flag) {
  gboolean cxx = FALSE;
  for (guint i = 0; i < example->sources->len; i++)
    cxx |= is_cxx(example->sources->pdata[i]);
  g_autofree char *driver = lts_paths_dup_llvm_tool(cxx ? "clang++" : "clang");
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_add_many(command, driver, "-O2", "-flto=thin", "-fuse-ld=lld", flag, NULL);
  for (guint i = 0; i < example->sources->len; i++) {
    const char *source = example->sources->pdata[i];
    g_autofree char *object =
        g_strdup_printf("%.*s.o", (int)(strrchr(source, '.') - source), source);
    g_strv_builder_add(command, object);
  }
  if (example->link_flags)
    g_strv_builder_addv(command, (const char **)example->link_flags);
  g_strv_builder_add_many(command, "-o", example->output, NULL);
  return g_strv_builder_end(command);
}

static gboolean record(Example *example, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_auto(GStrv) command = dup_link_command(example, NULL);
  LtsRecordRequest request = {
      .command = {(const char *const *)command, example->exercise->folder, .quiet = TRUE}};
  g_autoptr(GPtrArray) links =
      cache ? lts_record_command(&request, cache, example->cancellable, error) : NULL;
  LtsRecipe *recipe = links ? lts_record_choose(links, NULL, error) : NULL;
  g_autoptr(LtsRecording) recording =
      recipe ? lts_recording_new(recipe, cache, example->cancellable, error) : NULL;
  g_clear_pointer(&example->recipe, lts_recipe_free);
  return recording && lts_store_save_recipe(example->store, recipe, error) &&
         (example->recipe = lts_store_load_recipe(example->store, error));
}

/* A run with `own` on top of the link's settings, or 0. */
static gint64 build(Example *example, const LtsSettings *own, const char *label, GError **error) {
  g_autoptr(LtsLinkLine) line =
      lts_link_line_parse((const char *const *)example->recipe->arguments, error);
  if (!line)
    return 0;
  g_autoptr(LtsSettings) settings = lts_settings_copy(own);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (line->settings->is_set[knob] && !own->is_set[knob])
      lts_settings_set(settings, knob, line->settings->values[knob]);
  LtsBuild request = example->build;
  request.recipe = example->recipe;
  request.settings = settings;
  request.label = label;
  return lts_build_in_subprocess(example->store, &request, example->cancellable, error);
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
static GStrv dup_compile_flags(const LtsLesson *lesson, const char *profile_flag) {
  g_autofree char *mark = g_strdup_printf("-frandom-seed=%u", g_random_int());
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  g_strv_builder_add_many(flags, "-grecord-command-line", mark, profile_flag, NULL);
  if (lesson->compile_flags)
    g_strv_builder_addv(flags, (const char **)lesson->compile_flags);
  return g_strv_builder_end(flags);
}

/* Builds the program with instrumentation, runs it, and merges its counts. */
static gboolean train(const Example *example, const LtsLesson *lesson, GError **error) {
  g_auto(GStrv) flags = dup_compile_flags(lesson, "-fprofile-instr-generate");
  g_auto(GStrv) link = dup_link_command(example, "-fprofile-instr-generate");
  g_autofree char *program = g_build_filename(example->exercise->folder, example->output, NULL);
  g_autofree char *tool = lts_paths_dup_llvm_tool("llvm-profdata");
  return compile(example, flags, NULL, error) && run(example, (const char *const *)link, error) &&
         run(example, (const char *[]){program, NULL}, error) &&
         run(example, (const char *[]){tool, "merge", "default.profraw", "-o", PROFILE, NULL},
             error);
}

/* Also writes the script `compile`, for a student who has edited the sources. It has the same
 * commands in the same folder, since debug info can hold both. */
static gboolean compile_lesson(Example *example, GStrv flags, GError **error) {
  g_autoptr(GString) script = g_string_new("#!/bin/sh\nset -e\ncd -P \"$(dirname \"$0\")\"\n");
  if (!compile(example, flags, script, error))
    return FALSE;
  g_autofree char *path = g_build_filename(example->exercise->folder, "compile", NULL);
  g_autoptr(GBytes) content = g_bytes_new_static(script->str, script->len);
  return lts_output_save(path, content, 0777, NULL, error) && record(example, error);
}

static gboolean build_steps(Example *example, const LtsLesson *lesson, const char *runs_path,
                            GError **error) {
  LtsExercise *exercise = example->exercise;
  if (!copy_files(example, lesson->folder, TRUE, error) ||
      (lesson->train && !train(example, lesson, error)) ||
      !(example->store = lts_store_open(exercise->workspace, LTS_STORE_CREATE, error)))
    return FALSE;
  g_auto(GStrv) flags =
      dup_compile_flags(lesson, lesson->train ? "-fprofile-instr-use=" PROFILE : NULL);
  g_autoptr(GString) numbers = g_string_new(NULL);
  for (guint i = 0; i < lesson->steps->len; i++) {
    const LtsLessonStep *step = lesson->steps->pdata[i];
    g_autofree char *edit = g_build_filename(lesson->folder, step->edit, NULL);
    g_autofree char *label = g_strdup_printf(_("step %u"), i + 1);
    if ((step->edit && !copy_files(example, edit, TRUE, error)) ||
        ((step->edit || i == 0) && !compile_lesson(example, flags, error)) ||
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

LtsExercise *lts_lesson_prepare(const LtsLesson *lesson, const char *folder,
                                LtsProgressFunc progress, gpointer data, GCancellable *cancellable,
                                GError **error) {
  g_autofree char *place = folder ? g_strdup(folder) : dup_usual_folder(lesson);
  g_auto(Example) example = {
      "program", lesson->link_flags, {.progress = progress, .data = data}, cancellable};
  if (!open_folder(&example, place, lesson->steps->len, error))
    return NULL;
  LtsExercise *exercise = example.exercise;
  exercise->workspace = g_build_filename(exercise->folder, LTS_USUAL_WORKSPACE, NULL);
  exercise->profile = lesson->train ? g_build_filename(exercise->folder, PROFILE, NULL) : NULL;
  g_autofree char *path = g_build_filename(place, RUNS_FILE, NULL);
  g_autofree char *numbers = NULL;
  gboolean ready = g_file_get_contents(path, &numbers, NULL, NULL)
                       ? find_runs(lesson, exercise, numbers, error)
                       : build_steps(&example, lesson, path, error);
  return ready ? g_steal_pointer(&example.exercise) : NULL;
}

static gboolean open_demo_workspace(Example *example, const char *path, GError **error) {
  LtsExercise *demo = example->exercise;
  demo->workspace = path ? g_strdup(path) : g_build_filename(demo->folder, "demo.ltoscope", NULL);
  example->store = lts_store_open(demo->workspace, LTS_STORE_CREATE, error);
  g_autoptr(LtsRecipe) recorded =
      example->store && path ? lts_store_load_recipe(example->store, NULL) : NULL;
  if (!recorded || g_str_equal(recorded->directory, demo->folder))
    return example->store != NULL;
  if (g_str_equal(path, LTS_USUAL_WORKSPACE)) {
    g_clear_pointer(&example->store, lts_store_close);
    g_free(demo->workspace);
    return open_demo_workspace(example, NULL, error);
  }
  return lts_fail(error, LTS_ERROR_WORKSPACE,
                  _("%s holds another project; give the demo a workspace of its own"), path);
}

LtsExercise *lts_demo_prepare(const char *workspace, LtsProgressFunc progress, gpointer data,
                              GCancellable *cancellable, GError **error) {
  g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "ltoscope", "demo", NULL);
  g_autofree char *originals = lts_paths_dup_data("demo");
  g_auto(Example) example = {"tracer",
                             (char *[]){"-lm", NULL},
                             {.fresh = TRUE, .progress = progress, .data = data},
                             cancellable};
  g_autoptr(LtsSettings) usual = lts_settings_new();
  g_autoptr(LtsSettings) frugal = lts_settings_new();
  lts_settings_set(frugal, LTS_KNOB_IMPORT_INSTR_LIMIT, SMALL_IMPORT_LIMIT);
  gboolean ready =
      open_folder(&example, folder, 2, error) && copy_files(&example, originals, FALSE, error) &&
      open_demo_workspace(&example, workspace, error) &&
      compile(&example, (char *[]){NULL}, NULL, error) && record(&example, error) &&
      (example.exercise->runs[0] = build(&example, frugal, _("few imports"), error)) &&
      (example.exercise->runs[1] = build(&example, usual, _("LLVM's defaults"), error));
  return ready ? g_steal_pointer(&example.exercise) : NULL;
}
