#include "core/engine/forecast.h"

#include "core/backend/reuse/changes.h"
#include "core/backend/reuse/rules.h"

static void free_reason(gpointer reason) {
  if (reason)
    g_variant_unref(reason);
}

static gboolean differ_in_options(const LtsLinkLine *a, const LtsLinkLine *b) {
  g_autoptr(LtsConfig) first = lts_config_new(a, a->settings);
  g_autoptr(LtsConfig) second = lts_config_new(b, a->settings);
  return !lts_hash_equal(first->key, second->key) ||
         g_strcmp0(a->backend.dwo_directory, b->backend.dwo_directory) != 0;
}

LtsForecast *lts_forecast_new(LtsThinLink *link, const LtsLinkLine *line, const GArray *tasks,
                              const LtsRun *earlier) {
  LtsForecast *forecast = g_new(LtsForecast, 1);
  *forecast = (LtsForecast){lts_thin_link_ref(link), g_ptr_array_new_with_free_func(free_reason)};
  g_ptr_array_set_size(forecast->reasons, (int)link->index->n_modules);
  g_autoptr(LtsChanges) changes =
      lts_changes_new(earlier ? earlier->link : NULL, link,
                      earlier && line && differ_in_options(earlier->line, line));
  for (guint i = 0; i < tasks->len; i++) {
    const LtsTask *task = &g_array_index(tasks, LtsTask, i);
    g_autoptr(LtsReason) reason = task->reuse ? NULL : lts_changes_explain(changes, task);
    for (guint at = 0; reason && at < task->unit->plans->len; at++, forecast->n_rebuilt++)
      forecast->reasons->pdata[lts_unit_get_plan(task->unit, at)->module] = g_variant_ref(reason);
  }
  return forecast;
}

void lts_forecast_free(LtsForecast *forecast) {
  lts_thin_link_unref(forecast->link);
  g_ptr_array_unref(forecast->reasons);
  g_clear_pointer(&forecast->flips, lts_flips_free);
  g_free(forecast);
}

static void count_imports(LtsForecast *forecast, const LtsThinLink *before) {
  /* For each symbol, one more than the latest module that imported it before. */
  g_autofree guint32 *importer = g_new0(guint32, before->index->n_symbols);
  const LtsDef *defs = before->index->defs;
  for (LtsModuleId module = 0; module < before->index->n_modules; module++) {
    const LtsImportList *old = &before->imports[module], *new = &forecast->link->imports[module];
    for (guint i = 0; i < old->n_imported; i++)
      importer[defs[old->copies[i]].symbol] = module + 1;
    guint kept = 0;
    for (guint i = 0; i < new->n_imported; i++)
      kept += importer[defs[new->copies[i]].symbol] == module + 1;
    forecast->imports_gained += new->n_imported - kept;
    forecast->imports_lost += old->n_imported - kept;
  }
}

LtsForecast *lts_forecast_what_if(const LtsRun *run, const LtsSettings *settings) {
  guint n_threads = g_get_num_processors();
  g_autoptr(LtsThinLink) link = lts_thin_link_run(run->link->index, settings, n_threads);
  g_autoptr(LtsConfig) old_config = lts_config_new(run->line, run->link->settings);
  g_autoptr(LtsConfig) new_config = lts_config_new(run->line, settings);
  g_autoptr(GPtrArray) old_plans = lts_plans_new(run->link, n_threads);
  g_autoptr(GPtrArray) new_plans = lts_plans_new(link, n_threads);
  g_autoptr(GPtrArray) old_units = lts_units_new(old_plans, old_config);
  g_autoptr(GPtrArray) new_units = lts_units_new(new_plans, new_config);

  g_autoptr(GHashTable) compiled = g_hash_table_new(lts_hash_table_hash, lts_hash_table_equal);
  for (guint i = 0; i < old_units->len; i++)
    g_hash_table_insert(compiled, &((LtsUnit *)old_units->pdata[i])->key, old_units->pdata[i]);
  g_autoptr(LtsCache) cache =
      settings->calls || run->info->settings->calls ? lts_cache_open(NULL) : NULL;
  g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(LtsTask));
  for (guint i = 0; i < new_units->len; i++) {
    LtsTask task = {new_units->pdata[i]};
    const LtsUnit *old = g_hash_table_lookup(compiled, &task.unit->key);
    const LtsBackendResult *backend = old ? &run->backends[lts_unit_get_leader(old)] : NULL;
    if (!old ||
        !lts_standing_holds(&backend->standing, &old_config->thresholds, &new_config->thresholds) ||
        !lts_unit_rules_stand(task.unit, lts_unit_get_calls(old), backend->outcome, cache))
      g_array_append_val(tasks, task);
  }
  LtsForecast *forecast = lts_forecast_new(link, NULL, tasks, run);
  count_imports(forecast, run->link);
  return forecast;
}

/* `groups` has a bit for each LtsKnobGroup. */
static char *format_all_but(const LtsSettings *settings, guint groups) {
  g_autoptr(LtsSettings) rest = lts_settings_copy(settings);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (groups >> lts_knob_get_info(knob)->group & 1)
      lts_settings_unset(rest, knob);
  return lts_settings_format(rest);
}

static char *format_all_but_thresholds(const LtsSettings *settings) {
  return format_all_but(settings, 1 << LTS_KNOB_GROUP_IMPORT | 1 << LTS_KNOB_GROUP_INLINE);
}

gboolean lts_settings_differ_in_thresholds(const LtsSettings *a, const LtsSettings *b) {
  LtsThresholds first = lts_thresholds_from_settings(a), second = lts_thresholds_from_settings(b);
  return a->mode == b->mode && lts_settings_get(a, LTS_KNOB_LTO_O) > 0 &&
         lts_settings_get(b, LTS_KNOB_LTO_O) > 0 && !lts_thresholds_equal(&first, &second);
}

static gboolean have_same_modules(const LtsIndex *a, const LtsIndex *b) {
  for (LtsModuleId id = 0; a->n_modules == b->n_modules && id < a->n_modules; id++)
    if (!lts_hash_equal(a->modules[id].module->bitcode.content,
                        b->modules[id].module->bitcode.content) ||
        !g_bytes_equal(a->modules[id].module->binding, b->modules[id].module->binding))
      return FALSE;
  return a->n_modules == b->n_modules;
}

void lts_forecast_add_flips(LtsForecast *forecast, const LtsLinkLine *line, const LtsRun *run,
                            LtsTurns *turns) {
  const LtsThinLink *link = forecast->link;
  g_autofree char *before = format_all_but(run->link->settings, 1 << LTS_KNOB_GROUP_INLINE);
  g_autofree char *after = format_all_but(link->settings, 1 << LTS_KNOB_GROUP_INLINE);
  LtsThresholds thresholds = lts_thresholds_from_settings(link->settings);
  forecast->flips =
      lts_flips_new(turns, run, &thresholds,
                    g_str_equal(before, after) && !(line && differ_in_options(run->line, line)) &&
                        have_same_modules(run->link->index, link->index));
}

LtsPartialLink *lts_forecast_imports(const LtsRun *run, const LtsSettings *settings,
                                     const GArray *modules) {
  const LtsThinLink *base = run->link;
  g_autofree char *before = format_all_but_thresholds(base->settings);
  g_autofree char *after = format_all_but_thresholds(settings);
  if (!base->optimized || base->settings->mode != LTS_MODE_THIN ||
      settings->mode != LTS_MODE_THIN || !g_str_equal(before, after))
    return NULL;
  LtsPartialLink *link = g_memdup2(base, sizeof *base);
  link->settings = lts_settings_copy(settings);
  link->imports = g_new0(LtsImportList, base->index->n_modules);
  for (guint i = 0; i < modules->len; i++) {
    LtsModuleId module = g_array_index(modules, LtsModuleId, i);
    if (module != LTS_NONE && !link->imports[module].entries)
      link->imports[module] = lts_thin_link_try_imports(base, module, settings);
  }
  return link;
}

void lts_partial_link_free(LtsPartialLink *link) {
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    g_free(link->imports[module].entries);
  g_free(link->imports);
  lts_settings_free(link->settings);
  g_free(link);
}
