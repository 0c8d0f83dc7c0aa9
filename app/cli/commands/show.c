/* `ltoscope show`: one run's report, with what deserves a look. */
#include "app/cli/commands.h"
#include "app/cli/patience.h"
#include "app/cli/workspace.h"
#include "core/report/show/findings.h"
#include "core/report/show/summary.h"

enum {
  N_TIMED_MODULES = 3
};

static gboolean report(const LtsCli *cli, LtsStore *store, const LtsRun *run,
                       const LtsFindingsRequest *request, GError **error) {
  LtsPatience *patience =
      lts_patience_new(_("Looking into the bitcode, once; --quick does without…"));
  g_autoptr(LtsNames) names = lts_names_load(store, run->link->index, error);
  g_autoptr(LtsFindings) findings =
      names ? lts_findings_list(store, run, names, request, cli->cancellable, error) : NULL;
  lts_patience_free(patience);
  g_autoptr(LtsDoc) doc = findings ? lts_report_totals(store, run, error) : NULL;
  if (!doc || !lts_report_details(doc, store, run, names, request->limit, error))
    return FALSE;
  lts_report_findings(doc, run, names, findings);
  lts_cli_print_document(cli, doc);
  return TRUE;
}

static gboolean run(LtsCli *cli, GError **error) {
  int limit = 5;
  g_autofree char *callgrind = NULL;
  gboolean passes = FALSE;
  gboolean quick = FALSE;
  gboolean trust = FALSE;
  const GOptionEntry entries[] = {
      {"limit", 0, 0, G_OPTION_ARG_INT, &limit, N_("How many findings of a kind (default: 5)"),
       "N"},
      {"callgrind", 0, 0, G_OPTION_ARG_FILENAME, &callgrind,
       N_("Rank calls by the counts in callgrind's output"), N_("FILE")},
      {"passes", 0, 0, G_OPTION_ARG_NONE, &passes,
       N_("Compile the costliest modules again to time passes and functions"), NULL},
      {"quick", 0, 0, G_OPTION_ARG_NONE, &quick, N_("Do not look for loops in the bitcode"), NULL},
      LTS_TRUST_OPTION(&trust),
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 0, 1, error))
    return FALSE;
  if (limit < 0)
    return lts_fail(error, LTS_ERROR_USAGE, _("--limit cannot be negative"));
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->arguments[0], &store, error);
  if (!run || (passes && !lts_store_check_trust(store, trust, error)))
    return FALSE;
  LtsFindingsRequest request = {(guint)limit, callgrind, !quick, passes ? N_TIMED_MODULES : 0};
  return report(cli, store, run, &request, error);
}

const LtsCommand lts_command_show = {"show", "[RUN]",
                                     N_("Report on a run, and on what deserves a look"), run};
