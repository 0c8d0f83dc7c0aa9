/* `ltoscope verify`: holds a run against the real lld. */
#include "app/cli/project.h"
#include "core/export/replay.h"
#include "core/report/build/run.h"

/* Another linker's program is bound to differ, so that is told and not judged. */
static gboolean add_own_link(const LtsCli *cli, const LtsRun *run, const LtsConsent *consent,
                             LtsDoc *doc, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache)
    return FALSE;
  LtsOwnLink link;
  g_autoptr(GError) failure = NULL;
  lts_own_link_run(run, consent, cli->build.jobs, cache, &link, cli->cancellable, &failure);
  lts_report_own_link(doc, run, &link, failure);
  return !g_cancellable_set_error_if_cancelled(cli->cancellable, error);
}

static gboolean verify_link(LtsCli *cli, GError **error) {
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->arguments[0], error);
  const LtsConsent *consent = run ? lts_store_check_trust(cli->store, cli->trust, error) : NULL;
  g_autoptr(LtsCache) cache = NULL;
  g_autoptr(LtsScratch) scratch = NULL;
  if (consent && run->info->settings->calls) {
    scratch = (cache = lts_cache_open(error)) ? lts_scratch_new(cache, error) : NULL;
    g_autofree char *list =
        scratch ? g_build_filename(lts_scratch_get_path(scratch), "calls", NULL) : NULL;
    if (!list || !lts_replay_convert_run(cli->store, run, list, error))
      return FALSE;
  }
  g_autoptr(LtsVerification) result =
      consent ? lts_verify_run(run, consent, cli->build.jobs, cli->cancellable, error) : NULL;
  if (!result)
    return FALSE;
  g_autoptr(LtsDoc) doc = lts_report_verification(run, result);
  if (lts_own_linker_differs(run->recipe) && !add_own_link(cli, run, consent, doc, error))
    return FALSE;
  lts_cli_print(cli, g_steal_pointer(&doc));
  if (result->module || result->program_difference)
    return lts_fail(error, LTS_ERROR_CHECK, _("run %d does not have lld's code"),
                    (int)run->info->id);
  return TRUE;
}

static gboolean run_verify(LtsCli *cli, GError **error) {
  return lts_cli_for_each_part(cli, cli->arguments[0], verify_link, error);
}

const LtsCommand lts_command_verify = {"verify", "[RUN]",
                                       N_("Check that a run has the real lld's code"), run_verify,
                                       .shared = LTS_TAKES_JOBS | LTS_TAKES_TRUST};
