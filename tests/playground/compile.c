/* `ltoscope build` in a playground's folder. */
#include "core/cache/versions.h"
#include "tests/support/project.h"

/* A copy of an exercise's folder, built in its new place. */
static LtsProject *make_playground(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "lesson/lesson.ini", "[Lesson]\nTitle=T\nQuestion=Q\n[One]\nText=T\n");
  lts_project_write(project, "lesson/main.c",
                    "#include \"a b.h\"\nint two(void);\nint main(void) { return ONE + two(); }\n");
  lts_project_write(project, "lesson/a b.h", "#define ONE 1\n");
  lts_project_write(project, "lesson/two.c",
                    "#ifndef TWO\n#define TWO 2\n#endif\nint two(void) { return TWO; }\n");
  lts_project_run(project, "ltoscope lesson ./lesson; rm -r lesson\n"
                           "cp -a $XDG_DATA_HOME/ltoscope/exercises/lesson-*/. .\n"
                           "ltoscope build");
  return project;
}

/* Builds after the edit. `expected` has the program's exit status, and the objects written. */
static void assert_build(const LtsProject *project, const char *edit, const char *expected) {
  g_autofree char *outcome =
      lts_project_read(project,
                       "touch -d 2001-01-01 *.o; %s\nltoscope build -o out >/dev/null\n"
                       "status=0; ./out || status=$?\n"
                       "echo $status $(find *.o -newermt 2002-01-01)",
                       edit);
  g_assert_cmpstr(outcome, ==, expected);
}

static void test_what_changed_is_compiled(void) {
  g_autoptr(LtsProject) project = make_playground();
  assert_build(project, "touch main.c", "3");
  assert_build(project, "sed -i s/1/5/ 'a b.h'; touch -d 2000-01-01 'a b.h'", "7 main.o");
  assert_build(project, "sed -i 's/^Compile=/&-DTWO=4/' playground.ini", "9 main.o two.o");
  assert_build(project, "rm two.c; echo 'extern \"C\" int two() { return 20; }' >other.cpp",
               "25 other.o");
  /* An object that somebody else has written is not taken for the source's. */
  assert_build(project,
               "sed -i s/20/30/ other.cpp; ./compile; sed -i s/30/20/ other.cpp\n"
               "touch -d 2001-01-01 *.o",
               "25 other.o");
  lts_project_run(project, "ltoscope verify");

  const char *first = "#define ONE 1\n";
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autofree char *md5 = g_compute_checksum_for_string(G_CHECKSUM_MD5, first, -1);
  g_autoptr(GBytes) version = lts_version_recall(cache, md5);
  g_assert_cmpmem(g_bytes_get_data(version, NULL), g_bytes_get_size(version), first, strlen(first));
}

static void test_mistakes_and_strangers_build_nothing(void) {
  static const char *const cases[][2] = {
      {"echo 'int x = y;' >>two.c", "two.c:5:9: error"},
      {"sed -i 's/^Compile=/&\"-DX/' playground.ini", "not closed"},
      {"sed -i 's/^Compile=/&-fsyntax-only/' playground.ini", "does not write main.o"},
      {"cp two.c two.cpp", "“two.c” and “two.cpp” would compile to one object"},
      {"echo nonsense >>playground.ini", "playground.ini: "},
      {"sed -i 's/^Owner=.*/Owner=other/; s/^Compile=/&-save-temps/' playground.ini", "--trust"},
  };
  g_autoptr(LtsProject) project = make_playground();
  lts_project_run(project, "mkdir kept; cp two.c playground.ini kept");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    lts_project_run(project, "rm -f two.cpp; cp kept/* .; %s", cases[i][0]);
    g_autofree char *message = lts_project_fail(project, 1, "ltoscope build");
    lts_assert_contains(message, cases[i][1]);
  }
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "2");
  lts_project_run(project, "test ! -e main.i; ltoscope build --trust; test -e main.i");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compile/what-changed-is-compiled", test_what_changed_is_compiled);
  g_test_add_func("/compile/mistakes-and-strangers-build-nothing",
                  test_mistakes_and_strangers_build_nothing);
  return g_test_run();
}
