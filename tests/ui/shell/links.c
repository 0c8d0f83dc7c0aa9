/* The window on a link that fails, and on one that is devirtualized. */
#include "core/base/paths.h"
#include "tests/support/screen.h"

static void test_a_failed_link_is_recorded_and_can_be_asked(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c", "int tally(void); int main(void) { return tally(); }");
  lts_project_run(project, "echo 'int tally(void) { return 0; }' | tee one.c >two.c\n"
                           "clang -O2 -flto=thin -c *.c");
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  g_autofree char *command = g_strdup_printf("%s -O2 -flto=thin -fuse-ld=lld *.o -o app", clang);
  g_autofree char *before = g_get_current_dir();
  g_assert_no_errno(chdir(project->directory));
  lts_screen_open(NULL);
  lts_screen_click("win.record::command");
  lts_wait_for_text("form", "as in a terminal");
  lts_screen_type(command);
  lts_screen_press("Return");
  lts_wait_for(lts_screen_find_type(ADW_TYPE_MESSAGE_DIALOG));
  lts_wait_for_text("status", "Run 1 failed: duplicate symbol: tally");
  while (lts_screen_find_type(ADW_TYPE_MESSAGE_DIALOG)) {
    lts_screen_respond("close");
    lts_screen_settle();
  }
  lts_screen_search("tally");
  lts_wait_for_text("inspector", "This run failed");
  const char *const views[] = {"graph", "decisions", "code",  "timeline",
                               "size",  "compare",   "steps", "overview"};
  for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
    g_autofree char *action = g_strconcat("session.view::", views[i], NULL);
    lts_screen_click(action);
    lts_screen_settle();
    g_assert_null(lts_screen_find_type(ADW_TYPE_MESSAGE_DIALOG));
  }
  lts_wait_for_text("overview", "Why the run failed");
  lts_project_run(project, "echo >two.c; clang -O2 -flto=thin -c two.c");
  lts_screen_click("session.rebuild");
  lts_wait_for_text("status", "3 of 3 modules compiled");
  g_assert_null(lts_screen_get_session()->baseline);
  lts_screen_click("session.view::size");
  lts_screen_choose("run", 1);
  lts_wait_for_text("size", "No Program");
  lts_screen_choose("run", 0);
  lts_wait_for(!lts_screen_shows("size", "No Program"));
  lts_screen_close();
  g_assert_no_errno(chdir(before));
}

static void test_a_slider_moves_a_devirtualized_import(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "lamp.h", "struct Lamp { virtual int glow(int); }; Lamp *buy();");
  lts_project_write(project, "lamp.cc",
                    "#include \"lamp.h\"\nint Lamp::glow(int n) { return n * n + 7; }\n"
                    "__attribute__((noinline)) Lamp *buy() { return new Lamp; }");
  lts_project_write(project, "main.cc",
                    "#include \"lamp.h\"\nint main(int n, char **) { return buy()->glow(n); }");
  lts_project_run(project,
                  "clang++ -O2 -flto=thin -fwhole-program-vtables -fvisibility=hidden -c *.cc\n"
                  "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld *.o; ltoscope build");
  lts_screen_open_project(project);
  lts_screen_focus_in("import-instr-limit", GTK_TYPE_SCALE);
  lts_screen_press("Home");
  lts_wait_for_text("status", "Imports: 0 gained, 1 lost");
  lts_screen_click("session.rebuild");
  lts_wait_for_text("status", "Run 2");
  lts_project_run(project, "ltoscope verify 2");
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/window/a-failed-link-is-recorded-and-can-be-asked",
                  test_a_failed_link_is_recorded_and_can_be_asked);
  g_test_add_func("/window/a-slider-moves-a-devirtualized-import",
                  test_a_slider_moves_a_devirtualized_import);
  return lts_screen_run_tests();
}
