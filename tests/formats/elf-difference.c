#include "tests/support/mixer.h"

/* A promoted function in a group, with a relocation, as a backend would write it. */
static const char sample[] = ".section .text.f.llvm.123,\"axG\",@progbits,f.llvm.123,comdat\n"
                             ".globl f.llvm.123\n"
                             ".hidden f.llvm.123\n"
                             ".p2align 4\n"
                             "f.llvm.123: movl $1, %eax\n"
                             "  call g+4\n"
                             ".addrsig\n"
                             ".addrsig_sym g\n";

static char *dup_difference_after(const LtsProject *project, const char *edit) {
  lts_project_run(project, "sed '%s' a.s | llvm-mc -filetype=obj -o b.o; ! cmp a.o b.o", edit);
  return lts_project_dup_difference(project, "a.o", "b.o");
}

static LtsProject *assemble_sample(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "a.s", sample);
  lts_project_run(project, "llvm-mc -filetype=obj a.s -o a.o");
  return project;
}

static void test_the_digits_of_promoted_names_and_the_build_id_count(void) {
  g_autoptr(LtsProject) project = assemble_sample();
  g_assert_null(lts_project_dup_difference(project, "a.o", "a.o"));
  g_autofree char *digits = dup_difference_after(project, "s/123/98765432109876543210/g");
  lts_assert_contains(digits, "where lld's has “.text.f.llvm.98765432109876543210”");
  lts_project_run(project, "for x in a b; do ld.lld --defsym g=0 --build-id=uuid a.o -o $x; done");
  g_autofree char *build_id = lts_project_dup_difference(project, "a", "b");
  lts_assert_contains(build_id, "“.note.gnu.build-id”");
}

static void test_any_other_difference_is_named(void) {
  static const char *const cases[][2] = {
      {"s/$1/$2/", "has 0x01 in ours and 0x02 in lld's, at offset 0x1"},
      {"s/g+4/g+4; nop/", "has 10 bytes in ours and 11"},
      {"s/g+4/g+8/", "relocation 0 of section “.rela.text.f.llvm.123”"},
      {"s/ g/ h/", "is “g” in ours and “h”"},
      {"s/123/123x/g", "where lld's has “.text.f.llvm.123x”"},
      {"/hidden/d", "binding, type or visibility"},
      {"s/align 4/align 5/", "type, flags or alignment"},
      {"/addrsig_sym/d", "“.llvm_addrsig”"},
      {"$a.size f.llvm.123, 3", "place or size"},
      {"$a.data; .byte 1", "“.data”"},
  };
  g_autoptr(LtsProject) project = assemble_sample();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *difference = dup_difference_after(project, cases[i][0]);
    g_assert_nonnull(difference);
    lts_assert_contains(difference, cases[i][1]);
  }
  lts_project_run(project, "head -c 200 a.o >b.o");
  lts_assert_other_code(project, "a.o", "b.o");
}
int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/elf-difference/the-digits-of-promoted-names-and-the-build-id-count",
                  test_the_digits_of_promoted_names_and_the_build_id_count);
  g_test_add_func("/elf-difference/any-other-difference-is-named",
                  test_any_other_difference_is_named);
  return g_test_run();
}
