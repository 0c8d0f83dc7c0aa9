/* A build warns as the link does, whether it compiles or reuses. */
#include "tests/support/project.h"

/* LLVM warns of main's frame once fill() is inlined. lld warns of `-z odd`. */
static LtsProject *record_with(const char *options) {
  LtsProject *project = lts_project_new();
  lts_project_write(
      project, "main.c",
      "long read(int, void *, long), fill(void);\n"
      "int main(void) { char line[600]; read(0, line, 600); return fill() + *line; }\n");
  lts_project_write(project, "fill.c",
                    "long read(int, void *, long);\n"
                    "long fill(void) { char page[600]; return read(0, page, 600); }\n");
  lts_project_run(
      project,
      "clang -O2 -flto=thin -Wframe-larger-than=1000 -c main.c fill.c\n"
      "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld main.o fill.o %s -o app",
      options);
  return project;
}

static void test_warnings_are_repeated(void) {
  g_autoptr(LtsProject) project = record_with("-Wl,-z,odd");
  /* The last optimizes again, to the same IR. */
  lts_project_run(project, "for options in '' '' --set=inline-threshold=226; do\n"
                           "  ltoscope build $options 2>errors\n"
                           "  test $(grep -c 'stack frame size.*main' errors) = 1\n"
                           "  test $(grep -c 'unknown -z value: odd' errors) = 1\n"
                           "done");
  lts_project_assert_query(project, "SELECT sum(reused) FROM backends WHERE run = 2", "2");
}

static void test_fatal_warnings_fail_every_build(void) {
  g_autoptr(LtsProject) project = record_with("-Wl,--fatal-warnings");
  for (int i = 0; i < 2; i++) {
    g_autofree char *errors = lts_project_fail(project, 1, "ltoscope build -o ours");
    lts_assert_contains(errors, "stack frame size");
    lts_assert_contains(errors, "--fatal-warnings");
  }
  lts_project_run(project, "test ! -e ours; ltoscope build --set import-instr-limit=0");
}

static void test_no_warnings_outranks_fatal_ones(void) {
  g_autoptr(LtsProject) project = record_with("-Wl,-w,--fatal-warnings");
  lts_project_run(project, "ltoscope build 2>errors; ! grep warning errors");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/warnings/are-repeated", test_warnings_are_repeated);
  g_test_add_func("/engine/warnings/fatal-ones-fail-every-build",
                  test_fatal_warnings_fail_every_build);
  g_test_add_func("/engine/warnings/no-warnings-outranks-fatal-ones",
                  test_no_warnings_outranks_fatal_ones);
  return g_test_run();
}
