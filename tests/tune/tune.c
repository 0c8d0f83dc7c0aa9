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

static void test_a_search_for_size_goes_no_further_the_way_that_grows(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "wide.c",
                    "#define EIGHT(x) x x x x x x x x\n"
                    "volatile int seen;\n"
                    "void note(void) { EIGHT(EIGHT(seen = 1; seen = 2;)) }\n"
                    "int main(void) { EIGHT(EIGHT(note();)) }\n");
  lts_project_run(project, "clang -O2 -flto=thin -c wide.c\n"
                           "ltoscope record -- clang -flto=thin -fuse-ld=lld wide.o -o wide\n"
                           "ltoscope tune --json >result");
  lts_assert_json(project, "result",
                  "j LIKE '%inline-threshold=500%', j LIKE '%inline-threshold=1000%'", "1|0");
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
  lts_assert_contains(message, "the starting point itself fails");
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
  lts_assert_contains(text,
                      "Keep the starting point. gc-sections=true measured best, but its difference "
                      "from the starting point is noise.");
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
                    " --score printed --bench '{}; sh bench'");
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

/* libcount's size stands for its speed, and the program `user` prints that of the copy it loads. */
static LtsProject *record_library(const char *user_flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(
      project, "count.c",
      "__attribute__((visibility(\"hidden\"))) extern char _etext[], __ehdr_start[];\n"
      "long count(void) { return _etext - __ehdr_start; }\n"
      "long sum(int *a, int n) { long s = 0; while (n--) s += a[n]; return s; }\n");
  lts_project_write(project, "user.c",
                    "int printf(const char *, ...); long count(void);\n"
                    "int main(void) { printf(\"%ld\\n\", count()); }\n");
  lts_project_run(project,
                  "mkdir lib bin; clang -O2 -fPIC -flto=thin -c count.c user.c\n"
                  "ltoscope record -- clang -flto=thin -fuse-ld=lld -shared count.o"
                  " -Wl,-soname,libcount.so.3 -o lib/libcount.so.3.1\n"
                  "ln -s libcount.so.3.1 lib/libcount.so.3\n"
                  "clang -flto=thin -fuse-ld=lld user.o lib/libcount.so.3 %s -o bin/user",
                  user_flags);
  return project;
}

#define TUNE_LIBRARY "ltoscope tune --json --score printed --rounds 2 --sweep lto-O=0 --bench "
#define SCORES_DIFFER "j ->> '$.points[0].score.mean' != j ->> '$.points[1].score.mean'"

static void test_a_library_is_found_by_its_soname(void) {
  g_autoptr(LtsProject) project = record_library("-Wl,-rpath,$PWD/lib");
  lts_project_run(project, TUNE_LIBRARY "'LD_LIBRARY_PATH=$(dirname {}) bin/user' >result");
  lts_assert_json(project, "result", SCORES_DIFFER, "1");
}

static void test_a_benchmark_that_loads_another_copy_stops_it(void) {
  g_autoptr(LtsProject) project = record_library("-Wl,--disable-new-dtags,-rpath,$PWD/lib");
  const char *commands[] = {TUNE_LIBRARY "'LD_LIBRARY_PATH=$(dirname {}) bin/user'",
                            "ltoscope modes --bench 'cp {} unused.so; bin/user'"};
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *message = lts_project_fail(project, 2, "%s", commands[i]);
    lts_assert_contains(message, "project/lib/libcount.so.3 instead");
  }
  lts_project_run(project, TUNE_LIBRARY "'LD_PRELOAD={} bin/user' >preloaded\n" TUNE_LIBRARY
                                        "'cp {} lib/libcount.so.3.1; bin/user' >copied");
  lts_assert_json(project, "preloaded", SCORES_DIFFER, "1");
  lts_assert_json(project, "copied", SCORES_DIFFER, "1");
}

static void test_a_program_finds_its_libraries_through_origin(void) {
  g_autoptr(LtsProject) project = record_library("-Wl,-rpath,$PWD/lib");
  lts_project_run(project,
                  "ltoscope record -w user.ltoscope -- clang -flto=thin -fuse-ld=lld user.o"
                  " lib/libcount.so.3 '-Wl,-rpath,$ORIGIN/../lib' -o bin/user\n" TUNE_LIBRARY
                  "{} -w user.ltoscope >result; bin/user >expected");
  lts_assert_json(project, "result", "j ->> '$.points[1].score.mean' = readfile('expected') + 0",
                  "1");
}

/* One of two entries is referred to, so the section does not vanish. */
static void test_a_section_that_the_program_walks_is_never_dropped(void) {
  static const char *const cases[][2] = {
      {"", "gc-sections drops entries of the section “plugins”"},
      {"-s", "gc-sections drops entries of the section “plugins”"},
      {"-Wl,-z,nostart-stop-gc", "Use gc-sections=true"},
      {"-r -nostdlib -no-pie", "a later link needs"},
      {"-Wl,-T,layout", "under a linker script"},
  };
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "layout", "SECTIONS { .more : { *(.more) } } INSERT AFTER .data;");
  lts_project_write(project, "main.c",
                    "extern int __start_plugins[], __stop_plugins[];\n"
                    "__attribute__((section(\"plugins\"))) volatile int first = 1;\n"
                    "int main(void) { return __stop_plugins - __start_plugins - first - 1; }\n");
  lts_project_write(project, "second.c",
                    "__attribute__((section(\"plugins\"))) int second = 2; char idle[9000] = {1};");
  lts_project_run(project, "clang -O2 -flto=thin -c main.c; clang -c second.c");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = lts_project_read(
        project,
        "rm -f project.ltoscope\n"
        "ltoscope record -- clang -flto=thin -fuse-ld=lld main.o second.o %s -o app\n"
        "ltoscope tune --sweep gc-sections=on --sweep icf=unset,all | tr -s ' \\n' ' '",
        cases[i][0]);
    lts_assert_contains(text, cases[i][1]);
    g_assert_cmpint(strstr(text, "Keep the starting point") == NULL, ==,
                    g_str_has_prefix(cases[i][1], "Use"));
  }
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
  g_test_add_func("/tune/a-search-for-size-goes-no-further-the-way-that-grows",
                  test_a_search_for_size_goes_no_further_the_way_that_grows);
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
  g_test_add_func("/tune/safety/a-library-is-found-by-its-soname",
                  test_a_library_is_found_by_its_soname);
  g_test_add_func("/tune/safety/a-benchmark-that-loads-another-copy-stops-it",
                  test_a_benchmark_that_loads_another_copy_stops_it);
  g_test_add_func("/tune/safety/a-program-finds-its-libraries-through-origin",
                  test_a_program_finds_its_libraries_through_origin);
  g_test_add_func("/tune/safety/a-section-that-the-program-walks-is-never-dropped",
                  test_a_section_that_the_program_walks_is_never_dropped);
  return g_test_run();
}
