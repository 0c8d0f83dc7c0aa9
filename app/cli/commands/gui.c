/* ltoscope gui: becomes the window, which is an executable of its own so that the command line
 * never loads GTK. */
#include "app/cli/cli.h"
#include "core/base/paths.h"
#include "core/store/targets.h"

#include <stdio.h>
#include <unistd.h>

gboolean lts_cli_become_window(const char *workspace, GError **error) {
  g_autofree char *path = workspace ? g_canonicalize_filename(workspace, NULL) : NULL;
  g_autofree char *window = lts_paths_dup_program("ltoscope-gui");
  /* GLib 2.74's own allocator puts off freeing for 15 seconds, and may then do it on the main loop.
   * It reads this before main() begins. */
  g_setenv("G_SLICE", "always-malloc", FALSE);
  (void)fflush(stdout);
  execv(window, (char *[]){window, path, NULL});
  return lts_fail_errno(error, window);
}

static gboolean run(LtsCli *cli, GError **error) {
  const char *workspace = cli->arguments[0] ? cli->arguments[0] : cli->workspace;
  gboolean exists = access(workspace, F_OK) == 0;
  if (!exists && (cli->arguments[0] || !g_str_equal(workspace, LTS_USUAL_WORKSPACE)))
    return lts_fail_errno(error, workspace);
  cli->workspace = workspace;
  if (cli->target && !lts_cli_open_store(cli, error))
    return FALSE;
  if (cli->target && lts_store_get_target(cli->store))
    g_setenv(LTS_TARGET_VARIABLE, lts_store_get_target(cli->store), TRUE);
  return lts_cli_become_window(exists ? workspace : NULL, error);
}

const LtsCommand lts_command_gui = {"gui", "[FILE]", N_("Open the window"), run};
