/* The table of functions, its trees and the sizes by folder, held against the workspace's views. */
#include "core/analysis/compare/compare.h"
#include "core/analysis/sizes/breakdown.h"
#include "core/analysis/sizes/sizes.h"
#include "core/formats/guid.h"
#include "tests/support/shop.h"

static LtsStore *store;
static LtsScene *baseline;
static LtsFunctionTable *table;
static LtsProject *project;

/* Each listed function that has the figure, as `name|figure`, in lines. */
static char *list(LtsRanking ranking) {
  ranking.table = ranking.table ? ranking.table : table;
  ranking.descending = TRUE;
  g_autoptr(GArray) positions = lts_ranking_list(&ranking);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < positions->len; i++) {
    guint position = g_array_index(positions, guint, i);
    g_autofree char *label = lts_ranking_dup_label(&ranking, position);
    gint64 figure = lts_ranking_get_figure(&ranking, position, ranking.key);
    if (figure != 0)
      g_string_append_printf(text, "%s|%" G_GINT64_FORMAT "\n", label, figure);
  }
  return g_strchomp(g_string_free(text, FALSE));
}

static void assert_list(LtsRanking ranking, const char *expected) {
  g_autofree char *found = list(ranking);
  g_assert_cmpstr(found, ==, expected);
}

/* `figures` is a query of names and figures. Among equals the larger function is first. */
static void assert_like_sql(LtsRanking ranking, const char *figures) {
  g_autofree char *found = list(ranking);
  g_autofree char *query = g_strdup_printf(
      "WITH f(name, n) AS (%s) SELECT name, n FROM f WHERE n != 0 ORDER BY n DESC, (SELECT "
      "sum(bytes) FROM sizes WHERE run = 1 AND kind = 'function' AND symbol = name) DESC",
      figures);
  g_assert_cmpstr(found, !=, "");
  lts_project_assert_query(project, query, found);
}

static void test_figures(void) {
  assert_list((LtsRanking){.key = LTS_KEY_IMPORTERS}, "tick|4\nstamp|3\npack|1");
  assert_list((LtsRanking){.key = LTS_KEY_COPIES}, "stamp|11\ntick|7\npack|3");
  assert_list((LtsRanking){.key = LTS_KEY_CALLERS}, "tick|4\nstamp|2\nship|1\nbill|1\npack|1");
  assert_like_sql((LtsRanking){.key = LTS_KEY_INLINED_BYTES},
                  "SELECT function, sum(bytes) FROM inlined_code WHERE run = 1 GROUP BY 1");
  assert_like_sql((LtsRanking){.key = LTS_KEY_STACK},
                  "SELECT function, bytes FROM stack_frames WHERE run = 1");
  g_autoptr(GArray) changes = lts_function_table_compare(table, store, baseline, NULL);
  assert_like_sql((LtsRanking){.changes = changes, .key = LTS_KEY_CHANGE},
                  "SELECT symbol, sum(iif(run = 1, bytes, -bytes)) FROM sizes"
                  " WHERE kind = 'function' GROUP BY 1");
}

static void count_calls(LtsScene *scene, const char *caller, const char *callee, guint64 count) {
  LtsCountedCall call = {lts_names_find_symbol(scene->names, caller, NULL),
                         lts_names_find_symbol(scene->names, callee, NULL), count};
  g_array_append_val(scene->counts->calls, call);
}

static void test_hotness(void) {
  g_assert_cmpint(table->hot_by, ==, LTS_HOT_BY_NOTHING);
  g_autoptr(LtsScene) scene = lts_scene_load(store, 2, NULL);
  count_calls(scene, "ship", "tick", 30);
  count_calls(scene, "bill", "tick", 12);
  count_calls(scene, "main", "ship", 1);
  g_autoptr(LtsFunctionTable) counted = lts_function_table_load(store, scene, NULL);
  g_assert_cmpint(counted->hot_by, ==, LTS_HOT_BY_CALLS);
  assert_list((LtsRanking){counted, .key = LTS_KEY_HOTNESS}, "tick|42\nship|1");
}

static void test_filter(void) {
  assert_list((LtsRanking){.filter = "TAM", .key = LTS_KEY_IMPORTERS}, "stamp|3");
  assert_list((LtsRanking){.filter = "tools", .key = LTS_KEY_IMPORTERS}, "tick|4\nstamp|3");
}

/* As `name×copies(children)`. */
static void write_children(GString *text, const LtsPart *parts, const LtsPart *parent) {
  for (guint i = 0; i < parent->n_children; i++) {
    const LtsPart *part = &parts[parent->first_child + i];
    g_string_append_printf(text, "%s%s×%u", i ? " " : "", part->name, (guint)part->copies);
    if (part->n_children > 0) {
      write_children(g_string_append_c(text, '('), parts, part);
      g_string_append_c(text, ')');
    }
  }
}

/* Returns the bytes of the whole. */
static guint64 assert_tree(const char *name, LtsBreakdownKind kind, const char *expected) {
  const LtsFunction *function = lts_function_table_find(table, lts_guid_compute(name, NULL));
  g_autoptr(GArray) parts = lts_breakdown_list(table, function, kind, LTS_KEY_COPIES, TRUE);
  g_autoptr(GString) text = g_string_new(NULL);
  const LtsPart *whole = &g_array_index(parts, LtsPart, 0);
  write_children(text, whole, whole);
  g_assert_cmpstr(text->str, ==, expected);
  return whole->bytes;
}

static void test_trees(void) {
  guint64 bytes = lts_function_table_find(table, lts_guid_compute("ship", NULL))->bytes;
  g_assert_cmpuint(assert_tree("ship", LTS_TOP_DOWN, "ship×0(pack×3(stamp×6 tick×3) tick×1)"), ==,
                   bytes);
  g_assert_cmpuint(assert_tree("ship", LTS_BOTTOM_UP,
                               "stamp×6(pack×6(ship×6)) tick×4(pack×3(ship×3) ship×1) "
                               "pack×3(ship×3) ship×0"),
                   ==, bytes);
  assert_tree("ship", LTS_CALLEES, "pack×3 tick×1");
  g_assert_cmpuint(assert_tree("stamp", LTS_COPIES, "stamp×11(ship×6(pack×6) bill×3 pack×2)"), ==,
                   lts_function_table_find(table, lts_guid_compute("stamp", NULL))->cost->bytes);
}

static const LtsCodeSize *open_part(const LtsCodeSize *whole, const char *name) {
  const LtsCodeSize *found = NULL;
  guint64 sum = 0;
  for (guint i = 0; i < whole->parts->len; i++) {
    const LtsCodeSize *part = &g_array_index(whole->parts, LtsCodeSize, i);
    found = g_strcmp0(part->name, name) == 0 ? part : found;
    sum += part->bytes;
  }
  g_assert_cmpuint(sum, ==, whole->bytes);
  g_assert_nonnull(found);
  return found;
}

static void test_folders(void) {
  LtsCodeSize *program = lts_sizes_load(store, table->scene, NULL, table, NULL);
  g_assert_cmpuint(program->bytes, ==, lts_run_info_count_bytes(table->scene->run->info));
  const LtsCodeSize *app = open_part(program, "app");
  open_part(open_part(app, "ship.o"), "ship");
  open_part(open_part(program, "lib"), "tools.o");
  g_autofree char *inlined = g_strdup_printf("%u", (guint)app->inlined);
  lts_project_assert_query(
      project, "SELECT sum(bytes) FROM inlined_code WHERE run = 1 AND function IN ('ship', 'bill')",
      inlined);
  lts_sizes_free(program);
}

static void test_plurals(void) {
  g_autoptr(LtsProject) small = lts_project_new();
  lts_project_write(small, "a.c", "int v; int f(void) { return v++; }");
  lts_project_write(small, "main.c", "int f(void); int main(void) { return f(); }");
  g_autofree char *one = lts_project_read(
      small, "clang -O2 -flto=thin -c a.c main.c\n"
             "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld a.o main.o -o a >&2\n"
             "ltoscope build >&2; ltoscope show");
  lts_assert_contains(one, "1 function and 1 variable;");
  lts_assert_contains(one, "1 call inlined");
}

static void test_the_largest_begin_the_ranking(void) {
  LtsRanking ranking = {table, .key = LTS_KEY_BYTES, .descending = TRUE};
  g_autoptr(GArray) all = lts_ranking_list(&ranking);
  g_autoptr(GArray) largest = lts_ranking_list_largest(&ranking, 2);
  g_assert_cmpuint(all->len, >, 2);
  g_assert_cmpmem(largest->data, largest->len * sizeof(guint), all->data, 2 * sizeof(guint));
}

static void test_sizes_change_alike_without_their_causes(void) {
  LtsRun *before = baseline->run, *after = table->scene->run;
  g_autoptr(LtsComparison) whole = lts_compare_runs(store, before, after, NULL, NULL);
  g_autoptr(LtsComparison) sizes = lts_compare_sizes(store, before, after, NULL, NULL);
  g_assert_cmpuint(whole->flips->len, >, 0);
  g_assert_cmpuint(sizes->flips->len, ==, 0);
  g_assert_cmpuint(sizes->changes->len, ==, whole->changes->len);
  g_assert_cmpuint(sizes->modules->len, ==, whole->modules->len);
  g_assert_cmpuint(sizes->modules->len, >, 0);
  for (guint i = 0; i < sizes->modules->len; i++) {
    const LtsSizeChange *one = sizes->modules->pdata[i], *other = whole->modules->pdata[i];
    g_assert_cmpstr(one->module, ==, other->module);
    g_assert_cmpmem(one->bytes, sizeof one->bytes, other->bytes, sizeof other->bytes);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  project = lts_shop_build("-gline-tables-only");
  lts_project_run(project, "ltoscope build --set import-instr-limit=0");
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  g_autoptr(LtsScene) scene = lts_scene_load(store, 1, NULL);
  g_autoptr(LtsFunctionTable) plain = lts_function_table_load(store, scene, NULL);
  baseline = lts_scene_load(store, 2, NULL);
  table = lts_function_table_add_trees(plain, store, (LtsEffort){0}, NULL, NULL);
  g_test_add_func("/functions/figures-are-those-of-the-views", test_figures);
  g_test_add_func("/functions/hotness-sums-the-counted-calls", test_hotness);
  g_test_add_func("/functions/a-filter-shows-what-it-matched", test_filter);
  g_test_add_func("/functions/trees-add-up-from-every-side", test_trees);
  g_test_add_func("/functions/sizes-nest-by-folder-and-add-up", test_folders);
  g_test_add_func("/functions/one-of-a-thing-is-singular", test_plurals);
  g_test_add_func("/functions/the-largest-begin-the-ranking", test_the_largest_begin_the_ranking);
  g_test_add_func("/functions/sizes-change-alike-without-their-causes",
                  test_sizes_change_alike_without_their_causes);
  int status = g_test_run();
  lts_function_table_unref(table);
  lts_scene_unref(baseline);
  lts_store_close(store);
  lts_project_free(project);
  return status;
}
