/* From a command's arguments to its workspace, its runs and its recorded link. */
#include "app/cli/cli.h"
#include "core/base/files.h"
#include "core/playground/compile.h"
#include "core/store/targets.h"

/* The usual workspace of the nearest folder above this one that has it, or NULL. */
static char *find_workspace_above(void) {
  g_autoptr(GString) folder = g_string_new("../");
  for (; g_file_test(folder->str, G_FILE_TEST_IS_DIR); g_string_append(folder, "../")) {
    g_autofree char *path = g_strconcat(folder->str, LTS_USUAL_WORKSPACE, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
    if (lts_file_is_same(folder->str, "/"))
      break;
  }
  return NULL;
}

gboolean lts_cli_open_store(LtsCli *cli, GError **error) {
  gboolean is_absent = g_str_equal(cli->workspace, LTS_USUAL_WORKSPACE) &&
                       !g_file_test(cli->workspace, G_FILE_TEST_EXISTS);
  /* It may be another program's, so it is not taken unasked. */
  g_autofree char *above = is_absent ? find_workspace_above() : NULL;
  if (above)
    return lts_fail(error, LTS_ERROR_WORKSPACE,
                    _("this folder has no workspace; for the one above it, add “-w %s”"), above);
  return cli->store || ((cli->store = lts_store_open(cli->workspace, LTS_STORE_EXISTING, error)) &&
                        (!cli->target || lts_store_choose_target(cli->store, cli->target, error)));
}

gboolean lts_cli_find_run(LtsCli *cli, const char *text, gint64 *id, GError **error) {
  *id = cli->latest ? cli->latest : LTS_LATEST_RUN;
  return lts_cli_open_store(cli, error) &&
         (!text || g_str_equal(text, "latest") || lts_store_find_run(cli->store, text, id, error));
}

LtsRun *lts_cli_load_run(LtsCli *cli, const char *text, GError **error) {
  gint64 id;
  if (!lts_cli_find_run(cli, text, &id, error))
    return NULL;
  /* A project's run that was built with --target needs none to be read. */
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(cli->store, id, NULL);
  g_auto(GStrv) parts =
      info && info->n_parts == 1 ? lts_store_list_parts(cli->store, info->id) : NULL;
  if (parts)
    lts_store_narrow(cli->store, parts[0]);
  return lts_store_load_run(cli->store, parts ? info->id : id, error);
}

gboolean lts_cli_load_recipe(LtsCli *cli, GError **error) {
  /* A command for a whole project has those of the link before. */
  g_autoptr(LtsRecipe) recipe = (LtsRecipe *)g_steal_pointer(&cli->build.recipe);
  g_autoptr(LtsSettings) settings = (LtsSettings *)g_steal_pointer(&cli->build.settings);
  return lts_cli_open_store(cli, error) &&
         (cli->build.recipe = lts_playground_update(cli->store, cli->trust, &cli->build,
                                                    cli->cancellable, error)) &&
         (cli->build.settings = lts_cli_dup_settings(cli->build.recipe, error));
}
