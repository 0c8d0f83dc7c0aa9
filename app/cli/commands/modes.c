/* `ltoscope modes`: the four modes side by side. */
#include "core/report/modes.h"
#include "app/cli/cli.h"

static void note_mode(LtsMode mode, gpointer data) {
  lts_cli_note(_("Building in the mode “%s”…"), lts_mode_get_name(mode));
}

static gboolean run(LtsCli *cli, GError **error) {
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

const LtsCommand lts_command_modes = {"modes", "[--bench 'COMMAND {}']",
                                      N_("Build in all four modes, and put them side by side"), run,
                                      .shared = LTS_BUILDS | LTS_TAKES_BENCH};
