/* From a first opening to a program's totals, with no name in mind. */
#include "tests/support/screen.h"
#include "tests/support/shop.h"
#include "ui/widgets/table/table-column.h"
#include "ui/widgets/table/table-view.h"

static const char *get_cell(const char *table, guint position, guint column) {
  lts_screen_settle();
  g_autoptr(GObject) item = g_list_model_get_item(
      lts_table_view_get_model(lts_screen_find_in(table, LTS_TYPE_TABLE_VIEW)), position);
  g_autoptr(LtsRow) row = GTK_IS_TREE_LIST_ROW(item)
                              ? gtk_tree_list_row_get_item(GTK_TREE_LIST_ROW(item))
                              : g_object_ref(item);
  return g_intern_string(g_array_index(row->cells, LtsCell, column).text);
}

#define assert_name(table, position, name) \
  g_assert_true(g_str_has_suffix(get_cell(table, position, 0), name))

static graphene_rect_t locate(const char *name) {
  graphene_rect_t bounds;
  GtkWidget *widget = lts_screen_find_in(name, GTK_TYPE_WIDGET);
  g_assert_true(
      gtk_widget_compute_bounds(widget, GTK_WIDGET(gtk_widget_get_root(widget)), &bounds));
  return bounds;
}

/* The window opens on the Overview, and each answer is one click from there. */
static void take_the_ways(const LtsProject *project) {
  g_autofree char *workspace = lts_project_dup_path(project, "project.ltoscope");
  lts_screen_open(workspace);
  lts_screen_get_session();
  lts_screen_click("most-imported-0");
  assert_name("function-table", 0, "tick");
  g_assert_cmpstr(get_cell("function-table", 0, 5), ==, "4");
  lts_wait_for_text("importers", "4");

  lts_screen_click("session.view::overview");
  lts_screen_click("costliest-0");
  assert_name("function-table", 0, "stamp");
  assert_name("breakdown", 1, "ship");

  lts_screen_click("session.view::overview");
  lts_screen_click("largest-0");
  assert_name("function-table", 0, "ship");
  assert_name("breakdown", 1, "pack");
  assert_name("breakdown", 2, "tick");
}

/* As the charts are emptied and filled again, for another run. */
static void check_that_nothing_moves(void) {
  lts_screen_click("session.view::overview");
  lts_screen_settle();
  graphene_rect_t before = locate("changes-5");
  LtsSession *session = lts_screen_get_session();
  lts_screen_press("ctrl+r");
  for (gint64 since = g_get_monotonic_time(); !lts_screen_shows("changes", "No function has");) {
    graphene_rect_t now = locate("changes-5");
    g_assert_true(graphene_rect_equal(&before, &now));
    lts_screen_spin(since, "the second run’s charts");
  }
  g_assert_nonnull(session->baseline);
}

static void test_c(void) {
  g_autoptr(LtsProject) project = lts_shop_build("-gline-tables-only");
  take_the_ways(project);
  lts_screen_click_row("breakdown", 1);
  lts_screen_press("Right");
  assert_name("breakdown", 2, "stamp");
  lts_screen_click("bottom-up");
  assert_name("breakdown", 0, "stamp");

  lts_screen_sort("function-table", 8);
  g_assert_cmpstr(get_cell("function-table", 0, 0), ==, "tick");
  lts_screen_press("ctrl+shift+f");
  lts_screen_type("BILL.");
  g_assert_cmpstr(get_cell("function-table", 0, 0), ==, "bill");
  lts_screen_click_row("function-table", 0);
  lts_wait_for_text("n-callees", "2");
  g_assert_false(lts_screen_shows("inspector", "in the object of"));
  lts_screen_click("n-callees");
  g_assert_cmpstr(get_cell("breakdown", 0, 0), ==, "stamp");
  g_assert_cmpstr(get_cell("breakdown", 0, 5), ==, "3");

  lts_screen_click("stack");
  assert_name("function-table", 0, "main");
  lts_screen_click("inlined");
  lts_screen_click("bytes");
  lts_wait_for_text("size", "percent inlined");
  check_that_nothing_moves();
  lts_screen_close();
}

static void test_cxx_without_debug_info(void) {
  g_autoptr(LtsProject) project = lts_shop_build("-xc++");
  take_the_ways(project);
  g_assert_cmpstr(get_cell("function-table", 0, 0), ==, "shop::ship");
  g_assert_true(g_str_has_prefix(get_cell("breakdown", 1, 1), "≈"));
  lts_wait_for_text("functions", "-gline-tables-only");
  lts_screen_click("functions.measure");
  lts_wait_for_text("functions", "counts as own code");
  g_assert_true(g_ascii_isdigit(*get_cell("breakdown", 1, 1)));
  lts_screen_click("session.view::overview");
  lts_screen_close();
}

static void test_columns(void) {
  const LtsColumnNeed needs[] = {{100, 900, TRUE}, {40, 40}, {60, 120, TRUE}, {30, 30, TRUE}};
  int widths[G_N_ELEMENTS(needs)];
  lts_columns_share(needs, G_N_ELEMENTS(needs), 600, widths);
  g_assert_cmpmem(widths, sizeof widths, ((int[]){410, 40, 120, 30}), sizeof widths);
  lts_columns_share(needs, G_N_ELEMENTS(needs), 1120, widths);
  g_assert_cmpmem(widths, sizeof widths, ((int[]){910, 40, 130, 40}), sizeof widths);
  lts_columns_share(needs, G_N_ELEMENTS(needs), 100, widths);
  g_assert_cmpmem(widths, sizeof widths, ((int[]){100, 40, 60, 30}), sizeof widths);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/totals/of-a-c-program", test_c);
  g_test_add_func("/totals/of-c++-without-debug-info", test_cxx_without_debug_info);
  g_test_add_func("/totals/no-column-is-cut-while-another-has-room", test_columns);
  return lts_screen_run_tests();
}
