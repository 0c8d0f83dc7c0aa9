/* `ltoscope bisect`: the smallest set of link-time decisions that makes a test fail. */
#include "app/cli/cli.h"
#include "core/report/tune/bisection.h"

static LtsBisectRequest request;
static const char *timeout;

static const GOptionEntry options[] = {
    {"test", 0, 0, G_OPTION_ARG_FILENAME, &request.command,
     N_("A shell command that fails for a broken program, which {} stands for"), N_("COMMAND")},
    {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout,
     N_("When a test counts as hanging (default: by the time of one that passes)"), N_("TIME")},
    {"restart", 0, 0, G_OPTION_ARG_NONE, &request.restart,
     N_("Do not resume an interrupted session")},
    G_OPTION_ENTRY_NULL,
};

static void note_step(const LtsBisectStep *step, gpointer data) {
  g_autofree char *line = lts_report_bisect_step(step);
  lts_cli_note("%s", line);
}

static gboolean run(LtsCli *cli, GError **error) {
  if (!request.command)
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("give a test, as in “ltoscope bisect --test '{} --self-check'”"));
  if (cli->run && cli->arguments[0])
    return lts_fail(error, LTS_ERROR_USAGE, _("name the run once, with --run or without it"));
  if (timeout && !lts_cli_parse_duration(timeout, &request.timeout_seconds, error))
    return FALSE;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->run ? cli->run : cli->arguments[0], error);
  const LtsConsent *consent = run ? lts_store_check_trust(cli->store, cli->trust, error) : NULL;
  g_autoptr(LtsNames) names = consent ? lts_names_load(cli->store, run->link->index, error) : NULL;
  if (!names)
    return FALSE;
  request.jobs = cli->build.jobs;
  request.progress = cli->build.progress;
  request.on_step = note_step;
  g_autoptr(LtsBisection) bisection =
      lts_bisect(cli->store, run, consent, &request, cli->cancellable, error);
  if (!bisection && g_cancellable_is_cancelled(cli->cancellable))
    lts_cli_note("%s", _("Run the same command again to resume."));
  if (bisection && bisection->n_resumed > 0)
    lts_cli_note(lts_plural("%u result came from an interrupted session.",
                            "%u results came from an interrupted session.", bisection->n_resumed),
                 bisection->n_resumed);
  return bisection && lts_cli_print(cli, lts_report_bisection(bisection, run, names));
}

const LtsCommand lts_command_bisect = {"bisect",
                                       "[RUN] [--timeout TIME] --test 'COMMAND {}'",
                                       N_("Find the link-time decisions that break a program"),
                                       run,
                                       options,
                                       LTS_TAKES_RUN | LTS_TAKES_TRUST | LTS_TAKES_JOBS};
