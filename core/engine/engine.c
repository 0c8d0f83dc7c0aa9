#include "core/engine/state.h"

#include "core/base/i18n.h"
#include "core/base/process.h"
#include "core/store/save-run.h"

#include <string.h>

static const struct {
  const char *name;
  LtsPhaseFunc run;
} phases[] = {
    {N_("snapshot"), lts_engine_take_snapshot}, {N_("summaries"), lts_engine_read_summaries},
    {N_("thinlink"), lts_engine_link_thinly},   {N_("reuse"), lts_engine_find_reuse},
    {N_("backends"), lts_engine_run_backends},  {N_("link"), lts_engine_link_program},
};

#define N_PLANNING_PHASES 4
#define MOST_ATTEMPTS 3

static LtsEngine start_engine(LtsStore *store, const LtsBuild *build, GCancellable *cancellable) {
  guint jobs = build->jobs ? build->jobs : g_get_num_processors();
  return (LtsEngine){store,
                     build,
                     cancellable,
                     jobs,
                     .workers = lts_workers_new(jobs),
                     .tasks = g_array_new(FALSE, FALSE, sizeof(LtsTask))};
}

static void clear_engine(LtsEngine *engine) {
  lts_workers_free(engine->workers);
  g_clear_pointer(&engine->final_link, lts_final_link_free);
  for (guint i = 0; i < engine->tasks->len; i++)
    g_free(g_array_index(engine->tasks, LtsTask, i).messages);
  g_array_unref(engine->tasks);
  for (LtsModuleId module = 0; engine->backends && module < engine->index->n_modules; module++)
    g_free(engine->backends[module].reason);
  g_free(engine->backends);
  g_clear_pointer(&engine->units, g_ptr_array_unref);
  g_clear_pointer(&engine->plans, g_ptr_array_unref);
  g_clear_pointer(&engine->files, lts_backend_files_free);
  g_clear_pointer(&engine->config, lts_config_free);
  g_clear_pointer(&engine->link, lts_thin_link_unref);
  g_clear_pointer(&engine->index, lts_index_unref);
  g_clear_pointer(&engine->snapshot, lts_snapshot_free);
  g_clear_pointer(&engine->line, lts_link_line_free);
  g_clear_pointer(&engine->cache, lts_cache_close);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsEngine, clear_engine)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsMeter, lts_meter_stop)

/* Returns an LtsPhase for each. */
static GArray *run_phases(LtsEngine *engine, gsize count, GError **error) {
  g_autoptr(GArray) measured = g_array_new(FALSE, FALSE, sizeof(LtsPhase));
  g_auto(LtsMeter) meter;
  lts_meter_start(&meter);
  for (gsize i = 0; i < count; i++) {
    engine->progress.phase = phases[i].name;
    engine->progress.module = NULL;
    if (engine->build->progress)
      engine->build->progress(&engine->progress, engine->build->data);
    engine->elsewhere = (LtsUsage){0};
    if (g_cancellable_set_error_if_cancelled(engine->cancellable, error) ||
        !phases[i].run(engine, error))
      return NULL;
    LtsPhase phase = {phases[i].name, lts_meter_lap(&meter)};
    lts_usage_include(&phase.usage, &engine->elsewhere);
    g_array_append_val(measured, phase);
  }
  return g_steal_pointer(&measured);
}

static LtsProcess *ask_for_commit(const LtsRecipe *recipe) {
  LtsProcessSpec spec = {.argv = (const char *[]){"git", "rev-parse", "--verify", "HEAD", NULL},
                         .directory = recipe->directory};
  return lts_process_start(&spec, NULL);
}

/* NULL for a project that git does not manage, and where there is no git. */
static char *receive_commit(LtsProcess *git) {
  g_auto(LtsProcessResult) result = {0};
  if (!git || !lts_process_wait(git, &result, NULL, NULL) || result.wait_status != 0)
    return NULL;
  return g_strstrip(g_strdup(result.output->str));
}

static LtsUsage add_up(const GArray *measured) {
  LtsUsage total = g_array_index(measured, LtsPhase, 0).usage;
  for (guint i = 1; i < measured->len; i++) {
    lts_usage_include(&total, &g_array_index(measured, LtsPhase, i).usage);
    total.wall_seconds += g_array_index(measured, LtsPhase, i).usage.wall_seconds;
  }
  return total;
}

static gboolean make_run(LtsEngine *engine, gint64 id, GError **error) {
  const LtsBuild *build = engine->build;
  g_autoptr(LtsProcess) git = ask_for_commit(build->recipe);
  g_autoptr(GArray) measured = run_phases(engine, G_N_ELEMENTS(phases), error);
  if (!measured)
    return FALSE;
  g_autofree char *commit = receive_commit(git);
  LtsRunInfo info = {.id = id,
                     .commit = commit,
                     .repeat_of = build->repeat_of == LTS_REPEAT_FIRST ? id : build->repeat_of,
                     .planned_by_lld = lts_index_needs_lld(engine->index),
                     .jobs = engine->jobs,
                     .text_bytes = engine->program.sizes.text,
                     .data_bytes = engine->program.sizes.data,
                     .bss_bytes = engine->program.sizes.bss,
                     .program = engine->program.content,
                     .usage = add_up(measured)};
  LtsRunRecord record = {
      &info, engine->snapshot->inputs, engine->link, engine->backends, measured, engine->cache};
  return lts_store_finish_run(engine->store, &record, error);
}

gint64 lts_engine_build(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                        GError **error) {
  gint64 id;
  if (!lts_store_begin_run(store, build->recipe, build->settings, build->label, &id, error))
    return 0;
  GError *failure = NULL;
  for (int attempt = 1; !failure; attempt++) {
    g_auto(LtsEngine) engine = start_engine(store, build, cancellable);
    engine.will_link = TRUE;
    if (make_run(&engine, id, &failure))
      return id;
    /* The cache may be deleted at any time, so that is a reason to start over, not to fail. */
    if (attempt < MOST_ATTEMPTS && engine.cache && lts_cache_was_deleted(engine.cache))
      g_clear_error(&failure);
  }
  /* If even this cannot be written, the run counts as failed once this process has ended. */
  lts_store_fail_run(store, id, failure->message, NULL);
  g_propagate_error(error, failure);
  return 0;
}

LtsForecast *lts_engine_plan(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                             GError **error) {
  g_auto(LtsEngine) engine = start_engine(store, build, cancellable);
  g_autoptr(GArray) measured = run_phases(&engine, N_PLANNING_PHASES, error);
  if (!measured)
    return NULL;
  LtsForecast *forecast = lts_forecast_new(engine.link);
  for (guint i = 0; i < engine.tasks->len; i++) {
    const LtsTask *task = &g_array_index(engine.tasks, LtsTask, i);
    if (!task->reuse)
      lts_forecast_add(forecast, task->unit, task->result->reason);
  }
  return forecast;
}

LtsRecipe *lts_engine_load_recipe(LtsStore *store, gboolean trust, GError **error) {
  return lts_store_check_trust(store, trust, error) ? lts_store_load_recipe(store, error) : NULL;
}
