/* When code generation is skipped, and that making the IR canonical for it changes no object. */
#include "tests/support/rebuilds.h"

typedef struct {
  const char *type; /* Of the result of callee(int *p). */
  const char *end;  /* Its last statement. */
  const char *use;  /* What main(int n, char **v) does with it. */
  const char *link_flags;
} Program;

/* main.c imports callee(), but finds it too costly to inline. */
static LtsProject *make_project(Program program) {
  LtsProject *project = lts_project_new();
  lts_project_run(project,
                  "echo 'int puts(const char *); %s callee(int *);\n"
                  "  int main(int n, char **v) { %s; return puts(v[0]); }' >main.c\n"
                  "echo 'int close(int); %s callee(int *p) {' >lib.c\n"
                  "for i in $(seq 14); do echo \"close(*p + $i);\"; done >>lib.c\n"
                  "echo '%s; }' >>lib.c\n"
                  "echo 'clang -O2 -flto=thin -c *.c' >compile; sh compile\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld %s main.o lib.o -o app",
                  program.type, program.use, program.type, program.end, program.link_flags);
  return project;
}

/* With the import and then without it, the object has to equal lld's. */
static void assert_skipped(Program program, const char *expected) {
  g_autoptr(LtsProject) project = make_project(program);
  lts_project_run(project, "ltoscope build; ltoscope verify");
  lts_project_assert_query(project, "SELECT DISTINCT inlined FROM inlines WHERE callee = 'callee'",
                           "0");
  lts_assert_rebuilt(project, "true", "--set import-instr-limit=0",
                     "main.o|imports changed: -callee");
  lts_project_assert_query(
      project,
      "SELECT codegen_skipped FROM backends WHERE module = 'main.o' AND " LTS_IN_LATEST_RUN,
      expected);
}

static void test_an_import_that_was_not_inlined_is_no_reason_to_generate_code(void) {
  assert_skipped((Program){"void", "", "callee((int *)v[1])", ""}, "1");
}

static void test_nor_is_what_it_does_with_a_variable_that_escapes_anyway(void) {
  assert_skipped((Program){"void", "", "int pipe(int *), x[2]; pipe(x); callee(x)", ""}, "1");
}

static void test_the_range_of_a_callees_result_is_a_reason(void) {
  assert_skipped((Program){"int", "return close(0) & 7", "callee((int *)v[1])", ""}, "0");
}

static void test_embedded_bitcode_is_left_as_it_is(void) {
  assert_skipped(
      (Program){"void", "", "callee((int *)v[1])", "-Wl,-mllvm,-lto-embed-bitcode=optimized"}, "0");
}

/* Builds main.ll, which has that text, and holds it against lld. */
static LtsProject *build_ir(const char *text, const char *link_flags) {
  LtsProject *project = lts_project_new();
  g_autofree char *module = g_strconcat("target triple = \"x86_64-pc-linux-gnu\"\n", text, NULL);
  lts_project_write(project, "main.ll", module);
  lts_project_run(
      project,
      "echo 'opt -thinlto-bc --preserve-bc-uselistorder main.ll -o main.o' >compile; sh compile\n"
      "ltoscope record -- clang -flto=thin -fuse-ld=lld %s main.o -o app\n"
      "ltoscope build; ltoscope verify",
      link_flags);
  return project;
}

/* Knowing that %p cannot point to %x, LLVM increments in one instruction. */
static void test_the_code_generator_still_learns_that_a_variable_does_not_escape(void) {
  g_autoptr(LtsProject) project = build_ir("declare i32 @pipe(ptr captures(none))\n"
                                           "define i32 @main(i32 %n, ptr %v) {\n"
                                           "  %x = alloca [2 x i32]\n"
                                           "  call i32 @pipe(ptr %x)\n"
                                           "  %p = load ptr, ptr %v\n"
                                           "  %old = load i32, ptr %p\n"
                                           "  store i32 0, ptr %x\n"
                                           "  %new = add i32 %old, 1\n"
                                           "  store i32 %new, ptr %p\n"
                                           "  %result = call i32 @pipe(ptr %x)\n"
                                           "  ret i32 %result\n"
                                           "}\n",
                                           "-Wl,-mllvm,-combiner-global-alias-analysis");
  lts_project_run(project, "ltoscope export objects out; llvm-objdump -d out/* | grep incl");
}

/* Each pair is declared against the alphabet, and is named by a list that follows the module's
 * order. */
static void test_declarations_that_an_object_lists_keep_their_order(void) {
  g_autoptr(LtsProject) project =
      build_ir("@llvm.compiler.used = appending global [4 x ptr] [ptr @weak_b, ptr @weak_a,\n"
               "  ptr @hidden_b, ptr @hidden_a], section \"llvm.metadata\"\n"
               "declare extern_weak void @weak_b() local_unnamed_addr\n"
               "declare extern_weak void @weak_a() local_unnamed_addr\n"
               "declare hidden void @hidden_b() local_unnamed_addr\n"
               "declare hidden void @hidden_a() local_unnamed_addr\n"
               "declare void @srand()\n"
               "declare void @rand()\n"
               "define i32 @main(i32 %n, ptr %v) {\n"
               "  store volatile ptr @srand, ptr %v\n"
               "  store volatile ptr @rand, ptr %v\n"
               "  ret i32 0\n"
               "}\n",
               "");
  lts_project_run(
      project, "ltoscope export objects out; test $(llvm-nm out/* | grep -cE 'weak_|hidden_') = 4");
}

static void test_the_order_of_a_globals_uses_is_no_reason_to_generate_code(void) {
  g_autoptr(LtsProject) project = build_ir("@optind = external global i32\n"
                                           "define i32 @main() {\n"
                                           "  store volatile i32 1, ptr @optind\n"
                                           "  store volatile i32 2, ptr @optind\n"
                                           "  ret i32 0\n"
                                           "}\n",
                                           "");
  lts_assert_rebuilt(project, "echo 'uselistorder ptr @optind, { 1, 0 }' >>main.ll", "",
                     "main.o|own bitcode changed");
  lts_project_assert_query(project, "SELECT codegen_skipped FROM backends ORDER BY run", "0\n1");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/codegen/an-import-that-was-not-inlined-is-no-reason-to-generate-code",
                  test_an_import_that_was_not_inlined_is_no_reason_to_generate_code);
  g_test_add_func("/engine/codegen/nor-is-what-it-does-with-a-variable-that-escapes-anyway",
                  test_nor_is_what_it_does_with_a_variable_that_escapes_anyway);
  g_test_add_func("/engine/codegen/the-range-of-a-callees-result-is-a-reason",
                  test_the_range_of_a_callees_result_is_a_reason);
  g_test_add_func("/engine/codegen/embedded-bitcode-is-left-as-it-is",
                  test_embedded_bitcode_is_left_as_it_is);
  g_test_add_func("/engine/codegen/declarations-that-an-object-lists-keep-their-order",
                  test_declarations_that_an_object_lists_keep_their_order);
  g_test_add_func("/engine/codegen/the-code-generator-still-learns-that-a-variable-does-not-escape",
                  test_the_code_generator_still_learns_that_a_variable_does_not_escape);
  g_test_add_func("/engine/codegen/the-order-of-a-globals-uses-is-no-reason-to-generate-code",
                  test_the_order_of_a_globals_uses_is_no_reason_to_generate_code);
  return g_test_run();
}
