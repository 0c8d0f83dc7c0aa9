/* `ltoscope runs`: the workspace's history. */
#include "app/cli/commands.h"
#include "app/cli/workspace.h"
#include "core/report/run.h"

static gboolean run(LtsCli *cli, GError **error) {
  if (!lts_cli_parse(cli, NULL, 0, 0, error))
    return FALSE;
  g_autoptr(LtsStore) store = lts_cli_open_store(cli, error);
  g_autoptr(GPtrArray) runs = store ? lts_store_list_runs(store, error) : NULL;
  if (!runs)
    return FALSE;
  g_autoptr(LtsDoc) table = lts_report_runs(runs);
  if (cli->json || runs->len > 0)
    lts_cli_print_document(cli, table);
  else
    lts_cli_note(_("There is no run yet; make one with “ltoscope build”."));
  return TRUE;
}

const LtsCommand lts_command_runs = {"runs", "", N_("List the workspace's runs"), run};
