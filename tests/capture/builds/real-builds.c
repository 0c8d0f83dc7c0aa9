/* One small project, in tests/fixtures/builds, under each build system. */
#include "config.h"
#include "tests/support/project.h"

#define FIRST_LLVM_WITH_OPAQUE_POINTERS 15

#define CMAKE "CC=clang LDFLAGS=-fuse-ld=lld cmake -B out -DCMAKE_BUILD_TYPE=Release "
#define MESON "CC=clang CC_LD=lld meson setup out --buildtype=release "
#define RUSTFLAGS "export RUSTFLAGS='-Clinker-plugin-lto -Clinker=clang -Clink-arg=-fuse-ld=lld';"
#define CARGO "cargo build --quiet --offline --release --target-dir out"

static LtsProject *new_project(void) {
  LtsProject *project = lts_project_new();
  lts_project_run(project, "cp -r \"$G_TEST_SRCDIR\"/fixtures/builds/* .");
  return project;
}

/* After an edit, the user's own build gives the edited program, and a run that lld agrees with. */
static void check_edit_and_build(const LtsProject *project, const char *setup, const char *build,
                                 const char *program) {
  lts_project_run(
      project, "%s sed -i 's/return 0/return 7/' answer.c; ltoscope build -- %s; ltoscope verify",
      setup, build);
  g_free(lts_project_fail(project, 7, "%s", program));
  lts_project_assert_query(project, "SELECT sum(imported) > 0 FROM imports WHERE symbol = 'answer'",
                           "1");
}

static void assert_advice(const LtsProject *project, const char *command, const char *advice) {
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope record -- sh -c '%s'", command);
  lts_assert_contains(message, advice);
}

static void test_cmake_is_recorded_by_its_target_name(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(
      project,
      "ltoscope record --target tool -- sh -c '" CMAKE
      "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON && cmake --build out' | grep 'link of out/renamed'");
  check_edit_and_build(project, "", "cmake --build out", "out/renamed");
}

static void test_a_ninja_folder_is_recorded_without_building(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project, CMAKE "-GNinja -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON");
  g_autofree char *early = lts_project_fail(project, 1, "ltoscope record --from out");
  lts_assert_contains(early, "build the folder first");

  g_autofree char *before = lts_project_read(project, "ninja -C out >&2; ls -lR --full-time out");
  g_autofree char *several = lts_project_fail(project, 1, "ltoscope record --from out");
  lts_assert_contains(several, "libplugin.so\n  renamed");
  lts_project_run(project,
                  "ltoscope record --from out --target tool; ltoscope build -o program; ./program");
  g_autofree char *after = lts_project_read(project, "ls -lR --full-time out");
  g_assert_cmpstr(after, ==, before);
  lts_project_run(
      project, "ltoscope record --target plugin -- ninja -C out | grep 'link of out/libplugin.so'");
}

static void test_meson_is_recorded_with_its_cache_and_jobs(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project,
                  MESON "-Db_lto=true -Db_lto_mode=thin -Db_thinlto_cache=true -Db_lto_threads=2;"
                        "ltoscope record --target plugin -- ninja -C out | grep libplugin.so.1.2.3;"
                        "ltoscope record --target tool -- ninja -C out");
  check_edit_and_build(project, "", "ninja -C out", "out/tool");
  lts_project_assert_query(project, "SELECT DISTINCT compile_level FROM recipes", "3");
  lts_project_run(project, "ninja -C out | grep 'no work to do'");
}

static gboolean skip_without_rust(const LtsProject *project) {
  g_autofree char *version = lts_project_read(project, "rustc -vV | sed -n 's/^LLVM version: //p'");
  guint64 major = g_ascii_strtoull(version, NULL, 10);
  gboolean mixes = major >= FIRST_LLVM_WITH_OPAQUE_POINTERS &&
                   major <= g_ascii_strtoull(LTS_LLVM_VERSION, NULL, 10);
  if (!mixes)
    g_test_skip_printf("this rustc has LLVM %s, whose bitcode does not mix with ours", version);
  return !mixes;
}

static void test_an_idle_cargo_builds_only_the_programs_crate_again(void) {
  g_autoptr(LtsProject) project = new_project();
  if (skip_without_rust(project))
    return;
  lts_project_write(project, "src/lib.rs", "#[inline(never)] pub fn answer() -> i32 { 0 }");
  lts_project_write(project, "src/main.rs", "fn main() { std::process::exit(my_tool::answer()) }");
  lts_project_run(project, RUSTFLAGS
                  "rm build.rs;" CARGO "; touch before\n"
                  "ltoscope record -- " CARGO
                  "; ltoscope build -o program; ./program; ltoscope verify\n"
                  "test -z \"$(find out -name '*.rlib' -newer before)\"; touch after;" CARGO "\n"
                  "out/release/my-tool; test out/release/my-tool -ot after");
  lts_project_assert_query(project, "SELECT count(*) FROM modules WHERE module LIKE '%.rlib(%'",
                           "1");
}

static void test_an_idle_cargo_gives_the_version_that_is_there_now(void) {
  g_autoptr(LtsProject) project = new_project();
  if (skip_without_rust(project))
    return;
  lts_project_write(project, "src/main.rs", "fn main() { print!(env!(\"CARGO_PKG_VERSION\")) }");
  lts_project_run(
      project, RUSTFLAGS
      "rm build.rs; export CARGO_BUILD_BUILD_DIR=$PWD/aside; ltoscope record -- " CARGO "\n"
      "sed -i 's/^version.*/version = \"9.8.7\"/' Cargo.toml;" CARGO "\n"
      "cp out/release/my-tool copy; mv copy out/release/my-tool; mkdir below; cd below\n"
      "ltoscope record -- cargo --color never run --message-format short --offline "
      "--release --target-dir ../out --manifest-path ../Cargo.toml -- more\n"
      "ltoscope build -o program; test $(./program) = 9.8.7");
}

static void test_a_copied_cmake_folder_is_refused(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project, CMAKE "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON; cp -a . ../copy");
  g_autofree char *message =
      lts_project_fail(project, 1, "cd ../copy; ltoscope record --target tool -- make -C out");
  lts_assert_contains(message, "copy/out is a copy of the CMake folder");
  lts_project_run(project, "test ! -e out/renamed");
}

static void test_rust_and_c_are_linked_together_under_cargo(void) {
  g_autoptr(LtsProject) project = new_project();
  if (skip_without_rust(project))
    return;
  lts_project_run(project,
                  RUSTFLAGS "ltoscope record --target my-tool -- " CARGO
                            "; rm -r \"$XDG_CACHE_HOME\"; ltoscope build -o program; ./program");
  /* Another flag gives the output another name. */
  check_edit_and_build(project, RUSTFLAGS "RUSTFLAGS+=' -Cmetadata=other';", CARGO,
                       "out/release/my-tool");
}

static void test_a_build_without_lto_gets_its_own_systems_flags(void) {
  g_autoptr(LtsProject) project = new_project();
  assert_advice(project, "make CFLAGS=-O2", "CFLAGS");
  assert_advice(project,
                "mkdir -p CMakeFiles/t.dir; cp *.o CMakeFiles/t.dir; clang CMakeFiles/t.dir/*.o",
                "CMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DCMAKE_POLICY_DEFAULT_CMP0069=NEW");
  assert_advice(project, "mkdir t.p; cp *.o t.p; clang t.p/*.o", "b_lto_mode=thin");
  assert_advice(project, "rustc -Clink-arg=answer.o src/main.rs", "-Clinker-plugin-lto");
}

static void test_a_reproduce_archive_builds_without_the_project(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(
      project,
      "make answer.o; llvm-ar qcT libparts.a answer.o;"
      "clang -O2 -flto=thin -fuse-ld=lld main.c -L. -lparts -Wl,--reproduce=../link.tar -o "
      "../expected;"
      "rm -r ./*; gzip ../link.tar; ltoscope record --from ../link.tar.gz; rm ../link.tar.gz;"
      "ltoscope build -o program; ltoscope verify; cmp program ../expected");
}

static void test_added_and_removed_inputs_are_picked_up(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project, "ltoscope record -- make; echo 'int extra;' >extra.c; ltoscope build -- "
                           "make; ltoscope build");
  lts_project_run(project, "rm extra.* tool; ltoscope build -- make; ./tool");
  lts_project_assert_query(project, "SELECT run, count(*) FROM backends GROUP BY run",
                           "1|3\n2|3\n3|2");
}

static void test_the_users_map_and_dependency_file_are_written(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project,
                  "ltoscope record -- make; mv tool.d expected.d; mv tool expected; rm tool.map;"
                  "ltoscope build; test ! -e tool -a ! -e tool.map -a ! -e tool.d;"
                  "ltoscope build -- make; cmp tool expected; diff tool.d expected.d;"
                  "grep -w main tool.map; ! grep \"$XDG_CACHE_HOME\" tool.map");
}

static void test_a_map_on_standard_output_goes_where_the_build_sends_it(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_write(project, "link",
                    "clang -O2 -flto=thin -fuse-ld=lld main.c answer.c -Wl,-M >map");
  lts_project_run(
      project, "ltoscope record -- sh link; rm map; ltoscope build -- sh link; grep -w main map");
}

static void test_a_one_step_build_reuses_modules_whatever_their_temporary_names(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_write(project, "link", "clang -O2 -flto=thin -fuse-ld=lld main.c answer.c");
  lts_project_run(project,
                  "ltoscope record -- sh link; ltoscope build; ltoscope build -- sh link; ./a.out");
  lts_project_assert_query(project, "SELECT module, reused FROM backends WHERE run = 2 ORDER BY 1",
                           "answer.o|1\nmain.o|1");
}

static void test_split_debug_information_is_written_only_in_the_users_build(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_write(
      project, "link",
      "clang -O2 -g -gsplit-dwarf -flto=thin -fuse-ld=lld main.o answer.o -o $PWD/app");
  lts_project_run(project, "clang -O2 -g -gsplit-dwarf -flto=thin -c *.c; ltoscope record -- sh "
                           "link; mv app-dwo expected; ltoscope build");
  lts_project_run(project,
                  "ltoscope verify;"
                  "test ! -e app-dwo; ltoscope build -- sh link; diff -r app-dwo expected");
  /* Code that differs is still found, and the user's files are still left alone. */
  g_autofree char *report = lts_project_fail(
      project, 1,
      "ltoscope build --set inline-threshold=-1000;"
      "sqlite3 project.ltoscope \"UPDATE run_rows SET settings = ''\"; ltoscope verify >&2");
  lts_assert_contains(report, "The first difference is in main.o: ");
  lts_project_run(project, "diff -r app-dwo expected");
}

static void test_a_build_with_nothing_to_do_stores_no_run(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project, "ltoscope record -- make; ltoscope build --json -- make >said 2>note\n"
                           "grep 'did not link' note; grep -x null said");
  g_autofree char *gone =
      lts_project_fail(project, 1, "find . -type f -executable -delete; ltoscope build -- true");
  lts_assert_contains(gone, "there is no such file");
  lts_project_run(project, "make");
  g_autofree char *other = lts_project_fail(
      project, 1, "ltoscope build -- clang -flto=thin -fuse-ld=lld main.o answer.o -o renamed");
  lts_assert_contains(other, "/renamed; if that is the program now");
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "0");
}

static void test_a_failed_link_fails_the_users_build(void) {
  g_autoptr(LtsProject) project = new_project();
  g_autofree char *message =
      lts_project_fail(project, 1,
                       "ltoscope record -- make; echo 'int other;' >answer.c; ltoscope build -- sh "
                       "-c 'make && touch done'");
  lts_assert_contains(message, "undefined symbol: answer");
  lts_assert_contains(message, "Define the symbol");
  lts_project_run(project, "test ! -e done");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/real-builds/cmake-is-recorded-by-its-target-name",
                  test_cmake_is_recorded_by_its_target_name);
  g_test_add_func("/real-builds/a-ninja-folder-is-recorded-without-building",
                  test_a_ninja_folder_is_recorded_without_building);
  g_test_add_func("/real-builds/meson-is-recorded-with-its-cache-and-jobs",
                  test_meson_is_recorded_with_its_cache_and_jobs);
  g_test_add_func("/real-builds/an-idle-cargo-builds-only-the-programs-crate-again",
                  test_an_idle_cargo_builds_only_the_programs_crate_again);
  g_test_add_func("/real-builds/rust-and-c-are-linked-together-under-cargo",
                  test_rust_and_c_are_linked_together_under_cargo);
  g_test_add_func("/real-builds/a-build-without-lto-gets-its-own-systems-flags",
                  test_a_build_without_lto_gets_its_own_systems_flags);
  g_test_add_func("/real-builds/a-reproduce-archive-builds-without-the-project",
                  test_a_reproduce_archive_builds_without_the_project);
  g_test_add_func("/real-builds/added-and-removed-inputs-are-picked-up",
                  test_added_and_removed_inputs_are_picked_up);
  g_test_add_func("/real-builds/the-users-map-and-dependency-file-are-written",
                  test_the_users_map_and_dependency_file_are_written);
  g_test_add_func("/real-builds/a-map-on-standard-output-goes-where-the-build-sends-it",
                  test_a_map_on_standard_output_goes_where_the_build_sends_it);
  g_test_add_func("/real-builds/a-one-step-build-reuses-modules-whatever-their-temporary-names",
                  test_a_one_step_build_reuses_modules_whatever_their_temporary_names);
  g_test_add_func("/real-builds/split-debug-information-is-written-only-in-the-users-build",
                  test_split_debug_information_is_written_only_in_the_users_build);
  g_test_add_func("/real-builds/a-build-with-nothing-to-do-stores-no-run",
                  test_a_build_with_nothing_to_do_stores_no_run);
  g_test_add_func("/real-builds/a-failed-link-fails-the-users-build",
                  test_a_failed_link_fails_the_users_build);
  g_test_add_func("/real-builds/an-idle-cargo-gives-the-version-that-is-there-now",
                  test_an_idle_cargo_gives_the_version_that_is_there_now);
  g_test_add_func("/real-builds/a-copied-cmake-folder-is-refused",
                  test_a_copied_cmake_folder_is_refused);
  return g_test_run();
}
