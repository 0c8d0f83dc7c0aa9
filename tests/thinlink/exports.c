/* Exports: an imported function takes the names that it uses to another module. */
#include "tests/support/small-program.h"

static void test_what_an_import_uses_stays_reachable(void) {
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"main.c", "int front(void);\n"
                 "int main(void) { return front(); }"},
      {"library.c", "volatile int deep;\n"
                    "__attribute__((noinline)) int behind(void) { return deep; }\n"
                    "int front(void) { return behind() + 1; }"});
  lts_small_program_build(project, "");
  lts_small_program_build(project, "--set import-instr-limit=0");
  lts_project_assert_query(
      project,
      "SELECT run, name, scope FROM symbols WHERE name IN ('behind', 'deep') ORDER BY 1, 2",
      "1|behind|needed by an import\n"
      "1|deep|internalized\n"
      "2|behind|internalized\n"
      "2|deep|internalized");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/exports/what-an-import-uses-stays-reachable",
                  test_what_an_import_uses_stays_reachable);
  return g_test_run();
}
