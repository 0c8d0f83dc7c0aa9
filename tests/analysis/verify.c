#include "tests/support/mixer.h"

static void test_a_run_is_verified_at_its_own_settings_and_inputs(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("-Wl,--thinlto-cache-dir=lld-cache");
  lts_project_run(project, "ltoscope build --set inline-threshold=1000 --set O3 --set icf=safe\n"
                           "rm step.o; ltoscope verify --json >result; [[ ! -e lld-cache ]]");
  lts_assert_json(project, "result", "j ->> 'equal', j ->> 'equal_objects'", "1|3");
}

static void test_a_run_with_other_code_fails_and_the_difference_is_named(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build; ltoscope build --set inline-threshold=1000\n"
                           "sqlite3 project.ltoscope 'UPDATE run_rows SET settings ="
                           " (SELECT settings FROM run_rows WHERE id = 1)'");
  g_autofree char *report = lts_project_fail(project, 1, "ltoscope verify >&2");
  lts_assert_contains(report, "The first difference is in main.o: section “.text.main”");
  lts_assert_contains(report, "The programs differ");
  lts_project_run(project, "ltoscope verify 1");
}

static void test_what_cannot_be_verified_is_refused(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build; ltoscope build --set forbid-import=step");
  g_autofree char *what_if = lts_project_fail(project, 1, "ltoscope verify");
  lts_assert_contains(what_if, "forbid-import=step");
  g_autofree char *gone = lts_project_fail(project, 1, "ltoscope cache --clear; ltoscope verify 1");
  lts_assert_contains(gone, "cache");
}
int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/verify/a-run-is-verified-at-its-own-settings-and-inputs",
                  test_a_run_is_verified_at_its_own_settings_and_inputs);
  g_test_add_func("/verify/a-run-with-other-code-fails-and-the-difference-is-named",
                  test_a_run_with_other_code_fails_and_the_difference_is_named);
  g_test_add_func("/verify/what-cannot-be-verified-is-refused",
                  test_what_cannot_be_verified_is_refused);
  return g_test_run();
}
