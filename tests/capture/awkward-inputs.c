/* Inputs that trip LTO tools. Each must give lld's code, and a program that works. */
#include "tests/support/project.h"

/* In a case's script, `c NAME TEXT [FLAG…]` compiles NAME.o, and `link …` records a link. */
#define PRELUDE                                                                                \
  "c() { mkdir -p -- \"$(dirname -- \"$1\")\"; echo \"$2\" >\"./$1.c\";"                       \
  "  (cd -- \"$(dirname -- \"$1\")\"; ${cc-clang} -O2 -flto=thin -fPIC -c \"${@:3}\" "         \
  "\"./${1##*/}.c\" -o \"./${1##*/}.o\"); };"                                                  \
  "link() { ltoscope record --skip-link -- ${cc-clang} -O2 -flto=thin -fuse-ld=lld \"$@\" -o " \
  "app; };"

#define MAIN "c main 'int f(int), g(int); int main(int n) { return f(n) + g(n) != 5; }' -w;"
#define F "'int f(int n) { return n + 1; }'"
#define G "'int g(int n) { return n * 3; }'"
#define PARTS MAIN "c f " F "; c g " G ";"
#define CONSTRUCTOR(name)                                                                       \
  "c " name                                                                                     \
  " '#include <stdio.h>\n__attribute__((constructor)) static void start(void) { printf(\"" name \
  "\"); }';"
#define AWKWARD_NAMES "source \"$G_TEST_SRCDIR\"/fixtures/awkward-names"

typedef struct {
  const char *name;
  const char *script;
  const char *check; /* Of the program `out`; by default it is run. */
} Case;

static const Case cases[] = {
    {"two-members-of-one-name",
     MAIN "c a/x " F "; c b/x " G "; llvm-ar qc x.a a/x.o b/x.o; link main.o x.a"},
    {"thin-archives-in-another-folder",
     PARTS "mkdir d; llvm-ar qcT d/f.a f.o; ar qcST d/g.a $PWD/g.o; link main.o $PWD/d/f.a d/g.a"},
    {"whole-archive-and-start-lib",
     PARTS CONSTRUCTOR("a")
         CONSTRUCTOR("b") "llvm-ar qc x.a a.o f.o;"
                          "link main.o -Wl,--whole-archive x.a -Wl,--no-whole-archive,--start-lib "
                          "b.o g.o -Wl,--end-lib",
     "test $(./out) = a"},
    {"a-mixed-archive-named-twice",
     MAIN "c f " F "; c g 'int f(int); int g(int n) { return f(n) + 1; }' -fno-lto;"
          "llvm-ar qc libx.a f.o g.o; link -L. -lx main.o libx.a -lx"},
    {"statics-of-one-name-in-files-of-one-name",
     MAIN "c a/x 'static int v = 1; __attribute__((noinline)) static int s(int n) { return n + "
          "v++; } int f(int n) { return s(n); }';"
          "c b/x 'static int v = 3; __attribute__((noinline)) static int s(int n) { return n * "
          "v++; } int g(int n) { return s(n); }';"
          "link main.o a/x.o b/x.o"},
    {"fat-objects-as-bitcode",
     MAIN "c f " F " -ffat-lto-objects; c g " G " -ffat-lto-objects; llvm-ar qc g.a g.o; link "
          "-ffat-lto-objects main.o f.o g.a | grep '3 bitcode modules'"},
    {"fat-objects-as-native-code",
     MAIN "c f " F " -ffat-lto-objects; c g " G "; link main.o f.o g.o | grep '2 bitcode modules'"},
    {"bitcode-from-clang-19-and-an-empty-module", MAIN
     "cc=clang-19 c f " F " -g; cc=clang-19 c g " G "; c empty ''; link main.o f.o g.o empty.o"},
    {"a-version-script",
     PARTS "echo 'V1 { global: main; f; local: *; };' >v; link -shared main.o f.o g.o "
           "-Wl,--version-script=v",
     "llvm-nm -D --defined-only -j out | xargs | grep -x 'f@@V1 main@@V1'"},
    {"export-dynamic", PARTS "link main.o f.o g.o -Wl,--export-dynamic",
     "./out; llvm-nm -D out | grep 'T f'"},
    {"wrap-and-defsym", MAIN "c f 'int f(int n) { return n; } int h(int n) { return n * 3; }';"
                             "c w 'int __real_f(int); int __wrap_f(int n) { return __real_f(n) + "
                             "1; }'; link main.o f.o w.o -Wl,--wrap=f,--defsym=g=h"},
    {"gc-sections-and-icf",
     MAIN "c f 'int f(int n) { return n + 1; } int twin(int n) { return n + 1; }'; c g " G ";"
          "link main.o f.o g.o "
          "-Wl,--gc-sections,--icf=all,--export-dynamic-symbol=f,--export-dynamic-symbol=twin",
     "./out; llvm-nm out | grep -E ' (f|twin)$' | cut -c-16 | uniq -d | grep ."},
    {"a-static-program", PARTS "link -static main.o f.o g.o"},
    {"a-relocatable-output", PARTS "link -r main.o f.o g.o", "clang out -o whole; ./whole"},
    {"a-response-file-with-crlf-and-quotes", MAIN
     "c 'f 1' " F "; c \"g'\" " G
     "; printf 'main.o\\r\\n\"f 1.o\"\\r\\n\"g%s.o\"\\r\\n' \\' >list; link -Wl,@list; rm list"},
    {"weak-common-alias-ifunc-thread-local-and-used-symbols",
     MAIN "c f 'int shared; extern _Thread_local int slot; __attribute__((weak)) int one(void) { "
          "return 9; }"
          " __attribute__((weak)) int absent(void); __attribute__((used)) static int spare(void) { "
          "return 7; }"
          " int real(int n) { shared = n; return absent ? 0 : one() + slot; } int f(int) "
          "__attribute__((alias(\"real\")));' -fcommon;"
          "c g 'int shared; _Thread_local int slot = 1; int one(void) { return 1; } static int "
          "times(int n) { return 3 * shared; }"
          " static void *pick(void) { return times; } int g(int) "
          "__attribute__((ifunc(\"pick\")));' -fcommon; link main.o f.o g.o",
     "./out; llvm-nm out | grep spare"},
    {"module-level-assembly",
     MAIN "c f '__asm__(\".text; .globl f; f: jmp helper\");'; c h 'int helper(int n) { return n + "
          "1; }';"
          "c g '__attribute__((used)) static int three = 3; int g(int n) { __asm__(\"imul "
          "three(%%rip), %0\" : \"+r\"(n)); return n; }'; link main.o f.o g.o h.o"},
    {"start-and-stop-sections",
     MAIN "c g " G "; c a '__attribute__((section(\"list\"))) int a = 1;'; c b "
          "'__attribute__((used, section(\"list\"))) static int b = 1;';"
          "c f 'extern int __start_list[], __stop_list[]; int f(int n) { return __stop_list - "
          "__start_list; }'; link main.o f.o g.o a.o b.o"},
    {"a-memcpy-in-bitcode",
     MAIN "c g " G
          "; c m 'int calls; void *memcpy(void *to, const void *from, unsigned long n) { calls++;"
          " for (volatile char *t = to; n--;) t[n] = ((char *)from)[n]; return to; }' -fno-builtin;"
          "c f 'extern volatile int calls; struct { char bytes[9999]; } volatile a, b; int f(int "
          "n) { a = b; return 2; }'; link main.o f.o g.o m.o",
     "./out; llvm-nm out | grep -i 't memcpy'"},
    {"constructor-order",
     PARTS CONSTRUCTOR("a") CONSTRUCTOR("b") CONSTRUCTOR("c") "link c.o main.o a.o f.o g.o b.o",
     "test $(./out) = cab"},
    {"exceptions-across-modules",
     "cc=clang++; error='struct Error { virtual ~Error() {} int code = 4; };';"
     "c f \"$error void f(int n) { if (n) throw Error(); }\" -xc++;"
     "c main \"$error void f(int); int main(int n, char **) { try { f(n); } catch (Error &e) { "
     "return e.code - 4; } return 1; }\" -xc++; link main.o f.o"},
    {"split-dwarf",
     MAIN "c f " F " -g -gsplit-dwarf; c g " G
          " -g -gsplit-dwarf; link -g -gsplit-dwarf main.o f.o g.o",
     "./out; test ! -e app-dwo"},
    {"a-file-that-an-llvm-option-names",
     PARTS ": >calls; link main.o f.o g.o -Wl,-mllvm,-cgscc-inline-replay=$PWD/calls",
     "echo \"m.c:1:1: 'f' inlined into 'main' at callsite main:0:1;\" >calls\n"
     "ltoscope build | grep 'Compiled 3 of 3'; ltoscope verify"},
    {"awkward-names", AWKWARD_NAMES},
};

static void test_it_gives_llds_code(gconstpointer data) {
  const Case *awkward = data;
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "%s%s", PRELUDE, awkward->script);
  lts_project_run(project, "ltoscope build -o out; ltoscope verify; test ! -e app; %s",
                  awkward->check ? awkward->check : "./out");
}

/* Every view and export has to keep such names as text. */
static void test_awkward_names_survive_every_view(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, AWKWARD_NAMES
                  "; declare -p name symbol >names\n"
                  "ltoscope build --label \"$name\"; ltoscope build --set import-instr-limit=0");
  const char *views[] = {"plan --imports",
                         "runs",
                         "show 1 --passes",
                         "why \"$symbol\" --run 1 --assembly --costs",
                         "why g --module \"$name.a(-g.o)\" --confirm",
                         "compare 1 2"};
  const char *names = "source ./names";
  for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
    g_autoptr(JsonNode) json =
        lts_project_read_json(project, "%s; ltoscope %s --json", names, views[i]);
    g_autofree char *text = lts_project_read(project, "%s; ltoscope %s", names, views[i]);
    lts_assert_contains(text, "<&>");
  }
  lts_project_assert_query(project,
                           "SELECT hex(symbol) FROM imports WHERE run = 1 AND symbol LIKE 's %'",
                           "7320223C263E2C20C3A9FF");
  lts_project_run(project, "ltoscope export objects objects; clang objects/* -o whole; ./whole");
  lts_project_run(
      project,
      "%s; ltoscope export plans \"$name.d\" --run 1; ninja -C \"$name.d\"; \"$name.d/app\"\n"
      "ltoscope export graph \"$name.png\" --function \"$symbol\"; test -s \"$name.png\"\n"
      "ltoscope build --set \"forbid-import=$symbol@main.o\"",
      names);
  lts_project_assert_query(project,
                           "SELECT imported FROM imports WHERE run = 3 AND symbol LIKE 's %'", "0");
  g_autoptr(JsonNode) trace =
      lts_project_read_json(project, "ltoscope export trace trace.json >&2; cat trace.json");
  const char *pages[] = {"report page.html", "graph page.svg"};
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
    g_autofree char *page =
        lts_project_read(project, "ltoscope export %s >&2; cat page.*; rm page.*", pages[i]);
    g_assert_true(g_utf8_validate(page, -1, NULL));
    g_assert_null(strstr(page, "<&>"));
    lts_assert_contains(page, "&lt;&amp;&gt;");
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/awkward-inputs/give-llds-code/", cases[i].name, NULL);
    g_test_add_data_func(name, &cases[i], test_it_gives_llds_code);
  }
  g_test_add_func("/awkward-inputs/awkward-names-survive-every-view",
                  test_awkward_names_survive_every_view);
  return g_test_run();
}
