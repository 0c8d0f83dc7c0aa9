/* What reaches a backend besides its bitcode and its imports. */
#include "tests/support/rebuilds.h"

#define LINK "clang -O2 -flto=thin -fuse-ld=lld main.o lib.o -o app"

/* lib.c includes macros.s, which includes motto.txt. main.c imports nothing from it. */
static LtsProject *build_with_assembly(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(
      project, "main.c",
      "int puts(const char *); extern char motto[]; int main(void) { puts(motto); }\n");
  lts_project_write(project, "lib.c", "__asm__(\".include \\\"parts/macros.s\\\"\");\n");
  lts_project_write(project, "parts/macros.s",
                    ".data\n.globl motto\nmotto: .incbin \"parts/motto.txt\"\n.byte 0\n");
  lts_project_write(project, "parts/motto.txt", "first");
  lts_project_run(project, "echo 'clang -O2 -flto=thin -c *.c' >compile; sh compile\n"
                           "ltoscope record -- " LINK "; ltoscope build");
  return project;
}

static void test_an_included_file_is_in_the_key(void) {
  g_autoptr(LtsProject) project = build_with_assembly();
  lts_assert_rebuilt(project, "printf second >parts/motto.txt", "",
                     "lib.o|file changed: parts/motto.txt");
  lts_assert_rebuilt(project, "echo '.byte 7' >>parts/macros.s", "",
                     "lib.o|file changed: parts/macros.s");
  /* The paths are the link's, wherever the command is given. */
  lts_project_run(project, LINK "; cd parts; ltoscope build -w ../project.ltoscope -o ours\n"
                                "cmp ours ../app; test $(./ours) = second");
  lts_assert_rebuilt(project, "true", "", "");
}

static void test_a_run_keeps_the_files_that_it_included(void) {
  g_autoptr(LtsProject) project = build_with_assembly();
  lts_project_run(project, "rm -r parts; ltoscope verify");
  g_autofree char *errors = lts_project_fail(project, 1, "ltoscope build");
  lts_assert_contains(errors, "parts/macros.s");
}

static void test_symbol_versions_reach_importers(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "int glob(), step(int); int main(int n) { return step(n) + glob(); }\n");
  lts_project_write(project, "lib.c", "int step(int n) { return n + 1; }\n");
  lts_project_run(project, "echo 'clang -w -O2 -flto=thin -c *.c' >compile; sh compile\n"
                           "ltoscope record -- " LINK "; ltoscope build");
  lts_assert_rebuilt(project, "echo '__asm__(\".symver glob, glob@GLIBC_2.2.5\");' >>lib.c", "",
                     "lib.o|own bitcode changed\n"
                     "main.o|flags or assembly of an imported module changed: lib.o");
}

static void test_lld_options_reach_the_code_generator(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c", "extern int n; int main(void) { return n; }\n");
  lts_project_write(project, "lib.c",
                    "int n, rand(); __attribute__((constructor)) void seed() { n = rand(); }\n");
  lts_project_run(
      project, "clang -w -O2 -flto=thin -g -gsplit-dwarf -c *.c\n"
               "for option in -Wl,-mllvm,-use-ctors '-g -gsplit-dwarf -Wl,--lto-partitions=3'; do\n"
               "  ltoscope record -- " LINK " $option; ltoscope build -o ours; cmp ours app\n"
               "done");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/files/an-included-file-is-in-the-key",
                  test_an_included_file_is_in_the_key);
  g_test_add_func("/engine/files/a-run-keeps-the-files-that-it-included",
                  test_a_run_keeps_the_files_that_it_included);
  g_test_add_func("/engine/files/symbol-versions-reach-importers",
                  test_symbol_versions_reach_importers);
  g_test_add_func("/engine/files/lld-options-reach-the-code-generator",
                  test_lld_options_reach_the_code_generator);
  return g_test_run();
}
