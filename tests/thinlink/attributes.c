/* Function attributes: what cannot throw, its callers in other modules need not catch. */
#include "tests/support/small-program.h"

static void test_a_handler_goes_once_the_callee_is_known_not_to_throw(void) {
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"main.c",
       "void puts(const char *), leaf(void);\n"
       "static void tidy(int *guard) { if (*guard) puts(\"unwound\"); }\n"
       "__attribute__((noinline)) void middle(void) { leaf(); leaf(); }\n"
       "int main(void) { __attribute__((cleanup(tidy))) int guard = 1; middle(); guard = 0; }",
       "-fexceptions"},
      {"leaf.c", "volatile int sink;\n__attribute__((noinline)) void leaf(void) { sink = 1; }"});
  lts_small_program_build(project, "");
  lts_project_run(project, "llvm-nm app >usual; grep -q _Unwind_Resume usual");
  lts_small_program_build(project, "--set disable-thinlto-funcattrs=0");
  lts_project_run(project, "llvm-nm app >inferred; [[ $(<inferred) != *_Unwind_Resume* ]]");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/attributes/a-handler-goes-once-the-callee-is-known-not-to-throw",
                  test_a_handler_goes_once_the_callee_is_known_not_to_throw);
  return g_test_run();
}
