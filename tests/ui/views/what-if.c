/* From a turned knob to flags, and a tuning from the command line in the window. */
#include "tests/support/mixer.h"
#include "tests/support/screen.h"
#include "ui/widgets/table/table-view.h"

static const char *get_cell(const char *view, guint position, guint column) {
  lts_screen_settle();
  g_autoptr(LtsRow) row = g_list_model_get_item(
      lts_table_view_get_model(lts_screen_find_in(view, LTS_TYPE_TABLE_VIEW)), position);
  return g_intern_string(g_array_index(row->cells, LtsCell, column).text);
}

static gint64 get_run(LtsSession *session) {
  return lts_session_get_scene(session)->run->info->id;
}

static void save_as(const LtsProject *project, const char *name) {
  g_autofree char *path = lts_project_dup_path(project, name);
  lts_screen_choose_file(path);
}

static void note_compiled(LtsSession *session, LtsChange changes, gint64 *change) {
  for (guint i = 0; changes & LTS_CHANGED_COMPILED && i < session->compiled->len; i++) {
    const LtsCompiled *compiled = &g_array_index(session->compiled, LtsCompiled, i);
    if (g_str_equal(lts_scene_get_module_name(lts_session_get_scene(session), compiled->module),
                    "main.o"))
      *change = (gint64)(compiled->after - compiled->before);
  }
}

static void test_a_knob_is_previewed_built_live_and_copied(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "clang -O2 -g -flto=thin -c main.c; ltoscope build");
  LtsSession *session = lts_screen_open_project(project);
  lts_screen_press("alt+7 ctrl+i");
  lts_screen_settle();
  lts_screen_press("End");
  lts_wait_for_text("what-if", "and likely between");
  g_assert_cmpstr(get_cell("what-if", 0, 0), ==, "stir");
  g_assert_cmpstr(get_cell("what-if", 0, 1), ==, "inlined");
  lts_screen_click("session.copy-flags::clang");
  lts_wait_for_text("dialog", "-inline-threshold=1000");
  lts_wait_for_text("dialog", "never been built");
  lts_screen_respond("close");

  gint64 change = 0;
  gulong handler = g_signal_connect(session, "changed", G_CALLBACK(note_compiled), &change);
  lts_screen_click("session.live");
  lts_wait_for_text("comparison", "From run 1 to run 2");
  g_signal_handler_disconnect(session, handler);
  g_assert_cmpint(change, >, 0);
  lts_screen_press("ctrl+i");
  lts_screen_settle();
  lts_screen_press("Home");
  lts_wait_for_text("comparison", "From run 1 to run 3");
  lts_wait_for_text("comparison", "Build costs are not judged");
  lts_screen_press("alt+1");
  lts_wait_for_text("overview", "with help from the cache");
  lts_screen_press("alt+7");
  lts_screen_click("session.live");
  lts_screen_click("session.report");
  save_as(project, "report.html");
  lts_wait_for_text("toasts", "Saved report.html");
  lts_project_run(project, "grep -q 'inline-threshold' report.html");

  lts_session_assign(session, "inline-call=stir@main:2:38*");
  lts_screen_click("session.copy-flags::clang");
  lts_wait_for_text("dialog", "Rebuild first");
  lts_screen_respond("rebuild");
  lts_wait_for(get_run(session) == 4);
  lts_session_look(session, &(LtsLook){"tune", "calls"});
  lts_wait_for_text("single-calls", "main.c:5:38");
  lts_screen_click("session.copy-flags::clang");
  lts_screen_respond("save");
  save_as(project, "calls.txt");
  lts_wait_for_text("dialog", "Run 4 was built with these values");
  g_auto(GValue) copied = G_VALUE_INIT;
  g_assert_true(gdk_content_provider_get_value(
      gdk_clipboard_get_content(gdk_display_get_clipboard(gdk_display_get_default())),
      g_value_init(&copied, G_TYPE_STRING), NULL));
  lts_project_run(project,
                  "./link %s -o pasted; ltoscope build -o ours --set inline-threshold=0 --set "
                  "'inline-call=stir@main:2:38*'",
                  g_value_get_string(&copied));
  lts_assert_same_code(project, "ours", "pasted");
  lts_screen_respond("close");

  /* The test fails once a call of stir is inlined. */
  lts_session_look(session,
                   &(LtsLook){"tune", "bisect",
                              .filter = "test $(llvm-objdump -d {} | grep -c 'call.*<stir>') = 2"});
  lts_screen_click("bisect.start");
  lts_wait_for_text("bisect", "stir is inlined into main");
  lts_wait_for_text("bisect", "callq\tstir");
  lts_screen_close();
}

static void test_a_tuning_comes_back_and_a_strangers_benchmark_waits(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(
      project,
      "ltoscope tune --sweep gc-sections=true,false --sweep inline-threshold=1000,225 --goal size"
      " --bench 'touch ran; {} | wc -c' --score printed --rounds 2 >said; rm ran\n"
      "grep -q '(run 3)' said; sqlite3 project.ltoscope \"UPDATE tuning_rows SET owner = "
      "'elsewhere'\"");
  LtsSession *session = lts_screen_open_project(project);
  g_assert_cmpint(get_run(session), ==, 3);
  lts_wait_for_text("status", "against run 1");
  lts_screen_press("alt+8");
  lts_wait_for_text("tuner", "(run 3)");
  g_assert_cmpstr(gtk_editable_get_text(lts_screen_find_in("benchmark", GTK_TYPE_ENTRY)), ==,
                  "touch ran; {} | wc -c");
  lts_assert_contains(get_cell("tuner", 0, 3), "±");
  lts_screen_click("tune.start");
  lts_wait_for_text("dialog", "touch ran");
  lts_screen_respond("close");
  lts_screen_settle();
  lts_project_run(project, "test ! -e ran");

  lts_session_look(session, &(LtsLook){"tune", "runs"});
  g_assert_cmpstr(get_cell("runs", 0, 1), ==, "tune");
  lts_screen_focus_in("label", GTK_TYPE_ENTRY);
  lts_screen_type("small");
  lts_screen_press("Return");
  lts_wait_for_text("runs", "small");
  lts_screen_settle();
  lts_project_assert_query(project, "SELECT id FROM runs WHERE label = 'small'", "3");
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/what-if/a-knob-is-previewed-built-live-and-copied",
                  test_a_knob_is_previewed_built_live_and_copied);
  g_test_add_func("/what-if/a-tuning-comes-back-and-a-strangers-benchmark-waits",
                  test_a_tuning_comes_back_and_a_strangers_benchmark_waits);
  return lts_screen_run_tests();
}
