#include "core/analysis/verify.h"

#include "core/analysis/link-flags.h"
#include "core/backend/elf-difference.h"
#include "core/base/i18n.h"
#include "core/base/process.h"
#include "core/capture/link-line.h"
#include "core/capture/stage.h"

static gboolean link_with_lld(const LtsRun *run, LtsStage *stage, const char *objects, guint jobs,
                              LtsUsage *usage, GCancellable *cancellable, GError **error) {
  g_autofree char *keep = g_strconcat("--lto-obj-path=", objects, NULL);
  g_autofree char *parallel = jobs ? g_strdup_printf("--thinlto-jobs=%u", jobs) : NULL;
  g_auto(GStrv) command = lts_stage_dup_command(stage, run->info->settings,
                                                (const char *[]){keep, parallel, NULL}, error);
  LtsProcessSpec spec = {.argv = (const char *const *)command,
                         .directory = lts_stage_get_directory(stage)};
  g_auto(LtsProcessResult) result = {0};
  if (!command || !lts_process_run(&spec, &result, cancellable, error))
    return FALSE;
  g_autofree char *messages = lts_stage_restore_paths(stage, result.errors->str);
  g_string_assign(result.errors, messages);
  *usage = result.usage;
  return lts_process_check(&result, "lld", error);
}

static gboolean compare_file(LtsCache *cache, LtsHash ours, const char *their_path,
                             char **difference, GError **error) {
  g_autoptr(GBytes) our_bytes = lts_cache_load_file(cache, ours);
  if (!our_bytes)
    return lts_fail(error, LTS_ERROR_NOT_FOUND,
                    _("the run's code is no longer in the cache; build it again"));
  g_autoptr(GMappedFile) theirs = g_mapped_file_new(their_path, FALSE, error);
  if (!theirs)
    return FALSE;
  g_autoptr(GBytes) their_bytes = g_mapped_file_get_bytes(theirs);
  *difference = lts_elf_dup_difference(our_bytes, their_bytes);
  return TRUE;
}

/* lld numbers its objects from 1, in the order of the modules. */
static gboolean compare_objects(const LtsRun *run, LtsCache *cache, const char *objects,
                                LtsVerification *verification, GError **error) {
  const LtsIndex *index = run->link->index;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    g_autofree char *path = g_strdup_printf("%s%u", objects, ++verification->n_objects);
    g_autofree char *difference = NULL;
    if (!compare_file(cache, run->backends[module].object, path, &difference, error))
      return FALSE;
    verification->n_equal += !difference;
    if (difference && !verification->module) {
      verification->module = index->modules[module].module->name;
      verification->object_difference = g_steal_pointer(&difference);
    }
  }
  return TRUE;
}

/* An object names its .dwo by the path that lld writes it to, so that path cannot be moved. */
static gboolean check_dwo_directory(const LtsRecipe *recipe, GError **error) {
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  const char *folder = line ? line->backend.dwo_directory : NULL;
  if (folder && g_path_is_absolute(folder))
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("lld would overwrite your split debug information in %s; to verify, record a "
                      "link whose output has a relative path"),
                    folder);
  return line != NULL;
}

LtsVerification *lts_verify_run(const LtsRun *run, guint jobs, GCancellable *cancellable,
                                GError **error) {
  if (!lts_link_flags_can_reproduce(run->info->settings, error))
    return NULL;
  if (!check_dwo_directory(run->recipe, error))
    return NULL;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(LtsScratch) scratch = cache ? lts_scratch_new(cache, error) : NULL;
  g_autoptr(LtsStage) stage =
      scratch ? lts_stage_new(run->recipe, run->inputs, cache, error) : NULL;
  if (!stage)
    return NULL;
  g_autofree char *objects = g_build_filename(lts_scratch_get_path(scratch), "object", NULL);
  g_autoptr(LtsVerification) verification = g_new0(LtsVerification, 1);
  if (!link_with_lld(run, stage, objects, jobs, &verification->linker, cancellable, error) ||
      !compare_objects(run, cache, objects, verification, error) ||
      !compare_file(cache, run->info->program, lts_stage_get_output(stage),
                    &verification->program_difference, error))
    return NULL;
  return g_steal_pointer(&verification);
}

void lts_verification_free(LtsVerification *verification) {
  g_free(verification->object_difference);
  g_free(verification->program_difference);
  g_free(verification);
}
