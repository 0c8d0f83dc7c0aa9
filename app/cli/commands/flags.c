/* `ltoscope flags`: standard output holds only what to paste, so that a script can use it. */
#include "app/cli/commands.h"
#include "app/cli/workspace.h"
#include "core/base/nearest.h"
#include "core/export/link-flags.h"

static void print_json(gint64 run, LtsBuildSystem system, const LtsLinkFlags *flags) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_int(json, "run", run);
  lts_json_add_text(json, "for", lts_build_system_names[system]);
  lts_json_add_texts(json, "flags", flags->flags, g_strv_length(flags->flags));
  lts_json_add_text(json, "text", flags->text);
  lts_json_add_text(json, "advice", flags->advice);
  lts_json_add_text(json, "obstacle", flags->obstacle);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

static gboolean run_flags(LtsCli *cli, GError **error) {
  g_autofree char *name = NULL;
  const GOptionEntry entries[] = {
      {"for", 0, 0, G_OPTION_ARG_STRING, &name, N_("The build system (default: clang)"),
       "clang|cmake|meson|cargo"},
      G_OPTION_ENTRY_NULL,
  };
  guint system = LTS_FOR_CLANG;
  if (!lts_cli_parse(cli, entries, 0, 1, error) ||
      (name && !lts_choose_word(name, lts_build_system_names, &system, error)))
    return FALSE;
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->arguments[0], &store, error);
  g_autoptr(LtsLinkFlags) flags =
      run ? lts_link_flags_new(run->recipe, run->info->settings, system, error) : NULL;
  if (!flags)
    return FALSE;
  if (cli->json) {
    print_json(run->info->id, system, flags);
  } else {
    lts_cli_note("%s", flags->advice);
    lts_cli_print("%s\n", flags->text);
  }
  return !flags->obstacle || lts_fail(error, LTS_ERROR_CHECK, "%s", flags->obstacle);
}

const LtsCommand lts_command_flags = {"flags", "[RUN] [--for clang|cmake|meson|cargo]",
                                      N_("Print the link flags that reproduce a run"), run_flags};
