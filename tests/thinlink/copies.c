/* Prevailing copies: only the linker's choice is emitted. */
#include "tests/support/small-program.h"

static void test_the_first_copy_is_kept_and_the_others_are_only_for_inlining(void) {
#define SHARED                                                                                    \
  "define linkonce_odr void @shared() noinline { call void asm sideeffect \"\", \"\"() ret void " \
  "}\n"
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"first.ll",
       SHARED "declare void @second()\n"
              "define i32 @main() { call void @shared() call void @second() ret i32 0 }"},
      {"second.ll", SHARED "define void @second() noinline { call void @shared() ret void }"});
  lts_small_program_build(project, "");
  lts_project_assert_query(
      project,
      "SELECT module, linkage, final_linkage FROM symbols WHERE name = 'shared' ORDER BY 1",
      "first.o|linkonce_odr|weak_odr\n"
      "second.o|linkonce_odr|available_externally");
  lts_project_assert_query(project, "SELECT module FROM functions WHERE name = 'shared'",
                           "first.o");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/copies/the-first-copy-is-kept-and-the-others-are-only-for-inlining",
                  test_the_first_copy_is_kept_and_the_others_are_only_for_inlining);
  return g_test_run();
}
