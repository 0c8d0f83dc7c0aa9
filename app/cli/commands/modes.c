/* `ltoscope modes`: the four modes side by side. */
#include "core/report/modes.h"
#include "app/cli/bench-options.h"
#include "app/cli/building.h"
#include "app/cli/commands.h"

static void note_mode(LtsMode mode, gpointer building) {
  lts_building_hide_progress(building);
  lts_cli_note(_("Building in the mode “%s”…"), lts_mode_get_name(mode));
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  g_auto(LtsBenchOptions) options = {0};
  const GOptionEntry entries[] = {LTS_BENCH_ENTRIES(options), LTS_BUILDING_OPTIONS(&building),
                                  G_OPTION_ENTRY_NULL};
  LtsBenchSpec bench;
  if (!lts_cli_parse(cli, entries, 0, 0, error) ||
      !lts_bench_options_read(&options, &bench, error) || !lts_building_open(&building, cli, error))
    return FALSE;
  LtsBuild build = lts_building_get_build(&building);
  g_autoptr(LtsModeTable) modes =
      lts_modes_measure(building.store, &build, &bench, note_mode, cli->cancellable, error);
  lts_building_hide_progress(&building);
  if (!modes)
    return FALSE;
  g_autoptr(LtsDoc) doc = lts_report_modes(modes);
  lts_cli_print_document(cli, doc);
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    if (modes->modes[mode].failure)
      return lts_fail(error, LTS_ERROR_CHECK, _("the mode “%s” failed"), lts_mode_get_name(mode));
  return TRUE;
}

const LtsCommand lts_command_modes = {"modes", "[--bench 'COMMAND {}']",
                                      N_("Build in all four modes, and put them side by side"),
                                      run};
