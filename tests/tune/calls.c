#include "tests/support/mixer.h"

/* mix() is too costly to inline, and is called from a busy loop and from a rare path. It is static,
 * so importing apply() promotes it. */
static LtsProject *record_program(const char *flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "main.c",
                    "unsigned apply(unsigned), rare(unsigned);\n"
                    "int main(int argc, char **argv) {\n"
                    "  unsigned x = argc;\n"
                    "  for (int i = 0; i < 50000; i++)\n"
                    "    x = apply(x);\n"
                    "  return argc > 5 && rare(x) == 7;\n"
                    "}\n");
  lts_project_write(
      project, "mix.c",
      "#define TURN(n) if (x == n) x = x * 77 / salt;\n"
      "#define FOUR(n) TURN(n) TURN(n + 1) TURN(n + 2) TURN(n + 3)\n"
      "volatile unsigned salt = 3;\n"
      "static unsigned mix(unsigned x) {\n"
      "  if (x < 9) { FOUR(1) FOUR(5) FOUR(2) FOUR(3) FOUR(4) }\n"
      "  return x + 11;\n"
      "}\n"
      "unsigned apply(unsigned x) {\n"
      "  return mix(x) + 1;\n"
      "}\n"
      "__attribute__((noinline)) unsigned rare(unsigned x) { return mix(x) * mix(salt); }\n");
  lts_project_run(project,
                  "clang -O2 -flto=thin %s -c main.c mix.c\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o mix.o -o app",
                  flags);
  return project;
}

#define STEER \
  "ltoscope build -o ours --set import-instr-limit=900 --set 'inline-call=mix@apply:1:10*'"
#define LINK "clang -O2 -flto=thin -fuse-ld=lld main.o mix.o -o theirs -Wl,--thinlto-cache-dir=kept"

static void test_a_search_inlines_the_busy_call_and_lld_follows_its_list(void) {
  g_autoptr(LtsProject) project = record_program("-gline-tables-only");
  lts_project_run(
      project,
      "ltoscope tune --json --calls --bench {} --score instructions"
      " --check-bench '{} again' >result\n"
      "run=$(sqlite3 project.ltoscope \"SELECT run FROM trials WHERE verdict = 'recommended'\")\n"
      "ltoscope verify $run; ltoscope flags $run --calls list --json >listed");
  lts_assert_json(project, "result",
                  "j ->> '$.recommended.score.mean' < 0.95 * (j ->> '$.points[0].score.mean'),"
                  " j ->> 'check', (SELECT max(calls) FROM call_counts WHERE run = 1)",
                  "1|faster|50000");
}

static void test_flags_tell_the_cache_of_lld_when_the_list_changes(void) {
  g_autoptr(LtsProject) project = record_program("-gline-tables-only");
  lts_project_run(project, STEER
                  "; " LINK
                  " $(ltoscope flags --calls 'list'); grep \"'mix.llvm.[0-9]*' inlined\" list");
  lts_assert_same_code(project, "ours", "theirs");
  lts_project_run(project, "mv ours first; " STEER " --set 'inline-call=apply@main:3:9*'\n" LINK
                           " $(ltoscope flags --calls list); ltoscope verify");
  lts_assert_other_code(project, "ours", "first");
  lts_assert_same_code(project, "ours", "theirs");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope flags");
  lts_assert_contains(message, "--calls");
}

static void test_a_rule_rebuilds_only_the_modules_that_meet_its_call(void) {
  g_autoptr(LtsProject) project = record_program("-gline-tables-only");
  /* Both modules have mix(), but rare() is not imported. Only main.o calls apply(). */
  static const char *const steps[][2] = {
      {"", "main.o,mix.o"},
      {"--set 'inline-call=mix@rare:0:62'", "mix.o"},
      {"--set 'inline-call=mix@rare:7:7'", ""},
      {"--set 'inline-call=mix@apply:1:10*'", "main.o,mix.o"},
      {"--set 'inline-call=mix@apply:1:10*' --set 'inline-call=mix@rare:0:71'", "mix.o"},
      {"--set 'inline-call=mix@apply:1:10*' --set 'inline-call=mix@rare:7:10'", ""},
      {"--set 'inline-call=mix@apply:1:10*' --set 'keep-call=mix@apply:1:10'", "main.o,mix.o"},
      {"--set single-calls=none", "main.o,mix.o"}};
  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
    lts_project_run(project, "ltoscope build --set import-instr-limit=900 %s", steps[i][0]);
    lts_project_assert_query(project,
                             "SELECT group_concat(replace(module, './', '')) FROM backends"
                             " WHERE NOT reused AND run = (SELECT max(run) FROM backends)",
                             steps[i][1]);
    lts_project_run(project, "ltoscope build --set import-instr-limit=900 %s --check-reuse",
                    steps[i][0]);
  }
}

static void test_a_list_follows_an_edit_and_an_unsafe_entry_fails(void) {
  g_autoptr(LtsProject) project = record_program("-gline-tables-only");
  lts_project_run(
      project,
      STEER "; ltoscope flags --calls list\n"
            "edit() { sed -i \"$1\" mix.c; clang -O2 -flto=thin -gline-tables-only -c mix.c; }\n"
            "edit 's/+ 11/+ 12/'; ltoscope calls list --json >renamed\n"
            "edit 's/^  return mix/\\n&/'; ltoscope calls list --json --refresh >moved\n"
            "ltoscope calls list --json >fresh\n"
            "edit 's/^static/__attribute__((noinline)) &/'");
  lts_assert_json(project, "renamed", "j ->> '$.entries[0].state'", "renamed");
  lts_assert_json(project, "moved", "j ->> '$.entries[0].state'", "moved");
  lts_assert_json(project, "fresh", "j ->> 'matching', j ->> 'stale'", "1|0");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope calls list >&2");
  lts_assert_contains(message, "noinline");
  lts_project_run(project, "ltoscope calls list --refresh; [[ ! -s list ]]");
  g_autofree char *wrong = lts_project_fail(project, 1, "ltoscope calls main.c");
  lts_assert_contains(wrong, "main.c:1: this is no entry");
}

static void test_without_lines_it_names_the_flag(void) {
  g_autoptr(LtsProject) project = record_program("");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope tune --calls");
  lts_assert_contains(message, "-gline-tables-only");
}

static void test_counts_are_kept_and_show_calls_through_pointers(void) {
  g_autoptr(LtsProject) project = record_program("-g");
  lts_project_write(
      project, "main.c",
      "unsigned apply(unsigned), rare(unsigned), (*volatile next)(unsigned) = apply;\n"
      "int main(void) { for (int i = 0; i < 700; i++) next(i); return rare(99) == 1; }\n");
  lts_project_run(project,
                  "clang -O2 -flto=thin -g -c main.c; ltoscope build\n"
                  "ltoscope show --quick --bench {}; ltoscope show --quick --json >report");
  lts_assert_json(project, "report",
                  "(SELECT value ->> 'cause' || (value ->> 'calls') FROM json_each(j, '$.findings')"
                  " WHERE value ->> 'kind' = 'busy-call' AND value ->> 'symbol' = 'apply')",
                  "virtual or indirect700");
  g_autofree char *answer =
      lts_project_read(project, "ltoscope why mix --caller apply | tr -s ' \\n' ' '");
  lts_assert_contains(answer, "in the benchmark: 700. Inlining them saves an estimated 8400");
}

static void test_a_search_starts_from_earlier_trials_and_may_have_to_shrink(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope tune --sweep gc-sections=on\n"
                           "ltoscope tune --json --budget 0s --max-growth -0.1 >some\n"
                           "ltoscope tune --json --budget 0s --max-growth=-90 >none");
  lts_assert_json(project, "some",
                  "j ->> 'recalled', j ->> '$.recommended.changes', (SELECT count(*) FROM runs)",
                  "2|gc-sections=true|2");
  lts_assert_json(project, "none", "j ->> 'verdict' LIKE 'Nothing that was tried is within%'", "1");
}

static void test_a_limit_that_noise_leaves_open_is_measured_more(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  /* Scores swing by a third, and the smaller program loses 3%. */
  lts_project_write(
      project, "bench",
      "kind=$(grep -c spare $1); echo >>turns$kind\n"
      "echo $((103 - 3 * kind + $(wc -l <turns$kind) % (2 + kind) * 30 / (1 + kind)))");
  lts_project_run(project, "ltoscope tune --sweep gc-sections=on --max-slowdown 0 --score printed"
                           " --bench 'sh bench {}'");
  lts_project_assert_query(project, "SELECT verdict, rounds FROM trials WHERE run = 2",
                           "too noisy to tell|30");
}

static void test_a_library_is_counted_in_a_tool_with_debug_info(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "step.c",
                    "static __attribute__((noinline)) int rest(int x) { return x % 7; }\n"
                    "int step(int x) { return rest(x * x) + 1; }\n");
  lts_project_write(project, "twice.c", "int twice(int x) { return 2 * x; }\n");
  lts_project_write(project, "tool.c",
                    "int step(int), twice(int);\n"
                    "static int both(int x) { return twice(step(x)); }\n"
                    "int main(void) { for (int i = 0; i < 500; i++) both(i); }\n");
  lts_project_run(project,
                  "clang -O2 -g -fPIC -flto=thin -c step.c\n"
                  "ltoscope record -- clang -flto=thin -fuse-ld=lld -shared step.o -o libstep.so\n"
                  "clang -O2 -g tool.c twice.c -L. -lstep -o tool; cp tool before; ltoscope build");
  g_autofree char *refusal =
      lts_project_read(project, "unshare --map-current-user --keep-caps --mount true 2>&1 || true");
  if (*refusal) {
    g_test_skip(refusal);
    return;
  }
  lts_project_run(project,
                  "ltoscope show --bench 'LD_LIBRARY_PATH=$(dirname {}) ./tool 2>/dev/null'\n"
                  "cmp tool before");
  lts_project_assert_query(project, "SELECT max(calls) FROM call_counts", "500");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/calls/a-search-inlines-the-busy-call-and-lld-follows-its-list",
                  test_a_search_inlines_the_busy_call_and_lld_follows_its_list);
  g_test_add_func("/calls/flags-tell-the-cache-of-lld-when-the-list-changes",
                  test_flags_tell_the_cache_of_lld_when_the_list_changes);
  g_test_add_func("/calls/a-rule-rebuilds-only-the-modules-that-meet-its-call",
                  test_a_rule_rebuilds_only_the_modules_that_meet_its_call);
  g_test_add_func("/calls/a-list-follows-an-edit-and-an-unsafe-entry-fails",
                  test_a_list_follows_an_edit_and_an_unsafe_entry_fails);
  g_test_add_func("/calls/without-lines-it-names-the-flag", test_without_lines_it_names_the_flag);
  g_test_add_func("/calls/counts-are-kept-and-show-calls-through-pointers",
                  test_counts_are_kept_and_show_calls_through_pointers);
  g_test_add_func("/calls/a-search-starts-from-earlier-trials-and-may-have-to-shrink",
                  test_a_search_starts_from_earlier_trials_and_may_have_to_shrink);
  g_test_add_func("/calls/a-limit-that-noise-leaves-open-is-measured-more",
                  test_a_limit_that_noise_leaves_open_is_measured_more);
  g_test_add_func("/calls/a-library-is-counted-in-a-tool-with-debug-info",
                  test_a_library_is_counted_in_a_tool_with_debug_info);
  return g_test_run();
}
