/* The window with awkward names, and beside a command on the same workspace. */
#include "tests/support/mixer.h"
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
    g_assert_nonnull(lts_screen_find_text("<&>"));
    g_assert_null(lts_screen_find_text("&amp;"));
  }
  lts_screen_close();
}

static void test_the_window_and_commands_share_a_workspace(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  LtsSession *session = lts_screen_open_project(project);
  /* The window builds while commands do, and the run that it shows is deleted under it. */
  lts_screen_press("F5");
  lts_project_run(project, "ltoscope build --set lto-O=1; ltoscope delete 1");
  lts_wait_for(lts_session_get_scene(session)->run->info->id > 1);
  lts_screen_settle();
  lts_project_run(project, "ltoscope delete 2 3");
  for (int view = 1; view <= 10; view++) {
    g_autofree char *keys = g_strdup_printf("alt+%d", view % 10);
    lts_screen_press(keys);
    lts_screen_settle();
  }
  lts_screen_press("F5");
  lts_wait_for(lts_session_get_scene(session)->run->info->id == 4);
  lts_screen_close();
  lts_project_run(project, "ltoscope verify 4");
  lts_project_assert_query(project, "SELECT id, status FROM runs; PRAGMA integrity_check",
                           "4|done\nok");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/faults/awkward-names-stay-text-in-every-view",
                  test_awkward_names_stay_text_in_every_view);
  g_test_add_func("/faults/the-window-and-commands-share-a-workspace",
                  test_the_window_and_commands_share_a_workspace);
  return lts_screen_run_tests();
}
