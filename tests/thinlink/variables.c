/* Variables that the whole program only reads, or only writes. */
#include "tests/support/small-program.h"

static void test_one_other_access_anywhere_keeps_a_variable_shared(void) {
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"main.c", "extern int only_read, only_written, both;\n"
                 "void reset(void);\n"
                 "int main(int n) { only_written = n; reset(); return only_read + both; }"},
      {"data.c", "int only_read = 1, only_written, both = 2;"},
      {"reset.c", "extern int both;\n"
                  "__attribute__((noinline)) void reset(void) { both = 0; }"});
  lts_small_program_build(project, "");
  lts_project_assert_query(
      project,
      "SELECT symbol, reason FROM imports WHERE module = 'main.o' AND kind = 'ref' ORDER BY 1",
      "both|variable without references\n"
      "only_read|read-only variable\n"
      "only_written|write-only variable");
  lts_project_assert_query(project, "SELECT name FROM variables", "both");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/variables/one-other-access-anywhere-keeps-a-variable-shared",
                  test_one_other_access_anywhere_keeps_a_variable_shared);
  return g_test_run();
}
