#include "core/tune/bench/bench.h"
#include "tests/support/project.h"

static double score(const char *command, GError **error) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  static const char script[] = "#!/bin/sh\necho \"$@\"\n";
  g_autoptr(GBytes) bytes = g_bytes_new_static(script, strlen(script));
  LtsHash program;
  g_assert_true(lts_cache_save_file(cache, bytes, &program, NULL));
  LtsRecipe recipe = {.directory = project->directory,
                      .arguments = (char *[]){"-o", "it's a name", NULL}};
  LtsBenchSpec spec = {
      .command = command, .directory = project->directory, .score = LTS_SCORE_PRINTED};
  g_autoptr(LtsBench) bench = lts_bench_new(&spec, &recipe, cache, error);
  double value = 0;
  for (int round = 0; round < 2; round++)
    if (!bench || !lts_bench_run(bench, program, &value, NULL, error))
      return -1;
  return value;
}

static void test_a_score_is_read_as_tools_print_it(void) {
  g_assert_cmpfloat(score("echo 1; {} 42; echo", NULL), ==, 42);
  g_assert_cmpfloat(score("'{}' x86 took 1.5e3ms", NULL), ==, 1.5);
  g_assert_cmpfloat(score("\"{}\" '==812== I refs: 1,234,567'", NULL), ==, 1234567);
  g_assert_cmpfloat(score("{} score=.25 $'\\r'", NULL), ==, 0.25);
  static const struct {
    const char *command;
    double value;
  } cases[] = {
      {"{} 950ms", 0.95},
      {"{} 1m2.5s", 62.5},
      {"{} 1h 2min 3 s", 3723},
      {"{} real 0m0.250s", 0.25},
      {"{} 12 µs", 12e-6},
      {"{} 12μs per call", 12e-6},
      {"{} 40 ns/op", 40e-9},
      {"{} 1:02.5elapsed", 62.5},
      {"{} 1:00:02.5", 3602.5},
      {"{} 1e3", 1000},
      {"{} 1,234.5 kB", 1234.5},
      {"{} 7 steps", 7},
      {"{} $'\\e[1m3\\e[0m s'", 3},
      {"{} ==$$== 5", 5},
      {"if test -e once; then {} took 1.2s; else {} took 950ms >once; cat once; fi", 1.2},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    double value = score(cases[i].command, &error);
    g_assert_no_error(error);
    g_assert_cmpfloat_with_epsilon(value / cases[i].value, 1, 1e-12);
  }
}

static void test_an_unclear_score_or_a_failure_is_an_error(void) {
  static const char *const cases[][2] = {
      {"{} 1,234", "more than one way"},
      {"{} 3 of 4", "exactly one number"},
      {"{} done", "exactly one number"},
      {"{} -1", "above zero"},
      {"echo 1", "has no {}"},
      {"false | {} 1", "failed with status 1"},
      {"{} 1,5 s", "more than one way"},
      {"{} 1s 2s", "more than one way"},
      {"{} 1_000", "more than one way"},
      {"{} 12:30", "exactly one number"},
      {"{} 12 MB/s", "--score rate"},
      {"{} 9 frames per second", "--score rate"},
      {"(time {}) 2>&1", "TIMEFORMAT"},
      {"test -x {}; echo 1", "never runs"},
      {"if test -e once; then {} 1.1 MB; else {} 900 kB | tee once; fi", "in one unit"},
      {"if test -e once; then {} 2m; else {} 50s | tee once; fi", "in one unit"},
      {"if test -e once; then {} s: 1; else {} ms: 900 | tee once; fi", "in one unit"},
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
