/* What is compiled again, and the reason that is given. */
#include "tests/support/project.h"

#define LATEST "run = (SELECT max(id) FROM runs)"

/* main.c imports small() and limit from lib.c, but not large(). other.c has no part in it. */
static LtsProject *build_project(const char *flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(
      project, "main.c",
      "int small(int), large(int), other(int); extern int limit;\n"
      "int main(int n, char **v) { return small(n) + large(n) + other(n) + limit; }\n");
  lts_project_write(project, "lib.c",
                    "int limit = 5;\n"
                    "__attribute__((noinline)) static int helper(int x) { return x * x; }\n"
                    "int small(int x) { return helper(x) + 1; }\n"
                    "__attribute__((noinline)) int large(int x) { return x * 1000; }\n");
  lts_project_write(project, "other.c",
                    "__attribute__((noinline)) int other(int x) { return -x; }\n");
  lts_project_run(
      project,
      "echo 'clang -O2 -flto=thin %s -c *.c' >compile; sh compile\n"
      "ltoscope record -- clang -O2 -flto=thin %s -fuse-ld=lld main.o lib.o other.o -o app\n"
      "ltoscope build",
      flags, flags);
  return project;
}

/* `plan` has to say beforehand what `build` then does. */
static void assert_rebuilt(const LtsProject *project, const char *edit, const char *options,
                           const char *expected) {
  g_autofree char *planned =
      lts_project_read(project,
                       "%s; sh compile; ltoscope plan --json %s >plan.json; ltoscope build %s >&2; "
                       "ltoscope verify >&2\n"
                       "sqlite3 :memory: \"SELECT value ->> 'module', value ->> 'reason'"
                       " FROM json_each(readfile('plan.json'), '$.rebuilt') ORDER BY 1\"",
                       edit, options, options);
  g_assert_cmpstr(planned, ==, expected);
  lts_project_assert_query(
      project, "SELECT module, reason FROM backends WHERE NOT reused AND " LATEST " ORDER BY 1",
      expected);
}

static void test_an_edit_reaches_only_importers_of_what_changed(void) {
  g_autoptr(LtsProject) project = build_project("");
  assert_rebuilt(project, "true", "", "");
  assert_rebuilt(project, "sed -i s/1000/2000/ lib.c", "", "lib.o|own bitcode changed");
  assert_rebuilt(project, "sed -i 's/+ 1;/+ 2;/' lib.c", "",
                 "lib.o|own bitcode changed\nmain.o|imported function changed: small");
  assert_rebuilt(project, "sed -i 's/= 5/= 6/' lib.c", "",
                 "lib.o|own bitcode changed\nmain.o|imported variable changed: limit");
  assert_rebuilt(project,
                 "sed -i 's/{ return -x/{ extern int limit; limit = x; return -x/' other.c", "",
                 "lib.o|global result changed: no longer read-only: limit\n"
                 "main.o|global result changed: no longer read-only: limit\n"
                 "other.o|own bitcode changed");
}

static void test_a_knob_rebuilds_by_its_effect(void) {
  g_autoptr(LtsProject) project = build_project("");
  assert_rebuilt(project, "true", "--set import-instr-limit=90", "");
  assert_rebuilt(project, "true", "--set import-instr-limit=0",
                 "lib.o|exports changed: -helper\nmain.o|imports changed: -small");
  assert_rebuilt(project, "true", "", "");
  assert_rebuilt(project, "true", "--set inline-threshold=230",
                 "lib.o|setting changed: inline-threshold unset → 230\n"
                 "main.o|setting changed: inline-threshold unset → 230\n"
                 "other.o|setting changed: inline-threshold unset → 230");
  lts_project_assert_query(project, "SELECT sum(codegen_skipped) FROM backends WHERE " LATEST, "3");
  assert_rebuilt(project, "true", "--set gc-sections=on", "");
}

static void test_a_source_checksum_is_brought_up_to_date(void) {
  g_autoptr(LtsProject) project = build_project("-g");
  lts_project_run(project,
                  "sed -i s/1000/2000/ lib.c; sh compile; ltoscope build; ltoscope verify");
  lts_project_assert_query(project,
                           "SELECT reason LIKE '%checksum%' FROM backends"
                           " WHERE module = 'main.o' AND " LATEST,
                           "1");
  assert_rebuilt(project, "sed -i '2i\\\\' lib.c", "",
                 "lib.o|own bitcode changed\nmain.o|imported function changed: small");
}

/* Two files with one checksum: the importer's line table cannot be patched by value. */
static void test_a_twins_checksum_is_left_alone(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "int a(int), b(int); int main(int n, char **v) { return a(n) + b(n); }\n");
  lts_project_write(project, "a.c", "int F(int x) { return x * x + K; }\n");
  lts_project_run(
      project,
      "cp a.c b.c; cc='clang -O2 -g -flto=thin'\n"
      "$cc -c main.c; $cc -DF=a -DK=1 -c a.c; $cc -DF=b -DK=2 -c b.c\n"
      "ltoscope record -- $cc -fuse-ld=lld main.o a.o b.o -o app; ltoscope build\n"
      "echo '/* edited */' >>a.c; $cc -DF=a -DK=1 -c a.c; ltoscope build; ltoscope verify");
  lts_project_assert_query(project, "SELECT module FROM backends WHERE reused AND " LATEST, "b.o");
}

/* main.c imports name() and kind() with their strings, which come after those of greet(). */
static LtsProject *build_with_strings(const char *flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(
      project, "main.c",
      "#include <stdio.h>\n"
      "const char *name(void), *kind(int); void greet(void);\n"
      "int main(int n, char **v) { greet(); return printf(\"%s %s\", name(), kind(n)); }\n");
  lts_project_write(project, "lib.c",
                    "#include <stdio.h>\n"
                    "__attribute__((noinline)) void greet(void) { puts(\"0\"); /* more */ }\n"
                    "const char *name(void) { return \"one\"; }\n"
                    "const char *kind(int n) { return n > 1 ? \"two\" : \"six\"; }\n");
  lts_project_run(project,
                  "echo 'clang -O2 -flto=thin %s -c *.c' >compile; sh compile\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o lib.o -o app\n"
                  "ltoscope build",
                  flags);
  return project;
}

static void assert_objects_equal_cold_ones(const LtsProject *project) {
  lts_project_run(project,
                  "rm -rf warm cold cold.cache; ltoscope export objects warm\n"
                  "cp project.ltoscope cold.ltoscope; export XDG_CACHE_HOME=$PWD/cold.cache\n"
                  "ltoscope build -w cold.ltoscope; ltoscope export objects -w cold.ltoscope cold\n"
                  "diff -r warm cold");
}

static void test_renumbered_strings_are_renamed(gconstpointer flags) {
  g_autoptr(LtsProject) project = build_with_strings(flags);
  lts_project_run(
      project,
      "sed -i 's|/. more|puts(\"a\"); &|' lib.c; sh compile; ltoscope build; ltoscope verify");
  lts_project_assert_query(
      project, "SELECT reason LIKE '%literals%' FROM backends WHERE module = 'main.o' AND " LATEST,
      "1");
  assert_objects_equal_cold_ones(project);
  /* The names grow longer, and their endings sort in another way in the string table. */
  assert_rebuilt(
      project, "for s in b c d e f g h i; do sed -i \"s|/. more|puts(\\\"$s\\\"); &|\" lib.c; done",
      "", "lib.o|own bitcode changed");
  assert_objects_equal_cold_ones(project);
}

static void test_a_string_is_known_by_what_it_holds(void) {
  g_autoptr(LtsProject) project = build_with_strings("");
  assert_rebuilt(project, "sed -i 's|/. more|puts(\"a\"); &|; s/one/ten/' lib.c", "",
                 "lib.o|own bitcode changed\nmain.o|imported function changed: name");
  /* The same strings in the same order, but kind() now chooses the other way. */
  assert_rebuilt(project, "sed -i 's|/. more|puts(\"b\"); &|; s/n > 1/n <= 1/' lib.c", "",
                 "lib.o|own bitcode changed\nmain.o|imported function changed: kind");
  assert_rebuilt(project, "sed -i 's|return \"ten|puts(\"c\"); &|' lib.c", "",
                 "lib.o|own bitcode changed\nmain.o|imported function changed: name");
  lts_project_run(project, "ltoscope build -o app; ./app >out || true; grep -q 'ten two' out");
}

/* LLVM adds up x, y and z in the order of their strings' names, in which 10 comes before 9. */
static void test_strings_that_change_places_are_compiled_again(void) {
  g_autoptr(LtsProject) project = build_with_strings("");
  lts_project_write(project, "main.c",
                    "void work(char *, long); int main(int n, char **v) { work(*v, n); }\n");
  lts_project_write(
      project, "lib.c",
      "int puts(const char *); long pathconf(const char *, int);\n"
      "__attribute__((noinline)) void greet(void) { puts(\"0\"); /* more */ }\n"
      "void work(char *p, long n) {\n"
      "  long x = pathconf(\"x\", 0), y = pathconf(\"y\", 0), z = pathconf(\"z\", 0);\n"
      "  for (long i = 0; i < n; i++) { *p = 1; p += x; p += y; p += z; }\n"
      "}\n");
  lts_project_run(project, "sh compile; ltoscope build");
  assert_rebuilt(project, "sed -i 's|/. more|puts(\"1\"); &|' lib.c", "",
                 "lib.o|own bitcode changed");
  assert_rebuilt(
      project, "for s in 2 3 4 5 6 7 8; do sed -i \"s|/. more|puts(\\\"$s\\\"); &|\" lib.c; done",
      "",
      "lib.o|own bitcode changed\nmain.o|imported names changed, and its code may depend on them");
}

/* Each file's first string is `.str.llvm.N`, so here the order is that of lld's module hashes. */
static void test_names_that_differ_in_digits_keep_llds_order(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "long x(void), y(void), z(void);\n"
                    "int main(int n, char **v) {\n"
                    "  char *p = *v; long a = x(), b = y(), c = z();\n"
                    "  for (long i = 0; i < n; i++) { *p = 1; p += a; p += b; p += c; }\n"
                    "}\n");
  lts_project_run(
      project,
      "for f in x y z; do\n"
      "  echo \"long pathconf(const char *, int); long $f(void) { return pathconf(\\\"$f\\\", 0); "
      "}\" >$f.c\n"
      "done\n"
      "clang -O2 -flto=thin -c *.c\n"
      "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o x.o y.o z.o -o app\n"
      "for n in 1 2 3 4 5 6 7 8; do\n"
      "  echo \"int x$n;\" >>x.c; echo \"int z$n;\" >>z.c; clang -O2 -flto=thin -c x.c z.c\n"
      "  ltoscope build; ltoscope verify\n"
      "done");
  assert_objects_equal_cold_ones(project);
  lts_project_assert_query(project, "SELECT count(*) > 0 FROM backends WHERE module = 'main.o' AND reason LIKE 'imported names changed%'", "1");
}

static void test_a_new_call_in_an_import_is_named_as_the_reason(void) {
  g_autoptr(LtsProject) project = build_project("");
  assert_rebuilt(project, "sed -i 's/+ 1;/+ other(x);/; 1i int other(int);' lib.c", "",
                 "lib.o|own bitcode changed\nmain.o|imported function changed: small");
}

static void test_reused_backends_keep_their_decisions(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_project_run(project, "ltoscope build");
  lts_project_assert_query(project,
                           "SELECT run, caller, callee FROM inlines WHERE inlined ORDER BY run",
                           "1|main|small\n2|main|small");
  lts_project_assert_query(project, "SELECT count(*) FROM phases WHERE run = 2 AND module NOT NULL",
                           "0");
}

static void test_a_damaged_cache_is_rebuilt(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_project_run(project,
                  "ltoscope build -o before\n"
                  "find $XDG_CACHE_HOME -type f -size +0 -print0 | while read -rd '' file; do\n"
                  "  chmod u+w \"$file\"; printf X | dd of=\"$file\" seek=9 bs=1 conv=notrunc\n"
                  "done\n"
                  "ltoscope build -o after; cmp before after");
  lts_project_assert_query(project, "SELECT DISTINCT reused, reason FROM backends WHERE " LATEST,
                           "0|not in the cache");
}

static void test_a_file_that_an_option_names_is_in_the_key(void) {
  g_autoptr(LtsProject) project = build_project("-g");
  lts_project_run(project,
                  "printf 'main:10:1\\n 1: 10\\n' >samples\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o lib.o other.o"
                  " -Wl,--lto-sample-profile=samples -o app; ltoscope build\n"
                  "printf 'main:20:1\\n 1: 20\\n' >samples; ltoscope build; ltoscope verify");
  lts_project_assert_query(project, "SELECT DISTINCT reused, reason FROM backends WHERE " LATEST,
                           "0|setting changed: a link option, or its file");
}

static void test_two_builds_share_the_cache(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_project_run(project,
                  "rm -r $XDG_CACHE_HOME; cp project.ltoscope second.ltoscope\n"
                  "ltoscope build -o one & ltoscope build -w second.ltoscope -o two; wait $!\n"
                  "cmp one two; ltoscope verify");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/reuse/an-edit-reaches-only-importers-of-what-changed",
                  test_an_edit_reaches_only_importers_of_what_changed);
  g_test_add_func("/engine/reuse/a-knob-rebuilds-by-its-effect",
                  test_a_knob_rebuilds_by_its_effect);
  g_test_add_func("/engine/reuse/a-source-checksum-is-brought-up-to-date",
                  test_a_source_checksum_is_brought_up_to_date);
  g_test_add_func("/engine/reuse/a-twins-checksum-is-left-alone",
                  test_a_twins_checksum_is_left_alone);
  g_test_add_data_func("/engine/reuse/renumbered-strings-are-renamed", "",
                       test_renumbered_strings_are_renamed);
  g_test_add_data_func("/engine/reuse/renumbered-strings-are-renamed-with-debug-info", "-g",
                       test_renumbered_strings_are_renamed);
  g_test_add_func("/engine/reuse/a-string-is-known-by-what-it-holds",
                  test_a_string_is_known_by_what_it_holds);
  g_test_add_func("/engine/reuse/strings-that-change-places-are-compiled-again",
                  test_strings_that_change_places_are_compiled_again);
  g_test_add_func("/engine/reuse/names-that-differ-in-digits-keep-llds-order",
                  test_names_that_differ_in_digits_keep_llds_order);
  g_test_add_func("/engine/reuse/a-new-call-in-an-import-is-named-as-the-reason",
                  test_a_new_call_in_an_import_is_named_as_the_reason);
  g_test_add_func("/engine/reuse/reused-backends-keep-their-decisions",
                  test_reused_backends_keep_their_decisions);
  g_test_add_func("/engine/reuse/a-damaged-cache-is-rebuilt", test_a_damaged_cache_is_rebuilt);
  g_test_add_func("/engine/reuse/a-file-that-an-option-names-is-in-the-key",
                  test_a_file_that_an_option_names_is_in_the_key);
  g_test_add_func("/engine/reuse/two-builds-share-the-cache", test_two_builds_share_the_cache);
  return g_test_run();
}
