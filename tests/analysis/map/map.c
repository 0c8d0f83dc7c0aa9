#include "core/analysis/map/matrix.h"
#include "tests/support/project.h"

static LtsProject *project;

static LtsScene *load_scene(gint64 run) {
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  return lts_scene_load(store, run, NULL);
}

static void assert_lines(const LtsMatrix *matrix, const char *expected) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint32 i = 0; i < matrix->lines->len; i++)
    g_string_append_printf(text, "%s%u:%s", i ? " " : "", lts_matrix_get_group(matrix, i)->depth,
                           lts_matrix_get_group(matrix, i)->label);
  g_assert_cmpstr(text->str, ==, expected);
}

static LtsMapCell find_cell(const LtsModuleMap *map, const char *importers, const char *sources) {
  return (LtsMapCell){lts_module_map_find(map, importers), lts_module_map_find(map, sources)};
}

static void test_the_busiest_pairs_are_those_of_the_view(void) {
  g_autoptr(LtsScene) scene = load_scene(1);
  g_autoptr(LtsModuleMap) map = lts_module_map_new(scene, NULL);
  g_autoptr(GString) rows = g_string_new(NULL);
  for (guint i = 0; i < map->busiest->len; i++) {
    const LtsPair *pair = &g_array_index(map->busiest, LtsPair, i);
    g_string_append_printf(
        rows, "%s%s|%s|%u|%u", i ? "\n" : "", lts_scene_get_module_name(scene, pair->importer),
        lts_scene_get_module_name(scene, pair->source), pair->traffic.taken, pair->traffic.refused);
  }
  lts_project_assert_query(
      project,
      "SELECT module, source_module, sum(imported), sum(NOT imported) FROM imports"
      " WHERE run = 1 AND kind = 'call' AND source_module NOTNULL GROUP BY 1, 2"
      " ORDER BY 3 DESC, 4 DESC, 1",
      rows->str);
}

static void test_a_closed_folder_sums_what_it_holds(void) {
  g_autoptr(LtsScene) scene = load_scene(1);
  g_autoptr(LtsModuleMap) map = lts_module_map_new(scene, NULL);
  g_autoptr(GHashTable) opened = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(LtsMatrix) open = lts_matrix_new(map, opened);
  assert_lines(open, "1:app/ 2:main.o 2:app/util.o 1:lib/libx.a 2:libx.a(util.o) 2:more.o");
  g_hash_table_insert(opened, "out/app/", NULL);
  g_hash_table_insert(opened, "out/lib/libx.a", NULL);
  g_autoptr(LtsMatrix) closed = lts_matrix_new(map, opened);
  assert_lines(closed, "1:app/ 1:lib/libx.a");
  g_assert_cmpuint(closed->cells->len, ==, 2);
  LtsMapCell cell = find_cell(map, "out/app/", "out/lib/libx.a");
  for (int i = 0; i < 2; i++) {
    LtsTraffic sum = lts_matrix_sum(i ? open : closed, cell);
    g_assert_cmpuint(sum.taken, ==, 4);
    g_assert_cmpuint(sum.refused, ==, 1);
  }
  g_autoptr(GArray) crossings = lts_module_map_list_crossings(map, cell);
  g_assert_cmpuint(crossings->len, ==, 4);
  const LtsCrossing *first = (const LtsCrossing *)crossings->data;
  g_assert_cmpstr(lts_names_get_short(scene->names, first->symbol), ==, "one");
  g_assert_cmpuint(first->traffic.taken, ==, 2);
  g_assert_cmpuint(first[3].import.reason, ==, LTS_IMPORT_NO_INLINE);
}

static void test_a_what_if_is_counted_beside_the_run(void) {
  g_autoptr(LtsScene) scene = load_scene(1);
  g_autoptr(LtsSettings) settings = lts_settings_copy(scene->run->link->settings);
  lts_settings_set(settings, LTS_KNOB_IMPORT_INSTR_LIMIT, 0);
  g_autoptr(LtsThinLink) link = lts_thin_link_run(scene->index, settings, 1);
  g_autoptr(LtsModuleMap) map = lts_module_map_new(scene, link);
  LtsTraffic busiest = g_array_index(map->busiest, LtsPair, 0).traffic;
  g_assert_cmpuint(busiest.taken, ==, 2);
  g_assert_cmpuint(busiest.foreseen, ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  project = lts_project_new();
  lts_project_run(
      project,
      "mkdir -p out/app out/lib; compile() { clang -O2 -flto=thin -xc -c - -o out/$1; }\n"
      "echo 'int one(int), two(int), big(int), more(int), own(int); int main(int n, char **v) "
      "{'\\\n"
      "  'return one(n) + two(n) + big(n) + more(n) + own(n); }' | compile app/main.o\n"
      "echo 'int one(int); __attribute__((noinline)) int own(int n) { return one(n) * 3; }' | "
      "compile app/util.o\n"
      "echo 'int one(int n) { return n + 1; } int two(int n) { return n * n + 2; }'\\\n"
      "  '__attribute__((noinline)) int big(int n) { return n / 7; }' | compile lib/util.o\n"
      "echo 'int more(int n) { return n ^ 5; }' | compile lib/more.o\n"
      "llvm-ar rc out/lib/libx.a out/lib/util.o out/lib/more.o\n"
      "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld out/app/*.o "
      "out/lib/libx.a\n"
      "ltoscope build");
  g_test_add_func("/map/the-busiest-pairs-are-those-of-the-view",
                  test_the_busiest_pairs_are_those_of_the_view);
  g_test_add_func("/map/a-closed-folder-sums-what-it-holds",
                  test_a_closed_folder_sums_what_it_holds);
  g_test_add_func("/map/a-what-if-is-counted-beside-the-run",
                  test_a_what_if_is_counted_beside_the_run);
  int status = g_test_run();
  lts_project_free(project);
  return status;
}
