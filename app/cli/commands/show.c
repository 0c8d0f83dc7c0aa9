/* `ltoscope show`: one run's report, with what deserves a look. */
#include "app/cli/project.h"
#include "core/report/show/summary.h"

#define N_TIMED_MODULES 3

static guint limit = 5;
static const char *counts;
static LtsBenchSpec bench;
static gboolean passes, quick, measure;

static const GOptionEntry options[] = {
    {"limit", 0, 0, G_OPTION_ARG_INT, &limit, N_("How many findings of a kind (default: 5)"), "N"},
    {"callgrind", 0, 0, G_OPTION_ARG_FILENAME, &counts,
     N_("Rank calls by the counts in callgrind's output, and keep them"), N_("FILE")},
    {"perf", 0, 0, G_OPTION_ARG_FILENAME, &counts,
     N_("Rank calls by the samples in perf's data, and keep them"), N_("FILE")},
    {"bench", 0, 0, G_OPTION_ARG_FILENAME, &bench.command,
     N_("Count the calls of the program, which {} stands for, in this command"), N_("COMMAND")},
    {"passes", 0, 0, G_OPTION_ARG_NONE, &passes,
     N_("Compile the costliest modules again to time passes and functions")},
    {"measure", 0, 0, G_OPTION_ARG_NONE, &measure,
     N_("Compile again to measure inlined code, however large the program is")},
    {"quick", 0, 0, G_OPTION_ARG_NONE, &quick, N_("Neither look into the bitcode, nor compile it")},
    G_OPTION_ENTRY_NULL,
};

/* A run that has failed is meant if there is no other. */
static LtsRun *load_run(LtsCli *cli, GError **error) {
  gint64 id;
  if (!lts_cli_find_run(cli, cli->arguments[0], &id, error))
    return NULL;
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(cli->store, id, NULL);
  gint64 failed = id == LTS_LATEST_RUN ? lts_store_find_failed_run(cli->store) : 0;
  if (failed && info)
    lts_cli_note(_("Run %d has failed since; “ltoscope show %d” reports on that one."), (int)failed,
                 (int)failed);
  return lts_store_load_attempt(cli->store, failed && !info ? failed : id, NULL, error);
}

static gboolean count_calls(LtsCli *cli, const LtsRun *run, const LtsNames *names, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (cache && !lts_cache_has_file(cache, run->info->program))
    return lts_fail_uncached(error, run->line->output);
  g_autoptr(LtsBench) runner = cache ? lts_bench_new(&bench, run->recipe, cache, error) : NULL;
  g_autoptr(LtsCallCounts) counted =
      runner ? lts_bench_count_calls(runner, run, names, NULL, cli->cancellable, error) : NULL;
  if (counted && counted->calls->len == 0)
    lts_cli_note(
        "%s",
        _("The benchmark made no call between this link's functions, or the program is stripped."));
  return counted && lts_store_save_counts(cli->store, run, counted, error);
}

static gboolean run(LtsCli *cli, GError **error) {
  if (quick && measure)
    return lts_fail(error, LTS_ERROR_USAGE, _("--measure has to compile, so leave out --quick"));
  if (counts && bench.command)
    return lts_fail(error, LTS_ERROR_USAGE, _("--bench makes the counts, so name no file of them"));
  g_autoptr(LtsRunInfo) whole = NULL;
  if (!lts_cli_find_whole(cli, cli->arguments[0], &whole, error))
    return FALSE;
  if (whole && whole->n_parts > 1 && !passes && !measure && !counts && !bench.command) {
    lts_cli_note("%s", _("With --target NAME, this reports on one link in full."));
    return lts_cli_print_whole(cli, whole, error);
  }
  g_autoptr(LtsRun) run = load_run(cli, error);
  if (!run)
    return FALSE;
  gboolean must_compile = passes || measure || bench.command;
  const LtsConsent *consent =
      lts_store_check_trust(cli->store, cli->trust, must_compile ? error : NULL);
  if (must_compile && !consent)
    return FALSE;
  LtsEffort effort = {quick ? NULL : consent, measure ? LTS_ANY_EFFORT : LTS_USUAL_EFFORT};
  lts_cli_note_if_slow(_("Looking into the bitcode, once; --quick does without…"));
  LtsFindingsRequest request = {limit, counts, !quick, passes ? N_TIMED_MODULES : 0};
  g_autoptr(LtsNames) names = lts_names_load(cli->store, run->link->index, error);
  if (names && bench.command && !count_calls(cli, run, names, error))
    return FALSE;
  LtsDoc *doc = names ? lts_report_show(cli->store, run, names, &request, effort, NULL,
                                        cli->cancellable, error)
                      : NULL;
  return doc && lts_cli_print(cli, doc) &&
         (run->info->status == LTS_RUN_DONE ||
          lts_fail(error, LTS_ERROR_NOT_FOUND, _("run %d failed, so it has no program: %s"),
                   (int)run->info->id, run->info->message));
}

const LtsCommand lts_command_show = {
    "show", "[RUN]", N_("Report on a run, and on what deserves a look"),
    run,    options, LTS_TAKES_TRUST};
