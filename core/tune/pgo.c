/* The build is asked for its compile commands, and each is run where and as the build runs it, so
 * the profile names static functions as the user's own build will. Only the objects go elsewhere.
 * They take the place of their namesakes by content, inside archives too, in a stage of each link.
 */
#include "core/tune/pgo.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/capture/builds/compiles.h"
#include "core/capture/snapshot/stage.h"
#include "core/engine/project.h"
#include "core/formats/archive.h"
#include "core/formats/elf.h"

#include <glib/gstdio.h>

typedef struct {
  const LtsCompile *compile;
  LtsHash old; /* The content of the object that the build made. */
  GBytes *object;
  GError *failure;
} Module;

typedef struct {
  LtsTrials *trials;
  const LtsBuild *build;
  const char *folder;   /* A scratch one. */
  GPtrArray *snapshots; /* One for each link. */
  GArray *modules;
  const char *flag; /* What the compiles get besides. */
} Maker;

static void clear_module(gpointer data) {
  Module *module = data;
  g_clear_pointer(&module->object, g_bytes_unref);
  g_clear_error(&module->failure);
}

static Module *find_module(const Maker *maker, LtsHash old) {
  for (guint i = 0; i < maker->modules->len; i++)
    if (lts_hash_equal(g_array_index(maker->modules, Module, i).old, old))
      return &g_array_index(maker->modules, Module, i);
  return NULL;
}

/* clang calls the object that it deletes after linking STEM-XXXXXX.o. */
static LtsHash find_temporary(const Maker *maker, const LtsCompile *compile, GPtrArray *files) {
  g_autofree char *stem = g_path_get_basename(compile->source);
  memcpy(strrchr(stem, '.'), "-", sizeof "-");
  for (guint i = 0; i < files->len; i++) {
    const LtsLinkedFile *file = files->pdata[i];
    g_autofree char *name = g_path_get_basename(file->link_name);
    if (g_str_has_prefix(name, stem) && strlen(name) == strlen(stem) + strlen("XXXXXX.o") &&
        !find_module(maker, file->bitcode.content))
      return file->bitcode.content;
  }
  return (LtsHash){0};
}

static gboolean check_compile(const LtsCompile *compile, GError **error) {
  for (GStrv word = compile->words; *word; word++)
    if (g_regex_match_simple("^-f(cs-)?profile-(instr-|sample-)?(use|generate)", *word, G_REGEX_RAW,
                             0))
      return lts_fail(error, LTS_ERROR_UNSUPPORTED, _("%s is compiled with %s already"),
                      compile->source, *word);
  g_autofree char *path = lts_path_resolve(compile->directory, compile->source);
  GStatBuf source, object;
  if (compile->object && g_stat(path, &source) == 0 && g_stat(compile->object, &object) == 0 &&
      source.st_mtime > object.st_mtime)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("%s is newer than its object; run your build first"), compile->source);
  return TRUE;
}

static gboolean find_modules(Maker *maker, GPtrArray *compiles, LtsPgo *result, GError **error) {
  g_autoptr(GHashTable) linked = g_hash_table_new(lts_hash_table_hash, lts_hash_table_equal);
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  for (guint i = 0; i < maker->snapshots->len; i++)
    g_ptr_array_extend(files, ((LtsSnapshot *)maker->snapshots->pdata[i])->files, NULL, NULL);
  for (guint i = 0; i < files->len; i++)
    g_hash_table_add(linked, &((LtsLinkedFile *)files->pdata[i])->bitcode.content);
  result->n_modules = g_hash_table_size(linked);
  for (guint i = 0; i < compiles->len; i++) {
    const LtsCompile *compile = compiles->pdata[i];
    g_autoptr(GBytes) object = compile->object ? lts_file_map(compile->object, NULL) : NULL;
    Module module = {compile, object            ? lts_hash_bytes(object)
                              : compile->object ? (LtsHash){0}
                                                : find_temporary(maker, compile, files)};
    if (!g_hash_table_remove(linked, &module.old))
      continue;
    if (!check_compile(compile, error))
      return FALSE;
    g_array_append_val(maker->modules, module);
  }
  result->n_profiled = maker->modules->len;
  return maker->modules->len > 0 ||
         lts_fail(error, LTS_ERROR_UNSUPPORTED,
                  _("the build command compiles none of the recorded link’s bitcode"));
}

/* With `more` after the compile's own words. */
static gboolean run_compiler(const Maker *maker, const LtsCompile *compile, const char **more,
                             LtsProcessResult *result, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)compile->words);
  g_strv_builder_add(builder, "-Qunused-arguments");
  g_strv_builder_addv(builder, more);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  LtsProcessSpec spec = {(const char *const *)words, compile->directory,
                         (const char *const *)compile->environment};
  return lts_process_run(&spec, result, maker->trials->cancellable, error) &&
         lts_process_check(result, compile->source, error);
}

static void compile_module(guint position, guint thread, gpointer data) {
  const Maker *maker = data;
  Module *module = &g_array_index(maker->modules, Module, position);
  clear_module(module);
  g_autofree char *path = g_strdup_printf("%s/%u.o", maker->folder, position);
  const char *more[] = {maker->flag, "-w", "-c", module->compile->source, "-o", path, NULL};
  g_auto(LtsProcessResult) result = {0};
  if (run_compiler(maker, module->compile, more, &result, &module->failure))
    module->object = lts_file_map(path, &module->failure);
}

static gboolean compile_all(Maker *maker, const char *flag, GError **error) {
  maker->flag = flag;
  guint jobs = maker->build->jobs ? maker->build->jobs : g_get_num_processors();
  lts_parallel_for(maker->modules->len, jobs, compile_module, maker);
  for (guint i = 0; i < maker->modules->len; i++) {
    Module *module = &g_array_index(maker->modules, Module, i);
    if (module->failure) {
      g_propagate_error(error, g_steal_pointer(&module->failure));
      return FALSE;
    }
  }
  return TRUE;
}

/* In the BSD format, whose names need no table. lld does without an index. */
static GBytes *rewrite_archive(const Maker *maker, const LtsInput *input, GError **error) {
  g_autoptr(GBytes) archive = lts_input_load(input, maker->trials->cache, error);
  g_autoptr(GArray) members =
      archive ? lts_archive_read_members(archive, input->path, error) : NULL;
  if (!members)
    return NULL;
  GString *text = g_string_new(LTS_ARCHIVE_MAGIC);
  gboolean is_changed = FALSE;
  for (guint i = 0; i < members->len; i++) {
    const LtsMember *member = &g_array_index(members, LtsMember, i);
    g_autoptr(GBytes) old = g_bytes_new_from_bytes(archive, member->offset, member->size);
    const Module *module = find_module(maker, lts_hash_bytes(old));
    is_changed |= module != NULL;
    gsize size, length = strlen(member->name);
    const char *data = g_bytes_get_data(module ? module->object : old, &size);
    g_string_append_printf(text, "#1/%-13zu%-12d%-6d%-6d%-8d%-10zu`\n%s", length, 0, 0, 0, 644,
                           length + size, member->name);
    g_string_append_len(text, data, (gssize)size);
    g_string_append(text, text->len % 2 ? "\n" : "");
  }
  g_autoptr(GBytes) rewritten = g_string_free_to_bytes(text);
  return g_bytes_ref(is_changed ? rewritten : archive);
}

static GPtrArray *replace_inputs(const Maker *maker, GPtrArray *inputs, GError **error) {
  g_autoptr(GPtrArray) replaced = lts_input_array_new();
  for (guint i = 0; i < inputs->len; i++) {
    LtsInput input = *(LtsInput *)inputs->pdata[i];
    const Module *module = find_module(maker, input.content);
    g_autoptr(GBytes) bytes = module ? g_bytes_ref(module->object) : NULL;
    if (input.kind == LTS_INPUT_ARCHIVE && !(bytes = rewrite_archive(maker, &input, error)))
      return NULL;
    if (bytes && !lts_cache_save_file(maker->trials->cache, bytes, &input.content, error))
      return NULL;
    input.size = bytes ? g_bytes_get_size(bytes) : input.size;
    lts_input_array_add(replaced, &input);
  }
  return g_steal_pointer(&replaced);
}

static GBytes *link_one(const Maker *maker, guint position, const char *runtime, GError **error) {
  LtsTrials *trials = maker->trials;
  const LtsRecipe *recorded = ((LtsTarget *)trials->targets->pdata[position])->recipe;
  g_autoptr(LtsRecipe) recipe = lts_recipe_extend(recorded, maker->build->settings->options);
  g_autoptr(LtsSettings) settings = lts_project_dup_settings(maker->build, recorded, error);
  g_autoptr(GPtrArray) inputs =
      settings
          ? replace_inputs(maker, ((LtsSnapshot *)maker->snapshots->pdata[position])->inputs, error)
          : NULL;
  g_autoptr(LtsStage) stage = inputs ? lts_stage_new(recipe, inputs, trials->cache, error) : NULL;
  if (!stage)
    return NULL;
  g_auto(GStrv) words =
      lts_link_line_rewrite((const char *const *)recipe->arguments, settings, LTS_KEEP_ESSENTIALS);
  g_autofree char *jobs = g_strdup_printf(
      "--thinlto-jobs=%u", maker->build->jobs ? maker->build->jobs : g_get_num_processors());
  const char *extra[] = {jobs, runtime, "-u__llvm_profile_runtime", NULL};
  return lts_stage_start_lld(stage, lts_consent_get(recipe->owner), LTS_STAGE_SNAPSHOT, words,
                             extra, error) &&
                 lts_stage_wait(stage, "lld", trials->cancellable, error)
             ? lts_file_map(stage->output, error)
             : NULL;
}

/* `runtime` is the library of an instrumented program, or NULL. */
static gboolean link_all(const Maker *maker, const char *runtime, LtsPgo *result, GError **error) {
  g_autoptr(GArray) programs = g_array_new(FALSE, FALSE, sizeof(LtsHash));
  result->bytes = 0;
  for (guint i = 0; i < maker->snapshots->len; i++) {
    g_autoptr(GBytes) program = link_one(maker, i, runtime, error);
    LtsHash content;
    if (!program || !lts_cache_save_file(maker->trials->cache, program, &content, error))
      return FALSE;
    g_array_append_val(programs, content);
    LtsElf elf;
    if (lts_elf_open(&elf, g_bytes_get_data(program, NULL), g_bytes_get_size(program)))
      result->bytes += lts_sizes_measure(&elf).text + lts_sizes_measure(&elf).data;
  }
  return lts_programs_save(maker->trials->cache, programs, &result->program, error);
}

/* The runtime and llvm-profdata have to be of the compiler's own version, so it is asked. */
static gboolean find_tools(const Maker *maker, char **runtime, char **merger, GError **error) {
  const LtsCompile *compile = g_array_index(maker->modules, Module, 0).compile;
  g_auto(LtsProcessResult) link = {0};
  g_auto(LtsProcessResult) name = {0};
  if (!run_compiler(maker, compile,
                    (const char *[]){"-###", "-fprofile-generate", compile->source, NULL}, &link,
                    error) ||
      !run_compiler(maker, compile, (const char *[]){"-print-prog-name=llvm-profdata", NULL}, &name,
                    error))
    return FALSE;
  g_autoptr(GRegex) pattern =
      g_regex_new("[^\"]*libclang_rt\\.profile[^\"]*", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  *runtime = g_regex_match(pattern, link.errors->str, 0, &match)
                 ? g_match_info_fetch(match, 0)
                 : g_strdup("libclang_rt.profile.a");
  *merger = g_strstrip(g_strdup(name.output->str));
  return g_file_test(*runtime, G_FILE_TEST_IS_REGULAR) ||
         lts_fail(error, LTS_ERROR_UNSUPPORTED,
                  _("the compiler’s profile runtime, %s, is not installed; Debian has it in "
                    "libclang-rt-VERSION-dev"),
                  *runtime);
}

static gboolean train(const Maker *maker, LtsHash program, const char *merger, const char *counts,
                      const char *profile, GError **error) {
  g_auto(LtsProcessResult) training = {0};
  if (!lts_trials_install(maker->trials, &program, error) ||
      !lts_bench_test(maker->trials->bench, program, 0, &training, maker->trials->cancellable,
                      error) ||
      !lts_process_check(&training, _("the benchmark"), error))
    return FALSE;
  if (!g_file_test(counts, G_FILE_TEST_IS_DIR))
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("the benchmark left no counts: the program has to end by exit(), and with "
                      "LLVM_PROFILE_FILE unset"));
  LtsProcessSpec spec = {(const char *[]){merger, "merge", "-o", profile, counts, NULL}};
  g_auto(LtsProcessResult) result = {0};
  return lts_process_run(&spec, &result, maker->trials->cancellable, error) &&
         lts_process_check(&result, merger, error);
}

gboolean lts_pgo_make(LtsTrials *trials, const LtsBuild *build, const LtsUserCommand *command,
                      LtsPgo *result, GError **error) {
  g_autoptr(GPtrArray) compiles =
      lts_settings_check_reproducible(build->settings, error)
          ? lts_compiles_list(command, trials->cache, trials->cancellable, error)
          : NULL;
  g_autoptr(LtsScratch) scratch = compiles ? lts_scratch_new(trials->cache, error) : NULL;
  if (!scratch)
    return FALSE;
  g_autoptr(GPtrArray) snapshots =
      g_ptr_array_new_with_free_func((GDestroyNotify)lts_snapshot_free);
  for (guint i = 0; i < trials->targets->len; i++) {
    LtsSnapshot *snapshot = lts_snapshot_take(((LtsTarget *)trials->targets->pdata[i])->recipe,
                                              trials->cache, trials->cancellable, error);
    if (!snapshot)
      return FALSE;
    g_ptr_array_add(snapshots, snapshot);
  }
  g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(Module));
  g_array_set_clear_func(modules, clear_module);
  Maker maker = {trials, build, lts_scratch_get_path(scratch), snapshots, modules};
  g_autofree char *counts = g_build_filename(maker.folder, "counts", NULL);
  g_autofree char *profile = g_build_filename(maker.folder, "merged.profdata", NULL);
  g_autofree char *generate = g_strconcat("-fprofile-generate=", counts, NULL);
  g_autofree char *use = g_strconcat("-fprofile-use=", profile, NULL);
  g_autofree char *runtime = NULL;
  g_autofree char *merger = NULL;
  if (!find_modules(&maker, compiles, result, error) ||
      !find_tools(&maker, &runtime, &merger, error) || !compile_all(&maker, generate, error) ||
      !link_all(&maker, runtime, result, error) ||
      !train(&maker, result->program, merger, counts, profile, error) ||
      !compile_all(&maker, use, error) || !link_all(&maker, NULL, result, error))
    return FALSE;
  g_autoptr(GBytes) merged = lts_file_map(profile, error);
  return merged && lts_cache_save_file(trials->cache, merged, &result->profile, error);
}
