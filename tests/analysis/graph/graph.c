#include "core/analysis/graph/graph.h"
#include "core/engine/forecast.h"
#include "core/report/graph/layout.h"
#include "tests/support/mixer.h"

#include <locale.h>

static LtsGraph *load_graph(const LtsProject *project, const char *function, guint depth) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, &error);
  g_autoptr(LtsScene) scene = lts_scene_load(store, LTS_LATEST_RUN, &error);
  g_assert_no_error(error);
  LtsGraphRequest request = {lts_names_find_symbol(scene->names, function, &error), LTS_NONE,
                             LTS_NONE, depth};
  LtsGraph *graph = lts_graph_new_neighbourhood(scene, store, &request, &error);
  g_assert_no_error(error);
  lts_graph_lay_out(graph, NULL, &error);
  g_assert_no_error(error);
  return graph;
}

static LtsFate get_fate(const LtsGraph *graph, const char *callee) {
  guint32 node =
      lts_graph_find_node(graph, lts_names_find_symbol(graph->scene->names, callee, NULL));
  return lts_graph_get_arc(graph, lts_graph_find_arc(graph, 0, node))->fate;
}

static void test_each_edge_has_its_fate_in_each_mode(void) {
  static const struct {
    const char *options;
    LtsFate step;
    LtsFate stir;
  } builds[] = {
      {"", LTS_FATE_INLINED, LTS_FATE_IMPORTED},
      {"--set import-instr-limit=20", LTS_FATE_INLINED, LTS_FATE_REFUSED},
      {"--mode full", LTS_FATE_INLINED, LTS_FATE_KEPT},
      {"--mode none", LTS_FATE_SEPARATE, LTS_FATE_SEPARATE},
  };
  g_autoptr(LtsProject) project = lts_mixer_record("");
  for (gsize i = 0; i < G_N_ELEMENTS(builds); i++) {
    lts_project_run(project, "ltoscope build %s", builds[i].options);
    g_autoptr(LtsGraph) graph = load_graph(project, "main", 1);
    g_assert_cmpint(get_fate(graph, "step"), ==, builds[i].step);
    g_assert_cmpint(get_fate(graph, "stir"), ==, builds[i].stir);
    g_assert_cmpint(get_fate(graph, "printf"), ==, LTS_FATE_EXTERNAL);
  }
}

static void test_virtual_calls_are_edges(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "pets.cc",
                    "struct Pet { virtual int eat(int) = 0; virtual int nap(int); };\n"
                    "struct Cat : Pet { int eat(int n) override { return n + 1; } };\n"
                    "struct Dog : Pet { int eat(int n) override { return n * 3; } };\n"
                    "int Pet::nap(int n) { return n / 2; }\n"
                    "Cat cat; Dog dog; Pet *volatile pets[] = {&cat, &dog};\n"
                    "int main(int n, char **) { return pets[n]->eat(n) + pets[n]->nap(n); }\n");
  lts_project_run(project, "ltoscope record -- clang++ -O2 -flto=thin -fwhole-program-vtables"
                           " -fvisibility=hidden -fuse-ld=lld pets.cc; ltoscope build");
  g_autoptr(LtsGraph) graph = load_graph(project, "main", 1);
  g_assert_cmpint(get_fate(graph, "Cat::eat"), ==, LTS_FATE_VIRTUAL);
  g_assert_cmpint(get_fate(graph, "Dog::eat"), ==, LTS_FATE_VIRTUAL);
  g_assert_cmpint(get_fate(graph, "Pet::nap"), ==, LTS_FATE_INLINED);
  g_autoptr(LtsGraph) callers = load_graph(project, "Dog::eat", 1);
  g_assert_cmpuint(callers->arcs->len, ==, 1);
  g_assert_cmpint(lts_graph_get_arc(callers, 0)->fate, ==, LTS_FATE_VIRTUAL);
  g_assert_cmpuint(lts_graph_get_arc(callers, 0)->to, ==, 0);
}

static void test_a_partial_link_judges_as_the_whole_link_does(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --set import-instr-limit=20");
  g_autoptr(LtsGraph) graph = load_graph(project, "main", 2);
  const LtsThinLink *base = graph->scene->run->link;
  g_autoptr(LtsSettings) settings = lts_settings_copy(base->settings);
  g_autoptr(GArray) modules = lts_graph_list_importers(graph);
  guint n_flips = 0;
  for (int limit = 0; limit < 150; limit++) {
    lts_settings_set(settings, LTS_KNOB_IMPORT_INSTR_LIMIT, limit);
    g_autoptr(LtsPartialLink) partial = lts_forecast_imports(graph->scene->run, settings, modules);
    g_autoptr(LtsThinLink) whole = lts_thin_link_run(base->index, settings, 1);
    for (guint i = 0; i < graph->arcs->len; i++) {
      const LtsArc *arc = lts_graph_get_arc(graph, i);
      LtsFate fate = lts_graph_judge(graph, arc, whole);
      g_assert_cmpint(lts_graph_judge(graph, arc, partial), ==, fate);
      n_flips += fate != arc->fate;
    }
  }
  g_assert_cmpuint(n_flips, >, 0);
  lts_settings_set(settings, LTS_KNOB_LTO_O, 0);
  g_assert_null(lts_forecast_imports(graph->scene->run, settings, modules));
}

static void assert_laid_out(const LtsGraph *graph) {
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsXy centre = lts_box_get_centre(lts_graph_get_node(graph, i)->box);
    g_assert_true(lts_box_contains(graph->bounds, centre));
    g_assert_cmpuint(lts_graph_find_node_at(graph, centre), ==, i);
  }
  for (guint i = 0; i < graph->arcs->len; i++) {
    const LtsArc *arc = lts_graph_get_arc(graph, i);
    g_assert_cmpuint(arc->curve->len, >=, 4);
    g_assert_true(
        lts_box_contains(lts_box_inset(lts_graph_get_node(graph, arc->to)->box, -3), arc->tip));
  }
}

static void test_two_thousand_callers_are_folded(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(
      project,
      "{ echo 'void hub(void), f0(void);'\n"
      "  seq 2000 | awk '{ print \"void f\" $1 \"(void) { hub(); f\" int($1 / 9) \"(); }\" }'; } "
      ">a.c\n"
      "echo 'void hub(void) {} void f0(void) {}' >b.c; clang -O0 -flto=thin -fPIC -c a.c b.c\n"
      "ltoscope record --skip-link -- clang -O0 -flto=thin -fuse-ld=lld -shared a.o b.o\n"
      "ltoscope build");
  g_autoptr(LtsGraph) near = load_graph(project, "hub", 1);
  g_assert_cmpuint(near->nodes->len, ==, 10);
  g_assert_cmpstr(lts_graph_get_node(near, 9)->label, ==, "1992 more");
  assert_laid_out(near);
  g_autoptr(LtsGraph) far = load_graph(project, "hub", 10);
  g_assert_cmpuint(far->nodes->len, >, LTS_GRAPH_MOST_NODES / 2);
  g_assert_cmpuint(far->nodes->len, <=, LTS_GRAPH_MOST_NODES);
  g_assert_cmpuint(far->arcs->len, <=, LTS_GRAPH_MOST_ARCS);
  assert_laid_out(far);
}

static void test_a_decimal_comma_does_not_reach_graphviz(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build; localedef -i de_DE -f ISO-8859-1 ./de_DE");
  g_autoptr(LtsGraph) usual = load_graph(project, "main", 1);
  lts_project_run(project,
                  "ltoscope export graph usual.dot\n"
                  "LOCPATH=$PWD LC_ALL= LANG=C LC_NUMERIC=de_DE ltoscope export graph comma.dot\n"
                  "grep -q 'penwidth=1\\.' comma.dot; cmp usual.dot comma.dot");
  g_setenv("LOCPATH", project->directory, TRUE);
  g_assert_nonnull(setlocale(LC_NUMERIC, "de_DE"));
  g_autoptr(LtsGraph) comma = load_graph(project, "main", 1);
  g_assert_nonnull(setlocale(LC_NUMERIC, "C"));
  g_unsetenv("LOCPATH");
  g_assert_cmpmem(&lts_graph_get_node(comma, 1)->box, sizeof(LtsBox),
                  &lts_graph_get_node(usual, 1)->box, sizeof(LtsBox));
}

static void test_an_export_keeps_names_as_text(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.c",
                    "int odd(int) __asm__(\"a\\\"];\\\\N<b>&lt;\\377\");\n"
                    "int main(int n, char **v) { return odd(n); }\n");
  lts_project_run(project,
                  "clang -O2 -flto=thin -c main.c -o '\"m\\.o'\n"
                  "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld -shared ?m?.o\n"
                  "ltoscope build; ltoscope export graph --function main g.PNG; grep -q PNG g.PNG");
  g_autofree char *picture =
      lts_project_read(project, "ltoscope export graph --function main g.svg; cat g.svg");
  lts_assert_contains(picture, ">a&quot;];\\N&lt;b&gt;&amp;lt;�<");
  lts_assert_contains(picture, ">&quot;m\\.o<");
  g_autofree char *message = lts_project_fail(project, 2, "ltoscope export graph g.jpg");
  lts_assert_contains(message, ".svg, .png or .dot");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/graph/each-edge-has-its-fate-in-each-mode",
                  test_each_edge_has_its_fate_in_each_mode);
  g_test_add_func("/graph/a-partial-link-judges-as-the-whole-link-does",
                  test_a_partial_link_judges_as_the_whole_link_does);
  g_test_add_func("/graph/two-thousand-callers-are-folded", test_two_thousand_callers_are_folded);
  g_test_add_func("/graph/a-decimal-comma-does-not-reach-graphviz",
                  test_a_decimal_comma_does_not_reach_graphviz);
  g_test_add_func("/graph/an-export-keeps-names-as-text", test_an_export_keeps_names_as_text);
  g_test_add_func("/graph/virtual-calls-are-edges", test_virtual_calls_are_edges);
  return g_test_run();
}
