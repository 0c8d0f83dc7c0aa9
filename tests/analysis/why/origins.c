/* A remedy goes to whoever gave the attribute, in the words of the source's language. */
#include "tests/support/mixer.h"

#include <string.h>

#define PLAIN "int get(int x) { return x + 1; }"
#define OTHER "\nint other(int x) { return x - 1; }"
#define WRAPPER "\nint __wrap_get(int x) { return x; }"

typedef struct {
  const char *name;
  const char *callee; /* The source of get.c. */
  const char *compile;
  const char *link;
  const char *build;
  const char *expected; /* The origin and the kind of the call's first remedy. */
} Case;

static const Case cases[] = {
    {"noinline", "__attribute__((noinline)) " PLAIN OTHER, "", "", "", "source|unmark_function"},
    {"no-inline-flag", PLAIN OTHER, "-fno-inline", "", "",
     "compile flag or source|drop_flag_or_unmark"},
    {"no-inline-functions-flag", PLAIN "\nextern inline int other(void) { return 1; }",
     "-fno-inline-functions", "", "", "compile flag or source|drop_flag_or_unmark"},
    {"O0", PLAIN OTHER, "-O0", "", "", "compile flag or source|optimize_or_unmark"},
    {"optnone", "__attribute__((optnone)) " PLAIN OTHER, "", "", "",
     "source|unmark_function_or_pragma"},
    {"naked", "__attribute__((naked)) int get(int x) { __asm__(\"ret\"); }" OTHER, "", "", "", "|"},
    {"forbid-inline", PLAIN, "", "", "--set forbid-inline=get", "what-if|drop_what_if"},
    {"forbid-inline-when-merged", PLAIN, "", "", "--mode full --set forbid-inline=get",
     "what-if|drop_what_if"},
    {"forbid-import", PLAIN, "", "", "--set forbid-import=get", "what-if|drop_what_if"},
    {"force-inline", PLAIN, "", "", "--set force-inline=get", "what-if|drop_what_if"},
    {"always-inline", "__attribute__((always_inline)) " PLAIN, "", "", "",
     "source|unmark_function"},
    {"weak", "#pragma weak get\n" PLAIN, "", "", "", "source|unmark_function_or_pragma"},
    {"wrap", PLAIN WRAPPER, "", "-Wl,--wrap=get", "", "linker|drop_redefinition"},
    {"defsym", PLAIN OTHER, "", "-Wl,--defsym=get=other", "", "linker|drop_redefinition"},
    {"defsym-alone", OTHER, "", "-Wl,--defsym=get=other", "", "|"},
    {"semantic-interposition", PLAIN, "-fPIC -fsemantic-interposition", "-shared", "",
     "compile flag|drop_flag"},
    {"native", PLAIN, "-fno-lto", "", "", "compile flag|compile_for_thinlto"},
    {"fat-object", PLAIN, "-ffat-lto-objects", "", "", "linker|link_fat_objects"},
};

static void build(const LtsProject *project, const Case *given) {
  lts_project_write(project, "get.c", given->callee);
  lts_project_run(project,
                  "echo 'int get(int); int main(int n) { return get(n); }' >main.c\n"
                  "clang -w -O2 -fPIC -flto=thin -c main.c; clang -O2 -flto=thin %s -c get.c\n"
                  "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld main.o get.o %s\n"
                  "ltoscope build %s",
                  given->compile, given->link, given->build);
}

static void assert_remedy(const LtsProject *project, const char *arguments, const char *expected) {
  lts_project_run(project, "ltoscope why --quick --json %s >answer", arguments);
  lts_assert_json(project, "answer",
                  "j ->> '$.calls[0].remedies[0].origin', j ->> '$.calls[0].remedies[0].kind'",
                  expected);
}

static void test_origin(gconstpointer data) {
  g_autoptr(LtsProject) project = lts_project_new();
  build(project, data);
  assert_remedy(project, "get --caller main", ((const Case *)data)->expected);
}

static void test_native_code_is_told_apart_by_what_made_it(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project,
                  "printf '.globl by_hand\\nby_hand: ret\\n' >hand.s; clang -c hand.s\n"
                  "echo 'int fat(void) { return 0; }' >fat.c\n"
                  "clang -O2 -flto=thin -ffat-lto-objects -c fat.c; llvm-ar rc libfat.a fat.o\n"
                  "echo 'int by_hand(), fat(); int main() { return by_hand() + fat(); }' >main.c\n"
                  "clang -O2 -flto=thin -c main.c\n"
                  "link='ltoscope record -- clang -flto=thin -fuse-ld=lld main.o hand.o libfat.a'\n"
                  "$link; ltoscope build; $link -ffat-lto-objects; ltoscope build");
  assert_remedy(project, "by_hand --run 1", "|");
  assert_remedy(project, "fat --run 1", "linker|link_fat_objects");
  assert_remedy(project, "fat --run 2", "source|mark_function");
}

static void test_a_redefined_symbol_keeps_its_written_linkage(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  build(project, &(Case){"", PLAIN WRAPPER, "", "-Wl,--wrap=get", ""});
  g_autofree char *text = lts_project_read(project, "ltoscope why --quick get");
  lts_assert_contains(text, "with external linkage");
  g_assert_null(strstr(text, "weak"));
}

static void test_rust_is_answered_in_rust(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "app.rs",
                    "#[inline(never)] fn kept(x: usize) -> usize { x.rotate_left(3) }\n"
                    "#[inline(never)] fn apply(fs: &[&dyn Fn(usize) -> usize]) -> usize {\n"
                    "  fs.iter().map(|f| f(2)).sum()\n}\n"
                    "fn main() {\n"
                    "  let mut all = Vec::new();\n"
                    "  for i in 0..std::env::args().count() { all.push(kept(i)) }\n"
                    "  let n = apply(std::hint::black_box(&[&|x| x + all.len()]));\n"
                    "  std::process::exit(n as i32)\n"
                    "}\n");
  g_autofree char *text =
      lts_project_read(project, "ltoscope record -- rustc -O -Clinker-plugin-lto -Clinker=clang"
                                " -Clink-arg=-fuse-ld=lld app.rs >&2; ltoscope build >&2\n"
                                "for name in app::kept app::apply grow_one std::process::exit; do\n"
                                "  ltoscope why --quick $name\ndone");
  lts_assert_contains(text, "Remove #[inline(never)] from app::kept");
  lts_assert_contains(text, "A call through dyn");
  lts_assert_contains(text, "By slot and type, it may reach app::main::{{closure}}.");
  lts_assert_contains(text, "The standard library asks for that");
  for (const char *const *word =
           (const char *[]){"__attribute__", "clang::", "-flto", "final", NULL};
       *word; word++)
    g_assert_null(strstr(text, *word));
}

static const char shapes[] =
    "struct Shape { virtual int area() const = 0; };\n"
    "struct Square : Shape { int area() const override; };\n"
    "int Square::area() const { return 4; }\n"
    "namespace app {\n"
    "int twice(const Shape &shape) { return 2 * shape.area(); }\n"
    "__attribute__((noinline)) int direct(const Shape &shape) { return 1 + shape.area(); }\n"
    "__attribute__((noinline)) int nested(const Shape &shape) { return 1 + twice(shape); }\n"
    "}\n"
    "Square square; Shape *volatile shape = &square;\n"
    "int main() { return app::direct(*shape) + app::nested(*shape); }\n";

static LtsProject *build_shapes(const char *flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "shapes.cpp", shapes);
  lts_project_run(project,
                  "flags='-O2 -flto=thin %s'; clang++ $flags -c shapes.cpp\n"
                  "ltoscope record --skip-link -- clang++ $flags -fuse-ld=lld shapes.o\n"
                  "ltoscope build",
                  flags);
  return project;
}

static void test_line_tables_alone_show_what_was_inlined_and_no_more(void) {
  g_autoptr(LtsProject) project = build_shapes("-gline-tables-only");
  static const char *const questions[][2] = {
      {"Square::area --caller app::direct", "virtual_call"},
      {"Square::area --caller app::nested", "moved_by_compiler"},
      {"app::twice --caller app::nested", "inlined_before_link"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(questions); i++) {
    lts_project_run(project, "ltoscope why --quick --json %s >answer", questions[i][0]);
    lts_assert_json(project, "answer", "j ->> '$.calls[0].steps[0].kind'", questions[i][1]);
  }
}

static void test_a_flag_that_is_on_is_not_advised(void) {
  static const char ask[] = "ltoscope why --quick app::direct; ltoscope why --quick app::direct"
                            " --at shapes.cpp:1";
  g_autoptr(LtsProject) bare = build_shapes("");
  g_autofree char *without = lts_project_read(bare, ask);
  lts_assert_contains(without, "-fwhole-program-vtables");
  lts_assert_contains(without, "-gline-tables-only");
  g_autoptr(LtsProject) project = build_shapes("-g -fwhole-program-vtables -fvisibility=hidden");
  g_autofree char *with = lts_project_read(project, ask);
  g_assert_null(strstr(with, "-fwhole-program-vtables"));
  g_assert_null(strstr(with, "-gline-tables-only"));
}

static void test_the_command_to_try_builds_the_same_run_with_the_what_if(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "mv project.ltoscope 'my work'\n"
                  "ltoscope build -w 'my work' --set import-instr-limit=20\n"
                  "ltoscope why -w 'my work' --quick stir | sed -n 's/.*To try that *//p' >try\n"
                  "bash try; ltoscope why -w 'my work' --quick --json stir >answer\n"
                  "ltoscope runs -w 'my work' | tail -n 1 | grep import-instr-limit");
  lts_assert_json(project, "answer", "j ->> '$.run', j ->> '$.calls[0].inlined'", "2|1");
}

static void test_the_command_to_try_has_the_name_that_people_read(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "get.cpp", "namespace app { int get(int n) { return 3 * n; } }\n");
  lts_project_write(project, "main.cpp",
                    "namespace app { int get(int); }\n"
                    "int main(int n, char **) { return app::get(n); }\n");
  g_autofree char *command = lts_project_read(
      project, "clang++ -O2 -flto=thin -c get.cpp main.cpp\n"
               "ltoscope record --skip-link -- clang++ -O2 -flto=thin -fuse-ld=lld *.o >&2\n"
               "ltoscope build >&2\n"
               "ltoscope why --quick app::get | sed -n 's/.*To try that *//p' | tee try\n"
               "bash try >&2; ltoscope why --quick --json app::get >answer");
  lts_assert_contains(command, "forbid-inline=app::get");
  lts_assert_json(project, "answer", "j ->> '$.run', j ->> '$.calls[0].inlined'", "2|0");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/why-origins/of/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_origin);
  }
  g_test_add_func("/why-origins/native-code-is-told-apart-by-what-made-it",
                  test_native_code_is_told_apart_by_what_made_it);
  g_test_add_func("/why-origins/a-redefined-symbol-keeps-its-written-linkage",
                  test_a_redefined_symbol_keeps_its_written_linkage);
  g_test_add_func("/why-origins/rust-is-answered-in-rust", test_rust_is_answered_in_rust);
  g_test_add_func("/why-origins/line-tables-alone-show-what-was-inlined-and-no-more",
                  test_line_tables_alone_show_what_was_inlined_and_no_more);
  g_test_add_func("/why-origins/a-flag-that-is-on-is-not-advised",
                  test_a_flag_that_is_on_is_not_advised);
  g_test_add_func("/why-origins/the-command-to-try-builds-the-same-run-with-the-what-if",
                  test_the_command_to_try_builds_the_same_run_with_the_what_if);
  g_test_add_func("/why-origins/the-command-to-try-has-the-name-that-people-read",
                  test_the_command_to_try_has_the_name_that_people_read);
  return g_test_run();
}
