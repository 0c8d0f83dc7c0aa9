/* ltoscope export trace FILE, and export report FILE. */
#include "app/cli/commands/export.h"
#include "app/cli/workspace.h"
#include "core/export/trace.h"
#include "core/report/page.h"

#include <string.h>

gboolean lts_cli_export_trace(LtsCli *cli, GError **error) {
  g_autofree char *number = NULL;
  const GOptionEntry entries[] = {LTS_RUN_OPTION(&number), G_OPTION_ENTRY_NULL};
  if (!lts_cli_parse(cli, entries, 2, 2, error))
    return FALSE;
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, number, &store, error);
  g_autofree char *trace = run ? lts_trace_format(run) : NULL;
  return trace && lts_cli_write_export(cli, store, run, trace, strlen(trace), error);
}

gboolean lts_cli_export_report(LtsCli *cli, GError **error) {
  g_autofree char *number = NULL;
  g_autofree char *against = NULL;
  const GOptionEntry entries[] = {
      LTS_RUN_OPTION(&number),
      {"against", 0, 0, G_OPTION_ARG_STRING, &against, N_("Show what changed since this run"),
       N_("RUN")},
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 2, 2, error))
    return FALSE;
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, number, &store, error);
  g_autoptr(LtsRun) baseline =
      run && against ? lts_cli_load_run(cli, against, &store, error) : NULL;
  if (!run || (against && !baseline))
    return FALSE;
  g_autofree char *page = lts_report_format(store, run, baseline, cli->cancellable, error);
  return page && lts_cli_write_export(cli, store, run, page, strlen(page), error);
}
