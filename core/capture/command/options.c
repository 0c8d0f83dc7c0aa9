#include "core/capture/command/options.h"

#include <string.h>

static const LtsOption linker_options[] = {
    {"-o+", LTS_ARGUMENT_OUTPUT, "output"},
    {"--output:", LTS_ARGUMENT_OUTPUT, "output"},
    {"-l+", LTS_ARGUMENT_LIBRARY},
    {"-library:", LTS_ARGUMENT_LIBRARY},
    {"-L+", LTS_ARGUMENT_FOLDER},
    {"-library-path:", LTS_ARGUMENT_FOLDER},
    {"-sysroot:", LTS_ARGUMENT_PLAIN, "sysroot"},
    {"-T+", LTS_ARGUMENT_SCRIPT},
    {"-script:", LTS_ARGUMENT_SCRIPT},
    {"-dT_", LTS_ARGUMENT_SCRIPT},
    {"--default-script:", LTS_ARGUMENT_SCRIPT},
    {"-version-script:", LTS_ARGUMENT_SCRIPT},
    {"-call-graph-ordering-file:", LTS_ARGUMENT_FILE},
    {"-dynamic-list:", LTS_ARGUMENT_FILE},
    {"--export-dynamic-symbol-list:", LTS_ARGUMENT_FILE},
    {"--irpgo-profile:", LTS_ARGUMENT_FILE},
    {"-just-symbols:", LTS_ARGUMENT_FILE},
    {"-retain-symbols-file:", LTS_ARGUMENT_FILE},
    {"--symbol-ordering-file:", LTS_ARGUMENT_FILE},
    {"--load-pass-plugin:", LTS_ARGUMENT_LTO_FILE, "pass-plugin"},
    {"--lto-basic-block-sections=*", LTS_ARGUMENT_LTO_FILE, "block-sections"},
    {"--lto-cs-profile-file=*", LTS_ARGUMENT_LTO_FILE, "cs-profile"},
    {"--lto-sample-profile=*", LTS_ARGUMENT_LTO_FILE, "sample-profile"},
    {"-gc-sections", LTS_ARGUMENT_KNOB, "gc-sections"},
    {"-no-gc-sections", LTS_ARGUMENT_KNOB, "no-gc-sections"},
    {"-icf=*", LTS_ARGUMENT_KNOB, "icf"},
    {"--lto-O*", LTS_ARGUMENT_KNOB, "lto-O"},
    {"-mllvm:", LTS_ARGUMENT_LLVM, "mllvm"},
    {"-plugin-opt:", LTS_ARGUMENT_PLAIN, "plugin-opt"},
    {"-M", LTS_ARGUMENT_REPORT},
    {"-Map:", LTS_ARGUMENT_REPORT},
    {"-cref", LTS_ARGUMENT_REPORT},
    {"--dependency-file:", LTS_ARGUMENT_REPORT},
    {"--lto-debug-pass-manager", LTS_ARGUMENT_NO_EFFECT},
    {"--lto-obj-path=*", LTS_ARGUMENT_PLAIN, "object-path"},
    {"--opt-remarks-filename:", LTS_ARGUMENT_NO_EFFECT},
    {"--opt-remarks-format:", LTS_ARGUMENT_NO_EFFECT},
    {"--opt-remarks-hotness-threshold:", LTS_ARGUMENT_NO_EFFECT},
    {"--opt-remarks-passes:", LTS_ARGUMENT_NO_EFFECT},
    {"--opt-remarks-with-hotness", LTS_ARGUMENT_NO_EFFECT},
    {"-print-archive-stats=*", LTS_ARGUMENT_REPORT},
    {"-print-gc-sections", LTS_ARGUMENT_REPORT},
    {"-print-gc-sections=*", LTS_ARGUMENT_REPORT},
    {"-print-icf-sections", LTS_ARGUMENT_REPORT},
    {"-print-map", LTS_ARGUMENT_REPORT},
    {"-print-memory-usage", LTS_ARGUMENT_REPORT},
    {"-print-symbol-order:", LTS_ARGUMENT_REPORT},
    {"-t", LTS_ARGUMENT_REPORT},
    {"-trace", LTS_ARGUMENT_REPORT},
    {"-trace-symbol:", LTS_ARGUMENT_REPORT},
    {"-y+", LTS_ARGUMENT_REPORT},
    {"-v", LTS_ARGUMENT_REPORT},
    {"-V", LTS_ARGUMENT_REPORT},
    {"-verbose", LTS_ARGUMENT_REPORT},
    {"--why-extract=*", LTS_ARGUMENT_REPORT},
    {"--why-live:", LTS_ARGUMENT_REPORT},
    {"--color-diagnostics", LTS_ARGUMENT_NO_EFFECT},
    {"--color-diagnostics=*", LTS_ARGUMENT_NO_EFFECT},
    {"--error-handling-script:", LTS_ARGUMENT_NO_EFFECT},
    {"-plugin:", LTS_ARGUMENT_NO_EFFECT},
    {"--reproduce:", LTS_ARGUMENT_NO_EFFECT},
    {"--save-temps", LTS_ARGUMENT_NO_EFFECT},
    {"--save-temps=*", LTS_ARGUMENT_NO_EFFECT},
    {"--thinlto-cache-dir=*", LTS_ARGUMENT_NO_EFFECT},
    {"--thinlto-cache-policy:", LTS_ARGUMENT_NO_EFFECT},
    {"--thinlto-emit-imports-files", LTS_ARGUMENT_NO_EFFECT},
    {"--thinlto-emit-index-files", LTS_ARGUMENT_NO_EFFECT},
    {"--thinlto-jobs=*", LTS_ARGUMENT_NO_EFFECT},
    {"--threads:", LTS_ARGUMENT_NO_EFFECT},
    {"--time-trace", LTS_ARGUMENT_NO_EFFECT},
    {"--time-trace=*", LTS_ARGUMENT_NO_EFFECT},
    {"--time-trace-granularity:", LTS_ARGUMENT_NO_EFFECT},
    {"--lto=*", LTS_ARGUMENT_REFUSED},
    {"--lto-emit-asm", LTS_ARGUMENT_REFUSED},
    {"--lto-emit-llvm", LTS_ARGUMENT_REFUSED},
    {"--remap-inputs:", LTS_ARGUMENT_REFUSED},
    {"--remap-inputs-file=*", LTS_ARGUMENT_REFUSED},
    {"--thinlto-distributor=*", LTS_ARGUMENT_REFUSED},
    {"--thinlto-distributor-arg:", LTS_ARGUMENT_REFUSED},
    {"--thinlto-index-only", LTS_ARGUMENT_REFUSED},
    {"--thinlto-index-only=*", LTS_ARGUMENT_REFUSED},
    {"--thinlto-remote-compiler=*", LTS_ARGUMENT_REFUSED},
    {"--thinlto-remote-compiler-arg:", LTS_ARGUMENT_REFUSED},
    {"--thinlto-remote-compiler-prepend-arg:", LTS_ARGUMENT_REFUSED},
    {"--thinlto-single-module=*", LTS_ARGUMENT_REFUSED},

    /* Those that we read. */
    {"--lto=default", LTS_ARGUMENT_PLAIN},
    {"-pie", LTS_ARGUMENT_PLAIN, "pie"},
    {"-pic-executable", LTS_ARGUMENT_PLAIN, "pie"},
    {"-no-pie", LTS_ARGUMENT_PLAIN, "no-pie"},
    {"-r", LTS_ARGUMENT_PLAIN, "relocatable"},
    {"-relocatable", LTS_ARGUMENT_PLAIN, "relocatable"},
    {"-shared", LTS_ARGUMENT_PLAIN, "shared"},
    {"-Bshareable", LTS_ARGUMENT_PLAIN, "shared"},
    {"-static", LTS_ARGUMENT_PLAIN, "static"},
    {"-Bstatic", LTS_ARGUMENT_PLAIN, "static"},
    {"-dn", LTS_ARGUMENT_PLAIN, "static"},
    {"-non_shared", LTS_ARGUMENT_PLAIN, "static"},
    {"-Bdynamic", LTS_ARGUMENT_PLAIN, "no-static"},
    {"-dy", LTS_ARGUMENT_PLAIN, "no-static"},
    {"-call_shared", LTS_ARGUMENT_PLAIN, "no-static"},
    {"--fat-lto-objects", LTS_ARGUMENT_PLAIN, "fat"},
    {"--no-fat-lto-objects", LTS_ARGUMENT_PLAIN, "no-fat"},
    {"--lto-aa-pipeline=*", LTS_ARGUMENT_PLAIN, "alias-analyses"},
    {"--lto-basic-block-address-map", LTS_ARGUMENT_PLAIN, "address-map"},
    {"--no-lto-basic-block-address-map", LTS_ARGUMENT_PLAIN, "no-address-map"},
    {"--lto-CGO*", LTS_ARGUMENT_PLAIN, "codegen-level"},
    {"--lto-cs-profile-generate", LTS_ARGUMENT_PLAIN, "cs-generate"},
    {"--lto-newpm-passes=*", LTS_ARGUMENT_PLAIN, "passes"},
    {"--lto-partitions=*", LTS_ARGUMENT_PLAIN, "full-partitions"},
    {"-fatal-warnings", LTS_ARGUMENT_PLAIN, "fatal"},
    {"-no-fatal-warnings", LTS_ARGUMENT_PLAIN, "no-fatal"},
    {"--no-warnings", LTS_ARGUMENT_PLAIN, "silent"},
    {"-w", LTS_ARGUMENT_PLAIN, "silent"},
    {"--lto-pgo-warn-mismatch", LTS_ARGUMENT_PLAIN, "warn-mismatch"},
    {"--no-lto-pgo-warn-mismatch", LTS_ARGUMENT_PLAIN, "no-warn-mismatch"},
    {"--lto-unique-basic-block-section-names", LTS_ARGUMENT_PLAIN, "unique-names"},
    {"--no-lto-unique-basic-block-section-names", LTS_ARGUMENT_PLAIN, "no-unique-names"},
    {"--lto-whole-program-visibility", LTS_ARGUMENT_PLAIN, "whole-program"},
    {"--no-lto-whole-program-visibility", LTS_ARGUMENT_PLAIN, "no-whole-program"},
};

/* These are here so that a value is not taken for an input, nor `-long-plt` for a library. */
static const char *const plain_options[] = {
    "-b_",
    "-e_",
    "-f_",
    "-F_",
    "-G_",
    "-h+",
    "-m_",
    "-O_",
    "-R_",
    "-u_",
    "-z_",
    "--android-memtag-mode:",
    "-auxiliary:",
    "--chroot:",
    "-compress-debug-sections:",
    "--compress-sections:",
    "-defsym:",
    "-dynamic-linker:",
    "-entry:",
    "--error-limit:",
    "-exclude-libs:",
    "--export-dynamic-symbol:",
    "-filter:",
    "-fini:",
    "-format:",
    "-hash-style:",
    "-help",
    "--image-base:",
    "--in-implib:",
    "-init:",
    "-keep-unique:",
    "-long-plt",
    "--lto-known-safe-vtables:",
    "--oformat:",
    "-optimize-bb-jumps",
    "-orphan-handling:",
    "--out-implib:",
    "--pack-dyn-relocs:",
    "-rpath:",
    "-rpath-link:",
    "--rsp-quoting:",
    "-section-start:",
    "--shuffle-sections:",
    "-soname:",
    "-sort-section:",
    "-split-stack-adjust-size:",
    "-target2:",
    "-Tbss:",
    "-Tdata:",
    "-Ttext:",
    "-Ttext-segment:",
    "-undefined:",
    "--undefined-glob:",
    "-unresolved-symbols:",
    "--warn-backrefs-exclude:",
    "-wrap:",
};

/* What follows -plugin-opt, the spelling that lld shares with the plugin of GNU ld and gold. */
static const LtsOption plugin_options[] = {
    {"mcpu=*", LTS_ARGUMENT_LLVM, "mcpu"},
    {"O*", LTS_ARGUMENT_KNOB, "lto-O"},
    {"cs-profile-path=*", LTS_ARGUMENT_LTO_FILE, "cs-profile"},
    {"sample-profile=*", LTS_ARGUMENT_LTO_FILE, "sample-profile"},
    {"lto-partitions=*", LTS_ARGUMENT_PLAIN, "full-partitions"},
    {"cs-profile-generate", LTS_ARGUMENT_PLAIN, "cs-generate"},
    {"dwo_dir=*", LTS_ARGUMENT_PLAIN, "dwo-directory"},
    {"debug-pass-manager", LTS_ARGUMENT_NO_EFFECT},
    {"obj-path=*", LTS_ARGUMENT_PLAIN, "object-path"},
    {"opt-remarks-*", LTS_ARGUMENT_NO_EFFECT},
    {"stats-file=*", LTS_ARGUMENT_NO_EFFECT},
    {"-fresolution=*", LTS_ARGUMENT_NO_EFFECT},
    {"-pass-through=*", LTS_ARGUMENT_NO_EFFECT},
    {"cache-dir=*", LTS_ARGUMENT_NO_EFFECT},
    {"cache-policy=*", LTS_ARGUMENT_NO_EFFECT},
    {"jobs=*", LTS_ARGUMENT_NO_EFFECT},
    {"save-temps", LTS_ARGUMENT_NO_EFFECT},
    {"thinlto-emit-imports-files", LTS_ARGUMENT_NO_EFFECT},
    {"time-trace*", LTS_ARGUMENT_NO_EFFECT},
    {"emit-asm", LTS_ARGUMENT_REFUSED},
    {"emit-llvm", LTS_ARGUMENT_REFUSED},
    {"thinlto-index-only*", LTS_ARGUMENT_REFUSED},
};

/* LLVM's own thin link reads these. Ours follows only the knobs. */
static const char *const refused_llvm_options[] = {
    "always-rename-promoted-locals",
    "codegen-data-thinlto-two-rounds",
    "compute-dead",
    "enable-lto-internalization",
    "enable-memprof-context-disambiguation",
    "force-import-all",
    "import-all-index",
    "import-constants-with-refs",
    "import-cutoff",
    "import-declaration",
    "propagate-attrs",
    "supports-hot-cold-new",
    "thinlto-move-ctxprof-trees",
    "thinlto-move-symbols",
    "thinlto-pgo-ctx-prof",
    "thinlto-synthesize-entry-counts",
    "thinlto-workload-def",
    "use-ctx-profile",
    "use-source-filename-for-promoted-locals",
    NULL,
};

/* These only print, or write a file of their own. */
static const char *const reporting_llvm_options[] = {
    "info-output-file",
    "lto-pass-remarks-output",
    "lto-stats-file",
    "module-summary-dot-file",
    "print-import-failures",
    "print-imports",
    NULL,
};

typedef struct {
  gsize length; /* Of the name that fits; 0 if none does. */
  const char *value;
  gboolean wants_word;
} Match;

static Match match_name(const char *spelling, const char *text) {
  if (*spelling != *text)
    return (Match){0};
  gsize length = strlen(spelling);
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

static Match match_option(const char *spelling, const char *word) {
  gboolean two_dashes = word[1] == '-';
  if (spelling[1] == '-')
    return two_dashes ? match_name(spelling + 2, word + 2) : (Match){0};
  gboolean is_letter = !g_ascii_isalnum(spelling[2]);
  return two_dashes && is_letter ? (Match){0} : match_name(spelling + 1, word + 1 + two_dashes);
}

const LtsOption *lts_option_find(const char *word, const char **value, gboolean *wants_word) {
  const LtsOption *found = NULL;
  Match best = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(linker_options); i++) {
    Match match = match_option(linker_options[i].spelling, word);
    if (match.length > best.length) {
      best = match;
      found = &linker_options[i];
    }
  }
  for (gsize i = 0; i < G_N_ELEMENTS(plain_options); i++) {
    Match match = match_option(plain_options[i], word);
    if (match.length > best.length) {
      best = match;
      found = NULL;
    }
  }
  *value = best.value;
  *wants_word = best.wants_word;
  return found;
}

const LtsOption *lts_option_find_plugin(const char *text, const char **value) {
  for (gsize i = 0; i < G_N_ELEMENTS(plugin_options); i++) {
    Match match = match_name(plugin_options[i].spelling, text);
    if (match.length) {
      *value = match.value;
      return &plugin_options[i];
    }
  }
  return NULL;
}

LtsArgumentRole lts_option_get_llvm_role(const char *option) {
  option += strspn(option, "-");
  g_autofree char *name = g_strndup(option, strcspn(option, "="));
  if (g_strv_contains(refused_llvm_options, name))
    return LTS_ARGUMENT_REFUSED;
  return g_strv_contains(reporting_llvm_options, name) ? LTS_ARGUMENT_NO_EFFECT : LTS_ARGUMENT_LLVM;
}
