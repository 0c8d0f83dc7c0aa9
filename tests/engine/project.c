#include "tests/support/project.h"

#define FLAGS "-O2 -flto=thin -fPIC"

/* A library, and two tools that share an object. */
static LtsProject *write_sources(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(
      project, "shape.c",
      "int area(int side) { return side * side; }\n"
      "__attribute__((visibility(\"hidden\"), used)) int spare(int x) { return x * 77; }\n");
  lts_project_write(project, "note.c",
                    "int puts(const char *);\n"
                    "__attribute__((noinline)) int note(void) { return puts(\"done\"); }\n");
  lts_project_write(project, "one.c",
                    "int area(int), note(void);\n"
                    "int main(void) { note(); return area(3) != 9; }\n");
  lts_project_write(project, "two.c",
                    "int area(int), note(void);\n"
                    "int second(void) { return area(2); }\n"
                    "int main(void) { note(); return second() != 4; }\n");
  lts_project_write(
      project, "Makefile",
      "CC = clang\nCFLAGS = " FLAGS "\nLINK = clang " FLAGS " -fuse-ld=lld\n"
      "all: one two\n"
      "libshape.so: shape.o\n\t$(LINK) -shared $^ -o $@\n"
      "libnote.a: note.o\n\tllvm-ar rcs $@ $^\n"
      "one: one.o libnote.a libshape.so\n\t$(LINK) one.o libnote.a ./libshape.so -o $@\n"
      "two: two.o libnote.a libshape.so\n\t$(LINK) -Wl,--icf=safe two.o libnote.a -L. -lshape"
      " -Wl,--disable-new-dtags,-rpath,$(CURDIR) -o $@\n");
  return project;
}

static LtsProject *record(void) {
  LtsProject *project = write_sources();
  /* Two of the links are up to date by then. */
  lts_project_run(project, "make one; ltoscope record --all -- make; ltoscope build");
  return project;
}

static void test_a_run_covers_every_link(void) {
  g_autoptr(LtsProject) project = record();
  lts_project_run(
      project,
      "ltoscope build --set gc-sections=on -o out; out/one; ltoscope verify 1; ltoscope plan");
  lts_project_assert_query(
      project,
      "SELECT run, link, trim(replace(settings, 'lto-O=2', '')) FROM targets ORDER BY 1, 2",
      "1|libshape.so|\n1|one|\n1|two|icf=safe\n2|libshape.so|gc-sections=true\n"
      "2|one|gc-sections=true\n2|two|gc-sections=true icf=safe");
  lts_project_assert_query(project,
                           "SELECT id, text_bytes + data_bytes + bss_bytes ="
                           " (SELECT sum(bytes) FROM sizes WHERE run = id) FROM runs",
                           "1|1\n2|1");
  lts_project_assert_query(
      project,
      "SELECT link, reused FROM backends WHERE run = 1 AND module LIKE '%note%' ORDER BY 1",
      "one|0\ntwo|1");
  lts_project_run(project, "ltoscope build --target two -o copy; cmp copy two");
  g_autofree char *flags = lts_project_read(project, "ltoscope flags 2 --for cmake");
  g_assert_cmpstr(flags, ==, "add_link_options(-Wl,--lto-O2 -Wl,--gc-sections)");
  g_autofree char *answer = lts_project_read(project, "ltoscope why second --run 1 --quick");
  lts_assert_contains(answer, "two.o");
  g_autofree char *doubt = lts_project_fail(project, 2, "ltoscope why main --run 1");
  lts_assert_contains(doubt, "--target and one of:\n  one\n  two");
  g_autofree char *unknown = lts_project_fail(project, 1, "ltoscope show --target three");
  lts_assert_contains(unknown, "libshape.so");
  lts_project_run(project, "ltoscope delete 1 3");
  lts_project_assert_query(project, "SELECT DISTINCT run FROM modules", "2");
}

static void test_a_gate_names_the_link_that_grew(void) {
  g_autoptr(LtsProject) project = record();
  lts_project_run(project, "echo 'const char table[9000] = {1};' >>shape.c; touch -d '+2 seconds' "
                           "shape.c; ltoscope build -- make; ./one");
  g_autofree char *complaint =
      lts_project_fail(project, 1, "ltoscope compare 1 2 --fail-over text=1");
  lts_assert_contains(complaint, "libshape.so: text is over its limit");
  g_assert_null(strstr(complaint, "one:"));
  lts_project_run(project, "ltoscope compare 1 2 --target one --fail-over text=1");
  g_autoptr(JsonNode) change = lts_project_read_json(project, "ltoscope compare 1 2 --json");
  JsonObject *total = json_object_get_object_member(json_node_get_object(change), "total");
  g_assert_cmpint(json_object_get_int_member(total, "text_change"), >=, 9000);
}

/* The score is the size of the library that each tool really loads. */
static void test_tools_are_measured_with_the_candidates_library(void) {
  g_autoptr(LtsProject) project = record();
  lts_project_run(project, "ltoscope build --set gc-sections=on -o out; ltoscope tune --score "
                           "printed --rounds 2 --sweep gc-sections=on --bench"
                           " '{one} && {two} && ldd {one} \"{two}\" | grep -o \"/[^ "
                           "]*libshape.so\" | xargs cat | wc -c' >result");
  g_autofree char *expected = lts_project_read(
      project, "cat libshape.so libshape.so | wc -c; cat out/libshape.so out/libshape.so | wc -c");
  lts_project_assert_query(project, "SELECT DISTINCT CAST(score AS INTEGER) FROM trials", expected);
  lts_project_run(project, "grep -q 'Use gc-sections=true' result");
  g_autofree char *doubt = lts_project_fail(project, 2, "ltoscope tune --bench '{}'");
  lts_assert_contains(doubt, "{one}\n  {two}");
}

/* The user's own build with the saved profile has to be the program that was measured. */
static void test_pgo_is_the_users_own_and_leaves_their_folder_alone(void) {
  g_autoptr(LtsProject) project = record();
  g_autoptr(JsonNode) result =
      lts_project_read_json(project, "list() { find . -type f ! -name '*.ltoscope*' -printf '%%p "
                                     "%%T@\\n' | sort; }; list >../before\n"
                                     "ltoscope tune --json --rounds 2 --sweep icf=safe --bench "
                                     "'{one} && {two}' --save-profile ../profile -- make\n"
                                     "list | cmp - ../before");
  JsonObject *root = json_node_get_object(result);
  g_assert_cmpint(
      json_object_get_int_member(json_object_get_object_member(root, "pgo"), "profiled_modules"),
      ==, 4);
  g_autofree char *bytes = lts_project_read(
      project,
      "llvm-profdata show --function=area --counts ../profile | grep -F 'Block counts: [2]' >&2\n"
      "make -B CFLAGS='" FLAGS " -fprofile-use=../profile' >&2\n"
      "llvm-size -t one two libshape.so | awk 'END {print $1 + $2}'");
  lts_project_assert_query(project, "SELECT bytes FROM trials WHERE settings = 'PGO'", bytes);
}

static void test_pgo_says_how_where_it_cannot(void) {
  g_autoptr(LtsProject) project = record();
  g_autofree char *text =
      lts_project_read(project, "ltoscope tune --target one --rounds 2 --sweep icf=safe --bench "
                                "'{}' --pgo -- touch ran; test ! -e ran");
  lts_assert_contains(text, "PGO is worth trying. Build everything with -fprofile-generate");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/project/a-run-covers-every-link", test_a_run_covers_every_link);
  g_test_add_func("/project/a-gate-names-the-link-that-grew", test_a_gate_names_the_link_that_grew);
  g_test_add_func("/project/tools-are-measured-with-the-candidates-library",
                  test_tools_are_measured_with_the_candidates_library);
  g_test_add_func("/project/pgo-is-the-users-own-and-leaves-their-folder-alone",
                  test_pgo_is_the_users_own_and_leaves_their_folder_alone);
  g_test_add_func("/project/pgo-says-how-where-it-cannot", test_pgo_says_how_where_it_cannot);
  return g_test_run();
}
