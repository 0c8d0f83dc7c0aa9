/* `ltoscope demo`: builds the bundled program twice, and shows what the import limit did. */
#include "core/lessons/demo.h"
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/window.h"
#include "core/base/shell.h"
#include "core/report/comparison.h"
#include "core/report/metrics.h"
#include "core/tune/bench.h"

enum {
  N_LISTED = 3,
  N_ROUNDS = 5,
};

/* The usual workspace lets other commands follow without -w, unless it is taken. */
static LtsDemo *prepare(const LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  LtsBuild build = lts_building_get_build(&building);
  g_autoptr(GError) trouble = NULL;
  LtsDemo *demo =
      lts_demo_prepare(cli->workspace, build.progress, build.data, cli->cancellable, &trouble);
  if (g_error_matches(trouble, G_IO_ERROR, G_IO_ERROR_EXISTS) &&
      g_str_equal(cli->workspace, LTS_USUAL_WORKSPACE))
    return lts_demo_prepare(NULL, build.progress, build.data, cli->cancellable, error);
  if (trouble)
    g_propagate_error(error, g_steal_pointer(&trouble));
  return demo;
}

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

static void print(const LtsCli *cli, const LtsDemo *demo, const LtsComparisonReport *report,
                  const LtsSample seconds[2]) {
  g_autoptr(LtsDoc) doc = lts_doc_section(NULL, NULL, NULL);
  lts_doc_say(
      doc, NULL,
      _("The demo is a ray tracer of {} modules, with its sources in {folder}. It was linked "
        "with a small import limit, and with LLVM's usual one."),
      lts_count(NULL, report->comparison->after->info->n_modules),
      lts_code("folder", demo->folder));
  lts_report_comparison(doc, report);
  lts_doc_say(
      doc, NULL,
      _("The program draws its picture in {program_seconds_before} with the small limit, "
        "and in {program_seconds_after} with the usual one."),
      lts_sampled("program_seconds_before", seconds[0], lts_format_seconds(seconds[0].mean)),
      lts_sampled("program_seconds_after", seconds[1], lts_format_seconds(seconds[1].mean)));
  LtsDoc *next = lts_doc_section(doc, NULL, _("The workspace is {workspace}. Try next:"),
                                 lts_code("workspace", demo->workspace));
  static const char *const suggestions[] = {"why light_gather",
                                            "build --set inline-threshold=500 -o tracer",
                                            "tune --bench '{}' --budget 30s", "verify"};
  g_autofree char *option = g_str_equal(demo->workspace, LTS_USUAL_WORKSPACE)
                                ? g_strdup("")
                                : lts_shell_join((const char *[]){"-w", demo->workspace, NULL});
  for (gsize i = 0; i < G_N_ELEMENTS(suggestions); i++) {
    g_autofree char *command =
        g_strconcat("ltoscope ", suggestions[i], *option ? " " : "", option, NULL);
    lts_doc_say(next, NULL, "{}", lts_code(NULL, command));
  }
  lts_cli_print_document(cli, doc);
}

static gboolean report(const LtsCli *cli, const LtsDemo *demo, GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(demo->workspace, LTS_STORE_EXISTING, error);
  g_autoptr(LtsRun) before = store ? lts_store_load_run(store, demo->runs[0], error) : NULL;
  g_autoptr(LtsRun) after = before ? lts_store_load_run(store, demo->runs[1], error) : NULL;
  g_autoptr(LtsNames) names = after ? lts_names_load(store, after->link->index, error) : NULL;
  g_autoptr(LtsComparison) comparison =
      names ? lts_compare_runs(store, before, after, cli->cancellable, error) : NULL;
  LtsSample seconds[2] = {0};
  if (!comparison || !time_programs(cli, comparison, seconds, error))
    return FALSE;
  print(cli, demo, &(LtsComparisonReport){comparison, names, N_LISTED}, seconds);
  return TRUE;
}

static gboolean has_display(void) {
  const char *x11 = g_getenv("DISPLAY"), *wayland = g_getenv("WAYLAND_DISPLAY");
  return (x11 && *x11) || (wayland && *wayland);
}

static gboolean run(LtsCli *cli, GError **error) {
  if (!lts_cli_parse(cli, NULL, 0, 0, error))
    return FALSE;
  g_autoptr(LtsDemo) demo = prepare(cli, error);
  if (!demo || !report(cli, demo, error))
    return FALSE;
  return cli->json || !has_display() || lts_cli_become_window(demo->workspace, error);
}

const LtsCommand lts_command_demo = {"demo", "", N_("Build the bundled program, and look inside"),
                                     run};
