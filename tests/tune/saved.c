/* A session reads back from the workspace as it was. */
#include "core/tune/saved.h"
#include "core/report/tune/tuning.h"
#include "tests/support/mixer.h"

static char *describe(const LtsTuning *tuning) {
  g_autoptr(LtsDoc) table = lts_report_tune_points(tuning);
  g_autoptr(LtsDoc) verdict = lts_report_verdict(NULL, tuning);
  g_autofree char *rows = lts_doc_to_text(table, 0);
  g_autofree char *words = lts_doc_to_text(verdict, 0);
  return g_strconcat(rows, words, NULL);
}

static void test_a_session_reads_back(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  g_autoptr(LtsRecipe) recipe = lts_engine_load_recipe(store, FALSE, NULL);
  g_autoptr(LtsSettings) settings = lts_settings_new();
  LtsTuneRequest request = {{recipe, settings},
                            (const char *[]){"gc-sections=true", NULL},
                            .bench = {" # \xff 100% [x]\nsize {} | awk 'END { print $1 }'",
                                      project->directory, LTS_SCORE_PRINTED, 2},
                            .max_slowdown = LTS_NO_LIMIT,
                            .max_growth = -0.001,
                            .check_command = "{} | wc -c"};
  g_autoptr(LtsTuning) tuning = lts_tune(store, &request, NULL, &error);
  g_assert_no_error(error);

  LtsTuningRow row = lts_store_find_tuning(store);
  g_assert_cmpint(row.start, ==, 1);
  g_assert_cmpint(row.chosen, ==, 2);
  g_autoptr(LtsSavedTuning) saved = lts_saved_tuning_load(store, row.session, &error);
  g_assert_no_error(error);
  g_assert_true(saved->is_own);
  g_assert_cmpstr(saved->request.bench.command, ==, request.bench.command);
  g_assert_cmpstrv(saved->request.sweeps, request.sweeps);
  g_assert_null(saved->request.presets);
  g_assert_true(isinf(saved->request.max_slowdown));
  g_assert_cmpfloat(saved->request.max_growth, ==, request.max_growth);
  g_autofree char *before = describe(tuning);
  g_autofree char *after = describe(saved->tuning);
  lts_assert_contains(after, "second benchmark");
  g_assert_cmpstr(after, ==, before);

  lts_project_run(project, "sqlite3 project.ltoscope \"UPDATE tuning_rows SET record = "
                           "replace(record, 'recommended=1', 'recommended=9')\"");
  g_assert_null(lts_saved_tuning_load(store, row.session, &error));
  g_assert_error(error, LTS_ERROR, LTS_ERROR_WORKSPACE);
  lts_project_run(project, "ltoscope delete $(sqlite3 project.ltoscope 'SELECT id FROM runs')");
  g_assert_cmpint(lts_store_find_tuning(store).session, ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/saved/a-session-reads-back", test_a_session_reads_back);
  return g_test_run();
}
