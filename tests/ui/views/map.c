/* Ways into a program that one does not know: the map of modules, groups of decisions, and the
 * graph's lists, menus and paths. */
#include "tests/support/screen.h"
#include "ui/views/graph/map/canvas.h"
#include "ui/widgets/table/table-view.h"

static LtsSession *session;

static GListModel *get_rows(const char *table) {
  lts_screen_settle();
  return lts_table_view_get_model(lts_screen_find_in(table, LTS_TYPE_TABLE_VIEW));
}

/* One column, with a space between rows. */
static void assert_column(const char *table, guint column, const char *expected) {
  lts_screen_settle();
  GListModel *rows = get_rows(table);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < g_list_model_get_n_items(rows); i++) {
    g_autoptr(LtsRow) row = g_list_model_get_item(rows, i);
    g_string_append_printf(text, "%s%s", i ? " " : "",
                           g_array_index(row->cells, LtsCell, column).text);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static const char *get_selected(void) {
  lts_screen_settle();
  return lts_names_get_short(lts_session_get_scene(session)->names,
                             lts_session_get_selection(session).symbol);
}

static LtsProject *open_program(const char *compiler) {
  LtsProject *project = lts_project_new();
  lts_project_run(
      project,
      "mkdir app lib; compile() { %s -O2 -flto=thin -c - -o $1; }\n"
      "echo 'int one(int); int two(int); int big(int); int own(int);'\\\n"
      "  'int main(int n, char **v) { return one(n) + two(n) + big(n) + own(n); }' | compile "
      "app/main.o\n"
      "echo 'int one(int); __attribute__((noinline)) int own(int n) { return one(n) * 3; }' | "
      "compile app/util.o\n"
      "echo 'int one(int n) { return n + 1; } int two(int n) { return n * n + 2; }'\\\n"
      "  '__attribute__((noinline)) int big(int n) { return n / 7; }' | compile lib/util.o\n"
      "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld app/*.o lib/*.o; ltoscope "
      "build",
      compiler);
  session = lts_screen_open_project(project);
  return project;
}

/* Three clicks. */
static void find_what_crosses_the_busiest_pair(void) {
  lts_screen_click("session.view::graph");
  lts_screen_choose("showing", 5);
  lts_wait_for_text("map", "Into main.o from lib/util.o");
  assert_column("crossings", 0, "one two big");
  assert_column("crossings", 1, "✓ imported ✓ imported ✗ noinline");
}

static void click_cell(const char *importers, const char *sources) {
  LtsMapCanvas *canvas = lts_screen_find_type(LTS_TYPE_MAP_CANVAS);
  const LtsModuleMap *map = lts_map_canvas_get_matrix(canvas)->map;
  LtsMapCell cell = {lts_module_map_find(map, importers), lts_module_map_find(map, sources)};
  lts_screen_click_at(canvas, lts_box_get_centre(lts_map_canvas_locate(canvas, cell)), 1);
  lts_screen_settle();
}

static void check_the_map(void) {
  lts_screen_click_row("crossings", 2);
  g_assert_cmpstr(get_selected(), ==, "big");
  click_cell("app/", "");
  g_assert_cmpuint(lts_map_canvas_get_matrix(lts_screen_find_type(LTS_TYPE_MAP_CANVAS))->lines->len,
                   ==, 2);
  click_cell("app/", "lib/util.o");
  lts_wait_for_text("map", "3 imported, 1 refused");
  lts_screen_press("Left");
  lts_wait_for_text("map", "Within app/");
  lts_screen_click_row("pairs", 1);
  lts_wait_for_text("map", "Into app/util.o from lib/util.o");
  lts_screen_settle();
  g_assert_cmpuint(lts_map_canvas_get_matrix(lts_screen_find_type(LTS_TYPE_MAP_CANVAS))->lines->len,
                   ==, 4);
}

static void check_a_what_if(void) {
  lts_session_assign(session, "import-instr-limit=0");
  lts_wait_for_text("map", "1 imported (0 with the knobs), 0 refused");
  assert_column("crossings", 1, "✓ would be lost");
  lts_screen_click("session.revert");
}

static const LtsGraph *get_graph(void) {
  lts_screen_settle();
  return lts_graph_canvas_get_graph(lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS));
}

static void choose_in_menu(const char *mnemonic) {
  lts_wait_for(lts_screen_find_type(GTK_TYPE_POPOVER_MENU));
  lts_screen_settle();
  lts_screen_press(mnemonic);
  lts_wait_for(!lts_screen_find_type(GTK_TYPE_POPOVER_MENU));
}

static void check_menus_and_paths(void) {
  lts_screen_search("one");
  LtsGraphCanvas *canvas = lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS);
  lts_screen_right_click_at(
      canvas,
      lts_graph_canvas_locate(canvas, lts_box_get_centre(lts_graph_get_node(get_graph(), 0)->box)));
  choose_in_menu("p");
  assert_column("list", 0, "main own");
  lts_screen_click_row("list", 0);
  lts_wait_for_text("graph", "The shortest path has 1 step.");
  g_assert_cmpuint(get_graph()->arcs->len, ==, 3);
  lts_screen_press("ctrl+r");
  lts_wait_for(get_graph()->scene->run->info->id == 2);
  lts_wait_for_text("graph", "The shortest path has 1 step.");
  lts_screen_search("own");
  lts_screen_choose("showing", 2);
  g_assert_cmpuint(get_graph()->nodes->len, ==, 2);
  lts_screen_press("Escape shift+F10");
  choose_in_menu("r");
  g_assert_cmpuint(get_graph()->nodes->len, ==, 3);
}

static void check_groups_of_decisions(void) {
  lts_screen_click("session.view::decisions");
  lts_wait_for_text("groups", "4 callees");
  assert_column("groups", 4, "2 1  ");
  lts_screen_click_row("groups", 0);
  g_assert_cmpstr(get_selected(), ==, "one");
  lts_wait_for_text("rows", "2 decisions · one");
  lts_screen_choose("grouping", 2);
  assert_column("groups", 2, "main.o app/util.o");
  lts_screen_choose("grouping", 4);
  /* Every mangled name has this, and no row shows it. */
  lts_screen_press("ctrl+shift+f");
  lts_screen_type("_Z3");
  lts_wait_for_text("rows", "0 decisions");
  lts_screen_press("ctrl+f");
  lts_screen_type("_Z3tw");
  lts_wait_for_text("LtsSearch", "_Z3twoi");
}

static void test_a_program_in_c(void) {
  g_autoptr(LtsProject) project = open_program("clang -xc");
  find_what_crosses_the_busiest_pair();
  check_the_map();
  check_a_what_if();
  check_menus_and_paths();
  lts_screen_close();
}

static void test_a_program_in_cxx(void) {
  g_autoptr(LtsProject) project = open_program("clang++ -xc++");
  find_what_crosses_the_busiest_pair();
  check_groups_of_decisions();
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/map/a-program-in-c", test_a_program_in_c);
  g_test_add_func("/map/a-program-in-c++", test_a_program_in_cxx);
  return lts_screen_run_tests();
}
