/* The window with awkward names. */
#include "tests/support/screen.h"

/* Bad markup or bad UTF-8 in a widget is a warning of GTK's, which ends the test. */
static void test_awkward_names_stay_text_in_every_view(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "source \"$G_TEST_SRCDIR\"/fixtures/awkward-names\n"
                           "ltoscope build --set import-instr-limit=0 --label \"$name\"\n"
                           "ltoscope build --label \"$name\"");
  lts_screen_open_project(project);
  lts_screen_search("<&>,");
  for (int view = 1; view <= 10; view++) {
    g_autofree char *keys = g_strdup_printf("alt+%d", view % 10);
    lts_screen_press(keys);
    lts_screen_settle();
    g_assert_true(lts_screen_shows("LtsWindow", "<&>"));
    g_assert_false(lts_screen_shows("LtsWindow", "&amp;"));
  }
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/names/awkward-ones-stay-text-in-every-view",
                  test_awkward_names_stay_text_in_every_view);
  return lts_screen_run_tests();
}
