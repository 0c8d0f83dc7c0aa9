/* The way from opening a workspace to copying flags, and the graph on that way. */
#include "tests/support/mixer.h"
#include "tests/support/screen.h"

static const LtsGraph *get_graph(void) {
  lts_screen_settle();
  return lts_graph_canvas_get_graph(lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS));
}

static guint32 find_node(const char *label) {
  const LtsGraph *graph = get_graph();
  for (guint i = 0; i < graph->nodes->len; i++)
    if (g_str_equal(lts_graph_get_node(graph, i)->label, label))
      return i;
  return LTS_NONE;
}

static LtsArcLook get_look(const char *caller, const char *callee) {
  guint32 arc = lts_graph_find_arc(get_graph(), find_node(caller), find_node(callee));
  g_assert_cmpuint(arc, !=, LTS_NONE);
  return lts_graph_canvas_get_looks(lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS))[arc];
}

static LtsXy locate_node(const char *label) {
  guint32 node = find_node(label);
  g_assert_cmpuint(node, !=, LTS_NONE);
  return lts_graph_canvas_locate(lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS),
                                 lts_box_get_centre(lts_graph_get_node(get_graph(), node)->box));
}

static const char *get_selected(LtsSession *session) {
  return lts_names_get_short(lts_session_get_scene(session)->names,
                             lts_session_get_selection(session).symbol);
}

static void drag_slider(const char *knob, double share) {
  GtkRange *slider = lts_screen_find_in(knob, GTK_TYPE_SCALE);
  int start, end;
  gtk_range_get_slider_range(slider, &start, &end);
  double y = gtk_widget_get_height(GTK_WIDGET(slider)) / 2.0;
  lts_screen_drag(slider, (LtsXy){(start + end) / 2.0, y},
                  (LtsXy){share * gtk_widget_get_width(GTK_WIDGET(slider)), y});
}

static void test_from_a_refused_import_to_flags(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --set import-instr-limit=5");
  LtsSession *session = lts_screen_open_project(project);
  lts_screen_search("step");
  g_assert_true(lts_graph_get_node(get_graph(), find_node("step"))->is_focus);
  g_assert_cmpint(get_look("main", "step").fate, ==, LTS_FATE_REFUSED);
  lts_wait_for_text("inspector", "Flip it: import-instr-limit=");

  LtsXy before = locate_node("main");
  drag_slider("import-instr-limit", 0.5);
  lts_wait_for_text("status", "Imports: 3 gained, 0 lost");
  g_assert_cmpint(get_look("main", "step").fate, ==, LTS_FATE_IMPORTED);
  g_assert_true(get_look("main", "step").changed);
  g_assert_cmpfloat(locate_node("main").x, ==, before.x);
  g_assert_cmpfloat(locate_node("main").y, ==, before.y);

  lts_screen_click("rebuild");
  lts_wait_for_text("status", "against run 1");
  g_assert_cmpint(get_look("main", "step").fate, ==, LTS_FATE_INLINED);
  g_assert_false(get_look("main", "step").changed);
  lts_screen_click("session.view::compare");
  lts_wait_for_text("compare", "import-instr-limit: 5 → ");
  lts_wait_for_text("compare", "step imported, and inlined at 1 more call");
  lts_screen_choose("list", 1);
  lts_screen_click_row("compare", 0);
  lts_wait_for_text("compare", "as it is now imported");

  lts_screen_click("session.copy-flags::clang");
  lts_wait_for_text("dialog", "Run 2 was built with these values");
  lts_screen_respond("close");
  g_auto(GValue) copied = G_VALUE_INIT;
  g_value_init(&copied, G_TYPE_STRING);
  g_assert_true(gdk_content_provider_get_value(
      gdk_clipboard_get_content(gdk_display_get_clipboard(gdk_display_get_default())), &copied,
      NULL));
  lts_project_run(project,
                  "./link %s -o pasted; ltoscope build -o ours --set import-instr-limit=%d",
                  g_value_get_string(&copied),
                  (int)lts_settings_get(session->settings, LTS_KNOB_IMPORT_INSTR_LIMIT));
  lts_assert_same_code(project, "ours", "pasted");
  lts_screen_close();
}

static void test_an_inline_knob_predicts_what_a_rebuild_does(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  lts_screen_open_project(project);
  g_assert_cmpint(get_look("main", "stir").fate, ==, LTS_FATE_IMPORTED);
  lts_screen_press("ctrl+i");
  lts_screen_settle();
  lts_screen_press("End");
  lts_wait_for_text("status", "Inlines, estimated: 2 gained, 0 lost");
  lts_screen_click_in("flips", GTK_TYPE_TOGGLE_BUTTON);
  lts_wait_for_text("flips", "stir is inlined into main");
  lts_screen_press("Escape");
  g_assert_cmpint(get_look("main", "stir").fate, ==, LTS_FATE_INLINED);
  g_assert_true(get_look("main", "stir").changed);
  lts_screen_press("ctrl+r");
  lts_wait_for_text("status", "against run 1");
  g_assert_cmpint(get_look("main", "stir").fate, ==, LTS_FATE_INLINED);
  lts_screen_close();
}

static void test_the_inspector_applies_the_flipping_value(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --set import-instr-limit=5");
  LtsSession *session = lts_screen_open_project(project);
  lts_screen_search("step");
  lts_screen_click("session.assign");
  g_assert_cmpint(get_look("main", "step").fate, ==, LTS_FATE_IMPORTED);
  lts_screen_press("ctrl+l");
  lts_screen_settle();
  lts_screen_press("Left");
  g_assert_cmpint(get_look("main", "step").fate, ==, LTS_FATE_REFUSED);
  lts_screen_click("session.revert");
  g_assert_false(lts_session_is_tweaked(session));
  lts_screen_press("ctrl+d");
  lts_screen_settle();
  lts_screen_focus_in("inspector.assembly", GTK_TYPE_BUTTON);
  lts_screen_press("Return");
  lts_wait_for_text("AdwWindow", "Its module optimized alone");
  lts_wait_for_text("AdwWindow", "xorl");
  lts_screen_press("Escape");
  lts_screen_close();
}

static void test_keys_and_clicks_move_about_the_graph(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  LtsSession *session = lts_screen_open_project(project);
  LtsGraphCanvas *canvas = lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS);
  lts_screen_click_at(canvas, locate_node("step"), 1);
  g_assert_cmpstr(get_selected(session), ==, "step");
  g_assert_cmpuint(find_node("stir"), !=, LTS_NONE);
  lts_screen_press("Return");
  g_assert_cmpuint(find_node("stir"), ==, LTS_NONE);
  lts_screen_click("references");
  g_assert_cmpint(get_look("step", "salt").fate, ==, LTS_FATE_REFERENCE);
  lts_screen_press("Escape Left ctrl+e");
  g_assert_cmpstr(get_selected(session), ==, "main");
  g_assert_cmpint(get_look("main", "printf").fate, ==, LTS_FATE_EXTERNAL);
  lts_screen_press("alt+Left");
  g_assert_cmpstr(get_selected(session), ==, "step");
  lts_screen_press("alt+Right");
  g_assert_cmpstr(get_selected(session), ==, "main");

  LtsXy before = locate_node("main");
  lts_screen_drag(canvas, (LtsXy){10, 10}, (LtsXy){70, 10});
  g_assert_cmpfloat_with_epsilon(locate_node("main").x, before.x + 60, 1);
  lts_screen_press("ctrl+equal ctrl+0");
  g_assert_cmpfloat_with_epsilon(locate_node("main").x, before.x, 1);
  lts_screen_choose("showing", 4);
  g_assert_cmpint(get_look("main.o", "stir.o").fate, ==, LTS_FATE_IMPORTED);
  lts_screen_close();
}

static void test_a_fold_opens_a_list(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(
      project,
      "{ echo 'void hub(void);'; for i in $(seq 40); do echo \"void f$i(void) { hub(); }\"; done; "
      "} >a.c\n"
      "echo 'volatile int v; void hub(void) { v++; }' >b.c; clang -O2 -flto=thin -fPIC -c a.c b.c\n"
      "ltoscope record -- clang -flto=thin -fuse-ld=lld -shared a.o b.o; ltoscope build");
  lts_screen_open_project(project);
  lts_screen_search("hub");
  const LtsGraph *graph = get_graph();
  const LtsNode *fold = lts_graph_get_node(graph, graph->nodes->len - 1);
  g_assert_cmpint(fold->count, ==, 42 - graph->nodes->len);
  lts_screen_click_at(lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS), locate_node(fold->label), 1);
  lts_wait_for_text("list", "40 callers of hub");
  g_assert_cmpuint(find_node("f39"), ==, LTS_NONE);
  lts_screen_type("f39");
  lts_wait_for_text("list", "1 caller of hub");
  lts_screen_click_row("list", 0);
  g_assert_cmpuint(find_node("f39"), !=, LTS_NONE);
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/graph/from-a-refused-import-to-flags", test_from_a_refused_import_to_flags);
  g_test_add_func("/graph/an-inline-knob-predicts-what-a-rebuild-does",
                  test_an_inline_knob_predicts_what_a_rebuild_does);
  g_test_add_func("/graph/the-inspector-applies-the-flipping-value",
                  test_the_inspector_applies_the_flipping_value);
  g_test_add_func("/graph/keys-and-clicks-move-about-it",
                  test_keys_and_clicks_move_about_the_graph);
  g_test_add_func("/graph/a-fold-opens-a-list", test_a_fold_opens_a_list);
  return lts_screen_run_tests();
}
