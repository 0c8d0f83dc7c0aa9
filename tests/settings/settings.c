#include "core/settings/settings.h"
#include "core/capture/command/link-line.h"
#include "tests/support/project.h"

#include <locale.h>

static void assert_means(const char *typed, const char *expected) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsSettings) settings = lts_settings_parse(typed, LTS_MODE_THIN, &error);
  g_assert_no_error(error);
  g_autofree char *formatted = lts_settings_format(settings);
  g_assert_cmpstr(formatted, ==, expected);
}

static void assert_refused(const char *typed, const char *advice) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsSettings) settings = lts_settings_new();
  g_assert_false(lts_settings_assign(settings, typed, &error));
  g_assert_error(error, LTS_ERROR, LTS_ERROR_USAGE);
  lts_assert_contains(error->message, advice);
}

static void test_knobs_are_read_as_people_type_them(void) {
  assert_means("-import-instr-limit=5", "import-instr-limit=5");
  assert_means("'import_instr_limit = 5 '", "import-instr-limit=5");
  assert_means("-Wl,-mllvm,-inline-threshold=-5", "inline-threshold=-5");
  assert_means("-Wl,-plugin-opt=-import-hot-multiplier=2.50", "import-hot-multiplier=2.5");
  assert_means("O3", "lto-O=3");
  assert_means("--lto-O1", "lto-O=1");
  assert_means("lto-o=O0", "lto-O=0");
  assert_means("--gc-sections --icf=Safe", "gc-sections=true icf=safe");
  assert_means("gc-sections=on --no-gc-sections", "gc-sections=false");
  assert_means("icf=all icf=unset", "");
}

static void test_other_options_are_read_as_people_paste_them(void) {
  const char *limit = "-Wl,-mllvm=-opt-bisect-limit=10";
  const char *const spellings[] = {limit,
                                   "-Wl,-mllvm,-opt-bisect-limit=10",
                                   "opt-bisect-limit=10",
                                   "'-mllvm -opt-bisect-limit=10'",
                                   "'--opt-bisect-limit 10'",
                                   "'-Xlinker -mllvm -Xlinker -opt-bisect-limit=10'"};
  for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
    assert_means(spellings[i], limit);
  assert_means("-Bsymbolic-functions", "-Wl,--Bsymbolic-functions");
  assert_means("'-z now' '-u nique' -lm", "-Wl,-znow -Wl,--undefined=nique -Wl,-lm");
  assert_means("-Wl,--wrap,f,--gc-sections,-O1", "gc-sections=true -Wl,--wrap=f -Wl,-O1");
  assert_means("--rpath=a,b", "--for-linker=--rpath=a,b");
  assert_means("'--for-linker=--rpath=a b'", "'--for-linker=--rpath=a b'");
  assert_refused("-Wl,extra.o", "is not an option");
  assert_refused("-Wl,-mllvm,-inline-treshold=5", "did you mean “inline-threshold”");
}

static void test_a_mistake_gets_the_nearest_right_spelling(void) {
  assert_refused("inline-treshold=5", "did you mean “inline-threshold”");
  assert_refused("import-limit=5", "did you mean “import-instr-limit”");
  assert_refused("icf=save", "did you mean “safe”");
  assert_refused("gc-sections=ture", "did you mean “true”");
  assert_refused("import-instr-evolution-factor=0,7", "did you mean “0.7”");
  assert_refused("inline-threshold=1,000", "did you mean “1000”");
  assert_refused("import-instr-limit=-1", "did you mean “0”");
  assert_refused("import-hot-multiplier=nan", "did you mean “10”");
  assert_refused("lto-O=4", "did you mean “3”");
  assert_refused("-Os", "did you mean “2”");
  assert_refused("inline-threshold", "needs a value");
  assert_refused("force-import=", "force-import=FUNCTION");
}

static void test_what_ifs_keep_any_name_and_the_later_one_wins(void) {
  const char *awkward = "'force-inline=operator<(a b)' 'forbid-import=f@lib.a(it'\\''s \xff.o)'";
  assert_means(awkward, awkward);
  assert_means("force-import=f force-inline=f forbid-import=f", "force-inline=f forbid-import=f");
}

static void test_flags_have_a_decimal_point_in_any_locale(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "localedef -i de_DE -f ISO-8859-1 ./de_DE");
  g_setenv("LOCPATH", project->directory, TRUE);
  g_assert_nonnull(setlocale(LC_NUMERIC, "de_DE"));
  g_autoptr(LtsSettings) settings = lts_settings_parse(
      "import-cold-multiplier=0.5 inline-threshold=7 O3 icf=safe partitions=2", 0, NULL);
  g_auto(GStrv) flags = lts_link_line_rewrite((const char *[]){NULL}, settings, LTS_KEEP_ALL);
  (void)setlocale(LC_NUMERIC, "C");
  g_unsetenv("LOCPATH");
  g_autofree char *line = g_strjoinv(" ", flags);
  g_assert_cmpstr(
      line, ==,
      "-plugin-opt=-import-cold-multiplier=0.5 -mllvm=-inline-threshold=7 --lto-O3 --icf=safe");
}

static void test_lld_accepts_every_knob(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(LtsSettings) settings = lts_settings_new();
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    lts_settings_set(settings, knob, lts_knob_get_info(knob)->usual);
  g_auto(GStrv) flags = lts_link_line_rewrite((const char *[]){NULL}, settings, LTS_KEEP_ALL);
  g_autofree char *line = g_strjoinv(" ", flags);
  lts_project_run(project,
                  "echo 'int f;' | clang -xc -flto=thin -c - -o f.o\n"
                  "ld.lld --fatal-warnings -shared f.o %s",
                  line);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/settings/knobs-are-read-as-people-type-them",
                  test_knobs_are_read_as_people_type_them);
  g_test_add_func("/settings/other-options-are-read-as-people-paste-them",
                  test_other_options_are_read_as_people_paste_them);
  g_test_add_func("/settings/a-mistake-gets-the-nearest-right-spelling",
                  test_a_mistake_gets_the_nearest_right_spelling);
  g_test_add_func("/settings/what-ifs-keep-any-name-and-the-later-one-wins",
                  test_what_ifs_keep_any_name_and_the_later_one_wins);
  g_test_add_func("/settings/flags-have-a-decimal-point-in-any-locale",
                  test_flags_have_a_decimal_point_in_any_locale);
  g_test_add_func("/settings/lld-accepts-every-knob", test_lld_accepts_every_knob);
  return g_test_run();
}
