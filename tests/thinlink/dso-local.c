/* dso_local: a symbol that is known to be in the program is reached without the GOT. */
#include "tests/support/small-program.h"

static char *disassemble_main(const char *flags) {
  g_autoptr(LtsProject) project =
      lts_small_program_record({"main.c", "extern int total;\nint main(void) { return total++; }"},
                               {"total.c", "int total = 5;", flags});
  lts_small_program_build(project, "");
  return lts_project_read(project, "llvm-objdump --disassemble-symbols=main app");
}

static void test_a_variable_of_a_thin_module_is_reached_directly(void) {
  g_autofree char *code = disassemble_main("-fPIC");
  lts_assert_contains(code, "(%rip), %eax");
}

/* LLVM tells only thin summaries where the linker found the definition. */
static void test_a_variable_of_a_full_lto_module_is_reached_by_its_address(void) {
  g_autofree char *code = disassemble_main("-fPIC -flto=full");
  lts_assert_contains(code, "(%rip), %rcx");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/dso-local/a-variable-of-a-thin-module-is-reached-directly",
                  test_a_variable_of_a_thin_module_is_reached_directly);
  g_test_add_func("/dso-local/a-variable-of-a-full-lto-module-is-reached-by-its-address",
                  test_a_variable_of_a_full_lto_module_is_reached_by_its_address);
  return g_test_run();
}
