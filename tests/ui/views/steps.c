/* The view Steps, on the mixer. */
#include "tests/support/mixer.h"
#include "tests/support/screen.h"
#include "ui/views/steps/board.h"

static void expect(const char *keys, const char *text) {
  lts_screen_settle();
  lts_screen_press(keys);
  lts_wait_for_text("steps", text);
}

static void check_liveness(LtsSession *session) {
  lts_screen_click("session.view::steps");
  lts_wait_for_text("steps", "The roots are live");
  expect("ctrl+bracketright", "main is a root");
  expect("ctrl+bracketright", "main leaves the worklist");
  lts_screen_settle();
  LtsStepBoard *board = lts_screen_find_type(LTS_TYPE_STEP_BOARD);
  lts_screen_click_at(board, lts_box_get_centre(lts_step_board_locate(board, 2)), 1);
  lts_wait_for_text("steps", "Step 3 of");
  g_autofree char *call = g_strdup_printf(
      "main calls %s,", lts_names_get_short(lts_session_get_scene(session)->names,
                                            lts_session_get_selection(session).symbol));
  lts_wait_for_text("steps", call);
  expect("Right", "Step 4 of");
  expect("Up", "main leaves the worklist");
  lts_screen_focus_in("step-slider", GTK_TYPE_SCALE);
  expect("Home", "Step 0 of");
}

static void check_imports(void) {
  lts_screen_press("alt+End");
  expect("ctrl+bracketright", "imports its callee if that fits");
  lts_screen_search("step");
  lts_wait_for_text("steps", "is within the threshold of 100");
  lts_screen_press("ctrl+l");
  expect("Home", "is over the threshold of 0");
  lts_wait_for_text("steps", "have not been built");
  lts_screen_click("stage-inliner");
  lts_wait_for_text("steps", "Rebuild to see");
}

static void check_looks(LtsSession *session) {
  expect("ctrl+j", "step is inlined into main");
  lts_screen_search("stir");
  lts_wait_for_text("steps", "stir is not inlined into main: its cost");
  lts_session_look(session, &(LtsLook){"steps", "scope"});
  lts_wait_for_text("steps", "stir of stir.o stays global");
  expect("alt+Home", "Step 0 of");
}

static void check_playing(LtsSession *session) {
  GtkButton *play = lts_screen_find_in("steps.play", GTK_TYPE_BUTTON);
  GtkAdjustment *position = gtk_range_get_adjustment(lts_screen_find_in("steps", GTK_TYPE_SCALE));
  lts_screen_choose("speed", 2);
  lts_screen_click("steps.play");
  lts_wait_for(gtk_adjustment_get_value(position) == gtk_adjustment_get_upper(position) &&
               strstr(gtk_button_get_icon_name(play), "start"));
  lts_session_set_mode(session, LTS_MODE_NONE);
  lts_wait_for_text("steps", "Rebuild to see");
  expect("F5", "has no thin link");
  expect("ctrl+bracketright", "The inliner goes bottom-up");
}

static void test_all_stages_are_played(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  LtsSession *session = lts_screen_open_project(project);
  check_liveness(session);
  check_imports();
  check_looks(session);
  check_playing(session);
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/steps/all-stages-are-played", test_all_stages_are_played);
  return lts_screen_run_tests();
}
