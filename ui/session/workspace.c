#include "ui/session/workspace.h"

#include "core/playground/compile.h"
#include "core/store/targets.h"

/* The latest run that is done and has a number below `limit`, or 0. */
static gint64 find_run_before(const LtsWorkspace *workspace, gint64 limit) {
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
  return run && find_run_before(workspace, run + 1) == run;
}

/* The first of the candidates that lead up to the run, or the run itself. It is all that is known
 * of a tuning that was killed, or that format 1 recorded. Of the four modes, it is the thin one. */
static gint64 find_first_candidate(const LtsWorkspace *workspace, gint64 run) {
  for (guint i = workspace->history->len; i-- > 0;) {
    const LtsRunInfo *info = workspace->history->pdata[i];
    if (info->id > run || info->status != LTS_RUN_DONE)
      continue;
    if (info->id <= workspace->tuning.last || !info->label ||
        !g_strv_contains((const char *[]){"tune", "probe", "modes", NULL}, info->label))
      break;
    run = info->id;
    if (g_str_equal(info->label, "modes") && info->settings->mode == LTS_MODE_THIN)
      break;
  }
  return run;
}

gint64 lts_workspace_find_current_run(const LtsWorkspace *workspace) {
  const LtsTuningRow *tuning = &workspace->tuning;
  gint64 latest = find_run_before(workspace, G_MAXINT64);
  if (latest > tuning->last)
    return find_first_candidate(workspace, latest);
  return lts_workspace_has_run(workspace, tuning->chosen)  ? tuning->chosen
         : lts_workspace_has_run(workspace, tuning->start) ? tuning->start
                                                           : latest;
}

gint64 lts_workspace_find_baseline(const LtsWorkspace *workspace, gint64 run) {
  const LtsTuningRow *tuning = &workspace->tuning;
  if (run == tuning->chosen && run != tuning->start &&
      lts_workspace_has_run(workspace, tuning->start))
    return tuning->start;
  gint64 previous = find_run_before(workspace, run);
  gboolean follows_tuning = run > tuning->last && previous <= tuning->last;
  return follows_tuning && lts_workspace_has_run(workspace, tuning->chosen) ? tuning->chosen
                                                                            : previous;
}

gboolean lts_settings_are_equal(const LtsSettings *a, const LtsSettings *b) {
  g_autofree char *x = lts_settings_format(a);
  g_autofree char *y = lts_settings_format(b);
  return a->mode == b->mode && g_str_equal(x, y);
}

const LtsRunInfo *lts_workspace_find_built(const LtsWorkspace *workspace,
                                           const LtsSettings *settings) {
  g_autofree char *wanted = lts_settings_format(settings);
  for (guint i = workspace->history->len; i-- > 0;) {
    const LtsRunInfo *info = workspace->history->pdata[i];
    g_autofree char *own = lts_settings_format(info->settings);
    if (info->status == LTS_RUN_DONE && info->settings->mode == settings->mode &&
        g_str_equal(own, wanted))
      return info;
  }
  return NULL;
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
  g_autoptr(LtsRecipe) runnable = lts_playground_load_recipe(store, FALSE, NULL);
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
  workspace->tuning = lts_store_find_tuning(store);
  if (!lts_workspace_has_run(workspace, run))
    run = lts_workspace_find_current_run(workspace);
  run = run ? run : lts_store_find_failed_run(store);
  if (known && known->run->info->id == run) {
    workspace->scene = lts_scene_ref(known);
  } else if (run) {
    g_autoptr(LtsRun) loaded = lts_store_load_attempt(store, run, known ? known->run : NULL, error);
    if (!loaded || !(workspace->scene = lts_scene_new(store, loaded, error)))
      return NULL;
  }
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
