/* What is compiled again, and the reason that is given. */
#include "tests/support/rebuilds.h"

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

static void test_an_edit_reaches_only_importers_of_what_changed(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_assert_rebuilt(project, "true", "", "");
  lts_assert_rebuilt(project, "sed -i s/1000/2000/ lib.c", "", "lib.o|own bitcode changed");
  lts_assert_rebuilt(project, "sed -i 's/+ 1;/+ 2;/' lib.c", "",
                     "lib.o|own bitcode changed\nmain.o|imported function changed: small");
  lts_assert_rebuilt(project, "sed -i 's/= 5/= 6/' lib.c", "",
                     "lib.o|own bitcode changed\nmain.o|imported variable changed: limit");
  lts_assert_rebuilt(project,
                     "sed -i 's/{ return -x/{ extern int limit; limit = x; return -x/' other.c", "",
                     "lib.o|global result changed: no longer read-only: limit\n"
                     "main.o|global result changed: no longer read-only: limit\n"
                     "other.o|own bitcode changed");
}

static void test_a_knob_rebuilds_by_its_effect(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_assert_rebuilt(project, "true", "--set import-instr-limit=90", "");
  lts_assert_rebuilt(project, "true", "--set import-instr-limit=0",
                     "lib.o|exports changed: -helper\nmain.o|imports changed: -small");
  lts_assert_rebuilt(project, "true", "", "");
  lts_assert_rebuilt(project, "true", "--set inline-threshold=230", "");
  lts_assert_rebuilt(project, "true", "--set gc-sections=on", "");
}

static void test_a_source_checksum_is_brought_up_to_date(void) {
  g_autoptr(LtsProject) project = build_project("-g");
  lts_project_run(project,
                  "sed -i s/1000/2000/ lib.c; sh compile; ltoscope build; ltoscope verify");
  lts_project_assert_query(project,
                           "SELECT reason LIKE '%checksum%' FROM backends"
                           " WHERE module = 'main.o' AND " LTS_IN_LATEST_RUN,
                           "1");
  lts_assert_rebuilt(project, "sed -i '2i\\\\' lib.c", "",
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
  lts_project_assert_query(
      project, "SELECT module FROM backends WHERE reused AND " LTS_IN_LATEST_RUN, "b.o");
}

static void test_a_new_call_in_an_import_is_named_as_the_reason(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_assert_rebuilt(project, "sed -i 's/+ 1;/+ other(x);/; 1i int other(int);' lib.c", "",
                     "lib.o|own bitcode changed\nmain.o|imported function changed: small");
}

static void test_a_reason_is_against_the_version_that_was_gone_back_to(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_project_run(project, "sed -i 's/+ 1;/+ 2;/' lib.c; sh compile; ltoscope build");
  lts_assert_rebuilt(project, "sed -i 's/+ 2;/+ 1;/' lib.c", "", "");
  lts_assert_rebuilt(project, "sed -i 's/= 5/= 6/' lib.c", "",
                     "lib.o|own bitcode changed\nmain.o|imported variable changed: limit");
}

static void test_a_checksum_that_cannot_be_patched_is_the_reason(void) {
  g_autoptr(LtsProject) project = build_project("-g -gsplit-dwarf");
  lts_assert_rebuilt(
      project, "sed -i s/1000/2000/ lib.c", "",
      "lib.o|own bitcode changed\nmain.o|a source checksum changed in its debug info");
}

static void test_no_import_is_blamed_when_the_earlier_bitcode_is_gone(void) {
  g_autoptr(LtsProject) project = build_project("");
  lts_assert_rebuilt(project,
                     "find $XDG_CACHE_HOME -type f -exec cmp -s lib.o {} ';' -delete\n"
                     "sed -i s/1000/2000/ lib.c",
                     "", "lib.o|own bitcode changed\nmain.o|not in the cache");
}

static void test_printed_reasons_have_short_names(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.cpp",
                    "namespace geo { int area(int, int); }\nint main(int n, char **) { return "
                    "geo::area(n, n); }\n");
  lts_project_write(project, "lib.cpp",
                    "namespace geo { int area(int a, int b) { return a * b; } }\n");
  g_autofree char *printed = lts_project_read(
      project, "clang -O2 -flto=thin -c *.cpp\n"
               "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o lib.o -o app >&2\n"
               "ltoscope build >&2; ltoscope build --set import-instr-limit=0");
  g_assert_nonnull(strstr(printed, "imports changed: -geo::area"));
  lts_project_assert_query(project,
                           "SELECT reason FROM backends WHERE run = 2 AND module = 'main.o'",
                           "imports changed: -_ZN3geo4areaEii");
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
  lts_project_assert_query(project,
                           "SELECT DISTINCT reused, reason FROM backends WHERE " LTS_IN_LATEST_RUN,
                           "0|not in the cache");
}

static void test_a_file_that_an_option_names_is_in_the_key(void) {
  g_autoptr(LtsProject) project = build_project("-g");
  lts_project_run(project,
                  "printf 'main:10:1\\n 1: 10\\n' >samples\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o lib.o other.o"
                  " -Wl,--lto-sample-profile=samples -o app; ltoscope build\n"
                  "printf 'main:20:1\\n 1: 20\\n' >samples; ltoscope build; ltoscope verify");
  lts_project_assert_query(project,
                           "SELECT DISTINCT reused, reason FROM backends WHERE " LTS_IN_LATEST_RUN,
                           "0|file changed: samples");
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
  g_test_add_func("/engine/reuse/a-new-call-in-an-import-is-named-as-the-reason",
                  test_a_new_call_in_an_import_is_named_as_the_reason);
  g_test_add_func("/engine/reuse/a-reason-is-against-the-version-that-was-gone-back-to",
                  test_a_reason_is_against_the_version_that_was_gone_back_to);
  g_test_add_func("/engine/reuse/a-checksum-that-cannot-be-patched-is-the-reason",
                  test_a_checksum_that_cannot_be_patched_is_the_reason);
  g_test_add_func("/engine/reuse/no-import-is-blamed-when-the-earlier-bitcode-is-gone",
                  test_no_import_is_blamed_when_the_earlier_bitcode_is_gone);
  g_test_add_func("/engine/reuse/printed-reasons-have-short-names",
                  test_printed_reasons_have_short_names);
  g_test_add_func("/engine/reuse/reused-backends-keep-their-decisions",
                  test_reused_backends_keep_their_decisions);
  g_test_add_func("/engine/reuse/a-damaged-cache-is-rebuilt", test_a_damaged_cache_is_rebuilt);
  g_test_add_func("/engine/reuse/a-file-that-an-option-names-is-in-the-key",
                  test_a_file_that_an_option_names_is_in_the_key);
  g_test_add_func("/engine/reuse/two-builds-share-the-cache", test_two_builds_share_the_cache);
  return g_test_run();
}
