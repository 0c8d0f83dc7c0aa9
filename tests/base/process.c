#include "tests/support/project.h"

#include <unistd.h>

static gboolean run_shell(const char *script, LtsProcessSpec spec, LtsProcessResult *result,
                          GError **error) {
  spec.argv = (const char *[]){"sh", "-c", script, NULL};
  return lts_process_run(&spec, result, NULL, error);
}

static void test_streams_are_fed_and_captured(void) {
  g_autoptr(GBytes) input = g_bytes_new_static("in", 2);
  g_auto(LtsProcessResult) result = {0};
  g_assert_true(run_shell("cat; echo err >&2", (LtsProcessSpec){.input = input}, &result, NULL));
  g_assert_cmpstr(result.output->str, ==, "in");
  g_assert_cmpstr(result.errors->str, ==, "err\n");
  g_assert_cmpint(result.usage.peak_rss_bytes, >, 0);
}

static void test_a_failure_carries_the_childs_message(void) {
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(GError) error = NULL;
  g_assert_true(run_shell("echo broken >&2; exit 3", (LtsProcessSpec){0}, &result, NULL));
  g_assert_false(lts_process_check(&result, "the script", &error));
  g_assert_cmpstr(error->message, ==, "the script failed with status 3:\nbroken");
}

static void test_a_deadline_ends_the_child(void) {
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(GError) error = NULL;
  run_shell("sleep 1000", (LtsProcessSpec){.deadline_seconds = 0.01}, &result, &error);
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);
}

static void test_a_child_gets_its_folder_and_channel_and_no_other_file(void) {
  int stray = dup(STDERR_FILENO);
  g_autofree char *script =
      g_strdup_printf("pwd; test -S /dev/fd/3 && test ! -e /dev/fd/%d", stray + 8);
  g_assert_cmpint(dup2(stray, stray + 8), >, 0);
  g_auto(LtsProcessResult) result = {0};
  g_assert_true(
      run_shell(script, (LtsProcessSpec){.directory = "/", .channel = TRUE}, &result, NULL));
  g_assert_cmpstr(result.output->str, ==, "/\n");
  g_assert_cmpint(result.wait_status, ==, 0);
  close(stray);
  close(stray + 8);
}

static void test_what_keeps_a_child_from_starting_is_named(void) {
  g_autoptr(GError) error = NULL;
  g_assert_null(
      lts_process_start(&(LtsProcessSpec){(const char *[]){"no-such-tool", NULL}}, &error));
  lts_assert_contains(error->message, "“no-such-tool” cannot be run: No such file");
  g_clear_error(&error);
  g_auto(LtsProcessResult) result = {0};
  g_assert_false(run_shell("true", (LtsProcessSpec){.directory = "/dev/null"}, &result, &error));
  lts_assert_contains(error->message, "“sh” cannot be run in /dev/null: Not a directory");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/process/streams-are-fed-and-captured", test_streams_are_fed_and_captured);
  g_test_add_func("/process/a-failure-carries-the-childs-message",
                  test_a_failure_carries_the_childs_message);
  g_test_add_func("/process/a-deadline-ends-the-child", test_a_deadline_ends_the_child);
  g_test_add_func("/process/a-child-gets-its-folder-and-channel-and-no-other-file",
                  test_a_child_gets_its_folder_and_channel_and_no_other_file);
  g_test_add_func("/process/what-keeps-a-child-from-starting-is-named",
                  test_what_keeps_a_child_from_starting_is_named);
  return g_test_run();
}
