/* ltoscope profile FILE: which functions still get a profile's counts, and what the rest lose. */
#include "core/report/profile.h"
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/workspace.h"

static gboolean check_link(const LtsCli *cli, const LtsThinLink *link, gboolean all,
                           GError **error) {
  g_autoptr(LtsProfileHealth) health =
      lts_profile_check(cli->arguments[0], link, cli->cancellable, error);
  g_autoptr(LtsDoc) document =
      health ? lts_report_profile(health, link->index, all, cli->cancellable, error) : NULL;
  if (document)
    lts_cli_print_document(cli, document);
  return document != NULL;
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  g_autofree char *number = NULL;
  gboolean all = FALSE;
  const GOptionEntry entries[] = {
      {"run", 0, 0, G_OPTION_ARG_STRING, &number,
       N_("Check a run's bitcode, not the inputs as they are now"), N_("RUN")},
      {"all", 'a', 0, G_OPTION_ARG_NONE, &all, N_("List every function and call"), NULL},
      LTS_TRUST_OPTION(&building.trust),
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 1, 1, error))
    return FALSE;
  if (number) {
    g_autoptr(LtsRun) stored = lts_cli_load_run(cli, number, &building.store, error);
    return stored && check_link(cli, stored->link, all, error);
  }
  if (!lts_building_open(&building, cli, error))
    return FALSE;
  LtsBuild build = lts_building_get_build(&building);
  g_autoptr(LtsForecast) forecast =
      lts_engine_plan(building.store, &build, cli->cancellable, error);
  lts_building_hide_progress(&building);
  if (!forecast)
    return FALSE;
  g_autoptr(LtsThinLink) link =
      lts_thin_link_run(forecast->link->index, build.settings, build.jobs);
  return check_link(cli, link, all, error);
}

const LtsCommand lts_command_profile = {"profile", "FILE",
                                        N_("Check a PGO profile against the bitcode"), run};
