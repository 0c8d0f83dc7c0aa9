#include "ui/session/workspace.h"

#include "core/engine/engine.h"
#include "core/store/targets.h"

gint64 lts_workspace_find_run_before(const LtsWorkspace *workspace, gint64 limit) {
  for (guint i = workspace->history->len; i-- > 0;) {
    const LtsRunInfo *info = workspace->history->pdata[i];
    if (info->status == LTS_RUN_DONE && info->n_parts == 0 && info->id < limit)
      return info->id;
  }
  return 0;
}

gboolean lts_workspace_has_run(const LtsWorkspace *workspace, gint64 run) {
  for (guint i = 0; i < workspace->history->len; i++)
    if (((const LtsRunInfo *)workspace->history->pdata[i])->id == run &&
        lts_run_info_has_failed_link(workspace->history->pdata[i]))
      return TRUE;
  return run && lts_workspace_find_run_before(workspace, run + 1) == run;
}

static gboolean choose_target(LtsWorkspace *workspace, LtsStore *store, const char *target,
                              GError **error) {
  g_autoptr(GPtrArray) targets = lts_store_load_targets(store, error);
  if (!targets)
    return FALSE;
  workspace->targets = g_new0(char *, targets->len + 1);
  for (guint i = 0; i < targets->len; i++)
    workspace->targets[i] = g_strdup(((LtsTarget *)targets->pdata[i])->name);
  gboolean is_known = target && g_strv_contains((const char *const *)workspace->targets, target);
  workspace->target = g_strdup(is_known ? target : workspace->targets[0]);
  lts_store_narrow(store, workspace->target);
  return TRUE;
}

static gboolean load_recipe(LtsWorkspace *workspace, LtsStore *store, GError **error) {
  workspace->recipe = lts_store_load_recipe(store, error);
  g_autoptr(LtsLinkLine) line =
      workspace->recipe
          ? lts_link_line_parse((const char *const *)workspace->recipe->arguments, error)
          : NULL;
  if (!line)
    return FALSE;
  workspace->recorded = lts_settings_copy(line->settings);
  g_autoptr(LtsRecipe) runnable = lts_engine_load_recipe(store, FALSE, NULL);
  workspace->trusted = runnable != NULL;
  return TRUE;
}

LtsWorkspace *lts_workspace_load(const char *path, const char *target, gint64 run, LtsScene *known,
                                 GError **error) {
  g_autoptr(LtsWorkspace) workspace = g_new0(LtsWorkspace, 1);
  workspace->path = g_canonicalize_filename(path, NULL);
  g_autoptr(LtsStore) store = lts_store_open(workspace->path, LTS_STORE_EXISTING, error);
  if (!store || !choose_target(workspace, store, target, error) ||
      !load_recipe(workspace, store, error) ||
      !(workspace->history = lts_store_list_runs(store, error)))
    return NULL;
  if (!lts_workspace_has_run(workspace, run))
    run = lts_workspace_find_run_before(workspace, G_MAXINT64);
  run = run ? run : lts_store_find_failed_run(store);
  if (known && known->run->info->id == run)
    workspace->scene = lts_scene_ref(known);
  else if (run && !(workspace->scene = lts_scene_load(store, run, error)))
    return NULL;
  return g_steal_pointer(&workspace);
}

void lts_workspace_free(LtsWorkspace *workspace) {
  g_free(workspace->path);
  g_free(workspace->target);
  g_strfreev(workspace->targets);
  g_clear_pointer(&workspace->history, g_ptr_array_unref);
  g_clear_pointer(&workspace->scene, lts_scene_unref);
  g_clear_pointer(&workspace->recipe, lts_recipe_free);
  g_clear_pointer(&workspace->recorded, lts_settings_free);
  g_free(workspace);
}
