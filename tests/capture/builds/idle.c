/* Builds that have nothing to do, and that ltoscope has never seen. */
#include "tests/support/project.h"

#define LINK "clang -O2 -flto=thin -fuse-ld=lld "
#define OBJECTS "CC = clang\nCFLAGS = -O2 -flto=thin\n"
#define LIST_FILES "find . -type f ! -name project.ltoscope -printf '%p %C@\\n' | sort"

/* Writes the makefile and builds. */
static LtsProject *new_built_project(const char *makefile) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "Makefile", makefile);
  lts_project_run(project, "cp \"$G_TEST_SRCDIR\"/fixtures/builds/*.c .; make");
  return project;
}

static void assert_recorded_untouched(const LtsProject *project, const char *arguments,
                                      const char *name) {
  g_autofree char *before = lts_project_read(project, "%s", LIST_FILES);
  lts_project_run(project, "ltoscope record %s | grep -F 'link of %s ('", arguments, name);
  g_autofree char *after = lts_project_read(project, "%s", LIST_FILES);
  g_assert_cmpstr(after, ==, before);
  lts_project_run(project, "ltoscope build -o ../ours; cmp ../ours '%s'", name);
}

static void test_makes_own_rule_is_found(void) {
  g_autoptr(LtsProject) project =
      new_built_project(OBJECTS "LDFLAGS = -O2 -flto=thin -fuse-ld=lld\nmain: main.o answer.o\n");
  assert_recorded_untouched(project, "-- CC=clang make -j8", "main");
}

static void test_only_the_link_of_a_recipe_is_run(void) {
  g_autoptr(LtsProject) project = new_built_project(
      OBJECTS "all: stamp\ninclude settings.mk\nsettings.mk:\n\ttouch $@\n"
              "stamp: my\\ tool\n\ttouch $@\n"
              "my\\ tool: main.o answer.o /bin/sh\n\t@echo 'LINK; it';rm -f '$@'\n"
              "\tLC_ALL=C " LINK
              "*.o \\\n\t  `echo -lm` -Wl,-Map=map -o '$@' >log 2>&1; touch done\n");
  assert_recorded_untouched(project, "-- make", "my tool");
}

static void test_the_link_gets_the_variables_that_make_gives_it(void) {
  g_autoptr(LtsProject) project = new_built_project(
      OBJECTS "export EXTRA = answer.o\nexport CCC_OVERRIDE_OPTIONS = +-Wl,--defsym=mark=1\n"
              "tool: main.o answer.o\n\t" LINK "main.o $$EXTRA -o $@\n");
  assert_recorded_untouched(project, "-- make", "tool");
}

static void test_the_links_of_other_makes_are_listed_and_chosen(void) {
  g_autoptr(LtsProject) project =
      new_built_project(OBJECTS "VPATH = ..\nall: main.o answer.o\n\t@mkdir -p a b\n"
                                "\t$(MAKE) --no-print-directory -C a -f ../Makefile one\n"
                                "\tcd b && $(MAKE) -s -f ../Makefile two\n"
                                "one two: main.o answer.o\n\t" LINK "$^ -o $@\n");
  g_autofree char *several = lts_project_fail(project, 1, "ltoscope record -- make");
  lts_assert_contains(several, "one of:\n  a/one\n  b/two");
  assert_recorded_untouched(project, "--target two -- make", "b/two");
}

static void test_cmakes_makefiles_are_read(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  /* CMake writes down the objects' headers in the second build. */
  lts_project_run(project, "cp -r \"$G_TEST_SRCDIR\"/fixtures/builds/* .\n"
                           "CC=clang LDFLAGS=-fuse-ld=lld cmake -B out -DCMAKE_BUILD_TYPE=Release "
                           "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON; make -C out; make -C out");
  assert_recorded_untouched(project, "--target tool -- cmake --build out/", "out/renamed");
}

static void test_a_hidden_link_is_run_again_and_no_compile(void) {
  g_autoptr(LtsProject) project = new_built_project(
      OBJECTS "tool: main.o answer.o\n\textra=answer.o; " LINK "main.o $$extra -o $@\n");
  g_autofree char *log = lts_project_read(project, "ltoscope record -- make 2>&1; ./tool; make -q");
  lts_assert_contains(log, "link of tool (position-independent executable, 2 bitcode modules)");
  g_assert_null(strstr(log, " -c "));
}

static void test_a_program_that_a_makefile_needs_is_left_alone(void) {
  g_autoptr(LtsProject) project = new_built_project(
      OBJECTS "all: tool generator\ninclude made.mk\nmade.mk: generator\n\t./generator >$@\n"
              "tool generator: main.o answer.o\n\t" LINK "$^ -o $@\n");
  assert_recorded_untouched(project, "-- sh -c 'CC=clang make all'", "tool");
}

static void test_a_program_without_lto_gets_advice(void) {
  g_autoptr(LtsProject) project = new_built_project("main: main.o answer.o\n");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope record -- make");
  lts_assert_contains(message, "no LLVM bitcode");
}

static void test_a_header_whose_rule_always_runs_hides_nothing(void) {
  g_autoptr(LtsProject) project =
      new_built_project(OBJECTS "tool: main.o answer.o\n\t" LINK "$^ -o $@\nmain.o: options.h\n"
                                "options.h: FORCE\n\t@test -f $@ || touch $@\nFORCE:\n");
  assert_recorded_untouched(project, "-- make", "tool");
}

static void test_a_script_gives_its_makes_file_folder_and_variables(void) {
  g_autoptr(LtsProject) project =
      new_built_project(OBJECTS "tool: main.o answer.o\n\t" LINK "$^ -o $@\n");
  lts_project_write(project, "sub/other.mk",
                    "tool$(V): ../main.o ../answer.o\n\t" LINK "$^ $(MORE) -o $@\n");
  lts_project_write(project, "script", "cd sub; MORE=-s make -f other.mk -- V=$(cat ../version)");
  lts_project_run(project,
                  "echo 1 >version; ltoscope record -- sh script; echo 2 >version; sh script");
  assert_recorded_untouched(project, "-- sh script", "sub/tool2");
}

static void test_ninja_is_asked_about_its_own_file_and_targets(void) {
  g_autoptr(LtsProject) project = new_built_project(OBJECTS "all: main.o answer.o\n");
  lts_project_write(project, "build.ninja",
                    "rule link\n  command = " LINK "$in -o $out\nbuild one: link main.o answer.o\n"
                    "build two: link main.o answer.o\n");
  lts_project_run(project, "sed 's/-O2/-O2 -s/' build.ninja >small.ninja; ninja -f small.ninja");
  assert_recorded_untouched(project, "-- ninja -j 2 two -vfsmall.ninja", "two");
  assert_recorded_untouched(project, "--from small.ninja --target one", "one");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/idle/makes-own-rule-is-found", test_makes_own_rule_is_found);
  g_test_add_func("/idle/only-the-link-of-a-recipe-is-run", test_only_the_link_of_a_recipe_is_run);
  g_test_add_func("/idle/the-link-gets-the-variables-that-make-gives-it",
                  test_the_link_gets_the_variables_that_make_gives_it);
  g_test_add_func("/idle/the-links-of-other-makes-are-listed-and-chosen",
                  test_the_links_of_other_makes_are_listed_and_chosen);
  g_test_add_func("/idle/cmakes-makefiles-are-read", test_cmakes_makefiles_are_read);
  g_test_add_func("/idle/a-hidden-link-is-run-again-and-no-compile",
                  test_a_hidden_link_is_run_again_and_no_compile);
  g_test_add_func("/idle/a-program-that-a-makefile-needs-is-left-alone",
                  test_a_program_that_a_makefile_needs_is_left_alone);
  g_test_add_func("/idle/a-program-without-lto-gets-advice",
                  test_a_program_without_lto_gets_advice);
  g_test_add_func("/idle/a-header-whose-rule-always-runs-hides-nothing",
                  test_a_header_whose_rule_always_runs_hides_nothing);
  g_test_add_func("/idle/a-script-gives-its-makes-file-folder-and-variables",
                  test_a_script_gives_its_makes_file_folder_and_variables);
  g_test_add_func("/idle/ninja-is-asked-about-its-own-file-and-targets",
                  test_ninja_is_asked_about_its_own_file_and_targets);
  return g_test_run();
}
