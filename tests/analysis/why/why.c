/* Each cause that `why` can give, on the program of tests/fixtures/causes. */
#include "core/report/why/words.h"
#include "tests/support/mixer.h"

#include <string.h>

static LtsProject *program;

typedef struct {
  const char *name;
  const char *arguments;
  const char *cause; /* Of the first call. */
  const char *words; /* Part of the answer. */
} Case;

static const Case cases[] = {
    {"within-threshold", "small", "inlined", "is within the threshold of 100"},
    {"too-large", "large", "too large", "is over the threshold of 100"},
    {"decayed-threshold", "inner --module main.o", "too large",
     "import-instr-limit 100 × import-instr-evolution-factor 0.7, along the module's best path: "
     "main → outer → inner"},
    {"weak", "weak_one", "interposable", "Remove __attribute__((weak))"},
    {"noinline", "never_inline", "noinline", "Remove __attribute__((noinline))"},
    {"always-inline", "always", "always_inline", "though its size"},
    {"inline-assembly", "with_assembly", "not eligible", "Its inline assembly"},
    {"used-static", "with_used_static", "not eligible", "The static pinned is marked as used"},
    {"label-address", "with_label", "not eligible", "It takes the address of a label"},
    {"native-code", "native", "native code", "Native code in native.o"},
    {"shared-library", "strtol", "shared library", "libc.so.6"},
    {"dead-caller", "only_from_dead", "dead caller", "The caller is dead"},
    {"indirect-call", "pointed_at --caller through_pointer", "indirect", "becomes direct if"},
    {"too-costly", "costly", "too costly", "is not below the threshold of 225"},
    {"cold-call", "rare", "too costly", "(inline-cold-callsite-threshold)"},
    {"target-feature", "with_features", "conflicting attributes",
     "that the caller lacks: avx,avx2"},
    {"attribute", "without_builtins", "conflicting attributes", "the attribute no-builtins"},
    {"recursive", "recursive --caller main", "recursive", "it calls itself"},
    {"varargs", "variadic", "varargs", "variable argument list"},
    {"unoptimized-caller", "wanted_by_unoptimized", "optnone", "its caller is not optimized"},
    {"gone-before-the-link", "main.c:folded", "inlined before the link", "From main at main.c:"},
};

static void test_cause(gconstpointer data) {
  const Case *given = data;
  g_autofree char *text =
      lts_project_read(program, "ltoscope why --quick --json %s >answer; ltoscope why --quick %s",
                       given->arguments, given->arguments);
  lts_assert_json(program, "answer", "j ->> '$.calls[0].cause'", given->cause);
  lts_assert_contains(text, given->words);
  g_assert_null(strstr(text, "NoDefinition"));
}

static void test_a_symbol_has_its_root_and_its_scope(void) {
  g_autofree char *text = lts_project_read(program, "ltoscope why --quick inner");
  lts_assert_contains(text, "main is a root");
  lts_assert_contains(text, "main → outer → inner");
  lts_assert_contains(text, "It stays global: outer uses it");
  g_autofree char *internal = lts_project_read(program, "ltoscope why --quick in_loop");
  lts_assert_contains(internal, "It is internalized");
  g_autofree char *dead = lts_project_read(program, "ltoscope why --quick unreached");
  lts_assert_contains(dead, "It is dead");
}

static void test_a_call_has_a_chain_in_each_backend_that_has_its_caller(void) {
  lts_project_run(program, "ltoscope why --quick --json inner --caller outer >answer");
  lts_assert_json(program, "answer",
                  "(SELECT group_concat(value ->> 'module' || ' ' || (value ->> 'cause'))"
                  " FROM json_each(j, '$.calls'))",
                  "pinned.o too costly,main.o too large");
}

static void test_at_picks_the_calls_of_one_line(void) {
  lts_project_run(program, "line=$(grep -n 'x += small' main.c | cut -d: -f1)\n"
                           "ltoscope why --quick --json small --at ./main.c:$line:8 >answer\n"
                           "ltoscope why --quick --json small --at main.c:1 >none");
  lts_assert_json(program, "answer", "json_array_length(j, '$.calls')", "1");
  lts_assert_json(program, "none", "json_array_length(j, '$.calls')", "0");
  g_free(lts_project_fail(program, 2, "ltoscope why small --at main.c"));
}

static char *read_flip(const char *arguments) {
  lts_project_run(program, "ltoscope why --json %s >answer", arguments);
  return lts_project_read(program,
                          "sqlite3 :memory: \"SELECT group_concat(value, ' --set ') FROM json_each("
                          "CAST(readfile('answer') AS TEXT), '\\$.calls[0].flip.set')\"");
}

static guint read_value(const char *assignment) {
  return (guint)g_ascii_strtoull(strchr(assignment, '=') + 1, NULL, 10);
}

static gboolean lld_imports_inner(guint limit) {
  g_autofree char *log = lts_project_read(
      program,
      "clang -O2 -flto=thin -fuse-ld=lld *.o -o by-lld -Wl,--thinlto-single-module=main.o"
      " -Wl,-mllvm,-print-imports -Wl,-mllvm,-import-instr-limit=%u 2>&1",
      limit);
  return strstr(log, "main.c: Import inner from") != NULL;
}

static void test_an_import_flips_in_lld_at_the_value_and_not_below(void) {
  g_autofree char *flip = read_flip("inner --module main.o --caller outer --confirm");
  g_assert_true(g_str_has_prefix(flip, "import-instr-limit="));
  lts_assert_json(program, "answer", "j ->> '$.calls[0].flip.confirmed'", "1");
  g_assert_true(lld_imports_inner(read_value(flip)));
  g_assert_false(lld_imports_inner(read_value(flip) - 1));
}

static void assert_inlined_under(const char *callee, const char *assignments,
                                 const char *expected) {
  g_autofree char *inlined =
      lts_project_read(program,
                       "cp project.ltoscope other; ltoscope build -w other --set %s >&2\n"
                       "sqlite3 other \"SELECT max(inlined) FROM inlines WHERE callee = '%s'"
                       " AND run = (SELECT max(id) FROM runs)\"",
                       assignments, callee);
  g_assert_cmpstr(inlined, ==, expected);
}

static void test_an_inline_flip_is_the_least_and_its_price_is_a_builds(void) {
  g_autofree char *flip = read_flip("costly --confirm");
  lts_assert_json(program, "answer", "j ->> '$.calls[0].flip.confirmed'", "1");
  g_autofree char *less = g_strdup_printf("inline-threshold=%u", read_value(flip) - 1);
  assert_inlined_under("costly", less, "0");
  assert_inlined_under("costly", flip, "1");
  g_autofree char *growth = lts_project_read(
      program, "sqlite3 other 'SELECT sum(text_bytes * (run * 2 - 3)) FROM modules'");
  lts_assert_json(program, "answer", "CAST(j ->> '$.calls[0].flip.text_change_bytes' AS INT)",
                  growth);
}

static void test_a_whole_cost_needs_no_compile(void) {
  g_autofree char *text =
      lts_project_read(program, "XDG_CACHE_HOME=$PWD/empty ltoscope why rare --run 1 --quick");
  lts_assert_contains(text, "its cost, 165, is not below the threshold of 45");
  lts_assert_contains(text, "inline-cold-callsite-threshold=166 is the lowest value");
  lts_project_assert_query(program,
                           "SELECT whole_cost = cost, whole_threshold, cost_is_partial FROM inlines"
                           " WHERE callee = 'rare' AND run = 1",
                           "1|45|0");
}

static void test_a_cold_call_flips_with_its_own_knob(void) {
  g_autofree char *flip = read_flip("rare");
  lts_assert_contains(flip, "inline-cold-callsite-threshold=");
  assert_inlined_under("rare", flip, "1");
}

static void test_an_inlined_call_flips_the_other_way(void) {
  g_autofree char *flip = read_flip("small --confirm");
  lts_assert_json(program, "answer", "j ->> '$.calls[0].flip.confirmed'", "1");
  assert_inlined_under("small", flip, "0");
}

static void test_the_cost_is_shown_by_instruction(void) {
  g_autofree char *text = lts_project_read(program, "ltoscope why costly --costs");
  lts_assert_contains(text, "the call and its arguments go away");
  lts_assert_contains(text, "5   store volatile i32");
  lts_assert_contains(text, "The printer's context is not the inliner's");
}

static void test_without_the_cache_the_workspace_answers_alone(void) {
  g_autofree char *text =
      lts_project_read(program, "XDG_CACHE_HOME=$PWD/empty ltoscope why with_assembly");
  lts_assert_contains(text, "is not eligible for import");
  lts_assert_contains(text, "from the workspace alone");
  g_autofree char *message =
      lts_project_fail(program, 1, "XDG_CACHE_HOME=$PWD/empty ltoscope why large --confirm");
  lts_assert_contains(message, "no longer in the cache");
}

static void test_other_modes_have_their_own_causes(void) {
  static const char *const modes[][2] = {
      {"--mode none", "the mode “none” imports nothing"},
      {"--mode full", "All modules are merged into one"},
      {"--mode partitioned --set partition-strategy=one", "is in this partition"},
      {"--mode partitioned --set partition-strategy=per-module", "import-instr-limit=121, inline-"},
      {"--set lto-O=0", "at lto-O=0 nothing is imported"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(modes); i++) {
    g_autofree char *text =
        lts_project_read(program,
                         "cp project.ltoscope other; ltoscope build -w other %s >&2\n"
                         "ltoscope show -w other >&2; ltoscope why -w other large",
                         modes[i][0]);
    lts_assert_contains(text, modes[i][1]);
  }
}

static void test_a_function_tells_of_its_own_indirect_calls(void) {
  g_autofree char *text = lts_project_read(program, "ltoscope why --quick through_pointer");
  lts_assert_contains(text, "It makes 1 call through a pointer. The first is at main.c:");
}

static void test_a_mixed_link_says_what_is_llds(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *text = lts_project_read(
      project, "echo 'int thin(int); int main(int n, char **v) { return thin(n); }' >main.c\n"
               "echo 'int thin(int n) { return n * n; }' >thin.c\n"
               "clang -O2 -flto=full -c main.c; clang -O2 -flto=thin -c thin.c\n"
               "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld main.o thin.o >&2\n"
               "ltoscope build >&2; ltoscope why thin; ltoscope why main; ltoscope show");
  lts_assert_contains(text, "The caller is in a full-LTO module");
  lts_assert_contains(text, "What is left of it is compiled by lld");
  g_assert_null(strstr(text, "estimate"));
  g_assert_null(strstr(text, "without code of their own"));
}

/* Writes a module whose one function has run `count` times: cold up to 5, and hot from 100. */
static void write_profiled(const LtsProject *project, const char *name, const char *callee,
                           int count) {
  g_autofree char *file = g_strconcat(name, ".ll", NULL);
  g_autofree char *text =
      g_strdup_printf("target triple = \"x86_64-pc-linux-gnu\"\n"
                      "declare i32 @%s()\n"
                      "define i32 @%s() !prof !0 {\n  %%x = call i32 @%s()\n  ret i32 %%x\n}\n"
                      "!0 = !{!\"function_entry_count\", i64 %d}\n"
                      "!llvm.module.flags = !{!1}\n"
                      "!1 = !{i32 1, !\"ProfileSummary\", !{!{!\"ProfileFormat\", !\"InstrProf\"},"
                      " !{!\"TotalCount\", i64 1000}, !{!\"MaxCount\", i64 100},"
                      " !{!\"MaxInternalCount\", i64 100}, !{!\"MaxFunctionCount\", i64 100},"
                      " !{!\"NumCounts\", i64 3}, !{!\"NumFunctions\", i64 3},"
                      " !{!\"DetailedSummary\", !{!{i32 990000, i64 100, i32 1},"
                      " !{i32 999999, i64 5, i32 2}}}}}\n",
                      callee, name, callee, count);
  lts_project_write(project, file, text);
}

/* main calls middle, and so does hot at the end of a longer way. That call gives middle the higher
 * threshold, but hands on the lower budget. */
static void test_the_path_of_an_import_is_the_one_that_gave_its_threshold(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  write_profiled(project, "hot", "middle", 100);
  g_autofree char *text = lts_project_read(
      project, "echo 'int far(), middle(); int main() { return far() + middle(); }' >main.c\n"
               "echo 'int hot(void); int far() { return hot(); }' >far.c\n"
               "echo 'int leaf(); int middle() { return leaf(); }' >middle.c\n"
               "echo 'volatile int x; int leaf() { return x; }' >leaf.c\n"
               "clang -O2 -flto=thin -c *.c hot.ll\n"
               "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld *.o >&2\n"
               "ltoscope build >&2; ltoscope why --quick leaf --module main.o");
  lts_assert_contains(text, "threshold of 70. That is import-instr-limit 100 × "
                            "import-instr-evolution-factor 0.7, along the module's best path: "
                            "main → middle → leaf.");
}

static void test_a_profile_multiplies_the_threshold(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  write_profiled(project, "main", "callee", 1);
  g_autofree char *text = lts_project_read(
      project, "echo 'volatile int x; int callee(void) { return x + 1; }' >callee.c\n"
               "clang -O2 -flto=thin -c main.ll callee.c\n"
               "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld main.o callee.o >&2\n"
               "ltoscope build >&2; ltoscope why --quick callee");
  lts_assert_contains(text, "The profile shows it to be cold.");
  lts_assert_contains(text, "import-instr-limit 100 × import-cold-multiplier 0");
  lts_assert_contains(text, "import-cold-multiplier=0.03 is the lowest value");
}

/* `short/..` is `deep`, so cutting the path as text would give a file that does not exist. */
static void test_a_path_is_shown_without_its_detours(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(project, "deep/loop.h",
                    "unsigned stir(unsigned);\n"
                    "int main(int n, char **v) { while (n % 7) n = stir(n); return n; }\n");
  g_autofree char *text = lts_project_read(
      project, "mkdir deep/er; ln -s deep/er short; echo '#include <loop.h>' >main.c\n"
               "clang -g -O2 -flto=thin -fdebug-compilation-dir=/elsewhere"
               " -I$PWD/short/.. -c main.c\n"
               "ltoscope build >&2; ltoscope show --json\n"
               "ltoscope why --quick stir --at $PWD/deep/loop.h:2");
  lts_assert_contains(text, "/project/deep/loop.h\"");
  lts_assert_contains(text, "/project/deep/loop.h:2:47, in main.o");
}

static void test_every_kind_of_fact_has_a_sentence(void) {
  for (LtsWhyKind kind = LTS_WHY_NONE + 1; kind < LTS_N_WHY_KINDS; kind++)
    g_assert_nonnull(lts_why_fact_get_format(&(LtsWhyFact){kind}));
  /* The window may name the linker's options, but none of ours. */
  for (LtsWhyKind kind = 1; kind < LTS_N_WHY_KINDS; kind++)
    g_assert_false(g_regex_match_simple("--(?!wrap|defsym|lto-|fat-lto)",
                                        lts_why_fact_get_window_format(&(LtsWhyFact){kind}), 0, 0));
}

/* f0 calls f1, and so on to f40, and each calls `leaf`. */
static LtsProject *build_chain(void) {
  LtsProject *project = lts_project_new();
  lts_project_run(
      project, "for i in $(seq 0 39); do\n"
               "  echo \"int leaf(), f$((i + 1))(); int f$i() { return leaf() + f$((i + 1))(); }\""
               " >f$i.c\ndone\n"
               "echo 'int f0(); int main() { return f0(); }' >main.c\n"
               "echo 'volatile int x; int f40() { return x; }\n"
               "__attribute__((noinline)) int leaf() { return x; }' >end.c\n"
               "clang -O2 -flto=thin -c *.c\n"
               "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld *.o\n"
               "ltoscope build --set import-instr-evolution-factor=1");
  return project;
}

static void test_long_paths_are_cut_and_alike_calls_share_a_block(void) {
  g_autoptr(LtsProject) project = build_chain();
  g_autofree char *far = lts_project_read(project, "ltoscope why --quick f40 --module main.o");
  lts_assert_contains(far,
                      "from there: main → f0 → f1 → f2 → f3 → f4 → f5 → f6 → (26 more) → f33 → "
                      "f34 → f35 → f36 → f37 → f38 → f39 → f40.");
  lts_assert_contains(far,
                      "import-instr-evolution-factor 1^40, along the module's best path: main");
  lts_project_run(project,
                  "ltoscope why --quick leaf --module main.o --json >answer\n"
                  "ltoscope why --quick leaf --module main.o >text\n"
                  "test $(grep -c 'is not imported' text) = 2; grep 'From main, in main.o' text\n"
                  "grep ', and 39 more calls that fared alike' text");
  lts_assert_json(project, "answer",
                  "j ->> '$.totals[0].calls', json_array_length(j, '$.calls'),"
                  " j ->> '$.calls[39].block', json_type(j, '$.calls[2].flip'),"
                  " json_type(j, '$.calls[3].flip')",
                  "41|41|0|object|null");
}

static void test_a_backend_of_many_definitions_is_compiled_only_on_request(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project,
                  "echo 'int leaf(int n) { return n * 3; }' >leaf.c\n"
                  "echo 'int leaf(int); int main(int n, char **v) { return leaf(n); }' >main.c\n"
                  "seq -f 'int unused%%g;' 4000 >>main.c; clang -O2 -flto=thin -c main.c leaf.c\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o leaf.o -o app\n"
                  "ltoscope build");
  g_autofree char *plain = lts_project_read(project, "ltoscope why leaf");
  lts_assert_contains(plain, "too large to compile unasked");
  g_assert_null(strstr(plain, "text changes by"));
  g_autofree char *confirmed = lts_project_read(project, "ltoscope why leaf --confirm");
  lts_assert_contains(confirmed, "text changes by");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) project = program = lts_project_new();
  lts_project_run(program, "\"$G_TEST_SRCDIR\"/fixtures/causes/record; ltoscope build");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/why/cause/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_cause);
  }
  g_test_add_func("/why/a-symbol-has-its-root-and-its-scope",
                  test_a_symbol_has_its_root_and_its_scope);
  g_test_add_func("/why/a-call-has-a-chain-in-each-backend-that-has-its-caller",
                  test_a_call_has_a_chain_in_each_backend_that_has_its_caller);
  g_test_add_func("/why/at-picks-the-calls-of-one-line", test_at_picks_the_calls_of_one_line);
  g_test_add_func("/why/an-import-flips-in-lld-at-the-value-and-not-below",
                  test_an_import_flips_in_lld_at_the_value_and_not_below);
  g_test_add_func("/why/an-inline-flip-is-the-least-and-its-price-is-a-builds",
                  test_an_inline_flip_is_the_least_and_its_price_is_a_builds);
  g_test_add_func("/why/a-whole-cost-needs-no-compile", test_a_whole_cost_needs_no_compile);
  g_test_add_func("/why/a-cold-call-flips-with-its-own-knob",
                  test_a_cold_call_flips_with_its_own_knob);
  g_test_add_func("/why/an-inlined-call-flips-the-other-way",
                  test_an_inlined_call_flips_the_other_way);
  g_test_add_func("/why/the-cost-is-shown-by-instruction", test_the_cost_is_shown_by_instruction);
  g_test_add_func("/why/without-the-cache-the-workspace-answers-alone",
                  test_without_the_cache_the_workspace_answers_alone);
  g_test_add_func("/why/other-modes-have-their-own-causes", test_other_modes_have_their_own_causes);
  g_test_add_func("/why/a-function-tells-of-its-own-indirect-calls",
                  test_a_function_tells_of_its_own_indirect_calls);
  g_test_add_func("/why/a-mixed-link-says-what-is-llds", test_a_mixed_link_says_what_is_llds);
  g_test_add_func("/why/a-profile-multiplies-the-threshold",
                  test_a_profile_multiplies_the_threshold);
  g_test_add_func("/why/the-path-of-an-import-is-the-one-that-gave-its-threshold",
                  test_the_path_of_an_import_is_the_one_that_gave_its_threshold);
  g_test_add_func("/why/a-path-is-shown-without-its-detours",
                  test_a_path_is_shown_without_its_detours);
  g_test_add_func("/why/every-kind-of-fact-has-a-sentence", test_every_kind_of_fact_has_a_sentence);
  g_test_add_func("/why/long-paths-are-cut-and-alike-calls-share-a-block",
                  test_long_paths_are_cut_and_alike_calls_share_a_block);
  g_test_add_func("/why/a-backend-of-many-definitions-is-compiled-only-on-request",
                  test_a_backend_of_many_definitions_is_compiled_only_on_request);
  return g_test_run();
}
