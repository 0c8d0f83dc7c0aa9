/* --set takes the options of lld and LLVM, and a run is then the link that has them. */
#include "tests/support/project.h"

static LtsProject *record_library(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "step.c", "int step(int x) { return x + 1; }\n");
  lts_project_write(
      project, "walk.c",
      "int step(int);\n"
      "int walk(int *p, int n) { int s = 0; while (n--) s += step(*p++); return s; }");
  lts_project_run(project, "clang -O2 -fPIC -flto=thin -c step.c walk.c\n"
                           "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld -shared step.o "
                           "walk.o -o lib.so; ltoscope build -o plain.so");
  return project;
}

static void test_a_run_equals_the_link_with_its_flags(void) {
  g_autoptr(LtsProject) project = record_library();
  lts_project_run(project,
                  "ltoscope build -o set.so --set -Bsymbolic-functions --set unroll-count=3 "
                  "--set '-Wl,-rpath,$ORIGIN/x'\n"
                  "! cmp -s plain.so set.so; ltoscope verify\n"
                  "eval \"clang -O2 -flto=thin -fuse-ld=lld -shared step.o walk.o -o lib.so "
                  "$(ltoscope flags 2)\"\n"
                  "cmp lib.so set.so\n"
                  "ltoscope compare 1 2 >compared; grep -q Bsymbolic-functions compared\n"
                  "ltoscope build -o again.so; cmp plain.so again.so");
  lts_project_assert_query(project, "SELECT settings FROM runs WHERE id = 2",
                           "lto-O=2 -Wl,--Bsymbolic-functions -Wl,-mllvm=-unroll-count=3 "
                           "'-Wl,-rpath=$ORIGIN/x'");
}

static void test_an_option_that_cannot_work_says_so(void) {
  g_autoptr(LtsProject) project = record_library();
  g_autofree char *unknown = lts_project_fail(project, 1, "ltoscope build --set -Wl,--no-such");
  lts_assert_contains(unknown, "out of --set");
  g_autofree char *output = lts_project_fail(project, 2, "ltoscope build --set '-o other'");
  lts_assert_contains(output, "build -o FILE");
  g_autofree char *refused = lts_project_fail(project, 1, "ltoscope plan --set import-cutoff=1");
  lts_assert_contains(refused, "does not follow it");
  g_autofree char *idle = lts_project_read(project, "ltoscope build --set --save-temps 2>&1");
  lts_assert_contains(idle, "has no effect on a run");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/options/a-run-equals-the-link-with-its-flags",
                  test_a_run_equals_the_link_with_its_flags);
  g_test_add_func("/engine/options/an-option-that-cannot-work-says-so",
                  test_an_option_that_cannot_work_says_so);
  return g_test_run();
}
