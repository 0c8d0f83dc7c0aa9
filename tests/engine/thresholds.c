/* The inliner's records, and the modules that they spare when a threshold moves. */
#include "tests/support/mixer.h"
#include "tests/support/rebuilds.h"

/* S(n) is n stores in a row, for n up to 511. */
#define STORES                                                                         \
  "#define D(s) s s\n#define B(n, bit, s) if (n & bit) { s }\n#define X v = x;\n"      \
  "#define X4 X X X X\n#define X32 D(D(D(X4)))\n"                                      \
  "#define S(n) B(n, 1, X) B(n, 2, X X) B(n, 4, X4) B(n, 8, D(X4)) B(n, 16, D(D(X4)))" \
  " B(n, 32, X32) B(n, 64, D(X32)) B(n, 128, D(D(X32))) B(n, 256, D(D(D(X32))))\n"

/* Each caller is a module of its own, with one call of one class. */
static const struct {
  const char *name;
  const char *flags;
  const char *body;
  const char *basis;
} callers[] = {
    {"plain", "-O2", "return branchy(x);", "ordinary|225|0"},
    {"straight", "-O2", "return straight_line(x);", "ordinary|337|50"},
    {"hinted", "-O2", "return with_hint(x);", "hinted|325|0"},
    {"rare", "-O2", "return __builtin_expect(x == 9, 0) ? small(x) : 0;", "cold call|45|0"},
    {"cold", "-O2", "return cold_one(x);", "cold callee|45|0"},
    {"for_size", "-Os", "return small(x);", "optsize|75|50"},
    {"min_size", "-Oz", "return small(x);", "minsize|5|0"},
    {"last", "-O2", "small(x); __builtin_trap();", "unreachable|0|0"},
    {"nested", "-O2", "return each(with_hint, x);", "ordinary|337|50"},
};

static LtsProject *build_project(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "lib.c",
                    "volatile int v;\n" STORES "int branchy(int x) { if (v) { S(48) } return x; }\n"
                    "int straight_line(int x) { S(72) return x; }\n"
                    "extern inline int with_hint(int x) { if (v) { S(14) } return x; }\n"
                    "int small(int x) { S(24) return x; }\n"
                    "__attribute__((cold)) int cold_one(int x) { S(24) return x; }\n"
                    "int each(int (*f)(int), int x) { S(80) return f(x); }\n");
  g_autoptr(GString) compile = g_string_new("clang -O2 -flto=thin -c lib.c\n");
  for (gsize i = 0; i < G_N_ELEMENTS(callers); i++) {
    g_autofree char *file = g_strconcat(callers[i].name, ".c", NULL);
    g_autofree char *text =
        g_strdup_printf("int branchy(int), straight_line(int), with_hint(int), small(int),"
                        " cold_one(int), each(int (*)(int), int);\nint %s(int x) { %s }\n",
                        callers[i].name, callers[i].body);
    lts_project_write(project, file, text);
    g_string_append_printf(compile, "clang %s -flto=thin -c %s\n", callers[i].flags, file);
  }
  lts_project_run(project,
                  "%s: >compile; echo 'int main(void) { return 0; }' | clang -xc -c - -o main.o\n"
                  "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld -rdynamic *.o"
                  " -o app\nltoscope build",
                  compile->str);
  return project;
}

static LtsProject *program;

static void test_each_threshold_has_its_origin(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(callers); i++) {
    g_autofree char *query =
        g_strdup_printf("SELECT basis, threshold, one_block_bonus FROM inlines WHERE run = 1"
                        " AND caller = '%s' AND cost NOTNULL ORDER BY decision LIMIT 1",
                        callers[i].name);
    lts_project_assert_query(program, query, callers[i].basis);
  }
  lts_project_assert_query(program, "SELECT sum(cost_is_partial) FROM inlines", "0");
}

static void test_a_module_is_compiled_just_where_its_range_ends(void) {
  g_autofree char *text = lts_project_read(
      program, "sqlite3 project.ltoscope \"SELECT high FROM inline_ranges WHERE run = 1 AND"
               " caller = 'rare' AND knob = 'inline-cold-callsite-threshold'\"");
  int high = (int)g_ascii_strtoll(text, NULL, 10);
  g_autofree char *within = g_strdup_printf("--set inline-cold-callsite-threshold=%d", high);
  lts_assert_rebuilt(program, "true", within, "");
  lts_project_assert_query(program,
                           "SELECT threshold = cost, inlined, reason FROM inlines"
                           " WHERE caller = 'rare' AND " LTS_IN_LATEST_RUN,
                           "1|0|too costly");
  g_autofree char *past = g_strdup_printf("--set inline-cold-callsite-threshold=%d", high + 1);
  g_autofree char *reason = g_strdup_printf(
      "rare.o|setting changed: inline-cold-callsite-threshold %d → %d", high, high + 1);
  lts_assert_rebuilt(program, "true", past, reason);
  lts_assert_json(program, "plan.json",
                  "j ->> '$.inline_flips.modules' || (j ->> '$.inline_flips.first[0].caller') ||"
                  " (j ->> '$.inline_flips.first[0].exact')",
                  "1rare1");
}

static void test_setting_a_knob_to_its_default_lifts_the_caps(void) {
  lts_project_run(program, "ltoscope build");
  lts_assert_rebuilt(
      program, "true", "--set inline-threshold=225",
      "cold.o|setting changed: inline-threshold 225 by default → 225 explicitly\n"
      "for_size.o|setting changed: inline-threshold 225 by default → 225 explicitly\n"
      "min_size.o|setting changed: inline-threshold 225 by default → 225 explicitly");
}

#define RECORDS                                                                            \
  "SELECT module, decision, caller, callee, verdict, cost, threshold, basis, inlined_from" \
  " FROM inlines WHERE " LTS_IN_LATEST_RUN " ORDER BY 1, 2"

/* A reused module has lld's code, and the records that compiling it would give. */
static void test_a_walk_over_the_knobs_equals_lld(void) {
  static const char *const steps[] = {
      "inline-threshold=230",
      "inline-threshold=120",
      "inline-threshold=121",
      "inline-threshold=150 --set inlinehint-threshold=0",
      "inline-threshold=150 --set inlinehint-threshold=900",
      "inline-threshold=0",
      "inline-threshold=-40",
      "inline-threshold=400 --set inlinecold-threshold=20",
      "inlinecold-threshold=200",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
    lts_project_run(program,
                    "ltoscope build --set %s; ltoscope verify\n"
                    "sqlite3 project.ltoscope '" RECORDS "' >reused; cp project.ltoscope other\n"
                    "XDG_CACHE_HOME=$PWD/cache%d ltoscope build -w other --trust --set %s\n"
                    "sqlite3 other '" RECORDS "' | diff - reused",
                    steps[i], (int)i, steps[i]);
}

static void test_a_merged_module_stands_as_a_thin_one_does(void) {
  lts_project_run(program,
                  "cp project.ltoscope merged; export XDG_CACHE_HOME=$PWD/merging\n"
                  "full() { ltoscope build -w merged --trust --mode full \"$@\"; }\n"
                  "full; full --json --set inlinecold-threshold=46 -o spared >answer\n"
                  "full --repeat 1 --set inlinecold-threshold=46 -o compiled; cmp spared compiled");
  lts_assert_json(program, "answer", "json_array_length(j, '$.rebuilt')", "0");
}

/* With a profile on its link line, LLVM keeps leaf() out of middle() if that lets it inline
 * middle() in turn, which depends on the threshold of a call that is decided later. */
static void test_a_deferred_call_follows_the_outer_threshold(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "lib.c",
                    "volatile int v;\n" STORES "int leaf(int x) { if (v) { S(40) } return x; }\n");
  lts_project_write(project, "main.c",
                    "extern volatile int v; int leaf(int);\n" STORES
                    "static inline int middle(int x) { if (v) { S(60) } return leaf(x); }\n"
                    "int main(int n, char **w) { return middle(n) + middle(n + v); }\n");
  lts_project_run(project,
                  "clang -O2 -flto=thin -mllvm -inlinehint-threshold=0 -c *.c\n"
                  "printf ':ir\\nother\\n1\\n1\\n1\\n' | llvm-profdata merge - -o counts\n"
                  "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld *.o"
                  " -fprofile-use=counts -o app\n"
                  "for hint in 400 401 0; do ltoscope build --set inlinehint-threshold=$hint\n"
                  "  ltoscope verify; done");
  lts_project_assert_query(
      project,
      "SELECT run, reused, verdict FROM inlines JOIN backends USING (run, module)"
      " WHERE caller = 'middle' GROUP BY run",
      "1|0|deferred\n2|1|deferred\n3|0|inlined");
}

static void test_an_unknown_llvm_option_spares_nothing(void) {
  lts_project_run(program,
                  "ltoscope record -w odd --skip-link -- clang -O2 -flto=thin -fuse-ld=lld"
                  " -rdynamic *.o -Wl,-mllvm,-inline-deferral -o app; ltoscope build -w odd\n"
                  "ltoscope plan -w odd --json --set hot-callsite-threshold=3001 >answer");
  lts_assert_json(
      program, "answer",
      "json_array_length(j, '$.rebuilt') || ' ' || (j ->> '$.inline_flips.modules_unknown')",
      "10 10");
}

/* The specializer copies walk() for one function or the other only under a high threshold, and the
 * inliner then has nothing to decide about it. */
static void test_function_specialization_follows_the_threshold(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "volatile int v;\n" STORES "static int one(int x) { return x + v; }\n"
                    "static int two(int x) { return x * v; }\n"
                    "__attribute__((noinline)) static int walk(int (*f)(int), int x) {"
                    " S(500) return f(x); }\n"
                    "int main(int n, char **w) { return walk(one, n) + walk(two, n); }\n");
  lts_project_run(project, "clang -O2 -flto=thin -c main.c\n"
                           "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o -o app\n"
                           "ltoscope build; ltoscope build --set inline-threshold=5000\n"
                           "ltoscope verify");
  lts_project_assert_query(
      project, "SELECT DISTINCT run FROM functions WHERE name LIKE 'walk.specialized%'", "2");
}

static void test_a_huge_callee_is_counted_only_so_often(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project,
                  "{ echo 'volatile int v; int huge(int x) {'; seq -f 'v = x + %%g;' 3000\n"
                  "  echo 'return x; } int main(void) {'; seq -f 'huge(v + %%g);' 400; echo '}'\n"
                  "} >main.c; clang -O1 -flto=thin -c main.c\n"
                  "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld main.o -o app\n"
                  "ltoscope build");
  lts_project_assert_query(
      project, "SELECT cost_is_partial, min(cost) > 20000 FROM inlines GROUP BY 1", "0|1\n1|0");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) shared = program = build_project();
  g_test_add_func("/thresholds/each-threshold-has-its-origin", test_each_threshold_has_its_origin);
  g_test_add_func("/thresholds/a-module-is-compiled-just-where-its-range-ends",
                  test_a_module_is_compiled_just_where_its_range_ends);
  g_test_add_func("/thresholds/setting-a-knob-to-its-default-lifts-the-caps",
                  test_setting_a_knob_to_its_default_lifts_the_caps);
  g_test_add_func("/thresholds/a-walk-over-the-knobs-equals-lld",
                  test_a_walk_over_the_knobs_equals_lld);
  g_test_add_func("/thresholds/an-unknown-llvm-option-spares-nothing",
                  test_an_unknown_llvm_option_spares_nothing);
  g_test_add_func("/thresholds/function-specialization-follows-the-threshold",
                  test_function_specialization_follows_the_threshold);
  g_test_add_func("/thresholds/a-huge-callee-is-counted-only-so-often",
                  test_a_huge_callee_is_counted_only_so_often);
  g_test_add_func("/thresholds/a-merged-module-stands-as-a-thin-one-does",
                  test_a_merged_module_stands_as_a_thin_one_does);
  g_test_add_func("/thresholds/a-deferred-call-follows-the-outer-threshold",
                  test_a_deferred_call_follows_the_outer_threshold);
  return g_test_run();
}
