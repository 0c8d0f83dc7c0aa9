/* A run that fails keeps its thin link, so that `why` can be asked about it. */
#include "core/engine/state.h"

#include "core/base/i18n.h"
#include "core/capture/snapshot/survey.h"
#include "core/engine/dropped.h"
#include "core/store/save-run.h"

static void advise(const LtsEngine *engine, GError *failure) {
  g_autoptr(LtsDroppedList) list =
      lts_dropped_find(engine->link, engine->snapshot->inputs,
                       &(LtsRunInfo){.status = LTS_RUN_FAILED, .message = failure->message}, TRUE,
                       engine->tools.cancellable);
  GString *message = g_string_new(failure->message);
  for (guint i = 0; i < list->items->len; i++) {
    g_autofree char *advice =
        lts_dropped_dup_advice(list, &g_array_index(list->items, LtsDropped, i), engine->index);
    g_string_append_printf(message, "\n%s", advice);
  }
  if (list->n_missing > 0)
    g_string_append_printf(message, "\n%s",
                           list->items->len > 0
                               ? _("Define each other symbol, or add the file or library that does "
                                   "to the link and record it again.")
                               : _("Define the symbol, or add the file or library that does to the "
                                   "link and record it again."));
  g_free(failure->message);
  failure->message = g_string_free(message, FALSE);
}

/* lld stops at a duplicate before it resolves. Told to take the first of each, it goes on. */
static gboolean link_despite_duplicates(LtsEngine *engine) {
  g_autoptr(LtsRecipe) lenient =
      lts_recipe_extend(engine->build->recipe, (char *[]){"--allow-multiple-definition", NULL});
  engine->snapshot =
      lts_snapshot_take(lenient, engine->tools.cache, engine->tools.cancellable, NULL);
  return engine->snapshot && lts_engine_read_summaries(engine, NULL) &&
         lts_engine_link_thinly(engine, NULL);
}

/* The first module of its partition. */
static LtsModuleId find_leader(const LtsThinLink *link, LtsModuleId module) {
  LtsModuleId leader = link->partition_of ? 0 : module;
  while (leader < module && link->partition_of[leader] != link->partition_of[module])
    leader++;
  return leader;
}

gboolean lts_engine_keep_failure(LtsEngine *engine, LtsRunInfo *info, GError *failure) {
  if (!g_error_matches(failure, LTS_ERROR, LTS_ERROR_TOOL) ||
      g_cancellable_is_cancelled(engine->tools.cancellable))
    return FALSE;
  if (!engine->snapshot && lts_survey_is_duplicate(failure))
    link_despite_duplicates(engine);
  if (!engine->link)
    return FALSE;
  advise(engine, failure);
  /* A backend that did not finish has neither an object nor an outcome. */
  if (!engine->backends)
    engine->backends = g_new0(LtsBackendResult, engine->index->n_modules);
  for (LtsModuleId module = 0; module < engine->index->n_modules; module++)
    if (!engine->backends[module].reason)
      engine->backends[module] =
          (LtsBackendResult){find_leader(engine->link, module),
                             .reason = lts_reason_new_plain(LTS_REBUILD_NOT_CACHED)};
  if (engine->phases->len > 0)
    info->usage.start = g_array_index(engine->phases, LtsPhase, 0).usage.start;
  info->status = LTS_RUN_FAILED;
  info->message = failure->message;
  LtsRunRecord record = {info,           engine->snapshot->inputs, engine->link, engine->backends,
                         engine->phases, engine->tools.cache};
  return lts_store_finish_run(engine->store, &record, NULL);
}
