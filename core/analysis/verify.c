/* lld shows its objects in two ways, and neither suffices alone. --lto-obj-path numbers them by
 * module, but also adds an empty object to the program. An empty ThinLTO cache collects them and
 * leaves the link as it is, but names them by a hash.
 *
 * So the first link has a cache, and gives the program. Only if some object of ours has no equal in
 * that cache does a second link number them, to tell which differs and how.
 */
#include "core/analysis/verify.h"

#include "core/base/files.h"
#include "core/base/process.h"
#include "core/capture/snapshot/stage.h"
#include "core/export/link-flags.h"
#include "core/formats/elf-difference.h"

typedef struct {
  const LtsRun *run;
  guint jobs;
  GCancellable *cancellable;
  LtsCache *cache;
  LtsStage *stage;
  LtsVerification *result;
} Verifier;

static gboolean link_with_lld(Verifier *verifier, const char *option, const char *path,
                              GError **error) {
  g_autofree char *keep = g_strconcat(option, path, NULL);
  g_autofree char *jobs =
      verifier->jobs ? g_strdup_printf("--thinlto-jobs=%u", verifier->jobs) : NULL;
  g_auto(GStrv) command = lts_stage_dup_command(verifier->stage, verifier->run->info->settings,
                                                (const char *[]){keep, jobs, NULL}, error);
  LtsProcessSpec spec = {.argv = (const char *const *)command,
                         .directory = lts_stage_get_directory(verifier->stage)};
  g_auto(LtsProcessResult) result = {0};
  if (!command || !lts_process_run(&spec, &result, verifier->cancellable, error))
    return FALSE;
  g_autofree char *messages = lts_stage_restore_paths(verifier->stage, result.errors->str);
  g_string_assign(result.errors, messages);
  verifier->result->linker = result.usage;
  return lts_process_check(&result, "lld", error);
}

static char *dup_difference(const Verifier *verifier, GBytes *ours, GBytes *theirs) {
  return verifier->result->without_debug_info ? lts_elf_dup_code_difference(ours, theirs)
                                              : lts_elf_dup_difference(ours, theirs);
}

static gboolean compare_file(const Verifier *verifier, LtsHash content, const char *their_path,
                             char **difference, GError **error) {
  g_autoptr(GBytes) ours = lts_cache_load_file(verifier->cache, content);
  if (!ours)
    return lts_fail_uncached(error, verifier->run->line->output);
  g_autoptr(GBytes) theirs = lts_file_map(their_path, error);
  *difference = theirs ? dup_difference(verifier, ours, theirs) : NULL;
  return theirs != NULL;
}

/* Takes the equal of `ours` out of `theirs`, if there is one. */
static gboolean take_equal(const Verifier *verifier, GBytes *ours, GPtrArray *theirs) {
  for (guint i = 0; i < theirs->len; i++) {
    g_autofree char *difference = dup_difference(verifier, ours, theirs->pdata[i]);
    if (!difference) {
      g_ptr_array_remove_index_fast(theirs, i);
      return TRUE;
    }
  }
  return FALSE;
}

/* Pairs each of our objects with one of its own in lld's cache. */
static gboolean match_objects(Verifier *verifier, const char *folder) {
  g_autoptr(GPtrArray) theirs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GBytes *object = g_str_has_prefix(name, "llvmcache-") ? lts_file_map(path, NULL) : NULL;
    if (object)
      g_ptr_array_add(theirs, object);
  }
  guint n_theirs = theirs->len;
  const LtsRun *run = verifier->run;
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    if (!lts_index_has_backend(run->link->index, module))
      continue;
    g_autoptr(GBytes) ours = lts_cache_load_file(verifier->cache, run->backends[module].object);
    if (!ours || !take_equal(verifier, ours, theirs))
      return FALSE;
  }
  if (theirs->len == 0)
    verifier->result->n_objects = verifier->result->n_equal = n_theirs;
  return theirs->len == 0;
}

static gboolean compare_numbered(Verifier *verifier, const char *prefix, GError **error) {
  const LtsRun *run = verifier->run;
  LtsVerification *result = verifier->result;
  if (!link_with_lld(verifier, "--lto-obj-path=", prefix, error))
    return FALSE;
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    if (!lts_index_has_backend(run->link->index, module))
      continue;
    g_autofree char *path = g_strdup_printf("%s%u", prefix, ++result->n_objects);
    g_autofree char *difference = NULL;
    if (!compare_file(verifier, run->backends[module].object, path, &difference, error))
      return FALSE;
    result->n_equal += !difference;
    if (difference && !result->module) {
      result->module = run->link->index->modules[module].module->name;
      result->object_difference = g_steal_pointer(&difference);
    }
  }
  return TRUE;
}

/* An object names its .dwo by the path that lld writes it to, and hashes that name into its debug
 * info. The stage moves an absolute path, or lld would overwrite the user's files. */
static gboolean is_dwo_directory_moved(const LtsRun *run) {
  const char *folder = run->line->backend.dwo_directory;
  return folder && g_path_is_absolute(folder);
}

LtsVerification *lts_verify_run(const LtsRun *run, guint jobs, GCancellable *cancellable,
                                GError **error) {
  if (!lts_link_flags_can_reproduce(run->info->settings, error))
    return NULL;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache || (!lts_cache_has_file(cache, run->info->program) &&
                 !lts_fail_uncached(error, run->line->output)))
    return NULL;
  g_autoptr(LtsScratch) scratch = lts_scratch_new(cache, error);
  g_autoptr(LtsStage) stage =
      scratch ? lts_stage_new(run->recipe, run->inputs, cache, error) : NULL;
  if (!stage)
    return NULL;
  const char *folder = lts_scratch_get_path(scratch);
  g_autofree char *prefix = g_build_filename(folder, "object", NULL);
  g_autoptr(LtsVerification) result = g_new0(LtsVerification, 1);
  result->without_debug_info = is_dwo_directory_moved(run);
  Verifier verifier = {run, jobs, cancellable, cache, stage, result};
  if (!link_with_lld(&verifier, "--thinlto-cache-dir=", folder, error) ||
      !compare_file(&verifier, run->info->program, lts_stage_get_output(stage),
                    &result->program_difference, error) ||
      (!match_objects(&verifier, folder) && !compare_numbered(&verifier, prefix, error)))
    return NULL;
  return g_steal_pointer(&result);
}

void lts_verification_free(LtsVerification *verification) {
  g_free(verification->object_difference);
  g_free(verification->program_difference);
  g_free(verification);
}
