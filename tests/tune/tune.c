#include "tests/support/mixer.h"

/* A steady benchmark that stands for speed: the calls that are left in main(), and 10 more. */
#define CALLS                                                                           \
  "--score printed --bench '{} && echo $(($(llvm-objdump --disassemble-symbols=main {}" \
  " | grep -c call) + 10))'"

#define POINT(changes, member) \
  "(SELECT value ->> '" member \
  "' FROM json_each(j, '$.points') WHERE value ->> 'changes' = '" changes "')"

static void test_a_search_for_size_recommends_flags_that_lld_reproduces(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope tune --json >result");
  lts_assert_json(project, "result",
                  "j ->> '$.recommended.changes' LIKE '%gc-sections=true%',"
                  " j ->> '$.recommended.bytes' = (SELECT min(text_bytes + data_bytes) FROM runs)",
                  "1|1");
  lts_project_run(
      project,
      "read_json() { sqlite3 '' \"SELECT CAST(readfile('result') AS TEXT) ->> '$1'\"; }\n"
      "./link $(read_json flags)\n"
      "ltoscope build -o ours $(printf -- '--set %%s ' $(read_json $.recommended.changes))");
  lts_assert_same_code(project, "ours", "mixer");
}

static void test_a_sweep_finds_the_front_and_keeps_to_its_limits(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "tune() { ltoscope tune --json --sweep inline-threshold=unset,1000"
                           " --sweep gc-sections=unset,on " CALLS " \"$@\"; }\n"
                           "tune --goal speed >fast; tune --goal speed --max-growth 1%% >lean");
  lts_assert_json(project, "fast",
                  "json_array_length(j, '$.points'), j ->> '$.recommended.changes',"
                  " j ->> '$.recommended.score.n'",
                  "4|inline-threshold=1000 gc-sections=true|3");
  lts_assert_json(
      project, "fast",
      POINT("gc-sections=true", "on_front") "," POINT("inline-threshold=1000", "on_front"), "1|0");
  lts_assert_json(project, "lean", "j ->> '$.recommended.changes'", "gc-sections=true");
}

static void test_a_failing_or_too_slow_candidate_is_not_recommended(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope tune --json --sweep gc-sections=on --rounds 2"
                           " --bench 'llvm-nm {} | grep spare' >broken\n"
                           "ltoscope tune --json --set inline-threshold=1000 --preset Linux " CALLS
                           " --max-slowdown 1 >slow");
  lts_assert_json(project, "broken", "j ->> '$.recommended.run', j ->> '$.points[1].failure'",
                  "1|the benchmark failed with status 1");
  lts_assert_json(project, "slow",
                  "j ->> '$.recommended.changes', j ->> '$.points[1].bytes' <"
                  " j ->> '$.points[0].bytes', " POINT("import-instr-limit=5", "within_limits"),
                  "|1|0");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope tune --bench '{}; false'");
  lts_assert_contains(message, "the baseline itself fails");
}

static void test_runs_are_interleaved_and_noise_is_called_noise(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  /* Scores swing by a third, and the smaller program gains 1%. */
  lts_project_write(project, "bench",
                    "kind=$(llvm-nm $1 | grep -c spare); printf $kind >>order\n"
                    "echo $((100 + kind + $(grep -o $kind order | wc -l) % 2 * 30))");
  g_autofree char *text =
      lts_project_read(project, "ltoscope tune --goal speed --sweep gc-sections=on --rounds 4"
                                " --score printed --bench 'sh bench {}'; cat order");
  lts_assert_contains(text, "Keep the baseline. gc-sections=true measured best, but its difference "
                            "from the baseline is noise.");
  g_assert_true(g_str_has_suffix(text, "10011001"));
}

/* `scores` are those of the baseline and of the smaller program in each round. */
static char *tune_with_scores(const LtsProject *project, const char *goal, const char *scores) {
  return lts_project_read(project,
                          "echo '%s' | tr , '\\n' >scores; rm -f turns?\n"
                          "echo 'kind=$(llvm-nm $1 | grep -c spare); echo >>turns$kind\n"
                          "  sed -n $(($(wc -l <turns$kind) - kind))p scores"
                          " | cut -d: -f$((2 - kind)) | grep . || echo 1' >bench\n"
                          "ltoscope tune --goal %s --sweep gc-sections=on --rounds 5"
                          " --score printed --bench 'sh bench {}' 2>/dev/null",
                          scores, goal);
}

static void test_a_large_difference_on_a_busy_machine_is_not_called_noise(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *in_step =
      tune_with_scores(project, "size", "100:161,300:470,120:195,500:810,100:158");
  lts_assert_contains(in_step, "It is slower: the score changes by +60.2%.");
  g_autofree char *wild =
      tune_with_scores(project, "size", "100:90,100:400,100:110,100:95,100:105");
  lts_assert_contains(wild, "differs by +60.0%, but the scores vary too much");
  g_autofree char *best = tune_with_scores(project, "speed", "90:100,400:99,110:100,95:99,105:99");
  lts_assert_contains(best, "measured best, by 37.9%, but the measurements vary too much");
}

static void test_an_interrupted_session_resumes_unless_its_benchmark_changed(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(project, "bench",
                    "echo >>calls\n"
                    "if [ $(wc -l <calls) = 5 ]; then kill -INT $(cat pid); sleep 60; fi; echo 1");
  lts_project_write(project, "tune",
                    "echo $$ >pid; exec ltoscope tune --json --sweep gc-sections=on --rounds 3"
                    " --score printed --bench 'sh bench {}'");
  g_autofree char *message = lts_project_fail(project, 1, "sh tune");
  lts_assert_contains(message, "resume");
  lts_project_run(project, "sh tune >result; [[ $(wc -l <calls) == 8 ]]");
  lts_assert_json(project, "result", "j ->> 'resumed', (SELECT count(*) FROM runs)", "2|2");
  lts_project_run(project, "rm calls; sh tune || touch -d yesterday bench; sh tune >result");
  lts_assert_json(project, "result", "j ->> 'resumed'", "0");
}

static void test_link_time_is_measured_without_reuse_and_a_budget_ends_a_search(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope tune --json --goal link-time --budget 0s --rounds 2 >result");
  lts_assert_json(project, "result",
                  "json_array_length(j, '$.points'), j ->> '$.recommended.link_seconds.n',"
                  " j ->> 'verdict' LIKE '%budget%', (SELECT sum(reused) FROM backends)",
                  "1|2|1|0");
}

static void test_inputs_that_change_midway_stop_it(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *message = lts_project_fail(
      project, 1, "ltoscope tune --preset linux --bench '{}; clang -O0 -c spare.c'");
  lts_assert_contains(message, "inputs changed");
}

static void test_mistakes_are_refused_before_anything_is_built(void) {
  static const char *const cases[][2] = {
      {"--sweep inline-threshold=5,x", "not “x”"},
      {"--sweep inline-threshold", "a knob and its values"},
      {"--sweep import-instr-limit=$(seq -s, 40) --sweep inline-threshold=$(seq -s, 40)", "1000"},
      {"--sweep icf=safe --sweep icf=all", "icf is swept twice"},
      {"--preset chrome", "did you mean “chromium”"},
      {"--goal speed", "--bench"},
      {"--budget soon", "90s"},
  };
  g_autoptr(LtsProject) project = lts_mixer_record("");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *message = lts_project_fail(project, 2, "ltoscope tune %s", cases[i][0]);
    lts_assert_contains(message, cases[i][1]);
  }
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "0");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tune/a-search-for-size-recommends-flags-that-lld-reproduces",
                  test_a_search_for_size_recommends_flags_that_lld_reproduces);
  g_test_add_func("/tune/a-sweep-finds-the-front-and-keeps-to-its-limits",
                  test_a_sweep_finds_the_front_and_keeps_to_its_limits);
  g_test_add_func("/tune/a-failing-or-too-slow-candidate-is-not-recommended",
                  test_a_failing_or_too_slow_candidate_is_not_recommended);
  g_test_add_func("/tune/runs-are-interleaved-and-noise-is-called-noise",
                  test_runs_are_interleaved_and_noise_is_called_noise);
  g_test_add_func("/tune/a-large-difference-on-a-busy-machine-is-not-called-noise",
                  test_a_large_difference_on_a_busy_machine_is_not_called_noise);
  g_test_add_func("/tune/an-interrupted-session-resumes-unless-its-benchmark-changed",
                  test_an_interrupted_session_resumes_unless_its_benchmark_changed);
  g_test_add_func("/tune/link-time-is-measured-without-reuse-and-a-budget-ends-a-search",
                  test_link_time_is_measured_without_reuse_and_a_budget_ends_a_search);
  g_test_add_func("/tune/inputs-that-change-midway-stop-it",
                  test_inputs_that_change_midway_stop_it);
  g_test_add_func("/tune/mistakes-are-refused-before-anything-is-built",
                  test_mistakes_are_refused_before_anything_is_built);
  return g_test_run();
}
