/* Names as people type them, and calls that only C++ has. */
#include "core/analysis/graph/scene.h"
#include "tests/support/mixer.h"

#define RUST_METHOD \
  "_ZN52_$LT$rusty..Cart$LT$T$GT$$u20$as$u20$rusty..Sums$GT$3sum17hfedcba9876543210E"
#define RUST_INSTANCE "_RINvCs1234_5rusty4sortNtB2_4CartEB2_"

static LtsProject *program;

static void test_each_spelling_finds_its_symbol(void) {
  static const char *const cases[][2] = {
      {"_ZN3geo5scaleEi", "_ZN3geo5scaleEi"},
      {"geo::scale(int)", "_ZN3geo5scaleEi"},
      {" scale( double ) ", "_ZN3geo5scaleEd"},
      {"Square::area", "_ZNK3geo6Square4areaEv"},
      {"geo::Square::area()", "_ZNK3geo6Square4areaEv"},
      {"twice<int>", "_ZN3geo5twiceIiEET_S1_"},
      {"Square::Square", "_ZN3geo6SquareC2Ei"},
      {"a.c:helper", "one/a.c:helper"},
      {"two/b.c:helper.llvm.123", "two/b.c:helper"},
      {"::main()", "main"},
      {"rusty::parse", "_ZN5rusty5parse17h0123456789abcdefE"},
      {"crate::parse", "_ZN5rusty5parse17h0123456789abcdefE"},
      {"rusty::parse::h0123456789abcdef", "_ZN5rusty5parse17h0123456789abcdefE"},
      {"<rusty::Cart<T> as rusty::Sums>::sum", RUST_METHOD},
      {"<Cart<T> as Sums>::sum", RUST_METHOD},
      {"<Cart as Sums>::sum", RUST_METHOD},
      {"rusty::Cart::sum", RUST_METHOD},
      {"Cart<T>::sum", RUST_METHOD},
      {"Sums::sum", RUST_METHOD},
      {"sum", RUST_METHOD},
      {"sort::<Cart>", RUST_INSTANCE},
      {"rusty::sort<rusty::Cart>", RUST_INSTANCE},
      {"rusty::emit", "_RNvCs1234_5rusty4emit"},
      {"caf\xe9", "caf\xef\xbf\xbd"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    lts_project_run(program, "ltoscope why --quick --limit 0 --json '%s' >answer", cases[i][0]);
    lts_assert_json(program, "answer", "j ->> '$.symbol'", cases[i][1]);
  }
}

static void test_an_ambiguous_name_lists_its_candidates(void) {
  g_autofree char *statics = lts_project_fail(program, 1, "ltoscope why helper");
  lts_assert_contains(statics, "one/a.c:helper");
  lts_assert_contains(statics, "two/b.c:helper");
  g_autofree char *overloads = lts_project_fail(program, 1, "ltoscope why scale");
  lts_assert_contains(overloads, "geo::scale(int)");
  lts_assert_contains(overloads, "geo::scale(double)");
}

static void test_an_unknown_name_lists_the_nearest(void) {
  g_autofree char *symbol = lts_project_fail(program, 1, "ltoscope why measrue");
  lts_assert_contains(symbol, "geo::measure(geo::Shape const&)");
  g_autofree char *module = lts_project_fail(program, 1, "ltoscope why main --module goe.o");
  lts_assert_contains(module, "did you mean “geo.o”");
}

static void test_a_virtual_call_is_listed_as_one(void) {
  g_autofree char *text = lts_project_read(program, "ltoscope why Square::area --caller measure");
  lts_assert_contains(text, "This is a virtual call");
  lts_assert_contains(text, "-fwhole-program-vtables");
}

static void test_a_call_of_an_alias_is_one_of_its_aliasee(void) {
  lts_project_run(program, "ltoscope why --quick --json Square::Square >answer");
  lts_assert_json(program, "answer", "j ->> '$.calls[0].caller', j ->> '$.calls[0].inlined'",
                  "main|1");
}

static void test_views_have_readable_names(void) {
  lts_project_assert_query(program, "SELECT demangled FROM symbols WHERE name = '_ZN3geo5scaleEd'",
                           "geo::scale(double)");
}

static void test_findings_tell_instances_apart(void) {
  g_autofree char *text = lts_project_read(program, "ltoscope show --limit 50");
  lts_assert_contains(text, "  int geo::twice<int>(int)  ");
  lts_assert_contains(text, "  geo::measure  ");
}

static void test_a_what_if_takes_the_names_that_why_takes(void) {
  lts_project_run(program, "rm -f other.ltoscope; cp project.ltoscope other.ltoscope\n"
                           "ltoscope build -w other.ltoscope --set forbid-import=Square::Square "
                           "--set 'forbid-inline=scale(int)@main.cc'"
                           " --set force-inline=a.c:helper --set force-import=Sums::sum\n"
                           "ltoscope why -w other.ltoscope --quick --json Square::Square >answer");
  lts_assert_json(program, "answer", "j ->> '$.calls[0].caller', j ->> '$.calls[0].inlined'",
                  "main|0");
  g_autofree char *stored =
      lts_project_read(program, "sqlite3 other.ltoscope 'SELECT settings FROM runs WHERE id = 2'");
  lts_assert_contains(stored, "forbid-inline=_ZN3geo5scaleEi@main.o force-inline=a.c:helper");
  lts_assert_contains(stored, RUST_METHOD);
  g_autofree char *message = lts_project_fail(program, 1, "ltoscope plan --set force-inline=scale");
  lts_assert_contains(message, "geo::scale(double)");
}

/* Forty levels, each of which holds the one below twice: no machine could print all of it. */
static void test_a_name_that_doubles_stays_short_and_is_found(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(
      project,
      "digits=0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ; type=4TwinIiiE calls=FviE\n"
      "for i in {0..33}; do type+=S_IS${digits:i:1}_S${digits:i:1}_E; "
      "calls+=FvS${digits:i:1}_S${digits:i:1}_E; done\n"
      "n=0; for name in _Z5twins$type _Z5callsP$calls _Z4deep$(printf 'P%%.0s' {1..16000})i"
      " _Z6deeper$(printf 'P%%.0s' {1..200000})i; do\n"
      "  echo \"void f$((++n))(void) __asm__(\\\"$name\\\"); void f$n(void) {}\"\n"
      "done >main.c; echo 'int main(void) {}' >>main.c; clang -O2 -flto=thin -c main.c\n"
      "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld main.o; ltoscope build\n"
      "ltoscope why --quick twins; ltoscope why --quick calls");
  lts_project_assert_query(
      project,
      "SELECT substr(demangled, 1, 13), length(CAST(demangled AS BLOB)) <= 8192 FROM symbols ORDER "
      "BY 1",
      "_Z6deeperPPPP|0\ncalls(void (*|1\ndeep(int*****|1\nmain|1\ntwins(Twin<…>|1");
}

static void write_program(void) {
  lts_project_write(program, "geo.h",
                    "namespace geo {\n"
                    "struct Shape { virtual int area() const = 0; };\n"
                    "struct Square : Shape { Square(int); int area() const override; int side; };\n"
                    "int scale(int), scale(double), measure(const Shape &);\n"
                    "template <class T> [[gnu::noinline]] T twice(T x) { return x + x; }\n}\n");
  lts_project_write(program, "geo.cc",
                    "#include \"geo.h\"\nnamespace geo {\n"
                    "Square::Square(int s) : side(s) {}\n"
                    "int Square::area() const { return side * side; }\n"
                    "int scale(int x) { return twice(x); }\n"
                    "int scale(double x) { return twice(x); }\n"
                    "[[gnu::noinline]] int measure(const Shape &s) { return s.area() + 1; }\n}\n");
  lts_project_write(
      program, "main.cc",
      "#include \"geo.h\"\n"
      "int main(int n, char **) { return geo::measure(geo::Square(geo::scale(n))); }\n");
  lts_project_write(program, "one/a.c",
                    "__attribute__((noinline)) static int helper(int x) { return x * x; }\n"
                    "int a(int x) __asm__(\"_ZN5rusty5parse17h0123456789abcdefE\");\n"
                    "int a(int x) { return helper(x); }\n"
                    "int latin __asm__(\"caf\\xe9\") = 1;\n");
  lts_project_write(program, "two/b.c",
                    "__attribute__((noinline)) static int helper(int x) { return x * 9; }\n"
                    "int b(int x) __asm__(\"_RNvCs1234_5rusty4emit\");\n"
                    "int b(int x) { return helper(x); }\n"
                    "void method(void) __asm__(\"" RUST_METHOD
                    "\"), instance(void) __asm__(\"" RUST_INSTANCE "\");\n"
                    "void method(void) {} void instance(void) {}\n");
}

static void test_the_hash_of_a_split_unit_is_hidden(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "pets.cc",
      "struct Pet { virtual int eat(int); };\n"
      "int Pet::eat(int n) { return n; }\n"
      "namespace { struct Cat : Pet { int eat(int n) override { return n + 1; } }; }\n"
      "Pet pet; Cat cat; Pet *volatile pets[] = {&pet, &cat};\n"
      "int main(int n, char **) { return pets[n]->eat(n); }\n");
  lts_project_run(project, "ltoscope record -- clang++ -O2 -flto=thin -fwhole-program-vtables"
                           " -fvisibility=hidden -fuse-ld=lld pets.cc; ltoscope build");
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  g_autoptr(LtsScene) scene = lts_scene_load(store, LTS_LATEST_RUN, NULL);
  guint n_renamed = 0;
  for (LtsSymbolId symbol = 0; symbol < scene->index->n_symbols; symbol++) {
    n_renamed += g_regex_match_simple("[.][0-9a-f]{32}", scene->index->symbols[symbol].name, 0, 0);
    g_assert_false(
        g_regex_match_simple("[0-9a-f]{32}", lts_names_get_full(scene->names, symbol), 0, 0));
  }
  g_assert_cmpuint(n_renamed, >, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) project = program = lts_project_new();
  write_program();
  lts_project_run(program, "clang -O2 -flto=thin -fno-rtti -c *.cc one/a.c two/b.c\n"
                           "ltoscope record --skip-link -- clang++ -flto=thin -fuse-ld=lld *.o\n"
                           "ltoscope build");
  g_test_add_func("/names/the-hash-of-a-split-unit-is-hidden",
                  test_the_hash_of_a_split_unit_is_hidden);
  g_test_add_func("/names/each-spelling-finds-its-symbol", test_each_spelling_finds_its_symbol);
  g_test_add_func("/names/an-ambiguous-name-lists-its-candidates",
                  test_an_ambiguous_name_lists_its_candidates);
  g_test_add_func("/names/an-unknown-name-lists-the-nearest",
                  test_an_unknown_name_lists_the_nearest);
  g_test_add_func("/names/a-virtual-call-is-listed-as-one", test_a_virtual_call_is_listed_as_one);
  g_test_add_func("/names/a-call-of-an-alias-is-one-of-its-aliasee",
                  test_a_call_of_an_alias_is_one_of_its_aliasee);
  g_test_add_func("/names/views-have-readable-names", test_views_have_readable_names);
  g_test_add_func("/names/findings-tell-instances-apart", test_findings_tell_instances_apart);
  g_test_add_func("/names/a-what-if-takes-the-names-that-why-takes",
                  test_a_what_if_takes_the_names_that_why_takes);
  g_test_add_func("/names/a-name-that-doubles-stays-short-and-is-found",
                  test_a_name_that_doubles_stays_short_and_is_found);
  return g_test_run();
}
