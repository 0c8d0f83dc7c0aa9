/* Each message names the file, the cause and the remedy. */
#include "tests/support/project.h"

#define COMPILE "clang -O2 -flto=thin -c "
#define LINK "clang -O2 -flto=thin -fuse-ld=lld "
#define RECORD "ltoscope record --skip-link -- "

/* AddressSanitizer reserves more address space than any cap allows, and has a cap of its own. */
#ifdef __SANITIZE_ADDRESS__
#define CAP_MEMORY "export ASAN_OPTIONS=max_allocation_size_mb=512;"
#else
#define CAP_MEMORY "ulimit -d 524288;"
#endif

typedef struct {
  const char *name;
  const char *script; /* Starts with main.o and f.o, and ends with a command that fails. */
  const char *parts[3];
} Case;

static const Case cases[] = {
    {"no-bitcode",
     "ltoscope record -- clang main.c f.c -o app",
     {"/app", "no LLVM bitcode", "-flto=thin"}},
    {"gcc-objects-alone",
     "gcc -flto -c main.c f.c; ltoscope record -- gcc -flto main.o f.o",
     {"main.o", "GCC", "clang-22"}},
    {"a-gcc-object-among-bitcode",
     "gcc -flto -c f.c;" RECORD LINK "main.o f.o",
     {"f.o", "GCC", "clang-22"}},
    {"a-gcc-member-fails-the-build",
     "gcc -flto -c f.c; ar qc f.a f.o; ltoscope record -- " LINK "main.o f.a",
     {"f.a(f.o)", "GCC", "clang-22"}},
    {"fat-objects-linked-as-native",
     COMPILE "-ffat-lto-objects main.c f.c;" RECORD LINK "main.o f.o",
     {"main.o", "only its native code", "-ffat-lto-objects"}},
    {"bitcode-for-another-architecture",
     COMPILE "--target=aarch64-linux-gnu f.c;" RECORD LINK "main.o f.o",
     {"f.o", "another architecture", "x86_64-linux-gnu"}},
    {"an-object-for-another-architecture",
     "clang -m32 -c f.c;" RECORD LINK "main.o f.o",
     {"f.o", "another architecture", "x86_64-linux-gnu"}},
    {"a-whole-link-for-another-architecture",
     COMPILE "--target=aarch64-linux-gnu f.c;" RECORD "ld.lld -shared f.o",
     {"f.o", "aarch64", "x86-64"}},
    /* This byte turns the producer into LLVM 23. */
    {"bitcode-of-a-newer-llvm",
     "printf } | dd of=f.o bs=1 seek=20 conv=notrunc;" RECORD LINK "main.o f.o",
     {"f.o", "LLVM23.", "clang 22 or older"}},
    {"an-input-that-is-gone-since-recording",
     RECORD LINK "main.o f.o; rm f.o; ltoscope build",
     {"f.o", "missing", "build it again"}},
    {"an-undefined-symbol",
     RECORD LINK "main.o; ltoscope build",
     {"main.c", "undefined symbol: f", "Define the symbol"}},
    {"truncated-bitcode",
     "truncate -s 1500 f.o;" RECORD LINK "main.o f.o",
     {"f.o", "truncated", "Compile it again"}},
    {"a-truncated-member",
     "truncate -s 1500 f.o; ar qcS f.a f.o;" RECORD LINK "main.o f.a",
     {"f.a(f.o)", "truncated", "Compile it again"}},
    {"a-truncated-archive",
     "llvm-ar qc f.a f.o; truncate -s 900 f.a;" RECORD LINK "main.o f.a",
     {"f.a", "truncated", "build it again"}},
    {"a-truncated-object",
     "clang -c f.c; truncate -s 200 f.o;" RECORD LINK "main.o f.o",
     {"f.o", "truncated", "compile it again"}},
    {"a-file-of-no-kind",
     "cp f.c f.o;" RECORD LINK "main.o f.o",
     {"f.o", "not an object", "build it again"}},
    {"a-missing-input", RECORD "ld.lld main.o absent.o", {"absent.o", "missing", "build it again"}},
    {"a-missing-library", RECORD LINK "main.o -labsent", {"-labsent", "unable to find", "-L"}},
    {"a-duplicate-symbol",
     "cp f.o g.o;" RECORD LINK "main.o f.o g.o",
     {"g.o", "duplicate symbol: f", "make it static"}},
    {"an-option-of-another-linker",
     RECORD "clang -flto=thin -fuse-ld=bfd main.o f.o -Wl,--traditional-format",
     {"--traditional-format", "links with lld", "Take it out"}},
    {"an-option-that-we-do-not-honour",
     RECORD LINK "main.o f.o -Wl,-mllvm,-force-import-all",
     {"-force-import-all", "does not follow", "take it out"}},
    {"a-line-break-in-a-name",
     "mv f.o $'f\\n.o';" RECORD LINK "main.o f?.o",
     {"f\n.o", "line break", "rename"}},
    {"a-folder-without-ninja",
     "ltoscope record --from .",
     {"build.ninja", "another kind of build", "record -- COMMAND"}},
    {"a-file-that-is-no-archive", "ltoscope record --from f.c", {"f.c", "--reproduce", "Ninja"}},
    {"a-truncated-reproduce-archive",
     LINK "main.o f.o -Wl,--reproduce=r.tar; truncate -s 9000 r.tar; ltoscope record --from r.tar",
     {"r.tar", "not a whole archive", "--reproduce"}},
    {"an-archive-that-claims-a-huge-file",
     CAP_MEMORY
     "truncate -s 7G huge; tar c huge | head -c 2048 >r.tar || true; ltoscope record --from r.tar",
     {"r.tar", "too large", "900 MB"}},
    {"a-member-that-claims-a-huge-size",
     CAP_MEMORY "printf '!<arch>\\n%-48s9999999999`\\n' f.o/ >f.a;" RECORD LINK "main.o f.a",
     {"f.a", "damaged", "build it again"}},
    {"a-block-that-claims-a-huge-size",
     CAP_MEMORY "printf '\\377\\377\\377\\177' | dd of=f.o bs=1 seek=36 conv=notrunc;" RECORD LINK
                "main.o f.o",
     {"f.o", "damaged", "Compile it again"}},
    {"an-archive-with-a-plugin",
     "mkdir r; echo '--load-pass-plugin=x.so' >r/response.txt; tar cf r.tar r; ltoscope record "
     "--from r.tar",
     {"r.tar", "could run code", "If you trust it"}},
};

static void test_it_is_explained(gconstpointer data) {
  const Case *bad = data;
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c", "int f(void); int main(void) { return f(); }");
  lts_project_write(project, "f.c", "int f(void) { return 0; }");
  g_autofree char *message = lts_project_fail(project, 1, COMPILE "main.c f.c; %s", bad->script);
  for (gsize i = 0; i < G_N_ELEMENTS(bad->parts); i++)
    lts_assert_contains(message, bad->parts[i]);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/bad-inputs/is-explained/", cases[i].name, NULL);
    g_test_add_data_func(name, &cases[i], test_it_is_explained);
  }
  return g_test_run();
}
