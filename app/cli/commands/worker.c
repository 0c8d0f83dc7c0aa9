/* ltoscope worker: what `--hosts` runs on a host, which need not know where its worker is. It is
 * not for people, so the help leaves it out. */
#include "app/cli/commands.h"
#include "core/base/paths.h"

#include <unistd.h>

static gboolean run(LtsCli *cli, GError **error) {
  g_autofree char *program = lts_paths_dup_program("ltoscope-worker");
  execv(program, cli->arguments);
  return lts_fail_errno(error, program);
}

const LtsCommand lts_command_worker = {"worker", "", NULL, run};
