#include "core/tune/bench.h"
#include "tests/support/project.h"

static double score(const char *command, GError **error) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  static const char script[] = "#!/bin/sh\necho \"$@\"\n";
  g_autoptr(GBytes) bytes = g_bytes_new_static(script, strlen(script));
  LtsHash program;
  g_assert_true(lts_cache_save_file(cache, bytes, &program, NULL));
  LtsRecipe recipe = {.arguments = (char *[]){"-o", "it's a name", NULL}};
  LtsBenchSpec spec = {.command = command, .score = LTS_SCORE_PRINTED};
  g_autoptr(LtsBench) bench = lts_bench_new(&spec, &recipe, cache, error);
  double value = 0;
  return bench && lts_bench_run(bench, program, &value, NULL, error) ? value : -1;
}

static void test_a_score_is_read_as_tools_print_it(void) {
  g_assert_cmpfloat(score("echo 1; {} 42; echo", NULL), ==, 42);
  g_assert_cmpfloat(score("'{}' x86 took 1.5e3ms", NULL), ==, 1500);
  g_assert_cmpfloat(score("\"{}\" '==812== I refs: 1,234,567'", NULL), ==, 1234567);
  g_assert_cmpfloat(score("{} score=.25 $'\\r'", NULL), ==, 0.25);
}

static void test_an_unclear_score_or_a_failure_is_an_error(void) {
  static const char *const cases[][2] = {
      {"{} 1,234", "more than one way"}, {"{} 3 of 4", "exactly one number"},
      {"{} done", "exactly one number"}, {"{} -1", "above zero"},
      {"echo 1", "has no {}"},           {"false | {} 1", "failed with status 1"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_cmpfloat(score(cases[i][0], &error), ==, -1);
    lts_assert_contains(error->message, cases[i][1]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/bench/a-score-is-read-as-tools-print-it",
                  test_a_score_is_read_as_tools_print_it);
  g_test_add_func("/bench/an-unclear-score-or-a-failure-is-an-error",
                  test_an_unclear_score_or_a_failure_is_an_error);
  return g_test_run();
}
