/* The window and commands on one workspace. */
#include "tests/support/mixer.h"
#include "tests/support/screen.h"

static gint64 get_id(const LtsScene *scene) {
  return scene ? scene->run->info->id : 0;
}

/* A build asks git for the commit, and stores its run only when it has the answer. This git keeps
 * the window's build waiting for as long as the file `held` is there, which names its process. */
static void hold_rebuild(const LtsProject *project) {
  lts_project_write(project, "slow/git",
                    "#!/bin/sh\necho $PPID >pid; mv pid held\n"
                    "while [ -e held ]; do sleep 0.02; done\n");
  lts_project_run(project, "chmod +x slow/git");
  g_autofree char *usual = g_strdup(g_getenv("PATH"));
  g_autofree char *path = g_strdup_printf("%s/slow:%s", project->directory, usual);
  g_autofree char *held = lts_project_dup_path(project, "held");
  g_setenv("PATH", path, TRUE);
  lts_screen_press("F5");
  lts_wait_for(g_file_test(held, G_FILE_TEST_EXISTS));
  g_setenv("PATH", usual, TRUE);
}

static void test_a_command_builds_and_deletes_during_a_rebuild(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --set import-instr-limit=5; ltoscope build\n"
                           "ltoscope show 1 --json >before");
  LtsSession *session = lts_screen_open_project(project);
  lts_session_assign(session, "inline-threshold=900");
  hold_rebuild(project);
  lts_project_run(project, "ltoscope build --set inline-threshold=0; ltoscope delete 2; rm held");
  lts_wait_for(get_id(lts_session_get_scene(session)) == 3);
  /* The run that was on show would be the baseline, had it not been deleted. */
  lts_wait_for_text("status", "against run 1");
  lts_screen_choose("run", 0);
  g_assert_cmpint(get_id(lts_session_get_scene(session)), ==, 4);

  lts_screen_press("ctrl+r");
  lts_wait_for(get_id(lts_session_get_scene(session)) == 5);
  lts_project_assert_query(project, "SELECT group_concat(id) FROM runs WHERE status = 'done'",
                           "1,3,4,5");
  lts_project_assert_query(project, "PRAGMA integrity_check", "ok");
  lts_project_run(project, "ltoscope show 1 --json | cmp - before\n"
                           "ltoscope verify 3; ltoscope verify 5");
  lts_screen_close();
}

static void test_the_run_on_show_is_deleted(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  LtsSession *session = lts_screen_open_project(project);
  lts_project_run(project, "ltoscope build --set import-instr-limit=5; ltoscope delete 1");
  lts_wait_for_text("toasts", "Run 1 has been deleted");
  g_assert_cmpint(get_id(lts_session_get_scene(session)), ==, 2);
  g_assert_null(session->baseline);
  g_assert_false(lts_session_is_tweaked(session));

  lts_project_run(project, "ltoscope delete 2");
  lts_wait_for_text("status", "Recorded, and not built yet");
  lts_screen_press("ctrl+e ctrl+s alt+1 alt+3 alt+4 alt+5 alt+6 alt+7 alt+9 alt+0 F5");
  lts_wait_for_text("steps", "Step 0 of");
  lts_screen_close();
}

static void test_a_killed_build_is_reported(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_screen_open_project(project);
  hold_rebuild(project);
  lts_project_run(project, "kill -9 $(cat held); rm held");
  lts_wait_for_text("dialog", "the build was ended by signal 9");
  lts_screen_respond("close");
  lts_screen_press("F5");
  lts_wait_for_text("status", "Run 2  ·");
  lts_project_assert_query(project, "SELECT status FROM runs", "failed\ndone");
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/sharing/a-command-builds-and-deletes-during-a-rebuild",
                  test_a_command_builds_and_deletes_during_a_rebuild);
  g_test_add_func("/sharing/the-run-on-show-is-deleted", test_the_run_on_show_is_deleted);
  g_test_add_func("/sharing/a-killed-build-is-reported", test_a_killed_build_is_reported);
  return lts_screen_run_tests();
}
