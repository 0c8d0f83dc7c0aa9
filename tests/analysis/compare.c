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
  lts_assert_contains(text, "from main to step: 1 → 0, as it is no longer imported (size 9, "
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
  lts_assert_contains(text, "from stir to mix: 1 → 0, as it is no longer the last call of a local");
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
  return g_test_run();
}
