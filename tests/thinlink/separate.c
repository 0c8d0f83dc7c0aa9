/* The mode `none`: each module is compiled as if it were alone. */
#include "tests/support/small-program.h"

static void test_nothing_is_imported_stripped_or_internalized(void) {
  g_autoptr(LtsProject) project =
      lts_small_program_record({"main.c", "int used(void);\n"
                                          "int main(void) { return used(); }"},
                               {"library.c", "int used(void) { return 0; }\n"
                                             "int unused(void) { return 1; }"});
  lts_project_run(project, "ltoscope build --mode none");
  lts_project_assert_query(project, "SELECT count(*) FROM imports", "0");
  lts_project_assert_query(project, "SELECT DISTINCT live, final_linkage, scope FROM symbols",
                           "1|external|compiled separately");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/separate/nothing-is-imported-stripped-or-internalized",
                  test_nothing_is_imported_stripped_or_internalized);
  return g_test_run();
}
