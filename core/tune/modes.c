#include "core/tune/modes.h"

#include "core/base/nearest.h"
#include "core/tune/trial.h"

#define LABEL "modes"

static double get_seconds_outside_backends(const LtsRun *run) {
  double seconds = run->info->usage.wall_seconds;
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    if (g_str_equal(phase->name, "backends"))
      seconds -= phase->usage.wall_seconds;
  }
  return seconds;
}

/* An edit throughout a module rebuilds the backend that compiles it and all that import from it. */
static double estimate_edit(const LtsRun *run) {
  guint n_modules = run->info->n_modules;
  g_autofree double *sums = g_new0(double, n_modules);
  g_autofree double *longest = g_new0(double, n_modules);
  g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
  for (LtsModuleId module = 0; module < n_modules; module++) {
    LtsModuleId leader = run->backends[module].leader;
    double seconds = lts_backend_get_wall_seconds(&run->backends[leader]);
    const LtsImportList *imports = &run->link->imports[module];
    for (guint i = 0; i <= imports->n_imported; i++) {
      gsize edited =
          i < imports->n_imported ? run->link->index->defs[imports->copies[i]].module : module;
      if (g_hash_table_add(counted, GSIZE_TO_POINTER(edited * n_modules + leader))) {
        sums[edited] += seconds;
        longest[edited] = MAX(longest[edited], seconds);
      }
    }
  }
  double total = 0;
  for (guint i = 0; i < n_modules; i++)
    total += MAX(longest[i], sums[i] / MAX(run->info->jobs, 1));
  return get_seconds_outside_backends(run) + total / MAX(n_modules, 1);
}

static gboolean measure_run(LtsStore *store, gint64 id, LtsModeResult *result, GError **error) {
  g_autoptr(LtsRun) run = lts_store_load_run(store, id, error);
  if (!run)
    return FALSE;
  const LtsRunInfo *info = run->info;
  double longest = 0;
  for (LtsModuleId module = 0; module < info->n_modules; module++)
    longest = MAX(longest, lts_backend_get_wall_seconds(&run->backends[module]));
  *result = (LtsModeResult){
      .run = id,
      .program = info->program,
      .measures = {[LTS_MEASURE_TEXT] = (double)info->text_bytes,
                   [LTS_MEASURE_DATA] = (double)info->data_bytes,
                   [LTS_MEASURE_WALL] = info->usage.wall_seconds,
                   [LTS_MEASURE_CPU] = info->usage.cpu_seconds,
                   [LTS_MEASURE_SERIAL] = get_seconds_outside_backends(run) + longest,
                   [LTS_MEASURE_MEMORY] = (double)info->usage.peak_rss_bytes,
                   [LTS_MEASURE_EDIT] = estimate_edit(run)}};
  return TRUE;
}

static gboolean score_modes(LtsTrials *trials, const LtsBenchSpec *bench, LtsModeTable *table,
                            GError **error) {
  for (guint round = 0; round < lts_bench_count_rounds(bench, table->modes[0].score); round++)
    for (LtsMode turn = 0; turn < LTS_N_MODES; turn++) {
      LtsModeResult *result = &table->modes[round % 2 ? LTS_N_MODES - 1 - turn : turn];
      if (!result->failure &&
          !lts_trials_score(trials, result->program, &result->score, &result->failure, error))
        return FALSE;
    }
  table->score = lts_bench_get_kind(trials->bench);
  return TRUE;
}

static gboolean store_table(const LtsTrials *trials, const LtsBuild *build,
                            const LtsBenchSpec *bench, const LtsModeTable *table, GError **error) {
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LtsTrialRow));
  g_autofree char *settings = lts_settings_format(build->settings);
  for (const LtsModeResult *own = table->modes; own < table->modes + LTS_N_MODES; own++) {
    double bytes = own->measures[LTS_MEASURE_TEXT] + own->measures[LTS_MEASURE_DATA];
    LtsTrialRow row =
        lts_trial_row_make(own->run, settings, (guint64)bytes, own->score, own->failure);
    if (own->run)
      row.link_seconds = own->measures[LTS_MEASURE_WALL];
    g_array_append_val(rows, row);
  }
  LtsTrialSession session = {0,
                             LABEL,
                             bench->command,
                             bench->command ? lts_score_kind_names[table->score] : NULL,
                             trials->inputs,
                             lts_bench_identify(bench)};
  return lts_store_save_trials(trials->store, &session, rows, error);
}

static void recall_score(LtsStore *store, LtsModeTable *table, LtsMode mode) {
  LtsTrialRow row;
  g_autofree char *kind = NULL;
  if (lts_store_recall_score(store, table->modes[mode].run, &row, &kind) && kind &&
      lts_choose_word(kind, lts_score_kind_names, &table->score, NULL))
    table->modes[mode].score = (LtsSample){row.rounds, row.score, row.squares, row.score};
}

LtsModeTable *lts_modes_measure(LtsStore *store, const LtsBuild *build, const LtsBenchSpec *bench,
                                LtsModeFunc on_mode, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsTrials) trials = lts_trials_new(store, build->recipe, bench, cancellable, error);
  if (!trials)
    return NULL;
  g_autoptr(LtsModeTable) table = g_new0(LtsModeTable, 1);
  g_autoptr(LtsSettings) settings = lts_settings_copy(build->settings);
  LtsBuild each = *build;
  each.settings = settings;
  each.label = LABEL;
  each.fresh = TRUE;
  for (settings->mode = 0; settings->mode < LTS_N_MODES; settings->mode++) {
    if (on_mode)
      on_mode(settings->mode, build->data);
    LtsModeResult *result = &table->modes[settings->mode];
    g_autoptr(LtsRunInfo) info = NULL;
    if (!lts_trials_build(trials, &each, &info, &result->failure, error) ||
        (info && !measure_run(store, info->id, result, error)))
      return NULL;
  }
  if ((trials->bench && !score_modes(trials, bench, table, error)) ||
      !store_table(trials, build, bench, table, error))
    return NULL;
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    if (table->modes[mode].run)
      return g_steal_pointer(&table);
  lts_fail(error, LTS_ERROR_TOOL, "%s", table->modes[LTS_MODE_THIN].failure);
  return NULL;
}

/* A series is built in the modes' order, with one set of knobs. Other runs can lie in between. */
LtsModeTable *lts_modes_recall(LtsStore *store, GError **error) {
  g_autoptr(GPtrArray) history = lts_store_list_runs(store, error);
  g_autoptr(LtsModeTable) table = history ? g_new0(LtsModeTable, 1) : NULL;
  g_autofree char *knobs = NULL;
  LtsMode mode = LTS_N_MODES;
  for (guint i = history ? history->len : 0; i-- > 0;) {
    const LtsRunInfo *info = history->pdata[i];
    if (g_strcmp0(info->label, LABEL) != 0 || info->status == LTS_RUN_RUNNING)
      continue;
    g_autofree char *its = lts_settings_format(info->settings);
    if (info->settings->mode >= mode || (knobs && !g_str_equal(its, knobs)))
      break;
    if (!knobs)
      knobs = g_steal_pointer(&its);
    mode = info->settings->mode;
    if (info->status == LTS_RUN_FAILED)
      table->modes[mode].failure = g_strdup(info->message);
    else if (!measure_run(store, info->id, &table->modes[mode], error))
      return NULL;
    recall_score(store, table, mode);
  }
  return g_steal_pointer(&table);
}

void lts_mode_table_free(LtsModeTable *table) {
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    g_free(table->modes[mode].failure);
  g_free(table);
}
