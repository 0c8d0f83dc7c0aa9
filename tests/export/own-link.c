#include "tests/support/project.h"

/* `step` is small enough to import and to inline, unless a flag says otherwise. */
static LtsProject *record(const char *compiler, const char *linker) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "step.c",
                    "int puts(const char *);\n"
                    "int step(int n) { while (n--) puts(n % 3 ? \"a\" : \"b\"); return n + 1; }\n");
  lts_project_write(
      project, "main.c",
      "int step(int);\nint main(int n, char **v) { return step(n) + step(n + 2); }\n");
  lts_project_run(project,
                  "%s -O2 -flto=thin -c main.c step.c\n"
                  "ltoscope record -- %s -O2 -flto=thin -fuse-ld=%s main.o $PWD/step.o -o $PWD/app "
                  "-Wl,-Map,$PWD/map\n"
                  "rm app map; ltoscope build --set inline-threshold=0 --set lto-O=3",
                  compiler, compiler, linker);
  return project;
}

/* What verify reports has to be what the user gets from the flags, and it must write nothing. */
static void assert_confirmed(const LtsProject *project, const char *compiler, const char *linker,
                             const char *version) {
  g_autoptr(JsonNode) result =
      lts_project_read_json(project, "mv step.o kept; ltoscope verify --json");
  JsonObject *own = json_object_get_object_member(json_node_get_object(result), "own_linker");
  lts_assert_contains(json_object_get_string_member(own, "version"), version);
  g_autofree char *text =
      lts_project_read(project,
                       "test ! -e app; test ! -e map; mv kept step.o\n"
                       "%s -O2 -flto=thin -fuse-ld=%s main.o step.o -o app $(ltoscope flags)\n"
                       "llvm-objdump -d app | grep -c 'call.*<step>' >/dev/null; llvm-size app | "
                       "awk 'NR == 2 {print $1}'",
                       compiler, linker);
  g_assert_cmpint(json_object_get_int_member(own, "text_bytes"), ==,
                  g_ascii_strtoll(text, NULL, 10));
}

static void test_another_lld_links_the_run(void) {
  g_autoptr(LtsProject) project = record("clang-19", "lld");
  assert_confirmed(project, "clang-19", "lld", "LLD 19");
}

static void test_gold_gets_the_plugins_spellings(void) {
  g_autoptr(LtsProject) project = record("clang-19", "gold");
  g_autofree char *flags = lts_project_read(project, "ltoscope flags; ltoscope flags --lld");
  g_assert_cmpstr(flags, ==,
                  "-Wl,-plugin-opt=-inline-threshold=0 -Wl,-plugin-opt=O3\n"
                  "-fuse-ld=lld -Wl,-mllvm=-inline-threshold=0 -Wl,--lto-O3");
  assert_confirmed(project, "clang-19", "gold", "gold");
}

static void test_gnu_ld_gives_way_to_lld_only_for_icf(void) {
  g_autoptr(LtsProject) project = record("clang-19", "bfd");
  assert_confirmed(project, "clang-19", "bfd", "GNU ld");
  g_autofree char *flags =
      lts_project_read(project, "ltoscope build --set icf=safe >&2; ltoscope flags");
  lts_assert_contains(flags, "-fuse-ld=lld ");
}

static void test_a_cmake_project_of_clang_19_gets_the_sizes_that_it_was_promised(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "half.c", "int half(int n) { return n / 2; }\n");
  lts_project_write(project, "tool.c",
                    "int half(int);\nint main(int n, char **v) { return half(n); }\n");
  lts_project_write(
      project, "CMakeLists.txt",
      "cmake_minimum_required(VERSION 3.16)\nproject(p C)\ninclude(flags.cmake OPTIONAL)\n"
      "add_library(half SHARED half.c)\nlink_libraries(half)\n"
      "add_executable(one tool.c)\nadd_executable(two tool.c)\n");
  g_autoptr(JsonNode) result = lts_project_read_json(
      project,
      "CC=clang-19 CFLAGS='-O2 -flto=thin' LDFLAGS=-fuse-ld=lld cmake -G Ninja -B build >&2\n"
      "ltoscope record --all -- cmake --build build >&2\n"
      "ltoscope tune --json --sweep gc-sections=on --goal size --rounds 2 --bench '{one} && "
      "{two}'");
  JsonObject *root = json_node_get_object(result);
  JsonObject *own = json_object_get_object_member(root, "own_linker");
  g_assert_true(json_object_get_boolean_member(own, "confirmed"));
  JsonObject *point = json_array_get_object_element(json_object_get_array_member(own, "points"), 0);
  g_autofree char *bytes = lts_project_read(
      project,
      "ltoscope flags %d --for cmake >flags.cmake; cmake -B build >&2; cmake --build build >&2\n"
      "llvm-size -t build/{one,two,libhalf.so} | awk 'END {print $1 + $2}'",
      (int)json_object_get_int_member(point, "run"));
  g_assert_cmpint(json_object_get_int_member(point, "bytes"), ==, g_ascii_strtoll(bytes, NULL, 10));
}

/* The benchmark stands for a gain that only lld 22 has. */
static void test_tune_recommends_only_what_the_own_linker_confirms(void) {
  g_autoptr(LtsProject) project = record("clang-19", "lld");
  g_autofree char *text = lts_project_read(project, "ltoscope tune --sweep gc-sections=on");
  lts_assert_contains(text, "It confirms the recommended setting.");
  g_autofree char *refusal = lts_project_read(
      project, "ltoscope tune --sweep gc-sections=on --rounds 2 --score printed --bench 'if grep "
               "-q \"LLD 19\" {}; then echo $((90000 - $(wc -c <{}))); else wc -c <{}; fi'");
  lts_assert_contains(refusal, "Keep the starting point");
  lts_assert_contains(refusal, "through your own linker, it does not beat the starting point");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/own-link/another-lld-links-the-run", test_another_lld_links_the_run);
  g_test_add_func("/own-link/gold-gets-the-plugins-spellings",
                  test_gold_gets_the_plugins_spellings);
  g_test_add_func("/own-link/gnu-ld-gives-way-to-lld-only-for-icf",
                  test_gnu_ld_gives_way_to_lld_only_for_icf);
  g_test_add_func("/own-link/a-cmake-project-of-clang-19-gets-the-sizes-that-it-was-promised",
                  test_a_cmake_project_of_clang_19_gets_the_sizes_that_it_was_promised);
  g_test_add_func("/own-link/tune-recommends-only-what-the-own-linker-confirms",
                  test_tune_recommends_only_what_the_own_linker_confirms);
  return g_test_run();
}
