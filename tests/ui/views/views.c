/* Each view but the graph, on the mixer built at a small import limit and at the usual one. */
#include "tests/support/mixer.h"
#include "tests/support/screen.h"
#include "ui/views/size/treemap.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/table/table-view.h"

typedef struct {
  LtsProject *project;
  LtsSession *session;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer data) {
  fixture->project = lts_mixer_record("");
  lts_project_run(fixture->project, "clang -O2 -g -flto=thin -c main.c\n"
                                    "ltoscope build --set import-instr-limit=5; ltoscope build");
  fixture->session = lts_screen_open_project(fixture->project);
}

static void tear_down(Fixture *fixture, gconstpointer data) {
  lts_screen_close();
  lts_project_free(fixture->project);
}

static const char *get_cell(guint position, guint column) {
  lts_screen_settle();
  g_autoptr(LtsRow) row = g_list_model_get_item(
      lts_table_view_get_model(lts_screen_find_type(LTS_TYPE_TABLE_VIEW)), position);
  return g_intern_string(g_array_index(row->cells, LtsCell, column).text);
}

static gint64 get_run(const Fixture *fixture) {
  return lts_session_get_scene(fixture->session)->run->info->id;
}

static const char *get_selected(const Fixture *fixture) {
  lts_screen_settle();
  return lts_names_get_short(lts_session_get_scene(fixture->session)->names,
                             lts_session_get_selection(fixture->session).symbol);
}

static void test_overview(Fixture *fixture, gconstpointer data) {
  lts_screen_click("session.view::overview");
  lts_wait_for_text("overview", "new, was 0");
  lts_screen_click("show-findings");
  lts_wait_for_text("overview", "Refused by the inliner: too costly");
  lts_screen_click("show-figures");
  lts_screen_focus_in("overview", LTS_TYPE_PLOT);
  lts_screen_press("Right Return");
  lts_wait_for(get_run(fixture) == 1);
  lts_wait_for_text("overview", "import-instr-limit=5");
  lts_screen_choose("run", 0);
  g_assert_cmpint(get_run(fixture), ==, 2);
}

static void test_decisions(Fixture *fixture, gconstpointer data) {
  lts_screen_click("session.view::decisions");
  lts_screen_choose("grouping", 4);
  lts_screen_sort("decisions", 0);
  g_assert_cmpstr(get_cell(0, 0), ==, "printf");
  lts_screen_sort("decisions", 0);
  g_assert_cmpstr(get_cell(0, 0), ==, "stir");
  lts_screen_choose("kind", 1);
  lts_screen_press("ctrl+shift+f");
  lts_screen_type("STEP");
  lts_wait_for_text("decisions", "1 decision");
  g_assert_cmpstr(get_cell(0, 6), ==, "main.c:5");
  lts_screen_click_row("decisions", 0);
  g_assert_cmpstr(get_selected(fixture), ==, "step");

  g_autofree char *path = lts_project_dup_path(fixture->project, "saved.csv");
  lts_screen_press("ctrl+s");
  lts_screen_choose_file(path);
  lts_wait_for_text("toasts", "Saved saved.csv");
  g_autofree char *saved = lts_project_read(fixture->project, "tail -n +2 saved.csv");
  lts_assert_contains(saved, "\"step\",\"main\",\"main.o\"");
}

static void test_timeline(Fixture *fixture, gconstpointer data) {
  lts_screen_click("session.view::timeline");
  lts_wait_for_text("timeline", "Why Compiled");
  lts_screen_click_row("timeline", 0);
  lts_screen_click("timeline.passes");
  lts_wait_for_text("timeline", "compiled again with every pass timed");
  lts_wait_for_text("timeline", "InstCombinePass");
  lts_screen_press("alt+Up");
  lts_wait_for_text("timeline", "Why Compiled");
}

static void test_size(Fixture *fixture, gconstpointer data) {
  lts_screen_press("alt+6");
  lts_wait_for_text("size", "The whole program: ");
  lts_screen_settle();
  /* The largest part is drawn first, from the left edge. In so small a program that is padding. */
  GtkWidget *map = lts_screen_find_in("size", LTS_TYPE_TREEMAP);
  lts_screen_click_at(
      map, (LtsXy){gtk_widget_get_width(map) / 8.0, gtk_widget_get_height(map) / 4.0}, 2);
  lts_wait_for_text("size", "The linker: ");
  lts_screen_press("alt+Up");
  lts_wait_for_text("size", "The whole program: ");
  lts_screen_settle();
  guint32 tile = 0;
  while (!g_str_equal(lts_treemap_get_name(lts_treemap_get_size(LTS_TREEMAP(map), tile)), "stir"))
    tile++;
  lts_drawing_choose(map, tile, FALSE);
  lts_drawing_choose(map, tile, TRUE);
  lts_wait_for_text("size", "stir.o: ");
  g_assert_cmpstr(get_selected(fixture), ==, "stir");
  lts_screen_press("alt+Up");
  lts_wait_for_text("size", "The whole program: ");
}

static void test_tune(Fixture *fixture, gconstpointer data) {
  lts_screen_click("session.view::tune");
  lts_screen_focus_in("sweep", GTK_TYPE_ENTRY);
  lts_screen_type("inline-treshold=0");
  lts_screen_click("tune.start");
  lts_wait_for_text("tune", "did you mean");
  lts_screen_focus_in("sweep", GTK_TYPE_ENTRY);
  lts_screen_type("inline-threshold=0, 900");
  lts_screen_press("ctrl+Return");
  lts_wait_for_text("tune", "its size changes by");
  lts_screen_focus_in("tune", LTS_TYPE_PLOT);
  lts_screen_press("Left Return");
  lts_wait_for(lts_settings_get(fixture->session->settings, LTS_KNOB_INLINE_THRESHOLD) == 900);
  g_assert_false(lts_session_is_tweaked(fixture->session));
}

static void test_tune_limits(Fixture *fixture, gconstpointer data) {
  lts_screen_click("session.view::tune");
  lts_screen_click_in("options", GTK_TYPE_TOGGLE_BUTTON);
  lts_screen_click("linux");
  lts_screen_click_in("max-slowdown", GTK_TYPE_CHECK_BUTTON);
  gtk_spin_button_set_value(lts_screen_find_in("max-slowdown", GTK_TYPE_SPIN_BUTTON), 0);
  lts_screen_press("Escape");
  lts_screen_focus_in("sweep", GTK_TYPE_ENTRY);
  lts_screen_press("BackSpace ctrl+Return");
  lts_wait_for_text("tune", "Speed is measured by a benchmark");
  /* The smaller the program, the worse its score. */
  lts_screen_type("size {} | awk 'END { print 9999999 - $1 }'");
  lts_screen_choose("score", 1);
  lts_screen_focus_in("sweep", GTK_TYPE_ENTRY);
  lts_screen_type("gc-sections=true");
  lts_screen_press("ctrl+Return");
  lts_wait_for_text("tune", "Keep the starting point");
  g_assert_cmpstr(get_cell(1, 6), ==, "past a limit");
  g_assert_cmpstr(get_cell(2, 7), ==, "import-instr-limit=5");
}

static void test_modes(Fixture *fixture, gconstpointer data) {
  lts_screen_click("session.view::modes");
  lts_wait_for_text("modes", "Partitions: 3");
  g_assert_cmpstr(get_cell(0, 0), ==, "main");
  lts_screen_click("modes.start");
  lts_wait_for_text("modes", "Serial");
  lts_project_assert_query(fixture->project, "SELECT count(DISTINCT mode) FROM runs WHERE id > 2",
                           "4");
  lts_screen_click("partitions.use");
  lts_wait_for(lts_screen_find_in("partitions", GTK_TYPE_SCALE));
  lts_wait_for(gtk_widget_is_focus(lts_screen_find_in("partitions", GTK_TYPE_SCALE)));
  lts_screen_press("Home ctrl+r");
  lts_wait_for_text("modes", "Partitions: 1");
  lts_wait_for(get_run(fixture) == 7);
  lts_project_assert_query(fixture->project, "SELECT mode FROM runs WHERE id = 7", "partitioned");

  lts_screen_close();
  lts_project_run(fixture->project, "ltoscope delete 4");
  lts_screen_open_project(fixture->project);
  lts_screen_click("session.view::modes");
  lts_wait_for(lts_screen_find_in("modes.show(int64 3)", GTK_TYPE_BUTTON));
  lts_wait_for(lts_screen_find_in("modes.show(int64 6)", GTK_TYPE_BUTTON));
  lts_wait_for_text("modes", "All modules are merged");
}

int main(int argc, char **argv) {
  static const struct {
    const char *path;
    void (*run)(Fixture *fixture, gconstpointer data);
  } cases[] = {
      {"/views/overview-holds-a-run-against-its-baseline", test_overview},
      {"/views/decisions-are-sorted-filtered-and-saved", test_decisions},
      {"/views/timeline-goes-down-to-passes", test_timeline},
      {"/views/size-opens-a-module", test_size},
      {"/views/tune-sweeps-and-a-point-is-adopted", test_tune},
      {"/views/tune-takes-presets-and-limits", test_tune_limits},
      {"/views/modes-are-built-side-by-side", test_modes},
  };
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_test_add(cases[i].path, Fixture, NULL, set_up, cases[i].run, tear_down);
  return lts_screen_run_tests();
}
