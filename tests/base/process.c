#include "tests/support/project.h"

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

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/process/streams-are-fed-and-captured", test_streams_are_fed_and_captured);
  g_test_add_func("/process/a-failure-carries-the-childs-message",
                  test_a_failure_carries_the_childs_message);
  g_test_add_func("/process/a-deadline-ends-the-child", test_a_deadline_ends_the_child);
  return g_test_run();
}
