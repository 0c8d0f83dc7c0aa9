/* When code generation is skipped, and that making the IR canonical for it changes no object. */
#include "tests/support/rebuilds.h"

/* main.c imports callee(), which has that type and ends so, but finds it too costly to inline. */
static LtsProject *build_project(const char *type, const char *end, const char *link_flags) {
  LtsProject *project = lts_project_new();
  lts_project_run(project,
                  "echo 'int puts(const char *); %s callee(int);\n"
                  "  int main(int n, char **v) { callee(n); return puts(v[0]); }' >main.c\n"
                  "echo 'int close(int); %s callee(int n) {' >lib.c\n"
                  "for i in $(seq 20); do echo \"close(n + $i);\"; done >>lib.c\n"
                  "echo '%s }' >>lib.c\n"
                  "echo 'clang -O2 -flto=thin -c *.c' >compile; sh compile\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld %s main.o lib.o -o app",
                  type, type, end, link_flags);
  return project;
}

static void assert_skipped(const LtsProject *project, const char *expected) {
  lts_project_run(project, "ltoscope build");
  lts_assert_rebuilt(project, "true", "--set import-instr-limit=0",
                     "main.o|imports changed: -callee");
  lts_project_assert_query(
      project,
      "SELECT codegen_skipped FROM backends WHERE module = 'main.o' AND " LTS_IN_LATEST_RUN,
      expected);
}

static void test_an_import_that_was_not_inlined_is_no_reason_to_generate_code(void) {
  g_autoptr(LtsProject) project = build_project("void", "", "");
  assert_skipped(project, "1");
}

static void test_the_range_of_a_callees_result_is_a_reason(void) {
  g_autoptr(LtsProject) project = build_project("int", "return close(n) & 7;", "");
  assert_skipped(project, "0");
}

static void test_embedded_bitcode_is_left_as_it_is(void) {
  g_autoptr(LtsProject) project =
      build_project("void", "", "-Wl,-mllvm,-lto-embed-bitcode=optimized");
  assert_skipped(project, "0");
}

/* Each pair is declared against the alphabet. The code generator drops the calls, so only the lists
 * that follow the module's order name those callees. */
static void test_declarations_that_an_object_lists_keep_their_order(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.ll",
                    "target triple = \"x86_64-pc-linux-gnu\"\n"
                    "declare extern_weak void @weak_b() local_unnamed_addr\n"
                    "declare extern_weak void @weak_a() local_unnamed_addr\n"
                    "declare hidden void @hidden_b() local_unnamed_addr\n"
                    "declare hidden void @hidden_a() local_unnamed_addr\n"
                    "declare void @srand()\n"
                    "declare void @rand()\n"
                    "define i32 @main(i32 %n) noinline optnone {\n"
                    "  store volatile ptr @srand, ptr null\n"
                    "  store volatile ptr @rand, ptr null\n"
                    "  ret i32 0\n"
                    "never:\n"
                    "  call void @weak_b()\n  call void @weak_a()\n"
                    "  call void @hidden_b()\n  call void @hidden_a()\n"
                    "  ret i32 1\n"
                    "}\n");
  lts_project_run(project,
                  "clang -w -flto=thin -c main.ll\n"
                  "ltoscope record -- clang -flto=thin -fuse-ld=lld -Wl,--lto-O0 main.o -o app\n"
                  "ltoscope build; ltoscope verify; ltoscope export objects out\n"
                  "test $(llvm-nm out/* | grep -cE 'weak_|hidden_') = 4");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/codegen/an-import-that-was-not-inlined-is-no-reason-to-generate-code",
                  test_an_import_that_was_not_inlined_is_no_reason_to_generate_code);
  g_test_add_func("/engine/codegen/the-range-of-a-callees-result-is-a-reason",
                  test_the_range_of_a_callees_result_is_a_reason);
  g_test_add_func("/engine/codegen/embedded-bitcode-is-left-as-it-is",
                  test_embedded_bitcode_is_left_as_it_is);
  g_test_add_func("/engine/codegen/declarations-that-an-object-lists-keep-their-order",
                  test_declarations_that_an_object_lists_keep_their_order);
  return g_test_run();
}
