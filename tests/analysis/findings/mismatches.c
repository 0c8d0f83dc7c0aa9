/* Each program has disagreements that are faults, beside ones that C and C++ allow. */
#include "tests/support/project.h"

#define LINK "ltoscope record --skip-link -- clang++ -O2 -flto=thin -fuse-ld=lld -shared -o lib.so "

static void assert_mismatches(const LtsProject *project, const char *expected) {
  g_autoptr(JsonNode) report = lts_project_read_json(project, "ltoscope show --json");
  JsonArray *findings = json_object_get_array_member(json_node_get_object(report), "findings");
  g_autoptr(GString) lines = g_string_new(NULL);
  for (guint i = 0; i < json_array_get_length(findings); i++) {
    JsonObject *finding = json_array_get_object_element(findings, i);
    if (g_str_equal(json_object_get_string_member(finding, "kind"), "mismatch"))
      g_string_append_printf(lines, "%s: %s\n", json_object_get_string_member(finding, "demangled"),
                             json_object_get_string_member(finding, "evidence"));
  }
  lts_project_write(project, "found", lines->str);
  g_autofree char *sorted = lts_project_read(project, "LC_ALL=C sort found");
  g_assert_cmpstr(sorted, ==, expected);
}

static void test_calls_and_variables(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "home.c",
                    "struct wide { long a[4]; }; struct tail { int n; char rest[]; };\n"
                    "__attribute__((noinline)) long scale(long x) { return x * 3; }\n"
                    "long first(struct wide w) { return w.a[0]; }\n"
                    "int old(int x) { return x; } int older(int x) { return x; }\n"
                    "int fixed(int x) { return x; } int cast(int x) { return x; }\n"
                    "int many(int n, ...) { return n; }\n"
                    "int table[8], open[8], datum; struct tail list = {2, {1, 2}};\n"
                    "char banner[] = \"a long banner\"; void late(void) {} void code(void) {}\n");
  lts_project_write(project, "native.c", "long counter = 1, fine = 1;");
  lts_project_write(project, "member.c", "int packed = 1, unsure = 1;");
  lts_project_write(project, "library.c", "int loaded = 1; long unsure = 1;");
  lts_project_write(
      project, "user.c",
      "struct wide { long a[3]; }; struct tail { int n; char rest[]; };\n"
      "int scale(int), old(), older(), fixed(int, ...), many(int, ...), cast(int);\n"
      "long first(struct wide); void datum(void);\n"
      "extern int table[4], open[], counter; extern long fine, packed, loaded, unsure, late; "
      "extern char code[];\n"
      "extern struct tail list; __attribute__((weak)) char banner[] = \"b\";\n"
      "int use(struct wide w) { datum();\n"
      "  return scale(1) + first(w) + old(1) + older(1.5) + fixed(1) + many(1) +\n"
      "    many(2, 3) + ((int (*)(int, int))cast)(1, 2) + table[1] + open[1] +\n"
      "    list.n + counter + fine + packed + loaded + unsure + late + *code + *banner; }\n");
  lts_project_run(project, "clang -w -g -O2 -fPIC -flto=thin -c home.c user.c\n"
                           "clang -fPIC -c native.c member.c; llvm-ar rc member.a member.o\n"
                           "clang -shared library.c -o library.so\n" LINK
                           "home.o user.o native.o member.a library.so; ltoscope build");
  g_autofree char *answer = lts_project_read(project, "ltoscope why scale");
  lts_assert_contains(answer, "use in user.o calls scale as i32 (i32), but home.o defines it as "
                              "i64 (i64). See user.c:7 and home.c:2.");
  assert_mismatches(project, "cast: type\ncounter: size\ndatum: variable\nfirst: type\n"
                             "fixed: type\nlate: function\nloaded: size\nolder: type\npacked: "
                             "size\nscale: type\ntable: size");
}

/* The first half goes by the macro V. The second is the same for all, and tempts the optimizer. */
static const char header[] =
    "#include <cassert>\n#include <cstdio>\n#include <map>\n#include <string>\n#include <vector>\n"
    "void red(), blue(); int helper(int);\n"
    "inline int limit(int x) { return x + V; }\n"
    "inline void greet() { std::printf(V == 1 ? \"hello %d\" : \"goodbye %d\", 1); }\n"
    "inline void paint() { V == 1 ? red() : blue(); }\n"
    "inline void reset(int *p) { *p = V; }\n"
    "struct Box { char room[V * 8]; int peek() { return *room; } };\n"
    "inline double rare(double x) { return x > 1e6 * V ? x * x + 1 : x; }\n"
    "inline std::string title() { return V == 1 ? \"one\" : \"seven\"; }\n"
    "inline int depth = V;\n"
    "inline int same(int x) { assert(x > 3); std::printf(\"same\\n\"); return helper(x) * 8 / 4; "
    "}\n"
    "inline bool flag(const bool *p, int n) { int s = 0; while (n-- > 0) s += n; return *p && s; "
    "}\n"
    "inline unsigned long words(const char *p) {\n"
    "  std::map<std::string, std::vector<int>> m; m[p].push_back(1); return m.size(); }\n"
    "template <int> void *kept[] = {(void *)limit, (void *)greet, (void *)paint, (void *)reset,\n"
    "  (void *)same, (void *)flag, (void *)words, (void *)rare, (void *)title, &depth};\n"
    "void **NAME() { return kept<sizeof(__BASE_FILE__)>; }\n"
    "auto NAME(int) { return &Box::peek; }\n";

static void test_copies_differ_by_source_and_not_by_flags(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "shared.h", header);
  lts_project_write(project, "colours.cpp", "void red() {} void blue() {}");
  lts_project_run(project,
                  "echo '#include \"shared.h\"' | tee a.cpp bb.cpp >ccc.cpp\n"
                  "echo 'int helper(int x) { return x + 2; }' >>a.cpp\n"
                  "compile='clang++ -std=c++17 -fPIC -flto=thin -c'\n"
                  "$compile -O2 colours.cpp; $compile -O2 -DV=1 -DNAME=a a.cpp\n"
                  "$compile -O0 -g -DNDEBUG -DV=1 -DNAME=b bb.cpp\n" LINK "a.o bb.o colours.o\n"
                  "ltoscope build");
  assert_mismatches(project, "");
  lts_project_run(project,
                  "clang++ -std=c++17 -fPIC -flto=thin -c -O1 -DV=2 -DNAME=c ccc.cpp\n" LINK
                  "a.o bb.o ccc.o colours.o; ltoscope build");
  assert_mismatches(project, "Box::peek(): object size\ndepth: value\ngreet(): calls\n"
                             "limit(int): result\npaint(): calls\nrare(double): "
                             "constants\nreset(int*): stores\ntitle[abi:cxx11](): stores");
  g_autofree char *answer = lts_project_read(project, "ltoscope why limit");
  lts_assert_contains(answer, "The linker chose the copy of a.o.");
}

static void test_a_split_module_has_one_copy(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "shape.cpp",
                    "struct Shape { virtual int sides() { return 0; } };\n"
                    "struct Square : Shape { int sides() override { return 4; } };\n"
                    "Shape *make(bool b) { return b ? new Square : new Shape; }\n"
                    "int count(Shape *s) { return s->sides(); }\n");
  g_autofree char *answer = lts_project_read(
      project, "clang++ -O2 -fPIC -flto=thin -fwhole-program-vtables -c shape.cpp\n" LINK
               "shape.o; ltoscope build; ltoscope why Square::sides");
  lts_assert_contains(answer, "shape.o defines it");
  g_assert_null(strstr(answer, " copies"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/mismatches/calls-and-variables", test_calls_and_variables);
  g_test_add_func("/mismatches/copies-differ-by-source-and-not-by-flags",
                  test_copies_differ_by_source_and_not_by_flags);
  g_test_add_func("/mismatches/a-split-module-has-one-copy", test_a_split_module_has_one_copy);
  return g_test_run();
}
