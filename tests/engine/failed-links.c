/* A link that fails is recorded, names its cause, and can be asked. Each remedy is tried. */
#include "tests/support/project.h"

#define LINK "clang -O2 -flto=thin -fuse-ld=lld -o app "
#define JUMP "int main(void) { __asm__(\"lea hook(%rip), %rax\"); return 0; }\n"

typedef struct {
  const char *name;
  const char *main;
  const char *other;
  const char *flags;  /* For compiling. */
  const char *inputs; /* After main.o. */
  const char *symbol;
  const char *cause;
  const char *need;
  const char *remedy; /* A script that makes the link work. */
} Case;

#define MARK(file) \
  "sed -i 's|/\\*\\*/|__attribute__((used))|' " file "; clang -O2 -flto=thin $flags -c " file
#define BOTH(symbol) "ltoscope build --set -Wl,-u," symbol ";" MARK("other.c") "; ltoscope build"

static const Case cases[] = {
    {"dead", JUMP, "/**/ void hook(void) {}", "", "other.o", "hook", "dropped it as dead",
     "nline assembly", BOTH("hook")},
    {"internalized",
     "void setup(void); __attribute__((constructor)) static void go(void) { setup(); }" JUMP,
     "volatile int n; /**/ void hook(void) { n++; } __attribute__((noinline)) void setup(void) { "
     "volatile int *p = &n; *p = 1; } __attribute__((constructor)) static void run(void) { "
     "[[clang::noinline]] hook(); }",
     "", "other.o", "hook", "internalized it", "nline assembly", BOTH("hook")},
    {"needed-by-the-code-generator", "int main(void) { return 0; }",
     "/**/ __attribute__((no_instrument_function)) void __fentry__(void) {}", "-pg -mfentry",
     "other.o -nostdlib -Wl,-e,main", "__fentry__", "dropped it as dead", "code generator",
     BOTH("__fentry__")},
    {"left-in-an-archive", JUMP, "void hook(void) {}", "", "other.a", "hook",
     "other.a(other.o) defines hook, but was left out", "nline assembly",
     "ltoscope build --set -Wl,-u,hook"},
    {"a-renamed-static", "int count(void); int main(void) { return count(); }",
     "/**/ static int hook; int count(void) { return ++hook; }\n"
     "__attribute__((constructor)) void reset(void) { __asm__(\"movl $0, hook(%rip)\"); }",
     "", "other.o", "hook", "renamed it", "nline assembly", MARK("other.c") "; ltoscope build"},
};

static void test_a_dropped_symbol_is_explained(gconstpointer data) {
  const Case *broken = data;
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c", broken->main);
  lts_project_write(project, "other.c", broken->other);
  lts_project_run(project, "clang -O2 -flto=thin %s -c main.c other.c; llvm-ar rc other.a other.o",
                  broken->flags);
  g_autofree char *failure =
      lts_project_fail(project, 1, "ltoscope record -- " LINK "main.o %s", broken->inputs);
  lts_assert_contains(failure, broken->cause);
  lts_assert_contains(failure, broken->need);
  g_assert_null(strstr(failure, "Define the symbol"));
  g_autofree char *answer =
      lts_project_read(project, "ltoscope why %s 2>&1 || true", broken->symbol);
  lts_assert_contains(answer, broken->need);
  lts_project_run(project, "flags='%s'; %s", broken->flags, broken->remedy);
}

/* With fixed addresses, lld links the call of a member that came too late to address 0. */
static void test_a_symbol_at_address_zero_is_explained(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c", "int main(void) { __asm__(\"call hook\"); return 0; }");
  lts_project_write(project, "other.c", "void hook(void) {}");
  lts_project_run(project, "clang -O2 -flto=thin -fno-pic -c *.c; llvm-ar rc other.a other.o\n"
                           "ltoscope record -- " LINK "-no-pie main.o other.a");
  const char *const commands[] = {"build", "build", "show", "why hook"};
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *text = lts_project_read(project, "ltoscope %s 2>&1 || true", commands[i]);
    lts_assert_contains(text, "has hook at address 0");
    lts_assert_contains(text, "-Wl,-u,hook");
  }
  g_autofree char *mended =
      lts_project_read(project, "ltoscope build --set -Wl,-u,hook -o app 2>&1; ./app");
  g_assert_null(strstr(mended, "address 0"));
}

static LtsProject *compile_twins(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "main.c", "int tally(void); int main(void) { return tally(); }");
  lts_project_run(project, "echo 'int tally(void) { return 0; }' | tee one.c >two.c\n"
                           "clang -O2 -flto=thin -c main.c one.c two.c");
  return project;
}

static void test_a_duplicate_can_be_asked_about(void) {
  g_autoptr(LtsProject) project = compile_twins();
  g_autofree char *failure =
      lts_project_fail(project, 1, "ltoscope record -- " LINK "main.o one.o two.o");
  lts_assert_contains(failure, "is recorded");
  g_autofree char *answer = lts_project_read(project, "ltoscope why tally");
  lts_assert_contains(answer, "of 2 copies");
  lts_assert_contains(answer, "This run failed, so it has no program: duplicate symbol: tally");
  lts_assert_contains(answer, "decision is not known");
  lts_project_assert_query(project, "SELECT status, text_bytes IS NULL FROM runs", "failed|1");
  lts_project_run(project, "! ltoscope verify 1; ltoscope delete 1");
  g_autofree char *skipped =
      lts_project_fail(project, 1, "ltoscope record --skip-link -- " LINK "main.o one.o two.o");
  lts_assert_contains(skipped, "answers from its thin link");
}

static void test_show_lists_the_mismatches_of_a_failed_run(void) {
  g_autoptr(LtsProject) project = compile_twins();
  lts_project_write(project, "odd.c",
                    "long tally(long); int lost(void);\n"
                    "int main(void) { return tally(1) + lost(); }");
  lts_project_run(project, "clang -O2 -flto=thin -c odd.c");
  g_free(lts_project_fail(project, 1, "ltoscope record -- " LINK "odd.o one.o"));
  g_autofree char *failure = lts_project_fail(project, 1, "ltoscope show >report");
  lts_assert_contains(failure, "undefined symbol: lost");
  lts_project_run(project, "grep -q 'calls tally as i64' report");
}

/* The earlier program is still there, as lld leaves it when a build calls it directly. */
static void test_why_takes_the_failed_run_only_for_its_symbols(void) {
  g_autoptr(LtsProject) project = compile_twins();
  lts_project_run(project, "ltoscope record -- ld.lld -e main main.o one.o -o app; ltoscope build\n"
                           "! ltoscope record -- ld.lld -e main main.o -o app");
  g_autofree char *missing = lts_project_read(project, "ltoscope why tally");
  lts_assert_contains(missing, "in run 2");
  g_autofree char *other = lts_project_read(project, "ltoscope why main 2>&1");
  lts_assert_contains(other, "in run 1");
  lts_assert_contains(other, "--run 2");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/engine/failed-links/dropped/", cases[i].name, NULL);
    g_test_add_data_func(name, &cases[i], test_a_dropped_symbol_is_explained);
  }
  g_test_add_func("/engine/failed-links/a-duplicate-can-be-asked-about",
                  test_a_duplicate_can_be_asked_about);
  g_test_add_func("/engine/failed-links/why-takes-the-failed-run-only-for-its-symbols",
                  test_why_takes_the_failed_run_only_for_its_symbols);
  g_test_add_func("/engine/failed-links/a-symbol-at-address-zero-is-explained",
                  test_a_symbol_at_address_zero_is_explained);
  g_test_add_func("/engine/failed-links/show-lists-the-mismatches-of-a-failed-run",
                  test_show_lists_the_mismatches_of_a_failed_run);
  return g_test_run();
}
