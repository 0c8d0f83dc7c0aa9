/* One run, from the command to the views. */
#include "tests/support/mixer.h"

static void test_every_view_is_filled(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *sizes = lts_project_read(
      project,
      "ltoscope build -o ours >&2; size ours | awk 'NR == 2 { print $1 \"|\" $2 \"|\" $3 }'");
  lts_project_assert_query(project, "SELECT text_bytes, data_bytes, bss_bytes FROM runs", sizes);
  lts_project_assert_query(project, "SELECT module, kind, live FROM symbols WHERE name = 'step'",
                           "step.o|function|1");
  lts_project_assert_query(
      project, "SELECT kind FROM edges WHERE source = 'main' AND target = 'step'", "call");
  lts_project_assert_query(
      project,
      "SELECT source_module, imported, size <= threshold, threshold FROM imports"
      " WHERE module = 'main.o' AND symbol = 'step'",
      "step.o|1|1|100");
  lts_project_assert_query(
      project,
      "SELECT DISTINCT callee, inlined, cost < threshold, cost_is_partial FROM inlines"
      " WHERE caller = 'main' AND callee IN ('step', 'stir') ORDER BY 1",
      "step|1|1|0\nstir|0|0|0");
  lts_project_assert_query(project,
                           "SELECT phase FROM phases WHERE module = 'main.o' AND wall_seconds > 0"
                           " AND cpu_seconds > 0 AND peak_rss_bytes > 1e6 ORDER BY start_seconds",
                           "import\noptimize\ncodegen");
  g_autofree char *bytes =
      lts_project_read(project, "llvm-nm -St d ours | awk '$4 == \"main\" { print $2 + 0 }'");
  lts_project_assert_query(project, "SELECT bytes FROM functions WHERE name = 'main'", bytes);
}

/* A plan keeps no decisions, and counts as it goes. */
static void test_a_plan_counts_the_imports_that_a_build_stores(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *counts = lts_project_read(
      project, "ltoscope plan --json --imports --set import-instr-limit=10 >plan.json; ltoscope "
               "build --set import-instr-limit=10 >&2\n"
               "sqlite3 :memory: \"SELECT p ->> 'imported_functions', p ->> 'imported_variables',"
               " p ->> 'refused_as_too_large', json_array_length(p, '$.imports') FROM (SELECT "
               "readfile('plan.json') || '' AS p)\"");
  g_assert_false(g_regex_match_simple("\\b0", counts, 0, 0));
  lts_project_assert_query(project,
                           "SELECT sum(imported AND reason = 'within threshold'), sum(imported AND "
                           "reason != 'within threshold'),"
                           " sum(reason = 'too large'), sum(imported) FROM imports",
                           counts);
}

static void test_any_job_count_gives_one_program(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "ltoscope build -j1 -o one; ltoscope build -j7 --repeat 1 -o many; cmp one many");
}

static void test_only_named_paths_are_written(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("-Wl,-Map=map,--dependency-file=deps");
  lts_project_run(project,
                  "rm -f mixer map deps; ls >../before; ltoscope build; ls | diff ../before -");
  g_autofree char *refusal = lts_project_fail(project, 2, "ltoscope build -o project.ltoscope");
  lts_assert_contains(refusal, "is a workspace");
}

/* The code generator gives up on a builtin for which the function lacks the target feature. */
static void test_a_crash_in_llvm_fails_the_run_and_names_the_module(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(
      project, "bad.ll",
      "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-"
      "f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-pc-linux-gnu\"\n"
      "@llvm.used = appending global [1 x ptr] [ptr @bad], section \"llvm.metadata\"\n"
      "define i32 @bad(i32 %x) {\n"
      "  %y = call i32 @llvm.x86.bmi.pdep.32(i32 %x, i32 %x)\n  ret i32 %y\n}\n");
  lts_project_run(project, "ltoscope build -o good; cp good kept; opt -thinlto-bc bad.ll -o bad.o\n"
                           "ltoscope record --skip-link -- $(tail -1 link | sed 's/\"$@\"//')");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope build -o good");
  lts_assert_contains(message, "The backend of bad.o");
  lts_assert_contains(message, "Cannot select");
  lts_project_assert_query(project, "SELECT id, status FROM runs", "1|done\n2|failed");
  lts_project_assert_query(
      project, "SELECT count(*) FROM functions WHERE run = 2 AND module = 'bad.o'", "0");
  lts_project_run(project, "cmp good kept");
}

static void test_a_terminal_gets_a_progress_bar(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *screen = lts_project_read(project, "script -qec 'ltoscope build' /dev/null");
  lts_assert_contains(screen, "] backends 1/3");
  g_autofree char *piped = lts_project_read(project, "ltoscope build --repeat 1 2>&1 >/dev/null");
  g_assert_cmpstr(piped, ==, "");
}

static void test_exported_objects_are_llds(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *names =
      lts_project_read(project, "ltoscope build >&2; ltoscope export objects out >&2; ./link "
                                "-Wl,--save-temps=prelink -o app; ls out");
  g_assert_cmpstr(names, ==, "1-main.o\n2-step.o\n3-stir.o");
  lts_assert_same_code(project, "out/1-main.o", "app.lto.main.o");
}

static void test_one_function_can_be_forced_or_forbidden(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "ltoscope build --set force-inline=stir --set forbid-import=step@main.o\n"
                  "ltoscope build --set import-instr-limit=0 --set force-import=step\n"
                  "ltoscope build --set forbid-inline=./step.c:step");
  lts_project_assert_query(
      project,
      "SELECT DISTINCT run, callee FROM inlines WHERE inlined AND module = 'main.o' ORDER BY 1",
      "1|stir\n2|step");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope build --set force-import=stpe");
  lts_assert_contains(message, "no symbol “stpe”");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/build/every-view-is-filled", test_every_view_is_filled);
  g_test_add_func("/engine/build/any-job-count-gives-one-program",
                  test_any_job_count_gives_one_program);
  g_test_add_func("/engine/build/only-named-paths-are-written", test_only_named_paths_are_written);
  g_test_add_func("/engine/build/a-crash-in-llvm-fails-the-run-and-names-the-module",
                  test_a_crash_in_llvm_fails_the_run_and_names_the_module);
  g_test_add_func("/engine/build/a-terminal-gets-a-progress-bar",
                  test_a_terminal_gets_a_progress_bar);
  g_test_add_func("/engine/build/exported-objects-are-llds", test_exported_objects_are_llds);
  g_test_add_func("/engine/build/one-function-can-be-forced-or-forbidden",
                  test_one_function_can_be_forced_or_forbidden);
  g_test_add_func("/engine/build/a-plan-counts-the-imports-that-a-build-stores",
                  test_a_plan_counts_the_imports_that_a_build_stores);
  return g_test_run();
}
