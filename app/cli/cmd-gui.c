/* ltoscope gui: becomes the window's executable. */
#include "app/cli/commands.h"
#include "core/base/paths.h"

#include <unistd.h>

static gboolean run(LtsCli *cli, GError **error) {
  if (!lts_cli_parse(cli, NULL, 0, 1, error))
    return FALSE;
  const char *name = cli->arguments[0] ? cli->arguments[0] : cli->workspace;
  /* Without a workspace to open, the start page offers ways to make one. */
  gboolean is_named = cli->arguments[0] || !g_str_equal(name, "project.ltoscope");
  if (is_named && access(name, R_OK) != 0)
    return lts_fail_errno(error, name);
  g_autofree char *path = access(name, F_OK) == 0 ? g_canonicalize_filename(name, NULL) : NULL;
  g_autofree char *window = lts_paths_dup_program("ltoscope-gui");
  execv(window, (char *[]){window, path, NULL});
  return lts_fail_errno(error, window);
}

const LtsCommand lts_command_gui = {"gui", "[FILE]", N_("Open the window"), run};
