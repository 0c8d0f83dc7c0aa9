#include "core/analysis/demo.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/capture/record.h"

#include <stdlib.h>
#include <string.h>

#define SMALL_IMPORT_LIMIT 5

typedef struct {
  LtsDemo *demo;
  GPtrArray *sources; /* The names of the C files, sorted. */
  LtsBuild build;
  GCancellable *cancellable;
} Job;

static int by_name(gconstpointer a, gconstpointer b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean copy_if_missing(const char *from, const char *to, const char *name,
                                GError **error) {
  g_autofree char *original = g_build_filename(from, name, NULL);
  g_autofree char *copy = g_build_filename(to, name, NULL);
  g_autofree char *text = NULL;
  return g_file_test(copy, G_FILE_TEST_EXISTS) ||
         (g_file_get_contents(original, &text, NULL, error) &&
          g_file_set_contents_full(copy, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error));
}

static gboolean copy_sources(Job *job, GError **error) {
  g_autofree char *wanted = g_build_filename(g_get_user_data_dir(), "ltoscope", "demo", NULL);
  job->demo->folder = g_mkdir_with_parents(wanted, 0700) == 0 ? realpath(wanted, NULL) : NULL;
  if (!job->demo->folder)
    return lts_fail_errno(error, wanted);
  g_autofree char *originals = lts_paths_dup_data("demo");
  g_autoptr(GDir) listing = g_dir_open(originals, 0, error);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    if (!copy_if_missing(originals, job->demo->folder, name, error))
      return FALSE;
    if (g_str_has_suffix(name, ".c"))
      g_ptr_array_add(job->sources, g_strdup(name));
  }
  g_ptr_array_sort(job->sources, by_name);
  return listing != NULL;
}

static LtsStore *open_workspace(LtsDemo *demo, const char *path, GError **error) {
  demo->workspace = path ? g_strdup(path) : g_build_filename(demo->folder, "demo.ltoscope", NULL);
  g_autoptr(LtsStore) store = lts_store_open(demo->workspace, LTS_STORE_CREATE, error);
  g_autoptr(LtsRecipe) recorded = store && path ? lts_store_load_recipe(store, NULL) : NULL;
  if (recorded && !g_str_equal(recorded->directory, demo->folder)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                _("%s holds another project; give the demo a workspace of its own"), path);
    return NULL;
  }
  return g_steal_pointer(&store);
}

static gboolean compile(const Job *job, const char *clang, GError **error) {
  for (guint i = 0; i < job->sources->len; i++) {
    const char *name = job->sources->pdata[i];
    LtsProcessSpec spec = {.argv =
                               (const char *[]){clang, "-O2", "-g", "-flto=thin", "-c", name, NULL},
                           .directory = job->demo->folder};
    g_auto(LtsProcessResult) result = {0};
    if (!lts_process_run(&spec, &result, job->cancellable, error) ||
        !lts_process_check(&result, "clang", error))
      return FALSE;
    LtsProgress progress = {"compile", i + 1, job->sources->len, (i + 1.0) / job->sources->len,
                            name};
    if (job->build.progress)
      job->build.progress(&progress, job->build.data);
  }
  return TRUE;
}

static GPtrArray *record(const Job *job, const char *clang, LtsCache *cache, GError **error) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, clang, "-O2", "-flto=thin", "-fuse-ld=lld", NULL);
  for (guint i = 0; i < job->sources->len; i++) {
    g_autofree char *object = g_strdup(job->sources->pdata[i]);
    object[strlen(object) - 1] = 'o';
    g_strv_builder_add(words, object);
  }
  g_strv_builder_add_many(words, "-lm", "-o", "tracer", NULL);
  g_auto(GStrv) command = g_strv_builder_end(words);
  LtsRecordRequest request = {
      .command = {(const char *const *)command, job->demo->folder, .quiet = TRUE}};
  return lts_record_command(&request, cache, job->cancellable, error);
}

static gboolean build_both(Job *job, LtsStore *store, const LtsSettings *usual, GError **error) {
  g_autoptr(LtsSettings) frugal = lts_settings_copy(usual);
  lts_settings_set(frugal, LTS_KNOB_IMPORT_INSTR_LIMIT, SMALL_IMPORT_LIMIT);
  const LtsSettings *settings[] = {frugal, usual};
  const char *labels[] = {_("few imports"), _("LLVM's defaults")};
  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    LtsBuild build = job->build;
    build.settings = settings[i];
    build.label = labels[i];
    job->demo->runs[i] = lts_engine_build(store, &build, job->cancellable, error);
    if (job->demo->runs[i] == 0)
      return FALSE;
  }
  return TRUE;
}

LtsDemo *lts_demo_prepare(const char *workspace, LtsProgressFunc progress, gpointer data,
                          GCancellable *cancellable, GError **error) {
  g_autoptr(LtsDemo) demo = g_new0(LtsDemo, 1);
  g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
  Job job = {demo, sources, {.fresh = TRUE, .progress = progress, .data = data}, cancellable};
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  g_autoptr(LtsStore) store =
      copy_sources(&job, error) ? open_workspace(demo, workspace, error) : NULL;
  g_autoptr(LtsCache) cache = store && compile(&job, clang, error) ? lts_cache_open(error) : NULL;
  g_autoptr(GPtrArray) links = cache ? record(&job, clang, cache, error) : NULL;
  LtsRecipe *recipe = links ? lts_record_choose(links, NULL, error) : NULL;
  g_autoptr(LtsRecording) recording =
      recipe ? lts_recording_new(recipe, cache, cancellable, error) : NULL;
  job.build.recipe = recipe;
  if (!recording || !lts_store_save_recipe(store, recipe, error) ||
      !build_both(&job, store, recording->line->settings, error))
    return NULL;
  return g_steal_pointer(&demo);
}

void lts_demo_free(LtsDemo *demo) {
  g_free(demo->folder);
  g_free(demo->workspace);
  g_free(demo);
}
