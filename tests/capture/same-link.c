/* A run's program is the one that the user's own link writes, whatever that link reads and
 * wherever its files and the cache are. */
#include "tests/support/project.h"

/* `start OPTION…` links `app` and records that; `same` links it again and holds a run to it. */
#define PRELUDE                                                                                 \
  "c() { echo \"$2\" | clang -O2 -flto=thin -fPIC \"${@:3}\" -xc -c - -o \"$1.o\"; }\n"         \
  "own() { clang -O2 -flto=thin -fuse-ld=lld main.o f.o -o app \"${options[@]}\"; }\n"          \
  "same() { own; ltoscope build -o ours; cmp ours app; }\n"                                     \
  "start() { options=(\"$@\")\n"                                                                \
  "  ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o f.o -o app \"$@\"; same; }\n"  \
  "changed() { cp app before; same; if cmp -s app before; then exit 1; fi; }\n"                 \
  "c main 'int f(int), g(int); int main(int n, char **v) { return f(n) + g(n) == 0; }'\n"       \
  "c f 'volatile int v; int f(int n) { v = n; v = n; v = n; v = n; v = n; v = n; v = n; v = n;" \
  " return v; } __attribute__((noinline)) int g(int n) { return v + n; }'\n"

#define INCLUDING(path)                                                                    \
  "printf one >data; c blob '__asm__(\".section .rodata; .incbin \\\"'" path "'\\\"\");' " \
  "-flto=full; start blob.o; printf two >data; changed; mv data elsewhere"

typedef struct {
  const char *name;
  const char *script;
} Case;

static const Case cases[] = {
    {"a-call-graph-file", "echo 'main g 9' >order; start -Wl,--call-graph-ordering-file=order\n"
                          "echo 'g _start 9' >order; changed"},
    {"a-file-that-full-lto-includes", INCLUDING("data")},
    {"a-file-that-full-lto-includes-by-its-absolute-path", INCLUDING("$PWD/data")},
    {"a-file-of-llvms-options",
     "echo '-import-instr-limit 0' >more; echo '-x86-use-vzeroupper @more' >list\n"
     "start -Wl,-mllvm=@list; ltoscope runs | grep import-instr-limit=0\n"
     "echo -import-instr-limit=50 >more; changed\n"
     "echo -force-import-all >more; if ltoscope build 2>said; then exit 1; fi\n"
     "grep force-import-all said; rm more"},
    {"a-response-file", "echo --icf=none >list; start -Wl,@list; echo -s >list; changed"},
    {"a-plugin-on-the-search-path",
     "plugin() { echo \"static void add(void *builder) {} struct Info { unsigned api; char *name, "
     "*version; void (*add)(void *), *more; } llvmGetPassPluginInfo(void) { return (struct "
     "Info){2, \\\"p\\\", \\\"$1\\\", add}; }\" | clang -shared -fPIC -xc - -o d/libp.so; }\n"
     "mkdir d; plugin 1; LD_LIBRARY_PATH=$PWD/d start -Wl,--load-pass-plugin=libp.so\n"
     "plugin 2; ltoscope build | grep 'Compiled 2 of 2'; rm -r d"},
    {"a-copied-project",
     "mkdir -p p/lib p/out; cp *.o p/out; c h 'int h = 1;'; mv h.o p/lib; ln -s p linked\n"
     "cd p/out; start \"$PWD/../lib/h.o\" \"${PWD%/p/out}/linked/out/f.o\" -Wl,-u,h,-z,muldefs\n"
     "cp -a ../../p ../../copy; cd ../../copy/out; c f 'int f(int n) { return n; } int g(int n) { "
     "return 0; }'\n"
     "c ../lib/h 'int h = 2;'; options=(\"$PWD/../lib/h.o\" \"$PWD/f.o\" -Wl,-u,h,-z,muldefs)\n"
     "changed"},
    {"a-moved-project",
     "mkdir p; mv *.o p; cd p; start -o \"$PWD/app\"; cd ..; mv p q; cd q; options=()\n"
     "c f 'int f(int n) { return n; } int g(int n) { return 0; }'; changed\n"
     "ltoscope build -- clang -O2 -flto=thin -fuse-ld=lld main.o f.o -o \"$PWD/app\""},
    {"a-workspace-that-is-moved-alone",
     "start; mkdir ../aside; mv project.ltoscope ../aside; cd ../aside\n"
     "ltoscope build -o ours; cmp ours ../project/app"},
    {"block-sections-by-keyword", "touch all; start -Wl,--lto-basic-block-sections=all; start "
                                  "-Wl,--lto-basic-block-sections=labels"},
    {"a-script-that-picks-members-by-their-folder",
     "mkdir lib; c h 'int h(void) { return 1; }'; c t 'int t(void) { return 2; }'\n"
     "c lib/fat 'int fat(void) { return 3; }' -ffat-lto-objects\n"
     "llvm-ar qc lib/h.a h.o; llvm-ar qcT lib/t.a t.o\n"
     "echo 'SECTIONS { .picked : { lib/*(.text*) } } INSERT AFTER .text;' >script\n"
     "start lib/h.a lib/t.a lib/fat.o -ffat-lto-objects -Wl,-u,h,-u,t,-u,fat,-T,script\n"
     "test $(llvm-objdump -t ours | grep -c 'F .picked') = 3"},
    {"a-knob-in-octal", "start -Wl,-mllvm,-import-instr-limit=010"},
    {"versions-and-an-absolute-output",
     "echo 'V { f; };' >v; start -shared -Wl,--version-script=v -o \"$PWD/app\""},
    {"an-object-path",
     "start -Wl,--lto-obj-path=part; mkdir theirs; mv part* theirs\n"
     "ltoscope build -- clang -O2 -flto=thin -fuse-ld=lld main.o f.o -o app \"${options[@]}\"\n"
     "for part in part part1 part2; do cmp $part theirs/$part; done"},
    {"awkward-cache-paths",
     "mkdir real; ln -s real linked; start -Wl,--build-id\n"
     "for home in \"$PWD/a%2Fb c,d:e;f=g'h\\\"i\\\\j\\$k\"$'\\xff\\n' relative \"$PWD/linked\" "
     "\"$PWD$(printf '/%0200d' {1..12})\"; do\n"
     "  export XDG_CACHE_HOME=$home; same; ltoscope verify\n"
     "done"},
    {"the-linkers-warnings",
     "mkdir d; c h '__asm__(\".section .odd,\\\"a\\\"; .byte 1; .text\"); int h;'; llvm-ar qc "
     "d/h.a h.o\n"
     "echo 'SECTIONS { .text : { *(.text*) } }' >layout\n"
     "start -Wl,-u,h,-T,layout,--orphan-handling=warn,-z,norelro d/h.a\n"
     "own 2>theirs; grep -F 'd/app.lto.h.a(h.o at' theirs; rm -r \"$XDG_CACHE_HOME\"\n"
     "ltoscope build 2>said; grep -o 'ld.lld: .*' said | diff - theirs"},
};

static void test_it_is_the_users_program(gconstpointer data) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "%s%s\nltoscope verify | grep 'LLD 22'", PRELUDE,
                  ((const Case *)data)->script);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/same-link/", cases[i].name, NULL);
    g_test_add_data_func(name, &cases[i], test_it_is_the_users_program);
  }
  return g_test_run();
}
