/* `ltoscope flags`: standard output holds only what to paste, so that a script can use it. */
#include "core/report/flags.h"
#include "app/cli/project.h"
#include "core/base/nearest.h"
#include "core/store/targets.h"

static const char *system_name = "clang";
static gboolean for_lld;

static const GOptionEntry options[] = {
    {"for", 0, 0, G_OPTION_ARG_STRING, &system_name, N_("The build system (default: clang)"),
     "clang|cmake|meson|cargo"},
    {"lld", 0, 0, G_OPTION_ARG_NONE, &for_lld, N_("Link with lld, whatever linker the build has")},
    G_OPTION_ENTRY_NULL,
};

static gboolean run_flags(LtsCli *cli, GError **error) {
  LtsBuildSystem system = LTS_FOR_CLANG;
  if (!lts_choose_word(system_name, lts_build_system_names, &system, error))
    return FALSE;
  g_autoptr(LtsRunInfo) whole = NULL;
  if (!lts_cli_find_whole(cli, cli->arguments[0], &whole, error))
    return FALSE;
  g_autoptr(LtsRun) run = whole ? NULL : lts_cli_load_run(cli, cli->arguments[0], error);
  const LtsRunInfo *info = run ? run->info : whole;
  g_autoptr(LtsRecipe) recipe = run     ? lts_recipe_extend(run->recipe, NULL)
                                : whole ? lts_store_load_run_recipe(cli->store, whole, error)
                                        : NULL;
  if (recipe && for_lld && !strstr(recipe->linker_version, "LLD "))
    *recipe->linker_version = '\0';
  g_autoptr(LtsLinkFlags) flags =
      recipe ? lts_link_flags_new(recipe, info->settings, system, error) : NULL;
  if (!flags)
    return FALSE;
  if (whole && whole->n_parts > 1)
    lts_link_flags_widen(flags);
  const char *caveat = lts_link_flags_get_caveat(flags);
  g_autofree char *obstacle = lts_link_flags_dup_obstacle(flags);
  LtsDoc *doc = lts_doc_say(NULL, NULL, "{text}", lts_id("run", info->id),
                            lts_text("for", lts_build_system_names[system]),
                            lts_texts("flags", (const char *const *)flags->flags),
                            lts_code("text", flags->text),
                            lts_text("advice", lts_link_flags_get_advice(flags)),
                            lts_text("obstacle", obstacle), lts_text("caveat", caveat));
  if (caveat && !cli->json)
    lts_cli_note("%s", caveat);
  if (!cli->json)
    lts_cli_note("%s", lts_link_flags_get_advice(flags));
  lts_cli_print(cli, doc);
  return !obstacle || lts_fail(error, LTS_ERROR_CHECK, "%s", obstacle);
}

const LtsCommand lts_command_flags = {"flags", "[RUN] [--for clang|cmake|meson|cargo]",
                                      N_("Print the link flags that reproduce a run"), run_flags,
                                      options};
