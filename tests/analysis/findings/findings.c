/* What `show` ranks. */
#include "tests/support/mixer.h"

static LtsProject *program;

/* `columns` of each finding of a kind, in which `value` is the finding. */
static void assert_findings(const char *kind, const char *columns, const char *expected) {
  g_autofree char *query =
      g_strdup_printf("(SELECT group_concat(%s) FROM json_each(j, '$.findings')"
                      " WHERE value ->> 'kind' = '%s')",
                      columns, kind);
  lts_assert_json(program, "report", query, expected);
}

static void test_a_looped_call_is_found_with_its_cause(void) {
  g_autofree char *text =
      lts_project_read(program, "ltoscope show --json 1 >report; ltoscope show 1");
  assert_findings("busy-call", "value ->> 'symbol' || ' ' || (value ->> 'cause')",
                  "costly too costly");
  assert_findings("busy-call", "value ->> 'loop_depth'", "2");
  lts_assert_contains(text, "Refused by the inliner: too costly (1 in all)");
}

static void test_totals_are_those_of_the_views(void) {
  g_autofree char *counts = lts_project_read(
      program, "ltoscope show --json 1 >report; sqlite3 project.ltoscope \"SELECT"
               " (SELECT sum(imported) FROM imports WHERE run = 1 AND kind = 'call'),"
               " (SELECT sum(inlined) FROM inlines WHERE run = 1),"
               " (SELECT count(*) FROM symbols WHERE run = 1 AND NOT live)\"");
  lts_assert_json(program, "report",
                  "j ->> '$.imports.functions', j ->> '$.inlines.inlined', j ->> '$.gains.dead'",
                  counts);
}

static void test_callgrind_counts_rank_the_calls(void) {
  lts_project_write(
      program, "counts",
      "# callgrind format\r\nevents: Ir\r\n\r\nfl=(1) ???\r\nfn=(1) main\r\n0 5\r\n"
      "cfn=(2) large\r\ncalls=7 0\r\n0 70\r\ncfn=(3) recursive'2\r\ncalls=900 0\r\n"
      "0 9\r\ncfn=(2)\r\ncalls=3 0\r\n0 30\r\ncfn=(4) strtol\r\ncalls=5 0\r\n0 1\r\n");
  lts_project_run(program, "ltoscope show --json --callgrind counts 1 >report");
  assert_findings("busy-call", "value ->> 'symbol' || ' ' || CAST(value ->> 'weight' AS INT)",
                  "recursive 900,large 10");
  g_autofree char *wrong = lts_project_fail(program, 1, "ltoscope show --callgrind main.c");
  lts_assert_contains(wrong, "main.c: this is not callgrind's output");
  g_autofree char *foreign =
      lts_project_fail(program, 1, "sed -i s/main/niam/ counts; ltoscope show --callgrind counts");
  lts_assert_contains(foreign, "another program");
}

static void test_a_near_miss_comes_with_the_value_that_takes_it(void) {
  g_autofree char *size = lts_project_read(
      program,
      "size=$(sqlite3 project.ltoscope \"SELECT size FROM imports WHERE symbol = 'large'\")\n"
      "cp project.ltoscope other\n"
      "ltoscope build -w other --set import-instr-limit=$((size - 1)) >&2\n"
      "ltoscope show -w other --json >report; echo large import-instr-limit=$size");
  g_autofree char *both = g_strconcat(size, ",inner inline-threshold=244", NULL);
  assert_findings("near-miss", "value ->> 'symbol' || ' ' || (value ->> 'set')", both);
}

static void test_imports_that_are_never_inlined_are_ranked(void) {
  lts_project_run(program, "ltoscope show --json --limit 2 1 >report");
  assert_findings("wasted-import", "value ->> 'symbol'", "costly,inner");
}

static void test_reused_modules_keep_their_times_and_passes_are_timed(void) {
  lts_project_run(program, "cp project.ltoscope other; ltoscope build -w other\n"
                           "ltoscope show -w other --json --passes --limit 2 >report");
  lts_assert_json(program, "report", "j ->> '$.reused'", "5");
  assert_findings("module", "value ->> 'weight' > 0", "1,1");
  assert_findings("pass", "value ->> 'weight' > 0", "1,1");
  assert_findings("slow-function", "value ->> 'symbol' IS NOT NULL", "1,1");
}

static void test_sound_flags_get_no_finding(void) {
  lts_project_run(program, "ltoscope show --json 1 >report");
  assert_findings("flag", "value ->> 'cause'", "");
}

static void test_flags_that_do_nothing_or_harm_are_named(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *text = lts_project_read(
      project, "echo 'int f(void) { return 1; } int g(void) { return f(); }"
               " int main(void) { return g(); }' >a.c\n"
               "ltoscope record -- sh -c 'clang -O3 -fno-inline -flto=thin -c a.c && clang -O1"
               " -flto=thin -fuse-ld=lld a.o -mllvm -inline-threshold=9 -Wl,--thinlto-cache-dir=c"
               " -Wl,-plugin-opt=-inline-threshold=0 -Wl,-mllvm,-import-hot-multiplier=3"
               " -Wl,--icf=all -Wl,--icf=none' >&2\n"
               "ltoscope build --set import-instr-limit=0 >&2; ltoscope show");
  lts_assert_contains(text, "compiled with -O3, but is linked at -O1");
  lts_assert_contains(text, "“-mllvm -inline-threshold=9” does not reach the link");
  lts_assert_contains(text, "which lld's cache does not see");
  lts_assert_contains(text, "import-hot-multiplier has no effect");
  lts_assert_contains(text, "sets icf more than once");
  lts_assert_contains(text, "import-instr-limit=0 switches off");
  lts_assert_contains(text, "inline-threshold=0 lets");
  lts_assert_contains(text, "every function is noinline");
}

static void test_no_remedy_advises_what_is_already_so(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(
      project, "ltoscope record -- ./link -O3 -mllvm -inline-threshold=9 -Wl,--thinlto-cache-dir=c"
               " -Wl,-mllvm,-inline-threshold=9 -Wl,-plugin-opt=-inline-threshold=9\n"
               "ltoscope build; ltoscope show --json >sound\n"
               "ltoscope build --set lto-O=0; ltoscope show --json >lowered");
  const char *flags = "(SELECT group_concat(value ->> 'sentence') FROM json_each(j, '$.findings')"
                      " WHERE value ->> 'kind' = 'flag')";
  lts_assert_json(project, "sound", flags, "");
  lts_assert_json(
      project, "lowered", flags,
      "At lto-O=0, the link imports, inlines and optimizes nothing. Try --set lto-O=2.");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) project = program = lts_project_new();
  lts_project_run(program, "\"$G_TEST_SRCDIR\"/fixtures/causes/record; ltoscope build");
  g_test_add_func("/findings/a-looped-call-is-found-with-its-cause",
                  test_a_looped_call_is_found_with_its_cause);
  g_test_add_func("/findings/totals-are-those-of-the-views", test_totals_are_those_of_the_views);
  g_test_add_func("/findings/callgrind-counts-rank-the-calls",
                  test_callgrind_counts_rank_the_calls);
  g_test_add_func("/findings/a-near-miss-comes-with-the-value-that-takes-it",
                  test_a_near_miss_comes_with_the_value_that_takes_it);
  g_test_add_func("/findings/imports-that-are-never-inlined-are-ranked",
                  test_imports_that_are_never_inlined_are_ranked);
  g_test_add_func("/findings/reused-modules-keep-their-times-and-passes-are-timed",
                  test_reused_modules_keep_their_times_and_passes_are_timed);
  g_test_add_func("/findings/sound-flags-get-no-finding", test_sound_flags_get_no_finding);
  g_test_add_func("/findings/flags-that-do-nothing-or-harm-are-named",
                  test_flags_that_do_nothing_or_harm_are_named);
  g_test_add_func("/findings/no-remedy-advises-what-is-already-so",
                  test_no_remedy_advises_what_is_already_so);
  return g_test_run();
}
