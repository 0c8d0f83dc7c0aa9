/* Imports: a callee is copied if it fits the threshold, which decays along a chain of calls. */
#include "tests/support/small-program.h"

static void test_the_threshold_decays_with_each_import(void) {
  g_autoptr(LtsProject) project =
      lts_small_program_record({"main.c", "int first(int);\n"
                                          "int main(int n) { return first(n); }"},
                               {"first.c", "int second(int);\n"
                                           "int first(int n) { return second(n) + 1; }"},
                               {"second.c", "int third(int);\n"
                                            "int second(int n) { return third(n) + 1; }"},
                               {"third.c", "int third(int n) { return n * n + 1; }"});
  lts_small_program_build(project,
                          "--set import-instr-limit=10 --set import-instr-evolution-factor=0.5");
  lts_project_assert_query(
      project,
      "SELECT symbol, size, threshold, reason FROM imports WHERE module = 'main.o' ORDER BY 3 DESC",
      "first|3|10|within threshold\n"
      "second|3|5|within threshold\n"
      "third|3|2|too large");
}

/* A profile by which a function that has `!prof !0` makes hot calls. */
#define PROFILE                                                                                \
  "!0 = !{!\"function_entry_count\", i64 500}\n"                                               \
  "!llvm.module.flags = !{!1}\n"                                                               \
  "!1 = !{i32 1, !\"ProfileSummary\", !{!{!\"ProfileFormat\", !\"InstrProf\"},"                \
  " !{!\"TotalCount\", i64 500}, !{!\"MaxCount\", i64 500}, !{!\"MaxInternalCount\", i64 0},"  \
  " !{!\"MaxFunctionCount\", i64 500}, !{!\"NumCounts\", i64 1}, !{!\"NumFunctions\", i64 1}," \
  " !{!\"DetailedSummary\", !{!{i32 999999, i64 100, i32 1}}}}}\n"

/* main's call gives `wide` the threshold 25, and the hot call in `again` 17 × 1.5 = 25.5. That
 * counts as higher, so `wide` is visited again, and first, with a budget of only 1. It is enough
 * for the small copy of `leaf`, but not for the large one that would be taken otherwise. */
static void test_a_fractional_threshold_repeats_a_visit(void) {
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"main.c", "void wide(void), again(void);\nint main(void) { wide(); again(); }"},
      {"wide.c", "void leaf(void);\nvoid wide(void) { leaf(); }"},
      {"again.ll", "declare void @wide()\ndefine void @again() !prof !0 { call void @wide() ret "
                   "void }\n" PROFILE},
      {"large.ll", "@sink = global i32 0\ndefine weak_odr void @leaf() { store volatile i32 1, ptr "
                   "@sink ret void }"},
      {"small.ll", "define weak_odr void @leaf() { ret void }"});
  lts_small_program_build(project, "--set import-instr-limit=25 --set import-hot-multiplier=1.5"
                                   " --set import-hot-evolution-factor=0.1");
  lts_project_assert_query(
      project, "SELECT source_module FROM imports WHERE module = 'main.o' AND symbol = 'leaf'",
      "small.o");
}

/* lld itself never finishes this link. */
static void test_a_cycle_of_fractional_thresholds_ends(void) {
  g_autoptr(LtsProject) project =
      lts_small_program_record({"main.c", "void ping(void);\nint main(void) { ping(); }"},
                               {"ping.ll", "declare void @pong()\ndefine void @ping() !prof !0 { "
                                           "call void @pong() ret void }\n" PROFILE},
                               {"pong.ll", "declare void @ping()\ndefine void @pong() !prof !0 { "
                                           "call void @ping() ret void }\n" PROFILE});
  lts_project_run(project,
                  "ltoscope build --set import-instr-limit=10 --set import-hot-multiplier=1.5");
  lts_project_assert_query(
      project, "SELECT symbol, threshold FROM imports WHERE module = 'main.o' ORDER BY 1",
      "ping|10\npong|10");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/imports/the-threshold-decays-with-each-import",
                  test_the_threshold_decays_with_each_import);
  g_test_add_func("/imports/a-fractional-threshold-repeats-a-visit",
                  test_a_fractional_threshold_repeats_a_visit);
  g_test_add_func("/imports/a-cycle-of-fractional-thresholds-ends",
                  test_a_cycle_of_fractional_thresholds_ends);
  return g_test_run();
}
