/* The view `sizes`, held against what other tools read from the program. */
#include "tests/support/mixer.h"

#define OF(symbol, kind) \
  "(SELECT sum(bytes) FROM sizes WHERE run = 1 AND symbol = '" symbol "' AND kind = '" kind "')"
#define NAMED_SHARE                                                                            \
  "SELECT sum(iif(symbol NOT NULL, bytes, 0)) * 100 / sum(iif(section = '.relro_padding', 0, " \
  "bytes))"

/* Section by section, for the latest run and its program `app`. */
static void assert_adds_up(const LtsProject *project) {
  lts_project_run(project, "llvm-readelf -SW app | sed 's/^ *\\[ *[0-9]*\\]//' | while read -r "
                           "name _ _ _ size _ flags _; do\n"
                           "  if [[ $name == [._a-z]* && $flags == *A* && $size =~ ^[0-9a-f]+$ ]] "
                           "&& ((16#$size)); then\n"
                           "    echo \"$name|$((16#$size))\"; fi; done | sort >theirs\n"
                           "sqlite3 project.ltoscope 'SELECT section, sum(bytes) FROM sizes\n"
                           "  WHERE run = (SELECT max(id) FROM runs) GROUP BY 1' | sort | diff - "
                           "theirs; test -s theirs");
}

static LtsProject *write_shop(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(
      project, "shop.cpp",
      "#include <cstdio>\n"
      "extern \"C\" {\n"
      "int native(int), price(int), cost(int);\n"
      "const char *goods[] = {\"apples\", \"pears\", \"plums\"};\n"
      "long stock[500]; thread_local int mine[7];\n"
      "[[gnu::noinline]] int guard(int n) {\n"
      "  try { if (n > 5) throw n; } catch (int) { return fputs(\"too many\", stderr); }\n"
      "  return stock[n]++ + mine[n]++; }\n"
      "}\n"
      "int main(int n, char **) {\n"
      "  goods[n] = goods[n / 2]; puts(goods[n / 3]);\n"
      "  return guard(n) + native(n) + price(n) + cost(n); }\n");
  lts_project_write(
      project, "price.c",
      "#define SAME(f) __attribute__((noinline)) int f(int n) { return n * n / 77; }\n"
      "SAME(price) SAME(cost)\n");
  lts_project_write(project, "native.c",
                    "static int hidden[9];\n"
                    "int native(int n) { return hidden[n] += n; }\n"
                    "int spare(int n) { return n * 1234 / (n - 9); }\n");
  lts_project_run(project, "clang++ -O2 -fPIC -flto=thin -c shop.cpp\n"
                           "clang -O2 -fPIC -flto=thin -c price.c; llvm-ar rc libprice.a price.o\n"
                           "clang -O2 -fPIC -ffunction-sections -c native.c\n"
                           "llvm-ar rc libnative.a native.o");
  return project;
}

static void build(const LtsProject *project, const char *flags) {
  lts_project_run(project,
                  "ltoscope record --skip-link -- clang++ -O2 -flto=thin -fuse-ld=lld shop.o "
                  "libprice.a libnative.a -o shop %s; ltoscope build -o app",
                  flags);
  assert_adds_up(project);
}

static void test_each_byte_is_charged_to_the_symbol_that_needs_it(void) {
  g_autoptr(LtsProject) project = write_shop();
  build(project, "");
  lts_project_run(project,
                  "llvm-nm -S -t d app | awk '$4 ~ /^(guard|main|native|hidden|stock|mine|goods)$/ "
                  "{ print $4 \"|\" $2 + 0 }' | sort >theirs; test $(wc -l <theirs) = 7\n"
                  "sqlite3 project.ltoscope \"SELECT symbol, bytes FROM sizes WHERE kind IN "
                  "('function', 'variable')\" | grep -Fxf theirs | sort | diff - theirs");
  lts_project_assert_query(
      project,
      "SELECT " OF("goods", "string") ", " OF("goods", "relocation") ", " OF(
          "guard", "string") ", " OF("guard", "exception table") " > 0, " OF("guard",
                                                                             "unwind entry") " > 8",
      "19|72|9|1|1");
  lts_project_assert_query(project,
                           "SELECT " OF("puts", "PLT or GOT entry") ", " OF(
                               "puts", "relocation") ", " OF("puts", "dynamic symbol"),
                           "24|24|31");
  lts_project_assert_query(project,
                           "SELECT DISTINCT module FROM sizes WHERE symbol IN ('hidden', 'price') "
                           "ORDER BY 1",
                           "libnative.a(native.o)\nlibprice.a(price.o)");
  lts_project_assert_query(
      project, "SELECT DISTINCT kind FROM sizes WHERE section = '.relro_padding'", "padding");
  lts_project_assert_query(project, NAMED_SHARE " >= 85 FROM sizes", "1");

  build(project, "-s");
  lts_project_assert_query(
      project,
      "SELECT count(*) FROM (SELECT module, symbol, kind, bytes FROM sizes WHERE run = 1 "
      "EXCEPT SELECT module, symbol, kind, bytes FROM sizes WHERE run = 2)",
      "0");
}

static void test_what_the_linker_removes_is_known(void) {
  g_autoptr(LtsProject) project = write_shop();
  build(project, "");
  build(project, "-Wl,--gc-sections,--icf=all");
  lts_project_assert_query(project,
                           "SELECT symbol, removed_by, folded_into FROM removed WHERE run = 2 AND "
                           "symbol IN ('spare', 'price', 'cost') ORDER BY 1",
                           "cost|icf|price\nspare|gc-sections|");
  lts_project_assert_query(project,
                           "SELECT DISTINCT run FROM sizes WHERE symbol IN ('spare', 'cost')", "1");
  g_autofree char *text = lts_project_read(
      project, "ltoscope compare 1 2 -n 0; ltoscope why cost --quick; ltoscope why price --quick");
  lts_assert_contains(text, "Folding: icf folds cost in one run");
  lts_assert_contains(text, "gc-sections now drops it.");
  lts_assert_contains(text, "bytes into price.");
  lts_assert_contains(text, "icf folded cost into it.");
}

static void test_every_kind_of_link_adds_up(void) {
  static const char *const kinds[] = {
      "-shared", "-no-pie", "-static -Wl,--gc-sections", "-r -nostdlib",
      "-Wl,-z,pack-relative-relocs,--no-eh-frame-hdr,-O2,-T,script"};
  g_autoptr(LtsProject) project = write_shop();
  lts_project_write(project, "script",
                    "SECTIONS { own : { LONG(7) . += 100; *(.text.guard) } } INSERT AFTER .text;");
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    build(project, kinds[i]);
    lts_project_assert_query(
        project,
        NAMED_SHARE " >= 80, sum(symbol = 'guard' AND kind = 'unwind entry') > 0 FROM sizes "
                    "WHERE run = (SELECT max(id) FROM runs)",
        "1|1");
  }
}

static void test_merged_code_counts_for_the_module_that_defines_it(void) {
  g_autoptr(LtsProject) project = write_shop();
  build(project, "");
  lts_project_run(project, "ltoscope build --mode full -o app");
  assert_adds_up(project);
  lts_project_run(project, "clang -O2 -fPIC -flto=full -c price.c; llvm-ar rc libprice.a price.o");
  build(project, "");
  lts_project_assert_query(
      project, "SELECT run, module FROM sizes WHERE symbol = 'price' AND kind = 'function'",
      "1|libprice.a(price.o)\n2|libprice.a(price.o)\n3|libprice.a(price.o)");
}

static void test_a_link_that_wants_a_map_gets_its_own(void) {
  g_autoptr(LtsProject) project = write_shop();
  lts_project_run(
      project,
      "link='clang++ -O2 -flto=thin -fuse-ld=lld shop.o libprice.a libnative.a -o app'\n"
      "ltoscope record --skip-link -- $link\n"
      "ltoscope build -- $link -Wl,-Map=map,--gc-sections >printed\n"
      "grep -q guard map; test $(grep -c removing printed || true) = 0\n"
      "for again in 1 2; do rm map; ltoscope build -- $link -Wl,-Map=map,--verbose 2>said\n"
      "  grep -q guard map; grep -q 'lld: .*libnative.a' said; done");
  assert_adds_up(project);
}

static void test_statics_keep_their_bytes_whatever_their_names(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "static __attribute__((used, retain)) int third(int n) { return n / 3; }\n"
                    "int pick(int), odd(int); int main(int n) { return pick(n) + odd(n); }");
  lts_project_write(
      project, "pick.c",
      "static long anon[300], vtable[40]; __attribute__((used)) char version[] = \"1\";\n"
      "static __attribute__((noinline)) int str(int n) { static int seen[5]; return seen[n]++; }\n"
      "__attribute__((section(\"my:(own)\"), noinline)) int odd(int n) { return n / 9; }\n"
      "int pick(int n) { return str(n) + anon[n]++ + vtable[n]++; }");
  lts_project_write(
      project, "script",
      "SECTIONS { .stack (NOLOAD) : { . += 5000; . = ALIGN(64); } } INSERT AFTER .bss;");
  lts_project_run(project,
                  "link='clang -O2 -flto=thin -fuse-ld=lld main.o pick.o -T script'\n"
                  "clang -w -O2 -flto=thin -c main.c pick.c; ltoscope record --skip-link -- $link\n"
                  "ltoscope build; ltoscope build --mode full\n"
                  "clang -w -O2 -flto=full -c main.c pick.c; ltoscope build -o app");
  assert_adds_up(project);
  lts_project_assert_query(
      project,
      "SELECT run, count(*), sum(iif(kind = 'variable', bytes, 0)) FROM sizes "
      "WHERE module = 'pick.o' AND kind IN ('function', 'variable') AND symbol "
      "IN ('anon', 'vtable', 'str', 'str.seen', 'odd') AND run < 3 GROUP BY 1",
      "1|5|2740\n2|5|2740");
  lts_project_assert_query(project, "SELECT module FROM sizes WHERE run = 3 AND symbol = 'anon'",
                           "pick.o");
  lts_project_assert_query(
      project, "SELECT bytes FROM sizes WHERE run = 1 AND section = '.stack' AND kind = 'other'",
      "5000");
  lts_project_run(project, "ltoscope why third --run 1 --quick --json >result");
  lts_assert_json(project, "result", "j ->> '$.size.body'", "needed");
}

static void test_unwind_entries_of_namesakes_and_of_full_lto_have_their_functions(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "int one(int), two(int); int main(int n) { return one(n) + two(n); }");
  lts_project_write(project, "util.c", "int NAME(int n) { return n / 7; }");
  lts_project_run(project,
                  "for name in one two; do clang -O2 -DNAME=$name -c util.c\n"
                  "  llvm-ar qc libutil.a util.o; done; clang -w -O2 -flto=full -c main.c\n"
                  "ltoscope record --skip-link -- clang -flto -fuse-ld=lld main.o libutil.a\n"
                  "ltoscope build -o app");
  assert_adds_up(project);
  lts_project_assert_query(project,
                           "SELECT symbol FROM sizes WHERE section = '.eh_frame' AND symbol IN "
                           "('main', 'one', 'two') ORDER BY 1",
                           "main\none\ntwo");
}

static void test_rows_are_shared_and_outlive_the_cache(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(
      project, "ltoscope build; sed -i 's/FOUR(17)//' stir.c; clang -O2 -flto=thin -c stir.c\n"
               "ltoscope build; ltoscope compare 1 2 --by section --json >cached\n"
               "ltoscope cache --clear; ltoscope compare 1 2 --by section --json | cmp - cached");
  lts_project_assert_query(project,
                           "SELECT count(*), count(DISTINCT part) FROM sized_inputs "
                           "WHERE name = (SELECT id FROM texts WHERE text = 'spare.o')",
                           "2|1");
  lts_project_run(project, "ltoscope delete 1");
  lts_project_assert_query(
      project,
      "SELECT sum(bytes) = (SELECT text_bytes + data_bytes + bss_bytes FROM runs), "
      "sum(symbol = 'spare') > 0, count(*) = (SELECT count(*) FROM size_rows) FROM sizes",
      "1|1|1");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/backend/sizes/measure/each-byte-is-charged-to-the-symbol-that-needs-it",
                  test_each_byte_is_charged_to_the_symbol_that_needs_it);
  g_test_add_func("/backend/sizes/measure/what-the-linker-removes-is-known",
                  test_what_the_linker_removes_is_known);
  g_test_add_func("/backend/sizes/measure/every-kind-of-link-adds-up",
                  test_every_kind_of_link_adds_up);
  g_test_add_func("/backend/sizes/measure/merged-code-counts-for-the-module-that-defines-it",
                  test_merged_code_counts_for_the_module_that_defines_it);
  g_test_add_func("/backend/sizes/measure/a-link-that-wants-a-map-gets-its-own",
                  test_a_link_that_wants_a_map_gets_its_own);
  g_test_add_func("/backend/sizes/measure/statics-keep-their-bytes-whatever-their-names",
                  test_statics_keep_their_bytes_whatever_their_names);
  g_test_add_func(
      "/backend/sizes/measure/unwind-entries-of-namesakes-and-of-full-lto-have-their-functions",
      test_unwind_entries_of_namesakes_and_of_full_lto_have_their_functions);
  g_test_add_func("/backend/sizes/measure/rows-are-shared-and-outlive-the-cache",
                  test_rows_are_shared_and_outlive_the_cache);
  return g_test_run();
}
