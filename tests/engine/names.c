/* Reuse when an edit changes names: the numbers of literals, and the digits of promoted statics. */
#include "core/analysis/lab.h"
#include "core/store/run.h"
#include "tests/support/rebuilds.h"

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
  lts_project_assert_query(project,
                           "SELECT reason LIKE '%literals%' FROM backends WHERE module = 'main.o' "
                           "AND " LTS_IN_LATEST_RUN,
                           "1");
  assert_objects_equal_cold_ones(project);
  /* The names grow longer, and their endings sort in another way in the string table. */
  lts_assert_rebuilt(
      project, "for s in b c d e f g h i; do sed -i \"s|/. more|puts(\\\"$s\\\"); &|\" lib.c; done",
      "", "lib.o|own bitcode changed");
  assert_objects_equal_cold_ones(project);
}

static void test_a_string_is_known_by_what_it_holds(void) {
  g_autoptr(LtsProject) project = build_with_strings("");
  lts_assert_rebuilt(project, "sed -i 's|/. more|puts(\"a\"); &|; s/one/ten/' lib.c", "",
                     "lib.o|own bitcode changed\nmain.o|imported function changed: name");
  /* The same strings in the same order, but kind() now chooses the other way. */
  lts_assert_rebuilt(project, "sed -i 's|/. more|puts(\"b\"); &|; s/n > 1/n <= 1/' lib.c", "",
                     "lib.o|own bitcode changed\nmain.o|imported function changed: kind");
  lts_assert_rebuilt(project, "sed -i 's|return \"ten|puts(\"c\"); &|' lib.c", "",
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
  lts_assert_rebuilt(
      project, "for s in 1 2 3 4 5 6 7 8; do sed -i \"s|/. more|puts(\\\"$s\\\"); &|\" lib.c; done",
      "",
      "lib.o|own bitcode changed\nmain.o|imported names changed, and its code may depend on them");
}

/* The additions in main's listing are those of the latest run's object, and so are its names. */
static void assert_listing_shows_the_code(const LtsProject *project) {
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, &error);
  g_autoptr(LtsRun) run = lts_store_load_run(store, LTS_LATEST_RUN, &error);
  g_autoptr(LtsLab) lab = lts_lab_new(run, lts_consent_get(run->recipe->owner), NULL);
  g_autofree char *listing =
      lts_lab_list(lab, run->info->settings, 0, LTS_POINT_ASSEMBLY, "main", &error);
  g_assert_no_error(error);
  lts_project_write(project, "listing", listing);
  lts_project_run(project, "ltoscope export objects out; llvm-objdump -dr out/*main* >code\n"
                           "pick() { grep -oE 'addq.%%r.*|llvm[.][0-9]+' $1; }\n"
                           "pick listing >listed; pick code | diff - listed; grep -q addq listed");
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
      "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o x.o y.o z.o -o app");
  for (int n = 1; n <= 8; n++) {
    lts_project_run(
        project,
        "echo 'int x%d;' >>x.c; echo 'int z%d;' >>z.c; clang -O2 -flto=thin -c x.c z.c\n"
        "rm -rf out; ltoscope build; ltoscope verify",
        n, n);
    assert_listing_shows_the_code(project);
  }
  assert_objects_equal_cold_ones(project);
  lts_project_assert_query(project,
                           "SELECT count(*) > 0 FROM backends WHERE module = 'main.o' AND reason "
                           "LIKE 'imported names changed%'",
                           "1");
}

static void test_a_string_that_moved_is_not_called_changed(void) {
  g_autoptr(LtsProject) project = build_with_strings("");
  lts_assert_rebuilt(project, "sed -i 's|/. more|puts(\"two\"); &|' lib.c", "",
                     "lib.o|own bitcode changed\nmain.o|imported literals changed, or their order");
}

/* main.c imports get(), which calls a static. The edit changes nothing but that static's digits. */
static LtsProject *prepare_edit(const char *flags, const char *link_flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "main.c", "int get(int); int main(int n) { return get(n) == 3; }\n");
  lts_project_write(project, "lib.c",
                    "static int table[] = {4, 1, 5};\n"
                    "__attribute__((noinline)) static int twice(int n) { return n + n; }\n"
                    "int get(int n) { return twice(n) + table[n]; }\n"
                    "int other(void) { return 1; }\n");
  lts_project_run(
      project,
      "echo 'clang -w -O2 -flto=thin %s -c *.c' >compile; sh compile\n"
      "echo 'clang -O2 -flto=thin -fuse-ld=lld -Wl,--build-id %s %s main.o lib.o -o app' >link\n"
      "ltoscope record -- $(cat link); ltoscope build -o ours; cmp ours app\n"
      "sed -i 's/return 1/return 2/' lib.c",
      flags, flags, link_flags);
  return project;
}

static void test_digits_are_renamed(gconstpointer flags) {
  g_autoptr(LtsProject) project = prepare_edit(flags, "");
  lts_assert_rebuilt(project, "true", "", "lib.o|own bitcode changed");
  lts_project_run(project, "ltoscope build -o ours; sh link; cmp ours app\n"
                           "llvm-nm ours | grep -c 'twice[.]llvm'");
  assert_objects_equal_cold_ones(project);
}

static void test_digits_that_may_be_hashed_are_not_renamed(void) {
  static const char *const flags[][2] = {{"-fcs-profile-generate", ""},
                                         {"-fpseudo-probe-for-profiling", ""},
                                         {"", "-Wl,-mllvm,-enable-machine-outliner"}};
  for (gsize i = 0; i < G_N_ELEMENTS(flags); i++) {
    g_autoptr(LtsProject) project = prepare_edit(flags[i][0], flags[i][1]);
    lts_project_run(project, "sh compile; ltoscope build -o ours; sh link; cmp ours app");
    lts_project_assert_query(project, "SELECT sum(reused) FROM backends", "0");
  }
}

/* The parts of a promoted coroutine have its digits in their debug info. */
static void test_digits_in_debug_info_are_llds(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.cc", "void start(); int main() { start(); }\n");
  lts_project_write(project, "lib.cc",
                    "#include <coroutine>\n"
                    "using std::suspend_always;\n"
                    "struct Job { struct promise_type; std::coroutine_handle<> self; };\n"
                    "struct Job::promise_type {\n"
                    "  Job get_return_object() {\n"
                    "    return {std::coroutine_handle<promise_type>::from_promise(*this)}; }\n"
                    "  suspend_always initial_suspend() { return {}; }\n"
                    "  suspend_always final_suspend() noexcept { return {}; }\n"
                    "  void return_void() {} void unhandled_exception() {} };\n"
                    "[[gnu::noinline]] static Job idle() { co_return; }\n"
                    "void start() { idle().self.resume(); }\n");
  lts_project_run(project, "cxx='clang++ -std=c++20 -O2 -g -flto=thin'; $cxx -c *.cc\n"
                           "ltoscope record -- $cxx -fuse-ld=lld main.o lib.o -o app\n"
                           "ltoscope build -o ours; cmp ours app\n"
                           "llvm-dwarfdump ours | grep -c 'idle.*[.]llvm[.]'");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/engine/names/renumbered-strings-are-renamed", "",
                       test_renumbered_strings_are_renamed);
  g_test_add_data_func("/engine/names/renumbered-strings-are-renamed-with-debug-info", "-g",
                       test_renumbered_strings_are_renamed);
  g_test_add_func("/engine/names/a-string-is-known-by-what-it-holds",
                  test_a_string_is_known_by_what_it_holds);
  g_test_add_func("/engine/names/strings-that-change-places-are-compiled-again",
                  test_strings_that_change_places_are_compiled_again);
  g_test_add_func("/engine/names/names-that-differ-in-digits-keep-llds-order",
                  test_names_that_differ_in_digits_keep_llds_order);
  g_test_add_func("/engine/names/a-string-that-moved-is-not-called-changed",
                  test_a_string_that_moved_is_not_called_changed);
  g_test_add_data_func("/engine/names/digits-are-renamed", "", test_digits_are_renamed);
  g_test_add_data_func("/engine/names/digits-are-renamed-with-debug-info", "-g",
                       test_digits_are_renamed);
  g_test_add_func("/engine/names/digits-that-may-be-hashed-are-not-renamed",
                  test_digits_that_may_be_hashed_are_not_renamed);
  g_test_add_func("/engine/names/digits-in-debug-info-are-llds",
                  test_digits_in_debug_info_are_llds);
  return g_test_run();
}
