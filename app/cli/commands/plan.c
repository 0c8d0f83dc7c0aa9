/* ltoscope plan: the thin link alone. */
#include "app/cli/project.h"
#include "core/report/build/rebuilds.h"

static gboolean all, with_imports;

static const GOptionEntry options[] = {
    {"all", 'a', 0, G_OPTION_ARG_NONE, &all, N_("List every module that is rebuilt")},
    {"imports", 0, 0, G_OPTION_ARG_NONE, &with_imports, N_("List every import")},
    G_OPTION_ENTRY_NULL,
};

static gboolean plan_link(LtsCli *cli, GError **error) {
  if (!lts_cli_load_recipe(cli, error))
    return FALSE;
  cli->build.progress = NULL;
  g_autoptr(LtsForecast) forecast =
      lts_engine_plan(cli->store, &cli->build, cli->cancellable, error);
  return forecast && lts_cli_print(cli, lts_report_plan(forecast, all, with_imports));
}

static gboolean run(LtsCli *cli, GError **error) {
  return lts_cli_for_each_target(cli, plan_link, error);
}

const LtsCommand lts_command_plan = {
    "plan", "",      N_("Run the thin link alone: what would be imported and rebuilt"),
    run,    options, LTS_BUILDS | LTS_TAKES_MODE};
