#include "core/capture/command/arguments.h"

#include "core/base/i18n.h"

#include <string.h>

/* All the spellings of the options that mean one thing to us, with spaces between them. `-name`
 * takes one dash or two, `--name` only two, and a single letter only one. One that begins with `!`
 * takes the flag back. The end says where the value is:
 *   name     none
 *   name*    joined to the name
 *   name_    in the next word
 *   name+    joined, or in the next word
 *   name:    after `=`, or in the next word */
typedef struct {
  LtsArgumentRole role;
  const char *name; /* As in LtsArgument. */
  const char *spellings;
} Option;

/* The options of lld that take a value or that matter to LTO. Any other is a plain flag. */
static const Option linker_options[] = {
    {LTS_ARGUMENT_OUTPUT, "output", "-o+ --output:"},
    {LTS_ARGUMENT_LIBRARY, "", "-l+ -library:"},
    {LTS_ARGUMENT_FOLDER, "", "-L+ -library-path:"},
    {LTS_ARGUMENT_PLAIN, "sysroot", "-sysroot:"},
    {LTS_ARGUMENT_SCRIPT, "", "-T+ -script: -dT_ --default-script:"},
    {LTS_ARGUMENT_SCRIPT, "version-script", "-version-script:"},
    {LTS_ARGUMENT_FILE, "",
     "-call-graph-ordering-file: -dynamic-list: --export-dynamic-symbol-list: --irpgo-profile: "
     "-just-symbols: -retain-symbols-file: --symbol-ordering-file:"},
    {LTS_ARGUMENT_LTO_FILE, "pass-plugin", "--load-pass-plugin:"},
    {LTS_ARGUMENT_LTO_FILE, "block-sections", "--lto-basic-block-sections=*"},
    {LTS_ARGUMENT_LTO_FILE, "cs-profile", "--lto-cs-profile-file=*"},
    {LTS_ARGUMENT_LTO_FILE, "sample-profile", "--lto-sample-profile=*"},
    {LTS_ARGUMENT_KNOB, "gc-sections", "-gc-sections !-no-gc-sections"},
    {LTS_ARGUMENT_KNOB, "icf", "-icf=*"},
    {LTS_ARGUMENT_KNOB, "lto-O", "--lto-O*"},
    {LTS_ARGUMENT_LLVM, "mllvm", "-mllvm:"},
    {LTS_ARGUMENT_PLAIN, "plugin-opt", "-plugin-opt:"},
    {LTS_ARGUMENT_REPORT, "",
     "-M -Map: -cref --dependency-file: -print-archive-stats=* -print-gc-sections "
     "-print-gc-sections=* -print-icf-sections -print-map -print-memory-usage "
     "-print-symbol-order: -t -trace -trace-symbol: -y+ -v -V -verbose --why-extract=* "
     "--why-live:"},
    {LTS_ARGUMENT_NO_EFFECT, "",
     "--lto-debug-pass-manager --opt-remarks-filename: --opt-remarks-format: "
     "--opt-remarks-hotness-threshold: --opt-remarks-passes: --opt-remarks-with-hotness "
     "--color-diagnostics --color-diagnostics=* --error-handling-script: -plugin: --reproduce: "
     "--save-temps --save-temps=* --thinlto-cache-dir=* --thinlto-cache-policy: "
     "--thinlto-emit-imports-files --thinlto-emit-index-files --thinlto-jobs=* --threads: "
     "--time-trace --time-trace=* --time-trace-granularity:"},
    {LTS_ARGUMENT_PLAIN, "object-path", "--lto-obj-path=*"},
    {LTS_ARGUMENT_REFUSED, "",
     "--lto=* --lto-emit-asm --lto-emit-llvm --remap-inputs: --remap-inputs-file=* "
     "--thinlto-distributor=* --thinlto-distributor-arg: --thinlto-index-only "
     "--thinlto-index-only=* --thinlto-remote-compiler=* --thinlto-remote-compiler-arg: "
     "--thinlto-remote-compiler-prepend-arg: --thinlto-single-module=*"},
    {LTS_ARGUMENT_PLAIN, "pie", "-pie -pic-executable !-no-pie"},
    {LTS_ARGUMENT_PLAIN, "relocatable", "-r -relocatable"},
    {LTS_ARGUMENT_PLAIN, "shared", "-shared -Bshareable"},
    {LTS_ARGUMENT_PLAIN, "static",
     "-static -Bstatic -dn -non_shared !-Bdynamic !-dy !-call_shared"},
    {LTS_ARGUMENT_PLAIN, "fat", "--fat-lto-objects !--no-fat-lto-objects"},
    {LTS_ARGUMENT_PLAIN, "alias-analyses", "--lto-aa-pipeline=*"},
    {LTS_ARGUMENT_PLAIN, "address-map",
     "--lto-basic-block-address-map !--no-lto-basic-block-address-map"},
    {LTS_ARGUMENT_PLAIN, "codegen-level", "--lto-CGO*"},
    {LTS_ARGUMENT_PLAIN, "cs-generate", "--lto-cs-profile-generate"},
    {LTS_ARGUMENT_PLAIN, "passes", "--lto-newpm-passes=*"},
    {LTS_ARGUMENT_PLAIN, "full-partitions", "--lto-partitions=*"},
    {LTS_ARGUMENT_PLAIN, "fatal", "-fatal-warnings !-no-fatal-warnings"},
    {LTS_ARGUMENT_PLAIN, "silent", "--no-warnings -w"},
    {LTS_ARGUMENT_PLAIN, "warn-mismatch", "--lto-pgo-warn-mismatch !--no-lto-pgo-warn-mismatch"},
    {LTS_ARGUMENT_PLAIN, "unique-names",
     "--lto-unique-basic-block-section-names !--no-lto-unique-basic-block-section-names"},
    {LTS_ARGUMENT_PLAIN, "whole-program",
     "--lto-whole-program-visibility !--no-lto-whole-program-visibility"},
    /* These are here so that a value is not taken for an input, nor `-long-plt` for a library. */
    {LTS_ARGUMENT_PLAIN, "",
     "-b_ -e_ -f_ -F_ -G_ -h+ -m_ -O_ -R_ -u_ -z_ --android-memtag-mode: -auxiliary: --chroot: "
     "-compress-debug-sections: --compress-sections: -defsym: -dynamic-linker: -entry: "
     "--error-limit: -exclude-libs: --export-dynamic-symbol: -filter: -fini: -format: "
     "-hash-style: -help --image-base: --in-implib: -init: -keep-unique: -long-plt "
     "--lto-known-safe-vtables: --oformat: -optimize-bb-jumps -orphan-handling: --out-implib: "
     "--pack-dyn-relocs: -rpath: -rpath-link: --rsp-quoting: -section-start: --shuffle-sections: "
     "-soname: -sort-section: -split-stack-adjust-size: -target2: -Tbss: -Tdata: -Ttext: "
     "-Ttext-segment: -undefined: --undefined-glob: -unresolved-symbols: "
     "--warn-backrefs-exclude: -wrap: --lto=default"},
    {0},
};

/* What follows -plugin-opt, the spelling that lld shares with the plugin of GNU ld and gold. */
static const Option plugin_options[] = {
    {LTS_ARGUMENT_LLVM, "mcpu", "mcpu=*"},
    {LTS_ARGUMENT_KNOB, "lto-O", "O*"},
    {LTS_ARGUMENT_LTO_FILE, "cs-profile", "cs-profile-path=*"},
    {LTS_ARGUMENT_LTO_FILE, "sample-profile", "sample-profile=*"},
    {LTS_ARGUMENT_PLAIN, "full-partitions", "lto-partitions=*"},
    {LTS_ARGUMENT_PLAIN, "cs-generate", "cs-profile-generate"},
    {LTS_ARGUMENT_PLAIN, "dwo-directory", "dwo_dir=*"},
    {LTS_ARGUMENT_NO_EFFECT, "",
     "debug-pass-manager opt-remarks-* stats-file=* -fresolution=* -pass-through=* cache-dir=* "
     "cache-policy=* jobs=* save-temps thinlto-emit-imports-files time-trace*"},
    {LTS_ARGUMENT_PLAIN, "object-path", "obj-path=*"},
    {LTS_ARGUMENT_REFUSED, "", "emit-asm emit-llvm thinlto-index-only*"},
    {0},
};

/* LLVM's options, without their dashes and values. */
static const Option llvm_options[] = {
    /* LLVM's own thin link reads these. Ours follows only the knobs. */
    {LTS_ARGUMENT_REFUSED, "",
     "always-rename-promoted-locals codegen-data-thinlto-two-rounds compute-dead "
     "enable-lto-internalization enable-memprof-context-disambiguation force-import-all "
     "import-all-index import-constants-with-refs import-cutoff import-declaration "
     "propagate-attrs supports-hot-cold-new thinlto-move-ctxprof-trees thinlto-move-symbols "
     "thinlto-pgo-ctx-prof thinlto-synthesize-entry-counts thinlto-workload-def use-ctx-profile "
     "use-source-filename-for-promoted-locals"},
    /* These only print, or write a file of their own. */
    {LTS_ARGUMENT_NO_EFFECT, "",
     "info-output-file lto-pass-remarks-output lto-stats-file module-summary-dot-file "
     "print-import-failures print-imports"},
    {0},
};

typedef struct {
  gsize length; /* Of the name that fits; 0 if none does. */
  const char *value;
  gboolean wants_word;
  const Option *option;
  gboolean is_off;
} Match;

static Match match_name(const char *spelling, gsize length, const char *text) {
  char form = spelling[length - 1];
  if (strchr("*_+:", form))
    length--;
  if (strncmp(spelling, text, length) != 0)
    return (Match){0};
  const char *rest = text + length;
  if (form == '*' || (form == '+' && *rest))
    return (Match){.length = length, .value = rest};
  if (form == ':' && *rest == '=')
    return (Match){.length = length, .value = rest + 1};
  return *rest ? (Match){0} : (Match){.length = length, .wants_word = strchr("_+:", form) != NULL};
}

static Match match_dashes(const char *spelling, gsize length, const char *word) {
  gboolean two_dashes = word[1] == '-';
  if (spelling[1] == '-')
    return two_dashes ? match_name(spelling + 2, length - 2, word + 2) : (Match){0};
  gboolean is_letter = !g_ascii_isalnum(spelling[2]);
  return two_dashes && is_letter ? (Match){0}
                                 : match_name(spelling + 1, length - 1, word + 1 + two_dashes);
}

/* Finds the option with the longest name that fits. */
static Match find_option(const Option *options, const char *word) {
  Match best = {0};
  for (const Option *option = options; option->spellings; option++) {
    for (const char *spelling = option->spellings; *spelling;) {
      gboolean is_off = *spelling == '!';
      spelling += is_off;
      gsize length = strcspn(spelling, " ");
      Match match = (options == linker_options ? match_dashes : match_name)(spelling, length, word);
      if (match.length > best.length)
        best = (Match){match.length, match.value, match.wants_word, option, is_off};
      spelling += length + (spelling[length] == ' ');
    }
  }
  return best;
}

static void adopt(LtsArgument *argument, Match match) {
  argument->role = match.option ? match.option->role : LTS_ARGUMENT_PLAIN;
  argument->name = match.option ? match.option->name : "";
  argument->value = match.value;
  argument->is_off = match.is_off;
}

static void read_plugin_option(LtsArgument *argument) {
  Match match = find_option(plugin_options, argument->value);
  if (match.option)
    adopt(argument, match);
  else if (*argument->value == '-')
    argument->role = LTS_ARGUMENT_LLVM;
}

static LtsArgumentRole find_llvm_role(const char *option) {
  option += strspn(option, "-");
  g_autofree char *name = g_strndup(option, strcspn(option, "="));
  const Option *found = find_option(llvm_options, name).option;
  return found ? found->role : LTS_ARGUMENT_LLVM;
}

static gboolean read_option(LtsArgument *argument, const char *following, GError **error) {
  Match match = find_option(linker_options, argument->word);
  adopt(argument, match);
  if (match.wants_word && !following)
    return lts_fail(error, LTS_ERROR_INPUT, _("the linker option “%s” lacks its value"),
                    argument->word);
  if (match.wants_word)
    argument->value = argument->next_word = following;
  if (g_str_equal(argument->name, "plugin-opt"))
    read_plugin_option(argument);
  if (g_str_equal(argument->name, "block-sections") &&
      g_strv_contains((const char *[]){"all", "labels", "none", NULL}, argument->value))
    argument->role = LTS_ARGUMENT_PLAIN;
  if (argument->role == LTS_ARGUMENT_LLVM)
    argument->role = find_llvm_role(argument->value);
  return TRUE;
}

GArray *lts_arguments_split(const char *const *words, GError **error) {
  g_autoptr(GArray) arguments = g_array_new(TRUE, FALSE, sizeof(LtsArgument));
  while (*words) {
    LtsArgument argument = {
        .role = LTS_ARGUMENT_INPUT, .name = "", .word = *words, .value = *words};
    if (argument.word[0] == '-' && argument.word[1] && !read_option(&argument, words[1], error))
      return NULL;
    /* lld passes over an empty word. */
    if (*argument.word)
      g_array_append_val(arguments, argument);
    words += argument.next_word ? 2 : 1;
  }
  return g_steal_pointer(&arguments);
}

static const LtsArgument *find_last(GArray *arguments, const char *name) {
  for (guint i = arguments->len; i-- > 0;)
    if (g_str_equal(g_array_index(arguments, LtsArgument, i).name, name))
      return &g_array_index(arguments, LtsArgument, i);
  return NULL;
}

const char *lts_arguments_get_last(GArray *arguments, const char *name) {
  const LtsArgument *last = find_last(arguments, name);
  return last ? last->value : NULL;
}

gboolean lts_arguments_get_flag(GArray *arguments, const char *name, gboolean usual) {
  const LtsArgument *last = find_last(arguments, name);
  return last ? !last->is_off : usual;
}

const char *lts_arguments_get_output(GArray *arguments) {
  const char *output = lts_arguments_get_last(arguments, "output");
  return output ? output : "a.out";
}

const char *lts_argument_get_path(const LtsArgument *argument) {
  LtsArgumentRole role = argument->role;
  if (role == LTS_ARGUMENT_INPUT || role == LTS_ARGUMENT_SCRIPT || role == LTS_ARGUMENT_FILE ||
      role == LTS_ARGUMENT_LTO_FILE)
    return argument->value;
  const char *equals = role == LTS_ARGUMENT_LLVM ? strchr(argument->value, '=') : NULL;
  return equals ? equals + 1 : NULL;
}

gboolean lts_argument_is_incidental(const LtsArgument *argument) {
  return argument->role == LTS_ARGUMENT_OUTPUT || argument->role == LTS_ARGUMENT_REPORT ||
         argument->role == LTS_ARGUMENT_NO_EFFECT;
}

char *lts_argument_dup_text(const LtsArgument *argument) {
  return g_strjoin(" ", argument->word, argument->next_word, NULL);
}
