/* `ltoscope verify`: holds a run against the real lld. */
#include "app/cli/cli.h"
#include "core/report/run.h"

static gboolean run_verify(LtsCli *cli, GError **error) {
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->arguments[0], error);
  const LtsConsent *consent = run ? lts_store_check_trust(cli->store, cli->trust, error) : NULL;
  g_autoptr(LtsVerification) result =
      consent ? lts_verify_run(run, consent, cli->build.jobs, cli->cancellable, error) : NULL;
  if (!result)
    return FALSE;
  lts_cli_print(cli, lts_report_verification(run, result));
  if (result->module || result->program_difference)
    return lts_fail(error, LTS_ERROR_CHECK, _("run %d does not have lld's code"),
                    (int)run->info->id);
  return TRUE;
}

const LtsCommand lts_command_verify = {"verify", "[RUN]",
                                       N_("Check that a run has the real lld's code"), run_verify,
                                       .shared = LTS_TAKES_JOBS | LTS_TAKES_TRUST};
