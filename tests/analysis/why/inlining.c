/* What `why` says of the inliner's records: causes, chains, ends and flips. */
#include "tests/support/mixer.h"

#define STORES \
  "volatile int v;\n#define X v = x;\n#define X8 X X X X X X X X\n#define X32 X8 X8 X8 X8\n"

/* Builds a.c and b.c, each with its own flags. */
static LtsProject *build(const char *a, const char *a_flags, const char *b, const char *b_flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "a.c", a);
  lts_project_write(project, "b.c", b);
  lts_project_run(
      project,
      "clang -O2 -flto=thin %s -c a.c; clang -O2 -flto=thin %s -c b.c\n"
      "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld a.o b.o -o app\n"
      "ltoscope build",
      a_flags, b_flags);
  return project;
}

static char *ask(const LtsProject *project, const char *arguments) {
  return lts_project_read(project,
                          "ltoscope why --no-price --json %s >answer; ltoscope why --no-price %s",
                          arguments, arguments);
}

/* Builds with the flip of the answer's first call. */
static void follow_flip(const LtsProject *project) {
  lts_project_run(project, "ltoscope build $(sqlite3 :memory: \"SELECT '--set=' || value"
                           " FROM json_each(readfile('answer'), '$.calls[0].flip.set')\")");
}

static void test_a_call_of_another_type_stays_wherever_it_goes(void) {
  g_autoptr(LtsProject) project =
      build("int helper(int); int main(int n, char **w) { return helper(n); }\n"
            "double half(double x) { return x / 2; }\n",
            "", "int half(int); int helper(int x) { return half(x) + 1; }\n", "");
  g_autofree char *text = ask(project, "half --caller main");
  lts_assert_contains(text, "it has the type i32 (i32), but half is defined with the type double");
  lts_assert_contains(text, "The call stays.");
  g_autofree char *inner = ask(project, "half --caller helper --module a.o");
  g_assert_null(strstr(inner, "There is no such call"));
}

static void test_calls_through_pointers_are_recorded(void) {
  g_autoptr(LtsProject) project =
      build("int run(int);\nint main(int n, char **w) {\n  return run(n);\n}\n", "-g",
            "int (*volatile hook)(int);\nint run(int x) { return hook(x) + 1; }\n", "-g");
  lts_project_assert_query(
      project,
      "SELECT caller, verdict, u.file, u.line, function, f.line"
      " FROM unweighed_calls u JOIN inline_frames f USING (run, module, frame)",
      "main|indirect|b.c|2|run|3");
}

static void test_the_very_attribute_that_conflicts_is_named(void) {
  static const char *const cases[][3] = {
      {"-ffp-model=strict", "-mpopcnt", "target-features||popcnt"},
      {"", "-ffp-model=strict", "strictfp||true"},
      {"-fno-builtin-strlen", "-fno-builtin-strlen -fno-builtin-memcpy", "no-builtin-memcpy||true"},
      {"-fdenormal-fp-math=preserve-sign -mavx", "",
       "denormal-fp-math|preserve-sign,preserve-sign|"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LtsProject) project =
        build("double f(double); int main(int n, char **w) { return f(n * 0.3); }\n", cases[i][0],
              "double f(double x) { return x * 1.1; }\n", cases[i][1]);
    lts_project_assert_query(
        project, "SELECT DISTINCT conflict, in_caller, in_callee FROM inlines WHERE callee = 'f'",
        cases[i][2]);
  }
}

static const char chain_a[] = "int outer(int);\nint main(int n, char **w) { return outer(n); }\n";
static const char chain_b[] = STORES "__attribute__((noinline)) int leaf(int x) { X return x; }\n"
                                     "static int inner(int x) { return leaf(x) + 1; }\n"
                                     "int big(int x) { if (v) { X32 X32 } return x; }\n"
                                     "int outer(int x) { return inner(x) * big(x); }\n";

static void test_debug_info_gives_the_whole_chain(void) {
  g_autoptr(LtsProject) project =
      build(chain_a, "-gline-tables-only", chain_b, "-gline-tables-only");
  g_autofree char *text = ask(project, "leaf --caller main");
  lts_assert_contains(text, "inner, inlined at b.c:8 → outer, inlined at a.c:2");
  lts_assert_json(project, "answer", "j ->> '$.calls[0].through_is_whole'", "1");
}

static void test_without_debug_info_a_chain_says_what_it_lacks(void) {
  g_autoptr(LtsProject) project = build(chain_a, "",
                                        STORES "int big(int x) { if (v) { X32 X32 } return x; }\n"
                                               "int outer(int x) { return big(x) + 1; }\n",
                                        "");
  g_autofree char *text = ask(project, "big --caller main");
  lts_assert_contains(text, "outer (without debug info, earlier steps are not known)");
  lts_assert_json(project, "answer", "j ->> '$.calls[0].through_is_whole'", "0");
  follow_flip(project);
  lts_project_assert_query(
      project, "SELECT count(*) > 0, min(inlined) FROM inlines WHERE run = 2 AND callee = 'big'",
      "1|1");
}

static void test_a_flip_imports_and_inlines(void) {
  g_autoptr(LtsProject) project =
      build("int f(int); int main(int n, char **w) { return __builtin_expect(n, 0) ? f(n) : 0; }\n",
            "", STORES "int f(int x) { X32 X32 X32 X32 return x; }\n", "");
  g_autofree char *quick = ask(project, "f --quick");
  lts_assert_contains(quick, "That only imports it");
  g_autofree char *text = ask(project, "f");
  lts_assert_contains(text, "imports it and inlines it");
  lts_assert_json(project, "answer", "json_array_length(j, '$.calls[0].flip.set')", "3");
  follow_flip(project);
  lts_project_assert_query(project, "SELECT inlined FROM inlines WHERE run = 2 AND callee = 'f'",
                           "1");
}

static void test_a_call_in_a_loop_at_level_3_flips_at_level_2(void) {
  g_autoptr(LtsProject) project =
      build("int f(int); int main(int n, char **w) {\n"
            "  for (int i = 0; i != n; i++) for (int j = 0; j != n; j++) f(i + j); }\n",
            "", STORES "int f(int x) { if (v) { X32 X32 X32 X32 } return x; }\n", "");
  lts_project_run(project, "ltoscope build --set lto-O=3 --set import-instr-limit=200");
  g_autofree char *text = ask(project, "f");
  lts_assert_contains(text, "it starts from 525");
  lts_assert_contains(text, "lto-O=2 inlines it");
}

static void test_a_value_that_only_imports_says_so(void) {
  g_autoptr(LtsProject) project =
      build("int f(int); int main(int n, char **w) { return f(n); }\n", "",
            STORES "int f(int x) { X32 X32 X32 X32 return x; }\n", "-mavx2");
  g_autofree char *text = ask(project, "f");
  lts_assert_contains(text, "but only imports it");
  lts_assert_contains(text, "conflicting attributes");
}

static void test_a_refused_call_that_later_passes_remove_does_not_stay(void) {
  g_autoptr(LtsProject) project = build(
      "int f(int), no(void); int main(int n, char **w) { return no() ? f(n) : 0; }\n", "",
      STORES "int no(void) { return 0; } int f(int x) { if (v) { X32 X32 } return x; }\n", "");
  g_autofree char *text = ask(project, "f --quick");
  lts_assert_contains(text, "In the end the caller has no call of it");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/inlining/a-call-of-another-type-stays-wherever-it-goes",
                  test_a_call_of_another_type_stays_wherever_it_goes);
  g_test_add_func("/inlining/calls-through-pointers-are-recorded",
                  test_calls_through_pointers_are_recorded);
  g_test_add_func("/inlining/the-very-attribute-that-conflicts-is-named",
                  test_the_very_attribute_that_conflicts_is_named);
  g_test_add_func("/inlining/debug-info-gives-the-whole-chain",
                  test_debug_info_gives_the_whole_chain);
  g_test_add_func("/inlining/without-debug-info-a-chain-says-what-it-lacks",
                  test_without_debug_info_a_chain_says_what_it_lacks);
  g_test_add_func("/inlining/a-flip-imports-and-inlines", test_a_flip_imports_and_inlines);
  g_test_add_func("/inlining/a-value-that-only-imports-says-so",
                  test_a_value_that_only_imports_says_so);
  g_test_add_func("/inlining/a-refused-call-that-later-passes-remove-does-not-stay",
                  test_a_refused_call_that_later_passes_remove_does_not_stay);
  g_test_add_func("/inlining/a-call-in-a-loop-at-level-3-flips-at-level-2",
                  test_a_call_in_a_loop_at_level_3_flips_at_level_2);
  return g_test_run();
}
