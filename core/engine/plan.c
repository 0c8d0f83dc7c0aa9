/* From the inputs to the list of what has to be compiled. */
#include "core/engine/state.h"

#include "core/backend/link/lld-share.h"
#include "core/backend/workers/outcome.h"
#include "core/base/i18n.h"
#include "core/store/save-run.h"
#include "core/summary/resolutions.h"
#include "core/thinlink/overrides.h"

gboolean lts_engine_take_snapshot(LtsEngine *engine, GError **error) {
  const LtsRecipe *recipe = engine->build->recipe;
  engine->line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  engine->tools.cache = engine->line ? lts_cache_open(error) : NULL;
  if (!engine->tools.cache)
    return FALSE;
  engine->snapshot =
      lts_snapshot_take(recipe, engine->tools.cache, engine->tools.cancellable, error);
  if (engine->snapshot)
    engine->elsewhere = engine->snapshot->linker;
  return engine->snapshot != NULL;
}

/* Merging and separate compilation are done without lld, which alone knows type tests. */
static gboolean check_mode(const LtsIndex *index, LtsMode mode, GError **error) {
  for (LtsModuleId id = 0; mode != LTS_MODE_THIN && id < index->n_modules; id++)
    if (index->modules[id].summary.flags & (LTS_SUMMARY_FULL_LTO | LTS_SUMMARY_TYPE_TESTS))
      return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                      _("%s is compiled with -flto=full, -fwhole-program-vtables or CFI, which "
                        "only the mode “thin” can build; compile it with -flto=thin alone"),
                      index->modules[id].module->name);
  return TRUE;
}

gboolean lts_engine_read_summaries(LtsEngine *engine, GError **error) {
  g_autoptr(GPtrArray) modules =
      lts_modules_read(engine->snapshot, engine->tools.cache, lts_store_lookup_summary,
                       engine->store, engine->jobs, error);
  /* The modules have all that these held, of which lld's resolution is large. */
  g_ptr_array_set_size(engine->snapshot->files, 0);
  engine->index = modules ? lts_index_new(modules, engine->jobs, error) : NULL;
  return engine->index && check_mode(engine->index, engine->build->settings->mode, error);
}

static LtsHash make_types_key(const LtsEngine *engine) {
  return lts_engine_key_lld_share(engine, "resolutions of types");
}

static gboolean take_types(LtsEngine *engine, GBytes *resolutions, GError **error) {
  return lts_index_devirtualize(engine->index, resolutions) ||
         lts_fail(error, LTS_ERROR_TOOL, _("lld’s results of devirtualization are damaged"));
}

gboolean lts_engine_recall_types(LtsEngine *engine, GError **error) {
  if (!(engine->index->flags & LTS_SUMMARY_TYPE_TESTS) || engine->build->fresh)
    return TRUE;
  g_autoptr(GBytes) resolutions = lts_cache_load_note(engine->tools.cache, make_types_key(engine));
  return !resolutions || take_types(engine, resolutions, error);
}

/* The final link begins early for this, and then waits for its objects. */
gboolean lts_engine_resolve_types(LtsEngine *engine, GError **error) {
  g_autoptr(GBytes) resolutions = lts_lld_share_await_resolutions(engine->final_link, engine->index,
                                                                  engine->tools.cancellable, error);
  return resolutions && take_types(engine, resolutions, error) &&
         lts_cache_save_note(engine->tools.cache, make_types_key(engine), resolutions, error);
}

static gboolean is_only_in_full_lto(const LtsIndex *index, LtsSymbolId symbol) {
  LTS_FOR_EACH_COPY (copy, index, symbol)
    if (!(index->defs[copy].flags & LTS_DEF_FULL_LTO))
      return FALSE;
  return index->symbols[symbol].first_copy != LTS_NONE;
}

static gboolean check_what_ifs(const LtsIndex *index, const LtsSettings *settings, GError **error) {
  g_autoptr(GArray) overrides = lts_overrides_bind(index, settings);
  for (guint i = 0; i < overrides->len; i++) {
    const LtsBoundOverride *what_if = &g_array_index(overrides, LtsBoundOverride, i);
    LtsModuleId module = is_only_in_full_lto(index, what_if->symbol)
                             ? lts_symbol_get_module(index, what_if->symbol)
                             : what_if->module;
    if (module != LTS_NONE && !lts_index_has_backend(index, module))
      return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                      _("%s is compiled with -flto=full, so lld optimizes it, and no what-if about "
                        "one function reaches it; compile it with -flto=thin"),
                      index->modules[module].module->name);
  }
  return TRUE;
}

gboolean lts_engine_link_thinly(LtsEngine *engine, GError **error) {
  g_autoptr(LtsSettings) settings = lts_settings_dup_resolved(
      engine->build->settings, engine->index, engine->tools.cancellable, error);
  if (!settings || !check_what_ifs(engine->index, settings, error))
    return FALSE;
  engine->link = !engine->only_plans
                     ? lts_thin_link_run(engine->index, settings, engine->jobs)
                     : lts_thin_link_run_briefly(engine->index, settings, engine->jobs);
  engine->plans = lts_plans_new(engine->link, engine->jobs);
  return TRUE;
}

gboolean lts_engine_find_reuse(LtsEngine *engine, GError **error) {
  const LtsBuild *build = engine->build;
  engine->config = lts_config_new(engine->line, build->settings);
  engine->tools.files = lts_backend_files_new(engine->config, build->recipe->directory,
                                              engine->snapshot->inputs, engine->tools.cache);
  engine->units = lts_units_new(engine->plans, engine->config);
  engine->backends = g_new0(LtsBackendResult, engine->index->n_modules);
  for (guint i = 0; i < engine->units->len; i++) {
    const LtsUnit *unit = engine->units->pdata[i];
    LtsTask task = {unit, &engine->backends[lts_unit_get_leader(unit)],
                    .cause = {build->fresh ? LTS_REBUILD_NO_REUSE : LTS_REBUILD_NOT_CACHED}};
    g_array_append_val(engine->tasks, task);
  }
  if (!build->fresh && !lts_reuse_find(&engine->tools, engine->tasks, &engine->elsewhere, error))
    return FALSE;
  for (guint i = 0; i < engine->tasks->len; i++) {
    const LtsTask *task = &g_array_index(engine->tasks, LtsTask, i);
    engine->progress.n_total += !task->reuse;
    engine->work_in_all += task->reuse ? 0 : task->unit->work;
  }
  return TRUE;
}

static gboolean plans_other_thresholds(const LtsEngine *engine) {
  g_autoptr(LtsRunInfo) latest =
      engine->only_plans ? lts_store_load_run_info(engine->store, LTS_LATEST_RUN, NULL) : NULL;
  return latest && lts_settings_differ_in_thresholds(latest->settings, engine->link->settings);
}

/* Against the latest run, which is what the user remembers. */
gboolean lts_engine_explain(LtsEngine *engine, GError **error) {
  g_autoptr(GError) failure = NULL;
  gboolean wants_flips = plans_other_thresholds(engine);
  g_autoptr(LtsRun) latest = wants_flips || (engine->progress.n_total > 0 &&
                                             (!engine->build->fresh || engine->build->hosts))
                                 ? lts_store_load_run(engine->store, LTS_LATEST_RUN, &failure)
                                 : NULL;
  gboolean is_unreadable = failure && !g_error_matches(failure, LTS_ERROR, LTS_ERROR_NOT_FOUND);
  for (guint i = 0; is_unreadable && i < engine->tasks->len; i++) {
    LtsRebuildCause *cause = &g_array_index(engine->tasks, LtsTask, i).cause;
    cause->kind = cause->kind == LTS_REBUILD_NOT_CACHED ? LTS_REBUILD_UNCOMPARED : cause->kind;
  }
  if (latest && engine->build->hosts)
    lts_backend_files_expect(engine->tools.files, latest->inputs);
  engine->forecast = lts_forecast_new(engine->link, engine->line, engine->tasks, latest);
  if (!wants_flips || !latest)
    return TRUE;
  g_autoptr(LtsTurns) turns =
      lts_turns_load(engine->store, latest, &engine->config->thresholds, error);
  if (turns)
    lts_forecast_add_flips(engine->forecast, engine->line, latest, turns);
  return turns != NULL;
}

/* A module without a backend of its own has an empty object, which lld passes over. */
gboolean lts_engine_lay_out_results(LtsEngine *engine, GError **error) {
  LtsBackendResult empty = {0};
  g_autoptr(GBytes) object = g_bytes_new("", 0);
  g_autoptr(LtsOutcome) nothing = lts_outcome_new();
  g_autoptr(GBytes) outcome = lts_outcome_pack(nothing);
  if (engine->units->len < engine->index->n_modules &&
      (!lts_cache_save_file(engine->tools.cache, object, &empty.object, error) ||
       !lts_cache_save_file(engine->tools.cache, outcome, &empty.outcome, error)))
    return FALSE;
  for (guint i = 0; i < engine->tasks->len; i++) {
    const LtsTask *task = &g_array_index(engine->tasks, LtsTask, i);
    LtsModuleId leader = lts_unit_get_leader(task->unit);
    g_autoptr(LtsReason) reason = task->reuse
                                      ? lts_reason_new(&task->cause, 1)
                                      : g_variant_ref(engine->forecast->reasons->pdata[leader]);
    for (guint member = 0; member < task->unit->plans->len; member++) {
      LtsBackendResult *result = &engine->backends[lts_unit_get_plan(task->unit, member)->module];
      *result = member == 0 ? *result : empty;
      result->leader = leader;
      result->reused = task->reuse;
      result->reason = g_variant_ref(reason);
    }
  }
  for (LtsModuleId module = 0; module < engine->index->n_modules; module++)
    if (!lts_index_has_backend(engine->index, module))
      engine->backends[module] =
          (LtsBackendResult){module, .reason = lts_reason_new_plain(LTS_REBUILD_FULL_LTO),
                             .object = empty.object, .outcome = empty.outcome};
  return TRUE;
}
