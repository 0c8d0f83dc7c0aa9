/* `ltoscope flags`: standard output holds only what to paste, so that a script can use it. */
#include "core/report/flags.h"
#include "app/cli/cli.h"
#include "core/base/nearest.h"

static const char *system_name = "clang";

static const GOptionEntry options[] = {
    {"for", 0, 0, G_OPTION_ARG_STRING, &system_name, N_("The build system (default: clang)"),
     "clang|cmake|meson|cargo"},
    G_OPTION_ENTRY_NULL,
};

static gboolean run_flags(LtsCli *cli, GError **error) {
  LtsBuildSystem system = LTS_FOR_CLANG;
  if (!lts_choose_word(system_name, lts_build_system_names, &system, error))
    return FALSE;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->arguments[0], error);
  g_autoptr(LtsLinkFlags) flags =
      run ? lts_link_flags_new(run->recipe, run->info->settings, system, error) : NULL;
  if (!flags)
    return FALSE;
  g_autofree char *obstacle = lts_link_flags_dup_obstacle(flags);
  LtsDoc *doc = lts_doc_say(
      NULL, NULL, "{text}", lts_id("run", run->info->id),
      lts_text("for", lts_build_system_names[system]),
      lts_texts("flags", (const char *const *)flags->flags), lts_code("text", flags->text),
      lts_text("advice", lts_link_flags_get_advice(flags)), lts_text("obstacle", obstacle));
  if (!cli->json)
    lts_cli_note("%s", lts_link_flags_get_advice(flags));
  lts_cli_print(cli, doc);
  return !obstacle || lts_fail(error, LTS_ERROR_CHECK, "%s", obstacle);
}

const LtsCommand lts_command_flags = {"flags", "[RUN] [--for clang|cmake|meson|cargo]",
                                      N_("Print the link flags that reproduce a run"), run_flags,
                                      options};
