/* ltoscope plan: the thin link alone. */
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "core/report/rebuilds.h"

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  gboolean all = FALSE;
  gboolean with_imports = FALSE;
  const GOptionEntry entries[] = {
      LTS_BUILDING_OPTIONS(&building),
      LTS_MODE_OPTION(&building),
      LTS_ALL_REASONS_OPTION(&all),
      {"imports", 0, 0, G_OPTION_ARG_NONE, &with_imports, N_("List every import"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 0, 0, error) || !lts_building_open(&building, cli, error))
    return FALSE;
  LtsBuild build = lts_building_get_build(&building);
  build.progress = NULL;
  g_autoptr(LtsForecast) forecast =
      lts_engine_plan(building.store, &build, cli->cancellable, error);
  if (!forecast)
    return FALSE;

  g_autoptr(LtsDoc) report = lts_report_plan(forecast, all, with_imports);
  lts_cli_print_document(cli, report);
  return TRUE;
}

const LtsCommand lts_command_plan = {
    "plan", "", N_("Run the thin link alone: what would be imported and rebuilt"), run};
