/* Forecasts: what a build would compile, and why. */
#include "core/backend/reuse/changes.h"
#include "core/engine/state.h"

LtsForecast *lts_forecast_new(LtsThinLink *link) {
  LtsForecast *forecast = g_new(LtsForecast, 1);
  *forecast = (LtsForecast){lts_thin_link_ref(link), g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_set_size(forecast->reasons, (int)link->index->n_modules);
  return forecast;
}

void lts_forecast_add(LtsForecast *forecast, const LtsUnit *unit, const char *reason) {
  for (guint i = 0; i < unit->plans->len; i++)
    forecast->reasons->pdata[lts_unit_get_plan(unit, i)->module] = g_strdup(reason);
  forecast->n_rebuilt += unit->plans->len;
}

void lts_forecast_free(LtsForecast *forecast) {
  lts_thin_link_unref(forecast->link);
  g_ptr_array_unref(forecast->reasons);
  g_free(forecast);
}

/* On one link line and one set of inputs, configurations differ by their knobs alone. */
static LtsConfig outline_config(const LtsSettings *settings) {
  LtsHasher *hasher = lts_hasher_new("knobs");
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    double value = lts_settings_get(settings, knob);
    if (lts_knob_reaches_backends(knob) && (settings->is_set[knob] || knob == LTS_KNOB_LTO_O)) {
      lts_hasher_add_number(hasher, knob);
      lts_hasher_add_data(hasher, &value, sizeof value);
    }
  }
  return (LtsConfig){.key = lts_hasher_finish(hasher)};
}

LtsForecast *lts_engine_what_if(const LtsRun *run, const LtsSettings *settings) {
  guint n_threads = g_get_num_processors();
  g_autoptr(LtsThinLink) link = lts_thin_link_run(run->link->index, settings, n_threads);
  LtsConfig old_config = outline_config(run->link->settings);
  LtsConfig new_config = outline_config(settings);
  g_autoptr(GPtrArray) old_plans = lts_plans_new(run->link, n_threads);
  g_autoptr(GPtrArray) new_plans = lts_plans_new(link, n_threads);
  g_autoptr(GPtrArray) old_units = lts_units_new(old_plans, &old_config);
  g_autoptr(GPtrArray) new_units = lts_units_new(new_plans, &new_config);

  g_autoptr(GHashTable) compiled = g_hash_table_new(lts_hash_table_hash, lts_hash_table_equal);
  for (guint i = 0; i < old_units->len; i++)
    g_hash_table_add(compiled, &((LtsUnit *)old_units->pdata[i])->key);
  g_autoptr(LtsChanges) changes = lts_changes_new(run->link, link, FALSE);
  LtsForecast *forecast = lts_forecast_new(link);
  for (guint i = 0; i < new_units->len; i++) {
    const LtsUnit *unit = new_units->pdata[i];
    if (!g_hash_table_contains(compiled, &unit->key)) {
      g_autofree char *reason = lts_changes_describe(changes, unit, (LtsMismatch){0});
      lts_forecast_add(forecast, unit, reason);
    }
  }
  return forecast;
}
