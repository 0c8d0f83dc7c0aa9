#include "tests/support/mixer.h"

#define GERMAN "export LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8\n"

static void test_catalogues_are_complete(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "\"$G_TEST_SRCDIR/../po/update\" --check >&2");
}

static void test_update_names_and_takes_what_is_missing(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "app/new.c", "_(\"Cancel\"); _(\"%d novelties\");");
  lts_project_write(project, "data/lessons/new/lesson.ini",
                    "[Step]\nView=graph\nHint=Look again.\n");
  g_autofree char *missing =
      lts_project_read(project, "mkdir core ui && cp -r \"$G_TEST_SRCDIR/../po\" .\n"
                                "if po/update >de.new; then exit 1; fi; grep ^msgid de.new");
  g_assert_cmpstr(missing, ==, "msgid \"%d novelties\"\nmsgid \"Look again.\"");
  g_autofree char *mismatch = lts_project_fail(
      project, 1, "sed -i 's/^msgstr.*/msgstr \"%%s Neue\"/' de.new && po/update de.new");
  lts_assert_contains(mismatch, "format specifications");
  lts_project_run(project, "sed -i 's/%%s/%%d/' de.new && po/update de.new && po/update --check");
}

/* What people read is German, with its comma. What programs read is as in any locale. */
static void test_decimal_comma_reaches_only_people(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *text = lts_project_read(
      project, "mkdir locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8\n" GERMAN
               "ltoscope build --set import-instr-evolution-factor=0.25");
  g_assert_true(g_regex_match_simple("^Lauf 1: Text \\d\\.\\d{3}, ", text, 0, 0));
  static const char outputs[] =
      "ltoscope flags; ltoscope flags --for cmake; ltoscope runs --json\n"
      "ltoscope export trace - | grep -o '[0-9][0-9.,]*'\n"
      "ltoscope export graph g.dot >&2; grep -o '[a-z]*=\"\\?[0-9.,]\\+' g.dot";
  g_autofree char *german = lts_project_read(project, GERMAN "%s", outputs);
  g_autofree char *plain = lts_project_read(project, "%s", outputs);
  g_assert_cmpstr(german, ==, plain);
  lts_assert_contains(german, "-import-instr-evolution-factor=0.25");
  lts_project_run(project, GERMAN "ltoscope verify");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/translation/catalogues-are-complete", test_catalogues_are_complete);
  g_test_add_func("/translation/update-names-and-takes-what-is-missing",
                  test_update_names_and_takes_what_is_missing);
  g_test_add_func("/translation/decimal-comma-reaches-only-people",
                  test_decimal_comma_reaches_only_people);
  return g_test_run();
}
