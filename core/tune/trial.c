#include "core/tune/trial.h"

#include "core/base/i18n.h"
#include "core/engine/subprocess.h"

#include <math.h>

/* Whether the inputs are still as the first call found them. */
static gboolean check_inputs(LtsTrials *trials, GError **error) {
  LtsHash keys[2] = {0};
  for (guint i = 0; i < trials->targets->len; i++) {
    const LtsTarget *target = trials->targets->pdata[i];
    g_autoptr(LtsSnapshot) snapshot =
        lts_snapshot_take(target->recipe, trials->cache, trials->cancellable, error);
    if (!snapshot)
      return FALSE;
    keys[1] = snapshot->key;
    keys[0] = i == 0 ? keys[1] : lts_hash_data(keys, sizeof keys);
  }
  if (lts_hash_equal(trials->inputs, (LtsHash){0}))
    trials->inputs = keys[0];
  if (!lts_hash_equal(keys[0], trials->inputs))
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("the link's inputs changed between two builds, which can therefore not be "
                      "compared; start again when the project's own build has ended"));
  return TRUE;
}

static gboolean make_bench(LtsTrials *trials, const LtsBenchSpec *spec, GError **error) {
  if (trials->targets->len == 1)
    trials->bench = lts_bench_new(spec, trials->recipe, trials->cache, error);
  else if ((trials->ensemble = lts_ensemble_new(spec, trials->targets, trials->cache, error)))
    trials->bench = lts_ensemble_new_bench(trials->ensemble, error);
  return trials->bench != NULL;
}

gboolean lts_trials_install(LtsTrials *trials, LtsHash *program, GError **error) {
  return !trials->ensemble || lts_ensemble_install(trials->ensemble, program, error);
}

LtsRun *lts_trials_load_run(LtsTrials *trials, gint64 id, guint target, GError **error) {
  g_autofree char *scope = g_strdup(lts_store_get_target(trials->store));
  lts_store_narrow(trials->store, ((const LtsTarget *)trials->targets->pdata[target])->name);
  LtsRun *run = lts_store_load_run(trials->store, id, error);
  lts_store_narrow(trials->store, scope);
  return run;
}

LtsTrials *lts_trials_new(LtsStore *store, const LtsRecipe *recipe, const LtsBenchSpec *bench,
                          GCancellable *cancellable, GError **error) {
  g_autoptr(LtsTrials) trials = g_new(LtsTrials, 1);
  *trials = (LtsTrials){store, recipe, cancellable, .cache = lts_cache_open(error)};
  if (!trials->cache || !(trials->targets = lts_store_load_targets(store, error)) ||
      !(trials->line = lts_link_line_parse((const char *const *)recipe->arguments, error)) ||
      (bench->command && !make_bench(trials, bench, error)) || !check_inputs(trials, error))
    return NULL;
  return g_steal_pointer(&trials);
}

void lts_trials_free(LtsTrials *trials) {
  g_clear_pointer(&trials->bench, lts_bench_free);
  g_clear_pointer(&trials->ensemble, lts_ensemble_free);
  g_clear_pointer(&trials->targets, g_ptr_array_unref);
  g_clear_pointer(&trials->line, lts_link_line_free);
  lts_cache_close(trials->cache);
  g_free(trials);
}

/* Takes `trouble` over. Ctrl-C can end a child before it is seen here, and is no failure. */
static gboolean blame(LtsTrials *trials, GError *trouble, char **failure, GError **error) {
  g_autoptr(GError) owned = trouble;
  if (g_cancellable_set_error_if_cancelled(trials->cancellable, error))
    return FALSE;
  if (!g_error_matches(trouble, LTS_ERROR, LTS_ERROR_TOOL) &&
      !g_error_matches(trouble, LTS_ERROR, LTS_ERROR_UNSUPPORTED)) {
    g_propagate_error(error, g_steal_pointer(&owned));
    return FALSE;
  }
  *failure = g_strdup(trouble->message);
  return TRUE;
}

gboolean lts_trials_build(LtsTrials *trials, const LtsBuild *build, LtsRunInfo **run,
                          char **failure, GError **error) {
  GError *trouble = NULL;
  gint64 id = lts_build_in_subprocess(trials->store, build, trials->cancellable, &trouble);
  if ((id == 0 && !blame(trials, trouble, failure, error)) || !check_inputs(trials, error))
    return FALSE;
  *run = id ? lts_store_load_run_info(trials->store, id, error) : NULL;
  return id == 0 || *run;
}

gboolean lts_trials_score(LtsTrials *trials, LtsHash program, LtsSample *scores, char **failure,
                          GError **error) {
  GError *trouble = NULL;
  double score = 0;
  if (!lts_trials_install(trials, &program, &trouble) ||
      !lts_bench_run(trials->bench, program, &score, trials->cancellable, &trouble))
    return blame(trials, trouble, failure, error);
  lts_sample_add(scores, score);
  return TRUE;
}

LtsTrialRow lts_trial_row_make(gint64 run, const char *settings, guint64 bytes, LtsSample score,
                               const char *failure) {
  return (LtsTrialRow){run,
                       settings,
                       bytes,
                       score.n,
                       score.mean,
                       score.squares,
                       lts_sample_get_margin(score),
                       NAN,
                       NAN,
                       .failure = failure};
}
