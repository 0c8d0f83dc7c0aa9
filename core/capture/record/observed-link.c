#include "core/capture/record/observed-link.h"

#include "core/base/paths.h"
#include "core/capture/builds/build-system.h"
#include "core/capture/command/response-file.h"
#include "core/capture/record/driver.h"
#include "core/capture/snapshot/search.h"

#include <sys/stat.h>

LtsRecipe *lts_linker_call_dup_recipe(const LtsLinkerCall *call, const LtsUserCommand *command,
                                      GError **error) {
  const char *const *words = call->arguments;
  /* This is how rustc tells its own lld to be ld.lld. */
  if (g_strcmp0(words[0], "-flavor") == 0 && words[1])
    words += 2;
  g_autoptr(LtsRecipe) recipe = lts_recipe_new();
  recipe->directory = g_strdup(call->directory);
  recipe->arguments = lts_response_files_expand(words, call->directory, error);
  recipe->linker = lts_path_resolve(call->directory, call->linker);
  recipe->command_directory = g_strdup(command->directory);
  recipe->command = g_strdupv((GStrv)command->words);
  recipe->owner = lts_recipe_dup_current_owner();
  recipe->driver = lts_driver_is_command(call->parent) ? g_strdupv((GStrv)call->parent) : NULL;
  recipe->compile_level = g_strdup(call->compile_level);
  return recipe->arguments ? g_steal_pointer(&recipe) : NULL;
}

/* 0 if there is no such file. */
static gint64 read_modification_time(const char *directory, const char *path) {
  g_autofree char *place = lts_path_resolve(directory, path);
  struct stat status;
  if (stat(place, &status) != 0)
    return 0;
  return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

static void look_at_files(LtsSighting *sighting, GArray *arguments, GPtrArray *paths) {
  const char *directory = sighting->recipe->directory;
  gint64 linked = read_modification_time(directory, lts_arguments_get_output(arguments));
  sighting->outdated = linked == 0;
  for (guint i = 0; i < paths->len; i++) {
    lts_survey_add_file(&sighting->survey, directory, paths->pdata[i]);
    /* rustc writes its objects anew for each link, so their age says nothing. */
    if (read_modification_time(directory, paths->pdata[i]) > linked && !sighting->outdated)
      sighting->outdated = !lts_build_system_is_rust(sighting->recipe);
  }
  sighting->uses_lto =
      sighting->survey.has_bitcode ||
      (sighting->survey.fat_object && lts_arguments_get_flag(arguments, "fat", FALSE));
}

LtsSighting *lts_sighting_new(LtsRecipe *recipe, LtsCache *cache, GError **error) {
  g_autoptr(LtsSighting) sighting = g_new0(LtsSighting, 1);
  sighting->recipe = recipe;
  const char *const *words = (const char *const *)recipe->arguments;
  g_autoptr(GArray) arguments = lts_arguments_split(words, NULL);
  if (!arguments || g_strv_contains(words, "--version"))
    return NULL;
  g_autoptr(LtsLedger) ledger = lts_ledger_open(recipe, cache);
  g_autoptr(GPtrArray) paths = lts_search_named_files(arguments, ledger);
  if (paths->len == 0)
    return NULL;
  look_at_files(sighting, arguments, paths);
  if (sighting->uses_lto && !(sighting->inputs = lts_ledger_copy(ledger, paths, error)))
    return NULL;
  return g_steal_pointer(&sighting);
}

void lts_sighting_free(LtsSighting *sighting) {
  g_clear_pointer(&sighting->recipe, lts_recipe_free);
  lts_survey_clear(&sighting->survey);
  g_clear_pointer(&sighting->inputs, g_ptr_array_unref);
  g_free(sighting);
}

gboolean lts_sighting_keep_lost_inputs(LtsSighting *sighting, LtsCache *cache, GError **error) {
  for (guint i = 0; sighting->inputs && i < sighting->inputs->len; i++) {
    const LtsInput *input = sighting->inputs->pdata[i];
    g_autofree char *place = lts_path_resolve(sighting->recipe->directory, input->path);
    if (g_file_test(place, G_FILE_TEST_EXISTS))
      continue;
    g_autoptr(GBytes) content = lts_input_load(input, cache, error);
    if (!content)
      return FALSE;
    lts_recipe_keep(sighting->recipe, input->path, content);
  }
  return TRUE;
}
