/* `ltoscope modes`: the four modes side by side. */
#include "core/report/tune/modes.h"
#include "app/cli/project.h"
#include "core/store/targets.h"

static void note_mode(LtsMode mode, gpointer data) {
  lts_cli_note(_("Building in the mode “%s”…"), lts_mode_get_name(mode));
}

static gboolean measure_link(LtsCli *cli, GError **error) {
  if (!lts_cli_load_recipe(cli, error))
    return FALSE;
  g_autoptr(LtsModeTable) modes =
      lts_modes_measure(cli->store, &cli->build, &cli->bench, note_mode, cli->cancellable, error);
  if (!modes || !lts_cli_print(cli, lts_report_modes(modes)))
    return FALSE;
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    if (modes->modes[mode].failure)
      return lts_fail(error, LTS_ERROR_CHECK, _("the mode “%s” failed"), lts_mode_get_name(mode));
  return TRUE;
}

static gboolean run(LtsCli *cli, GError **error) {
  if (!lts_cli_open_store(cli, error))
    return FALSE;
  if (cli->bench.command && !cli->target && lts_store_is_project(cli->store))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("with a benchmark, this works on one link of a project; add --target NAME"));
  return lts_cli_for_each_target(cli, measure_link, error);
}

const LtsCommand lts_command_modes = {"modes", "[--bench 'COMMAND {}']",
                                      N_("Build in all four modes, and put them side by side"), run,
                                      .shared = LTS_BUILDS | LTS_TAKES_BENCH};
