#include "core/capture/snapshot/resolve.h"

#include "core/base/files.h"
#include "core/capture/command/link-line.h"
#include "core/capture/snapshot/resolution.h"
#include "core/capture/snapshot/stage.h"

#define OUTPUT LTS_STAGE_PRIVATE "/resolved"

/* No module has a line break in its name, so none is compiled. The rest spares lld its own choice
 * of imports, and the compiling of full-LTO modules. */
static const char *const options[] = {
    "--save-temps=resolution",
    "--thinlto-single-module=\n",
    "--mllvm=-import-instr-limit=0",
    "--lto-O0",
    "--lto-emit-llvm",
    "--no-fatal-warnings",
    "--output=" OUTPUT,
    NULL,
};

static GPtrArray *read_resolution(const LtsStage *stage, GError **error) {
  g_autofree char *path = lts_mirror_dup_place(stage->mirror, OUTPUT ".resolution.txt");
  g_autoptr(GBytes) text = lts_file_map(path, NULL);
  /* Without bitcode, lld writes none. */
  if (!text)
    text = g_bytes_new(NULL, 0);
  return lts_resolution_parse(text, error);
}

gboolean lts_resolve(const LtsRecipe *recipe, GPtrArray *kept, LtsCache *cache,
                     LtsResolved *resolved, GCancellable *cancellable, GError **error) {
  g_auto(GStrv) words =
      lts_link_line_rewrite((const char *const *)recipe->arguments, NULL, LTS_KEEP_ESSENTIALS);
  g_autoptr(LtsStage) stage = lts_stage_new(recipe, kept, cache, error);
  g_autoptr(LtsProcess) lld =
      stage ? lts_stage_start_lld(stage, LTS_STAGE_LIVE, (const char *const *)words, options, error)
            : NULL;
  g_auto(LtsProcessResult) result = {0};
  if (!lld || !lts_process_wait(lld, &result, cancellable, error) ||
      !lts_process_check(&result, "lld", error))
    return FALSE;
  resolved->usage = result.usage;
  resolved->paths = lts_stage_list_files(stage, LTS_FILE_READ, error);
  resolved->resolution = resolved->paths ? read_resolution(stage, error) : NULL;
  return resolved->resolution != NULL;
}

void lts_resolved_clear(LtsResolved *resolved) {
  g_clear_pointer(&resolved->paths, g_ptr_array_unref);
  g_clear_pointer(&resolved->resolution, g_ptr_array_unref);
}
