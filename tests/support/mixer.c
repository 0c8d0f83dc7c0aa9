#include "tests/support/mixer.h"

#include "core/base/files.h"
#include "core/formats/elf.h"

void lts_mixer_write(const LtsProject *project) {
  lts_project_write(project, "main.c",
                    "#include <stdio.h>\n"
                    "unsigned step(unsigned), stir(unsigned);\n"
                    "int main(int argc, char **argv) {\n"
                    "  unsigned x = argc;\n"
                    "  for (int i = 0; i < 1000; i++) x = stir(step(x)) + stir(i);\n"
                    "  printf(\"%u\\n\", x);\n"
                    "}\n");
  lts_project_write(project, "step.c",
                    "static volatile unsigned salt = 7;\n"
                    "unsigned step(unsigned x) {\n"
                    "  x ^= x << 13; x ^= x >> 17; x ^= x << 5;\n"
                    "  return x + salt;\n"
                    "}\n");
  lts_project_write(project, "stir.c",
                    "#define TURN(n) x = (x ^ x >> n) * 40503u + n;\n"
                    "#define FOUR(n) TURN(n) TURN(n + 1) TURN(n + 2) TURN(n + 3)\n"
                    "unsigned stir(unsigned x) {\n"
                    "  FOUR(1) FOUR(5) FOUR(9) FOUR(13) FOUR(17)\n"
                    "  return x;\n"
                    "}\n");
  lts_project_write(project, "spare.c", "int spare(int x) { return x * x * x / 77; }\n");
}

LtsProject *lts_mixer_record(const char *link_flags) {
  LtsProject *project = lts_project_new();
  lts_mixer_write(project);
  lts_project_run(project,
                  "clang -O2 -flto=thin -c main.c step.c stir.c; clang -O2 -c spare.c\n"
                  "echo 'clang -O2 -flto=thin -fuse-ld=lld *.o -o mixer %s \"$@\"' >link\n"
                  "chmod +x link; ltoscope record --skip-link -- $(sed 's/\"$@\"//' link)",
                  link_flags);
  return project;
}

static GBytes *load(const LtsProject *project, const char *name) {
  g_autofree char *path = lts_project_dup_path(project, name);
  g_autoptr(GError) error = NULL;
  GBytes *bytes = lts_file_map(path, &error);
  g_assert_no_error(error);
  return bytes;
}

char *lts_project_dup_difference(const LtsProject *project, const char *ours, const char *theirs) {
  g_autoptr(GBytes) our_bytes = load(project, ours);
  g_autoptr(GBytes) their_bytes = load(project, theirs);
  return lts_elf_dup_difference(our_bytes, their_bytes);
}

void lts_assert_same_code(const LtsProject *project, const char *ours, const char *theirs) {
  g_autofree char *difference = lts_project_dup_difference(project, ours, theirs);
  g_assert_cmpstr(difference, ==, NULL);
}

void lts_assert_other_code(const LtsProject *project, const char *ours, const char *theirs) {
  g_autofree char *difference = lts_project_dup_difference(project, ours, theirs);
  g_assert_nonnull(difference);
}

void lts_assert_json(const LtsProject *project, const char *file, const char *expression,
                     const char *expected) {
  g_autofree char *sql = g_strdup_printf(
      "SELECT %s FROM (SELECT CAST(readfile('%s') AS TEXT) AS j)", expression, file);
  lts_project_assert_query(project, sql, expected);
}
