#include "core/capture/command/link-line.h"
#include "core/capture/command/arguments.h"
#include "tests/support/project.h"

static LtsLinkLine *parse(const char *text, GError **error) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  return lts_link_line_parse((const char *const *)words, error);
}

static void assert_settings(const char *text, const char *expected) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsLinkLine) line = parse(text, &error);
  g_assert_no_error(error);
  g_autofree char *settings = lts_settings_format(line->settings);
  g_assert_cmpstr(settings, ==, expected);
}

static void test_knobs_are_read_in_every_spelling(void) {
  const char *spellings[] = {
      "-mllvm -inline-threshold=7",       "--mllvm=--inline-threshold=7",
      "-mllvm=-inline-threshold=7",       "-plugin-opt=-inline-threshold=7",
      "--plugin-opt -inline-threshold=7",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
    assert_settings(spellings[i], "inline-threshold=7");
  assert_settings("-plugin-opt=O3 -gc-sections --icf=safe", "lto-O=3 gc-sections=true icf=safe");
  assert_settings("-mllvm -enable-ipra", "enable-ipra=true");
}

static void test_numbers_are_read_in_llvms_bases(void) {
  const char *sixteens[] = {"16", "020", "0x10", "0X10", "0b10000", "0o20"};
  for (gsize i = 0; i < G_N_ELEMENTS(sixteens); i++) {
    g_autofree char *option = g_strconcat("-mllvm=-import-instr-limit=", sixteens[i], NULL);
    assert_settings(option, "import-instr-limit=16");
  }
  assert_settings("-mllvm=-inline-threshold=-010", "inline-threshold=-8");
  assert_settings("-mllvm=-import-hot-multiplier=010 -mllvm=-import-cold-multiplier=0x1p-1",
                  "import-hot-multiplier=10 import-cold-multiplier=0.5");
  assert_settings("-mllvm=-import-instr-limit=0 -mllvm=-enable-ipra=",
                  "import-instr-limit=0 enable-ipra=true");
  g_assert_null(parse("-mllvm=-inline-threshold=09", NULL));
  g_assert_null(parse("-mllvm=-inline-threshold=1e2", NULL));
}

static void test_only_a_changed_knob_is_spelled_anew(void) {
  const char *words[] = {"-mllvm", "-inline-threshold=010", "--icf=all", "--threads=1", "-M", NULL};
  g_autoptr(LtsSettings) settings =
      lts_settings_parse("inline-threshold=8 icf=safe", LTS_MODE_THIN, NULL);
  g_auto(GStrv) rewritten = lts_link_line_rewrite(words, settings, LTS_KEEP_REPORTS);
  g_assert_cmpstrv(rewritten,
                   ((const char *[]){"-mllvm", "-inline-threshold=010", "-M", "--icf=safe", NULL}));
}

static void test_the_knob_that_lld_reads_last_wins(void) {
  assert_settings("--lto-O1 -plugin-opt=O3 --gc-sections --no-gc-sections",
                  "lto-O=3 gc-sections=false");
  assert_settings("-mllvm -import-instr-limit=1 -plugin-opt=-import-instr-limit=2",
                  "import-instr-limit=1");
}

static void test_a_value_is_not_taken_for_an_option(void) {
  g_autoptr(LtsLinkLine) line =
      parse("-rpath --gc-sections -soname -shared -output -lto-O3 -O1 -orphan-handling warn", NULL);
  g_assert_cmpstr(line->output, ==, "utput");
  g_assert_cmpint(line->output_kind, ==, LTS_OUTPUT_EXECUTABLE);
  g_assert_false(line->settings->is_set[LTS_KNOB_GC_SECTIONS]);
  g_assert_false(line->settings->is_set[LTS_KNOB_LTO_O]);
}

static void test_the_kind_of_output_follows_lld(void) {
  const struct {
    const char *text;
    LtsOutputKind kind;
  } cases[] = {{"-pie --no-pie", LTS_OUTPUT_EXECUTABLE},
               {"-static -pie", LTS_OUTPUT_PIE},
               {"-Bshareable", LTS_OUTPUT_SHARED},
               {"-r", LTS_OUTPUT_RELOCATABLE}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LtsLinkLine) line = parse(cases[i].text, NULL);
    g_assert_cmpint(line->output_kind, ==, cases[i].kind);
  }
}

static void test_other_options_reach_the_backends_in_llds_order(void) {
  g_autoptr(LtsLinkLine) line =
      parse("-mllvm -b -plugin-opt=-a -plugin-opt=mcpu=k8 -plugin-opt=mcpu=znver3 --lto-CGO1 "
            "-plugin-opt=sample-profile=p -plugin-opt=dwo_dir=d --no-lto-pgo-warn-mismatch "
            "-plugin-opt=jobs=4 --thinlto-cache-dir=c -plugin-opt=-pass-through=-lc",
            NULL);
  g_assert_cmpstrv(line->backend.llvm_options,
                   ((const char *[]){"-mcpu=znver3", "-a", "-b", NULL}));
  g_assert_cmpint(line->backend.codegen_level, ==, 1);
  g_assert_cmpstr(line->backend.sample_profile, ==, "p");
  g_assert_cmpstr(line->backend.dwo_directory, ==, "d");
  g_assert_false(line->backend.pgo_warn_mismatch);
}

static void test_what_we_do_not_honour_is_refused_by_name(void) {
  const char *options[] = {"--lto=full",
                           "--lto-emit-asm",
                           "-plugin-opt=emit-llvm",
                           "--thinlto-index-only=x",
                           "--thinlto-distributor=x",
                           "-mllvm -compute-dead=false",
                           "-plugin-opt=-force-import-all",
                           "--mllvm=--import-cutoff=3"};
  for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(parse(options[i], &error));
    g_assert_error(error, LTS_ERROR, LTS_ERROR_UNSUPPORTED);
    lts_assert_contains(error->message, options[i]);
  }
  assert_settings("--lto=default", "");
}

static void test_a_missing_or_bad_value_names_its_option(void) {
  const char *options[] = {"-o", "--icf=most", "-mllvm -inline-threshold=x"};
  for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(parse(options[i], &error));
    lts_assert_contains(error->message, options[i]);
  }
}

/* An option that takes the next word swallows its marker. After any other, lld complains of it. */
static void compare_with_lld(const LtsProject *project, char **options, guint n_options) {
  g_autoptr(GString) words = g_string_new(NULL);
  for (guint i = 0; i < n_options; i++)
    g_string_append_printf(words, " %s --marker-%u", options[i], i);
  g_autofree char *errors = lts_project_fail(project, 1, "ld.lld %s --unknown", words->str);
  for (guint i = 0; i < n_options; i++) {
    g_autoptr(GArray) split = lts_arguments_split((const char *[]){options[i], "x", NULL}, NULL);
    gboolean wants_word = split->len == 1;
    g_autofree char *complaint = g_strdup_printf("unknown argument '--marker-%u'", i);
    if (wants_word != !strstr(errors, complaint))
      g_error("we and lld disagree on whether %s takes the next word", options[i]);
  }
}

static void test_options_take_the_next_word_as_in_lld(void) {
  const guint batch = 9; /* lld stops after twenty complaints. */
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *list = lts_project_read(
      project, "ld.lld --help | grep -oE '^  -[-A-Za-z0-9_]+(=| [<[])' | tr -d ' =<[' | sort -u");
  g_auto(GStrv) options = g_strsplit(list, "\n", -1);
  guint n_options = g_strv_length(options);
  g_assert_cmpuint(n_options, >, 100);
  for (guint i = 0; i < n_options; i += batch)
    compare_with_lld(project, options + i, MIN(batch, n_options - i));
}

static void test_response_files_are_read_as_people_save_them(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "outer", "\xef\xbb\xbf\"a b.o\"\r\n'c\"d.o' e\\ f.o\t@inner\r\n\r\n");
  lts_project_run(project, "printf 'g.o\\r\\né.o' | iconv -f UTF-8 -t UTF-16 >inner");
  g_auto(GStrv) words = lts_response_files_expand((const char *[]){"@outer", "@absent", NULL},
                                                  project->directory, NULL, NULL);
  g_assert_cmpstrv(words,
                   ((const char *[]){"a b.o", "c\"d.o", "e f.o", "g.o", "é.o", "@absent", NULL}));
}

static void test_a_response_file_that_includes_itself_is_refused(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "loop", "@loop @loop");
  g_autoptr(GError) error = NULL;
  g_assert_null(
      lts_response_files_expand((const char *[]){"@loop", NULL}, project->directory, NULL, &error));
  lts_assert_contains(error->message, "loop: response files include each other");
}

static void test_a_long_command_survives_a_response_file(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; i < 20000; i++)
    g_strv_builder_add(builder, "it's \"a\\b\"\n\xff.o");
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_auto(GStrv) shorter = lts_response_file_shorten(g_strdupv(command), project->directory, NULL);
  g_assert_cmpuint(g_strv_length(shorter), ==, 2);
  g_auto(GStrv) words = lts_response_files_expand((const char *const *)shorter, "/", NULL, NULL);
  g_assert_cmpstrv(words, command);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/link-line/knobs-are-read-in-every-spelling",
                  test_knobs_are_read_in_every_spelling);
  g_test_add_func("/link-line/the-knob-that-lld-reads-last-wins",
                  test_the_knob_that_lld_reads_last_wins);
  g_test_add_func("/link-line/a-value-is-not-taken-for-an-option",
                  test_a_value_is_not_taken_for_an_option);
  g_test_add_func("/link-line/the-kind-of-output-follows-lld", test_the_kind_of_output_follows_lld);
  g_test_add_func("/link-line/other-options-reach-the-backends-in-llds-order",
                  test_other_options_reach_the_backends_in_llds_order);
  g_test_add_func("/link-line/what-we-do-not-honour-is-refused-by-name",
                  test_what_we_do_not_honour_is_refused_by_name);
  g_test_add_func("/link-line/a-missing-or-bad-value-names-its-option",
                  test_a_missing_or_bad_value_names_its_option);
  g_test_add_func("/link-line/options-take-the-next-word-as-in-lld",
                  test_options_take_the_next_word_as_in_lld);
  g_test_add_func("/link-line/response-files-are-read-as-people-save-them",
                  test_response_files_are_read_as_people_save_them);
  g_test_add_func("/link-line/a-response-file-that-includes-itself-is-refused",
                  test_a_response_file_that_includes_itself_is_refused);
  g_test_add_func("/link-line/a-long-command-survives-a-response-file",
                  test_a_long_command_survives_a_response_file);
  g_test_add_func("/link-line/numbers-are-read-in-llvms-bases",
                  test_numbers_are_read_in_llvms_bases);
  g_test_add_func("/link-line/only-a-changed-knob-is-spelled-anew",
                  test_only_a_changed_knob_is_spelled_anew);
  return g_test_run();
}
