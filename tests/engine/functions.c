/* Reuse by function: what is reused gives lld's objects, and what is not known is not reused. */
#include "tests/support/rebuilds.h"

#define COUNTS(columns) "SELECT " columns " FROM backends WHERE NOT reused AND " LTS_IN_LATEST_RUN

/* Each function needs something else of the code generator. Only main() has the word `edited`. */
static const char varied_c[] =
    " #include <math.h>\n#include <stdarg.h>\n#include <stdatomic.h>\n#include <stdio.h>\n"
    "#include <string.h>\n"
    "#define KEPT __attribute__((noinline, used))\n"
    "static _Thread_local int depth; static atomic_int turns;\n"
    "struct pair { long a, b, c; };\n"
    "static int twice(int x) { return x > 9 ? x * 2 : x + 2; }\n"
    "KEPT int jump(int x) { switch (x) { case 0: return puts(\"a\"); case 1: return getchar();\n"
    "  case 2: return putchar(x); case 3: return twice(getchar()); case 4: return depth++; }\n"
    "  return 0; }\n"
    "KEPT double pool(double x) { return x * 1.25 + sqrt(x) + fabs(x - 3.5); }\n"
    "KEPT void vector(float *a, const float *b, int n) { while (n-- > 0) a[n] += b[n] * 2; }\n"
    "KEPT int sized(int n) { char a[n]; _Alignas(64) char b[64]; fgets(a, n, stdin);\n"
    "  fgets(b, 64, stdin); return memcmp(a, b, 8) == 0; }\n"
    "KEPT int sum(int n, ...) { va_list l; va_start(l, n); int s = 0;\n"
    "  while (n--) s += twice(va_arg(l, int)); va_end(l); return s; }\n"
    "KEPT int swap(int x) { __builtin_assume(x > 0); __asm__(\"bswap %0\" : \"+r\"(x));\n"
    "  return atomic_compare_exchange_strong(&turns, &x, 1) + turns++; }\n"
    "KEPT int push(int x) { scanf(\"%d\", &x); return -printf(\"%d\", x, x, x, x, x, x, x); }\n"
    "KEPT struct pair whole(struct pair p) { struct pair q = p; q.b += twice(p.a); return q; }\n"
    "int main(int n, char **v) { return puts(v[n + 1 /* edited */]); }\n";

static const char varied_cpp[] =
    " #include <stdexcept>\n#include <string>\n#include <vector>\n"
    "#define KEPT __attribute__((noinline, used))\n"
    "struct Shape { virtual int sides() const = 0; virtual ~Shape() {} };\n"
    "KEPT int count(const std::vector<Shape *> &all) { int n = 0;\n"
    "  for (Shape *one : all) try { n += one->sides(); } catch (const std::range_error &) { n--; "
    "}\n"
    "  return n; }\n"
    "KEPT Shape *make(int n) { struct Many : Shape { int n; int sides() const { return n; } };\n"
    "  std::string name(n, 'x'); if (name.find('y') == 0) throw std::range_error(name);\n"
    "  return new Many; }\n"
    "int main(int n, char **v) { return v[n + 1 /* edited */][0]; }\n";

static LtsProject *build_source(const char *name, const char *text, const char *flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, name, text);
  lts_project_run(project,
                  "echo 'clang -O2 -flto=thin %s -c %s -o main.o' >compile; sh compile\n"
                  "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld main.o -o app\n"
                  "ltoscope build",
                  flags, name);
  return project;
}

/* Changes main(), and moves all other lines down. Inline assembly has its offset in the file, which
 * stays. */
static void edit(const LtsProject *project) {
  lts_project_run(project, "sed -i -e 's|1 /. edited|2 /* edited|' -e '1s/ /\\n/' main.c*\n"
                           "sh compile; ltoscope build; ltoscope verify");
}

static void assert_only_main_is_compiled(const char *name, const char *text, const char *flags) {
  g_autoptr(LtsProject) project = build_source(name, text, flags);
  lts_project_assert_query(project, COUNTS("pipelines_reused, functions_reused"), "0|0");
  edit(project);
  lts_project_assert_query(project,
                           COUNTS("pipelines - pipelines_reused, functions - functions_reused,"
                                  " functions > 4, codegen_skipped"),
                           "3|1|1|0");
  lts_project_run(project, "ltoscope build --check-reuse");
}

static void test_an_edit_compiles_one_function(gconstpointer flags) {
  assert_only_main_is_compiled("main.c", varied_c, flags);
  assert_only_main_is_compiled("main.cpp", varied_cpp, flags);
}

static void test_a_skipped_step_still_tells_of_frames_and_loops(void) {
  g_autoptr(LtsProject) project = build_source("main.c", varied_c, "-gline-tables-only");
  edit(project);
  lts_project_run(project,
                  "facts() { ltoscope why vector; ltoscope why sum; }\n"
                  "facts | grep -iv ' run ' >warm; grep -qi vectorized warm; grep -qi frame warm\n"
                  "rm -r \"$XDG_CACHE_HOME\"/ltoscope project.ltoscope\n"
                  "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld main.o -o app\n"
                  "ltoscope build --repeat 1; facts | grep -iv ' run ' | diff warm -");
}

#define BUILD_AND_VERIFY "ltoscope build; ltoscope verify"

/* Builds the module, changes main() and what `edit` tells sed to, and runs `then`. */
static LtsProject *rebuild_module(const char *module, const char *edit, const char *then) {
  LtsProject *project = lts_project_new();
  g_autofree char *text = g_strconcat("target triple = \"x86_64-pc-linux-gnu\"\n", module,
                                      "\ndefine i32 @main() { ret i32 1 }\n", NULL);
  lts_project_write(project, "main.ll", text);
  lts_project_run(
      project,
      "opt -thinlto-bc main.ll -o main.o\n"
      "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld -rdynamic main.o -lm\n"
      "ltoscope build\n"
      "sed 's/i32 1 }/i32 2 }/; %s' main.ll | opt -thinlto-bc -o main.o; %s",
      edit, then);
  return project;
}

static void test_what_is_not_known_is_not_reused(void) {
  static const struct {
    const char *attributes;
    const char *body;
    const char *more;
    const char *counts; /* Of f()'s pipelines and code. */
  } cases[] = {
      {"", "", "", "3|1"},
      {"\"new-idea\"", "", "", "0|0"},
      {"", "store volatile i8 0, ptr %p, !new.idea !{}", "", "0|0"},
      {"\"target-features\"=\"+retpoline-indirect-calls\"", "call void %p()", "", "0|0"},
      {"",
       "store volatile ptr blockaddress(@f, %b), ptr %p\n indirectbr ptr %p, [label %b, label %c]\n"
       "b: store volatile i8 0, ptr %p\n ret void\nc:",
       "", "0|0"},
      /* The first pipeline adds a string for puts(). */
      {"", "call i32 (ptr, ...) @printf(ptr @text)",
       "declare i32 @printf(ptr, ...)\n@text = private constant [4 x i8] c\"hi\\0A\\00\"", "2|1"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("case %zu", i);
    g_autofree char *text =
        g_strdup_printf("%s\ndefine void @f(ptr %%p) noinline %s {\n %s\n ret void\n}",
                        cases[i].more, cases[i].attributes, cases[i].body);
    g_autoptr(LtsProject) project = rebuild_module(text, "", BUILD_AND_VERIFY);
    lts_project_assert_query(project, COUNTS("pipelines_reused, functions_reused"),
                             cases[i].counts);
  }
}

#define UNIT(kind)                                                              \
  "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n" \
  "!llvm.dbg.cu = !{!1}\n!2 = !DIFile(filename: \"f.c\", directory: \"/\")\n"   \
  "!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: " kind ")\n"

static void test_a_constant_that_is_compared_away_keeps_its_address(void) {
  g_autoptr(LtsProject) project = rebuild_module(
      "@magic = internal constant [11 x i8] c\"signature 1\"\ndeclare i32 @bcmp(ptr, ptr, i64)\n"
      "define i1 @f(ptr %p) {\n %r = call i32 @bcmp(ptr @magic, ptr %p, i64 11)\n"
      " %same = icmp eq i32 %r, 0\n ret i1 %same\n}",
      "", BUILD_AND_VERIFY);
  lts_project_assert_query(project, COUNTS("pipelines_reused, functions_reused"), "3|0");
}

static void test_a_load_of_a_constant_stays_in_the_prologue(void) {
  g_autoptr(LtsProject) project = rebuild_module(
      "define double @f(double %x, i1 %c) !dbg !3 {\n %y = fdiv double 1.25, %x\n"
      " br i1 %c, label %a, label %b\na: call void @abort(), !dbg !4\n unreachable\n"
      "b: ret double %y\n}\n"
      "define double @g(double %x) !dbg !5 {\n %y = fdiv double 1.25, %x\n br label %a\n"
      "a: %z = phi double [%y, %0], [%w, %a]\n %w = fdiv double %y, %z\n"
      " %c = fcmp olt double %w, %x\n br i1 %c, label %a, label %b\nb: ret double %w, !dbg !6\n}\n"
      "declare void @abort()\n"
      "!3 = distinct !DISubprogram(scopeLine: 1, file: !2, type: !7, unit: !1)\n"
      "!5 = distinct !DISubprogram(scopeLine: 1, file: !2, type: !7, unit: !1)\n"
      "!4 = !DILocation(line: 2, scope: !3)\n!6 = !DILocation(line: 2, scope: !5)\n"
      "!7 = !DISubroutineType(types: !{})\n" UNIT("LineTablesOnly"),
      "", BUILD_AND_VERIFY);
  lts_project_assert_query(project, COUNTS("functions_reused"), "2");
}

static void test_debug_info_elsewhere_in_the_module_counts(void) {
  g_autoptr(LtsProject) project =
      rebuild_module("declare i32 @rand() nounwind\ndefine void @f() nounwind {\n"
                     " call i32 @rand()\n call i32 @rand()\n ret void\n}\n" UNIT("NoDebug"),
                     "s/NoDebug/LineTablesOnly/", BUILD_AND_VERIFY);
  lts_project_assert_query(project, COUNTS("functions_reused"), "0");
}

static void test_the_type_of_errno_counts(void) {
  g_autoptr(LtsProject) project = rebuild_module(
      "declare float @logf(float) memory(errnomem: write) nounwind\n"
      "define float @f(ptr %p, float %x) {\n store float 1.0, ptr %p, !tbaa !3\n"
      " call float @logf(float %x)\n %y = load float, ptr %p, !tbaa !3\n ret float %y\n}\n"
      "!llvm.errno.tbaa = !{!4}\n!0 = !{!\"root\"}\n!1 = !{!\"float\", !0}\n"
      "!2 = !{!\"int\", !0}\n!3 = !{!1, !1, i64 0}\n!4 = !{!2, !2, i64 0}",
      "/errno.tbaa/d", BUILD_AND_VERIFY);
  lts_project_assert_query(project, COUNTS("pipelines_reused"), "0");
}

static void test_merged_modules_share_code_but_no_pipeline_with_thin_ones(void) {
  g_autoptr(LtsProject) project =
      rebuild_module("define i32 @f(i32 %x) { ret i32 %x }", "", "ltoscope build --mode full");
  lts_project_assert_query(project, COUNTS("pipelines > 0, pipelines_reused, functions_reused"),
                           "1|0|1");
}

static void test_a_copy_that_gets_no_code_is_no_step(void) {
  g_autoptr(LtsProject) project = rebuild_module(
      "define available_externally i32 @abs(i32 %x) noinline { ret i32 %x }\n"
      "define i32 @f(i32 %x) {\n %y = call i32 @abs(i32 %x) nobuiltin\n ret i32 %y\n}",
      "", "ltoscope build --mode full --set lto-O=1");
  lts_project_assert_query(project, COUNTS("functions"), "2");
}

static void test_an_unknown_option_turns_it_off(void) {
  g_autoptr(LtsProject) project = build_source("main.c", varied_c, "");
  lts_project_run(project, "ltoscope build --set -Wl,-mllvm,-unroll-threshold=1; ltoscope verify");
  lts_project_assert_query(project, COUNTS("pipelines, functions"), "0|0");
}

/* With registers allocated across functions, the code of one depends on another's. */
static void test_code_that_is_tied_together_is_generated_whole(void) {
  g_autoptr(LtsProject) project = build_source("main.c", varied_c, "");
  lts_project_run(project, "ltoscope build --set enable-ipra=on\n"
                           "sed -i 's|1 /. edited|2 /* edited|' main.c; sh compile\n"
                           "ltoscope build --set enable-ipra=on; ltoscope verify");
  lts_project_assert_query(project, COUNTS("pipelines_reused > 0, functions"), "1|0");
}

static void test_another_module_has_the_benefit(void) {
  g_autoptr(LtsProject) project = build_source("main.c", varied_c, "");
  lts_project_run(project,
                  "cp main.c other.c; clang -O2 -flto=thin -c other.c\n"
                  "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld other.o -o app\n"
                  "ltoscope build | grep 'the code of 9 of 9 functions was kept'; ltoscope verify");
  lts_project_assert_query(project, COUNTS("codegen_skipped"), "1");
}

static void test_a_damaged_cache_is_a_miss(void) {
  g_autoptr(LtsProject) project = build_source("main.c", varied_c, "");
  /* The time stamps stay, so only each value's own seal can tell. */
  lts_project_run(project,
                  "for file in $(grep -l llvm.fabs \"$XDG_CACHE_HOME\"/ltoscope/files/*); do\n"
                  "  touch -r $file stamp; chmod u+w $file\n"
                  "  tr '\\1' '\\2' <$file >damaged; cat damaged >$file; touch -r stamp $file\n"
                  "done");
  edit(project);
  lts_project_assert_query(project, COUNTS("functions_reused"), "0");
}

static void test_the_cap_covers_functions(void) {
  g_autoptr(LtsProject) project = build_source("main.c", varied_c, "");
  lts_project_run(project, "ltoscope cache --cap 1K; test -z \"$(find \"$XDG_CACHE_HOME\" -path"
                           " '*/files/*' -o -path '*/notes/*')\"\n"
                           "ltoscope cache --cap 1G");
  edit(project);
  lts_project_assert_query(project, COUNTS("functions_reused"), "0");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/engine/functions/an-edit-compiles-one-function/plain",
                       "-fstack-protector-strong", test_an_edit_compiles_one_function);
  g_test_add_data_func("/engine/functions/an-edit-compiles-one-function/line-tables",
                       "-gline-tables-only -ffast-math", test_an_edit_compiles_one_function);
  g_test_add_data_func("/engine/functions/an-edit-compiles-one-function/debug-info", "-g",
                       test_an_edit_compiles_one_function);
  g_test_add_func("/engine/functions/a-skipped-step-still-tells-of-frames-and-loops",
                  test_a_skipped_step_still_tells_of_frames_and_loops);
  g_test_add_func("/engine/functions/what-is-not-known-is-not-reused",
                  test_what_is_not_known_is_not_reused);
  g_test_add_func("/engine/functions/a-constant-that-is-compared-away-keeps-its-address",
                  test_a_constant_that_is_compared_away_keeps_its_address);
  g_test_add_func("/engine/functions/a-load-of-a-constant-stays-in-the-prologue",
                  test_a_load_of_a_constant_stays_in_the_prologue);
  g_test_add_func("/engine/functions/debug-info-elsewhere-in-the-module-counts",
                  test_debug_info_elsewhere_in_the_module_counts);
  g_test_add_func("/engine/functions/the-type-of-errno-counts", test_the_type_of_errno_counts);
  g_test_add_func("/engine/functions/merged-modules-share-code-but-no-pipeline-with-thin-ones",
                  test_merged_modules_share_code_but_no_pipeline_with_thin_ones);
  g_test_add_func("/engine/functions/a-copy-that-gets-no-code-is-no-step",
                  test_a_copy_that_gets_no_code_is_no_step);
  g_test_add_func("/engine/functions/an-unknown-option-turns-it-off",
                  test_an_unknown_option_turns_it_off);
  g_test_add_func("/engine/functions/code-that-is-tied-together-is-generated-whole",
                  test_code_that_is_tied_together_is_generated_whole);
  g_test_add_func("/engine/functions/another-module-has-the-benefit",
                  test_another_module_has_the_benefit);
  g_test_add_func("/engine/functions/a-damaged-cache-is-a-miss", test_a_damaged_cache_is_a_miss);
  g_test_add_func("/engine/functions/the-cap-covers-functions", test_the_cap_covers_functions);
  return g_test_run();
}
