/* Getting a workspace into the window, and what the window does when things go wrong. */
#include "core/base/paths.h"
#include "tests/support/mixer.h"
#include "tests/support/screen.h"

static void test_a_command_is_recorded_and_built(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  g_autofree char *command =
      g_strdup_printf("for o in one two; do %s -O2 -flto=thin -fuse-ld=lld *.c -o $o; done", clang);
  g_autofree char *before = g_get_current_dir();
  g_assert_no_errno(chdir(project->directory));
  lts_screen_open(NULL);
  lts_screen_click("win.record::command");
  lts_wait_for_text("form", "as in a terminal");
  lts_screen_type("true");
  lts_screen_press("Return");
  lts_wait_for_text("dialog", "Nothing Was Recorded");
  lts_screen_press("Escape");
  lts_wait_for(!lts_screen_shows("dialog", "Nothing Was Recorded"));
  lts_screen_press("ctrl+a");
  lts_screen_type(command);
  lts_screen_press("Return");
  lts_wait_for_text("several", "Which Link?");
  lts_screen_click_row("several", 1);
  lts_wait_for_text("status", "4 of 4 modules compiled in");
  lts_project_run(project, "ltoscope verify -w two.ltoscope");
  lts_screen_press("ctrl+w");
  lts_screen_click("win.open-recent");
  lts_wait_for_text("status", "Run 1");
  lts_screen_close();
  g_assert_no_errno(chdir(before));
}

static void test_replacing_another_program_is_said(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  lts_project_run(project, "mkdir old; clang -O2 -flto=thin -c *.c\n"
                           "ltoscope record -w new.ltoscope -- "
                           "clang -flto=thin -fuse-ld=lld *.o -o old/program");
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  g_autofree char *command = g_strdup_printf("%s -flto=thin -fuse-ld=lld *.o -o new", clang);
  g_autofree char *before = g_get_current_dir();
  g_assert_no_errno(chdir(project->directory));
  lts_screen_open(NULL);
  lts_screen_click("win.record::command");
  lts_wait_for_text("form", "as in a terminal");
  lts_screen_type(command);
  lts_screen_press("Return");
  lts_wait_for_text("dialog", "old/program");
  lts_screen_respond("close");
  lts_wait_for_text("status", "modules compiled in");
  lts_screen_close();
  g_assert_no_errno(chdir(before));
}

static void test_the_demo_is_built_and_measured(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_screen_open(NULL);
  lts_screen_click("win.demo");
  lts_wait_for_text("status", "against run 1");
  const LtsRunInfo *info = lts_session_get_scene(lts_screen_get_session())->run->info;
  g_assert_cmpint(info->usage.peak_rss_bytes, >, 0);
  lts_screen_close();
}

static void choose_file(const LtsProject *project, const char *name) {
  g_autofree char *path = lts_project_dup_path(project, name);
  lts_screen_choose_file(path);
}

static void test_a_build_folder_is_recorded(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  lts_project_run(
      project,
      "mkdir out bare; cat >out/build.ninja <<END\n"
      "rule compile\n  command = $(command -v clang) -O2 -flto=thin -c \\$in -o \\$out\n"
      "rule link\n  command = $(command -v clang) -flto=thin -fuse-ld=lld \\$in -o \\$out\n"
      "$(for m in main step stir; do echo \"build $m.o: compile ../$m.c\"; done)\n"
      "build mixer: link main.o step.o stir.o\n"
      "END\n"
      "ninja -C out");
  lts_screen_open(NULL);
  lts_screen_click("win.record::folder");
  lts_screen_click("record.choose");
  choose_file(project, "bare");
  lts_screen_click("record.start");
  lts_wait_for_text("dialog", "choose Record a Command");
  lts_screen_respond("close");
  lts_screen_click("record.choose");
  choose_file(project, "out");
  lts_screen_click("record.start");
  lts_wait_for_text("status", "3 of 3 modules compiled in");
  lts_project_run(project, "ltoscope verify -w out/mixer.ltoscope");
  lts_screen_close();
}

static void test_a_chosen_profile_is_checked(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "printf ':ir\\nstep\\n1\\n1\\n9\\n\\nlost\\n1\\n1\\n9\\n' >old.proftext\n"
                  "llvm-profdata merge old.proftext -o old.profdata\n"
                  "clang -O2 -flto=thin -fprofile-use=old.profdata -c step.c; ltoscope build");
  lts_screen_open_project(project);
  gtk_widget_activate_action(lts_screen_find_type(LTS_TYPE_WORKBENCH), "session.profile", NULL);
  choose_file(project, "main.c");
  lts_wait_for_text("dialog", "main.c");
  lts_screen_respond("close");
  gtk_widget_activate_action(lts_screen_find_type(LTS_TYPE_WORKBENCH), "session.profile", NULL);
  choose_file(project, "old.profdata");
  lts_wait_for_text("profile", "Profile: 1 stale");
  lts_wait_for_text("profile", "1 gone");
  lts_screen_close();
}

static void test_dropped_bitcode_is_linked(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  GtkWindow *window = lts_screen_open(NULL);
  lts_screen_settle();
  g_autoptr(GString) uris = g_string_new(NULL);
  for (const char *const *name = (const char *[]){"main.o", "step.o", "stir.o", NULL}; *name;
       name++) {
    g_autoptr(GFile) file = g_file_new_build_filename(project->directory, *name, NULL);
    g_autofree char *uri = g_file_get_uri(file);
    g_string_append_printf(uris, "%s\r\n", uri);
  }
  /* A small window stands in for a file manager, and offers what one would. */
  g_autoptr(GBytes) list = g_bytes_new(uris->str, uris->len);
  g_autoptr(GdkContentProvider) content = gdk_content_provider_new_for_bytes("text/uri-list", list);
  GtkWidget *manager =
      g_object_new(GTK_TYPE_WINDOW, "decorated", FALSE, "child", gtk_label_new("files"), NULL);
  gtk_widget_add_controller(manager, g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  gtk_window_present(GTK_WINDOW(manager));
  lts_screen_settle();
  lts_screen_drag(manager, (LtsXy){10, 10},
                  (LtsXy){gtk_widget_get_width(GTK_WIDGET(window)) / 2.0,
                          gtk_widget_get_height(GTK_WIDGET(window)) * 0.75});
  lts_wait_for_text("place", "stir.o");
  gtk_window_destroy(GTK_WINDOW(manager));
  lts_screen_click("record.start");
  lts_wait_for_text("status", "3 of 3 modules compiled in");
  lts_screen_close();
}

static void test_a_damaged_workspace_is_refused_in_words(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "<b>&\xff.ltoscope", "This is no database, though it is long enough.");
  g_autofree char *path = lts_project_dup_path(project, "<b>&\xff.ltoscope");
  lts_screen_open(path);
  lts_wait_for_text("dialog", "<b>&�.ltoscope");
  lts_screen_respond("close");
  lts_screen_press("ctrl+question");
  lts_wait_for(lts_screen_find_type(GTK_TYPE_SHORTCUTS_WINDOW));
  lts_screen_close();
}

static void test_a_foreign_workspace_runs_nothing_without_consent(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(
      project,
      "ltoscope build; sqlite3 project.ltoscope \"UPDATE recipes SET owner = 'elsewhere'\"");
  lts_screen_open_project(project);
  lts_wait_for_text("notice", "building needs your consent");
  lts_screen_press("ctrl+r");
  lts_screen_respond("close");
  lts_screen_press("alt+4");
  lts_wait_for_text("code", "This needs your consent");
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "1");
  lts_screen_click("session.trust");
  lts_wait_for_text("dialog", "step.o");
  lts_screen_respond("trust");
  lts_wait_for_text("code", "@stir(");
  g_assert_false(lts_screen_shows("notice", "building needs your consent"));
  lts_screen_close();
}

static void test_changed_inputs_are_offered_for_a_rebuild(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_screen_open_project(project);
  lts_screen_click("rebuild");
  lts_wait_for_text("status", "3 of 3 modules compiled in");
  lts_project_run(project, "sed -i s/40503/40507/ stir.c; clang -O2 -flto=thin -c stir.c");
  lts_wait_for_text("notice", "inputs have changed");
  lts_screen_press("F5");
  lts_wait_for_text("status", "against run 1");
  g_assert_false(lts_screen_shows("notice", "inputs have changed"));
  lts_project_run(project, "rm stir.o");
  lts_screen_press("F5");
  lts_wait_for_text("dialog", "stir.o");
  lts_screen_close();
}

static void test_long_work_can_be_cancelled(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_screen_open_project(project);
  lts_screen_press("alt+8");
  lts_screen_focus_in("benchmark", GTK_TYPE_ENTRY);
  lts_screen_type("touch begun; sleep 500; {}");
  lts_screen_press("ctrl+Return");
  g_autofree char *begun = lts_project_dup_path(project, "begun");
  lts_wait_for(g_file_test(begun, G_FILE_TEST_EXISTS));
  lts_screen_press("shift+Escape");
  lts_wait_for_text("tune", "Stopped.");
  lts_project_assert_query(project, "SELECT count(*) FROM runs WHERE status = 'running'", "0");
  lts_screen_close();
}

static void test_a_projects_link_is_chosen(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  lts_project_run(project, "clang -O2 -flto=thin -c *.c; link='clang -flto=thin -fuse-ld=lld *.o'\n"
                           "ltoscope record --all -- sh -c \"$link -o one; $link -Wl,--icf=safe -o "
                           "two\"; ltoscope build");
  LtsSession *session = lts_screen_open_project(project);
  g_assert_cmpstr(session->workspace->scene->run->line->output, ==, "one");
  lts_screen_choose("target", 1);
  lts_wait_for(g_str_equal(lts_screen_get_session()->workspace->scene->run->line->output, "two"));
  gtk_widget_activate_action(lts_screen_find_type(LTS_TYPE_WORKBENCH), "session.rebuild", NULL);
  lts_wait_for(lts_screen_get_session()->workspace->scene->run->info->id == 2);
  lts_project_assert_query(project, "SELECT link, settings FROM targets WHERE run = 2",
                           "two|icf=safe");
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/window/a-command-is-recorded-and-built", test_a_command_is_recorded_and_built);
  g_test_add_func("/window/replacing-another-program-is-said",
                  test_replacing_another_program_is_said);
  g_test_add_func("/window/the-demo-is-built-and-measured", test_the_demo_is_built_and_measured);
  g_test_add_func("/window/a-build-folder-is-recorded", test_a_build_folder_is_recorded);
  g_test_add_func("/window/a-chosen-profile-is-checked", test_a_chosen_profile_is_checked);
  g_test_add_func("/window/dropped-bitcode-is-linked", test_dropped_bitcode_is_linked);
  g_test_add_func("/window/a-damaged-workspace-is-refused-in-words",
                  test_a_damaged_workspace_is_refused_in_words);
  g_test_add_func("/window/a-foreign-workspace-runs-nothing-without-consent",
                  test_a_foreign_workspace_runs_nothing_without_consent);
  g_test_add_func("/window/changed-inputs-are-offered-for-a-rebuild",
                  test_changed_inputs_are_offered_for_a_rebuild);
  g_test_add_func("/window/long-work-can-be-cancelled", test_long_work_can_be_cancelled);
  g_test_add_func("/window/a-projects-link-is-chosen", test_a_projects_link_is_chosen);
  return lts_screen_run_tests();
}
