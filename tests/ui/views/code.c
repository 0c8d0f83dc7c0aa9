/* The Code view, worked as a user would who has no name in mind. */
#include "tests/support/mixer.h"
#include "tests/support/screen.h"
#include "ui/widgets/text/lines.h"
#include "ui/widgets/text/pane.h"

#define SOURCE "first-pane"
#define IR "second-pane"
#define ASSEMBLY "third-pane"

static LtsTextPane *get_pane(const char *name) {
  lts_screen_settle();
  return lts_screen_find_in(name, LTS_TYPE_TEXT_PANE);
}

static GStrv dup_rows(const char *pane) {
  g_autofree char *text = NULL;
  g_object_get(gtk_text_view_get_buffer(lts_screen_find_in(pane, GTK_TYPE_TEXT_VIEW)), "text",
               &text, NULL);
  return g_strsplit(text, "\n", -1);
}

static guint find_row(const char *pane, const char *text) {
  lts_wait_for_text(pane, text);
  g_auto(GStrv) rows = dup_rows(pane);
  guint row = 0;
  while (!strstr(rows[row], text))
    row++;
  return row;
}

static gboolean is_in_sight(const char *pane, guint row) {
  LtsTextLines *view = lts_screen_find_in(pane, LTS_TYPE_TEXT_LINES);
  LtsBox box = lts_text_lines_locate(view, row);
  return box.height > 0 && box.y >= 0 && box.y < gtk_widget_get_height(GTK_WIDGET(view));
}

static void await_cursor_at(const char *pane, const char *text) {
  guint row = find_row(pane, text);
  lts_wait_for(lts_text_lines_get_cursor(lts_screen_find_in(pane, LTS_TYPE_TEXT_LINES)) == row &&
               is_in_sight(pane, row));
}

static void click_line(const char *pane, const char *text) {
  guint row = find_row(pane, text);
  lts_wait_for(is_in_sight(pane, row));
  lts_screen_click_at(get_pane(pane), lts_text_pane_locate(get_pane(pane), row), 1);
}

static void open_menu(const char *pane, const char *text) {
  click_line(pane, text);
  lts_screen_press("Menu");
  lts_wait_for(lts_screen_find_type(GTK_TYPE_POPOVER_MENU));
}

static const char *get_selected(LtsSession *session) {
  lts_screen_settle();
  return lts_names_get_short(lts_session_get_scene(session)->names,
                             lts_session_get_selection(session).symbol);
}

static void find_assembly_of_a_line(void) {
  lts_screen_click("session.view::code");
  click_line(SOURCE, "printf");
  await_cursor_at(ASSEMBLY, "leaq    .L.str");
  await_cursor_at(IR, "@printf");
  lts_wait_for_text("line-status", "lines of assembly");
}

static void find_text_and_follow_a_band(void) {
  lts_screen_focus_in(ASSEMBLY, GTK_TYPE_TEXT_VIEW);
  lts_screen_press("ctrl+shift+f");
  lts_screen_type("$13,");
  await_cursor_at(ASSEMBLY, "$13,");
  lts_wait_for_text(ASSEMBLY, "1 of 1");
  lts_wait_for_text("line-status", "step.c:3 in step · inlined at main.c:3005 in main");
  await_cursor_at(SOURCE, "stir(step(x))");
  lts_screen_press("Escape Return");
  await_cursor_at(SOURCE, "x << 13");
}

static void keep_step(void) {
  open_menu(ASSEMBLY, "$13,");
  lts_wait_for_text("code", "Keep This Call");
  lts_screen_click_in("GtkModelButton", GTK_TYPE_WIDGET);
}

static void choose_calls(LtsSession *session) {
  keep_step();
  lts_wait_for_text("pending", "1 Call Pending");
  lts_screen_click("pending");
  lts_wait_for_text("pending", "Keep the call of step");
  lts_screen_click("code.undo-rule");
  lts_wait_for(!lts_session_is_tweaked(session));

  keep_step();
  lts_wait_for(lts_session_is_tweaked(session));
  lts_screen_settle();
  lts_screen_press("ctrl+r");
  lts_wait_for_text(ASSEMBLY, "callq   step");
  g_assert_null(lts_screen_find_in("pending", GTK_TYPE_WIDGET));
}

static void compare_runs(LtsSession *session) {
  lts_session_look(session, &(LtsLook){"code", .panes = {"assembly", "baseline"},
                                       .marks = (const char *[]){"callq step", NULL}});
  lts_wait_for_text("line-status", "Lines removed");
  await_cursor_at("second-pane", "callq   step");
  g_assert_false(lts_screen_shows("first-pane", "callq   step"));
  g_assert_cmpuint(find_row("first-pane", "printf"), ==, find_row("second-pane", "printf"));
}

static void test_c(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "{ seq -f '// %%g of a long comment before the function' 3000\n"
                           "  cat main.c; } >long; mv long main.c\n"
                           "clang -O2 -gline-tables-only -flto=thin -c main.c step.c\n"
                           "ltoscope build");
  LtsSession *session = lts_screen_open_project(project);
  find_assembly_of_a_line();
  find_text_and_follow_a_band();
  choose_calls(session);
  compare_runs(session);

  lts_session_look(session, &(LtsLook){"code"});
  click_line(SOURCE, "stir(step(x))");
  lts_screen_press("Return");
  g_assert_cmpstr(get_selected(session), ==, "stir");
  lts_screen_search("stir");
  lts_wait_for_text("code", "Compile with -g");
  lts_wait_for_text(ASSEMBLY, "$40503");
  lts_screen_close();
}

static void test_cpp(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.cpp",
                    "struct Till { int total; void add(int); void ring() const; };\n"
                    "int main(int count, char **) {\n"
                    "  Till till{count};\n"
                    "  till.add(count);\n"
                    "  till.ring();\n"
                    "}\n"
                    "int spare(int x) { return x / 77; }\n");
  lts_project_write(project, "till.cpp",
                    "struct Till { int total; void add(int); void ring() const; };\n"
                    "volatile int bell;\n"
                    "void Till::add(int price) { total += price * 4321; }\n"
                    "[[gnu::noinline]] void Till::ring() const { bell = total; }\n");
  lts_project_run(project, "clang -O2 -g -flto=thin -c main.cpp till.cpp\n"
                           "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o till.o\n"
                           "ltoscope build --mode full");
  LtsSession *session = lts_screen_open_project(project);
  lts_screen_click("session.view::code");
  click_line(SOURCE, "till.add(count)");
  await_cursor_at(ASSEMBLY, "$4322");
  lts_wait_for_text(ASSEMBLY, "Till::ring() const");

  open_menu(SOURCE, "till.ring()");
  lts_wait_for_text("code", "not known to be safe");
  g_assert_false(lts_screen_shows("code", "Inline This Call"));
  lts_screen_press("Escape");
  click_line(SOURCE, "x / 77");
  lts_screen_click("other-function");
  g_assert_cmpstr(get_selected(session), ==, "spare");
  lts_wait_for_text(ASSEMBLY, "No code of its own");
  lts_screen_search("Till::add");
  lts_screen_click("code.select");
  await_cursor_at(ASSEMBLY, "$4322");
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/code/two-clicks-lead-to-the-assembly-of-a-line-of-c", test_c);
  g_test_add_func("/code/two-clicks-lead-to-the-assembly-of-a-line-of-cpp", test_cpp);
  return lts_screen_run_tests();
}
