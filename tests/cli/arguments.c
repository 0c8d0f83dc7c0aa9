/* Command lines as people type them. */
#include "tests/support/mixer.h"

/* The mixer, with run 1. */
static LtsProject *project;

static void assert_fails(int status, const char *script, const char *part) {
  g_autofree char *message = lts_project_fail(project, status, "%s", script);
  lts_assert_contains(message, part);
}

static void test_jobs_are_given_as_to_make(void) {
  g_autofree char *jobs = lts_project_read(
      project, "cp project.ltoscope copy\n"
               "for j in -j3 '-j 4' -j=5 --jobs=6 -j; do ltoscope build $j -w copy >&2; done\n"
               "sqlite3 copy 'SELECT group_concat(jobs) FROM runs WHERE id > 1'");
  g_autofree char *expected = g_strdup_printf("3,4,5,6,%u", g_get_num_processors());
  g_assert_cmpstr(jobs, ==, expected);
  assert_fails(2, "ltoscope verify -j 5000", "from 1 to 1024");
}

static void test_shared_options_can_come_before_the_command(void) {
  lts_project_run(project, "cp project.ltoscope runs; cd ..\n"
                           "ltoscope -w project/runs --json show 1 --quick >project/result");
  lts_assert_json(project, "result", "j ->> 'id'", "1");
  assert_fails(2, "ltoscope -w runs", "Usage:");
}

static void test_a_name_with_a_dash_goes_after_two_dashes(void) {
  lts_project_run(project, "ltoscope export trace -- -trace; test -s ./-trace");
  assert_fails(2, "ltoscope runs -- make", "unexpected argument “make”");
}

static void test_arguments_are_counted_by_the_usage(void) {
  assert_fails(2, "ltoscope compare", "an argument is missing");
  assert_fails(2, "ltoscope export trace", "an argument is missing");
  assert_fails(2, "ltoscope compare 1 1 third", "unexpected argument “third”");
  assert_fails(2, "ltoscope flags 1 meson", "unexpected argument “meson”");
  assert_fails(1, "ltoscope delete 1 1 99", "99");
}

static void test_an_option_is_refused_where_it_means_nothing(void) {
  assert_fails(2, "ltoscope export trace out --against 1", "for “export report” alone");
  assert_fails(2, "ltoscope show --limit -1", "--limit cannot be negative");
  assert_fails(2, "ltoscope runs --trust", "--trust");
}

static void test_a_command_can_begin_with_variables(void) {
  lts_project_run(project,
                  "ltoscope record -w other -- OUT=named sh -c './link -o $OUT' | grep 'of named'");
}

static void test_a_mistyped_command_gets_a_suggestion_and_any_gets_help(void) {
  assert_fails(2, "ltoscope biuld", "did you mean “build”");
  lts_project_run(project, "ltoscope help why | grep -e --caller");
}

static void test_a_subfolder_is_told_of_the_workspace_above(void) {
  assert_fails(1, "mkdir -p a/b; cd a/b; ltoscope runs", "“-w ../../project.ltoscope”");
}

static void test_a_bad_output_is_refused_before_the_build(void) {
  assert_fails(1, "ltoscope build -o absent/app", "absent/app: No such file");
  assert_fails(1, "mkdir folder; ltoscope build -o folder/", "folder/: Is a directory");
  assert_fails(2, "ltoscope build -o ./project.ltoscope", "is a workspace");
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "1");
}

static void assert_json_error(int status, const char *command, const char *kind) {
  g_free(lts_project_fail(project, status, "ltoscope %s >result", command));
  g_autofree char *expected = g_strconcat(kind, "|1", NULL);
  lts_assert_json(project, "result", "j ->> '$.error.kind', length(j ->> '$.error.message') > 0",
                  expected);
}

static void test_any_failure_is_json_when_that_is_asked_for(void) {
  assert_json_error(1, "show 99 --json", "not-found");
  assert_json_error(1, "runs --json -w absent", "workspace");
  assert_json_error(1, "build --json -o absent/app", "system");
  assert_json_error(2, "show --limit many --json", "usage");
  assert_json_error(2, "--json biuld", "usage");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) mixer = project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  g_test_add_func("/arguments/jobs-are-given-as-to-make", test_jobs_are_given_as_to_make);
  g_test_add_func("/arguments/shared-options-can-come-before-the-command",
                  test_shared_options_can_come_before_the_command);
  g_test_add_func("/arguments/a-name-with-a-dash-goes-after-two-dashes",
                  test_a_name_with_a_dash_goes_after_two_dashes);
  g_test_add_func("/arguments/arguments-are-counted-by-the-usage",
                  test_arguments_are_counted_by_the_usage);
  g_test_add_func("/arguments/an-option-is-refused-where-it-means-nothing",
                  test_an_option_is_refused_where_it_means_nothing);
  g_test_add_func("/arguments/a-command-can-begin-with-variables",
                  test_a_command_can_begin_with_variables);
  g_test_add_func("/arguments/a-mistyped-command-gets-a-suggestion-and-any-gets-help",
                  test_a_mistyped_command_gets_a_suggestion_and_any_gets_help);
  g_test_add_func("/arguments/a-subfolder-is-told-of-the-workspace-above",
                  test_a_subfolder_is_told_of_the_workspace_above);
  g_test_add_func("/arguments/a-bad-output-is-refused-before-the-build",
                  test_a_bad_output_is_refused_before_the_build);
  g_test_add_func("/arguments/any-failure-is-json-when-that-is-asked-for",
                  test_any_failure_is_json_when_that_is_asked_for);
  return g_test_run();
}
