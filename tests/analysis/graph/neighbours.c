/* Which part of a program a graph shows: sides, ranks, room, marks and paths. */
#include "core/analysis/graph/neighbours.h"
#include "core/analysis/graph/paths.h"
#include "core/report/graph/layout.h"
#include "tests/support/project.h"

static LtsStore *store;
static LtsScene *scene;

static LtsSymbolId find(const char *name) {
  LtsSymbolId symbol = lts_names_find_symbol(scene->names, name, NULL);
  g_assert_cmpuint(symbol, !=, LTS_NONE);
  return symbol;
}

static LtsGraph *draw(const char *focus, LtsGraphRequest request) {
  g_autoptr(GError) error = NULL;
  request.focus = find(focus);
  request.partner = request.module = LTS_NONE;
  request.depth = MAX(request.depth, 1);
  LtsGraph *graph = lts_graph_new_neighbourhood(scene, store, &request, &error);
  g_assert_no_error(error);
  return graph;
}

static const char *get_name(const LtsGraph *graph, guint node) {
  return lts_names_get_short(scene->names, lts_graph_get_node(graph, node)->symbol);
}

static const LtsArc *find_arc(const LtsGraph *graph, const char *caller, const char *callee) {
  guint32 arc = lts_graph_find_arc(graph, lts_graph_find_node(graph, find(caller)),
                                   lts_graph_find_node(graph, find(callee)));
  return arc == LTS_NONE ? NULL : lts_graph_get_arc(graph, arc);
}

static void test_one_side_is_drawn_alone(void) {
  g_autoptr(LtsGraph) callers = draw("hub", (LtsGraphRequest){.sides = LTS_CALLERS_ALONE});
  g_assert_cmpuint(callers->nodes->len, ==, 3);
  g_assert_nonnull(find_arc(callers, "left", "hub"));
  g_autoptr(LtsGraph) callees = draw("hub", (LtsGraphRequest){.sides = LTS_CALLEES_ALONE});
  g_assert_null(find_arc(callees, "left", "hub"));
  g_assert_nonnull(find_arc(callees, "hub", "f1"));
}

static void test_neighbours_are_ranked_by_bytes_or_by_counts(void) {
  LtsGraphRequest request = {.sides = LTS_CALLEES_ALONE, .ranking = LTS_RANK_BY_BYTES};
  g_autoptr(LtsGraph) large = draw("hub", request);
  g_assert_cmpstr(get_name(large, 1), ==, "f30");
  g_assert_cmpuint(lts_graph_get_node(large, 1)->bytes, >, lts_graph_get_node(large, 8)->bytes);
  g_array_append_vals(scene->counts->calls, &(LtsCountedCall){find("hub"), find("f17"), 900}, 1);
  request.ranking = LTS_RANK_BY_HOTNESS;
  g_autoptr(LtsGraph) hot = draw("hub", request);
  g_assert_cmpstr(get_name(hot, 1), ==, "f17");
}

static void test_a_graph_fills_its_room(void) {
  for (int height = 400; height <= 800; height += 400) {
    g_autoptr(LtsGraph) graph = draw("hub", (LtsGraphRequest){.room = {2 * height, height}});
    g_assert_true(lts_graph_lay_out(graph, NULL, NULL));
    g_assert_cmpfloat(graph->bounds.height, <=, height);
    g_assert_cmpfloat(graph->bounds.height, >, 0.85 * height);
  }
}

static void test_arcs_stay_out_of_captions(void) {
  for (guint depth = 1; depth <= 3; depth++) {
    g_autoptr(LtsGraph) graph = draw("hub", (LtsGraphRequest){.depth = depth});
    g_assert_true(lts_graph_lay_out(graph, NULL, NULL));
    g_assert_cmpuint(graph->clusters->len, >=, 3);
    for (guint i = 0; i < graph->clusters->len; i++) {
      LtsBox box = g_array_index(graph->clusters, LtsCluster, i).caption;
      g_assert_cmpfloat(box.width, >, box.height);
      for (int x = (int)box.height / 2; x < box.width - box.height / 2; x++)
        g_assert_cmpuint(lts_graph_find_arc_at(graph, (LtsXy){box.x + x, box.y + box.height / 2},
                                               box.height / 2 - 1),
                         ==, LTS_NONE);
    }
  }
}

static void test_calls_that_fared_differently_are_told(void) {
  g_autoptr(LtsGraph) graph = draw("main", (LtsGraphRequest){0});
  g_assert_true(find_arc(graph, "main", "mixed")->is_mixed);
  g_assert_cmpuint(find_arc(graph, "main", "mixed")->n_inlined, ==, 1);
  g_assert_cmpint(find_arc(graph, "main", "tiny")->fate, ==, LTS_FATE_INLINED);
  g_assert_false(find_arc(graph, "main", "tiny")->is_mixed);
  g_assert_cmpuint(find_arc(graph, "main", "tiny")->inlined_bytes, >, 0);
}

static void test_a_mark_is_drawn_however_far(void) {
  g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  g_array_append_vals(marks, (LtsSymbolId[]){find("f29"), find("lonely")}, 2);
  g_autoptr(LtsGraph) graph = draw("main", (LtsGraphRequest){.marks = marks});
  g_assert_nonnull(find_arc(graph, "hub", "f29"));
  g_assert_cmpuint(lts_graph_find_node(graph, find("lonely")), !=, LTS_NONE);
}

static void test_paths_are_found_in_either_direction(void) {
  LtsGraphRequest request = {find("f3"), LTS_NONE, LTS_NONE};
  g_autoptr(LtsGraph) graph = lts_graph_new_paths(scene, store, &request, find("main"), NULL);
  g_assert_cmpuint(graph->shortest_path, ==, 3);
  g_assert_cmpstr(get_name(graph, 0), ==, "main");
  g_assert_cmpuint(graph->nodes->len, ==, 6);
  g_assert_cmpuint(graph->arcs->len, ==, 6);
  g_assert_nonnull(find_arc(graph, "detour", "right"));
  g_autoptr(LtsGraph) none = lts_graph_new_paths(scene, store, &request, find("f4"), NULL);
  g_assert_cmpuint(none->shortest_path, ==, LTS_NONE);
  g_assert_cmpuint(none->nodes->len, ==, 2);
  g_autoptr(GArray) ends = lts_paths_list_ends(scene, &request, "", 100);
  g_assert_cmpuint(ends->len, ==, 5);
  g_assert_cmpuint(g_array_index(ends, LtsPathEnd, 0).symbol, ==, find("main"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "#define KEEP __attribute__((noinline))\n"
                    "void hub(void); int mixed(int), tiny(int); volatile int v;\n"
                    "KEEP void left(void) { hub(); v++; }\n"
                    "KEEP void right(void) { hub(); v--; }\n"
                    "KEEP void detour(void) { right(); v--; }\n"
                    "void lonely(void) {}\n"
                    "int main(void) {\n"
                    "  left(); detour(); v = tiny(v); v = mixed(0);\n"
                    "  return mixed(v);\n"
                    "}\n");
  lts_project_run(
      project,
      "for i in $(seq 30); do\n"
      "  echo \"extern volatile int v; __attribute__((noinline)) void f$i(void) {\"\\\n"
      "    \"$(printf 'v++;%%.0s' $(seq $i)) }\" >>part$((i %% 3)).c\n"
      "  echo \"void f$i(void); f$i();\" >>calls\n"
      "done\n"
      "echo \"void hub(void) { $(cat calls) }\" >hub.c\n"
      "echo \"extern volatile int v; int tiny(int n) { return n * 77; }\"\\\n"
      "  \"int mixed(int n) { if (n) { $(printf 'v++;%%.0s' $(seq 30)) } return n; }\" >small.c\n"
      "clang -O2 -gline-tables-only -flto=thin -c *.c\n"
      "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld *.o; ltoscope build");
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  scene = lts_scene_load(store, LTS_LATEST_RUN, NULL);
  g_test_add_func("/neighbours/one-side-is-drawn-alone", test_one_side_is_drawn_alone);
  g_test_add_func("/neighbours/are-ranked-by-bytes-or-by-counts",
                  test_neighbours_are_ranked_by_bytes_or_by_counts);
  g_test_add_func("/neighbours/a-graph-fills-its-room", test_a_graph_fills_its_room);
  g_test_add_func("/neighbours/arcs-stay-out-of-captions", test_arcs_stay_out_of_captions);
  g_test_add_func("/neighbours/calls-that-fared-differently-are-told",
                  test_calls_that_fared_differently_are_told);
  g_test_add_func("/neighbours/a-mark-is-drawn-however-far", test_a_mark_is_drawn_however_far);
  g_test_add_func("/neighbours/paths-are-found-in-either-direction",
                  test_paths_are_found_in_either_direction);
  int status = g_test_run();
  lts_scene_unref(scene);
  lts_store_close(store);
  return status;
}
