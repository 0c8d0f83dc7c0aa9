#include "tests/support/mixer.h"

/* A subquery for one member of the flip that ties a function's size to a callee. */
#define FLIP(function, callee, member)                                             \
  "(SELECT c.value ->> '" member "' FROM json_each(j, '$.functions') f,"           \
  " json_each(f.value, '$.flips') c WHERE f.value ->> 'name' = '" function "' AND" \
  " c.value ->> 'callee' = '" callee "')"

static void test_growth_is_tied_to_the_decisions_that_flipped(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "ltoscope build --set import-instr-limit=5; ltoscope build\n"
                  "ltoscope build --set inline-threshold=1000\n"
                  "ltoscope compare 1 2 --json >imports; ltoscope compare 3 2 --json >costs");
  lts_assert_json(project, "imports", "j -> 'settings'",
                  "{\"import-instr-limit\":{\"before\":\"5\",\"after\":null}}");
  lts_assert_json(project, "imports",
                  FLIP("main", "step", "cause") "," FLIP("main", "step", "threshold_when_refused"),
                  "import|5");
  lts_assert_json(project, "costs",
                  FLIP("main", "stir", "cause") "," FLIP("main", "stir", "inlined_before"),
                  "threshold|2");
  lts_assert_json(project, "costs",
                  "j ->> '$.metrics.text.after.mean' = (SELECT text_bytes FROM runs WHERE id = 2),"
                  " j ->> '$.modules[0].module', j ->> 'imports_lost'",
                  "1|main.o|0");
  lts_project_run(project, "ltoscope cache --clear; ltoscope compare 3 2 --json | cmp - costs");
  g_autofree char *text = lts_project_read(project, "ltoscope compare 2 1");
  lts_assert_contains(text, " step: 1 → 0 inlined, as it is no longer imported (size 9, "
                            "threshold 100 → 5).");
}

static void test_a_flip_inside_an_inlined_function_counts_for_its_caller(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(
      project, "main.c",
      "unsigned outer(unsigned);\nint main(int n, char **v) { return outer(n) > 5; }");
  lts_project_write(project, "spare.c",
                    "unsigned step(unsigned);\nunsigned outer(unsigned x) { return step(x) * 3; }");
  lts_project_run(project, "clang -O2 -flto=thin -c main.c spare.c\n"
                           "ltoscope build --set import-instr-limit=5; ltoscope build\n"
                           "ltoscope compare 1 2 --json >result");
  lts_assert_json(project, "result", FLIP("main", "step", "caller"), "outer");
}

static void test_a_cost_that_moved_leads_to_the_flip_that_moved_it(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(project, "main.c",
                    "unsigned outer(unsigned);\nint main(int n, char **v) { return outer(n); }");
  lts_project_write(project, "spare.c",
                    "unsigned step(unsigned);\n#define S(x) step(step(x))\n"
                    "unsigned outer(unsigned x) { return S(S(S(S(S(x))))); }");
  lts_project_run(project, "clang -O2 -flto=thin -c main.c spare.c\n"
                           "ltoscope build --set import-instr-limit=12; ltoscope build\n"
                           "ltoscope compare 1 2 --json >result");
  lts_assert_json(project, "result",
                  FLIP("main", "outer", "cause") "," FLIP("main", "step", "cause"), "cost|import");
}

/* stir() is too costly to inline, but its body shows that the loop can call it just once. */
static void test_an_import_that_is_not_inlined_is_named(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(project, "main.c",
                    "unsigned stir(unsigned);\n"
                    "int main(int n, char **v) { return stir(n) * stir(n) + stir(n); }");
  g_autofree char *text = lts_project_read(
      project, "clang -O2 -flto=thin -c main.c\n"
               "ltoscope build --set import-instr-limit=5 >&2; ltoscope build >&2\n"
               "ltoscope compare 1 2 --json >result; ltoscope compare 1 2");
  lts_assert_contains(text, "main calls stir; it is now imported (size 81, threshold 5 → 100).");
  lts_assert_json(project, "result", "j ->> '$.functions[0].influences[0].kind'", "body");
}

static void test_a_promotion_an_edit_and_dead_code_are_named(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(project, "step.c",
                    "unsigned apply(unsigned (*)(unsigned), unsigned), stir(unsigned);\n"
                    "static unsigned twice(unsigned x) { return x * 2; }\n"
                    "unsigned step(unsigned x) { return apply(twice, stir(stir(stir(x)))); }");
  lts_project_write(project, "apply.c",
                    "unsigned apply(unsigned (*f)(unsigned), unsigned x) { return f(x); }\n"
                    "int unused(void) { return 1; }");
  g_autofree char *text = lts_project_read(
      project,
      "clang -O2 -flto=thin -c step.c apply.c\n"
      "{ ltoscope record --skip-link -- ./link; ltoscope build --set import-instr-limit=4\n"
      "  ltoscope build --set import-instr-limit=9\n"
      "  sed -i 's/FOUR(17)//' stir.c; clang -O2 -flto=thin -c stir.c\n"
      "  ltoscope build --set import-instr-limit=9; ltoscope build --mode none; } >&2\n"
      "ltoscope compare 1 2; ltoscope compare 2 3; ltoscope compare 4 3");
  lts_assert_contains(text, "twice is no longer local to its backend, as another one now imports "
                            "step.");
  lts_assert_contains(text, "stir changed before the link, from 81 to 65 instructions.");
  lts_assert_contains(text, "unused is now removed as dead.");
}

static void test_a_last_call_that_is_lost_leads_to_the_import_behind_it(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *text = lts_project_read(
      project, "sed -i 's/^unsigned stir/unsigned mix/' stir.c\n"
               "echo 'unsigned stir(unsigned x) { return mix(x); }' >>stir.c\n"
               "clang -O2 -flto=thin -c stir.c\n"
               "ltoscope build --set import-instr-limit=1 >&2\n"
               "ltoscope build --set import-instr-limit=5 >&2; ltoscope compare 1 2");
  lts_assert_contains(text, "mix: 1 → 0 inlined, as it is no longer the last call of a local");
  lts_assert_contains(text,
                      "mix is no longer local to its backend, as another one now imports stir");
}

static void test_fail_over_sets_the_exit_status(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build; ltoscope build --set inline-threshold=1000\n"
                           "ltoscope compare 1 2 --fail-over text=90%% --fail-over data=0\n"
                           "ltoscope compare 2 1 --fail-over text=0");
  g_autofree char *over = lts_project_fail(project, 1, "ltoscope compare 1 --fail-over text=1");
  lts_assert_contains(over, "text is over its limit of 1.0%");
  g_autofree char *once = lts_project_fail(project, 2, "ltoscope compare 1 2 --fail-over wall=1");
  lts_assert_contains(once, "cannot check wall");
  g_autofree char *typo = lts_project_fail(project, 2, "ltoscope compare 1 2 --fail-over txt=1");
  lts_assert_contains(typo, "did you mean “text”");
}

static void assert_no_gate(const LtsProject *project, const char *runs, const char *obstacle) {
  g_free(
      lts_project_fail(project, 2, "ltoscope compare %s --fail-over text=1 --json >result", runs));
  g_autofree char *expected = g_strconcat("unjudged|usage|", obstacle, NULL);
  lts_assert_json(project, "result",
                  "j ->> '$.gate.verdict', j ->> '$.error.kind', j ->> '$.gate.obstacle'",
                  expected);
}

static void test_a_gate_needs_two_different_finished_builds(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --label 4711; ltoscope compare 1 1");
  assert_no_gate(project, "4711 1", "same-run");
  assert_no_gate(project, "1", "same-run");
  assert_no_gate(project, "latest '#1'", "same-run");
  lts_project_run(project, "ltoscope build --repeat 2; ltoscope compare 1 3 --fail-over text=0");
  assert_no_gate(project, "2 3", "same-series");
  g_free(lts_project_fail(project, 1,
                          "echo 'int nowhere(void); int main(void) { return nowhere(); }' >main.c\n"
                          "clang -O2 -flto=thin -c main.c; ltoscope build"));
  assert_no_gate(project, "1 latest", "unfinished");
  assert_no_gate(project, "4 1", "unfinished");
}

/* The manual's recipe. The fourth of six commits grows the program, and the second does not build.
 */
static void test_git_bisect_finds_the_commit_that_grew_the_program(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "tool/Makefile",
                    "tool: main.o\n\tclang -O2 -flto=thin -fuse-ld=lld main.o -o $@\n"
                    "main.o: main.c\n\tclang -O2 -flto=thin -c main.c\n");
  lts_project_write(project, "tool/main.c", "int main(void) { return 0; }\n");
  g_autofree char *found = lts_project_read(
      project,
      "sed -n '/^## With `git bisect run`/,/^exit /p' \"$G_TEST_SRCDIR\"/../docs/tuning.md |\n"
      "  sed -n '/^#!/,$p' >grew; chmod +x grew; cd tool; exec 3>&1 >&2\n"
      "git init -b main; git config user.name Tester; git config user.email tester@example.org\n"
      "git add .; git commit -m first; git tag v1.0\n"
      "commit() { echo \"$2\" >>main.c; git commit -am \"$1\"; }\n"
      "commit broken 'no C'; sed -i '$d' main.c; commit mended '/* A comment. */'\n"
      "commit larger '__attribute__((used, retain)) const char table[999] = {1};'\n"
      "commit later '/* Another. */'; commit last '/* And one more. */'\n"
      "W='-w ../size.ltoscope'\n"
      "git checkout v1.0; ltoscope record $W -- make -B; ltoscope build $W\n"
      "git bisect start main v1.0; git bisect run ../grew\n"
      "git log -1 --format=%%s refs/bisect/bad >&3\n"
      "for commit in main~4 v1.0; do git checkout $commit; ../grew || echo $? >&3; done");
  g_assert_cmpstr(found, ==, "larger\n125");
}

static void test_json_has_the_verdict_of_a_gate(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  const char *verdicts = "j ->> '$.gate.verdict', j ->> '$.error.kind', (SELECT"
                         " group_concat(value ->> 'verdict') FROM json_each(j, '$.gate.checks'))";
  lts_project_run(project, "ltoscope build; ltoscope build --set inline-threshold=1000\n"
                           "ltoscope compare 2 1 --json --fail-over text=0 >result");
  lts_assert_json(project, "result", verdicts, "passed||passed");
  g_free(lts_project_fail(project, 1,
                          "ltoscope compare 1 2 --json --fail-over text=1 --fail-over"
                          " text=900 --fail-over data=1 --fail-over cpu=1 >result"));
  lts_assert_json(project, "result", verdicts, "failed|check|failed,passed,unjudged");
}

static void test_whatever_differs_is_named(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *text = lts_project_read(
      project, "echo '{ global: main; };' >names; echo 'int extra;' | clang -xc -c - -o extra.obj\n"
               "{ ltoscope record -- ./link -Wl,--dynamic-list=names,-z,now; ltoscope build\n"
               "  echo '{ global: step; };' >names; echo 'int more;' >>step.c\n"
               "  clang -O2 -flto=thin -c step.c\n"
               "  ltoscope record -- ./link -Wl,--dynamic-list=names,-z,lazy extra.obj\n"
               "  ltoscope build --set inline-threshold=75 --set import-instr-limit=100\n"
               "  ltoscope record -- ./link -Wl,-z,lazy,--dynamic-list=names extra.obj\n"
               "  ltoscope build; ltoscope build; } >&2\n"
               "ltoscope compare 1 2; ltoscope compare 2 3; ltoscope compare 3 4");
  const char *expected[] = {
      "inline-threshold: 225 → 75", "import-instr-limit: 100 by default → 100 explicitly",
      "-z now was removed",         "-z lazy was added",
      "names has other content",    "extra.obj was added",
      "step.o has other content",   "another order",
      "inputs are the same"};
  for (gsize i = 0; i < G_N_ELEMENTS(expected); i++)
    lts_assert_contains(text, expected[i]);
}

static void test_a_cause_is_found_at_the_end_of_a_chain(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(
      project,
      "{ echo 'volatile int v; __attribute__((noinline)) int f0(int x) { MORE; return v; }'\n"
      "  for i in $(seq 30); do\n"
      "    echo \"__attribute__((noinline)) int f$i(int x) { return f$((i - 1))(x + 1) * 3; }\"\n"
      "  done; echo 'int main(int n, char **w) { return f30(n); }'; } >a.c\n"
      "clang -O1 -flto=thin -DMORE=v=x -c a.c; ltoscope record -- clang -flto=thin -fuse-ld=lld "
      "a.o\n"
      "ltoscope build; clang -O1 -flto=thin -DMORE='v=x; v=2' -fno-omit-frame-pointer -c a.c\n"
      "ltoscope build; ltoscope compare 1 2 -n 0 --json >result");
  lts_assert_json(project, "result",
                  "(SELECT value ->> '$.influences[0].symbol' || ' ' ||"
                  " (value ->> '$.influences[0].user') FROM json_each(j, '$.functions')"
                  " WHERE value ->> 'name' = 'f30')",
                  "f0 f1");
}

static void test_reports_fit_the_terminal_and_json_has_whole_names(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "a.cc",
      "#include <map>\n#include <string>\n"
      "namespace a_namespace_with_a_name_that_goes_on_and_on_and_on {\n"
      "[[gnu::noinline]] int count_all_of_the_words(std::map<std::string, int> &m) {\n"
      "  for (int i = 0; i < 9; i++) m[std::to_string(i)]++;\n  return m.size(); } }\n"
      "using namespace a_namespace_with_a_name_that_goes_on_and_on_and_on;\n"
      "int main() { std::map<std::string, int> m; return count_all_of_the_words(m); }");
  lts_project_run(
      project,
      "clang++ -O1 -flto=thin -c a.cc\n"
      "ltoscope record -- clang++ -flto=thin -fuse-ld=lld a.o\n"
      "ltoscope build --set inline-threshold=0; ltoscope build --set inline-threshold=900\n"
      "export COLUMNS=72 LC_ALL=C.UTF-8; { ltoscope show 1; ltoscope compare 1 2; } >text\n"
      "grep 'all_of_the_words' text; test $(wc -L <text) -le 72\n"
      "ltoscope compare 1 2 --json | grep 'on_and_on::count_all_of_the_words(std::map<'");
}

static void test_reused_work_is_no_fast_build(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build; ltoscope build; ltoscope compare 1 2 --json >result");
  lts_assert_json(project, "result",
                  "j ->> '$.metrics.wall.verdict', j -> '$.metrics.wall.after',"
                  " j ->> '$.metrics.text.verdict', j ->> 'changed_functions'",
                  "reused|null|none|0");
}

/* Real times depend on the machine's load, so the two series are given chosen ones. */
static void assert_verdict(const LtsProject *project, double shift, const char *verdict) {
  lts_project_run(project,
                  "sqlite3 project.ltoscope 'UPDATE run_rows SET wall_seconds ="
                  " 10 + id %% 4 * 0.05 + (id > 4) * %f'; ltoscope compare 2 8 --json >result",
                  shift);
  lts_assert_json(project, "result", "j ->> '$.metrics.wall.verdict'", verdict);
}

static void test_repeated_times_are_marked_by_significance(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --repeat 4; ltoscope build --repeat 4");
  assert_verdict(project, 0.5, "noise");
  lts_project_run(project, "ltoscope compare 2 8 --fail-over wall=1");
  assert_verdict(project, 1.05, "likely");
  assert_verdict(project, 2, "clear");
  lts_assert_json(project, "result", "j ->> '$.metrics.wall.before.n'", "4");
  g_free(lts_project_fail(project, 1, "ltoscope compare 2 8 --fail-over wall=10"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compare/growth-is-tied-to-the-decisions-that-flipped",
                  test_growth_is_tied_to_the_decisions_that_flipped);
  g_test_add_func("/compare/a-flip-inside-an-inlined-function-counts-for-its-caller",
                  test_a_flip_inside_an_inlined_function_counts_for_its_caller);
  g_test_add_func("/compare/a-cost-that-moved-leads-to-the-flip-that-moved-it",
                  test_a_cost_that_moved_leads_to_the_flip_that_moved_it);
  g_test_add_func("/compare/an-import-that-is-not-inlined-is-named",
                  test_an_import_that_is_not_inlined_is_named);
  g_test_add_func("/compare/a-promotion-an-edit-and-dead-code-are-named",
                  test_a_promotion_an_edit_and_dead_code_are_named);
  g_test_add_func("/compare/a-last-call-that-is-lost-leads-to-the-import-behind-it",
                  test_a_last_call_that_is_lost_leads_to_the_import_behind_it);
  g_test_add_func("/compare/fail-over-sets-the-exit-status", test_fail_over_sets_the_exit_status);
  g_test_add_func("/compare/reused-work-is-no-fast-build", test_reused_work_is_no_fast_build);
  g_test_add_func("/compare/repeated-times-are-marked-by-significance",
                  test_repeated_times_are_marked_by_significance);
  g_test_add_func("/compare/a-gate-needs-two-different-finished-builds",
                  test_a_gate_needs_two_different_finished_builds);
  g_test_add_func("/compare/git-bisect-finds-the-commit-that-grew-the-program",
                  test_git_bisect_finds_the_commit_that_grew_the_program);
  g_test_add_func("/compare/json-has-the-verdict-of-a-gate", test_json_has_the_verdict_of_a_gate);
  g_test_add_func("/compare/whatever-differs-is-named", test_whatever_differs_is_named);
  g_test_add_func("/compare/a-cause-is-found-at-the-end-of-a-chain",
                  test_a_cause_is_found_at_the_end_of_a_chain);
  g_test_add_func("/compare/reports-fit-the-terminal-and-json-has-whole-names",
                  test_reports_fit_the_terminal_and_json_has_whole_names);
  return g_test_run();
}
