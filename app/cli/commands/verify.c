/* `ltoscope verify`: holds a run against the real lld. */
#include "core/analysis/verify.h"
#include "app/cli/commands.h"
#include "app/cli/quantity.h"
#include "app/cli/workspace.h"
#include "core/store/store.h"

static void print_json(const LtsRun *run, const LtsVerification *result) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_int(json, "run", run->info->id);
  lts_json_add_bool(json, "equal", !result->module && !result->program_difference);
  lts_json_add_int(json, "objects", result->n_objects);
  lts_json_add_int(json, "equal_objects", result->n_equal);
  lts_json_add_text(json, "module", result->module);
  lts_json_add_text(json, "object_difference", result->object_difference);
  lts_json_add_text(json, "program_difference", result->program_difference);
  lts_json_add_bool(json, "without_debug_info", FALSE);
  lts_json_begin_object(json, "lld");
  lts_json_add_text(json, "version", result->linker_version);
  lts_cli_add_usage_json(json, &result->linker);
  json_builder_end_object(json);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

static void print_text(const LtsRun *run, const LtsVerification *result) {
  lts_cli_print(_("Linked again with “%s”.\n"), result->linker_version);
  if (*run->recipe->linker_version &&
      !g_str_equal(run->recipe->linker_version, result->linker_version))
    lts_cli_print(_("Your build links with “%s”, which was not run.\n"),
                  run->recipe->linker_version);
  lts_cli_print(lts_plural("Run %d: %u of %u object equals lld's.\n",
                           "Run %d: %u of %u objects equal lld's.\n", result->n_objects),
                (int)run->info->id, result->n_equal, result->n_objects);
  if (result->module)
    lts_cli_print(_("The first difference is in %s: %s.\n"), result->module,
                  result->object_difference);
  if (result->program_difference)
    lts_cli_print(_("The programs differ: %s.\n"), result->program_difference);
  else
    lts_cli_print("%s\n", _("The programs are equal."));
}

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
  (cli->json ? print_json : print_text)(run, result);
  if (result->module || result->program_difference)
    return lts_fail(error, LTS_ERROR_CHECK, _("run %d does not have lld's code"),
                    (int)run->info->id);
  return TRUE;
}

const LtsCommand lts_command_verify = {"verify", "[RUN]",
                                       N_("Check that a run has the real lld's code"), run_verify};
