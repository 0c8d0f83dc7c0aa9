#include "tests/support/mixer.h"

/* Exports, takes the project and the cache away, and builds in another place. */
static void build_elsewhere(const LtsProject *project, const char *options) {
  lts_project_run(project,
                  "ltoscope export plans out %s\n"
                  "mkdir far && mv out 'far/a $way' && rm -r *.o \"$XDG_CACHE_HOME\"\n"
                  "ninja -C 'far/a $way'",
                  options);
}

static void test_moved_folder_builds_the_runs_program(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("-no-pie");
  lts_project_write(project, "launch", "echo >>launched; exec \"$@\"");
  lts_project_run(project, "ltoscope build -s inline-threshold=2000 -s gc-sections=1 -o ours");
  build_elsewhere(project, "--launcher 'sh ../../launch'");
  lts_project_run(project, "cmp ours far/*/mixer && test $(wc -l <far/*/launched) = 3\n"
                           "grep -q stir.c.bc far/*/thinlto.d/bitcode/*main.c.bc.imports");
}

/* A plain link of the objects would leave the member out, and with it its constructor. */
static void test_member_that_only_dead_code_needs_is_linked(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c", "void f(void); void dead(void) { f(); } int main() {}");
  lts_project_write(project, "member.c",
                    "int puts(const char *); void f(void) {}\n"
                    "__attribute__((constructor)) static void hello(void) { puts(\"hello\"); }");
  lts_project_run(project, "clang -O2 -flto=thin -c main.c && clang -O2 -c member.c\n"
                           "llvm-ar rc 'l \"x.a' member.o\n"
                           "ltoscope record -- clang -flto=thin -fuse-ld=lld main.o \"$PWD\"/*.a "
                           "-o '.my: $program'\n"
                           "ltoscope build && rm *.a");
  build_elsewhere(project, "");
  g_autofree char *printed = lts_project_read(project, "far/*/'.my: $program'");
  g_assert_cmpstr(printed, ==, "hello");
}

static void test_mixed_link_is_exported(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  lts_project_run(project, "clang -O2 -flto=thin -c main.c step.c && clang -O2 -flto -c stir.c\n"
                           "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld *.o -o mixer\n"
                           "ltoscope build -o ours");
  build_elsewhere(project, "");
  lts_project_run(project, "cmp ours far/*/mixer");
}

static void test_refusals_write_nothing(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build && ltoscope build --mode full");
  g_autofree char *merged = lts_project_fail(project, 1, "ltoscope export plans out");
  lts_assert_contains(merged, "run 2 used --mode full");
  g_autofree char *taken = lts_project_fail(project, 1, "ltoscope export plans . --run 1");
  lts_assert_contains(taken, ". is not empty");
  lts_project_run(project, "test ! -e out -a ! -e thinlto.d");
}

static void test_what_assembly_includes_goes_along(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "__asm__(\".data\\n.globl text\\ntext: .include \\\"my parts/all.s\\\"\");\n"
                    "extern char text[]; int puts(char *); int main(void) { puts(text); }\n");
  lts_project_run(project,
                  "mkdir 'my parts'; printf one >absolute; printf two >../above\n"
                  "printf '.incbin \"%%s\"\\n.incbin \"../above\"\\n.byte 0\\n' $PWD/absolute"
                  " >'my parts/all.s'; clang -O2 -flto=thin -c main.c\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o -o app\n"
                  "ltoscope build; ltoscope export plans first; printf new >absolute");
  g_autofree char *message = lts_project_fail(project, 1, "ninja -C first >&2");
  lts_assert_contains(message, "absolute differs from the run's copy");
  lts_project_run(project, "rm -r 'my parts' absolute ../above");
  build_elsewhere(project, "");
  lts_project_run(project, "cmp app far/*/app; test $(./app) = onetwo");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/plans/what-assembly-includes-goes-along",
                  test_what_assembly_includes_goes_along);
  g_test_add_func("/plans/moved-folder-builds-the-runs-program",
                  test_moved_folder_builds_the_runs_program);
  g_test_add_func("/plans/member-that-only-dead-code-needs-is-linked",
                  test_member_that_only_dead_code_needs_is_linked);
  g_test_add_func("/plans/mixed-link-is-exported", test_mixed_link_is_exported);
  g_test_add_func("/plans/refusals-write-nothing", test_refusals_write_nothing);
  return g_test_run();
}
