/* `ltoscope calls`: checks a list of single calls after an edit. */
#include "core/report/tune/calls.h"
#include "app/cli/cli.h"
#include "core/report/flags.h"

static gboolean refresh;

static const GOptionEntry options[] = {
    {"refresh", 0, 0, G_OPTION_ARG_NONE, &refresh,
     N_("Rewrite the list with the calls that are still there, and safe")},
    G_OPTION_ENTRY_NULL,
};

static gboolean run(LtsCli *cli, GError **error) {
  const char *path = cli->arguments[0];
  g_autoptr(LtsReplayCheck) check =
      lts_cli_load_recipe(cli, error)
          ? lts_replay_check(cli->store, &cli->build, path, cli->cancellable, error)
          : NULL;
  g_autoptr(LtsNames) names =
      check ? lts_names_load(cli->store, check->run->link->index, error) : NULL;
  g_autoptr(LtsSettings) settings =
      names && refresh ? lts_replay_write(cli->store, check->run, check->list, path, error) : NULL;
  if (!names || (refresh && !settings))
    return FALSE;
  LtsDoc *doc = lts_report_replay_check(check, names, refresh);
  if (refresh)
    lts_report_link_flags(doc, check->run->recipe, settings);
  lts_cli_print(cli, doc);
  return refresh || check->counts[LTS_ENTRY_UNSAFE] == 0 ||
         lts_fail(error, LTS_ERROR_CHECK, _("%s has lld inline a call that LLVM would refuse to"),
                  path);
}

const LtsCommand lts_command_calls = {
    "calls",
    "FILE [--refresh]",
    N_("Check a list of single calls after an edit, or refresh it"),
    run,
    options,
    LTS_BUILDS};
