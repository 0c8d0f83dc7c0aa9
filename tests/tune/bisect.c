/* Programs with a fault that one kind of link-time decision brings out, and tests that misbehave.
 */
#include "tests/support/project.h"

/* Harmless work, so that there is something to search. */
#define NOISE_USED "int noise(int); volatile int sink;\n"
static const char noise[] = "int twice(int), thrice(int);\n"
                            "int noise(int x) { return twice(x) + thrice(x) + twice(x + 1); }\n";
static const char helpers[] = "int twice(int x) { return 2 * x; }\n"
                              "int thrice(int x) { return twice(x) + x; }\n";

static LtsProject *build(const char *main, const char *other, const char *options) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "main.c", main);
  lts_project_write(project, "other.c", other);
  lts_project_write(project, "noise.c", noise);
  lts_project_write(project, "helpers.c", helpers);
  lts_project_run(project,
                  "clang -O2 -g -flto=thin -c main.c other.c noise.c helpers.c\n"
                  "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld noise.o main.o "
                  "other.o helpers.o -o app; ltoscope build %s",
                  options);
  return project;
}

/* The store through a float is taken not to change an int. */
#define PUNNING(ending)                                                          \
  NOISE_USED "void fill(float *);\n"                                             \
             "__attribute__((noinline)) int pun(int *i, float *f, float *g) {\n" \
             "  *i = 0; fill(g);\n"                                              \
             "  *i = 0; fill(f);\n"                                              \
             "  return *i; }\n"                                                  \
             "int main(void) { int x; float y; void *volatile p = &x;\n"         \
             "  sink = noise(sink); int ok = pun(p, p, &y) != 0;" ending "}\n"
#define FILL "void fill(float *f) { *f = 1; }\n"

static void assert_finds(const LtsProject *project, const char *const *parts) {
  g_autofree char *report = lts_project_read(project, "ltoscope bisect --test {}");
  for (; *parts; parts++)
    lts_assert_contains(report, *parts);
}

static void test_one_call_breaks_aliasing(void) {
  g_autoptr(LtsProject) project = build(PUNNING("return !ok;"), FILL, "");
  assert_finds(project,
               (const char *[]){"fill is inlined into pun. The call is at main.c:5:11.",
                                "this one alone", "Give fill __attribute__((noinline)).",
                                "the whole run passes", "pun before", "callq\tfill", NULL});
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "1");
  lts_project_run(project, "ltoscope build --set forbid-inline=fill -o mended; ./mended");
  g_autofree char *passes = lts_project_fail(project, 1, "ltoscope bisect --test {}");
  lts_assert_contains(passes, "run 2 passes the test");
  g_autofree char *always =
      lts_project_fail(project, 1, "ltoscope bisect 1 --test '{}; echo no; false'");
  lts_assert_contains(always, "even without link-time decisions");
  lts_assert_contains(always, "status 1:\nno");
  g_autofree char *unused = lts_project_fail(project, 2, "ltoscope bisect 1 --test 'false {}'");
  lts_assert_contains(unused, "never runs or reads");
}

static void test_merged_modules_are_searched_too(void) {
  g_autoptr(LtsProject) project = build(PUNNING("return !ok;"), FILL, "--mode full");
  assert_finds(project,
               (const char *[]){"fill is inlined into pun. The call is at main.c:5", NULL});
}

/* A fiber starts on one thread, and goes on on another. */
static void test_a_thread_local_address_outlives_a_switch(void) {
  g_autoptr(LtsProject) project =
      build("#include <pthread.h>\n#include <ucontext.h>\n" NOISE_USED
            "extern __thread int worker; int *own_slot(void);\n"
            "static ucontext_t fiber, back; static char stack[1 << 16]; int *volatile seen[2];\n"
            "static void work(void) { seen[0] = &worker; swapcontext(&fiber, &back);\n"
            "  seen[1] = own_slot(); setcontext(&back); }\n"
            "static void *resume(void *none) { swapcontext(&back, &fiber); return none; }\n"
            "int main(void) { pthread_t thread; sink = noise(sink); getcontext(&fiber);\n"
            "  fiber.uc_stack = (stack_t){stack, 0, sizeof stack}; makecontext(&fiber, work, 0);\n"
            "  resume(0); pthread_create(&thread, 0, resume, 0); pthread_join(thread, 0);\n"
            "  return seen[0] == seen[1]; }\n",
            "__thread int worker; int *own_slot(void) { return &worker; }\n", "");
  g_autoptr(JsonNode) report = lts_project_read_json(project, "ltoscope bisect --json --test {}");
  JsonObject *root = json_node_get_object(report);
  JsonArray *culprits = json_object_get_array_member(root, "culprits");
  g_assert_cmpuint(json_array_get_length(culprits), ==, 1);
  JsonObject *call = json_array_get_object_element(culprits, 0);
  g_assert_cmpstr(json_object_get_string_member(call, "symbol"), ==, "own_slot");
  g_assert_cmpint(json_object_get_int_member(call, "line"), ==, 7);
  g_assert_true(
      json_object_get_boolean_member(json_object_get_object_member(root, "remedy"), "passes"));
}

static void test_two_calls_are_needed_together(void) {
  g_autoptr(LtsProject) project =
      build(NOISE_USED "void fill(float *), zero(int *);\n"
                       "__attribute__((noinline)) int pun(int *i, float *f) {\n"
                       "  zero(i); fill(f); return *i; }\n"
                       "int main(void) { int x; void *volatile p = &x; sink = noise(sink);\n"
                       "  return pun(p, p) == 0; }\n",
            FILL "void zero(int *i) { *i = 0; }\n", "");
  assert_finds(project, (const char *[]){"fill is inlined into pun", "zero is inlined into pun",
                                         "each is needed", NULL});
}

/* The variable is written only as part of a table that its neighbour begins. */
static void test_a_variable_is_taken_for_a_constant(void) {
  g_autoptr(LtsProject) project =
      build(NOISE_USED "extern int first, level;\n"
                       "int main(void) { int *volatile table = &first; sink = noise(sink);\n"
                       "  table[1] = 7; return level != 7; }\n",
            "#define KNOB __attribute__((section(\".knobs\")))\n"
            "KNOB int first = 1; KNOB int level = 2; KNOB __attribute__((used)) int last = 3;\n",
            "");
  assert_finds(project,
               (const char *[]){"level of other.o is taken to be only read",
                                "Give level __attribute__((used)).", "whole run passes", NULL});
}

/* Loops are vectorized only at the link, and this one lies about its pointers. */
static void test_the_pass_is_found_if_no_decision_is(void) {
  g_autoptr(LtsProject) project =
      build(NOISE_USED "void spread(int *, int *, int); int row[65] = {5};\n"
                       "int main(void) { int *volatile p = row; sink = noise(sink);\n"
                       "  spread(p + 1, p, 64 + !p); return row[64] != 69; }\n",
            "void spread(int *restrict to, int *restrict from, int n) {\n"
            "  for (int i = 0; i < n; i++) to[i] = from[i] + 1; }\n",
            "--set import-instr-limit=0");
  assert_finds(project,
               (const char *[]){"In other.o, pass", "loop-vectorize, runs on spread",
                                "__attribute__((optnone))", "whole run passes", "%xmm0", NULL});
}

/* The constant is patched at run time, so a module that knows its value reads the old one. */
static void test_an_imported_constant_is_made_weak(void) {
  g_autoptr(LtsProject) project =
      build("#include <sys/mman.h>\n" NOISE_USED "extern const int tuning;\n"
            "int main(void) { int *volatile place = (int *)&tuning; sink = noise(sink);\n"
            "  mprotect((void *)((long)place & -4096), 4096, PROT_READ | PROT_WRITE);\n"
            "  *place = 7; __asm__ volatile(\"\" ::: \"memory\"); return tuning != 7; }\n",
            "const int tuning = 2;\n", "");
  assert_finds(project, (const char *[]){"main.o imports tuning", "__attribute__((weak))",
                                         "whole run passes", NULL});
}

static void test_a_hang_is_a_failure(void) {
  g_autoptr(LtsProject) project =
      build(PUNNING("extern int pause(void); while (!ok) pause(); return 0;"), FILL, "");
  g_autofree char *report = lts_project_read(project, "ltoscope bisect --timeout 1s --test {}");
  lts_assert_contains(report, "hangs");
  lts_assert_contains(report, "main.c:5:11");
}

static void test_a_flaky_test_is_noticed_and_a_session_resumes(void) {
  g_autoptr(LtsProject) project = build(PUNNING("return !ok;"), FILL, "");
  /* The second begins to waver only when the search is under way. */
  const char *const tests[] = {"{} || ((count % 2))", "{} && ((count < 26 || count % 2))"};
  for (gsize i = 0; i < G_N_ELEMENTS(tests); i++) {
    g_autofree char *flaky = lts_project_fail(
        project, 1, ": >log; ltoscope bisect --test 'echo >>log; count=$(wc -l <log); %s'",
        tests[i]);
    lts_assert_contains(flaky, "the test is flaky");
  }
  lts_project_run(project,
                  ": >log; test='echo >>log; (($(wc -l <log) == 27)) && kill -INT $(cat pid) && "
                  "sleep 9; {}'\n"
                  "! bash -c 'echo $$ >pid; exec ltoscope bisect --test \"$0\"' \"$test\" 2>first\n"
                  "grep -q 'again to resume' first; grep -q 'nothing imported' first\n"
                  "ltoscope bisect --test \"$test\" >report 2>second; grep -q main.c:5:11 report\n"
                  "grep -q 'interrupted session' second; ! grep 'nothing imported' second");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/bisect/one-call-breaks-aliasing", test_one_call_breaks_aliasing);
  g_test_add_func("/bisect/merged-modules-are-searched-too", test_merged_modules_are_searched_too);
  g_test_add_func("/bisect/a-thread-local-address-outlives-a-switch",
                  test_a_thread_local_address_outlives_a_switch);
  g_test_add_func("/bisect/two-calls-are-needed-together", test_two_calls_are_needed_together);
  g_test_add_func("/bisect/a-variable-is-taken-for-a-constant",
                  test_a_variable_is_taken_for_a_constant);
  g_test_add_func("/bisect/the-pass-is-found-if-no-decision-is",
                  test_the_pass_is_found_if_no_decision_is);
  g_test_add_func("/bisect/an-imported-constant-is-made-weak",
                  test_an_imported_constant_is_made_weak);
  g_test_add_func("/bisect/a-hang-is-a-failure", test_a_hang_is_a_failure);
  g_test_add_func("/bisect/a-flaky-test-is-noticed-and-a-session-resumes",
                  test_a_flaky_test_is_noticed_and_a_session_resumes);
  return g_test_run();
}
