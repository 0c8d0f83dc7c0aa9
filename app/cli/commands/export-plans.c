/* ltoscope export plans FOLDER: a run as a build that stock clang and lld can do anywhere. */
#include "app/cli/commands/export.h"
#include "app/cli/workspace.h"
#include "core/export/plans-folder.h"

static void note_differences(const LtsRun *run) {
  int level = (int)lts_settings_get(run->info->settings, LTS_KNOB_LTO_O);
  int codegen_level = run->line->backend.codegen_level;
  if (level < 2 || (codegen_level >= 0 && codegen_level != level))
    lts_cli_note("%s", _("clang has one level for optimizing and for generating code, and this "
                         "run has two, so its objects will differ from the run's."));
  if (run->line->backend.dwo_directory)
    lts_cli_note("%s", _("The objects will hold the debug info that the run split off."));
}

gboolean lts_cli_export_plans(LtsCli *cli, GError **error) {
  g_autofree char *number = NULL;
  g_autofree char *launcher = NULL;
  gboolean trust = FALSE;
  const GOptionEntry entries[] = {
      LTS_RUN_OPTION(&number),
      {"launcher", 0, 0, G_OPTION_ARG_FILENAME, &launcher,
       N_("Put this before each backend's command, such as “srun”"), N_("COMMAND")},
      LTS_TRUST_OPTION(&trust),
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 2, 2, error))
    return FALSE;
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, number, &store, error);
  const char *folder = cli->arguments[1];
  /* The folder holds the workspace's commands, ready to be run. */
  if (!run || !lts_store_check_trust(store, trust, error) ||
      !lts_plans_export(run, folder, launcher, cli->cancellable, error))
    return FALSE;
  note_differences(run);
  g_autofree char *program = g_path_get_basename(run->line->output);
  g_autoptr(LtsDoc) doc = lts_doc_say(
      NULL, NULL, _("Wrote run {run} to {path}. Run ninja there to build {program}."),
      lts_id("run", run->info->id), lts_code("path", folder), lts_code("program", program));
  lts_cli_print_document(cli, doc);
  return TRUE;
}
