/* `ltoscope demo`: builds the bundled program twice, and shows what the import limit did. */
#include "app/cli/cli.h"
#include "core/report/lessons.h"

#define N_LISTED 3
#define N_ROUNDS 5

static gboolean time_programs(const LtsCli *cli, const LtsComparison *comparison,
                              LtsSample seconds[2], GError **error) {
  const LtsRun *runs[] = {comparison->before, comparison->after};
  const LtsBenchSpec spec = {.command = "{} 500"};
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(LtsBench) bench = cache ? lts_bench_new(&spec, runs[0]->recipe, cache, error) : NULL;
  for (int turn = 0; bench && turn < 2 * N_ROUNDS; turn++) {
    double score = 0;
    if (!lts_bench_run(bench, runs[turn % 2]->info->program, &score, cli->cancellable, error))
      return FALSE;
    lts_sample_add(&seconds[turn % 2], score);
  }
  return bench != NULL;
}

static gboolean report(const LtsCli *cli, const LtsExercise *demo, GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(demo->workspace, LTS_STORE_EXISTING, error);
  g_autoptr(LtsRun) before = store ? lts_store_load_run(store, demo->runs[0], error) : NULL;
  g_autoptr(LtsRun) after = before ? lts_store_load_run(store, demo->runs[1], error) : NULL;
  g_autoptr(LtsNames) names = after ? lts_names_load(store, after->link->index, error) : NULL;
  g_autoptr(LtsComparison) comparison =
      names ? lts_compare_runs(store, before, after, cli->cancellable, error) : NULL;
  LtsSample seconds[2] = {0};
  if (!comparison || !time_programs(cli, comparison, seconds, error))
    return FALSE;
  return lts_cli_print(
      cli, lts_report_demo(demo, &(LtsComparisonReport){comparison, names, N_LISTED}, seconds,
                           !g_str_equal(demo->workspace, LTS_USUAL_WORKSPACE)));
}

static gboolean has_display(void) {
  const char *x11 = g_getenv("DISPLAY"), *wayland = g_getenv("WAYLAND_DISPLAY");
  return (x11 && *x11) || (wayland && *wayland);
}

static gboolean run(LtsCli *cli, GError **error) {
  g_autoptr(LtsExercise) demo =
      lts_demo_prepare(cli->workspace, cli->build.progress, NULL, cli->cancellable, error);
  return demo && report(cli, demo, error) &&
         (cli->json || !has_display() || lts_cli_become_window(demo->workspace, error));
}

const LtsCommand lts_command_demo = {"demo", "", N_("Build the bundled program, and look inside"),
                                     run};
