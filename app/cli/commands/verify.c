/* `ltoscope verify`: holds a run against the real lld. */
#include "app/cli/commands.h"
#include "app/cli/quantity.h"
#include "app/cli/workspace.h"
#include "core/report/verification.h"

static gboolean run_verify(LtsCli *cli, GError **error) {
  gboolean trust = FALSE;
  int jobs = 0;
  const GOptionEntry entries[] = {
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &jobs, N_("Let lld compile N modules at once"), "N"},
      LTS_TRUST_OPTION(&trust),
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 0, 1, error) || !lts_cli_check_jobs(jobs, error))
    return FALSE;
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->arguments[0], &store, error);
  const LtsConsent *consent = run ? lts_store_check_trust(store, trust, error) : NULL;
  g_autoptr(LtsVerification) result =
      consent ? lts_verify_run(run, consent, (guint)jobs, cli->cancellable, error) : NULL;
  if (!result)
    return FALSE;
  g_autoptr(LtsDoc) doc = lts_report_verification(run, result);
  lts_cli_print_document(cli, doc);
  if (result->module || result->program_difference)
    return lts_fail(error, LTS_ERROR_CHECK, _("run %d does not have lld's code"),
                    (int)run->info->id);
  return TRUE;
}

const LtsCommand lts_command_verify = {"verify", "[RUN]",
                                       N_("Check that a run has the real lld's code"), run_verify};
