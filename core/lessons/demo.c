#include "core/lessons/demo.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/engine/subprocess.h"
#include "core/lessons/example.h"

#define SMALL_IMPORT_LIMIT 5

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

static gboolean build_both(LtsDemo *demo, const LtsExample *example, LtsStore *store,
                           GError **error) {
  g_autoptr(LtsSettings) usual = NULL;
  g_autoptr(LtsRecipe) recipe = lts_example_record(example, store, &usual, error);
  if (!recipe)
    return FALSE;
  g_autoptr(LtsSettings) frugal = lts_settings_copy(usual);
  lts_settings_set(frugal, LTS_KNOB_IMPORT_INSTR_LIMIT, SMALL_IMPORT_LIMIT);
  const LtsSettings *settings[] = {frugal, usual};
  const char *labels[] = {_("few imports"), _("LLVM's defaults")};
  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    LtsBuild build = {recipe,
                      settings[i],
                      .fresh = TRUE,
                      .label = labels[i],
                      .progress = example->progress,
                      .data = example->data};
    demo->runs[i] = lts_build_in_subprocess(store, &build, example->cancellable, error);
    if (demo->runs[i] == 0)
      return FALSE;
  }
  return TRUE;
}

LtsDemo *lts_demo_prepare(const char *workspace, LtsProgressFunc progress, gpointer data,
                          GCancellable *cancellable, GError **error) {
  g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "ltoscope", "demo", NULL);
  if (g_mkdir_with_parents(folder, 0700) != 0) {
    lts_fail_errno(error, folder);
    return NULL;
  }
  g_autoptr(LtsDemo) demo = g_new0(LtsDemo, 1);
  demo->folder = lts_path_dup_physical(folder);
  LtsExample example = {demo->folder, "tracer", NULL,       (const char *[]){"-lm", NULL},
                        progress,     data,     cancellable};
  g_autofree char *originals = lts_paths_dup_data("demo");
  g_autoptr(LtsStore) store = lts_example_copy(&example, originals, FALSE, error)
                                  ? open_workspace(demo, workspace, error)
                                  : NULL;
  if (!store || !lts_example_compile(&example, error) || !build_both(demo, &example, store, error))
    return NULL;
  return g_steal_pointer(&demo);
}

void lts_demo_free(LtsDemo *demo) {
  g_free(demo->folder);
  g_free(demo->workspace);
  g_free(demo);
}
