/* ltoscope subprocess: the process in which lts_build_in_subprocess() has a build done. It is not
 * for people, so the help leaves it out. */
#include "core/engine/subprocess.h"
#include "app/cli/commands.h"

static gboolean run(LtsCli *cli, GError **error) {
  return lts_serve_build(cli->cancellable, error);
}

const LtsCommand lts_command_subprocess = {"subprocess", "", NULL, run};
