/* A scratch project, from the start page through edits to a stranger's copy of it. */
#include "core/playground/rebuild.h"
#include "tests/support/screen.h"

#include <gtksourceview/gtksource.h>

static GtkTextBuffer *get_buffer(void) {
  return gtk_text_view_get_buffer(lts_screen_find_in("editor", GTK_SOURCE_TYPE_VIEW));
}

static gboolean is_in_editor(const char *part) {
  g_autofree char *text = NULL;
  g_object_get(get_buffer(), "text", &text, NULL);
  return strstr(text, part) != NULL;
}

static gboolean has_symbol(const char *name) {
  const LtsScene *scene = lts_session_get_scene(lts_screen_get_session());
  return lts_names_find_symbol(scene->names, name, NULL) != LTS_NONE;
}

static void append(const char *text) {
  lts_screen_focus_in("editor", GTK_SOURCE_TYPE_VIEW);
  lts_screen_press("ctrl+End");
  lts_screen_type(text);
}

static void check_errors_are_at_their_lines(void) {
  append("int f(void){return g;}");
  lts_wait_for_text("problems", "main.c:9: use of undeclared identifier 'g'");
  lts_wait_for_text("editor-status", "does not build");
  g_autoptr(GSList) marks =
      gtk_source_buffer_get_source_marks_at_line(GTK_SOURCE_BUFFER(get_buffer()), 8, "error");
  g_assert_nonnull(marks);
  lts_screen_click("shapes.h");
  lts_screen_click_row("problems", 0);
  lts_screen_press("Delete 1");
  lts_wait_for(has_symbol("f"));
  g_assert_false(lts_screen_shows("problems", "main.c"));
}

static void check_drafts_replace_each_other(LtsSession *session) {
  LtsScene *scene = lts_session_get_scene(session);
  lts_session_select(
      session, lts_selection_of_symbol(lts_names_find_symbol(scene->names, "perimeter", NULL)));
  lts_screen_click("files.add");
  lts_wait_for_text("dialog", "Add a File");
  lts_screen_type("a.c");
  lts_screen_respond("accept");
  append("int added;");
  lts_wait_for(has_symbol("added"));
  lts_screen_settle();
  scene = lts_session_get_scene(session);
  g_assert_cmpstr(lts_names_get_short(scene->names, lts_session_get_selection(session).symbol), ==,
                  "perimeter");
  g_assert_cmpint(session->baseline->run->info->id, ==, 1);
  g_assert_cmpuint(session->workspace->history->len, ==, 2);
  g_assert_true(lts_run_is_draft(scene->run->info));
}

static void check_link_flags_reach_a_run_that_stays(LtsSession *session) {
  lts_screen_click("link-flags");
  lts_screen_type("-Wl,--lto-O3");
  lts_screen_press("F5");
  lts_wait_for(!lts_run_is_draft(lts_session_get_scene(session)->run->info));
  lts_screen_settle();
  g_assert_cmpfloat(lts_settings_get(lts_session_get_run_settings(session), LTS_KNOB_LTO_O), ==, 3);
  g_assert_false(lts_session_is_tweaked(session));
  g_assert_cmpuint(session->workspace->history->len, ==, 2);
}

static void test_a_scratch_project_follows_its_edits(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_screen_open(NULL);
  lts_screen_click("win.scratch::c");
  lts_wait_for_text("editor-status", "Run 1 was built from this code");
  LtsSession *session = lts_screen_get_session();
  g_autofree char *folder = g_strdup(session->workspace->recipe->directory);
  check_errors_are_at_their_lines();
  check_drafts_replace_each_other(session);
  check_link_flags_reach_a_run_that_stays(session);

  lts_project_run(project, "echo 'int outside;' >>%s/a.c", folder);
  lts_wait_for(is_in_editor("outside") && has_symbol("outside"));
  lts_screen_click("a.c"); /* Away from the field, whose tooltip covers Reset. */
  lts_screen_click("files.reset");
  lts_wait_for(!has_symbol("added"));
  lts_screen_click("files.restore");
  lts_wait_for(has_symbol("added"));
  lts_session_show_run(session, 1, TRUE);
  lts_wait_for_text("editor-status", "Run 1 was built from other code");
  lts_screen_search("main");
  lts_wait_for_text("code", "retq");
  lts_session_look(session, &(LtsLook){"code", .panes = {"source"}});
  lts_wait_for_text("code", "area(count, 7)");
  g_assert_false(lts_screen_shows("code", "int f(void)"));

  lts_screen_click("a.c");
  gtk_text_buffer_insert_at_cursor(get_buffer(), "int last;", -1);
  lts_screen_close();
  lts_project_run(project,
                  "cp -a %s/. .; grep 'int last' a.c\n"
                  "sed -i 's/^Owner=.*/Owner=other/; s/^Compile=/&-save-temps/' playground.ini",
                  folder);
  lts_screen_open_project(project);
  lts_wait_for_text("editor-status", "consent");
  g_assert_false(gtk_text_view_get_editable(lts_screen_find_in("editor", GTK_SOURCE_TYPE_VIEW)));
  lts_screen_click("session.rebuild");
  lts_wait_for_text("dialog", "-save-temps");
  lts_project_run(project, "test ! -e a.i");
  lts_screen_respond("trust");
  lts_wait_for_text("editor-status", "other code");
  lts_project_run(project, "test -e a.i");
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/editor/a-scratch-project-follows-its-edits",
                  test_a_scratch_project_follows_its_edits);
  return lts_screen_run_tests();
}
