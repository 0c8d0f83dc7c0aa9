#include "core/engine/state.h"

#include "core/base/i18n.h"
#include "core/base/process.h"
#include "core/store/save-run.h"
#include "core/store/targets.h"

#include <string.h>

#define MOST_ATTEMPTS 3

typedef enum {
  ALWAYS,
  IF_RESOLVING_TYPES,
  IF_LINKER_IS_DUE,
  IF_COMPILING,
  IF_LINKING,
} Condition;

typedef struct {
  const char *phase; /* A step without one is timed with the step before it. */
  LtsEngineStep *take;
  Condition condition;
} Step;

static const Step planning[] = {
    {N_("snapshot"), lts_engine_take_snapshot},
    {N_("summaries"), lts_engine_read_summaries},
    {N_("thinlink"), lts_engine_recall_types},
    {NULL, lts_engine_start_linker, IF_RESOLVING_TYPES},
    {NULL, lts_engine_resolve_types, IF_RESOLVING_TYPES},
    {NULL, lts_engine_link_thinly},
    {N_("reuse"), lts_engine_find_reuse},
    {NULL, lts_engine_explain},
    {0},
};

/* lld resolves symbols while the backends run, and then waits for their objects. */
static const Step making[] = {
    {N_("backends"), lts_engine_lay_out_results},
    {NULL, lts_engine_find_program},
    {NULL, lts_engine_start_linker, IF_LINKER_IS_DUE},
    {NULL, lts_engine_run_backends, IF_COMPILING},
    {NULL, lts_engine_repeat_warnings},
    {N_("link"), lts_engine_link_program, IF_LINKING},
    {NULL, lts_engine_deliver},
    {0},
};

static gboolean holds(const LtsEngine *engine, Condition condition) {
  switch (condition) {
  case IF_RESOLVING_TYPES:
    return (engine->index->flags & LTS_SUMMARY_TYPE_TESTS) && !engine->index->resolutions;
  case IF_LINKER_IS_DUE:
    return !engine->final_link && !engine->has_program;
  case IF_COMPILING:
    return engine->progress.n_total > 0;
  case IF_LINKING:
    return !engine->has_program;
  default:
    return TRUE;
  }
}

static LtsEngine start_engine(LtsStore *store, const LtsBuild *build, GCancellable *cancellable) {
  guint jobs = build->jobs ? build->jobs : g_get_num_processors();
  LtsEngine engine = {store,
                      build,
                      jobs,
                      .tools = {.workers = lts_workers_new(jobs), .cancellable = cancellable},
                      .tasks = g_array_new(FALSE, FALSE, sizeof(LtsTask)),
                      .phases = g_array_new(FALSE, FALSE, sizeof(LtsPhase))};
  lts_meter_start(&engine.meter);
  return engine;
}

static void clear_engine(LtsEngine *engine) {
  lts_meter_stop(&engine->meter);
  g_array_unref(engine->phases);
  lts_workers_free(engine->tools.workers);
  g_clear_pointer(&engine->final_link, lts_final_link_free);
  g_free(engine->linker_messages);
  for (guint i = 0; i < engine->tasks->len; i++)
    g_free(g_array_index(engine->tasks, LtsTask, i).messages);
  g_array_unref(engine->tasks);
  lts_backend_results_free(engine->backends, engine->index ? engine->index->n_modules : 0);
  g_clear_pointer(&engine->forecast, lts_forecast_free);
  g_clear_pointer(&engine->units, g_ptr_array_unref);
  g_clear_pointer(&engine->plans, g_ptr_array_unref);
  g_clear_pointer(&engine->tools.files, lts_backend_files_free);
  g_clear_pointer(&engine->config, lts_config_free);
  g_clear_pointer(&engine->link, lts_thin_link_unref);
  g_clear_pointer(&engine->index, lts_index_unref);
  g_clear_pointer(&engine->snapshot, lts_snapshot_free);
  g_clear_pointer(&engine->line, lts_link_line_free);
  g_clear_pointer(&engine->tools.cache, lts_cache_close);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsEngine, clear_engine)

static gboolean take_steps(LtsEngine *engine, const Step *steps, GError **error) {
  for (const Step *step = steps; step->take; step++) {
    if (step->phase) {
      engine->progress.phase = step->phase;
      engine->progress.module = NULL;
      engine->elsewhere = (LtsUsage){0};
      if (engine->build->progress)
        engine->build->progress(&engine->progress, engine->build->data);
    }
    if (g_cancellable_set_error_if_cancelled(engine->tools.cancellable, error) ||
        (holds(engine, step->condition) && !step->take(engine, error)))
      return FALSE;
    if (step[1].phase || !step[1].take) {
      LtsPhase phase = {engine->progress.phase, lts_meter_lap(&engine->meter)};
      lts_usage_include(&phase.usage, &engine->elsewhere);
      g_array_append_val(engine->phases, phase);
    }
  }
  return TRUE;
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
  if (!take_steps(engine, planning, error) || !take_steps(engine, making, error))
    return FALSE;
  lts_backend_files_add_to_inputs(engine->tools.files);
  g_autofree char *commit = receive_commit(git);
  LtsRunInfo info = {.id = id,
                     .commit = commit,
                     .repeat_of = build->repeat_of == LTS_REPEAT_FIRST ? id : build->repeat_of,
                     .jobs = engine->jobs,
                     .text_bytes = engine->program.sizes.text,
                     .data_bytes = engine->program.sizes.data,
                     .bss_bytes = engine->program.sizes.bss,
                     .bss_padding = engine->program.bss_padding,
                     .sizes = engine->program.rows,
                     .program = engine->program.content,
                     .usage = add_up(engine->phases)};
  LtsRunRecord record = {&info,          engine->snapshot->inputs, engine->link, engine->backends,
                         engine->phases, engine->tools.cache};
  return lts_store_finish_run(engine->store, &record, error);
}

/* A recorded link may have options that do nothing in a run. Nobody sets one for that. */
static gboolean check_option(const LtsBuild *build, const char *option, GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *[]){option, NULL}, NULL);
  if (!arguments)
    return lts_fail(error, LTS_ERROR_USAGE, _("the linker option “%s” lacks its value"), option);
  LtsArgumentRole role = lts_arguments_begin(arguments)->role;
  if (role == LTS_ARGUMENT_OUTPUT)
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("the link’s output cannot be set; “ltoscope build -o FILE” writes the "
                      "program elsewhere"));
  if (role == LTS_ARGUMENT_REFUSED)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("the link option “%s” changes what lld builds, and ltoscope does not follow "
                      "it; leave it out"),
                    option);
  if (build->warn &&
      (role == LTS_ARGUMENT_NO_EFFECT || (role == LTS_ARGUMENT_REPORT && !build->printed))) {
    g_autofree char *warning = g_strdup_printf(
        role == LTS_ARGUMENT_REPORT
            ? _("“%s” asks for a side output, which only “ltoscope build -- COMMAND” writes.")
            : _("“%s” is about how lld does its own LTO, and has no effect on a run."),
        option);
    build->warn(warning, build->data);
  }
  return TRUE;
}

static gboolean check_options(const LtsBuild *build, GError **error) {
  for (GStrv option = build->settings->options; option && *option; option++)
    if (!check_option(build, *option, error))
      return FALSE;
  return TRUE;
}

gint64 lts_engine_build_link(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                             GError **error) {
  gint64 id;
  if (!check_options(build, error) ||
      !(build->whole
            ? lts_store_begin_part(store, build->whole, build->recipe, build->settings, &id, error)
            : lts_store_begin_run(store, build->recipe, build->settings, build->label, &id, error)))
    return 0;
  g_autoptr(LtsRecipe) recipe = lts_recipe_extend(build->recipe, build->settings->options);
  LtsBuild extended = *build;
  extended.recipe = recipe;
  GError *failure = NULL;
  gboolean is_kept = FALSE;
  for (int attempt = 1; !failure; attempt++) {
    g_auto(LtsEngine) engine = start_engine(store, &extended, cancellable);
    if (make_run(&engine, id, &failure))
      return build->whole ? build->whole : id;
    /* The cache may be deleted at any time, so that is a reason to start over, not to fail. */
    if (attempt < MOST_ATTEMPTS && engine.tools.cache && lts_cache_was_deleted(engine.tools.cache))
      g_clear_error(&failure);
    else
      is_kept = lts_engine_keep_failure(&engine, &(LtsRunInfo){id}, failure);
  }
  /* If even this cannot be written, the run counts as failed once this process has ended. */
  if (build->withdraws && g_cancellable_is_cancelled(cancellable))
    lts_store_withdraw_run(store, id, NULL);
  else if (!is_kept)
    lts_store_fail_run(store, id, failure->message, NULL);
  g_propagate_error(error, failure);
  return 0;
}

LtsForecast *lts_engine_plan(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                             GError **error) {
  if (!check_options(build, error))
    return NULL;
  g_autoptr(LtsRecipe) recipe = lts_recipe_extend(build->recipe, build->settings->options);
  LtsBuild extended = *build;
  extended.recipe = recipe;
  g_auto(LtsEngine) engine = start_engine(store, &extended, cancellable);
  engine.only_plans = TRUE;
  return take_steps(&engine, planning, error) ? g_steal_pointer(&engine.forecast) : NULL;
}

LtsRecipe *lts_engine_load_recipe(LtsStore *store, gboolean trust, GError **error) {
  return lts_store_check_trust(store, trust, error) ? lts_store_load_recipe(store, error) : NULL;
}
