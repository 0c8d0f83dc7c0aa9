/* `ltoscope runs`: the workspace's history. */
#include "app/cli/cli.h"
#include "core/report/build/run.h"

static gboolean run(LtsCli *cli, GError **error) {
  g_autoptr(GPtrArray) runs =
      lts_cli_open_store(cli, error) ? lts_store_list_runs(cli->store, error) : NULL;
  if (runs && (cli->json || runs->len > 0))
    lts_cli_print(cli, lts_report_runs(runs));
  else if (runs)
    lts_cli_note(_("There is no run yet; make one with “ltoscope build”."));
  return runs != NULL;
}

const LtsCommand lts_command_runs = {"runs", "", N_("List the workspace's runs"), run};
