/* Samples from perf. A script stands in for it, as not every machine may sample. */
#include "core/analysis/graph/graph.h"
#include "tests/support/small-program.h"

#define SHOW "PATH=$PWD/bin:$PATH ltoscope show --quick --perf perf.data"
#define SAMPLES "SELECT caller, callee, samples, calls ISNULL FROM call_counts ORDER BY 1, 2"

static LtsProject *build_program(void) {
  LtsProject *project = lts_small_program_record(
      {"main.c", "int busy(int), middle(int), rare(int);\n"
                 "int main(int n, char **words) { return busy(n) + middle(n) + rare(n); }\n"
                 "int forgotten(void) { return busy(3); }"},
      {"work.c", "volatile int sink;\n"
                 "__attribute__((noinline)) int busy(int n) { return sink += n; }\n"
                 "__attribute__((noinline)) int rare(int n) { return sink -= n; }\n"
                 "__attribute__((noinline)) int middle(int n) { return busy(n) * 3; }"});
  lts_project_write(project, "bin/perf", "#!/bin/sh\ncat script\n");
  lts_project_run(project, "chmod +x bin/perf; echo PERFILE2-and-more >perf.data; ltoscope build");
  return project;
}

static double weigh_call(const LtsGraph *graph, const char *callee) {
  guint32 node =
      lts_graph_find_node(graph, lts_names_find_symbol(graph->scene->names, callee, NULL));
  return lts_graph_weigh_arc(graph, lts_graph_get_arc(graph, lts_graph_find_arc(graph, 0, node)));
}

static void assert_busy_call_is_heavier(const LtsProject *project) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, &error);
  g_autoptr(LtsScene) scene = lts_scene_load(store, LTS_LATEST_RUN, &error);
  g_assert_no_error(error);
  LtsGraphRequest request = {lts_scene_suggest_symbol(scene), LTS_NONE, LTS_NONE, 1};
  g_autoptr(LtsGraph) graph = lts_graph_new_neighbourhood(scene, store, &request, &error);
  g_assert_no_error(error);
  g_assert_cmpfloat(weigh_call(graph, "busy"), >, weigh_call(graph, "middle"));
  g_assert_cmpfloat(weigh_call(graph, "middle"), >, weigh_call(graph, "rare"));
}

static void test_samples_become_counts_and_weights(void) {
  g_autoptr(LtsProject) project = build_program();
  lts_project_run(project,
                  "stack() { for i in $(seq $1); do"
                  " printf '\\n\\t    1140 %%s\\n\\t    1180 %%s\\n\\n' $2 $3; done; }\n"
                  "{ stack 40 busy main; stack 7 busy.llvm.123 middle; stack 3 middle main;"
                  " stack 5 '[unknown]' main; } >script; " SHOW);
  lts_project_assert_query(project, SAMPLES, "main|busy|40|1\nmain|middle|3|1\nmiddle|busy|7|1");
  assert_busy_call_is_heavier(project);

  /* Without stacks, the live callers share them. */
  lts_project_run(project,
                  "for i in $(seq 12); do echo '     55d0c0de1140 busy'; done >script; " SHOW);
  lts_project_assert_query(project, SAMPLES, "main|busy|6|1\nmiddle|busy|6|1");

  g_autofree char *message = lts_project_fail(project, 1, "echo '  10 stranger' >script; " SHOW);
  lts_assert_contains(message, "perf.data: it counts no call");
  lts_project_assert_query(project, "SELECT sum(samples) FROM call_counts", "12");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/perf/samples-become-counts-and-weights",
                  test_samples_become_counts_and_weights);
  return g_test_run();
}
