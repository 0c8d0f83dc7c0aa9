/* What was inlined where, and what that did to frames and loops. */
#include "tests/support/mixer.h"

#define TREE                                                                                 \
  "SELECT depth, callee, copies, stage FROM inline_trees WHERE function = 'work' AND run = " \
  "(SELECT max(id) FROM runs) ORDER BY depth, callee"

static void build(const LtsProject *project, const char *flags, const char *sources) {
  lts_project_run(
      project,
      "rm -f ./*.o; clang -O2 -flto=thin %s -c %s\n"
      "echo 'void sink(void *p) {}' | clang -xc - -c -o sink.o\n"
      "ltoscope record --skip-link -- clang -O2 -flto=thin %s -fuse-ld=lld ./*.o -o app\n"
      "ltoscope build",
      flags, sources, flags);
}

static LtsProject *write_nest(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "inner.c",
                    "extern volatile int port;\nvoid inner(int x) { port = x; port = x * 7; }");
  lts_project_write(project, "outer.c",
                    "volatile int port; void inner(int);\n"
                    "static void early(int x) { port = x / 9; }\n"
                    "void outer(int x) { early(x); inner(x); port = 3; inner(x + 1); }");
  lts_project_write(
      project, "main.c",
      "void outer(int);\n"
      "__attribute__((noinline)) void work(int n) { outer(n); outer(n * 5); outer(n ^ 77); }\n"
      "int main(int n, char **v) { work(n); }");
  return project;
}

static void test_line_tables_give_the_tree_at_once(void) {
  g_autoptr(LtsProject) project = write_nest();
  build(project, "-gline-tables-only", "main.c outer.c inner.c");
  lts_project_assert_query(project, TREE, "1|outer|3|link\n2|early|3|compile\n2|inner|6|link");
  /* The symbolizer is asked about every byte of the function. */
  g_autofree char *theirs = lts_project_read(
      project,
      "ltoscope build -o app >&2; read -r start size _ < <(llvm-nm -S -t d app | grep ' work$')\n"
      "seq $((10#$start)) $((10#$start + 10#$size - 1)) | llvm-symbolizer -e app |\n"
      "  awk -v RS= '$1 != \"work\" { n[$1]++ } END { for (f in n) print f \"|\" n[f] }' | sort");
  lts_project_assert_query(
      project,
      "SELECT callee, bytes FROM inlined_code WHERE run = 1 AND function = 'work' ORDER BY 1",
      theirs);
  lts_project_run(project, "ltoscope why outer --json >outer; ltoscope why work --json >work\n"
                           "ltoscope show --json >show; ltoscope why outer.c:early --json >early");
  lts_assert_json(project, "early", "j ->> '$.size.copies', j ->> '$.size.copies_before_link'",
                  "0|4");
  lts_assert_json(project, "outer",
                  "j ->> '$.size.copies', j ->> '$.size.importers', j ->> '$.size.body', "
                  "j ->> '$.inlined_into[0].function', j ->> '$.size.copies_bytes' = "
                  "(SELECT sum(bytes) FROM inlined_code WHERE run = 1 AND function = 'work')",
                  "3|1|unused|work|1");
  lts_assert_json(project, "work",
                  "j ->> '$.size.own_bytes' + (j ->> '$.size.inlined_at_link') = "
                  "(SELECT bytes FROM functions WHERE name = 'work'), j ->> '$.size.method'",
                  "1|line tables");
  lts_assert_json(project, "show", "j ->> '$.inlined_code.callees[0].callee'", "outer");
}

static void test_without_them_it_is_estimated_until_it_is_measured(void) {
  g_autoptr(LtsProject) project = write_nest();
  build(project, "-g", "main.c outer.c inner.c");
  build(project, "", "main.c outer.c inner.c");
  lts_project_run(project, "ltoscope why work --quick --json >guess");
  lts_assert_json(project, "guess", "j ->> '$.size.estimated', j ->> '$.inlined[1].copies'", "1|6");
  lts_project_assert_query(project, TREE, "");
  lts_project_run(project, "ltoscope why work; ltoscope cache --clear\n"
                           "ltoscope why work --quick --json >kept");
  lts_assert_json(project, "kept", "j ->> '$.size.estimated', j ->> '$.size.method'",
                  "0|side compile");
  lts_project_assert_query(project, TREE, "1|outer|3|link\n2|inner|6|link");
  lts_project_assert_query(project,
                           "SELECT count(*), count(DISTINCT bytes) FROM inline_trees "
                           "WHERE function = 'work' AND callee = 'inner'",
                           "2|1");

  build(project, "-g -gsplit-dwarf", "main.c outer.c inner.c");
  lts_project_run(project, "ltoscope show");
  lts_project_assert_query(project, TREE, "1|outer|3|link\n2|early|3|compile\n2|inner|6|link");
}

static void test_a_frame_that_inlining_grew_is_told_of(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "path.c",
                    "void sink(void *);\nvoid path(void) { char name[4000]; sink(name); }");
  lts_project_write(project, "main.c",
                    "void sink(void *), path(void);\n"
                    "int main(void) { char own[100]; sink(own); path(); return own[1]; }");
  build(project, "", "main.c path.c");
  g_autofree char *said = lts_project_read(
      project, "clang -O2 -flto=thin -fuse-ld=lld ./*.o "
               "-Wl,-mllvm,-pass-remarks-analysis=prologepilog 2>&1 |\n"
               "  sed -n \"s/.* \\([0-9]*\\) stack bytes in function 'main'/\\1/p\"");
  lts_project_assert_query(project, "SELECT bytes FROM stack_frames WHERE function = 'main'", said);
  lts_project_run(project,
                  "ltoscope build --set forbid-inline=path; ltoscope compare 2 1 --json >grew\n"
                  "ltoscope show 1 --json >large; ltoscope show 2 --json >small\n"
                  "ltoscope why path --run 1 --json >callee");
  lts_assert_json(project, "grew", "j ->> '$.effects[0].callee', j ->> '$.effects[0].after' > 4100",
                  "path|1");
  lts_assert_json(project, "large", "j ->> '$.effects[0].function', j ->> '$.effects[0].before'",
                  "main|100");
  lts_assert_json(project, "callee", "j ->> '$.size.effects[0].kind'", "large_frame");
  lts_assert_json(project, "small", "j -> 'effects'", "[]");
}

static void test_a_loop_that_inlining_made_or_broke_is_told_of(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "scale.c",
      "int scale(int x) { return x * x + 3; }\n"
      "void add(int *to, int *from, int n) { for (int i = 0; i < n; i++) to[i] += from[i]; }");
  lts_project_write(
      project, "main.c",
      "int scale(int); void add(int *, int *, int), sink(void *); int a[999], b[999];\n"
      "#define APART __attribute__((noinline)) void\n"
      "APART map(int n) { for (int i = 0; i < n; i++) b[i] = scale(a[i]); }\n"
      "APART sum(int n) { add(a + 1, a, n); }\n"
      "APART mix(int n) { add(a, b, n); }\n"
      "int main(int n, char **v) { sink(a); map(n); sum(n); mix(n); sink(b); }");
  build(project, "", "main.c scale.c");
  lts_project_run(project, "ltoscope build --set import-instr-limit=0");
  g_autofree char *gained = lts_project_read(project, "ltoscope compare 2 1; ltoscope show 1");
  lts_assert_contains(gained, "A loop in map is now vectorized, as scale is inlined.");
  lts_assert_contains(gained, "A loop in map is vectorized, with scale inlined");
  lts_assert_contains(gained, "A loop of sum or add is no longer vectorized");
  lts_assert_contains(gained, "add has vectorized loops, but in sum");
  g_assert_null(strstr(gained, "A loop in mix"));
  g_autofree char *lost = lts_project_read(project, "ltoscope why scale; ltoscope why map");
  lts_assert_contains(lost, "A loop in map is not vectorized, as its call of scale");
  lts_assert_contains(lost, "Not vectorized, as it calls scale.");
  lts_project_assert_query(project,
                           "SELECT run, vectorized, callee FROM loops WHERE function = 'map'",
                           "1|1|\n2|0|scale");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/analysis/sizes/inlined/line-tables-give-the-tree-at-once",
                  test_line_tables_give_the_tree_at_once);
  g_test_add_func("/analysis/sizes/inlined/without-them-it-is-estimated-until-it-is-measured",
                  test_without_them_it_is_estimated_until_it_is_measured);
  g_test_add_func("/analysis/sizes/inlined/a-frame-that-inlining-grew-is-told-of",
                  test_a_frame_that_inlining_grew_is_told_of);
  g_test_add_func("/analysis/sizes/inlined/a-loop-that-inlining-made-or-broke-is-told-of",
                  test_a_loop_that_inlining_made_or_broke_is_told_of);
  return g_test_run();
}
