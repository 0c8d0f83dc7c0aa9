/* lld shows its objects in two ways, and neither suffices alone. --lto-obj-path numbers them by
 * module, but also adds an empty object to the program. An empty ThinLTO cache collects them and
 * leaves the link as it is, but names them by a hash.
 *
 * So the first link has a cache, and gives the program. Only if some object of ours has no equal in
 * that cache does a second link number them, to tell which differs and how.
 */
#include "core/analysis/verify.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/capture/record/linker.h"
#include "core/capture/snapshot/stage.h"
#include "core/formats/elf.h"

#include <string.h>

#define CACHE LTS_STAGE_PRIVATE "/cache"
#define NUMBERED LTS_STAGE_PRIVATE "/object"

typedef struct {
  const LtsRun *run;
  const LtsConsent *consent;
  guint jobs;
  GCancellable *cancellable;
  LtsCache *cache;
  LtsStage *stage;
  LtsVerification *result;
} Verifier;

/* Nothing is taken out of the user's command, so that a word which ltoscope wrongly takes for idle,
 * or reads otherwise than lld, shows as a difference. */
static gboolean link_with_lld(Verifier *verifier, const char *option, GError **error) {
  const LtsRun *run = verifier->run;
  g_auto(GStrv) words = lts_link_line_rewrite((const char *const *)run->recipe->arguments,
                                              run->info->settings, LTS_KEEP_ALL);
  g_autofree char *jobs =
      verifier->jobs ? g_strdup_printf("--thinlto-jobs=%u", verifier->jobs) : NULL;
  if (!lts_stage_start_lld(verifier->stage, verifier->consent, LTS_STAGE_SNAPSHOT, words,
                           (const char *[]){"--thinlto-cache-dir=", option, jobs, NULL}, error) ||
      !lts_stage_wait(verifier->stage, "lld", verifier->cancellable, error))
    return FALSE;
  verifier->result->linker = verifier->stage->result.usage;
  return TRUE;
}

static gboolean compare_file(const Verifier *verifier, LtsHash content, const char *their_path,
                             char **difference, GError **error) {
  g_autoptr(GBytes) ours = lts_cache_load_file(verifier->cache, content);
  if (!ours)
    return lts_fail_uncached(error, verifier->run->line->output);
  g_autoptr(GBytes) theirs = lts_file_map(their_path, error);
  *difference = theirs ? lts_elf_dup_difference(ours, theirs) : NULL;
  return theirs != NULL;
}

static LtsHash add_hashes(LtsHash a, LtsHash b) {
  return (LtsHash){a.high + b.high, a.low + b.low};
}

/* Whether lld's cache holds just our objects. A sum of hashes does not depend on their order. */
static gboolean match_objects(Verifier *verifier) {
  g_autofree char *folder = lts_stage_dup_place(verifier->stage, CACHE);
  g_auto(GStrv) names = lts_folder_list(folder, NULL);
  LtsHash theirs = {0};
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    g_autoptr(GBytes) object =
        g_str_has_prefix(*name, "llvmcache-") ? lts_file_map(path, NULL) : NULL;
    if (object)
      theirs = add_hashes(theirs, lts_hash_bytes(object));
  }
  const LtsRun *run = verifier->run;
  LtsHash ours = {0};
  for (LtsModuleId module = 0; module < run->info->n_modules; module++)
    if (lts_index_has_backend(run->link->index, module)) {
      ours = add_hashes(ours, run->backends[module].object);
      verifier->result->n_equal = ++verifier->result->n_objects;
    }
  return lts_hash_equal(ours, theirs);
}

static gboolean compare_numbered(Verifier *verifier, GError **error) {
  const LtsRun *run = verifier->run;
  LtsVerification *result = verifier->result;
  if (!link_with_lld(verifier, "--lto-obj-path=" NUMBERED, error))
    return FALSE;
  g_autofree char *prefix = lts_stage_dup_place(verifier->stage, NUMBERED);
  /* The modules' objects come last, after one for each partition of the full-LTO part. */
  guint task = 1;
  for (;; task++) {
    g_autofree char *path = g_strdup_printf("%s%u", prefix, task);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
      break;
  }
  task -= result->n_objects;
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    if (!lts_index_has_backend(run->link->index, module))
      continue;
    g_autofree char *path = g_strdup_printf("%s%u", prefix, task++);
    g_autofree char *difference = NULL;
    if (!compare_file(verifier, run->backends[module].object, path, &difference, error))
      return FALSE;
    result->n_equal -= difference != NULL;
    if (difference && !result->module) {
      result->module = run->link->index->modules[module].module->name;
      result->object_difference = g_steal_pointer(&difference);
    }
  }
  return TRUE;
}

LtsVerification *lts_verify_run(const LtsRun *run, const LtsConsent *consent, guint jobs,
                                GCancellable *cancellable, GError **error) {
  g_autoptr(LtsCache) cache =
      lts_settings_check_reproducible(run->info->settings, error) ? lts_cache_open(error) : NULL;
  if (!cache || (!lts_cache_has_file(cache, run->info->program) &&
                 !lts_fail_uncached(error, run->line->output)))
    return NULL;
  g_autoptr(LtsStage) stage = lts_stage_new(run->recipe, run->inputs, cache, error);
  if (!stage)
    return NULL;
  g_autoptr(LtsVerification) result = g_new0(LtsVerification, 1);
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  result->linker_version = lts_linker_dup_version(lld);
  Verifier verifier = {run, consent, jobs, cancellable, cache, stage, result};
  if (!link_with_lld(&verifier, "--thinlto-cache-dir=" CACHE, error) ||
      !compare_file(&verifier, run->info->program, stage->output, &result->program_difference,
                    error) ||
      (!match_objects(&verifier) && !compare_numbered(&verifier, error)))
    return NULL;
  return g_steal_pointer(&result);
}

void lts_verification_free(LtsVerification *verification) {
  g_free(verification->object_difference);
  g_free(verification->program_difference);
  g_free(verification->linker_version);
  g_free(verification);
}
