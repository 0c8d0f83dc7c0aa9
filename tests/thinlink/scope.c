/* Promotion and internalization: each definition is as visible as it has to be. */
#include "tests/support/small-program.h"

static void test_statics_become_global_and_globals_static(void) {
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"main.c", "int next(void);\n"
                 "int main(void) { return next(); }"},
      {"counter.c", "static int count;\n"
                    "int next(void) { return ++count; }"},
      {"tick.c", "__attribute__((noinline)) void work(void) { __asm__(\"nop\"); }\n"
                 "__attribute__((constructor)) static void start(void) { work(); }"});
  lts_small_program_build(project, "");
  lts_project_assert_query(project,
                           "SELECT name, linkage, final_linkage, scope FROM symbols WHERE name NOT "
                           "LIKE 'llvm.%' ORDER BY 1",
                           "count|internal|external|promoted\n"
                           "main|external|external|used outside bitcode\n"
                           "next|external|external|used by another module\n"
                           "start|internal|internal|static\n"
                           "work|external|internal|internalized");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/scope/statics-become-global-and-globals-static",
                  test_statics_become_global_and_globals_static);
  return g_test_run();
}
