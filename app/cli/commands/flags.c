/* `ltoscope flags`: standard output holds only what to paste, so that a script can use it. */
#include "core/report/flags.h"
#include "app/cli/project.h"
#include "core/base/nearest.h"
#include "core/report/tune/calls.h"
#include "core/store/targets.h"

static const char *system_name = "clang";
static gboolean for_lld;
static const char *calls_path;

static const GOptionEntry options[] = {
    {"calls", 0, 0, G_OPTION_ARG_FILENAME, &calls_path,
     N_("Write the run's single calls to this file, for the flags to use"), N_("FILE")},
    {"for", 0, 0, G_OPTION_ARG_STRING, &system_name, N_("The build system (default: clang)"),
     "clang|cmake|meson|cargo"},
    {"lld", 0, 0, G_OPTION_ARG_NONE, &for_lld, N_("Link with lld, whatever linker the build has")},
    G_OPTION_ENTRY_NULL,
};

/* People get the list on standard error. `doc` is set for JSON. */
static gboolean write_calls(LtsCli *cli, LtsRun *run, LtsDoc **doc, GError **error) {
  g_autoptr(LtsCallList) list = lts_call_list_new(cli->store, run, error);
  g_autoptr(LtsNames) names = list && lts_call_list_check_lines(list, error)
                                  ? lts_names_load(cli->store, run->link->index, error)
                                  : NULL;
  if (!names)
    return FALSE;
  *doc = lts_report_calls(NULL, cli->store, list, names);
  if (!lts_replay_convert_run(cli->store, run, calls_path, error))
    return FALSE;
  g_autofree char *text = g_strchomp(lts_doc_to_text(*doc, 0));
  if (!cli->json)
    lts_cli_note("%s", list->calls->len
                           ? text
                           : _("The run has no single calls; “tune --calls” finds them."));
  lts_doc_only(*doc, LTS_IN_JSON);
  return TRUE;
}

static gboolean run_flags(LtsCli *cli, GError **error) {
  LtsBuildSystem system = LTS_FOR_CLANG;
  if (!lts_choose_word(system_name, lts_build_system_names, &system, error))
    return FALSE;
  g_autoptr(LtsRunInfo) whole = NULL;
  if (!calls_path && !lts_cli_find_whole(cli, cli->arguments[0], &whole, error))
    return FALSE;
  g_autoptr(LtsRun) run = whole ? NULL : lts_cli_load_run(cli, cli->arguments[0], error);
  g_autoptr(LtsDoc) calls = NULL;
  if (run && calls_path && !write_calls(cli, run, &calls, error))
    return FALSE;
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
  if (calls)
    g_ptr_array_add(doc->children, g_steal_pointer(&calls));
  if (!cli->json)
    lts_cli_note("%s", lts_link_flags_get_advice(flags));
  lts_cli_print(cli, doc);
  return !obstacle || lts_fail(error, LTS_ERROR_CHECK, "%s", obstacle);
}

const LtsCommand lts_command_flags = {
    "flags", "[RUN] [--for clang|cmake|meson|cargo] [--calls FILE]",
    N_("Print the link flags that reproduce a run"), run_flags, options};
