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

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/own-link/another-lld-links-the-run", test_another_lld_links_the_run);
  g_test_add_func("/own-link/gold-gets-the-plugins-spellings",
                  test_gold_gets_the_plugins_spellings);
  g_test_add_func("/own-link/gnu-ld-gives-way-to-lld-only-for-icf",
                  test_gnu_ld_gives_way_to_lld_only_for_icf);
  return g_test_run();
}
