/* A preview is held against the build that it foretells. */
#include "core/analysis/whatif/estimate.h"
#include "core/analysis/whatif/spread.h"
#include "core/engine/forecast.h"
#include "tests/support/mixer.h"

static LtsStore *store;

typedef struct {
  LtsRun *run;
  LtsCallTable *table;
  LtsPreview *preview;
} Trial;

static void clear_trial(Trial *trial) {
  lts_preview_free(trial->preview);
  lts_call_table_free(trial->table);
  lts_run_unref(trial->run);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, clear_trial)

static Trial try(gint64 id, const char *assignment) {
  LtsRun *run = lts_store_load_run(store, id, NULL);
  g_autoptr(LtsSettings) settings = lts_settings_copy(run->info->settings);
  g_assert_true(lts_settings_assign(settings, assignment, NULL));
  g_autoptr(LtsForecast) forecast = lts_forecast_what_if(run, settings);
  Trial trial = {run, lts_call_table_load(store, run, NULL, NULL),
                 lts_preview_new(run, forecast->link)};
  lts_preview_estimate(trial.preview, trial.table);
  return trial;
}

static void assert_flips(const Trial *trial, const char *callee, guint n_calls, gboolean is_gained,
                         LtsTurnCause cause) {
  g_assert_cmpuint(trial->preview->calls->len, ==, 1);
  const LtsCallFlip *flip = &g_array_index(trial->preview->calls, LtsCallFlip, 0);
  g_assert_cmpstr(flip->call->callee_name, ==, callee);
  g_assert_cmpuint(flip->n_calls, ==, n_calls);
  g_assert_cmpint(flip->is_gained, ==, is_gained);
  g_assert_cmpint(flip->cause, ==, cause);
}

static void assert_holds(const Trial *trial, gint64 built) {
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(store, built, NULL);
  double change = (double)info->text_bytes - (double)trial->run->info->text_bytes;
  g_assert_cmpint(trial->preview->state, ==, LTS_ESTIMATE_MADE);
  g_assert_cmpfloat(change * trial->preview->bytes, >, 0);
  g_assert_cmpfloat_with_epsilon(trial->preview->bytes, change, trial->preview->margin);
}

static void test_a_threshold_flips_calls_both_ways(void) {
  g_auto(Trial) up = try(1, "inline-threshold=1000");
  g_assert_cmpuint(up.preview->imports->len, ==, 0);
  assert_flips(&up, "stir", 2, TRUE, LTS_TURN_THRESHOLD);
  assert_holds(&up, 2);
  g_auto(Trial) down = try(2, "inline-threshold=225");
  assert_flips(&down, "stir", 2, FALSE, LTS_TURN_THRESHOLD);
  assert_holds(&down, 1);
}

static void test_a_lost_import_takes_its_calls_along(void) {
  g_auto(Trial) trial = try(2, "import-instr-limit=30");
  g_assert_cmpuint(trial.preview->imports->len, ==, 1);
  const LtsImportFlip *flip = &g_array_index(trial.preview->imports, LtsImportFlip, 0);
  g_assert_cmpstr(trial.run->link->index->symbols[flip->symbol].name, ==, "stir");
  g_assert_false(flip->is_gained);
  g_assert_cmpuint(flip->entries[1]->threshold, ==, 30);
  assert_flips(&trial, "stir", 2, FALSE, LTS_TURN_IMPORT);
}

static void test_what_no_record_shows_is_not_estimated(void) {
  g_auto(Trial) knob = try(1, "gc-sections=true");
  g_assert_cmpint(knob.preview->state, ==, LTS_ESTIMATE_UNCOVERED);
  g_assert_cmpint(knob.preview->uncovered, ==, LTS_KNOB_GC_SECTIONS);
  g_auto(Trial) rule = try(1, "force-inline=stir");
  g_assert_cmpint(rule.preview->state, ==, LTS_ESTIMATE_UNCOVERED);
}

/* The highest decision along a slider flips within its bin, and not before. */
static void test_decisions_lie_where_they_flip(void) {
  static const LtsKnob knobs[] = {LTS_KNOB_IMPORT_INSTR_LIMIT, LTS_KNOB_INLINE_THRESHOLD};
  g_autoptr(LtsRun) run = lts_store_load_run(store, 1, NULL);
  g_autoptr(LtsTurns) turns = lts_turns_load(store, run, NULL, NULL);
  g_autofree LtsSpread *spreads = lts_spreads_new(run, turns);
  g_assert_cmpuint(spreads[LTS_KNOB_IMPORT_HOT_MULTIPLIER].n_within, ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS(knobs); i++) {
    guint bin = LTS_SPREAD_BINS - 1, n_flips[2];
    g_assert_cmpuint(spreads[knobs[i]].n_within, >, 0);
    while (!spreads[knobs[i]].bins[bin])
      bin--;
    for (guint end = 0; end < 2; end++) {
      g_autofree char *assignment = lts_knob_dup_assignment(
          knobs[i],
          lts_knob_get_info(knobs[i])->slider_maximum * (bin + end) / LTS_SPREAD_BINS - 1);
      g_auto(Trial) trial = try(1, assignment);
      n_flips[end] = trial.preview->imports->len + trial.preview->calls->len;
    }
    g_assert_cmpuint(n_flips[0], !=, n_flips[1]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build; ltoscope build --set inline-threshold=1000");
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(LtsStore) opened = store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  g_test_add_func("/preview/a-threshold-flips-calls-both-ways",
                  test_a_threshold_flips_calls_both_ways);
  g_test_add_func("/preview/a-lost-import-takes-its-calls-along",
                  test_a_lost_import_takes_its_calls_along);
  g_test_add_func("/preview/what-no-record-shows-is-not-estimated",
                  test_what_no_record_shows_is_not_estimated);
  g_test_add_func("/preview/decisions-lie-where-they-flip", test_decisions_lie_where_they_flip);
  return g_test_run();
}
