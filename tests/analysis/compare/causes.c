/* The whole change of two programs, by cause and by place. */
#include "tests/support/mixer.h"

#define SUM(path) \
  "(SELECT total(value ->> 'change') FROM json_each(j, '$." path "')) = j ->> 'total_change'"
#define CAUSE(subject, member) \
  "(SELECT value ->> '" member \
  "' FROM json_each(j, '$.causes') WHERE value ->> 'subject' = '" subject "')"

/* Writes `result`, having checked that every table adds up, however short it is cut. */
static void compare(const LtsProject *project, int before, int after) {
  g_autofree char *total = lts_project_read(
      project,
      "sqlite3 project.ltoscope 'SELECT sum(iif(run = %d, bytes, -bytes)) || \"|1\" FROM sizes "
      "WHERE run IN (%d, %d)'",
      after, before, after);
  for (int limit = 1; limit >= 0; limit--) {
    lts_project_run(project,
                    "ltoscope compare %d %d -n %d --json "
                    "--by={callee,function,template,module,folder,section} >result",
                    before, after, limit);
    lts_assert_json(
        project, "result",
        "j ->> 'total_change', " SUM("causes") " AND " SUM("by.callee") " AND " SUM("by.function") " AND " SUM(
            "by.template") " AND " SUM("by.module") " AND " SUM("by.folder") " AND " SUM("by."
                                                                                         "section"),
        total);
  }
}

static void test_growth_is_summed_by_callee_and_by_place(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "lib/log.cpp",
      "volatile int port; void note(int x) { port = x; port = x / 7; port = x % 13; }");
  lts_project_write(
      project, "app/main.cpp",
      "void note(int);\n"
      "template <int N> [[gnu::noinline]] int step(int x) {\n"
      "  note(x + N); note(x * N); if constexpr (N > 1) return step<N - 1>(x) + 1; return x; }\n"
      "int main(int n, char **) { return step<12>(n); }");
  lts_project_run(
      project, "clang++ -O2 -flto=thin -c lib/log.cpp app/main.cpp\n"
               "ltoscope record --skip-link -- clang++ -O2 -flto=thin -fuse-ld=lld main.o log.o\n"
               "ltoscope build --set import-instr-limit=0; ltoscope build");
  compare(project, 1, 2);
  lts_assert_json(
      project, "result",
      CAUSE("_Z4notei", "kind") ", " CAUSE("_Z4notei", "calls") ", " CAUSE(
          "_Z4notei", "estimated") ", " CAUSE("_Z4notei",
                                              "change") " = (SELECT sum(iif(run = 2, bytes, "
                                                        "-bytes)) FROM functions)",
      "import|24|0|1");
  lts_assert_json(project, "result",
                  "(SELECT value ->> 'count' FROM json_each(j, '$.by.template') WHERE value ->> "
                  "'name' = 'step'),"
                  "(SELECT value ->> 'change' > 0 FROM json_each(j, '$.by.folder') WHERE value ->> "
                  "'name' = 'app')",
                  "12|1");
  /* The page's padding has moved, which `size` counts as BSS. */
  lts_project_assert_query(project, "SELECT count(DISTINCT bss_bytes) FROM runs", "2");
  lts_assert_json(project, "result", "j ->> '$.metrics.bss.verdict'", "none");
  g_autofree char *page =
      lts_project_read(project, "ltoscope export report --against 1 page.html >&2; cat page.html");
  lts_assert_contains(page, "inlined at 24 more calls");
  lts_assert_contains(page, "step (12 symbols)");
  lts_assert_contains(page, "copies cost most");
}

static void test_data_edits_and_dead_code_are_causes(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "echo 'int unused(int x) { return x / 17; }' >>step.c\n"
                  "clang -O2 -flto=thin -c step.c; ltoscope build; ltoscope build --mode none\n"
                  "sed -i 's/FOUR(17)/FOUR(17) FOUR(19)/' stir.c\n"
                  "echo '__attribute__((used)) const short sines[4096] = {1};' >>stir.c\n"
                  "echo 'int more(int x) { return x / 3; }' >>spare.c\n"
                  "clang -O2 -flto=thin -c stir.c; clang -O2 -c spare.c; ltoscope build");
  compare(project, 1, 3);
  lts_assert_json(project, "result",
                  CAUSE("sines", "change") ", " CAUSE("sines", "kind") ", " CAUSE(
                      "stir", "kind") ", " CAUSE("spare.o", "kind"),
                  "8192|data|edit|native");
  compare(project, 2, 1);
  lts_assert_json(project, "result", CAUSE("unused", "kind"), "dead_code");
}

static void test_a_function_that_only_moved_has_not_changed(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "half.h",
                    "template <class T> [[gnu::noinline]] T half(T x) { return x * x / 7; }");
  lts_project_write(project, "lib.cpp",
                    "#include \"half.h\"\n"
                    "[[gnu::noinline]] int work(int x) { return half(x) + 1; }");
  lts_project_write(project, "main.cpp",
                    "#include \"half.h\"\n"
                    "int work(int); int main(int n, char **) { return work(n) + MORE; }");
  lts_project_run(project,
                  "build() { ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld "
                  "main.o $1; ltoscope build; }\n"
                  "clang++ -O2 -flto=thin -DMORE=0 -c lib.cpp main.cpp; build lib.o\n"
                  "cp lib.o renamed.o; build renamed.o\n"
                  "clang++ -O2 -flto=thin '-DMORE=half(n)' -c main.cpp; build lib.o");
  compare(project, 1, 2);
  lts_assert_json(project, "result", "j ->> 'changed_functions'", "0");
  compare(project, 1, 3);
  lts_assert_json(project, "result",
                  CAUSE("main", "kind") ", " CAUSE("_Z4halfIiET_S0_", "kind") " IS NULL", "edit|1");
}

static void test_rust_functions_match_across_hashes_and_codegen_units(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "lib.rs",
      "#![no_std]\n"
      "mod a { #[inline(never)] pub fn twice<T: Into<u64>>(x: T) -> u64 { x.into() / 7 } }\n"
      "mod b { #[inline(never)] pub fn grow(x: u64) -> u64 {\n"
      "  if cfg!(more) { x / 11 + x % 13 } else { x + 1 } } }\n"
      "#[no_mangle] pub extern \"C\" fn start(x: u32) -> u64 {\n"
      "  a::twice(x) + a::twice(x as u8) + b::grow(x as u64) }");
  lts_project_run(
      project, "build() { rm -f ./*.rlib\n"
               "  rustc -O --crate-type=rlib -Clinker-plugin-lto \"$@\" lib.rs\n"
               "  ltoscope record --skip-link -- ld.lld -shared -u start liblib.rlib -o lib.so; "
               "ltoscope build; }\n"
               "build -Cmetadata=one -Ccodegen-units=1; build -Cmetadata=two -Ccodegen-units=4\n"
               "build -Cmetadata=three -Ccodegen-units=1 --cfg more\n"
               "sed -i 's/ + b::grow(x as u64)//' lib.rs; build -Cmetadata=four -Ccodegen-units=1\n"
               "ltoscope build --set inline-threshold=9");
  compare(project, 3, 5);
  lts_assert_json(project, "result",
                  "(SELECT value ->> 'kind' FROM json_each(j, '$.causes') WHERE value ->> "
                  "'subject' LIKE '%grow%')",
                  "edit");
  compare(project, 1, 2);
  lts_assert_json(
      project, "result",
      "(SELECT count(*) FROM json_each(j, '$.functions') WHERE value ->> 'name' != 'start')", "0");
  compare(project, 1, 3);
  lts_assert_json(project, "result",
                  "j ->> 'changed_functions', j ->> '$.functions[0].demangled', j ->> "
                  "'$.functions[0].before' > 0",
                  "1|lib::b::grow|1");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/analysis/compare/causes/growth-is-summed-by-callee-and-by-place",
                  test_growth_is_summed_by_callee_and_by_place);
  g_test_add_func("/analysis/compare/causes/data-edits-and-dead-code-are-causes",
                  test_data_edits_and_dead_code_are_causes);
  g_test_add_func("/analysis/compare/causes/a-function-that-only-moved-has-not-changed",
                  test_a_function_that_only_moved_has_not_changed);
  g_test_add_func("/analysis/compare/causes/rust-functions-match-across-hashes-and-codegen-units",
                  test_rust_functions_match_across_hashes_and_codegen_units);
  return g_test_run();
}
