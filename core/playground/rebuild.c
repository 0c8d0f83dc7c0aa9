#include "core/playground/rebuild.h"

#include "core/capture/command/link-line.h"
#include "core/store/save-run.h"

gboolean lts_playground_matches(const LtsRecipe *recipe, const LtsRun *run) {
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  return cache && run->recipe->command &&
         g_strv_equal((const char *const *)recipe->command,
                      (const char *const *)run->recipe->command) &&
         lts_snapshot_is_current(recipe, run->inputs, cache);
}

gboolean lts_playground_follow_link(LtsSettings *settings, const LtsRecipe *before,
                                    const LtsRecipe *after) {
  g_autoptr(LtsLinkLine) old = lts_link_line_parse((const char *const *)before->arguments, NULL);
  g_autoptr(LtsLinkLine) now = lts_link_line_parse((const char *const *)after->arguments, NULL);
  gboolean differs = FALSE;
  for (LtsKnob knob = 0; old && now && knob < LTS_N_KNOBS; knob++) {
    const LtsSettings *from = old->settings, *to = now->settings;
    if (from->is_set[knob] == to->is_set[knob] &&
        lts_settings_get(from, knob) == lts_settings_get(to, knob))
      continue;
    differs = TRUE;
    if (to->is_set[knob])
      lts_settings_set(settings, knob, to->values[knob]);
    else
      lts_settings_unset(settings, knob);
  }
  return differs;
}

gboolean lts_run_is_draft(const LtsRunInfo *info) {
  return g_strcmp0(info->label, LTS_DRAFT_LABEL) == 0;
}

gboolean lts_drafts_delete(LtsStore *store, gint64 shown, gint64 baseline, GError **error) {
  g_autoptr(GPtrArray) runs = lts_store_list_runs(store, error);
  if (!runs)
    return FALSE;
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (guint i = 0; i < runs->len; i++) {
    const LtsRunInfo *info = runs->pdata[i];
    if (lts_run_is_draft(info) && info->status != LTS_RUN_RUNNING && info->id != shown &&
        info->id != baseline)
      g_array_append_val(ids, info->id);
  }
  guint64 freed;
  return ids->len == 0 || lts_store_delete_runs(store, ids, &freed, error);
}
