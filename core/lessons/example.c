#include "core/lessons/example.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/capture/recording.h"

#include <string.h>

#define DEADLINE_SECONDS 120

gboolean lts_example_copy(const LtsExample *example, const char *from, gboolean replace,
                          GError **error) {
  g_auto(GStrv) names = lts_folder_list(from, error);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *original = g_build_filename(from, *name, NULL);
    g_autofree char *copy = g_build_filename(example->folder, *name, NULL);
    /* An author's own workspace can lie among the sources. */
    if (!g_file_test(original, G_FILE_TEST_IS_REGULAR) || strstr(*name, ".ltoscope") ||
        (!replace && g_file_test(copy, G_FILE_TEST_EXISTS)))
      continue;
    g_autoptr(GBytes) content = lts_file_map(original, error);
    if (!content || !lts_output_save(copy, content, 0666, NULL, error))
      return FALSE;
  }
  return names != NULL;
}

static gboolean is_cxx(const char *name) {
  return g_str_has_suffix(name, ".cpp") || g_str_has_suffix(name, ".cc");
}

static GStrv list_sources(const LtsExample *example, GError **error) {
  g_auto(GStrv) names = lts_folder_list(example->folder, error);
  if (!names)
    return NULL;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (GStrv name = names; *name; name++)
    if (g_str_has_suffix(*name, ".c") || is_cxx(*name))
      g_strv_builder_add(builder, *name);
  g_auto(GStrv) sources = g_strv_builder_end(builder);
  if (*sources)
    return g_steal_pointer(&sources);
  lts_fail(error, LTS_ERROR_INPUT, _("%s has no .c or .cpp file"), example->folder);
  return NULL;
}

static gboolean run(const LtsExample *example, const char *const *command, GError **error) {
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "LLVM_PROFILE_FILE");
  LtsProcessSpec spec = {.argv = command,
                         .directory = example->folder,
                         .environment = (const char *const *)environment,
                         .deadline_seconds = DEADLINE_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  g_autofree char *name = g_path_get_basename(command[0]);
  return lts_process_run(&spec, &result, example->cancellable, error) &&
         lts_process_check(&result, name, error);
}

static void add_words(GStrvBuilder *command, const char *const *words) {
  if (words)
    g_strv_builder_addv(command, (const char **)words);
}

static GStrv dup_compile_command(const LtsExample *example, const char *const *tail) {
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_add_many(command, clang, "-O2", "-g", "-flto=thin", "-c", NULL);
  add_words(command, example->compile_flags);
  add_words(command, tail);
  return g_strv_builder_end(command);
}

static GStrv dup_link_command(const LtsExample *example, GStrv sources, const char *flag) {
  gboolean cxx = FALSE;
  for (GStrv source = sources; *source; source++)
    cxx |= is_cxx(*source);
  g_autofree char *driver = lts_paths_dup_llvm_tool(cxx ? "clang++" : "clang");
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_add_many(command, driver, "-O2", "-flto=thin", "-fuse-ld=lld", flag, NULL);
  for (GStrv source = sources; *source; source++) {
    g_autofree char *object =
        g_strdup_printf("%.*s.o", (int)(strrchr(*source, '.') - *source), *source);
    g_strv_builder_add(command, object);
  }
  add_words(command, example->link_flags);
  g_strv_builder_add_many(command, "-o", example->output, NULL);
  return g_strv_builder_end(command);
}

/* `flag` is one more, or NULL. */
static gboolean compile_sources(const LtsExample *example, GStrv sources, const char *flag,
                                GError **error) {
  guint count = g_strv_length(sources);
  for (guint i = 0; i < count; i++) {
    g_auto(GStrv) command = dup_compile_command(example, (const char *[]){sources[i], flag, NULL});
    if (!run(example, (const char *const *)command, error))
      return FALSE;
    LtsProgress progress = {"compile", i + 1, count, (i + 1.0) / count, sources[i]};
    if (example->progress)
      example->progress(&progress, example->data);
  }
  return TRUE;
}

gboolean lts_example_compile(const LtsExample *example, GError **error) {
  g_auto(GStrv) sources = list_sources(example, error);
  return sources && compile_sources(example, sources, NULL, error);
}

gboolean lts_example_write_script(const LtsExample *example, GError **error) {
  g_auto(GStrv) sources = list_sources(example, error);
  if (!sources)
    return FALSE;
  /* The same commands in the same folder, since debug info can hold both. */
  g_autoptr(GString) script = g_string_new("#!/bin/sh\nset -e\ncd -P \"$(dirname \"$0\")\"\n");
  for (GStrv source = sources; *source; source++) {
    g_auto(GStrv) command = dup_compile_command(example, (const char *[]){*source, NULL});
    g_autofree char *line = lts_shell_join((const char *const *)command);
    g_string_append_printf(script, "%s\n", line);
  }
  g_autofree char *path = g_build_filename(example->folder, "compile", NULL);
  g_autoptr(GBytes) content = g_bytes_new_static(script->str, script->len);
  return lts_output_save(path, content, 0777, NULL, error);
}

gboolean lts_example_train(const LtsExample *example, GError **error) {
  const char *flag = "-fprofile-instr-generate";
  g_auto(GStrv) sources = list_sources(example, error);
  if (!sources || !compile_sources(example, sources, flag, error))
    return FALSE;
  g_auto(GStrv) link = dup_link_command(example, sources, flag);
  g_autofree char *program = g_build_filename(example->folder, example->output, NULL);
  g_autofree char *tool = lts_paths_dup_llvm_tool("llvm-profdata");
  return run(example, (const char *const *)link, error) &&
         run(example, (const char *[]){program, NULL}, error) &&
         run(example,
             (const char *[]){tool, "merge", "default.profraw", "-o", LTS_EXAMPLE_PROFILE, NULL},
             error);
}

LtsRecipe *lts_example_record(const LtsExample *example, LtsStore *store, LtsSettings **settings,
                              GError **error) {
  g_auto(GStrv) sources = list_sources(example, error);
  g_autoptr(LtsCache) cache = sources ? lts_cache_open(error) : NULL;
  if (!cache)
    return NULL;
  g_auto(GStrv) command = dup_link_command(example, sources, NULL);
  LtsRecordRequest request = {
      .command = {(const char *const *)command, example->folder, .quiet = TRUE}};
  g_autoptr(GPtrArray) links = lts_record_command(&request, cache, example->cancellable, error);
  LtsRecipe *recipe = links ? lts_record_choose(links, NULL, error) : NULL;
  g_autoptr(LtsRecording) recording =
      recipe ? lts_recording_new(recipe, cache, example->cancellable, error) : NULL;
  if (!recording || !lts_store_save_recipe(store, recipe, error))
    return NULL;
  *settings = lts_settings_copy(recording->line->settings);
  return lts_store_load_recipe(store, error);
}
