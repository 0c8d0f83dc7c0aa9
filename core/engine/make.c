/* From the list of what has to be compiled to the objects. */
#include "core/backend/remote/hosts.h"
#include "core/base/i18n.h"
#include "core/engine/state.h"

void lts_engine_warn(const LtsEngine *engine, const char *prefix, const char *messages) {
  g_autofree char *text = g_strstrip(g_strdup(messages));
  g_autofree char *warning = prefix ? g_strdup_printf("%s: %s", prefix, text) : g_strdup(text);
  if (*text && engine->build->warn)
    engine->build->warn(warning, engine->build->data);
}

static guint64 measure_text(const LtsEngine *engine, const LtsTask *task) {
  g_autoptr(GBytes) packed = lts_cache_load_file(engine->tools.cache, task->result->outcome);
  g_autoptr(LtsOutcome) outcome =
      packed ? lts_outcome_unpack(packed, &engine->config->thresholds, NULL) : NULL;
  return outcome ? outcome->text_bytes : 0;
}

static void report_task(const LtsTask *task, gpointer data) {
  LtsEngine *engine = data;
  for (LtsStep step = 0; step < LTS_N_STEPS; step++)
    lts_usage_include(&engine->elsewhere, &task->result->steps[step]);
  engine->work_done += task->unit->work;
  engine->progress.n_done++;
  engine->progress.fraction = (double)engine->work_done / (double)engine->work_in_all;
  engine->progress.module = engine->index->modules[lts_unit_get_leader(task->unit)].module->name;
  engine->progress.text_bytes = engine->build->tells_sizes ? measure_text(engine, task) : 0;
  if (engine->build->progress)
    engine->build->progress(&engine->progress, engine->build->data);
}

static GPtrArray *find_hosts(const LtsEngine *engine, GError **error) {
  g_autoptr(GPtrArray) hosts = lts_hosts_parse(engine->build->hosts, error);
  for (guint i = 0; hosts && i < hosts->len; i++) {
    LtsHost *host = hosts->pdata[i];
    host->slots = host->slots ? host->slots : engine->build->jobs;
  }
  g_autoptr(GString) warnings = g_string_new(NULL);
  if (!hosts || !lts_hosts_check(hosts, warnings, engine->tools.cancellable, error))
    return NULL;
  lts_engine_warn(engine, NULL, warnings->str);
  return g_steal_pointer(&hosts);
}

/* lld would have had the backends in its own process, and treated their warnings as its own. */
gboolean lts_engine_repeat_warnings(LtsEngine *engine, GError **error) {
  guint n_warnings = 0;
  for (guint i = 0; i < engine->tasks->len && engine->line->warnings != LTS_WARNINGS_HIDDEN; i++) {
    const LtsTask *task = &g_array_index(engine->tasks, LtsTask, i);
    g_autofree char *name = *task->messages ? lts_unit_dup_name(task->unit) : NULL;
    lts_engine_warn(engine, name, task->messages);
    n_warnings += task->n_warnings;
  }
  return n_warnings == 0 || engine->line->warnings != LTS_WARNINGS_FATAL ||
         lts_fail(error, LTS_ERROR_TOOL,
                  lts_plural("the link has --fatal-warnings, and LLVM gave %u warning",
                             "the link has --fatal-warnings, and LLVM gave %u warnings",
                             n_warnings),
                  n_warnings);
}

gboolean lts_engine_run_backends(LtsEngine *engine, GError **error) {
  const LtsBuild *build = engine->build;
  g_autoptr(GPtrArray) hosts = NULL;
  if (build->hosts && !(hosts = find_hosts(engine, error)))
    return FALSE;
  if (build->progress)
    build->progress(&engine->progress, build->data);
  LtsModuleId first =
      build->first_module ? lts_index_find_module(engine->index, build->first_module) : LTS_NONE;
  LtsCompilation compilation = {
      &engine->tools, build->fresh, build->checks_reuse, first, report_task, engine, hosts};
  return lts_compile_tasks(&compilation, engine->tasks, error);
}
