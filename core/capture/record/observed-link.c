#include "core/capture/record/intercept.h"

#include "core/base/paths.h"
#include "core/capture/command/arguments.h"
#include "core/capture/command/build-system.h"
#include "core/capture/record/linker.h"
#include "core/capture/snapshot/stat-cache.h"

#include <sys/stat.h>

LtsRecipe *lts_tool_call_dup_recipe(const LtsToolCall *call, const LtsUserCommand *command,
                                    GError **error) {
  const char *const *words = call->arguments;
  /* This is how rustc tells its own lld to be ld.lld. */
  if (g_strcmp0(words[0], "-flavor") == 0 && words[1])
    words += 2;
  g_autoptr(LtsRecipe) recipe = lts_recipe_new();
  recipe->directory = g_strdup(call->directory);
  recipe->arguments = lts_response_files_expand(words, call->directory, NULL, error);
  if (!recipe->arguments)
    return NULL;
  if (!g_strv_equal(words, (const char *const *)recipe->arguments)) {
    recipe->written = g_strdupv((GStrv)words);
    lts_linker_locate_plugins(recipe->written, call->directory, call->environment);
  }
  lts_linker_locate_plugins(recipe->arguments, call->directory, call->environment);
  recipe->linker = lts_path_resolve(call->directory, call->program);
  recipe->command_directory = g_strdup(command->directory);
  recipe->command = g_strdupv((GStrv)command->words);
  recipe->owner = lts_consent_dup_own_name();
  recipe->driver = lts_driver_is_command(call->parent) ? g_strdupv((GStrv)call->parent) : NULL;
  recipe->compile_level = g_strdup(call->compile_level);
  return g_steal_pointer(&recipe);
}

/* 0 if there is no such file. */
static gint64 read_modification_time(const char *directory, const char *path) {
  g_autofree char *place = lts_path_resolve(directory, path);
  struct stat status;
  return stat(place, &status) == 0
             ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
             : 0;
}

static void look_at_files(LtsObservedLink *link, GArray *arguments, GPtrArray *paths) {
  const char *directory = link->recipe->directory;
  gint64 linked = read_modification_time(directory, lts_arguments_get_output(arguments));
  link->outdated = linked == 0;
  for (guint i = 0; i < paths->len; i++) {
    lts_survey_add_file(&link->survey, directory, paths->pdata[i]);
    /* rustc writes its objects anew for each link, so their age says nothing. */
    if (read_modification_time(directory, paths->pdata[i]) > linked && !link->outdated)
      link->outdated = !lts_build_system_is_rust(link->recipe);
  }
  link->uses_lto = link->survey.has_bitcode ||
                   (link->survey.fat_object && lts_arguments_get_flag(arguments, "fat", FALSE));
}

LtsObservedLink *lts_observed_link_new(LtsRecipe *recipe, LtsCache *cache, GError **error) {
  g_autoptr(LtsObservedLink) link = g_new0(LtsObservedLink, 1);
  link->recipe = recipe;
  link->output = lts_recipe_dup_output(recipe);
  const char *const *words = (const char *const *)recipe->arguments;
  g_autoptr(GArray) arguments = lts_arguments_split(words, NULL);
  if (!arguments || g_strv_contains(words, "--version"))
    return NULL;
  g_autoptr(LtsStatCache) stats = lts_stat_cache_open(LTS_RESOLVED_INPUTS, recipe, cache);
  g_autoptr(GPtrArray) paths = lts_stat_cache_find_named(stats, arguments);
  if (paths->len == 0)
    return NULL;
  look_at_files(link, arguments, paths);
  if (link->uses_lto && !(link->inputs = lts_stat_cache_copy(stats, paths, error)))
    return NULL;
  return g_steal_pointer(&link);
}

void lts_observed_link_free(LtsObservedLink *link) {
  g_clear_pointer(&link->recipe, lts_recipe_free);
  g_free(link->output);
  lts_survey_clear(&link->survey);
  g_clear_pointer(&link->inputs, g_ptr_array_unref);
  g_free(link);
}

static void forget_lost_response_files(LtsRecipe *recipe) {
  g_auto(GStrv) words = recipe->written
                            ? lts_response_files_expand((const char *const *)recipe->written,
                                                        recipe->directory, NULL, NULL)
                            : NULL;
  if (!words || !g_strv_equal((const char *const *)words, (const char *const *)recipe->arguments))
    g_clear_pointer(&recipe->written, g_strfreev);
}

gboolean lts_observed_link_keep_lost_inputs(LtsObservedLink *link, LtsCache *cache,
                                            GError **error) {
  forget_lost_response_files(link->recipe);
  for (guint i = 0; link->inputs && i < link->inputs->len; i++) {
    const LtsInput *input = link->inputs->pdata[i];
    g_autofree char *place = lts_path_resolve(link->recipe->directory, input->path);
    if (g_file_test(place, G_FILE_TEST_EXISTS))
      continue;
    g_autoptr(GBytes) content = lts_input_load(input, cache, error);
    if (!content)
      return FALSE;
    lts_recipe_keep(link->recipe, input->path, content);
  }
  return TRUE;
}
