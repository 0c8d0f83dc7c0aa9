/* Liveness: what no root reaches is dead. */
#include "tests/support/small-program.h"

static void test_what_a_root_reaches_is_live(void) {
  g_autoptr(LtsProject) project =
      lts_small_program_record({"main.c", "int called(void);\n"
                                          "int main(void) { return called(); }"},
                               {"library.c", "int counter;\n"
                                             "int called(void) { return counter++; }\n"
                                             "int forgotten(void) { return called() + 1; }\n"
                                             "__attribute__((used)) void pinned(void) {}"});
  lts_small_program_build(project, "");
  lts_project_assert_query(
      project,
      "SELECT name, liveness FROM symbols WHERE kind = 'function' OR name = 'counter' ORDER BY 1",
      "called|reached\n"
      "counter|reached\n"
      "forgotten|dead\n"
      "main|visible to native code\n"
      "pinned|used attribute");
}

static void test_library_calls_depend_on_the_target(void) {
  static const char *const cases[][2] = {{"--target=x86_64-linux-gnu", "runtime library call"},
                                         {"--target=x86_64-linux-android", "runtime library call"},
                                         {"--target=x86_64-linux-musl", "dead"}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LtsProject) project = lts_small_program_record(
        {"main.c", "int main(void) { return 0; }", cases[i][0]},
        {"math.c", "void sincosf(float angle, float *sine, float *cosine) { *sine = angle; }",
         cases[i][0]});
    lts_small_program_build(project, "");
    lts_project_assert_query(project, "SELECT liveness FROM symbols WHERE name = 'sincosf'",
                             cases[i][1]);
  }
}

static void test_an_escaped_name_is_no_library_call(void) {
  g_autoptr(LtsProject) project =
      lts_small_program_record({"main.c", "int main(void) { return 0; }"},
                               {"math.c", "float root(float) __asm__(\"\\001cbrtf\");\n"
                                          "float root(float x) { return x; }"});
  lts_small_program_build(project, "");
  lts_project_assert_query(project, "SELECT liveness FROM symbols WHERE name = 'cbrtf'", "dead");
}

/* Only if the definition comes first: LLVM compares each later spelling with that one. */
static void test_a_name_in_two_spellings_is_a_root(void) {
  LtsSourceFile owner = {"owner.c", "int depth = 7;"};
  LtsSourceFile user = {"user.c", "extern int other __asm__(\"\\001depth\");\n"
                                  "int main(void) { return other++; }"};
  g_autoptr(LtsProject) project = lts_small_program_record(owner, user);
  lts_small_program_build(project, "");
  lts_project_assert_query(project, "SELECT liveness FROM symbols WHERE name = 'depth'",
                           "escaped name");
  lts_project_run(project,
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld user.o owner.o -o app");
  lts_small_program_build(project, "");
  lts_project_assert_query(project, "SELECT liveness FROM symbols WHERE name = 'depth' AND run = 2",
                           "reached");
}

static void test_assembly_keeps_what_it_refers_to_but_not_what_replaces_it(void) {
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"early.c", "__asm__(\".weak replaced\\nreplaced: jmp target\");\n"
                  "int main(void) { return 0; }"},
      {"library.c", "void replaced(void) {}\n"
                    "void replaced_late(void) {}\n"
                    "void target(void) {}"},
      {"late.c", "__asm__(\".weak replaced_late\\nreplaced_late: ret\");"});
  lts_small_program_build(project, "");
  lts_project_assert_query(
      project, "SELECT name, liveness FROM symbols WHERE module = 'library.o' ORDER BY 1",
      "replaced|dead\n"
      "replaced_late|named in assembly\n"
      "target|named in assembly");
}

static void test_a_module_without_a_summary_makes_roots(void) {
  g_autoptr(LtsProject) project =
      lts_small_program_record({"main.c", "int bridge(void);\n"
                                          "int main(void) { return bridge(); }"},
                               {"bridge.c", "int beyond(void);\n"
                                            "int bridge(void) { return beyond(); }"},
                               {"beyond.c", "int beyond(void) { return 0; }"});
  lts_project_run(project, "clang -O1 -emit-llvm -c bridge.c -o bridge.o");
  lts_small_program_build(project, "");
  lts_project_assert_query(project, "SELECT liveness FROM symbols WHERE name = 'beyond'",
                           "named without a summary");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/liveness/what-a-root-reaches-is-live", test_what_a_root_reaches_is_live);
  g_test_add_func("/liveness/library-calls-depend-on-the-target",
                  test_library_calls_depend_on_the_target);
  g_test_add_func("/liveness/an-escaped-name-is-no-library-call",
                  test_an_escaped_name_is_no_library_call);
  g_test_add_func("/liveness/a-name-in-two-spellings-is-a-root",
                  test_a_name_in_two_spellings_is_a_root);
  g_test_add_func("/liveness/assembly-keeps-what-it-refers-to-but-not-what-replaces-it",
                  test_assembly_keeps_what_it_refers_to_but_not_what_replaces_it);
  g_test_add_func("/liveness/a-module-without-a-summary-makes-roots",
                  test_a_module_without_a_summary_makes_roots);
  return g_test_run();
}
