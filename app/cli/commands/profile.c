/* ltoscope profile FILE: which functions still get a profile's counts, and what the rest lose. */
#include "core/report/profile.h"
#include "app/cli/project.h"

static const char *stored_run;
static gboolean all;

static const GOptionEntry options[] = {
    {"run", 0, 0, G_OPTION_ARG_STRING, &stored_run,
     N_("Check a run's bitcode, not the inputs as they are now"), N_("RUN")},
    {"all", 'a', 0, G_OPTION_ARG_NONE, &all, N_("List every function and call")},
    G_OPTION_ENTRY_NULL,
};

static gboolean check_link(const LtsCli *cli, const LtsThinLink *link, GError **error) {
  g_autoptr(LtsProfileHealth) health =
      lts_profile_check(cli->arguments[0], link, cli->cancellable, error);
  return health &&
         lts_cli_print(cli, lts_report_profile(health, link->index, all, cli->cancellable, error));
}

static gboolean check(LtsCli *cli, GError **error) {
  if (stored_run) {
    g_autoptr(LtsRun) stored = lts_cli_load_run(cli, stored_run, error);
    return stored && check_link(cli, stored->link, error);
  }
  if (!lts_cli_load_recipe(cli, error))
    return FALSE;
  g_autoptr(LtsForecast) forecast =
      lts_engine_plan(cli->store, &cli->build, cli->cancellable, error);
  g_autoptr(LtsThinLink) link =
      forecast ? lts_thin_link_run(forecast->link->index, cli->build.settings, cli->build.jobs)
               : NULL;
  return link && check_link(cli, link, error);
}

static gboolean run(LtsCli *cli, GError **error) {
  return stored_run ? lts_cli_for_each_part(cli, stored_run, check, error)
                    : lts_cli_for_each_target(cli, check, error);
}

const LtsCommand lts_command_profile = {
    "profile", "FILE",  N_("Check a PGO profile against the bitcode"),
    run,       options, LTS_TAKES_TRUST};
