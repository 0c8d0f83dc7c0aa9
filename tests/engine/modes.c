/* The modes besides thin, and links that lld has to plan. */
#include "tests/support/random-program.h"

static const char shapes_header[] =
    "#include <stdexcept>\n"
    "struct Shape { virtual int area() const = 0; virtual ~Shape() = default; };\n"
    "Shape *make_square(int side); int measure(const Shape &shape); int twice(int);\n"
    "inline int next_id() { static int id; return ++id; }\n"
    "extern thread_local int calls;\n";

/* It has inline functions with shared state, namesake statics, exceptions and virtual calls. */
static LtsProject *write_shapes(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "shapes.h", shapes_header);
  lts_project_write(
      project, "square.cc",
      "#include \"shapes.h\"\n"
      "[[gnu::noinline]] static int pick(int x) { return x + next_id(); }\n"
      "struct Square : Shape { int side; int area() const override { return side * side; } };\n"
      "Shape *make_square(int side) { if (side < 0) throw std::range_error(\"\");\n"
      "  auto *square = new Square; square->side = pick(side); return square; }\n");
  lts_project_write(
      project, "measure.cc",
      "#include \"shapes.h\"\nthread_local int calls;\n"
      "[[gnu::noinline]] static int pick(int x) { return x * next_id(); }\n"
      "[[gnu::noinline]] int measure(const Shape &s) { calls++; return pick(s.area()); }\n");
  lts_project_write(project, "twice.cc",
                    "int twice(int x) { return 2 * x; }\nint unused() { return 1; }\n");
  lts_project_write(project, "main.cc",
                    "#include \"shapes.h\"\nextern \"C\" int printf(const char *, ...);\n"
                    "int main(int n, char **) { int area = measure(*make_square(twice(n)));\n"
                    "  try { make_square(-n); } catch (std::range_error &) { area++; }\n"
                    "  printf(\"%d %d %d\", area, next_id(), calls); }\n");
  return project;
}

#define ANSWER "19 3 1"

static void assert_works(const LtsProject *project, const char *options) {
  g_autofree char *output =
      lts_project_read(project, "ltoscope build %s -o ours >&2; ./ours", options);
  g_assert_cmpstr(output, ==, ANSWER);
}

static void test_every_mode_builds_a_working_program(void) {
  g_autoptr(LtsProject) project = write_shapes();
  lts_project_run(project, "clang++ -O2 -g -flto=thin -c *.cc\n"
                           "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld *.o -o app");
  assert_works(project, "--mode none");
  assert_works(project, "--mode full");
  assert_works(project, "--mode partitioned --set partitions=2");
  assert_works(project, "--mode partitioned --set partition-strategy=per-module");
  assert_works(project, "--mode partitioned --set partition-strategy=one");
  lts_project_assert_query(
      project, "SELECT count(DISTINCT compiled_with) FROM modules GROUP BY run", "4\n1\n2\n4\n1");
  lts_project_assert_query(
      project, "SELECT DISTINCT run FROM inlines WHERE callee = '_Z5twicei' AND inlined",
      "2\n3\n4\n5");
  lts_project_assert_query(project, "SELECT run FROM functions WHERE name = '_Z6unusedv'", "1");
  lts_project_assert_query(
      project,
      "SELECT run, final_linkage FROM symbols WHERE name = '_Z7measureRK5Shape'"
      " AND run IN (1, 2, 4)",
      "1|external\n2|internal\n4|external");
  /* Merging must not lose track of which static is whose. */
  lts_project_assert_query(
      project, "SELECT count(DISTINCT guid) FROM functions WHERE run = 2 AND name = '_ZL4picki'",
      "2");
  assert_works(project, "--mode full");
  lts_project_assert_query(project, "SELECT reused FROM runs WHERE id = 6", "4");
}

/* The compiler marks same()'s argument `returned`, which does not hold for its wrapper. */
static void test_merging_does_not_see_through_a_wrapped_function(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c", "int same(int); int main(void) { return same(1) != 2; }\n");
  lts_project_write(project, "same.c", "int same(int x) { return x; }\n");
  lts_project_write(
      project, "wrap.c",
      "int __real_same(int); int __wrap_same(int x) { return __real_same(x) + 1; }\n");
  lts_project_run(
      project, "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld *.c -Wl,--wrap=same -o app\n"
               "ltoscope build --mode full -o ours; ./ours");
}

/* What one partition leaves undefined, another has to define. */
static void test_every_mode_links_random_programs(void) {
  for (guint seed = 1; seed <= lts_count_seeds(6); seed++) {
    g_test_message("seed %u", seed);
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(LtsProject) project = lts_project_new();
    g_autofree char *link = lts_random_program_write(project, dice);
    lts_project_run(project,
                    "ltoscope record --skip-link -- %s; ltoscope build --mode none -o none\n"
                    "undefined() { llvm-nm -uj $1 | sort -u; }\n"
                    "for mode in full partitioned; do\n"
                    "  ltoscope build --mode $mode --set partitions=2 -o $mode\n"
                    "  [[ -z $(comm -13 <(undefined none) <(undefined $mode)) ]]\n"
                    "done",
                    link);
  }
}

static void assert_equals_llds(const LtsProject *project) {
  assert_works(project, "");
  lts_project_run(project, "ltoscope verify");
  assert_works(project, "--set import-instr-limit=0 --set inline-threshold=10");
  lts_project_run(project, "ltoscope verify");
}

static void test_full_modules_among_thin_ones(void) {
  g_autoptr(LtsProject) project = write_shapes();
  lts_project_run(
      project,
      "clang++ -O2 -flto=thin -c main.cc square.cc; clang++ -O2 -flto=full -c measure.cc twice.cc\n"
      "llvm-ar rc lib.a square.o twice.o\n"
      "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld main.o measure.o lib.a -o app");
  assert_equals_llds(project);
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope build --mode none");
  lts_assert_contains(message, "measure.o is compiled with -flto=full");
}

static void test_full_modules_alone(void) {
  g_autoptr(LtsProject) project = write_shapes();
  lts_project_run(project, "ltoscope record -- clang++ -O2 -flto=full -fuse-ld=lld *.cc -o app");
  assert_equals_llds(project);
}

static void test_type_metadata(gconstpointer flags) {
  g_autoptr(LtsProject) project = write_shapes();
  lts_project_run(project,
                  "cc='clang++ -O2 -flto=thin -fvisibility=hidden %s'; $cc -c *.cc; llvm-ar rc "
                  "lib.a square.o twice.o\n"
                  "ltoscope record -- $cc -fuse-ld=lld main.o measure.o lib.a -o app",
                  (const char *)flags);
  assert_equals_llds(project);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/modes/every-mode-builds-a-working-program",
                  test_every_mode_builds_a_working_program);
  g_test_add_func("/engine/modes/every-mode-links-random-programs",
                  test_every_mode_links_random_programs);
  g_test_add_func("/engine/modes/merging-does-not-see-through-a-wrapped-function",
                  test_merging_does_not_see_through_a_wrapped_function);
  g_test_add_func("/engine/modes/full-modules-among-thin-ones", test_full_modules_among_thin_ones);
  g_test_add_func("/engine/modes/full-modules-alone", test_full_modules_alone);
  g_test_add_data_func("/engine/modes/devirtualization-gives-llds-code", "-fwhole-program-vtables",
                       test_type_metadata);
  g_test_add_data_func("/engine/modes/cfi-gives-llds-code", "-fsanitize=cfi", test_type_metadata);
  return g_test_run();
}
