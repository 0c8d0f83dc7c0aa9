/* The commands that ltoscope runs by itself, which the help leaves out. */
#include "app/cli/cli.h"
#include "core/base/paths.h"
#include "core/engine/subprocess.h"

#include <unistd.h>

/* What `--hosts` runs on a host, which need not know where its worker is. */
static gboolean become_worker(LtsCli *cli, GError **error) {
  g_autofree char *program = lts_paths_dup_program("ltoscope-worker");
  execv(program, cli->arguments);
  return lts_fail_errno(error, program);
}

static gboolean serve_build(LtsCli *cli, GError **error) {
  return lts_serve_build(cli->cancellable, error);
}

const LtsCommand lts_command_worker = {"worker", .run = become_worker};
const LtsCommand lts_command_subprocess = {"subprocess", .run = serve_build};
