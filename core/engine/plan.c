/* From the inputs to the list of what has to be compiled. */
#include "core/engine/state.h"

#include "core/backend/plan/adopt-plan.h"
#include "core/backend/plan/job.h"
#include "core/backend/reuse/changes.h"
#include "core/base/i18n.h"
#include "core/engine/override-names.h"
#include "core/store/save-run.h"

gboolean lts_engine_take_snapshot(LtsEngine *engine, GError **error) {
  const LtsRecipe *recipe = engine->build->recipe;
  engine->line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  engine->cache = engine->line ? lts_cache_open(error) : NULL;
  if (!engine->cache)
    return FALSE;
  engine->snapshot = lts_snapshot_take(recipe, engine->cache, engine->cancellable, error);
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
      lts_modules_read(engine->snapshot, engine->cache, lts_store_lookup_summary, engine->store,
                       engine->jobs, error);
  /* The modules have all that these held, of which lld's resolution is large. */
  g_ptr_array_set_size(engine->snapshot->files, 0);
  engine->index = modules ? lts_index_new(modules, engine->jobs, error) : NULL;
  if (!engine->index || !check_mode(engine->index, engine->build->settings->mode, error))
    return FALSE;
  /* Inputs that lld has just had to resolve are new, so there will be something to link. */
  gboolean new_inputs = engine->snapshot->linker.wall_seconds > 0;
  return !(engine->will_link && new_inputs) || lts_engine_start_final_link(engine, error);
}

static gboolean adopt_plans(LtsEngine *engine, GError **error) {
  return lts_engine_start_final_link(engine, error) &&
         lts_plans_adopt(engine->plans, engine->final_link, lts_job_dup_plan_path, engine->index,
                         engine->cancellable, error);
}

gboolean lts_engine_link_thinly(LtsEngine *engine, GError **error) {
  g_autoptr(LtsSettings) settings =
      lts_settings_dup_resolved(engine->build->settings, engine->index, engine->cancellable, error);
  if (!settings)
    return FALSE;
  gboolean needs_lld = lts_index_needs_lld(engine->index);
  if (needs_lld && settings->overrides->len > 0)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("lld plans this link, which has full-LTO modules or type tests, and it takes "
                      "no what-if about one function"));
  engine->link = engine->will_link
                     ? lts_thin_link_run(engine->index, settings, engine->jobs)
                     : lts_thin_link_run_briefly(engine->index, settings, engine->jobs);
  engine->plans = lts_plans_new(engine->link, engine->jobs);
  return !needs_lld || adopt_plans(engine, error);
}

static const char *describe_reuse(LtsReuseKind kind) {
  if (kind == LTS_REUSE_SAME_INPUTS)
    return _("unchanged");
  if (kind == LTS_REUSE_SAME_IMPORTS)
    return _("its imports are unchanged, though their module was edited");
  if (kind == LTS_REUSE_RENUMBERED)
    return _("its imports are unchanged; the numbers of their literals were brought up to date");
  return _("its imports are unchanged; a source checksum was brought up to date");
}

/* Against the latest run, which is what the user remembers. */
static void explain_tasks(LtsEngine *engine) {
  g_autoptr(LtsRun) latest = lts_store_load_run(engine->store, LTS_LATEST_RUN, NULL);
  if (latest && engine->build->hosts)
    lts_backend_files_expect(engine->files, latest->inputs);
  g_autoptr(LtsConfig) config =
      latest ? lts_config_new(latest->line, engine->build->settings, NULL) : NULL;
  g_autoptr(LtsChanges) changes =
      lts_changes_new(latest ? latest->link : NULL, engine->link,
                      config && !lts_hash_equal(config->key, engine->config->key));
  for (guint i = 0; i < engine->tasks->len; i++) {
    const LtsTask *task = &g_array_index(engine->tasks, LtsTask, i);
    if (!task->reuse)
      task->result->reason = engine->build->fresh
                                 ? g_strdup(_("reuse was switched off"))
                                 : lts_changes_describe(changes, task->unit, task->mismatch);
  }
}

gboolean lts_engine_find_reuse(LtsEngine *engine, GError **error) {
  engine->config = lts_config_new(engine->line, engine->build->settings, NULL);
  engine->files = lts_backend_files_new(engine->config, engine->build->recipe->directory,
                                        engine->snapshot->inputs, engine->cache);
  engine->units = lts_units_new(engine->plans, engine->config);
  engine->backends = g_new0(LtsBackendResult, engine->index->n_modules);
  for (guint i = 0; i < engine->units->len; i++) {
    LtsTask task = {engine->units->pdata[i],
                    &engine->backends[lts_unit_get_leader(engine->units->pdata[i])]};
    g_array_append_val(engine->tasks, task);
  }
  LtsBackendTools tools = {engine->cache, engine->workers, engine->files, engine->cancellable};
  if (!engine->build->fresh && !lts_reuse_find(&tools, engine->tasks, &engine->elsewhere, error))
    return FALSE;
  for (guint i = 0; i < engine->tasks->len; i++) {
    const LtsTask *task = &g_array_index(engine->tasks, LtsTask, i);
    task->result->reused = task->reuse != LTS_REUSE_NONE;
    task->result->reason = task->reuse ? g_strdup(describe_reuse(task->reuse)) : NULL;
    engine->progress.n_total += !task->reuse;
    engine->work_in_all += task->reuse ? 0 : task->unit->work;
  }
  if (engine->progress.n_total > 0)
    explain_tasks(engine);
  return TRUE;
}
