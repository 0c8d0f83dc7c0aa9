/* What sessions leave in the workspace, and what a search takes from there. */
#include "core/tune/tune-private.h"

#include "core/base/order.h"

/* Of the settings that need a build or a benchmark first, a search starts from the smallest few. */
#define MOST_UNMEASURED 3

static gboolean may_start_from(const LtsTuner *tuner, const LtsRunInfo *run) {
  const LtsSettings *own = run->settings, *baseline = tuner->request->build.settings;
  g_autofree char *options = own->options ? g_strjoinv("\n", own->options) : NULL;
  g_autofree char *wanted = baseline->options ? g_strjoinv("\n", baseline->options) : NULL;
  return run->status == LTS_RUN_DONE && own->mode == baseline->mode && own->overrides->len == 0 &&
         baseline->overrides->len == 0 && g_strcmp0(options, wanted) == 0 &&
         (tuner->request->calls || (!own->calls && !baseline->calls));
}

static int smallest_first(gconstpointer first, gconstpointer second) {
  const LtsRunInfo *a = *(LtsRunInfo *const *)first, *b = *(LtsRunInfo *const *)second;
  return LTS_COMPARE(a->text_bytes + a->data_bytes, b->text_bytes + b->data_bytes);
}

static const LtsTrialRow *find_row(const GArray *rows, gint64 run) {
  for (guint i = 0; i < rows->len; i++)
    if (g_array_index(rows, LtsTrialRow, i).run == run)
      return &g_array_index(rows, LtsTrialRow, i);
  return NULL;
}

GPtrArray *lts_tuner_recall(LtsTuner *tuner, GError **error) {
  g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func((GDestroyNotify)lts_settings_free);
  if (!tuner->tuning->is_search || tuner->request->restart ||
      tuner->request->goal == LTS_GOAL_LINK_TIME)
    return g_steal_pointer(&known);
  g_autoptr(GArray) rows = lts_store_recall_trials(tuner->trials->store, &tuner->session, error);
  g_autoptr(GPtrArray) runs = rows ? lts_store_list_runs(tuner->trials->store, error) : NULL;
  if (!runs)
    return NULL;
  g_ptr_array_sort(runs, smallest_first);
  guint n_unmeasured = 0;
  for (guint i = 0; i < runs->len && known->len < LTS_TUNE_MAX_CANDIDATES / 2; i++) {
    const LtsRunInfo *run = runs->pdata[i];
    if (!may_start_from(tuner, run))
      continue;
    const LtsTrialRow *row = find_row(rows, run->id);
    /* Whether gc-sections or icf=all may be used depends on there being a benchmark. */
    if (row && (tuner->trials->bench ? row->rounds > 0
                                     : lts_settings_get(run->settings, LTS_KNOB_ICF) < 2))
      g_hash_table_insert(tuner->recalled, lts_settings_format(run->settings),
                          g_memdup2(row, sizeof *row));
    else if (n_unmeasured++ >= MOST_UNMEASURED)
      continue;
    g_ptr_array_add(known, lts_settings_copy(run->settings));
  }
  return g_steal_pointer(&known);
}

gboolean lts_tuner_adopt(LtsTuner *tuner, LtsTunePoint *point) {
  g_autofree char *text = lts_settings_format(point->settings);
  const LtsTrialRow *row = g_hash_table_lookup(tuner->recalled, text);
  g_autoptr(LtsRunInfo) run =
      row ? lts_store_load_run_info(tuner->trials->store, row->run, NULL) : NULL;
  if (!run || !lts_cache_has_file(tuner->trials->cache, run->program))
    return FALSE;
  point->run = run->id;
  point->program = run->program;
  point->bytes = run->text_bytes + run->data_bytes;
  if (row->rounds)
    point->score = (LtsSample){row->rounds, row->score, row->squares, row->score};
  tuner->tuning->n_recalled++;
  return TRUE;
}

/* The result stands without them, so trouble is passed over. */
static void keep_counts(const LtsTrials *trials, gint64 id) {
  g_autoptr(LtsRun) run = lts_store_load_run(trials->store, id, NULL);
  g_autoptr(LtsNames) names = run ? lts_names_load(trials->store, run->link->index, NULL) : NULL;
  g_autoptr(LtsCallCounts) counts =
      names ? lts_bench_count_calls(trials->bench, run, names, NULL, trials->cancellable, NULL)
            : NULL;
  if (counts)
    lts_store_save_counts(trials->store, run, counts, NULL);
}

gboolean lts_tuner_store(LtsTuner *tuner, GError **error) {
  const LtsTuning *tuning = tuner->tuning;
  if (tuning->is_done && tuner->trials->bench &&
      (tuner->request->calls || tuning->score == LTS_SCORE_INSTRUCTIONS)) {
    keep_counts(tuner->trials, lts_tuner_get_point(tuner, 0)->run);
    keep_counts(tuner->trials, lts_tuner_get_point(tuner, tuning->verdict.recommended)->run);
  }
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LtsTrialRow));
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    gboolean is_pgo = i > 0 && i == tuning->rivals->pgo.position;
    g_ptr_array_add(texts,
                    is_pgo ? g_strdup(point->changes) : lts_settings_format(point->settings));
    LtsTrialRow row =
        lts_trial_row_make(point->run, texts->pdata[i], point->bytes, point->score, point->failure);
    row.check_score = point->check.n ? point->check.mean : (double)NAN;
    row.link_seconds = point->link.n ? point->link.mean : (double)NAN;
    row.verdict = lts_tuning_rate(tuning, point);
    g_array_append_val(rows, row);
  }
  tuner->session.score_kind = tuner->trials->bench ? lts_score_kind_names[tuning->score] : NULL;
  return lts_store_save_trials(tuner->trials->store, &tuner->session, rows, error);
}
