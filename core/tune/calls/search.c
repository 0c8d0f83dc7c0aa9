#include "core/tune/calls/search.h"

#define FIRST_BATCH 64
#define BYTES_PER_COST 0.7

/* Little is inlined unasked, and nearly everything is there to be inlined. */
#define CHEAP_AND_NEAR "inline-threshold=25 inlinehint-threshold=25 import-instr-limit=400"
/* So are the callees of those, however deep, unless that imports more instructions than this. On
 * git it would double the time of a link. */
#define DEEP "import-instr-evolution-factor=1"
#define MOST_DEEP_IMPORTS 2000000

LtsCallSearch *lts_call_search_new(LtsTuner *tuner, GError **error) {
  LtsStore *store = tuner->trials->store;
  g_autoptr(LtsRun) run = lts_store_load_run(store, lts_tuner_get_point(tuner, 0)->run, error);
  g_autoptr(LtsCallList) list = run ? lts_call_list_new(store, run, error) : NULL;
  LtsNames *names = list && lts_call_list_check_lines(list, error)
                        ? lts_names_load(store, run->link->index, error)
                        : NULL;
  if (!names)
    return NULL;
  LtsCallSearch search = {tuner,
                          tuner->request->goal == LTS_GOAL_SPEED ||
                              tuner->request->max_slowdown != LTS_NO_LIMIT,
                          names,
                          .tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .probed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .prices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                          .batch = FIRST_BATCH,
                          .bytes_per_cost = BYTES_PER_COST};
  return g_memdup2(&search, sizeof search);
}

/* Where only size counts, each of these is tried on top, and stays if it gains. */
static const char *const for_size[] = {"inline-threshold=75 inlinehint-threshold=unset",
                                       "inline-threshold=5 inlinehint-threshold=5", "lto-O=1",
                                       NULL};

static gboolean can_import_deeply(const LtsCallSearch *search, const LtsSettings *settings) {
  g_autoptr(LtsSettings) deep = lts_settings_copy(settings);
  lts_tune_assign_all(deep, DEEP);
  g_autoptr(LtsThinLink) link =
      lts_thin_link_run(search->names->index, deep, g_get_num_processors());
  guint64 n_instructions = 0;
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    n_instructions += link->imports[module].n_instructions;
  return n_instructions <= MOST_DEEP_IMPORTS;
}

static gboolean take_stand(LtsCallSearch *search, GError **error) {
  LtsTuner *tuner = search->tuner;
  g_autoptr(LtsSettings) settings =
      lts_settings_copy(lts_tuner_get_point(tuner, lts_tuner_choose_base(tuner))->settings);
  /* If knobs alone have beaten the first walk, the second takes them as they are. */
  gboolean is_first = !settings->calls && !search->stand;
  if (is_first)
    lts_tune_assign_all(settings, CHEAP_AND_NEAR);
  if (is_first && can_import_deeply(search, settings))
    lts_tune_assign_all(settings, DEEP);
  if (!settings->calls)
    lts_settings_assign(settings, LTS_SINGLE_CALLS "none", NULL);
  settings->wants_sites = TRUE;
  g_clear_pointer(&search->stand, lts_stand_free);
  if (!lts_stand_try(search, settings, &search->stand, error))
    return FALSE;
  for (const char *const *change = for_size;
       is_first && !search->is_for_speed && search->stand && *change && lts_tuner_has_time(tuner);
       change++) {
    g_autoptr(LtsSettings) changed = lts_settings_copy(search->stand->point->settings);
    lts_tune_assign_all(changed, *change);
    g_autoptr(LtsStand) next = NULL;
    if (!lts_stand_try(search, changed, &next, error))
      return FALSE;
    if (next && next->point->bytes < search->stand->point->bytes) {
      LtsStand *last = search->stand;
      search->stand = next;
      next = last;
    }
  }
  return TRUE;
}

/* For size, speed is bought only until its limit is met. */
static gboolean wants_speed(const LtsCallSearch *search) {
  return search->is_for_speed &&
         (search->tuner->request->goal == LTS_GOAL_SPEED || !search->stand->point->within_limits);
}

gboolean lts_call_search_run(LtsCallSearch *search, GError **error) {
  LtsTuner *tuner = search->tuner;
  if (!lts_tuner_has_time(tuner))
    return TRUE;
  if (!take_stand(search, error))
    return FALSE;
  LtsCallStep step = LTS_CALL_STEP_TRIED;
  while (search->stand && step == LTS_CALL_STEP_TRIED && lts_tuner_has_time(tuner) &&
         lts_settings_count_calls(search->stand->point->settings) < LTS_MAX_CALL_RULES / 2) {
    step = wants_speed(search) ? lts_call_search_step_hot(search, error) : LTS_CALL_STEP_NONE_LEFT;
    /* For speed, bytes are saved only to be spent. */
    if (step != LTS_CALL_STEP_ERROR && lts_tuner_has_time(tuner) &&
        (tuner->request->goal == LTS_GOAL_SIZE ? step == LTS_CALL_STEP_NONE_LEFT
                                               : search->lacks_room)) {
      LtsCallStep lean = lts_call_search_step_lean(search, error);
      step = lean == LTS_CALL_STEP_NONE_LEFT ? step : lean;
    }
    if (step != LTS_CALL_STEP_ERROR &&
        !lts_store_save_prices(tuner->trials->store, search->prices, error))
      return FALSE;
    g_hash_table_remove_all(search->prices);
  }
  return step != LTS_CALL_STEP_ERROR;
}

void lts_call_search_free(LtsCallSearch *search) {
  g_clear_pointer(&search->stand, lts_stand_free);
  lts_names_free(search->names);
  g_hash_table_unref(search->tried);
  g_hash_table_unref(search->probed);
  g_hash_table_unref(search->prices);
  g_free(search);
}
