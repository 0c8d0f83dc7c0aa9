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

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/project/a-run-covers-every-link", test_a_run_covers_every_link);
  g_test_add_func("/project/a-gate-names-the-link-that-grew", test_a_gate_names_the_link_that_grew);
  return g_test_run();
}
